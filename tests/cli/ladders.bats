# Users' ladders: measured, shown, compared and repeated as the built-in variants are.
load ../common

QUICK=(--sample-seconds 0.002)

# step NAME SPIN [JQ_FILTER]: NAME/k.json and NAME/k.c, a function in C whose time goes with SPIN. All have the same file names.
step() {
    mkdir -p "$1"
    cat >"$1/k.c" <<C
void twice(int *out, int n)
{
    for (volatile int spin = 0; spin < $2 * (1 + SLOW) * 20000; spin++) {}
    for (int i = 0; i < n; i++)
        out[i] = 2 * i;
}
C
    jq -n '{ConfigurationSpace: {TuningParameters: [{Name: "SLOW", Type: "int", Values: [0, 3], Default: 3}]},
        KernelSpecification: {Language: "C", KernelName: "twice", KernelFile: "k.c", ProblemSize: [10],
            Arguments: [{Name: "out", Type: "int32", MemoryType: "Vector", AccessType: "WriteOnly", Size: "ProblemSize[0]"},
                        {Name: "n", Type: "int32", MemoryType: "Scalar", FillValue: "ProblemSize[0]"}],
            ReferenceArguments: [{Name: "e", TargetName: "out", FillType: "Generator", DataSource: "2 * i"}]},
        Metrics: {"GB/s": "4 * ProblemSize[0] / time / 1e6"}} | '"${3:-.}" >"$1/k.json"
}

# The names sort against the order of the steps.
ladder() {
    step work/slow 8 && step work/fast 1
    cat >work/ladder.json <<'JSON'
{"workload": "twice", "shape": {"size_x": [100, 1000]},
 "steps": [{"name": "slow", "spec": "slow/k.json", "idea": "First <b>try</b>"},
           {"name": "fast", "parent": "slow", "spec": "fast/k.json", "idea": "Less spinning"}]}
JSON
}

commit() {
    git -C work init -q && git -C work add -A && git -C work -c user.name=A -c user.email=a@example.com commit -qm edit
}

@test "a ladder is swept at each size, and the log alone shows it, also after an export" {
    ladder
    exits 0 harness run work/ladder.json --dry-run
    grep -x '4 points' out
    exits 0 harness run work/ladder.json --sweep "${QUICK[@]}" --json
    holds 'map(select(.kind == "measurement") | [.workload, .shape.size_x, .variant, .params.SLOW, .status]) ==
        [(100, 1000) as $n | ("slow", "fast") as $v | (0, 3) as $s | ["twice", $n, $v, $s, "ok"]]'
    holds 'map(select(.kind == "best") | [.variant, .params.SLOW, .unconfirmed]) == [["slow", 0, null], ["fast", 0, null]]'
    harness export | harness import - --db other.db
    rm -r work
    export HARNESS_DB=other.db

    exits 0 harness table --json
    holds 'map([.variant, .shape.size_x, .stale]) == [["slow", 1000, false], ["fast", 1000, false]] and .[1].vs_parent > 2'
    holds 'all(.metrics["GB/s"] * .median_ms / 0.004 - 1 | fabs < 1e-4)'
    exits 0 harness table --workload twice --size_x 100
    grep -F 'twice, size_x=100, on data' out
    grep -F 'GB/s' out
    grep -F 'Less spinning' out
    exits 0 harness explain fast --workload twice --json
    holds '.[0].parameters[0] | .name == "SLOW" and .best == 0'
    [ "$(harness best --workload twice --variant fast --size_x 100 --format flags)" = -DSLOW=0 ]
    exits 0 harness diff slow fast --json
    holds '.[-1] | .shared == 4 and .mean_ratio < 0.5 and (.sources[0].diff | contains("+    for (volatile int spin = 0; spin < 1 "))'
    exits 0 harness plot --workload twice -o pictures
    for chart in history length heatmap; do grep -q 'GB/s' pictures/twice-*-$chart.svg; done
    exits 0 harness report --workload twice
    grep -q 'slow to fast: Less spinning' report.html
    grep -q 'First &lt;b&gt;' report.html
    refuses 2 "the log's file for twice" harness --workload twice
}

@test "an edit is logged with the kernel's own commit, makes old rows stale, and is timed again without its files" {
    ladder && commit
    exits 0 harness run work/ladder.json --tag before "${QUICK[@]}" --json
    holds "all(.git_commit == \"$(git -C work rev-parse HEAD)\" and (.git_dirty | not))"
    sed -i 's/spin < 1 /spin < 5 /' work/fast/k.c
    mkdir elsewhere && cd elsewhere
    exits 0 harness --workload twice --size_x 100 --tag after "${QUICK[@]}" --json
    holds 'map([.variant, .git_dirty]) == [["slow", false], ["fast", true]]'
    exits 0 harness table --json
    holds 'map(.stale) == [false, true]'
    exits 0 harness best --json
    holds 'map(select(.stale) | [.variant, .shape.size_x]) == [["fast", 1000]]'
    harness explain fast --size_x 1000 | grep Stale
    exits 0 harness history --workload twice --variant fast --size_x 100 --json
    holds 'map(select(.kind == "commit")) | length == 2 and .[1].ratio > 1.5'
    exits 0 harness diff --live slow fast:SLOW=0 --workload twice --size_x 100 --sample-seconds 0.3 --json
    holds '.[0] | .verdict == "faster" and .b.params.SLOW == 0'

    rm -rf ../work
    mkdir tmp
    TMPDIR=$PWD/tmp exits 0 harness diff --live before after --variant fast --sample-seconds 0.3 --json
    holds 'length == 2 and (.[0] | .verdict == "slower" and .b.workload == "twice" and .b.git_dirty)'
    [ -z "$(ls tmp)" ]
    exits 0 harness show before -o back
    grep 'spin < 1 ' back/fast/k.c
    exits 0 harness run back/ladder.json
    exits 0 harness diff before last --json
    holds '.[-1] | .shared == 4 and .sources == []'
}

