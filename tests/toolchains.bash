# shellcheck shell=bash disable=SC2154 # tests/common.bash sets these variables
# What the legs of `make check-toolchains` share. make/toolchains.mk fills this directory.
TOOLCHAINS=$BUILD/toolchains

# From the root of the checkout. Under ccache, make would miss the dependencies of an absolute path.
build_directory() {
    realpath -m --relative-to="$ROOT" "$TOOLCHAINS/$1"
}

# build_with NAME MAKE_ARGUMENT...: a build of its own in $TOOLCHAINS/NAME, with warnings as errors.
build_with() {
    MAKEFLAGS='' exits 0 make -C "$ROOT" -j"$(nproc)" BUILD="$(build_directory "$1")" CPPFLAGS=-Werror SM_ARCH= "${@:2}"
}

need_program() {
    command -v "$1" >/dev/null || skip "this system has no $1"
}

# fuses OBJECT: it has fused multiplications of whole vectors, and not only for AVX-512.
fuses() {
    [ "$(uname -m)" != x86_64 ] || objdump -d "$1" | grep -A 400 '\.fma[.0-9]*>:' | grep -q 'vfmadd.*pd.*%[xy]mm'
}

# on_cards "ARCHITECTURE..." DRIVER_LEVEL: the harness then sees those cards, through a driver that runs nothing.
on_cards() {
    [ -e "$BUILD/objects/harness/device/cuda.o" ] || skip "this build has no CUDA back end"
    export STAND_IN_CARDS=$1 STAND_IN_DRIVER=$2 LD_LIBRARY_PATH=$TOOLCHAINS/driver
}

# OpenCL is then Oclgrind, as a small device. It cannot run what LLVM makes of an inlined restrict argument.
on_oclgrind() {
    export LD_LIBRARY_PATH=$TOOLCHAINS/oclgrind OCLGRIND_LOCAL_MEM_SIZE=32768 OCLGRIND_MAX_WGSIZE=256 \
        OCLGRIND_CHECK_API=1 OCLGRIND_BUILD_OPTIONS="-Drestrict= ${OCLGRIND_BUILD_OPTIONS:-}"
}

# compare_small WORKLOAD [VARIANT...]: on the default shape with no dimension over 64, or a few tiles of keys.
# The caller checks the rows in the file out.
compare_small() {
    local listing shape pattern
    listing=$("$FAST" list --workload "$1")
    pattern=$(awk -F '[ ,]+' '$2 == "patterns" { print $3 }' <<<"$listing")
    shape=$(awk '$1 == "shape" { for (i = 2; i <= NF; i++) if (split($i, pair, "=") && pair[2] + 0 > 64)
        print "--" pair[1], (NF == 2 && pair[2] >= 2 ^ 20 ? 5001 : 64) }' <<<"$listing")
    # shellcheck disable=SC2086 # the shape is split into words on purpose
    "$FAST" compare --workload "$@" $shape --pattern "$pattern" --device opencl:0 --timeout 600 --json >out 2>err || true
    ! grep -v -m 40 '^harness: ' err # the rest is what Oclgrind found
}

# with_sqlite VERSION
with_sqlite() {
    export LD_LIBRARY_PATH=$TOOLCHAINS/sqlite-$1/lib
}
