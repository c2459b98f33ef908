# The data of plots/strategies.gp: for each set of spaces, a row for each number of evaluations.
include "scoring";

map(select(.seeds == 20)) | group_by(.set)[]
| "\(.[0].set)_count = \(space_count)", "$\(.[0].set) << END",
  ((ours[0].scores | keys_unsorted[]) as $n
    | [$n, (("model", "genetic", "local", "random") as $name | own($name; $n)),
       if any(.tuner != "harness" and .scores[$n]) then peers_best($n).score else "NaN" end]
    | map(tostring) | join(" ")),
  "END"
