#!/bin/bash
# Runs suites of tests on programs that are built already, and ends with "N passed, N failed, N skipped".
# Usage: tests/run.sh BUILD_DIRECTORY SUITE...
set -uo pipefail

BUILD=$(realpath "$1")
export BUILD
shift
cd "$(dirname "$0")/.." || exit 3
report=$(mktemp)
trap 'rm -f "$report"' EXIT

export ASAN_OPTIONS=protect_shadow_gap=0:exitcode=99 # CUDA maps memory in the gap
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.supp:print_suppressions=0

# Runs a program that speaks TAP. One that fails without naming a test still counts as a failure.
tap() {
    local before
    before=$(grep -c '^not ok' "$report")
    if ! "$@" 2>&1 | grep --line-buffered -v '^1\.\.' | tee -a "$report" && [ "$(grep -c '^not ok' "$report")" = "$before" ]; then
        echo "not ok - $* failed" | tee -a "$report"
    fi
}

for suite in "$@"; do
    echo "# $suite"
    case $suite in
    unit)
        for source in tests/unit/test_*.c; do
            CMOCKA_MESSAGE_OUTPUT=TAP tap "$BUILD/sanitized/unit/$(basename "$source" .c)"
        done
        ;;
    opencl | cuda) TEST_DEVICE=$suite:0 tap bats --tap tests/device ;;
    require-cuda) "$BUILD/harness" devices | grep cuda:0 || echo "not ok - a CUDA device is present" | tee -a "$report" ;;
    *) tap bats --tap "tests/$suite" ;;
    esac
done

skipped=$(grep -ci '^\(not \)\?ok .*# skip' "$report")
passed=$(grep -vi '# skip' "$report" | grep -c '^ok ')
failed=$(grep -vi '# skip' "$report" | grep -c '^not ok ')
grep -vi '# skip' "$report" | grep '^not ok '
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
