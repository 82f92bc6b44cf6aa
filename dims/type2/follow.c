/* Writes members' own versions once more, so that what is derived from them is right again. */
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/cuts.h"
#include "warehouse/writes/merge.h"

/* `rewrite` lacks only the old and the wanted rows. */
static Counts write_again(Rewrite rewrite, const char *touched)
{
    Load *load = rewrite.load;
    Sql *sql = sql_about(load->sql, rewrite.dimension);
    sql_set_verbatim(sql, "touched", touched);
    sql_make(sql, "rows", "SELECT d.* FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND } WHERE NOT d.{late}");
    sql_set_verbatim(sql, "own", cuts_take_back(sql, load->catalog, rewrite.dimension, sql_text(sql, "{rows}")));
    rewrite.old = versions_of_rows(load, rewrite.dimension, sql_text(sql, "{rows}"));
    rewrite.wanted = sql_text(sql, "(SELECT {keys}{values|, @|}, {start} AS starload_start,\n"
                                   "  nullif({end}, {open_end}) AS starload_end FROM {own} d)");
    rewrite.is_derived = TRUE;
    return versions_write(&rewrite);
}

static void tell(Load *load, const Table *dimension, const char *reason, Counts written)
{
    Pool *pool = load->sql->pool;
    if (written.inserted + written.deleted > 0)
        LOAD_TELL(load, "%s gains %s and loses %" G_GINT64_FORMAT ", %s.", dimension->name,
                  text_count(pool, written.inserted, "version"), written.deleted, reason);
}

void type2_follow(Load *load, Table *dimension, const Moved *moved, OnMoved on_moved)
{
    Sql *sql = sql_about(load->sql, dimension), *other = sql_about(sql, moved->dimension);
    sql_set_verbatim(other, "moved", moved->rows);
    const char *moved_keys = sql_text(other, "SELECT m.{surrogate} FROM {moved} m");
    sql_set_list(sql, "chains", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->is_chained && column_looks_up(column, moved->dimension))
            sql_add_verbatim(sql, "chains", column, sql_points_into(sql, sql_name(sql, column->name), moved_keys));
    if (!*sql_text(sql, "{chains}") || sql_make(sql, "touched",
                                                "SELECT DISTINCT {keys} FROM (SELECT {keys} FROM {table} WHERE "
                                                "{chains|#| OR }{fence}) d") == 0)
        return;
    const Instant since = moved->is_rewritten ? NO_INSTANT : moved->since;
    const Rewrite rewrite = {load, dimension, load->as_of, on_moved, .since = since, .cause = moved};
    tell(load, dimension, pool_printf(sql->pool, "as it follows %s", moved->dimension->name),
         write_again(rewrite, sql_text(sql, "{touched}")));
}

void type2_derive_all(Load *load, Table *dimension, OnMoved on_moved)
{
    const Sql *sql = sql_about(load->sql, dimension);
    const Rewrite rewrite = {load, dimension, load->as_of, on_moved, .since = NO_INSTANT};
    if (!table_is_new(dimension))
        tell(load, dimension, "by what it looks up",
             write_again(rewrite, sql_text(sql, "(SELECT DISTINCT {keys} FROM {table})")));
}
