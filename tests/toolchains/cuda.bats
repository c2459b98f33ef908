# Every kernel for every card, and old toolkits. It uses a build with CUDA 13's headers, so it needs no toolkit.
load ../common
load ../library
load ../toolchains

use_cuda() {
    build_with clang CC=clang CUDA_HOME="$TOOLCHAINS/cuda-13.0" all
    BUILD=$TOOLCHAINS/clang FAST=$TOOLCHAINS/clang/harness
    export CUDA_HOME=$TOOLCHAINS/cuda-$1 XDG_CACHE_HOME=$TOOLCHAINS/cache
}

# compiles VERSION ARCHITECTURE...: each launch fits the card, a variant declines only for lack of an instruction
# or a library or for the default shape, and each workload's defaults have a kernel for the card.
compiles() {
    use_cuda "$1"
    for architecture in "${@:2}"; do
        exits 0 "$FAST" compile "$architecture" --json
        holds "all(.compiler == \"NVRTC $1\") and all(.[].kernels[]; .registers > 0)"
        jq -c 'select(.message // "" | test("^$|needs (sm_[0-9]+|Hopper|nvcc)|libcu|it takes (every layout but the default|33 antennas)") | not)' out | { ! grep .; }
        for rules in "$ROOT"/variants/*/defaults.json; do
            holds "any(.workload == \"$(basename "${rules%/*}")\" and .kernels != []
                and (.variant | IN($(jq -c 'map(select(.at_least == null).variant)' "$rules")[])))"
        done
        jq -r '.kernels[].file' out >>files
    done
}

@test "CUDA 13.0 compiles every kernel for sm_75 to sm_120, and each default plan fits" {
    compiles 13.0 sm_75 sm_80 sm_86 sm_89 sm_90a sm_100 sm_120
    # No plan has these: nvcc builds the peers, int8_dot.cu is for cards before sm_75, and the rest are helpers.
    (cd "$ROOT" && grep -rL --include='*.cu' 'primitives/peer.h' kernels) | sort |
        grep -vxFf <(printf '%s\n' kernels/ceilings/int8_dot.cu kernels/dsp/move.cu kernels/xengine/add_sums.cu) >wanted
    sort -u files | comm -13 - wanted | sed 's/^/no default or awkward shape takes /' | { ! grep .; }
}

@test "the helpers that no plan has compile for each card too" {
    head -c 1000000 /dev/zero >zeros
    for pair in 13.0:{75,80,86,89,90,100,120} 11.8:{75,86,90}; do
        use_cuda "${pair%:*}"
        on_cards "${pair#*:}" 13000
        export XDG_CACHE_HOME=$PWD/$pair
        exits 0 "$FAST" dsp fir_filter values=1,2,3 --in zeros --out filtered --buffer 1000 --device cuda:0
        grep -rq move_words "$XDG_CACHE_HOME"
        LD_LIBRARY_PATH+=:$BUILD exits 0 python -c 'import numpy, xengine
with xengine.Correlator(3, 64, bits=4, variant="v0.6", device="cuda:0") as correlator:
    correlator.push(numpy.zeros((500000, 3, 64), numpy.uint8))
    correlator.read()'
        grep -rq add_sums "$XDG_CACHE_HOME"
    done
}

@test "CUDA 11.8 compiles for sm_75, sm_86 and sm_90" {
    compiles 11.8 sm_75 sm_86 sm_90a
}

@test "CUDA 12.0 compiles for sm_70 and sm_90a, where nothing declines" {
    compiles 12.0 sm_70 sm_90a
    grep -x kernels/ceilings/int8_dot.cu files
    lacks Hopper out
}

@test "CUDA 12.0 compiles v0.11 and v0.12 for arrays of several tiles, which no default shape has" {
    use_cuda 12.0
    on_cards 90 12000
    for step in 'v0.11 --layout time,channel,input' v0.12; do
        exits 1 "$FAST" compare $step --antennas 160,256 --channels 32 --spectra 64 --bits 4,8 --pattern noise --json
        holds 'map(.status) == ["wrong", "wrong", "wrong", "wrong"]' # they were loaded, and the stand-in runs nothing
    done
}

@test "a V100 under CUDA 13, Blackwell under 12.4, and CUDA 13 on a driver for 12 each get their cure" {
    use_cuda 13.0
    on_cards '70 100 86' 13000
    exits 0 "$FAST" devices --json
    holds 'map(select(.backend == "cuda").id) == ["cuda:1", "cuda:2"]'
    grep 'cuda:0 .*NVRTC 13.0 no longer compiles for sm_70; set CUDA_HOME to a CUDA 12 toolkit' err
    on_cards '70 100 86' 12040
    exits 0 "$FAST" devices --json
    grep 'cuda:2 .*a driver for CUDA 12.4 cannot load what NVRTC 13.0 makes; set CUDA_HOME to a CUDA 12.4' err
    CUDA_HOME=$TOOLCHAINS/cuda-12.4 exits 0 "$FAST" devices --json
    holds 'map(select(.backend == "cuda").id) == ["cuda:0", "cuda:2"]'
    grep 'cuda:1 .*NVRTC 12.4 does not know sm_100; .*HARNESS_CUDA_ARCH=sm_90' err
}

@test "CUDA 13's wheels compile a user's kernel with cooperative groups and CUB" {
    use_cuda 13.0
    on_cards 86 13000
    exits 1 "$FAST" tune "$ROOT/tests/toolchains/specs/block_sum.json" --json
    holds 'map(select(.params.ROWS == 4).status) == ["wrong"]' # it was loaded, and the stand-in runs nothing
}
