#include "staging/sources/extract.h"

#include "core/stamp.h"
#include "staging/formats/formats.h"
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

static GPtrArray *needed_columns(Pool *pool, const Step *step)
{
    GPtrArray *needed = step_source_columns(pool, step);
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const GPtrArray *sources = mapping->optional || mapping->otherwise ? mapping_sources(pool, mapping) : NULL;
        for (guint i = 0; sources && i < sources->len; i++)
            if (name_index(needed, sources->pdata[i]) >= 0)
                g_ptr_array_remove_index(needed, (guint)name_index(needed, sources->pdata[i]));
    }
    return needed;
}

static Reader *open_file(const Extract *extract, const SourceFile *file, GError **error)
{
    const Step *step = extract->load->step;
    FileRequest request = {.content = file->content,
                           .files = &file->source->files,
                           .sought = extract->sought,
                           .needed = extract->needed,
                           .is_delivery = source_files_are_deliveries(step, file->source),
                           .takes_others = extract->takes_others,
                           .leaves_out = !step->excepted || step->excepted->len > 0,
                           .stores_others = step->excepted != NULL,
                           .tells_absence = step->changes && step->changes->nulls == NULLS_ABSENT};
    /* Every row must have a place for each name that any row has. */
    if ((file->format == FORMAT_JSON || file->format == FORMAT_XML) && extract->surveyed && extract->takes_others) {
        request.sought = extract->surveyed;
        request.takes_others = FALSE;
    }
    return file_open(&request, file->format, error);
}

