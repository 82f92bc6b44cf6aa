/* A port on loopback that the case itself answers on, one request to a connection. */
#ifndef TESTS_SUPPORT_LISTENER_H
#define TESTS_SUPPORT_LISTENER_H

#include "tests/support/harness.h"

typedef struct {
    int socket, port;
} Listener;

/* It belongs to the case. */
Listener *listener_new(void);
/* Later connections are refused. */
void listener_stop(Listener *listener);
/* A client's socket, or -1 if none has come within a moment. */
int listener_accept(const Listener *listener);
/* NULL if the client left first. */
const char *listener_read_request(int client);

/* Gives the whole of what is to be sent. */
typedef const GString *(*Answer)(const char *request);
/* Runs the command, answers its requests, and expects this exit status. Gives their first lines. */
const char *starload_against(const Listener *listener, Answer answer, int status, const char *line);
/* `headers` are whole lines. */
GString *http_reply(int status, const char *headers, const char *body, size_t size);
/* What the server on that port of loopback answers. */
GString *http_forward(int port, const char *request);

#endif
