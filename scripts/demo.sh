#!/bin/sh
# Sweeps the X-engine's steps, prints the table and draws the plots.
# Usage: demo.sh HARNESS
set -eu

harness=$1
echo "Sweeping each step of the X-engine: every point is verified, timed and logged."
"$harness" --variant all --sweep --sample-seconds 0.02 --quiet
echo
"$harness" table
pictures=$("$harness" plot)

# The device that runs kernels is the one with a corner turn among its stages.
stages=$(echo "$pictures" | grep -e '-stages\.svg$' | xargs grep -l corner_turn | head -n 1)
echo
echo "Each step's speed:       ${stages%-stages.svg}-history.png"
echo "Where its time goes:     ${stages%.svg}.png"
echo "Block size by length:    ${stages%-stages.svg}-heatmap.png"
echo "Next: docs/tutorial.md"
