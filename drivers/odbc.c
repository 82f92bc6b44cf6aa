/* Connecting to a source, and keeping its driver from hanging the run. */
#include "core/memory.h"
#include "drivers/odbc_session.h"

#include <string.h>

enum { INFO_SIZE = 128, DIAGNOSTIC_SIZE = 2048, MOST_DIAGNOSTICS = 4, WAKE_MICROSECONDS = 50000 };

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean fail_with_diagnostics(const Odbc *odbc, SQLSMALLINT kind, SQLHANDLE handle, GError **error)
{
    g_autoptr(GString) said = g_string_new(NULL);
    SQLCHAR state[SQL_SQLSTATE_SIZE + 1], message[DIAGNOSTIC_SIZE];
    SQLINTEGER code;
    SQLSMALLINT length;
    for (SQLSMALLINT record = 1;
         record <= MOST_DIAGNOSTICS &&
         SQL_SUCCEEDED(SQLGetDiagRec(kind, handle, record, state, &code, message, sizeof message, &length));
         record++)
        g_string_append_printf(said, " %s (%s)", g_strstrip(g_strdelimit((char *)message, "\r\n\t", ' ')), state);
    g_autofree char *valid = g_utf8_make_valid(said->len ? said->str : " the driver gives no reason", -1);
    const gboolean is_passing =
        matches("\\((08...|HYT0.|40...|57P0.)\\)|is locked|gone away|server closed|lost connection|"
                "connection (has been )?lost|can't connect",
                valid);
    const char *remedy = matches("Can't open lib|\\(IM00[23]\\)", valid)
                             ? "; install the driver, or correct its name: `odbcinst -q -d` lists the installed ones"
                         : kind == SQL_HANDLE_DBC ? "; check the connection string, and that the database is there"
                         : is_passing             ? "; run again, or set retries on the connection"
                                                  : "";
    return FAIL_AS(error, is_passing ? ERROR_PASSING : ERROR_FAILED,
                   kind == SQL_HANDLE_DBC ? "cannot connect to \"%s\":%s%s" : "the source \"%s\" says:%s%s", odbc->name,
                   valid, remedy);
}

gboolean odbc_check(const Odbc *odbc, SQLRETURN result, GError **error)
{
    return SQL_SUCCEEDED(result) || result == SQL_NO_DATA ||
           fail_with_diagnostics(odbc, SQL_HANDLE_STMT, odbc->statement, error);
}

gboolean odbc_send(const Odbc *odbc, const char *sql, GError **error)
{
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
    return odbc_check(odbc, SQLExecDirect(odbc->statement, (SQLCHAR *)sql, SQL_NTS), error);
}

static gboolean disconnect(Odbc *odbc, G_GNUC_UNUSED GError **error)
{
    if (odbc->statement)
        SQLFreeHandle(SQL_HANDLE_STMT, g_steal_pointer(&odbc->statement));
    if (odbc->link) {
        SQLEndTran(SQL_HANDLE_DBC, odbc->link, SQL_ROLLBACK);
        SQLDisconnect(odbc->link);
        SQLFreeHandle(SQL_HANDLE_DBC, g_steal_pointer(&odbc->link));
    }
    if (odbc->environment)
        SQLFreeHandle(SQL_HANDLE_ENV, g_steal_pointer(&odbc->environment));
    return TRUE;
}

static void clear(Odbc *odbc)
{
    disconnect(odbc, NULL);
    g_clear_error(&odbc->error);
    pool_free(odbc->pool);
}

static gpointer make_call(gpointer session)
{
    Odbc *odbc = session;
    odbc->call(odbc, &odbc->error);
    g_atomic_rc_box_release_full(odbc, (GDestroyNotify)clear);
    return NULL;
}

static gboolean joins_soon(pthread_t thread)
{
    const gint64 until = g_get_real_time() + WAKE_MICROSECONDS;
    const struct timespec deadline = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

static gboolean await(Odbc *odbc, GError **error)
{
    gint64 heard_at = g_get_monotonic_time();
    long long heard = odbc->heartbeat;
    while (!joins_soon(odbc->thread)) {
        if (heard != odbc->heartbeat) {
            heard = odbc->heartbeat;
            heard_at = g_get_monotonic_time();
        }
        if (!interrupt_check(error))
            return FALSE;
        if (odbc->timeout && g_get_monotonic_time() - heard_at > odbc->timeout)
            return FAIL_AS(error, ERROR_PASSING,
                           "the source \"%s\" has not answered within its timeout of %g seconds; check it, or raise "
                           "the connection's timeout",
                           odbc->name, (double)odbc->timeout / G_TIME_SPAN_SECOND);
    }
    return TRUE;
}

void odbc_begin_call(Odbc *odbc, OdbcCall call)
{
    if (odbc->abandoned)
        return;
    odbc->call = call;
    odbc->is_calling = TRUE;
    if (pthread_create(&odbc->thread, NULL, make_call, g_atomic_rc_box_acquire(odbc)) != 0)
        memory_exhausted();
}

gboolean odbc_guard(Odbc *odbc, OdbcCall call, GError **error)
{
    odbc_begin_call(odbc, call);
    return odbc_end_call(odbc, error);
}

gboolean odbc_end_call(Odbc *odbc, GError **error)
{
    if (odbc->abandoned)
        return FAIL_AS(error, ERROR_PASSING, "the source \"%s\" no longer answers", odbc->name);
    odbc->is_calling = FALSE;
    odbc->abandoned = !await(odbc, error);
    if (odbc->abandoned) {
        pthread_detach(odbc->thread);
        return FALSE;
    }
    if (!odbc->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&odbc->error));
    return FALSE;
}

