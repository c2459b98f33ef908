# libxengine and its Python package on the host. tests/unit/test_library.c has the calls themselves.
load ../common
load ../library

@test "the Python package equals NumPy" {
    python "$ROOT/tests/python/test_correlator.py"
}

@test "the Python example runs" {
    [ "$(python "$ROOT/examples/correlate.py")" = 'equal to NumPy: True' ]
}

@test "pip's build names what is missing, and its package" {
    mkdir -p hidden/cjson
    echo '#error' >hidden/cjson/cJSON.h
    CPPFLAGS=-I$PWD/hidden exits 1 env -C "$ROOT" /usr/bin/python3 -B setup.py build_ext
    grep -F 'without cjson/cJSON.h. On Debian: apt-get install libcjson-dev' err
}

@test "programs for the first release run unchanged" {
    build_old_program "$BUILD"
    ./old_program cpu
    [ "$(python "$ROOT/tests/first_release/recipe.py")" = 'equal to NumPy: True' ]
}

@test "the public calls are verified and logged as variants, whose sources include the library's" {
    exits 0 harness --variant library-push,library-queue --device cpu --integrations 3 "${SMALL[@]}" --json
    holds 'map(select(.kind == "measurement") | [.variant, .status, .verification])
        == [["library-push", "ok", "full"], ["library-queue", "ok", "full"]]'
    exits 0 harness show last --sources
    grep -q harness/library/accumulator.c out
}
