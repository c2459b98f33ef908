# Recordings on $TEST_DEVICE.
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

@test "files reach $TEST_DEVICE in their own layouts, whole, in part and with losses" {
    need_device "$TEST_DEVICE"
    for inputs in 5 $(! is_thorough || echo 40); do
        for part in 0 2; do
            for type in raw dada; do
                simulate $part.$type --antennas $inputs --channels 70 --bits 8 --spectra 300 --frame-spectra 100 --first-spectrum $((300 * part))
            done
        done
        for case in 'dada --integrate 250' 'raw --select-channels 1-3,5-69 --integrate 700' 'dada --select-channels 2,4-69'; do
            read -ra words <<<"$case"
            exits 0 "$FAST" correlate {0,2}."${words[0]}" "${words[@]:1}" -o host.npy --variant reference
            exits 0 "$FAST" correlate {0,2}."${words[0]}" "${words[@]:1}" -o device.npy --device "$TEST_DEVICE" --json
            holds '.[0].layout | . == "time,channel,input" or startswith("input,channel,time")'
            cmp host.npy device.npy
        done
    done
}

@test "voltages are channelised, delayed and correlated on $TEST_DEVICE" {
    need_device "$TEST_DEVICE"
    TESTED=$FAST DEVICE=$TEST_DEVICE with_numpy <<'END'
x = (noise(1, 64037, 2, 1) + noise(0, 64037, 1, 1)).real
codes = np.digitize(np.stack([x[37:, 0], x[:-37, 1]], axis=1), [-1, 0, 1])
frames = vdif_frames(codes, 2, 3200)
write("a.vdif", *frames[:20], *frames[21:])
correlate("a.vdif", "--channelise", 64, "--delay", "0,37", "-o", "out.npy")
spectra = channelise(TWO_BIT_LEVELS[np.stack([codes[:, 0], np.roll(codes[:, 1], -37)], axis=1)], 64, 4)
spectra[247:275, 0] = spectra[-1, 1] = 0
assert worst_error(load("out.npy"), visibilities(spectra)) < 0.02
END
}
