# The host's speed, against cat.
include "markdown";
include "correlate";

(["Processor", "Inputs x channels x bits", ">File, GB", ">Whole run, GB/s", ">`cat`, GB/s", ">Share of `cat`", ">Memory, MB"] | heading),
(.[] | select(.case == "host")
    | [.device, shape, gigabytes, rate(.wall_seconds), rate(.cat_seconds), "\(.cat_seconds / .wall_seconds * 100 | floor)%", megabytes]
    | row)
