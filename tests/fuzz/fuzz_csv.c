/* The CSV scanner against a slow model of it; any bytes as a file; and tables that are written out and read back. */
#include "tests/fuzz/files.h"

static const char *const DELIMITERS[] = {",", ";", "\t", "|", " ", "||", "~a~", NULL};
static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};

typedef struct {
    GPtrArray *values;
    const char *next; /* NULL if a quote stays open */
    gboolean stray_quote;
} Record;

static const char *past_spaces(const char *at, const Files *files)
{
    return *files->delimiter == ' ' ? at : at + strspn(at, " ");
}

static const char *model_plain(const char *at, const Files *files, GString *value)
{
    while (*at && !strchr("\r\n", *at) && !g_str_has_prefix(at, files->delimiter)) {
        if (*at == files->escape && at[1] && strncmp(++at, "\r\n", 2) == 0)
            g_string_append_c(value, *at++);
        g_string_append_c(value, *at++);
    }
    return at;
}

static Record model_record(Pool *pool, const char *at, const Files *files)
{
    const char quote = files->quote;
    Record record = {.values = pool_array(pool)};
    for (;; at += strlen(files->delimiter)) {
        GString *value = pool_string(pool);
        if (quote && *past_spaces(at, files) == quote) {
            for (at = past_spaces(at, files) + 1; *at != quote || *++at == quote; at++) {
                if (!*at || (*at == files->escape && !*++at))
                    return record;
                g_string_append_c(value, *at);
            }
            const char *after = past_spaces(at, files);
            at = model_plain(after, files, pool_string(pool));
            record.stray_quote |= at != after;
        } else {
            at = model_plain(at, files, value);
        }
        array_add(record.values, value->str);
        if (!g_str_has_prefix(at, files->delimiter))
            break;
    }
    record.next = at + (strncmp(at, "\r\n", 2) == 0 ? 2 : *at != '\0');
    return record;
}

/* Wherever the window ends, the scanner asks for more or finds the same record. */
static void check_cut(Pool *pool, CsvScanner *scanner, const char *start, size_t cut, const Record *whole)
{
    const char *part = string_of(pool, (Slice){start, cut});
    const Scan scan = csv_scan(scanner, part, part + strlen(part), FALSE);
    REQUIRE(scan == SCAN_MORE || (scan == SCAN_RECORD && whole->next && scanner->next - part == whole->next - start));
}

static void check_scanner(Pool *pool, Slice input)
{
    Files files = {.delimiter = DELIMITERS[choose(&input, G_N_ELEMENTS(DELIMITERS) - 1)]};
    files.quote = "\"'"[choose(&input, 3)];
    files.escape = "\\"[choose(&input, 2)];
    const size_t cut = choose(&input, G_MAXUINT8);
    const char *at = string_of(pool, input), *const end = at + strlen(at);
    char *const room = POOL_NEW(pool, char, input.length + 1);
    CsvScanner *scanner = csv_scanner_new(pool, &files);
    for (; at < end; at = scanner->next) {
        const Record record = model_record(pool, at, &files);
        check_cut(pool, scanner, at, cut, &record);
        REQUIRE(csv_scan(scanner, at, end, TRUE) == (record.next ? SCAN_RECORD : SCAN_OPEN_QUOTE));
        if (!record.next)
            return;
        REQUIRE(scanner->next == record.next && scanner->count == record.values->len);
        REQUIRE(scanner->stray_quote == record.stray_quote);
        char *space = room;
        for (size_t i = 0; i < scanner->count; i++)
            REQUIRE(slice_equals(csv_field_value(scanner, &scanner->fields[i], &space), record.values->pdata[i]));
    }
    REQUIRE(csv_scan(scanner, end, end, TRUE) == SCAN_END);
}

static gboolean has_marks(const char *text)
{
    return strstr(text, "\uFEFF") || strchr(text, CONTROL_Z);
}

static gboolean is_packed(const char *text)
{
    return g_regex_match_simple("^(\\x1f\\x8b|\\(\\xb5|P\\*M|BZh)", text, G_REGEX_RAW, 0);
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\r\n");
    REQUIRE(*at);
    return at + 1 + (strncmp(at, "\r\n", 2) == 0);
}

/* Each row is valid text and stands on the line that it names; a refusal names the file. */
static void check_any_file(Pool *pool, Slice input)
{
    Files *files = POOL_NEW(pool, Files, 1);
    files->delimiter = DELIMITERS[choose(&input, G_N_ELEMENTS(DELIMITERS))];
    files->footer = (int)choose(&input, 4) - 1;
    files->escape = "\\"[choose(&input, 2)];
    files->quote = "\""[choose(&input, 2)];
    files->skip = (int)choose(&input, 4) - 1;
    files->columns = choose(&input, 4) == 1 ? text_split(pool, "id, city") : NULL;
    files->encoding = choose(&input, 4) == 1 ? "UTF-16LE" : NULL;
    const char *sought = choose(&input, 2) ? "id, city" : "", *at = string_of(pool, input);
    const gboolean is_plain = !files->encoding && !is_packed(at) && !has_marks(at);

    g_autoptr(GError) error = NULL;
    Reader *reader = open_bytes(pool, input, files, sought, &error);
    for (gint64 line = 1, before = 0; reader && reader->next(reader, &error); before = reader->line) {
        REQUIRE(reader->line > before);
        for (; is_plain && line < reader->line; line++)
            at = next_line(at);
        REQUIRE(!is_plain || strncmp(at, reader->record.text, reader->record.length) == 0);
        require_valid_text(reader);
    }
    REQUIRE(error ? g_str_has_prefix(error->message, "input:") : reader != NULL);
}

/* The search finds the header under a title, and the separator, whatever the values hold. */
static void check_round_trip(Pool *pool, Slice input)
{
    static const Files files = {.quote = '"', .skip = -1};
    const char delimiter = *DELIMITERS[choose(&input, 4)], *line_end = LINE_ENDS[choose(&input, 3)];
    g_autoptr(GString) csv = g_string_new(NULL);
    for (unsigned titles = choose(&input, 3); titles > 0; titles--)
        g_string_append_printf(csv, "Stock; by city, 2024%s", line_end);
    g_string_append_printf(csv, "id%ccity", delimiter);
    char **values = texts_of(pool, input);
    for (guint i = 0; values[i]; i++) {
        const char *value = values[i];
        const gboolean is_bare = *value && !strchr(value, delimiter) && !strpbrk(value, "\"\r\n");
        g_string_append_printf(csv, "%s%u%c%s", line_end, i, delimiter, is_bare ? value : text_quote(pool, value, '"'));
    }

    if (has_marks(csv->str))
        return;
    GError *error = NULL;
    Reader *reader = open_bytes(pool, slice_of(csv->str), &files, "id, city", &error);
    REQUIRE(reader && reader->headings->len == 2);
    for (char **value = values; *value; value++)
        REQUIRE(reader->next(reader, &error) && !reader->fault && slice_equals(reader->fields[1], *value));
    REQUIRE(!reader->next(reader, &error) && !error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const checks[])(Pool *, Slice) = {check_scanner, check_any_file, check_round_trip};
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    const unsigned check = choose(&input, G_N_ELEMENTS(checks));
    checks[check](pool, input);
    return 0;
}
