/* Connecting to a source, and keeping its driver from hanging the run. */
#include "core/memory.h"
#include "core/sql_text.h"
#include "drivers/odbc_session.h"

#include <string.h>

enum {
    INFO_SIZE = 128,
    DIAGNOSTIC_SIZE = 2048,
    MOST_DIAGNOSTICS = 4,
    WAKE_MICROSECONDS = 50000,
    USUAL_MONEY_DIGITS = 2
};

/* After some errors MariaDB's driver waits for ever as it frees the statement. */
static const GTimeSpan LONGEST_FAREWELL = 2 * G_TIME_SPAN_SECOND;

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* FreeTDS has no SQLSTATE for a deadlock, for Azure's outages, or for a connection that breaks. */
static gboolean is_passing_in_sql_server(const char *message, SQLINTEGER code)
{
    static const SQLINTEGER codes[] = {1205, 20003, 20004, 20006, 20009, 20017, 20047, 40197, 40501, 40613, 49918};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (code == codes[i])
            return matches("freetds|sql server", message);
    return FALSE;
}

static gboolean fail_with_diagnostics(const Odbc *odbc, SQLSMALLINT kind, SQLHANDLE handle, GError **error)
{
    g_autoptr(GString) said = g_string_new(NULL);
    SQLCHAR state[SQL_SQLSTATE_SIZE + 1], message[DIAGNOSTIC_SIZE];
    SQLINTEGER code;
    SQLSMALLINT length;
    gboolean has_passing_code = FALSE;
    for (SQLSMALLINT record = 1;
         record <= MOST_DIAGNOSTICS &&
         SQL_SUCCEEDED(SQLGetDiagRec(kind, handle, record, state, &code, message, sizeof message, &length));
         record++) {
        g_string_append_printf(said, " %s (%s)", g_strstrip(g_strdelimit((char *)message, "\r\n\t", ' ')), state);
        has_passing_code |= is_passing_in_sql_server((const char *)message, code);
    }
    g_autofree char *valid = g_utf8_make_valid(said->len ? said->str : " the driver gives no reason", -1);
    const gboolean is_passing =
        has_passing_code || matches("\\((08...|HYT0.|40...|57P0.)\\)|is locked|gone away|server closed|lost connection|"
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

static gboolean has_ended(Odbc *odbc, const struct timespec *deadline)
{
    return pthread_timedjoin_np(odbc->thread, NULL, deadline) == 0;
}

static gboolean has_filled(Odbc *odbc, const struct timespec *deadline)
{
    return sem_timedwait(&odbc->ring->filled, deadline) == 0;
}

typedef gboolean (*Awaited)(Odbc *odbc, const struct timespec *deadline);

static gboolean comes_soon(Odbc *odbc, Awaited comes)
{
    const gint64 until = g_get_real_time() + WAKE_MICROSECONDS;
    return comes(odbc, &(struct timespec){until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000});
}

static gboolean await(Odbc *odbc, Awaited comes, GError **error)
{
    gint64 heard_at = g_get_monotonic_time();
    long long heard = odbc->heartbeat;
    while (!comes_soon(odbc, comes)) {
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

static gboolean await_or_abandon(Odbc *odbc, Awaited comes, GError **error)
{
    if (odbc->abandoned)
        return FAIL_AS(error, ERROR_PASSING, "the source \"%s\" no longer answers", odbc->name);
    odbc->abandoned = !await(odbc, comes, error);
    if (odbc->abandoned)
        pthread_detach(odbc->thread);
    return !odbc->abandoned;
}

gboolean odbc_await_batch(Odbc *odbc, GError **error)
{
    return await_or_abandon(odbc, has_filled, error);
}

gboolean odbc_end_call(Odbc *odbc, GError **error)
{
    odbc->is_calling = FALSE;
    if (!await_or_abandon(odbc, has_ended, error))
        return FALSE;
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
                   : matches("^oracle", name)          ? ENGINE_ORACLE
                   : matches("^snowflake", name)       ? ENGINE_SNOWFLAKE
                                                       : ENGINE_OTHER;
    odbc->quote = *quote == '`' ? '`' : '"';
}

static gboolean open_link(Odbc *odbc, GError **error)
{
    if (!SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &odbc->environment)) ||
        !SQL_SUCCEEDED(SQLSetEnvAttr(odbc->environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_DBC, odbc->environment, &odbc->link)))
        return FAIL(error, "unixODBC does not start; check odbcinst.ini");
    if (!SQL_SUCCEEDED(SQLDriverConnect(odbc->link, NULL, (SQLCHAR *)odbc->address, SQL_NTS, NULL, 0, NULL,
                                        SQL_DRIVER_NOPROMPT)) ||
        !SQL_SUCCEEDED(SQLAllocHandle(SQL_HANDLE_STMT, odbc->link, &odbc->statement)))
        return fail_with_diagnostics(odbc, SQL_HANDLE_DBC, odbc->link, error);
    identify(odbc);
    return TRUE;
}

/* With ReadOnly, psqlodbc itself refuses all but SELECT, so the server is asked to keep that promise instead. */
static gboolean take_over_read_only(Odbc *odbc, GError **error)
{
    char answer[INFO_SIZE] = "";
    SQLGetInfo(odbc->link, SQL_DATA_SOURCE_READ_ONLY, answer, sizeof answer, NULL);
    odbc->is_read_only = *answer == 'Y';
    if (!odbc->is_read_only)
        return TRUE;
    odbc->address =
        pool_printf(odbc->pool, "%s%sReadOnly=0", odbc->address, g_str_has_suffix(odbc->address, ";") ? "" : ";");
    return disconnect(odbc, error) && open_link(odbc, error);
}

/* A money value is a count of the smallest unit, and the server's lc_monetary places the point. */
static void ask_money_digits(Odbc *odbc)
{
    SQLINTEGER digits = USUAL_MONEY_DIGITS;
    if (odbc_send(odbc, "SELECT scale(CAST(CAST(0 AS money) AS numeric))", NULL) &&
        SQL_SUCCEEDED(SQLFetch(odbc->statement)))
        SQLGetData(odbc->statement, 1, SQL_C_SLONG, &digits, sizeof digits, &(SQLLEN){0});
    odbc->money_digits = digits;
}

/* A driver with a copy of SQLite of its own lacks it. */
static void ask_for_own_function(Odbc *odbc)
{
    odbc->tells_plain = odbc_send(odbc, "SELECT starload_is_plain(1)", NULL);
    SQLFreeStmt(odbc->statement, SQL_CLOSE);
}

static gboolean connect_to_source(Odbc *odbc, GError **error)
{
    static const char *const settings[ENGINE_COUNT] = {
        [ENGINE_POSTGRESQL] = "SET TIME ZONE 'UTC'; SET extra_float_digits = 3; SET cursor_tuple_fraction = 1",
        [ENGINE_MARIADB] = "SET time_zone = '+00:00'",
        [ENGINE_ORACLE] = "ALTER SESSION SET TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,' "
                          "NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF' "
                          "NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'",
        [ENGINE_SNOWFLAKE] = "ALTER SESSION SET TIMEZONE = 'UTC'"};
    if (!open_link(odbc, error) || (odbc->engine == ENGINE_POSTGRESQL && !take_over_read_only(odbc, error)))
        return FALSE;
    if (odbc->engine == ENGINE_POSTGRESQL)
        ask_money_digits(odbc);
    if (odbc->engine == ENGINE_SQLITE)
        ask_for_own_function(odbc);
    return !settings[odbc->engine] || odbc_send(odbc, settings[odbc->engine], error);
}

void odbc_prepare_process(void)
{
    odbc_sqlite_prepare_process();
    /* Oracle's client takes these from the environment alone. The language and territory stay the user's. */
    const char *given = g_getenv("NLS_LANG");
    g_autofree char *wanted =
        g_strdup_printf("%.*s.AL32UTF8", given ? (int)strcspn(given, ".") : 0, given ? given : "");
    g_setenv("NLS_LANG", wanted, TRUE);
    g_setenv("NLS_NUMERIC_CHARACTERS", ".,", TRUE);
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
    odbc->timeout = odbc->timeout ? MIN(odbc->timeout, LONGEST_FAREWELL) : LONGEST_FAREWELL;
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
    if (odbc->is_read_only)
        return FAIL(error, "the connection \"%s\" is read-only; use one without ReadOnly=1 for this", odbc->name);
    if (!odbc->abandoned) {
        odbc->sql = pool_copy(odbc->pool, sql);
        odbc->is_in_transaction =
            sql_starts_with(sql, "BEGIN") || (odbc->is_in_transaction && !sql_starts_with(sql, "COMMIT"));
    }
    return odbc_guard(odbc, send_statement, error);
}
