/* Sources whose connection is cut after many rows have been sent. */
#include "tests/support/server.h"

#define NIGHT "run job.xml --json"
#define TOTALS "SELECT count(*), max(id) FROM Extracted"

/* A sequence is not rolled back, so only the first reading ends its own session. */
static void write_job_that_loses_postgres(const char *attributes)
{
    server_sql(POSTGRES, "CREATE SEQUENCE {t}");
    write_job(with_case_id(
        text("<connection name='shop' odbc='%s' %s/>\n"
             "<fact name='Extracted'><key name='id' type='integer'/><query connection='shop' watermark='id'>"
             "SELECT id FROM generate_series(1, 30000) id WHERE CASE WHEN id != 25000 THEN true "
             "WHEN nextval('{t}') = 1 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END</query></fact>",
             server_connection(POSTGRES), attributes)));
}

CASE(postgres_cut_in_mid_fetch_loads_no_row_and_keeps_no_watermark)
{
    write_job_that_loses_postgres("");
    starload(1, NIGHT);
    expect_message("Extracted | \"shop\" | retries");
    expect_no_table("Extracted");
    starload(0, NIGHT);
    expect_rows(TOTALS, "30000 | 30000");
}

CASE(postgres_cut_in_mid_fetch_is_retried)
{
    write_job_that_loses_postgres("retries='1'");
    starload(0, NIGHT);
    expect_message("trying again");
    expect_step("Extracted", "read=30000 inserted=30000");
    expect_rows(TOTALS, "30000 | 30000");
}

CASE(mariadb_cut_in_mid_fetch_is_not_the_end_of_the_data)
{
    write_extract_job(server_connection(MARIADB), "",
                      "SELECT seq AS id, IF(seq = 25000, SLEEP(600), 0) AS {t} FROM seq_1_to_30000", "");
    Process *run = process_start_line(NIGHT);
    server_sql(MARIADB, "BEGIN NOT ATOMIC DECLARE session BIGINT; DECLARE tries INT DEFAULT 0;"
                        "  WHILE session IS NULL AND tries < 3000 DO"
                        "    DO SLEEP(0.02); SET tries = tries + 1;"
                        "    SET session = (SELECT id FROM information_schema.processlist"
                        "                   WHERE state = 'User sleep' AND info LIKE 'SELECT seq%{t}%');"
                        "  END WHILE;"
                        "  KILL CONNECTION session;"
                        "END");
    finish(1, run);
    expect_message("Extracted | \"shop\" | retries");
    expect_no_table("Extracted");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
