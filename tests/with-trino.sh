#!/bin/bash
# usage: with-trino.sh COMMAND [ARGUMENT...]
# Starts a throw-away Trino coordinator and worker on loopback, runs the command, and stops them. The command finds:
#   STARLOAD_WAREHOUSE                an Iceberg catalog over HTTP, with no password; the catalog tpch is there too
#   STARLOAD_TEST_TRINO_TLS           the same catalog over HTTPS, which wants the password
#   STARLOAD_TEST_TRINO_PASSWORD
#   STARLOAD_TEST_TRINO_CERTIFICATE   the self-signed certificate, for 127.0.0.1 only
# The user "reader" may read but not write. STARLOAD_TRINO_HEAP sets each node's Java heap (default 2G), and
# STARLOAD_TRINO_JAVA replaces the Java options that favour a quick start. scripts/find-trino.sh finds Trino.
set -euo pipefail

if [ $# -eq 0 ]; then
    echo "usage: $0 COMMAND [ARGUMENT...]" >&2
    exit 2
fi

here=$(dirname "$0")
# shellcheck source=tests/servers.sh
. "$here/servers.sh"

prefix=$("$here/../scripts/find-trino.sh")
folder=$(mktemp -d -t starload-trino.XXXXXX)
password=pw$(random_hex)
cluster_secret=$(random_hex)
quick_java='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn1G -XX:MetaspaceSize=512M'
read -ra java_options <<<"${STARLOAD_TRINO_JAVA-$quick_java}"
pids=()

stop_nodes() {
    # The data is thrown away, so there is nothing that an orderly shutdown could save.
    [ ${#pids[@]} -eq 0 ] || kill -KILL "${pids[@]}" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$folder"
}
trap stop_nodes EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

write_catalogs() {
    mkdir "$folder/plugin" "$folder/catalog" "$folder/lake"
    # Each plugin adds to the start-up time.
    ln -s "$prefix"/opt/trino-server/plugin/{iceberg,tpch,password-authenticators} "$folder/plugin"
    echo connector.name=tpch >"$folder/catalog/tpch.properties"
    cat >"$folder/catalog/lake.properties" <<END
connector.name=iceberg
iceberg.catalog.type=TESTING_FILE_METASTORE
hive.metastore.catalog.dir=file://$folder/lake
END
}

write_security() {
    local salt hash rounds=1000
    openssl req -x509 -newkey rsa:2048 -nodes -days 30 -subj /CN=starload-test -addext subjectAltName=IP:127.0.0.1 \
        -keyout "$folder/key.pem" -out "$folder/certificate.pem" 2>/dev/null
    cat "$folder/key.pem" "$folder/certificate.pem" >"$folder/keystore.pem"

    salt=$(random_hex)
    hash=$(openssl kdf -keylen 20 -kdfopt digest:SHA1 -kdfopt "pass:$password" -kdfopt "hexsalt:$salt" \
        -kdfopt "iter:$rounds" PBKDF2 | tr -d ':\n' | tr A-F a-f)
    echo "tester:$rounds:$salt:$hash" >"$folder/passwords"
    printf '%s\n' password-authenticator.name=file "file.password-file=$folder/passwords" >"$folder/password.properties"

    cat >"$folder/rules.json" <<END
{"catalogs": [{"user": "reader", "allow": "read-only"}, {"allow": "all"}],
 "procedures": [{"privileges": ["EXECUTE"]}]}
END
    printf '%s\n' access-control.name=file "security.config-file=$folder/rules.json" >"$folder/access.properties"
}

# usage: start_node NAME PORT [PROPERTY...]
start_node() {
    local name=$1 port=$2
    shift 2
    mkdir "$folder/$name"
    printf '%s\n' "$@" | cat - /dev/fd/3 >"$folder/$name.properties" 3<<END
http-server.http.port=$port
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$http_port
internal-communication.shared-secret=$cluster_secret
task.info.max-age=30s
node.environment=test
node.id=$name
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
plugin.dir=$folder/plugin
catalog.config-dir=$folder/catalog
END
    # The zone is far from UTC, so that a client which relies on the default shows it.
    env --chdir="$folder/$name" "$prefix/bin/java" -cp "$prefix/opt/trino-server/lib/*" \
        "-Xmx${STARLOAD_TRINO_HEAP:-2G}" "${java_options[@]}" -XX:ReservedCodeCacheSize=256M \
        -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 -Duser.timezone=Asia/Kolkata \
        "-Dconfig=$folder/$name.properties" io.trino.server.TrinoServer >"$folder/$name.log" 2>&1 &
    pids+=($!)
}

# Prints every page of a query's reply.
ask() {
    local page request=(--data "$1" "http://127.0.0.1:$http_port/v1/statement")
    while page=$(curl --silent --fail --noproxy '*' --max-time 30 --header 'X-Trino-User: tester' "${request[@]}"); do
        echo "$page"
        [[ $page =~ \"nextUri\":\"([^\"]*)\" ]] || return 0
        request=("${BASH_REMATCH[1]}")
    done
    return 1
}

both_nodes_work() {
    grep -q 'SERVER STARTED' "$folder/coordinator.log" && grep -q 'SERVER STARTED' "$folder/worker.log" &&
        [[ $(ask "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'") == *'"data":[[2]]'* ]]
}

http_port=$(free_port)
https_port=$(free_port)
write_catalogs
write_security
# By default it keeps 15 minutes of queries, which fill the heap and slow every later case.
start_node coordinator "$http_port" coordinator=true node-scheduler.include-coordinator=true web-ui.enabled=false \
    query.min-expire-age=30s query.max-history=20 \
    http-server.https.enabled=true "http-server.https.port=$https_port" \
    "http-server.https.keystore.path=$folder/keystore.pem" http-server.authentication.type=PASSWORD \
    http-server.authentication.allow-insecure-over-http=true \
    "password-authenticator.config-files=$folder/password.properties" \
    "access-control.config-files=$folder/access.properties"
start_node worker "$(free_port)" coordinator=false

for pid in "${pids[@]}"; do
    if ! becomes_ready 300 "$pid" both_nodes_work; then
        echo "$0: Trino did not start:" >&2
        tail -n 40 "$folder"/*.log >&2
        exit 1
    fi
done

export STARLOAD_WAREHOUSE="trino://tester@127.0.0.1:$http_port/lake"
export STARLOAD_TEST_TRINO_TLS="trinos://tester@127.0.0.1:$https_port/lake"
export STARLOAD_TEST_TRINO_PASSWORD=$password
export STARLOAD_TEST_TRINO_CERTIFICATE=$folder/certificate.pem
"$@"
