# Specs, replays and scores. None of this needs a device.
load ../common

CACHE=$ROOT/tests/tuning/cache.json

# spec FILTER: writes spec.json, the OpenCL example changed by a jq filter.
spec() {
    jq "$1" "$ROOT/examples/tuning/saxpy.json" >spec.json
}

# rejects FILTER TEXT: that spec is refused with its position.
rejects() {
    spec "$1"
    refuses 2 "$2" harness tune spec.json --dry-run
    grep -qE 'spec.json:[0-9]+:[0-9]+: ' err
}

@test "the field's six specs load without their kernels, and have the right sizes" {
    need_data tuning/t1
    for case in convolution_milo:4362 convolution_old:6768 dedispersion_milo:11130 gemm_milo:116928 hotspot_milo:82984 pnpoly:4092; do
        [ "$("$FAST" tune "$DATA/tuning/t1/${case%:*}.json" --dry-run)" = "${case#*:} points" ]
    done
}

@test "--set narrows a space" {
    spec .
    exits 0 harness tune spec.json --dry-run --json --set ITEMS=1,4 --set STRIDED=true
    holds '.[0].points == 2'
    refuses 2 'ITEMS cannot be "5"' harness tune spec.json --dry-run --set ITEMS=5
}

@test "a faulty spec gets one line with its position" {
    local p=.ConfigurationSpace.TuningParameters c=.ConfigurationSpace.Conditions k=.KernelSpecification
    rejects "${c}[0].Expression = \"ITEMS < GROUPS\"" 'column 9: unknown name "GROUPS"'
    rejects "${c}[0].Expression = \"GROUP % (ITEMS - 4)\"" 'column 7: division by zero with GROUP=64 ITEMS=4'
    rejects "$k.GlobalSize.X = \"9 // STRIDED\"" 'division by zero (at GROUP=64'
    rejects "${p}[0].Values = \"__import__('os').system('touch made')\"" 'unknown function'
    [ ! -e made ]
    rejects "${p}[0].Values = \"[1.5]\"" 'does not fit its "Type"'
    rejects "${p}[0].Values = \"[]\"" 'has no values'
    rejects "${p}[0].Name = \"ITEMS\"" 'two parameters named ITEMS'
    rejects "${p}[0,1].Values = \"range(1, 9999)\" | del($c)" 'past the limit of 10,000,000 points'
    rejects "del($k.LocalSize)" '"LocalSize" is missing'
    rejects "$k.Arguments[3].FillValue = 0.5" 'cannot hold 0.5'
    rejects "$k.ReferenceArguments[0].TargetName = \"x\"" 'not ReadOnly'
    rejects '.Budget = [{Type: "ConfigurationCount", BudgetValue: 0}]' 'a budget needs'
    spec .
    refuses 2 'cannot read saxpy.cl' harness tune spec.json
    printf '/* caf\xe9 */' >saxpy.cl
    refuses 2 'saxpy.cl is not UTF-8' harness tune spec.json
    spec "${c}[0].Expression = \"False\""
    refuses 2 'no point meets the conditions' harness tune spec.json
}

@test "bad options are refused" {
    refuses 2 'say what to tune' harness tune
    refuses 2 'unknown strategy' harness tune --replay "$CACHE" --strategy best
    for budget in 0 -3 1.5 200% 5x nan ''; do refuses 2 'give a count' harness tune --replay "$CACHE" --budget "$budget"; done
    refuses 2 'neither a Kernel Tuner cache nor' harness tune --replay "$ROOT/examples/tuning/saxpy.json"
    refuses 2 'one variant at one shape' harness tune --variant v0.6,v0.7
    refuses 2 'unknown format' harness export --format xml
}

