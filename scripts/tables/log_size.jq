# How long questions to a log of a million measurements take.
include "markdown";

map(select(.command))
| "\(.[0].processor), a million measurements:\n",
  (["Log", "Command", ">Seconds", ">Memory, MB"] | heading),
  (.[] | [.log, .command, .seconds, (.peak_kb * 1024 / 1e6 | round)] | row)
