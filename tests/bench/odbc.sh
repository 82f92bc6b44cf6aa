#!/bin/bash
# Times night 1 and the facts from a SQLite source over ODBC, beside a bare fetch loop and the same loads from CSV.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
declare -A table=([night1]=customers [facts]=sales)

enter_scratch
generate . "$customers"
cc -O2 -o fetch "$here/fetch.c" -lodbc
sqlite3 -bail source.db '.import --csv customers_1.csv customers' '.import --csv sales.csv sales'
source="Driver=SQLite3;Database=$scratch/source.db;StepAPI=1"
sed -E "s#<warehouse .*#&<connection name='source' odbc='$source'/>#
        s#<files path=\"[^/]*/(customers|sales).*#<query connection='source'>SELECT * FROM \1</query>#" "$here/job.xml" >odbc.xml

for _ in $(seq "$rounds"); do
    rm -f csv.db* odbc.db*
    for phase in night1 facts; do
        timed "fetch.$phase" ./fetch "$source" "SELECT * FROM ${table[$phase]}"
        starload_phase "csv.$phase" $phase "$scratch" "sqlite:$scratch/csv.db"
        job=odbc.xml starload_phase "odbc.$phase" $phase "$scratch" "sqlite:$scratch/odbc.db"
    done
done
starload_checksums csv.db >csv.sums
starload_checksums odbc.db >odbc.sums
agree csv.sums odbc.sums

for phase in night1 facts; do
    odbc=$(seconds "odbc.$phase") fetch=$(seconds "fetch.$phase") csv=$(seconds "csv.$phase")
    judge "$phase: ODBC $odbc s, bare fetch $fetch s, CSV $csv s" \
        "$(ratio "$odbc" "$(printf '%s\n' "$fetch" "$csv" | sort -n | tail -n 1)")" '<=' 1.25
done
conclude
