# shellcheck shell=bash
# Completes starload's commands and options, as its own --help lists them, and the steps of a job.

_starload_steps() {
    [ -f "$1" ] && sed -nE "s/.*<($2)[^>]* name=[\"']([[:alnum:]_]+)[\"'].*/\2/p" "$1"
}

_starload() {
    local word=${COMP_WORDS[COMP_CWORD]} length=1 kinds='calendar|dimension|fact|table|stage|aggregate' choices=
    if [ "${COMP_WORDS[1]}" = dim ]; then
        length=2 kinds='calendar|dimension'
    elif [ "${COMP_WORDS[1]}" = erase ]; then
        kinds=dimension
    fi
    if [ "$COMP_CWORD" -eq 1 ]; then
        choices="--help --version $("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p' | uniq)"
    elif [ "$COMP_CWORD" -le $length ]; then
        choices=$("$1" --help | sed -nE 's/^  dim ([a-z]+) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[@]:1:length}" --help 2>/dev/null | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    elif [[ $COMP_CWORD -gt $((length + 1)) && ${COMP_WORDS[1]} =~ ^(run|dim|rejects|drop|diff|erase)$ ]]; then
        choices=$(_starload_steps "${COMP_WORDS[length + 1]}" "$kinds")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _starload starload
