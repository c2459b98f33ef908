# Hardware counters from Nsight Compute itself. tests/cli/profile.bats has what needs no card.
load ../common

@test "on CUDA, --profile sees that v0.3 fills one byte of each sector that it writes" {
    [[ $TEST_DEVICE == cuda* ]] || skip "Nsight Compute profiles only CUDA"
    need_device "$TEST_DEVICE"
    "$FAST" run --variant v0.3 --device "$TEST_DEVICE" --sample-seconds 0.001 --profile --json >out 2>err || true
    if grep -q 'there is no ncu\|ERR_NVGPUCTRPERM' err; then skip "$(cat err)"; fi
    holds '.[0] | .status == "ok" and [.counters[].kernel] == ["corner_turn", "correlate"] and (.counters[0] |
        .store_efficiency_percent < 5 and .load_efficiency_percent > 90 and .occupancy_percent > 0 and has("stall"))'
}
