# The cpu and hybrid variants on long inputs.
load ../common

@test "cpu and hybrid are exact past 4 GB" {
    exits 0 "$FAST" compare cpu hybrid --spectra 22500001 --pattern full-range --timeout 900 --json
    holds 'length == 2 and all(.status == "ok")'
}

@test "cpu is exact with 4-bit sums past 2^31 and 2^32, on one thread and several" {
    exits 0 "$FAST" compare cpu --antennas 2 --channels 1,16 --spectra 17000000,40000000 --pattern minimum \
        --set isa=0,1 --set threads=1,3 --timeout 900 --json
    holds 'length == 16 and all(.status == "ok")'
}
