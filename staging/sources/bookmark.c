#include "staging/sources/bookmark.h"

#include "staging/sources/taken.h"
#include "warehouse/writes/merge.h"

#define SOURCE_OF_FILES "files of "

/* A source in the job's own folder is stored with that folder and the job's name. */
static const char *stored_unnamed(const Load *load, const Source *source)
{
    if (source->kind == SOURCE_FILES)
        return pool_printf(load->sql->pool, SOURCE_OF_FILES "%s", load->job->name);
    return source->folder
               ? pool_printf(load->sql->pool, "%s\n%s\n%s", source->identity, load->job->name, source->folder)
               : source->identity;
}

/* One with a name is the same source for as long as that and its column stay. */
static const char *stored_source(const Load *load, const Source *source)
{
    Pool *pool = load->sql->pool;
    if (!source->name)
        return stored_unnamed(load, source);
    const char *place = source->kind == SOURCE_FILES ? stored_unnamed(load, source)
                        : source->watermark          ? pool_printf(pool, "watermark %s", source->watermark)
                                                     : pool_printf(pool, "feed of %s", source->captured);
    return pool_take(pool, g_ascii_strdown(pool_printf(pool, "%s\nnamed %s", place, source->name), -1));
}

/* A job may be moved or renamed. Another job in another folder has another database there. */
static gboolean is_moved(const Load *load, const Source *source, const Bookmark *bookmark)
{
    g_auto(GStrv) parts = g_strsplit(bookmark->source, "\n", 3);
    return source->folder && g_strv_length(parts) == 3 && g_str_equal(parts[0], source->identity) &&
           (g_str_equal(parts[1], load->job->name) || g_str_equal(parts[2], source->folder));
}

/* Format 1 does not tell which of several sources it has read. */
static gboolean is_inherited(const Load *load, const Bookmark *bookmark, const char *measure)
{
    return step_only_source(load->step) && name_equal(bookmark->measure, measure) &&
           (g_str_equal(bookmark->source, SOURCE_OF_ANY_JOB) ||
            g_str_equal(bookmark->source, pool_printf(load->sql->pool, SOURCE_OF_JOB "%s", load->job->name)));
}

Bookmark bookmark_read(const Load *load, const Source *source, const Table *table, const char *measure)
{
    Bookmark found = {0};
    if (!table)
        return found;
    Sql *sql = sql_scope(load->sql);
    sql_set_integer(sql, "id", table->id);
    const GPtrArray *rows =
        sql_rows(sql, "SELECT source, measure, reached, taken FROM {starload_sources} WHERE table_id = {id}");
    gboolean has_others = FALSE;
    FOR_EACH (SqlRow, row, rows) {
        const Bookmark bookmark = {row[0], row[1], row[2], row[3]};
        if (g_str_equal(bookmark.source, stored_source(load, source)))
            return bookmark;
        if (g_str_equal(bookmark.source, stored_unnamed(load, source)))
            found = bookmark;
        if (source->kind == SOURCE_FILES || g_str_has_prefix(bookmark.source, SOURCE_OF_FILES))
            continue;
        has_others = TRUE;
        if (is_moved(load, source, &bookmark) || is_inherited(load, &bookmark, measure))
            found = bookmark;
    }
    if (has_others && !found.source && load->extent == EXTENT_NEW)
        LOAD_WARN(load, "the table has no %s, so %s is read from the start",
                  !source->watermark ? "position in this connection's feed"
                  : source->name     ? "watermark for this name and column"
                                     : "watermark for this connection, query and column",
                  source->name ? source->name : "this source");
    return found;
}

void bookmark_save(const Load *load, const Source *source, const Table *table, const Bookmark *before, Bookmark after)
{
    const char *measure = after.measure, *reached = after.reached;
    Sql *sql = sql_scope(load->sql);
    Table *state = state_of(sql->pool, table, STATE_SOURCES);
    const gboolean is_own = g_strcmp0(before->source, stored_source(load, source)) == 0;
    const char *taken = taken_describe(sql->pool, load->step, source);
    if (reached)
        array_add(load->reached,
                  load->step->sources->len > 1 ? pool_printf(sql->pool, "%s: %s", source->name, reached) : reached);
    if (is_own && g_strcmp0(before->measure, measure) == 0 && g_strcmp0(before->reached, reached) == 0 &&
        g_strcmp0(before->taken, taken) == 0)
        return;
    sql_set_integer(sql, "id", table->id);
    sql_set_string(sql, "before", before->source);
    sql_set_string(sql, "source", stored_source(load, source));
    sql_set_string(sql, "measure", measure);
    sql_set_string(sql, "reached", reached);
    sql_set_string(sql, "taken", taken);
    const char *row = sql_text(sql, "table_id = {id} AND source = {before}");
    if (is_own) {
        rows_update(sql, load->catalog, state,
                    sql_text(sql, "measure = {measure}, reached = {reached}, taken = {taken}"), row);
        return;
    }
    if (before->source)
        rows_delete(sql, load->catalog, state, row);
    rows_insert(sql, load->catalog, state, written_columns(sql->pool, state),
                sql_text(sql,
                         "SELECT {id} AS table_id, {source} AS source, {measure} AS measure, {reached} AS reached,\n"
                         "  {taken} AS taken"));
}
