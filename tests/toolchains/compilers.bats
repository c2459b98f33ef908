# Whole builds with other compilers, and what they compute on the host.
load ../common
load ../toolchains

# Every variant that runs on the host meets the reference.
is_right() {
    exits 0 "$1" list --json
    holds 'any(.backends == ["cpu"])'
    for workload in $(jq -r 'select(.backends == ["cpu"]) | .workload' out | sort -u); do
        exits 0 "$1" compare --workload "$workload" --device cpu --json
        holds 'any(.status == "ok")'
    done
}

@test "GCC 11 builds it with CUDA 11.8's headers and SQLite 3.34's, as on RHEL 9" {
    need_program gcc-11
    build_with gcc-11 CC=gcc-11 CUDA_HOME="$TOOLCHAINS/cuda-11.8" CPPFLAGS="-Werror -I$TOOLCHAINS/sqlite-3.34.0/include" all
    [ -e "$TOOLCHAINS/gcc-11/objects/harness/device/cuda.o" ]
    is_right "$TOOLCHAINS/gcc-11/harness"
}

@test "clang builds it with CUDA 13's headers" {
    build_with clang CC=clang CUDA_HOME="$TOOLCHAINS/cuda-13.0" all
    is_right "$TOOLCHAINS/clang/harness"
}

@test "it builds for aarch64, and the unit tests that need no other device pass under qemu" {
    root=$TOOLCHAINS/arm64/usr
    [ -d "$root" ] || skip "apt's sources have no arm64 packages; Ubuntu keeps them in its ports archive"
    mkdir -p "$root/include/CL" && cp -u /usr/include/CL/*.h "$root/include/CL"
    build_with aarch64 CC=aarch64-linux-gnu-gcc \
        CPPFLAGS="-Werror -I$root/include -I$root/include/aarch64-linux-gnu" LDFLAGS="-L$root/lib/aarch64-linux-gnu" \
        CUDA_HOME="$TOOLCHAINS/cuda-13.0" MPICC=none HDF5_FLAGS= all unit-tests
    cd "$ROOT"
    for source in $(grep -L '"opencl' tests/unit/test_*.c); do
        qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$root/lib/aarch64-linux-gnu" \
            "$TOOLCHAINS/aarch64/unit/$(basename "$source" .c)"
    done
}
