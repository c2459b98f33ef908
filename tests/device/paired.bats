# Alternating samples on $TEST_DEVICE.
load ../common

live() {
    need_device "$TEST_DEVICE"
    exits "$1" "$CHECKED" diff --live "${@:2}" --device "$TEST_DEVICE" --json "${SMALL[@]}"
}

@test "two points are sampled in alternation, as resident kernels too" {
    live 0 v0.7 v0.7:spectra=900 --resident
    holds '.[0] | .basis == "live" and .rounds >= 8 and .ratio_low <= .ratio and .ratio <= .ratio_high'
}

@test "a side that turns wrong, crashes or hangs earns no ratio" {
    live 1 faulty faulty:fault=8
    grep 'fault=8' err
    live 3 faulty faulty:fault=9
    grep 'worker died' err
    live 3 faulty faulty:fault=10 --timeout 5
    grep 'took over 5 s' err
    [ ! -s out ]
}
