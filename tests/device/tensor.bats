# The tensor-core steps at the edges of their tiles and accumulators. They need CUDA, and v0.10 and later need Hopper.
load ../common

# compare VARIANTS OPTION...
compare() {
    [[ $TEST_DEVICE == cuda* ]] || skip "tensor cores need CUDA"
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare "$1" --device "$TEST_DEVICE" --json "${@:2}"
    holds 'all(.status == "ok" or (.message | test("needs Hopper|every layout but the default")))'
}

@test "tile edges are right" {
    for bits in 4 8; do
        compare v0.9,v0.10 --antennas 17,32,33,128,129,257 --channels 5 --spectra 1,1153 --bits $bits --pattern full-range
    done
}

@test "the longest slices of all -8 and all -128 are exact" {
    compare v0.9,v0.10 --antennas 129 --channels 44 --spectra 65408 --pattern minimum
    compare v0.9,v0.10 --antennas 129 --channels 44 --spectra 65472 --bits 8 --pattern minimum
}

@test "sums past 2^31 are exact" {
    compare v0.9,v0.10 --antennas 3,33 --channels 2 --spectra 300001 --bits 8 --pattern minimum
    compare v0.9,v0.10 --antennas 3 --channels 4 --spectra 17000000 --pattern minimum
}

@test "pieces add up" {
    compare v0.9,v0.10 --antennas 17,129 --channels 5 --spectra 30001 --integrations 3 --set piece_mib=1 --pattern full-range
}

@test "every layout is right, with lines of every alignment" {
    compare v0.9,v0.10 --layout all --antennas 34 --channels 3 --spectra 131 --pattern full-range
    compare v0.11 --layout all --antennas 6 --channels 24 --spectra 261,1152 --bits 4,8 --pattern full-range
    compare v0.11 --layout channel,input,time --antennas 6 --channels 24 --spectra 1,260 --pattern full-range
    compare v0.11 --layout time,channel,input --antennas 7 --channels 1,13,20 --spectra 1153 --pattern full-range
}

@test "v0.11's tile edges are right, in both orders" {
    compare v0.11 --layout time,channel,input --antennas 40,65,130,176,177,290 --channels 16 --spectra 700 --bits 4,8 --pattern full-range
    compare v0.11 --layout input,channel,time,pol --antennas 130,290 --channels 3 --spectra 704 --order xgpu --sum-bits 32 --pattern full-range
}

@test "v0.11 is right over many short jobs" {
    compare v0.11 --layout channel,input,time --antennas 64,200 --channels 2500 --spectra 16 --bits 8 --pattern full-range
}

@test "v0.12 is right over waves, laps of its ring and tile edges" {
    compare v0.12 --antennas 33,130,200 --channels 16,144 --spectra 1,9001 --pattern full-range
    compare v0.12 --antennas 100,300 --channels 40 --spectra 3001 --bits 8 --order xgpu --pattern full-range
}

@test "v0.11 and v0.12 are exact on all -8 and all -128, to the longest slice and past 2^31" {
    compare v0.11 --layout time,channel,input --antennas 177 --channels 48 --spectra 65408,65472 --bits 4,8 --pattern minimum
    compare v0.11 --layout channel,input,time --antennas 2 --channels 2 --spectra 17000000 --bits 4,8 --pattern minimum
    compare v0.11 --layout channel,input,time --antennas 2 --channels 2 --spectra 65535 --bits 8 --sum-bits 32 --pattern minimum
    compare v0.12 --antennas 65 --channels 128 --spectra 65472,70001 --bits 8 --pattern minimum
}

@test "their pieces and integrations add up" {
    compare v0.11 --layout time,channel,input --antennas 17,200 --channels 5 --spectra 30001 --integrations 3 --set piece_mib=1 --pattern full-range
    compare v0.11 --layout input,channel,time --antennas 17 --channels 5 --spectra 3001 --integrations 6 --pattern full-range
    compare v0.12 --antennas 40 --channels 16 --spectra 5001 --integrations 3 --set piece_mib=1 --pattern full-range
}
