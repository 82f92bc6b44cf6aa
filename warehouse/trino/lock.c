/* The lock is a table of one row. Of two overlapping updates of an Iceberg table one fails, so an update that names
 * the owner it expects is a compare-and-set. The owner renews a lease; on its own machine, its death shows at once. */
#include "core/memory.h"
#include "warehouse/trino/trino.h"

#include <string.h>
#include <unistd.h>

enum { LEASE_SECONDS = 120, RENEW_SECONDS = 20, TRUSTED_SECONDS = 100, USES_BETWEEN_TIDYING = 25 };
enum { AT_OWNER, AT_MACHINE, AT_PROCESS, AT_HAS_LEASE, AT_USES };

struct TrinoLock {
    Trino *trino;
    TrinoClient *renewer;
    const char *table, *is_mine;
    gint64 uses;
    GMutex mutex; /* over updates of the row, and the next three */
    gint64 renewed_at;
    gboolean is_lost, is_ending;
    GCond ending;
    GThread *thread;
};

/* Process numbers mean the same only within one boot and one namespace. */
static const char *this_machine(Pool *pool)
{
    g_autofree char *boot = NULL;
    g_autofree char *namespace = g_file_read_link("/proc/self/ns/pid", NULL);
    if (!namespace || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
        return pool_take(pool, g_uuid_string_random());
    return pool_printf(pool, "%s %s %s %u", g_get_host_name(), g_strstrip(boot), namespace, getuid());
}

/* The number and start time of a living process, or "". */
static const char *describe_process(Pool *pool, gint64 number)
{
    enum { STATE_FIELD = 1, START_FIELD = 20 }; /* after the name, in proc(5) */
    g_autofree char *status = NULL;
    if (!g_file_get_contents(pool_printf(pool, "/proc/%" G_GINT64_FORMAT "/stat", number), &status, NULL, NULL))
        return "";
    g_auto(GStrv) fields = g_strsplit(strrchr(status, ')'), " ", -1);
    return *fields[STATE_FIELD] == 'Z' ? "" : pool_printf(pool, "%" G_GINT64_FORMAT " %s", number, fields[START_FIELD]);
}

static gboolean owner_lives(Pool *pool, const char *const *row)
{
    if (!row[AT_OWNER])
        return FALSE;
    if (g_strcmp0(row[AT_MACHINE], this_machine(pool)) != 0)
        return text_integer(row[AT_HAS_LEASE]) != 0;
    /* A lock of this very process is one that it left when it lost the connection. */
    const gint64 number = text_integer(row[AT_PROCESS]);
    return number != getpid() && g_strcmp0(row[AT_PROCESS], describe_process(pool, number)) == 0;
}

static const char *lock_table(const Trino *trino)
{
    return pool_printf(trino->base.pool, "%s.starload_lock", trino->base.main_schema);
}

static const char *const *read_row(Trino *trino, const char *table, GError **error)
{
    Pool *pool = trino->base.pool;
    const GPtrArray *rows = trino_client_rows(
        trino->client, pool,
        pool_printf(pool,
                    "SELECT owner, machine, process, renewed > localtimestamp - INTERVAL '%d' SECOND, uses FROM %s",
                    LEASE_SECONDS, table),
        error);
    if (rows && rows->len != 1)
        error_set(error, ERROR_FAILED, "starload_lock must have one row; if no run is going on, drop that table");
    return rows && rows->len == 1 ? rows->pdata[0] : NULL;
}

gboolean trino_is_locked(Warehouse *warehouse)
{
    const char *const *row = read_row((Trino *)warehouse, lock_table((Trino *)warehouse), NULL);
    return row && owner_lives(warehouse->pool, row);
}

gboolean trino_is_locked_in(Trino *trino, const char *schema, GError **error)
{
    Pool *pool = trino->base.pool;
    const char *const *row =
        read_row(trino, pool_printf(pool, "%s.starload_lock", text_quote(pool, schema, '"')), error);
    if (*error && strstr((*error)->message, "_NOT_FOUND"))
        g_clear_error(error);
    return row && owner_lives(pool, row);
}

static gboolean fail_lost(GError **error)
{
    return FAIL_AS(error, ERROR_PASSING,
                   "this run lost its hold on the warehouse, as it could not reach Trino for a while; run again");
}

/* The mutex must be held. */
static gboolean update_row(TrinoLock *lock, TrinoClient *client, const char *assignments, GError **error)
{
    g_autofree char *sql =
        g_strdup_printf("UPDATE %s SET %srenewed = localtimestamp WHERE %s", lock->table, assignments, lock->is_mine);
    const gint64 began = g_get_monotonic_time();
    gint64 changed = 0;
    if (!trino_client_execute(client, sql, &changed, error))
        return FALSE;
    lock->is_lost |= changed != 1;
    lock->renewed_at = began;
    return !lock->is_lost || fail_lost(error);
}

static gpointer keep_renewing(gpointer context)
{
    TrinoLock *lock = context;
    g_mutex_lock(&lock->mutex);
    while (!lock->is_ending) {
        const gint64 period = RENEW_SECONDS * G_TIME_SPAN_SECOND;
        if (!g_cond_wait_until(&lock->ending, &lock->mutex, g_get_monotonic_time() + period / 2) &&
            g_get_monotonic_time() - lock->renewed_at > period)
            update_row(lock, lock->renewer, "", NULL);
    }
    g_mutex_unlock(&lock->mutex);
    return NULL;
}

static gboolean is_rivalry(const GError *error)
{
    return g_regex_match_simple("conflict|already.exists|concurrent|ICEBERG_COMMIT_ERROR|metadata location",
                                error->message, G_REGEX_CASELESS, 0);
}

static gboolean claim(Trino *trino, const char *sql, GError **error)
{
    gint64 changed = 0;
    if (trino_client_execute(trino->janitor, sql, &changed, error))
        return changed == 1 || warehouse_fail_locked(error);
    if (!is_rivalry(*error))
        return FALSE;
    g_clear_error(error);
    return warehouse_fail_locked(error);
}

TrinoLock *trino_lock_take(Trino *trino, gboolean *had_owner, GError **error)
{
    Pool *pool = trino->base.pool;
    TrinoLock *lock = POOL_NEW(pool, TrinoLock, 1);
    *lock = (TrinoLock){.trino = trino,
                        .table = lock_table(trino),
                        .is_mine = pool_printf(pool, "owner = '%s'", trino->token),
                        .renewed_at = g_get_monotonic_time()};
    const char *machine = text_quote(pool, this_machine(pool), '\''), *process = describe_process(pool, getpid());
    const char *const *row = read_row(trino, lock->table, error);
    const char *sql = NULL;
    if (row && owner_lives(pool, row)) {
        warehouse_fail_locked(error);
    } else if (row) {
        *had_owner = row[AT_OWNER] != NULL;
        lock->uses = text_integer(row[AT_USES]) + 1;
        sql = pool_printf(pool,
                          "UPDATE %s SET owner = '%s', machine = %s, process = '%s', renewed = localtimestamp, uses = "
                          "uses + 1 WHERE uses = %s",
                          lock->table, trino->token, machine, process, row[AT_USES]);
    } else if (strstr((*error)->message, "TABLE_NOT_FOUND")) {
        g_clear_error(error);
        sql = pool_printf(pool,
                          "CREATE TABLE %s AS SELECT '%s' AS owner, %s AS machine, '%s' AS process,\n"
                          "  localtimestamp(6) AS renewed, BIGINT '1' AS uses, CAST(NULL AS varchar) AS journal",
                          lock->table, trino->token, machine, process);
    }
    if (!sql || !claim(trino, sql, error))
        return NULL;
    lock->renewer = trino_client_new(pool, &trino->janitor_address);
    g_mutex_init(&lock->mutex);
    g_cond_init(&lock->ending);
    if (!(lock->thread = g_thread_try_new("lease", keep_renewing, lock, NULL)))
        memory_exhausted();
    return lock;
}

const char *trino_lock_journal(TrinoLock *lock, GError **error)
{
    Pool *pool = lock->trino->base.pool;
    const GPtrArray *rows =
        trino_client_rows(lock->trino->janitor, pool,
                          pool_printf(pool, "SELECT journal FROM %s WHERE %s", lock->table, lock->is_mine), error);
    if (rows && rows->len == 0)
        fail_lost(error);
    return rows && rows->len ? *(const char **)rows->pdata[0] : NULL;
}

gboolean trino_lock_store(TrinoLock *lock, const char *journal, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock->mutex);
    return update_row(lock, lock->trino->janitor,
                      pool_printf(pool, "journal = %s, ", journal ? text_quote(pool, journal, '\'') : "NULL"), error);
}

