#include "core/json.h"
#include "core/moment.h"
#include "drivers/http.h"
#include "warehouse/trino/trino.h"

#include <string.h>

enum { REQUEST_SECONDS = 120, CANCEL_SECONDS = 3, MOST_TRIES = 9, MOST_TRIES_UNREACHABLE = 4 };
enum { CITED_REPLY = 200, LONGEST_PAUSE_SECONDS = 60 };
static const double FIRST_PAUSE_SECONDS = 0.05;

struct TrinoClient {
    const TrinoAddress *address;
    Http *http;
    gint64 deadline;
    gboolean persists;
};

typedef struct {
    Reader base;
    TrinoClient *client;
    gint64 deadline, changed;
    Pool *page_pool;
    yajl_val rows;
    size_t next;
    char *next_uri;
    ValueSpace *spaces;
} Statement;

static gboolean may_go_on(const TrinoClient *client, GError **error)
{
    if (g_get_monotonic_time() > client->deadline)
        return FAIL_AS(error, ERROR_PASSING,
                       "Trino did not finish a statement within the timeout of %g seconds; check the cluster, or raise "
                       "timeout on <warehouse>",
                       (double)client->address->timeout / G_TIME_SPAN_SECOND);
    return client->persists || interrupt_check(error);
}

TrinoClient *trino_client_new(Pool *pool, const TrinoAddress *address)
{
    TrinoClient *client = POOL_NEW(pool, TrinoClient, 1);
    const char *const headers[] = {pool_printf(pool, "X-Trino-User: %s", address->user),
                                   pool_printf(pool, "X-Trino-Catalog: %s", address->catalog),
                                   pool_printf(pool, "X-Trino-Schema: %s", address->schema),
                                   "X-Trino-Source: starload",
                                   "X-Trino-Time-Zone: UTC",
                                   "X-Trino-Client-Capabilities: PARAMETRIC_DATETIME",
                                   "Content-Type: text/plain; charset=utf-8",
                                   "Expect:",
                                   NULL};
    client->address = address;
    client->http = http_new(pool, &(HttpOptions){.headers = headers,
                                                 .certificate = address->certificate,
                                                 .user = address->user,
                                                 .password = address->password});
    return client;
}

void trino_client_persist(TrinoClient *client)
{
    client->persists = TRUE;
}

/* Whatever host a reply names, requests and the password go only to the one in the job. */
static char *url_at_server(const TrinoClient *client, const char *uri)
{
    g_autofree char *path = NULL;
    g_autofree char *query = NULL;
    g_uri_split(uri, G_URI_FLAGS_ENCODED, NULL, NULL, NULL, NULL, &path, &query, NULL, NULL);
    return g_strconcat(client->address->server, path && *path == '/' ? path : "/", query ? "?" : NULL, query, NULL);
}

static gboolean fail_request(const TrinoClient *client, const HttpReply *reply, GError **error)
{
    const char *server = client->address->server, *cause = reply->cause;
    const long status = reply->status;
    if (reply->result == HTTP_UNTRUSTED)
        return FAIL(error,
                    "the certificate of Trino at %s cannot be trusted: %s; name its authority's PEM file in "
                    "certificate=\"...\" on <warehouse>",
                    server, cause);
    if (reply->result != HTTP_ANSWERED)
        return FAIL_AS(error, ERROR_PASSING,
                       "the connection to Trino at %s failed: %s; check the url, and that the cluster is up", server,
                       cause);
    if (status == HTTP_UNAUTHORIZED || status == HTTP_FORBIDDEN)
        return FAIL(error,
                    "Trino at %s refuses the user %s (HTTP %ld); check the user and the password, and use trinos://",
                    server, client->address->user, status);
    g_autofree char *said = g_strstrip(g_utf8_make_valid(reply->body->str, (gssize)MIN(reply->body->len, CITED_REPLY)));
    return FAIL_AS(error, ERROR_PASSING, "Trino at %s answers HTTP %ld: %s; check the url and the cluster", server,
                   status, *said ? said : "(nothing)");
}

