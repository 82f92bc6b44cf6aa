/* What `verify` checks in facts, and in the lookups of any table. */
#include "facts/facts.h"
#include "warehouse/state/inputs.h"

static void check_lookup(const Sql *outer, const Table *table, const Column *column, const Table *dimension,
                         GPtrArray *findings)
{
    Sql *sql = sql_about(outer, table);
    sql_set_verbatim(sql, "lookup", sql_name(sql, column->name));
    const Sql *targets = targets_scope(sql, dimension, column);
    sql_set_verbatim(sql, "member_key", sql_text(targets, "{target}"));
    sql_set_verbatim(sql, "dimension", sql_text(targets, "{targets}"));
    /* A late member has no outriggers, and a row loaded while the job lacked the lookup has none. */
    sql_set(sql, "needs_one",
            column->added_run || column->was_absent || table->kind != TABLE_FACT ? " AND f.{lookup} IS NOT NULL" : "");
    check_none(sql, findings, table,
               pool_printf(sql->pool, "%s points at a row that is missing from %s", column->name, dimension->name),
               "SELECT {keys|f.@}, f.{lookup} FROM {table} f LEFT JOIN {dimension} d ON d.{member_key} = f.{lookup}\n"
               "WHERE d.{member_key} IS NULL{needs_one}");
}

static void check_versions(const Sql *outer, const Catalog *catalog, const Table *fact, const Table *dimension,
                           GPtrArray *findings)
{
    Sql *sql = sql_about(outer, fact);
    const Moved everyone = {dimension, sql_text(sql_about(sql, dimension), "{table}"), .since = NO_INSTANT};
    const char *rows = pool_printf(sql->pool, "(%s)", facts_pointing_at(sql, catalog, fact, &everyone));
    sql_set_verbatim(sql, "rows", facts_as_they_should_be(sql, catalog, fact, &everyone, rows));
    check_none(sql, findings, fact, pool_printf(sql->pool, "a fact is on the wrong version of %s", dimension->name),
               "SELECT {keys} FROM {rows} s WHERE starload_moves");
}

static void check_throughs(const Sql *outer, const Catalog *catalog, const Table *fact, GPtrArray *findings)
{
    Sql *sql = sql_about(outer, fact);
    sql_set_verbatim(sql, "astray", throughs_astray(sql, catalog, fact, "1 = 1"));
    check_none(sql, findings, fact, "a key with \"through\" is not the one behind its lookup",
               "SELECT {keys} FROM {astray} s");
}

void fact_verify(const Sql *sql, const Catalog *catalog, const Table *table, GPtrArray *findings)
{
    GPtrArray *versioned = pool_array(sql->pool);
    if (!table_is_dimension(table) && table_role(table, ROLE_KEY))
        check_none(sql_about(sql, table), findings, table, "duplicate rows have the same grain, or it holds a NULL",
                   "SELECT {keys} FROM {table} GROUP BY {keys} HAVING count(*) > 1 OR {keys|@ IS NULL| OR }");
    FOR_EACH (const Column, column, table->columns) {
        if (!column->dimension || column->retired)
            continue;
        const Table *dimension = catalog_looked_up(sql, catalog, table, column);
        if (!dimension)
            return;
        check_lookup(sql, table, column, dimension, findings);
        if (column->at && !g_ptr_array_find(versioned, dimension, NULL))
            array_add(versioned, dimension);
    }
    FOR_EACH (const Table, dimension, versioned)
        check_versions(sql, catalog, table, dimension, findings);
    if (table_role(table, ROLE_THROUGH))
        check_throughs(sql, catalog, table, findings);
}
