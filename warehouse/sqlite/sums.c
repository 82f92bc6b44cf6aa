/* SQLite keeps decimals as floats, each of which stands for one short decimal. These add those, not the floats. */
#include "warehouse/sqlite/sqlite.h"

#include <math.h>

/* SQLite aligns an aggregate's memory to 8 bytes only. */
__extension__ typedef __int128 Wide __attribute__((aligned(8)));

/* Below this, scaling a float and rounding it gives the right whole number. */
static const double SURELY_EXACT = 1e14;

typedef struct {
    Wide total; /* in units of the last fraction digit */
    gint64 count;
    int scale;
    double unit;
    gboolean has_failed;
} Sum;

static gboolean scale_slowly(sqlite3_value *value, int scale, Wide *scaled)
{
    char shortest[G_ASCII_DTOSTR_BUF_SIZE];
    const char *text = sqlite3_value_type(value) == SQLITE_FLOAT
                           ? number_float_text(sqlite3_value_double(value), shortest).text
                           : (const char *)sqlite3_value_text(value);
    Decimal decimal;
    if (number_read_decimal(slice_of(text), NUMBERS_PLAIN, (Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, scale},
                            &decimal) >= NUMBER_MALFORMED)
        return FALSE;
    *scaled = 0;
    for (size_t i = 0; i < decimal.length; i++)
        if (g_ascii_isdigit(decimal.text[i]))
            *scaled = *scaled * 10 + (decimal.text[0] == '-' ? '0' - decimal.text[i] : decimal.text[i] - '0');
    return TRUE;
}

static void add(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    Sum *sum = sqlite3_aggregate_context(context, sizeof *sum);
    if (!sum || sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return;
    if (sum->count++ == 0) {
        sum->scale = sqlite3_value_int(arguments[1]);
        sum->unit = pow(10, sum->scale);
    }
    const gboolean is_number = sqlite3_value_type(arguments[0]) <= SQLITE_FLOAT;
    const double nearly = is_number ? sqlite3_value_double(arguments[0]) * sum->unit : INFINITY;
    Wide scaled = 0;
    if (fabs(nearly) < SURELY_EXACT)
        scaled = llround(nearly);
    else
        sum->has_failed |= !scale_slowly(arguments[0], sum->scale, &scaled);
    sum->has_failed |= __builtin_add_overflow(sum->total, scaled, &sum->total);
}

static char *spell(const Sum *sum)
{
    GString *digits = g_string_new(NULL);
    for (Wide rest = sum->total; rest != 0 || digits->len <= (gsize)sum->scale; rest /= 10)
        g_string_prepend_c(digits, (char)('0' + ABS((int)(rest % 10))));
    if (sum->scale > 0)
        g_string_insert_c(digits, (gssize)digits->len - sum->scale, '.');
    return g_string_free(g_string_prepend(digits, sum->total < 0 ? "-" : ""), FALSE);
}

static void give_sum(sqlite3_context *context)
{
    const Sum *sum = sqlite3_aggregate_context(context, 0);
    if (!sum || sum->count == 0)
        return;
    g_autofree char *text = spell(sum);
    const double nearest = g_ascii_strtod(text, NULL);
    char shortest[G_ASCII_DTOSTR_BUF_SIZE];
    Decimal kept;
    gint64 whole;
    if (!sum->has_failed && number_read_integer(slice_of(text), NUMBERS_PLAIN, &whole) == NUMBER_OK)
        sqlite3_result_int64(context, whole);
    else if (!sum->has_failed &&
             number_read_decimal(number_float_text(nearest, shortest), NUMBERS_PLAIN,
                                 (Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, sum->scale}, &kept) == NUMBER_OK &&
             slice_is((Slice){kept.text, kept.length}, text))
        sqlite3_result_double(context, nearest);
    else
        sqlite3_result_error(
            context,
            "a sum has more digits than SQLite keeps exactly; use fewer fraction digits, a float, or PostgreSQL", -1);
}

static void give_average(sqlite3_context *context)
{
    const Sum *sum = sqlite3_aggregate_context(context, 0);
    if (!sum || sum->count == 0)
        return;
    g_autofree char *text = spell(sum);
    if (sum->has_failed)
        sqlite3_result_error(context, "a sum is too large for its average to be computed; use a float", -1);
    else
        sqlite3_result_double(context, g_ascii_strtod(text, NULL) / (double)sum->count);
}

static void give_decimal(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    if (sqlite3_value_type(values[0]) == SQLITE_FLOAT)
        sqlite3_result_double(context, number_without_noise(sqlite3_value_double(values[0])));
    else
        sqlite3_result_value(context, values[0]);
}

void sqlite_add_sums(sqlite3 *db)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(db, "starload_decimal", 1, flags, NULL, give_decimal, NULL, NULL);
    sqlite3_create_function(db, "starload_sum", 2, flags, NULL, NULL, add, give_sum);
    sqlite3_create_function(db, "starload_average", 2, flags, NULL, NULL, add, give_average);
}