static double pause_after(const TrinoClient *client, const HttpReply *reply, int tries)
{
    const double pause = reply->retry_after > 0 ? (double)MIN(reply->retry_after, LONGEST_PAUSE_SECONDS)
                                                : FIRST_PAUSE_SECONDS * (1 << tries) / 2;
    const double left = (double)(client->deadline - g_get_monotonic_time()) / G_TIME_SPAN_SECOND;
    return MIN(pause, left + FIRST_PAUSE_SECONDS);
}

/* A statement is sent again only when the server has said that it did not take it, or has answered with
 * nothing: it runs only once its first page is asked for. A page can always be asked again. Gives the reply's text, or
 * NULL on an error. */
static const char *request(const TrinoClient *client, const char *uri, const char *body, GError **error)
{
    g_autofree char *url = url_at_server(client, uri);
    const HttpRequest asked = {.url = url,
                               .body = body,
                               .seconds = REQUEST_SECONDS,
                               .deadline = client->deadline,
                               .heeds_interrupts = !client->persists};
    for (int tries = 1; may_go_on(client, error); tries++) {
        const HttpReply reply = http_send(client->http, &asked);
        const gboolean is_answered = reply.result == HTTP_ANSWERED;
        if (is_answered && reply.status == HTTP_OK && reply.body->str[strspn(reply.body->str, " \r\n")])
            return reply.body->str;
        const gboolean is_busy = reply.status == HTTP_OK || reply.status == HTTP_TOO_MANY ||
                                 (reply.status >= HTTP_BAD_GATEWAY && reply.status <= HTTP_GATEWAY_TIMEOUT);
        if (!(is_answered ? is_busy && tries < MOST_TRIES : !body && tries < MOST_TRIES_UNREACHABLE)) {
            if (may_go_on(client, error))
                fail_request(client, &reply, error);
            return NULL;
        }
        interrupt_sleep(pause_after(client, &reply, tries), NULL);
    }
    return NULL;
}

static gboolean fail_statement(yajl_val fault, GError **error)
{
    const char *name = json_text(fault, "errorName"), *message = json_text(fault, "message");
    const gboolean is_passing =
        name_equal(json_text(fault, "errorType"), "INTERNAL_ERROR") && !name_equal(name, "COMPILER_ERROR");
    return FAIL_AS(error, is_passing ? ERROR_PASSING : ERROR_FAILED, "Trino says: %s (%s)%s", message ? message : "",
                   name ? name : "no reason",
                   name_equal(name, "PERMISSION_DENIED") ? "; grant that privilege to the warehouse's user" : "");
}

static void add_heading(Reader *reader, yajl_val column)
{
    const char *declared = json_text(column, "type") ? json_text(column, "type") : "";
    Type type = TYPE(TYPE_TEXT);
    const gboolean is_exact = type_from_declaration(declared, &type) &&
                              !g_regex_match_simple("^(char|uuid|real|timestamp\\(([7-9]|1\\d))", declared, 0, 0);
    reader_add_heading(reader, slice_of(json_text(column, "name")), type, is_exact ? TYPING_EXACT : TYPING_LOOSE)
        ->is_utc = type.kind == TYPE_TIMESTAMP && g_str_has_suffix(declared, "with time zone");
}

static gboolean read_page(Statement *statement, const char *uri, const char *body, GError **error)
{
    TrinoClient *client = statement->client;
    Reader *reader = &statement->base;
    client->deadline = statement->deadline;
    const char *reply = request(client, uri, body, error);
    if (!reply)
        return FALSE;
    pool_free(statement->page_pool);
    statement->page_pool = pool_new();
    yajl_val page = json_parse(statement->page_pool, reply), columns = json_member(page, "columns");
    g_free(statement->next_uri);
    statement->next_uri = g_strdup(json_text(page, "nextUri"));
    statement->rows = json_member(page, "data");
    statement->next = 0;
    if (!json_text(page, "id"))
        return FAIL(error, "%s does not answer as Trino does; check the warehouse's url", client->address->server);
    if (YAJL_IS_OBJECT(json_member(page, "error")))
        return fail_statement(json_member(page, "error"), error);
    if (json_member(page, "updateCount"))
        statement->changed = json_integer(page, "updateCount");
    for (size_t i = reader->headings->len; !reader->fields && i < json_length(columns); i++)
        add_heading(reader, columns->u.array.values[i]);
    if (!reader->fields && reader->headings->len > 0) {
        reader_allot_fields(reader);
        statement->spaces = POOL_NEW(reader->pool, ValueSpace, reader->headings->len);
    }
    return TRUE;
}

