#include "warehouse/writes/view_list.h"

#include "core/sql_reads.h"
#include "warehouse/writes/merge.h"

enum { AT_NAME, AT_QUERY, AT_DESCRIPTION, AT_TABLE };

/* Only a warehouse with views has it. */
static Table *list_table(Pool *pool)
{
    Table *table = table_new(pool, "starload_views", TABLE_STATE);
    table_add(pool, table, "name", TYPE(TYPE_TEXT), ROLE_KEY);
    table_add(pool, table, "query", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(pool, table, "description", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(pool, table, "table_id", TYPE(TYPE_INTEGER), ROLE_VALUE);
    table_add(pool, table, "written", TYPE(TYPE_TEXT), ROLE_VALUE);
    return table;
}

/* All, if `name` is NULL. */
static GPtrArray *read_views(const Sql *outer, const Catalog *catalog, const char *name)
{
    const Table *list = list_table(outer->pool);
    Sql *sql = sql_about(outer, list);
    GPtrArray *views = pool_array(sql->pool);
    if (!catalog_exists(catalog, list->name))
        return views;
    sql_set_string(sql, "name", name);
    sql_set(sql, "where", name ? " WHERE lower(name) = lower({name})" : "");
    const GPtrArray *rows = sql_rows(sql, "SELECT {columns} FROM {table}{where} ORDER BY {keys}");
    FOR_EACH (SqlRow, row, rows) {
        View *view = POOL_NEW(sql->pool, View, 1);
        *view = (View){row[AT_NAME], row[AT_QUERY], row[AT_DESCRIPTION], text_integer(row[AT_TABLE])};
        g_ptr_array_add(views, view);
    }
    return views;
}

GPtrArray *views_list(const Sql *sql, const Catalog *catalog)
{
    return read_views(sql, catalog, NULL);
}

const View *view_named(const GPtrArray *views, const char *name)
{
    FOR_EACH (const View, view, views)
        if (name_equal(view->name, name))
            return view;
    return NULL;
}

const View *views_find(const Sql *sql, const Catalog *catalog, const char *name)
{
    return view_named(read_views(sql, catalog, name), name);
}

/* The warehouse's own text, which has followed any renaming. */
static const char *statement_of(const Sql *outer, const View *view)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "name", view->name);
    sql_set_string(sql, "schema_name", warehouse_schema(sql->warehouse));
    sql_set(sql, "is_bare", "{false}");
    sql_set(sql, "is_materialized_too", "{false}");
    const char *statement = sql_value(sql, "{view_statement}");
    return statement ? statement : "";
}

static void set_written(Sql *sql, const View *view)
{
    sql_set_string(sql, "written", text_hash(sql->pool, statement_of(sql, view)));
}

gboolean view_is_as_written(const Sql *outer, const View *view)
{
    Sql *sql = sql_about(outer, list_table(outer->pool));
    sql_set_string(sql, "name", view->name);
    set_written(sql, view);
    return sql_value(sql, "SELECT 1 FROM {table} WHERE name = {name} AND written = {written}") != NULL;
}

static gboolean reads(const Sql *sql, const View *view, const char *name)
{
    const GPtrArray *tables = sql_tables(sql->pool, statement_of(sql, view));
    FOR_EACH (const TableName, table, tables)
        if (name_equal(table->name, name))
            return TRUE;
    return FALSE;
}

static void add_above(const Sql *sql, GPtrArray *unseen, const char *name, GPtrArray *above)
{
    const GPtrArray *candidates = array_concat(sql->pool, unseen, pool_array(sql->pool));
    FOR_EACH (View, view, candidates) {
        if (name_equal(view->name, name) || !reads(sql, view, name) || !g_ptr_array_remove(unseen, view))
            continue;
        add_above(sql, unseen, view->name, above);
        g_ptr_array_insert(above, 0, view);
    }
}

GPtrArray *views_above(const Sql *sql, const Catalog *catalog, const char *name)
{
    GPtrArray *above = pool_array(sql->pool);
    add_above(sql, views_list(sql, catalog), name, above);
    return above;
}

void views_note(const Sql *outer, const Catalog *catalog, const View *view)
{
    Sql *sql = sql_scope(outer);
    const View *stored = views_find(sql, catalog, view->name);
    sql_set_string(sql, "name", stored ? stored->name : view->name);
    sql_set_string(sql, "query", text_to_store(sql->pool, view->query));
    sql_set_verbatim(sql, "description", sql_literal(sql, TYPE(TYPE_TEXT), view->description));
    sql_set_integer(sql, "id", view->table_id);
    set_written(sql, view);
    rows_merge(sql, catalog, catalog_provide(sql, catalog, list_table(sql->pool)),
               sql_text(sql, "(SELECT {name} AS name, {query} AS query, {description} AS description,\n"
                             "  {id} AS table_id, {written} AS written)"),
               NULL);
}

void views_forget(const Sql *outer, const Catalog *catalog, const View *view)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "name", view->name);
    rows_delete(sql, catalog, list_table(sql->pool), sql_text(sql, "name = {name}"));
}
