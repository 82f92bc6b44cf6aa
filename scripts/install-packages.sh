#!/bin/sh
# Installs the Debian or Ubuntu packages of the named groups, and only those that are missing.
# On other systems it prints the list and leaves the rest to you.
set -eu

usage() {
    echo "usage: $0 GROUP...   (groups: build, demo, examples, test, servers, trino, lint, fuzz, coverage, bench, deb, browser)" >&2
    exit 2
}

build="build-essential pkg-config libglib2.0-dev libxml2-dev libsqlite3-dev unixodbc-dev libyajl-dev zlib1g-dev
       libxxhash-dev libpq-dev libcurl4-openssl-dev libarchive-dev tzdata"
tests="$build libcmocka-dev libsqliteodbc"

servers="postgresql odbc-postgresql mariadb-server odbc-mariadb"

[ $# -gt 0 ] || usage
wanted=
for group in "$@"; do
    case $group in
    build) wanted="$wanted $build" ;;
    demo) wanted="$wanted $build sqlite3 libsqliteodbc" ;;
    examples) wanted="$wanted jq" ;;
    test) wanted="$wanted $tests" ;;
    servers) wanted="$wanted $tests $servers curl systemd sqlite3 git locales pgbouncer" ;;
    trino) wanted="$wanted $tests curl openssl sqlite3 git" ;;
    lint) wanted="$wanted $tests clang-format clang-tidy shellcheck" ;;
    fuzz) wanted="$wanted $build clang libclang-rt-dev llvm" ;;
    coverage) wanted="$wanted $tests gcovr" ;;
    bench) wanted="$wanted $build $servers sqlite3 libsqliteodbc time curl openssl valgrind zip git python3" ;;
    deb) wanted="$wanted $build dpkg-dev git libxml2-utils" ;;
    browser) wanted="$wanted $tests chromium" ;;
    *) usage ;;
    esac
done
wanted=$(echo "$wanted" | tr ' ' '\n' | sort -u | xargs)

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "There is no apt here. Make sure that you have your system's equivalents of: $wanted" >&2
    exit 0
fi

set --
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install $*" >&2
    exit 1
fi

echo "Installing missing packages through apt: $*" >&2
# One broken third-party source should not stop an install from the others.
as_root apt-get -qq update || echo "apt-get update failed; trying with the package lists at hand." >&2
as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -y -o DPkg::Lock::Timeout=300 --no-install-recommends install "$@"
