#include "tests/support/mock_trino.h"

#include "tests/support/listener.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const Reply NO_ROWS = {200, "{'id': 'other', 'columns': [], 'stats': {'state': 'FINISHED'}}"};
static const Reply CANCELLED = {204, ""};

struct MockTrino {
    Listener *listener;
    const Reply *next;
    const char *word;
    const char *requests;
    const char *first_request;
};

void mock_trino_stop(MockTrino *mock)
{
    listener_stop(mock->listener);
}

MockTrino *mock_trino_new(const Reply *script)
{
    MockTrino *mock = case_own(g_new0(MockTrino, 1), g_free);
    mock->listener = listener_new();
    mock->next = script;
    mock->word = SCRIPTED;
    mock->requests = "";
    return mock;
}

void mock_trino_answer_to(MockTrino *mock, const char *word)
{
    mock->word = word;
}

const char *mock_trino_address(const MockTrino *mock)
{
    return text("http://127.0.0.1:%d", mock->listener->port);
}

const char *mock_trino_url(const MockTrino *mock)
{
    return text("trino://tester@127.0.0.1:%d/lake/star", mock->listener->port);
}

const char *mock_trino_requests(const MockTrino *mock)
{
    return mock->requests;
}

const char *mock_trino_first_request(const MockTrino *mock)
{
    return mock->first_request;
}

static const Reply *choose_reply(MockTrino *mock, const char *request)
{
    if (g_str_has_prefix(request, "POST") && !strstr(request, mock->word))
        return &NO_ROWS;
    const char *version = strstr(request, " HTTP/");
    expect_that(version);
    mock->requests = text("%s%s%.*s", mock->requests, *mock->requests ? ", " : "", (int)(version - request), request);
    if (!mock->first_request)
        mock->first_request = request;
    if (g_str_has_prefix(request, "DELETE"))
        return &CANCELLED;
    return mock->next[1].status ? mock->next++ : mock->next;
}

static void send_reply(const MockTrino *mock, int client, const Reply *reply)
{
    g_autoptr(GString) body = g_string_new(reply->body);
    g_string_replace(body, "'", "\"", 0);
    g_string_replace(body, "{url}", mock_trino_address(mock), 0);
    const GString *whole =
        http_reply(reply->status,
                   reply->status == COME_BACK_IN_A_MINUTE ? "Retry-After: 60\r\n"
                   : reply->status == MOVED ? text("Location: %s/moved/%s\r\n", mock_trino_address(mock), mock->word)
                                            : "",
                   body->str, body->len);
    send(client, whole->str, whole->len, MSG_NOSIGNAL);
}

static void close_client(void *client)
{
    close(*(int *)client);
    g_free(client);
}

static void answer(MockTrino *mock, int client)
{
    const char *request = listener_read_request(client);
    const Reply *reply = request ? choose_reply(mock, request) : &(const Reply){HANG_UP, NULL};
    if (reply->status == STAY_SILENT) {
        case_own(g_memdup2(&client, sizeof client), close_client);
        return;
    }
    if (reply->status != HANG_UP)
        send_reply(mock, client, reply);
    close(client);
}

void mock_trino_serve(MockTrino *mock, Process *process, const char *request)
{
    while (!process_has_ended(process) && !(request && strstr(mock->requests, request))) {
        const int client = listener_accept(mock->listener);
        if (client >= 0)
            answer(mock, client);
    }
}
