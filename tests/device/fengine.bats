# Every step of the F-engine meets the reference on $TEST_DEVICE, and so does the whole instrument.
load ../common
load ../library

# right LEAST WORKLOAD ARGUMENT...
right() {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare --device "$TEST_DEVICE" --json --timeout 300 --workload "${@:2}"
    holds "map(select(.status != \"unsupported\")) | length >= $1 and all(.status == \"ok\")"
}

@test "the F-engine's passes and its fused kernel are right on every awkward shape" {
    right $(((7 + 5) * 3)) fengine v0.1 v0.4
}

@test "the F-engine's other steps are right" {
    right 2 fengine v0.2 v0.3 v0.5 cufft --channels 2048 --spectra 37 --taps 5 --pattern tone
}

@test "the whole instrument is exact, over several integrations" {
    right 1 instrument --spectra 331 --integrations 5
}

@test "the Python channeliser agrees with NumPy on the device" {
    need_device "$TEST_DEVICE"
    is_thorough || some=(-k cuts -k given_gains)
    python "$ROOT/tests/python/test_channeliser.py" "${some[@]}"
}
