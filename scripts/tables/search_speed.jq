# The time to list a space and to choose a point.
include "markdown";

(["Host", "Task", ">Points", ">Time, ms", ">Longest, ms"] | heading),
(.[] | [.host, {list: "List a space", choose: "Choose a point with `model`"}[.task], .points, (.ms | decimals(1)),
        (.longest_ms | if . then decimals(1) else "" end)] | row)
