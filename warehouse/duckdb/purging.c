/* Deleted values stay in a file's free blocks, dictionaries and statistics, so what is left is copied to a new one. */
#include "warehouse/duckdb/duckdb.h"
#include "warehouse/sql/writing.h"

#include <string.h>

/* DuckDB's own copy of the rows ignores that a table must come after those that its foreign keys point at. */
static GPtrArray *list_tables(const Sql *sql)
{
    return sql_rows(
        sql, "WITH RECURSIVE levels (schema_name, table_name, level) AS (\n"
             "  SELECT schema_name, table_name, 0 FROM duckdb_tables() WHERE database_name = current_database()\n"
             "  UNION SELECT c.schema_name, c.table_name, level + 1 FROM levels l JOIN duckdb_constraints() c\n"
             "    ON c.schema_name = l.schema_name AND lower(c.referenced_table) = lower(l.table_name)\n"
             "  WHERE database_name = current_database() AND c.table_name <> l.table_name)\n"
             "SELECT schema_name, table_name, sql LIKE '%GENERATED ALWAYS%' FROM levels\n"
             "JOIN duckdb_tables() USING (schema_name, table_name) WHERE database_name = current_database()\n"
             "GROUP BY ALL ORDER BY max(level)");
}

/* A generated column is not stored. */
static void list_stored(Sql *sql)
{
    sql_set_string(sql, "relation", sql_text(sql, "{table}"));
    const GPtrArray *names = sql_values(sql, "SELECT DISTINCT column_name FROM pragma_storage_info({relation})");
    sql_set_list(sql, "stored", NULL);
    FOR_EACH (const char, name, names)
        sql_add(sql, "stored", column_new(sql->pool, name, TYPE(TYPE_TEXT), ROLE_VALUE), "@");
}

static void copy_rows(const Sql *outer, SqlRow *listed)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "table", pool_printf(sql->pool, "%s.%s", sql_name(sql, listed[0]), sql_name(sql, listed[1])));
    if (!sql_value(sql, "SELECT 1 FROM {catalog}.{table} LIMIT 1"))
        return;
    if (text_integer(listed[2]))
        list_stored(sql);
    sql_set(sql, "copied", text_integer(listed[2]) ? "{stored}" : "*");
    sql_run(sql, "INSERT INTO {copy}.{table} BY NAME SELECT {copied} FROM {catalog}.{table}");
    if (error_is(*sql->error, ERROR_FAILED) && strstr((*sql->error)->message, "Violates foreign key")) {
        g_clear_error(sql->error);
        sql_fail(sql,
                 "first make the table %s.%s anew without its foreign key to itself, as DuckDB cannot copy such rows",
                 listed[0], listed[1]);
    }
}

gboolean duckdb_copy_live_rows(Duckdb *duckdb, const char *path, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    Sql *sql = sql_new(pool, &duckdb->file.base, error);
    sql_set_string(sql, "path", path);
    sql_set_verbatim(sql, "copy", sql_name(sql, "starload.purged"));
    sql_set_verbatim(sql, "catalog", sql_name(sql, duckdb->catalog));
    sql_set_string(sql, "storage",
                   sql_value(sql, "SELECT regexp_extract(tags['storage_version'], 'v[0-9.]+') FROM duckdb_databases()\n"
                                  "WHERE database_name = current_database()"));
    sql_run(sql, "CHECKPOINT");
    sql_run(sql, "ATTACH {path} AS {copy} (STORAGE_VERSION {storage})");
    sql_run(sql, "COPY FROM DATABASE {catalog} TO {copy} (SCHEMA)");
    const GPtrArray *tables = list_tables(sql);
    FOR_EACH (SqlRow, row, tables)
        copy_rows(sql, row);
    sql_run(sql, "CHECKPOINT {copy}");
    sql_run(sql, "DETACH {copy}");
    return sql_ok(sql);
}
