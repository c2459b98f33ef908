# Every step of the histogram and of the projector meets the reference on $TEST_DEVICE.
load ../common
load ../pairs

# right COUNT WORKLOAD ARGUMENT...
right() {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare --device "$TEST_DEVICE" --json --timeout 300 --workload "${@:2}"
    holds "map(select(.status != \"unsupported\")) | length == $1 and all(.status == \"ok\")"
}

@test "every histogram is exact on edges, far away, with periods and with many buckets" {
    if is_thorough; then
        right $((5 * 6 * 5)) sdh v0.1 v0.2 v0.3 v0.4 v0.5
    else
        right $((4 * 5)) sdh v0.1 v0.2 v0.3 v0.4 --size 701
        right $((6 * 5)) sdh v0.5
    fi
}

@test "every projector is within its tolerance" {
    right $(((6 * 5 + 2 * 2) * 4)) holo v0.1 v0.2 v0.3 v0.4 v0.5 v0.6 v0.7 v0.8
    holds 'map(select(.variant == "v0.7" and .status == "ok").relative_error) | max > 1e-8 and max < 1e-5'
}

@test "the device's histogram equals the host's, in slices of rows" {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" sdh 5000 500 --device "$TEST_DEVICE" --json
    holds '.[0] | .variant == "v0.5" and .counts == .reference and (.counts | add) == 5000 * 4999 / 2'
}

@test "the device meets the projector's goldens with each algorithm, and fast" {
    need_device "$TEST_DEVICE"
    for choice in --algorithm={1,2,3} --variant=v0.6; do
        meets_holo_goldens 1e-8 "$FAST" holo --device "$TEST_DEVICE" "$choice"
    done
    meets_holo_goldens 1e-5 "$FAST" holo --device "$TEST_DEVICE" --variant v0.8 --fast
}

@test "in the last step a target's field does not depend on the others in its thread" {
    need_device "$TEST_DEVICE"
    fast=("$FAST" holo --fast --variant v0.8 --device "$TEST_DEVICE")
    exits 0 "${fast[@]}" -x 50 -y 1024 -l 0.006 -w 0.0005 --output whole
    cp -r whole part
    tail -c $((24 * 700)) whole/v0.dat >part/v0.dat
    exits 0 "${fast[@]}" -f part
    tail -c $((8 * 700)) whole/y0_phase.dat | cmp - part/y0_phase.dat
}
