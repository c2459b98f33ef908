# Recordings as they really come. tests/unit/test_vdif_damage.c has the damaged ones.
load ../common
load ../recordings

@test "stations that share a thread, threads that begin late, and packets' prefixes" {
    with_numpy <<'END'
x = np.round(20 * noise(1, 4400, 2, 1))
codes = parts_of(x).astype(int) + 128
stations = [vdif_frames(codes[:, [k]], 8, 4, station=9 - k) for k in (1, 0)]
write("two.vdif", *(frame for pair in zip(*stations) for frame in pair))
correlate("two.vdif", "-o", "two.npy")
assert np.array_equal(load("two.npy"), visibilities(x[:, ::-1]))

frames = vdif_frames(codes, 8, 4)
for size, options in (8, []), (42, ["--frame-prefix", 42]):
    write("packets.vdif", *(n.to_bytes(size, "little") + frame for n, frame in enumerate(frames)))
    assert "warning" not in correlate("packets.vdif", "-o", "packets.npy", *options)[1]
    assert np.array_equal(load("packets.npy"), visibilities(x))

write("late.vdif", *frames[:2100:2], *frames[2100:])
assert "thread 1 began too late" in info("late.vdif")[1]
correlate("late.vdif", "-o", "late.npy", "--threads", "0,1")
x[:4200, 1] = 0
assert np.array_equal(load("late.npy"), visibilities(x))
assert "warning" not in correlate("late.vdif", "-o", "first.npy", "--threads", 0)[1]
END
}

@test "a wrong time stamp or rate does not stretch the recording" {
    with_numpy <<'END'
codes = np.full((6000, 2, 1, 2), 130)
frames = vdif_frames(codes, 8, 100, per_second=10, khz=1)
for place in 0, 15, 119:
    for second in 100 + 30 * 86400, 3:
        write("a.vdif", *frames[:place], struct.pack("<I", second), frames[place][4:], *frames[place + 1 :])
        line = info("a.vdif")[0][0]
        assert (line["duration_s"], line["start"], line["faults"]["stray_frames"]) == (6, "2024-01-01T00:01:40.000000Z", 1)
assert correlate("a.vdif", "-o", "a.npy", "--integrate", 1000)[0][0]["integrations"] == 6

write("fast.vdif", *vdif_frames(codes, 8, 100, per_second=20, khz=1))
lines, warnings = info("fast.vdif")
assert lines[0]["duration_s"] == 3 and "show 2000 samples a second" in warnings
write("long.vdif", *vdif_frames(codes[:, :1], 8, 4, per_second=1250, khz=1))
assert "show 5000 samples a second" in info("long.vdif")[1]
END
}

@test "weak samples whose zero is at 127.5 are warned of, and those at 128 are not" {
    with_numpy <<'END'
for zero in 127.5, 128:
    codes = np.round(parts_of(4 * noise(2, 40000, 2, 1)) + zero).astype(int)
    write("weak.vdif", *vdif_frames(codes, 8, 1000))
    assert ("--encoding symmetric" in correlate("weak.vdif", "-o", "weak.npy")[1]) == (zero == 127.5)
    assert np.array_equal(load("weak.npy"), visibilities((codes - 128) @ [1, 1j]))
END
}

@test "files of different bands are not joined or stacked, unless the options overrule them" {
    with_numpy <<'END'
band = {"NCHAN": 4, "TSAMP": 1, "FREQ": 1400, "BW": 4, "BASIS": "Linear"}
write("a.dada", dada_header(**band), bytes(64))
for key, value, name, option in [("FREQ", 1420, "frequency", ["--frequency", 1400]), ("BW", -4, "sideband", ["--bandwidth", 4]),
                                 ("BW", 5, "bandwidth", ["--bandwidth", 4]), ("BASIS", "Circular", "feeds", ["--feeds", "linear"])]:
    write("b.dada", dada_header(**{**band, key: value}), bytes(64))
    for stack in [], ["--stack"]:
        assert f"differs from a.dada in {name} (" in info(*stack, "a.dada", "b.dada", status=2)[1]
    assert info("--stack", "a.dada", "b.dada", *option)[0][0]["shape"]["antennas"] == 4
END
}

