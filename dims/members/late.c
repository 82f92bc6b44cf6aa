#include "dims/members/late.h"

#include "warehouse/writes/merge.h"

static Sql *late_scope(const Load *load, const Table *dimension, const char *surrogates, Instant now)
{
    Sql *sql = sql_scope(load->sql);
    sql_set_integer(sql, "id", dimension->id);
    sql_set_verbatim(sql, "surrogates", surrogates);
    sql_set_instant(sql, "now", now);
    return sql;
}

void late_list(const Load *load, const Table *dimension, const char *surrogates, Instant completed_at)
{
    const Sql *sql = late_scope(load, dimension, surrogates, completed_at);
    rows_merge(sql, load->catalog, state_of(sql->pool, dimension, STATE_LATE),
               sql_text(sql, "(WITH s (surrogate) AS ({surrogates})\n"
                             "  SELECT {id} AS table_id, surrogate, {now} AS completed_at FROM s)"),
               NULL);
}

void late_complete(const Load *load, const Table *dimension, const char *surrogates, Instant now)
{
    const Sql *sql = late_scope(load, dimension, surrogates, now);
    rows_update(sql, load->catalog, state_of(sql->pool, dimension, STATE_LATE), sql_text(sql, "completed_at = {now}"),
                sql_text(sql, "table_id = {id} AND surrogate IN ({surrogates})"));
}

void late_expire(const Load *load, const Table *dimension, Instant now)
{
    const Sql *sql = late_scope(load, dimension, NULL, now);
    rows_delete(sql, load->catalog, state_of(sql->pool, dimension, STATE_LATE),
                sql_text(sql, "table_id = {id} AND completed_at IS NOT NULL AND completed_at {differs} {now}"));
}

gboolean late_has_any(const Load *load, const Table *dimension)
{
    return sql_value(late_scope(load, dimension, NULL, NO_INSTANT),
                     "SELECT 1 FROM {starload_late} WHERE table_id = {id} LIMIT 1") != NULL;
}
