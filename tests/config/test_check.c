/* What `check` refuses, and where it says the fault is. */
#include "tests/support/star.h"

#define PLAIN_CUSTOMER CUSTOMER("scd='2'", "")

static void expect_refused(const char *steps, const char *words)
{
    write_job(steps);
    starload(2, "check job.xml");
    expect_message(words);
}

CASE(a_good_job_passes_without_a_source_or_a_warehouse)
{
    write_job(SOURCE "<calendar name='Days' from='2024-01-01' to='2024-01-31' description='One row a day'/>\n"
                     "<dimension name='Item' scd='1'><key name='id' description='As on the label'/>"
                     "<query connection='source'>SELECT id FROM item</query></dimension>\n" //
              PLAIN_CUSTOMER SALES("", ""));
    starload(0, "check job.xml");
    expect_that(!file_exists("warehouse.db"));
    expect_that(!file_exists("source.db"));
}

CASE(a_missing_job_file_is_named)
{
    starload(2, "check absent.xml");
    expect_message("absent.xml");
}

CASE(a_job_copied_from_a_page_is_read_or_told_why_not)
{
    write_job("\u00a0\u00a0<calendar name='Days' from='2024-01-01' to='2024-01-01'/>");
    load(1);
    expect_rows("SELECT DateKey FROM Days", "20240101");
    write_job("<calendar name='Days'\u00a0from='2024-01-01' to='2024-01-01'/>");
    starload(2, "check job.xml");
    expect_message("job.xml:3 | no-break");
    write_file("job.xml", "```xml\n<job/>\n```\n");
    starload(2, "check job.xml");
    expect_message("job.xml:1 | starts with <job>");
}

CASE(broken_xml_gives_its_line)
{
    expect_refused("<dimension name='D' scd='1'>\n<key name='id'/>\n</fact>", "job.xml:5");
}

CASE(an_unknown_attribute_gets_a_suggestion)
{
    expect_refused("\n" CUSTOMER("scd='2' surogate='K'", ""), "job.xml:4 | surogate | did you mean | surrogate");
}

CASE(an_unknown_element_gets_a_suggestion)
{
    expect_refused(CUSTOMER("scd='2'", "\n<clense>x</clense>"), "job.xml:4 | clense | did you mean | cleanse");
}

CASE(an_unknown_dimension_gets_a_suggestion)
{
    expect_refused(PLAIN_CUSTOMER SALES("", "\n<lookup name='Payer' dimension='Custmer' from='id'/>"),
                   "job.xml:5 | Custmer | did you mean | Customer");
}

CASE(an_unknown_connection_gets_a_suggestion)
{
    expect_refused(SOURCE "<dimension name='D' scd='1'><key name='id'/>\n"
                          "<query connection='sorce'>SELECT 1</query></dimension>",
                   "job.xml:5 | sorce | did you mean | source");
}

CASE(every_error_is_reported_at_once)
{
    expect_refused("<dimension name='D' scd='1' colour='red'><files path='d.csv'/><key name='id'/>\n"
                   "<column name='a' type='intger'/>\n"
                   "<column name='b' history='sometimes'/>\n"
                   "<column name='c' default='${STARLOAD_TEST_UNSET}'/>\n"
                   "<lookup name='e' dimension='Nowhere' from='e'/></dimension>",
                   "job.xml:3 | colour | job.xml:4 | intger | job.xml:5 | sometimes | "
                   "job.xml:6 | STARLOAD_TEST_UNSET | job.xml:7 | Nowhere");
}

CASE(attribute_values_are_checked)
{
    expect_refused(CUSTOMER("scd='3'", ""), "job.xml:3 | scd");
    expect_refused(CUSTOMER("scd='2' missing='delete'", ""), "job.xml:3 | missing");
    expect_refused(CUSTOMER("scd='2' max-rejects='few'", ""), "job.xml:3 | max-rejects");
    expect_refused(CUSTOMER("scd='2' first-start='long ago'", ""), "job.xml:3 | first-start");
    expect_refused(CUSTOMER("scd='2'", "<column name='n' type='decimal(2,5)'/>"), "job.xml:3 | decimal");
    expect_refused(CUSTOMER("scd='2'", "<column name='n' type='integer' default='seven'/>"), "job.xml:3 | seven");
    expect_refused("<calendar name='C' from='2024-02-01' to='2024-01-01'/>", "job.xml:3");
    expect_refused("<calendar name='C' from='2024-01-01' to='2024-02-01' fiscal-start='13'/>", "fiscal-start");
    expect_refused("<fact name='F'><files path='f.csv' timezone='Europe/Olso'/><key name='id'/></fact>",
                   "job.xml:3 | Europe/Olso");
}

