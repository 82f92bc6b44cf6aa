# shellcheck shell=bash
# What the scripts that start throw-away servers share. Source it.

# Prints a port below the ephemeral range that no socket holds.
free_port() {
    local port
    while :; do
        port=$((20000 + RANDOM % 12000))
        grep -qs "$(printf ':%04X ' "$port")" /proc/net/tcp /proc/net/tcp6 || break
    done
    echo "$port"
}

random_hex() {
    od -An -N12 -tx1 /dev/urandom | tr -d ' '
}

# usage: becomes_ready SECONDS PID PROBE...
# Fails if the server ends, as it does when another program took its port first.
becomes_ready() {
    local deadline=$((SECONDS + $1)) pid=$2
    shift 2
    while [ "$SECONDS" -lt "$deadline" ]; do
        kill -0 "$pid" 2>/dev/null || return 1
        "$@" >/dev/null 2>&1 && return 0
        sleep 0.2
    done
    kill -KILL "$pid"
    return 1
}
