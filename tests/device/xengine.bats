# Every X-engine step meets the reference on $TEST_DEVICE.
load ../common

compare() {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare --device "$TEST_DEVICE" --json "$@"
}

@test "every step is right on every pattern and on awkward shapes" {
    if is_thorough; then compare; else compare v0.7 && compare --spectra 1025; fi
    holds '[.[] | select(.status == "ok") | .variant] | unique | contains(["v0.1", "v0.2", "v0.3", "v0.4", "v0.5", "v0.6", "v0.7"])'
    holds '[.[] | select(.status == "ok") | .pattern] | unique | length == 7'
}

@test "the smallest and largest blocks are right" {
    compare v0.2 v0.6 v0.7 --set block_size=32,1024 --spectra 1,4099 --pattern full-range
    holds 'length == 12 and all(.status == "ok")'
}

@test "v0.7 is exact where 32-bit sums would overflow" {
    compare v0.7 --antennas 1 --channels 1 --spectra 17000000 --pattern minimum
    holds '.[0].status == "ok"'
    compare v0.7 --antennas 5 --channels 3 --bits 8 --spectra 600000 --pattern minimum --set blocks_per_unit=1
    holds '.[0].status == "ok"'
}

@test "every layout is right, over integrations and pieces" {
    compare v0.8 hybrid --layout all --antennas 6 --channels 5 --spectra 40003 --integrations 2 --set piece_mib=1 --pattern full-range
    holds 'length == 12 and all(.status == "ok")'
}

@test "32-bit sums are exact up to their limit, in either order" {
    compare v0.7 hybrid --sum-bits 32 --order all --antennas 2 --channels 1 --bits 8 --spectra 65535 --pattern minimum
    holds 'length == 4 and all(.status == "ok")'
}

@test "a measurement has its stages, ceilings and provenance" {
    need_device "$TEST_DEVICE"
    exits 0 harness --variant v0.4 --device "$TEST_DEVICE" --json "${SMALL[@]}"
    holds 'length == 1 and (.[0] | .status == "ok" and .verification == "full" and .shape.spectra == 300
        and (.stages_ms | keys_unsorted) == ["copy_in", "corner_turn", "correlate", "copy_out"]
        and (.resident_stages_ms | keys_unsorted) == ["corner_turn", "correlate"]
        and .low_ms <= .median_ms and .median_ms <= .high_ms and (.samples_ms | length) >= 3
        and (.rate * .median_ms / 300000 - 1 | fabs) < 1e-4
        and .ceilings.link_ms > 0 and .ceilings.memory_gbs > 0 and .share > 0
        and ([.driver, .compiler, .flags, .source_hash] | all(length > 0)))'
}

@test "a telescope's recording equals its golden" {
    need_device "$TEST_DEVICE"
    need_data recordings/sample_arochime.vdif
    exits 0 harness correlate "$DATA/recordings/sample_arochime.vdif" -o out.npy --device "$TEST_DEVICE" --variant v0.7
    cmp out.npy "$DATA/recordings/sample_arochime.vis.npy"
}

@test "streams are right across pieces and integrations" {
    compare v0.8 --spectra 5500,30000 --integrations 1,5 --set piece_mib=1 --set copy_streams=all --pattern full-range
    holds 'length == 8 and all(.status == "ok")'
}

@test "a tensor-core step runs on CUDA or says why not" {
    need_device "$TEST_DEVICE"
    exits 0 harness --variant v0.7,v0.9,cublas --device "$TEST_DEVICE" --json "${SMALL[@]}"
    holds '.[1:] | length == 2 and all(if .backend == "cuda" then .status == "ok" else .status == "unsupported" and (.message | test("runs on cuda")) end)'
}
