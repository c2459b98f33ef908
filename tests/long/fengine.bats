# The F-engine and its stream, at length.
load ../common

@test "many random streams give the same sums however they are cut or shared" {
    CHANNELISER_TRIALS=100 "$BUILD/sanitized/unit/test_channeliser"
}

@test "the F-engine is right past 4 GB of voltages" {
    exits 0 "$FAST" compare --workload fengine cpu --antennas 2 --spectra 17000001 --margin 3 --pattern noise --timeout 900 --json
    holds 'length == 1 and all(.status == "ok")'
}
