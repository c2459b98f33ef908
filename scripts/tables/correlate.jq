# What the tables of correlate's speed share. They read the lines of scripts/bench_recordings.sh.
include "markdown";

def gigabytes: .bytes / 1e9 | decimals(1);
def rate(seconds): .bytes / seconds / 1e9 | decimals(1);
def shape: .shape | "\(.antennas) x \(.channels) x \(.bits)";
def megabytes: .peak_memory_bytes / 1e6 | round;
