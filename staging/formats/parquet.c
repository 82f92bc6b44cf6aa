/* Reads a Parquet file through DuckDB, every column as text. */
#include "drivers/duckdb.h"
#include "staging/formats/formats.h"

#include <string.h>

enum { BITS_PER_WORD = 64 };

typedef struct {
    Reader base;
    const Duck *duck;
    const char *shown, *source; /* the latter as SQL */
    DuckDatabase *database;
    DuckConnection *connection;
    DuckStatement *statement;
    DuckResult result;
    DuckChunk *chunk;
    guint64 next, size;
    gint64 promised_rows;
} Parquet;

static gboolean fail(const Parquet *parquet, const char *said, GError **error)
{
    g_autofree char *line = g_utf8_make_valid(said ? said : "no reason given", said ? (gssize)strcspn(said, "\n") : -1);
    return FAIL(error, "%s is damaged, or is not Parquet (%s); get a whole copy of it", parquet->shown, line);
}

static void end_query(Parquet *parquet)
{
    parquet->duck->destroy_data_chunk(&parquet->chunk);
    parquet->duck->destroy_result(&parquet->result);
    parquet->duck->destroy_prepare(&parquet->statement);
    parquet->next = parquet->size = 0;
}

static gboolean start_query(Parquet *parquet, const char *sql, GError **error)
{
    const Duck *duck = parquet->duck;
    end_query(parquet);
    if (duck->prepare(parquet->connection, sql, &parquet->statement) != DUCK_SUCCESS)
        return fail(parquet, duck->prepare_error(parquet->statement), error);
    return duck->execute_prepared_streaming(parquet->statement, &parquet->result) == DUCK_SUCCESS ||
           fail(parquet, duck->result_error(&parquet->result), error);
}

/* A fault looks like the end of the rows, until the result is asked. */
static gboolean advance(Parquet *parquet, GError **error)
{
    const Duck *duck = parquet->duck;
    while (parquet->next == parquet->size) {
        duck->destroy_data_chunk(&parquet->chunk);
        parquet->chunk = duck->fetch_chunk(parquet->result);
        if (!parquet->chunk)
            return duck->result_error(&parquet->result) && fail(parquet, duck->result_error(&parquet->result), error);
        parquet->next = 0;
        parquet->size = duck->data_chunk_get_size(parquet->chunk);
    }
    parquet->next++;
    return TRUE;
}

static Slice field(const Parquet *parquet, guint column)
{
    const guint64 row = parquet->next - 1;
    DuckVector *vector = parquet->duck->data_chunk_get_vector(parquet->chunk, column);
    const guint64 *validity = parquet->duck->vector_get_validity(vector);
    if (validity && !(validity[row / BITS_PER_WORD] >> row % BITS_PER_WORD & 1))
        return (Slice){0};
    const DuckString *string = &parquet->duck->vector_get_data(vector)[row];
    return (Slice){string->inlined.length <= DUCK_INLINED_BYTES ? string->inlined.text : string->pointed.text,
                   string->inlined.length};
}

static const char *field_copy(const Parquet *parquet, guint column)
{
    const Slice text = field(parquet, column);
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
        reader->fields[i] = field(parquet, i);
    return !reader_excess(reader) ||
           FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", parquet->shown, reader->line, reader_excess(reader));
}

static void close_parquet(Reader *reader)
{
    Parquet *parquet = (Parquet *)reader;
    end_query(parquet);
    parquet->duck->disconnect(&parquet->connection);
    parquet->duck->close(&parquet->database);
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
    static const char *const settings[][2] = {{"autoinstall_known_extensions", "false"},
                                              {"autoload_known_extensions", "false"},
                                              {"enable_external_file_cache", "false"},
                                              {"temp_directory", ""},
                                              {"threads", "1"}};
    const Duck *duck = parquet->duck;
    DuckConfig *config = NULL;
    duck->create_config(&config);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        duck->set_config(config, settings[i][0], settings[i][1]);
    const gboolean has_started = duck->open_ext(NULL, &parquet->database, config, NULL) == DUCK_SUCCESS &&
                                 duck->connect(parquet->database, &parquet->connection) == DUCK_SUCCESS;
    duck->destroy_config(&config);
    if (!has_started)
        return FAIL(error, "libduckdb does not start; use version 1.3 or later");
    start_query(parquet, "SET TimeZone = 'UTC'", NULL); /* a build without time zones is in UTC anyway */
    return TRUE;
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
    const Duck *duck = duck_load(error);
    if (!duck)
        return NULL;
    g_autoptr(Reader) reader = reader_new(sizeof(Parquet));
    Parquet *parquet = (Parquet *)reader;
    parquet->duck = duck;
    parquet->shown = request->content->shown;
    reader->next = next_row;
    reader->close = close_parquet;
    if (!open_file(parquet, request->content, error) || !start_duckdb(parquet, error) ||
        !start_rows(parquet, request->sought, error))
        return NULL;
    reader_allot_fields(reader);
    return g_steal_pointer(&reader);
}
