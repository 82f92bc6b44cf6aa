#!/bin/sh
# usage: build-format-1.sh FOLDER [CFLAGS]
# Builds there, once, the release that wrote format 1, and prints the program's path. Without the project's git history it
# prints nothing, and the cases that need it are skipped.
set -eu
commit=3142f4f
if [ ! -x "$1/build/starload" ]; then
    git cat-file -e "$commit" 2>/dev/null || exit 0
    mkdir -p "$1"
    git archive "$commit" | tar -x -C "$1"
    MAKEFLAGS='' make -s -j "$(nproc)" -C "$1" BUILD=build CFLAGS="${2:--O0}" WERROR= >/dev/null
fi
realpath "$1/build/starload"
