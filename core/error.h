/* The kinds of failure. The kind decides the exit status and whether a step is worth repeating. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <glib.h>

#define STARLOAD_ERROR starload_error_quark()
GQuark starload_error_quark(void);

typedef enum {
    ERROR_USAGE,       /* a wrong call or job file */
    ERROR_FAILED,      /* repeating would fail again */
    ERROR_PASSING,     /* a lost connection or a time-out */
    ERROR_ABSENT,      /* the warehouse has not been made yet */
    ERROR_LOCKED,      /* another run holds the warehouse */
    ERROR_INTERRUPTED, /* a signal asked us to stop */
} ErrorKind;

void error_set(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Set the error and give FALSE, to be returned. */
#define FAIL_AS(error, kind, ...) (error_set(error, kind, __VA_ARGS__), FALSE)
#define FAIL(error, ...) FAIL_AS(error, ERROR_FAILED, __VA_ARGS__)

gboolean error_is(const GError *error, ErrorKind kind);

/* Asks all long-running work to stop. Safe in a signal handler. */
void interrupt_request(void);
gboolean interrupt_requested(void);
/* Lets work go on, so that a stopped run can be logged. */
void interrupt_clear(void);
/* Fails with ERROR_INTERRUPTED once a stop was requested. */
gboolean interrupt_check(GError **error);
/* Sleeps, but wakes and fails when a stop is requested. */
gboolean interrupt_sleep(double seconds, GError **error);

#endif
