/* Lets a second snapshot at one instant take back what the first did to a type 2 dimension.
 * Most of that shows in the rows. Two things do not, and are kept until the next snapshot: the values that were
 * overwritten in place, and which late members got their first version under first-start. */
#include "dims/members/fill.h"
#include "dims/members/late.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

static Table *overwritten_table(const Landed *landed)
{
    return side_table(landed->load->sql->pool, landed->load->catalog, landed->table, SIDE_OVERWRITTEN);
}

/* What the snapshot has filled in was NULL before. */
static void list_former_value(const Landed *landed, Sql *sql, const Column *column, gboolean is_kept)
{
    const gboolean was_absent = fill_describe(landed, sql, column, sql_text(sql, "o.{surrogate}"));
    const char *former = is_kept ? "CASE WHEN k.starload_key IS NULL THEN o.@ ELSE k.@ END" : "o.@";
    if (column_is_new(landed, column))
        former = column_is_shared(column) ? "{null}" : "CASE WHEN o.starload_end < {now} THEN o.@ END";
    else if (was_absent)
        former = pool_printf(sql->pool, "CASE WHEN NOT {is_blank} THEN %s END", former);
    sql_add(sql, "former", column, former);
}

const char *corrections_take_back(const Landed *landed, const char *old)
{
    Sql *sql = dimension_scope(landed->load->sql, landed->table, landed->as_of);
    const Table *overwritten = overwritten_table(landed);
    const gboolean has_kept = landed->table->progress.undoable_at == landed->as_of;
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    sql_set_verbatim(sql, "old", old);
    sql_set_table(sql, "overwritten", overwritten);
    sql_set(sql, "kept_join", has_kept ? " LEFT JOIN {overwritten} k ON k.starload_key = o.{surrogate}" : "");
    sql_set_list(sql, "former", NULL);
    FOR_EACH (const Column, column, values)
        list_former_value(landed, sql, column, has_kept && table_find(overwritten, column->name));
    return sql_text(sql, "(SELECT o.{surrogate}, {keys|o.@}{former|, # AS @|}, o.starload_start, o.starload_end\n"
                         "  FROM {old} o{kept_join}\n"
                         "  WHERE NOT o.starload_late AND o.starload_start < {now} AND o.{surrogate} <= {key_before}\n"
                         "  AND o.{surrogate} NOT IN (SELECT l.surrogate FROM {starload_late} l\n"
                         "    WHERE l.table_id = {id} AND l.completed_at = {now}))");
}

static void keep_overwritten(const Landed *landed, Sql *sql)
{
    const Catalog *catalog = landed->load->catalog;
    const GPtrArray *values = table_columns(sql->pool, overwritten_table(landed), ROLE_VALUE);
    gboolean any_changes = FALSE;
    sql_set_list(sql, "kept", values);
    sql_set_list(sql, "changing", NULL);
    FOR_EACH (const Column, value, values) {
        const Column *column = table_find(landed->table, value->name);
        if (column->retired || column_is_new(landed, column))
            continue;
        sql_add(sql, "changing", column, "@");
        any_changes = TRUE;
    }
    if (!any_changes)
        return;
    Table *overwritten = side_provide(sql, catalog, landed->table, SIDE_OVERWRITTEN);
    if (landed->table->progress.undoable_at != landed->as_of)
        rows_delete(sql, overwritten, NULL);
    landed->table->progress.undoable_at = landed->as_of;
    sql_set_table(sql, "overwritten", overwritten);
    rows_insert(
        sql, catalog, overwritten, overwritten->columns,
        sql_text(sql, "SELECT o.{surrogate}, {kept|d.@}\n"
                      "FROM {old} o JOIN {wanted} w ON {keys|w.@ = o.@| AND } AND w.starload_start = o.starload_start\n"
                      "JOIN {table} d ON d.{surrogate} = o.{surrogate}\n"
                      "LEFT JOIN {overwritten} k ON k.starload_key = o.{surrogate}\n"
                      "WHERE k.starload_key IS NULL AND ({changing|o.@ {differs} w.@| OR })"));
}

void corrections_prepare(const Landed *landed, const Rewrite *rewrite)
{
    const Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "old", rewrite->old);
    sql_set_verbatim(sql, "wanted", rewrite->wanted);
    keep_overwritten(landed, sql);
    if (landed->table->first_start == NO_INSTANT || !sql_value(sql, "SELECT 1 FROM {old} WHERE starload_late LIMIT 1"))
        return;
    late_expire(load, landed->table, landed->as_of);
    late_list(load, landed->table, sql_text(sql, "SELECT o.{surrogate} FROM {old} o WHERE o.starload_late"),
              landed->as_of);
}
