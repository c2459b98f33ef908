# What a spec can say, on $TEST_DEVICE. tests/tuning/sums.json adds 1000 numbers in two passes.
load ../common

# spec FILTER [FILTER]: writes spec.json in this device's language, with its kernel and its top level changed.
spec() {
    need_device "$TEST_DEVICE"
    cp "$ROOT"/tests/tuning/{sums.cl,faults.h} .
    local language=${TEST_DEVICE%:*}
    jq --arg language "${language/cpu/C}" ".KernelSpecification |= (.Language = \$language | $1) | ${2:-.}" \
        "$ROOT/tests/tuning/sums.json" >spec.json
}

tune() {
    exits "$1" "$FAST" tune spec.json --device "$TEST_DEVICE" --json --set "FAULT=$2" --sample-seconds 0.001 --jobs 0 "${@:3}"
}

# For what is the same on every device: PoCL takes ten times as long to compile as the C compiler does.
prefer_c() {
    [[ $TEST_DEVICE == cuda* ]] || TEST_DEVICE=cpu
}

# The first pass alone, with a grid that depends on the point.
FIRST_PASS='del(.Launches, .ReferenceArguments) | .KernelName = "add_parts" | .ProblemSize = ["PARTS"] |
    .Arguments |= (.[:3] | del(.[0].Output) | .[0].Size = "ProblemSize[0]" | .[1].Size = 1000 |
                   .[1].DataSource = "1000 - i" | .[2].FillValue = 1000)'

@test "launches share buffers and are timed as stages, and the winner is checked 64 times" {
    spec .
    tune 1 0,4 --set PARTS=4
    holds '[.[].status] == ["ok", "wrong", "ok"] and .[1].message == "total, element 0: got 500499, expected 500500"'
    holds '.[0] | .verification == "full" and (.stages_ms | keys == ["add_parts", "finish"] and all(. > 0))'
    holds '.[-1] | .kind == "best" and .checked_launches >= 64'
    prefer_c
    spec '.Launches[1].Repeat = "PARTS // 4"'
    tune 1 0
    holds '[.[].status] == ["wrong", "ok", "ok"]'
}

@test "partial sums are checked by their sum, which is given or is the reference's" {
    prefer_c
    for check in '.ReferenceArguments = [{TargetName: "parts", Sum: "1000 * 1001 // 2"}]' \
        '.ReferenceKernel = {ValidationMethod: "SumComparison"}'; do
        spec "$FIRST_PASS | $check"
        tune 1 0,4
        holds '[.[].status] == ["ok", "wrong", "ok", "wrong", "ok"] and .[3].message == "parts, the sum: got 500499, expected 500500"'
        holds '.[2] | .verification == "sum" and .shape == {elements: 1000}'
    done
    spec "$FIRST_PASS | .ReferenceKernel = {}"
    tune 1 0
    holds '.[1].message | test("the sums agree.*SumComparison")'
}

@test "a checking kernel, on the device or in C, sees each point's outputs and parameters" {
    prefer_c
    for checker in '{}' '{Language: "C", KernelFile: "sums.cl"}'; do
        spec "$FIRST_PASS | .CheckKernel = {KernelName: \"check_parts\"} + $checker"
        tune 1 0,4 --set PARTS=4
        holds '.[0].verification == "kernel" and .[1].message == "check_parts counts 1 fault"'
    done
}

@test "a function in C is the reference" {
    echo 'void add(int *total, const int *x, int n) { for (*total = 0; n--;) *total += x[n]; }' >add.c
    spec 'del(.ReferenceArguments) | .Arguments[1].FillType = "Random" | .Arguments[1].FillValue = 1000 |
          .ReferenceKernel = {Language: "C", KernelFile: "add.c", KernelName: "add", Arguments: ["total", "x", "n"]}'
    tune 1 0,4 --set PARTS=4
    holds '[.[].status] == ["ok", "wrong", "ok"] and .[0].verification == "full"'
}

@test "an output without a reference is named, and one that is never written is wrong, whatever its fill" {
    prefer_c
    for fill in '{}' '{FillValue: 500500}'; do
        spec ".Arguments[3] += $fill | del(.Arguments[0].Output) | .ReferenceArguments = [{TargetName: \"parts\", Sum: 500500}]"
        tune 1 0,5 --set PARTS=4
        holds '.[0] | .verification == "partial" and .unchecked == ["total"]'
        holds '.[1] | .status == "wrong" and (.message | test("never writes total"))'
    done
    "$FAST" best | grep -q partial
}

@test "a header found through -I is hashed and logged, so an edit to it starts the run again" {
    prefer_c
    mkdir inc
    echo '#include "deep.h"' >inc/outer.h
    echo '#include <faults.h>' >inc/deep.h
    spec '.CompilerOptions = ["-I", "inc"]'
    mv faults.h inc
    sed -i 's/"faults.h"/<outer.h>/' sums.cl
    tune 0 0
    sqlite3 "$HARNESS_DB" 'DELETE FROM measurements WHERE id = 2; UPDATE runs SET finished_at = NULL'
    sed -i 's/IS_WRONG 4/IS_WRONG 0/' inc/faults.h
    tune 1 0
    holds '[.[].status] == ["wrong", "wrong"]'
    [ "$(sqlite3 "$HARNESS_DB" "SELECT count(DISTINCT text) FROM source_texts WHERE path = 'inc/faults.h'")" -eq 2 ]
}

@test "source files are joined in order, and raw strings of C++ are opened" {
    prefer_c
    spec '.KernelFile = ["faults.h", "body.opencl"]'
    { printf '// A note\r\nR"(\r\n' && grep -v include sums.cl && echo ')"'; } >body.opencl
    tune 0 0 --set PARTS=4
}

@test "bytes and operations give a share of the ceiling that binds" {
    for case in '1e15 1 fp32 memory' '1 1e18 fp64 arithmetic'; do
        read -r bytes operations type bound <<<"$case"
        spec . ". + {Bytes: $bytes, Operations: $operations, OperationType: \"$type\"}"
        exits 0 "$FAST" tune spec.json --device "$TEST_DEVICE" --json --set PARTS=4 --set FAULT=0 --jobs 0 --samples 3
        holds ".[0] | .bound == \"$bound\" and .ceilings.fp32_tflops > 0 and
            (([$bytes / .ceilings.memory_gbs / 1e6, $operations / .ceilings.${type}_tflops / 1e9] | max) / .median_ms / .share - 1 | fabs) < 1e-4"
    done
}

@test "the method is fixed and logged, and warm times are not ranked with cold ones" {
    spec .
    tune 0 0 --samples 7 --warm-up 0 --cache cold --set PARTS=4
    holds '.[0] | .method == {samples: 7, warm_up: 0, cache: "cold"} and (.samples_ms | length) == 7 and .pattern == "spec"'
    tune 0 0 --samples 230 --cache warm --set PARTS=4
    holds '.[0] | (.samples_ms | length) == 230 and .pattern == "spec, warm cache"'
    exits 0 "$FAST" --variant v0.7 --device "$TEST_DEVICE" --set block_size=128,256 --samples 4 --cache warm --json "${SMALL[@]}"
    holds 'all(.method.cache == "warm" and (.samples_ms | length) == 4 and (.resident_samples_ms | length) == 4) and .[-1].rounds >= 8'
}
