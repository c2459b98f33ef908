# The F-engine's steps meet the reference on $TEST_DEVICE, and so does the whole instrument. OpenCL compiles slowly, so
# tests/long has the rest of its shapes.
load ../common
load ../library

# right LEAST WORKLOAD ARGUMENT...
right() {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare --device "$TEST_DEVICE" --json --timeout 300 --workload "${@:2}"
    holds "map(select(.status != \"unsupported\")) | length >= $1 and all(.status == \"ok\")"
}

@test "the F-engine's passes and its fused kernel are right with delays, on 2-bit voltages in bands" {
    right 6 fengine v0.1 v0.4 --channels 32 --spectra 40 --bands 2 --interleave 4 --sample_bits 2 --coding centred --margin 9 \
        --layout channel,input,time
}

@test "the whole instrument is exact, over several integrations" {
    right 1 instrument --spectra 331 --integrations 5
}

@test "on CUDA every step of the F-engine is right on every awkward shape" {
    [[ $TEST_DEVICE == cuda* ]] || skip "it is for CUDA"
    right $(((7 + 3 * 6) * 3)) fengine v0.1 v0.2 v0.3 v0.4 v0.5 cufft
    right 1 instrument --antennas 40 --channels 128 --spectra 331 --integrations 3 --bits 4,8
}

@test "on CUDA the Python channeliser agrees with NumPy" {
    [[ $TEST_DEVICE == cuda* ]] || skip "it is for CUDA"
    need_device "$TEST_DEVICE"
    python "$ROOT/tests/python/test_channeliser.py"
}
