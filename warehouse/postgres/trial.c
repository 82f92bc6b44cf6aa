/* A trial is one transaction that is never committed. Writing rows there disturbs no reader, but altering or dropping a
 * table would wait for its readers, and then lock them out to the end. So another table stands in: for a user's, a
 * temporary one of the same name, which PostgreSQL finds first; for any other, one in staging. */
#include "core/sql_text.h"
#include "core/text.h"
#include "warehouse/postgres/postgres.h"

enum { AT_NAME, AT_CHILD, AT_PARENT, AT_HAS_KEY, AT_MATCH, AT_FORBIDS };

typedef struct {
    const char *name, *bare_name;
    gboolean is_staged, is_hidden; /* the latter: a bare name does not find its copy */
    const char *copy;              /* NULL for a table that the trial has made itself, which no reader can see */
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

/* The users' foreign keys that join a copied table, each as its name, the table that has it, the one it refers to, the
 * two conditions that a row `c` has a key and that `p` is its row, and whether it forbids deleting that. NULL if
 * nothing is copied, and on an error. */
static PGresult *foreign_keys(Postgres *postgres, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    GPtrArray *copied = pool_array(pool);
    FOR_EACH (const StandIn, stand_in, postgres->stand_ins)
        if (stand_in->copy && !stand_in->is_staged)
            array_add(copied, pool_printf(pool, "to_regclass(%s)", text_quote(pool, stand_in->name, '\'')));
    const char *sql = pool_printf(
        pool,
        "WITH names AS (SELECT c.oid, format('\"%%s\".\"%%s\"', replace(nspname, '\"', '\"\"'), replace(relname, '\"', "
        "'\"\"')) AS name\n"
        "  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace)\n"
        "SELECT conname, child.name, parent.name, string_agg(format('c.%%I IS NOT NULL', c.attname), ' AND '),\n"
        "  string_agg(format('p.%%I = c.%%I', p.attname, c.attname), ' AND '), confdeltype IN ('a', 'r')\n"
        "FROM pg_constraint JOIN names child ON child.oid = conrelid JOIN names parent ON parent.oid = confrelid\n"
        "CROSS JOIN unnest(conkey, confkey) k (c, p)\n"
        "JOIN pg_attribute c ON c.attrelid = conrelid AND c.attnum = k.c\n"
        "JOIN pg_attribute p ON p.attrelid = confrelid AND p.attnum = k.p\n"
        "WHERE contype = 'f' AND ARRAY[conrelid, confrelid] && ARRAY[%s]::oid[] GROUP BY 1, 2, 3, 6",
        text_join(pool, copied, ", "));
    return copied->len > 0 ? postgres_run(postgres, sql, error) : NULL;
}

/* A foreign key would look for the rows in the table, and not in its copy. */
static gboolean is_tied_to_a_copy(Postgres *postgres, const char *name, GError **error)
{
    g_autoptr(PGresult) keys = foreign_keys(postgres, error);
    for (int i = 0; i < PQntuples(keys); i++)
        if (g_str_equal(PQgetvalue(keys, i, AT_CHILD), name) || g_str_equal(PQgetvalue(keys, i, AT_PARENT), name))
            return TRUE;
    return FALSE;
}

/* A copy has no foreign keys, so they are checked at the end of each step. Rows that broke one before do not count. */
gboolean postgres_check_copies(Postgres *postgres, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(PGresult) keys = foreign_keys(postgres, error);
    for (int i = 0; i < PQntuples(keys) && !*error; i++) {
        const char *child = PQgetvalue(keys, i, AT_CHILD), *parent = PQgetvalue(keys, i, AT_PARENT);
        const char *child_copy = g_hash_table_lookup(postgres->base.stand_ins, child);
        const char *parent_copy = g_hash_table_lookup(postgres->base.stand_ins, parent);
        if (!child_copy && *PQgetvalue(keys, i, AT_FORBIDS) != 't')
            continue;
        const char *orphans =
                       pool_printf(pool, "WHERE %s AND NOT EXISTS (SELECT 1 FROM", PQgetvalue(keys, i, AT_HAS_KEY)),
                   *match = PQgetvalue(keys, i, AT_MATCH);
        const char *sql =
            pool_printf(pool,
                        "SELECT CASE WHEN n > 0 THEN n > (SELECT count(*) FROM %s c %s %s p WHERE %s)) END\n"
                        "FROM (SELECT count(*) AS n FROM %s c %s %s p WHERE %s)) q",
                        child, orphans, parent, match, child_copy ? child_copy : child, orphans,
                        parent_copy ? parent_copy : parent, match);
        if (postgres_is_true(postgres, sql, error))
            error_set(error, ERROR_FAILED,
                      "rows of %s would violate the foreign key %s to %s; correct them, or the constraint", child,
                      PQgetvalue(keys, i, AT_NAME), parent);
    }
    return !*error;
}

static const char *add_stand_in(Postgres *postgres, const Table *table, const char *name, gboolean needs_copy,
                                GError **error)
{
    Warehouse *warehouse = &postgres->base;
    Pool *pool = warehouse->pool;
    StandIn *stand_in = POOL_NEW(pool, StandIn, 1);
    *stand_in = (StandIn){.name = pool_copy(pool, name),
                          .bare_name = pool_take(pool, g_ascii_strdown(table->name, -1)),
                          .is_staged = table->kind == TABLE_LANDING || table->kind == TABLE_STAGE};
    g_ptr_array_add(postgres->stand_ins, stand_in);
    if (!needs_copy)
        return NULL;
    const gboolean is_users = !stand_in->is_staged && table->kind != TABLE_STATE;
    const gboolean is_temporary =
        is_users && postgres_is_true(postgres, "SELECT has_database_privilege(current_database(), 'TEMPORARY')", error);
    stand_in->is_hidden = is_users && !is_temporary;
    stand_in->copy =
        is_temporary ? pool_printf(pool, "pg_temp.%s", warehouse_quote(warehouse, pool, table->name))
                     : pool_printf(pool, "%s.starload_trial_%u", warehouse->staging_schema, postgres->stand_ins->len);
    g_hash_table_insert(warehouse->stand_ins, (gpointer)stand_in->name, (gpointer)stand_in->copy);
    return stand_in->copy;
}

static void copy_table(Postgres *postgres, const char *name, const char *copy, GError **error)
{
    Warehouse *warehouse = &postgres->base;
    g_autoptr(PGresult) columns =
        *error ? NULL
               : postgres_run(
                     postgres,
                     pool_printf(
                         warehouse->pool,
                         "SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute\n"
                         "WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''",
                         text_quote(warehouse->pool, name, '\'')),
                     error);
    const char *list = columns ? PQgetvalue(columns, 0, 0) : NULL;
    if (list && warehouse_run(warehouse, error, "CREATE TABLE %s (LIKE %s INCLUDING ALL)", copy, name) &&
        warehouse_run(warehouse, error, "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s", copy, list,
                      list, name))
        warehouse_run(warehouse, error, "ANALYZE %s", copy);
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
    if (write == WRITE_CREATE || write == WRITE_DROP)
        add_stand_in(postgres, table, name, !table->needs_its_name && exists(postgres, name, error), error);
    else if (write == WRITE_COLUMNS || is_tied_to_a_copy(postgres, name, error))
        copy_table(postgres, name, add_stand_in(postgres, table, name, TRUE, error), error);
    return !*error;
}

/* A copy stands in under the table's new name. */
gboolean postgres_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error)
{
    if (renaming->column || warehouse->options.access != ACCESS_TRIAL)
        return postgres_admit(warehouse, renaming->table, WRITE_COLUMNS, error);
    Postgres *postgres = (Postgres *)warehouse;
    Pool *pool = warehouse->pool;
    const Table *renamed = table_new(pool, renaming->name, renaming->table->kind);
    copy_table(postgres, warehouse_table_name(warehouse, pool, renaming->table),
               add_stand_in(postgres, renamed, warehouse_table_name(warehouse, pool, renamed), TRUE, error), error);
    return FALSE;
}

const char *postgres_redirect(const Warehouse *warehouse, Pool *pool, const char *statement, GError **error)
{
    const char *staging = pool_take(pool, g_ascii_strdown(warehouse->options.staging, -1));
    FOR_EACH (const StandIn, stand_in, ((const Postgres *)warehouse)->stand_ins) {
        if (!stand_in->copy)
            continue;
        if (stand_in->is_hidden && sql_has_bare_name(pool, statement, stand_in->bare_name)) {
            error_set(error, ERROR_FAILED,
                      "this SQL names %s, which a dry run edits in a copy; grant the role TEMPORARY on the database, "
                      "or write the name as %s",
                      stand_in->bare_name, stand_in->name);
            break;
        }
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
