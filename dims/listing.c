#include "dims/listing.h"

Census dimension_census(const Sql *outer, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "is_current", dimension_is_current(sql, dimension));
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    const gint64 late = sql_integer(sql, "SELECT count(*) FROM {table} d WHERE {is_late}");
    return (Census){.members = sql_integer(sql, "SELECT count(*) FROM {table} d WHERE {is_current}"),
                    .versions = sql_integer(sql, "SELECT count(*) FROM {table} d WHERE d.{surrogate} > 0") - late,
                    .late = late};
}

const char *members_query(const Sql *outer, const Table *dimension, Instant as_of)
{
    Sql *sql = dimension_scope(outer, dimension, as_of);
    return sql_text(sql, "SELECT {columns} FROM {table} d\n"
                         "WHERE d.{surrogate} > 0{deleted| AND NOT d.@|}\n"
                         "  {start|AND d.@ <= {now}|}{end| AND (d.@ {open} OR d.@ > {now})|}\n"
                         "ORDER BY {keys|d.@{bytewise}}");
}

const char *history_query(const Sql *outer, const Table *dimension, const GPtrArray *key)
{
    Sql *sql = sql_about(outer, dimension);
    const GPtrArray *keys = table_columns(sql->pool, dimension, ROLE_KEY);
    sql_set_list(sql, "sought", NULL);
    for (guint i = 0; i < keys->len; i++) {
        const Column *column = keys->pdata[i];
        sql_add_verbatim(
            sql, "sought", column,
            sql_text_for(sql, column->type.kind == TYPE_TEXT ? "(@ = # OR {is_uuid} AND lower(@) = lower(#))" : "@ = #",
                         column, sql_literal(sql, column->type, key->pdata[i])));
    }
    return sql_text(sql, "SELECT {columns} FROM {table} WHERE {sought|#| AND }{start| ORDER BY @|}");
}

/* A row that has one member in two roles counts once. */
static void list_pointers(Sql *sql, const Table *referrer, const Table *dimension)
{
    sql_set_table(sql, "referrer", referrer);
    sql_set_list(sql, "earlier", NULL);
    FOR_EACH (const Column, column, referrer->columns) {
        if (!column_looks_up(column, dimension))
            continue;
        sql_set_verbatim(sql, "target", sql_text_for(sql, "d.@", lookup_target(dimension, column), NULL));
        sql_add(sql, "pointers", column,
                "\n  UNION ALL SELECT d.{surrogate} FROM {referrer} f {join} {late_rows} d ON {target} = f.@\n"
                "  WHERE {earlier|#| AND }");
        sql_add(sql, "earlier", column, "f.@ {differs} {target}");
    }
}

const char *late_members_query(const Sql *outer, const Catalog *catalog, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    const GPtrArray *referrers = catalog_referrers(sql->pool, catalog, dimension);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    sql_set(sql, "late_keys", "SELECT d.{surrogate} AS starload_key FROM {table} d WHERE {is_late}");
    sql_set(sql, "late_rows", "(SELECT d.{surrogate}{durable|, d.@|} FROM {table} d WHERE {is_late}{fence})");
    sql_set_list(sql, "pointers", NULL);
    FOR_EACH (const Table, referrer, referrers)
        list_pointers(sql, referrer, dimension);
    return sql_text(sql, "SELECT d.{surrogate}, {keys|d.@}{run_id|, d.@|}, count(*) - 1 AS facts\n"
                         "FROM ({late_keys}{pointers|#|}) p\n"
                         "{join} {table} d ON d.{surrogate} = p.starload_key\n"
                         "GROUP BY d.{surrogate}, {keys|d.@}{run_id|, d.@|} ORDER BY {keys|d.@{bytewise}}");
}
