# The speed through the channeliser.
include "markdown";
include "correlate";

map(select(.case | startswith("voltages"))) | if length == 0 then "That run did not measure this." else
([">Bits", ">File, GB", "Device", ">Whole run, G samples/s", ">Streaming, G samples/s", ">Streaming, GB/s", ">Memory, MB"] | heading),
(.[] | (.case | ltrimstr("voltages ") | tonumber) as $bits
    | [$bits, gigabytes, .device, (rate(.wall_seconds, .streaming_seconds | . * $bits / 8)), rate(.streaming_seconds), megabytes] | row)
end
