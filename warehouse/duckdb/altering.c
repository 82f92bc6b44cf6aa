/* Makes a table ready to be altered. DuckDB cannot commit a table that was altered after its stored rows changed, so
 * such a table is first made anew. Nor does it alter one that has an index, so those are lifted for that statement. */
#include "core/sql_tokens.h"
#include "warehouse/duckdb/duckdb.h"
#include "warehouse/sql/writing.h"

typedef enum { TABLE_UNTOUCHED, TABLE_CHANGED, TABLE_NEW } TableHistory;

static Sql *table_scope(Duckdb *duckdb, Pool *pool, const Table *table, GError **error)
{
    Sql *sql = sql_about(sql_new(pool, &duckdb->file.base, error), table);
    sql_set_string(sql, "table_name", table->name);
    sql_set(sql, "is_its", "{is_in_main} AND lower(table_name) = lower({table_name})");
    return sql;
}

static const char *key_of(const Table *table)
{
    g_autofree char *name = g_ascii_strdown(table->name, -1);
    return table_is_scratch(table) || table->kind == TABLE_VIEW ? NULL : g_intern_string(name);
}

static void run_each(const Sql *outer, const GPtrArray *statements)
{
    Sql *sql = sql_scope(outer);
    FOR_EACH (const char, statement, statements) {
        sql_set_verbatim(sql, "statement", statement);
        sql_run(sql, "{statement}");
    }
}

/* From DuckDB's own definition, so that columns and constraints that users have added stay. */
static void make_anew(Sql *sql)
{
    GPtrArray *definition = sql_values(sql, "SELECT sql FROM duckdb_tables() WHERE {is_its}");
    const GPtrArray *comments =
        sql_rows(sql, "SELECT NULL, comment FROM duckdb_tables() WHERE {is_its} AND comment <> ''\n"
                      "UNION ALL SELECT column_name, comment FROM duckdb_columns()\n"
                      "WHERE {is_its} AND comment <> ''");
    FOR_EACH (SqlRow, row, comments) {
        sql_set_verbatim(sql, "column", row[0] ? sql_name(sql, row[0]) : NULL);
        sql_set_string(sql, "comment", row[1]);
        array_add(definition, sql_text(sql, row[0] ? "COMMENT ON COLUMN {table}.{column} IS {comment}"
                                                   : "COMMENT ON TABLE {table} IS {comment}"));
    }
    sql_run(sql, "CREATE TEMPORARY TABLE starload_altered AS SELECT * FROM {table}");
    sql_run(sql, "DROP TABLE {table}");
    run_each(sql, definition);
    sql_run(sql, "INSERT INTO {table} SELECT * FROM temp.starload_altered");
    sql_run(sql, "DROP TABLE temp.starload_altered");
}

/* The table's name stands before the first bracket, and its columns after that. */
static const char *index_after(const Sql *sql, const char *definition, const Renaming *renaming)
{
    GString *renamed = pool_string(sql->pool);
    const char *copied = definition;
    gboolean is_in_columns = FALSE;
    for (const Token *token = sql_tokens(sql->pool, definition); renaming && token_exists(token); token++) {
        const gboolean is_called = token_is(token + 1, "(");
        const gboolean is_meant =
            renaming->column
                ? is_in_columns && !is_called && name_equal(token->text, renaming->column)
                : !is_in_columns && name_equal(token->text, renaming->table->name) && token_is(token - 1, "ON .");
        is_in_columns |= token_is(token, "(");
        if (!is_meant || !token_is_name(token))
            continue;
        g_string_append(g_string_append_len(renamed, copied, token->start - copied), sql_name(sql, renaming->name));
        copied = token->end;
    }
    return g_string_append(renamed, copied)->str;
}

static gboolean make_ready(Duckdb *duckdb, const Table *table, const Renaming *renaming, GError **error)
{
    const char *key = key_of(table);
    if (!key)
        return TRUE;
    g_autoptr(Pool) pool = pool_new();
    Sql *sql = table_scope(duckdb, pool, table, error);
    const GPtrArray *indexes = sql_rows(sql, "SELECT index_name, sql FROM duckdb_indexes() WHERE {is_its}");
    FOR_EACH (SqlRow, row, indexes) {
        sql_set_verbatim(sql, "index", sql_name(sql, row[0]));
        sql_run(sql, "DROP INDEX main.{index}");
    }
    if (GPOINTER_TO_INT(g_hash_table_lookup(duckdb->histories, key)) == TABLE_CHANGED) {
        make_anew(sql);
        g_hash_table_insert(duckdb->histories, (gpointer)key, GINT_TO_POINTER(TABLE_NEW));
    }
    FOR_EACH (SqlRow, row, indexes)
        g_ptr_array_add(duckdb->lifted, g_strdup(index_after(sql, row[1], renaming)));
    return sql_ok(sql);
}

gboolean duckdb_admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    const char *key = key_of(table);
    duckdb->writing = write == WRITE_ROWS ? key : NULL;
    if (table->kind == TABLE_LANDING && write != WRITE_ROWS)
        aside_forget(duckdb, table);
    if (key && write == WRITE_CREATE)
        g_hash_table_insert(duckdb->histories, (gpointer)key, GINT_TO_POINTER(TABLE_NEW));
    return write != WRITE_COLUMNS || make_ready(duckdb, table, NULL, error);
}

gboolean duckdb_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error)
{
    ((Duckdb *)warehouse)->writing = NULL;
    return make_ready((Duckdb *)warehouse, renaming->table, renaming, error);
}

gboolean duckdb_follow_statement(Duckdb *duckdb, gboolean has_changed_rows, GError **error)
{
    if (duckdb->writing && has_changed_rows && !g_hash_table_contains(duckdb->histories, duckdb->writing))
        g_hash_table_insert(duckdb->histories, (gpointer)duckdb->writing, GINT_TO_POINTER(TABLE_CHANGED));
    g_autofree char *index = duckdb->lifted->len > 0 ? g_ptr_array_steal_index(duckdb->lifted, 0) : NULL;
    return !index || warehouse_run(&duckdb->file.base, error, "%s", index);
}

void duckdb_forget_writes(Duckdb *duckdb)
{
    g_hash_table_remove_all(duckdb->histories);
    g_ptr_array_set_size(duckdb->lifted, 0);
    duckdb->writing = NULL;
}
