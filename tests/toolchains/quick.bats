# The part of the matrix that CI runs: under a minute of processor time.
load ../common
load ../toolchains

# The files with flags of their own, or with code for several instruction sets.
compile_particular_files() {
    need_program "$1"
    objects=$(cd "$ROOT" && grep -rlE --include='*.c' '_CLONES|target_clones' harness kernels reference variants)
    objects=$(printf '%s\n' $objects variants/dsp/fir.c reference/dft.c | sed "s|\(.*\)c\$|$(build_directory "quick-$1")/objects/\1o|")
    build_with "quick-$1" CC="$1" $objects
    fuses "$TOOLCHAINS/quick-$1/objects/kernels/holo/host.o"
}

# passes_over TEXT: correlate warns once with the text and is right elsewhere; naming the card is refused.
passes_over() {
    "$FAST" simulate -o in.vdif --spectra 1000
    "$FAST" correlate in.vdif -o host.npy --device cpu
    exits 0 "$FAST" correlate in.vdif -o auto.npy
    [ "$(grep -c "^warning: passing over cuda:0.*$1" err)" = 1 ] || { cat err && false; }
    cmp host.npy auto.npy
    exits 3 "$FAST" correlate in.vdif -o card.npy --device cuda:0
    grep "cuda:0 .* is unusable: .*$1" err
    exits 0 "$FAST" devices
    grep "^cuda:0 .* is unusable: .*$1" err
    lacks '| cuda:0' out
}

# finds HOME ORIGIN [VARIABLE=VALUE...]
finds() {
    exits 0 env -u CUDA_HOME -u CONDA_PREFIX -u LD_LIBRARY_PATH PATH=/nowhere "${@:3}" "$FAST" devices
    grep -F "| $1, through $2" out
    grep -F '| NVRTC ' out | grep -F "| $1/"
}

@test "GCC 11 compiles the SIMD files, with FMA" {
    compile_particular_files gcc-11
}

@test "clang compiles the SIMD files, with FMA" {
    compile_particular_files clang
}

@test "CUDA_HOME wins, then the nvcc on PATH, then LD_LIBRARY_PATH, then conda, in each layout" {
    home=$(realpath .)
    for directory in 'a [1]/lib64' module/targets/x86_64-linux/lib wheel/lib debian/lib/x86_64-linux-gnu; do
        mkdir -p "$directory" && touch "$directory/libnvrtc.so.12"
    done
    mkdir module/bin links && touch module/bin/nvcc && ln -s ../module/bin/nvcc links/nvcc
    set -- CONDA_PREFIX="$home/debian"
    finds "$home/debian" CONDA_PREFIX "$@"
    set -- "$@" LD_LIBRARY_PATH="/nowhere::$home/wheel/lib"
    finds "$home/wheel" LD_LIBRARY_PATH "$@"
    set -- "$@" PATH="/nowhere:$home/links"
    finds "$home/module" 'the nvcc on PATH' "$@"
    finds "$home/a [1]" CUDA_HOME "$@" CUDA_HOME="$home/a [1]"
}

@test "the build starts on CUDA 11.8's driver, and takes the NVRTC of CUDA_HOME" {
    on_cards 86 11080
    CUDA_HOME=$TOOLCHAINS/cuda-11.8 exits 0 "$FAST" devices --json
    holds '.[0] | .id == "cuda:0" and .compiler == "NVRTC 11.8" and .driver == "CUDA 11.8"'
}

@test "a card that is newer than the toolkit is passed over" {
    on_cards 120 12080
    CUDA_HOME=$TOOLCHAINS/cuda-11.8 passes_over 'NVRTC 11.8 does not know sm_120; set CUDA_HOME to a newer'
}

@test "a card that is older than the toolkit is passed over" {
    on_cards 30 11080
    CUDA_HOME=$TOOLCHAINS/cuda-11.8 passes_over 'NVRTC 11.8 no longer compiles for sm_30; set CUDA_HOME'
}

@test "a card without a compiler, or whose driver does not start, is passed over" {
    on_cards 86 12040
    CUDA_HOME=$PWD passes_over 'has no libnvrtc.so; correct it or unset it'
    mkdir lib && echo text >lib/libnvrtc.so
    CUDA_HOME=$PWD passes_over 'libnvrtc.so: .*; set CUDA_HOME to a whole'
    STAND_IN_START=803 passes_over 'a mismatch; see what nvidia-smi says'
}

