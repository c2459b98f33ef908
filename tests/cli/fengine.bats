# The F-engine on the host, and the channeliser from Python.
load ../common
load ../library

@test "the host's F-engine and bare FFTW are right on every awkward shape, and so is the whole instrument" {
    exits 0 harness compare --workload fengine cpu --json
    holds 'length == 21 and all(.status == "ok")'
    exits 0 harness compare --workload fengine fftw --set halved=0,1 --spectra 70 --json
    holds 'length == 6 and all(.status == "ok")'
    exits 0 harness compare --workload instrument --device cpu --json
    holds 'length == 3 and all(.status == "ok")'
}

@test "the host unpacks every kind of voltage" {
    exits 0 harness compare --workload fengine cpu --pattern noise --spectra 9 --channels 70 --margin 11 --json \
        --sample_bits 2,4,8,16 --coding all --high_first 1 --interleave 1,3
    holds 'length == 24 and all(.status == "ok")'
    exits 0 harness compare --workload fengine cpu --pattern noise --spectra 9 --sample_bits 1 --coding centred --complex 0,1
}

@test "shapes that make no sense are refused" {
    refuses 2 "give 1, 2, 4, 8, 16, or 32" harness --workload fengine --variant cpu --sample_bits 3
    refuses 2 "no two's complement" harness --workload fengine --variant cpu --sample_bits 1
    refuses 2 "too large" harness --workload fengine --variant cpu --spectra 2000000000
}

@test "the Python channeliser agrees with NumPy" {
    TEST_DEVICE=cpu python "$ROOT/tests/python/test_channeliser.py"
}

@test "Mark 4 and Mark 5B come in through baseband, with their invalid samples lost" {
    [ -e "$BUILD/venv/has-baseband" ] || skip "baseband is not installed; make test does that"
    PYTHON=$BUILD/venv/bin/python
    samples=$(echo "$BUILD"/venv/lib/*/site-packages/baseband/data)
    exits 0 python "$ROOT/examples/channelise.py" "$samples/sample.m4" 64 m4.npy decade=2010
    grep -x "1234 of 1247 spectra are valid on every baseline" out # each frame's header replaces 640 samples
    python "$ROOT/tests/python/check_baseband.py" "$samples/sample.m4" 64 m4.npy decade=2010
    exits 0 python "$ROOT/examples/channelise.py" "$samples/sample.m5b" 16 m5b.npy kday=56000 nchan=8
    python "$ROOT/tests/python/check_baseband.py" "$samples/sample.m5b" 16 m5b.npy kday=56000 nchan=8
}
