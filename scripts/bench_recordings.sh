#!/bin/bash
# Times `harness correlate` on simulated files in the page cache, and prints a JSON line for each case.
# Usage: scripts/bench_recordings.sh HARNESS SCRATCH_DIRECTORY gpu|host >results/recordings/NAME.jsonl
# "gpu" needs 32 GB of scratch and of memory, and "host" 11 GB. scripts/recordings_table.sh makes the tables.
set -euo pipefail

harness=$1
scratch=$(mktemp -d "$2/bench.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export HARNESS_DB=$scratch/empty.db
repeats=${REPEATS:-3} gigabytes=${GIGABYTES:-10}
processor=$("$harness" devices --json | jq -r 'select(.id == "cpu").name')

# write NAME GIGABYTES FORMAT INPUTS CHANNELS BITS OPTION...
write() {
    "$harness" simulate -o - --format "$3" --antennas "$4" --channels "$5" --bits "$6" \
        --spectra $(($2 * 1024000000 * 4 / ($4 * $5 * $6))) "${@:7}" >"$scratch/$1"
}

# The median of the runs by wall time, which includes starting and ending the process.
# measure CASE NAME OPTION...
measure() {
    for _ in $(seq "$repeats"); do
        start=$EPOCHREALTIME
        [ -z "${WITH_CAT:-}" ] || cat "$scratch/$2" >/dev/null
        middle=$EPOCHREALTIME
        "$harness" correlate "$scratch/$2" -o "$scratch/out.npy" --json "${@:3}" >"$scratch/line" 2>"$scratch/log" ||
            { cat "$scratch/log" >&2 && exit 3; }
        jq -c --argjson wall "[$start, $middle, $EPOCHREALTIME]" --arg case "$1" --arg processor "$processor" \
            '{case: $case, $processor, device, variant, format, shape, bytes, streaming_seconds, peak_memory_bytes,
              wall_seconds: ($wall[2] - $wall[1]), cat_seconds: (if $ENV.WITH_CAT then $wall[1] - $wall[0] else null end)}' \
            "$scratch/line"
    done | jq -cs 'sort_by(.wall_seconds)[length / 2 | floor] +
        {runs: length, cat_seconds: (map(.cat_seconds) | sort[length / 2 | floor])}'
}

if [ "$3" = host ]; then
    export WITH_CAT=1
    for size in 1 "$gigabytes"; do
        for channels in 1 64 1024; do
            write file "$size" vdif 2 $channels 4 --frame-spectra $((channels == 1024 ? 1 : 8000 / channels))
            measure host file
        done
    done
    exit
fi

write vdif "$gigabytes" vdif 2 1024 4 --frame-spectra 1 &
write guppi "$gigabytes" guppi 2 64 8 &
write dada "$gigabytes" dada 2 64 8 &
write short 1 vdif 2 1024 4 --frame-spectra 1 &
wait
for device in cuda cpu; do
    for name in short vdif guppi dada; do measure format $name --device $device; done
done
for inputs in 64 256 1024; do # any bytes are raw samples
    measure array dada --device cuda --format raw --antennas $inputs --channels 16
done
taskset -p -c 0,1 $$ >/dev/null
WITH_CAT=1 measure host vdif --device cpu
