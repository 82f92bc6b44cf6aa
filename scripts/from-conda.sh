#!/bin/sh
# usage: from-conda.sh NAME PACKAGE=VERSION FILE SETTING
# Prints the cache folder that holds a package of conda-forge, which micromamba installs there if FILE is not in it.
# SETTING is what someone who installs it in DIR by hand has to export.
set -eu
package=$2
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/starload/$1-${package#*=}

if [ ! -e "$prefix/$3" ] && command -v micromamba >/dev/null; then
    echo "Installing $package from conda-forge into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
        rm -rf "$prefix"
fi

if [ ! -e "$prefix/$3" ]; then
    cat >&2 <<END
There is no $prefix/$3. Put micromamba on the PATH, or install it yourself:
    conda create --prefix DIR --channel conda-forge $package
    export $4
END
    exit 1
fi
echo "$prefix"
