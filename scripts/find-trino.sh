#!/bin/sh
# Prints the conda prefix that holds Trino and its Java: $STARLOAD_TRINO, or a cache folder that micromamba fills once.
set -eu
package=trino-server=434
prefix=${STARLOAD_TRINO:-${XDG_CACHE_HOME:-$HOME/.cache}/starload/trino-${package#*=}}

holds_trino() {
    [ -x "$prefix/bin/java" ] && [ -d "$prefix/opt/trino-server/plugin/iceberg" ]
}

if ! holds_trino && [ -z "${STARLOAD_TRINO:-}" ] && command -v micromamba >/dev/null; then
    echo "Installing $package from conda-forge into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
        rm -rf "$prefix"
fi

if ! holds_trino; then
    cat >&2 <<END
There is no Trino in $prefix. Put micromamba on the PATH and leave STARLOAD_TRINO unset, or install it yourself:
    conda create --prefix DIR --channel conda-forge $package
    export STARLOAD_TRINO=DIR
END
    exit 1
fi
cd "$prefix" && pwd
