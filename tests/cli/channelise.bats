# correlate --channelise, against NumPy. $DEVICE runs them on another device than the host.
load ../common
load ../recordings

@test "real voltages equal their goldens" {
    need_data channelised
    DATA=$DATA/channelised with_numpy <<'END'
import os
os.symlink(os.environ["DATA"], "data")
for name, channels, taps, spectra, golden in np.loadtxt("data/MANIFEST.tsv", str, skiprows=1):
    lines, warnings = correlate(f"data/{name}", "--channelise", channels, "--taps", taps, "-o", "out.npy")
    assert lines[0]["shape"]["spectra"] == int(spectra) and "warning" not in warnings
    assert np.load("out.npy").dtype == float and worst_error(load("out.npy"), load(f"data/{golden}")) < 0.02
END
}

@test "VDIF of every width, real and complex, with lost frames" {
    TESTED=$FAST with_numpy <<'END'
for bits, is_complex, bands in (1, False, 4), (2, False, 1), (2, True, 2), (4, False, 2), (4, True, 1), (8, False, 1), (8, True, 2), (16, True, 1):
    levels = TWO_BIT_LEVELS if bits == 2 else [-1, 1] if bits == 1 else np.arange(2**bits) - 2 ** (bits - 1) + (bits > 4) / 2
    x = noise(bits, 6400, 3, bands) + noise(0, 6400, 1, bands)
    codes = np.clip(np.floor((parts_of(x) if is_complex else x.real) * 2**bits / 6 + 2 ** (bits - 1)), 0, 2**bits - 1).astype(int)
    values = np.take(levels, codes)
    frames = vdif_frames(codes, bits, 128)
    write("a.vdif", *frames[:61], *frames[62:])
    lines = correlate("a.vdif", "--channelise", 8, "--taps", 3, "-o", "out.npy")[0]
    spectra, size = channelise(values @ [1, 1j] if is_complex else values, 8, 3), 8 if is_complex else 16
    spectra[20 * 128 // size - 2 : 21 * 128 // size, 1] = 0
    assert worst_error(load("out.npy"), visibilities(spectra)) < 0.02, bits
    assert lines[0]["valid_spectra"][:2] == [len(spectra), len(spectra) - 128 // size - 2]
assert "give --channelise" in correlate("a.vdif", "-o", "out.npy", status=2)[1]
assert "shorter than the 8192 samples" in correlate("a.vdif", "--channelise", 2048, "-o", "out.npy", status=2)[1]
END
}

@test "every other format, whole and in part" {
    for type in raw dada; do simulate a.$type --antennas 4 --channels 3 --spectra 3000 --frame-spectra 500 --bits 8; done
    simulate a.bin --format raw --antennas 4 --channels 3 --spectra 3000 --bits 8
    simulate b.raw --antennas 4 --channels 3 --spectra 3000
    simulate b.bin --format raw --antennas 4 --channels 3 --spectra 3000
    with_numpy <<'END'
def check(voltages, *words):
    correlate(*words, "--channelise", 5, "-o", "out.npy")
    assert worst_error(load("out.npy"), visibilities(channelise(voltages, 5, 4))) < 0.02, words

x = np.fromfile("a.bin", np.int8).reshape(3000, 4, 3, 2) @ [1, 1j]
check(x, "a.bin", "--format", "raw", "--antennas", 4, "--channels", 3, "--bits", 8)
for name in "a.raw", "a.dada":
    check(x[:, 1:][..., [0, 2]], name, "--select-inputs", "1-3", "--select-channels", "0,2")
check(np.concatenate([x, x], axis=1), "--stack", "a.dada", "a.dada")
packed = np.fromfile("b.bin", np.int8).reshape(3000, 4, 3)
check((packed >> 4) + 1j * (packed << 4 >> 4), "b.raw")
write("c.bin", x.real.astype("<i2").transpose(2, 1, 0).tobytes())
check(x.real, "c.bin", "--format", "raw", "--antennas", 4, "--channels", 3, "--bits", 16, "--real", "--layout", "channel,input,time")
write("c.dada", dada_header(NBIT=-32, NDIM=1, NANT=2), (x.real[..., 0] / 1000).astype("<f4").tobytes())
check(x.real[..., :1] / 1000, "c.dada")
write("c.cu8", (signed_bytes(x[:, 0, 0]).view(np.uint8) ^ 128).tobytes())
check(x[:, :1, :1] + 0.5 + 0.5j, "c.cu8")
END
}

@test "--encoding symmetric takes the false coherence out of weak noise" {
    with_numpy <<'END'
codes = np.round(parts_of(4 * noise(2, 100000, 2, 1)) + 127.5).astype(int)
write("weak.vdif", *vdif_frames(codes, 8, 1000))
assert "warning" not in correlate("weak.vdif", "-o", "weak.npy", "--encoding", "symmetric")[1]
got, expected = load("weak.npy"), visibilities((codes - 127.5) @ [1, 1j])
assert worst_error(got, expected) < 0.02 and abs(got[0, 1] - expected[0, 1]) < 0.001 * expected[0, 0].real
END
}

@test "given gains are used and divided out, and clipping is warned of" {
    with_numpy <<'END'
x = 100 * noise(1, 8000, 2, 1) * [[1], [30]]
write("a.cf32", x.astype("<c8").tobytes())
words = ["a.cf32", "--antennas", 2, "--channelise", 4, "--taps", 1, "-o", "out.npy"]
spectra, gains = channelise(x, 4, 1), np.array([[0.01, 0.02, 0.03, 0.04], [0.001] * 4])
np.save("gains.npy", gains)
assert "warning" not in correlate(*words, "--gains", "gains.npy")[1]
assert worst_error(load("out.npy"), visibilities(np.round(spectra * gains) / gains)) < 1e-4
lines, warnings = correlate(*words, "--gains", 0.05)
assert "of input 1's" in warnings and lines[0]["clipped_samples"][0] == 0 and lines[0]["clipped_samples"][1] > 4000
assert correlate(*words, "--round-bits", 4)[0][0]["shape"]["bits"] == 4 and worst_error(load("out.npy"), visibilities(spectra)) < 0.1
np.save("gains.npy", gains.T)
for bad, cause in ("gains.npy", "shape (2, 4)"), (0, "positive"), ("nan", "positive"):
    assert cause in correlate(*words, "--gains", bad, status=2)[1]
END
}

@test "files, pipes, live sources and ranks give the same bytes" {
    simulate wide.vdif --antennas 3 --channels 4 --spectra 40000 --frame-spectra 500
    simulate narrow.vdif --antennas 2 --channels 1 --spectra 200000 --frame-spectra 1000
    truncate -s -100 wide.vdif narrow.vdif
    for case in 'wide 0,-40.5,3.25' 'narrow 0,700.3'; do
        name=${case% *}.vdif
        options=(--channelise 16 --integrate 1100 --delay "${case#* }" --device "${DEVICE:-cpu}")
        exits 0 "$FAST" correlate "$name" "${options[@]}" -o file.npy
        exits 0 "$FAST" correlate - "${options[@]}" -o pipe.npy --live < <(dd if="$name" bs=777 status=none)
        cmp file.npy pipe.npy
        exits 0 launch -n 3 "$FAST" correlate "$name" "${options[@]}" -o ranks.npy
        cmp file.npy ranks.npy
        cmp file.valid.npy ranks.valid.npy
    done
}

@test "UVH5 has a tone at its frequency, and each integration at its time" {
    need_pyuvdata
    with_numpy <<'END'
import h5py
wave = np.exp(2j * np.pi * 3 / 16 * np.arange(16000))  # 3/16 of 8 MHz above the band's zero
for samples, width, options, hz in (wave, 8, [], 101.5e6), (wave, -8, [], 98.5e6), (wave.real, 4, ["--real"], 99.5e6), (wave.real, -4, ["--real"], 100.5e6):
    write("a.cf32", samples.astype("<f4" if options else "<c8").tobytes())
    correlate("a.cf32", *options, "--channelise", 16, "--frequency", 100, "--bandwidth", width, "--start", "2025-01-01T00:00:00", "-o", "a.uvh5")
    with h5py.File("a.uvh5") as file:
        assert file["Header/freq_array"][file["Data/visdata"][()].real.argmax()] == hz
        assert file["Header/channel_width"][0] == abs(width) * 1e6 / 16
        assert abs((file["Header/time_array"][0] - 2460676.5) * 86400 - 1e-3) < 5e-5
        assert np.isclose(file["Header/integration_time"][0], 2e-3 - 3 * 16 / abs(width) / 1e6)
END
}
