#!/bin/bash
# usage: postgres.sh [shuffle]
# Times starload beside the hand-written psql scripts in postgres/, on a throw-away server with durable commits.
if [ -z "${STARLOAD_TEST_POSTGRES_ADMIN:-}" ]; then
    export STARLOAD_POSTGRES_SETTINGS='-c fsync=on -c shared_buffers=1GB -c max_wal_size=8GB -c autovacuum=off'
    exec "$(dirname "$0")/../with-servers.sh" "$0" "$@"
fi
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"

# The tests' database has a slow collation on purpose.
url=${STARLOAD_TEST_POSTGRES_URL%/*}/bench
psql=(psql -X -q -At -v ON_ERROR_STOP=1)
export PGOPTIONS='-c client_min_messages=error'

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
    "${psql[@]}" "$STARLOAD_TEST_POSTGRES_ADMIN" -c 'DROP DATABASE IF EXISTS bench' -c 'CREATE DATABASE bench OWNER tester'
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
    judge "$phase: starload $ours s, psql $theirs s" "$(ratio "$ours" "$theirs")" '<=' 1.2
done
conclude
