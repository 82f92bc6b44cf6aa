/* Requests that only read, and so may be repeated. */
#ifndef DRIVERS_DOWNLOAD_H
#define DRIVERS_DOWNLOAD_H

#include "drivers/http.h"

/* Tries again after a lost connection, or while the server says that it is busy. Fails, naming `shown`, unless an
 * answer comes that asking again would not change. */
gboolean download_ask(Http *http, HttpRequest request, const char *shown, HttpReply *reply, GError **error);
/* Appends the file at a web address to the stash. One that `has_lines` shows no cut by itself: if it stops within one,
 * and the server does not say where it ends, it must come twice alike. */
gboolean download_file(const char *url, const char *shown, gboolean has_lines, Stash *stash, GError **error);

#endif
