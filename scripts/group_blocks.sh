#!/bin/sh
# Puts each of Companion's definitions in the group that the study's verdict gives it.
#   group_blocks.sh STUDY DEFINITION...   STUDY is the output of `harness table --view study --json`
#
# A definition's category line ends with the workloads that it runs. It is "Accelerated" if the study found that
# of every one of them, at every shape that it measured, and else "Enabled".
set -eu

study=$1
shift
for definition in "$@"; do
    workloads=$(sed -n 's/^category: .* the study of: //p' "$definition")
    group=$(jq -rs --arg names "$workloads" '
        . as $rows | [$names | split(" ")[] as $name | [$rows[] | select(.workload == $name) | .verdict] | unique]
        | if unique == [["accelerated"]] then "Accelerated" else "Enabled" end' "$study")
    grep -qF "category: '[xengine]/$group'" "$definition" ||
        sed -i "s|^category: '[^']*'|category: '[xengine]/$group'|" "$definition"
done
