# Runs: history, show, rerun, and the sources that the log keeps.
load ../common
load ../logs

measure() {
    "$FAST" --variant v0.7 "${SMALL[@]}" "$@"
}

# Three runs on three days. The last is on another device and, like a user's own kernel, of an unknown workload.
three_runs() {
    {
        made_run aaaa1111 base c0ffee01 01 && made_row aaaa1111 c0ffee01 01 v0.1 128 2 && made_row aaaa1111 c0ffee01 01 v0.1 256 1
        made_run aaaa2222 head beef0002 02 && made_row aaaa2222 beef0002 02 v0.1 256 1.5 && made_row aaaa2222 beef0002 02 v0.2 256 1
        made_run bbbb3333 mine beef0002 03
        made_row bbbb3333 beef0002 03 gemm 1 7 '.workload = "mine" | .device = "Other" | .shape = {} | .params = {type: "half", alpha: 0.5}'
    } | harness import -
}

lists() {
    exits 0 harness history --json "${@:2}"
    holds "map(select(.kind == \"run\") | .tag) == $1"
}

@test "history lists runs newest first, and filters them" {
    three_runs
    lists '["mine", "head", "base"]'
    holds '.[1].totals == {measurements: 2, ok: 2, workloads: ["xengine"], variants: ["v0.1", "v0.2"], devices: ["Card"]}'
    lists '["mine"]' --workload mine
    lists '["mine", "head"]' --variant v0.2,gemm
    lists '["mine"]' --device oth
    lists '["base"]' --tag base
    lists '["mine", "head"]' --commit beef
    lists '["head"]' --since 2020-01-02 --until 2020-01-02
    lists '["mine"]' --limit 1
    lists '[]' --spectra 7
    lists '[]' --tag "' OR 1 = 1 --"
    refuses 2 'give a UTC date' harness history --since 2/1/2020
    refuses 2 'give a UTC date' harness history --until 2020-13-01
}

@test "a variant's history gives each commit's fastest point, by its latest measurement" {
    three_runs
    { made_row x beef0002 04 v0.1 256 1.6 && made_row y beef0002 05 v0.1 256 0.5 '.git_dirty = true'; } | harness import -
    exits 0 harness history --variant v0.1 --json
    holds 'map(select(.kind == "commit") | [.git_commit, .median_ms, .ratio, .verdict]) ==
        [["c0ffee01", 1, null, null], ["beef0002", 1.6, 1.6, "slower"], ["beef0002", 0.5, 0.3125, "faster"]]'
    harness history --variant v0.1 | grep -E '^\| beef0002\+ .* 0.5000 .*faster'
    harness history --variant gemm | grep -F 'type=half alpha=0.5'
}

@test "show finds a run by id, tag, position or measurement" {
    three_runs
    for name in aaaa2222 aaaa2 head last~1 "$(sqlite3 log.db "SELECT uid FROM measurements WHERE variant = 'v0.2'")"; do
        exits 0 harness show "$name" --json
        holds '.[0].uid == "aaaa2222" and map(.kind) == ["run", "measurement", "measurement"]'
    done
    harness show mine | grep -F 'type=half alpha=0.5'
    refuses 2 'several ids begin with aaaa' harness show aaaa
    refuses 2 'has no run "last~3"' harness show last~3
    refuses 2 'has no run ""' harness show ''
    refuses 2 "does not have this run's sources" harness show base --sources
}

@test "a run keeps its tag, note, command and sources, and each source once" {
    note=$'it\'s "quoted"; DROP TABLE runs; -- `x` é'
    measure --tag first --note "$note" >printed
    exits 0 harness show "$(sed -n 's/^Logged as run //p' printed)"
    grep -Fx "Note: $note" out
    eval "words=($(sed -n 's/^Command: //p' out))"
    [ "${words[-1]}" = "$note" ]
    harness export | grep '^{"kind":"source' >before
    measure --spectra 200
    harness export | grep '^{"kind":"source' | cmp - before
    harness export | harness import - --db copy.db
    harness show first --sources --json --db copy.db | jq -j 'select(.path == "kernels/xengine/words.h") | .text' | cmp - "$ROOT/kernels/xengine/words.h"
    sed 's/block_size/block_s_ze/' before >forged
    refuses 2 'does not have its "uid" as hash' harness import forged --db third.db
}

