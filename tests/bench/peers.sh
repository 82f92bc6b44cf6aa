#!/bin/bash
# usage: peers.sh [shuffle]
# Times starload on SQLite beside its first release and the hand-written scripts in sqlite/ and, if DUCKDB names its
# CLI, in duckdb/.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
order=${1:-}
peers=(sqlite ${DUCKDB:+duckdb-key duckdb})
declare -A speed=([night1]=2.7 [night2]=3 [facts]=5 [rerun]=6)
first_release=
[ -n "$order" ] || first_release=$(cd "$here/../.." && scripts/build-format-1.sh build/first-release '-O2 -g')

enter_scratch
generate data "$customers" "$order"
for _ in $(seq "$rounds"); do
    rm -rf starload first "${peers[@]}"
    mkdir starload first "${peers[@]}"
    for peer in "${peers[@]}"; do peer_phase "$peer" start; done
    for phase in "${phases[@]}"; do
        starload_phase "starload.$phase" "$phase" "$scratch/data" "sqlite:$scratch/starload/dw.db"
        [ -z "$first_release" ] ||
            starload=$first_release starload_phase "first.$phase" "$phase" "$scratch/data" "sqlite:$scratch/first/dw.db"
        for peer in "${peers[@]}"; do peer_phase "$peer" "$phase"; done
    done
done
starload_checksums starload/dw.db >starload.sums
sqlite3 -bail sqlite/dw.db <"$here/sqlite/checksums.sql" >sqlite.sums
agree starload.sums sqlite.sums

print_phases starload ${first_release:+first} "${peers[@]}"
for phase in "${phases[@]}"; do
    [ -z "$order" ] || speed[$phase]=2
    judge "$phase: times the speed of the sqlite3 script" \
        "$(ratio "$(seconds "sqlite.$phase")" "$(seconds "starload.$phase")")" '>=' "${speed[$phase]}"
    [ -z "$first_release" ] || judge "$phase: times the speed of the first release" \
        "$(ratio "$(seconds "first.$phase")" "$(seconds "starload.$phase")")" '>=' 1.2
done
if [ -n "${DUCKDB:-}" ] && [ -z "$order" ]; then
    for phase in night1 facts; do
        judge "$phase: times the speed of DuckDB with its key" \
            "$(ratio "$(seconds "duckdb-key.$phase")" "$(seconds "starload.$phase")")" '>=' 1
    done
fi
judge 'peak MB' "$(megabytes "${phases[@]/#/starload.}")" '<=' 256
conclude
