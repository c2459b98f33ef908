#!/bin/bash
# Times `harness correlate` on simulated files in the page cache, and prints a JSON line for each case.
# Usage: scripts/bench_recordings.sh HARNESS SCRATCH_DIRECTORY gpu|host >results/recordings/NAME.jsonl
# "gpu" needs 32 GB of scratch and of memory, and "host" 11 GB; "host" waits for a quiet machine.
# `make table` makes the tables.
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

# The clock ticks that the machine has spent on anything but the children that this shell has waited for.
count_other_ticks() {
    local all own
    read -ra all </proc/stat
    read -ra own </proc/self/stat
    other_ticks=$((all[1] + all[2] + all[3] + all[8] - own[15] - own[16]))
}

await_quiet() {
    local before=-99
    while count_other_ticks && ((other_ticks - before > 6)); do
        before=$other_ticks
        sleep 0.3
    done
}

# One run. Its wall time includes starting and ending the process.
# run_once CASE NAME OPTION...
run_once() {
    count_other_ticks
    local before=$other_ticks start=$EPOCHREALTIME
    [ -z "${WITH_CAT:-}" ] || cat "$scratch/$2" >/dev/null
    local middle=$EPOCHREALTIME
    "$harness" correlate "$scratch/$2" -o "$scratch/out.npy" --json "${@:3}" >"$scratch/line" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2 && exit 3; }
    local end=$EPOCHREALTIME
    count_other_ticks
    jq -c --argjson wall "[$start, $middle, $end]" --arg case "$1" --arg processor "$processor" \
        --argjson ticks $((other_ticks - before)) \
        '{case: $case, $processor, device, variant, format, shape, bytes, streaming_seconds, peak_memory_bytes,
          wall_seconds: ($wall[2] - $wall[1]), cat_seconds: (if $ENV.WITH_CAT then $wall[1] - $wall[0] else null end),
          other_cores: ([0, $ticks / 100 / ($wall[2] - $wall[0])] | max)}' "$scratch/line"
}

# The median of the runs by wall time. With QUIET, a run counts only if other work took under a fifth of a core.
# measure CASE NAME OPTION...
measure() {
    for _ in $(seq "$repeats"); do
        until { [ -z "${QUIET:-}" ] || await_quiet; } && run_once "$@" >"$scratch/run" &&
            jq -ce 'select(($ENV.QUIET | not) or .other_cores < 0.2)' "$scratch/run"; do :; done
    done | jq -cs 'sort_by(.wall_seconds)[length / 2 | floor] +
        {runs: length, cat_seconds: (map(.cat_seconds) | sort[length / 2 | floor]), other_cores: (map(.other_cores) | max)}'
}

if [ "$3" = host ]; then
    export WITH_CAT=1 QUIET=1
    for size in 1 "$gigabytes"; do
        for channels in 1 64 1024; do
            write file "$size" vdif 2 $channels 4 --frame-spectra $((channels == 1024 ? 1 : 8000 / channels))
            sync "$scratch/file"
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
