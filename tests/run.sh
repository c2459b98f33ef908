#!/bin/bash
# Runs suites of tests on programs that are built already, and ends with "N passed, N failed, N skipped".
# Usage: tests/run.sh BUILD_DIRECTORY SUITE...     $TEST_JOBS files run at once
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

# run_file SUITE FILE: prints its TAP in one piece. One that fails without naming a test still counts as a failure.
run_file() {
    local output status=0
    case $1 in
    unit) output=$(CMOCKA_MESSAGE_OUTPUT=TAP "$BUILD/sanitized/unit/$(basename "$2" .c)" 2>&1) || status=$? ;;
    opencl | cuda) output=$(TEST_DEVICE=$1:0 bats --tap "$2" 2>&1) || status=$? ;;
    *) output=$(bats --tap "$2" 2>&1) || status=$? ;;
    esac
    [ $status = 0 ] || grep -vi '# skip' <<<"$output" | grep -q '^not ok' || output+=$'\n'"not ok - $2 failed"
    printf '# %s: %s, %s s\n%s\n' "$1" "$2" $SECONDS "$output" | grep -v '^1\.\.' | flock "$report" tee -a "$report"
}
export -f run_file
export report

# Files run side by side, but for those that need a card or most of the memory, or that share a build.
for suite in "$@"; do
    jobs=1
    case $suite in unit | cli | opencl) jobs=${TEST_JOBS:-$(($(nproc) < 4 ? $(nproc) : 4))} ;; esac
    case $suite in
    unit) files=(tests/unit/test_*.c) ;;
    opencl | cuda) files=(tests/device/*.bats) ;;
    require-cuda)
        "$BUILD/harness" devices | grep cuda:0 || echo "not ok - a CUDA device is present" | tee -a "$report"
        continue
        ;;
    *.bats) files=("tests/$suite") ;;
    *) files=("tests/$suite"/*.bats) ;;
    esac
    # shellcheck disable=SC2016 # the inner shell expands it
    printf '%s\n' "${files[@]}" | xargs -n 1 -P "$jobs" bash -c 'run_file "$@"' _ "$suite" ||
        echo "not ok - $suite did not end" | tee -a "$report"
done

skipped=$(grep -ci '^\(not \)\?ok .*# skip' "$report")
passed=$(grep -vi '# skip' "$report" | grep -c '^ok ')
failed=$(grep -vi '# skip' "$report" | grep -c '^not ok ')
grep -vi '# skip' "$report" | grep '^not ok '
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
