#!/bin/sh
# Redraws the pictures of docs/holo.md that do not come from the log.
# Usage: holo_figures.sh HARNESS
set -eu

harness=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for points in 1 5; do
    "$harness" holo -x "$points" --object-fade 0.6 -z 65536 --images --output "$scratch"
    cp "$scratch/y0.png" "plots/holo-$points-pattern.png"
    cp "$scratch/z0_0.png" "plots/holo-$points-projection.png"
done

{
    jq -r '"is_svg = 1", "heading = \("Monte Carlo estimate with \(.variant) on \(.device)" | @json)", "$rounds << END",
        (.rounds[] | "\(.elapsed_ms) \(.measured_error) \(.standard_error // "NaN")"), "END"' results/holo/estimate.json
    cat plots/style.gp plots/estimate.gp
} >"$scratch/estimate.gp"
gnuplot "$scratch/estimate.gp" >"$scratch/estimate.svg"
cp "$scratch/estimate.svg" plots/holo-estimate.svg
