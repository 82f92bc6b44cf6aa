#include "warehouse/postgres/copy.h"

#include <string.h>

enum { GROUP_DIGITS = 4, NUMERIC_NEGATIVE = 0x4000, LONGEST_NUMBER = 64 };
static const Instant SERVER_EPOCH = 946684800 * G_TIME_SPAN_SECOND; /* 2000-01-01 */

static void append_field(GString *out, const Value *value)
{
    ValueSpace space;
    const Slice text = value_text(value, &space);
    const size_t before = out->len;
    g_string_set_size(out, before + 2 * text.length + sizeof "\\N");
    char *next = text.text ? out->str + before : stpcpy(out->str + before, "\\N");
    for (size_t i = 0; text.text && i < text.length; i++) {
        const char byte = text.text[i];
        if (byte == '\\' || byte == '\t' || byte == '\n' || byte == '\r')
            *next++ = '\\';
        *next++ = (char)(byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte == '\t' ? 't' : byte);
    }
    *next++ = '\t';
    out->len = (size_t)(next - out->str);
}

void copy_append_text(GString *out, const Batch *batch)
{
    for (size_t row = 0; row < batch->rows; row++) {
        for (size_t i = 0; i < batch->width; i++)
            append_field(out, &batch_row(batch, row)[i]);
        out->str[out->len - 1] = '\n';
    }
}

/* The signature, no flags, and no extension. */
void copy_begin_binary(GString *out)
{
    static const char header[] = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0";
    g_string_append_len(out, header, sizeof header - 1);
}

static inline char *put(char *at, gint64 number, size_t size)
{
    const guint64 bytes = GUINT64_TO_BE((guint64)number);
    return mempcpy(at, (const char *)&bytes + sizeof bytes - size, size);
}

/* Groups of four digits, which meet at the point. The server drops those that are zero at either end. */
static char *put_numeric(char *at, Slice text)
{
    const gboolean is_negative = *text.text == '-';
    const char *digit = text.text + is_negative, *end = text.text + text.length;
    const char *point = memchr(digit, '.', (size_t)(end - digit));
    const gint64 whole = (point ? point : end) - digit, scale = point ? end - point - 1 : 0;
    const gint64 before = (whole + GROUP_DIGITS - 1) / GROUP_DIGITS,
                 groups = before + (scale + GROUP_DIGITS - 1) / GROUP_DIGITS;
    const gint64 head[] = {groups, before - 1, is_negative ? NUMERIC_NEGATIVE : 0, scale};
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        at = put(at, head[i], sizeof(gint16));
    for (gint64 group = 0, padding = before * GROUP_DIGITS - whole; group < groups; group++, padding = 0) {
        int number = 0;
        for (gint64 i = padding; i < GROUP_DIGITS; i++) {
            digit += digit == point;
            number = number * 10 + (digit < end ? *digit++ - '0' : 0);
        }
        at = put(at, number, sizeof(gint16));
    }
    return at;
}

static inline char *put_value(char *at, const Value *value, TypeKind kind)
{
    Instant instant = 0;
    ValueSpace space;
    switch (kind) {
    case TYPE_BOOLEAN:
        return put(at, value->integer, 1);
    case TYPE_INTEGER:
    case TYPE_FLOAT:
        return put(at, value->integer, sizeof(gint64));
    case TYPE_DECIMAL:
        return put_numeric(at, value_text(value, &space));
    case TYPE_DATE:
    case TYPE_TIMESTAMP:
        instant_read_stored(value_text(value, &space), &instant);
        return kind == TYPE_DATE ? put(at, (instant - SERVER_EPOCH) / G_TIME_SPAN_DAY, sizeof(gint32))
                                 : put(at, instant - SERVER_EPOCH, sizeof(gint64));
    default: {
        const Slice text = value_text(value, &space);
        return mempcpy(at, text.text, text.length);
    }
    }
}

void copy_append_binary(GString *out, const Batch *batch, const GPtrArray *columns)
{
    for (size_t i = 0; i < batch->rows; i++) {
        const Value *row = batch_row(batch, i);
        const size_t before = out->len;
        size_t most = sizeof(gint16) + batch->width * LONGEST_NUMBER;
        for (size_t column = 0; column < batch->width; column++)
            most += row[column].kind == VALUE_TEXT ? row[column].length : 0;
        char *at = put(g_string_set_size(out, before + most)->str + before, (gint64)batch->width, sizeof(gint16));
        for (size_t column = 0; column < batch->width; column++) {
            char *const start = at + sizeof(gint32);
            const gboolean is_null = row[column].kind == VALUE_NULL;
            char *end =
                is_null ? start : put_value(start, &row[column], ((const Column *)columns->pdata[column])->type.kind);
            put(at, is_null ? -1 : end - start, sizeof(gint32));
            at = end;
        }
        out->len = (size_t)(at - out->str);
    }
}
