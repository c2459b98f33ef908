#!/bin/sh
# Makes the tables and pictures that come from the committed measurements, results/*.jsonl.
#   publish.sh HARNESS table     rewrites each generated block in the Markdown files, and Companion's groups
#   publish.sh HARNESS figures   redraws the pictures in plots/ that the Markdown files show
#   publish.sh HARNESS plots     draws those measurements and the user's own log into plots/local/
#
# A generated block lies between a line "<!-- harness ARGUMENTS -->" and a line "<!-- end -->". Where no
# command gives the table, the first line is "<!-- jq NAME FILE... -->", for the program scripts/tables/NAME.jq.
set -eu

harness=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
db=$scratch/published.db
pages=$(ls README.md results/*.md docs/*.md)

for file in results/*.jsonl; do
    [ ! -e "$file" ] || "$harness" import --db "$db" "$file" >/dev/null
done

rewrite_blocks() {
    in_block=false
    while IFS= read -r line; do
        case $line in
        "<!-- harness "*" -->")
            printf '%s\n' "$line"
            arguments=${line#<!-- harness }
            printf '%s\n' "${arguments% -->}" | xargs "$harness" --db "$db"
            in_block=true
            ;;
        "<!-- jq "*" -->")
            printf '%s\n' "$line"
            arguments=${line#<!-- jq }
            printf '%s\n' "scripts/tables/$(echo "${arguments% -->}" | sed 's/ /.jq /')" | xargs jq -L scripts/tables -rsf
            in_block=true
            ;;
        "<!-- end -->")
            printf '%s\n' "$line"
            in_block=false
            ;;
        *) $in_block || printf '%s\n' "$line" ;;
        esac
    done
}

# The workloads that a page has a picture of, or that the user has measured.
draw() {
    touch "$scratch/own.jsonl"
    "$harness" best --db "$db" --json | sed 's/.*"workload":"\([^"]*\)".*/\1/' | uniq | while IFS= read -r workload; do
        # shellcheck disable=SC2086 # the list is split into words on purpose
        if grep -qF -e "plots/$workload-" -e "\"workload\":\"$workload\"" $pages "$scratch/own.jsonl"; then
            "$harness" plot --db "$db" --workload "$workload" --output "$1"
        fi
    done
    for view in study filters; do "$harness" plot --db "$db" --view $view --output "$1"; done
}

case $2 in
table)
    for page in $pages; do
        rewrite_blocks <"$page" >"$scratch/page"
        cmp -s "$scratch/page" "$page" || cp "$scratch/page" "$page"
    done
    "$harness" table --db "$db" --view study --device H100 --json >"$scratch/study.jsonl"
    "$(dirname "$0")/group_blocks.sh" "$scratch/study.jsonl" gr-xengine/grc/*.block.yml
    ;;
figures)
    draw "$scratch/pictures" >/dev/null
    for picture in "$scratch"/pictures/*; do
        # shellcheck disable=SC2086 # the list is split into words on purpose
        if grep -qF "plots/${picture##*/}" $pages; then cp "$picture" plots/; fi
    done
    ;;
plots)
    "$harness" export >"$scratch/own.jsonl"
    "$harness" import --db "$db" "$scratch/own.jsonl" >/dev/null
    draw plots/local
    ;;
esac