static void identify(Odbc *odbc)
{
    char name[INFO_SIZE] = "", quote[INFO_SIZE] = "";
    SQLGetInfo(odbc->link, SQL_DBMS_NAME, name, sizeof name, NULL);
    SQLGetInfo(odbc->link, SQL_IDENTIFIER_QUOTE_CHAR, quote, sizeof quote, NULL);
    odbc->engine = matches("^sqlite", name)            ? ENGINE_SQLITE
                   : matches("^postgresql", name)      ? ENGINE_POSTGRESQL
                   : matches("^(mariadb|mysql)", name) ? ENGINE_MARIADB
                   : matches("sql server", name)       ? ENGINE_SQL_SERVER
                                                       : ENGINE_OTHER;
    odbc->quote = *quote == '`' ? '`' : '"';
}

static gboolean connect_to_source(Odbc *odbc, GError **error)
{
    static const char *const settings[ENGINE_COUNT] = {
        [ENGINE_POSTGRESQL] = "SET TIME ZONE 'UTC'; SET lc_monetary = 'C'; SET extra_float_digits = 3; "
                              "SET cursor_tuple_fraction = 1",
        [ENGINE_MARIADB] = "SET time_zone = '+00:00'"};
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &odbc->environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(odbc->environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, odbc->environment, &odbc->link)))
        return FAIL(error, "unixODBC does not start; check odbcinst.ini");
    if (!SQL_SUCCEEDED(SQLDriverConnect(odbc->link, NULL, (SQLCHAR *)odbc->address, SQL_NTS, NULL, 0, NULL,
                                        SQL_DRIVER_NOPROMPT)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, odbc->link, &odbc->statement)))
        return fail_with_diagnostics(odbc, SQL_HANDLE_DBC, odbc->link, error);
    identify(odbc);
    return !settings[odbc->engine] || odbc_send(odbc, settings[odbc->engine], error);
}

/* Settings that make a driver stream, keep 64 bits and all of Unicode, and create no file. A data source name does
 * not tell its driver, and drivers pass over settings that they do not know. */
static const char *complete_address(Pool *pool, const char *address)
{
    static const char *const additions[][2] = {{"sqlite", "StepAPI=1"},          {"sqlite", "NoCreat=1"},
                                               {"sqlite", "BigInt=1"},           {"maria|mysql", "NO_CACHE=1"},
                                               {"maria|mysql", "FORWARDONLY=1"}, {"maria|mysql", "CHARSET=utf8mb4"},
                                               {"tds", "ClientCharset=UTF-8"}};
    GString *complete = g_string_new(address);
    for (size_t i = 0; i < G_N_ELEMENTS(additions); i++) {
        const char *setting = additions[i][1];
        if (matches(pool_printf(pool, "(^|;)\\s*(dsn\\s*=|driver\\s*=[^;]*(%s))", additions[i][0]), address) &&
            !matches(pool_printf(pool, "(^|;)\\s*%.*s\\s*=", (int)strcspn(setting, "="), setting), address))
            g_string_append_printf(complete, "%s%s", g_str_has_suffix(complete->str, ";") ? "" : ";", setting);
    }
    return pool_take(pool, g_string_free(complete, FALSE));
}

static void close_source(Odbc *odbc)
{
    odbc_guard(odbc, disconnect, NULL);
    g_atomic_rc_box_release_full(odbc, (GDestroyNotify)clear);
}

Odbc *odbc_open(Pool *pool, const OdbcOptions *options, GError **error)
{
    Odbc *odbc = g_atomic_rc_box_new0(Odbc);
    odbc->pool = pool_new();
    odbc->name = pool_copy(odbc->pool, options->name);
    odbc->address = complete_address(odbc->pool, pool_take(pool, g_strstrip(g_strdup(options->address))));
    odbc->timeout = options->timeout;
    pool_own(pool, odbc, (GDestroyNotify)close_source);
    return odbc_guard(odbc, connect_to_source, error) ? odbc : NULL;
}

Engine odbc_engine(const Odbc *odbc)
{
    return odbc->engine;
}

const char *odbc_quote(const Odbc *odbc, Pool *pool, const char *name)
{
    return text_quote(pool, name, odbc->quote);
}

static gboolean send_statement(Odbc *odbc, GError **error)
{
    return odbc_send(odbc, odbc->sql, error);
}

gboolean odbc_execute(Odbc *odbc, const char *sql, GError **error)
{
    if (!odbc->abandoned)
        odbc->sql = pool_copy(odbc->pool, sql);
    return odbc_guard(odbc, send_statement, error);
}
