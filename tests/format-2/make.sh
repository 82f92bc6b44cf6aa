#!/bin/sh
# usage: make.sh STARLOAD FOLDER
# How warehouse.sql, source.sql and in/ were made, in an empty folder. They stand for users' warehouses, so never make
# them again once format 2 is released: a new format gets a folder of its own.
set -eu
starload=$(realpath "$1")
job=$(realpath "$(dirname "$0")/job.xml")
cd "$2"
mkdir in
a=aaaaaaaa-0000-0000-0000-000000000001
b=BBBBBBBB-0000-0000-0000-000000000002

put() {
    name=$1
    shift
    printf '%s\n' "$@" >"in/$name.csv"
}

# The first night's job differs in two edits: a column is renamed later, and another is widened.
sed 's/name="post" was="desk"/name="desk"/; s/decimal(21,2)/integer/' "$job" >job.xml
sqlite3 warehouse.db "CREATE TABLE Notes (note INTEGER PRIMARY KEY, body TEXT)"
sqlite3 source.db "
    CREATE TABLE products (code TEXT PRIMARY KEY, label TEXT);
    INSERT INTO products VALUES ('bell', 'Bell'), ('pump', 'Pump');
    CREATE TABLE clerks (clerk, desk, modified INTEGER);
    INSERT INTO clerks VALUES ('kim', 'front', 1), ('lou', 'back', 2);
    CREATE TABLE stock (depot, code, units INTEGER);
    INSERT INTO stock VALUES ('north', 'bell', 5), ('north', 'pump', 7), ('south', 'bell', 1), ('south', 'lamp', -1);
    CREATE TABLE sales (sale INTEGER, sold, amount, account, payer, clerk, code, channel, modified INTEGER);
    INSERT INTO sales VALUES (2, '2024-01-01 10:00:00', '10.10', '$a', 'ann', 'kim', 'bell', 'web', 1),
        (3, '2024-01-06 10:00:00', '20.20', '$a', 'zed', 'kim', 'horn', NULL, 2),
        (4, '2024-01-03 10:00:00', '30.30', '$b', 'yan', NULL, 'bell', 'web', 3);"
"$starload" capture job.xml shop products
columns=id,city,name,phone,joined
put old_customers sk,id,city,name,phone,JoinedKey,grade,from,to 7,ann,Ripon,Ann,1,20240101,A,2023-01-01,2023-06-01 \
    8,ann,Ripon,Ann,1,20240101,A,2023-06-01,2023-09-01 9,ann,Leeds,Ann,1,20240101,A,2023-09-01,
put old_sales sale,sold,amount,doubled,DayKey '1,2023-07-01 10:00:00,5.05,10.10,20230701'
put customers_2024-01-01 $columns,grade ann,Leeds,Ann,1,2024-01-01,A bob,York,Bob,2,2024-01-02,B cy,Ely,Cy,5,2024-01-01,C
put accounts_1 account,tier,id,stamp,seq,op,ends "$a,gold,ann,2024-01-01,1,U," "$b,tin,bob,2024-01-01,2,U,2024-02-01"
put visits_1 page,seconds,paid home,1.5,true
put notes_1 note,body 1,first
echo '[{"code": "bell", "terms": {"net": 30}}]' >in/prices.json
"$starload" run job.xml --as-of 2024-01-01

# The customers' file lacks a column.
cp "$job" job.xml
sqlite3 source.db "
    UPDATE products SET label = 'Steel bell' WHERE code = 'bell';
    UPDATE clerks SET desk = 'till', modified = 3 WHERE clerk = 'kim';
    DELETE FROM clerks WHERE clerk = 'lou';
    DELETE FROM stock WHERE code = 'pump';"
put customers_2024-01-03 $columns ann,Hull,Anne,1,2024-01-01 bob,York,Bob,2,2024-01-02 cy,Diss,Cy,5,2024-01-01 \
    yan,Bath,Yan,3,2024-01-02
put accounts_2 account,tier,id,stamp,seq,op,ends "$a,silver,,2024-01-05,3,U,"
put visits_2 page,seconds,paid cart,2.5,false
echo '[{"code": "bell", "terms": {"net": 60}}]' >in/prices.json
"$starload" run job.xml --as-of '2024-01-03 02:00:00' --migrate

# A missed snapshot, a wrong one that is retracted, an erasure, and a run that is undone.
put customers_2024-01-02 $columns,grade ann,Leeds,Ann,1,2024-01-01,A bob,Otley,Bob,2,2024-01-02,B cy,Ely,Cy,5,2024-01-01,C
"$starload" run job.xml Customer --as-of 2024-01-03 --backfill
put customers_2024-01-04 $columns ann,Nowhere,Anne,1,2024-01-01 bob,York,Bob,2,2024-01-02 cy,Diss,Cy,5,2024-01-01 \
    yan,Bath,Yan,3,2024-01-02
"$starload" run job.xml Customer --as-of 2024-01-04
"$starload" dim retract job.xml Customer 2024-01-04
"$starload" erase job.xml Customer cy --force
put visits_3 page,seconds,paid wrong,9.5,false
"$starload" run job.xml Visits --as-of 2024-01-04
"$starload" undo job.xml
rm in/visits_3.csv

# The aggregate sits this night out, so the images that it has yet to read are kept.
sqlite3 source.db "
    UPDATE sales SET amount = '11.11', modified = 4 WHERE sale = 2;
    INSERT INTO sales VALUES (5, '2024-01-02 10:00:00', 0, '$a', 'ann', 'kim', 'bell', 'web', 5),
        (6, '2024-01-02 10:00:00', '-50.50', '$b', 'ann', 'kim', 'bell', 'web', 6);"
put customers_2024-01-05 $columns ann,Hull,Annie,9,2024-01-01 bob,York,Bob,2,2024-01-02 cy,Diss,Cy,5,2024-01-01
"$starload" run job.xml Customer Sales --as-of 2024-01-05

# A change that is recorded, and not read yet.
sqlite3 source.db "UPDATE products SET label = 'Brass bell' WHERE code = 'bell'"
sqlite3 source.db .dump >source.sql
sqlite3 warehouse.db .dump >warehouse.sql
