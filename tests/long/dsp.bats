# The signal-processing blocks at length, and inside GNU Radio.
load ../common
load ../dsp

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

@test "a user's kernel may take pairs of floats, and other arguments are refused by name" {
    write_kernels
    gives '2 4 6 8' kernel name=twice_pairs
    gives '2 1 4 3' kernel name=swap type=complex
    gives '2 12' kernel name=product
    refuses 2 'argument 1 of twice (float*) holds float samples, not complex' kernel name=twice type=complex
    refuses 2 'holds float samples, not int' kernel name=twice type=int
    refuses 2 'holds complex samples, not float' kernel name=swap type=float
    refuses 2 'wide takes double*' kernel name=wide
    refuses 2 'odd takes triple*' kernel name=odd
    refuses 2 'argument 2 of counted (long) is no global buffer' kernel name=counted
    refuses 2 'put the output last' kernel name=backwards
}

install_module() {
    MAKEFLAGS='' make -C "$ROOT" BUILD="$BUILD" -o "$FAST" -o "$BUILD/libxengine.a" -o "$BUILD/libxengine.so" \
        install-gnuradio PREFIX="$PWD/x" PYTHONDIR="$PWD/x/python" >/dev/null
    export LD_LIBRARY_PATH=$PWD/x/lib PYTHONPATH=$PWD/x/python GRC_BLOCKS_PATH=$PWD/x/share/gnuradio/grc/blocks HOME=$PWD
}

@test "flowgraphs agree with GNU Radio's own blocks" {
    install_module
    for device in cpu opencl:0; do
        TEST_DEVICE=$device timeout 300 /usr/bin/python3 "$ROOT/tests/long/flowgraphs.py"
    done
}

@test "Companion compiles a flowgraph of every definition, and it runs, and follows its variables" {
    install_module
    /usr/bin/python3 "$ROOT/tests/long/companion.py" "$GRC_BLOCKS_PATH" "$RECEIVERS" >every.grc
    grcc every.grc
    timeout 60 /usr/bin/python3 every.py
    [ "$(find . -name 'xengine_*.out' -size +0 | wc -l)" -eq $(($(ls "$GRC_BLOCKS_PATH" | wc -l) + 1)) ]
    timeout 120 /usr/bin/python3 "$ROOT/tests/long/sliders.py"
}

@test "Companion's groups follow the study's verdict, and the committed ones the committed study" {
    cp "$ROOT"/gr-xengine/grc/*.yml .
    "$FAST" import "$ROOT/results/dsp.jsonl"
    "$FAST" table --view study --device H100 --json >study
    "$ROOT/scripts/group_blocks.sh" study ./*.yml
    for file in *.yml; do cmp "$file" "$ROOT/gr-xengine/grc/$file"; done
    # Every workload that a definition names is one of the study's.
    sed -n 's/^category: .* the study of: //p' ./*.yml | xargs -n1 | grep -vxFf <(jq -r .workload study) >unknown
    [ "$(cat unknown)" = none ]
    jq -c '.verdict = if .workload == "fft_reverse" then "enabled" else "accelerated" end' study >other
    "$ROOT/scripts/group_blocks.sh" other ./*.yml
    [ "$(grep -lF "'[xengine]/Enabled'" ./*.yml | xargs)" = './xengine_fft.block.yml ./xengine_kernel.block.yml' ]
}
