/* Reads a Parquet file through DuckDB, every column as text. */
#include "drivers/duckdb.h"
#include "staging/formats/formats.h"

#include <string.h>

typedef struct {
    Reader base;
    const char *shown, *source; /* the latter as SQL */
    DuckSession session;
    DuckRows rows;
    gint64 promised_rows;
} Parquet;

static gboolean fail(const Parquet *parquet, const char *said, GError **error)
{
    return FAIL(error, "%s is damaged, or is not Parquet (%.*s); get a whole copy of it", parquet->shown,
                (int)strcspn(said, "\n"), said);
}

static gboolean start_query(Parquet *parquet, const char *sql, GError **error)
{
    g_autoptr(GError) said = NULL;
    return (duck_prepare(&parquet->rows, sql, &said) && duck_execute(&parquet->rows, &said)) ||
           fail(parquet, said->message, error);
}

static gboolean advance(Parquet *parquet, GError **error)
{
    g_autoptr(GError) said = NULL;
    return duck_advance(&parquet->rows, &said) || (said && fail(parquet, said->message, error));
}

static const char *field_copy(const Parquet *parquet, guint column)
{
    const Slice text = duck_field(&parquet->rows, column);
    return pool_take(parquet->base.pool, g_strndup(text.text, text.length));
}

static gboolean next_row(Reader *reader, GError **error)
{
    Parquet *parquet = (Parquet *)reader;
    if (!advance(parquet, error))
        return !*error && reader->line != parquet->promised_rows &&
               fail(parquet, "it has another number of rows than it says", error);
    reader->line++;
    for (guint i = 0; i < reader->headings->len; i++)
        reader->fields[i] = duck_field(&parquet->rows, i);
    return !reader_excess(reader) ||
           FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", parquet->shown, reader->line, reader_excess(reader));
}

static void close_parquet(Reader *reader)
{
    Parquet *parquet = (Parquet *)reader;
    duck_end(&parquet->rows);
    duck_close(&parquet->session);
}

/* DuckDB gets the open file, so that nothing in its name is taken for a pattern, a partition or an address. */
static gboolean open_file(Parquet *parquet, Content *content, GError **error)
{
    Span span;
    if (!content_as_file(content, parquet->base.pool, &span, error))
        return FALSE;
    parquet->source = pool_printf(parquet->base.pool, "'/proc/self/fd/%d'", span.descriptor);
    return TRUE;
}

static gboolean start_duckdb(Parquet *parquet, GError **error)
{
    static const char *const settings[] = {"temp_directory", "", "threads", "1", NULL};
    if (duck_open(&parquet->session, NULL, settings, error))
        return TRUE;
    g_prefix_error(error, "libduckdb does not start: ");
    return FALSE;
}

/* Adds a heading, and gives the expression for its text. */
static const char *add_column(Reader *reader, const char *name, const char *expression, const char *declared)
{
    const gboolean is_nested = g_regex_match_simple("^(STRUCT|MAP|UNION)\\(|\\]$", declared, 0, 0);
    Type type = TYPE(TYPE_TEXT);
    if (g_regex_match_simple("^(UBIGINT|U?HUGEINT)$", declared, 0, 0))
        type = (Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, 0};
    else if (!is_nested)
        type_from_declaration(declared, &type);
    Heading *heading = reader_add_heading(reader, slice_of(name), type, TYPING_EXACT);
    heading->is_utc = !is_nested && g_str_has_suffix(declared, "WITH TIME ZONE");
    heading->is_binary = g_str_equal(declared, "BLOB");
    return pool_printf(reader->pool, is_nested ? "CAST(to_json(%s) AS VARCHAR)" : "CAST(%s AS VARCHAR)", expression);
}

/* A sought name such as a.b reaches into a struct. */
static void add_nested_column(Parquet *parquet, const char *name, GPtrArray *expressions)
{
    Pool *pool = parquet->base.pool;
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    const char *expression = pool_printf(pool, "t.%s", text_quote(pool, parts[0], '"'));
    for (char **part = parts + 1; *part; part++)
        expression = pool_printf(pool, "struct_extract(%s, %s)", expression, text_quote(pool, *part, '\''));
    if (start_query(parquet,
                    pool_printf(pool, "DESCRIBE SELECT %s FROM read_parquet(%s) t", expression, parquet->source),
                    NULL) &&
        advance(parquet, NULL))
        array_add(expressions, add_column(&parquet->base, name, expression, field_copy(parquet, 1)));
}

static gboolean start_rows(Parquet *parquet, const GPtrArray *sought, GError **error)
{
    Reader *reader = &parquet->base;
    Pool *pool = reader->pool;
    GPtrArray *expressions = pool_array(pool);
    if (!start_query(
            parquet,
            pool_printf(pool, "SELECT CAST(num_rows AS VARCHAR) FROM parquet_file_metadata(%s)", parquet->source),
            error))
        return FALSE;
    parquet->promised_rows = advance(parquet, error) ? text_integer(field_copy(parquet, 0)) : 0;
    if (*error ||
        !start_query(parquet, pool_printf(pool, "DESCRIBE SELECT * FROM read_parquet(%s)", parquet->source), error))
        return FALSE;
    while (advance(parquet, error))
        array_add(expressions, add_column(reader, field_copy(parquet, 0),
                                          pool_printf(pool, "#%u", expressions->len + 1), field_copy(parquet, 1)));
    if (*error || expressions->len > MAX_COLUMNS)
        return !*error && FAIL(error, "%s has more than 1,000 columns; split it", parquet->shown);
    FOR_EACH (const char, name, sought)
        if (strchr(name, '.') && heading_index(reader->headings, name) < 0)
            add_nested_column(parquet, name, expressions);
    return start_query(
        parquet,
        pool_printf(pool, "SELECT %s FROM read_parquet(%s) t", text_join(pool, expressions, ", "), parquet->source),
        error);
}

Reader *parquet_open(const FileRequest *request, GError **error)
{
    const Duck *duck = duck_load(DUCK_FOR_PARQUET, error);
    if (!duck)
        return NULL;
    g_autoptr(Reader) reader = reader_new(sizeof(Parquet));
    Parquet *parquet = (Parquet *)reader;
    parquet->session.duck = duck;
    parquet->rows.session = &parquet->session;
    parquet->shown = request->content->shown;
    reader->next = next_row;
    reader->close = close_parquet;
    if (!open_file(parquet, request->content, error) || !start_duckdb(parquet, error) ||
        !start_rows(parquet, request->sought, error))
        return NULL;
    reader_allot_fields(reader);
    return g_steal_pointer(&reader);
}
