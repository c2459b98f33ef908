# Scan, compaction and sort on long arrays and with every parameter, on the best device.
load ../common

compare() {
    exits 0 "$FAST" compare --timeout 1800 --json --workload "$@"
    holds 'any(.status == "ok") and all(.status == "ok" or .status == "unsupported")'
}

@test "more than 2^31 elements are right" {
    exits 0 "$FAST" devices --json
    jq -es 'any(.id == "cuda:0")' out >/dev/null || skip "it needs a CUDA card with 32 GB"
    [ "$(awk '/^MemTotal/ {print $2}' /proc/meminfo)" -gt 48000000 ] || skip "it needs 48 GB of host memory"
    for arguments in "scan v0.5" "compact v0.3" "sort v0.5"; do
        # shellcheck disable=SC2086 # the workload and its variant
        compare $arguments --size 2147484651 --pattern noise
    done
}

@test "every step of the primitives is right on seeded random lengths" {
    RANDOM=2024
    for seed in 1 2 3; do
        for workload in scan compact sort; do
            compare "$workload" --size $((RANDOM * 8 + seed)) --seed "$seed"
        done
    done
    compare scan v0.4 v0.5 --size 9000011 --pattern noise
    compare compact v0.3 --size 9000011 --pattern holes
    compare sort v0.2 v0.3 v0.4 v0.5 --size 9000011 --pattern noise
}

@test "every value of every parameter of the primitives is right" {
    for parameter in block_size items polls backwards; do
        compare scan v0.5 --set "$parameter=all" --size 200003 --pattern noise
        compare compact v0.3 --set "$parameter=all" --size 200003 --pattern holes
    done
    compare scan v0.1 v0.2 v0.3 v0.4 --set block_size=all --size 200003 --pattern noise
    compare sort v0.2 --set radix_bits=all --size 200003 --pattern noise
    for parameter in block_size items padding window index_bits polls backwards; do
        compare sort v0.3 v0.5 --set "$parameter=all" --size 200003 --pattern noise
    done
}

@test "the peers compile" {
    command -v nvcc || skip "there is no nvcc"
    for source in "$ROOT"/kernels/{scan,compact,sort}/{cub,thrust}.cu; do
        nvcc -I"$ROOT" -std=c++17 -arch=sm_86 -Werror all-warnings -c "$source" -o peer.o
    done
}
