/* The SQLite back end: its files, its lock and its transactions. */
#include "warehouse/sqlite/sqlite.h"

#include "core/stamp.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 60000, BUSY_PAUSE = 20, STEPS_BETWEEN_CHECKS = 100000 };

static const char PREFIX[] = "sqlite:";
#define WIDE_CACHE "cache_size = -49152"

static gboolean check(const WarehouseOptions *options, GError **error)
{
    const char *path = options->url + strlen(PREFIX);
    if (!*path || strcmp(path, ":memory:") == 0)
        return FAIL_AS(error, ERROR_USAGE, "the warehouse's url needs the path of a file, as in sqlite:warehouse.db");
    if (name_equal(options->staging, "main") || name_equal(options->staging, "temp"))
        return FAIL_AS(error, ERROR_USAGE, "SQLite keeps the name \"%s\" for itself; give staging another",
                       options->staging);
    return warehouse_refuse_options(options, "schema, password, certificate, timeout, memory", "SQLite", error);
}

static int wants_to_stop(G_GNUC_UNUSED void *context)
{
    return interrupt_requested();
}

static int keeps_waiting(G_GNUC_UNUSED void *context, int attempts)
{
    sqlite3_sleep(BUSY_PAUSE);
    return attempts < BUSY_MILLISECONDS / BUSY_PAUSE && !interrupt_requested();
}

/* Whoever opens the file makes its log files, and only one who may write it takes them away again. Left behind, they
 * are as read-only as the file, or another user's, and stop later writes. Where there is no log, the file is whole. */
static gboolean is_read_unlocked(const Warehouse *warehouse, const char *path)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    g_autofree char *journal = g_strconcat(path, "-journal", NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    return warehouse->options.access == ACCESS_READ && (eaccess(path, W_OK) != 0 || eaccess(folder, W_OK) != 0) &&
           !g_file_test(log, G_FILE_TEST_EXISTS) && !g_file_test(journal, G_FILE_TEST_EXISTS);
}

/* A trial makes no file: where there is none yet, it works in a temporary database. */
static const char *file_to_open(Sqlite *sqlite, const char *path)
{
    Pool *pool = sqlite->file.base.pool;
    struct stat status;
    if (stat(path, &status) != 0)
        return sqlite->file.base.options.access == ACCESS_TRIAL ? "" : path;
    if (!is_read_unlocked(&sqlite->file.base, path))
        return path;
    UnlockedFile *file = POOL_NEW(pool, UnlockedFile, 1);
    *file = (UnlockedFile){path, pool_take(pool, stamp_of(&status))};
    g_ptr_array_add(sqlite->unlocked, file);
    return pool_printf(pool, "file:%s?immutable=1", pool_take(pool, g_uri_escape_string(path, "/", FALSE)));
}

/* Staging holds the warehouse's rows too. */
static gboolean protect_staging(const Sqlite *sqlite, const char *path, GError **error)
{
    struct stat model;
    if (sqlite->file.base.options.access != ACCESS_WRITE || stat(sqlite->file.path, &model) != 0)
        return TRUE;
    const int made = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (made >= 0)
        close(made);
    return file_copy_permissions(&model, path, error) &&
           file_copy_permissions(&model, pool_printf(sqlite->file.base.pool, "%s-wal", path), error);
}

