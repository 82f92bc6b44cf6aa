#include "staging/sources/watermark.h"

#include "core/moment.h"

#include <string.h>

/* Rows commit in another order than that of their times or numbers. */
static const gint64 USUAL_TIME_OVERLAP = G_TIME_SPAN_DAY, USUAL_NUMBER_OVERLAP = 100000;

typedef struct {
    MarkKind kind;
    gint64 value; /* the number, or an Instant */
} Mark;

static gboolean widen_kind(MarkKind *kind, MarkKind other)
{
    if (*kind != MARK_NONE && other != MARK_NONE && (*kind == MARK_NUMBER) != (other == MARK_NUMBER))
        return FALSE;
    *kind = MAX(*kind, other);
    return TRUE;
}

gboolean mark_read(MarkKind *kind, Slice text, Value *value)
{
    Moment moment;
    gint64 number;
    text = slice_trim(text);
    *value = NULL_VALUE;
    if (text.length == 0)
        return TRUE;
    if (number_read_integer(text, NUMBERS_PLAIN, &number) == NUMBER_OK) {
        *value = value_of_integer(number);
        return widen_kind(kind, MARK_NUMBER);
    }
    if (text.length < DATE_LENGTH || text.text[strlen("2024")] != '-' || moment_read(text, &moment) != MOMENT_OK)
        return FALSE;
    *value = value_of_integer(CLAMP(moment_instant(&moment, NULL), FIRST_INSTANT, LAST_INSTANT));
    return widen_kind(kind, moment.has_time ? MARK_TIME : MARK_DAY);
}

Marks marks_start(const Source *source)
{
    return (Marks){.limit = instant_to_local(g_get_real_time() + G_TIME_SPAN_DAY, source->zone)};
}

void marks_see(Marks *marks, const Value *value)
{
    if (value_compare(value, &marks->highest) > 0)
        marks->highest = *value;
    if (value_compare(value, &marks->due) > 0 && value->integer <= marks->limit)
        marks->due = *value;
}

static const char *mark_text(Pool *pool, Mark mark)
{
    if (mark.kind == MARK_NUMBER)
        return pool_printf(pool, "%" G_GINT64_FORMAT, mark.value);
    return mark.kind == MARK_NONE ? NULL
                                  : pool_printf(pool, "%.*s", mark.kind == MARK_DAY ? DATE_LENGTH : INSTANT_TEXT_SIZE,
                                                instant_text(pool, mark.value));
}

/* One that is far ahead of the clock was stored by format 1, or under a clock that was wrong. */
static Mark stored_mark(const Load *load, const Source *source, const Bookmark *bookmark)
{
    MarkKind kind = MARK_NONE;
    Value value;
    if (load->extent != EXTENT_NEW || !mark_read(&kind, slice_of(bookmark->reached), &value) ||
        (kind != MARK_NUMBER && value.integer > marks_start(source).limit))
        return (Mark){0};
    return (Mark){kind, value.integer};
}

static void check_overlap(const Load *load, const Source *source, Mark mark)
{
    if (source->overlap > 0 && mark.kind != MARK_NONE && source->overlap_is_duration == (mark.kind == MARK_NUMBER))
        sql_fail(load->sql, "the watermark %s holds %s", source->watermark,
                 mark.kind == MARK_NUMBER ? "numbers, so overlap must be a plain number"
                                          : "times, so overlap must be a duration such as \"15 minutes\"");
}

static gboolean needs_escapes(const Odbc *odbc)
{
    return odbc && (odbc_engine(odbc) == ENGINE_OTHER || odbc_engine(odbc) >= ENGINE_SQL_SERVER);
}

static Mark lowest_to_read(const Load *load, const Source *source, Mark mark, const Odbc *odbc)
{
    const gint64 floor = mark.kind == MARK_NUMBER ? G_MININT64 : FIRST_INSTANT, given = source->overlap;
    const gint64 overlap = given >= 0 ? given : mark.kind == MARK_NUMBER ? USUAL_NUMBER_OVERLAP : USUAL_TIME_OVERLAP;
    check_overlap(load, source, mark);
    GTimeZone *zone = source->zone;
    const Instant instant = mark.kind == MARK_TIME ? instant_from_local(mark.value, zone) : floor;
    mark.value = mark.value < floor + overlap ? floor : mark.value - overlap;
    /* The overlap is real time, and the source's clock may have been changed within it, or be put back soon. */
    if (zone && instant > floor + overlap)
        mark.value = MAX(floor, MIN(mark.value, instant_earliest_local(instant - overlap, zone)));
    if (mark.kind == MARK_DAY)
        mark.value = instant_midnight(mark.value);
    return mark.kind == MARK_TIME && needs_escapes(odbc)
               ? (Mark){MARK_TIME, mark.value - mark.value % G_TIME_SPAN_SECOND} /* some types take no finer literal */
               : mark;
}

