# The report, in a browser where there is one.
load ../common
load ../logs

NASTY='</td></pre><img src=x onerror=\"document.title=1337\"><script>document.title=1337</script>`touch hacked`'

make_report() {
    {
        made_run r1 t c0ffee01 01 | jq -c ".tag = \"$NASTY\" | .note = \"$NASTY\" | .command = [\"$NASTY\"]"
        made_row r1 c0ffee01 01 v0.1 128 0.02 && made_row r1 c0ffee01 01 v0.2 128 5 && made_row r1 c0ffee01 01 v0.3 128 1
        made_row r1 c0ffee01 01 v0.1 128 3 ".device = \"$NASTY\""
        made_row r2 c0ffee02 02 v0.1 128 4 ".device = \"$NASTY\" | .git_commit = \"\`touch hacked\`\""
        made_row r1 c0ffee01 01 gemm 1 7 ".workload = \"$NASTY\" | .shape = {} | .params = {type: \"$NASTY\", alpha: 0.5}"
    } | harness import -
    exits 0 harness report -o report.html
}

@test "the page has its parts and needs no other file" {
    make_report
    [ ! -s err ]
    for part in 'Devices side by side' 'History by commit' 'v0.4 to v0.5' Provenance 'alpha=0.5' '<ins>+.*is_pinned = true'; do
        grep -q -- "$part" report.html
    done
    [ "$(grep -c '<img alt=.* src="data:image/svg+xml;base64,' report.html)" -ge 3 ]
    [ "$(grep -oE '<[^>]* (src|href)=.{5}' report.html | grep -cvE '="(data|#)')" -eq 0 ]
    lacks '<script>document' report.html
    [ ! -e hacked ]
}

@test "in a browser its tables sort and filter, its figures load, and names stay text" {
    browser=$(command -v chromium || command -v chromium-browser) || skip "there is no Chromium"
    "$browser" --version || skip "Chromium does not start"
    make_report
    cat >>report.html <<'HTML'
<script>
addEventListener("load", () => {
    const table = document.querySelector("table"), input = document.querySelector("input");
    const filter = (text) => { input.value = text; input.dispatchEvent(new Event("input")); };
    const shown = () => [...table.tBodies[0].rows].filter((row) => row.offsetHeight).map((row) => row.cells[0].textContent);
    const rate = [...table.tHead.rows[0].cells].find((cell) => cell.textContent === "Spectra/sec");
    filter("CARD");
    const result = { filtered: shown(), up: (rate.click(), shown()), down: (rate.click(), shown()), title: document.title,
        broken: [...document.images].filter((image) => !image.naturalWidth).length,
        is_text: [...document.querySelectorAll("td")].some((cell) => cell.textContent.startsWith("</td></pre><img")) };
    document.body.textContent = "\nRESULT " + JSON.stringify(result) + "\n";
});
</script>
HTML
    timeout 120 "$browser" --headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/report.html" 2>err 3>&- | sed -n 's/^RESULT //p' >out
    holds '.[0] == {filtered: ["v0.1", "v0.2", "v0.3"], up: ["v0.2", "v0.3", "v0.1"], down: ["v0.1", "v0.3", "v0.2"],
        title: "Kernel performance report", broken: 0, is_text: true}'
}

@test "without gnuplot the page says so, and it never replaces a log" {
    made_row r c 01 v0.1 128 1 | harness import -
    exits 0 env PATH=/nonexistent "$CHECKED" report
    grep 'Figures are missing' report.html
    refuses 2 'is a database' harness report -o log.db
    [ "$(rows)" -eq 1 ]
    exits 0 harness report -o - --db empty.db
    grep 'no such measurement' out
}
