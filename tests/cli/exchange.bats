# Winners, and other tuners' formats. None of this needs a device.
load ../common

CACHE=$ROOT/tests/tuning/cache.json

outcomes() {
    jq -c 'select(.kind == "measurement") | [.device, .variant, .shape, .params, .status, .median_ms, .samples_ms, .metrics]' | sort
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

@test "our T4 passes the field's schema" {
    need_data tuning/schema
    command -v jsonschema >/dev/null || skip "there is no jsonschema"
    harness import "$CACHE" "$ROOT/tests/logs/version-2.jsonl"
    harness export --format t4 >t4.json
    jsonschema -i t4.json "$DATA/tuning/schema/T4-results-schema.json"
    jq '.results[0].invalidity = "ok"' t4.json >bad.json
    exits 1 jsonschema -i bad.json "$DATA/tuning/schema/T4-results-schema.json"
}

@test "a T4 time is read in its own unit, and its time stamp as UTC" {
    jq -n '{results: [{configuration: {n: 1}, invalidity: "correct", times: {runtimes: [1500]},
        timestamp: "2024-01-01 00:10:00.5+05:30", measurements: [{name: "TotalDuration", value: 1500, unit: "Microseconds"}]}]}' >t4.json
    exits 0 harness tune --replay t4.json --json
    holds '.[0] | .median_ms == 1.5 and .measured_at == "2023-12-31T18:40:00.5Z"'
    sed -i s/Microseconds/cycles/ t4.json
    refuses 2 'unknown unit of time "cycles"' harness import t4.json
}

@test "a whole real stays a real in keys, flags and headers, and an integer an integer" {
    echo '{"tune_params_keys": ["a", "b"], "cache": {"2.0,1": {"a": 2.0, "b": 1, "time": 1}, "4.0,1.5": {"a": 4.0, "b": 1.5, "time": 2}}}' >in.json
    harness import in.json
    harness export --format t4 | harness import --db other.db -
    harness export --db other.db --format kernel-tuner >cache.json
    jq -e '.cache | keys == ["2.0,1", "4.0,1.5"]' cache.json
    grep -qF '{"a":[2.0,4.0],"b":[1,1.5]}' cache.json
    [ "$(harness best --format flags 2>/dev/null)" = "-Da=2.0 -Db=1" ]
    harness best --format header | grep -qx '#define a 2.0'
}

# t4 TIME...: results for n = 1, 2, ..., which name no device.
t4() {
    jq -n '{results: $ARGS.positional | to_entries | map({configuration: {n: (.key + 1)}, invalidity: "correct", correctness: 1,
        times: {runtimes: [.value]}, measurements: [{name: "time", value, unit: "ms"}]})}' --jsonargs "$@"
}

# cache FILTER: two points, of which the first is faster.
cache() {
    jq -n '{device_name: "Card", kernel_name: "k", problem_size: [64], tune_params_keys: ["n"],
        cache: {"1": {n: 1, time: 1, "GFLOP/s": 3}, "2": {n: 2, time: 2, "GFLOP/s": 9}}} | '"$1"
}

@test "files of one name that name no device are kept apart, imported together or in turn" {
    mkdir a100 mi250
    t4 1.5 2.5 >a100/results.json
    t4 9.5 7.5 >mi250/results.json
    harness import a100/results.json mi250/results.json
    exits 0 "$FAST" best --json
    holds 'map([.device, .median_ms]) == [["unnamed device of a100/results", 1.5], ["unnamed device of mi250/results", 7.5]]'
    for folder in a100 mi250 a100 mi250; do "$FAST" import --db turns.db "$folder/results.json" >said; done
    grep -q 'added: 0' said
    exits 0 "$FAST" best --db turns.db --json
    holds 'map(.median_ms) | sort == [1.5, 7.5]'
}

@test "sizes given as text are worked out, or keep their rows apart" {
    for size in '4096*2' '65536*2' 'n*4'; do cache ".problem_size = [\"$size\"]" >"$size.json"; done
    harness import ./*.json
    exits 0 "$FAST" best --json
    holds 'map(.shape.size_x) | sort == [8192, 131072, "n*4"]'
}

@test "a file's objective is followed, and survives an export" {
    cache '.objective = "GFLOP/s"' | harness import -
    "$FAST" export --format t4 | jq 'del(.. | .harness?)' | "$FAST" import --db t4.db -
    for db in log.db t4.db; do
        exits 0 "$FAST" best --db $db --json
        holds 'map(.params.n) == [2]'
    done
    exits 0 "$FAST" best --objective time --json
    holds 'map(.params.n) == [1]'
    "$FAST" export --format kernel-tuner | jq -e '.objective == "GFLOP/s"'
}

@test "a result whose correctness is 0 is wrong, and numbers in quotes are numbers" {
    t4 1 '"2.5"' 3 | jq '.results[0].correctness = 0' >t4.json
    exits 0 harness tune --replay t4.json --json
    holds 'map([.status, .median_ms]) == [["wrong", null], ["ok", 2.5], ["ok", 3]]'
    cache '.cache[][("time", "GFLOP/s")] |= tostring' >cache.json
    exits 0 "$FAST" tune --replay cache.json --json
    holds '.[1] | .median_ms == 2 and .metrics["GFLOP/s"] == 9'
}

@test "a string that would open a comment or a quote stays text in a header" {
    cache '.tune_params_keys = ["a", "b", "n"] | .cache[] += {a: "x /* y", b: "it\u0027s"}' | "$FAST" import -
    exits 0 harness best --format header
    [ "$(echo a b n | cc -E -P -include out -x c - | tail -n 1)" = "\"x /* y\" \"it's\" 1" ]
}
