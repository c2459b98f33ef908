# Broken kernels are caught, on $TEST_DEVICE. tests/faulty/faults.h numbers the faults.
load ../common

fault() {
    need_device "$TEST_DEVICE"
    exits "$1" harness --variant faulty --set "fault=$2" --device "$TEST_DEVICE" --json "${SMALL[@]}" "${@:3}"
}

@test "a wrong value is caught, named, and earns no time" {
    fault 1 1
    holds '.[0] | .status == "wrong" and .median_ms == null and (.message | test("channel 5, baseline 4 \\(1,2\\): got .* expected"))'
}

@test "an unwritten output is caught, even after a right point left the answer in that memory" {
    fault 1 0,2
    holds '.[0].status == "ok" and .[1].status == "wrong" and (.[1].message | test("channel 63, baseline 5"))'
}

@test "writes past either end, and into the input, are caught" {
    fault 1 3,4,5
    holds '[.[].message] | (.[0] | test("overrun.*output")) and (.[1] | test("underrun")) and (.[2] | test("byte 17 of its input"))'
}

@test "a variant that is right only once is caught" {
    fault 1 8
    holds '.[0] | .status == "wrong" and (.message | test("when repeated"))'
}

@test "a build failure, a crash and a hang become rows, and the sweep goes on" {
    fault 3 6,9,10,0 --timeout 5
    holds '[.[] | select(.kind == "measurement") | .status] == ["build_failed", "crashed", "timeout", "ok"]'
    holds '.[0].message | test("does not build")'
    [ "$(rows)" -eq 4 ]
}

@test "a wild write costs one point" {
    [[ $TEST_DEVICE == opencl* ]] && "$FAST" devices 2>/dev/null | grep -q "^| $TEST_DEVICE .*| GPU" && skip "it is not safe on every OpenCL GPU"
    fault 3 7,0
    holds '(.[0].status | test("crashed|launch_failed")) and .[1].status == "ok"'
}

@test "compare names the variant, parameters, channel, baseline and both values" {
    need_device "$TEST_DEVICE"
    exits 1 harness compare v0.7 faulty --set fault=1 --spectra 10 --pattern constant --device "$TEST_DEVICE"
    grep -E 'faulty .*fault=1 block_size=256.*channel 5, baseline 4 \(1,2\): got \[10, 1\], expected \[10, 0\]' out
}