@test "a driver without cards is no cause for a warning" {
    on_cards '' 12040
    STAND_IN_START=100 exits 0 "$FAST" compare v0.1 --spectra 1 --pattern noise
    lacks warning err
}

@test "auto takes the card that works, and HARNESS_CUDA_ARCH gives a newer one older code" {
    on_cards '120 86' 12080
    export CUDA_HOME=$TOOLCHAINS/cuda-11.8 STAND_IN_IMAGE=$PWD/image
    exits 1 "$FAST" compare v0.7 --spectra 1 --pattern noise --json # the stand-in's answers are wrong
    holds '.[0] | .device == "Stand-in 86" and .status == "wrong"'
    [ ! -e image ]
    HARNESS_CUDA_ARCH=sm_86 exits 1 "$FAST" compare v0.7 --spectra 1 --pattern noise --json
    holds '.[0] | .device == "Stand-in 120 as sm_86" and .status == "wrong"'
    grep '^.target sm_86' image
    HARNESS_CUDA_ARCH=sm_89 exits 0 "$FAST" devices --json
    holds '.[0].shared_bytes == 99 * 1024'
    grep "cuda:1 .* HARNESS_CUDA_ARCH: sm_89 is later than this card's sm_86" err
    HARNESS_CUDA_ARCH=86 refuses 3 'write it like sm_86' "$FAST" compare v0.7 --device cuda:0
}

@test "NVRTC 11.8 compiles the correlator and the histogram, and only wgmma declines" {
    on_cards 90 11080
    for workload in xengine sdh; do
        CUDA_HOME=$TOOLCHAINS/cuda-11.8 exits 0 "$FAST" compile sm_90a --workload $workload --json
        holds 'length > 5 and any(.variant == "v0.5" and .kernels != []) and all(.compiler == "NVRTC 11.8")'
        holds 'all(IN(.variant; "v0.10", "v0.11", "v0.12") or (.message // "" | test("^$|libcu")))'
    done
}

@test "a user's kernel includes cooperative groups and CUB" {
    on_cards 86 99000
    "$FAST" devices --json | grep -q '"NVRTC 1[3-9]' || skip "this needs CUDA 13; the whole matrix brings it"
    exits 1 "$FAST" tune "$ROOT/tests/toolchains/specs/block_sum.json" --json
    holds 'map(select(.params.ROWS == 4).status) == ["wrong"]' # it was loaded, and the stand-in runs nothing
}

@test "a grid over CUDA's limit along Y is declined" {
    on_cards 86 11080
    sed 's/\[4, 65536]/[65535, 65536]/; s/block_sum.cu/empty.cu/' "$ROOT/tests/toolchains/specs/block_sum.json" >grid.json
    echo 'extern "C" __global__ void block_sum(int *) {}' >empty.cu
    CUDA_HOME=$TOOLCHAINS/cuda-11.8 exits 1 "$FAST" tune grid.json --json
    holds 'sort_by(.params.ROWS) | map(.status) == ["wrong", "unsupported"] and (.[1].message | test("65,536 blocks along Y"))'
}

@test "sort and compaction fit 32 KiB of local memory and 256 threads" {
    on_oclgrind
    for workload in sort compact; do
        compare_small $workload "$(jq -r last.variant "$ROOT/variants/$workload/defaults.json")"
        holds 'map(.status) == ["ok"]'
    done
}

@test "an OpenCL device without 64-bit atomics declines, and one before 1.2 is unusable" {
    on_oclgrind
    STAND_IN_EXTENSIONS=cl_khr_fp64 compare_small xengine v0.7
    holds '.[0] | .status == "unsupported" and (.message | test("64-bit atomics"))'
    STAND_IN_LANGUAGE='OpenCL C 1.1 ' refuses 3 'cannot compile OpenCL C 1.2' "$FAST" compare v0.7 --device opencl:0
}

@test "SQLite 3.34 keeps a log and answers the commands that read it" {
    with_sqlite 3.34.0
    ldd "$FAST" | grep sqlite-3.34.0/lib
    for tag in first second; do exits 0 "$FAST" --variant cpu "${SMALL[@]}" --tag $tag; done
    for command in table best 'explain cpu' history 'show first' export; do
        exits 0 "$FAST" $command
        [ -s out ]
    done
    "$FAST" diff first second --json >out || [ $? = 1 ] # by chance, the second may be slower
    holds 'length > 0'
}
