#!/bin/bash
# Times starload on DuckDB beside the hand-written script in duckdb/, and once with ten times the data.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
STARLOAD_LIBDUCKDB=$("$here/../../scripts/find-duckdb.sh")
export STARLOAD_LIBDUCKDB
DUCKDB=${DUCKDB:-$("$here/../../scripts/from-conda.sh" duckdb-cli duckdb-cli=1.5.1 bin/duckdb DUCKDB=DIR/bin/duckdb)/bin/duckdb}
declare -A speed=([night1]=1 [night2]=0.8 [facts]=1 [rerun]=0.8)

enter_scratch
generate data "$customers"
for _ in $(seq "$rounds"); do
    rm -rf starload duckdb-key
    mkdir starload duckdb-key
    peer_phase duckdb-key start
    for phase in "${phases[@]}"; do
        starload_phase "starload.$phase" "$phase" "$scratch/data" "duckdb:$scratch/starload/dw.db"
        peer_phase duckdb-key "$phase"
    done
done
sed 's/f.amount_cents/CAST(f.amount * 100 AS BIGINT)/' "$here/sqlite/checksums.sql" |
    "$DUCKDB" -bail -list -noheader starload/dw.db | sed 's/|false|/|0|/; s/|true|/|1|/' >starload.sums
"$DUCKDB" -bail -list -noheader duckdb-key/dw.db <"$here/sqlite/checksums.sql" >script.sums
agree starload.sums script.sums

generate data $((10 * customers))
for phase in "${phases[@]}"; do starload_phase "tenfold.$phase" "$phase" "$scratch/data" "duckdb:$scratch/tenfold.db"; done
"$starload" verify "$here/job.xml" --quiet --warehouse "duckdb:$scratch/tenfold.db"

print_phases starload duckdb-key tenfold
for phase in "${phases[@]}"; do
    judge "$phase: times the speed of DuckDB with its key" \
        "$(ratio "$(seconds "duckdb-key.$phase")" "$(seconds "starload.$phase")")" '>=' "${speed[$phase]}"
done
judge 'peak MB' "$(megabytes "${phases[@]/#/starload.}")" '<=' 1200
conclude
