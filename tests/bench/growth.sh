#!/bin/bash
# How starload's time on SQLite grows: with ten times the data, and for a night's facts with ten times the past.
# Also times night 2 when the facts were loaded before it, and have to be re-pointed.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
new_facts=30000

# usage: add_facts SIZE NIGHT
# The same customers' sales again under new order numbers.
add_facts() {
    mkdir "$1/night$2"
    tail -n $new_facts "$1/data/sales.csv" | sed "s/^/$2/" | cat <(head -n 1 "$1/data/sales.csv") - >"$1/night$2/sales.csv"
    timed "$1.new" "$starload" run "$here/job.xml" fact_sales --quiet --set "data=$scratch/$1/night$2" \
        --warehouse "sqlite:$scratch/$1/dw.db"
}

# usage: load SIZE NAME PHASE...
load() {
    rm -f "$1"/dw.db*
    for phase in "${@:3}"; do
        starload_phase "$2.$phase" "$phase" "$scratch/$1/data" "sqlite:$scratch/$1/dw.db"
    done
}

enter_scratch
generate small/data "$customers"
generate large/data $((10 * customers))
for _ in $(seq "$rounds"); do
    load small early night1 facts night2
    load small small "${phases[@]}"
    load large large "${phases[@]}"
done
for night in 1 2 3 4 5; do
    add_facts small $night
    add_facts large $night
done

for phase in "${phases[@]}"; do
    judge "$phase: $(seconds "small.$phase") s, and at ten times the data $(seconds "large.$phase") s" \
        "$(ratio "$(seconds "large.$phase")" "$(seconds "small.$phase")")" '<=' 13
done
judge 'peak MB at ten times the data' "$(megabytes "${phases[@]/#/large.}")" '<=' 1024
judge "$new_facts new facts: $(seconds small.new) s, and after ten times the past $(seconds large.new) s" \
    "$(ratio "$(seconds large.new)" "$(seconds small.new)")" '<=' 2
echo "Those took $(megabytes small.new) and $(megabytes large.new) MB."
echo "night2 after the facts, with re-pointing: $(seconds early.night2) s, $(megabytes early.night2) MB"
conclude
