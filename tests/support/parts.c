#include "tests/support/parts.h"

void parts_change(const char *statement)
{
    server_sql(POSTGRES, statement);
}

void write_parts_job(const char *table, const char *columns)
{
    write_job(text("<connection name='shop' odbc='%s'/>\n<dimension name='Part' scd='2'>"
                   "<feed connection='shop' table='%s'/><key name='id' type='integer'/><column name='kind'/>%s"
                   "</dimension>",
                   server_connection(POSTGRES), table, columns));
}

void parts_capture(const char *options)
{
    starload(0, text("capture job.xml shop %s %s", case_id(), options));
}

void parts_start(void)
{
    parts_start_with("CREATE TABLE {t} (id integer PRIMARY KEY, kind text)");
}

void parts_start_with(const char *tables)
{
    parts_change(tables);
    parts_change("INSERT INTO {t} VALUES (1, 'saw'), (2, 'axe')");
    write_parts_job(case_id(), "");
    parts_capture("");
    load(1);
}

void parts_within(PGconn *session, const char *statement)
{
    g_autoptr(GString) sql = g_string_new(statement);
    g_string_replace(sql, "{t}", case_id(), 0);
    const PGresult *result = case_own(PQexec(session, sql->str), (GDestroyNotify)PQclear);
    if (PQresultStatus(result) != PGRES_COMMAND_OK)
        case_fail("on the server: %s", PQerrorMessage(session));
}

PGconn *parts_begin(const char *statement)
{
    PGconn *session = case_own(PQconnectdb(server_connection("STARLOAD_TEST_POSTGRES_URL")), (GDestroyNotify)PQfinish);
    parts_within(session, text("BEGIN; %s", statement));
    return session;
}
