#!/bin/sh
# Prints the path of libduckdb, which reads Parquet: $STARLOAD_LIBDUCKDB, or a cached copy that micromamba installs once.
set -eu
package=libduckdb=1.5.1
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/starload/duckdb-${package#*=}
library=${STARLOAD_LIBDUCKDB:-$prefix/lib/libduckdb.so}

if [ ! -f "$library" ] && [ -z "${STARLOAD_LIBDUCKDB:-}" ] && command -v micromamba >/dev/null; then
    echo "Installing $package from conda-forge into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
        rm -rf "$prefix"
fi

if [ ! -f "$library" ]; then
    cat >&2 <<END
There is no $library. Put micromamba on the PATH and leave STARLOAD_LIBDUCKDB unset, or install it yourself:
    conda create --prefix DIR --channel conda-forge $package
    export STARLOAD_LIBDUCKDB=DIR/lib/libduckdb.so
END
    exit 1
fi
echo "$library"
