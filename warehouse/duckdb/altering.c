/* What goes around a statement that writes or alters a table. DuckDB cannot commit a table that was altered after its
 * stored rows changed, and in one with an index it only adds columns. Such a table is made anew first, and indexed
 * afterwards. */
#include "core/sql_tokens.h"
#include "warehouse/duckdb/duckdb.h"
#include "warehouse/sql/writing.h"

#include <string.h>

typedef enum { TABLE_UNTOUCHED, TABLE_CHANGED, TABLE_NEW } TableHistory;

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
static const char *index_after(const Sql *sql, const char *definition, Alteration renaming)
{
    GString *renamed = pool_string(sql->pool);
    const char *copied = definition;
    gboolean is_in_columns = FALSE;
    for (const Token *token = sql_tokens(sql->pool, definition); renaming.name && token_exists(token); token++) {
        const gboolean is_called = token_is(token + 1, "(");
        const gboolean is_meant =
            renaming.column ? is_in_columns && !is_called && name_equal(token->text, renaming.column)
                            : !is_in_columns && name_equal(token->text, renaming.table) && token_is(token - 1, "ON .");
        is_in_columns |= token_is(token, "(");
        if (!is_meant || !token_is_name(token))
            continue;
        g_string_append(g_string_append_len(renamed, copied, token->start - copied), sql_name(sql, renaming.name));
        copied = token->end;
    }
    return g_string_append(renamed, copied)->str;
}

static gboolean alter(Duckdb *duckdb, Alteration alteration, const char *statement, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const Table *table = table_new(pool, alteration.table, TABLE_PLAIN);
    Sql *sql = sql_about(sql_new(pool, &duckdb->file.base, error), table);
    GPtrArray *indexes = pool_array(pool);
    sql_set_string(sql, "table_name", table->name);
    sql_set(sql, "is_its", "{is_in_main} AND lower(table_name) = lower({table_name})");
    const GPtrArray *definitions = sql_values(sql, "SELECT sql FROM duckdb_indexes() WHERE {is_its}");
    const char *addition = sql_text(sql, "ALTER TABLE {table} ADD COLUMN ");
    const gboolean only_adds = g_ascii_strncasecmp(statement, addition, strlen(addition)) == 0;
    if (GPOINTER_TO_INT(g_hash_table_lookup(duckdb->histories, key_of(table))) == TABLE_CHANGED ||
        (definitions->len > 0 && !only_adds)) {
        make_anew(sql);
        g_hash_table_insert(duckdb->histories, (gpointer)key_of(table), GINT_TO_POINTER(TABLE_NEW));
        FOR_EACH (const char, definition, definitions)
            array_add(indexes, index_after(sql, definition, alteration));
    }
    if (sql_ok(sql))
        duckdb_run_statement(duckdb, statement, &(gint64){0}, error);
    run_each(sql, indexes);
    return sql_ok(sql);
}

gboolean duckdb_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    const Alteration alteration = duckdb->altering;
    const char *written = g_steal_pointer(&duckdb->writing);
    duckdb->altering = (Alteration){0};
    *changed = 0;
    if (alteration.table && g_str_has_prefix(sql, "ALTER TABLE "))
        return alter(duckdb, alteration, sql, error);
    if (!duckdb_run_statement(duckdb, sql, changed, error))
        return FALSE;
    if (written && *changed > 0 && !g_str_has_prefix(sql, "INSERT ") &&
        !g_hash_table_contains(duckdb->histories, written))
        g_hash_table_insert(duckdb->histories, (gpointer)written, GINT_TO_POINTER(TABLE_CHANGED));
    return TRUE;
}

/* An index that is first read after a row is deleted still has that row, and refuses another with its values. */
static gboolean read_indexes(Duckdb *duckdb, const Table *table, GError **error)
{
    const int index = name_index(duckdb->unread_indexed, table->name);
    if (index < 0 || table->columns->len == 0)
        return TRUE;
    g_autoptr(Pool) pool = pool_new();
    Sql *sql = sql_about(sql_new(pool, &duckdb->file.base, error), table);
    g_ptr_array_remove_index(duckdb->unread_indexed, (guint)index);
    sql_set_verbatim(sql, "column", sql_name(sql, ((const Column *)table->columns->pdata[0])->name));
    sql_run(sql, "INSERT INTO {table} ({column}) SELECT NULL WHERE FALSE");
    return sql_ok(sql);
}

gboolean duckdb_admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    const char *key = key_of(table);
    if (key && write == WRITE_ROWS && !read_indexes(duckdb, table, error))
        return FALSE;
    duckdb->writing = write == WRITE_ROWS ? key : NULL;
    duckdb->altering = (Alteration){.table = write == WRITE_COLUMNS ? key : NULL};
    if (table->kind == TABLE_LANDING && write != WRITE_ROWS)
        aside_forget(duckdb, table);
    if (key && write == WRITE_CREATE)
        g_hash_table_insert(duckdb->histories, (gpointer)key, GINT_TO_POINTER(TABLE_NEW));
    return TRUE;
}

gboolean duckdb_admit_renaming(Warehouse *warehouse, const Renaming *renaming, G_GNUC_UNUSED GError **error)
{
    Duckdb *duckdb = (Duckdb *)warehouse;
    duckdb->writing = NULL;
    duckdb->altering =
        (Alteration){key_of(renaming->table), g_intern_string(renaming->column), g_intern_string(renaming->name)};
    return TRUE;
}

void duckdb_forget_writes(Duckdb *duckdb)
{
    g_hash_table_remove_all(duckdb->histories);
    duckdb->writing = NULL;
    duckdb->altering = (Alteration){0};
}
