/* A trial has no transaction to roll back, so it writes to copies in staging. */
#include "warehouse/trino/trino.h"

/* `original` is NULL for a table that is about to be created. */
static gboolean add_stand_in(Trino *trino, const char *name, const char *original, GError **error)
{
    Warehouse *warehouse = &trino->base;
    const char *copy = pool_printf(warehouse->pool, "%s.starload_trial_%u", warehouse->staging_schema, ++trino->copies);
    g_hash_table_add(warehouse->work_tables, g_strdup(copy));
    g_hash_table_insert(warehouse->stand_ins, (gpointer)name, (gpointer)copy);
    return original ? warehouse_run(warehouse, error, "CREATE OR REPLACE TABLE %s AS SELECT * FROM %s", copy, original)
                    : warehouse_run(warehouse, error, "DROP TABLE IF EXISTS %s", copy);
}

/* It does without a copy where nothing later in the step reads the result. */
gboolean trino_trial_admit(Trino *trino, const Table *table, Write write, GError **error)
{
    const char *name = warehouse_lasting_name(&trino->base, trino->base.pool, table->name);
    const gboolean is_read_again = table_is_dimension(table) || table->kind == TABLE_STATE;
    if (write != WRITE_CREATE && g_hash_table_contains(trino->base.stand_ins, name))
        return TRUE;
    if (write == WRITE_DROP || (write == WRITE_ROWS && !is_read_again))
        return FALSE;
    return add_stand_in(trino, name, write == WRITE_CREATE ? NULL : name, error);
}

gboolean trino_trial_admit_renaming(Trino *trino, const Renaming *renaming, GError **error)
{
    Warehouse *warehouse = &trino->base;
    if (renaming->column)
        return trino_trial_admit(trino, renaming->table, WRITE_COLUMNS, error);
    add_stand_in(trino, warehouse_lasting_name(warehouse, warehouse->pool, renaming->name),
                 warehouse_table_name(warehouse, warehouse->pool, renaming->table), error);
    return FALSE;
}
