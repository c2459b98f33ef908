# NVIDIA's compute-sanitizer finds nothing in the X-engine's kernels.
load ../common

sanitize() {
    need_device cuda:0
    exits 0 compute-sanitizer --tool "$1" --target-processes all --error-exitcode 9 \
        "$FAST" compare --device cuda:0 --pattern full-range --timeout 600 "${@:2}"
    grep -E 'ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards' out
}

@test "memcheck is clean" {
    sanitize memcheck
}

@test "racecheck is clean" {
    sanitize racecheck
}

@test "both are clean off the diagonal, and across pieces" {
    for tool in memcheck racecheck; do
        sanitize $tool v0.8 v0.9 v0.10 --antennas 27,129 --channels 5 --spectra 2100 --set piece_mib=1
    done
}

# sanitize_v11 TOOL: with one tile and with several, as for v0.12.
sanitize_v11() {
    sanitize "$1" v0.11 --layout time,channel,input --antennas 16,201 --channels 3 --spectra 1100 --bits 8
    sanitize "$1" v0.11 --layout input,channel,time,pol --antennas 130,200 --channels 3 --spectra 1100
}

sanitize_v12() {
    sanitize "$1" v0.12 --antennas 33 --channels 64 --spectra 1400
    sanitize "$1" v0.12 --antennas 200 --channels 64 --spectra 330
}

@test "memcheck is clean in v0.11's pipeline" {
    sanitize_v11 memcheck
}

@test "racecheck is clean in v0.11's pipeline" {
    sanitize_v11 racecheck
}

@test "memcheck is clean in v0.12's pipeline" {
    sanitize_v12 memcheck
}

@test "racecheck is clean in v0.12's pipeline" {
    sanitize_v12 racecheck
}
