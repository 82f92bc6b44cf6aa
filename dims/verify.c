/* What `verify` checks in a dimension. */
#include "dims/dims.h"
#include "dims/members/previous.h"
#include "dims/type2/type2.h"
#include "warehouse/sql/days.h"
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
                    : column->was_absent ? "d.@ = b.@"
                                         : "d.@ {same} b.@");
        else if (!column->retired)
            sql_add(sql, "shared", column, column->was_absent ? "coalesce(d.@ = b.@, {true})" : "d.@ {same} b.@");
    }
}

static void check_versions(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    list_by_history(sql, dimension);
    const char *joins = NULL;
    sql_set_verbatim(sql, "is_pinned", sides_pin(sql, catalog, dimension, sql_text(sql, "d.{start}"), &joins));
    sql_set_verbatim(sql, "pins", joins);
    sql_set(sql, "is_open", "(d.{end} {same} {open_end})");
    /* SQLite plans a window in a time that grows with the square of its columns, so the row before, `b`, is joined. */
    sql_set(sql, "neighbours",
            "SELECT d.{surrogate}, {keys|d.@}, d.{start}, d.{end} FROM (\n"
            "  SELECT {surrogate}, count(*) OVER (PARTITION BY {keys}) AS starload_versions,\n"
            "    lag({surrogate}) OVER (PARTITION BY {keys} ORDER BY {start}, {surrogate}) AS starload_before\n"
            "  FROM {table} WHERE {surrogate} <> -1) n\n"
            "{join} {table} d ON d.{surrogate} = n.{surrogate}");
    sql_set(sql, "pairs", "{neighbours} {join} {table} b ON b.{surrogate} = n.starload_before");
    check_none(sql, findings, dimension, "a member has more than one current row",
               "SELECT {keys|d.@} FROM {table} d WHERE d.{surrogate} <> -1 AND {is_open} GROUP BY {keys|d.@} HAVING "
               "count(*) > 1");
    check_none(sql, findings, dimension, "a version has zero length, or ends before it starts",
               "SELECT {surrogate}, {keys}, {start}, {end} FROM {table} d\n"
               "WHERE {surrogate} <> -1 AND ({start} IS NULL OR {end} <= {start})");
    check_none(sql, findings, dimension, "a version overlaps the one before it",
               "{pairs}\nWHERE b.{end} IS NULL OR b.{end} > d.{start}");
    check_none(sql, findings, dimension, "a version touches the one before it and differs in no versioned column",
               "SELECT d.* FROM ({pairs}\nWHERE b.{end} = d.{start} AND {versioned|#| AND }) d{pins}\n"
               "WHERE NOT {is_pinned}");
    check_none(sql, findings, dimension, "a version differs from the one before it in an overwritten or fixed column",
               "{pairs}\nWHERE NOT ({shared|#| AND })");
    check_none(
        sql, findings, dimension, "a late member has attributes, an end or other versions",
        "{neighbours}\nWHERE d.{late} AND (starload_versions > 1 OR NOT {is_open} OR {unlabelled|@ IS NOT NULL| OR })");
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
        if (column->role == ROLE_VALUE || column->role == ROLE_PREVIOUS)
            sql_add_verbatim(sql, "names", column, sql_literal(sql, TYPE(TYPE_TEXT), column->name));
    check_none(sql, findings, dimension, "an erased column has a value; run `starload erase` again",
               "SELECT d.{surrogate}, {keys|d.@}, e.starload_column AS erased\n"
               "FROM {erased} e {join} {table} d ON {keys|d.@ = e.@| AND }\n"
               "WHERE NOT ({is_late}) AND ({names|e.starload_column = # AND d.@ IS NOT NULL| OR })");
}

/* An erasure clears a late member's labels too. */
static void check_labels(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    if (!*sql_text(sql, "{labels}"))
        return;
    sql_set_table(sql, "erased", side_table(sql->pool, catalog, dimension, SIDE_ERASED));
    sql_set(sql, "is_spared",
            side_exists(catalog, dimension, SIDE_ERASED)
                ? "EXISTS (SELECT 1 FROM {erased} e WHERE {keys|e.@ = d.@| AND })"
                : "1 = 0");
    check_none(sql, findings, dimension, "the unknown member or a late one does not show its label",
               "SELECT d.{surrogate}, {keys|d.@}, {labels|d.@} FROM {table} d\n"
               "WHERE (d.{surrogate} = -1 OR {is_late}) AND ({labels|d.@ {differs} #| OR }) AND NOT ({is_spared})");
}

/* Type 1 keeps nothing to check it against, but that a change has two values. */
static void check_previous(Sql *sql, const Table *dimension, GPtrArray *findings)
{
    const GPtrArray *columns = table_columns(sql->pool, dimension, ROLE_PREVIOUS);
    const char *const rule = "a previous value is not the one before the last change";
    sql_set_verbatim(sql, "is_delivered", dimension_is_delivered(sql, dimension));
    sql_set_list(sql, "followed", NULL);
    FOR_EACH (const Column, column, columns)
        sql_add_verbatim(sql, "followed", column, sql_name(sql, column->behind));
    if (dimension->kind == TABLE_TYPE1) {
        check_none(sql, findings, dimension, rule,
                   "SELECT {surrogate}, {keys} FROM {table} d WHERE {is_delivered} AND ({followed|@ = #| OR })");
        return;
    }
    sql_set(sql, "stored",
            "(SELECT {surrogate}, {keys}, {start}, {values}, {previous|@ AS starload_was_{n}}\n"
            "FROM {table} d WHERE {is_delivered})");
    sql_set_verbatim(sql, "right",
                     previous_derive(sql, dimension, sql_text(sql, "{stored}"), sql_text(sql, "{start}")));
    check_none(sql, findings, dimension, rule,
               "SELECT {surrogate}, {keys}, {start} FROM {right} d WHERE {previous|@ {differs} starload_was_{n}| OR }");
}

