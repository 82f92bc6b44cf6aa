#!/bin/sh
# Plays each example, verifies its warehouse, and compares whole tables with expected/TABLE.csv in any row order.
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 BUILD EXAMPLE..." >&2
    exit 2
fi
examples=$(dirname "$0")
build=$1
shift

sorted() {
    head -n 1 "$1"
    tail -n +2 "$1" | LC_ALL=C sort
}

check() {
    copy=$build/examples/$1
    "$examples/play.sh" "$build" "$1" || return 1
    "$build/starload" verify "$copy/job.xml" || return 1
    for expected in "$copy"/expected/*.csv; do
        table=$(basename "$expected" .csv)
        "$build/starload" query "$copy/job.xml" --csv "SELECT * FROM $table" >"$copy/$table.rows" || return 1
        sorted "$expected" >"$copy/$table.expected"
        sorted "$copy/$table.rows" >"$copy/$table.found"
        diff -u "$copy/$table.expected" "$copy/$table.found" || return 1
    done
}

mkdir -p "$build/examples"
status=0
for example in "$@"; do
    log=$build/examples/$example.log
    if check "$example" >"$log" 2>&1; then
        echo "ok      examples/$example"
    else
        cat "$log"
        echo "FAILED  examples/$example"
        status=1
    fi
done
exit $status
