/* Before a step first writes a table, the lock's row gets a note of how to undo that. Clearing the notes is the
 * commit. Undoing can be repeated, so it too may be cut short. */
#include "core/json.h"
#include "warehouse/state/state.h"
#include "warehouse/trino/trino.h"

#include <string.h>

enum { KILL_ROUNDS = 120 };
static const double SECONDS_BETWEEN_ROUNDS = 0.5;
static const char SET_ASIDE[] = "starload_dropped_";

typedef struct {
    const char *table; /* its bare name */
    gboolean is_new;
    const char *snapshot;
    gint64 columns;        /* how many it had, if the step alters it; else 0 */
    const char *set_aside; /* the name that it waits under, if the step drops it */

    gboolean is_view;
    const char *definition; /* the statement that makes it again, unless it is new */

    /* A note with a new name tells of nothing else. */
    const char *new_name, *column; /* the latter is NULL if the table itself is renamed */
} Note;

static const char *full_name(const Trino *trino, Pool *pool, const char *table, const char *suffix)
{
    return warehouse_lasting_name(&trino->base, pool, pool_printf(pool, "%s%s", table, suffix));
}

static GPtrArray *query(Trino *trino, const char *sql, GError **error)
{
    return trino_client_rows(trino->janitor, trino->base.pool, sql, error);
}

static GPtrArray *existing_tables(Trino *trino, GError **error)
{
    Pool *pool = trino->base.pool;
    const GPtrArray *rows = query(trino, pool_printf(pool, "SHOW TABLES FROM %s", trino->base.main_schema), error);
    return rows ? sql_first_values(pool, rows) : pool_array(pool);
}

/* Rows of a note's position and its table's present snapshot. */
static GPtrArray *read_snapshots(Trino *trino, const GPtrArray *notes, GError **error)
{
    Pool *pool = trino->base.pool;
    GPtrArray *parts = pool_array(pool);
    for (guint i = 0; i < notes->len; i++)
        array_add(parts, pool_printf(pool, "SELECT %u, snapshot_id FROM %s WHERE name = 'main'", i,
                                     full_name(trino, pool, ((const Note *)notes->pdata[i])->table, "$refs")));
    const GPtrArray *rows = parts->len ? query(trino, text_join(pool, parts, "\nUNION ALL "), error) : parts;
    if (rows && rows->len != notes->len)
        error_set(error, ERROR_FAILED,
                  "the table %s has no snapshot to go back to; insert a row into it and delete that again",
                  ((const Note *)notes->pdata[0])->table);
    return *error ? NULL : (GPtrArray *)rows;
}

static Note *find_note(const Trino *trino, const char *table)
{
    FOR_EACH (Note, note, trino->journal)
        if (name_equal(note->table, table) && !note->new_name)
            return note;
    return NULL;
}

static Note *add_note(Trino *trino, const char *table)
{
    Note *note = POOL_NEW(trino->base.pool, Note, 1);
    note->table = pool_take(trino->base.pool, g_utf8_strdown(table, -1));
    g_ptr_array_add(trino->journal, note);
    return note;
}

