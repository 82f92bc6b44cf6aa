#!/bin/bash
# Loads feed.xml on SQLite: an event for each customer, the sales and an aggregate. Then 10,000 late events move
# customers to another segment in the middle of the sales, which re-points facts and changes every group.
# shellcheck source=tests/bench/common.sh
. "$(dirname "$0")/common.sh"
events=10000

enter_scratch
generate . "$customers"
mkdir events
sed '1s/^/changed_at,/; 2,$s/^/2023-12-01,/' customers_1.csv >events/1.csv
sed -n "1s/^/changed_at,/p; 2~$((customers / events))s/\(.*\),.*/2024-01-01 18:00:00,\1,Wholesale/p" customers_1.csv >late.csv
feed=("$here/feed.xml" --set "data=$scratch" --quiet)
for _ in $(seq "$rounds"); do
    rm -f dw.db* events/2.csv
    timed first "$starload" run "${feed[@]}"
    cp late.csv events/2.csv
    timed late "$starload" run "${feed[@]}"
done
"$starload" verify "${feed[@]}"
judge "$events events take $(seconds late) s and the first load $(seconds first) s" \
    "$(ratio "$(seconds late)" "$(seconds first)")" '<=' 0.25
echo "They took $(megabytes late) and $(megabytes first) MB."
conclude
