/* Calls of libpq. The errors are the server's own, so the session is left as a real one leaves it. */
#include "tests/faults/shim.h"

#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static void cut(const PGconn *link)
{
    shutdown(PQsocket(link), SHUT_RDWR);
}

static void lose_answer(const PGconn *link)
{
    char answer[BUFSIZ];
    poll(&(struct pollfd){.fd = PQsocket(link), .events = POLLIN}, 1, -1);
    while (recv(PQsocket(link), answer, sizeof answer, MSG_DONTWAIT) > 0)
        continue;
    cut(link);
}

int PQsendQueryParams(PGconn *conn, const char *command, int nParams, const Oid *paramTypes,
                      const char *const *paramValues, const int *paramLengths, const int *paramFormats,
                      int resultFormat)
{
    const Action action = shim_count("postgres", command);
    const int sent =
        REAL(PQsendQueryParams)(conn, action == ACTION_FAIL ? "SELECT '" FAULT_MESSAGE "'::int" : command, nParams,
                                paramTypes, paramValues, paramLengths, paramFormats, resultFormat);
    if (sent && action == ACTION_LOSE)
        lose_answer(conn);
    return sent;
}

int PQputCopyData(PGconn *conn, const char *buffer, int nbytes)
{
    const Action action = shim_count("postgres", "rows of a COPY");
    if (action == ACTION_LOSE)
        cut(conn);
    /* The server refuses bytes that are not UTF-8, and says so when the COPY ends. */
    return action == ACTION_FAIL ? REAL(PQputCopyData)(conn, "\xff\n", 2) : REAL(PQputCopyData)(conn, buffer, nbytes);
}

int PQputCopyEnd(PGconn *conn, const char *errormsg)
{
    const Action action = shim_count("postgres", "the end of a COPY");
    const int sent = REAL(PQputCopyEnd)(conn, action == ACTION_FAIL ? FAULT_MESSAGE : errormsg);
    if (sent == 1 && action == ACTION_LOSE)
        lose_answer(conn);
    return sent;
}

int PQserverVersion(const PGconn *conn)
{
    enum { OLD_VERSION = 110022 };
    return access("old-postgres", F_OK) == 0 ? OLD_VERSION : REAL(PQserverVersion)(conn);
}
