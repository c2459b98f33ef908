#!/bin/sh
# Fuzzes each reader, starting from files of the project's own writer.
# Usage: tests/fuzz/run.sh BUILD_DIRECTORY WORK_DIRECTORY LIBFUZZER_OPTION...
set -eu

build=$1 work=$2
shift 2
export OMP_NUM_THREADS=1
for format in vdif guppi dada; do
    mkdir -p "$work/$format"
    for shape in 1,2,4 2,16,8 4,4,4 2,2,8; do
        antennas=${shape%%,*} rest=${shape#*,}
        "$build/harness" simulate -o - --format $format --antennas "$antennas" --channels "${rest%,*}" \
            --bits "${rest#*,}" --spectra 24 --frame-spectra 8 >"$work/$format/seed-$shape"
    done
    FUZZ_FORMAT=$format "$build/fuzz/readers" "$work/$format" -dict="$(dirname "$0")/words.dict" -max_len=8192 \
        -timeout=20 -malloc_limit_mb=64 -artifact_prefix="$work/$format-" "$@"
done
