#!/bin/bash
# usage: with-servers.sh COMMAND [ARGUMENT...]
# Starts a throw-away PostgreSQL and MariaDB on loopback, runs the command, and stops them. The command finds:
#   STARLOAD_TEST_POSTGRES_URL    a libpq URI
#   STARLOAD_TEST_POSTGRES_ODBC   an ODBC connection string for the same database
#   STARLOAD_TEST_MARIADB_ODBC    an ODBC connection string
#   STARLOAD_TEST_MARIADB_READER  the same for a user who may only SELECT
#   STARLOAD_TEST_POSTGRES_ADMIN  a libpq URI of the superuser, for tests that make roles or end sessions
# The first three are for an ordinary user that owns one empty database. Both servers keep a time zone far from UTC,
# and PostgreSQL has unusual formats and a Danish collation, so that a client which relies on a default shows it.
# STARLOAD_POSTGRES_SETTINGS may hold further options for the server, such as "-c fsync=on".
set -euo pipefail

if [ $# -eq 0 ]; then
    echo "usage: $0 COMMAND [ARGUMENT...]" >&2
    exit 2
fi

# shellcheck source=tests/servers.sh
. "$(dirname "$0")/servers.sh"

# Debian keeps the servers' programs off an ordinary user's path.
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
PATH=$postgres_bin:$PATH:/usr/sbin

folder=$(mktemp -d -t starload-servers.XXXXXX)
password=pw$(random_hex)
admin_password=pw$(random_hex)
read -ra postgres_settings <<<"${STARLOAD_POSTGRES_SETTINGS:-}"
postgres_pid=
mariadb_pid=

stop_servers() {
    # SIGINT is PostgreSQL's fast shutdown, which does not wait for clients.
    [ -z "$postgres_pid" ] || kill -INT "$postgres_pid" 2>/dev/null || true
    [ -z "$mariadb_pid" ] || kill -TERM "$mariadb_pid" 2>/dev/null || true
    wait
    rm -rf "$folder"
}
trap stop_servers EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# Neither server should run as root. setpriv execs the program, so the pid that we keep is the server's own.
as_owner=()
if [ "$(id -u)" -eq 0 ]; then
    chown nobody "$folder"
    as_owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi
as_owner+=(env --chdir="$folder")

give_up() {
    echo "$0: $1 did not start:" >&2
    cat "$folder/$1.log" >&2
    exit 1
}

postgres_admin() {
    psql -X -q -v ON_ERROR_STOP=1 -h "$folder" -p "$postgres_port" -U admin -d postgres "$@"
}

mariadb_admin() {
    mariadb --no-defaults --protocol=socket --socket="$folder/mariadb.sock" --user=root "$@"
}

# Currencies with no decimals and with three, for lc_monetary.
make_locales() {
    for name in ja_JP ar_KW; do
        [ ! -f "/usr/share/i18n/locales/$name" ] || localedef -i "$name" -f UTF-8 "$folder/$name.UTF-8" &
    done
    wait
}

start_postgres() {
    make_locales
    "${as_owner[@]}" initdb -D "$folder/postgres" -U admin -E UTF8 --locale=C --no-sync \
        --auth-local=trust --auth-host=scram-sha-256 >"$folder/postgres.log" 2>&1 || give_up postgres
    for _ in 1 2 3; do
        postgres_port=$(free_port)
        "${as_owner[@]}" LOCPATH="$folder" postgres -D "$folder/postgres" -h 127.0.0.1 -p "$postgres_port" -k "$folder" \
            -c fsync=off -c timezone=Asia/Kolkata -c datestyle='SQL, DMY' -c intervalstyle=sql_standard \
            -c extra_float_digits=-3 "${postgres_settings[@]}" >>"$folder/postgres.log" 2>&1 &
        postgres_pid=$!
        becomes_ready 60 "$postgres_pid" postgres_admin -c 'SELECT 1' && return
        postgres_pid=
    done
    give_up postgres
}

start_mariadb() {
    # A starting server deletes the temporary tables in its tmpdir, those of another server too.
    local options=(--no-defaults --datadir="$folder/mariadb" --tmpdir="$folder" --innodb-log-file-size=8M)
    "${as_owner[@]}" mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal --skip-test-db \
        --skip-name-resolve >"$folder/mariadb.log" 2>&1 || give_up mariadb
    for _ in 1 2 3; do
        mariadb_port=$(free_port)
        "${as_owner[@]}" mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$mariadb_port" \
            --socket="$folder/mariadb.sock" --pid-file="$folder/mariadb.pid" --skip-name-resolve \
            --default-time-zone=+05:30 --innodb-flush-log-at-trx-commit=0 >>"$folder/mariadb.log" 2>&1 &
        mariadb_pid=$!
        becomes_ready 60 "$mariadb_pid" mariadb_admin -e 'SELECT 1' && return
        mariadb_pid=
    done
    give_up mariadb
}

start_postgres
postgres_admin --file=- <<SQL
CREATE ROLE tester LOGIN PASSWORD '$password';
ALTER ROLE admin PASSWORD '$admin_password';
CREATE DATABASE shop OWNER tester TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da-DK';
REVOKE TEMPORARY ON DATABASE shop FROM PUBLIC;
SQL

start_mariadb
mariadb_admin --batch <<SQL
DROP USER IF EXISTS root@'127.0.0.1', root@'::1';
CREATE DATABASE shop CHARACTER SET utf8mb4;
CREATE USER tester@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON shop.* TO tester@'127.0.0.1';
CREATE USER reader@'127.0.0.1' IDENTIFIED BY '$password';
GRANT SELECT ON shop.* TO reader@'127.0.0.1';
SQL

login="Server=127.0.0.1;Database=shop;Uid=tester;Pwd=$password"
export STARLOAD_TEST_POSTGRES_URL="postgresql://tester:$password@127.0.0.1:$postgres_port/shop"
export STARLOAD_TEST_POSTGRES_ADMIN="postgresql://admin:$admin_password@127.0.0.1:$postgres_port/shop"
export STARLOAD_TEST_POSTGRES_ODBC="Driver=PostgreSQL Unicode;Port=$postgres_port;$login"
export STARLOAD_TEST_MARIADB_ODBC="Driver=MariaDB Unicode;Port=$mariadb_port;$login"
export STARLOAD_TEST_MARIADB_READER=${STARLOAD_TEST_MARIADB_ODBC/Uid=tester/Uid=reader}
"$@"
