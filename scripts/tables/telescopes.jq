# The X-engine's resident time on telescopes' shapes, against the least that the measured ceilings allow.
include "markdown";

(["Inputs x channels x spectra", ">Bits", "Version", ">All stages, ms", ">Floor, ms", "Set by", ">Time over floor"] | heading),
(map(select(.kind == "measurement" and .status == "ok")) | sort_by(.measured_at) | group_by([.shape.antennas, .shape])[] | last
    | [(.shape | "\(.antennas) x \(.channels) x \(.spectra)", .bits), .variant,
       (.resident_ms, .resident_ms * .resident_share | decimals(3)), .resident_bound, (1 / .resident_share | decimals(2))]
    | row)
