# Comparisons, of the log and live.
load ../common
load ../logs

# Block size 1 gets slower, 2 faster, 3 stays, 4 is noisy; 5 and 6 are in one run only.
two_runs() {
    {
        made_run aaaa1111 base c0ffee01 01 && made_run bbbb2222 head beef0002 02
        for size in 1 2 3 4 5; do made_row aaaa1111 c0ffee01 01 v0.1 $size 1; done
        for point in '1 1.15' '2 0.5' '3 1' '6 1'; do made_row bbbb2222 beef0002 02 v0.1 $point; done
        made_row bbbb2222 beef0002 02 v0.1 4 1.1 '.low_ms = 0.8 | .high_ms = 1.4'
    } | harness import -
}

@test "runs, tags and commits compare on the points that they share, and list the others" {
    two_runs
    for sides in 'aaaa bbbb' 'base head' 'c0ffee beef' 'last~1 tag:head'; do
        exits 0 harness diff $sides --json
        holds 'map(select(.kind == "diff") | [.ratio, .verdict]) == [[1.15, "slower"], [0.5, "faster"], [1, "same"], [1.1, "unclear"]]'
        holds 'map(select(.kind == "unshared") | [.only, (.a // .b).params.block_size]) == [["a", 5], ["b", 6]]'
    done
    exits 0 harness diff base head
    grep -E '^\| block_size=1 .* 1.150 \(1.134 to 1.166\) \| slower' out
    grep -E '^\| block_size=6 +\| not run' out
    exits 0 harness diff base head --limit 1 --json
    holds '.[0].ratio == 1.15 and .[-1].shared == 4 and length == 3'
}

@test "--fail-slower exits 1 for a slowdown or a point that broke, and 2 when nothing compares" {
    two_runs
    exits 1 harness diff base head --fail-slower 5
    grep 'over 5% slower than tag base at 1 of 4 points' err
    exits 0 harness diff base head --fail-slower 20%
    made_row bbbb2222 beef0002 03 v0.1 5 1 '.status = "wrong"' | harness import -
    exits 1 harness diff base head --fail-slower 20
    grep -E '^\| block_size=5 .* wrong' out
    refuses 2 'share no timed point' harness diff base head --fail-slower 5 --device other
    exits 2 harness diff base head --fail-slower 5 --resident
    refuses 2 'give a percentage' harness diff base head --fail-slower -1
    refuses 2 'no run, tag, commit or variant "tail"' harness diff base tail
    refuses 2 'do not compare' harness diff base v0.1
    refuses 2 'add --live' harness diff base head --set block_size=1
    made_run cccc3333 beef c 04 | harness import -
    refuses 2 'both a tag and a commit' harness diff base beef
}

@test "the scatter of repeats widens the interval, and samples stand in for a missing one" {
    for run in 'a1 a 1' 'a2 a 1.3' 'a3 a 0.8' 'b1 b 1.2' 'b2 b 0.9' 'b3 b 1.4'; do
        read -r uid tag ms <<<"$run"
        made_run "$uid" "$tag" c 01 && made_row "$uid" c 01 v0.1 1 "$ms"
        made_row "$uid" c 01 v0.2 1 "$ms" "del(.low_ms, .high_ms) | .samples_ms = [range(9) | $ms + (. - 4) / 1000]"
    done | harness import -
    exits 0 harness diff a b --fail-slower 5 --json
    holds '.[0] | .basis == "repeats" and .verdict == "unclear" and .ratio > 1.1 and .a.repeats == 3'
    exits 1 harness diff a1 b1 --variant v0.2 --fail-slower 5 --json
}

@test "a caption leaves out a shape that is empty" {
    for run in a b; do made_run "${run}1" $run c 01 && made_row "${run}1" c 01 v0.1 1 1 '.shape = {} | .pattern = "noise"'; done | "$FAST" import -
    "$FAST" diff a b | grep -Fx 'xengine, v0.1, Card, noise, block_size=1:'
}

@test "a commit's uncommitted edits are not the commit" {
    { made_row r1 c0ffee01 01 v0.1 1 1 && made_row r2 c0ffee01 02 v0.1 1 2 '.git_dirty = true | .source_hash = "x"'; } | harness import -
    exits 0 harness diff c0ffee c0ffee+ --json
    holds '.[0].ratio == 2 and .[-1].b == "commit c0ffee01+"'
}

@test "variants compare by parameters where they have the same ones, else at their fastest" {
    {
        made_row r c 01 v0.1 1 4 && made_row r c 01 v0.1 2 2
        made_row r c 01 v0.2 1 1 '.shape |= (to_entries | reverse | from_entries)'
        made_row r c 01 mine 1 3 '.params = {type: "float"}' && made_row r c 01 mine 1 1 '.params = {type: "half"}'
    } | harness import -
    exits 0 harness diff v0.1 v0.2 --json
    holds 'map(.ratio // .only // .shared) == [0.25, "a", 1]'
    exits 0 harness diff v0.1 mine --json
    holds '.[0] | .ratio == 0.5 and .a.params.block_size == 2 and .b.params.type == "half"'
}

@test "a live comparison catches more work, is logged, and can be repeated" {
    exits 1 "$FAST" diff --live v0.7 v0.7:spectra=10000 --spectra 10 --device opencl:0 --fail-slower 5 --sample-seconds 3 --json
    holds '.[0] | .verdict == "slower" and .rounds >= 8 and .ratio_low > 1 and .b.shape.spectra == 10000'
    harness show last | grep -x 'Verdict: slower'
    exits 1 harness rerun last --json
    holds '.[0].verdict == "slower" and all(.kind != "change")'
    [ "$(sqlite3 log.db 'SELECT count(*), count(rerun_of) FROM runs')" = '2|1' ]
    refuses 2 'unknown parameter "tile"' harness diff --live v0.1 v0.2 --set tile=1
    refuses 2 'not NAME=NUMBER' harness diff --live v0.1 v0.2:block_size
    refuses 2 'does not take block_size=7' harness diff --live v0.1 v0.2:block_size=7
    refuses 2 "for the harness's own use" harness worker 3>&-
}
