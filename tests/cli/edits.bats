# Which edit made it faster: kernels edited in a checkout, the lines that differ, and logged sources timed again.
load ../common

# A checkout of only what the program looks at, in a repository.
checkout() {
    need_device opencl:0
    mkdir -p tree/build
    cp -r "$ROOT"/{kernels,variants} tree/
    cp "$CHECKED" tree/build/harness
    CHECKED=$PWD/tree/build/harness
    commit tree
    POINT=(--variant v0.4 --device opencl:0 "${SMALL[@]}")
    harness "${POINT[@]}" --tag built >out
    KERNEL=tree/$(harness show built --sources --json | jq -rs 'map(.path | select(endswith(".cu")))[0]')
}

commit() {
    git -C "$1" init -q && git -C "$1" add -A && git -C "$1" -c user.name=A -c user.email=a@example.com commit -qm edit
}

@test "an edited kernel file is what runs, and is logged with its commit; edited host code is refused" {
    checkout
    echo '#error the edit ran' >tree/kernels/new.h
    echo '#include "kernels/new.h"' >>"$KERNEL"
    run harness "${POINT[@]}" --json
    [[ $output == *'the edit ran'* && $output == *'"git_dirty":true'* ]]
    echo '/* a new header */' >tree/kernels/new.h
    commit tree
    exits 0 harness "${POINT[@]}" --json
    holds ".[0].status == \"ok\" and .[0].git_commit == \"$(git -C tree rev-parse HEAD)\""
    exits 0 harness diff built last
    grep -Fx '+/* a new header */' out
    exits 0 harness diff built last --json
    holds '.[-1].sources | length == 1 and (.[0].diff | contains("+#include \"kernels/new.h\""))'
    echo >>tree/variants/xengine/v0.4.c
    refuses 2 'variants/xengine/v0.4.c was edited since the build' harness "${POINT[@]}"
    refuses 2 'run `make`' harness compare v0.4
    exits 0 harness --variant reference "${SMALL[@]}"
}

@test "two runs of a built-in kernel are timed again from their logged texts, and can be written back" {
    checkout
    cp "$KERNEL" built.cu
    sed -i -E '0,/^\{$/s//{\n    for (volatile int spin = 0; spin < 1000; spin++) {}/' "$KERNEL"
    exits 0 harness "${POINT[@]}" --tag spinning
    cp "$KERNEL" spinning.cu
    echo '#error neither run had this' >"$KERNEL"
    exits 0 harness diff --live built spinning --device opencl:0 --sample-seconds 0.5 --json
    holds '.[0] | .verdict == "slower" and .a.source_hash != .b.source_hash and .b.git_dirty'
    holds '.[-1].sources[0].diff | contains("+    for (volatile int spin")'
    for tag in built spinning; do
        exits 0 harness show $tag -o $tag
        cmp $tag.cu "$tag/${KERNEL#tree/}"
    done
    refuses 2 'is there already, and differs' harness show built -o spinning
    sqlite3 log.db "UPDATE source_files SET text = text || ' ' WHERE text LIKE '%const struct variant %'"
    refuses 2 'only kernel files can be swapped' harness diff --live built spinning
}
