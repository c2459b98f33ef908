# Every step of scan, compaction and sort meets the reference on $TEST_DEVICE.
load ../common

compare() {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare --device "$TEST_DEVICE" --json --timeout 300 --workload "$@"
}

# all_right COUNT
all_right() {
    holds "length == $1 and all(.status == \"ok\")"
}

# check_steps WORKLOAD PATTERN PATTERN_COUNT VARIANT...: every awkward length, then every pattern.
check_steps() {
    local steps=("${@:4}")
    is_thorough || steps=("${steps[-1]}")
    compare "$1" "${steps[@]}" --pattern "$2"
    all_right $((${#steps[@]} * 7))
    compare "$1" "${@:4}" --size 20011
    all_right $((($# - 3) * $3))
}

@test "every scan is right on every pattern and awkward length" {
    check_steps scan noise 8 v0.1 v0.2 v0.3 v0.4 v0.5
}

@test "every compaction is right on every pattern and awkward length" {
    check_steps compact holes 9 v0.2 v0.3
}

@test "every sort is right on every pattern and awkward length" {
    check_steps sort noise 8 v0.1 v0.2 v0.3 v0.4 v0.5
}

@test "look-back finishes when earlier tiles have not started" {
    worst=(--set backwards=1 --set polls=1 --set items=4 --pattern noise)
    compare scan v0.5 "${worst[@]}" --set block_size=32 --size 1000003
    all_right 1
    compare compact v0.3 "${worst[@]}" --set block_size=32 --size 1000003 --pattern holes
    all_right 1
    compare sort v0.5 "${worst[@]}" --set index_bits=64 --size 100003
    all_right 1
}

@test "the jobs give the same file on the device as on the host" {
    need_device "$TEST_DEVICE"
    { seq 30000 | head -c 100000 && head -c 4000 /dev/zero && printf '\377\377\377\377'; } >in.bin
    for command in scan compact sort; do
        exits 0 "$FAST" "$command" in.bin -o device.bin --device "$TEST_DEVICE"
        grep -F "on $TEST_DEVICE" err
        exits 0 "$FAST" "$command" in.bin -o host.bin --device cpu
        cmp device.bin host.bin
    done
}

@test "CUB and Thrust are right" {
    [[ $TEST_DEVICE == cuda:* ]] && command -v nvcc || skip "they need CUDA and nvcc"
    for workload in scan compact sort; do
        compare "$workload" cub thrust --pattern extreme
        all_right $((2 * 7))
    done
}

@test "the command sorts floats and unsigned integers with the device's kernels" {
    need_device "$TEST_DEVICE"
    # Bytes of 0 to 126 and 128 to 254 make floats of both signs, and no NaN.
    LC_ALL=C awk 'BEGIN { for (i = 0; i < 4 * 40009; i++) printf "%c", int(rand() * 127) + 128 * (rand() < 0.5) }' >in.bin
    for type in float32:f4 uint32:u4; do
        exits 0 "$FAST" sort in.bin --type "${type%:*}" -o out.bin --variant v0.4 --device "$TEST_DEVICE"
        od -An -v -w4 -t"${type#*:}" in.bin | LC_ALL=C sort -g | cmp - <(od -An -v -w4 -t"${type#*:}" out.bin)
    done
}
