#!/bin/sh
# Follows each page as a reader would, in an empty folder under BUILD/docs. A fenced block is used by its first line:
#
#   ```xml file=NAME   is written to that file (in any language)
#   ```sh              is run, and must succeed
#   ```text            must be the standard output of the commands before it; a line may end early, in "…"
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 BUILD PAGE..." >&2
    exit 2
fi
build=$(cd "$1" && pwd)
shift

same_output() {
    awk 'FILENAME == ARGV[1] { shown[FNR] = $0; next }
         { cut = index(shown[FNR], "…"); print cut ? substr($0, 1, cut - 1) "…" : $0 }' "$1" "$2" | diff -u "$1" -
}

use_block() {
    case $1 in
    *\ file=*) mkdir -p "$(dirname "${1#* file=}")" && cp ../block "${1#* file=}" ;;
    sh) PATH=$build:$PATH sh -e ../block </dev/null >../output ;;
    text) same_output ../block ../output ;;
    esac
}

follow() (
    mkdir -p "$1/work" && cd "$1/work" || exit 1
    number=0
    opened=
    while IFS= read -r line; do
        number=$((number + 1))
        if [ -z "$opened" ]; then
            case $line in '```'*) opened=$number kind=${line#???} && : >../block ;; esac
        elif [ "$line" != '```' ]; then
            printf '%s\n' "$line" >>../block
        elif use_block "$kind"; then
            opened=
        else
            break
        fi
    done
    [ -z "$opened" ] || echo "The block at line $opened failed."
    [ -z "$opened" ]
)

mkdir -p "$build/docs"
status=0
for page in "$@"; do
    folder=$build/docs/$(basename "$page" .md)
    rm -rf "$folder"
    if follow "$folder" <"$page" >"$folder.log" 2>&1; then
        echo "ok      $page"
    else
        cat "$folder.log"
        echo "FAILED  $page"
        status=1
    fi
done
exit $status
