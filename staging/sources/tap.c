#include "staging/sources/tap.h"
#include "staging/sources/connection.h"
#include "staging/sources/taken.h"

static void start_files(const Load *load, Tap *tap, const Table *table, const Ledger *before)
{
    if (source_has_ledger(load->step, tap->source)) {
        tap->bookmark = bookmark_read(load, tap->source, table, NULL);
        tap->ledger = ledger_read(load, tap->source, table, before);
    }
    tap->files = files_list(load, tap->source, tap->ledger);
    if (tap->ledger)
        ledger_look_up(tap->ledger, tap->files);
}

static void compose_query(const Load *load, Tap *tap)
{
    tap->query = watermark_filter(load, tap->source, &tap->bookmark, tap->odbc);
    if (!tap->odbc)
        tap->query = warehouse_redirect(load->sql->warehouse, load->sql->pool, tap->query, load->sql->error);
}

static void start_query(const Load *load, Tap *tap, const Table *table)
{
    if (tap->source->watermark)
        tap->bookmark = bookmark_read(load, tap->source, table, tap->source->watermark);
    tap->marks = marks_start(tap->source);
    compose_query(load, tap);
}

void tap_close(Tap *tap)
{
    g_clear_pointer(&tap->opened, reader_free);
}

static void free_tap(Tap *tap)
{
    tap_close(tap);
    g_free(tap);
}

Tap *tap_start(const Load *load, const Source *source, const Table *table, const Ledger *before)
{
    const Sql *sql = load->sql;
    Odbc *odbc = source->connection && sql_ok(sql) ? connection_open(sql->pool, source->connection, sql->error) : NULL;
    Tap *tap = pool_own(sql->pool, g_new0(Tap, 1), (GDestroyNotify)free_tap);
    tap->source = source;
    tap->odbc = odbc;
    if (!sql_ok(sql))
        return tap;
    if (source->kind == SOURCE_FILES)
        start_files(load, tap, table, before);
    else if (source->kind == SOURCE_FEED)
        tap->query = feed_query(load, source, odbc, table, &tap->bookmark, &tap->position, &tap->recapture);
    else
        start_query(load, tap, table);
    if (odbc && sql_ok(sql))
        tap->opened = odbc_query(odbc, tap->query, sql->error);
    return tap;
}

void tap_start_from(const Load *load, Tap *tap, const char *mark)
{
    tap->bookmark.measure = tap->position.measure;
    tap->bookmark.reached = mark;
    compose_query(load, tap);
}

static gboolean can_read_again(const Step *step, const Tap *tap)
{
    return source_files_are_deliveries(step, tap->source) && step->mode != MODE_APPEND;
}

gboolean tap_falls_short(const Load *load, const Tap *tap, const Table *table)
{
    if (tap->ledger ? !can_read_again(load->step, tap) || ledger_is_empty(tap->ledger) : !tap->bookmark.reached)
        return FALSE;
    const Additions additions = taken_additions(load->sql->pool, load->step, tap->source, tap->bookmark.taken, table);
    return additions.columns->len > 0 || additions.has_others;
}

void tap_finish(const Load *load, const Tap *tap, const Table *table)
{
    Bookmark after = tap->position;
    if (tap->ledger)
        ledger_save(tap->ledger, table);
    if (tap->source->watermark)
        after.reached = watermark_raise(load, tap->source, &tap->bookmark, &tap->marks);
    if (can_read_again(load->step, tap) || tap->source->watermark || tap->source->kind == SOURCE_FEED)
        bookmark_save(load, tap->source, table, &tap->bookmark, after);
}
