#include "warehouse/past/erasure.h"

#include "warehouse/writes/write.h"

/* A relation of these columns, in the part's rows of every time. */
static const char *ever(const Sql *outer, const Catalog *catalog, const Table *part, const char *columns)
{
    Sql *sql = past_scope(outer, part);
    sql_set_verbatim(sql, "listed", columns);
    return sql_text(sql, past_exists(sql->pool, catalog, part)
                             ? "(SELECT {listed} FROM {table} UNION ALL SELECT {listed} FROM {past})"
                             : "(SELECT {listed} FROM {table})");
}

const char *erasure_known_keys(const Sql *outer, const Catalog *catalog, const Table *dimension)
{
    static const Side sides[] = {SIDE_EVENTS, SIDE_ERASED};
    const Sql *sql = sql_about(outer, dimension);
    const char *keys = sql_text(sql, "{keys}");
    GString *known = g_string_append_c(pool_string(sql->pool), '(');
    g_string_append_printf(known, "SELECT * FROM %s k", ever(sql, catalog, dimension, keys));
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (side_exists(catalog, dimension, sides[i]))
            g_string_append_printf(known, "\nUNION ALL SELECT * FROM %s k",
                                   ever(sql, catalog, side_table(sql->pool, catalog, dimension, sides[i]), keys));
    return g_string_append_c(known, ')')->str;
}

static void list_members(Sql *sql, const Catalog *catalog, const Erasure *erasure)
{
    sql_set_list(sql, "names", NULL);
    FOR_EACH (const Column, column, erasure->columns)
        sql_add_verbatim(sql, "names", column, sql_literal(sql, TYPE(TYPE_TEXT), column->name));
    rows_merge(sql, catalog, side_provide(sql, catalog, erasure->dimension, SIDE_ERASED),
               sql_text(sql, "(WITH c (starload_column) AS (VALUES {names|(#)})\n"
                             "  SELECT {keys|m.@}, c.starload_column FROM {members} m CROSS JOIN c)"),
               NULL);
}

/* Pins the starts where an erased value tells two of the versions in `rows` apart. */
static void pin_starts(Sql *sql, const Catalog *catalog, const Erasure *erasure, const char *rows, Side side)
{
    sql_set(sql, "versions", rows);
    sql_set_integer(sql, "run", catalog->run);
    sql_set_list(sql, "versioned", NULL);
    FOR_EACH (const Column, column, erasure->columns)
        if (column->history == HISTORY_VERSION)
            sql_add(sql, "versioned", column, "@");
    if (sql_make(sql, "pinned",
                 "SELECT DISTINCT {keys|b.@}, b.{start} AS starload_at, {run} AS starload_erasure\n"
                 "FROM {versions} a JOIN {versions} b ON {keys|b.@ = a.@| AND } AND b.{start} = a.{end}\n"
                 "WHERE {versioned|a.@ {differs} b.@| OR }") > 0)
        rows_merge(sql, catalog, side_provide(sql, catalog, erasure->dimension, side), sql_text(sql, "{pinned}"), NULL);
}

void erasure_pin_restored(const Sql *outer, const Catalog *catalog, const Table *dimension, gint64 run)
{
    if (!side_exists(catalog, dimension, SIDE_FORMER_PINS))
        return;
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "run", run);
    sql_set_table(sql, "pins", side_table(sql->pool, catalog, dimension, SIDE_FORMER_PINS));
    if (sql_make(sql, "pinned",
                 "SELECT {keys|p.@}, p.starload_at\n"
                 "FROM {pins} p {join} {table} d ON {keys|d.@ = p.@| AND } AND d.{start} = p.starload_at\n"
                 "WHERE p.starload_erasure > {run}") > 0)
        rows_merge(sql, catalog, side_provide(sql, catalog, dimension, SIDE_PINS), sql_text(sql, "{pinned}"), NULL);
}

/* The past comes second, as it has just been given the rows that are cleared. */
static gint64 clear(const Sql *outer, const Catalog *catalog, Table *part, const Erasure *erasure,
                    const char *is_theirs)
{
    Sql *sql = past_scope(outer, part);
    sql_set_list(sql, "cleared", NULL);
    FOR_EACH (const Column, column, erasure->columns)
        if (table_find(part, column->name))
            sql_add(sql, "cleared", column, "@");
    if (!*sql_text(sql, "{cleared}"))
        return 0;
    sql_set_verbatim(sql, "is_theirs", is_theirs);
    sql_set(sql, "assignments", "{cleared|@ = NULL}");
    sql_set(sql, "condition", "{is_theirs} AND ({cleared|@ IS NOT NULL| OR })");
    const gint64 count = rows_update(sql, catalog, part, sql_text(sql, "{assignments}"), sql_text(sql, "{condition}"));
    if (past_exists(sql->pool, catalog, part))
        sql_write(sql, past_table(sql->pool, part), "UPDATE {past} SET {assignments} WHERE {condition}");
    return count;
}

gint64 erasure_apply(const Sql *outer, const Catalog *catalog, const Erasure *erasure)
{
    Table *dimension = erasure->dimension;
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "members", erasure->members);
    sql_set_list(sql, "erased", erasure->columns);
    sql_set_verbatim(
        sql, "ever",
        ever(sql, catalog, dimension, sql_text(sql, "{surrogate}, {keys}, {erased}{start|, @|}{end|, @|}")));
    sql_make(sql, "rows", "SELECT d.* FROM {ever} d JOIN {members} m ON {keys|m.@ = d.@| AND }");
    sql_set(sql, "surrogates", "(SELECT r.{surrogate} FROM {rows} r)");
    list_members(sql, catalog, erasure);
    if (dimension->kind == TABLE_TYPE2) {
        pin_starts(sql, catalog, erasure, "(SELECT d.* FROM {members} m {join} {table} d ON {keys|d.@ = m.@| AND })",
                   SIDE_PINS);
        pin_starts(sql, catalog, erasure, "{rows}", SIDE_FORMER_PINS);
    }
    images_drop(sql, catalog, dimension);
    if (side_exists(catalog, dimension, SIDE_EVENTS))
        clear(sql, catalog, side_table(sql->pool, catalog, dimension, SIDE_EVENTS), erasure,
              sql_text(sql, "({keys}) IN (SELECT {keys|m.@} FROM {members} m)"));
    if (side_exists(catalog, dimension, SIDE_OVERWRITTEN))
        clear(sql, catalog, side_table(sql->pool, catalog, dimension, SIDE_OVERWRITTEN), erasure,
              sql_text(sql, "starload_key IN {surrogates}"));
    return clear(sql, catalog, dimension, erasure, sql_text(sql, "{surrogate} IN {surrogates}"));
}
