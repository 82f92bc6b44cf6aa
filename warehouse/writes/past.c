#include "warehouse/writes/past.h"

#include "warehouse/sql/writing.h"

#include <string.h>

static const Column FILE_COLUMN = {.name = "starload_file", .type = {.kind = TYPE_INTEGER}};

static gboolean goes_by_file(const Table *table)
{
    return !table_role(table, ROLE_RUN) && !table_role(table, ROLE_KEY);
}

static gboolean lacks_file(const Table *table)
{
    return goes_by_file(table) && !table_find(table, FILE_COLUMN.name);
}

static const char *name_of(Pool *pool, const Table *table)
{
    if (table->kind == TABLE_STATE)
        return pool_printf(pool, "starload_past_%s", table->name + strlen("starload_"));
    return table->past.shape
               ? pool_printf(pool, "starload_past_%" G_GINT64_FORMAT "_%" G_GINT64_FORMAT, table->id, table->past.shape)
               : pool_printf(pool, "starload_past_%" G_GINT64_FORMAT, table->id);
}

Table *past_table(Pool *pool, const Table *table)
{
    Table *past = table_new(pool, name_of(pool, table), TABLE_STATE);
    table_add(pool, past, "starload_ended", TYPE(TYPE_INTEGER), ROLE_VALUE);
    if (!table_role(table, ROLE_RUN)) {
        table_add(pool, past, "starload_revision", TYPE(TYPE_INTEGER), ROLE_VALUE);
        table_add(pool, past, "starload_absent", TYPE(TYPE_BOOLEAN), ROLE_VALUE);
    }
    if (lacks_file(table))
        table_add(pool, past, FILE_COLUMN.name, FILE_COLUMN.type, ROLE_VALUE);
    FOR_EACH (const Column, column, table->columns)
        table_add(pool, past, column->name, column->type, ROLE_VALUE);
    return past;
}

gboolean past_exists(Pool *pool, const Catalog *catalog, const Table *table)
{
    return name_index(catalog->existing, name_of(pool, table)) >= 0;
}

gboolean past_is_kept(const Sql *sql, const Catalog *catalog, const Table *table)
{
    const Table *owner = table->owner ? table->owner : table;
    return owner->id > 0 && !owner->adopted && table_keep(owner).amount > 0 && catalog->run > owner->past.oldest &&
           warehouse_access(sql->warehouse) != ACCESS_TRIAL;
}

Sql *past_scope(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    sql_set_table(sql, "past", past_table(sql->pool, table));
    sql_set_integer(sql, "id", table->owner ? table->owner->id : table->id);
    sql_set(sql, "is_own", table->is_shared ? "a.table_id = {id}" : "1 = 1");
    GPtrArray *identity = table_identity(sql->pool, table);
    if (goes_by_file(table))
        array_add(identity, &FILE_COLUMN);
    sql_set_identity(sql, identity, goes_by_file(table) || table->kind == TABLE_AGGREGATE);
    if (lacks_file(table))
        sql_set(sql, "live", "(SELECT t.*, CAST(NULL AS {integer}) AS starload_file FROM {table} t)");
    else
        sql_set_table(sql, "live", table);
    return sql;
}

/* The template has {run} and {revision}. */
static void write_past(Sql *sql, const Catalog *catalog, const Table *table, const char *template)
{
    sql_set_integer(sql, "run", catalog->run);
    sql_set_integer(sql, "revision", table->progress.revision);
    sql_write(sql, catalog_provide(sql, catalog, past_table(sql->pool, table)), template);
}

void past_keep(const Sql *outer, const Catalog *catalog, const Table *table, const char *from)
{
    if (!past_is_kept(outer, catalog, table))
        return;
    Sql *sql = past_scope(outer, table);
    sql_set_verbatim(sql, "from", from);
    sql_set_list(sql, "all", table->columns);
    write_past(sql, catalog, table,
               table_role(table, ROLE_RUN)
                   ? "INSERT INTO {past} (starload_ended, {all})\n"
                     "SELECT {run}, {all|a.@} FROM {from}\nWHERE coalesce(a.{run_id}, 0) <> {run}"
                   : "INSERT INTO {past} (starload_ended, starload_revision, {all})\n"
                     "SELECT {run}, {revision}, {all|a.@} FROM {from}");
}

/* Only a file that has been loaded before can have rows, so a night of new files need not look for any. Rows without a
 * file come only into a table that has been emptied. */
static void keep_files(Sql *sql, const Catalog *catalog, Table *table, gboolean is_kept)
{
    sql_make(sql, "added", "SELECT * FROM {added} a");
    const GPtrArray *bounds = sql_rows(sql, "SELECT min(starload_file), max(starload_file) FROM {added}");
    FOR_EACH (SqlRow, row, bounds) {
        if (is_kept && row[0] && text_integer(row[0]) <= table->progress.high_key)
            past_keep(
                sql, catalog, table,
                sql_text(sql, "(SELECT * FROM {table} WHERE starload_file IN (SELECT starload_file FROM {added})) a"));
        table->progress.high_key = MAX(table->progress.high_key, text_integer(row[1]));
    }
}

void past_before_insert(const Sql *outer, const Catalog *catalog, Table *table, const GPtrArray *columns,
                        const char *query)
{
    if (table_role(table, ROLE_RUN) || table->id == 0)
        return;
    Sql *sql = past_scope(outer, table);
    /* Before its first rows, the table's definition says that it had none. */
    const gboolean is_kept = past_is_kept(sql, catalog, table) && table->progress.revision > 0;
    const gboolean has_files = goes_by_file(table) && table_role(table, ROLE_FILE);
    sql_set_list(sql, "given", columns);
    sql_set_verbatim(sql, "query", query);
    sql_set(sql, "added",
            goes_by_file(table) && !has_files
                ? "(SELECT CAST(NULL AS {integer}) AS starload_file FROM (\n{query}) q LIMIT 1)"
                : "(WITH q ({given}) AS (\n{query})\nSELECT DISTINCT {identity} FROM q)");
    if (has_files)
        keep_files(sql, catalog, table, is_kept);
    if (is_kept)
        write_past(sql, catalog, table,
                   "INSERT INTO {past} (starload_ended, starload_revision, starload_absent, {identity})\n"
                   "SELECT {run}, {revision}, {true}, {identity} FROM {added} a");
}
