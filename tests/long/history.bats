# The log and the comparisons at full size. Each test prints its figures as JSON, after "# ".
load ../common
load ../logs

# figure OBJECT: in jq's syntax.
figure() {
    "$FAST" devices --json | jq -c "select(.id == \"cpu\") | {processor: .name} + $1" | sed 's/^/# /' >&3
}

# timed NAME COMMAND...: the middle of $RUNS (3) wall times, and its peak memory, which stays in $peak_kb.
timed() {
    for _ in $(seq "${RUNS:-3}"); do /usr/bin/time -f '%e %M' -a -o "times.$1" "${@:2}" >out 2>err; done
    read -r wall peak_kb < <(sort -n "times.$1" | sed -n "$((${RUNS:-3} / 2 + 1))p")
    figure "{log: \"${BATS_TEST_DESCRIPTION#*: }\", command: \"$1\", seconds: $wall, peak_kb: $peak_kb}"
}

questions() {
    timed table "$FAST" table
    [ "$(grep -c '| Card' out)" -eq 4 ]
    timed history "$FAST" history
    timed 'history --variant' "$FAST" history --variant v0.2
    grep -q 'by commit' out
    timed 'diff of runs' "$FAST" diff "$1" "$2"
    grep -q "^$3 shared" out
    timed 'diff of variants' "$FAST" diff v0.1 v0.2
    grep -q "^$(($3 / 4)) shared" out
}

@test "a million measurements: 1,000 runs of 1,000 points" {
    fill_log 1000000 1000 25 10
    questions t3 t900 1000
    timed 'diff of commits' "$FAST" diff "$(printf '%040d' 1)" "$(printf '%040d' 200)"
    RUNS=1 timed export sh -c '"$0" export | wc -l' "$FAST"
    [ "$(cat out)" -eq 1001000 ]
    [ "$peak_kb" -lt 32000 ]
    RUNS=1 timed 'export of one variant as CSV' sh -c '"$0" export --variant v0.1 --format csv | wc -l' "$FAST"
    [ "$(cat out)" -eq 250001 ]
    [ "$peak_kb" -lt 32000 ]
}

@test "a million measurements: 2 runs of 500,000 points" {
    fill_log 1000000 500000 125000 1
    questions t0 t1 500000
}

@test "after kill -9 at 200 moments the log is sound, has every printed row, and resumes" {
    kill_sweeps 200
    echo "# $(rows) rows logged, $(wc -l <printed.uids) printed" >&3
}

# alarms A B OPTION...: of 100 live comparisons, how many exit 1.
alarms() {
    local count=0 status
    for seed in $(seq 100); do
        status=0
        "$FAST" diff --live "$@" --fail-slower 5 --seed "$seed" --json >>rows 2>err || status=$?
        [ "$status" -le 1 ] || return 1
        count=$((count + status))
    done
    echo "$count"
}

@test "of 100 live comparisons, at most 5 accuse a variant of being slower than itself, and 90 catch 15% more work" {
    false_alarms=$(alarms v0.7 v0.7 --spectra 4000)
    caught=$(alarms v0.7 v0.7:spectra=4600 --spectra 4000)
    figure "{false_alarms: $false_alarms, caught: $caught,
        planted_ratio: $(jq -s 'map(select(.kind == "diff") | .ratio)[100:] | sort[50]' rows)}"
    [ "$false_alarms" -le 5 ]
    [ "$caught" -ge 90 ]
}

@test "the committed tables compile as LaTeX" {
    command -v pdflatex || skip "there is no pdflatex"
    "$FAST" import "$ROOT"/results/*.jsonl
    made_row r c 01 v0.1 1 1 '.device = "[a] \\undefined{ _ ^ ~ # $ % & < | >"' | "$FAST" import -
    {
        printf '%s\n' '\documentclass{article}' '\begin{document}'
        for view in history stages shapes peers; do "$FAST" table --view $view --format latex; done
        printf '%s\n' '\end{document}'
    } >tables.tex
    grep -c undefined tables.tex
    pdflatex -halt-on-error -interaction=nonstopmode -no-shell-escape tables.tex
}

@test "import needs no more memory for more lines" {
    fill_log 80000 1000 25 10
    "$FAST" export >log.jsonl
    [ "$(wc -c <log.jsonl)" -gt 65536000 ]
    (ulimit -d 64000 && "$FAST" import --db copy.db log.jsonl)
    [ "$(HARNESS_DB=copy.db rows)" -eq 80000 ]
}