static gboolean attach_staging(Sqlite *sqlite, GError **error)
{
    Warehouse *warehouse = &sqlite->file.base;
    g_autofree char *suffix = g_uri_escape_string(warehouse->options.staging, NULL, TRUE);
    const char *path = pool_printf(warehouse->pool, "%s.%s", sqlite->file.path, suffix);
    if (warehouse->options.access == ACCESS_READ && !g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    file_note_made(warehouse, path);
    if (!protect_staging(sqlite, path, error))
        return FALSE;
    if (warehouse_run(warehouse, error, "ATTACH %s AS %s",
                      text_quote(warehouse->pool, file_to_open(sqlite, path), '\''), warehouse->staging_schema))
        return TRUE;
    g_prefix_error(error, "cannot open the staging file %s, which is safe to delete: ", path);
    return FALSE;
}

/* A write-ahead log lets readers go on during a load. Only the warehouse itself has to survive a power cut. */
static gboolean tune(Sqlite *sqlite, GError **error)
{
    static const char *const settings[] = {"journal_mode = WAL", "secure_delete = OFF", WIDE_CACHE};
    Warehouse *warehouse = &sqlite->file.base;
    if (!warehouse_run(warehouse, error, "PRAGMA main.page_size = 65536") ||
        !warehouse_run(warehouse, error, "PRAGMA %s.page_size = 16384", warehouse->staging_schema) ||
        !warehouse_run(warehouse, error, "PRAGMA temp.page_size = 16384"))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (!warehouse_run(warehouse, error, "PRAGMA main.%s", settings[i]) ||
            !warehouse_run(warehouse, error, "PRAGMA %s.%s", warehouse->staging_schema, settings[i]) ||
            !warehouse_run(warehouse, error, "PRAGMA temp.%s", settings[i]))
            return FALSE;
    return warehouse_run(warehouse, error, "PRAGMA main.synchronous = FULL") &&
           warehouse_run(warehouse, error, "PRAGMA %s.synchronous = NORMAL", warehouse->staging_schema) &&
           warehouse_run(warehouse, error, "PRAGMA threads = 2");
}

enum { OLDEST_LIBRARY = 3039000 };

static gboolean open_sqlite(Warehouse *warehouse, GError **error)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    const Access access = warehouse->options.access;
    sqlite->unlocked = pool_array(warehouse->pool);
    if (sqlite3_libversion_number() < OLDEST_LIBRARY)
        return FAIL(error, "the SQLite library is version %s, and starload needs 3.39 or later; upgrade libsqlite3",
                    sqlite3_libversion());
    if (!file_claim(&sqlite->file, warehouse->options.url + strlen(PREFIX), error))
        return FALSE;
    /* A reader opens the file for writing where it may, so that it can tidy the log away when it closes. */
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                      (access == ACCESS_READ ? 0 : SQLITE_OPEN_CREATE);
    if (sqlite3_open_v2(file_to_open(sqlite, sqlite->file.path), &sqlite->db, flags, NULL) != SQLITE_OK)
        return sqlite_fail(sqlite, error);
    sqlite_set_language(sqlite->db);
    sqlite3_busy_handler(sqlite->db, keeps_waiting, NULL);
    sqlite3_progress_handler(sqlite->db, STEPS_BETWEEN_CHECKS, wants_to_stop, NULL);
    if (!warehouse_run(warehouse, error, "PRAGMA schema_version") || !attach_staging(sqlite, error))
        return FALSE;
    sqlite3_limit(sqlite->db, SQLITE_LIMIT_ATTACHED, 0);
    if (access == ACCESS_READ)
        return warehouse_run(warehouse, error, "PRAGMA query_only = ON") && warehouse_run(warehouse, error, "BEGIN");
    return tune(sqlite, error) && (access != ACCESS_TRIAL || warehouse_run(warehouse, error, "BEGIN IMMEDIATE"));
}

static gboolean flush(Warehouse *warehouse, G_GNUC_UNUSED GError **error)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    g_clear_pointer(&sqlite->landing, inserter_free);
    g_clear_pointer(&sqlite->landing_table, g_free);
    return TRUE;
}

static void close_sqlite(Warehouse *warehouse)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    flush(warehouse, NULL);
    sqlite3_close(sqlite->db);
    g_clear_pointer(&sqlite->writeback, writeback_stop);
    file_release(&sqlite->file);
}

/* Closing takes the log files away. */
static void abandon(Warehouse *warehouse)
{
    flush(warehouse, NULL);
    sqlite3_close(g_steal_pointer(&((Sqlite *)warehouse)->db));
    file_abandon(warehouse);
}

/* A table that ANALYZE once found tiny would be read whole for each row of a join, however it has grown. The planner is
 * shown larger figures, and the stored ones stay. */
static gboolean doubt_statistics(Warehouse *warehouse, GError **error)
{
    static const char *const statements[] = {"SAVEPOINT statistics",
                                             "UPDATE main.sqlite_stat1 SET stat = max(CAST(stat AS INTEGER), 10000) || "
                                             "substr(stat, instr(stat || ' ', ' '))",
                                             "ANALYZE main.sqlite_master", "ROLLBACK TO statistics",
                                             "RELEASE statistics"};
    const gboolean has_some = sqlite3_table_column_metadata(((Sqlite *)warehouse)->db, "main", "sqlite_stat1", NULL,
                                                            NULL, NULL, NULL, NULL, NULL) == SQLITE_OK;
    for (size_t i = 0; has_some && i < G_N_ELEMENTS(statements); i++)
        if (!warehouse_run(warehouse, error, "%s", statements[i]))
            return FALSE;
    return TRUE;
}

/* INSERT OR FAIL spares SQLite a journal for each statement, and the step's transaction undoes a failure anyway. But it
 * would overrule what users' triggers and constraints do on a conflict. */
