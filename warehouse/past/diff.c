/* A table's change feed, worked out from its past. */
#include "warehouse/past/travel.h"

/* The columns of the later time, and then those that had gone by then. One that has changed its type is text. */
static GPtrArray *shown_columns(Pool *pool, const Recall *before, const Recall *after)
{
    Table *shown = table_copy(pool, after->then ? after->then : after->table);
    const GPtrArray *earlier = recall_is_empty(before) ? pool_array(pool) : before->then->columns;
    FOR_EACH (const Column, was, earlier) {
        Column *now = table_find(shown, was->name);
        if (!now)
            table_add(pool, shown, was->name, was->type, was->role == ROLE_RUN ? ROLE_RUN : ROLE_VALUE);
        else if (now->type.kind != was->type.kind)
            now->type = TYPE(TYPE_TEXT);
    }
    g_ptr_array_remove(shown->columns, table_role(shown, ROLE_RUN));
    return shown->columns;
}

static void list_side(Sql *sql, const char *list, const GPtrArray *shown, const Recall *recall)
{
    const Table *table = recall_is_reshaped(recall) ? recall->then : recall->table;
    sql_set_list(sql, list, NULL);
    FOR_EACH (const Column, column, shown) {
        const Column *own = table_find(table, column->name);
        sql_add(sql, list, column,
                !own || recall_is_empty(recall)       ? "{null}"
                : own->type.kind != column->type.kind ? "CAST(@ AS {text})"
                                                      : "@");
    }
}

const char *past_diff(const Sql *outer, const Catalog *catalog, const Recall *before, const Recall *after)
{
    const Table *table = after->then ? after->then : after->table;
    Sql *sql = sql_about(outer, table);
    const GPtrArray *shown = shown_columns(sql->pool, before, after);
    const GPtrArray *identity = table_identity(sql->pool, table);
    /* An aggregate without groups is one row. */
    const gboolean has_identity = identity->len > 0 || table->kind == TABLE_AGGREGATE;
    sql_set_list(sql, "shown", shown);
    sql_set_list(sql, "identity", identity);
    list_side(sql, "old", shown, before);
    list_side(sql, "new", shown, after);
    sql_set_verbatim(sql, "before", past_changed_at(sql, catalog, before, after));
    sql_set_verbatim(sql, "after", past_changed_at(sql, catalog, after, before));
    sql_set(sql, "copy", has_identity ? "1" : "row_number() OVER (PARTITION BY {shown}, starload_sign)");
    sql_set(sql, "partition", identity->len > 0 ? "PARTITION BY {identity}" : "");
    sql_set(sql, "is_update", has_identity ? "count(*) OVER ({partition}) > 1" : "1 = 0");
    sql_set(sql, "order",
            has_identity ? "{identity|n.@{bytewise}, |}n.starload_sign" : "n.starload_sign, {shown|n.@{bytewise}}");
    return sql_text(
        sql, "SELECT CASE WHEN {is_update} THEN CASE starload_sign WHEN 1 THEN 'update_postimage' ELSE "
             "'update_preimage' END\n"
             "  ELSE CASE starload_sign WHEN 1 THEN 'insert' ELSE 'delete' END END AS \"change\", {shown|n.@ AS @}\n"
             "FROM (SELECT {shown}, sum(starload_sign) AS starload_sign FROM (\n"
             "  SELECT u.*, {copy} AS starload_copy FROM (\n"
             "    SELECT {old|# AS @}, -1 AS starload_sign FROM ({before}) b\n"
             "    UNION ALL SELECT {new|#}, 1 FROM ({after}) a) u) c\n"
             "  GROUP BY {shown}, starload_copy HAVING sum(starload_sign) <> 0) n\n"
             "ORDER BY {order}");
}
