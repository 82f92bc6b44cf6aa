/* What `verify` checks in a dimension. */
#include "dims/dims.h"
#include "warehouse/writes/sides.h"

static void list_by_history(Sql *sql, const Table *dimension)
{
    sql_set_list(sql, "versioned", NULL);
    sql_set_list(sql, "shared", NULL);
    FOR_EACH (const Column, column, dimension->columns) {
        if (column->role != ROLE_VALUE || column->history == HISTORY_UPDATE)
            continue;
        /* A removed column is no longer written, so it cannot show why a version began. Nor can a NULL in one that has
         * been absent. */
        if (column->history == HISTORY_VERSION)
            sql_add(sql, "versioned", column,
                    column->retired      ? "1 = 0"
                    : column->was_absent ? "d.@ = lag(d.@) OVER member"
                                         : "d.@ {same} lag(d.@) OVER member");
        else if (!column->retired)
            sql_add(sql, "shared", column,
                    column->was_absent ? "coalesce(d.@ = lag(d.@) OVER member, {true})"
                                       : "d.@ {same} lag(d.@) OVER member");
    }
}

static void check_versions(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    list_by_history(sql, dimension);
    const char *joins = NULL;
    sql_set_verbatim(sql, "is_pinned", sides_pin(sql, catalog, dimension, sql_text(sql, "d.{start}"), &joins));
    sql_set_verbatim(sql, "pins", joins);
    sql_set(sql, "is_open", "(d.{end} {same} {open_end})");
    sql_set(sql, "neighbours",
            "SELECT {surrogate}, {keys}, {start}, {end} FROM (\n"
            "  SELECT d.*, count(*) OVER (PARTITION BY {keys}) AS starload_versions,\n"
            "    row_number() OVER member AS starload_number, lag(d.{end}) OVER member AS starload_end_before,\n"
            "    ({versioned|#| AND }) AS starload_repeats, ({shared|#| AND }) AS starload_agrees\n"
            "  FROM {table} d WHERE d.{surrogate} <> -1\n"
            "  WINDOW member AS (PARTITION BY {keys} ORDER BY {start}, {surrogate})) d");
    check_none(sql, findings, dimension, "a member has more than one current row",
               "SELECT {keys|d.@} FROM {table} d WHERE d.{surrogate} <> -1 AND {is_open} GROUP BY {keys|d.@} HAVING "
               "count(*) > 1");
    check_none(sql, findings, dimension, "a version has zero length, or ends before it starts",
               "SELECT {surrogate}, {keys}, {start}, {end} FROM {table} d\n"
               "WHERE {surrogate} <> -1 AND ({start} IS NULL OR {end} <= {start})");
    check_none(
        sql, findings, dimension, "a version overlaps the one before it",
        "{neighbours}\nWHERE starload_number > 1 AND (starload_end_before IS NULL OR starload_end_before > {start})");
    check_none(sql, findings, dimension, "a version touches the one before it and differs in no versioned column",
               "SELECT d.* FROM ({neighbours}\nWHERE starload_end_before = {start} AND starload_repeats) d{pins}\n"
               "WHERE NOT {is_pinned}");
    check_none(sql, findings, dimension, "a version differs from the one before it in an overwritten or fixed column",
               "{neighbours}\nWHERE starload_number > 1 AND NOT starload_agrees");
    check_none(
        sql, findings, dimension, "a late member has attributes, an end or other versions",
        "{neighbours}\nWHERE {late} AND (starload_versions > 1 OR NOT {is_open} OR {values|@ IS NOT NULL| OR })");
    check_none(sql, findings, dimension, "a flag or the end does not agree with the version's dates",
               "SELECT {surrogate}, {keys}, {end}, {late}{current|, @|} FROM {table} d\n"
               "WHERE {surrogate} <> -1 AND ({late} IS NULL OR ({end} IS NULL AND NOT {is_open})\n"
               "  OR {current|@ {differs} {is_open}| OR })");
}

static void check_erased(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    sql_set_table(sql, "erased", side_table(sql->pool, catalog, dimension, SIDE_ERASED));
    sql_set_list(sql, "names", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_VALUE)
            sql_add_verbatim(sql, "names", column, sql_literal(sql, TYPE(TYPE_TEXT), column->name));
    check_none(sql, findings, dimension, "an erased column has a value; run `starload erase` again",
               "SELECT d.{surrogate}, {keys|d.@}, e.starload_column AS erased\n"
               "FROM {erased} e {join} {table} d ON {keys|d.@ = e.@| AND }\n"
               "WHERE {names|e.starload_column = # AND d.@ IS NOT NULL| OR }");
}

void dimension_verify(const Sql *outer, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "high_key", dimension->kind == TABLE_CALENDAR ? G_MAXINT32 : dimension->progress.high_key);
    check_none(sql, findings, dimension, "a surrogate key is used twice",
               "SELECT {surrogate} FROM {table} GROUP BY {surrogate} HAVING count(*) > 1");
    check_none(sql, findings, dimension, "a row has no business key, or a surrogate key that starload did not give",
               "SELECT {surrogate}, {keys} FROM {table}\n"
               "WHERE {surrogate} IS NULL OR ({surrogate} <> -1\n"
               "  AND ({surrogate} NOT BETWEEN 1 AND {high_key} OR {keys|@ IS NULL| OR }))");
    check_none(sql, findings, dimension, "the unknown member has values",
               "SELECT {surrogate}, {keys} FROM {table}\n"
               "WHERE {surrogate} = -1 AND ({keys|@ IS NOT NULL| OR } OR {values|@ IS NOT NULL| OR })");
    if (side_exists(catalog, dimension, SIDE_ERASED))
        check_erased(sql, catalog, dimension, findings);
    if (dimension->kind == TABLE_TYPE2)
        check_versions(sql, catalog, dimension, findings);
    else
        check_none(sql, findings, dimension, "a member has more than one row",
                   "SELECT {keys} FROM {table} GROUP BY {keys} HAVING count(*) > 1");
}
