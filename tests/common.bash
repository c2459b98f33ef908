# shellcheck shell=bash disable=SC2034,SC2154 # bats sets and reads these variables
# What every .bats file shares. Each test runs in an empty directory, with a log of its own.

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
BUILD=${BUILD:-$ROOT/build}
FAST=$BUILD/harness           # as users build it
CHECKED=$BUILD/sanitized/harness # under ASan and UBSan, and with the variants of tests/faulty
DATA=${HARNESS_TEST_DATA:-$ROOT/../shared/data}
SMALL=(--spectra 300 --sample-seconds 0.001)

setup() {
    : "${BATS_TEST_TMPDIR:=$(mktemp -d "$BATS_RUN_TMPDIR/test-XXXXXX")}" # Ubuntu 22.04's bats makes none
    cd "$BATS_TEST_TMPDIR" || return
    export HARNESS_DB=$PWD/log.db
}

harness() {
    "$CHECKED" "$@"
}

need_device() {
    "$FAST" devices 2>/dev/null | grep -q "^| $1 " || skip "there is no device $1"
}

# PoCL takes a second to compile each kernel for each shape, so there only `make test-long` tries them all.
is_thorough() {
    [[ $TEST_DEVICE == cuda* || $TEST_THOROUGH ]]
}

need_data() {
    [ -e "$DATA/$1" ] || skip "there is no $1 in \$HARNESS_TEST_DATA"
}

# exits STATUS COMMAND...: runs it into the files out and err.
exits() {
    local expected=$1 actual=0
    shift
    "$@" >out 2>err || actual=$?
    [ "$actual" -eq "$expected" ] || { echo "exit status $actual, not $expected, from: $*" && tail -n 20 out err && return 1; }
}

# refuses STATUS TEXT COMMAND...: it fails with one line that contains the text, and prints no results.
refuses() {
    local text=$2
    exits "$1" "${@:3}"
    if [ "$(wc -l <err)" -ne 1 ] || ! grep -qF -- "$text" err || [ -s out ]; then
        echo "expected one line with: $text" && cat out err && return 1
    fi
}

# holds FILTER: the jq filter is true of the array of all lines in the file out.
holds() {
    jq -es "$1" out >/dev/null || { echo "false: $1" && cut -c1-600 out | tail -n 20 && return 1; }
}

rows() {
    sqlite3 -cmd '.timeout 5000' "$HARNESS_DB" "SELECT count(*) FROM measurements WHERE ${1:-1}"
}

# lacks TEXT FILE
lacks() {
    if grep -F -- "$1" "$2"; then return 1; fi
}
