# How many GPUs an array needs for real time.
include "markdown";
include "correlate";

([">Inputs", "Variant", ">One GPU, GB/s", ">MHz a GPU", ">GPUs for 100 MHz", ">GPUs for 400 MHz"] | heading),
(.[] | select(.case == "array") | (.bytes / .streaming_seconds / .shape.antennas / 1e6) as $mhz
    | [.shape.antennas, .variant, rate(.streaming_seconds), ($mhz | floor), (100, 400 | . / $mhz | ceil)] | row)
