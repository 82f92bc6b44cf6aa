#!/bin/bash
# usage: postgres.sh [shuffle]
# Times starload beside the hand-written psql scripts in postgres/, on a throw-away server with durable commits.
# shellcheck source=tests/bench/server.sh
. "$(dirname "$0")/server.sh"

script_phase() {
    local script=(timed "script.$1" "${psql[@]}" "$url" -c 'SET search_path = script' -f "$here/postgres/session.sql")
    case $1 in
    night1) "${script[@]}" -v run=1 -v now=2024-01-01 -f "$here/postgres/customers.sql" <customers_1.csv ;;
    night2) "${script[@]}" -v run=2 -v now=2024-01-02 -f "$here/postgres/customers.sql" <customers_2.csv ;;
    facts) "${script[@]}" -v run=3 -f "$here/postgres/sales.sql" ;;
    rerun) "${script[@]}" -v run=4 -f "$here/postgres/sales.sql" ;;
    esac
}

# What a server does between two nights is charged to neither.
rest() {
    "${psql[@]}" "$url" -c 'VACUUM ANALYZE'
    "${psql[@]}" "$STARLOAD_TEST_POSTGRES_ADMIN" -c CHECKPOINT
}

enter_scratch
generate . "$customers" "${1:-}"
for _ in $(seq "$rounds"); do
    renew_database
    "${psql[@]}" "$url" -c 'CREATE SCHEMA script' -c 'SET search_path = script' -f "$here/postgres/schema.sql"
    for phase in "${phases[@]}"; do
        rest
        starload_phase "starload.$phase" "$phase" "$scratch" "$url"
        rest
        script_phase "$phase"
    done
done
for schema in public script; do
    "${psql[@]}" "$url" -c "SET search_path = $schema" -f "$here/postgres/checksums.sql" >$schema.sums
done
agree public.sums script.sums

for phase in "${phases[@]}"; do
    ours=$(seconds "starload.$phase") theirs=$(seconds "script.$phase")
    judge "$phase: starload $ours s, psql $theirs s" "$(ratio "$ours" "$theirs")" '<' 1
done
conclude
