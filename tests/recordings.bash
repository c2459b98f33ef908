# shellcheck shell=bash disable=SC2154 # common.bash sets the variables
# What the tests of recordings share, after common.bash.
export OMP_WAIT_POLICY=passive # these runs have many short parallel steps, between which threads would spin

# simulate FILE OPTION...
simulate() {
    "$FAST" simulate -o "$@" >/dev/null
}

# The numbers of a .npy file of ours.
values() {
    tail -c +129 "$1" | od -An -td8 -v | xargs
}

has_shape() {
    head -c 128 "$1" | grep -aqF "'descr': '<i8', 'fortran_order': False, 'shape': $2"
}

# equals_reference FILE OPTION...: correlating it equals the plain C sum of the same simulation, given as $SHAPE.
equals_reference() {
    "$FAST" simulate -o - --format raw "${SHAPE[@]}" |
        "$FAST" correlate - --format raw "${SHAPE[@]:0:6}" --variant reference -o expected.npy "${SUMS[@]}" >/dev/null
    exits 0 harness correlate "$@" "${SUMS[@]}" -o got.npy
    cmp got.npy expected.npy
}

# with_numpy: runs the Python on standard input, in which tests/recordings.py is imported, and correlate and info
# run those commands of $TESTED, or else of the checked build.
with_numpy() {
    {
        cat <<END
from recordings import *
def correlate(*words, **rest): return run("${TESTED:-$CHECKED}", "correlate", "--device", "${DEVICE:-cpu}", *words, **rest)
def info(*words, **rest): return run("${TESTED:-$CHECKED}", "info", *words, **rest)
END
        cat
    } | PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/tests "${PYTHON:-/usr/bin/python3}" -
}

need_pyuvdata() {
    [ -e "$BUILD/venv/complete" ] || skip "pyuvdata is not installed; make test does that"
    PYTHON=$BUILD/venv/bin/python
}

launch() {
    command -v mpirun >/dev/null || skip "there is no mpirun"
    OMPI_MCA_btl=self,vader timeout 100 mpirun --allow-run-as-root --oversubscribe --bind-to none "$@"
}
