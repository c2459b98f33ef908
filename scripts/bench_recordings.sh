#!/bin/bash
# Times `harness correlate` on simulated files in the page cache, and prints a JSON line for each case.
# Usage: scripts/bench_recordings.sh HARNESS SCRATCH_DIRECTORY >results/recordings/NAME.jsonl
# It needs $MEGABYTES of scratch and of memory. `make table` makes the tables.
set -euo pipefail

harness=$1
scratch=$(mktemp -d "$2/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export HARNESS_DB=$scratch/empty.db
repeats=${REPEATS:-3} megabytes=${MEGABYTES:-10240} card=${DEVICE:-cuda}
processor=$("$harness" devices --json | jq -r 'select(.id == "cpu").name')

# write NAME MEGABYTES
write() {
    local format=$1 channels=64 bits=8 options=() share=1
    case $1 in
    vdif) channels=1024 bits=4 options=(--frame-spectra 1) ;;
    short) format=raw share=4 ;;
    esac
    "$harness" simulate -o - --format "$format" --antennas 2 --channels $channels --bits $bits \
        --spectra $(($2 * 2000000 / (share * channels * bits))) "${options[@]}"
}

# for_each_case NAME FUNCTION: calls it with CASE OPTION... for each case of that file. Any bytes are raw samples.
for_each_case() {
    local voltages=(--format raw --real --layout "input,channel,time" --block-spectra 32000 --antennas 8 --channelise 1024)
    [ "$1" = short ] || for device in cpu "$card"; do "$2" format --device "$device"; done
    [ "$1" != dada ] || for inputs in 64 256 1024; do
        "$2" array --device "$card" --format raw --layout time,channel,input --antennas $inputs --channels 16
    done
    for bits in 2 8; do
        [ "$1" != dada ] || "$2" "voltages $bits" --device "$card" "${voltages[@]}" --bits $bits
        [ "$1" != short ] || "$2" "voltages $bits" --device cpu "${voltages[@]}" --bits $bits
    done
}

# It fills the cache of kernels while the large file is written.
compile() {
    "$harness" correlate "$scratch/small" -o "$scratch/$BASHPID.npy" "${@:2}" &>/dev/null &
}

# The median run by wall time, which includes starting and ending the process.
measure() {
    for _ in $(seq "$repeats"); do
        local start=$EPOCHREALTIME
        "$harness" correlate "$scratch/large" -o "$scratch/out.npy" --json "${@:2}" >"$scratch/line" 2>"$scratch/log" ||
            { cat "$scratch/log" >&2 && exit 3; }
        echo "{\"wall\": [$start, $EPOCHREALTIME], \"line\": $(<"$scratch/line")}"
    done | jq -cs --arg case "$1" --arg processor "$processor" '
        map((.line | del(.kind, .output, .faults, .valid_spectra, .clipped_samples)) + {wall_seconds: (.wall[1] - .wall[0])})
        | {$case, $processor, runs: length, workload: (if $case | startswith("voltages") then "fengine" else "xengine" end)}
        + sort_by(.wall_seconds)[length / 2 | floor]'
}

for name in vdif guppi dada short; do
    write $name 32 >"$scratch/small"
    for_each_case $name compile
    write $name "$megabytes" >"$scratch/large"
    wait
    for_each_case $name measure
    rm "$scratch/large"
done
