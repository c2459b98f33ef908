#!/bin/sh
# Prints docs/correlate-speed.md with its tables made afresh from results/recordings/*.jsonl.
set -eu
cd "$(dirname "$0")/.."

jq -rs --rawfile page docs/correlate-speed.md '
    def rate($seconds): .bytes / $seconds / 1e8 | round / 10;
    def row: map(tostring) | "| \(join(" | ")) |";
    def size: .bytes / 1e8 | round / 10;
    def shape: .shape | "\(.antennas) x \(.channels) x \(.bits)";
    def memory: .peak_memory_bytes / 1e6 | round;
    def table($case; $heads; cells):
        [($heads | row), ($heads | map("---") | row), (.[] | select(.case == $case) | [cells] | row)];
    {formats: table("format";
        ["Format", "Inputs x channels x bits", "File, GB", "Variant", "Whole run, GB/s", "Streaming, GB/s", "Memory, MB"];
        .format, shape, size, .variant, rate(.wall_seconds), rate(.streaming_seconds), memory),
     cores: table("host";
        ["Processor", "Inputs x channels x bits", "File, GB", "Whole run, GB/s", "`cat`, GB/s", "Share of `cat`", "Memory, MB"];
        .device, shape, size, rate(.wall_seconds), rate(.cat_seconds),
        "\(.cat_seconds / .wall_seconds * 100 | floor)%", memory),
     arrays: table("array";
        ["Inputs", "Variant", "One GPU, GB/s", "MHz a GPU", "GPUs for 100 MHz", "GPUs for 400 MHz"];
        (.bytes / .streaming_seconds / .shape.antennas / 1e6) as $mhz
        | .shape.antennas, .variant, rate(.streaming_seconds), ($mhz | floor), (100, 400 | . / $mhz | ceil))} as $tables
    | foreach ($page | rtrimstr("\n") | split("\n")[]) as $line (null;
        if $line == "<!-- end of table -->" then null else . // ($line | capture("^<!-- table of (?<name>.*) -->$").name) // null end;
        if . == null then $line elif $line | startswith("<!--") then $line, $tables[.][] else empty end)
    ' results/recordings/*.jsonl
