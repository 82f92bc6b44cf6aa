#!/bin/bash
# usage: postgres.sh [CUSTOMERS [ROUNDS [shuffle]]]
# Times starload beside the hand-written psql scripts in postgres/, in turn, and checks that their tables agree. There
# are three sales for each customer (default 1000000), and the median of the rounds (default 3) counts. Fails if a phase
# takes starload over 1.2 times as long. It starts a throw-away server with durable commits.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
customers=${1:-1000000} rounds=${2:-3} order=${3:-}
starload=$(realpath "${STARLOAD:-$here/../../build/starload}")
phases=(night1 night2 facts rerun)
most_ratio=1.2

if [ -z "${STARLOAD_TEST_POSTGRES_ADMIN:-}" ]; then
    export STARLOAD_POSTGRES_SETTINGS='-c fsync=on -c shared_buffers=1GB -c max_wal_size=8GB -c autovacuum=off'
    exec "$here/../with-servers.sh" "$0" "$@"
fi

# The tests' database has a slow collation on purpose.
database=bench_$$
url=${STARLOAD_TEST_POSTGRES_URL%/*}/$database
data=$(mktemp -d -t starload-bench.XXXXXX)
admin() { psql -X -q -v ON_ERROR_STOP=1 "$STARLOAD_TEST_POSTGRES_ADMIN" "$@"; }
trap 'cd /; rm -rf "$data"; admin -c "DROP DATABASE IF EXISTS $database"' EXIT

# usage: in_schema SCHEMA PSQL-ARGUMENT...
in_schema() {
    PGOPTIONS="-c search_path=$1 -c client_min_messages=error" psql -X -q -At -v ON_ERROR_STOP=1 "$url" "${@:2}"
}

by_script() {
    local script=(in_schema script -f "$here/postgres/session.sql")
    case $1 in
    night1) "${script[@]}" -v run=1 -v now=2024-01-01 -f "$here/postgres/customers.sql" <customers_1.csv ;;
    night2) "${script[@]}" -v run=2 -v now=2024-01-02 -f "$here/postgres/customers.sql" <customers_2.csv ;;
    facts) "${script[@]}" -v run=3 -f "$here/postgres/sales.sql" ;;
    rerun) "${script[@]}" -v run=4 -f "$here/postgres/sales.sql" ;;
    esac
}

by_starload() {
    local run=("$starload" run "$here/job.xml" --quiet --warehouse "$url" --set "data=$data")
    case $1 in
    night1) "${run[@]}" dim_customer --as-of 2024-01-01 --set night=1 ;;
    night2) "${run[@]}" dim_customer --as-of 2024-01-02 ;;
    facts) "${run[@]}" dim_product fact_sales --as-of 2024-01-02 ;;
    rerun) "${run[@]}" dim_product fact_sales --as-of 2024-01-02 --full ;;
    esac
}

# usage: timed LOADER PHASE
timed() {
    # What a server does between two nights is charged to neither.
    in_schema public -c 'VACUUM ANALYZE'
    admin -c CHECKPOINT
    local began=${EPOCHREALTIME/[.,]/}
    "by_$1" "$2" >/dev/null
    echo $((${EPOCHREALTIME/[.,]/} - began)) >>"$1.$2.microseconds"
}

median() {
    sort -n "$1.microseconds" | sed -n "$(((rounds + 1) / 2))p"
}

cd "$data"
cc -O2 -o gen "$here/gen.c"
./gen . "$customers" $((3 * customers)) 1 ${order:+"$order"}

for _ in $(seq "$rounds"); do
    admin -c 'SET client_min_messages = error' -c "DROP DATABASE IF EXISTS $database" \
        -c "CREATE DATABASE $database OWNER tester"
    in_schema script -c 'CREATE SCHEMA script' -f "$here/postgres/schema.sql"
    for phase in "${phases[@]}"; do
        timed starload "$phase"
        timed script "$phase"
    done
done

for schema in public script; do
    in_schema $schema -f "$here/postgres/checksums.sql" >$schema.checksums
done
if ! diff public.checksums script.checksums; then
    echo "starload's tables differ from the script's" >&2
    exit 1
fi

for phase in "${phases[@]}"; do
    echo "$phase $(median "starload.$phase") $(median "script.$phase")"
done | awk -v most=$most_ratio '
    BEGIN { printf "%-8s %10s %10s %6s\n", "phase", "starload", "psql", "ratio" }
    { printf "%-8s %8.2f s %8.2f s %6.2f\n", $1, $2 / 1e6, $3 / 1e6, $2 / $3; if ($2 > most * $3) missed = 1 }
    END { print "The tables agree."; exit missed }'