CASE(a_step_needs_a_key_and_one_source)
{
    expect_refused("<fact name='F'><files path='f.csv'/><column name='n'/></fact>", "job.xml:3 | key");
    expect_refused("<dimension name='D' scd='1'><files path='d.csv'/></dimension>", "job.xml:3 | key");
    expect_refused("<fact name='F'><key name='id'/></fact>", "job.xml:3");
    expect_refused("<dimension name='D' scd='2'><key name='id'/></dimension>", "job.xml:3");
    expect_refused(SOURCE CUSTOMER("scd='1'", "<query connection='source'>SELECT 1</query>"), "job.xml:4");
}

CASE(names_clash_whatever_their_case)
{
    expect_refused(PLAIN_CUSTOMER "<calendar name='CUSTOMER' from='2024-01-01' to='2024-01-02'/>", "job.xml:4");
    expect_refused(CUSTOMER("scd='2'", "\n<column name='CITY'/>"), "job.xml:4 | city");
    expect_refused(CUSTOMER("scd='2'", "<column name='startdate'/>"), "job.xml:3 | startdate");
    expect_refused(CUSTOMER("scd='1'", "<column name='CustomerKey'/>"), "job.xml:3 | CustomerKey");
}

CASE(the_starload_prefix_is_reserved)
{
    expect_refused("<calendar name='Starload_days' from='2024-01-01' to='2024-01-02'/>", "job.xml:3 | starload_");
    expect_refused(CUSTOMER("scd='1'", "<column name='starload_row'/>"), "job.xml:3 | starload_");
}

CASE(a_lookup_of_a_type_2_dimension_needs_a_time)
{
    const char *const times[] = {"", "at='note'", "at='absent'"};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        expect_refused(text(PLAIN_CUSTOMER "<fact name='F' %s><files path='f.csv'/><key name='n'/><column name='note'/>"
                                           "<lookup name='K' dimension='Customer' from='id'/></fact>",
                            times[i]),
                       "job.xml:4");
}

CASE(a_lookup_lists_as_many_columns_as_the_dimension_has_keys)
{
    expect_refused(PLAIN_CUSTOMER SALES("", "\n<lookup name='Payer' dimension='Customer' from='a, b'/>"), "job.xml:5");
}

CASE(an_outrigger_cannot_be_type_2)
{
    expect_refused(PLAIN_CUSTOMER "<dimension name='Shop' scd='1'><files path='s.csv'/><key name='id'/>"
                                  "<lookup name='Owner' dimension='Customer' from='owner'/></dimension>",
                   "job.xml:4 | Customer");
}

CASE(a_partial_source_cannot_say_who_is_missing)
{
    expect_refused(SOURCE "<dimension name='D' scd='2' missing='close'><key name='id' type='integer'/>"
                          "<query connection='source' watermark='id'>SELECT 1</query></dimension>",
                   "job.xml:4 | watermark");
    expect_refused(SOURCE "<fact name='F' missing='delete'><key name='id' type='integer'/>"
                          "<query connection='source' watermark='id'>SELECT 1</query></fact>",
                   "job.xml:4 | watermark");
}

CASE(steps_cannot_wait_for_each_other_or_for_nothing)
{
    expect_refused(CUSTOMER("scd='2' after='Sales'", "") SALES("", ""), "job.xml: | Customer | Sales");
    expect_refused(CUSTOMER("scd='2' after='Nobody'", ""), "job.xml:3 | Nobody");
}

CASE(run_refuses_a_wrong_job_before_it_makes_a_warehouse)
{
    write_job(CUSTOMER("scd='2' colour='red'", ""));
    starload(2, "run job.xml");
    expect_message("job.xml:3 | colour");
    expect_that(!file_exists("warehouse.db"));
}

CASE(an_external_entity_is_not_loaded)
{
    write_file("private.txt", "contents_of_another_file");
    write_file("job.xml", "<!DOCTYPE job [<!ENTITY other SYSTEM 'private.txt'>]>\n"
                          "<job name='job'><warehouse url='sqlite:warehouse.db'/>" SOURCE
                          "<dimension name='D' scd='1'><key name='id'/>"
                          "<query connection='source'>&other;</query></dimension></job>");
    starload(2, "check job.xml");
    expect_unsaid("contents_of_another_file");
}

CASE(an_option_of_a_column_must_fit_its_type_and_mean_what_it_says)
{
    write_job("<dimension name='D' scd='1'><key name='a'/><key name='b'/></dimension>\n"
              "<fact name='F'><files path='f.csv'/><key name='id' type='integer' case='upper'/>\n"
              "<column name='c' currency='$'/>\n"
              "<column name='d' type='uuid' default='none'/>\n"
              "<column name='e' type='date' format='%Y-%M-%d'/>\n"
              "<lookup name='g' dimension='D' else='x' max-unknown='few'/>\n"
              "<changes at='t' format='YYYY-MM-DD' unchanged=''/></fact>");
    starload(2, "check job.xml");
    expect_message(
        "4: attribute \"case\" | 5: attribute \"currency\" | 6: default | 7: format | no month | 8: \"else\" | "
        "8: max-unknown | 9: format | no year | 9: unchanged");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
