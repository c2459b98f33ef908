# shellcheck shell=bash disable=SC2154 # common.bash sets these variables
# What the tests of the signal-processing blocks share.

CASES=$DATA/workloads/dsp
RECEIVERS=$ROOT/examples/dsp

floats() {
    od -An -v -f -w4 "$1"
}

# numpy STATEMENTS
numpy() {
    "${PYTHON:-/usr/bin/python3}" -c "import numpy as np; $1"
}

# gives NUMBERS COMMAND...: it writes those floats, to four digits.
gives() {
    local got
    exits 0 "${@:2}" || return 1
    got=$(floats out | awk '{ printf "%s%.4g", (NR > 1 ? " " : ""), $1 + 0 }')
    [ "$got" = "$1" ] || { echo "${*:2} gave $got, not $1" && return 1; }
}

# near TOLERANCE A B: two files of floats have one length, and differ by at most the tolerance.
near() {
    if [ ! -s "$2" ] || [ "$(wc -c <"$2")" -ne "$(wc -c <"$3")" ]; then
        wc -c "$2" "$3"
        return 1
    fi
    paste <(floats "$2") <(floats "$3") | awk -v limit="$1" -v name="$3" '
        /n/ || $1 - $2 > limit || $2 - $1 > limit { print name ", float " NR - 1 ": " $1 " is not " $2; exit 1 }'
}

# meets_cases PROGRAM DEVICE PATTERN: each of GNU Radio's cases whose block matches the pattern.
meets_cases() {
    local program=$1 device=$2 block params inputs outputs tolerance words golden count=0
    while IFS=$'\t' read -r block params inputs outputs tolerance; do
        [[ $block =~ $3 && $block != block ]] || continue
        read -ra words <<<"${params#-}"
        [ "$inputs" = - ] || words+=(--in "$CASES/${inputs//,/,$CASES/}")
        exits 0 "$program" dsp "$block" "${words[@]}" --out "$outputs" --device "$device" </dev/null || return 1
        for golden in ${outputs//,/ }; do near "$tolerance" "$golden" "$CASES/$golden" || return 1; done
        count=$((count + 1))
    done <"$CASES/MANIFEST.tsv"
    [ "$count" -gt 0 ]
}

# noise FILE SAMPLES [FREQUENCY]: complex samples with no pattern that matters here. The phase of one fast tone,
# much amplified, modulates another.
noise() {
    cat >noise.json <<END
{"blocks": [
  {"block": "signal_source", "params": {"type": "float", "samp_rate": 1, "freq": ${3:-0.2718281828}, "amplitude": 9e4, "n": $2}, "name": "phase"},
  {"block": "signal_source", "params": {"type": "float", "samp_rate": 1, "freq": 0.3141592653}, "name": "size"},
  {"block": "mag_phase_to_complex", "in": ["size", "phase"]}]}
END
    "$FAST" dsp noise.json --out "$1" --device cpu 2>/dev/null
}

# recovers PROGRAM DEVICE KIND: the receiver gets back the bits that the transmitter sent through noise.
recovers() {
    "$RECEIVERS/transmit.py" "$3" --bits 2000 --seed 7 --out signal.cf32 >sent
    exits 0 "$1" dsp "$RECEIVERS/$3.json" --in signal.cf32 --out bits --device "$2" --buffer 5000 || return 1
    od -An -v -tu1 -w1 bits | tr -d ' \n' | grep -qFf sent
}

# Users' kernels of every type in k.cl, and the floats 1 to 4 in the file four.
write_kernels() {
    cat >k.cl <<'END'
#define AT get_global_id(0)
typedef struct { float re, im; } pair;
typedef struct { float x, y, z; } triple;
__kernel void twice(__global const float *in, __global float *out) { out[AT] = 2 * in[AT]; }
__kernel void twice_pairs(__constant float2 *in, __global float2 *out) { out[AT] = 2 * in[AT]; }
__kernel void swap(__global const float *in, __global float *out) { out[2 * AT] = in[2 * AT + 1], out[2 * AT + 1] = in[2 * AT]; }
__kernel void power(__global const pair *in, __global float *out) { out[AT] = in[AT].re * in[AT].re + in[AT].im * in[AT].im; }
__kernel void product(__global const float *in, __global float *out) { out[AT] = in[2 * AT] * in[2 * AT + 1]; }
__kernel void wide(__global const double *in, __global double *out) { out[AT] = in[AT]; }
__kernel void odd(__global const triple *in, __global triple *out) { out[AT] = in[AT]; }
__kernel void counted(__global float *data, long count) { data[AT] = count; }
__kernel void backwards(__global float *out, __global const float *in) { out[AT] = in[AT]; }
END
    numpy 'np.float32([1, 2, 3, 4]).tofile("four")'
}

kernel() {
    "$FAST" dsp kernel file=k.cl --in four --out - --device "${TEST_DEVICE:-opencl:0}" "$@"
}
