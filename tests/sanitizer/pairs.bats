# NVIDIA's compute-sanitizer finds nothing in the kernels of the histogram and the projector.
load ../common

# clean TOOL
clean() {
    need_device cuda:0
    watched=(compute-sanitizer --tool "$1" --target-processes all --error-exitcode 9 "$FAST" compare --device cuda:0 --timeout 600)
    exits 0 "${watched[@]}" --workload sdh v0.1 v0.2 v0.3 v0.4 v0.5 --size 701 --buckets 80,300 --pattern shells --set block_size=64
    exits 0 "${watched[@]}" --workload holo v0.1 v0.2 v0.3 v0.4 v0.5 v0.6 v0.7 v0.8 --sources 301 --targets 67 --fast 1 --pattern near
    grep -E 'ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards' out
}

@test "memcheck is clean on the histogram and the projector" {
    clean memcheck
}

@test "racecheck is clean on the histogram and the projector" {
    clean racecheck
}
