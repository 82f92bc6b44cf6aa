#!/bin/sh
# Prints the path of libduckdb: $STARLOAD_LIBDUCKDB, or a cached copy that micromamba installs once.
set -eu
file=lib/libduckdb.so
library=${STARLOAD_LIBDUCKDB:-$("$(dirname "$0")/from-conda.sh" duckdb libduckdb=1.5.1 $file "STARLOAD_LIBDUCKDB=DIR/$file")/$file}

if [ ! -f "$library" ]; then
    echo "There is no $library. Correct STARLOAD_LIBDUCKDB, or leave it unset." >&2
    exit 1
fi
echo "$library"
