/* What is the same for all back ends. */
#include "core/address.h"
#include "warehouse/sql/backend.h"

#include <string.h>

void warehouse_close(Warehouse *warehouse)
{
    if (!warehouse)
        return;
    warehouse->options.show_sql = NULL;
    warehouse->backend->close(warehouse);
    g_hash_table_unref(warehouse->stand_ins);
    g_hash_table_unref(warehouse->work_tables);
    pool_free(warehouse->pool);
    g_free(warehouse);
}

const Dialect *warehouse_dialect(const Warehouse *warehouse)
{
    return &warehouse->backend->dialect;
}

Access warehouse_access(const Warehouse *warehouse)
{
    return warehouse->options.access;
}

const char *warehouse_schema(const Warehouse *warehouse)
{
    return warehouse->options.schema;
}

const char *warehouse_staging(const Warehouse *warehouse)
{
    return warehouse->options.staging;
}

const char *warehouse_relative_path(const Warehouse *warehouse, const char *path)
{
    const char *folder = warehouse->folder;
    return folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/' ? path + strlen(folder) + 1 : path;
}

const char *warehouse_absolute_path(const Warehouse *warehouse, Pool *pool, const char *path)
{
    return warehouse->folder && *path != '/' && address_kind(path) == ADDRESS_LOCAL
               ? pool_printf(pool, "%s/%s", warehouse->folder, path)
               : path;
}

void warehouse_abandon(Warehouse *warehouse)
{
    warehouse->backend->abandon(warehouse);
}

gboolean warehouse_is_busy(Warehouse *warehouse)
{
    return warehouse->backend->is_busy(warehouse);
}

gboolean warehouse_flush(Warehouse *warehouse, GError **error)
{
    return !warehouse->backend->flush || warehouse->backend->flush(warehouse, error);
}

static gboolean announce(Warehouse *warehouse, const char *sql, GError **error)
{
    if (warehouse->options.show_sql)
        warehouse->options.show_sql(sql);
    return interrupt_check(error) && warehouse_flush(warehouse, error);
}

gboolean warehouse_begin(Warehouse *warehouse, GError **error)
{
    return warehouse_flush(warehouse, error) && warehouse->backend->begin(warehouse, error);
}

gboolean warehouse_commit(Warehouse *warehouse, GError **error)
{
    return warehouse_flush(warehouse, error) && warehouse->backend->commit(warehouse, error);
}

gboolean warehouse_rollback(Warehouse *warehouse)
{
    return warehouse->backend->rollback(warehouse);
}

gboolean warehouse_purge(Warehouse *warehouse, GError **error)
{
    return !warehouse->backend->purge || warehouse->backend->purge(warehouse, error);
}

Refiner *warehouse_open_refiner(const Warehouse *warehouse, Pool *pool, const RefinerPlan *plan)
{
    return warehouse->backend->open_refiner ? warehouse->backend->open_refiner(warehouse, pool, plan) : NULL;
}

gboolean warehouse_has_work(const Warehouse *warehouse, const Table *table)
{
    g_autoptr(Pool) pool = pool_new();
    return g_hash_table_contains(warehouse->work_tables, warehouse_table_name(warehouse, pool, table));
}

void warehouse_expect(Warehouse *warehouse, const Table *table)
{
    if (warehouse->backend->expect && !table->adopted)
        warehouse->backend->expect(warehouse, table);
}

gboolean warehouse_admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    if (table->kind == TABLE_WORK) {
        g_autoptr(Pool) pool = pool_new();
        g_hash_table_add(warehouse->work_tables, g_strdup(warehouse_table_name(warehouse, pool, table)));
    }
    if (table->kind == TABLE_WORK || (table->kind == TABLE_LANDING && write == WRITE_ROWS) ||
        !warehouse->backend->admit)
        return TRUE;
    return warehouse_flush(warehouse, error) && warehouse->backend->admit(warehouse, table, write, error);
}

gboolean warehouse_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error)
{
    return warehouse_flush(warehouse, error) &&
           (!warehouse->backend->admit_renaming || warehouse->backend->admit_renaming(warehouse, renaming, error));
}

const char *warehouse_redirect(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error)
{
    return warehouse->backend->redirect && !*error ? warehouse->backend->redirect(warehouse, pool, statement, error)
                                                   : statement;
}

gboolean warehouse_execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error)
{
    return announce(warehouse, sql, error) && warehouse->backend->execute(warehouse, sql, changed, error);
}

