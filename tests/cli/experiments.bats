# Experiment files and sweeps.
load ../common

@test "a sweep covers 3 block sizes by 3 lengths and names the best" {
    exits 0 "$FAST" --variant v0.4 --sweep --sample-seconds 0.001 --json
    holds 'map(select(.kind == "measurement" and .status == "ok") | [.params.block_size, .shape.spectra]) | unique | length == 9'
    holds '.[-1].kind == "best" and .[-1].shape == max_by(.items).shape'
    holds '.[-1] | .rounds >= 8 and ([.params, .rivals[].params] | unique | length == 3) and .tied == any(.rivals[]; .verdict != "slower")'
    [ "$(rows)" -eq 9 ]
}

@test "a file with a byte-order mark and CRLF loads, and options overrule it" {
    printf '\xEF\xBB\xBF{\r\n"variants": ["reference"],\r\n"shape": [{"spectra": [5, 6]}, {"antennas": 2, "spectra": 7}],\r\n"seed": 4\r\n}\r\n' >e.json
    exits 0 harness run e.json --channels 3 --sample-seconds 0.001 --json
    holds 'map(select(.kind == "measurement") | [.shape.antennas, .shape.channels, .shape.spectra, .seed]) == [[3,3,5,4], [3,3,6,4], [2,3,7,4]]'
}

@test "mistakes are given with their line and column" {
    printf '{\n  "description": "a \\"sweap\\": {",\n  "sweap": true\n}' >e.json
    refuses 2 'e.json:3:3: unknown key "sweap"' harness run e.json
    printf '{"shape": [{"spectra": [1, 2]},\n {"spectre": 1}]}' >e.json
    refuses 2 'e.json:2:3: the shape of xengine has no "spectre"' harness run e.json
    printf '{"variants": ["v0.1",\n"v0.0"]}' >e.json
    refuses 2 'e.json:2:1: unknown variant' harness run e.json
    printf '{"seed": 1,\n"seed": 2}' >e.json
    refuses 2 'e.json:2:1: the key "seed" appears twice' harness run e.json
    printf '{"seed": 1,\n\n"sweep" true}' >e.json
    refuses 2 'e.json:3:' harness run e.json
}

@test "files that are no experiment are refused" {
    : >empty.json
    refuses 2 'not valid JSON' harness run empty.json
    echo '[1]' >list.json
    refuses 2 'must be a JSON object' harness run list.json
    echo '{"shape": {"spectra": []}}' >none.json
    refuses 2 'has 0 values' harness run none.json
    refuses 2 'cannot read' harness run missing.json
    refuses 2 'is a directory' harness run .
}

@test "the shipped experiments load" {
    for experiment in "$ROOT"/experiments/*.json; do
        exits 0 harness run "$experiment" --dry-run --json
        holds '.[0].points > 0'
    done
}

# Starts a sweep of two points, and kills it while the second waits at the gate.
interrupt() {
    SWEEP=(--variant faulty --set fault=0,11 --json "${SMALL[@]}")
    touch gate
    "$CHECKED" "${SWEEP[@]}" >first 3>&- &
    sweep=$!
    timeout 120 sh -c 'until [ -s first ]; do sleep 0.05; done'
    worker=$(tr -d ' ' <"/proc/$sweep/task/$sweep/children")
    kill -9 $sweep
    wait $sweep || true
    timeout 10 sh -c "while grep -qs '^State:.[^Z]' /proc/$worker/status; do sleep 0.05; done"
    rm gate
}

@test "an interrupted sweep resumes, and a finished one measures again" {
    interrupt
    exits 0 harness "${SWEEP[@]}"
    holds 'map(select(.kind == "measurement") | .params.fault) == [11]'
    [ "$(rows)" -eq 2 ]
    exits 0 harness "${SWEEP[@]}"
    [ "$(rows)" -eq 4 ]
}

@test "each of several interrupted sweeps resumes one" {
    sweep=("$FAST" --variant reference --spectra 1,2 --sample-seconds 0.001)
    for _ in 1 2 3 4 5 6 7 8; do "${sweep[@]}" >out; done
    sqlite3 log.db "UPDATE runs SET finished_at = NULL; DELETE FROM measurements WHERE json_extract(shape, '$.spectra') = 2"
    pids=()
    for n in 1 2 3 4; do "${sweep[@]}" >"out.$n" & pids+=($!); done
    wait "${pids[@]}"
    for _ in 5 6 7 8; do "${sweep[@]}" >out; done
    [ "$(sqlite3 log.db 'SELECT count(*), count(finished_at) FROM runs')" = '8|8' ]
    [ "$(rows)" -eq 16 ]
}

@test "--fresh starts again" {
    interrupt
    exits 0 harness "${SWEEP[@]}" --fresh
    [ "$(rows)" -eq 3 ]
    exits 0 harness "${SWEEP[@]}"
    [ "$(rows)" -eq 5 ]
}

@test "a sweep whose source changed starts again" {
    interrupt
    LC_ALL=C sed 's/Runs after a right correlation/Runs after a RIGHT correlation/' "$CHECKED" >edited
    chmod +x edited
    exits 0 ./edited "${SWEEP[@]}"
    [ "$(rows)" -eq 3 ]
    [ "$(sqlite3 log.db 'SELECT count(DISTINCT source_hash) FROM measurements')" -eq 2 ]
}

@test "a sweep's winners are all at one shape, the largest that each variant ran" {
    exits 0 harness --variant v0.4,cpu --antennas 3,4 --spectra 900,30 --sample-seconds 0.001 --json
    holds 'map(select(.kind == "best") | [.variant, .shape.antennas, .shape.spectra]) == [["v0.4", 3, 900], ["cpu", 3, 900]]'
}

@test "--quiet shows progress and no sound point" {
    exits 0 harness --variant cpu --spectra 100,200 --sample-seconds 0.001 --quiet
    [ "$(cut -d' ' -f1-3 out)" = "Logged as run" ]
    grep -x '2/2 points' err
    [ "$(rows)" = 2 ]
}
