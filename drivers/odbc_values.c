/* Fetching one value as text. No reported size is trusted. */
#include "drivers/odbc_session.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4, PIECE_BYTES = 8192 };

/* Db2's libdb2.so writes only the low half of an indicator. */
static SQLRETURN get_data(const Odbc *odbc, SQLUSMALLINT number, SQLSMALLINT type, SQLPOINTER buffer, size_t room,
                          SQLLEN *size)
{
    *size = 0;
    const SQLRETURN result = SQLGetData(odbc->statement, number, type, buffer, (SQLLEN)room, size);
    if (*size == (guint32)SQL_NULL_DATA || *size == (guint32)SQL_NO_TOTAL)
        *size = (gint32)*size;
    return result;
}

static gboolean fail_too_long(const OdbcColumn *column, GError **error)
{
    return FAIL(error, "%s: " FIELD_TOO_LONG, column->heading.name);
}

/* Field by field, as in value_read(). */
static gboolean take_bound(const OdbcColumn *column, Value *value)
{
    const SQLLEN length = column->bound_length;
    const gboolean is_null = length == SQL_NULL_DATA;
    value->text = is_null ? NULL : column->bound;
    value->length = is_null ? 0 : (guint32)length;
    value->kind = is_null ? VALUE_NULL : VALUE_TEXT;
    return is_null || (length >= 0 && length < BOUND_SIZE);
}

static gboolean get_text(const Odbc *odbc, SQLUSMALLINT number, const OdbcColumn *column, Value *value, GError **error)
{
    GString *text = column->text;
    for (size_t length = 0;;) {
        const size_t room = text->allocated_len - length;
        char *piece = text->str + length;
        SQLLEN size = 0;
        /* A driver may stop short so as not to split a character. The last NUL then shows where. */
        memset(piece + room - LONGEST_CHARACTER, ' ', LONGEST_CHARACTER);
        const SQLRETURN result = get_data(odbc, number, SQL_C_CHAR, piece, room, &size);
        if (!odbc_check(odbc, result, error))
            return FALSE;
        const gboolean is_cut = result != SQL_NO_DATA && (size == SQL_NO_TOTAL || size >= (SQLLEN)room);
        const char *end = is_cut ? memrchr(piece + room - LONGEST_CHARACTER, '\0', LONGEST_CHARACTER) : NULL;
        length += end ? (size_t)(end - piece) : is_cut ? room - 1 : (size_t)MAX(size, 0);
        if (length > MAX_FIELD_BYTES)
            return fail_too_long(column, error);
        if (!is_cut) {
            *value = value_of_slice((Slice){size == SQL_NULL_DATA ? NULL : text->str, length});
            return TRUE;
        }
        g_string_set_size(text, text->allocated_len);
    }
}

static gboolean get_bytes(const Odbc *odbc, SQLUSMALLINT number, const OdbcColumn *column, Value *value, GError **error)
{
    static const char digits[] = "0123456789abcdef";
    GString *text = g_string_truncate(column->text, 0);
    guchar piece[PIECE_BYTES];
    SQLLEN size = SQL_NO_TOTAL;
    while (size == SQL_NO_TOTAL || size > PIECE_BYTES) {
        if (!odbc_check(odbc, get_data(odbc, number, SQL_C_BINARY, piece, sizeof piece, &size), error))
            return FALSE;
        for (SQLLEN i = 0; i < (size == SQL_NO_TOTAL ? PIECE_BYTES : MIN(size, PIECE_BYTES)); i++)
            g_string_append_c(g_string_append_c(text, digits[piece[i] >> 4]), digits[piece[i] & 0xf]);
        if (text->len > MAX_FIELD_BYTES)
            return fail_too_long(column, error);
    }
    if (column->fetch == FETCH_BITS)
        g_string_printf(text, "%" G_GUINT64_FORMAT, g_ascii_strtoull(text->str, NULL, 16));
    *value = size == SQL_NULL_DATA ? NULL_VALUE : value_of_slice((Slice){text->str, text->len});
    return TRUE;
}

static gboolean get_number(const Odbc *odbc, SQLUSMALLINT number, const OdbcColumn *column, Value *value,
                           GError **error)
{
    unsigned char bit = 0;
    float real = 0;
    SQLLEN size = 0;
    const gboolean is_bit = column->fetch == FETCH_BIT;
    const SQLRETURN result = get_data(odbc, number, is_bit ? SQL_C_BIT : SQL_C_FLOAT, is_bit ? (SQLPOINTER)&bit : &real,
                                      is_bit ? sizeof bit : sizeof real, &size);
    if (!odbc_check(odbc, result, error))
        return FALSE;
    g_string_assign(column->text, bit ? "1" : "0");
    for (int digits = FLT_DIG;
         column->fetch == FETCH_REAL && strtof(column->text->str, NULL) != real && digits <= FLT_DECIMAL_DIG; digits++)
        g_string_printf(column->text, "%.*g", digits, (double)real);
    *value = value_of_text(size == SQL_NULL_DATA ? NULL : column->text->str);
    return TRUE;
}

/* Whatever the locale puts around them, the digits count the smallest unit. */
static void spell_money(const Odbc *odbc, GString *text, Value *value)
{
    g_string_set_size(text, value->length);
    const gboolean is_negative = strpbrk(text->str, "-(") || strstr(text->str, "\u2212");
    gsize kept = 0;
    for (const char *at = text->str; *at; at++)
        if (g_ascii_isdigit(*at))
            text->str[kept++] = *at;
    g_string_truncate(text, kept);
    if (odbc->money_digits > 0)
        g_string_insert_c(text, MAX((gssize)kept - odbc->money_digits, 0), '.');
    *value = value_of_text(g_string_prepend(text, is_negative ? "-" : "")->str);
}

/* As SQLite spells a float, but with the digits that it needs. */
static void spell_marked_real(GString *text, Value *value)
{
    char space[G_ASCII_DTOSTR_BUF_SIZE], *end = NULL;
    g_autofree char *digits = g_strndup(value->text + 1, value->length - 1);
    const char *spelled = number_float_text(g_ascii_strtod(digits, &end), space).text;
    if (*digits && !*end)
        *value =
            value_of_text(g_string_append(g_string_assign(text, spelled), strpbrk(spelled, ".en") ? "" : ".0")->str);
}

gboolean odbc_get_value(const Odbc *odbc, SQLUSMALLINT number, Value *value, GError **error)
{
    const OdbcColumn *column = odbc->columns->pdata[number - 1];
    if (column->fetch == FETCH_BIT || column->fetch == FETCH_REAL)
        return get_number(odbc, number, column, value, error);
    if (column->fetch == FETCH_BITS || column->fetch == FETCH_BYTES)
        return get_bytes(odbc, number, column, value, error);
    if (!(column->is_bound && take_bound(column, value)) && !get_text(odbc, number, column, value, error))
        return FALSE;
    if (column->fetch == FETCH_MONEY && value->text)
        spell_money(odbc, column->text, value);
    if (column->fetch == FETCH_MARKED && value->length > 0 && *value->text == *REAL_MARK)
        spell_marked_real(column->text, value);
    return TRUE;
}
