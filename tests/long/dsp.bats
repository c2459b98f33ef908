# The signal-processing blocks at length, and inside GNU Radio.
load ../common
load ../dsp

@test "OpenCL meets every case from GNU Radio" {
    need_data workloads/dsp
    meets_cases "$FAST" opencl:0 .
}

@test "every block's variants meet the reference on awkward shapes" {
    for workload in $(jq -r '[.parts[].workload] | flatten | unique[]' "$ROOT/experiments/dsp-study.json"); do
        exits 0 "$FAST" compare --workload "$workload" --json
        holds 'any(.status == "ok") and all(.status == "ok" or .variant == "cufft")'
    done
    exits 0 "$FAST" compare --workload fft_filter --size 70001 --taps 3000,9000 --decimation 1,5
    exits 0 "$FAST" compare --workload fft_forward --size 65536 --frame 32,128,512,4096,32768 --set block_size=0,512
}

@test "a source that has run for ten billion samples equals one that starts there" {
    tone=(signal_source type=float samp_rate=2400001 freq=123457)
    "$FAST" dsp "${tone[@]}" n=10000004096 --out - | tail -c 16384 >late
    "$FAST" dsp "${tone[@]}" n=4096 start=1e10 --out - | cmp - late
}

@test "each receiver recovers its bits on OpenCL" {
    for kind in ask fsk psk; do recovers "$FAST" opencl:0 $kind; done
}

install_module() {
    MAKEFLAGS='' make -C "$ROOT" BUILD="$BUILD" -o "$FAST" -o "$BUILD/libxengine.a" -o "$BUILD/libxengine.so" \
        install-gnuradio PREFIX="$PWD/x" PYTHONDIR="$PWD/x/python" >/dev/null
    export LD_LIBRARY_PATH=$PWD/x/lib PYTHONPATH=$PWD/x/python GRC_BLOCKS_PATH=$PWD/x/share/gnuradio/grc/blocks HOME=$PWD
}

@test "flowgraphs agree with GNU Radio's own blocks" {
    install_module
    timeout 60 /usr/bin/python3 "$ROOT/tests/long/flowgraphs.py"
}

@test "Companion compiles a flowgraph of every definition, and it runs" {
    install_module
    /usr/bin/python3 "$ROOT/tests/long/companion.py" "$GRC_BLOCKS_PATH" "$RECEIVERS" >every.grc
    grcc every.grc
    timeout 60 /usr/bin/python3 every.py
    [ "$(find . -name 'xengine_*.out' -size +0 | wc -l)" -eq $(($(ls "$GRC_BLOCKS_PATH" | wc -l) + 1)) ]
}
