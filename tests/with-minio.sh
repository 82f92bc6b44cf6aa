#!/bin/bash
# usage: with-minio.sh COMMAND [ARGUMENT...]
# Starts a throw-away MinIO on loopback, runs the command, and stops it. The command finds it, with no bucket yet, in
# AWS_ENDPOINT_URL, AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. STARLOAD_MINIO may name the program.
set -euo pipefail

if [ $# -eq 0 ]; then
    echo "usage: $0 COMMAND [ARGUMENT...]" >&2
    exit 2
fi

here=$(dirname "$0")
# shellcheck source=tests/servers.sh
. "$here/servers.sh"

minio=${STARLOAD_MINIO:-$("$here/../scripts/from-conda.sh" minio minio-server=2025.01.20.14.49.07 bin/minio \
    STARLOAD_MINIO=DIR/bin/minio)/bin/minio}
folder=$(mktemp -d -t starload-minio.XXXXXX)
pid=

stop_server() {
    [ -z "$pid" ] || kill -KILL "$pid" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$folder"
}
trap stop_server EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

unset "${!AWS_@}"
export AWS_REGION=eu-north-1 AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_ENDPOINT_URL
AWS_ACCESS_KEY_ID=key$(random_hex)
AWS_SECRET_ACCESS_KEY="pw/$(random_hex)+:"

for _ in 1 2 3; do
    address=127.0.0.1:$(free_port)
    AWS_ENDPOINT_URL=http://$address
    MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_SITE_REGION=$AWS_REGION \
        MINIO_UPDATE=off MINIO_BROWSER=off MINIO_API_ODIRECT=off MINIO_PROMETHEUS_AUTH_TYPE=public \
        "$minio" server --quiet --address "$address" --certs-dir "$folder/certificates" "$folder/data" \
        >"$folder/minio.log" 2>&1 &
    pid=$!
    becomes_ready 60 "$pid" curl --fail --noproxy '*' "$AWS_ENDPOINT_URL/minio/health/cluster" && break
    pid=
done
if [ -z "$pid" ]; then
    echo "$0: MinIO did not start:" >&2
    cat "$folder/minio.log" >&2
    exit 1
fi
"$@"
