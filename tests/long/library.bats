# libxengine's heavy tests: many shapes on OpenCL, and whole builds, by pip and of the first release.
load ../common
load ../library

@test "pip installs the package from a git URL, and it works with its sources deleted" {
    export MAKEFLAGS=''
    mkdir sources
    tar -xzf "$(make -s -C "$ROOT" BUILD="$PWD" dist)" -C sources --strip-components 1
    git -C sources init -q
    git -C sources add .
    git -C sources -c user.name=test -c user.email=test@example.org commit -qm sources
    /usr/bin/python3 -m venv venv
    venv/bin/pip install -q "git+file://$PWD/sources"
    rm -rf sources
    unset LD_LIBRARY_PATH
    ls venv/lib/*/site-packages/xengine/py.typed
    [ "$(venv/bin/python "$ROOT/examples/correlate.py")" = 'equal to NumPy: True' ]
}

@test "a program built with the first release's library runs with this one" {
    git -C "$ROOT" archive 3f75eec | tar -x || skip "this is no clone that has the first release"
    MAKEFLAGS='' make -s -j"$(nproc)" BUILD=build CFLAGS=-O1 libraries
    cmp harness/include/xengine.h "$ROOT/tests/first_release/xengine.h"
    build_old_program build
    LD_LIBRARY_PATH=build ./old_program cpu
    ./old_program cpu
}

@test "libxengine equals the reference in every layout on OpenCL" {
    need_device opencl:0
    TEST_DEVICE=opencl:0 TEST_LONG=1 "$BUILD/sanitized/unit/test_library"
}
