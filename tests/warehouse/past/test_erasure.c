/* `erase`. Every value that must go has "secret" in it. */
#include "tests/support/by_hand.h"
#include "tests/support/bytes.h"
#include "tests/support/feed.h"

#include <string.h>

#define PERSONAL "<column name='mail' personal='true'/>"
#define BY_MAIL(name)                                                                                                  \
    "<aggregate name='" name "' from='Customer'><group name='mail'/><measure name='n' function='count'/></aggregate>"
#define MAILS "SELECT CustomerKey, id, city, mail FROM Customer"

static void mails(int day, const char *rows)
{
    write_file("customers.csv", text("id,city,mail\n%s", rows));
    load(day);
}

static void erase(const char *arguments)
{
    starload(0, text("erase job.xml Customer %s --force --json", arguments));
}

/* On a server, starload's own tables are searched in place of the files. */
static void expect_no_secret(void)
{
    static const char *const files[] = {"", "-wal", ".staging", ".staging-wal"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        size_t size = 0;
        const char *name = text("warehouse.db%s", files[i]), *bytes = file_exists(name) ? read_bytes(name, &size) : "";
        if (memmem(bytes, size, "secret", strlen("secret")))
            case_fail("%s still has an erased value", name);
    }
    if (!is_on_server())
        return;
    g_auto(GStrv) tables =
        g_strsplit(rows_of(text("SELECT table_schema || '.' || table_name FROM information_schema.tables "
                                "WHERE table_schema IN ('%1$s', '%1$s_staging')",
                                case_id())),
                   "\n", -1);
    for (char **table = tables; *table; table++)
        if (strstr(rows_of(text("SELECT * FROM %s", *table)), "secret"))
            case_fail("%s still has an erased value", *table);
}

CASE(nothing_is_left_of_a_snapshots_member_then_or_later)
{
    write_job(CUSTOMER("scd='2' max-rejects='9'",
                       PERSONAL "<column name='name' from='mail' history='overwrite' personal='true' default='none'/>"
                                "<column name='age' type='integer' optional='true'/>") BY_MAIL("ByMail"));
    mails(1, "ann,Leeds,secret1\nbob,Bath,open\n");
    write_file("customers.csv", "id,city,mail,age\nann,Leeds,secret2,old\nbob,Bath,open,\n");
    load(2);
    mails(3, "ann,Leeds,secret3\nbob,Bath,open\n");
    erase("ann");
    expect_step("Customer", "updated=2");
    expect_message("mail, name | backups");
    expect_no_secret();
    expect_rows("SELECT mail, n FROM ByMail", "NULL | 2\nopen | 1");
    write_file("customers.csv", "id,city,mail,age\nann,Leeds,secret4,old\nann,secret5\nbob,Bath,open,\n");
    load(4);
    expect_step("Customer", "rejected=2");
    mails(5, "ann,York,secret6\nbob,Bath,new\n");
    write_file("customers.csv", "id,city,mail\nann,Leeds,secret7\n");
    load_with(2, "--backfill");
    expect_rows(MAILS, "1 | ann | Leeds | NULL\n3 | ann | Leeds | NULL\n4 | ann | York | NULL\n2 | bob | Bath | "
                       "open\n5 | bob | Bath | new");
    expect_rows("SELECT DISTINCT name FROM Customer WHERE id = 'ann'", "NULL");
    expect_no_secret();
    verify();
}

CASE(nor_of_a_feeds_whose_versions_stay_apart)
{
    write_job(CUSTOMER_FEED("scd='2'", "", PERSONAL));
    deliver_with(1, ",mail",
                 "ann,Leeds,2024-01-01,I,secret1\nann,Leeds,2024-01-05,U,secret2\nbob,Bath,2024-01-01,I,open\n");
    deliver_with(2, ",mail", "ann,Leeds,2024-01-05,U,secret3\n");
    erase("ann");
    expect_no_secret();
    deliver_with(3, ",mail", "ann,Leeds,2024-01-03,U,secret4\nann,Leeds,2024-01-09,U,secret5\n");
    load_with(24, "--full");
    expect_rows(VERSIONS " WHERE mail IS NULL",
                "ann | Leeds | 2024-01-01 | 2024-01-05\nann | Leeds | 2024-01-05 | NULL");
    expect_no_secret();
    verify();
}

CASE(an_undo_brings_nothing_back_and_recomputes_the_aggregates)
{
    write_job(CUSTOMER("scd='2'", PERSONAL) BY_MAIL("ByMail"));
    mails(1, "ann,Leeds,secret1\n");
    mails(2, "ann,Leeds,secret2\nbob,Bath,open\n");
    starload(0, "undo job.xml");
    erase("ann");
    starload(1, "undo job.xml 4");
    expect_message("erasure");
    starload(1, "query job.xml 'SELECT * FROM ByMail' --run 1");
    expect_message("erasure has cleared");
    starload(0, "undo job.xml 3");
    expect_rows(MAILS, "1 | ann | Leeds | NULL\n2 | ann | Leeds | NULL\n3 | bob | Bath | open");
    expect_rows("SELECT mail, n FROM ByMail", "NULL | 2\nopen | 1");
    verify();
    starload(0, "undo job.xml");
    expect_rows("SELECT mail, n FROM ByMail", "NULL | 1");
    expect_no_secret();
}

