#include "tests/support/listener.h"

#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BACKLOG = 8, POLL_MILLISECONDS = 5, READ_SIZE = 4096, DECIMAL = 10 };

void listener_stop(Listener *listener)
{
    if (listener->socket >= 0)
        close(listener->socket);
    listener->socket = -1;
}

static struct sockaddr_in on_loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

Listener *listener_new(void)
{
    struct sockaddr_in address = on_loopback(0);
    socklen_t size = sizeof address;
    Listener *listener = case_own(case_own(g_new0(Listener, 1), g_free), (GDestroyNotify)listener_stop);
    listener->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    expect_that(listener->socket >= 0 && bind(listener->socket, (struct sockaddr *)&address, size) == 0);
    expect_that(listen(listener->socket, BACKLOG) == 0);
    expect_that(getsockname(listener->socket, (struct sockaddr *)&address, &size) == 0);
    listener->port = ntohs(address.sin_port);
    return listener;
}

int listener_accept(const Listener *listener)
{
    struct pollfd waiting = {.fd = listener->socket, .events = POLLIN};
    return poll(&waiting, 1, POLL_MILLISECONDS) > 0 ? accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC) : -1;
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

const char *listener_read_request(int client)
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

const char *starload_against(const Listener *listener, Answer answer, int status, const char *line)
{
    Process *process = process_start_line(line);
    g_autoptr(GString) asked = g_string_new(NULL);
    while (!process_has_ended(process)) {
        const int client = listener_accept(listener);
        const char *request = client >= 0 ? listener_read_request(client) : NULL;
        const GString *reply = request ? answer(request) : NULL;
        if (reply) {
            g_string_append_printf(asked, "%.*s\n", (int)(strstr(request, " HTTP/") - request), request);
            send(client, reply->str, reply->len, MSG_NOSIGNAL);
        }
        if (client >= 0)
            close(client);
    }
    finish(status, process);
    return text("%s", asked->str);
}

static void free_string(GString *string)
{
    g_string_free(string, TRUE);
}

GString *http_reply(int status, const char *headers, const char *body, size_t size)
{
    GString *reply = g_string_new(
        text("HTTP/1.1 %d Mock\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n", status, headers, size));
    return case_own(g_string_append_len(reply, body, (gssize)size), (GDestroyNotify)free_string);
}

GString *http_forward(int port, const char *request)
{
    const struct sockaddr_in address = on_loopback(port);
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const char *headers = strstr(request, "\r\n");
    const char *last = text("%.*s\r\nConnection: close%s", (int)(headers - request), request, headers);
    GString *reply = case_own(g_string_new(NULL), (GDestroyNotify)free_string);
    char piece[READ_SIZE];
    expect_that(server >= 0 && connect(server, (const struct sockaddr *)&address, sizeof address) == 0);
    send(server, last, strlen(last), MSG_NOSIGNAL);
    for (ssize_t length; (length = read(server, piece, sizeof piece)) > 0;)
        g_string_append_len(reply, piece, length);
    close(server);
    return reply;
}
