#include "warehouse/sqlite/cache.h"

#include "warehouse/sqlite/sqlite.h"

enum { FEWEST_ROWS_PER_READ = 16, MOST_BAD_LOOKS = 2 };

struct NarrowCache {
    const Sql *sql; /* NULL once it is wide again */
    int bad_looks;  /* in a row; one may be a dimension that was read whole */
};

static int take_reads(const Sql *sql)
{
    int reads = 0, most = 0;
    sqlite3_db_status(((Sqlite *)sql->warehouse)->db, SQLITE_DBSTATUS_CACHE_MISS, &reads, &most, TRUE);
    return reads;
}

NarrowCache *cache_narrow(const Sql *sql)
{
    NarrowCache *cache = POOL_NEW(sql->pool, NarrowCache, 1);
    cache->sql = sql;
    take_reads(cache->sql);
    sql_go_straight(sql, TRUE);
    return cache;
}

void cache_look(NarrowCache *cache)
{
    if (!cache->sql)
        return;
    cache->bad_looks = take_reads(cache->sql) > ROWS_PER_LOOK / FEWEST_ROWS_PER_READ ? cache->bad_looks + 1 : 0;
    if (cache->bad_looks == MOST_BAD_LOOKS)
        cache_widen(cache);
}

void cache_widen(NarrowCache *cache)
{
    if (cache->sql)
        sql_go_straight(g_steal_pointer(&cache->sql), FALSE);
}
