#include "tests/support/mock_trino.h"

#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BACKLOG = 8, POLL_MILLISECONDS = 5, READ_SIZE = 4096, DECIMAL = 10 };

static const Reply NO_ROWS = {200, "{'id': 'other', 'columns': [], 'stats': {'state': 'FINISHED'}}"};
static const Reply CANCELLED = {204, ""};

struct MockTrino {
    int listener;
    int port;
    const Reply *next;
    const char *word;
    const char *requests;
    const char *first_request;
};

void mock_trino_stop(MockTrino *mock)
{
    if (mock->listener >= 0)
        close(mock->listener);
    mock->listener = -1;
}

static void mock_free(void *mock)
{
    mock_trino_stop(mock);
    g_free(mock);
}

MockTrino *mock_trino_new(const Reply *script)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    MockTrino *mock = case_own(g_new0(MockTrino, 1), mock_free);
    mock->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    expect_that(mock->listener >= 0 && bind(mock->listener, (struct sockaddr *)&address, size) == 0);
    expect_that(listen(mock->listener, BACKLOG) == 0);
    expect_that(getsockname(mock->listener, (struct sockaddr *)&address, &size) == 0);
    mock->port = ntohs(address.sin_port);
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
    return text("http://127.0.0.1:%d", mock->port);
}

const char *mock_trino_url(const MockTrino *mock)
{
    return text("trino://tester@127.0.0.1:%d/lake/star", mock->port);
}

const char *mock_trino_requests(const MockTrino *mock)
{
    return mock->requests;
}

const char *mock_trino_first_request(const MockTrino *mock)
{
    return mock->first_request;
}

static bool is_whole(const char *request)
{
    const char *end_of_headers = strstr(request, "\r\n\r\n");
    const char *length = strcasestr(request, "Content-Length:");
    if (!end_of_headers || !length)
        return end_of_headers != NULL;
    return strlen(end_of_headers) - strlen("\r\n\r\n") >=
           g_ascii_strtoull(length + strlen("Content-Length:"), NULL, DECIMAL);
}

/* NULL if the client left first. */
static const char *read_request(int client)
{
    const char *request = "";
    while (!is_whole(request)) {
        char piece[READ_SIZE];
        const ssize_t length = read(client, piece, sizeof piece);
        if (length <= 0)
            return NULL;
        request = text("%s%.*s", request, (int)length, piece);
    }
    return request;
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
    const char *whole =
        text("HTTP/1.1 %d Mock\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n%s", reply->status,
             reply->status == COME_BACK_IN_A_MINUTE ? "Retry-After: 60\r\n"
             : reply->status == MOVED ? text("Location: %s/moved/%s\r\n", mock_trino_address(mock), mock->word)
                                      : "",
             body->len, body->str);
    send(client, whole, strlen(whole), MSG_NOSIGNAL);
}

static void close_client(void *client)
{
    close(*(int *)client);
    g_free(client);
}

static void answer(MockTrino *mock)
{
    const int client = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC);
    expect_that(client >= 0);
    const char *request = read_request(client);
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
        struct pollfd waiting = {.fd = mock->listener, .events = POLLIN};
        if (poll(&waiting, 1, POLL_MILLISECONDS) > 0)
            answer(mock);
    }
}
