# Making the published measurements, and the check of where they came from.
load ../common

# A repository with one published row of v0.1, changed by a jq filter.
publish() {
    [ -e .git ] || { git init -q . && git -c user.name=n -c user.email=n@example.org commit -q --allow-empty -m first; }
    mkdir -p results examples experiments
    echo 'results/a.jsonl harness' >experiments/published.txt
    "$FAST" list --workload xengine --json | jq -c --arg commit "$(git rev-parse HEAD)" \
        "select(.variant == \"v0.1\") | {kind: \"measurement\", workload, variant, source_hash, git_commit: \$commit} | $1" >results/a.jsonl
}

check() {
    "$ROOT/scripts/check_published.sh" "$FAST"
}

@test "a published row must be current, clean and of a known commit" {
    publish .
    exits 0 check
    publish '.source_hash = "old"'
    exits 1 check
    grep -F 'results/a.jsonl: xengine v0.1 is stale' err
    publish '.git_dirty = true'
    exits 1 check
    grep -F 'uncommitted edits' err
    publish '.git_commit = "1" * 40'
    exits 1 check
    grep -F 'commit 1111111111111111111111111111111111111111 is not in this history' err
}

@test "a benchmark's printed line is held to the same, and only a peer's file needs no command and no commit" {
    publish .
    mkdir results/bench results/peers
    echo '{"seconds": 1}' | tee results/peers/b.jsonl >results/bench/b.json
    exits 1 check
    grep -F 'results/bench/b.json: experiments/published.txt has no command' err
    grep -F 'results/bench/b.json: commit none is not in this history' err
    lacks peers err
    echo 'results/bench/b.json true' >>experiments/published.txt
    jq -c 'del(.kind)' results/a.jsonl >results/bench/b.json
    exits 0 check
    jq -c 'del(.kind) | .source_hash = "old"' results/a.jsonl >results/bench/b.json
    exits 1 check
    grep -F 'results/bench/b.json: xengine v0.1 is stale' err
}

@test "a published row of an example is stale once the example is edited" {
    mkdir examples
    echo kernel >examples/k.cl
    publish "{kind: \"source\", uid: \"s\", files: {\"k.cl\": \"$(sha256sum examples/k.cl | cut -c1-32)\"}},
             (.workload = \"user\" | .source_hash = \"s\")"
    exits 0 check
    echo edited >examples/k.cl
    exits 1 check
    grep -F 'user v0.1 is stale' err
}

@test "measuring keeps a file as it was until all its commands have passed, and repeats none of them" {
    mkdir experiments results build
    cp "$FAST" build/harness
    echo old >results/a.jsonl
    cat >experiments/published.txt <<'END'
results/a.jsonl harness --variant cpu --spectra 300 --sample-seconds 0.001
results/a.jsonl test -e ready && harness --variant cpu --spectra 400 --sample-seconds 0.001
results/other/b.jsonl echo 1 >>calls && echo '{"n": 1}'
results/other/b.jsonl echo '{"n": 2, "workload": "xengine", "variant": "cpu"}'
END
    exits 3 "$ROOT/scripts/measure.sh" build/harness
    [ "$(cat results/a.jsonl)" = old ]
    [ "$(jq .n results/other/b.jsonl | xargs)" = "1 2" ]
    touch ready
    exits 0 "$ROOT/scripts/measure.sh" build/harness
    [ "$(cat calls)" = 1 ]
    cp results/a.jsonl out
    holds 'map(select(.kind == "measurement") | .shape.spectra) == [300, 400]'
    grep -m 1 '"kind":"measurement"' results/a.jsonl | cat - results/other/b.jsonl >out
    holds '(map([.git_commit, .git_dirty]) | unique | length) == 1 and map(.source_hash) == [.[0].source_hash, null, .[0].source_hash]'
    refuses 2 'no file' "$ROOT/scripts/measure.sh" build/harness nothing
    echo 'results/other/b.jsonl true' >experiments/published.txt
    exits 3 "$ROOT/scripts/measure.sh" build/harness
    [ "$(jq .n results/other/b.jsonl | xargs)" = "1 2" ]
}
