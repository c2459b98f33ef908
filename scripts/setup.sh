#!/bin/sh
# Installs the packages of the given groups (see packages/base.txt) that this machine lacks.
# Usage: scripts/setup.sh GROUP...
set -eu

lists="$(dirname "$0")/packages"
# shellcheck disable=SC1091 # it is the system's file
release=$([ ! -e /etc/os-release ] || . /etc/os-release && echo "${UBUNTU_CODENAME:-${VERSION_CODENAME:-other}}")

# Prints the entries of the given groups for this release.
entries() {
    for group in "$@"; do
        awk -v group="$group" -v left_out="-$release" '$1 == group && !index($0, " " left_out) && !seen[$2]++ { print $2 }' \
            "$lists"/*.txt
    done
}

is_installed() {
    for name in $(echo "$1" | tr '|' ' '); do
        if dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed; then
            return 0
        fi
    done
    return 1
}

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "setup: this is not Debian or Ubuntu, so nothing is installed. You need your system's equals of:" >&2
    entries "$@" | cut -d'|' -f1 | xargs echo "   " >&2
    exit 0
fi

missing=""
for entry in $(entries "$@"); do
    is_installed "$entry" || missing="$missing $entry"
done
[ -n "$missing" ] || exit 0

as_root=""
if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "setup: packages are missing and there is no sudo. As root, run: apt-get install$(echo "$missing" | sed 's/|[^ ]*//g')" >&2
        exit 3
    fi
    as_root="sudo"
fi

# The first of an entry's alternatives that this release has.
choose() {
    for name in $(echo "$1" | tr '|' ' '); do
        if apt-cache show "$name" 2>/dev/null | grep -q '^Package:'; then
            echo "$name"
            return
        fi
    done
    echo "${1%%|*}"
}

$as_root apt-get update -qq
missing=$(for entry in $missing; do printf ' %s' "$(choose "$entry")"; done)
echo "setup: installing with apt-get:$missing" >&2
# shellcheck disable=SC2086 # the list is split into words on purpose
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
