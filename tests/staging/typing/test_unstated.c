/* What a job does not state: types, headers, and the columns that it leaves out. */
#include "tests/support/by_hand.h"
#include "tests/support/harness.h"

#define APPENDED "<table name='T' mode='append'><files path='in'/></table>"

CASE(what_a_type_would_round_makes_its_column_text)
{
    write_job(APPENDED);
    write_file("in/a.csv",
               "long,tiny,fine,short\n1234567890123456.78,1e-400,2024-01-01 00:00:00.1234567,0.30000000000000004\n"
               "1.25,1,2024-01-01,2\n");
    load(1);
    expect_rows("SELECT long, tiny, length(fine), short + 0 FROM T",
                "1234567890123456.78 | 1e-400 | 27 | 0.30000000000000004\n1.25 | 1 | 10 | 2");
}

CASE(a_later_value_that_would_be_respelled_or_rounded_is_a_bad_row)
{
    write_job(APPENDED);
    write_file("in/a.csv", "whole,part,flag,born,seen\n1,1.5,true,2024-01-01,2024-01-01 10:00\n");
    load(1);
    write_file("in/b.csv",
               "whole,part,flag,born,seen\n00501,,,,\n+47,,,,\n,9007199254740993,,,\n,01.5,,,\n,,y,,\n,,,03.02.2024,\n"
               ",,,,2024-01-01 10:00:00.0000001\n-2,3,FALSE,2024-02-03,2024-02-03\n");
    write_file("in/c.json", "{\"whole\": \"7\"}");
    load_fails(2, "b.csv:2 | 00501 | type");
    expect_step("T", "read=9 rejected=8");
    write_job("<table name='T' mode='append'><files path='in/d.csv'/><column name='whole' "
              "type='integer'/><columns/></table>");
    write_file("in/d.csv", "whole\n00501\n");
    load(2);
    expect_rows("SELECT whole FROM T", "1\n501");
}

CASE(a_query_that_comes_to_give_more_digits_is_not_rounded)
{
    const char *job =
        "<stage name='Raw'><files path='a.csv'/><column name='id'/><column name='rate' type='%s'/></stage>"
        "<table name='T' mode='merge'><sql>SELECT * FROM staging.Raw</sql><key name='id'/></table>";
    write_job(text(job, "decimal(9,6)"));
    write_file("a.csv", "id,rate\nann,0.123456\n");
    load(1);
    write_job(text(job, "decimal(9,7)"));
    load(2);
    write_file("a.csv", "id,rate\nann,0.1234567\n");
    load_fails(3, "0.1234567 | decimal(9,6) | does not state");
    expect_rows("SELECT rate FROM T", "0.123456");
}

CASE(an_adopted_tables_types_lose_nothing_and_its_rows_need_a_mode)
{
    write_job("<table name='First'><sql>SELECT 1 AS n</sql></table>");
    load(1);
    by_hand("CREATE TABLE T (zip integer, rate decimal(4,2)); INSERT INTO T VALUES (1, 1)");
    write_file("a.csv", "zip,rate\n00501,1\n1,1.005\n2,2.50\n");
    write_job("<table name='T' adopt='true'><files path='a.csv'/></table>");
    load_fails(2, "has rows | mode=\"replace\"");
    write_job("<table name='T' adopt='true' mode='append' max-rejects='2'><files path='a.csv'/><column "
              "name='rate'/><columns/></table>");
    load(2);
    expect_rows("SELECT zip, rate FROM T", "1 | 1\n2 | 2.5");
}

