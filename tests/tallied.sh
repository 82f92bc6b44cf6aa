#!/bin/sh
# usage: tallied.sh COMMAND [ARGUMENT...]
# Runs the command, and then counts the cases of every run-program.sh within it, with the reasons for those skipped.
set -u
STARLOAD_TALLY=$(mktemp)
export STARLOAD_TALLY
trap 'rm -f "$STARLOAD_TALLY"' EXIT

"$@"
status=$?
sed -n 's/^skipped: //p' "$STARLOAD_TALLY" | sort | uniq -c | sed -E 's/^ *([0-9]+) /  \1 skipped, as /'
awk '{ count[$1]++ } END { printf "%d passed, %d failed, %d skipped\n", count["passed"], count["failed"], count["skipped:"] }' \
    "$STARLOAD_TALLY"
exit "$status"
