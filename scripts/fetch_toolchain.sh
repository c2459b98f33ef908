#!/bin/sh
# Downloads what `make check-toolchains` tries into a directory, unless that exists. Nothing is installed.
#   .../cuda-12.4      NVRTC and the headers, from NVIDIA's wheels on PyPI, laid out as a toolkit
#   .../sqlite-3.34.0  from conda-forge, through the conda project's own library on PyPI
#   .../arm64          the libraries that the harness and its unit tests link, from this system's apt sources
set -eu

target=$(realpath -m "$1")
[ ! -e "$target" ] || exit 0
name=${target##*/} version=${target##*-} venv=${target%/*}/venv work=$target.part
echo "setup: downloading $name into $1" >&2
rm -rf "$work"
mkdir -p "$work/home"
trap 'rm -rf "$work"' EXIT

pip_install() {
    [ -e "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check --no-compile --no-deps --only-binary :all: "$@"
}

fetch_cuda() {
    major=${version%.*}
    if [ "$major" -ge 13 ]; then
        pip_install --target "$work" "nvidia-cuda-nvrtc==$version.*" "nvidia-cuda-runtime==$version.*" \
            "nvidia-cuda-cccl==$version.*" "nvidia-cuda-crt==$version.*"
    else
        pip_install --target "$work" "nvidia-cuda-nvrtc-cu$major==$version.*" "nvidia-cuda-runtime-cu$major==$version.*"
    fi
    cp -al "$work"/nvidia/*/include "$work/home"
    mkdir "$work/home/lib"
    mv "$work"/nvidia/*/lib/libnvrtc*.so* "$work/home/lib"
}

# Only SQLite's own files are kept, so that the other libraries stay the system's.
fetch_sqlite() {
    pip_install 'py-rattler>=0.28,<1'
    "$venv/bin/python" - "$version" "$work" <<'END'
import asyncio, os, sys, rattler
async def main(version, work):
    gateway = rattler.Gateway(cache_dir=f"{work}/index")
    found = await gateway.query(["conda-forge"], [rattler.Platform.current()], [f"sqlite =={version}"], recursive=False)
    await rattler.install([max(found[0], key=lambda record: record.build_number)], f"{work}/home",
                          cache_dir=f"{work}/cache", show_progress=False)
asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # Python aborts if it shuts down while a thread of the library still runs
END
}

# With a state of its own, apt leaves the system's architectures and lists alone.
fetch_arm64() {
    mkdir -p "$work/lists/partial"
    : >"$work/status"
    set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::lists="$work/lists" \
        -o Dir::State::status="$work/status" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update || true # a source without arm64 matters only if the next step fails
    mkdir -p "$work/archives/partial"
    apt-get "$@" -y --no-install-recommends --download-only install libsqlite3-dev libcjson-dev libssl-dev libcmocka-dev
    for package in "$work"/archives/libsqlite* "$work"/archives/libcjson* "$work"/archives/libssl* "$work"/archives/libcmocka*; do dpkg-deb -x "$package" "$work/home"; done
}

"fetch_${name%%-*}"
mv "$work/home" "$target"
