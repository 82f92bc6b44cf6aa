/* Keeps SQLite's page cache small for as long as the sieve goes straight through its tables. */
#ifndef WAREHOUSE_SQLITE_CACHE_H
#define WAREHOUSE_SQLITE_CACHE_H

#include "warehouse/sql/sql.h"

enum { ROWS_PER_LOOK = 1024 };

typedef struct NarrowCache NarrowCache;

/* It lives in the scope's pool. */
NarrowCache *cache_narrow(const Sql *sql);
/* To be called every ROWS_PER_LOOK rows. It widens the cache if they prove to be scattered. */
void cache_look(NarrowCache *cache);
void cache_widen(NarrowCache *cache);

#endif
