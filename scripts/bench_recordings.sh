#!/bin/bash
# Times `harness correlate` on simulated files in the page cache, and prints a JSON line for each case.
# Usage: scripts/bench_recordings.sh HARNESS SCRATCH_DIRECTORY >results/recordings/NAME.jsonl
# It needs three times $MEGABYTES of scratch and of memory. `make table` makes the tables.
set -euo pipefail

harness=$1
scratch=$(mktemp -d "$2/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export HARNESS_DB=$scratch/empty.db
repeats=${REPEATS:-3} megabytes=${MEGABYTES:-4096} card=${DEVICE:-cuda}
processor=$("$harness" devices --json | jq -r 'select(.id == "cpu").name')

# write NAME MEGABYTES FORMAT INPUTS CHANNELS BITS OPTION...
write() {
    "$harness" simulate -o - --format "$3" --antennas "$4" --channels "$5" --bits "$6" \
        --spectra $(($2 * 4000000 / ($4 * $5 * $6))) "${@:7}" >"$scratch/$1"
}

# The median run by wall time, which includes starting and ending the process.
# measure CASE NAME OPTION...
measure() {
    for _ in $(seq "$repeats"); do
        local start=$EPOCHREALTIME
        "$harness" correlate "$scratch/$2" -o "$scratch/out.npy" --json "${@:3}" >"$scratch/line" 2>"$scratch/log" ||
            { cat "$scratch/log" >&2 && exit 3; }
        echo "{\"wall\": [$start, $EPOCHREALTIME], \"line\": $(<"$scratch/line")}"
    done | jq -cs --arg case "$1" --arg processor "$processor" '
        map((.line | del(.kind, .output, .faults, .valid_spectra, .clipped_samples)) + {wall_seconds: (.wall[1] - .wall[0])})
        | {$case, $processor, runs: length} + sort_by(.wall_seconds)[length / 2 | floor]'
}

write vdif "$megabytes" vdif 2 1024 4 --frame-spectra 1 &
write guppi "$megabytes" guppi 2 64 8 &
write dada "$megabytes" dada 2 64 8 &
write short $((megabytes / 8)) raw 2 64 8 &
wait
for device in cpu "$card"; do
    for name in vdif guppi dada; do measure format $name --device "$device"; done
done

# Any bytes are raw samples.
for inputs in 64 256 1024; do
    measure array dada --device "$card" --format raw --layout time,channel,input --antennas $inputs --channels 16
done
voltages=(--format raw --real --layout "input,channel,time" --block-spectra 32000 --antennas 8 --channelise 1024)
for bits in 2 8; do
    measure "voltages $bits" dada --device "$card" "${voltages[@]}" --bits $bits
    measure "voltages $bits" short --device cpu "${voltages[@]}" --bits $bits
done
