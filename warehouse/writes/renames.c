/* Renames a table or a column wherever starload has its name. No undo takes that back, so the definitions that are
 * kept from before get it too. */
#include "warehouse/state/definition.h"
#include "warehouse/state/runlog.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/write.h"

enum { AT_NAME, AT_RUN, AT_PLACE, AT_DEFINITION };

static void replace(const char **name, const char *was, const char *now)
{
    *name = name_equal(*name, was) ? now : *name;
}

static void rename_in_path(const Renaming *renaming, const GPtrArray *path)
{
    FOR_EACH (Waypoint, waypoint, path)
        if (name_equal(waypoint->table, renaming->table->name))
            replace(renaming->column ? &waypoint->column : &waypoint->table,
                    renaming->column ? renaming->column : renaming->table->name, renaming->name);
}

/* The table keeps its own name for now. */
static void rename_in_definition(const Renaming *renaming, Table *table)
{
    const gboolean is_own = name_equal(table->name, renaming->table->name);
    if (is_own && !renaming->column)
        table->former = table->name;
    FOR_EACH (Column, column, table->columns) {
        if (column->path)
            rename_in_path(renaming, column->path);
        if (renaming->column && name_equal(column->dimension, renaming->table->name))
            replace(&column->references, renaming->column, renaming->name);
        if (!renaming->column) {
            replace(&column->dimension, renaming->table->name, renaming->name);
        } else if (is_own) {
            column->former = name_equal(column->name, renaming->column) ? column->name : column->former;
            replace(&column->name, renaming->column, renaming->name);
            replace(&column->at, renaming->column, renaming->name);
            replace(&column->behind, renaming->column, renaming->name);
        }
    }
    FOR_EACH (Reading, reading, table->reads)
        if (!renaming->column)
            replace(&reading->table, renaming->table->name, renaming->name);
}

static void rename_in_kept_definitions(const Sql *outer, const Catalog *catalog, const Renaming *renaming)
{
    Table *log = state_table(outer->pool, STATE_TOUCHED);
    Sql *sql = sql_about(outer, log);
    GPtrArray *columns = table_columns(sql->pool, log, ROLE_KEY);
    array_add(columns, table_find(log, "definition"));
    Spool *rewritten = spool_new(sql->pool, columns->len);
    const GPtrArray *rows = sql_rows(sql, "SELECT {keys}, definition FROM {table} WHERE definition IS NOT NULL");
    FOR_EACH (SqlRow, row, rows) {
        Table *then = definition_read(sql->pool, 0, row[AT_NAME], row[AT_DEFINITION]);
        if (!then || !sql_ok(sql))
            continue;
        rename_in_definition(renaming, then);
        const char *definition = definition_write(sql->pool, then);
        if (!g_str_equal(definition, row[AT_DEFINITION]))
            spool_add(rewritten,
                      (const Value[]){value_of_text(row[AT_NAME]), value_of_integer(text_integer(row[AT_RUN])),
                                      value_of_integer(text_integer(row[AT_PLACE])), value_of_text(definition)},
                      sql->error);
    }
    if (spool_count(rewritten) == 0)
        return;
    sql_make_from_spool(sql, "rewritten", columns, rewritten);
    log->columns = columns;
    rows_merge(sql, catalog, log, sql_text(sql, "{rewritten}"), NULL);
}

static void rename_in_definitions(const Sql *sql, const Catalog *catalog, const Renaming *renaming)
{
    rename_in_kept_definitions(sql, catalog, renaming);
    FOR_EACH (Table, table, catalog->tables) {
        rename_in_definition(renaming, table);
        catalog_save_definition(sql, catalog, table);
    }
}

void catalog_rename_table(const Sql *outer, const Catalog *catalog, Table *table, const char *name)
{
    const Renaming renaming = {table, NULL, name};
    Sql *sql = sql_scope(outer);
    if (catalog_exists(catalog, name) || catalog_entry(catalog, name))
        sql_fail(sql, "%s cannot be renamed, as there is a table %s already; %s, or choose another name", table->name,
                 name, catalog_entry(catalog, name) ? "remove what is left of it with `starload drop`" : "rename that");
    sql_rename(sql, &renaming);
    rename_in_definitions(sql, catalog, &renaming);
    sql_set_integer(sql, "id", table->id);
    sql_set_string(sql, "name", name);
    rows_update(sql, catalog, state_table(sql->pool, STATE_TABLES), sql_text(sql, "name = {name}"),
                sql_text(sql, "id = {id}"));
    touches_rename(sql, table->name, name);
    runlog_rename(sql, table->name, name);
    scratch_drop(sql, table_new(sql->pool, table->name, TABLE_LANDING));
    catalog_forget_existence(catalog, table->name);
    array_add(catalog->existing, name);
    table->name = name;
}

static void rename_in_part(const Sql *sql, const Catalog *catalog, const Table *part, Renaming renaming)
{
    if (!table_find(part, renaming.column))
        return;
    renaming.table = part;
    sql_rename(sql, &renaming);
    renaming.table = past_table(sql->pool, part);
    if (past_exists(sql->pool, catalog, part))
        sql_rename(sql, &renaming);
}

static void rename_in_former_shapes(const Sql *sql, const Catalog *catalog, Renaming renaming)
{
    const GPtrArray *shapes = past_former_shapes(sql->pool, catalog, renaming.table);
    FOR_EACH (const Table, former, shapes) {
        renaming.table = past_table(sql->pool, former);
        const GPtrArray *headings = sql_headings(sql, sql_text(past_scope(sql, former), "SELECT * FROM {past}"));
        if (heading_index(headings, renaming.column) >= 0)
            sql_rename(sql, &renaming);
    }
}

static void rename_erased(const Sql *outer, const Catalog *catalog, const Renaming *renaming)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "was", renaming->column);
    sql_set_string(sql, "name", renaming->name);
    if (side_exists(catalog, renaming->table, SIDE_ERASED))
        rows_update(sql, catalog, side_table(sql->pool, catalog, renaming->table, SIDE_ERASED),
                    sql_text(sql, "starload_column = {name}"), sql_text(sql, "starload_column = {was}"));
}

void catalog_rename_column(const Sql *sql, const Catalog *catalog, Table *table, const Column *column, const char *name)
{
    const Renaming renaming = {table, column->name, name};
    const GPtrArray *sides = sides_existing(sql->pool, catalog, table);
    const Column *other = table_find(table, name);
    if (other)
        sql_fail(sql, "%s of %s cannot be renamed, as the table has a%s column %s; choose another name", column->name,
                 table->name, other->retired ? " removed" : "", other->name);
    rename_in_part(sql, catalog, table, renaming);
    FOR_EACH (const Table, side, sides)
        rename_in_part(sql, catalog, side, renaming);
    rename_in_former_shapes(sql, catalog, renaming);
    rename_erased(sql, catalog, &renaming);
    rename_in_definitions(sql, catalog, &renaming);
}