gboolean trino_lock_check(TrinoLock *lock, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock->mutex);
    return (!lock->is_lost && g_get_monotonic_time() - lock->renewed_at < TRUSTED_SECONDS * G_TIME_SPAN_SECOND) ||
           update_row(lock, lock->trino->janitor, "", error);
}

/* Each small write adds files to these tables, and they would slow every run down. */
static void tidy(const TrinoLock *lock)
{
    static const char *const tables[] = {"lock", "tables",  "runs",      "steps",  "files",
                                         "late", "sources", "snapshots", "touched"};
    Trino *trino = lock->trino;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        const char *start =
            pool_printf(trino->base.pool, "ALTER TABLE %s.starload_%s EXECUTE", trino->base.main_schema, tables[i]);
        if (trino_client_execute(trino->client, pool_printf(trino->base.pool, "%s optimize", start), NULL, NULL))
            trino_client_execute(trino->client, pool_printf(trino->base.pool, "%s expire_snapshots", start), NULL,
                                 NULL);
    }
}

void trino_lock_release(TrinoLock *lock)
{
    g_mutex_lock(&lock->mutex);
    lock->is_ending = TRUE;
    g_cond_signal(&lock->ending);
    g_mutex_unlock(&lock->mutex);
    g_thread_join(lock->thread);
    /* A journal that is still there must be found by the next run, so then the lock is left to look abandoned. */
    if (!lock->trino->has_journal_stored) {
        if (lock->uses % USES_BETWEEN_TIDYING == USES_BETWEEN_TIDYING - 1)
            tidy(lock);
        update_row(lock, lock->trino->janitor, "owner = NULL, ", NULL);
    }
    g_mutex_clear(&lock->mutex);
    g_cond_clear(&lock->ending);
}
