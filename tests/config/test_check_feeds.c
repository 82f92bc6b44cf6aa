/* What `check` refuses in <changes>, <feed> and <aggregate>. */
#include "tests/support/feed.h"

#define STAR CUSTOMER("scd='2'", "") SALES("", "<column name='amount' type='integer'/>")
#define COUNT "<measure name='n' function='count'/>"
#define FROM_FEED(attributes, children)                                                                                \
    SOURCE "<dimension name='Part' scd='2'><key name='id'/><feed " attributes "/>" children "</dimension>"

static void expect_refused(const char *steps, const char *words)
{
    write_job(steps);
    starload(2, "check job.xml");
    expect_message(words);
}

static void expect_summary_refused(const char *from, const char *children, const char *words)
{
    expect_refused(text(STAR "<aggregate name='Summary' from='%s'>%s</aggregate>", from, children),
                   text("job.xml:5|%s", words));
}

CASE(changes_need_a_time_and_operations_need_their_column)
{
    expect_refused(CUSTOMER("scd='2'", "<changes/>"), "job.xml:3|at");
    expect_refused(CUSTOMER("scd='2'", "<changes at='t' delete='D'/>"), "job.xml:3|op");
    expect_refused(CUSTOMER("scd='2'", "<changes at='t' until-inclusive='true'/>"), "job.xml:3|until");
    expect_refused(CUSTOMER("scd='1'", "<changes at='t' until='u'/>"), "job.xml:3|until|scd");
    expect_refused(CUSTOMER("scd='2'", "<changes at='t' nulls='skip'/>"), "job.xml:3|keep");
    expect_refused(CUSTOMER("scd='2'", "<changes at='t'/><changes at='u'/>"), "job.xml:3|changes");
}

CASE(an_operation_cannot_mean_two_things)
{
    expect_refused(CUSTOMER_FEED("scd='2'", "upsert='I, d'", ""), "job.xml:3|two meanings");
}

CASE(events_cannot_tell_what_is_missing)
{
    expect_refused(CUSTOMER_FEED("scd='2' missing='close'", "", ""), "job.xml:3|missing|changes");
    expect_refused(CUSTOMER("scd='2'", "") SALES("missing='delete'", "<changes at='t'/>"), "job.xml:4|missing|changes");
}

CASE(a_feed_needs_a_connection_and_a_table)
{
    expect_refused(FROM_FEED("connection='sorce' table='part'", ""), "job.xml:4|sorce|source");
    expect_refused(FROM_FEED("connection='source'", ""), "job.xml:4|table");
}

CASE(an_aggregate_names_what_exists)
{
    expect_summary_refused("Sails", COUNT, "Sails|did you mean|Sales");
    expect_summary_refused("Sales", "<group name='shop'/>" COUNT, "shop");
    expect_summary_refused("Sales", "<group name='g' from='CustomerKey.cty'/>" COUNT, "cty|did you mean|city");
    expect_summary_refused("Sales", "<group name='g' from='amount.city'/>" COUNT, "amount");
    expect_summary_refused("Sales", "<measure name='m' function='sum' of='amont'/>", "amont|amount");
    expect_summary_refused("Summary", COUNT, "Summary");
}

CASE(a_measure_must_make_sense)
{
    expect_summary_refused("Sales", "<measure name='m' function='median' of='amount'/>", "median");
    expect_summary_refused("Sales", "<measure name='m' function='sum'/>", "of");
    expect_summary_refused("Sales", "<measure name='m' function='avg' of='sold'/>", "sold");
    expect_summary_refused("Sales", "<group name='n' from='sold'/>" COUNT, "\"n\"");
}

CASE(an_aggregate_waits_for_its_table_and_is_skipped_with_it)
{
    write_job("<aggregate name='Summary' from='Sales'>" COUNT "</aggregate>" STAR);
    customers("ann,Leeds\n");
    write_file("sales.csv", "sale,sold,id,amount\n1,2024-01-01,ann,much\n");
    load_fails(1, "much");
    expect_that(g_str_equal(reported_steps(), "Customer Sales Summary"));
    expect_step("Summary", "status=skipped");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
