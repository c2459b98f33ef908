# shellcheck shell=bash
# Programs that use libxengine as it was built.

export LD_LIBRARY_PATH=$BUILD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# $PYTHON may name one that has CuPy and PyTorch.
python() {
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/python "${PYTHON:-/usr/bin/python3}" "$@"
}

# build_old_program LIBRARY_DIRECTORY
build_old_program() {
    cc -O2 "$ROOT/tests/first_release/program.c" -L "$1" -lxengine -o old_program
}
