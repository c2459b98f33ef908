# The dsp command, chains and the study, on the host. tests/device/dsp.bats has the kernels.
load ../common
load ../dsp
load ../library

export OMP_NUM_THREADS=1

dsp() {
    harness dsp --device cpu "$@"
}

@test "the host meets every case from GNU Radio" {
    need_data workloads/dsp
    meets_cases "$FAST" cpu .
}

@test "a designed filter equals one that is given those taps, also through pipes" {
    noise x 3000
    design=(samp_rate=48000 low=4000 high=9000 transition=1200 window=blackman)
    dsp firdes_band_pass "${design[@]}" --out taps
    dsp fir_filter decimation=3 --in x,taps --out given
    cat x | dsp fir_filter decimation=3 design=band_pass "${design[@]}" --in - --out - --buffer 77 | cmp - given
    [ "$(wc -c <given)" -eq 8000 ]
}

@test "a long pipe goes through in bounded memory, and an empty one gives nothing" {
    head -c 400M /dev/zero | /usr/bin/time -f %M -o peak "$FAST" dsp quadrature_demod --in - --out - --device cpu | wc -c >count
    [ "$(cat count)" -eq $((200 << 20)) ]
    [ "$(cat peak)" -lt 100000 ]
    dsp fft_filter values=1,2 --in /dev/null --out empty
    [ -e empty ]
    [ ! -s empty ]
}

@test "bad input gets its cause, and leaves the output as it was" {
    noise x 1000
    head -c 4000 x >short
    head -c 4001 x >partial
    mkdir kept
    echo old >kept/y
    fails() { refuses 2 "$1" dsp "${@:2}" --out kept/y --buffer 100; }
    fails 'unknown block "multiplex"' multiplex --in x
    fails 'unknown key "gian"; it takes gain' quadrature_demod gian=2 --in x
    fails 'above the Nyquist' firdes_low_pass samp_rate=48000 cutoff=24001 transition=100
    fails 'differ in length: short ends after 500' add --in x,short
    fails 'partial ends in a partial sample' conjugate --in partial
    fails 'partial frame' fft_forward size=64 --in x
    fails 'give a number' log10 n=ten --in x
    fails 'given twice' log10 n=1 n=2 --in x
    fails 'n is missing' signal_source samp_rate=1 freq=0.1
    fails 'give the taps in one way' fir_filter --in x
    fails 'taps end in a partial sample' fir_filter --in x,partial
    fails 'it has 2 in and 1 out' multiply --in x
    fails 'cannot set block_size=7' conjugate --in x --set block_size=7
    fails 'cannot run an OpenCL kernel' kernel file="$RECEIVERS/kernels.cl" name=larger --in x
    [ "$(ls -A kept)" = y ]
    [ "$(cat kept/y)" = old ]
}

@test "a chain with branches equals its blocks apart, and fuses what it can" {
    noise x 2048
    cat >chain.json <<'END'
{"inputs": ["x"],
 "blocks": [{"block": "fft_filter", "params": {"values": [0.5, 0.25]}, "name": "filtered"},
            {"block": "multiply_conjugate", "in": ["x", "filtered"]},
            {"block": "complex_to_mag_phase", "name": "polar"},
            {"block": "log10", "params": {"n": 20}, "name": "level"}],
 "outputs": ["polar.1", "level"]}
END
    exits 0 dsp chain.json --in x --out phase,level --buffer 100 --json
    holds '.[0] | .samples == 2048 and .stages == "fft_filter on cpu, multiply_conjugate + complex_to_mag_phase + log10 on cpu"'
    dsp fft_filter values=0.5,0.25 --in x --out - | dsp multiply_conjugate --in x,- --out - |
        dsp complex_to_mag_phase --in - --out -,angle | dsp log10 n=20 --in - --out - | cmp - level
    cmp angle phase
}

