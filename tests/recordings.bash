# shellcheck shell=bash disable=SC2154 # common.bash sets the variables
# What the tests of recordings share, after common.bash.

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
