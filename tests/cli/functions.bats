# Functions in C, which also show what does not depend on a device: metrics, and the checks of winners.
load ../common

# spec FILTER [FILTER]: writes spec.json, for `void work(float *y, const float *x, int n)` with y = 2 x expected.
spec() {
    jq -n '{ConfigurationSpace: {TuningParameters: [{Name: "N", Type: "int", Values: [1, 2]}]},
        KernelSpecification: {Language: "C", KernelName: "work", KernelFile: "work.c", ProblemSize: [100],
            Arguments: [{Name: "y", Type: "float", MemoryType: "Vector", AccessType: "WriteOnly", Size: "size_x"},
                {Name: "x", Type: "float", MemoryType: "Vector", AccessType: "ReadOnly", Size: "size_x",
                 FillType: "Generator", DataSource: "i"},
                {Name: "n", Type: "int32", MemoryType: "Scalar", FillValue: "size_x"}],
            ReferenceArguments: [{TargetName: "y", FillType: "Generator", DataSource: "2 * i"}]}} |
        .KernelSpecification |= ('"$1) | ${2:-.}" >spec.json
}

# work STATEMENTS: writes work.c, which computes y and then does this.
work() {
    printf '#include <%s.h>\n' math omp stdio stdlib unistd >work.c
    printf 'void work(float *y, const float *x, int n)\n{\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) y[i] = 2 * x[i];\n%s\n}\n' "$1" >>work.c
}

tune() {
    exits "$1" harness tune spec.json --json --cache warm --samples 3 "${@:2}"
}

rejects() {
    spec "${@:2}"
    refuses 2 "$1" harness tune spec.json --dry-run
    grep -qE 'spec.json:[0-9]+:[0-9]+: ' err
}

@test "compiler flags and threads are parameters, and no point's settings reach the next" {
    spec '.CompilerOptions = ["-O{LEVEL}", "{MORE}"]' '.ConfigurationSpace.TuningParameters = [{Name: "LEVEL", Type: "int", Values: [0, 3]},
        {Name: "MORE", Type: "string", Values: ["-ffast-math -DFAST", ""]}]'
    work '#if defined(__OPTIMIZE__) != (LEVEL > 0) || defined(FAST) != defined(__FAST_MATH__) || !defined(_OPENMP)
#error the flags did not arrive
#endif
volatile float small = 1e-40f;
if (omp_get_max_threads() != 1 || small * 2 == 0) y[0] = 1;
omp_set_num_threads(3);'
    OMP_NUM_THREADS=1 tune 0
    holds 'length == 5 and all(.status == "ok" and .backend == "cpu" and .flags == "-O2 -fopenmp")'
    [ "$(jq -rs '.[0].compiler' out)" = "$("${CC:-cc}" --version | head -n 1)" ]
    refuses 2 'use --device cpu' harness tune spec.json --device opencl:0
}

@test "a function that does not fit its arguments, crashes or overruns costs one point" {
    spec . '.ConfigurationSpace.TuningParameters[0].Values = "range(4)"'
    work '#if N == 0
missing();
#endif
if (N == 1) abort();
if (N == 2) y[n] = 0;'
    tune 1
    holds '[.[].status] == ["build_failed", "crashed", "wrong", "ok", "ok"] and (.[0].message | test("work.c:.*missing"))'
    spec '.Arguments |= .[:2]'
    tune 3 --set N=2
    holds '.[0].message | test("too few arguments")'
    CC=no-such-compiler tune 3 --set N=2
    grep -q 'no-such-compiler does not run' err
}

@test "a winner that is wrong once in 40 launches is never named" {
    spec .
    work 'static int launches; usleep(N == 1 ? 2000 : 30000); if (N == 1 && ++launches % 40 == 0) y[5] = 0;'
    tune 1 --objective min:time --jobs 0
    holds '[.[] | [.params.N, .status]] == [[1, "ok"], [2, "ok"], [1, "wrong"], [2, "ok"]] and .[3].checked_launches == 64'
    [ "$(harness best --format flags)" = -DN=2 ]
}

@test "an output that the kernel adds to is filled before every run, with a warm cache too" {
    spec '.Arguments[0].FillValue = 0'
    echo 'void work(float *y, const float *x, int n) { while (n--) y[n] += 2 * x[n]; }' >work.c
    tune 0 --set N=1
}

@test "--warm-up and --samples are counts of launches" {
    spec 'del(.ReferenceArguments)'
    work 'fputs("launch\n", stderr);'
    tune 0 --set N=1 --warm-up 11
    [ "$(grep -c '^launch' err)" -eq $((1 + 11 + 3)) ]
    for option in '--samples 0' '--samples 2.5' '--samples 1001' '--warm-up -1'; do
        refuses 2 'must be a whole number' harness tune spec.json $option
    done
    refuses 2 'warm or cold' harness run --cache hot
}

