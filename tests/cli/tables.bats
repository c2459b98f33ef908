# Tables and plots, from made-up measurements.
load ../common

# row VARIANT BLOCK_SIZE SPECTRA MEDIAN_MS DAY [JQ_FILTER]
row() {
    "$FAST" list --workload xengine --json | jq -c "select(.variant == \"$1\") | {kind: \"measurement\", workload, variant, source_hash,
        device: \"Card\", shape: {antennas: 3, channels: 64, spectra: $3, bits: 4}, params: {block_size: $2}, status: \"ok\",
        median_ms: $4, measured_at: \"2020-01-0$5\", stages_ms: {copy_in: ($4 / 2), correlate: ($4 / 2)},
        bound: \"link\", share: (0.2 / $4), ceilings: {link_ms: 0.2}} | ${6:-.}"
}

@test "the history gives each step's best point against the FPGA, its parent and the ceiling" {
    { row v0.1 128 45000 2 1 && row v0.1 256 45000 1 1 && row v0.2 256 45000 0.5 1; } | harness import -
    exits 0 harness table
    grep -E '^\| Version +\| Device +\| Change +\| Spectra/sec \| vs. FPGA \| vs. parent \| Share of ceiling \|$' out
    grep -E '^\| v0.1 +\| Card .* 45.0 M \| +100% \| +\| +20% of link' out
    grep -E '^\| v0.2 +\| Card .* 90.0 M \| +200% \| +2.00x \| +40% of link' out
}

@test "a point's latest measurement counts, not its luckiest" {
    { row v0.1 256 45000 1 2 && row v0.1 256 45000 0.1 1; } | harness import -
    exits 0 harness table --json
    holds 'map(select(.kind == "table_row") | .median_ms) == [1]'
}

@test "rows of changed sources are stale, and give way to current ones" {
    { row v0.1 128 45000 0.1 2 '.source_hash = "old"' && row v0.1 256 45000 1 1 && row v0.2 256 45000 1 1 '.source_hash = "old"'; } | harness import -
    exits 0 harness table --json
    holds 'map(select(.kind == "table_row") | [.median_ms, .stale]) == [[1, false], [1, true]]'
    harness table | grep -E '^\| v0.2 .*stale'
}

@test "the A40's figures are marked as published and are not in the log" {
    exits 0 harness table
    grep -E '^\| v0.5 +\| NVIDIA A40 \(published\) .* 80.3 M \| +178%' out
    [ -z "$(harness export)" ]
}

@test "the table comes as CSV and LaTeX too, where text stays text" {
    row v0.1 256 45000 1 1 '.device = "=1+1, \"x\" \\input{a}_50% & $"' | harness import -
    harness table --format csv >table.csv
    [ "$(sqlite3 :memory: '.import --csv table.csv t' "SELECT device, rate, [shape.spectra] FROM t WHERE kind = 'table_row'")" = \
        "'"'=1+1, "x" \input{a}_50% & $|45000000|45000' ]
    exits 0 harness table --format latex
    grep -F '\textbackslash{}input\{a\}\_50\% \& \$ & ' out
    grep -F '45.0 M & 100\% &' out
    refuses 2 'unknown format' harness table --format word
}

@test "without results at the default shape, the table shows the shape measured last" {
    { row v0.1 256 2000 1 2 && row v0.1 256 1000 1 1; } | harness import -
    exits 0 harness table --json
    holds 'map(select(.kind == "table_row") | .shape.spectra) == [2000]'
}

@test "all four plots are drawn, and a device's name runs nothing" {
    name='`touch hacked` \"; system \"touch hacked\" @x '"'"'\nEND_OF_DATA\n!touch hacked'
    for point in '128 1000 0.1' '256 1000 0.2' '128 45000 2' '256 45000 1'; do
        row v0.1 $point 1 ".device = \"$name\" | .stages_ms[\"$name\"] = 0.1"
    done | harness import -
    LC_ALL=C exits 0 harness plot -o pictures
    [ ! -s err ]
    for chart in history stages heatmap length; do
        grep -qF '`touch hacked`' pictures/*-$chart.svg
        head -c 4 pictures/*-$chart.png | grep -q PNG
    done
    grep -q 'FPGA: 45.0' pictures/*-history.svg
    grep -q 'Link.*: 225' pictures/*-history.svg
    [ ! -e hacked ]
}

@test "without gnuplot, plot says what to install and leaves no file" {
    row v0.1 128 45000 2 1 | harness import -
    refuses 3 'install it' env PATH=/nonexistent "$CHECKED" plot -o pictures
    [ -z "$(ls pictures)" ]
}

@test "the committed tables are what the committed measurements give" {
    mkdir copy
    cp -r "$ROOT"/{README.md,results,docs,scripts,gr-xengine} copy
    (cd copy && "$ROOT/scripts/publish.sh" "$FAST" table)
    for page in README.md results/PERFORMANCE.md docs gr-xengine; do
        diff -r "$ROOT/$page" "copy/$page"
    done
}

@test "on a slow device no figure reads as zero, and far lines do not flatten the history" {
    row v0.1 128 45000 450 1 '.resident_ms = 400 | .input_bytes = 8640000' | harness import -
    exits 0 harness table
    grep -E '^\| v0.1 .* 100.0 k \| +0.22% ' out
    exits 0 harness table --view resident
    grep -F ' 0.022 |' out
    exits 0 harness plot -o pictures
    grep -q 'FPGA: 45000, off the scale' pictures/*-history.svg
}

@test "times on other patterns are kept apart, and never displace those on the usual one" {
    load ../logs
    {
        made_row a c 01 v0.1 64 2 '.pattern = "noise"' && made_row a c 01 v0.1 128 3 '.pattern = "noise"'
        made_row b c 02 v0.1 64 1 '.pattern = "zeros"' && made_row b c 02 v0.1 128 0.5 '.pattern = "zeros"'
    } | harness import -
    exits 0 harness best --json
    holds 'map([.pattern, .median_ms]) == [["noise", 2], ["zeros", 0.5]]'
    harness best | grep -E 'zeros +\| block_size=128'
    [ "$(harness best --format flags)" = -DBLOCK_SIZE=64 ]
    [ "$(harness best --format flags --pattern zeros)" = -DBLOCK_SIZE=128 ]
    for command in table 'table --view stages' 'explain v0.1'; do
        exits 0 harness $command --json
        holds '.[0].median_ms == 2'
    done
}

@test "the gain over the best peer counts every stage, and the kernel alone is labelled" {
    peer='.device = "NVIDIA H100 80GB HBM3" | .shape = {antennas: 64, channels: 1024, spectra: 8192, bits: 4}'
    {
        row v0.10 0 1 10 1 "$peer | .resident_ms = 0.575 | .resident_stages_ms = {corner_turn: 0.375, correlate: 0.2}"
        row v0.9 0 1 10 1 "$peer | .shape.layout = \"time,channel,input\" | .resident_ms = 0.25 | .resident_stages_ms = {correlate: 0.25}"
    } | harness import -
    exits 0 harness table --view peers
    grep -E '^\| Shape +\| Version +\| All stages \| vs. best TCC \|.* Kernel only \|' out
    grep -E '^\| antennas=64 .* bits=4 +\| v0.10 +\| +0.5750 \| +1.00x \|.* 0.2000 \|' out
    exits 0 harness table --view peers --layout time,channel,input --json
    holds 'map(select(.kind == "table_row") | [.variant, .vs_peer]) == [["v0.9", 2.3]]'
    exits 0 harness plot --output plots
    grep -F 'layout=time,channel,input' plots/*-peers.svg
}
