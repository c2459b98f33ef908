#!/bin/bash
# Fails if a row of results/ was measured with other sources than today's, with uncommitted edits, or at a commit
# that this history does not have; or if `make measure` does not make its file. results/peers/ has other programs' figures.
# Usage, at the top of the checkout: check_published.sh HARNESS
set -euo pipefail

mapfile -t files < <(find results -name '*.json*' ! -path 'results/peers/*' ! -path results/published.json)

unlisted() {
    for file in "${files[@]}"; do
        grep -qxF "$file" <(cut -d ' ' -f 1 experiments/published.txt) || echo "$file: experiments/published.txt has no command for it"
    done
}

# A built-in variant has a hash of its own. Each file of a user's kernel must be in examples/ as it was logged.
stale() {
    jq -rn --slurpfile variants <("$1" list --json) \
        --rawfile examples <(find examples -type f -exec sha256sum {} + | cut -c1-32) '
        ($variants | map({key: "\(.workload) \(.variant)", value: .source_hash}) | from_entries) as $built_in
        | [inputs | .file = input_filename]
        | (map(select(.kind == "source" and all(.files[]; inside($examples))) | .uid)) as $current
        | .[] | select(.kind == "measurement" or .source_hash) | "\(.workload) \(.variant)" as $name
        | select(if $built_in[$name] then .source_hash != $built_in[$name] else .source_hash | IN($current[]) | not end)
        | "\(.file): \($name) is stale"' "${files[@]}"
}

unknown_commits() {
    jq -r 'select(.kind | IN("source", "source_file") | not)
        | [input_filename, (.git_commit | select(. != "")) // "none", .git_dirty] | @tsv' "${files[@]}" | sort -u |
        while read -r file commit is_dirty; do
            [ "$is_dirty" != true ] || echo "$file: measured with uncommitted edits"
            [ ! -e .git ] || git merge-base --is-ancestor "$commit" HEAD 2>/dev/null ||
                echo "$file: commit $commit is not in this history"
        done
}

faults=$(unlisted && stale "$1" && unknown_commits)
if [ -n "$faults" ]; then
    sort -u <<<"$faults" >&2
    echo "Commit, and measure these again: make measure ONLY=FILE. A shallow clone needs git fetch --unshallow." >&2
    exit 1
fi
