#!/bin/sh
# Four nights of a bicycle shop. It writes into the current folder, so start it with `make demo`.
set -eu

say() {
    printf '\n== %s\n' "$*"
}

night() {
    sqlite3 -bail shop.db <"day-$1.sql"
    echo "\$ starload run job.xml --as-of '$2'"
    starload run job.xml --as-of "$2"
}

customers() {
    starload query job.xml 'SELECT CustomerKey, Account, Name, City, StartDate, EndDate, IsLateArriving
                            FROM DimCustomer ORDER BY Account, StartDate'
}

say "Night 1: the first load, from the shop's database over ODBC."
night 1 '2024-03-04 23:00'

say "Night 2: Ingrid has moved to Bergen, and a sale names C4, an account that does not exist yet."
night 2 '2024-03-05 23:00'
say "Ingrid has a second version. C4 is a late member, so its sale has a row to point at."
customers

say "Night 3: C4 has been entered, a pump's price is corrected from 450 to 45, and so is the spelling of a name."
night 3 '2024-03-06 23:00'
say "The history. C4 was completed under the same key, and the new spelling made no version."
customers

say "Sales by version: Ingrid's bike stays in Oslo, and her rain jacket counts in Bergen."
starload query job.xml "SELECT c.CustomerKey, c.Name, c.City, count(*) AS Lines,
                               printf('%.2f', sum(f.SalesAmount)) AS Sales
                        FROM FactInternetSales f JOIN DimCustomer c USING (CustomerKey)
                        GROUP BY c.CustomerKey ORDER BY c.Account, c.StartDate"

say "Night 4: a bad import has overwritten every city. The guard max-changed stops it, and nothing is published."
if night 4 '2024-03-07 23:00'; then
    exit 1
fi

say "starload verify checks the tables against the rules, and runs the job's own check."
starload verify job.xml

printf '\nThe job, the source and the warehouse are in %s\n' "$PWD"
