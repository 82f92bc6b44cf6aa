/* What the parts of the ODBC source share. */
#ifndef DRIVERS_ODBC_SESSION_H
#define DRIVERS_ODBC_SESSION_H

#include "core/batch.h"
#include "core/error.h"
#include "drivers/odbc.h"

#include <pthread.h>
#include <semaphore.h>
#include <sql.h>
#include <sqlext.h>
#include <stdatomic.h>

enum { BOUND_SIZE = 512, RING_BATCHES = 4 };

#define NO_RESULT "the SQL gives no result; it must be one SELECT"

typedef enum {
    FETCH_TEXT,
    FETCH_BIT,
    FETCH_BITS,  /* a number, as its bytes */
    FETCH_BYTES, /* to be spelled in hexadecimal */
    FETCH_REAL,
    FETCH_MONEY,
    FETCH_MARKED, /* by odbc_sqlite_query() */
} Fetch;

typedef struct {
    Heading heading;
    gboolean is_computed; /* known only of SQLite's */
    Fetch fetch;
    GString *text;
    gboolean is_bound;
    SQLLEN bound_length;
    char bound[BOUND_SIZE];
} OdbcColumn;

/* Batches that the driver's thread fills ahead of their reader. */
typedef struct {
    Batch *batches[RING_BATCHES];
    gboolean is_last[RING_BATCHES]; /* the thread has ended with it, perhaps on an error */
    sem_t filled, free;
    atomic_bool is_stopping;
} Ring;

typedef gboolean (*OdbcCall)(Odbc *odbc, GError **error);

/* Calls into the driver run on a thread of their own, which is left behind if it hangs. So all that they touch is in
 * here, and is freed by whichever thread lets go last. */
struct Odbc {
    Pool *pool;
    const char *name, *address;
    GTimeSpan timeout;
    SQLHENV environment;
    SQLHDBC link;
    SQLHSTMT statement;
    Engine engine;
    char quote;
    gboolean is_read_only;      /* as its driver was asked to be */
    gboolean is_in_transaction; /* that the caller has begun, and a query must not end */
    gboolean tells_plain;       /* its SQLite has starload_is_plain() */
    int money_digits;           /* after the point */

    const char *sql;
    GPtrArray *columns; /* of OdbcColumn */
    Ring *ring;
    OdbcCall question; /* a catalog function in place of the SQL, about this catalog, schema and table */
    SQLCHAR *asked_about[3];
    Value *row;
    gboolean in_cursor, ended;
    gboolean may_have_more; /* results, or an error, after these rows */
    gint64 rows_of_fetch;

    OdbcCall call;
    pthread_t thread;    /* a POSIX one, which ThreadSanitizer can follow */
    gboolean is_calling; /* it has not been waited for */
    GError *error;
    atomic_llong heartbeat; /* counts the rows fetched */
    gboolean abandoned;
};

/* Makes the call on its thread, and waits. */
gboolean odbc_guard(Odbc *odbc, OdbcCall call, GError **error);

/* The same in two halves. Between them, what the call touches is not to be touched. */
void odbc_begin_call(Odbc *odbc, OdbcCall call);
gboolean odbc_end_call(Odbc *odbc, GError **error);
/* Waits for the call to fill a batch of the ring. */
gboolean odbc_await_batch(Odbc *odbc, GError **error);
/* Streams the result of a catalog function. */
Reader *odbc_ask(Odbc *odbc, OdbcCall question, GError **error);

/* These are for that thread. */
gboolean odbc_check(const Odbc *odbc, SQLRETURN result, GError **error);
gboolean odbc_send(const Odbc *odbc, const char *sql, GError **error);

/* ---- odbc_columns.c, for that thread too */

/* Sets the session's columns to those of the statement's result. */
gboolean odbc_describe_columns(Odbc *odbc, GError **error);
gboolean odbc_bind_columns(const Odbc *odbc, GError **error);

/* ---- odbc_sqlite.c */

void odbc_sqlite_prepare_process(void);
/* The session's query, made to give what sqliteodbc would cut. The columns are those of the query itself. */
const char *odbc_sqlite_query(const Odbc *odbc);

/* ---- odbc_values.c, likewise */

/* A mark that starts no text in UTF-8, before a float with all its digits. */
#define REAL_MARK "\xfe"

gboolean odbc_get_value(const Odbc *odbc, SQLUSMALLINT number, Value *value, GError **error);

#endif
