# shellcheck shell=bash
# What the tests of sdh and holo share.

doubles() {
    od -An -v -w8 -tf8 "$1"
}

# light_agrees STEM STEM TOLERANCE: amplitude * exp(i phase), at every point.
light_agrees() {
    paste <(doubles "$1_amp.dat") <(doubles "$1_phase.dat") <(doubles "$2_amp.dat") <(doubles "$2_phase.dat") |
        awk -v most="$3" '
            NF != 4 || /n/ || ($1 * cos($2) - $3 * cos($4)) ^ 2 + ($1 * sin($2) - $3 * sin($4)) ^ 2 > most ^ 2 { print; bad = 1; exit }
            END { exit bad || NR == 0 }'
}

# meets_holo_goldens TOLERANCE COMMAND...
meets_holo_goldens() {
    need_data workloads/holo
    exits 0 "${@:2}" -f "$DATA/workloads/holo" -F --output got
    light_agrees got/y0 "$DATA/workloads/holo/expected/y0" "$1"
    light_agrees got/z0_0 "$DATA/workloads/holo/expected/z0_0" "$1"
}

# counts_equal FILE: the JSON in the file out has the counts that are listed there.
counts_equal() {
    jq '.counts[]' out | cmp - "$1"
}

# on_ranks COUNT COMMAND...
on_ranks() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_NUM_THREADS=1 timeout 200 mpirun -n "$@"
}
