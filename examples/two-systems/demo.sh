#!/bin/sh
# Joins a database with a folder of CSV files. It writes into the current folder, so start it with
# `make demo EXAMPLE=two-systems`.
exec 2>&1
set -euv

# The shop has four orders, and the carrier has reported two parcels.
sqlite3 -bail shop.db <orders.sql
cat carrier/week-10.csv

# Each system lands in a stage, and one query joins them.
starload run job.xml
starload query job.xml 'SELECT * FROM Deliveries ORDER BY OrderNumber'

# The next report comes. Check it, then load it: two orders change.
cp week-11.csv carrier/
starload run job.xml --dry-run
starload run job.xml
starload query job.xml 'SELECT * FROM Deliveries ORDER BY OrderNumber'
