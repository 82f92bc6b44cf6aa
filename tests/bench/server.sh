# shellcheck shell=bash disable=SC2034
# common.sh, for a benchmark that needs PostgreSQL: it starts again beside a throw-away server with durable commits.
if [ -z "${STARLOAD_TEST_POSTGRES_ADMIN:-}" ]; then
    export STARLOAD_POSTGRES_SETTINGS='-c fsync=on -c shared_buffers=1GB -c max_wal_size=8GB -c autovacuum=off'
    exec "$(dirname "$0")/../with-servers.sh" "$0" "$@"
fi
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"

# The tests' database has a slow collation on purpose.
url=${STARLOAD_TEST_POSTGRES_URL%/*}/bench
psql=(psql -X -q -At -v ON_ERROR_STOP=1)
export PGOPTIONS='-c client_min_messages=error -c datestyle=ISO'

renew_database() {
    "${psql[@]}" "$STARLOAD_TEST_POSTGRES_ADMIN" -c 'DROP DATABASE IF EXISTS bench' -c 'CREATE DATABASE bench OWNER tester'
}
