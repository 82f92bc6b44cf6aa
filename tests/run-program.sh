#!/bin/sh
# usage: run-program.sh PROGRAM on|off|default
# Runs one test program with the loader's shortcuts set that way. Prints one line, and the details of any failure.
set -eu
program=$1
shortcuts=$2
log=$program.$shortcuts.log
name=${program##*/tests/}

unset STARLOAD_SHORTCUTS
if [ "$shortcuts" != default ]; then
    export STARLOAD_SHORTCUTS="$shortcuts"
    name="$name, shortcuts $shortcuts"
fi

# The list of cases for one setting of the shortcuts, from tests/trino/with-cases.sh.
case $shortcuts in
on) export STARLOAD_CASES="${STARLOAD_CASES_ON:-${STARLOAD_CASES:-}}" ;;
off) export STARLOAD_CASES="${STARLOAD_CASES_OFF:-${STARLOAD_CASES:-}}" ;;
esac

if "$program" >"$log" 2>&1; then
    grep -q '^\[ RUN ' "$log" || exit 0
    printf '  ok    %-56s %3d passed\n' "$name" "$(grep -c '^\[  *OK \]' "$log")"
else
    printf '  FAIL  %s\n' "$name"
    grep -Ev '^\[ (RUN| *OK) *\]' "$log"
    exit 1
fi
