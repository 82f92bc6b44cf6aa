#!/bin/bash
# Runs cliffs.py, with a throw-away PostgreSQL for the cases that need one.
# shellcheck source=tests/bench/server.sh
. "$(dirname "$0")/server.sh"

renew_database
STARLOAD=$starload STARLOAD_WAREHOUSE=$url "$here/cliffs.py" "$@"