@test "a bad chain is blamed where it is bad" {
    bad() {
        printf '{"inputs": ["x"], "blocks": [\n%s]}' "$2" >chain.json
        refuses 2 "$1" dsp chain.json --in /dev/null --out y
    }
    bad 'chain.json:2:1: unknown block' '{"block": "nothing"}'
    bad 'chain.json:2:19: unknown key "gpu"' '{"block": "copy", "gpu": 1}'
    bad '"z" is not made before' '{"block": "add", "in": ["x", "z"]}'
    bad 'log10 takes float samples and is given complex' '{"block": "conjugate"}, {"block": "log10"}'
    bad 'name is taken' '{"block": "copy", "name": "x"}'
    noise x 100
    echo '{"inputs": ["x"], "blocks": [{"block": "fir_filter", "params": {"values": 1, "decimation": 2}, "name": "half"},
          {"block": "add", "in": ["x", "half"]}]}' >chain.json
    refuses 2 'the inputs of add differ in length' dsp chain.json --in x --out y
    [ ! -e y ]
}

@test "the receivers recover their bits from noise" {
    for kind in ask fsk psk; do recovers "$CHECKED" cpu $kind; done
}

@test "one Costas loop chooses the host, and blocks can be timed" {
    exits 0 harness dsp costas loop_bw=0.05 --time --buffer 512 --json
    holds '.[0] | .stages == "costas on cpu" and .kernel_ms > 0 and .rate > 0'
}

@test "blocks take new parameters and phases as they run, and end a stream promptly" {
    python "$ROOT/tests/python/test_blocks.py"
}

@test "the C example runs, and the manual shows it as it is" {
    cc -Wall -Werror -I"$ROOT/harness/include" "$RECEIVERS/block.c" -L"$BUILD" -lxengine -o example
    [ "$(LD_LIBRARY_PATH=$BUILD ./example | xargs)" = "1 3 5 7" ]
    sed -n '/^```c$/,/^```$/p' "$ROOT/docs/dsp.md" | sed '1d;$d' | cmp - "$RECEIVERS/block.c"
}

@test "the host variants of every block meet the reference" {
    exits 0 "$FAST" run "$ROOT/experiments/dsp-study.json" --variant cpu,volk --size 8192 --sample-seconds 0.0001 --json
    holds 'map(select(.kind == "measurement")) | all(.status == "ok") and (map(.workload) | unique | length) == 22'
}

@test "options choose among an experiment's parts" {
    study=$ROOT/experiments/dsp-study.json
    [ "$(harness run "$study" --workload add --variant v0.2 --dry-run)" = "6 points" ]
    refuses 2 'no part has such a workload' harness run "$study" --workload scan
    printf '{"parts": [\n{"workload": "add", "seed": 2}]}' >bad.json
    refuses 2 'bad.json:2:21: unknown key "seed" of a part' harness run bad.json
    echo '{"table": "none", "parts": [{"workload": "add"}]}' >bad.json
    refuses 2 'unknown view' harness run bad.json
}

# row WORKLOAD VARIANT SHAPE MILLISECONDS
row() {
    jq -nc --arg w "$1" --arg v "$2" --argjson s "$3" --argjson t "$4" '{kind: "measurement", workload: $w, variant: $v,
        shape: $s, params: {}, status: "ok", median_ms: $t} +
        if $v == "volk" then {device: "Host", backend: "cpu"} else {device: "Card", backend: "cuda"} end'
}

@test "the study finds the break-even buffer and the verdict, and the fastest filter" {
    {
        row log10 v0.2 '{"size": 1000}' 2 && row log10 volk '{"size": 1000}' 1
        row log10 v0.2 '{"size": 100000}' 50 && row log10 volk '{"size": 100000}' 100
        row add v0.2 '{"size": 1000}' 1 && row add volk '{"size": 1000}' 2
        row add v0.2 '{"size": 100000}' 3 && row add volk '{"size": 100000}' 2
        for taps in 5 99; do
            shape="{\"size\": 1000, \"taps\": $taps}"
            row fir_filter v0.2 "$shape" 20 && row fft_filter v0.2 "$shape" 10
            row fir_filter volk "$shape" $taps && row fft_filter volk "$shape" 30
        done
    } >rows.jsonl
    harness import rows.jsonl
    exits 0 harness table --view study --json
    holds 'map([.workload, .verdict, .break_even]) == [["add", "enabled", null], ["log10", "accelerated", 10000]]'
    exits 0 harness table --view filters --json
    holds 'map(.fastest) == ["host FIR", "device FFT"]'
    for view in study filters; do
        exits 0 harness plot --view $view --output pictures
        grep -q Host pictures/dsp-card-$view.svg
    done
}
