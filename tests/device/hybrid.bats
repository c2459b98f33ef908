# The hybrid variant on $TEST_DEVICE. xengine.bats runs it on every pattern and awkward shape.
load ../common

@test "hybrid is right wherever the host and the device meet" {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare hybrid --device "$TEST_DEVICE" --json --pattern full-range --set threads=1,4 \
        --spectra 1,2,1001,12001 --integrations 1,2,3,20 --set piece_mib=1
    holds 'length == 32 and all(.status == "ok")'
}

@test "hybrid is exact where 32-bit sums would overflow" {
    need_device "$TEST_DEVICE"
    exits 0 "$FAST" compare hybrid --device "$TEST_DEVICE" --json --pattern minimum \
        --antennas 5 --channels 3 --bits 8 --spectra 600000
    holds '.[0].status == "ok"'
}

@test "hybrid stays right as its balance moves, and is measured against the link" {
    need_device "$TEST_DEVICE"
    exits 0 harness --variant hybrid --device "$TEST_DEVICE" --json --spectra 3001 --integrations 3
    holds '.[0] | .status == "ok" and (.samples_ms | length) >= 3 and .ceilings.link_ms > 0'
}
