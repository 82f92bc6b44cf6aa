#!/bin/sh
# usage: make.sh STARLOAD FOLDER
# The folder is empty, or holds a job.xml that names another warehouse.
# How warehouse.sql, source.sql and in/ were made, with starload 0.1.0. They stand for users' warehouses, so never make
# them again: a new format gets a folder of its own, which may start from a copy of this script.
set -eu
starload=$(realpath "$1")
[ -e "$2/job.xml" ] || cp "$(dirname "$0")/job.xml" "$2"
cd "$2"
mkdir in

put() {
    name=$1
    shift
    printf '%s\n' "$@" >"in/$name.csv"
}

sqlite3 source.db "
    CREATE TABLE products (code TEXT PRIMARY KEY, label TEXT);
    INSERT INTO products VALUES ('bell', 'Bell'), ('pump', 'Pump');
    CREATE TABLE sales (sale INTEGER, sold, amount, id, clerk, code, channel, modified INTEGER);
    INSERT INTO sales VALUES (1, '2024-01-01 10:00:00', '10.10', 'ann', 'kim', 'bell', 'web', 1),
        (2, '2024-01-06 10:00:00', '20.20', 'zed', 'kim', 'pump', NULL, 2),
        (3, '2024-01-01 10:00:00', '30.30', 'yan', NULL, 'bell', 'web', 3);"
"$starload" capture job.xml shop products
put customers_2024-01-01 id,city,name,phone,joined ann,Leeds,Ann,1,2024-01-01 bob,York,Bob,2,2024-01-02
put clerks_1 clerk,desk,stamp,seq,op kim,front,2024-01-01,1,U kim,front,2024-01-09,2,U
put stock_1 code,units,stamp,op bell,5,2024-01-01,U pump,7,2024-01-01,U pump,,2024-01-05,D
put visits_1 page,seconds,paid home,1.5,true
put visits_2 page,seconds,paid cart,2.5,false
"$starload" run job.xml --as-of 2024-01-01

# The aggregate sits this night out, so the images that it has yet to read are kept.
sqlite3 source.db "
    UPDATE sales SET amount = '11.11', modified = 4 WHERE sale = 1;
    INSERT INTO sales VALUES (4, '2024-01-02 10:00:00', 'plenty', 'ann', 'kim', 'bell', 'web', 5),
        (5, '2024-01-02 10:00:00', '50.50', 'ann', 'kim', 'bell', 'web', 6);"
put customers_2024-01-02 id,city,name,phone,joined ann,Hull,Anne,1,2024-01-01 yan,Bath,Yan,3,2024-01-02
"$starload" run job.xml Product Customer Clerk Sales --as-of 2024-01-02

# A change that is recorded, and not read yet.
sqlite3 source.db "UPDATE products SET label = 'Brass bell' WHERE code = 'bell'"
sqlite3 source.db .dump >source.sql
[ ! -e warehouse.db ] || sqlite3 warehouse.db .dump >warehouse.sql
