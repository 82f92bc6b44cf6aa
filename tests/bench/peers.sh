#!/bin/bash
# usage: peers.sh [shuffle]
# Times starload on SQLite beside the hand-written scripts in sqlite/ and, if DUCKDB names its CLI, in duckdb/.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
order=${1:-}
peers=(sqlite ${DUCKDB:+duckdb-key duckdb})
declare -A speed=([night1]=2.5 [night2]=2 [facts]=4 [rerun]=4)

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

enter_scratch
generate data "$customers" "$order"
for _ in $(seq "$rounds"); do
    rm -rf starload "${peers[@]}"
    mkdir starload "${peers[@]}"
    for peer in "${peers[@]}"; do peer_phase "$peer" start; done
    for phase in "${phases[@]}"; do
        starload_phase "starload.$phase" "$phase" "$scratch/data" "sqlite:$scratch/starload/dw.db"
        for peer in "${peers[@]}"; do peer_phase "$peer" "$phase"; done
    done
done
starload_checksums starload/dw.db >starload.sums
sqlite3 -bail sqlite/dw.db <"$here/sqlite/checksums.sql" >sqlite.sums
agree starload.sums sqlite.sums

printf '%-12s %8s %8s %8s %8s %8s\n' seconds "${phases[@]}" 'peak MB'
for loader in starload "${peers[@]}"; do
    printf '%-12s' "$loader"
    for phase in "${phases[@]}"; do printf ' %8.2f' "$(seconds "$loader.$phase")"; done
    printf ' %8d\n' "$(megabytes "${phases[@]/#/$loader.}")"
done
for phase in "${phases[@]}"; do
    [ -z "$order" ] || speed[$phase]=2
    judge "$phase: times the speed of the sqlite3 script" \
        "$(ratio "$(seconds "sqlite.$phase")" "$(seconds "starload.$phase")")" '>=' "${speed[$phase]}"
done
if [ -n "${DUCKDB:-}" ] && [ -z "$order" ]; then
    for phase in night1 facts; do
        judge "$phase: times the speed of DuckDB with its key" \
            "$(ratio "$(seconds "duckdb-key.$phase")" "$(seconds "starload.$phase")")" '>=' 1
    done
fi
judge 'peak MB' "$(megabytes "${phases[@]/#/starload.}")" '<=' 512
conclude
