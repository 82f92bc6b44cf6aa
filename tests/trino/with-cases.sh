#!/bin/bash
# usage: with-cases.sh COMMAND [ARGUMENT...]
# Runs the command with the behaviour suite narrowed to cases.txt. A line that matches no case is an error, so that a
# renamed case does not drop out unseen.
set -euo pipefail
tests=$(dirname "$0")/..
mapfile -t cases < <(cd "$tests" && grep -o '^CASE([a-z0-9_]*' -- */test_*.c */*/test_*.c | sed 's|\.c:CASE(|/|')

matches_a_case() {
    local name
    for name in "${cases[@]}"; do
        # shellcheck disable=SC2053 # it is meant as a glob
        [[ $name == $1 ]] && return
    done
    return 1
}

declare -A chosen=([on]=none [off]=none)
while read -r shortcuts glob; do
    [[ -z $shortcuts || $shortcuts == \#* ]] && continue
    if [ -z "${chosen[$shortcuts]:-}" ] || ! matches_a_case "$glob"; then
        echo "tests/trino/cases.txt: \"$shortcuts $glob\" must be on or off, then a glob that matches a case" >&2
        exit 2
    fi
    chosen[$shortcuts]+=,$glob
done <"$tests/trino/cases.txt"

STARLOAD_CASES_ON=${chosen[on]} STARLOAD_CASES_OFF=${chosen[off]} exec "$@"
