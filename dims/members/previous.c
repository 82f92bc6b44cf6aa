#include "dims/members/previous.h"

/* Each change starts a stretch of states, all of which have what came before its first. */
const char *previous_derive(const Sql *outer, const Table *dimension, const char *states, const char *time)
{
    if (!table_role(dimension, ROLE_PREVIOUS))
        return states;
    Sql *sql = sql_about(outer, dimension);
    const GPtrArray *columns = table_columns(sql->pool, dimension, ROLE_PREVIOUS);
    sql_set_verbatim(sql, "states", states);
    sql_set_verbatim(sql, "time", time);
    sql_set_list(sql, "followed", NULL);
    FOR_EACH (const Column, column, columns)
        sql_add_verbatim(sql, "followed", column, sql_name(sql, column->behind));
    sql_set(sql, "member", "PARTITION BY {keys|@{bytewise}}");
    return sql_text(
        sql,
        "(SELECT p.*,\n"
        "  {followed|first_value(starload_before_{n}) OVER ({member}, starload_changes_{n} ORDER BY {time}) AS @}\n"
        "FROM (SELECT p.*, {followed|count(CASE WHEN starload_follows AND # {differs} starload_before_{n} THEN 1 END)\n"
        "    OVER history AS starload_changes_{n}}\n"
        "  FROM (SELECT p.*, lag({time}) OVER history IS NOT NULL AS starload_follows,\n"
        "      {followed|lag(#) OVER history AS starload_before_{n}}\n"
        "    FROM {states} p WINDOW history AS ({member} ORDER BY {time})) p\n"
        "  WINDOW history AS ({member} ORDER BY {time})) p)");
}
