# The host correlator's instruction sets, side by side.
include "markdown";

def products: .shape | .antennas * (.antennas + 1) / 2 * .channels * .spectra;
def cell($plain):
    if . == null then "" else
        "\(products / .median_ms / 1e6 | if . >= 10 then round else decimals(2) end) (\(.share * 100 | round)%"
        + if $plain and .variant == "cpu" then ", \($plain.median_ms / .median_ms | round)x)" else ")" end
    end;

(["Host", "Antennas x channels x spectra", ">Bits", ">`reference`", ">Portable", ">AVX2", ">AVX-512 VNNI"] | heading),
(map(select(.kind == "measurement" and .status == "ok" and .backend == "cpu" and (.shape.integrations // 1) == 1))
    | sort_by(.measured_at) | group_by([.device, .shape.antennas, .shape])[]
    | (map(select(.variant == "reference")) | last) as $plain
    | [.[0] | .device, (.shape | "\(.antennas) x \(.channels) x \(.spectra)", .bits)]
        + [$plain, (range(1; 4) as $isa | map(select(.params.isa == $isa)) | last) | cell($plain)]
    | row)
