#!/bin/sh
# Three nights of a brokerage, whose files come late and out of order. It writes into the current folder, so start it
# with `make demo EXAMPLE=brokerage`.
exec 2>&1
set -euv
mkdir drop

# The first trades come before any customer, and one before its account.
cp arrivals/1/* drop
starload run job.xml --quiet --as-of 2024-03-12
starload query job.xml 'SELECT * FROM Trades ORDER BY Trade'

# The customers come. C1 went gold on 10 March, so both its accounts get a version there.
# A rating of OAK comes late, and changes nothing: a later one of that day stands.
cp arrivals/2/* drop
starload run job.xml --quiet --as-of 2024-03-13
starload query job.xml 'SELECT * FROM AccountHistory ORDER BY Account, StartDate'

# Word comes that C1 was silver from 5 March. The accounts and the trades follow, in the customers' commit.
cp arrivals/3/* drop
starload run job.xml --as-of 2024-03-14
starload query job.xml 'SELECT * FROM AccountHistory ORDER BY Account, StartDate'
starload query job.xml 'SELECT * FROM Trades ORDER BY Trade'
starload verify job.xml
