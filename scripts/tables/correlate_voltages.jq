# The speed through the channeliser.
include "markdown";
include "correlate";

([">Bits", ">File, GB", "Device", ">Whole run, G samples/s", ">Streaming, G samples/s", ">Streaming, GB/s", ">Memory, MB"] | heading),
(.[] | select(.case | startswith("voltages")) | (.case | ltrimstr("voltages ") | tonumber) as $bits
    | [$bits, gigabytes, .device, (rate(.wall_seconds, .streaming_seconds | . * $bits / 8)), rate(.streaming_seconds), megabytes] | row)
