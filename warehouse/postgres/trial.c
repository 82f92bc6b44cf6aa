/* A trial is one transaction that is never committed. Writing rows there disturbs no reader, but altering or dropping a
 * table would wait for its readers, and then lock them out to the end. So a table in staging stands in for such a one.
 */
#include "core/sql_text.h"
#include "core/text.h"
#include "warehouse/postgres/postgres.h"

typedef struct {
    const char *name, *bare_name;
    gboolean is_staged;
    const char *copy; /* NULL for a table that the trial has made itself, which no reader can see */
} StandIn;

static gboolean has_stand_in(const Postgres *postgres, const char *name)
{
    FOR_EACH (const StandIn, stand_in, postgres->stand_ins)
        if (g_str_equal(stand_in->name, name) || g_strcmp0(stand_in->copy, name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean exists(Postgres *postgres, const char *name, GError **error)
{
    Pool *pool = postgres->base.pool;
    return postgres_is_true(
        postgres, pool_printf(pool, "SELECT to_regclass(%s) IS NOT NULL", text_quote(pool, name, '\'')), error);
}

/* A user's foreign key would look for the rows in the table, and not in its copy. */
static gboolean is_tied_to_a_copy(Postgres *postgres, const char *name, GError **error)
{
    Pool *pool = postgres->base.pool;
    GPtrArray *copied = pool_array(pool);
    FOR_EACH (const StandIn, stand_in, postgres->stand_ins)
        if (stand_in->copy && !stand_in->is_staged)
            array_add(copied, pool_printf(pool, "to_regclass(%s)", text_quote(pool, stand_in->name, '\'')));
    return copied->len > 0 && postgres_is_true(postgres,
                                               pool_printf(pool,
                                                           "SELECT true FROM pg_constraint WHERE contype = 'f'\n"
                                                           "  AND to_regclass(%s)::oid IN (conrelid, confrelid) AND "
                                                           "ARRAY[conrelid, confrelid] && ARRAY[%s]::oid[]",
                                                           text_quote(pool, name, '\''), text_join(pool, copied, ", ")),
                                               error);
}

static const char *add_stand_in(Postgres *postgres, const Table *table, const char *name, gboolean needs_copy)
{
    Warehouse *warehouse = &postgres->base;
    StandIn *stand_in = POOL_NEW(warehouse->pool, StandIn, 1);
    *stand_in =
        (StandIn){pool_copy(warehouse->pool, name), pool_take(warehouse->pool, g_ascii_strdown(table->name, -1)),
                  table->kind == TABLE_LANDING || table->kind == TABLE_STAGE, NULL};
    g_ptr_array_add(postgres->stand_ins, stand_in);
    if (needs_copy) {
        stand_in->copy =
            pool_printf(warehouse->pool, "%s.starload_trial_%u", warehouse->staging_schema, postgres->stand_ins->len);
        g_hash_table_insert(warehouse->stand_ins, (gpointer)stand_in->name, (gpointer)stand_in->copy);
    }
    return stand_in->copy;
}

gboolean postgres_admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    Postgres *postgres = (Postgres *)warehouse;
    if (warehouse->options.access != ACCESS_TRIAL)
        return TRUE;
    g_autoptr(Pool) pool = pool_new();
    const char *name = warehouse_table_name(warehouse, pool, table);
    if (has_stand_in(postgres, name))
        return TRUE;
    if (write == WRITE_CREATE || write == WRITE_DROP) {
        add_stand_in(postgres, table, name, !table->needs_its_name && exists(postgres, name, error));
    } else if (write == WRITE_COLUMNS || is_tied_to_a_copy(postgres, name, error)) {
        const char *copy = add_stand_in(postgres, table, name, TRUE);
        if (warehouse_run(warehouse, error, "CREATE UNLOGGED TABLE %s (LIKE %s INCLUDING ALL EXCLUDING GENERATED)",
                          copy, name) &&
            warehouse_run(warehouse, error, "INSERT INTO %s OVERRIDING SYSTEM VALUE SELECT * FROM %s", copy, name))
            warehouse_run(warehouse, error, "ANALYZE %s", copy);
    }
    return !*error;
}

const char *postgres_redirect(const Warehouse *warehouse, Pool *pool, const char *statement)
{
    const char *staging = pool_take(pool, g_ascii_strdown(warehouse->options.staging, -1));
    FOR_EACH (const StandIn, stand_in, ((const Postgres *)warehouse)->stand_ins) {
        if (!stand_in->copy)
            continue;
        if (!stand_in->is_staged)
            statement = sql_shadow_table(pool, statement, stand_in->bare_name, stand_in->copy);
        statement = sql_replace_table(pool, statement, stand_in->is_staged ? staging : warehouse->options.schema,
                                      stand_in->bare_name, stand_in->copy);
    }
    return statement;
}

void postgres_forget_stand_ins(Postgres *postgres)
{
    while (postgres->stand_ins->len > postgres->stand_ins_kept) {
        const StandIn *stand_in = g_ptr_array_remove_index(postgres->stand_ins, postgres->stand_ins->len - 1);
        g_hash_table_remove(postgres->base.stand_ins, stand_in->name);
    }
}
