#include "staging/sources/extract.h"

#include "core/stamp.h"
#include "staging/formats/formats.h"
#include "staging/sources/connection.h"
#include "staging/sources/taken.h"

static GPtrArray *sought_columns(Pool *pool, const Step *step, const Table *table)
{
    GPtrArray *sought = step_source_columns(pool, step);
    if (step->excepted && table)
        FOR_EACH (const Column, column, table->columns)
            if (column->role == ROLE_VALUE && !column->retired && !column->dimension &&
                !step_mapping(step, column->name) && name_index(sought, column->name) < 0)
                array_add(sought, column->name);
    return sought;
}

static void drop_reader(Extract *extract)
{
    reader_free(extract->opened);
    g_free(extract);
}

static Reader *open_file(const Extract *extract, const SourceFile *file, GError **error)
{
    const Step *step = extract->load->step;
    FileRequest request = {.path = file->path,
                           .shown = file->shown,
                           .files = &step->source.files,
                           .sought = extract->sought,
                           .takes_others = extract->takes_others,
                           .leaves_out = !step->excepted || step->excepted->len > 0,
                           .stores_others = step->excepted != NULL,
                           .tells_absence = step->changes && step->changes->nulls == NULLS_ABSENT};
    /* Every row must have a place for each name that any row has. */
    if (file->format == FORMAT_JSON && extract->surveyed && extract->takes_others) {
        request.sought = extract->surveyed;
        request.takes_others = FALSE;
    }
    return file_open(&request, file->format, error);
}

