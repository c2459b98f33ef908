# Every OpenCL variant under Oclgrind, which checks each access and call, on a device with small limits.
load ../common
load ../toolchains

# compare_all FILTER: each variant is right, or declines with a message that the filter is true of.
compare_all() {
    on_oclgrind
    "$FAST" list --json | jq -rs 'map(select(.backends | index("opencl"))) | group_by(.workload)[]
        | "\(.[0].workload) \(map(.variant) | join(" "))"' >cases
    [ -s cases ]
    echo 'holo v0.7 v0.8 --fast 1' >>cases
    while read -r -u 4 case; do
        compare_small $case
        holds "length > 0 and all(.status == \"ok\" or (.status == \"unsupported\" and (.message | $1)))"
    done 4<cases
}

@test "every default is right with 32 KiB of local memory and 256 threads" {
    compare_all 'test("opencl:0|memory|threads") | not'
}

@test "without 64-bit atomics, every variant declines with that reason or is right" {
    export STAND_IN_EXTENSIONS=cl_khr_fp64
    export OCLGRIND_BUILD_OPTIONS='-Datom_add=absent -Datom_xchg=absent -Datom_cmpxchg=absent -Datom_max=absent'
    compare_all 'test("64-bit atomics") or (test("opencl:0") | not)'
}
