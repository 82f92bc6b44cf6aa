#!/bin/bash
# Times night 1 and the facts from a SQLite and a PostgreSQL source over ODBC, beside a bare fetch loop and the same
# loads from CSV. The rows come in the same order from all three.
# shellcheck source=tests/bench/server.sh
. "$(dirname "$0")/server.sh"
declare -A table=([night1]=customers [facts]=sales)

enter_scratch
generate . "$customers"
cc -O2 -o fetch "$here/fetch.c" -lodbc
sqlite3 -bail source.db '.import --csv customers_1.csv customers' '.import --csv sales.csv sales'
renew_database
"${psql[@]}" "$url" <<SQL
CREATE TABLE c ($(head -n 1 customers_1.csv | tr -d '\r' | sed 's/,/ text, /g') text);
CREATE TABLE s (order_no bigint, line_no bigint, sold_at timestamp, customer_id text, product_id text, quantity bigint,
    amount numeric(12,2));
\copy c FROM customers_1.csv CSV HEADER
\copy s FROM sales.csv CSV HEADER
CREATE TABLE customers AS SELECT * FROM c ORDER BY customer_id;
CREATE TABLE sales AS SELECT * FROM s ORDER BY order_no, line_no;
DROP TABLE c, s;
VACUUM FREEZE;
SQL
"${psql[@]}" "$STARLOAD_TEST_POSTGRES_ADMIN" -c CHECKPOINT
declare -A source=([SQLite]="Driver=SQLite3;Database=$scratch/source.db;StepAPI=1"
    [PostgreSQL]=${STARLOAD_TEST_POSTGRES_ODBC/Database=shop/Database=bench})
drivers=(SQLite PostgreSQL)
for driver in "${drivers[@]}"; do
    sed -E "s#<warehouse .*#&<connection name='source' odbc='${source[$driver]}'/>#
        s#<files path=\"[^/]*/(customers|sales).*#<query connection='source'>SELECT * FROM \1</query>#" \
        "$here/job.xml" >"$driver.xml"
done

for _ in $(seq "$rounds"); do
    rm -f csv.db* SQLite.db* PostgreSQL.db*
    for phase in night1 facts; do
        starload_phase "csv.$phase" $phase "$scratch" "sqlite:$scratch/csv.db"
        for driver in "${drivers[@]}"; do
            timed "fetch.$driver.$phase" ./fetch "${source[$driver]}" "SELECT * FROM ${table[$phase]}"
            job=$driver.xml starload_phase "$driver.$phase" $phase "$scratch" "sqlite:$scratch/$driver.db"
        done
    done
done
starload_checksums csv.db >csv.sums

for driver in "${drivers[@]}"; do
    starload_checksums "$driver.db" >"$driver.sums"
    agree csv.sums "$driver.sums"
    for phase in night1 facts; do
        odbc=$(seconds "$driver.$phase") fetch=$(seconds "fetch.$driver.$phase") csv=$(seconds "csv.$phase")
        judge "$driver, $phase: ODBC $odbc s, bare fetch $fetch s, CSV $csv s" \
            "$(ratio "$odbc" "$(printf '%s\n' "$fetch" "$csv" | sort -n | tail -n 1)")" '<=' 1.25
    done
done
conclude
