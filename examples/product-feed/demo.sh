#!/bin/sh
# The commands of docs/capture-tutorial.md. It writes into the current folder, so start it with
# `make demo EXAMPLE=product-feed`.
exec 2>&1
set -euv

# Make the shop's database, and start recording its products.
sqlite3 -bail shop.db <products.sql
starload capture job.xml shop products

# The first run loads the rows that were there.
starload run job.xml
starload query job.xml 'SELECT * FROM ActiveProducts ORDER BY Category'

# One product moves, one changes category, two are added and two are discontinued.
sqlite3 -bail shop.db <changes.sql
starload capture job.xml shop products --show

# The second run reads only those changes.
starload run job.xml
starload query job.xml 'SELECT Code, Category, Depot, StartDate, EndDate FROM DimProduct ORDER BY Code, StartDate'
starload query job.xml 'SELECT * FROM ActiveProducts ORDER BY Category'
starload verify job.xml

# This crontab line would do the same every night.
starload schedule job.xml --cron