static gboolean store(Trino *trino, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    yajl_gen writer = json_writer(pool);
    yajl_gen_array_open(writer);
    FOR_EACH (const Note, note, trino->journal) {
        yajl_gen_map_open(writer);
        json_put_text(writer, "table", note->table);
        json_put_integer(writer, "is_new", note->is_new);
        json_put_text(writer, "snapshot", note->snapshot);
        json_put_integer(writer, "columns", note->columns);
        json_put_text(writer, "set_aside", note->set_aside);
        json_put_integer(writer, "is_view", note->is_view);
        json_put_text(writer, "definition", note->definition);
        json_put_text(writer, "new_name", note->new_name);
        json_put_text(writer, "column", note->column);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
    trino->has_journal_stored = TRUE;
    return trino_lock_store(trino->lock, json_written(writer), error);
}

/* The state tables are noted with the first table, as every step writes some and each note costs a statement. Those
 * that are missing are about to be made. */
static void note_state(Trino *trino, GError **error)
{
    if (find_note(trino, state_table(trino->base.pool, STATE_TABLES)->name))
        return;
    const GPtrArray *existing = trino->has_state ? NULL : existing_tables(trino, error);
    gboolean is_whole = TRUE;
    for (State state = 0; state < STATE_COUNT && !*error; state++) {
        const char *name = state_table(trino->base.pool, state)->name;
        const gboolean is_new = existing && name_index(existing, name) < 0;
        if (is_new || (state != STATE_FORMAT && state != STATE_RUNS && state != STATE_UNDONE))
            add_note(trino, name)->is_new = is_new;
        is_whole &= !is_new;
    }
    trino->has_state = is_whole && !*error;
}

static gboolean note_snapshots(Trino *trino, const Table *table, GError **error)
{
    GPtrArray *fresh = pool_array(trino->base.pool);
    FOR_EACH (Note, note, trino->journal)
        if (!note->is_new && !note->snapshot && !note->set_aside && !note->new_name && !note->is_view)
            g_ptr_array_add(fresh, note);
    const GPtrArray *rows = read_snapshots(trino, fresh, error);
    for (guint i = 0; rows && i < rows->len; i++)
        ((Note *)fresh->pdata[text_integer(((SqlRow *)rows->pdata[i])[0])])->snapshot = ((SqlRow *)rows->pdata[i])[1];
    if (*error)
        g_prefix_error(error, "%s must be an Iceberg table: ", table->name);
    return !*error;
}

static GPtrArray *read_columns(Trino *trino, const char *table, GError **error)
{
    return query(trino,
                 pool_printf(trino->base.pool, "SHOW COLUMNS FROM %s", full_name(trino, trino->base.pool, table, "")),
                 error);
}

static gboolean rename_table(Trino *trino, const char *from, const char *to, GError **error)
{
    Pool *pool = trino->base.pool;
    return query(trino,
                 pool_printf(pool, "ALTER TABLE %s RENAME TO %s", full_name(trino, pool, from, ""),
                             full_name(trino, pool, to, "")),
                 error) != NULL;
}

/* A dropped table cannot be brought back, so until the commit it is only renamed. */
static gboolean admit_drop(Trino *trino, const char *name, GError **error)
{
    Pool *pool = trino->base.pool;
    Note *note = find_note(trino, name);
    if (note && (note->is_new || note->set_aside))
        return TRUE;
    if (!note && name_index(existing_tables(trino, error), name) < 0)
        return FALSE;
    note = note ? note : add_note(trino, name);
    note->set_aside = pool_printf(pool, "%s%08x", SET_ASIDE, g_random_int());
    if (store(trino, error))
        rename_table(trino, name, note->set_aside, error);
    return FALSE;
}

static gboolean admit_view(Trino *trino, const char *name, GError **error)
{
    Pool *pool = trino->base.pool;
    if (find_note(trino, name))
        return TRUE;
    const GPtrArray *rows =
        name_index(existing_tables(trino, error), name) >= 0
            ? query(trino, pool_printf(pool, "SHOW CREATE VIEW %s", full_name(trino, pool, name, "")), error)
            : NULL;
    if (*error)
        return FALSE;
    Note *note = add_note(trino, name);
    note->is_view = TRUE;
    note->definition =
        rows ? pool_printf(pool, "CREATE OR REPLACE%s", *(SqlRow *)rows->pdata[0] + strlen("CREATE")) : NULL;
    return store(trino, error);
}

static gboolean admit_in_step(Trino *trino, const Table *table, Write write, GError **error)
{
    const char *name = pool_take(trino->base.pool, g_utf8_strdown(table->name, -1));
    if (table->kind == TABLE_VIEW)
        return admit_view(trino, name, error);
    if (write == WRITE_DROP)
        return admit_drop(trino, name, error);
    Note *note = find_note(trino, name);
    if (note && (note->is_new || note->set_aside || write != WRITE_COLUMNS || note->columns))
        return TRUE;
    note_state(trino, error);
    if (!(note = find_note(trino, name))) {
        note = add_note(trino, name);
        note->is_new = write == WRITE_CREATE;
    }
    FOR_EACH (const char, expected, trino->expected)
        if (!find_note(trino, expected))
            add_note(trino, expected);
    const GPtrArray *columns = write == WRITE_COLUMNS && !*error ? read_columns(trino, name, error) : NULL;
    note->columns = columns ? columns->len : 0;
    return !*error && note_snapshots(trino, table, error) && store(trino, error);
}

gboolean trino_admit(Warehouse *warehouse, const Table *table, Write write, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    if (table->kind == TABLE_STAGE || table->kind == TABLE_LANDING)
        return TRUE;
    if (warehouse->options.access == ACCESS_TRIAL)
        return trino_trial_admit(trino, table, write, error);
    return trino_lock_check(trino->lock, error) && (!trino->journal || admit_in_step(trino, table, write, error));
}

void trino_expect(Warehouse *warehouse, const Table *table)
{
    array_add(((Trino *)warehouse)->expected, pool_take(warehouse->pool, g_utf8_strdown(table->name, -1)));
}

gboolean trino_admit_renaming(Warehouse *warehouse, const Renaming *renaming, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    Pool *pool = warehouse->pool;
    if (warehouse->options.access == ACCESS_TRIAL)
        return trino_trial_admit_renaming(trino, renaming, error);
    Note *note = add_note(trino, renaming->table->name);
    note->new_name = pool_take(pool, g_utf8_strdown(renaming->name, -1));
    note->column = renaming->column ? pool_take(pool, g_utf8_strdown(renaming->column, -1)) : NULL;
    return trino_lock_check(trino->lock, error) && store(trino, error);
}

gboolean trino_begin(Warehouse *warehouse, G_GNUC_UNUSED GError **error)
{
    ((Trino *)warehouse)->journal = pool_array(warehouse->pool);
    ((Trino *)warehouse)->expected = pool_array(warehouse->pool);
    return TRUE;
}

static gboolean clear(Trino *trino, GError **error)
{
    if (trino->has_journal_stored && !trino_lock_store(trino->lock, NULL, error))
        return FALSE;
    trino->has_journal_stored = FALSE;
    return TRUE;
}

static gboolean drop(Trino *trino, const char *table, GError **error)
{
    return query(
               trino,
               pool_printf(trino->base.pool, "DROP TABLE IF EXISTS %s", full_name(trino, trino->base.pool, table, "")),
               error) != NULL;
}

gboolean trino_commit(Warehouse *warehouse, GError **error)
{
    Trino *trino = (Trino *)warehouse;
    if (!clear(trino, error))
        return FALSE;
    FOR_EACH (const Note, note, trino->journal)
        if (note->set_aside)
            drop(trino, note->set_aside, NULL);
    trino->journal = NULL;
    return TRUE;
}

/* A statement can commit after its client has gone, so none may be left running when undoing begins. */
static gboolean stop_statements(Trino *trino, GError **error)
{
    Pool *pool = trino->base.pool;
    const char *running = pool_printf(pool,
                                      "SELECT query_id FROM system.runtime.queries\n"
                                      "WHERE state NOT IN ('FINISHED', 'FAILED') AND starts_with(query, '%s')\n"
                                      "  AND NOT starts_with(query, '%s')",
                                      trino->mark, trino->janitor_address.tag);
    for (int round = 0; round < KILL_ROUNDS; round++) {
        const GPtrArray *rows = query(trino, running, error);
        if (!rows || rows->len == 0)
            return rows != NULL;
        /* Each first gets a moment to end, in case it is committing. The call fails for one that has just ended. */
        FOR_EACH (SqlRow, row, rows)
            if (round > 0)
                query(trino,
                      pool_printf(pool, "CALL system.runtime.kill_query(%s, 'its starload run has ended')",
                                  text_quote(pool, row[0], '\'')),
                      NULL);
        g_usleep((gulong)(SECONDS_BETWEEN_ROUNDS * G_USEC_PER_SEC));
    }
    return FAIL_AS(error, ERROR_PASSING,
                   "statements of an earlier run are still running in Trino; end them, and run again");
}

static gboolean restore_shape(Trino *trino, const Note *note, const GPtrArray *existing, GError **error)
{
    Pool *pool = trino->base.pool;
    const char *name = full_name(trino, pool, note->table, "");
    if (note->is_new)
        return drop(trino, note->table, error);
    if (name_index(existing, note->set_aside) >= 0 &&
        (!drop(trino, note->table, error) || !rename_table(trino, note->set_aside, note->table, error)))
        return FALSE;
    const GPtrArray *columns = note->columns ? read_columns(trino, note->table, error) : NULL;
    for (guint i = (guint)note->columns; columns && i < columns->len && !*error; i++)
        query(trino,
              pool_printf(pool, "ALTER TABLE %s DROP COLUMN %s", name,
                          text_quote(pool, *(SqlRow *)columns->pdata[i], '"')),
              error);
    return !*error;
}

/* Newer versions have this as a table procedure, and the oldest only as a procedure of the catalog. */
static gboolean restore_rows(Trino *trino, const Note *note, GError **error)
{
    Pool *pool = trino->base.pool;
    return query(trino,
                 pool_printf(pool, "CALL system.rollback_to_snapshot(%s, %s, BIGINT '%s')",
                             text_quote(pool, trino->address.schema, '\''), text_quote(pool, note->table, '\''),
                             note->snapshot),
                 NULL) ||
           query(trino,
                 pool_printf(pool, "ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)",
                             full_name(trino, pool, note->table, ""), note->snapshot),
                 error);
}

static void restore_name(Trino *trino, const Note *note, GError **error)
{
    Pool *pool = trino->base.pool;
    const GPtrArray *existing = existing_tables(trino, error);
    if (!note->column && name_index(existing, note->new_name) >= 0 && name_index(existing, note->table) < 0)
        rename_table(trino, note->new_name, note->table, error);
    const GPtrArray *rows =
        note->column && name_index(existing, note->table) >= 0 ? read_columns(trino, note->table, error) : NULL;
    const GPtrArray *columns = rows ? sql_first_values(pool, rows) : NULL;
    if (name_index(columns, note->new_name) >= 0 && name_index(columns, note->column) < 0)
        query(trino,
              pool_printf(pool, "ALTER TABLE %s RENAME COLUMN %s TO %s", full_name(trino, pool, note->table, ""),
                          text_quote(pool, note->new_name, '"'), text_quote(pool, note->column, '"')),
              error);
}

/* One that did not work before the step cannot be made again, and must not hold up the recovery. */
static void restore_view(Trino *trino, const Note *note, GError **error)
{
    Pool *pool = trino->base.pool;
    query(trino,
          note->definition ? note->definition
                           : pool_printf(pool, "DROP VIEW IF EXISTS %s", full_name(trino, pool, note->table, "")),
          error);
    if (note->definition && error_is(*error, ERROR_FAILED))
        g_clear_error(error);
}

/* Names go back after the rest, as the other notes have the new ones; and then the views, which need the old. */
static gboolean undo(Trino *trino, yajl_val journal, GError **error)
{
    Pool *pool = trino->base.pool;
    const GPtrArray *existing = existing_tables(trino, error);
    GPtrArray *written = pool_array(pool), *renamed = pool_array(pool), *views = pool_array(pool);
    for (size_t i = 0; i < json_length(journal) && !*error; i++) {
        yajl_val item = journal->u.array.values[i];
        Note *note = POOL_NEW(pool, Note, 1);
        *note =
            (Note){json_text(item, "table"),      json_integer(item, "is_new") != 0, json_text(item, "snapshot"),
                   json_integer(item, "columns"), json_text(item, "set_aside"),      json_integer(item, "is_view") != 0,
                   json_text(item, "definition"), json_text(item, "new_name"),       json_text(item, "column")};
        const gboolean is_there = name_index(existing, note->table) >= 0 || name_index(existing, note->set_aside) >= 0;
        if (note->is_view)
            g_ptr_array_add(views, note);
        else if (note->new_name)
            g_ptr_array_insert(renamed, 0, note);
        else if (is_there && restore_shape(trino, note, existing, error) && note->snapshot)
            g_ptr_array_add(written, note);
    }
    const GPtrArray *rows = *error ? NULL : read_snapshots(trino, written, error);
    for (guint i = 0; rows && i < rows->len && !*error; i++) {
        SqlRow *row = rows->pdata[i];
        const Note *note = written->pdata[text_integer(row[0])];
        if (strcmp(row[1], note->snapshot) != 0)
            restore_rows(trino, note, error);
    }
    FOR_EACH (const Note, note, renamed)
        if (!*error)
            restore_name(trino, note, error);
    /* Views were noted from the bottom up where they were written, and from the top down where they were dropped. */
    for (guint i = 0; i < 2 * views->len && !*error; i++)
        restore_view(trino, views->pdata[i < views->len ? i : 2 * views->len - 1 - i], error);
    if (*error || !clear(trino, error))
        return FALSE;
    FOR_EACH (const char, name, existing)
        if (g_str_has_prefix(name, SET_ASIDE))
            drop(trino, name, NULL);
    return TRUE;
}

gboolean trino_recover(Trino *trino, GError **error)
{
    trino->journal = NULL;
    trino->has_journal_stored = TRUE;
    const char *journal = stop_statements(trino, error) ? trino_lock_journal(trino->lock, error) : NULL;
    trino->has_journal_stored = *error || journal;
    return !*error && undo(trino, json_parse(trino->base.pool, journal ? journal : "[]"), error);
}