static gboolean has_any(const Step *step, const Reader *reader, const GPtrArray *mappings)
{
    g_autoptr(Pool) pool = pool_new();
    FOR_EACH (const Mapping, mapping, mappings) {
        const GPtrArray *sources = mapping_sources(pool, mapping);
        if (step_computing(step, sources->pdata[0]) || name_equal(sources->pdata[0], SOURCE_COLUMN))
            return TRUE;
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
static gint64 first_for_edit(const Extract *extract, const Tap *tap, const Table *table)
{
    const Step *step = extract->load->step;
    const Sql *sql = extract->load->sql;
    const Additions additions = taken_additions(sql->pool, step, tap->source, tap->bookmark.taken, table);
    gint64 first = additions.has_others ? 0 : G_MAXINT64;
    FOR_EACH (const SourceFile, file, tap->files) {
        const GPtrArray *unread = unread_in(extract, file, additions.columns, table);
        g_autoptr(Reader) reader =
            sql_ok(sql) && unread->len > 0 && file->id < first ? open_file(extract, file, sql->error) : NULL;
        while (reader && reader->grows && !has_any(step, reader, unread) && sql_next(sql, reader))
            continue;
        first = reader && has_any(step, reader, unread) ? file->id : first;
    }
    FOR_EACH (const Mapping, mapping, additions.columns)
        if (first == G_MAXINT64 && !was_ever_loaded(table, mapping))
            return 0;
    return first;
}

/* The id from which known files are read again, in every source. Under <present>, a row that was read is not missing,
 * so a run that is repeated has to read what it did the first time. */
static gint64 first_to_read_again(const Extract *extract, const Tap *tap, const Table *table)
{
    const Load *load = extract->load;
    gint64 first = load->extent == EXTENT_NEW      ? G_MAXINT64
                   : load->extent == EXTENT_EDITED ? first_for_edit(extract, tap, table)
                                                   : 0;
    FOR_EACH (const SourceFile, file, tap->files)
        if (file->has_changed || (file->came_tonight && load->step->present))
            first = MIN(first, file->id);
    return first;
}

void extract_add_part(const Extract *extract, Tap *tap, SourceFile *file)
{
    Part *part = POOL_NEW(extract->load->sql->pool, Part, 1);
    *part = (Part){tap, file, NULL};
    tap->part = extract->parts->len;
    g_ptr_array_add(extract->parts, part);
}

static gboolean is_delivery(const Extract *extract, const Part *part)
{
    return source_files_are_deliveries(extract->load->step, part->tap->source);
}

/* Files that are read again keep the order in which they came, from whichever source. */
static void order_deliveries(const Extract *extract)
{
    Pool *pool = extract->load->sql->pool;
    GPtrArray *files = pool_array(pool);
    FOR_EACH (const Part, part, extract->parts)
        if (is_delivery(extract, part))
            g_ptr_array_add(files, part->file);
    g_ptr_array_sort(files, files_by_id);
    guint next = 0;
    FOR_EACH (Part, part, extract->parts) {
        if (!is_delivery(extract, part))
            continue;
        part->file = files->pdata[next++];
        FOR_EACH (Tap, tap, extract->taps)
            part->tap = tap->source == part->file->source ? tap : part->tap;
    }
}

static void list_parts(const Extract *extract, const Table *table)
{
    gint64 again_from = G_MAXINT64;
    FOR_EACH (const Tap, tap, extract->taps) {
        const gint64 first = tap->ledger ? first_to_read_again(extract, tap, table) : G_MAXINT64;
        again_from = MIN(again_from, first);
    }
    FOR_EACH (Tap, tap, extract->taps) {
        const GPtrArray *files = tap->ledger ? ledger_select(tap->ledger, tap->files, again_from) : tap->files;
        for (guint i = 0; i < (files ? files->len : 1); i++)
            extract_add_part(extract, tap, files ? files->pdata[i] : NULL);
    }
    if (extract->load->step->mode != MODE_APPEND)
        order_deliveries(extract);
}

Extract *extract_start(Load *load, const Table *table)
{
    Pool *pool = load->sql->pool;
    const Step *step = load->step;
    const Ledger *ledger = NULL;
    Extract *extract = POOL_NEW(pool, Extract, 1);
    *extract = (Extract){.load = load,
                         .taps = pool_array(pool),
                         .parts = pool_array(pool),
                         .sought = sought_columns(pool, step, table),
                         .needed = needed_columns(pool, step),
                         .takes_others = step->excepted || step->landing_is_read};
    FOR_EACH (const Source, source, step->sources) {
        if (sql_ok(load->sql))
            load->blame = source->place;
        Tap *tap = tap_start(load, source, table, ledger);
        ledger = tap->ledger ? tap->ledger : ledger;
        g_ptr_array_add(extract->taps, tap);
    }
    if (sql_ok(load->sql))
        list_parts(extract, table);
    return extract;
}

Extract *extract_of_parts(const Extract *extract, GPtrArray *parts)
{
    Extract *some = POOL_NEW(extract->load->sql->pool, Extract, 1);
    *some = *extract;
    some->parts = parts;
    return some;
}

void extract_put_off(const Extract *extract, const char *mark)
{
    FOR_EACH (Tap, tap, extract->taps) {
        tap_close(tap);
        if (mark && tap->source->watermark && tap->position.measure)
            tap_start_from(extract->load, tap, mark);
    }
}

gboolean extract_falls_short(const Extract *extract, const Table *table)
{
    const Load *load = extract->load;
    FOR_EACH (const Tap, tap, extract->taps) {
        if (load->extent != EXTENT_NEW || !sql_ok(load->sql) || !tap_falls_short(load, tap, table))
            continue;
        extract_put_off(extract, NULL);
        return TRUE;
    }
    return FALSE;
}

static void free_readback(Extract *extract)
{
    reader_free(extract->reader);
    g_free(extract);
}

Extract *extract_again(const Extract *origin, GPtrArray *headings)
{
    Pool *pool = origin->load->sql->pool;
    Extract *extract = pool_own(pool, g_new(Extract, 1), (GDestroyNotify)free_readback);
    Part *part = POOL_NEW(pool, Part, 1);
    *extract = (Extract){
        .load = origin->load, .taps = origin->taps, .parts = pool_array(pool), .headings = headings, .origin = origin};
    part->tap = origin->taps->pdata[0];
    g_ptr_array_add(extract->parts, part);
    return extract;
}

void extract_finish(const Extract *extract, const Table *table)
{
    FOR_EACH (const Tap, tap, extract->taps)
        if (sql_ok(extract->load->sql))
            tap_finish(extract->load, tap, table);
}

guint extract_parts(const Extract *extract)
{
    return extract->parts->len;
}

Part *extract_part(const Extract *extract, guint part)
{
    return extract->parts->pdata[part];
}

void extract_define_part(Sql *sql)
{
    sql_set_integer(sql, "places", PLACES_PER_PART);
    sql_set(sql, "place_part", "starload_place {divided_by} {places}");
}

const Part *extract_part_at(const Extract *extract, gint64 place)
{
    const GPtrArray *parts = (extract->origin ? extract->origin : extract)->parts;
    return place > 0 && place / PLACES_PER_PART < parts->len ? parts->pdata[place / PLACES_PER_PART] : NULL;
}

gboolean extract_ends_delivery(const Extract *extract, guint part)
{
    const Part *own = extract_part(extract, part);
    return part + 1 == extract_parts(extract) || extract_part(extract, part + 1)->tap != own->tap ||
           is_delivery(extract, own);
}

gboolean extract_lacks(const Extract *extract, guint part, const char *column)
{
    const int index = heading_index(extract->headings, column);
    const GArray *has = extract_part(extract, part)->has_heading;
    return index < 0 || (has && ((guint)index >= has->len || !g_array_index(has, guint8, index)));
}

gboolean extract_is_in_warehouse(const Extract *extract)
{
    return extract->origin ? extract->query != NULL : step_has_source_of(extract->load->step, SOURCE_SQL);
}

gboolean extract_is_recaptured(const Extract *extract)
{
    FOR_EACH (const Tap, tap, extract->taps)
        if (tap->recapture.is_due)
            return TRUE;
    return FALSE;
}

static Reader *open_again(Extract *extract, GError **error)
{
    Reader *reader = extract->query ? warehouse_query(extract->load->sql->warehouse, extract->query, error)
                                    : g_steal_pointer(&extract->reader);
    if (reader)
        reader->headings = extract->headings;
    return reader;
}

Reader *extract_open(Extract *extract, guint part, GError **error)
{
    const SourceFile *file = extract_part(extract, part)->file;
    Tap *tap = extract_part(extract, part)->tap;
    if (extract->origin)
        return open_again(extract, error);
    if (file)
        return open_file(extract, file, error);
    if (tap->odbc)
        return tap->opened ? g_steal_pointer(&tap->opened) : odbc_query(tap->odbc, tap->query, error);
    return warehouse_query(extract->load->sql->warehouse, tap->query, error);
}

gboolean extract_check_part(const Extract *extract, guint part, GError **error)
{
    const SourceFile *file = extract_part(extract, part)->file;
    file = file && file->archive ? file->archive : file;
    return !file || file->is_remote || stamp_holds(file->path, file->stamp) ||
           FAIL_AS(error, ERROR_PASSING,
                   "%s changed while it was being read; run again when it is whole, and have its writer use another "
                   "name until then",
                   file->shown);
}

const char *extract_part_name(const Extract *extract, guint part)
{
    const Part *own = extract_part(extract, part);
    return own->file ? own->file->shown : own->tap->source->name ? own->tap->source->name : "the query";
}

const char *extract_place(const Extract *extract, Pool *pool, gint64 place)
{
    const Part *part = extract_part_at(extract, place);
    const gint64 line = place % PLACES_PER_PART;
    if (!part)
        return "a row added by <cleanse>";
    if (part->file)
        return pool_printf(pool, "%s:%" G_GINT64_FORMAT, part->file->shown, line);
    if (extract->taps->len > 1)
        return pool_printf(pool, "row %" G_GINT64_FORMAT " of %s", line, part->tap->source->name);
    return pool_printf(pool, "row %" G_GINT64_FORMAT, line);
}
