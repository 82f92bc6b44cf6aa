#!/bin/sh
# Runs an example in a fresh copy under BUILD/examples, with the built starload first on the PATH.
set -eu

examples=$(dirname "$0")
if [ $# -ne 2 ] || [ "$2" != "$(basename "$2")" ] || [ ! -f "$examples/$2/demo.sh" ]; then
    echo "usage: $0 BUILD EXAMPLE   (EXAMPLE is a folder in $examples)" >&2
    exit 2
fi
build=$(cd "$1" && pwd)
copy=$build/examples/$2

rm -rf "$copy"
mkdir -p "$copy"
cp -R "$examples/$2/." "$copy"
cd "$copy"
PATH=$build:$PATH exec ./demo.sh
