#include "warehouse/writes/merge.h"

#include "warehouse/writes/images.h"

enum { MANY_ROWS = 10000 };

gboolean table_is_new(const Table *table)
{
    return table->progress.revision == 0 && !table->adopted;
}

GPtrArray *written_columns(Pool *pool, const Table *table)
{
    GPtrArray *columns = table_columns_in_use(pool, table);
    g_ptr_array_remove(columns, table_role(table, ROLE_RUN));
    return columns;
}

void counts_add(Counts *total, Counts more)
{
    total->inserted += more.inserted;
    total->updated += more.updated;
    total->expired += more.expired;
    total->deleted += more.deleted;
}

gboolean table_keeps_images(const Sql *sql, const Catalog *catalog, const Table *table)
{
    /* Images are of no use to an aggregate that has to compute all its groups anyway. */
    const GPtrArray *watchers = catalog_watchers(sql->pool, catalog, table);
    FOR_EACH (const Table, aggregate, watchers)
        FOR_EACH (const Reading, reading, aggregate->reads)
            if (name_equal(reading->table, table->name) && reading->revision >= table->progress.untracked)
                return !table_is_new(table) && !table->adopted && table->id > 0;
    return FALSE;
}

static void list_assigned(Sql *sql, const Table *table, const Column *left_out)
{
    sql_set_list(sql, "assigned", NULL);
    FOR_EACH (const Column, column, table->columns)
        if (!column->retired && column->role != ROLE_KEY && column->role != ROLE_SURROGATE && column != left_out)
            sql_add(sql, "assigned", column, column->role == ROLE_RUN ? "{run}" : "b.@");
}

static Sql *write_scope(const Sql *outer, const Catalog *catalog, const Table *table, const GPtrArray *written)
{
    Sql *sql = sql_about(outer, table);
    sql_set_integer(sql, "run", catalog->run);
    sql_set_list(sql, "written", written);
    sql_set(sql, "identity", table_role(table, ROLE_SURROGATE) ? "{surrogate}" : "{keys}");
    sql_set(sql, "match",
            table_role(table, ROLE_SURROGATE) ? "a.{surrogate} = b.{surrogate}"
            : table->kind == TABLE_AGGREGATE  ? "{keys|{alike}| AND }"
                                              : "{keys|a.@ = b.@| AND }");
    list_assigned(sql, table, NULL);
    return sql;
}

static Counts count_actions(const Sql *sql)
{
    Counts counts = {0};
    const GPtrArray *rows = sql_rows(sql, "SELECT starload_action, count(*) FROM {changes} GROUP BY starload_action");
    FOR_EACH (SqlRow, row, rows)
        *(*row[0] == 'I'   ? &counts.inserted
          : *row[0] == 'U' ? &counts.updated
          : *row[0] == 'E' ? &counts.expired
                           : &counts.deleted) = text_integer(row[1]);
    return counts;
}

/* A version's start is indexed, and assigning it rewrites the index even where it stays the same. */
static void update_rows(const Sql *outer, const Table *table)
{
    Sql *sql = sql_scope(outer);
    list_assigned(sql, table, table_role(table, ROLE_START));
    sql_write(sql, table,
              "UPDATE {table} AS a SET {assigned|@ = #}\n"
              "FROM {changes} b WHERE b.starload_action IN ('U', 'E') AND {match}");
    if (table->kind == TABLE_TYPE2)
        sql_write(
            sql, table,
            "UPDATE {table} AS a SET {start} = b.{start}\nFROM {changes} b WHERE b.starload_restarts AND {match}");
}

static void write_changes(const Sql *sql, const Table *table, Counts counts)
{
    if (sql_has(sql, "merge") && counts.updated + counts.expired + counts.deleted > 0) {
        sql_write(sql, table, counts.updated + counts.expired > 0 ? "{merge}{merge_updates}" : "{merge}");
        return;
    }
    if (counts.deleted > 0)
        sql_write(sql, table, table->kind == TABLE_AGGREGATE ? "{delete_group}" : "{delete}");
    if (counts.updated + counts.expired > 0)
        update_rows(sql, table);
    if (counts.inserted > 0)
        sql_write(sql, table,
                  "INSERT INTO {table} ({written}{run_id|, @|})\n"
                  "SELECT {written}{run_id|, {run}|} FROM {changes} WHERE starload_action = 'I'");
}

