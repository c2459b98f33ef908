#!/bin/bash
# Times `harness correlate` on simulated files in the page cache, and prints a JSON line for each case.
# Usage: scripts/bench_recordings.sh HARNESS SCRATCH_DIRECTORY >results/recordings/NAME.jsonl
# It needs four times $MEGABYTES of scratch and of memory. `make table` makes the tables.
set -euo pipefail

harness=$1
scratch=$(mktemp -d "$2/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export HARNESS_DB=$scratch/empty.db
repeats=${REPEATS:-3} megabytes=${MEGABYTES:-2048} card=${DEVICE:-cuda}
processor=$("$harness" devices --json | jq -r 'select(.id == "cpu").name')

# write FOLDER MEGABYTES
write() {
    mkdir "$1"
    while read -r name share format inputs channels bits options; do
        # shellcheck disable=SC2086 # the options are words
        "$harness" simulate -o - --format "$format" --antennas "$inputs" --channels "$channels" --bits "$bits" \
            --spectra $(($2 * 4000000 / (share * inputs * channels * bits))) $options >"$1/$name" &
    done <<END
vdif 1 vdif 2 1024 4 --frame-spectra 1
guppi 1 guppi 2 64 8
dada 1 dada 2 64 8
short 4 raw 2 64 8
END
}

# Calls a function with CASE FILE OPTION... for each case. Any bytes are raw samples.
for_each_case() {
    local voltages=(--format raw --real --layout "input,channel,time" --block-spectra 32000 --antennas 8 --channelise 1024)
    for device in cpu "$card"; do
        for name in vdif guppi dada; do "$1" format $name --device "$device"; done
    done
    for inputs in 64 256 1024; do
        "$1" array dada --device "$card" --format raw --layout time,channel,input --antennas $inputs --channels 16
    done
    for bits in 2 8; do
        "$1" "voltages $bits" dada --device "$card" "${voltages[@]}" --bits $bits
        "$1" "voltages $bits" short --device cpu "${voltages[@]}" --bits $bits
    done
}

# It fills the cache of kernels while the large files are written.
compile() {
    "$harness" correlate "$scratch/small/$2" -o "$scratch/small/$BASHPID.npy" "${@:3}" &>/dev/null &
}

# The median run by wall time, which includes starting and ending the process.
measure() {
    for _ in $(seq "$repeats"); do
        local start=$EPOCHREALTIME
        "$harness" correlate "$scratch/large/$2" -o "$scratch/out.npy" --json "${@:3}" >"$scratch/line" 2>"$scratch/log" ||
            { cat "$scratch/log" >&2 && exit 3; }
        echo "{\"wall\": [$start, $EPOCHREALTIME], \"line\": $(<"$scratch/line")}"
    done | jq -cs --arg case "$1" --arg processor "$processor" '
        map((.line | del(.kind, .output, .faults, .valid_spectra, .clipped_samples)) + {wall_seconds: (.wall[1] - .wall[0])})
        | {$case, $processor, runs: length} + sort_by(.wall_seconds)[length / 2 | floor]'
}

write "$scratch/small" 32
wait
write "$scratch/large" "$megabytes"
for_each_case compile
wait
for_each_case measure
