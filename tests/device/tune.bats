# Users' kernels and built-in variants are tuned on $TEST_DEVICE. tests/tuning/faults.h numbers the faults.
load ../common

# spec [FILTER]: writes spec.json, the faulty kernel's spec in this device's language, changed by a jq filter.
spec() {
    need_device "$TEST_DEVICE"
    cp "$ROOT"/tests/tuning/faults.{cl,h} .
    jq --arg language "${TEST_DEVICE%:*}" ".KernelSpecification |= (.Language = \$language | ${1:-.})" \
        "$ROOT/tests/tuning/faults.json" >spec.json
}

tune() {
    exits "$1" harness tune spec.json --device "$TEST_DEVICE" --json --set "FAULT=$2" --sample-seconds 0.02 "${@:3}"
}

need_pocl() {
    "$FAST" devices | grep "^| $TEST_DEVICE " | grep -q Portable || skip "only PoCL survives this safely"
}

# npy FILE TYPE: 1000 zeros of 4 bytes.
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '$2', 'fortran_order': False, 'shape': (10, 100), }" >"$1"
    head -c 4000 /dev/zero >>"$1"
}

@test "each fault gets its status and message, and the other points are measured" {
    spec
    local faults=0,1,2,4,5,6,7,9
    if [[ $TEST_DEVICE == opencl* ]]; then need_pocl; fi
    tune 1 $faults
    holds '[.[] | .status | sub("launch_failed"; "crashed")] ==
           ["ok", "build_failed", "crashed", "wrong", "wrong", "wrong", "wrong", "ok", "ok"]'
    holds '.[1].message | test("faults.cl.*this point does not build")'
    holds '.[3].message == "out, element 77: got 0, expected 78"'
    holds '.[4].message | test("element 500: got -?nan")'
    holds '(.[5].message | test("overrun.*out")) and (.[6].message | test("of its input"))'
    holds 'all(.[]; (.status == "ok") == (.median_ms > 0)) and .[8].kind == "best"'
    holds '.[0] | .verification == "full" and (.samples_ms | length) >= 3 and .shared_bytes >= 0'
    [ "$(rows)" -eq 8 ]
}

@test "an endless kernel times out, and leaves no process" {
    spec
    need_pocl
    MARK=$BATS_TEST_TMPDIR tune 0 3,9 --timeout 4
    holds '[.[].status] == ["timeout", "ok", "ok"] and (.[0].message | test("took over 4 s"))'
    [ -z "$(grep -lsz "^MARK=$BATS_TEST_TMPDIR\$" /proc/[0-9]*/environ)" ]
}

@test "a clearly slow point stops early, and a short one stops long before the limit" {
    spec
    tune 0 0,8 --sample-seconds 1000
    holds '.[0].stopped_early == null and (.[0].samples_ms | length) <= 200'
    holds '.[1] | .stopped_early and (.samples_ms | length) == 3'
}

@test "a reference kernel gives the expected outputs, and its failure ends the run" {
    spec 'del(.ReferenceArguments) | .ReferenceKernel = {Parameters: {FAULT: 9}} | .Arguments[1].FillType = "Random"'
    tune 1 0,4
    holds '[.[].status] == ["ok", "wrong", "ok"]'
    spec '.ReferenceKernel = {Parameters: {FAULT: 1}}'
    tune 2 0
    grep -q 'the reference kernel failed.*does not build' err
}

@test "without a reference the points are marked unverified" {
    spec 'del(.ReferenceArguments)'
    tune 0 4
    holds '.[0] | .status == "ok" and .verification == "unverified"'
    grep -q unverified err
    harness best | grep -q unverified
}

@test "arguments and expected outputs come from .npy files, which must be of the right type" {
    spec '.Arguments[1] |= (del(.FillType, .Size) | .DataSource = "zeros.npy") |
          .ReferenceArguments[0] |= (.FillType = "BinaryRaw" | .DataSource = "zeros.npy")'
    npy zeros.npy '<f4'
    tune 1 0
    holds '.[0].message == "out, element 0: got 1, expected 0"'
    jq '.KernelSpecification.ReferenceArguments[0].ValidationThreshold = 1' spec.json >new.json && mv new.json spec.json
    tune 0 0
    npy zeros.npy '<i4'
    refuses 2 "its type is <i4" harness tune spec.json --device "$TEST_DEVICE"
}

