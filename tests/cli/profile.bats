# --profile without a card. tests/tuning/ncu has some of the columns that ncu printed for v0.3 and v0.4 on an H100.
load ../common

CAPTURES=$ROOT/tests/tuning/ncu
QUICK=(--profile --samples 1 --cache warm --json)

# stand_in COMMANDS: an ncu that notes its arguments, runs the program that it is given, and then does this.
stand_in() {
    mkdir -p bin
    cat >bin/ncu <<END
#!/bin/bash
echo "\$*" >>"$PWD/calls"
"\${@: -3}" || exit
$1
END
    chmod +x bin/ncu
    PATH=$PWD/bin:$PATH
    echo 'void work(int *out) { *out = 7; }' >work.c
    jq -n '{ConfigurationSpace: {TuningParameters: [{Name: "N", Type: "int", Values: [1]}]},
        KernelSpecification: {Language: "C", KernelName: "work", KernelFile: "work.c", ProblemSize: [1],
            Arguments: [{Name: "out", Type: "int32", MemoryType: "Vector", AccessType: "WriteOnly", Size: 1}],
            ReferenceArguments: [{TargetName: "out", FillType: "Constant", FillValue: 7}]}}' >spec.json
}

@test "counters join each row, and the table, explain and the report show scattered writes" {
    stand_in "cat '$CAPTURES'/v0.\$((5 - \$(wc -l <calls))).txt"
    echo '{"workload": "turn", "steps": [{"name": "staged", "spec": "spec.json", "idea": "First"},
        {"name": "scattered", "parent": "staged", "spec": "spec.json", "idea": "Second"}]}' >ladder.json
    exits 0 harness run ladder.json "${QUICK[@]}"
    holds '.[1] | .median_ms > 0 and [.counters[].kernel] == ["corner_turn", "correlate"] and (.counters[0] |
        .time_ms == 0.171296 and .memory_percent == 3.2 and .l2_percent == 74.9 and .store_efficiency_percent == 3.12 and
        .stall == "short_scoreboard" and (.stall_percent - 100 * 30.47 / (17 + 1 + 30.47 + 1.72) | fabs) < 0.001)'
    holds '.[0].counters[0].bank_conflict_percent - 100 * 4050930 / 4597730 | fabs < 0.001'
    [ "$(grep -c -- '--clock-control none --cache-control none' calls)" -eq 2 ]
    exits 0 harness table --workload turn --view counters
    grep -E 'scattered .*corner_turn .* 100% \| +3% \|' out
    exits 0 harness explain scattered --workload turn
    grep -F 'its writes are scattered, and fill 3% of each 32-byte sector (57% in staged)' out
    "$FAST" report -o - | grep -q 'Hardware counters'
}

@test "launches of one kernel are taken together, and a figure that the card lacks is left out" {
    stand_in "cat '$CAPTURES/v0.3.txt'; grep corner_turn '$CAPTURES/v0.4.txt' | sed 's/\"35744\"/\"35,744\"/; s|\"19.28\"|\"n/a\"|'"
    exits 0 "$FAST" tune spec.json "${QUICK[@]}"
    holds '.[0].counters[0] | .launches == 2 and .time_ms == 0.20704 and (has("l2_percent") | not) and
        (.memory_percent - (3.2 * 171296 + 7.29 * 35744) / 207040 | fabs) < 0.001 and
        (.store_efficiency_percent - (3.12 * 8640000 + 57.13 * 472608) / 9112608 | fabs) < 0.001'
}

@test "a profiler that fails costs a row its counters alone, and one that may not count ends the run" {
    stand_in 'echo "==ERROR== LaunchFailed"; exit 9'
    exits 0 "$FAST" tune spec.json "${QUICK[@]}"
    holds '.[0] | .median_ms > 0 and .counters == null and .counters_missing == "under ncu: LaunchFailed"'
    grep -q 'warning: no counters' err
    stand_in 'echo "==ERROR== ERR_NVGPUCTRPERM - The user does not have permission"; exit 1'
    refuses 2 NVreg_RestrictProfilingToAdminUsers "$FAST" tune spec.json "${QUICK[@]}"
    mkdir toolkit
    refuses 2 'there is no ncu' env PATH=/nowhere CUDA_HOME="$PWD/toolkit" "$FAST" tune spec.json --profile
}