static gboolean has_any(const Reader *reader, const GPtrArray *mappings)
{
    g_autoptr(Pool) pool = pool_new();
    FOR_EACH (const Mapping, mapping, mappings) {
        const GPtrArray *sources = mapping_sources(pool, mapping);
        for (guint i = 0; i < sources->len; i += mapping->from->len) {
            const int index = heading_index(reader->headings, sources->pdata[i]);
            if (index >= 0 && !((const Heading *)reader->headings->pdata[index])->unseen)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean was_ever_loaded(const Table *table, const Mapping *mapping)
{
    const Column *stored = table_find(table, mapping->column->name);
    return stored && !stored->is_undone;
}

/* A column that comes back was read from the files before it left. */
static GPtrArray *unread_in(const Extract *extract, const SourceFile *file, const GPtrArray *added, const Table *table)
{
    GPtrArray *unread = pool_array(extract->load->sql->pool);
    FOR_EACH (const Mapping, mapping, added) {
        if (!was_ever_loaded(table, mapping) || !file->loaded_by ||
            file->loaded_by >= table_find(table, mapping->column->name)->retired_run)
            array_add(unread, mapping);
    }
    return unread;
}

/* The id from which files are read again for an edit: the first with a column that has not been read from it. If no
 * file has a new column, all are read, to say so. */
static gint64 first_for_edit(const Extract *extract, const Table *table)
{
    const Sql *sql = extract->load->sql;
    const Additions additions = taken_additions(sql->pool, extract->load->step, extract->bookmark.taken, table);
    gint64 first = additions.has_others ? 0 : G_MAXINT64;
    FOR_EACH (const SourceFile, file, extract->files) {
        const GPtrArray *unread = unread_in(extract, file, additions.columns, table);
        g_autoptr(Reader) reader =
            sql_ok(sql) && unread->len > 0 && file->id < first ? open_file(extract, file, sql->error) : NULL;
        while (reader && reader->grows && !has_any(reader, unread) && sql_next(sql, reader))
            continue;
        first = reader && has_any(reader, unread) ? file->id : first;
    }
    FOR_EACH (const Mapping, mapping, additions.columns)
        if (first == G_MAXINT64 && !was_ever_loaded(table, mapping))
            return 0;
    return first;
}

static void start_files(Extract *extract, const Table *table)
{
    Load *load = extract->load;
    extract->files = files_list(load);
    if (!step_has_ledger(load->step))
        return;
    extract->bookmark = bookmark_read(load, table, NULL);
    extract->ledger = ledger_read(load, table);
    ledger_look_up(extract->ledger, extract->files);
    extract->files = ledger_select(extract->ledger, extract->files,
                                   load->extent == EXTENT_NEW      ? G_MAXINT64
                                   : load->extent == EXTENT_EDITED ? first_for_edit(extract, table)
                                                                   : 0);
}

static void compose_query(Extract *extract)
{
    const Load *load = extract->load;
    extract->query = watermark_filter(load, &extract->bookmark, extract->odbc);
    if (!extract->odbc)
        extract->query = warehouse_redirect(load->sql->warehouse, load->sql->pool, extract->query, load->sql->error);
}

static void start_query(Extract *extract, const Table *table)
{
    const Load *load = extract->load;
    if (load->step->source.watermark)
        extract->bookmark = bookmark_read(load, table, load->step->source.watermark);
    extract->marks = marks_start(load);
    compose_query(extract);
}

void extract_put_off(Extract *extract, const char *mark)
{
    const int index = mark ? heading_index(extract->headings, extract->load->step->source.watermark) : -1;
    g_clear_pointer(&extract->opened, reader_free);
    if (index < 0)
        return;
    extract->bookmark.measure = ((const Heading *)extract->headings->pdata[index])->name;
    extract->bookmark.reached = mark;
    compose_query(extract);
}

Extract *extract_start(Load *load, const Table *table)
{
    const Sql *sql = load->sql;
    const Source *source = &load->step->source;
    Odbc *odbc = source->connection && sql_ok(sql) ? connection_open(sql->pool, source->connection, sql->error) : NULL;
    Extract *extract = pool_own(sql->pool, g_new0(Extract, 1), (GDestroyNotify)drop_reader);
    extract->load = load;
    extract->odbc = odbc;
    extract->sought = sought_columns(sql->pool, load->step, table);
    extract->takes_others = load->step->excepted || load->step->cleanses->len > 0 || load->step->landing_is_read;
    if (!sql_ok(sql))
        return extract;
    if (source->kind == SOURCE_FILES)
        start_files(extract, table);
    else if (source->kind == SOURCE_FEED)
        extract->query = feed_query(load, odbc, table, &extract->bookmark, &extract->position, &extract->recapture);
    else
        start_query(extract, table);
    if (odbc && sql_ok(sql))
        extract->opened = odbc_query(odbc, extract->query, sql->error);
    return extract;
}

static gboolean can_read_again(const Step *step)
{
    return step_files_are_deliveries(step) && step->mode != MODE_APPEND;
}

gboolean extract_falls_short(Extract *extract, const Table *table)
{
    const Load *load = extract->load;
    const gboolean has_passed_rows = extract->ledger ? can_read_again(load->step) && !ledger_is_empty(extract->ledger)
                                                     : extract->bookmark.reached != NULL;
    if (load->extent != EXTENT_NEW || !has_passed_rows || !sql_ok(load->sql))
        return FALSE;
    const Additions additions = taken_additions(load->sql->pool, load->step, extract->bookmark.taken, table);
    if (additions.columns->len == 0 && !additions.has_others)
        return FALSE;
    g_clear_pointer(&extract->opened, reader_free);
    return TRUE;
}

Extract *extract_again(const Extract *origin, const char *query, GPtrArray *headings)
{
    Extract *extract = POOL_NEW(origin->load->sql->pool, Extract, 1);
    *extract = (Extract){.load = origin->load, .query = query, .headings = headings, .origin = origin};
    return extract;
}

void extract_finish(const Extract *extract, const Table *table)
{
    Load *load = extract->load;
    if (!sql_ok(load->sql))
        return;
    if (extract->ledger)
        ledger_save(extract->ledger, table);
    if (can_read_again(load->step)) {
        bookmark_save(load, table, &extract->bookmark, NULL, NULL);
    } else if (load->step->source.watermark) {
        const Heading *heading =
            extract->headings->pdata[heading_index(extract->headings, load->step->source.watermark)];
        bookmark_save(load, table, &extract->bookmark, heading->name,
                      watermark_raise(load, &extract->bookmark, &extract->marks));
    } else if (load->step->source.kind == SOURCE_FEED) {
        bookmark_save(load, table, &extract->bookmark, extract->position.measure, extract->position.reached);
    }
}

guint extract_parts(const Extract *extract)
{
    return extract->files ? extract->files->len : 1;
}

gboolean extract_lacks(const Extract *extract, guint part, const char *column)
{
    const int index = heading_index(extract->headings, column);
    const GArray *has = extract->files ? ((const SourceFile *)extract->files->pdata[part])->has_heading : NULL;
    return index < 0 || (has && ((guint)index >= has->len || !g_array_index(has, guint8, index)));
}

gboolean extract_is_in_warehouse(const Extract *extract)
{
    return !extract->files && !extract->odbc;
}

Reader *extract_open(Extract *extract, guint part, GError **error)
{
    if (extract->files)
        return open_file(extract, extract->files->pdata[part], error);
    if (extract->odbc)
        return extract->opened ? g_steal_pointer(&extract->opened) : odbc_query(extract->odbc, extract->query, error);
    Reader *reader = warehouse_query(extract->load->sql->warehouse, extract->query, error);
    if (reader && extract->origin) {
        reader->headings = extract->headings;
        reader->numbers = extract->origin->numbers;
    }
    return reader;
}

gboolean extract_check_part(const Extract *extract, guint part, GError **error)
{
    const SourceFile *file = extract->files ? extract->files->pdata[part] : NULL;
    return !file || stamp_holds(file->path, file->stamp) ||
           FAIL_AS(error, ERROR_PASSING,
                   "%s changed while it was being read; run again when it is whole, and have its writer use another "
                   "name until then",
                   file->shown);
}

const char *extract_part_name(const Extract *extract, guint part)
{
    return extract->files ? ((const SourceFile *)extract->files->pdata[part])->shown : "the query";
}

const char *extract_place(const Extract *extract, Pool *pool, gint64 place)
{
    const Extract *source = extract->origin ? extract->origin : extract;
    const gint64 part = place / PLACES_PER_PART, line = place % PLACES_PER_PART;
    if (place <= 0 || part >= extract_parts(source))
        return "a row added by <cleanse>";
    if (!source->files)
        return pool_printf(pool, "row %" G_GINT64_FORMAT, line);
    return pool_printf(pool, "%s:%" G_GINT64_FORMAT, extract_part_name(source, (guint)part), line);
}
