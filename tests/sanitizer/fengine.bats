# NVIDIA's compute-sanitizer finds nothing in the F-engine's kernels.
load ../common

# clean TOOL
clean() {
    need_device cuda:0
    watched=(compute-sanitizer --tool "$1" --target-processes all --error-exitcode 9 "$FAST" compare --device cuda:0 --timeout 600)
    exits 0 "${watched[@]}" --workload fengine v0.1 v0.4 v0.5 --pattern noise
    exits 0 "${watched[@]}" --workload instrument --spectra 331 --integrations 5
    grep -E 'ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards' out
}

@test "memcheck is clean on the F-engine" {
    clean memcheck
}

@test "racecheck is clean on the F-engine" {
    clean racecheck
}