static gboolean inspect_conflicts(Sqlite *sqlite, GError **error)
{
    g_autoptr(sqlite3_stmt) ruling = sqlite_prepare(
        sqlite, "SELECT 1 FROM main.sqlite_master WHERE type = 'trigger' OR instr(upper(sql), 'CONFLICT')", error);
    sqlite->may_fail_halfway = ruling && !sqlite_step(sqlite, ruling, error);
    return !*error;
}

static gboolean begin(Warehouse *warehouse, GError **error)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    if (!warehouse_begin_in_sql(warehouse, error) || !warehouse_run(warehouse, error, "PRAGMA main." WIDE_CACHE) ||
        !doubt_statistics(warehouse, error) || (!sqlite->writeback && !inspect_conflicts(sqlite, error)))
        return FALSE;
    if (!sqlite->writeback && warehouse->options.access == ACCESS_WRITE)
        sqlite->writeback = writeback_start(sqlite->file.path);
    return TRUE;
}

static gboolean rollback(Warehouse *warehouse)
{
    flush(warehouse, NULL);
    /* After some errors, such as a full disk, SQLite has rolled back already. */
    if (sqlite3_get_autocommit(((Sqlite *)warehouse)->db))
        return warehouse->options.access != ACCESS_TRIAL;
    return warehouse_rollback_in_sql(warehouse);
}

/* The log has the old pages until every reader of them has gone. */
static gboolean purge(Warehouse *warehouse, GError **error)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    /* VACUUM attaches a file of its own. */
    sqlite3_limit(sqlite->db, SQLITE_LIMIT_ATTACHED, 2);
    const gboolean is_vacuumed = warehouse_run(warehouse, error, "VACUUM main") &&
                                 warehouse_run(warehouse, error, "VACUUM %s", warehouse->staging_schema);
    sqlite3_limit(sqlite->db, SQLITE_LIMIT_ATTACHED, 0);
    if (!is_vacuumed)
        return FALSE;
    const int result = sqlite3_wal_checkpoint_v2(sqlite->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    if (result == SQLITE_BUSY)
        return FAIL(error, "another program is reading %s, and has to finish first", sqlite->file.path);
    return result == SQLITE_OK || sqlite_fail(sqlite, error);
}

static gboolean execute(Warehouse *warehouse, const char *sql, gint64 *changed, GError **error)
{
    const Sqlite *sqlite = (Sqlite *)warehouse;
    g_autofree char *quicker = g_str_has_prefix(sql, "INSERT INTO main.") && !sqlite3_get_autocommit(sqlite->db)
                                   ? g_strconcat(sqlite_insert_verb(sqlite), sql + strlen("INSERT"), NULL)
                                   : NULL;
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite, quicker ? quicker : sql, error);
    if (!statement)
        return FALSE;
    int result;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW)
        continue;
    *changed = g_str_has_prefix(sql, "CREATE") ? -1 : sqlite3_changes64(sqlite->db);
    return result == SQLITE_DONE || sqlite_fail(sqlite, error);
}

static gboolean land(Warehouse *warehouse, const Table *table, const Batch *batch, GError **error)
{
    Sqlite *sqlite = (Sqlite *)warehouse;
    g_autoptr(Pool) pool = pool_new();
    const char *name = warehouse_table_name(warehouse, pool, table);
    if (g_strcmp0(name, sqlite->landing_table) != 0) {
        g_autoptr(GString) row = g_string_new("?");
        for (size_t i = 1; i < batch->width; i++)
            g_string_append(row, ", ?");
        flush(warehouse, NULL);
        sqlite->landing = inserter_new(sqlite, name, row->str, batch->width);
        sqlite->landing_table = g_strdup(name);
    }
    return inserter_write(sqlite->landing, batch->values, batch->rows, error);
}

