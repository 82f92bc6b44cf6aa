#include "core/value.h"

#include "core/amount.h"
#include "core/time_format.h"

#include <math.h>
#include <string.h>

static const double EXACT_WHOLE_FLOATS = 1e15;

static Slice integer_text(gint64 integer, ValueSpace *space)
{
    char *const end = space->text + sizeof space->text;
    char *out = end;
    guint64 rest = integer < 0 ? 0 - (guint64)integer : (guint64)integer;
    do {
        *--out = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (integer < 0)
        *--out = '-';
    return (Slice){out, (size_t)(end - out)};
}

Slice value_text(const Value *value, ValueSpace *space)
{
    if (value->kind == VALUE_INTEGER)
        return integer_text(value->integer, space);
    if (value->kind == VALUE_REAL)
        return number_float_text(value->real, space->text);
    return (Slice){value->kind == VALUE_NULL ? NULL : value->text, value->length};
}

static ReadResult from_number_result(NumberResult result)
{
    static const ReadResult results[] = {[NUMBER_OK] = READ_OK,
                                         [NUMBER_ROUNDED] = READ_ROUNDED,
                                         [NUMBER_MALFORMED] = READ_MALFORMED,
                                         [NUMBER_TOO_LARGE] = READ_TOO_LARGE};
    return results[result];
}

/* SQLite keeps a whole float as that very integer, in which the zeros at the end may have become other digits. */
static gboolean survives_as_float(const Decimal *decimal, int digits)
{
    char whole[DECIMAL_TEXT_SIZE];
    if (decimal->significant_digits > digits)
        return FALSE;
    return fabs(decimal->nearest) < EXACT_WHOLE_FLOATS ||
           g_str_has_prefix(decimal->text, g_ascii_formatd(whole, sizeof whole, "%.0f", decimal->nearest));
}

static ReadResult read_decimal(const Spelling *spelling, Slice text, Decimal *decimal, Value *value)
{
    const ReadResult result = from_number_result(number_read_decimal(text, spelling->numbers, spelling->type, decimal));
    if (result >= READ_MALFORMED)
        return result;
    if (spelling->decimal_digits && !survives_as_float(decimal, spelling->decimal_digits))
        return READ_TOO_PRECISE;
    *value = (Value){.kind = VALUE_DECIMAL, .text = decimal->text, .length = (guint32)decimal->length};
    value->real = decimal->nearest;
    return result;
}

static ReadResult read_boolean(Slice text, Value *value)
{
    static const char *const words[] = {"0", "1", "false", "true", "f", "t", "no", "yes", "n", "y"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (slice_is(text, words[i])) {
            *value = value_of_integer((gint64)(i % 2));
            return READ_OK;
        }
    }
    return READ_MALFORMED;
}

static gboolean is_stored_time(const Spelling *spelling, Slice text)
{
    Instant instant;
    return !spelling->format && !spelling->zone && !spelling->lag &&
           (text.length == DATE_LENGTH) == (spelling->type.kind == TYPE_DATE) && instant_read_stored(text, &instant);
}

static ReadResult read_time(const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    if (is_stored_time(spelling, text)) {
        *value = value_of_slice(text);
        return READ_OK;
    }
    Moment moment;
    const MomentResult result =
        !spelling->format ? moment_read(text, &moment)
        : time_format_read(&(TimeFormat){spelling->format, spelling->zone, spelling->numbers, FALSE}, text, &moment)
            ? MOMENT_OK
            : MOMENT_MALFORMED;
    if (result != MOMENT_OK)
        return result == MOMENT_AMBIGUOUS ? READ_AMBIGUOUS : READ_MALFORMED;
    moment.has_offset |= spelling->is_utc;
    if (spelling->lag && moment.written <= LAST_INSTANT - spelling->lag)
        moment.written = instant_as_inclusive_end(moment.written) + spelling->lag;
    const gboolean is_date = spelling->type.kind == TYPE_DATE;
    Instant instant = is_date ? moment.written : moment_instant(&moment, spelling->zone);
    if (spelling->any_time && moment.has_offset)
        instant = instant_to_local(moment_instant(&moment, NULL), spelling->zone);
    if (is_date && !spelling->any_time && instant != instant_midnight(instant))
        return READ_NOT_MIDNIGHT;
    /* The first and the last day stand for "always" and "never", in any zone. */
    if (instant < FIRST_INSTANT || instant > LAST_INSTANT)
        instant = moment.written;
    if (instant < FIRST_INSTANT || instant > LAST_INSTANT)
        return READ_TOO_LARGE;
    const size_t length = instant_format(instant, space->text);
    *value = value_of_slice((Slice){space->text, is_date ? DATE_LENGTH : length});
    return READ_OK;
}

static ReadResult read_number(const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    if (spelling->type.kind == TYPE_DECIMAL)
        return read_decimal(spelling, text, &space->decimal, value);
    value->kind = spelling->type.kind == TYPE_INTEGER ? VALUE_INTEGER : VALUE_REAL;
    return from_number_result(value->kind == VALUE_INTEGER
                                  ? number_read_integer(text, spelling->numbers, &value->integer)
                                  : number_read_float(text, spelling->numbers, &value->real));
}

static ReadResult read_amount(const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    char unwrapped[AMOUNT_SIZE];
    const ReadResult result = read_number(spelling, text, space, value);
    return result == READ_MALFORMED
               ? read_number(spelling, amount_unwrap(text, spelling->currency, unwrapped), space, value)
               : result;
}

ReadResult value_read(const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    if (spelling->type.kind == TYPE_TEXT) {
        /* Field by field: a whole struct would be built on the stack, and reading that back stalls the processor. */
        text = spelling->trim ? slice_trim_spaces(text) : text;
        value->text = text.text;
        value->integer = 0;
        value->length = (guint32)text.length;
        value->kind = text.text ? VALUE_TEXT : VALUE_NULL;
        return READ_OK;
    }
    *value = NULL_VALUE;
    text = slice_trim(text);
    if (text.length == 0)
        return READ_OK;
    switch (spelling->type.kind) {
    case TYPE_BOOLEAN:
        return read_boolean(text, value);
    case TYPE_DATE:
    case TYPE_TIMESTAMP:
        return read_time(spelling, text, space, value);
    default:
        return read_amount(spelling, text, space, value);
    }
}

Slice value_respell(TypeKind kind, Slice text, ValueSpace *space)
{
    Value value;
    if (kind != TYPE_BOOLEAN && kind != TYPE_FLOAT && kind != TYPE_TIMESTAMP)
        return text;
    return value_read(&(Spelling){.type = TYPE(kind)}, text, space, &value) == READ_OK ? value_text(&value, space)
                                                                                       : text;
}

static const char *number_remedy(Pool *pool, const Spelling *spelling, Slice written)
{
    char space[AMOUNT_SIZE];
    double real;
    const NumberStyle numbers = spelling->numbers;
    const Slice text = amount_unwrap(written, spelling->currency, space);
    if (number_read_float(text, numbers, &real) == NUMBER_OK)
        return "write it as a whole number, or use a decimal or float type";
    const gboolean fits_point = number_read_float(text, NUMBERS_POINT, &real) == NUMBER_OK;
    const gboolean fits_comma = number_read_float(text, NUMBERS_COMMA, &real) == NUMBER_OK;
    if (numbers == NUMBERS_GROUPED && fits_comma)
        return "its comma may be a decimal mark, so have the source write it with a point, or without the comma";
    if (numbers == NUMBERS_DOUBTFUL && fits_point)
        return "its comma or point may mark a fraction or thousands, so add decimal=\",\" or decimal=\".\" to <files>";
    if (numbers != NUMBERS_PLAIN && fits_comma)
        return "if the file has decimal commas, add decimal=\",\" to <files>";
    if (numbers == NUMBERS_COMMA && fits_point)
        return "it has a decimal point, but <files> says decimal=\",\"";
    const Slice sign = amount_currency(text);
    const char *currency = pool_take(pool, g_utf8_make_valid(sign.text ? sign.text : "", (gssize)sign.length));
    if (g_regex_match_simple("^(\\p{Lu}{0,2}\\p{Sc}|\\p{Lu}{3}|[kK]r|zł|Kč|Ft)$", currency, 0, 0))
        return pool_printf(pool, "if its amounts are all in %s, add currency=\"%s\" to the column", currency, currency);
    return "correct the value or the column's type";
}

static const char *malformed_remedy(Pool *pool, const Spelling *spelling, Slice text)
{
    if (spelling->format)
        return pool_printf(pool, "it does not fit format=\"%s\"%s", spelling->format,
                           strstr(spelling->format, "%Z") ? ", whose %Z takes UTC, an offset, a name such as "
                                                            "Europe/Oslo, or an abbreviation of the source's timezone"
                                                          : "");
    if (type_is_time(spelling->type))
        return "write it as 2024-02-03 or 2024-02-03 14:30:00, or give the column a format";
    return spelling->type.kind == TYPE_BOOLEAN ? "write true/false, yes/no or 1/0"
                                               : number_remedy(pool, spelling, text);
}

static gboolean may_mean_nothing(Slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] >= '1' && text.text[i] <= '9')
            return FALSE;
    return TRUE;
}

const char *value_explain(Pool *pool, const Spelling *spelling, Slice text, ReadResult fault)
{
    const char *cited = text_cite(pool, text), *type = type_name(pool, spelling->type);
    switch (fault) {
    case READ_TOO_LARGE:
        return pool_printf(pool, "%s is out of range for %s; correct the value or widen the type", cited, type);
    case READ_TOO_PRECISE:
        return pool_printf(pool,
                           "%s has more than the %d significant digits that this warehouse keeps exactly; "
                           "use fewer fraction digits, or text",
                           cited, spelling->decimal_digits);
    case READ_AMBIGUOUS:
        return pool_printf(pool,
                           "%s could mean more than one day; give the column a format, such as "
                           "format=\"%%d/%%m/%%Y\" or format=\"%%m/%%d/%%Y\"",
                           cited);
    case READ_NOT_MIDNIGHT:
        return pool_printf(pool, "%s has a time of day, which a date would lose; use type=\"timestamp\"", cited);
    default:
        return pool_printf(
            pool, "%s is not a valid %s; %s%s", cited, type, malformed_remedy(pool, spelling, slice_trim(text)),
            may_mean_nothing(text) ? "; if it means that there is no value, list it in null-values" : "");
    }
}
