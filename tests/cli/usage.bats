# Help, lists, and bad command lines.
load ../common

@test "every command has help" {
    exits 0 harness --help
    commands=$(sed -n 's/^  \([a-z]*\)  .*/\1/p' out)
    [[ $commands == *correlate* ]]
    for command in $commands; do
        exits 0 harness "$command" --help
        grep -q "^Usage: harness $command" out
    done
}

@test "list gives the steps in order, each with its parent" {
    exits 0 harness list --workload xengine --json
    holds '.[0:7] | map(.variant) == ["v0.1", "v0.2", "v0.3", "v0.4", "v0.5", "v0.6", "v0.7"] and map(.parent)[1:] == map(.variant)[:6]'
}

@test "devices lists the host and an OpenCL device" {
    exits 0 harness devices --json
    holds 'map(.id) | contains(["cpu", "opencl:0"])'
}

@test "unknown names are refused with the known ones" {
    refuses 2 'use one of v0.1' harness --variant v9
    refuses 2 'unknown option --sweeep' harness --sweeep
    refuses 2 'unknown command "tabel"' harness tabel
    refuses 2 'xengine' harness --workload fft
    refuses 2 'use one of block_size' harness --variant v0.4 --set blok=1
    refuses 2 'use one of 32, 64' harness --variant v0.4 --set block_size=33
    refuses 2 'NAME=VALUE' harness --set block_size
    refuses 2 'needs a value' harness --variant
    refuses 2 'use auto, cuda:N' harness --device gpu
    [ ! -e log.db ]
}

@test "bad sizes are refused" {
    refuses 2 'spectra is 0' harness --spectra 0
    refuses 2 'antennas is -3' harness --antennas -3
    refuses 2 'whole number' harness --spectra 1.5
    refuses 2 'whole number' harness --spectra 99999999999999999999
    refuses 2 'give 4 or 8' harness --bits 5
    refuses 2 'of host memory' harness --spectra 100000000000
    refuses 2 'too large' harness --antennas 32768 --channels 16777216
    refuses 2 'seed' harness --seed -1
    [ ! -e log.db ]
}

@test "a missing device is a system failure" {
    refuses 3 'harness devices' harness --variant v0.4 --device cuda:99
    refuses 3 'harness devices' harness --variant v0.4 --device opencl:99
}

@test "an unsupported point says why and is logged" {
    exits 2 harness --variant v0.4 --antennas 5 --json "${SMALL[@]}"
    holds '.[0] | .status == "unsupported" and (.message | test("3 antennas"))'
    [ "$(rows "status = 'unsupported'")" -eq 1 ]
}

@test "output that cannot be written is an error" {
    exits 3 sh -c '"$0" list >/dev/full' "$CHECKED"
}
