# The cpu variant from the command line. tests/unit/test_host_correlator.c tests its arithmetic.
load ../common

has() {
    for flag in "$@"; do grep -qw "$flag" /proc/cpuinfo || return 1; done
}

@test "cpu is right on every pattern and awkward shape" {
    exits 0 "$FAST" compare cpu --json --set isa=0,1 --set threads=1,3
    holds 'length > 0 and all(.status == "ok") and ([.[].pattern] | unique | length == 7)'
}

@test "instructions run if the processor has them, and are declined if not" {
    local avx2=unsupported avx512=unsupported
    if has avx2; then avx2=ok; fi
    if has avx512bw avx512_vnni; then avx512=ok; fi
    exits 0 "$FAST" --variant cpu --set isa=1,2,3 --json "${SMALL[@]}"
    holds "map(select(.kind == \"measurement\") | .status) == [\"ok\", \"$avx2\", \"$avx512\"]"
}

@test "a tile that the registers cannot hold is declined" {
    exits 2 harness --variant cpu --set isa=1 --set tile=4 --json "${SMALL[@]}"
    holds '.[0] | .status == "unsupported" and (.message | contains("tile of 3, not 4"))'
}

@test "large arrays are right, in groups of antennas" {
    exits 0 "$FAST" compare cpu --json --antennas 129,1024 --channels 3 --spectra 70 --bits 4,8 --pattern full-range
    holds 'length == 4 and all(.status == "ok")'
}
