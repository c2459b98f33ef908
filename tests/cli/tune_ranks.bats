# Sweeps and searches under MPI.
load ../common

launch() {
    command -v mpirun >/dev/null || skip "there is no mpirun"
    need_device opencl:0
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    exits "$1" timeout 200 mpirun "${@:2}"
}

SEARCH=(tune "$ROOT/examples/tuning/saxpy.json" --set GROUP=64 --budget 3 --sample-seconds 0.001 --json)

@test "ranks share a sweep, and each point is logged once" {
    launch 0 -n 2 "$FAST" --variant v0.7 --set blocks_per_unit=1,2,3,4 --device opencl:0 "${SMALL[@]}" --json
    holds 'map(select(.kind == "measurement")) | length == 4 and (map(.params) | unique | length) == 4 and (map(.rank) | unique) == [0, 1]'
    [ "$(rows 'status = "ok"')" -eq 4 ]
    grep -q 'share a device' err
}

@test "a point that crashes on any rank costs only itself" {
    launch 0 -n 2 "$FAST" tune "$ROOT/tests/tuning/faults.json" --set FAULT=1,2,9 --device opencl:0 --sample-seconds 0.001 --json
    holds 'sort_by(.params.FAULT) | map(.status) == ["build_failed", "crashed", "ok", "ok"]'
    [ "$(rows)" -eq 3 ]
}

@test "a replay is printed once" {
    launch 0 -n 2 "$FAST" tune --replay "$ROOT/tests/tuning/cache.json" --json
    holds 'length == 8'
}

@test "each model of device gets a whole search and a winner of its own" {
    POCL_DEVICES=basic "$FAST" devices 2>/dev/null | grep -q '| basic' || skip "PoCL has no second kind of device"
    launch 0 -n 2 "$FAST" "${SEARCH[@]}" --device opencl:0 : -n 1 env POCL_DEVICES=basic "$FAST" "${SEARCH[@]}" --device opencl:0
    holds 'group_by(.device) | length == 2 and all(map(.kind) == ["measurement", "measurement", "measurement", "best"])'
    [ "$(harness best --json | wc -l)" -eq 2 ]
}
