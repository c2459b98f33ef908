# Recordings and libxengine on $TEST_DEVICE.
load ../common
load ../recordings

@test "recordings equal the reference on $TEST_DEVICE" {
    need_device "$TEST_DEVICE"
    SHAPE=(--antennas 3 --channels 64 --bits 4 --spectra 200000) SUMS=(--integrate 90001)
    for file in a.vdif a.raw; do
        simulate $file "${SHAPE[@]}"
        equals_reference $file --device "$TEST_DEVICE"
    done
    simulate a.dada --antennas 2 --channels 1 --spectra 300001
    exits 0 harness correlate a.dada -o host.npy --device cpu
    exits 0 harness correlate a.dada -o device.npy --device "$TEST_DEVICE"
    cmp host.npy device.npy
}

@test "libxengine equals the reference on $TEST_DEVICE" {
    need_device "$TEST_DEVICE"
    "$BUILD/sanitized/unit/test_library"
}
