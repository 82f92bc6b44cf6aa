#!/bin/bash
# What gates and SQL on landed rows cost on SQLite, and <present> beside a whole snapshot.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
changed=10000

# usage: variant NAME SED-SCRIPT
variant() {
    sed "$2" "$here/job.xml" >"$1.xml"
}

# usage: compare WHAT NAME PHASE
# The warehouse must be as it is before that phase, in before.db.
compare() {
    for round in $(seq "$rounds"); do
        for side in plain "$2"; do
            rm -f dw.db*
            cp before.db dw.db
            job=$scratch/$side.xml starload_phase "$2-$3-$side" "$3" "$scratch/data" "sqlite:$scratch/dw.db"
            ((round > 1)) || sqlite3 dw.db "SELECT count(*), sum(customer_key), max(EndDate) FROM dim_customer;
                SELECT count(*), sum(customer_key), sum(quantity), sum(amount) FROM fact_sales" >"$side.sums"
        done
    done
    agree plain.sums "$2.sums"
    judge "$1: $(seconds "$2-$3-$2") s, times the plain load" \
        "$(ratio "$(seconds "$2-$3-$2")" "$(seconds "$2-$3-plain")")" '<=' 1.5
}

enter_scratch
variant plain ''
variant guarded 's/<dimension /&max-changed="20%" min-rows="1" /; s/<fact /&max-changed="20%" min-rows="1" /
    s/<lookup /&max-unknown="1%" /'
variant cleanse "s|<key name=\"customer_id\"/>|&<cleanse>DELETE FROM staging.dim_customer WHERE city = 'n/a'</cleanse>|
    s|</fact>|<cleanse>UPDATE staging.fact_sales SET quantity = 1 WHERE quantity = 0</cleanse>&|"
variant reject 's|</fact>|<reject cause="negative">amount \&lt; 0</reject>&|'
variant value 's|</fact>|<column name="doubled" type="decimal(12,2)" value="2 * amount"/>&|'

generate tenth $((customers / 10))
for phase in "${phases[@]}"; do
    with=$(instructions "$phase" "$scratch/guarded.xml" guarded.db)
    without=$(instructions "$phase" "$scratch/plain.xml" unguarded.db)
    judge "$phase: $((with / 1000000)) million instructions, % more than with no guard" \
        "$(ratio $((100 * (with - without))) "$without")" '<=' 3
done

generate data "$customers"
starload_phase preparing night1 "$scratch/data" "sqlite:$scratch/before.db"
"$starload" run plain.xml dim_product fact_sales --quiet --set data=tenth --warehouse sqlite:before.db --as-of 2024-01-01
compare "night 2 with a <cleanse>" cleanse night2
rm before.db*
starload_phase preparing night1 "$scratch/data" "sqlite:$scratch/before.db"
starload_phase preparing night2 "$scratch/data" "sqlite:$scratch/before.db"
compare "the facts with a <cleanse>" cleanse facts
compare "the facts with a <reject>" reject facts
compare "the facts with a value" value facts

# The same source table is read whole, and by its watermark with a list of its keys.
sqlite3 source.db ".import --csv data/customers_1.csv imported" \
    "CREATE TABLE customer AS SELECT *, rowid AS modified FROM imported; DROP TABLE imported;
     CREATE UNIQUE INDEX by_key ON customer (customer_id); CREATE INDEX by_time ON customer (modified)"
connection="s|<warehouse .*|&<connection name=\"shop\" odbc=\"Driver=SQLite3;Database=$scratch/source.db;StepAPI=1\"/>|"
files='<files path="[^"]*customers[^>]*>'
variant whole "$connection; s|$files|<query connection=\"shop\">SELECT * FROM customer</query>|"
variant listed "$connection; s|$files|<query connection=\"shop\" watermark=\"modified\" overlap=\"0\">\\
    SELECT * FROM customer WHERE modified >= coalesce(:watermark, 0)</query>\\
    <present><query connection=\"shop\">SELECT customer_id FROM customer</query></present>|"
for side in whole listed; do
    job=$scratch/$side.xml starload_phase preparing night1 "$scratch/data" "sqlite:$scratch/$side.db"
done
sqlite3 source.db "UPDATE customer SET city = 'Elsewhere', modified = modified + $customers
    WHERE modified % $((customers / changed)) = 0; DELETE FROM customer WHERE modified % 1000 = 1"
for _ in $(seq "$rounds"); do
    for side in whole listed; do
        rm -f dw.db*
        cp $side.db dw.db
        job=$scratch/$side.xml starload_phase $side night2 "$scratch/data" "sqlite:$scratch/dw.db"
        sqlite3 dw.db "SELECT customer_id, city, StartDate, EndDate FROM dim_customer ORDER BY 1, 3" | cksum >$side.sums
    done
done
agree whole.sums listed.sums
judge "<present> with $changed changes: $(seconds listed) s, times the whole snapshot" \
    "$(ratio "$(seconds listed)" "$(seconds whole)")" '<=' 1
conclude
