# What the log says of the build.
load ../common

@test "a measurement names the flags that its own files were compiled with, and no others" {
    exits 0 "$FAST" --workload holo --variant cpu --sources 8 --targets 8 --sample-seconds 0.001 --json
    holds '.[0].flags | test("; kernels/holo/host.c: [^;]*-ffp-contract=fast") and (test("sdh|dsp") | not)'
    logged=$(jq -r '.flags | capture("host.c: (?<own>[^;]*)").own' out)
    MAKEFLAGS='' make -n -C "$ROOT" BUILD="$PWD/build" "$PWD/build/objects/kernels/holo/host.o" |
        grep -F -e '-c kernels/holo/host.c' | grep -F -e "$logged"
    # Flags that reached a file in another way would not be logged.
    lacks ': PROJECT_CFLAGS' <(cat "$ROOT"/make/*.mk)
}

@test "an edit to anything that decides the build makes it dirty, and an edit to a document does not" {
    cp -r "$ROOT"/{Makefile,make,scripts,README.md} .
    mkdir harness kernels reference variants
    git init -q && git add . && git -c user.name=test -c user.email=test commit -qm start
    for edit in README.md:0 Makefile:1 make/dsp.mk:1 make/new.mk:1 scripts/generate.sh:1 kernels/new.h:1; do
        echo >>"${edit%:*}"
        MAKEFLAGS='' make -s BUILD=build build/generated/version.c 2>/dev/null
        grep "build_git_dirty = ${edit#*:}" build/generated/version.c
        git checkout -q . && git clean -qf make kernels
        mkdir -p kernels
    done
}
