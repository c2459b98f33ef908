# The tuner against Python: its expressions, and Kernel Tuner where $PYTHON has that.
load ../common

PYTHON=${PYTHON:-python3}

@test "random conditions allow the points that Python's allow" {
    "$PYTHON" "$ROOT/tests/tuning/compare_conditions.py" "$FAST" 2000
}

@test "the fuzzer finds no fault in the expression parser" {
    command -v clang >/dev/null || skip "there is no clang"
    make -C "$ROOT" BUILD="$BUILD" FUZZ_SECONDS=30 fuzz-expression
}

@test "Kernel Tuner replays our cache, reopens it and closes it whole" {
    "$PYTHON" -c 'import kernel_tuner' 2>/dev/null || skip "\$PYTHON has no kernel_tuner"
    harness import "$ROOT/tests/tuning/cache.json"
    harness export --format kernel-tuner >cache.json
    "$PYTHON" - <<'END'
import json
from kernel_tuner import tune_kernel, util

values = json.load(open("cache.json"))["tune_params"]
results, found = tune_kernel("kernel", "__global__ void kernel() {}", (64, 32), [], values, lang="CUDA",
                             cache="cache.json", simulation_mode=True, quiet=True)
assert len(results) == 8 and found["best_config"]["time"] == 2.5
util.read_cache("cache.json", open_cache=True)
util.close_cache("cache.json")
assert len(json.load(open("cache.json"))["cache"]) == 8
END
}

@test "a small gzip file that holds 4 GiB is refused before it fills the memory" {
    head -c 64M /dev/zero | tr '\0' ' ' | gzip >piece.gz
    for _ in {1..64}; do cat piece.gz; done >large.json.gz
    ulimit -d 200000
    refuses 2 'over 200 times its size' "$FAST" import large.json.gz
}

@test "the probes of a tiny point on the host take memory by the caches in use" {
    cache_kib=$(cat /sys/devices/system/cpu/cpu*/cache/index3/shared_cpu_list | sort -u | wc -l)
    cache_kib=$((cache_kib * $(tr -d K </sys/devices/system/cpu/cpu0/cache/index3/size)))
    ulimit -d $((6 * cache_kib + 300000))
    OMP_NUM_THREADS=2 exits 0 "$FAST" run --variant cpu --spectra 10 --json
    holds '.[0].ceilings.memory_gbs > 0'
}
