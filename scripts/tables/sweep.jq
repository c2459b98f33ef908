# One exhaustive sweep by both tuners. A line is a sweep, with each point's time.
include "markdown";
include "scoring";

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def winner: .times_ms | to_entries | min_by(.value).key;

map(select(.tuner == "harness" and .caches == "cold")) as $cold
| (.[] | select(.caches == "warm")) as $quiet
| (.[] | select(.tuner != "harness")) as $peer
| ([$cold[] | .times_ms | to_entries[] | .value / $quiet.times_ms[.key]] | sort) as $ratios
| "\($peer.times_ms | length) points on an \($peer.device) with \($peer.cores) host cores:", "",
  (["Tuner", ">Wall time, s", ">Share", "Winner", ">Its time in our quiet sweep, ms", ">In Kernel Tuner's, ms"] | heading),
  (($peer, $cold[]) | winner as $point
    | [.tuner, (.wall_s | fixed(1)), (.wall_s / $peer.wall_s | fixed(3)), $point,
       ($quiet, $peer | .times_ms[$point] | fixed(4))] | row),
  "",
  "A winner gives \($peer.parameters | map("`\(.)`") | join(", ")).",
  "A point's time beside the compilers is \($ratios | median | fixed(3)) of its time in the quiet sweep at the median; 90% of the points",
  "lie between \($ratios[$ratios | length * 0.05 | floor] | fixed(3)) and \($ratios[$ratios | length * 0.95 | floor] | fixed(3))."
