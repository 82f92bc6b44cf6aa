#!/bin/sh
# Prints the conda prefix that holds Trino and its Java: $STARLOAD_TRINO, or a cache folder that micromamba fills once.
set -eu
plugin=opt/trino-server/plugin/iceberg
prefix=${STARLOAD_TRINO:-$("$(dirname "$0")/from-conda.sh" trino trino-server=434 $plugin STARLOAD_TRINO=DIR)}

if [ ! -x "$prefix/bin/java" ] || [ ! -d "$prefix/$plugin" ]; then
    echo "There is no Trino in $prefix. Correct STARLOAD_TRINO, or leave it unset." >&2
    exit 1
fi
cd "$prefix" && pwd
