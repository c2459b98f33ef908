# The tensor-core steps at the edges of their tiles and accumulators. They need CUDA, and v0.10 needs Hopper.
load ../common

compare() {
    [[ $TEST_DEVICE == cuda* ]] || skip "tensor cores need CUDA"
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare v0.9 v0.10 --device "$TEST_DEVICE" --json "$@"
    holds 'all(.status == "ok" or (.message | test("needs Hopper")))'
}

@test "tile edges are right" {
    for bits in 4 8; do
        compare --antennas 17,32,33,128,129,257 --channels 5 --spectra 1,1153 --bits $bits --pattern full-range
    done
}

@test "the longest slices of all -8 and all -128 are exact" {
    compare --antennas 129 --channels 44 --spectra 65408 --pattern minimum
    compare --antennas 129 --channels 44 --spectra 65472 --bits 8 --pattern minimum
}

@test "sums past 2^31 are exact" {
    compare --antennas 3,33 --channels 2 --spectra 300001 --bits 8 --pattern minimum
    compare --antennas 3 --channels 4 --spectra 17000000 --pattern minimum
}

@test "pieces add up" {
    compare --antennas 17,129 --channels 5 --spectra 30001 --integrations 3 --set piece_mib=1 --pattern full-range
}
