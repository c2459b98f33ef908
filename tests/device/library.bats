# libxengine on $TEST_DEVICE.
load ../common
load ../library

@test "libxengine equals the reference on $TEST_DEVICE" {
    need_device "$TEST_DEVICE"
    "$BUILD/sanitized/unit/test_library"
}

@test "a program for the first release runs unchanged on $TEST_DEVICE" {
    need_device "$TEST_DEVICE"
    build_old_program "$BUILD"
    ./old_program "$TEST_DEVICE"
}

@test "the Python package equals NumPy, with CuPy's and PyTorch's arrays too" {
    [[ $TEST_DEVICE == cuda* ]] || skip "tests/cli/library.bats has the host's arrays"
    need_device "$TEST_DEVICE"
    python "$ROOT/tests/python/test_correlator.py"
}
