#!/bin/bash
# Taking over a star on SQLite, and copying it to PostgreSQL, beside loading as many rows from CSV.
# shellcheck source=tests/bench/server.sh
. "$(dirname "$0")/server.sh"

enter_scratch
generate . "$customers"
load=("$starload" run "$here/job.xml" --quiet --set data="$scratch" --set night=1 --as-of 2024-01-01)

# The old star has two nights, and its everyday sources have nothing new.
starload_phase old night1 "$scratch" sqlite:old.db
starload_phase old night2 "$scratch" sqlite:old.db
starload_phase old facts "$scratch" sqlite:old.db
mkdir idle
for table in dim_customer dim_product fact_sales; do
    sqlite3 -csv -header old.db "SELECT * FROM $table" >$table.csv
done
for file in customers_2.csv products.csv sales.csv; do head -1 $file >idle/$file; done
sed -e 's/missing="close"//' \
    -e 's|<key name="customer_id"/>|<initial surrogate="customer_key" start="StartDate" end="EndDate"><files path="dim_customer.csv"/></initial>&|' \
    -e 's|<key name="product_id"/>|<initial surrogate="product_key"><files path="dim_product.csv"/></initial>&|' \
    -e 's|<key name="order_no"|<initial><files path="fact_sales.csv"/></initial>&|' "$here/job.xml" >takeover.xml

for _ in $(seq "$rounds"); do
    rm -f plain.db* taken.db*
    renew_database
    timed load "${load[@]}" --warehouse sqlite:plain.db
    timed takeover "$starload" run takeover.xml --quiet --set data=idle --as-of 2024-01-03 --warehouse sqlite:taken.db
    timed copy "$starload" copy "$here/job.xml" --quiet --warehouse sqlite:old.db --to "$url"
done
starload_checksums old.db >old.sums
starload_checksums taken.db >taken.sums
agree old.sums taken.sums
totals='SELECT count(*), sum(f.quantity), sum(c.customer_key), min(c.email), max(f.sold_at)
    FROM fact_sales f JOIN dim_customer c ON c.customer_key = f.customer_key'
agree <(sqlite3 old.db "$totals") <("${psql[@]}" "$url" -c "$totals")

echo "$(sqlite3 old.db 'SELECT count(*) FROM dim_customer') versions; loading from CSV takes $(seconds load) s"
for move in takeover copy; do
    judge "$move: $(seconds $move) s, times the load" "$(ratio "$(seconds $move)" "$(seconds load)")" '<=' 3
    judge "$move: megabytes" "$(megabytes $move)" '<=' 512
done
conclude
