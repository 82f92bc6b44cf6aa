#!/bin/sh
# usage: check-folders.sh [BUILD-FOLDER]
# Run from the project's root. Fails on an include that the table of folders in docs/architecture.md does not allow.
# Given the folder with the objects, it holds calls to the table too, and fails on a circle of calls between files.
set -eu
build=${1:-}
sources=$(find . -name '*.[ch]' ! -path './tests/*' ! -path './build/*' ! -path './.*' | sed 's|^\./||' | sort)

# Lines of "user used place".
includes() {
    # shellcheck disable=SC2086 # no name holds a space
    grep -Hn '^ *# *include *"' $sources | sed -E 's/^([^:]*):([0-9]*):[^"]*"([^"]*)".*/\1 \3 \1:\2/'
}

calls() {
    for source in $sources; do
        case $source in *.c) nm -g "$build/${source%.c}.o" | sed "s|^|$source |" ;; esac
    done | awk '$2 == "U" { wants[$1 " " $3] } NF == 4 { home[$4] = $1 }
        END { for (want in wants) { split(want, w, " "); if (w[2] in home) print w[1], home[w[2]], w[1] ":" w[2] } }'
}

check() {
    awk -v sources="$sources" '
        function folder(path) { sub(/[^\/]*$/, "", path); return path }
        function refuse(place, why) { print place ": " why; failed = 1 }
        FILENAME != "-" {
            if (/^## /) in_table = $0 == "## Folders"
            if (!in_table || !/^\| `/) next
            split($0, cells, "|")
            rank += 100
            for (i = 2; i <= split(cells[2], parts, "`"); i += 2) ranks[parts[i]] = rank += parts[i - 1] ~ /then/
            next
        }
        {
            user = folder($1); used = folder($2)
            if (user == used || index(used, user "sample/") == 1) next
            if (!(used in ranks) || ranks[used] <= ranks[user])
                refuse($3, user " may not use " $2 "; see the table of folders in docs/architecture.md")
            else if (user !~ /^warehouse\// && used ~ /^warehouse\/./ && is_private($2))
                refuse($3, $2 " is private to warehouse/; write through warehouse/writes/merge.h")
        }
        function is_private(header,    line, found) {
            while (header ~ /\.h$/ && (getline line <header) > 0) found = found || line ~ /Private to warehouse\//
            close(header)
            return found || header ~ /^warehouse\/(sqlite|duckdb|postgres|trino)\//
        }
        END {
            for (i = split(sources, files, "\n"); i > 0; i--)
                if (!(folder(files[i]) in ranks) || !ranks[folder(files[i])])
                    refuse(files[i], "its folder is not in the table of folders in docs/architecture.md")
            exit failed
        }' docs/architecture.md - >&2
}

includes | check
[ -n "$build" ] || exit 0
calls | check
calls | cut -d ' ' -f 1,2 | tsort >/dev/null