CASE(a_start_that_only_the_past_has_comes_back_by_an_undo_alone)
{
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(1, "ann,Leeds,2024-01-01,U\nann,Hull,2024-01-09,U\n");
    deliver(2, "ann,Hull,2024-01-05,U\n");
    starload(0, "erase job.xml Customer ann --force");
    deliver(3, "ann,York,2024-01-12,U\n");
    expect_rows(VERSIONS, "ann | NULL | 2024-01-01 | 2024-01-05\nann | NULL | 2024-01-05 | NULL\n");
    starload(0, "undo job.xml 2 --cascade");
    remove_file("events02.csv");
    deliver(4, "ann,Ely,2024-01-13,U\n");
    expect_rows(VERSIONS, "ann | NULL | 2024-01-01 | 2024-01-09\nann | NULL | 2024-01-09 | NULL\n");
}

CASE(a_retraction_passes_the_hidden_change_on_to_the_next_snapshot)
{
    write_job(CUSTOMER("scd='2'", PERSONAL));
    mails(1, "ann,Leeds,secret1\n");
    mails(2, "ann,Leeds,secret2\n");
    load(3);
    erase("ann");
    starload(0, "dim retract job.xml Customer 2024-01-02");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-03\nann | Leeds | 2024-01-03 | NULL");
    verify();
}

CASE(without_marks_every_column_goes_for_each_member_of_a_file)
{
    write_job(CUSTOMER("scd='1'", "<key name='shop' type='integer'/><column name='mail' required='true'/>"));
    write_file("customers.csv", "id,shop,city,mail\nann,1,secret,secret\nann,2,Bath,open\n"
                                "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,1,secret,secret\n");
    load(1);
    write_file("keys.csv", "\uFEFFShop;ID;asked\r\n01; ann ;May\r\n1;a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11;June\r\n");
    erase("--keys keys.csv");
    load(2);
    expect_step("Customer", "updated=0 rejected=0");
    expect_rows("SELECT shop, city, mail FROM Customer", "1 | NULL | NULL\n1 | NULL | NULL\n2 | Bath | open");
    expect_no_secret();
}

CASE(stages_are_cleared_and_sql_and_a_cleanse_land_nothing)
{
    write_job("<stage name='Raw'><files path='customers.csv'/></stage><dimension name='Customer' scd='2'>"
              "<sql>SELECT * FROM staging.Raw</sql><cleanse>UPDATE staging.Customer SET id = lower(id)</cleanse>"
              "<key name='id'/><column name='city'/>" PERSONAL "</dimension>");
    mails(1, "ann,Leeds,secret1\n");
    erase("ann");
    expect_no_secret();
    write_job(CUSTOMER("scd='2'", PERSONAL "<cleanse>UPDATE staging.Customer SET id = lower(id)</cleanse>"));
    mails(2, "ann,Leeds,secret2\n");
    mails(3, "ANN,York,secret3\n");
    expect_rows(MAILS, "1 | ann | Leeds | NULL\n2 | ann | York | NULL");
    expect_no_secret();
}

CASE(aggregates_of_other_jobs_and_of_other_days_lose_their_past)
{
    write_job(CUSTOMER("scd='1'", PERSONAL) SALES("", "") BY_MAIL("Edited"));
    write_job_as("other.xml", "<include href='job.xml' load='false'/>" BY_MAIL("Theirs"));
    mails(1, "ann,Leeds,secret1\n");
    starload(0, "run other.xml");
    write_job(CUSTOMER("scd='1'", PERSONAL)
                  SALES("", "") "<aggregate name='Edited' from='Sales'><group name='sale'/></aggregate>");
    load(2);
    erase("ann");
    expect_message("Theirs | run that job");
    starload(0, "run other.xml");
    expect_rows("SELECT mail FROM Theirs", "NULL");
    starload(1, "query job.xml 'SELECT * FROM Theirs' --run 2");
    starload(1, "query job.xml 'SELECT * FROM Edited' --run 1");
    erase("ann");
    expect_no_secret();
}

CASE(a_wrong_call_erases_nothing)
{
    write_job(CUSTOMER("scd='2'", PERSONAL) SALES("", ""));
    mails(1, "ann,Leeds,secret\n");
    write_file("keys.csv", "id\nann\nanne\n");
    write_file("other.csv", "name\nann\n");
    starload(2, "erase job.xml Customer ann");
    expect_message("--force");
    starload(2, "erase job.xml Customer --force");
    starload(2, "erase job.xml Customer ann bob --force");
    starload(2, "erase job.xml Sales 1 --force");
    starload(2, "erase job.xml Customer --keys other.csv --force");
    expect_message("no column \"id\"");
    starload(1, "erase job.xml Customer --keys keys.csv --force");
    expect_message("no member \"anne\" | nothing was erased");
    expect_rows("SELECT mail FROM Customer", "secret");
}

CASE(verify_finds_a_value_that_was_put_back)
{
    write_job(CUSTOMER("scd='1'", PERSONAL));
    mails(1, "ann,Leeds,secret\n");
    erase("ann");
    by_hand("UPDATE Customer SET mail = 'secret'");
    starload(1, "verify job.xml");
    expect_output("an erased column has a value | mail");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
