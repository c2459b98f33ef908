# shellcheck shell=bash disable=SC2154 # common.bash sets these variables
# Made-up logs and hard treatment of real ones, for the quick tests and the long ones alike.

# made_run UID TAG COMMIT DAY
made_run() {
    jq -nc --arg uid "$1" --arg tag "$2" --arg commit "$3" --arg at "2020-01-$4T12:00:00.000Z" \
        '{kind: "run", uid: $uid, tag: $tag, git_commit: $commit, started_at: $at, finished_at: $at, command: ["--sweep"]}'
}

# made_row RUN COMMIT DAY VARIANT BLOCK_SIZE MEDIAN_MS [JQ_FILTER]: its interval is 1% either way.
made_row() {
    jq -nc --arg run "$1" --arg commit "$2" --arg at "2020-01-$3T12:00:00.000Z" --arg variant "$4" --argjson size "$5" --argjson ms "$6" \
        '{kind: "measurement", run: $run, git_commit: $commit, measured_at: $at, workload: "xengine", variant: $variant,
          device: "Card", shape: {antennas: 3, channels: 64, spectra: 45000, bits: 4}, params: {block_size: $size},
          status: "ok", median_ms: $ms, low_ms: ($ms * 0.99), high_ms: ($ms * 1.01)} | '"${7:-.}"
}

# fill_log ROWS RUN_ROWS SETTINGS SHAPES: runs that cycle through 4 variants by SETTINGS parameters by SHAPES lengths.
# Run n has the tag tn and the commit n / 4 in 40 digits; each row has 30 samples of each kind.
fill_log() {
    "$FAST" import /dev/null >/dev/null
    sqlite3 "$HARNESS_DB" >/dev/null <<SQL
PRAGMA cache_size = -400000;
PRAGMA synchronous = OFF;
INSERT INTO runs (uid, tag, git_commit, command, started_at)
    SELECT printf('%08x', value), 't' || value, printf('%040d', value / 4), '["--sweep"]',
        strftime('%Y-%m-%dT%H:%M:%fZ', 1600000000 + value * $2, 'unixepoch')
    FROM generate_series(0, ($1 - 1) / $2);
INSERT INTO measurements (uid, run, git_commit, git_dirty, source_hash, measured_at, workload, variant, device, backend, pattern,
        shape, params, status, median_ms, low_ms, high_ms, samples_ms, resident_samples_ms)
    SELECT printf('%032d', n), printf('%08x', n / $2), printf('%040d', n / $2 / 4), 0, printf('%032d', n % 4),
        strftime('%Y-%m-%dT%H:%M:%fZ', 1600000000 + n, 'unixepoch'), 'xengine', 'v0.' || (1 + n % 4), 'Card', 'cuda', 'noise',
        json_object('antennas', 3, 'channels', 64, 'spectra', 45000 + n / 4 / $3 % $4, 'bits', 4),
        json_object('block_size', n / 4 % $3), 'ok', ms, ms * 0.99, ms * 1.01, samples, samples
    FROM (SELECT value AS n, 1 + value * 7919 % 1009 / 1e4 AS ms FROM generate_series(0, $1 - 1)),
        (SELECT json_group_array(1.23456) AS samples FROM generate_series(1, 30));
SQL
}

# Every whole line that the files have is a measurement in the log, and the log is sound.
log_holds() {
    [ "$(sqlite3 "$HARNESS_DB" 'PRAGMA integrity_check')" = ok ]
    jq -rR 'fromjson? | select(.kind == "measurement") | .uid' "$@" | sort >printed.uids
    "$FAST" export | jq -r 'select(.kind == "measurement") | .uid' | sort >logged.uids
    [ -z "$(comm -23 printed.uids logged.uids)" ]
    [ "$(rows)" -eq "$(sqlite3 "$HARNESS_DB" 'SELECT count(*) FROM index_timings')" ]
}

# kill_sweeps COUNT: kills a sweep that many times at seeded random moments, checking the log after each. Three kills in
# four come after the first new row, where the log is being written; the others come while the log is opened or made.
kill_sweeps() {
    local sweep=("$FAST" run shapes.json --variant v0.7 --sample-seconds 0.0001 --json) kill pid status
    jq -n --argjson kills "$1" '{shape: [range(1; 200 + 10 * $kills) | {spectra: .}]}' >shapes.json
    RANDOM=1
    for ((kill = 0; kill < $1; kill++)); do
        : >"printed.$kill.jsonl"
        "${sweep[@]}" >"printed.$kill.jsonl" 2>/dev/null 3>&- &
        pid=$!
        ((kill % 4 == 0)) || timeout 120 sh -c "until [ -s printed.$kill.jsonl ]; do sleep 0.01; done"
        sleep "$(printf '0.%04d' $((RANDOM % 1500)))"
        kill -9 $pid
        status=0
        wait $pid || status=$?
        [ "$status" -eq 137 ]
        if [ -s "printed.$kill.jsonl" ]; then log_holds "printed.$kill.jsonl"; else [ "$(sqlite3 "$HARNESS_DB" 'PRAGMA integrity_check')" = ok ]; fi
    done
    log_holds printed.*.jsonl
    [ "$(sqlite3 "$HARNESS_DB" 'SELECT count(DISTINCT run), count(*) - count(DISTINCT shape) FROM measurements')" = '1|0' ]
}
