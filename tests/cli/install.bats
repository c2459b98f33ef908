# What make install puts in place. tests/long/dist.bats builds it from the tarball.
load ../common

setup_file() {
    export STAGE="$BATS_FILE_TMPDIR/a stage"
    export HERE=$STAGE/opt/x
    # The programs are built, perhaps with other flags, and are taken as they are.
    MAKEFLAGS='' make -C "$ROOT" BUILD="$BUILD" -o "$FAST" -o "$BUILD/libxengine.a" -o "$BUILD/libxengine.so" \
        install PREFIX=/opt/x DESTDIR="$STAGE"
}

@test "the installed command sweeps, plots and correlates on its own" {
    export PATH=$HERE/bin:$PATH XDG_DATA_HOME=$PWD/data
    unset HARNESS_DB
    command harness --variant cpu --spectra 300,600 --sample-seconds 0.001
    [ -e data/harness/results.db ]
    command harness plot --output pictures
    ls pictures/*
    command harness simulate -o a.vdif
    command harness correlate a.vdif -o a.uvh5 --plot --device cpu
    [ -s a.png ]
}

@test "the C example runs, shared and static, and the library prints nothing" {
    ln -s "$STAGE" root
    export PKG_CONFIG_PATH=root/opt/x/lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=root
    cc -Wall -Werror "$ROOT/examples/correlate.c" $(pkg-config --cflags --libs xengine) -o shared
    cc "$ROOT/examples/correlate.c" $(pkg-config --cflags --static --libs xengine | sed 's/-lxengine/-l:libxengine.a/') -o static
    [ "$(LD_LIBRARY_PATH=$HERE/lib ./shared 2>&1)" = 'V(0,1) = 6 + 8i' ]
    [ "$(env -i ./static 2>&1)" = 'V(0,1) = 6 + 8i' ]
    [ ! -e "$HARNESS_DB" ]
    sqlite3 "$HARNESS_DB" <"$ROOT/tests/logs/version-1.sql"
    [ "$(./static 2>&1)" = 'V(0,1) = 6 + 8i' ]
    [ "$(sqlite3 "$HARNESS_DB" 'PRAGMA user_version')" = 1 ]
}

@test "the manual shows the examples as they are" {
    for language in c python; do
        sed -n "/^\`\`\`$language\$/,/^\`\`\`\$/p" "$ROOT/docs/library.md" | sed '1d;$d' | cmp - "$ROOT/examples/correlate.${language/python/py}"
    done
}

@test "the libraries show only the headers' names" {
    grep -hv '^typedef' "$HERE"/include/*.h | grep -o '\bxengine_[a-z0-9_]*(' | tr -d '(' | sort -u >declared
    nm -g --defined-only "$HERE/lib/libxengine.a" | awk 'NF == 3 { print $3 }' | sort | diff - declared
    nm -D --defined-only "$HERE/lib/libxengine.so" | awk '{ print $3 }' | sort | diff - declared
}

@test "the library holds its kernels, and no report code, plot script or other workload" {
    strings -a "$HERE/lib/libxengine.a" >texts
    for kernel in "$ROOT"/kernels/{xengine,dsp}/*.cu; do
        grep -qF -- "$(head -n 1 "$kernel")" texts
    done
    head -qn 1 "$ROOT"/{plots/*.gp,harness/report/page.js,kernels/{sdh,holo,sort,scan,compact,ceilings}/*.cu} >others
    run grep -Fxf others texts
    [ -z "$output" ]
    run grep -E '^harness/(report|print|run|exchange|apps|cli)/' texts
    [ -z "$output" ]
}

@test "the library takes a point that the command has logged, so both hash the same sources" {
    command "$HERE/bin/harness" --variant cpu --antennas 2 --channels 1 "${SMALL[@]}" --set group_antennas=32
    cat >describe.c <<'END'
#include <stdio.h>
#include <xengine.h>
int main(void)
{
    xengine *engine;
    return xengine_create(&engine, 2, 1, 4, "cpu", NULL) || puts(xengine_describe(engine)) < 0;
}
END
    cc describe.c -I "$HERE/include" -L "$HERE/lib" -lxengine -o describe
    LD_LIBRARY_PATH=$HERE/lib ./describe | grep group_antennas=32
}

@test "the man page and the completion know the commands" {
    exits 0 groff -man -ww -Tascii -P-cbou "$HERE/share/man/man1/harness.1"
    [ ! -s err ]
    grep -q -- '--integrate SPECTRA' out
    source "$HERE/share/bash-completion/completions/harness"
    completes() {
        COMP_WORDS=(harness "${@:2}") COMP_CWORD=$(($# - 1))
        _harness
        [ "${COMPREPLY[*]}" = "$1" ]
    }
    completes correlate corr
    completes --integrate correlate a.vdif --integ
    completes xengine --workload xe
    completes '' correlate a.v
}
