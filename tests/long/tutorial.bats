# The tutorial's own commands, in a copy of the checkout.
load ../common

@test "the tutorial's commands work, and its new step reaches the table and a verdict" {
    cp -a "$ROOT"/{Makefile,make,scripts,harness,kernels,variants,reference,plots,results,examples,tests} .
    rm -rf results/results.db* plots/local
    mkdir build
    cp -a "$BUILD"/{objects,generated} build
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/docs/tutorial.md" >tutorial.sh
    exits 0 env -u BUILD -u HARNESS_DB -u MAKEFLAGS bash -e tutorial.sh
    [ "$(diff kernels/xengine/{v0.4,padded}.cu | grep -c '^>')" = 1 ]
    [ "$(diff kernels/xengine/v0.{3,4}.cu | grep '^>' | grep -vc '/\*')" = 1 ]
    grep -E '^Best.*: v0.4 .* spectra=45000 ' out
    grep -E '^\| padded .* Padded rows avoid bank conflicts .* [0-9.]+x ' out
    grep -wE 'faster|slower|same|unclear' out
    for chart in history stages heatmap; do ls plots/local/*-$chart.png; done
    sqlite3 results/results.db 'SELECT 1 FROM measurements WHERE variant = "padded" AND status = "ok"' | grep 1
}