/* Such a time ends in a space and its zone's name or offset. */
static Slice zoned_time(const char *text, ValueSpace *space)
{
    const char *name = strrchr(text, ' ');
    g_autoptr(GTimeZone) zone = name ? g_time_zone_new_identifier(name + 1) : NULL;
    Moment moment;
    if (!zone || moment_read((Slice){text, (size_t)(name - text)}, &moment) != MOMENT_OK)
        return slice_of(text);
    return (Slice){space->text,
                   instant_format(CLAMP(moment_instant(&moment, zone), FIRST_INSTANT, LAST_INSTANT), space->text)};
}

static Slice field_text(const Statement *statement, guint column, yajl_val value)
{
    const Heading *heading = statement->base.headings->pdata[column];
    if (YAJL_IS_NULL(value))
        return (Slice){0};
    const char *text = YAJL_IS_STRING(value) ? value->u.string : json_spell(statement->page_pool, value);
    return heading->is_utc ? zoned_time(text, &statement->spaces[column])
                           : value_respell(heading->type.kind, slice_of(text), &statement->spaces[column]);
}

static gboolean next_row(Reader *reader, GError **error)
{
    Statement *statement = (Statement *)reader;
    while (statement->next == json_length(statement->rows))
        if (!statement->next_uri || !read_page(statement, statement->next_uri, NULL, error))
            return FALSE;
    yajl_val row = statement->rows->u.array.values[statement->next++];
    if (json_length(row) != reader->headings->len)
        return FAIL(error, "Trino sent a row that does not fit its columns; check the cluster's version");
    for (guint i = 0; i < reader->headings->len; i++)
        reader->fields[i] = field_text(statement, i, row->u.array.values[i]);
    reader->line++;
    return TRUE;
}

static void close_statement(Reader *reader)
{
    Statement *statement = (Statement *)reader;
    g_autofree char *url = statement->next_uri ? url_at_server(statement->client, statement->next_uri) : NULL;
    if (url)
        http_send(statement->client->http, &(HttpRequest){.method = "DELETE", .url = url, .seconds = CANCEL_SECONDS});
    g_free(statement->next_uri);
    pool_free(statement->page_pool);
}

Reader *trino_client_query(TrinoClient *client, const char *sql, GError **error)
{
    g_autoptr(Reader) reader = reader_new(sizeof(Statement));
    Statement *statement = (Statement *)reader;
    statement->client = client;
    statement->deadline = g_get_monotonic_time() + client->address->timeout;
    reader->next = next_row;
    reader->close = close_statement;
    reader->is_utf8 = TRUE;
    if (!read_page(statement, "/v1/statement", pool_printf(reader->pool, "%s%s", client->address->tag, sql), error))
        return NULL;
    while (statement->next_uri && json_length(statement->rows) == 0)
        if (!read_page(statement, statement->next_uri, NULL, error))
            return NULL;
    return g_steal_pointer(&reader);
}

gboolean trino_client_execute(TrinoClient *client, const char *sql, gint64 *changed, GError **error)
{
    g_autoptr(Reader) reader = trino_client_query(client, sql, error);
    if (!reader || !reader_rows(reader, reader->pool, error))
        return FALSE;
    if (changed)
        *changed = ((Statement *)reader)->changed;
    return TRUE;
}

GPtrArray *trino_client_rows(TrinoClient *client, Pool *pool, const char *sql, GError **error)
{
    g_autoptr(Reader) reader = trino_client_query(client, sql, error);
    return reader ? reader_rows(reader, pool, error) : NULL;
}
