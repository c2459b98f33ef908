#!/bin/sh
# Holds the #include lines and the linked symbols to the order in harness/layers.txt, and keeps SQL in store/.
# Usage, at the top of a tree: check_layers.sh OBJECT_DIRECTORY [OBJECT...]
set -eu

directory=$1
shift

# Prints lines "file FILE", "include FILE FILE", "defines FILE SYMBOL", "needs FILE SYMBOL" and "sql FILE".
facts() {
    code=$(find harness kernels reference variants -name '*.[ch]' -o -name '*.cu')
    # shellcheck disable=SC2086 # the list is split into words on purpose
    {
        printf 'file %s\n' $code
        grep -H '^#include "' $code | sed 's/^\([^:]*\):#include "\([^"]*\)".*/include \1 \2/'
        grep -lE 'sqlite3[_.]|"[^"]*\b(SELECT|INSERT INTO|DELETE FROM|WHERE|ORDER BY|GROUP BY) ' $code | sed 's/^/sql /'
    }
    [ $# -eq 0 ] || nm -A -P -g "$@" |
        awk -v skip=$((${#directory} + 2)) '{ print $3 == "U" ? "needs" : "defines", substr($1, skip, length($1) - skip), $2 }'
}

facts "$@" | awk '
    function folder_of(path) {
        while (!(path in layer) && sub(/\/[^\/]*$/, "", path)) {}
        return path in layer ? path : ""
    }
    function complain(text) {
        print text >"/dev/stderr"
        status = 1
    }
    function check(file, used_file, what,    from, to) {
        from = folder_of(file)
        to = folder_of(used_file)
        if (from != "" && to != "" && group[from] != group[to] && layer[to] >= layer[from])
            complain(file " uses " what ", but " to " is not below " from " in harness/layers.txt")
    }
    NR == FNR {
        for (i = 1; !/^#/ && i <= NF; i++)
            for (n = split($i, folders, "+"); n > 0; n--) {
                layer[folders[n]] = NR
                group[folders[n]] = $i
            }
        next
    }
    $1 == "file" && folder_of($2) == "" { complain($2 " is in no folder of harness/layers.txt") }
    $1 == "sql" && folder_of($2) != "harness/store" { complain($2 " has SQL, which belongs in harness/store") }
    $1 == "include" { check($2, $3, $3) }
    $1 == "defines" { home[$3] = $2 }
    $1 == "needs" { needs[$2 " " $3] }
    END {
        for (need in needs) {
            split(need, words, " ")
            check(words[1], home[words[2]], words[2])
        }
        exit status
    }' harness/layers.txt -
