/* The values that the latest snapshot has overwritten in place. They are kept until the next one, in case it is
 * corrected or retracted, since the versions no longer show them. */
#include "dims/members/fill.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

const Table *overwritten_at(const Load *load, const Table *dimension, Instant time)
{
    return dimension->progress.undoable_at == time && time == dimension->progress.snapshot_at
               ? side_table(load->sql->pool, load->catalog, dimension, SIDE_OVERWRITTEN)
               : NULL;
}

void overwritten_keep(const Landed *landed, const Rewrite *rewrite)
{
    const Catalog *catalog = landed->load->catalog;
    Table *dimension = landed->table;
    Sql *sql = sql_about(landed->load->sql, dimension);
    const GPtrArray *values =
        table_columns(sql->pool, side_table(sql->pool, catalog, dimension, SIDE_OVERWRITTEN), ROLE_VALUE);
    sql_set_list(sql, "kept", values);
    sql_set_list(sql, "changing", NULL);
    FOR_EACH (const Column, value, values) {
        const Column *column = table_find(dimension, value->name);
        if (!column->retired && !column_is_new(landed, column))
            sql_add(sql, "changing", column, "@");
    }
    if (!*sql_text(sql, "{changing}") || !rewrite->old)
        return;
    Table *overwritten = side_provide(sql, catalog, dimension, SIDE_OVERWRITTEN);
    if (dimension->progress.undoable_at != landed->as_of)
        rows_delete(sql, catalog, overwritten, NULL);
    dimension->progress.undoable_at = landed->as_of;
    sql_set_verbatim(sql, "old", rewrite->old);
    sql_set_verbatim(sql, "wanted", rewrite->wanted);
    sql_set_table(sql, "overwritten", overwritten);
    rows_insert(
        sql, catalog, overwritten, written_columns(sql->pool, overwritten),
        sql_text(sql, "SELECT o.{surrogate}, {kept|d.@}\n"
                      "FROM {old} o JOIN {wanted} w ON {keys|w.@ = o.@| AND } AND w.starload_start = o.starload_start\n"
                      "JOIN {table} d ON d.{surrogate} = o.{surrogate}\n"
                      "LEFT JOIN {overwritten} k ON k.starload_key = o.{surrogate}\n"
                      "WHERE k.starload_key IS NULL AND ({changing|o.@ {differs} w.@| OR })"));
}
