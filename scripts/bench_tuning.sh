#!/bin/bash
# Measures the search itself, and prints JSON lines for results/tuning/.
#   bench_tuning.sh scores SET SEEDS STRATEGIES FILE...   each strategy's scores on each recorded space
#   bench_tuning.sh wall SET JOBS STRATEGIES FILE...      the same after 60, 120 and 240 s of recorded wall time
#   bench_tuning.sh speed                                 the time to list a space and to choose a point
#   bench_tuning.sh sweep SPEC OPTION...                  the wall time of a sweep on a device, and each point's time
#   bench_tuning.sh guided SPEC STRATEGY...               the wall time of each strategy's first 40 points on a device
set -euo pipefail

export LC_ALL=C PATH=$PATH:${0%/*}/../build
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

scores() {
    for file in "${@:4}"; do
        harness score "$file" --repeats "$2" --strategy "$3" --json |
            jq -c --arg set "$1" --argjson seeds "$2" --arg space "$(basename "$file" .json.gz)" \
                'select(.curve) | {set: $set, space: $space, tuner: "harness", strategy, seeds: $seeds,
                  scores: (.curve | to_entries | map(.key += 1 | select(.key % 5 == 0) | .key |= tostring) | from_entries)}'
    done
}

wall() {
    for file in "${@:4}"; do
        harness score "$file" --budget 240s --jobs "$2" --strategy "$3" --json |
            jq -cs --arg set "$1" --argjson jobs "$2" --arg space "$(basename "$file" .json.gz)" \
                'group_by(.strategy)[] | {set: $set, space: $space, tuner: "harness", strategy: .[0].strategy, seeds: 20, jobs: $jobs,
                  compilations_a_point: .[-1].compilations_a_point, scores: (map({key: "\(.seconds)", value: .score}) | from_entries)}'
    done
}

# Seven parameters of 8 values. The conditions use the last, so every combination is tried.
list_space() {
    jq -n '{ConfigurationSpace: {
            TuningParameters: [range(7) | {Name: "p\(.)", Type: "int", Values: "range(1, 9)"}],
            Conditions: [{Expression: "32 <= p0 * p1 * p6 <= 400"}, {Expression: "(p2 * p6 + p3) % 3 != 0 or p4 > p5 + 2"}]},
        KernelSpecification: {Language: "CUDA", KernelName: "k", KernelFile: "k.cu", ProblemSize: [4096], LocalSize: {X: "p0"}}}' \
        >"$scratch/spec.json"
    local TIMEFORMAT='[%U, %S]'
    for _ in 1 2 3 4 5; do
        { time harness tune "$scratch/spec.json" --dry-run --json >"$scratch/space"; } 2>>"$scratch/times"
    done
    jq -cs '{task: "list", points: .[0].points, ms: (.[1:] | map(add * 1000 | round) | sort | .[2])}' "$scratch/space" "$scratch/times"
}

# Nine parameters, with times that follow no pattern, so that no search ends early.
choose_point() {
    jq -n '[[range(4) | [1, 2, 3, 4, 6]], [range(5) | [0, 1]]] | add | [combinations] | to_entries
        | {tune_params_keys: [range(9) | "p\(.)"], cache: map({key: (.value | map(tostring) | join(",")), value:
            ((.value | to_entries | map(.key |= "p\(.)") | from_entries) + {time: (2 + (.key * .key | sin))})}) | from_entries}' \
        >"$scratch/cache.json"
    harness score "$scratch/cache.json" --strategy model --budget 500 --repeats 5 --json |
        jq -c 'select(.curve) | {task: "choose", points: 20000, ms: .choice_ms, longest_ms: .longest_choice_ms}'
}

# sweep_once CACHES SPEC OPTION...: the whole process is timed.
sweep_once() {
    local start=$EPOCHREALTIME
    XDG_CACHE_HOME=$scratch/cache CUDA_CACHE_PATH=$scratch/cache harness tune "${@:2}" --json --db "$scratch/$1.db" >"$scratch/rows"
    jq -cs --arg caches "$1" --argjson cores "$(nproc)" --argjson wall "[$start, $EPOCHREALTIME]" '
        map(select(.kind == "measurement" and .status == "ok")) | (.[0] | {tuner: "harness", caches: $caches, device, cores: $cores,
          compiler, wall_s: (($wall[1] - $wall[0]) * 1000 | round / 1000), parameters: (.params | keys_unsorted)})
        + {times_ms: map({key: (.params | map(tostring) | join(",")), value: .median_ms}) | from_entries}' "$scratch/rows"
}

# guided SPEC STRATEGY...: the whole process is timed, with nothing compiled beforehand.
guided() {
    for strategy in "${@:2}"; do
        local start=$EPOCHREALTIME
        XDG_CACHE_HOME=$scratch/$strategy CUDA_CACHE_PATH=$scratch/$strategy \
            harness tune "$1" --strategy "$strategy" --budget 40 --json --db "$scratch/$strategy.db" >"$scratch/rows"
        jq -cs --arg strategy "$strategy" --argjson cores "$(nproc)" --argjson wall "[$start, $EPOCHREALTIME]" '
            map(select(.kind == "measurement")) | (map(select(.status == "ok")) | min_by(.median_ms)) as $best
            | ($best | {variant, device, compiler}) + {strategy: $strategy, cores: $cores, points: length,
              wall_s: (($wall[1] - $wall[0]) * 1000 | round / 1000), best_ms: $best.median_ms}' "$scratch/rows"
    done
}

case ${1:-} in
scores | wall | guided) "$@" ;;
sweep)
    sweep_once cold "${@:2}"
    sweep_once warm "${@:2}" --jobs 0
    ;;
speed)
    { list_space && choose_point; } | jq -c --arg host "$(sed -n 's/^model name\s*: //p' /proc/cpuinfo | head -n 1)" '{host: $host} + .'
    ;;
*)
    sed -n '2,/^set /s/^# //p' "$0" >&2
    exit 2
    ;;
esac
