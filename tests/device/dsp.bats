# The signal-processing kernels, and streams through a device.
load ../common
load ../dsp
load ../library

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HARNESS_DB=$PWD/log.db OMP_NUM_THREADS=1
    need_device "$TEST_DEVICE"
}

dsp() {
    "$FAST" dsp --device "$TEST_DEVICE" "$@"
}

@test "the device meets the cases from GNU Radio" {
    need_data workloads/dsp
    blocks=.
    is_thorough || blocks='^(signal|complex_to_mag_phase|quad|costas|fft_reverse|fir_filter)'
    meets_cases "$FAST" "$TEST_DEVICE" "$blocks"
}

@test "the result depends neither on the buffer nor on the pieces that overlap" {
    noise x 20480
    for block in quadrature_demod "fir_filter values=1,2,3,4 decimation=3" "costas loop_bw=0.05 streams=5" \
        "fft_filter design=low_pass samp_rate=100 cutoff=5 transition=1" "fft_forward size=1024 window=hann shift=1"; do
        dsp $block --in x --out whole
        dsp $block --in x --out - --buffer 333 | cmp - whole
        dsp $block --in x --out - --set piece=1024 | cmp - whole
    done
}

@test "a receiver on two devices recovers its bits" {
    recovers "$FAST" "$TEST_DEVICE" psk
    grep -q "signal_source + multiply on $TEST_DEVICE, fft_filter on $TEST_DEVICE, costas on cpu" err
}

@test "the timed variants meet the reference inside their guards" {
    for point in "quadrature_demod --size 2049" "fft_reverse --size 525 --frame 105" "fir_filter --size 1501"; do
        exits 0 "$FAST" compare v0.1 v0.2 --workload $point --device "$TEST_DEVICE" --json
        holds 'length == 2 and all(.status == "ok")'
    done
}

@test "a user's OpenCL kernels run unchanged, chained and timed, or give the compiler's log" {
    [[ $TEST_DEVICE == opencl* ]] || skip "they are OpenCL"
    noise x 1024
    cp "$RECEIVERS/kernels.cl" .
    echo '{"inputs": ["x"], "blocks": [{"block": "kernel", "params": {"file": "kernels.cl", "name": "swap_parts"}},
          {"block": "conjugate"}]}' >chain.json
    dsp chain.json --in x --out turned
    "$FAST" dsp multiply_const re=0 im=-1 --in x --out right --device cpu
    near 0 turned right
    dsp kernel file=kernels.cl name=larger type=float inputs=2 --in x,turned --out larger
    paste <(floats x) <(floats turned) <(floats larger) | awk '$3 != ($1 > $2 ? $1 : $2) { exit 1 } END { if (NR != 2048) exit 1 }'
    exits 0 dsp kernel file=kernels.cl name=swap_parts --time --buffer 1024 --json
    holds '.[0].rate > 0'

    refuses 2 'no kernel named smaller' dsp kernel file=kernels.cl name=smaller --in x --out y
    refuses 2 'check inputs=' dsp kernel file=kernels.cl name=larger --in x --out y
    echo '__kernel void f(__global float *a, __global float *b) { b[0] = unheard_of; }' >broken.cl
    exits 2 dsp kernel file=broken.cl name=f --in x --out y
    grep -q 'does not compile.*unheard_of' err
    [ ! -e y ]
}

# Beside CUDA it takes NVIDIA's OpenCL, whose compiler names the types in its own way.
@test "a user's kernel gives the block its argument types, or is held to those that are given" {
    [[ $TEST_DEVICE == opencl* ]] ||
        TEST_DEVICE=$("$FAST" devices | awk '$2 ~ /^opencl:/ && /NVIDIA/ { print $2; exit }')
    [ -n "$TEST_DEVICE" ] || skip "there is no OpenCL driver for the GPU"
    write_kernels
    gives '2 4 6 8' kernel name=twice
    gives '5 25' kernel name=power
    refuses 2 'holds complex samples, not float' kernel name=twice_pairs type=float
}

@test "blocks take new parameters and phases as they run, and end a stream promptly" {
    is_thorough || skip "make test-long has it"
    python "$ROOT/tests/python/test_blocks.py"
}
