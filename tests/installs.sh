#!/bin/bash
# usage: installs.sh BUILD VERSION
# Installs from the package, the source archive and a clone. With the sources gone, each must run the sample.
set -euo pipefail
build=$(realpath "$1") version=$2 project=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d -t starload-installs.XXXXXX)
trap 'cd /; rm -rf "$scratch"' EXIT
cd "$scratch"
unset MAKEFLAGS

fail() {
    echo "$0: $1" >&2
    exit 1
}

# usage: completions PREFIX WORD...
completions() (
    # shellcheck source=packaging/completion.sh
    . "$1/share/bash-completion/completions/starload"
    COMP_WORDS=(starload "${@:2}") COMP_CWORD=$(($# - 1))
    _starload starload
    echo "${COMPREPLY[*]}"
)

# usage: try WHAT PREFIX
try() (
    PATH=$2/bin:/usr/bin:/bin
    cd "$(mktemp -d -p "$scratch")"
    starload init -o job.xml --quiet
    starload run job.xml --quiet
    [ "$(starload query job.xml --csv 'SELECT count(*) AS n FROM FactSales')" = $'n\n5' ] || fail "$1: the sample is not loaded"
    xmllint --noout --schema "$2/share/starload/job.xsd" job.xml 2>/dev/null || fail "$1: the schema refuses the sample"
    [ "$(completions "$2" rep), $(completions "$2" dim hi), $(completions "$2" run job.xml --dr), $(completions "$2" run job.xml Fa)" = \
        'report, history, --dry-run, FactSales' ] || fail "$1: completion is wrong"
    zcat --force "$2"/share/man/man1/starload.1* | tr -d '\134' >manual
    for command in $(completions "$2" ''); do
        [[ $command != -* ]] || continue
        for word in "fB$command" $(completions "$2" "$command" --); do
            grep -q -- "$word" manual || fail "$1: the man page lacks $word"
        done
    done
    echo "  ok    installed from $1"
)

# usage: make_in FOLDER ARGUMENT...
make_in() {
    make --silent -C "$1" -j"$(nproc)" CFLAGS=-O0 "${@:2}" >/dev/null
}

package=$build/starload_${version}_$(dpkg --print-architecture).deb
for needed in libodbc libsqlite3 libpq libcurl libxml2 libglib libyajl; do
    dpkg-deb --field "$package" Depends | grep -q $needed || fail "the package does not depend on $needed"
done
dpkg-deb --extract "$package" package
try 'the package' "$scratch/package/usr"

tar -xzf "$build/starload-$version.tar.gz"
make_in "starload-$version" install DESTDIR="$scratch/a place" PREFIX=/opt
make_in "starload-$version" install DESTDIR="$scratch/removed"
make_in "starload-$version" uninstall DESTDIR="$scratch/removed"
[ -z "$(find removed -type f)" ] || fail 'uninstall leaves files'
rm -rf "starload-$version"
try 'the archive' "$scratch/a place/opt"

if [ -e "$project/.git" ]; then
    git clone --quiet "file://$project" clone
    make_in clone install PREFIX="$scratch/cloned"
    rm -rf clone
    try 'a clone' "$scratch/cloned"
fi
