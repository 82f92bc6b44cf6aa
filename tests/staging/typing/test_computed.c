/* `value` and <reject>: SQL over the landed row. */
#include "tests/support/feed.h"

#define LINES(attributes, children)                                                                                    \
    "<fact name='Lines' " attributes "><files path='lines.csv'/><key name='line' type='integer'/>"                     \
    "<column name='units' type='integer'/><column name='price' type='decimal(8,3)'/>" children "</fact>"

static void lines(const char *rows)
{
    write_file("lines.csv", text("line,units,price,note\n%s", rows));
}

CASE(a_value_sees_the_cleansed_row_and_is_typed_and_checked)
{
    write_job(LINES("max-rejects='2'",
                    "<cleanse>UPDATE staging.Lines SET units = 10 WHERE note = 'box'</cleanse>"
                    "<column name='total' type='decimal(4,1)' value='Lines.units * price -- gross' required='true'/>"
                    "<column name='note' value=\"upper(note) || '{x}'\" default='none'/>"));
    lines("1,1,0.285,box\n2,3,1.1,\n3,,1,\n4,1000,1000,\n");
    load(1);
    expect_rows("SELECT line, total, note FROM Lines", "1 | 2.9 | BOX{x}\n2 | 3.3 | none");
    expect_message("1 value was rounded");
    starload(0, "rejects job.xml");
    expect_output("lines.csv:4 | the value of total is NULL | lines.csv:5 | units=1000");
}

CASE(keys_lookups_and_the_time_of_an_event_may_be_computed)
{
    write_job(
        "<dimension name='Band' scd='1'><key name='size'/></dimension>"
        "<dimension name='Customer' scd='2'><files path='c.csv' timezone='+02:00'/><changes at='since'/>"
        "<key name='id' value='lower(code)'/><column name='since' type='timestamp' value=\"dated || ' ' || clock\"/>"
        "<column name='seen' type='timestamp'/><column name='again' type='timestamp' value='coalesce(seen, seen)'/>"
        "<column name='size' value=\"CASE WHEN CAST(staff AS integer) > 9 THEN 'large' END\"/>"
        "<lookup name='BandKey' dimension='Band'/></dimension>");
    write_file("c.csv", "code,dated,clock,seen,staff\nANN,2024-01-01,12:00,2024-01-02 12:00,10\n");
    load(3);
    expect_rows("SELECT id, StartDate, again, b.size FROM Customer c JOIN Band b ON b.BandKey = c.BandKey",
                "ann | 2024-01-01 10:00:00 | 2024-01-02 10:00:00 | large");
}

CASE(a_result_has_a_decimal_point_whatever_the_file_has)
{
    write_job(LINES("", "<column name='total' type='decimal(8,3)' value='units * price'/>"));
    edit_file("job.xml", "lines.csv'", "\\0 decimal=','");
    write_file("lines.csv", "line;units;price\n1;1;1,125\n");
    load(1);
    expect_rows("SELECT total FROM Lines", "1.125");
}

CASE(a_whole_decimal_is_divided_as_any_other)
{
    write_job(LINES(
        "",
        "<column name='share' type='decimal(8,2)' value='price / units'/><reject cause='c'>price / 4 = 2</reject>"));
    lines("1,4,10.000,\n");
    load(1);
    expect_rows("SELECT share FROM Lines", "2.5");
}

CASE(a_lookup_gets_a_computed_columns_default_and_case)
{
    write_job("<dimension name='Band' scd='1'><key name='size'/></dimension>" LINES(
        "", "<column name='size' value=\"CASE WHEN units > 9 THEN 'big' END\" default='small' case='upper'/>"
            "<lookup name='BandKey' dimension='Band'/>"));
    lines("1,1,1,\n2,10,1,\n");
    load(1);
    expect_rows("SELECT line, b.size FROM Lines l JOIN Band b ON b.BandKey = l.BandKey", "1 | SMALL\n2 | BIG");
}

CASE(no_rule_keeps_a_delete_out)
{
    write_job(CUSTOMER_FEED("scd='2'", "", "<reject cause='c'>city IS NULL</reject>"));
    deliver(1, "ann,Leeds,2024-01-01,U\nann,,2024-01-02,D\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-02");
}

CASE(an_erased_value_that_another_column_is_computed_from_does_not_stay_in_staging)
{
    write_job("<dimension name='Customer' scd='1'><files path='customers.csv'/><key name='id'/>"
              "<column name='city' personal='true'/><column name='letters' type='integer' "
              "value='length(city)'/></dimension>");
    snapshot(1, "ann,Leeds\n");
    starload(0, "erase job.xml Customer ann --force");
    edit_file("job.xml", "</dimension>",
              "<check name='c'>SELECT city FROM staging.Customer WHERE city = 'Hull'</check>\\0");
    snapshot(2, "ann,Hull\n");
    expect_rows("SELECT city, letters FROM Customer", "NULL | 4");
}

