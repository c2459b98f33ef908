#!/bin/bash
# Runs the commands of experiments/published.txt, and rewrites the files of results/ that they feed.
# Usage, at the top of the checkout: measure.sh HARNESS [PATTERN]     only the files whose names match PATTERN
#
# What has finished is kept beside HARNESS, so the same command goes on after an interruption or a failure.
# A new build starts again.
set -euo pipefail

harness=$(realpath "$1")
pattern=${2:-}
state=${harness%/*}/measure/$(sha256sum <"$harness" | cut -c1-16)
export PATH=${harness%/*}:$PATH

lines() {
    grep -v '^#\|^$' experiments/published.txt
}

# The directory that a ladder was run from is no use to anyone else.
export_log() {
    harness export | sed '/^{"kind":"run"/s/"directory":"[^"]*",//'
}

# add_origin FILE...: each line gets the build's commit and, if it names a built-in variant, the hash of its sources.
add_origin() {
    local row
    row=$(harness run --variant cpu --spectra 1 --samples 1 --json --db "$state/origin.db") &&
        jq -c --argjson row "$row" --slurpfile variants <(harness list --json) '
            . as $line | . + ($row | {git_commit, git_dirty})
            + ([$variants[] | select(.source_hash and .workload == $line.workload and .variant == $line.variant) | {source_hash}] | add)' "$@"
}

# A file directly in results/ is the export of a log. Any other holds the JSON lines that its commands print.
measure() {
    local file=$1 folder=$state/$1 outputs=() name command
    mkdir -p "$folder" "${file%/*}"
    export HARNESS_DB=$folder/log.db
    while read -r name command; do
        [ "$name" = "$file" ] || continue
        outputs+=("$folder/$(sha256sum <<<"$command" | cut -c1-16)")
        [ ! -e "${outputs[-1]}" ] || continue
        echo "[$SECONDS s] $command" >&2
        bash -o pipefail -c "$command" </dev/null >"$folder/output" && mv "$folder/output" "${outputs[-1]}" || return
    done < <(lines)
    if [ "${file%/*}" = results ]; then export_log; else add_origin "${outputs[@]}"; fi >"$folder/result" &&
        [ -s "$folder/result" ] && cp "$folder/result" "$file"
}

files=$(lines | awk '!seen[$1]++ { print $1 }' | grep -E -- "$pattern") ||
    { echo "measure: no file of experiments/published.txt matches $pattern" >&2 && exit 2; }
failed=()
for file in $files; do
    measure "$file" || failed+=("$file")
done
[ ${#failed[@]} -eq 0 ] || { echo "measure: a command failed or gave nothing, so these are unchanged: ${failed[*]}" >&2 && exit 3; }
