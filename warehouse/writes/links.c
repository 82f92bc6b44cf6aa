#include "warehouse/writes/links.h"

#include "warehouse/sql/writing.h"

static Sql *link_scope(const Sql *outer, const Table *table, const Column *column)
{
    Sql *sql = sql_about(outer, table);
    sql_set_string(sql, "relation", sql_text(sql, "{table}"));
    sql_set_string(sql, "table_name", table->name);
    sql_set_verbatim(sql, "bare_table", sql_name(sql, table->name));
    sql_set_string(sql, "column_name", column->name);
    sql_set_verbatim(
        sql, "link",
        pool_printf(sql->pool, "starload_%" G_GINT64_FORMAT "_link_%u", table->id, table_position(table, column)));
    return sql;
}

static gboolean has_index(const Sql *sql)
{
    return name_index(sql_values(sql, "{index_names}"), sql_text(sql, "{link}")) >= 0;
}

static gboolean has_foreign_key(const Sql *sql)
{
    return sql_value(sql, "{has_foreign_key}") != NULL;
}

static void run_for(Sql *sql, const char *pattern, const Column *column)
{
    sql_set_verbatim(sql, "statement",
                     sql_text_for(sql, pattern, column, column->references ? sql_name(sql, column->references) : NULL));
    sql_run(sql, "{statement}");
}

/* Each of these two is FALSE if the rest can only be done by making the table anew. */
static gboolean add_link(Sql *sql, const Catalog *catalog, const Column *column)
{
    if (!has_index(sql))
        run_for(sql, "{add_index}", column);
    if (has_foreign_key(sql))
        return TRUE;
    sql_set_table(sql, "dimension", catalog_find(catalog, column->dimension));
    run_for(sql, "{add_foreign_key}", column);
    return sql_has(sql, "add_foreign_key");
}

static gboolean drop_link(Sql *sql)
{
    if (!has_index(sql))
        return TRUE;
    sql_set_verbatim(sql, "index", warehouse_lasting_name(sql->warehouse, sql->pool, sql_text(sql, "{link}")));
    sql_run(sql, "DROP INDEX {index}");
    if (!sql_has(sql, "add_foreign_key"))
        return FALSE;
    sql_run(sql, "ALTER TABLE {table} DROP CONSTRAINT IF EXISTS {link}");
    return TRUE;
}

/* A trial must not wait for the table's readers, and the rows meet the key in any case. */
void links_apply(const Sql *sql, const Catalog *catalog, Table *table)
{
    const gboolean can_link = sql_has(sql, "has_foreign_key") && warehouse_access(sql->warehouse) != ACCESS_TRIAL;
    gboolean is_done = TRUE;
    FOR_EACH (Column, column, table->columns) {
        const gboolean is_leaving = column->retired && column->references;
        if (!column->dimension || !(table->is_declared || table->is_just_made || is_leaving) || !sql_ok(sql))
            continue;
        column->references = column->references && !is_leaving
                                 ? table_role(catalog_find(catalog, column->dimension), ROLE_SURROGATE)->name
                                 : NULL;
        Sql *about = link_scope(sql, table, column);
        if (can_link)
            is_done &= column->references ? add_link(about, catalog, column) : drop_link(about);
    }
    if (!is_done)
        sql_make_anew(sql, table);
}

void links_drop(const Sql *sql, const Catalog *catalog, Table *table)
{
    FOR_EACH (Column, column, table->columns)
        column->references = NULL;
    table->is_declared = TRUE;
    links_apply(sql, catalog, table);
}

GPtrArray *links_lacking(const Sql *outer, const Table *table)
{
    GPtrArray *names = pool_array(outer->pool);
    FOR_EACH (const Column, column, table->columns) {
        const Sql *sql =
            column->references && sql_has(outer, "has_foreign_key") ? link_scope(outer, table, column) : NULL;
        if (sql && !(has_index(sql) && has_foreign_key(sql)))
            array_add(names, column->name);
    }
    return names;
}
