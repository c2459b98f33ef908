# The log: export, import, and logs that cannot be used.
load ../common

measure() {
    harness --variant reference "${SMALL[@]}" "$@"
}

@test "export and import round-trip, and importing twice adds nothing" {
    measure --channels 1,2 --json >printed
    harness export >first
    harness import first --db copy.db
    exits 0 harness import first printed --db copy.db --json
    holds '.[0] | .added == 0 and .present == 4'
    harness export --db copy.db | cmp - first
    diff <(jq -S 'select(.kind == "measurement")' printed) <(jq -S 'select(.kind == "measurement")' first)
}

@test "import keeps members that it does not know, and text stays text" {
    cat >in.jsonl <<'JSON'
{"kind":"measurement","workload":"xengine","variant":"v0.1","device":"'); DROP TABLE runs; --","shape":{"spectra":5},"params":{},"status":"ok","median_ms":2,"lab":{"room":7},"extra":1,"id":3}
JSON
    harness import in.jsonl
    harness import - <in.jsonl
    diff <(harness export | jq -S 'del(.uid)') <(jq -S . in.jsonl)
}

@test "a bad line imports nothing" {
    measure --json >good
    { cat good && echo '{"kind":"measurement","workload":"xengine"}'; } >bad
    refuses 2 'bad:2: a measurement needs' harness import good bad --db other.db
    head -c 100 good >cut
    refuses 2 'cut:1: not a JSON object' harness import cut --db other.db
    jq -c '.median_ms = 0' good >zero
    refuses 2 'above 0' harness import zero --db other.db
    [ -z "$(harness export --db other.db)" ]
}

@test "reading a log that does not exist does not create it" {
    exits 0 harness export
    [ ! -s out ]
    [ ! -e log.db ]
}

@test "a file that is not a log is refused untouched" {
    seq 1000 >log.db
    refuses 2 'not a database' measure
    refuses 2 'not a database' harness table
    seq 1000 | cmp - log.db
    sqlite3 other.db 'CREATE TABLE friends (name)'
    cp other.db before
    refuses 2 "another program's database" measure --db other.db
    cmp other.db before
}

@test "a log from a newer version is refused untouched" {
    measure
    sqlite3 log.db 'PRAGMA user_version = 999'
    cp log.db before
    refuses 2 'use a newer harness' measure
    cmp log.db before
}

@test "a read-only log can be read and not written" {
    measure
    chmod a-w log.db
    refuses 2 'read-only' measure
    exits 0 harness export
    holds 'map(.kind) | contains(["measurement"])'
}

@test "a locked log is an error, and loses nothing" {
    measure
    mkfifo commands
    sqlite3 log.db <commands 3>&- &
    exec 8>commands
    printf 'BEGIN IMMEDIATE;\n.shell touch locked\n' >&8
    timeout 20 sh -c 'until [ -e locked ]; do sleep 0.05; done'
    refuses 3 'locked by another program' measure
    exec 8>&-
    wait
    [ "$(rows)" -eq 1 ]
}

@test "outside a checkout the log is under XDG_DATA_HOME" {
    cp "$FAST" harness
    HARNESS_DB='' XDG_DATA_HOME=$PWD/data ./harness --variant reference "${SMALL[@]}"
    [ -s data/harness/results.db ]
}