@test "info describes what cannot be correlated, and other files are called what they are" {
    simulate a.raw --antennas 4
    head -c 2000 a.raw >header.raw
    exits 0 harness info header.raw --json
    holds '.[0] | .shape == {antennas: 4, channels: 64, spectra: 0, bits: 4} and .frequency_mhz == 1400 and (.not_correlated | test("no complete"))'
    refuses 2 'no complete GUPPI block' harness correlate header.raw -o out.npy
    with_numpy <<'END'
write("a.vdif", *vdif_frames(np.zeros((640, 2, 4), int), 2, 64, khz=16))
line = info("a.vdif")[0][0]
assert (line["shape"], line["samples"], line["sample_rate_hz"]) == ({"antennas": 2, "channels": 4, "spectra": 640, "bits": 2}, "real", 32000)
write("a.dada", dada_header(NBIT=2, NDIM=1), bytes(100))
line = info("a.dada")[0][0]
assert line["shape"]["spectra"] == 200 and "--encoding" in line["not_correlated"]
write("radio.bin", (signed_bytes(30 * noise(1, 50000)).view(np.uint8) ^ 128).tobytes())
write("scan.m5b", b"\xed\xde\xad\xab", bytes(10012))
np.save("array.npy", np.ones(1000))
for name, words in ("radio.bin", "is not VDIF, not GUPPI RAW and not PSRDADA"), ("scan.m5b", "Mark 5B"), ("array.npy", "a .npy array"):
    message = info(name, status=2)[1]
    assert words in message and "corrupt" not in message
END
}

@test "raw data in every layout, whole or in blocks, equals NumPy" {
    TESTED=$FAST with_numpy <<'END'
x = np.round(30 * noise(3, 600, 6, 5))
pairs = signed_bytes(x).reshape(2, 300, 3, 2, 5, 2)  # block, time, station, pol, channel, part
orders = {"time,input,channel": (1, 2, 3, 4), "time,channel,input": (1, 4, 2, 3), "channel,input,time": (4, 2, 3, 1),
          "input,channel,time": (2, 3, 4, 1), "channel,input,time,pol": (4, 2, 1, 3), "input,channel,time,pol": (2, 4, 1, 3)}
for layout, axes in orders.items():
    blocks = pairs.transpose(0, *axes, 5)
    raw = ["--format", "raw", "--antennas", 6, "--channels", 5, "--bits", 8, "--layout", layout, "-o", "out.npy"]
    write("two.bin", blocks.tobytes())
    correlate("two.bin", *raw, "--block-spectra", 300, "--integrate", 250)
    assert np.array_equal(load("out.npy"), [visibilities(x[t : t + 250]) for t in (0, 250, 500)]), layout
    write("one.bin", blocks[0].tobytes())
    correlate("one.bin", *raw, "--select-inputs", "1-3", "--select-channels", "0,2-3")
    assert np.array_equal(load("out.npy"), visibilities(x[:300, 1:4][..., [0, 2, 3]])), layout
write("one.bin", blocks[0].tobytes()[:-2])
assert "not one whole block" in correlate("one.bin", *raw, status=2)[1]
END
}

@test "xGPU's order, 32-bit sums and means" {
    with_numpy <<'END'
x = np.round(30 * noise(4, 64, 8, 3))
write("a.bin", signed_bytes(x.transpose(0, 2, 1)).tobytes())
raw = ["a.bin", "--format", "raw", "--antennas", 8, "--channels", 3, "--bits", 8, "--layout", "time,channel,input", "-o", "out.npy"]
correlate(*raw, "--order", "xgpu", "--sum-bits", 32)
row, column = np.tril_indices(4)
stations = x.reshape(64, 4, 2, 3)
assert np.load("out.npy").dtype == np.int32
assert np.array_equal(load("out.npy"), np.einsum("tbpc,tbqc->cbpq", stations[:, row], stations[:, column].conj()))
assert "leave them out" in correlate(*raw, "--order", "xgpu", "--average", status=2)[1]

write("most.bin", b"\x80" * 2 * 65536)
most = ["most.bin", "--format", "raw", "--antennas", 1, "--channels", 1, "--bits", 8, "--sum-bits", 32, "-o", "out.npy"]
assert "can overflow after 65535" in correlate(*most, status=2)[1]
correlate(*most, "--integrate", 65535)
assert list(load("out.npy").flat) == [65535 * 32768, 32768]

frames = vdif_frames(np.full((2300, 2, 1, 2), [138, 128]), 8, 100)
write("steady.vdif", *(frame for n, frame in enumerate(frames) if n not in range(21, 31, 2) and n < 40 or n >= 44))
correlate("steady.vdif", "-o", "means.npy", "--integrate", 1000, "--average")
assert np.load("means.npy").dtype == float and np.all(load("means.npy") == 100)
assert list(np.load("means.valid.npy")[:, 1]) == [1000, 500, 100]
END
}
