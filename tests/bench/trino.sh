#!/bin/bash
# Loads trino.xml, a type 2 dimension of 1 million members and 3 million facts, on a throw-away two-node cluster.
# Prints each phase's time and starload's peak memory, then each node's share of the work. Fails if starload takes
# 100 MB, if a node had no rows, or if the tables are wrong. Needs GNU time.
# Then loads job.xml from files, for the rows a second, and counts the statements of a small night.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
starload=$(realpath "${STARLOAD:-$here/../../build/starload}")
most_megabytes=100

if [ -z "${STARLOAD_WAREHOUSE:-}" ]; then
    STARLOAD_TRINO_HEAP=${STARLOAD_TRINO_HEAP:-4G} STARLOAD_TRINO_JAVA='' exec "$here/../with-trino.sh" "$0"
fi

job=("$here/trino.xml" --set "warehouse=$STARLOAD_WAREHOUSE")
scratch=$(mktemp -d -t starload-bench.XXXXXX)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$0: $1" >&2
    exit 1
}

# Prints a query's rows, one a line, with spaces between the values.
rows() {
    "$starload" query "${job[@]}" --set night=1 "$1" --json | tr -d ' \n"' | sed 's/.*rows:\[\[//; s/\]\]}$/\n/' |
        sed 's/\],\[/\n/g; s/,/ /g'
}

# usage: phase NAME STEP NIGHT
phase() {
    local seconds kilobytes
    env time -f '%e %M' -o "$scratch/usage" \
        "$starload" run "${job[@]}" "$2" --set "night=$3" --as-of "2024-01-0$3" --quiet >/dev/null
    read -r seconds kilobytes <"$scratch/usage"
    printf '%-8s %8s s %5d MB\n' "$1" "$seconds" $((kilobytes / 1024))
    [ $((kilobytes / 1024)) -lt $most_megabytes ] || fail "starload took $most_megabytes MB or more"
    # Nodes forget a task some minutes after its end.
    rows "SELECT node_id, task_id, processed_input_rows FROM system.runtime.tasks WHERE query_id IN
          (SELECT query_id FROM system.runtime.queries WHERE query LIKE '%\"bench' || '_staging\"%')" >>"$scratch/tasks"
}

phase night1 dim_customer 1
phase facts fact_sales 1
phase night2 dim_customer 2
phase rerun fact_sales 2

sort -u "$scratch/tasks" | awk '
    { tasks[$1]++; rows[$1] += $3 }
    END {
        for (node in tasks) { printf "%-12s %5d tasks %12d rows in\n", node, tasks[node], rows[node]; busy += rows[node] > 0 }
        exit busy < 2
    }' || fail "a node had no rows"

[ "$(rows 'SELECT count(*), count(enddate) FROM dim_customer WHERE NOT islatearriving')" = "1050000 50000" ] ||
    fail "dim_customer has the wrong number of versions"
[ "$(rows 'SELECT count(*), sum(amount) FROM fact_sales')" = \
    "$(rows 'SELECT count(*), sum(CAST(totalprice AS decimal(12,2))) FROM tpch.sf2.orders')" ] ||
    fail "fact_sales differs from its source"
"$starload" verify "${job[@]}" --set night=2

cd "$scratch"
cc -O2 -o gen "$here/gen.c"
sed "s|<warehouse .*|<warehouse url='$STARLOAD_WAREHOUSE/files' staging='files_staging'/>|" "$here/job.xml" >files.xml
job=(files.xml --set data=.)
members=200000
./gen . $members 3000 1
env time -f %e -o usage "$starload" run "${job[@]}" dim_customer --set night=1 --as-of 2024-01-01 --quiet >/dev/null
awk -v rows=$members '{ printf "From a file: %d rows in %s s, %d a second\n", rows, $1, rows / $1 }' usage
env time -f %e -o usage "$starload" run "${job[@]}" dim_customer --as-of '2024-01-01 12:00:00' --quiet >/dev/null
echo "Their second night: $(cat usage) s"

# The first two make the tables of the past, which later nights find.
./gen . 2000 6000 1
for night in 2 3 4; do
    began=$(date -u '+%F %T.%3N')
    sed -i "2,\$s/^./$night/" sales.csv
    env time -f %e -o usage "$starload" run "${job[@]}" --set night=$((1 + night % 2)) --as-of 2024-01-0$night --force \
        --quiet >/dev/null
done
echo "A night of two dimensions and a fact: $(cat usage) s, $(rows "SELECT count(*) FROM system.runtime.queries
    WHERE created BETWEEN TIMESTAMP '$began UTC' AND TIMESTAMP '$(date -u '+%F %T.%3N') UTC'") statements"
