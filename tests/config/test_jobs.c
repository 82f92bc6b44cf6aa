/* What a valid job means: variables, includes, paths, names and the order of steps. */
#include "tests/support/star.h"

#define ONE_DAY "from='2024-01-01' to='2024-01-01'"

static const char *with_default(const char *value)
{
    return text(CUSTOMER("scd='1'", "<column name='note' optional='true' default='%s'/>"), value);
}

CASE(a_variable_comes_from_set_then_the_environment_then_its_default)
{
    write_job(with_default("${STARLOAD_TEST_NOTE:-fallback}"));
    g_unsetenv("STARLOAD_TEST_NOTE");
    snapshot(1, "ann,Leeds\n");
    expect_rows("SELECT note FROM Customer", "fallback");

    g_setenv("STARLOAD_TEST_NOTE", "environment", TRUE);
    load(2);
    expect_rows("SELECT note FROM Customer", "environment");
    load_with(3, "--set STARLOAD_TEST_NOTE=a=b");
    expect_rows("SELECT note FROM Customer", "a=b");
}

CASE(a_value_is_neither_xml_nor_expanded_again)
{
    write_job(with_default("${NOTE:-}"));
    customers("ann,Leeds\n");
    load_with(1, "--set \"NOTE=<a b='c'>&amp;${OTHER}\"");
    expect_rows("SELECT note FROM Customer", "<a b='c'>&amp;${OTHER}");
}

CASE(a_doubled_dollar_is_literal)
{
    write_job(with_default("$${NOTE} costs $5"));
    snapshot(1, "ann,Leeds\n");
    expect_rows("SELECT note FROM Customer", "${NOTE} costs $5");
}

CASE(an_unset_variable_is_an_error)
{
    write_job(with_default("${STARLOAD_TEST_UNSET}"));
    starload(2, "check job.xml");
    expect_message("job.xml:3 | STARLOAD_TEST_UNSET");
    starload(0, "check job.xml --set STARLOAD_TEST_UNSET=x");
}

CASE(variables_reach_sql_text)
{
    source_sql("CREATE TABLE t (n)");
    write_job(SOURCE "<dimension name='D' scd='1'><key name='id'/><query connection='source'>"
                     "<![CDATA[SELECT 'night of ${as_of_date}' AS id WHERE 1 < 2]]></query></dimension>");
    load(7);
    expect_rows("SELECT id FROM D", "night of 2024-01-07");
}

CASE(paths_are_relative_to_the_file_that_holds_them)
{
    write_job_as("shared/customers.xml", CUSTOMER("scd='2'", ""));
    write_file("shared/customers.csv", "id,city\nann,Leeds\n");
    write_job("<include href='shared/customers.xml'/>\n" SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    load(1);
    expect_rows(SOLD_TO, "1 | ann | Leeds");
}

CASE(a_sqlite_warehouse_lies_beside_its_job)
{
    skip_unless_sqlite();
    write_job_as("nightly/days.xml", "<calendar name='Days' " ONE_DAY "/>");
    starload(0, "run nightly/days.xml");
    expect_that(file_exists("nightly/warehouse.db"));
    expect_that(!file_exists("warehouse.db"));
}

CASE(steps_included_for_lookups_only_are_not_run_and_need_no_variables)
{
    write_job_as("shared.xml", "<connection name='crm' odbc='Driver=SQLite3;Database=${STARLOAD_TEST_UNSET}'/>"
                               "<dimension name='Customer' scd='2'><query connection='crm'>SELECT 1</query>"
                               "<key name='id'/><column name='city'/></dimension>");
    write_job("<include href='shared.xml' load='false'/>\n" SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    load(1);
    expect_that(g_str_equal(reported_steps(), "Sales"));
    expect_rows(SOLD_TO, "1 | ann | NULL");
}

CASE(an_include_brings_its_connections)
{
    source_sql("CREATE TABLE t (id); INSERT INTO t VALUES ('x')");
    write_job_as("shared.xml", SOURCE);
    write_job("<include href='shared.xml'/><dimension name='D' scd='1'><key name='id'/>"
              "<query connection='source'>SELECT id FROM t</query></dimension>");
    load(1);
    expect_rows("SELECT id FROM D", "x");
}

CASE(an_error_in_an_include_names_that_file)
{
    write_job_as("shared.xml", "\n\n" CUSTOMER("scd='2' colour='red'", ""));
    write_job("<include href='shared.xml'/>\n<include href='absent.xml'/>");
    starload(2, "check job.xml");
    expect_message("shared.xml:5 | colour | job.xml:4 | absent.xml");
}

CASE(includes_cannot_form_a_circle)
{
    write_job_as("shared.xml", "<include href='job.xml'/>");
    write_job("<include href='shared.xml'/>");
    starload(2, "check job.xml");
    expect_message("shared.xml");
}

CASE(includes_have_a_depth_limit)
{
    write_job("<include href='level1.xml'/>");
    for (int level = 1; level < 20; level++)
        write_job_as(text("level%d.xml", level), text("<include href='level%d.xml'/>", level + 1));
    write_job_as("level20.xml", "<calendar name='Days' " ONE_DAY "/>");
    starload(2, "check job.xml");
    expect_message("16");
}

CASE(steps_run_in_file_order_but_wait_for_what_they_name)
{
    write_job("<calendar name='First' " ONE_DAY "/>" SALES("", "") CUSTOMER("scd='2' after='First, Last'", "") //
              "<calendar name='Last' " ONE_DAY "/>");
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_that(g_str_equal(reported_steps(), "First Last Customer Sales"));
    expect_step("Sales", "late=0");
}

CASE(names_ignore_case_and_children_come_in_any_order)
{
    write_job(CUSTOMER("scd='2'", "") "<fact name='Sales' at='SOLD'>"
                                      "<lookup name='CustomerKey' dimension='customer' from='ID'/>"
                                      "<column name='sold' type='date'/><key name='sale'/>"
                                      "<files path='sales01.csv'/></fact>");
    customers("ann,Leeds\n");
    sales(1, "1,2024-01-01,ann\n");
    load_with(1, "CUSTOMER sales");
    expect_rows(SOLD_TO, "1 | ann | Leeds");
}

CASE(any_text_is_a_name)
{
    write_job("<dimension name='order; lines' scd='2'><files path='d.csv'/><key name='select'/>"
              "<column name='a \"b\" {c} %s' from='é'/></dimension>");
    write_file("d.csv", "select,é\n1,x\n");
    load(1);
    write_file("d.csv", "select,é\n1,y\n");
    load(2);
    expect_rows("SELECT \"select\", \"a \"\"b\"\" {c} %s\" FROM \"order; lines\"", "1 | x\n"
                                                                                   "1 | y\n");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
