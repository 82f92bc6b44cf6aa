#include "staging/sources/watermark.h"

#include "core/moment.h"

#include <string.h>

gboolean mark_raise(Mark *mark, Slice text)
{
    Mark found = {MARK_NUMBER, 0};
    Moment moment;
    text = slice_trim(text);
    if (text.length == 0)
        return TRUE;
    if (number_read_integer(text, NUMBERS_PLAIN, &found.value) != NUMBER_OK) {
        if (text.length < DATE_LENGTH || text.text[strlen("2024")] != '-' ||
            moment_read(text, NULL, &moment) != MOMENT_OK)
            return FALSE;
        found = (Mark){moment.has_time ? MARK_TIME : MARK_DAY,
                       CLAMP(moment_instant(&moment, NULL), FIRST_INSTANT, LAST_INSTANT)};
    }
    if (mark->kind != MARK_NONE && (mark->kind == MARK_NUMBER) != (found.kind == MARK_NUMBER))
        return FALSE;
    mark->value = mark->kind == MARK_NONE ? found.value : MAX(mark->value, found.value);
    mark->kind = MAX(mark->kind, found.kind);
    return TRUE;
}

const char *mark_text(Pool *pool, Mark mark)
{
    if (mark.kind == MARK_NUMBER)
        return pool_printf(pool, "%" G_GINT64_FORMAT, mark.value);
    return mark.kind == MARK_NONE ? NULL
                                  : pool_printf(pool, "%.*s", mark.kind == MARK_DAY ? DATE_LENGTH : INSTANT_TEXT_SIZE,
                                                instant_text(pool, mark.value));
}

static Mark stored_mark(const Load *load, const Table *table)
{
    Mark mark = {0};
    if (table && !load->full && name_equal(table->progress.watermarked, load->step->source.watermark))
        mark_raise(&mark, slice_of(table->progress.watermark));
    return mark;
}

static void check_overlap(const Load *load, Mark mark)
{
    const Source *source = &load->step->source;
    if (source->overlap && mark.kind != MARK_NONE && source->overlap_is_duration == (mark.kind == MARK_NUMBER))
        sql_fail(load->sql, "the watermark %s holds %s", source->watermark,
                 mark.kind == MARK_NUMBER ? "numbers, so overlap must be a plain number"
                                          : "times, so overlap must be a duration such as \"15 minutes\"");
}

static gboolean needs_escapes(const Odbc *odbc)
{
    return odbc && (odbc_engine(odbc) == ENGINE_OTHER || odbc_engine(odbc) == ENGINE_SQL_SERVER);
}

static Mark lowest_to_read(const Load *load, Mark mark, const Odbc *odbc)
{
    const gint64 floor = mark.kind == MARK_NUMBER ? G_MININT64 : FIRST_INSTANT, overlap = load->step->source.overlap;
    check_overlap(load, mark);
    mark.value = mark.value < floor + overlap ? floor : mark.value - overlap;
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

const char *watermark_filter(const Load *load, const Table *table, const Odbc *odbc)
{
    const Sql *sql = load->sql;
    const char *query = sql_bare(sql->pool, load->step->source.sql);
    if (!load->step->source.watermark)
        return query;
    const Mark mark = lowest_to_read(load, stored_mark(load, table), odbc);
    const char *bound = sql_bind(sql->pool, query, "watermark", mark_literal(sql, mark, odbc));
    if (bound || mark.kind == MARK_NONE)
        return bound ? bound : query;
    const Subquery parts = odbc && odbc_engine(odbc) == ENGINE_SQL_SERVER ? sql_server_subquery(sql->pool, query)
                                                                          : (Subquery){"", query, ""};
    return pool_printf(sql->pool, "%sSELECT * FROM (\n%s\n) starload_source WHERE %s%s", parts.before, parts.inside,
                       condition(sql, table->progress.watermarked, mark, odbc), parts.after);
}

void watermark_save(const Load *load, Table *table, const char *column, Mark highest)
{
    Pool *pool = load->sql->pool;
    check_overlap(load, highest);
    if (!mark_raise(&highest, slice_of(mark_text(pool, stored_mark(load, table)))))
        sql_fail(load->sql, "the watermark %s now holds another kind of value; run once with --full", column);
    table->progress.watermark = mark_text(pool, highest);
    table->progress.watermarked = column;
}
