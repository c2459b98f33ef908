# Specs, replays, winners and other tuners' formats. None of this needs a device.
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

outcomes() {
    jq -c 'select(.kind == "measurement") | [.device, .variant, .shape, .params, .status, .median_ms, .samples_ms, .metrics]' | sort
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

@test "a cache that is cut off anywhere gives its whole entries, gzipped or not" {
    local size whole
    size=$(wc -c <"$CACHE")
    for ((length = 380; length < size - 5; length += 13)); do
        head -c $length "$CACHE" >cut.json
        whole=$(grep -c '^"[1-4],.*}' cut.json)
        [ "$("$FAST" tune --replay cut.json --dry-run 2>err)" = "$whole points" ]
        grep -q 'cut off' err
    done
    gzip cut.json
    [ "$(harness tune --replay cut.json.gz --dry-run)" = "$whole points" ]
}

@test "T4 and cache files round-trip, and importing twice adds nothing" {
    harness import "$CACHE"
    harness import - <"$CACHE" | grep -q 'added: 0; there already: 8'
    harness export | outcomes >expected
    for format in t4 kernel-tuner; do
        harness export --format $format >"$format.json"
        harness import "$format.json" | grep -q 'added: 0'
        jq 'del(.. | .harness?)' "$format.json" | harness import --db "$format.db" -
        harness export --db "$format.db" | outcomes | diff - expected
    done
    jq -e '.cache | has("4,1.0,@a\"b")' kernel-tuner.json
    [ "$(tail -c 3 kernel-tuner.json)" = $'}\n}' ]
    jq -e '.results | all(has("configuration", "times", "invalidity", "correctness"))' t4.json
}

@test "a published cache and its T4 twin give the same results" {
    need_data tuning/t4
    for file in cache/convolution_A100 t4/convolution_A100_T4; do
        "$FAST" tune --replay "$DATA/tuning/$file.json.gz" --json | jq -c '[.params, .status, .median_ms]' >"${file%/*}"
    done
    [ "$(wc -l <t4)" -eq 4362 ]
    diff cache t4
}

@test "text in CSV cannot become a formula" {
    harness import "$CACHE"
    harness export --format csv >out.csv
    [ "$(sqlite3 :memory: '.import --csv out.csv t' 'SELECT DISTINCT device, "params.mode", "shape.size_x" FROM t')" = "'=Card|'@a\"b|64" ]
}

@test "best gives each device its own winner, as a table, JSON, flags or a header" {
    sed 's/@a\\"b/x y/g' "$CACHE" >one.json
    sed 's/=Card/Other *\//; s/"time": 4.0/"time": 0.1/' one.json >two.json
    harness import one.json two.json
    exits 0 harness best --json
    holds 'map([.device, .params.n]) == [["=Card", 4], ["Other */", 1]]'
    [ "$(harness best | grep -c imported)" -eq 2 ]
    refuses 2 'choose with --device' harness best --format flags
    refuses 2 'choose with --device' harness export --format kernel-tuner
    [ "$(harness best --format flags --device card 2>/dev/null)" = "-Dn=4 -Dscale=0.5 -Dmode='x y'" ]
    harness best --format header >best.h
    [ "$(echo n | cc -E -P -DTARGET_Other___ -include best.h - | tail -n 1)" = 1 ]
}

@test "the default strategy reaches its scores on the recorded spaces" {
    need_data tuning/cache
    exits 0 "$FAST" score "$DATA"/tuning/cache/*.gz --strategy model --json
    holds 'map(.score) | .[0] >= 0.89 and .[1] >= 0.95 and .[2] >= 0.99'
}
