# Large and random X-engine shapes, on the best device.
load ../common

@test "inputs past 4 GB are exact" {
    exits 0 "$FAST" compare v0.6 v0.7 --spectra 22500001 --pattern full-range --timeout 900 --json
    holds 'length == 2 and all(.status == "ok")'
}

@test "sums past 2^31 and 2^32 are exact" {
    exits 0 "$FAST" compare v0.6 v0.7 --antennas 2 --channels 1 --spectra 17000000,300000000 --pattern minimum \
        --set block_size=32 --timeout 900 --json
    holds 'length == 4 and all(.status == "ok")'
}

@test "every step is right on seeded random shapes" {
    RANDOM=2024
    for seed in $(seq 12); do
        exits 0 "$FAST" compare --antennas $((seed % 3 ? RANDOM % 150 + 1 : 3)) --channels $((RANDOM % 40 + 1)) \
            --spectra $((RANDOM % 1500 + 1)) --bits $((seed % 4 ? 4 : 8)) --seed "$seed" --pattern full-range
    done
}

@test "every block size of every step is right" {
    exits 0 "$FAST" compare v0.1 v0.2 v0.3 v0.4 v0.5 v0.6 v0.7 --set block_size=all --spectra 4099 --pattern full-range --json
    holds 'length == 42 and all(.status == "ok")'
}

@test "the build without the CUDA Toolkit works and says what it left out" {
    exits 0 make -C "$ROOT" -j2 BUILD="$PWD/build" CUDA_HOME=/nonexistent
    grep -F 'CUDA back end is left out' err
    exits 0 build/harness --variant v0.7 "${SMALL[@]}"
}