CASE(a_rule_makes_a_bad_row_that_is_not_missing_and_is_kept_from_the_values)
{
    write_job(LINES("max-rejects='2' missing='delete'",
                    "<reject cause='nothing sold'>units = 0</reject><reject cause='a test'>note = 'test'</reject>"
                    "<column name='each' type='integer' value='12 / units' required='true'/>"));
    lines("1,1,1,\n2,2,1,\n3,3,1,\n");
    load(1);
    lines("1,4,1,\n2,0,1,test\n3,6,1,test\n");
    load(2);
    expect_step("Lines", "read=3 updated=1 deleted=0 rejected=2");
    expect_rows("SELECT line, \"each\" FROM Lines", "1 | 3\n2 | 6\n3 | 4");
    starload(0, "rejects job.xml --json");
    expect_printed_rows("place, cause", "lines.csv:3 | nothing sold\nlines.csv:4 | a test");
}

CASE(sql_may_read_other_tables_and_other_rows)
{
    write_job(LINES("max-rejects='1'",
                    "<cleanse>DELETE FROM staging.Lines WHERE units = (SELECT max(units) FROM staging.Lines)</cleanse>"
                    "<reject cause='nobody'>note NOT IN (SELECT id FROM Customer)</reject>"
                    "<column name='city' value='(SELECT max(city) FROM Customer WHERE id = Lines.note)'/>")
                  CUSTOMER("scd='1'", ""));
    lines("1,1,1,ann\n2,2,1,bob\n3,3,1,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_step("Lines", "filtered=1 rejected=1");
    expect_rows("SELECT line, city FROM Lines", "1 | Leeds");
}

CASE(a_wrong_expression_is_blamed_on_its_line)
{
    lines("1,1,1,\n2,2,1,\n");
    write_job(LINES("", "\n<column name='total' value='unts * 2'/>"));
    load_fails(1, "job.xml:4 | unts");
    write_job(LINES("", "\n\n<reject cause='c'>nte = 1</reject>"));
    load_fails(1, "job.xml:5 | nte");
    write_job(LINES("", "\n<column name='total' value='sum(units)'/>"));
    load_fails(1, "job.xml:4 | for each row");
}

CASE(each_file_must_have_the_columns_that_a_value_names)
{
    write_job(LINES("", "<column name='loud' value='upper(note)'/>"));
    edit_file("job.xml", "lines.csv", "lines*.csv");
    lines("1,1,1,box\n");
    write_file("lines2.csv", "line,units,price,remark\n2,1,1,box\n");
    load_fails(1, "lines2.csv has no column \"note\"");
}

CASE(a_new_value_is_computed_for_the_files_that_were_loaded)
{
    write_job(LINES("", ""));
    lines("1,2,1,\n");
    load(1);
    write_job(LINES("", "<column name='twice' type='integer' value='2 * units'/>"));
    load(2);
    expect_rows("SELECT line, twice FROM Lines", "1 | 4");
}

CASE(an_erased_member_meets_no_rule_and_gets_no_value_from_what_was_erased)
{
    write_job("<dimension name='Customer' scd='1'><files path='customers.csv'/><key name='id' value='lower(id)'/>"
              "<column name='place' value=\"'in ' || city\" personal='true'/><reject cause='c'>city IS "
              "NULL</reject></dimension>");
    snapshot(1, "Ann,Leeds\nBob,York\n");
    starload(0, "erase job.xml Customer ann --force");
    edit_file("job.xml", "</dimension>",
              "<check name='c'>SELECT 1 FROM staging.Customer WHERE city = 'Hull'</check>\\0");
    snapshot(2, "Ann,Hull\nBob,Bath\n");
    expect_rows("SELECT id, place FROM Customer", "ann | NULL\nbob | in Bath");
}

CASE(initial_is_taken_as_it_is)
{
    write_job(CUSTOMER("scd='1'", "<initial><files path='old.csv'/></initial><column name='loud' value='upper(city)'/>"
                                  "<reject cause='c'>city = 'Leeds'</reject>"));
    write_file("old.csv", "id,city,loud\nann,Leeds,quiet\n");
    snapshot(1, "bob,York\n");
    expect_rows("SELECT id, loud FROM Customer", "ann | quiet\nbob | YORK");
}

/* SQLite converts what is stored by its column's type, and later SQL depends on that. */
CASE(many_batches_are_refined_as_a_stored_table_would_be)
{
    skip_unless_sqlite();
    GString *rows = g_string_new(NULL);
    for (int line = 20000; line > 0; line--)
        g_string_append_printf(rows, "%d,%d,5.000,%d\n", line, line % 10, line);
    lines(case_own(g_string_free(rows, FALSE), g_free));
    write_job(LINES("", "<cleanse>UPDATE staging.Lines SET units = '7', note = 7.5 WHERE note LIKE '%3'</cleanse>"
                        "<cleanse>DELETE FROM staging.Lines WHERE units = '9' OR line = '20000'</cleanse>"
                        "<column name='kinds' value='typeof(units) || typeof(note) || (price / 2)'/>"));
    load(1);
    expect_step("Lines", "read=20000 inserted=17999 filtered=2001");
    expect_rows("SELECT kinds, count(*), sum(units) FROM Lines GROUP BY 1", "integertext2.5 | 17999 | 80000");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
