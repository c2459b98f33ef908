# The wall time of a short search on a device. A line is a search.
include "markdown";
include "scoring";

select(length > 0)
| "\(.[0].points) points of `\(.[0].variant)` on an \(.[0].device) with \(.[0].cores) host cores:", "",
  (["Strategy", ">Wall time, s", ">Best time found, ms"] | heading),
  (.[] | ["`\(.strategy)`", (.wall_s | fixed(1)), (.best_ms | fixed(4))] | row)
