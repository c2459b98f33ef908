# Nothing is lost: kills, many writers, a full disk, migrations and merges.
load ../common
load ../logs

@test "after kill -9 the log is sound, has every printed row, and resumes" {
    kill_sweeps 6
}

@test "eight processes create and write one log at once" {
    pids=()
    for n in 1 2 3 4 5 6 7 8; do
        "$FAST" --variant v0.7 --seed "$n" --spectra "$(seq -s, 1 5)" --sample-seconds 0.0001 --json >"printed.$n.jsonl" 3>&- &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    log_holds printed.*.jsonl
    [ "$(rows)" -eq 40 ]
    [ "$(sqlite3 log.db 'SELECT count(finished_at) FROM runs')" -eq 8 ]
}

# limited KIB COMMAND...: no file may grow beyond that, as on a full disk.
limited() {
    (ulimit -f "$1" && "${@:2}")
}

@test "a full disk is a clear error, and the sweep resumes" {
    # These points are declined at once. A compiler's own files would meet the limit first.
    sweep=("$FAST" --variant v0.7 --device cpu --spectra "$(seq -s, 1 30)" --json)
    exits 3 limited 600 "${sweep[@]}"
    grep 'is full; free some space' err
    [ -s out ]
    log_holds out
    exits 2 "${sweep[@]}"
    grep resuming err
    [ "$(rows)" -eq 30 ]
    HARNESS_DB=large.db fill_log 2000 100 5 5
    refuses 3 'is full' limited 600 harness import large.db
    [ "$(rows)" -eq 30 ]
}

@test "a stored log of each version is read, after a backup if it is older" {
    harness import /dev/null --db new.db
    current=$(sqlite3 new.db 'PRAGMA user_version')
    for version in $(seq "$current"); do
        sqlite3 "$version.db" <"$ROOT/tests/logs/version-$version.sql"
        sqlite3 "$version.db" .dump >before
        harness export --db "$version.db" | cmp - "$ROOT/tests/logs/version-$version.jsonl"
        diff <(sqlite3 "$version.db" .schema 'PRAGMA user_version' | sort) <(sqlite3 new.db .schema 'PRAGMA user_version' | sort)
        [ "$version" = "$current" ] || sqlite3 "$version.db.v$version.bak" .dump | cmp - before
        harness history --variant v0.7 --db "$version.db" | grep 'by commit'
        harness import "$ROOT/tests/logs/version-$version.jsonl" --db "imported-$version.db"
        harness export --db "imported-$version.db" | cmp - "$ROOT/tests/logs/version-$version.jsonl"
    done
}

@test "an old log stays as it is when it is imported, protected, or cannot be backed up" {
    sqlite3 old.db <"$ROOT/tests/logs/version-1.sql"
    cp old.db before
    harness import old.db
    [ "$(rows)" -eq 3 ]
    mkdir old.db-backup
    refuses 3 'cannot back up' harness table --db old.db
    chmod a-w old.db
    harness table --db old.db | grep '^| v0.7'
    cmp old.db before
    [ ! -e old.db.v1.bak ]
}

@test "logs merge in any order, once, and wholly or not at all" {
    { made_run r1 a c 01 | jq -c 'del(.finished_at)' && made_row r1 c 01 v0.1 1 1; } | harness import - --db a.db
    { made_run r1 a c 01 && made_row r1 c 01 v0.1 1 1 && made_row r1 c 01 v0.1 2 1; } | harness import - --db b.db
    cp b.db newer.db
    sqlite3 newer.db 'PRAGMA user_version = 999'
    refuses 2 'nothing was imported from newer.db' harness import a.db newer.db
    head -c 5000 b.db >cut.db
    refuses 2 'damaged' harness import a.db cut.db
    [ -z "$(harness export)" ]
    harness import a.db b.db
    exits 0 harness import b.db a.db log.db --json
    holds '.[0].added == 0'
    harness export | cmp - <(harness export --db b.db)
}

@test "a log that was given a rollback journal keeps it" {
    harness import /dev/null
    sqlite3 log.db 'PRAGMA journal_mode = DELETE'
    harness --variant v0.7 "${SMALL[@]}" --spectra 1,2
    [ "$(sqlite3 log.db 'PRAGMA journal_mode')" = delete ]
}

@test "export needs no more memory for a larger log" {
    fill_log 20000 1000 25 10
    (ulimit -d 16000 && "$FAST" export) | wc -l -c >counts
    read -r lines bytes <counts
    [ "$lines" -eq 20020 ]
    [ "$bytes" -gt 16384000 ]
}
