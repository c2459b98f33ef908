# An older card's code on this one, and the toolkit's headers in a user's kernel. They need CUDA.
load ../common

need_card() {
    [[ $TEST_DEVICE == cuda* ]] || skip "this needs CUDA"
    need_device "$TEST_DEVICE"
}

@test "the correlator is right as on an A40: sm_86 through PTX, with 99 KiB of shared memory" {
    need_card
    HARNESS_CUDA_ARCH=sm_86 need_device cuda:0
    exits 0 "$ROOT/tests/older_card.sh" "$FAST" sm_86 xengine
    grep -E '^ok - xengine v0.9 .*: [0-9]+ ok$' out
}

@test "the arithmetic ceiling names its instruction" {
    need_card
    HARNESS_CUDA_ARCH=sm_75 need_device cuda:0
    HARNESS_CUDA_ARCH=sm_75 exits 0 "$FAST" --variant v0.7 --device cuda:0 --json "${SMALL[@]}"
    holds '.[0] | .status == "ok" and .ceilings.int8_instruction == "mma.m8n8k16" and .ceilings.int8_tops > 0'
}

@test "a user's kernel sums with cooperative groups and CUB" {
    need_card
    "$FAST" devices --json | grep -q '"NVRTC 1[3-9]' || skip "this needs CUDA 13"
    exits 0 "$FAST" tune "$ROOT/tests/toolchains/specs/block_sum.json" --device "$TEST_DEVICE" --json
    holds 'map(select(.kind == "measurement" and .params.ROWS == 4).status) | unique == ["ok"]'
}