Counts changes_apply(const Sql *outer, const Catalog *catalog, Table *table)
{
    const Sql *sql = write_scope(outer, catalog, table, written_columns(outer->pool, table));
    const Counts counts = count_actions(sql);
    if (counts.inserted + counts.updated + counts.expired + counts.deleted == 0)
        return counts;
    if (!table_keeps_images(sql, catalog, table)) {
        write_changes(sql, table, counts);
        images_skip(table);
        return counts;
    }
    table->progress.revision++;
    if (counts.updated + counts.expired + counts.deleted > 0)
        images_keep(sql, table, IMAGE_BEFORE, "{changes} b {join} {table} a ON {match}");
    write_changes(sql, table, counts);
    images_keep(sql, table, IMAGE_AFTER, "{changes} b {join} {table} a ON {match}");
    return counts;
}

gint64 rows_insert(const Sql *outer, const Catalog *catalog, Table *table, const GPtrArray *columns, const char *query)
{
    Sql *sql = write_scope(outer, catalog, table, columns);
    sql_set_verbatim(sql, "query", sql_text(outer, query));
    sql_set_list(sql, "whole", NULL);
    FOR_EACH (const Column, column, table->columns)
        sql_add(sql, "whole", column,
                g_ptr_array_find((GPtrArray *)columns, column, NULL) ? "@"
                : column->role == ROLE_RUN                           ? "{run}"
                                                                     : "{null}");
    const gboolean watched = table_keeps_images(sql, catalog, table);
    if (watched && sql_make(sql, "added", "WITH q ({written}) AS (\n{query})\nSELECT {whole|# AS @} FROM q") == 0)
        return 0;
    if (watched)
        sql_set(sql, "query", "SELECT {written} FROM {added}");
    const gboolean fills_it = table->is_just_made && table_is_new(table);
    if (fills_it)
        sql_suspend_keys(sql, table);
    /* A trial may leave the write out, and still reports it. */
    const gint64 count =
        sql_ok(sql) && warehouse_admit(sql->warehouse, table, WRITE_ROWS, sql->error)
            ? sql_run(sql,
                      "INSERT INTO {table} ({written}{run_id|, @|})\nSELECT q.*{run_id|, {run}|} FROM (\n{query}) q")
            : sql_integer(sql, "SELECT count(*) FROM (\n{query}) q");
    if (fills_it)
        sql_resume_keys(sql, table);
    if (count >= MANY_ROWS && table_is_new(table) && table_role(table, ROLE_KEY))
        sql_analyze(sql, table);
    if (watched) {
        table->progress.revision++;
        images_keep(sql, table, IMAGE_AFTER, "{added} a");
    } else if (count > 0) {
        images_skip(table);
    }
    return count;
}

gint64 rows_delete(const Sql *outer, Table *table, const char *condition)
{
    Sql *sql = sql_about(outer, table);
    sql_set_verbatim(sql, "where", condition ? pool_printf(sql->pool, " WHERE %s", sql_text(sql, condition)) : "");
    const gint64 count = table_is_new(table) ? 0 : sql_integer(sql, "SELECT count(*) FROM {table}{where}");
    if (count == 0)
        return 0;
    sql_write(sql, table, "DELETE FROM {table}{where}");
    images_skip(table);
    return count;
}

Counts rows_merge(const Sql *outer, const Catalog *catalog, Table *table, const char *rows, const char *gone)
{
    const GPtrArray *written = written_columns(outer->pool, table);
    Sql *sql = write_scope(outer, catalog, table, written);
    sql_set_verbatim(sql, "rows", sql_text(outer, rows));
    if (table_is_new(table))
        return (Counts){.inserted = rows_insert(sql, catalog, table, written, "SELECT {written} FROM {rows} b")};

    /* A group may be NULL, so there it takes RunId to tell whether a row is stored. */
    sql_set(sql, "absent", table_role(table, ROLE_RUN) ? "a.{run_id} IS NULL" : "{keys|a.@ IS NULL| AND }");
    sql_set_verbatim(sql, "gone", gone ? sql_text(outer, gone) : NULL);
    sql_set(sql, "deletions",
            gone ? "\nUNION ALL SELECT 'D', {written|a.@} FROM {gone} b {join} {table} a ON {match}" : "");
    const gint64 count = sql_make(sql, "changes",
                                  "SELECT CASE WHEN {absent} THEN 'I' ELSE 'U' END AS starload_action, {written|b.@}\n"
                                  "FROM {rows} b LEFT JOIN {table} a ON {match}\n"
                                  "WHERE {absent} OR {values|a.@ {differs} b.@| OR }{deletions}");
    return count > 0 ? changes_apply(sql, catalog, table) : (Counts){0};
}