@test "compare and tune take a ladder, and a lone spec is a ladder of one step" {
    ladder
    sed -i 's/i < n; i++/i < n - n % 4; i++/' work/fast/k.c
    exits 0 harness compare work/ladder.json
    jq '.awkward = {size_x: [4, 7]}' work/ladder.json >work/awkward.json
    exits 1 harness compare work/awkward.json --json
    holds 'map(select(.status != "ok") | [.variant, .shape.size_x, .status]) == [["fast", 7, "wrong"]]'
    exits 0 harness tune work/ladder.json --variant slow --size_x 50 --objective GB/s "${QUICK[@]}" --json
    holds 'length == 3 and (.[-1] | .workload == "twice" and .variant == "slow" and .params.SLOW == 0)'
    exits 0 harness run work/slow/k.json --size_x 5,6 "${QUICK[@]}"
    exits 0 harness tune work/slow/k.json --size_x 7 "${QUICK[@]}"
    exits 0 harness table --workload user --view shapes --json
    holds 'map([.variant, .shape.size_x]) == [["twice", 5], ["twice", 6], ["twice", 7]]'
}

@test "rerun finds a spec from any folder, and names a data file that changed" {
    step work 1 '.KernelSpecification.Arguments += [{Name: "d", Type: "int32", MemoryType: "Vector", AccessType: "ReadOnly",
        Size: 1, FillType: "BinaryRaw", DataSource: "../d.bin"}]'
    sed -i 's/int n)/int n, const int *d)/' work/k.c
    printf abcd >d.bin
    mkdir other && step other 2
    for command in tune run; do
        (cd work && harness $command k.json "${QUICK[@]}" --tag $command)
    done
    cd other
    touch ../d.bin
    exits 0 harness rerun tune --dry-run --db ../log.db
    grep 'nothing differs' out
    printf efgh >../d.bin
    for repeat in tune run 'tune --dry-run'; do
        exits 0 harness rerun $repeat --db ../log.db --json
        holds 'map(select(.kind == "change") | [.what, .path]) == [["data", "../d.bin"]]'
    done
    exits 0 harness diff --live tune run --sample-seconds 0.05
    grep 'data files of run .* have changed' err
}

@test "a bad ladder gets one line with the file and position" {
    ladder
    bad() {
        sed "$1" work/ladder.json >work/bad.json
        refuses 2 "$2" harness run work/bad.json "${@:3}"
        [ ! -e log.db ]
    }
    bad 's,fast/k,none,' 'bad.json:3:47: cannot read work/none.json'
    bad 's/"parent": "slow"/"parent": "v0"/' 'bad.json:3:29: unknown parent "v0"'
    bad 's/"name": "slow",/& "parent": "fast",/' 'bad.json:2:29: the parents of slow form a loop'
    bad 's/"parent": "slow"/"parent": "fast"/' 'bad.json:3:29: the parents of fast form a loop'
    bad 's/"twice"/"sort"/' 'bad.json:1:2: sort is the name of a built-in workload'
    bad 's/"workload": "twice",//' 'bad.json:2:2: a ladder needs a name'
    bad 's/"name": "fast"/"name": "slow"/' 'bad.json:3:13: there are two steps named slow'
    bad 's/"name": "fast"/"name": "a,b"/' 'bad.json:3:13: "name" must be a text'
    bad 's/"idea": "Less/"idee": "Less/' 'unknown key "idee" of a step'
    bad 's/size_x/size_y/' 'bad.json:1:33: the shape of twice has no "size_y"'
    bad 's/100,/0,/' 'bad.json:1:33: size_x is 0'
    bad '' 'SLOW of slow must be one of 0, 3' --set SLOW=1
    step work/zero 1 '.Metrics.x = "1 / (size_x - 1000)"'
    bad 's,fast/k,zero/k,' 'work/zero/k.json:'
    grep -E 'k.json:[0-9]+:[0-9]+: .*by zero' err
    step work/plane 1 '.KernelSpecification.ProblemSize = [4, 4]'
    bad 's,fast/k,plane/k,' 'bad.json:3:47: work/plane/k.json has the shape size_x=4 size_y=4'
}

@test "init writes a ladder that works, and replaces nothing" {
    need_device opencl:0
    exits 0 harness init start
    exits 0 "$FAST" compare start/ladder.json v4 --device opencl:0 --size_x 33 --size_y 67 --json
    holds 'map([.status, .verification]) == [["ok", "full"]]'
    echo >>start/naive.cu
    rm start/coarse.cu
    refuses 2 'naive.cu is there already' harness init start
    [ ! -e start/coarse.cu ]
}
