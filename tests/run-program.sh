#!/bin/sh
# usage: run-program.sh PROGRAM on|off|default
# Runs one test program with the loader's shortcuts set that way. Prints one line, and the details of any failure.
set -eu
program=$1
shortcuts=$2
log=$program.$shortcuts${STARLOAD_LOG_MARK:-}${STARLOAD_SEEDS:+.$STARLOAD_SEEDS}.log
name=${program##*/tests/}${STARLOAD_SEEDS:+, seeds $STARLOAD_SEEDS}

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

status=0
began=$(date +%s)
"$program" >"$log" 2>&1 || status=$?
# A line for each case, for tallied.sh. A program that crashes fails the case that it is in.
awk '/^skipped: / { print; began-- } /^\[ RUN / { began++ } /^\[  *OK \]/ { print "passed"; began-- }
    END { while (began-- > 0) print "failed" }' "$log" >>"${STARLOAD_TALLY:-/dev/null}"

if [ "$status" -eq 0 ]; then
    grep -q '^\[ RUN ' "$log" || exit 0
    printf '  ok    %-56s %3d passed %4d s\n' "$name" "$(grep -c '^\[  *OK \]' "$log")" $(($(date +%s) - began))
else
    printf '  FAIL  %s\n' "$name"
    grep -Ev '^\[ (RUN| *OK) *\]' "$log"
    exit 1
fi