static void check_durable(const Sql *sql, const Table *dimension, GPtrArray *findings)
{
    check_none(sql, findings, dimension, "a member's versions do not have one durable key",
               "SELECT {keys} FROM {table} GROUP BY {keys}\n"
               "HAVING count({durable}) < count(*) OR min({durable}) < max({durable})\n"
               "  OR (min({surrogate}) = -1) <> (min({durable}) = -1) OR max({durable}) > {high_key}");
    check_none(sql, findings, dimension, "two members have the same durable key",
               "SELECT {durable} FROM (SELECT DISTINCT {durable}, {keys} FROM {table}) d GROUP BY {durable} HAVING "
               "count(*) > 1");
}

static void check_days(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    sql_set_instant(sql, "spared", MAX(dimension->progress.by_day_after, FIRST_INSTANT));
    sql_set_instant(sql, "earliest", dimension->first_start);
    sql_set_instant(sql, "never", dimension->open_end == NO_INSTANT ? YEAR_9999 : dimension->open_end);
    sql_set_table(sql, "cuts", side_table(sql->pool, catalog, dimension, SIDE_CUTS));
    sql_set(sql, "is_cut",
            side_exists(catalog, dimension, SIDE_CUTS)
                ? "EXISTS (SELECT 1 FROM {cuts} c WHERE {keys|c.@ = d.@| AND } AND c.starload_at = d.starload_at)"
                : "1 = 0");
    sql_set(sql, "times",
            "(SELECT * FROM (SELECT {keys}, nullif({start}, {earliest}) AS starload_at FROM {table} WHERE NOT {late}\n"
            "  UNION SELECT {keys}, {end} FROM {table}) d WHERE starload_at > {spared} AND starload_at < {never})");
    sql_set_verbatim(sql, "day",
                     days_cut_sql(sql, dimension, "starload_at",
                                  sql_text(sql, "SELECT min(starload_at), max(starload_at) FROM {times} d")));
    check_none(sql, findings, dimension, "a version starts or ends within a day, in spite of the resolution",
               "SELECT {keys}, starload_at AS moment FROM {times} d WHERE starload_at <> {day} AND NOT ({is_cut})");
}

static void check_chains(Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    FOR_EACH (const Column, column, dimension->columns) {
        if (!column->is_chained || column->retired || !catalog_find(catalog, column->dimension))
            continue;
        sql_set_verbatim(sql, "astray", chains_astray(sql, catalog, dimension, column));
        check_none(
            sql, findings, dimension,
            pool_printf(sql->pool, "a version is, for some of its time, on the wrong version of %s", column->dimension),
            "{astray}");
    }
}

void dimension_verify(const Sql *outer, const Catalog *catalog, const Table *dimension, GPtrArray *findings)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    sql_set_list(sql, "labels", NULL);
    sql_set_list(sql, "unlabelled", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        if (!column->retired && (column->role == ROLE_VALUE || column->role == ROLE_PREVIOUS))
            sql_add_verbatim(sql, column->label ? "labels" : "unlabelled", column, member_label(sql, column));
    sql_set_integer(sql, "high_key", dimension->kind == TABLE_CALENDAR ? G_MAXINT32 : dimension->progress.high_key);
    check_none(sql, findings, dimension, "a surrogate key is used twice",
               "SELECT {surrogate} FROM {table} GROUP BY {surrogate} HAVING count(*) > 1");
    check_none(sql, findings, dimension, "a row has no business key, or a surrogate key that starload did not give",
               "SELECT {surrogate}, {keys} FROM {table}\n"
               "WHERE {surrogate} IS NULL OR ({surrogate} <> -1\n"
               "  AND ({surrogate} NOT BETWEEN 1 AND {high_key} OR {keys|@ IS NULL| OR }))");
    check_none(sql, findings, dimension, "the unknown member has values",
               "SELECT {surrogate}, {keys} FROM {table}\n"
               "WHERE {surrogate} = -1 AND ({keys|@ IS NOT NULL| OR } OR {unlabelled|@ IS NOT NULL| OR })");
    if (side_exists(catalog, dimension, SIDE_ERASED))
        check_erased(sql, catalog, dimension, findings);
    check_labels(sql, catalog, dimension, findings);
    if (table_role(dimension, ROLE_PREVIOUS))
        check_previous(sql, dimension, findings);
    if (table_role(dimension, ROLE_DURABLE))
        check_durable(sql, dimension, findings);
    if (dimension->day_zone)
        check_days(sql, catalog, dimension, findings);
    check_chains(sql, catalog, dimension, findings);
    if (dimension->kind == TABLE_TYPE2)
        check_versions(sql, catalog, dimension, findings);
    else
        check_none(sql, findings, dimension, "a member has more than one row",
                   "SELECT {keys} FROM {table} GROUP BY {keys} HAVING count(*) > 1");
}
