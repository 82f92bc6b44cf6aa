#!/bin/bash
# What keeping the past costs on SQLite: in instructions, in space, to undo a night, and over many nights.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
changes=10000
members=$((10 * changes))

bytes() {
    sqlite3 "$1" "SELECT sum(pgsize) FROM dbstat WHERE name GLOB '$2'"
}

past_rows() {
    sqlite3 nights.db "SELECT count(*) FROM starload_past_$1"
}

enter_scratch
generate tenth $((customers / 10))
sed 's/<warehouse /&keep="0 runs" /' "$here/job.xml" >forgetful.xml
for phase in "${phases[@]}"; do
    with=$(instructions "$phase" "$here/job.xml" kept.db)
    without=$(instructions "$phase" "$scratch/forgetful.xml" none.db)
    judge "$phase: $((with / 1000000)) million instructions, % more than with no past" \
        "$(ratio $((100 * (with - without))) "$without")" '<=' 5
done

generate data "$customers"
for _ in $(seq "$rounds"); do
    rm -f dw.db*
    starload_phase night1 night1 "$scratch/data" "sqlite:$scratch/dw.db"
    starload_phase night2 night2 "$scratch/data" "sqlite:$scratch/dw.db"
    kept=$(bytes dw.db 'starload_past_*')
    changed=$(sqlite3 dw.db "SELECT $(bytes dw.db dim_customer) * sum(RunId = 2) / count(*) FROM dim_customer")
    timed undo "$starload" undo "$here/job.xml" --quiet --warehouse "sqlite:$scratch/dw.db"
done
judge "the past of night 2: $((kept / 1024)) KB, times the rows that changed" "$(ratio "$kept" "$changed")" '<=' 2
judge "night 2 takes $(seconds night2) s, and its undo $(seconds undo) s" \
    "$(ratio "$(seconds undo)" "$(seconds night2)")" '<=' 1

# One table has RunId, and the other has not.
cat >nights.xml <<XML
<job>
  <warehouse url="sqlite:nights.db" keep="20 runs"/>
  <dimension name="Dim" scd="1"><files path="rows.csv"/><key name="id" type="integer"/><columns/></dimension>
  <table name="Plain" mode="merge" missing="delete"><files path="rows.csv"/><key name="id" type="integer"/><columns/></table>
</job>
XML
for night in $(seq 202); do
    seq $members | awk -v night="$night" 'BEGIN { print "id,name,city,seen" }
        { print $1 ",name " $1 ",city " $1 % 97 ",night " int((night + $1) / 10) }' >rows.csv
    window=warming
    ((night >= 198)) && window=judged
    timed "old-$window" "$starload" run nights.xml --quiet
    # A warehouse 180 runs younger takes turns with it, so that a drift in the machine's speed meets both.
    ((night > 180)) && timed "young-$window" "$starload" run nights.xml --quiet --warehouse "sqlite:$scratch/young.db"
    ((night == 100)) && halfway=$(($(past_rows 1) + $(past_rows 2)))
done
judge "$changes changes in two tables: run 20 $(seconds young-judged) s, run 200 $(seconds old-judged) s" \
    "$(ratio "$(seconds old-judged)" "$(seconds young-judged)")" '<=' 1.25
judge "rows in the past after run 202, beside $halfway after run 100" $(($(past_rows 1) + $(past_rows 2))) '<=' "$halfway"
conclude