Reader *warehouse_query(Warehouse *warehouse, const char *sql, GError **error)
{
    return announce(warehouse, sql, error) ? warehouse->backend->query(warehouse, sql, error) : NULL;
}

gboolean warehouse_land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error)
{
    return batch->rows == 0 || (interrupt_check(error) && warehouse->backend->land(warehouse, table, batch, error));
}

gboolean warehouse_run(Warehouse *warehouse, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gint64 changed;
    return warehouse->backend->execute(warehouse, sql, &changed, error);
}

gboolean warehouse_begin_in_sql(Warehouse *warehouse, GError **error)
{
    return warehouse_run(warehouse, error, "%s",
                         warehouse->options.access == ACCESS_TRIAL ? "SAVEPOINT step"
                                                                   : warehouse_word(warehouse, "begin"));
}

gboolean warehouse_commit_in_sql(Warehouse *warehouse, GError **error)
{
    return warehouse_drop_work(warehouse, error) &&
           warehouse_run(warehouse, error, warehouse->options.access == ACCESS_TRIAL ? "RELEASE step" : "COMMIT");
}

gboolean warehouse_rollback_in_sql(Warehouse *warehouse)
{
    return warehouse_run(warehouse, NULL, warehouse->options.access == ACCESS_TRIAL ? "ROLLBACK TO step" : "ROLLBACK");
}

gboolean warehouse_drop_work(Warehouse *warehouse, GError **error)
{
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(warehouse->work_tables, NULL);
    for (const char **name = names; *name; name++)
        if (!warehouse_run(warehouse, error, "DROP TABLE IF EXISTS %s", *name))
            return FALSE;
    g_hash_table_remove_all(warehouse->work_tables);
    return TRUE;
}

const char *warehouse_quote(const Warehouse *warehouse, Pool *pool, const char *name)
{
    return text_quote(pool, warehouse->backend->dialect.folds_names ? pool_take(pool, g_ascii_strdown(name, -1)) : name,
                      '"');
}

static const char *qualified(const Warehouse *warehouse, Pool *pool, const char *schema, const char *table)
{
    return pool_printf(pool, "%s.%s", schema, warehouse_quote(warehouse, pool, table));
}

const char *warehouse_lasting_name(const Warehouse *warehouse, Pool *pool, const char *table)
{
    return qualified(warehouse, pool, warehouse->main_schema, table);
}

const char *warehouse_table_name(const Warehouse *warehouse, Pool *pool, const Table *table)
{
    const char *schema = table->kind == TABLE_WORK                                    ? warehouse->work_schema
                         : table->kind == TABLE_LANDING || table->kind == TABLE_STAGE ? warehouse->staging_schema
                                                                                      : warehouse->main_schema;
    const char *name = qualified(warehouse, pool, schema, table->name);
    const char *stand_in = g_hash_table_lookup(warehouse->stand_ins, name);
    return stand_in ? stand_in : name;
}

const char *warehouse_type_name(const Warehouse *warehouse, Pool *pool, Type type)
{
    const char *name = warehouse->backend->dialect.types[type.kind];
    return type.kind == TYPE_DECIMAL ? pool_printf(pool, "%s(%d,%d)", name, type.precision, type.scale) : name;
}

static const char *find_word(const char *const *words, const char *name)
{
    for (; *words; words += 2)
        if (strcmp(words[0], name) == 0)
            return words[1];
    return NULL;
}

const char *warehouse_word(const Warehouse *warehouse, const char *name)
{
    const char *word = find_word(warehouse->backend->dialect.words, name);
    return word ? word : find_word(STANDARD_WORDS, name);
}

gboolean warehouse_fail_not_a_query(GError **error)
{
    return FAIL(error, "the SQL must be a read-only query, such as a SELECT");
}

gboolean warehouse_fail_locked(GError **error)
{
    return FAIL_AS(error, ERROR_LOCKED, "another run holds the warehouse; try again later, or add --wait SECONDS");
}

gboolean warehouse_refuse_options(const WarehouseOptions *options, const char *names, const char *kind, GError **error)
{
    const char *const given[] = {options->schema ? "schema" : NULL, options->password ? "password" : NULL,
                                 options->certificate ? "certificate" : NULL, options->timeout ? "timeout" : NULL,
                                 options->memory ? "memory" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(given) && !options->is_replacement; i++)
        if (given[i] && strstr(names, given[i]))
            return FAIL_AS(error, ERROR_USAGE, "\"%s\" does not apply to this %s warehouse; remove it", given[i], kind);
    return TRUE;
}
