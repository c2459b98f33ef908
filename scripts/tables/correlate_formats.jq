# Each format's speed.
include "markdown";
include "correlate";

(["Format", "Inputs x channels x bits", ">File, GB", "Variant", ">Whole run, GB/s", ">Streaming, GB/s", ">Memory, MB"] | heading),
(.[] | select(.case == "format")
    | [.format, shape, gigabytes, .variant, rate(.wall_seconds), rate(.streaming_seconds), megabytes] | row)
