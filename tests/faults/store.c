#include "tests/faults/store.h"

#include "tests/support/duckdb.h"
#include "tests/support/postgres.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static const char *const FILES[] = {"warehouse.db", "warehouse.db.staging"};

struct Store {
    PGconn *server;
    GBytes *files[G_N_ELEMENTS(FILES)];
};

typedef struct {
    GPtrArray *lines;
    const char *table; /* NULL to take only the first column */
    sqlite3 *file;
    DuckSession *session;
} Listing;

static bool is_one_of(const char *name, const char *const *names)
{
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    return g_strv_contains(names, lowered);
}

static int add_row(void *context, int count, char **values, char **names)
{
    static const char *const run_numbers[] = {"runid", "run",         "starload_run",     "starload_ended",
                                              "undo",  "restored_to", "starload_erasure", NULL};
    const Listing *listing = context;
    static GRegex *in_definitions;
    if (!in_definitions)
        in_definitions = g_regex_new("(\"(?:\\w+_run|oldest)\":)\\d+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) line = g_string_new(listing->table ? listing->table : values[0]);
    for (int i = 0; listing->table && i < count; i++)
        if (!is_one_of(names[i], run_numbers))
            g_string_append_printf(line, " %s=%s", names[i], values[i] ? values[i] : "NULL");
    g_ptr_array_add(listing->lines, g_regex_replace(in_definitions, line->str, -1, 0, "\\1#", 0, NULL));
    return SQLITE_OK;
}

static void list(const Store *store, Listing *listing, const char *sql)
{
    if (listing->session) {
        duckdb_list(listing->session, sql, add_row, listing);
        return;
    }
    if (!store->server) {
        if (sqlite3_exec(listing->file, sql, add_row, listing, NULL) != SQLITE_OK)
            case_fail("%s: %s", sql, sqlite3_errmsg(listing->file));
        return;
    }
    PGresult *result = PQexec(store->server, sql);
    const int count = PQnfields(result);
    if (PQresultStatus(result) != PGRES_TUPLES_OK)
        case_fail("%s: %s", sql, PQerrorMessage(store->server));
    g_autofree char **values = g_new0(char *, (size_t)count);
    g_autofree char **names = g_new0(char *, (size_t)count);
    for (int row = 0; row < PQntuples(result); row++) {
        for (int i = 0; i < count; i++) {
            names[i] = PQfname(result, i);
            values[i] = PQgetisnull(result, row, i) ? NULL : PQgetvalue(result, row, i);
        }
        add_row(listing, count, values, names);
    }
    PQclear(result);
}

static Listing start_listing(const Store *store)
{
    Listing listing = {g_ptr_array_new_with_free_func(g_free), NULL, NULL, NULL};
    /* Read-only, so that what a killed run has left is still there for the next one to deal with. */
    if (warehouse_kind() == ON_DUCKDB)
        listing.session = duckdb_hold(FILES[0], false);
    else if (!store->server)
        expect_that(sqlite3_open_v2(case_path(FILES[0]), &listing.file, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK);
    return listing;
}

static char *end_listing(const Listing *listing, const char *separator)
{
    g_autoptr(GPtrArray) lines = listing->lines;
    sqlite3_close(listing->file);
    if (listing->session)
        duck_close(listing->session);
    g_ptr_array_add(lines, NULL);
    return g_strjoinv(separator, (char **)lines->pdata);
}

const char *store_words(const Store *store, const char *sql)
{
    Listing listing = start_listing(store);
    list(store, &listing, sql);
    return case_own(end_listing(&listing, " "), g_free);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char *store_dump(const Store *store, Dump extent)
{
    static const char *const logs[] = {"starload_runs", "starload_steps", "starload_rejects", NULL};
    Listing listing = start_listing(store);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    list(store, &(Listing){tables, NULL, listing.file, listing.session},
         store->server     ? with_case_id("SELECT tablename FROM pg_tables WHERE schemaname = '{t}'")
         : listing.session ? "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"
                           : "SELECT name FROM sqlite_master WHERE type = 'table'");
    for (guint i = 0; i < tables->len; i++) {
        listing.table = tables->pdata[i];
        if (is_one_of(listing.table, logs) || (extent == DUMP_LOADED && g_str_has_prefix(listing.table, "starload_")))
            continue;
        /* A run that is repeated loads its tables twice, and its steps have other places. */
        g_autofree char *sql =
            g_str_equal(listing.table, "starload_touched")
                ? g_strdup("SELECT name, effect, definition FROM starload_touched WHERE effect NOT IN ('none', 'drop')")
                : g_strdup_printf("SELECT * FROM \"%s\"", listing.table);
        /* An empty past is as good as none: a migration drops the table, and the next run makes it again. */
        if (!g_str_has_prefix(listing.table, "starload_past_"))
            g_ptr_array_add(listing.lines, g_strdup(listing.table));
        list(store, &listing, sql);
    }
    g_ptr_array_sort(listing.lines, by_text);
    return end_listing(&listing, "\n");
}

/* Constraints and indexes keep their names, by which a migration finds them. What ties one table to another is read
 * with one schema on the search path, and made with the other. */
static void copy_schema(const Store *store, const char *from, const char *to)
{
    postgres_sql(
        store->server,
        text("DROP SCHEMA IF EXISTS %2$s CASCADE; CREATE SCHEMA %2$s;"
             "DO $$ DECLARE t name; ties text[]; tie text; BEGIN"
             "  FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = '%1$s' LOOP"
             "    EXECUTE format('CREATE TABLE %2$s.%%1$I AS SELECT * FROM %1$s.%%1$I', t);"
             "  END LOOP;"
             "  SET LOCAL search_path = %1$s;"
             "  ties := ARRAY(SELECT format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,"
             "                              pg_get_constraintdef(oid)) FROM pg_constraint"
             "                WHERE connamespace::regnamespace::text = '%1$s' ORDER BY contype = 'f')"
             "       || ARRAY(SELECT pg_get_indexdef(oid, 0, true) FROM pg_class"
             "                WHERE relnamespace::regnamespace::text = '%1$s' AND relkind = 'i'"
             "                  AND oid NOT IN (SELECT conindid FROM pg_constraint))"
             "       || ARRAY(SELECT format('CREATE VIEW %%I AS %%s', relname, pg_get_viewdef(oid)) FROM pg_class"
             "                WHERE relnamespace::regnamespace::text = '%1$s' AND relkind = 'v' ORDER BY oid);"
             "  SET LOCAL search_path = %2$s;"
             "  FOREACH tie IN ARRAY ties LOOP EXECUTE tie; END LOOP; END $$",
             from, to));
}

/* DuckDB has its staging in the one file. */
static size_t file_count(void)
{
    return warehouse_kind() == ON_DUCKDB ? 1 : G_N_ELEMENTS(FILES);
}

Store *store_save(void)
{
    Store *store = case_own(g_new0(Store, 1), g_free);
    if (is_on_server()) {
        store->server = case_own(PQconnectdb(g_getenv("STARLOAD_WAREHOUSE")), (GDestroyNotify)PQfinish);
        postgres_sql(store->server, "SET client_min_messages = error; SET search_path = {t}");
        copy_schema(store, "{t}", "{t}_saved");
        copy_schema(store, "{t}_staging", "{t}_saved_staging");
        return store;
    }
    for (size_t i = 0; i < file_count(); i++) {
        char *content;
        gsize size;
        expect_that(!file_exists(text("%s-wal", FILES[i])) && !file_exists(text("%s.wal", FILES[i])));
        expect_that(g_file_get_contents(case_path(FILES[i]), &content, &size, NULL));
        store->files[i] = case_own(g_bytes_new_take(content, size), (GDestroyNotify)g_bytes_unref);
    }
    return store;
}

void store_restore(const Store *store)
{
    if (store->server) {
        copy_schema(store, "{t}_saved", "{t}");
        copy_schema(store, "{t}_saved_staging", "{t}_staging");
        return;
    }
    for (size_t i = 0; i < file_count(); i++) {
        gsize size;
        const char *content = g_bytes_get_data(store->files[i], &size);
        remove(case_path(text("%s-wal", FILES[i])));
        remove(case_path(text("%s.wal", FILES[i])));
        remove(case_path(text("%s-shm", FILES[i])));
        remove_file(FILES[i]);
        expect_that(
            g_file_set_contents_full(case_path(FILES[i]), content, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
}