@test "a replay prints each point once, failed ones too, and no time of 0, below 0 or NaN wins" {
    exits 0 harness tune --replay "$CACHE" --budget 100 --json
    holds 'length == 8 and (map(.params) | unique | length) == 8 and (map(.median_ms // empty) | sort) == [2.5, 3, 4]'
    holds 'map(.status) | unique == ["build_failed", "launch_failed", "ok", "unsupported"]'
    exits 0 harness tune --replay "$CACHE" --plot curve.svg
    grep -q '^Best of 8 .*n=4 scale=0.5 .*: 2.5 ms' out
    grep -q Evaluations curve.svg
    [ ! -e "$HARNESS_DB" ]
}

@test "a budget is a count, a fraction or a time" {
    for case in 3:3 0.5:4 25%:2 1.5s:2; do
        exits 0 harness tune --replay "$CACHE" --strategy exhaustive --budget "${case%:*}" --json
        holds "length == ${case#*:}"
    done
}

@test "a replay's order depends on no time that it has not paid for" {
    jq -n '{tune_params_keys: ["x", "y"], cache: [range(20) as $x | range(20) as $y |
        {key: "\($x),\($y)", value: {x: $x, y: $y, time: (2 + ($x * 7 + $y | sin))}}] | from_entries}' >whole.json
    for strategy in model genetic local; do
        harness tune --replay whole.json --strategy $strategy --budget 30 --seed 3 --json | jq -c .params >first
        jq --slurpfile paid first '.cache[] |= if IN({x, y}; $paid[]) then . else .time = 0.01 end' whole.json >other.json
        [ "$(grep -c '"time": 0.01' other.json)" -eq 370 ]
        harness tune --replay other.json --strategy $strategy --budget 30 --seed 3 --json | jq -c .params | diff - first
    done
}

@test "a score is the best time over the best found so far" {
    exits 0 harness score "$CACHE" --strategy exhaustive --budget 8 --json --plot scores.svg
    holds 'map([.evaluations, .score]) == [[2, 0.625], [4, 0.625], [8, 1]]'
    holds '.[2] | .curve == [0.625, 0.625, 0.625, 0.625, 0.625, 0.625, 1, 1] and .longest_choice_ms >= .choice_ms'
    grep -q exhaustive scores.svg
    sed -E 's/"time": [0-9.]+/"time": 0/' "$CACHE" >failed.json
    refuses 2 'no point of failed.json has a time' harness score failed.json
}

@test "a score by wall time pays for each compilation and timing, and compilers share the former" {
    jq -n '{tune_params_keys: ["n"], cache: [range(1; 9) | {key: tostring,
        value: {n: ., time: (8 / .), compile_time: 2990, benchmark_time: 1000}}] | from_entries}' >costs.json
    exits 0 harness score costs.json --strategy exhaustive --budget 16s --json
    holds 'map([.seconds, .score]) == [[4, 0.125], [8, 0.25], [16, 0.5]] and .[2].compilations_a_point == 1'
    exits 0 harness score costs.json --strategy exhaustive --budget 16s --jobs 7 --json
    holds 'map(.score) == [0.125, 0.625, 1] and .[2].compilations_a_point == 1'
    exits 0 harness score costs.json --strategy model --budget 4s --jobs 7 --json
    holds '.[2].compilations_a_point > 2'
    refuses 2 'add a --budget' harness score costs.json --jobs 2
}

@test "the default strategy reaches its scores on the recorded spaces" {
    need_data tuning/cache
    exits 0 "$FAST" score "$DATA"/tuning/cache/*.gz --strategy model --json
    holds 'map(.score) | .[0] >= 0.89 and .[1] >= 0.95 and .[2] >= 0.99'
}

@test "NaN or infinity in a cache is never read as a number" {
    for word in NaN Infinity -Infinity; do
        sed "s/\"n\": 4,/\"n\": $word,/" "$CACHE" >bad.json
        refuses 2 'the parameter "n" must be a finite number' harness import bad.json
    done
    sed 's|"GB/s": 7|"GB/s": -Infinity|' "$CACHE" >metric.json
    exits 0 harness tune --replay metric.json --json
    holds 'map(select(.median_ms == 4)) | length == 1 and .[0].metrics == null'
}