@test "metrics are logged, and each is an objective in its own direction or the other" {
    spec . '. + {Bytes: "8 * size_x", Metrics: {"GB/s": "bytes * 1000**N / time / 1e6", cost: "time / 1000**N",
        twice: "2 * cost", slack: "N - 2", "a;b": "-N"}}'
    work ''
    tune 0 --objective GB/s
    holds '.[0] | (.metrics["GB/s"] * .median_ms / 0.8 - 1 | fabs) < 1e-4 and (.metrics.twice / .metrics.cost - 2 | fabs) < 1e-4'
    holds '.[0].maximised == ["GB/s"] and .[0].metrics.slack == -1 and .[2].params.N == 2'
    for case in GB/s=2 min:GB/s=1 cost=2 max:cost=1 slack=1 max:slack=2 'a;b=2'; do
        [ "$(harness best --objective "${case%=*}" --format flags)" = "-DN=${case#*=}" ]
    done
    exits 0 harness tune spec.json --objective slack --cache warm --samples 6 --plot curve.svg
    grep -qE '^Best of 2 .*N=1: [0-9.e-]+ ms \([0-9.e-]+ to [0-9.e-]+\), [0-9]+(\.[0-9]+)? GB/s, .* -1 slack' out
    grep -q 'Best slack so far' curve.svg
    refuses 2 'use one of time, resident, energy, GB/s, cost' harness tune spec.json --objective gb/s
    refuses 2 'unknown objective "speed"' harness best --objective speed
    refuses 2 'only a metric can be maximised' harness tune spec.json --objective max:time
}

@test "bytes and operations put a kernel on the roofline, and its metrics in the table of winners" {
    spec . '. + {Bytes: "8 * size_x", Operations: "size_x", Metrics: {"MB/s": "bytes / time / 1e3"}}'
    work ''
    exits 0 "$FAST" tune spec.json --set N=1 --samples 3
    exits 0 harness plot --workload user
    [ ! -s err ]
    grep -l 'Needed fp32 operations (TFLOP/s)' plots/local/*roofline.svg | xargs grep -q '>work<'
    harness best | grep -qE '\| [0-9.e+]+ MB/s +\|'
    harness explain work --workload user | grep -q 'FP64 [0-9.e-]* TFLOP/s'
}

@test "a seed gives the same order however many points are compiled ahead" {
    work ''
    spec . '.Metrics = {cost: "1 + (A - 4) * (A - 4) + 2 * B"} |
        .ConfigurationSpace.TuningParameters = [{Name: ("A", "B"), Type: "int", Values: "range(1, 6)"}]'
    for jobs in 0 3; do
        exits 0 "$FAST" tune spec.json --json --cache warm --samples 1 --budget 9 --objective cost --seed 5 --jobs $jobs
        jq -c 'select(.kind == "measurement") | .params' out >"order$jobs"
    done
    [ "$(sort -u order0 | wc -l)" -eq 9 ]
    diff order0 order3
}

@test "a check that proves little gets one warning" {
    work 'for (int i = 0; i < n; i++) y[i] = 0;'
    spec '.ReferenceArguments[0].DataSource = "(i + 1) * 1e-10"'
    tune 0
    [ "$(grep -c 'cannot tell y from zeros' err)" -eq 1 ]
    spec '.ReferenceArguments[0] += {DataSource: "(i + 1) * 1e-10", ValidationThreshold: 1e-12}'
    tune 1
    lacks warning err
    spec '.Arguments[0] += {AccessType: "ReadWrite", FillValue: 0} | .ReferenceArguments[0].DataSource = "0"'
    tune 0
    grep -q 'did nothing would pass' err
}

@test "faulty launches, checks and metrics get one line with their position" {
    rejects 'division by zero (at N=2)' . '.Metrics = {rate: "1 / (N - 2) / time"}'
    rejects 'unknown name "bytes"' . '.Metrics = {rate: "bytes / time"}'
    rejects 'unknown name "later"' . '.Metrics = {rate: "later", later: "1"}'
    rejects 'means something else' . '.Metrics = {time: "1"}'
    rejects 'must be a finite number' . '.Metrics = {rate: "[1, 2]"}'
    rejects 'negative' . '.Bytes = "-size_x"'
    rejects '"OperationType" cannot be' . '.OperationType = "fp8"'
    rejects 'expected the "Name" of one' '.Launches = [{Arguments: ["z"]}]'
    rejects 'a launch has no "Repeats"' '.Launches = [{Repeats: 2}]'
    rejects 'write "Metrics"' . '.metrics = {}'
    rejects '"Launches" is empty' '.Launches = []'
    rejects 'there may be 16 launches' '.Launches = [range(17) | {}]'
    rejects 'repeated 10000 times' '.Launches = [{Repeat: 1e6}]'
    rejects 'empty list' '.KernelFile = []'
    rejects 'must be in C' '.ReferenceKernel = {Language: "CUDA"}'
    rejects 'no output to check' '.CheckKernel = {KernelName: "check", Arguments: ["x"]}'
    rejects 'give the expected total as "Sum"' '.ReferenceArguments = [{TargetName: "y", FillValue: 1, ValidationMethod: "SumComparison"}]'
    rejects 'the size is 0' '.ProblemSize = ["100 * (2 - N)"]'
}