@test "rerun repeats a run without its file, and says what differs" {
    echo '{"variants": "v0.7", "shape": {"spectra": [20, 30]}, "seed": 9, "sample_seconds": 0.001}' >e.json
    "$FAST" run e.json --tag first
    rm e.json
    harness rerun first --dry-run | grep 'nothing differs'
    [ "$(rows)" -eq 2 ]
    sqlite3 log.db "UPDATE measurements SET driver = 'old driver', flags = '-O0'"
    LC_ALL=C sed 's/byte permutes and dp4a",/byte permutes and DP4A",/' "$CHECKED" >edited
    chmod +x edited
    exits 0 ./edited rerun first --json
    holds 'map(select(.kind == "measurement") | [.shape.spectra, .seed]) == [[20, 9], [30, 9]]'
    holds 'map(select(.kind == "change") | .what) == ["driver", "flags", "source"]'
    holds 'map(select(.what == "source"))[0].diff | test("\n-.*and dp4a.*\n\\+.*and DP4A")'
    holds '.[-1].shared == 2'
    harness show last --sources | grep 'and DP4A'
    exits 0 harness history --json
    holds '.[0].rerun_of == .[1].uid and .[0].tag == null'
}

@test "rerun refuses what it cannot repeat" {
    { made_run r1 t c 01 | jq -c '.command = ["export"]' && made_row r2 c 02 v0.1 1 1; } | harness import -
    refuses 2 'does not measure' harness rerun r1
    refuses 2 'not its command' harness rerun r2
}

@test "the views answer in SQL, and edits in SQL reach the tables" {
    three_runs
    [ "$(sqlite3 log.db "SELECT group_concat(tag || median_ms) FROM (SELECT * FROM latest WHERE variant = 'v0.1' ORDER BY id)")" = base2.0,head1.5 ]
    [ "$(sqlite3 log.db "SELECT median_ms FROM fastest WHERE variant = 'v0.1'")" = 1.5 ]
    [ "$(sqlite3 log.db "SELECT value FROM parameters WHERE name = 'type'")" = half ]
    sqlite3 log.db "DELETE FROM measurements WHERE run = 'aaaa2222'; UPDATE measurements SET median_ms = 3 * median_ms"
    exits 0 harness table --json
    holds 'map(select(.kind == "table_row") | [.variant, .median_ms]) == [["v0.1", 3]]'
}

@test "explain names the ceiling that binds, the distance to it, and the parameters by weight" {
    figures='.bound = "link" | .share = 0.8 / .median_ms | .resident_ms = 0.5 | .resident_bound = "memory" | .resident_share = 0.1'
    for point in '128 "a" 1' '128 "b" 1.001' '256 "a" 2' '256 "b" 3'; do
        read -r size layout ms <<<"$point"
        made_row r c 01 v0.1 "$size" "$ms" ".params = {a_layout: $layout, block_size: $size, fixed: 1} | $figures"
    done | harness import -
    exits 0 harness explain v0.1
    grep -F 'Pipeline: 1 ms. Bound by link: it is at 80% of that ceiling (0.8 ms), so at most 1.25x' out
    grep -E 'Resident: .*memory.* 10.0x away' out
    exits 0 harness explain v0.1 --json
    holds '.[0].parameters | map([.name, .best, .ratio, .verdict]) == [["block_size", 128, 2, "slower"], ["a_layout", "a", 1.001, "same"]]'
    refuses 2 'no such measurement of v0.2' harness explain v0.2
}
