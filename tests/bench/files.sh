#!/bin/bash
# usage: files.sh [MEGABYTES [FILES]]
# Loads one CSV and one JSON file of MEGABYTES each (default 2048) into SQLite, then FILES small files (default 10000)
# beside a tenth as many, then one more. Fails if a load lacks rows or misses its target. Needs GNU time, and about four
# times MEGABYTES in TMPDIR.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
megabytes=${1:-2048} files=${2:-10000}
starload=$(realpath "${STARLOAD:-$here/../../build/starload}")
most_megabytes=256 most_seconds=2 most_growth=1.5
rows_per_file=10

if ! gnu_time=$(type -P time); then
    echo "$0 needs GNU time, which is Debian's package \"time\"" >&2
    exit 2
fi
data=$(mktemp -d -t starload-bench.XXXXXX)
trap 'cd /; rm -rf "$data"' EXIT
cd "$data"
missed=0

# The types are inferred, so a first load reads its files once more than a job with <column> would.
cat >job.xml <<'END'
<job>
  <warehouse url="sqlite:${set}/warehouse.db"/>
  <table name="Sales" mode="append"><files path="${set}/in"/></table>
</job>
END

# usage: write_large SET HEADER ROW-FORMAT
# Prints the number of rows.
write_large() {
    mkdir -p "$1/in"
    awk -v file="$1/in/sales.$1" -v header="$2" -v format="$3" -v megabytes="$megabytes" 'BEGIN {
        printf "%s", header >file
        for (size = 0; size < megabytes * 1048576; size += length(row)) {
            id++
            row = sprintf(format, id, id * 7919 % 1000003, id % 12 + 1, id % 28 + 1, id % 9973, id % 100, id % 977)
            printf "%s", row >file
        }
        print id
    }'
}

# usage: write_small SET FIRST LAST
write_small() {
    mkdir -p "$1/in"
    awk -v folder="$1/in" -v first="$2" -v last="$3" -v rows=$rows_per_file 'BEGIN {
        for (number = first; number <= last; number++) {
            file = sprintf("%s/%07d.csv", folder, number)
            print "id,customer,amount" >file
            for (row = 0; row < rows; row++)
                printf "%d,C%d,%d.25\n", number * rows + row, number, row >file
            close(file)
        }
    }'
    # The ledger does not trust the times of a file that has only just been written.
    sleep 2
}

# usage: load LABEL SET ROWS
# Sets `seconds` and `peak`, in megabytes.
load() {
    local began=${EPOCHREALTIME/./} found
    "$gnu_time" -f %M -o kilobytes "$starload" run job.xml --quiet --set "set=$2"
    seconds=$(awk "BEGIN { print $((${EPOCHREALTIME/./} - began)) / 1e6 }") peak=$(($(<kilobytes) / 1024))
    found=$("$starload" query job.xml --set "set=$2" --csv 'SELECT count(*) FROM Sales' | tail -n 1)
    if [ "$found" != "$3" ]; then
        echo "$1: the table has $found rows, not $3" >&2
        exit 1
    fi
    printf '%-28s %10d %8.2f s %6d MB\n' "$1" "$3" "$seconds" "$peak"
}

# usage: target CONDITION TEXT
target() {
    if ! awk "BEGIN { exit !($1) }"; then
        echo "Missed: $2" >&2
        missed=1
    fi
}

# usage: load_large SET HEADER ROW-FORMAT
load_large() {
    local rows
    rows=$(write_large "$@")
    load "$megabytes MB of ${1^^}" "$1" "$rows"
    target "$peak < $most_megabytes" "under $most_megabytes MB of memory"
    rm -r "$1"
}

printf '%-28s %10s %10s %9s\n' load rows time memory
load_large csv 'id,customer,ordered,amount,note\n' \
    '%d,C%07d,2024-%02d-%02d 12:30:00,%d.%02d,"Leave it at door %d, and ring twice"\n'
load_large json '' '{"id": %d, "customer": "C%07d", "ordered": "2024-%02d-%02dT12:30:00Z", "amount": %d.%02d, '\
'"address": {"door": %d, "note": "ring twice"}}\n'

few=$((files / 10))
write_small few 1 $few
load "$few small files" few $((few * rows_per_file))
few_seconds=$seconds

write_small many 1 "$files"
load "$files small files" many $((files * rows_per_file))
target "$seconds / $files <= $most_growth * $few_seconds / $few" "at most $most_growth times as long for each file"

write_small many $((files + 1)) $((files + 1))
load "one more file" many $(((files + 1) * rows_per_file))
target "$seconds < $most_seconds" "under $most_seconds seconds"
exit $missed
