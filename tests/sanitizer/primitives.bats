# NVIDIA's compute-sanitizer finds nothing in the kernels of scan, compaction and sort.
load ../common

# sanitize TOOL WORKLOAD ARGUMENT...
sanitize() {
    need_device cuda:0
    exits 0 compute-sanitizer --tool "$1" --target-processes all --error-exitcode 9 \
        "$FAST" compare --device cuda:0 --timeout 600 --workload "${@:2}"
    grep -E 'ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards' out
}

sanitize_all() {
    sanitize "$1" scan v0.1 v0.2 v0.3 v0.4 v0.5 --size 0,253,70001 --pattern noise
    sanitize "$1" compact v0.2 v0.3 --size 0,253,70001 --pattern holes
    sanitize "$1" sort v0.1 --size 13 --pattern noise
    sanitize "$1" sort v0.2 v0.3 v0.4 v0.5 --size 0,253,70001 --pattern noise
}

@test "memcheck is clean on scan, compaction and sort" {
    sanitize_all memcheck
}

@test "racecheck is clean on scan, compaction and sort" {
    sanitize_all racecheck
}
