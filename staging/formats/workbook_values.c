/* A cell's stored value as text. */
#include "core/time_format.h"
#include "staging/formats/workbook.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LONGEST_PLAIN_EXPONENT = 20, DAYS_FROM_1900_TO_1904 = 1462, MOST_DAYS = 3000000 };
enum { MILLISECONDS_PER_DAY = G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND };

/* Those from 27 on are East Asian and Thai. */
Showing showing_of_built_in(gint64 format)
{
    static const struct {
        int first, last;
        Showing showing;
    } ranges[] = {{14, 17, SHOWS_DATE},    {18, 21, SHOWS_TIME},    {22, 22, SHOWS_DATE | SHOWS_TIME},
                  {27, 31, SHOWS_DATE},    {32, 35, SHOWS_TIME},    {36, 36, SHOWS_DATE},
                  {46, 46, SHOWS_ELAPSED}, {45, 47, SHOWS_TIME},    {50, 58, SHOWS_DATE},
                  {71, 74, SHOWS_DATE},    {79, 79, SHOWS_ELAPSED}, {77, 77, SHOWS_DATE | SHOWS_TIME},
                  {75, 80, SHOWS_TIME},    {81, 81, SHOWS_DATE}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (format >= ranges[i].first && format <= ranges[i].last)
            return ranges[i].showing;
    return SHOWS_NUMBER;
}

/* An m is a month unless hours or seconds are about. A place for a digit, but for a second's fraction, makes a number.
 */
Showing showing_of_code(Slice code)
{
    const char *const end = code.text + code.length;
    unsigned showing = SHOWS_NUMBER;
    gboolean has_m = FALSE;
    for (const char *at = code.text; at && at < end && *at != ';'; at = at ? at + 1 : NULL) {
        const char letter = g_ascii_tolower(*at);
        if (letter == '[' && end - at > 2 && strchr("hms", g_ascii_tolower(at[1])) && (at[2] == ']' || at[2] == at[1]))
            showing |= SHOWS_ELAPSED;
        if (letter == '"' || letter == '[')
            at = memchr(at + 1, letter == '[' ? ']' : '"', (size_t)(end - at - 1));
        else if (strchr("\\_*", letter))
            at += at + 1 < end;
        else if (letter == '#' || letter == '?' || (letter == '0' && showing == SHOWS_NUMBER && !has_m))
            return SHOWS_NUMBER;
        showing |= letter == 'y' || letter == 'd' ? SHOWS_DATE : letter == 'h' || letter == 's' ? SHOWS_TIME : 0;
        has_m |= letter == 'm';
    }
    return has_m && showing == SHOWS_NUMBER ? SHOWS_DATE : (Showing)showing;
}

/* Most numbers are stored as they are to be read. */
static gboolean is_short(Slice stored)
{
    gboolean has_point = FALSE;
    for (size_t i = 0; i < stored.length; i++) {
        has_point |= stored.text[i] == '.';
        if (!g_ascii_isdigit(stored.text[i]) && stored.text[i] != '.' && (i > 0 || stored.text[i] != '-'))
            return FALSE;
    }
    return stored.length <= DBL_DIG && !(has_point && stored.text[stored.length - 1] == '0');
}

/* With no exponent but for the very large or small, so that a long code keeps its length. */
static Slice with_15_digits(double real, char *space)
{
    char written[CELL_TEXT_SIZE], *out = space;
    g_ascii_formatd(written, sizeof written, "%.14e", fabs(real));
    const int exponent = (int)text_integer(strchr(written, 'e') + 1);
    if (ABS(exponent) > LONGEST_PLAIN_EXPONENT)
        return slice_of(g_ascii_formatd(space, CELL_TEXT_SIZE, "%.15g", real));
    const char *digits = memcpy(written + 1, written, 1); /* the first takes the point's place */
    int count = DBL_DIG;
    while (count > 1 && digits[count - 1] == '0')
        count--;
    if (real < 0)
        *out++ = '-';
    for (int place = MAX(exponent, 0); place >= MIN(exponent - count + 1, 0); place--) {
        if (place == -1)
            *out++ = '.';
        *out++ = (char)(exponent - place >= 0 && exponent - place < count ? digits[exponent - place] : '0');
    }
    return (Slice){space, (size_t)(out - space)};
}

static Slice as_clock(gint64 milliseconds, char *space)
{
    enum { PER_SECOND = 1000, PER_MINUTE = 60 * PER_SECOND, PER_HOUR = 60 * PER_MINUTE };
    const gint64 size = ABS(milliseconds);
    const int length = g_snprintf(space, CELL_TEXT_SIZE, "%s%02d:%02d:%02d.%03d", milliseconds < 0 ? "-" : "",
                                  (int)(size / PER_HOUR), (int)(size % PER_HOUR / PER_MINUTE),
                                  (int)(size % PER_MINUTE / PER_SECOND), (int)(size % PER_SECOND));
    return (Slice){space, (size_t)length - (size % PER_SECOND ? 0 : strlen(".000"))};
}

/* Excel writes no day before 1900, and other programs count back to those evenly. */
static Instant instant_of(gint64 milliseconds, Epoch epoch)
{
    const gint64 day = milliseconds / MILLISECONDS_PER_DAY, part = milliseconds % MILLISECONDS_PER_DAY;
    const Instant midnight =
        epoch == EPOCH_1900 && milliseconds >= 0
            ? time_excel_day(day)
            : EXCEL_EPOCH + (day + (epoch == EPOCH_1904 ? DAYS_FROM_1900_TO_1904 : 0)) * G_TIME_SPAN_DAY;
    return midnight == NO_INSTANT ? NO_INSTANT : midnight + part * G_TIME_SPAN_MILLISECOND;
}

static Slice as_time(double days, Showing showing, Epoch epoch, char *space, FieldMark *mark)
{
    const gint64 milliseconds = fabs(days) < MOST_DAYS ? llround(days * MILLISECONDS_PER_DAY) : G_MAXINT64;
    const gboolean is_within_day = milliseconds >= 0 && milliseconds <= MILLISECONDS_PER_DAY;
    if (milliseconds != G_MAXINT64 && ((showing & SHOWS_ELAPSED) || (showing == SHOWS_TIME && is_within_day)))
        return as_clock(milliseconds, space);
    const Instant instant = milliseconds == G_MAXINT64 ? NO_INSTANT : instant_of(milliseconds, epoch);
    *mark = instant >= FIRST_INSTANT && instant <= LAST_INSTANT ? FIELD_TIME : FIELD_NO_DAY;
    if (*mark == FIELD_NO_DAY)
        return with_15_digits(days, space);
    const size_t length = instant_format(instant, space);
    return (Slice){space, showing == SHOWS_DATE && instant == instant_midnight(instant) ? DATE_LENGTH : length};
}

Slice cell_number(Slice stored, Showing showing, Epoch epoch, char space[CELL_TEXT_SIZE], FieldMark *mark)
{
    double real;
    *mark = FIELD_PLAIN;
    if ((showing == SHOWS_NUMBER && is_short(stored)) || number_read_float(stored, NUMBERS_PLAIN, &real) != NUMBER_OK)
        return stored;
    return showing == SHOWS_NUMBER ? with_15_digits(real, space) : as_time(real, showing, epoch, space, mark);
}

enum { ESCAPE_LENGTH = sizeof "_x000D_" - 1, HEXADECIMAL = 16 };

/* 0 if there is none. */
static gunichar2 escaped_unit(const char *at)
{
    const size_t digits = strlen("000D");
    return at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == digits && at[2 + digits] == '_'
               ? (gunichar2)g_ascii_strtoull(at + 2, NULL, HEXADECIMAL)
               : 0;
}

void cell_unescape(GString *text)
{
    char *out = strstr(text->str, "_x");
    if (!out)
        return;
    for (const char *at = out; *at;) {
        const gunichar2 units[] = {escaped_unit(at), escaped_unit(at) ? escaped_unit(at + ESCAPE_LENGTH) : 0};
        const glong count = g_unichar_type(units[0]) == G_UNICODE_SURROGATE ? 2 : 1;
        g_autofree char *character = units[0] ? g_utf16_to_utf8(units, count, NULL, NULL, NULL) : NULL;
        out = character ? mempcpy(out, character, strlen(character)) : mempcpy(out, &(char){*at}, 1);
        at += character ? count * ESCAPE_LENGTH : 1;
    }
    g_string_truncate(text, (size_t)(out - text->str));
}

gint64 column_in(Slice place)
{
    enum { LETTERS = 26 };
    gint64 column = 0;
    for (size_t i = 0; i < place.length && g_ascii_isalpha(place.text[i]) && column <= LAST_COLUMN; i++)
        column = column * LETTERS + g_ascii_toupper(place.text[i]) - 'A' + 1;
    return column;
}

/* What follows a place such as $B$12; NULL if that is in another column. */
static const char *after_place(const char *place, gint64 column)
{
    place += *place == '$';
    return column_in(slice_of(place)) == column ? place + strspn(place, G_CSET_A_2_Z G_CSET_DIGITS "$") : NULL;
}

/* The totals row of a table names its column, as in SUBTOTAL(109,Stock[Units]). */
gboolean formula_is_total(const char *formula, gint64 column)
{
    const gboolean is_subtotal = g_str_has_prefix(formula, "SUBTOTAL(");
    if (!is_subtotal && !g_str_has_prefix(formula, "SUM("))
        return FALSE;
    const char *range = strchr(formula, '(') + 1;
    range += is_subtotal ? strspn(range, G_CSET_DIGITS ", ") : 0;
    if (is_subtotal && g_str_has_suffix(range, "])"))
        return !strpbrk(range, "#@:");
    const char *colon = after_place(range, column);
    return colon && *colon == ':' && g_strcmp0(after_place(colon + 1, column), ")") == 0;
}
