#include "tests/support/postgres.h"

#include <string.h>

#define ADMIN_URL "STARLOAD_TEST_POSTGRES_ADMIN"

enum { PATIENCE_SECONDS = 30, POLL_MILLISECONDS = 20 };

PGconn *postgres_admin(void)
{
    PGconn *session = case_own(PQconnectdb(server_connection(ADMIN_URL)), (GDestroyNotify)PQfinish);
    if (PQstatus(session) != CONNECTION_OK)
        case_fail("%s", PQerrorMessage(session));
    return session;
}

const char *postgres_sql(PGconn *session, const char *script)
{
    const PGresult *result = case_own(PQexec(session, with_case_id(script)), (GDestroyNotify)PQclear);
    if (PQresultStatus(result) != PGRES_COMMAND_OK && PQresultStatus(result) != PGRES_TUPLES_OK)
        case_fail("on the server: %s", PQerrorMessage(session));
    return PQntuples(result) > 0 ? PQgetvalue(result, 0, 0) : "";
}

void postgres_await(const char *query)
{
    postgres_await_in(postgres_admin(), query);
}

void postgres_await_in(PGconn *session, const char *query)
{
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    while (!g_str_equal(postgres_sql(session, query), "t")) {
        if (g_get_monotonic_time() > deadline)
            case_fail("this never became true: %s", query);
        g_usleep(POLL_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    }
}

void postgres_make_role(void)
{
    postgres_sql(postgres_admin(), "CREATE ROLE {t} LOGIN PASSWORD '" ROLE_PASSWORD "';"
                                   "CREATE SCHEMA {t} AUTHORIZATION {t};"
                                   "CREATE SCHEMA {t}_staging AUTHORIZATION {t}");
}

const char *postgres_url(const char *password)
{
    const char *from_host = strrchr(server_connection(ADMIN_URL), '@');
    return text("postgresql://%s%s%s%s", case_id(), password ? ":" : "", password ? password : "", from_host);
}

const char *postgres_schemas(void)
{
    return with_case_id("schema='{t}' staging='{t}_staging'");
}

const char *postgres_warehouse(void)
{
    return text("url='%s' %s", postgres_url(ROLE_PASSWORD), postgres_schemas());
}