static const char *mark_literal(const Sql *sql, Mark mark, const Odbc *odbc)
{
    const char *text = mark_text(sql->pool, mark);
    if (mark.kind == MARK_NONE || mark.kind == MARK_NUMBER)
        return text ? text : "NULL";
    if (!odbc)
        return sql_literal(sql, TYPE(mark.kind == MARK_DAY ? TYPE_DATE : TYPE_TIMESTAMP), text);
    /* ODBC's own escapes mean the same whatever the session's language is. */
    if (needs_escapes(odbc))
        return pool_printf(sql->pool, "{%s '%s'}", mark.kind == MARK_DAY ? "d" : "ts", text);
    return text_quote(sql->pool, text, '\'');
}

static const char *condition(const Sql *outer, const char *column, Mark mark, const Odbc *odbc)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "bound", mark_literal(sql, mark, odbc));
    if (!odbc)
        return sql_text_for(sql, mark.kind == MARK_NUMBER ? "{from_number}" : "{from_time}", &(Column){.name = column},
                            NULL);
    sql_set_verbatim(sql, "column", odbc_quote(odbc, sql->pool, column));
    if (odbc_engine(odbc) != ENGINE_SQLITE)
        return sql_text(sql, "{column} >= {bound} OR {column} IS NULL");
    /* SQLite would compare text, in which a T or an offset sorts wrongly. What it cannot read is let through. */
    return sql_text(sql,
                    mark.kind == MARK_NUMBER
                        ? "coalesce(CAST({column} AS INTEGER) >= {bound} OR CAST({column} AS INTEGER) <> {column}, 1)"
                        : "coalesce(julianday({column}) >= julianday({bound}), 1)");
}

const char *watermark_filter(const Load *load, const Source *source, const Bookmark *bookmark, const Odbc *odbc)
{
    const Sql *sql = load->sql;
    const char *query = sql_bare(sql->pool, source->sql);
    if (!source->watermark)
        return query;
    const Mark mark = lowest_to_read(load, source, stored_mark(load, source, bookmark), odbc);
    const char *bound = sql_bind(sql->pool, query, "watermark", mark_literal(sql, mark, odbc));
    if (bound || mark.kind == MARK_NONE)
        return bound ? bound : query;
    const Subquery parts = odbc && odbc_engine(odbc) == ENGINE_SQL_SERVER ? sql_server_subquery(sql->pool, query)
                                                                          : (Subquery){"", query, ""};
    return pool_printf(sql->pool, "%sSELECT * FROM (\n%s\n) starload_source WHERE %s%s", parts.before, parts.inside,
                       condition(sql, bookmark->measure, mark, odbc), parts.after);
}

const char *watermark_raise(const Load *load, const Source *source, const Bookmark *bookmark, const Marks *marks)
{
    Pool *pool = load->sql->pool;
    const char *column = source->watermark;
    const Value *loaded = marks->kind == MARK_NUMBER ? &marks->highest : &marks->due;
    const Mark stored = stored_mark(load, source, bookmark);
    Mark mark = {marks->kind, loaded->integer};
    check_overlap(load, source, mark);
    if (value_compare(loaded, &marks->highest) != 0)
        LOAD_WARN(
            load,
            "%s is %s in some row, over a day ahead of the clock; such rows are loaded, but do not raise the watermark",
            column, mark_text(pool, (Mark){marks->kind, marks->highest.integer}));
    if (!widen_kind(&mark.kind, stored.kind))
        sql_fail(load->sql, "the watermark %s now holds another kind of value; run once with --full", column);
    if (loaded->kind == VALUE_NULL)
        return mark_text(pool, stored);
    mark.value = stored.kind == MARK_NONE ? mark.value : MAX(mark.value, stored.value);
    return mark_text(pool, mark);
}
