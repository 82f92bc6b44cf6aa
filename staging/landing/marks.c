/* Raises the watermark by the landed rows that go on to be loaded. */
#include "staging/landing/landed.h"

/* Rows that SQL has landed have the mark in its own type. */
static void see_landed(const Landed *landed, Marks *marks, const char *where)
{
    Sql *sql = sql_about(landed->load->sql, landed->first_landing);
    if (type_is_time(table_find(landed->first_landing, MARK_COLUMN.name)->type))
        sql_set_instant(sql, "limit", marks->limit);
    else
        sql_set_integer(sql, "limit", marks->limit);
    sql_set_verbatim(sql, "where", where);
    const GPtrArray *rows = sql_rows(sql, "SELECT max(starload_mark),\n"
                                          "  max(CASE WHEN starload_mark <= {limit} THEN starload_mark END)\n"
                                          "FROM {table} WHERE {where}");
    MarkKind kind = MARK_NONE;
    Value value;
    FOR_EACH (SqlRow, row, rows)
        for (size_t i = 0; i < 2; i++)
            if (mark_read(&kind, slice_of(row[i]), &value))
                marks_see(marks, &value);
    marks->kind = marks->kind == MARK_NONE ? kind : marks->kind;
}

Marks marks_landed(const Landed *landed)
{
    Marks marks = ((const Tap *)landed->extract->taps->pdata[0])->marks;
    see_landed(landed, &marks, "1 = 1");
    return marks;
}

/* A row that a <cleanse> has added counts by what its column says, up to the highest value that was really read. */
static void see_added(const Landed *landed, const char *column, Marks *marks)
{
    const Marks *before = &landed->cleansing.marks;
    Sql *sql = sql_about(landed->load->sql, landed->first_landing);
    sql_set_verbatim(sql, "column", sql_name(sql, column));
    g_autoptr(Reader) reader = sql_query(sql, "SELECT DISTINCT {column} FROM {table} WHERE starload_place IS NULL");
    marks->kind = before->kind;
    while (reader && sql_next(sql, reader)) {
        MarkKind kind = before->kind;
        Value value;
        if (mark_read(&kind, reader->fields[0], &value) && value_compare(&value, &before->highest) <= 0)
            marks_see(marks, &value);
    }
}

static void settle(const Landed *landed, Tap *tap)
{
    const Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    const gint64 rejects = rejects_count(load->rejects);
    const gboolean is_alone = landed->extract->taps->len == 1;
    sql_set_verbatim(sql, "rows", landed->rows);
    extract_define_part(sql);
    sql_set_integer(sql, "part", tap->part);
    sql_set(sql, "is_own", is_alone ? "1 = 1" : "{place_part} = {part}");
    see_landed(landed, &tap->marks,
               sql_text(sql, rejects > 0 || load->counts.filtered > 0
                                 ? "{is_own} AND starload_place IN (SELECT s.starload_place FROM {rows} s)"
                                 : "{is_own}"));
    /* Added rows have no place by which a bad one could be left out, or their source be told. */
    if (is_alone && landed->cleansing.has_added_rows && rejects == landed->cleansing.rejects &&
        table_find(landed->first_landing, tap->source->watermark))
        see_added(landed, tap->source->watermark, &tap->marks);
}

void marks_settle(const Landed *landed)
{
    FOR_EACH (Tap, tap, landed->extract->taps)
        if (tap->source->watermark)
            settle(landed, tap);
}