CASE(a_first_row_of_data_is_no_header)
{
    static const char *const data[] = {"1,Oslo,2024-01-05\n2,Rome,2024-01-06\n",
                                       "Oslo;1,5\nRome;2\n",
                                       "Oslo,7\n",
                                       "Oslo,,true\nRome,3,false\n",
                                       "2001,2002\n2003,2004\n",
                                       "a@b.no,x\nc@d.no,y\n",
                                       "x,$12.50\ny,$3\n",
                                       "x,10:30\ny,9:15\n",
                                       "C1,12\nC2,n/a\nC3,4\n",
                                       "2024,2000\n2024,12\n"};
    static const char *const headers[] = {"land,2022,2023\nNO,1.5,2.5\n",
                                          "id,1,2\n7,8,9\n",
                                          "shop,2024-01-01\nEly,4\n",
                                          "a,b\nc,d\n",
                                          "a,b\n",
                                          "a,b\nc@d.no,y\n",
                                          "a,b\ny,$3\n",
                                          "a,b\ny,9:15\n",
                                          "a,b\n2,n/a\n3,4\n",
                                          "2020,2010\n7,12\n"};
    write_job("<stage name='T'><files path='a.csv'/></stage>");
    for (size_t i = 0; i < G_N_ELEMENTS(data); i++) {
        write_file("a.csv", data[i]);
        load_fails(1, "a.csv:1 | header=\"false\" | header=\"true\"");
        write_file("a.csv", headers[i]);
        load(1);
    }
    write_file("a.csv", data[0]);
    write_job("<stage name='T'><files path='a.csv' header='true'/></stage>");
    load(1);
    expect_step("T", "read=1");
}

CASE(a_later_file_without_its_header_adds_no_columns)
{
    write_job(APPENDED);
    write_file("in/a.csv", "id,city\n1,Oslo\n");
    load(1);
    write_file("in/b.csv", "2,Rome\n3,Lima\n");
    load_fails(2, "b.csv:1 | looks like data");
    write_file("in/b.csv", "two,Rome\nthree,Lima\n");
    load_fails(2, "b.csv | none of the table's columns | header=\"false\"");
    write_job("<table name='T' mode='append'><files path='in' header='true'/></table>");
    load(2);
    expect_rows("SELECT id, two FROM T", "1 | NULL\nNULL | three");
}

CASE(each_json_delivery_must_have_each_member)
{
    const char *job = "<fact name='F'><files path='in'/>%s<key name='id'/><column name='n'/></fact>";
    write_file("in/a.json", "{\"id\": 1, \"n\": 1, \"op\": \"U\", \"at\": \"2024-01-01\"}");
    write_file("in/b.json", "{\"id\": 1, \"m\": 2, \"op\": \"U\", \"at\": \"2024-01-02\"}");
    write_file("in/a2.json",
               "{\"id\": 2, \"n\": null, \"op\": \"U\", \"at\": \"2024-01-01\"} {\"id\": 3, \"at\": \"2024-01-01\"}");
    write_job(text(job, ""));
    load_fails(1, "b.json: no row has \"n\" | optional");
    write_file("in/a3.json", "{\"id\": 2, \"op\": \"D\", \"at\": \"2024-01-02\"}");
    write_job(text(job, "<changes at='at' op='op' delete='D'/>"));
    load_fails(1, "b.json: no row has \"n\"");
    write_job(text(job, "<changes at='at' op='op' delete='D' nulls='keep'/>"));
    load(1);
    expect_rows("SELECT id, n FROM F", "1 | 1\n3 | NULL");
}

CASE(a_column_that_is_left_out_does_not_return_under_another_name)
{
    write_job("<table name='T' mode='append'><files path='in'/><columns except='password'/></table>");
    write_file("in/a.csv", "id,password\nann,x\n");
    load(1);
    write_file("in/b.csv", "id\nbob\n");
    load(2);
    write_file("in/c.csv", "id,password\ncat,x\n");
    write_file("in/d.csv", "id,passwd\ndan,x\n");
    load_fails(3, "\"password\" | new column passwd");
}

CASE(only_columns_that_are_used_are_stored)
{
    write_job("<table name='T' max-rejects='9'><files path='a.csv'/><column name='age' type='integer'/>"
              "<cleanse>DELETE FROM staging.T WHERE \"kind\" = 'pin'</cleanse></table>"
              "<table name='Towns'><sql>SELECT town FROM staging.T</sql></table>");
    write_file("a.csv", "age,kind,town,pin\n41,a,Ely,horse\nold,b,Rye,horse\n7,horse\n");
    load(1);
    expect_rows("SELECT town FROM Towns", "Ely");
    starload(0, "rejects job.xml");
    expect_output("age=old, kind=b, town=Rye | a.csv:4 | not kept");
    expect_unsaid("horse");
    starload(0, text("query job.xml 'SELECT * FROM %s.T'", staging_schema()));
    expect_output("kind | Ely");
    expect_unsaid("horse");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
