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
