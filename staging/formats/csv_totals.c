/* Tells whether a CSV file's last row is the sum of those above it. */
#include "core/amount.h"
#include "staging/formats/formats.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LABEL = 80, FEWEST_ROWS_FOR_A_PHRASE = 3, MOST_ROUNDINGS = 10, STYLES = 2 };

static const NumberStyle STYLES_TRIED[STYLES] = {NUMBERS_POINT, NUMBERS_COMMA};
static const double FLOAT_ERROR = 1e-11;

static gboolean has_label(const Slice *fields, guint count, const char *pattern)
{
    for (const Slice *field = fields; field < fields + count; field++) {
        g_autofree char *text =
            field->text && field->length <= LONGEST_LABEL ? g_strndup(field->text, field->length) : NULL;
        if (text && (strcasestr(text, "total") || strcasestr(text, "sum")) &&
            g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0))
            return TRUE;
    }
    return FALSE;
}

gboolean csv_may_say_total(const Slice *fields, guint count)
{
    return has_label(fields, count, "\\b((sub|grand)?total[est]?|sum(s|me|ma)?)\\b");
}

typedef struct {
    gboolean is_number;
    double said, rounding;
    long double sum;
    gint64 terms;
} Total;

static gboolean read_amount(Slice text, NumberStyle style, double *amount)
{
    char space[AMOUNT_SIZE];
    if (!text.text)
        return FALSE;
    const Slice sign = amount_currency(text);
    g_autofree char *currency = g_strndup(sign.text, sign.length);
    return number_read_float(slice_trim(text), style, amount) == NUMBER_OK ||
           number_read_float(amount_unwrap(text, currency, space), style, amount) == NUMBER_OK;
}

/* A spreadsheet sums the values that it holds, and shows them rounded. */
static double rounding_of(Slice text, NumberStyle style)
{
    const char *mark = memrchr(text.text, style == NUMBERS_COMMA ? ',' : '.', text.length);
    double unit = mark ? 0.5 : 0;
    while (mark && ++mark < text.text + text.length && g_ascii_isdigit(*mark))
        unit /= 10;
    return unit;
}

/* A name such as Total Care must not be taken for a label because 1 and 2 make 3. */
gboolean csv_is_total(const Slice *fields, gint64 line, Reader *rows, GError **error)
{
    const guint count = rows->headings->len * STYLES;
    const gboolean is_bare =
        has_label(fields, rows->headings->len, "^\\W*((grand|sub)\\W?)?(total[est]?|sum(s|me|ma)?)\\W*(\\(.*\\))?$");
    g_autofree Total *totals = g_new0(Total, count);
    double amount;
    for (guint i = 0; i < count; i++)
        if ((totals[i].is_number = read_amount(fields[i / STYLES], STYLES_TRIED[i % STYLES], &totals[i].said)))
            totals[i].rounding = rounding_of(fields[i / STYLES], STYLES_TRIED[i % STYLES]);
    while (rows->next(rows, error) && rows->line < line) {
        for (guint i = 0; i < count && !rows->fault; i++) {
            if (totals[i].is_number && read_amount(rows->fields[i / STYLES], STYLES_TRIED[i % STYLES], &amount)) {
                totals[i].sum += amount;
                totals[i].terms++;
            }
        }
    }
    for (const Total *total = totals; total < totals + count && !*error; total++)
        if ((is_bare ? total->terms > 0 : total->terms >= FEWEST_ROWS_FOR_A_PHRASE && total->said != 0) &&
            fabs((double)total->sum - total->said) <=
                FLOAT_ERROR * fabs(total->said) + total->rounding * (double)MIN(total->terms, MOST_ROUNDINGS))
            return TRUE;
    return FALSE;
}