/* clang-format off */
static const char *const WORDS[] = {
    "true", "1",
    "false", "0",
    "same", "IS",
    "differs", "IS NOT",
    "join", "CROSS JOIN", /* work tables have no statistics, and this fixes the order of the loops */
    "fence", " LIMIT -1 OFFSET 0",
    "alike", "a.@ IS b.@",
    "midnight", "(# || ' 00:00:00')",
    "day_of", "(substr(#, 1, 10) || ' 00:00:00')",
    "shifted", "datetime(substr(#, 1, 19), '{seconds} seconds')",
    "is_uuid",
        "(# LIKE '________-____-____-____-____________' AND # NOT GLOB '*[^0-9a-fA-F-]*'\n"
        "  AND length(replace(#, '-', '')) = 32)",
    "decimal_operand", "CAST(@ AS REAL)", /* a whole one is stored, and would be divided, as an integer */
    "computed_value", "+#", /* a bare column would be spelled by its declared type */
    "computed_decimal", "starload_decimal(#)",
    "exact_sum", "starload_sum(#, {scale})",
    "exact_average", "starload_average(#, {scale})",
    "points_into", "(coalesce(starload_lists({listed_as_text}, {pointer}), 1) AND {pointer} IN ({listed}))",
    "plainly_points_into", "coalesce(starload_lists({listed_as_text}, {pointer}), 0)",
    "lag", "starload_lag",
    "last_where", "starload_last_where",
    "least_boolean", "min(#)",
    "greatest_boolean", "max(#)",
    "from_time", "coalesce(julianday(@) >= julianday({bound}), 1)",
    "table_names", "SELECT name FROM {schema}.sqlite_master WHERE type IN ('table', 'view')",
    "view_statement", "SELECT sql FROM main.sqlite_master WHERE type = 'view' AND name = {name} COLLATE NOCASE",
    "begin", "BEGIN IMMEDIATE",
    "describe", "{query}",
    "add_column", "ALTER TABLE {table} ADD COLUMN @ {type}",
    "widen", "",
    "wipe_deleted", "PRAGMA {schema}.secure_delete = ON",
    "attachments",
        "SELECT sql FROM main.sqlite_master m WHERE tbl_name = {table_name} COLLATE NOCASE AND type <> 'table'\n"
        "  AND sql IS NOT NULL AND NOT EXISTS (SELECT 1 FROM pragma_index_info(m.name, 'main') i\n"
        "    WHERE i.name COLLATE NOCASE NOT IN ({kept|#}))",
    "index_names", "SELECT name FROM pragma_index_list({table_name}, 'main')",
    "has_foreign_key",
        "SELECT 1 FROM pragma_foreign_key_list({table_name}, 'main') WHERE \"from\" = {column_name} COLLATE NOCASE",
    "add_index", "CREATE INDEX main.{link} ON {bare_table} (@)",
    "replace_view", "",
    "narrow_cache", "PRAGMA main.cache_size = -2048",
    "widen_cache", ("PRAGMA main." WIDE_CACHE),
    "other_indexes", "SELECT 1 FROM pragma_index_list({table_name}, 'main') WHERE origin = 'c'",
    "clustered", " WITHOUT ROWID",
    "delete",
        "DELETE FROM {table}\n"
        "WHERE ({identity}) IN (SELECT {identity} FROM {changes} WHERE starload_action = 'D')",
    /* IN does not match NULLs, and EXISTS would read the changes once for each row. */
    "delete_group",
        "DELETE FROM {table} WHERE (1{identity|, @ IS NULL, ifnull(@, 0)|}) IN (\n"
        "  SELECT 1{identity|, @ IS NULL, ifnull(@, 0)|} FROM {changes} WHERE starload_action = 'D')",
    /* A query joins at most 64 tables. */
    "only_row", "(SELECT d.{surrogate} FROM {table} d WHERE {sought|d.@ = s.#| AND })",
    "only_row_join", "",
    "version", "coalesce(\n  {version_by_index})",
    "version_join", "",
    NULL,
};
/* clang-format on */

const Backend SQLITE_BACKEND = {
    .prefixes = (const char *const[]){PREFIX, NULL},
    .is_file = TRUE,
    .size = sizeof(Sqlite),
    /* With TEXT in its name a type compares as text, and still says what it holds. */
    .dialect = {.name = "SQLite",
                .words = WORDS,
                .types = {"TEXT", "INTEGER", "DECIMAL", "REAL", "BOOLEAN", "DATE TEXT", "TIMESTAMP TEXT"},
                .enforces_keys = TRUE,
                .reads_one_instant = TRUE,
                .has_transactions = TRUE,
                .decimal_digits = 15,
                .longest_name = 1024},
    .check = check,
    .locate = file_locate,
    .open = open_sqlite,
    .close = close_sqlite,
    .abandon = abandon,
    .is_busy = file_is_busy,
    .begin = begin,
    .commit = warehouse_commit_in_sql,
    .rollback = rollback,
    .execute = execute,
    .query = sqlite_query,
    .land = land,
    .flush = flush,
    .purge = purge,
    .sieve = &SQLITE_SIEVE,
    .open_refiner = sqlite_open_refiner,
};
