# correlate --fringes, and the delays that correct what it finds.
load ../common
load ../recordings

@test "the worked example finds 37 and 5 samples, and correcting by them flattens the phase" {
    ln -s "$ROOT/examples" examples
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/docs/fringes.md" >example.sh
    PATH=$(dirname "$FAST"):$PATH exits 0 bash -e example.sh
    grep '^| 0,1 ' out | tr -d ' ' | jq -R 'split("|")[2:7] | map(tonumber)' >rows && mv rows out
    holds 'map(.[0] | round | fabs) == [37, 0, 5, 0] and (map(.[0] | . - round | fabs) | max < 0.15)'
    holds '(.[1][3] - 0.21 | fabs) < 0.02 and (.[3][3] - 0.49 | fabs) < 0.02 and all(.[4] > 30)'
    head -c 4 stations.png | grep -a PNG
    with_numpy <<'END'
for name in "stations", "dongles":
    before, after = (load(f"{name}{ending}.npy")[:, 1].reshape(16, -1).sum(axis=1) for ending in ("", "-flat"))
    assert abs(np.angle(before)).max() > 2 and abs(np.angle(after)).max() < 0.3, name
END
}

@test "fractions of a sample, rates and phases are found, and taken out" {
    with_numpy <<'END'
time, source = np.arange(1 << 17), noise(0, 1 << 17)
truth = np.array([[0, 0, 0], [-11.37, 310.0, 50], [20.6, -125.5, -120]])  # samples, Hz, degrees
x = np.stack([delayed(source, delay) * np.exp(2j * np.pi * (hz * time / 2e6 + degrees / 360)) for delay, hz, degrees in truth] + [0 * source], axis=1)
write("a.cf32", (x + noise(1, *x.shape)).astype("<c8").tobytes())
words = ["a.cf32", "--antennas", 4, "--sample-rate", 2e6, "--channelise", 256, "--fringes"]
def found(lines): return np.array([[line["delay_samples"], line["rate_hz"], line["phase_deg"]] for line in lines])

lines = correlate(*words, "-o", "summed.npy")[0]
assert [line["found"] for line in lines[:6]] == [True, True, False, True, False, False] and lines[3]["inputs"] == [1, 2]
assert np.all(abs(found(lines[:2]) - truth[1:]) < [0.02, 0.3, 3]), lines
assert abs(lines[0]["snr"] / (0.5 * np.sqrt(2 * 509 * 256)) - 1) < 0.05
correlate(*words[:-1], "-o", "plain.npy")
assert np.array_equal(np.load("summed.npy"), np.load("plain.npy"))

lists = [",".join(map(str, [0, *column, 0])) for column in found(lines[:2]).T]
lines = correlate(*words, "--delay", lists[0], "--phase-rate", lists[1], "--phase", lists[2], "--integrate", 1)[0]
assert np.all(abs(found([lines[0], lines[1], lines[3]])) < [0.02, 0.3, 3]) and abs(lines[3]["coherence"] - 0.5) < 0.01, lines
assert "each of the 4 inputs" in correlate(*words, "--delay", "0,1", status=2)[1]
END
}

@test "a delay that drifts is followed" {
    with_numpy <<'END'
time, tones = np.arange(1 << 15), np.random.default_rng(0).uniform(-0.45, 0.45, 200)
x = np.stack([np.exp(2j * np.pi * np.outer(time - late, tones)) @ noise(0, 200) for late in (0 * time, 2.5 + 4e-4 * time)], axis=1)
write("a.cf32", x.astype("<c8").tobytes())
words = ["a.cf32", "--antennas", 2, "--channelise", 32, "--fringes", "--delay", "0,2.5"]
assert correlate(*words)[0][0]["coherence"] < 0.5
line = correlate(*words, "--delay-rate", "0,4e-4")[0][0]
assert line["coherence"] > 0.97 and abs(line["delay_samples"]) < 0.01, line
END
}

@test "a recording of spectra has its delay found across the channels, and taken out" {
    with_numpy <<'END'
spectra = 20 * noise(0, 2000, 1, 32) * np.exp(-2j * np.pi * np.outer([0, 0.02], np.arange(32) - 16))
write("a.bin", signed_bytes(spectra + 10 * noise(1, 2000, 2, 32)).tobytes())
words = ["a.bin", "--format", "raw", "--antennas", 2, "--channels", 32, "--bits", 8, "--fringes", "--select-channels", "0-9,14-31"]
line = correlate(*words, "--plot-to", "a.svg")[0][0]
assert abs(line["delay_samples"] - 0.02) < 1e-4 and abs(line["coherence"] - 0.8) < 0.01 and "Lag spectrum" in open("a.svg").read()
correlate(*words, "--delay", f"0,{line['delay_samples']}", "-o", "flat.npy")
assert abs(np.angle(load("flat.npy")[:, 1])).max() < 0.06
assert "two inputs" in correlate(*words, "--select-inputs", 0, status=2)[1]
assert "give --channelise" in correlate(*words, "--select-channels", 0, status=2)[1]
END
}
