# The F-engine and its stream, at length.
load ../common
load ../library

@test "many random streams give the same sums however they are cut or shared" {
    CHANNELISER_TRIALS=100 "$BUILD/sanitized/unit/test_channeliser"
}

@test "the F-engine is right past 4 GB of voltages" {
    exits 0 "$FAST" compare --workload fengine cpu --antennas 2 --spectra 17000001 --margin 3 --pattern noise --timeout 900 --json
    holds 'length == 1 and all(.status == "ok")'
}

@test "on OpenCL every step is right on every awkward shape, and Python agrees with NumPy" {
    need_device opencl:0
    exits 0 "$FAST" compare --workload fengine v0.1 v0.2 v0.3 v0.4 --device opencl:0 --timeout 900 --json
    holds 'map(select(.status != "unsupported")) | length >= (7 + 3 * 5) * 3 and all(.status == "ok")'
    TEST_DEVICE=opencl:0 python "$ROOT/tests/python/test_channeliser.py"
}
