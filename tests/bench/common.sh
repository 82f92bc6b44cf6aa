# shellcheck shell=bash disable=SC2034
# What the benchmarks share. Each works in a scratch folder, and exits with 1 if a figure misses its target.
#   STARLOAD   the program; default build/starload
#   CUSTOMERS  default 1000000; there are three sales for each
#   ROUNDS     default 3; the median counts
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
starload=$(realpath "${STARLOAD:-$here/../../build/starload}")
customers=${CUSTOMERS:-1000000}
rounds=${ROUNDS:-3}
phases=(night1 night2 facts rerun)
has_missed=0

enter_scratch() {
    scratch=$(mktemp -d -t starload-bench.XXXXXX)
    trap 'cd /; rm -rf "$scratch"' EXIT
    cd "$scratch"
    cc -O2 -o gen "$here/gen.c"
}

# usage: generate FOLDER CUSTOMERS [shuffle]
generate() {
    mkdir -p "$1"
    "$scratch/gen" "$1" "$2" $((3 * $2)) 1 ${3:+"$3"}
}

# usage: timed NAME COMMAND...
# What earlier commands left for the disk to write is charged to none.
timed() {
    sync
    local began=${EPOCHREALTIME/./}
    env time -f %M -a -o "$scratch/$1.kilobytes" "${@:2}" >/dev/null
    echo $((${EPOCHREALTIME/./} - began)) >>"$scratch/$1.microseconds"
}

seconds() {
    sort -n "$scratch/$1.microseconds" | awk '{ time[NR] = $1 } END { printf "%.3f", time[int((NR + 1) / 2)] / 1e6 }'
}

# usage: megabytes NAME...
megabytes() {
    for name; do cat "$scratch/$name.kilobytes"; done | sort -n | awk 'END { printf "%d", $1 / 1024 }'
}

ratio() {
    awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f", a / b }'
}

# usage: judge WHAT FIGURE '<'|'<='|'>=' TARGET
judge() {
    local verdict=met
    awk -v figure="$2" -v target="$4" "BEGIN { exit !(figure $3 target) }" || verdict=MISSED has_missed=1
    printf '%-64s %8s  (target %s %s: %s)\n' "$@" $verdict
}

# usage: starload_phase NAME PHASE DATA WAREHOUSE
starload_phase() {
    local run=(timed "$1" "$starload" run "${job:-$here/job.xml}" --quiet --set "data=$3" --warehouse "$4")
    case $2 in
    night1) "${run[@]}" dim_customer --as-of 2024-01-01 --set night=1 ;;
    night2) "${run[@]}" dim_customer --as-of 2024-01-02 ;;
    facts) "${run[@]}" dim_product fact_sales --as-of 2024-01-02 ;;
    rerun) "${run[@]}" dim_product fact_sales --as-of 2024-01-02 --full ;;
    esac
}

# usage: run_script PEER PHASE SCRIPT [TIME]
run_script() {
    local sql=$here/${1%-key}
    rm -f stage.db
    if [ "$1" = sqlite ]; then
        timed "$1.$2" sqlite3 -bail -csv dw.db ".read '$sql/session.sql'" ".parameter set @now \"'${4:-}'\"" ".read '$sql/$3'"
    else
        timed "$1.$2" "$DUCKDB" -bail dw.db ".read '$sql/session.sql'" ${4:+"SET VARIABLE now = TIMESTAMP '$4'"} ".read '$sql/$3'"
    fi
}

peer_phase() (
    cd "$1"
    case $2 in
    start)
        ln -s ../data/products.csv ../data/sales.csv .
        run_script "$@" schema.sql
        [ "$1" != duckdb-key ] || run_script "$@" primary_key.sql
        ;;
    night?)
        ln -sf "../data/customers_${2#night}.csv" customers.csv
        run_script "$@" customers.sql "2024-01-0${2#night} 00:00:00"
        ;;
    *) run_script "$@" sales.sql '2024-01-02 00:00:00' ;;
    esac
)

# usage: print_phases LOADER...
print_phases() {
    printf '%-12s %8s %8s %8s %8s %8s\n' seconds "${phases[@]}" 'peak MB'
    for loader; do
        printf '%-12s' "$loader"
        for phase in "${phases[@]}"; do printf ' %8.2f' "$(seconds "$loader.$phase")"; done
        printf ' %8d\n' "$(megabytes "${phases[@]/#/$loader.}")"
    done
}

# usage: instructions PHASE JOB WAREHOUSE
# Valgrind counts them, which is slow, so this is on the data in the folder tenth.
instructions() {
    printf '#!/bin/sh\nexec valgrind --tool=callgrind --callgrind-out-file=%s/calls --quiet %s "$@"\n' \
        "$scratch" "$starload" >counting
    chmod +x counting
    job=$2 starload=$scratch/counting starload_phase counted "$1" "$scratch/tenth" "sqlite:$scratch/$3"
    sed -n 's/^summary: //p' calls
}

# usage: agree FILE FILE
agree() {
    diff "$1" "$2" || { echo "The tables differ: $1, $2" >&2; exit 1; }
}

# usage: checksums DATABASE
starload_checksums() {
    sed 's/f.amount_cents/CAST(round(f.amount * 100) AS INTEGER)/' "$here/sqlite/checksums.sql" | sqlite3 -bail "$1"
}

conclude() {
    exit $has_missed
}
