/* Sessions, and the rows of their statements. */
#include "core/error.h"
#include "drivers/duckdb.h"

gboolean duck_fail(const char *said, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(said ? said : "no reason given", -1);
    return FAIL(error, "%s", valid);
}

gboolean duck_open(DuckSession *session, const char *path, const char *const *settings, GError **error)
{
    const Duck *duck = session->duck;
    DuckConfig *config = NULL;
    char *said = NULL;
    duck->create_config(&config);
    duck->set_config(config, "autoinstall_known_extensions", "false");
    duck->set_config(config, "autoload_known_extensions", "false");
    duck->set_config(config, "enable_external_file_cache", "false");
    for (const char *const *setting = settings; *setting; setting += 2)
        duck->set_config(config, setting[0], setting[1]);
    const gboolean is_open = (duck->open_ext(path, &session->database, config, &said) == DUCK_SUCCESS &&
                              duck->connect(session->database, &session->connection) == DUCK_SUCCESS) ||
                             duck_fail(said, error);
    duck->destroy_config(&config);
    duck->free(said);
    if (is_open)
        duck_run(session, "SET TimeZone = 'UTC'", NULL); /* a build without time zones is in UTC anyway */
    return is_open;
}

void duck_close(DuckSession *session)
{
    if (!session->database)
        return;
    session->duck->disconnect(&session->connection);
    session->duck->close(&session->database);
}

gboolean duck_run(const DuckSession *session, const char *sql, GError **error)
{
    g_auto(DuckRows) rows = {.session = session};
    return duck_prepare(&rows, sql, error) && duck_execute(&rows, error);
}

void duck_end(DuckRows *rows)
{
    const Duck *duck = rows->session->duck;
    duck->destroy_data_chunk(&rows->chunk);
    duck->destroy_result(&rows->result);
    duck->destroy_prepare(&rows->statement);
    rows->next = rows->size = 0;
}

gboolean duck_prepare(DuckRows *rows, const char *sql, GError **error)
{
    const Duck *duck = rows->session->duck;
    duck_end(rows);
    return duck->prepare(rows->session->connection, sql, &rows->statement) == DUCK_SUCCESS ||
           duck_fail(duck->prepare_error(rows->statement), error);
}

gboolean duck_execute(DuckRows *rows, GError **error)
{
    const Duck *duck = rows->session->duck;
    return duck->execute_prepared_streaming(rows->statement, &rows->result) == DUCK_SUCCESS ||
           duck_fail(duck->result_error(&rows->result), error);
}

/* A fault looks like the end of the rows, until the result is asked. */
gboolean duck_advance(DuckRows *rows, GError **error)
{
    const Duck *duck = rows->session->duck;
    while (rows->next == rows->size) {
        duck->destroy_data_chunk(&rows->chunk);
        rows->chunk = duck->fetch_chunk(rows->result);
        if (!rows->chunk)
            return duck->result_error(&rows->result) && duck_fail(duck->result_error(&rows->result), error);
        rows->next = 0;
        rows->size = duck->data_chunk_get_size(rows->chunk);
    }
    rows->next++;
    return TRUE;
}

Slice duck_field(const DuckRows *rows, guint column)
{
    const Duck *duck = rows->session->duck;
    const guint64 row = rows->next - 1;
    DuckVector *vector = duck->data_chunk_get_vector(rows->chunk, column);
    const guint64 *validity = duck->vector_get_validity(vector);
    if (validity && !(validity[row / DUCK_ROWS_PER_WORD] >> row % DUCK_ROWS_PER_WORD & 1))
        return (Slice){0};
    const DuckString *string = &((const DuckString *)duck->vector_get_data(vector))[row];
    return (Slice){string->inlined.length <= DUCK_INLINED_BYTES ? string->inlined.text : string->pointed.text,
                   string->inlined.length};
}
