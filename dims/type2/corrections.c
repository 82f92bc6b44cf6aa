/* Lets a second snapshot at one instant take back what the first did to a type 2 dimension.
 * Most of that shows in the rows. Two things do not, and are kept until the next snapshot: the values that were
 * overwritten in place, and which late members got their first version under first-start. */
#include "dims/writers.h"

static Table *overwritten_table(const Landed *landed)
{
    Pool *pool = landed->load->sql->pool;
    Table *table = catalog_side_table(pool, landed->table, "overwritten");
    const GPtrArray *values = table_columns(pool, landed->table, ROLE_VALUE);
    table_add(pool, table, "starload_key", TYPE(TYPE_INTEGER), ROLE_KEY);
    FOR_EACH (const Column, column, values)
        if ((column->history == HISTORY_OVERWRITE || column->history == HISTORY_UPDATE) &&
            column_fill(landed, column) == FILL_NONE)
            table_add(pool, table, column->name, column->type, ROLE_VALUE);
    return table;
}

void corrections_take_back(const Landed *landed, Sql *sql, gboolean is_correction)
{
    const Table *overwritten = overwritten_table(landed);
    const gboolean has_kept = landed->table->progress.undoable_at == landed->as_of;
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    sql_set_table(sql, "overwritten", overwritten);
    sql_set(sql, "kept_join", has_kept ? " LEFT JOIN {overwritten} k ON k.starload_key = o.{surrogate}" : "");
    sql_set_list(sql, "former", NULL);
    FOR_EACH (const Column, column, values)
        sql_add(sql, "former", column,
                has_kept && table_find(overwritten, column->name)
                    ? "CASE WHEN k.starload_key IS NULL THEN o.@ ELSE k.@ END"
                    : "o.@");
    sql_set(sql, "earlier",
            is_correction
                ? "(SELECT o.{surrogate}, {keys|o.@}{former|, # AS @|}, o.starload_start, o.starload_end\n"
                  "  FROM {old} o{kept_join}\n"
                  "  WHERE NOT o.starload_late AND o.starload_start < {now} AND o.{surrogate} <= {key_before}\n"
                  "  AND o.{surrogate} NOT IN (SELECT l.surrogate FROM {starload_late} l\n"
                  "    WHERE l.table_id = {id} AND l.completed_at = {now}))"
                : "(SELECT * FROM {old} WHERE NOT starload_late)");
}

static void keep_overwritten(const Landed *landed, const Sql *outer)
{
    Sql *sql = sql_scope(outer);
    const Table *overwritten = overwritten_table(landed);
    if (!table_role(overwritten, ROLE_VALUE))
        return;
    if (landed->table->progress.undoable_at != landed->as_of) {
        sql_drop(sql, overwritten);
        sql_create(sql, overwritten);
        landed->table->progress.undoable_at = landed->as_of;
    }
    sql_set_list(sql, "changing", table_columns(sql->pool, overwritten, ROLE_VALUE));
    sql_write(sql, overwritten,
              "INSERT INTO {overwritten} (starload_key, {changing})\n"
              "SELECT o.{surrogate}, {changing|o.@}\n"
              "FROM {old} o JOIN {wanted} w ON {keys|w.@ = o.@| AND } AND w.starload_start = o.starload_start\n"
              "LEFT JOIN {overwritten} k ON k.starload_key = o.{surrogate}\n"
              "WHERE k.starload_key IS NULL AND ({changing|o.@ {differs} w.@| OR })");
}

static void keep_completions(const Sql *sql)
{
    const Table *late = state_table(sql->pool, STATE_LATE);
    if (!sql_value(sql, "SELECT 1 FROM {old} WHERE starload_late LIMIT 1"))
        return;
    sql_write(
        sql, late,
        "DELETE FROM {starload_late} WHERE table_id = {id}\n"
        "  AND (completed_at <> {now} OR surrogate IN (SELECT o.{surrogate} FROM {old} o WHERE o.starload_late))");
    sql_write(sql, late,
              "INSERT INTO {starload_late} (table_id, surrogate, completed_at)\n"
              "SELECT {id}, o.{surrogate}, {now} FROM {old} o WHERE o.starload_late");
}

void corrections_prepare(const Landed *landed, const Sql *sql)
{
    keep_overwritten(landed, sql);
    if (landed->table->first_start != NO_INSTANT)
        keep_completions(sql);
}
