#!/bin/bash
# Runs an older architecture's code, with that card's shared memory, on cuda:0, against the reference: every
# variant that has kernels, on each awkward shape. It prints a line for each variant as that ends.
# Usage: tests/older_card.sh HARNESS ARCHITECTURE [WORKLOAD[/VARIANT]...]
set -uo pipefail
export HARNESS=$1 HARNESS_CUDA_ARCH=$2
shift 2
report=$(mktemp)
trap 'rm -f "$report"' EXIT

compare() {
    local pattern
    pattern=$("$HARNESS" list --workload "$1" | awk -F '[ ,]+' '$2 == "patterns" { print $3 }')
    "$HARNESS" compare --workload "$1" "$2" --pattern "$pattern" --device cuda:0 --json | jq -rs --arg name "$1 $2" '
        (map(.status) | group_by(.) | map("\(length) \(.[0])") | join(", ")) as $counts
        | map(select(.status != "ok")) as $others
        | if length > 0 and ($others | all(.status == "unsupported")) then "ok" else "not ok" end
        + " - \($name) on \(.[0].device): \($counts)" + ($others | map("; " + .message[:120]) | unique | add // "")'
}
export -f compare

# cuBLAS, CUB and the like choose their own code, whatever the architecture.
# shellcheck disable=SC2016 # the inner shell expands it
"$HARNESS" list --json | jq -r --args 'select(.kind == "variant" and (.backends | index("cuda"))
    and ($ARGS.positional == [] or IN(.workload, "\(.workload)/\(.variant)"; $ARGS.positional[])) and (.variant | test("^v[0-9]|hybrid")))
    | "\(.workload) \(.variant)"' "$@" | xargs -L 1 -P "$(nproc)" bash -c 'compare "$@"' _ |
    tee "$report"
grep -q '^ok' "$report" && ! grep -q '^not ok' "$report"
