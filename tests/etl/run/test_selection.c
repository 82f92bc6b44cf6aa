/* For orchestrators: the graph of steps, and picking steps from it. */
#include "tests/support/star.h"

#define STAR                                                                                                           \
    CUSTOMER("scd='2'", "")                                                                                            \
    SALES("", "<lookup name='PayerKey' dimension='Customer' from='id'/>")                                              \
    SALES_BY_CITY                                                                                                      \
    "<table name='C++'><sql>SELECT c.city FROM ByCity b JOIN Customer c ON c.city = b.city</sql></table>"

static void expect_picked(const char *arguments, const char *steps)
{
    load_with(1, arguments);
    if (!g_str_equal(reported_steps(), steps))
        case_fail("%s has run: %s", arguments, reported_steps());
}

CASE(a_plus_follows_the_graph_and_exclude_leaves_out)
{
    write_job(STAR);
    customers("ann,Leeds\n");
    expect_picked("+Sales", "Customer Sales");
    expect_picked("sales+", "Sales ByCity C++");
    expect_picked("C++", "C++");
    expect_picked("+C++ --exclude Customer --exclude ByCity", "Sales C++");
    expect_picked("+Sales+ --exclude ByCity+", "Customer Sales");
    starload(2, "run job.xml --exclude Seles");
    expect_message("Did you mean \"Sales\"");
}

CASE(check_lists_each_step_with_what_it_names_or_reads)
{
    write_job(STAR);
    starload(0, "check job.xml --json");
    expect_output("\"steps\":[{\"name\":\"Customer\",\"kind\":\"dimension\",\"depends_on\":[]},"
                  "{\"name\":\"Sales\",\"kind\":\"fact\",\"depends_on\":[\"Customer\"]},"
                  "{\"name\":\"ByCity\",\"kind\":\"aggregate\",\"depends_on\":[\"Sales\"]},"
                  "{\"name\":\"C++\",\"kind\":\"table\",\"depends_on\":[\"Customer\",\"ByCity\"]}]");
}

CASE(the_json_has_the_time_and_each_steps_warnings)
{
    write_job(CUSTOMER("scd='1' max-rejects='1'", ""));
    snapshot(3, "ann,Leeds\n,York\n");
    expect_output("\"as_of\":\"2024-01-03 00:00:00\" | \"checks\":[],\"warnings\":[\"1 bad row was let pass");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
