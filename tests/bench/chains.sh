#!/bin/bash
# A night that changes 5% of the customers, whose accounts and trades follow, on SQLite. In the star without the chain
# the source changes those accounts itself, and the trades look up both.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"

# usage: rows TABLE STAMP CHANGED ONLY-CHANGED
rows() {
    awk -v table="$1" -v stamp="$2" -v changed="$3" -v only="$4" -v n="$customers" 'BEGIN {
        print (table == "customers" ? "customer_id,name,city,stamp" : "account_id,kind,branch,customer_id,stamp")
        for (i = 0; i < (table == "customers" ? n : 2 * n); i++) {
            owner = table == "customers" ? i : i * 7919 % n
            moves = changed && owner % 20 == 0
            if (only && !moves) continue
            if (table == "customers") printf "C%07d,Name %d,City %d,%s\n", i, i, i % 500 + moves, stamp
            else printf "A%07d,kind %d,Branch %d,C%07d,%s\n", i, i % 4, i % 300 + moves, owner, stamp } }'
}

# usage: night NAME SIDE DAY [STEP...]
night() {
    timed "$1" "$starload" run "$2.xml" "${@:4}" --quiet --set "data=$scratch/$2" --as-of "2024-01-0$3"
}

enter_scratch
mkdir chained flat
# A third of the trades are later than the night, and so may move.
awk -v n="$customers" 'BEGIN { print "trade_id,traded,amount,account_id,customer_id"
    for (i = 0; i < 3 * n; i++) { account = i * 104729 % (2 * n)
        printf "%d,2024-01-0%d 12:00:00,%d.50,A%07d,C%07d\n", i, 1 + int(i / n), i % 900, account, account * 7919 % n } }' \
    >chained/trades.csv
ln chained/trades.csv flat

for source in snapshots feeds; do
    changes=$([ $source = snapshots ] || echo '<changes at="stamp"/>')
    sed "s|s\*.csv\"/>|&$changes|" "$here/chains.xml" >chained.xml
    sed 's|<lookup name="customer_key" dimension.*|<column name="customer_id"/>|
        s|through="[^"]*"|dimension="customer" from="customer_id"|' chained.xml >flat.xml
    for side in chained flat; do
        rm -f dw.db* $side/customers* $side/accounts*
        for table in customers accounts; do rows $table 2024-01-01 0 0 >$side/$table.csv; done
        night $source-$side-first $side 1
        mv dw.db $side.db
        later=${changes:+2}
        rows customers 2024-01-03 1 "${changes:+1}" >"$side/customers$later.csv"
        [ $side = chained ] || rows accounts 2024-01-03 1 "${changes:+1}" >"$side/accounts$later.csv"
    done
    for round in $(seq "$rounds"); do
        for side in flat chained; do
            rm -f dw.db*
            cp $side.db dw.db
            night $source-$side $side 3
            ((round > 1)) || sqlite3 -mmap 2000000000 dw.db "SELECT count(*) FROM account;
                SELECT a.StartDate, c.StartDate, count(*), sum(substr(c.city, 6) * amount)
                FROM trade t JOIN account a USING (account_key) JOIN customer c ON c.customer_key = t.customer_key
                GROUP BY 1, 2" >$side.sums
        done
    done
    agree flat.sums chained.sums
    echo "$source: the first load takes $(seconds $source-chained-first) s, and $(seconds $source-flat-first) s without the chain"
    judge "$source: the night takes $(seconds $source-chained) s, times that without the chain" \
        "$(ratio "$(seconds $source-chained)" "$(seconds $source-flat)")" '<=' 2
    judge "$source: MB" "$(megabytes $source-chained $source-chained-first)" '<=' 512
done

printf 'customer_id,name,city,stamp\nC0000020,Name 20,Elsewhere,2024-01-02\n' >chained/customers3.csv
night late chained 4 customer
judge "a late event for one customer: $(seconds late) s, accounts written" \
    "$(sqlite3 dw.db "SELECT count(DISTINCT account_id) FROM account WHERE RunId = (SELECT max(run) FROM starload_runs)")" '<=' 2
"$starload" verify chained.xml --quiet
conclude
