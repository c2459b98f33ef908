# pip builds and installs the Python package.
load ../common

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
    ls venv/lib/*/site-packages/xengine/py.typed
    [ "$(venv/bin/python "$ROOT/examples/correlate.py")" = 'equal to NumPy: True' ]
}