@test "arguments that do not fit the kernel are refused, not launched" {
    for change in '.Arguments |= .[:4]' '.Arguments[3].Type = "int64"'; do
        spec "$change"
        tune 3 0
        holds '.[0] | .status == "launch_failed" and (.message | test("argument"))'
    done
}

@test "an edit to a header is compiled, and changes the source hash" {
    spec
    tune 0 0
    sed -i 's/IS_WRONG 4/IS_WRONG 0 \/* café *\//' faults.h
    tune 1 0
    [ "$(sqlite3 "$HARNESS_DB" 'SELECT count(DISTINCT source_hash) FROM measurements')" -eq 2 ]
}

@test "a search of reals, strings and booleans resumes, and measures no point twice" {
    spec
    jq '.ConfigurationSpace.TuningParameters += [{Name: "R", Type: "float", Values: "[2]"},
        {Name: "S", Type: "string", Values: "[\"a b\"]"}, {Name: "B", Type: "bool", Values: [true, false]}]' spec.json >new.json
    mv new.json spec.json
    tune 0 0 --budget 9
    holds 'length == 3 and (.[0].params | .R == 2 and .S == "a b" and (.B | type) == "boolean")'
    harness best --format flags | grep -qF -- "-DR=2.0 -DS='a b'"
    sqlite3 "$HARNESS_DB" 'DELETE FROM measurements WHERE id = 2; UPDATE runs SET finished_at = NULL'
    tune 0 0 --budget 9
    holds 'length == 2'
    [ "$(rows)" -eq 2 ]
}

@test "a built-in variant is searched, and a warm start begins with the winner of another shape" {
    need_device "$TEST_DEVICE"
    local search=(harness tune --variant v0.7 --set block_size=256 --device "$TEST_DEVICE" --json --sample-seconds 0.001)
    exits 0 "${search[@]}" --spectra 300 --strategy genetic --budget 3
    holds '[.[] | select(.kind == "measurement") | .params] | unique | length == 3'
    local winner
    winner=$(jq -c 'select(.kind == "best") | .params' out)
    exits 0 "${search[@]}" --spectra 400 --warm-start --budget 1 --seed 5
    holds ".[0].params == $winner"
}

@test "the worked examples run" {
    need_device "$TEST_DEVICE"
    local example examples=(saxpy polynomial)
    [[ $TEST_DEVICE == opencl* ]] || examples=(matmul reduce)
    for example in "${examples[@]}"; do
        exits 0 "$FAST" tune "$ROOT/examples/tuning/$example.json" --budget 2 --json
        holds 'length == 3 and all(.[]; .status == "ok" and .verification == "full")'
    done
}

@test "on CUDA, templates, constant memory and spills are handled, and energy is an objective" {
    [[ $TEST_DEVICE == cuda* ]] || skip "it is for CUDA"
    spec '.KernelName = "scale<float>" | .KernelFile = "scale.cu" | .Arguments[1] += {Name: "table", MemoryType: "Symbol"} |
          .Arguments |= .[:2] | .ReferenceArguments |= .[:1] | .CompilerOptions = ["--maxrregcount=24"]'
    cat >scale.cu <<'END'
__constant__ float table[1000];
template <class T> __global__ void scale(volatile T *out)
{
    __shared__ volatile T one[64];
    T kept[FAULT + 1][8];
    int i = min(blockIdx.x * 64 + threadIdx.x, 999);
    one[threadIdx.x] = 1;
#pragma unroll
    for (int k = 0; k < 8 * (FAULT + 1); k++) kept[k / 8][k % 8] = one[threadIdx.x];
#pragma unroll
    for (int k = 0; k < 8 * (FAULT + 1); k++) out[i] = table[i] + kept[k / 8][k % 8];
}
END
    tune 0 0,9 --objective energy
    holds '.[0] | .registers > 0 and .spill_bytes == 0 and .shared_bytes == 256 and .sensors.sm_mhz > 0'
    holds '.[1].spill_bytes > 0 and .[1].local_bytes > 0'
    holds '.[2].energy_j == ([.[:2][].energy_j] | min) and .[2].power_w > 1'
}
