# The oldest SQLite that the log works on, and one before it.
load ../common
load ../toolchains

@test "the tests of the log pass on SQLite 3.34" {
    with_sqlite 3.34.0
    # The sqlite3 command runs only on the library that it was built with.
    mkdir bin && printf '#!/bin/sh\nLD_LIBRARY_PATH= exec %s "$@"\n' "$(command -v sqlite3)" >bin/sqlite3 && chmod +x bin/sqlite3
    PATH=$PWD/bin:${PATH#"$BATS_LIBEXEC":} exits 0 bats "$ROOT"/tests/cli/{log,history,diff,tables,ladders}.bats
}

@test "an older SQLite is refused, with the version that is needed" {
    with_sqlite 3.26.0
    refuses 3 'needs SQLite 3.34 or later, and this is 3.26.0' "$FAST" table
    refuses 3 'needs SQLite 3.34 or later' "$FAST" --variant cpu "${SMALL[@]}"
}
