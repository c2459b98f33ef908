# NVIDIA's compute-sanitizer finds nothing in the signal-processing blocks, also as their parameters change.
load ../common
load ../library

@test "memcheck is clean on the signal-processing blocks" {
    need_device cuda:0
    TEST_DEVICE=cuda:0 PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/python \
        exits 0 compute-sanitizer --error-exitcode 9 "${PYTHON:-/usr/bin/python3}" "$ROOT/tests/python/test_blocks.py"
    grep 'ERROR SUMMARY: 0 errors' out
}
