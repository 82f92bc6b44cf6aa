/* What `check` refuses of gates, and of sources in real life. */
#include "tests/support/feed.h"

#define LIST "<present><files path='keys.csv'/></present>"
#define TABLE(attributes, children) "<table name='T' " attributes ">" children "</table>"
#define NAMED(name) "<files name='" name "' path='t.csv'/>"

CASE(each_pair_that_cannot_work_is_refused_with_its_reason)
{
    static const char *const refusals[][2] = {
        {CUSTOMER("scd='1'", NAMED("b")), "needs a name of its own"},
        {TABLE("", NAMED("a") NAMED("A")), "two sources are named"},
        {CUSTOMER("scd='1'", "<column name='s' from='starload_source'/>"), "add name="},
        {"<dimension name='D' scd='2'>" NAMED("a") "<files name='b' path='x' as-of='%Y'/><key name='k'/></dimension>",
         "no other source"},
        {CUSTOMER("scd='1'", LIST), "add missing=\"close\""},
        {CUSTOMER("scd='1' missing='close'", "<present/>"), "<present> has no source"},
        {CUSTOMER("scd='1' missing='close'", "<present><sql watermark='v'>SELECT 1</sql></present>"),
         "watermark | read whole"},
        {CUSTOMER("scd='1' missing='close'",
                  LIST "<cleanse>UPDATE staging.Customer SET city = 1, \"ID\" = 2</cleanse>"),
         "changes id | value="},
        {TABLE("mode='merge' missing='delete'",
               NAMED("a") NAMED("b") "<key name='k' from='starload_source'/><present>" NAMED("a") "</present>"),
         "named \"b\""},
        {CUSTOMER_FEED("scd='2' missing='close'", "", ""), "<present>"},
        {TABLE("mode='merge' scope='k > 1'", NAMED("a") "<key name='k'/>"), "scope | missing=\"delete\""},
        {CUSTOMER("scd='1'", "<column name='c' from='a' value='b'/>"), "from | does not go with"},
        {CUSTOMER("scd='1'", "<column name='c' value=' '/>"), "value is empty"},
        {CUSTOMER_FEED("scd='2'", "nulls='absent'", "<column name='c' value='city'/>"), "leaves as it was"},
        {CUSTOMER("scd='1'", "<key name='k' value='id'/><column name='mail' personal='true'/><cleanse>UPDATE "
                             "staging.Customer SET city = mail</cleanse>"),
         "an erased mail into city"},
        {TABLE("max-changed='1'", NAMED("a")), "max-changed | <key>"},
        {"<dimension name='D' scd='1' min-rows='1'><key name='k'/></dimension>", "min-rows | needs a source"},
        {CUSTOMER("scd='1' min-rows='10%'", ""), "min-rows"},
        {CUSTOMER("scd='1'", "<reject cause='c'>SELECT 1</reject>"), "only a condition"},
        {CUSTOMER("scd='1'", "<check name='c'>SELECT 1</check><check name='C'>SELECT 2</check>"),
         "has a check \"C\" already"},
        {"<notify url='file:///hidden'/>", "https://"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        write_job(refusals[i][0]);
        starload(2, "check job.xml");
        expect_message(text("job.xml:3 | %s", refusals[i][1]));
        expect_unsaid("hidden");
    }
}

CASE(a_cleanse_that_only_reads_a_key_goes_with_a_list)
{
    write_job(CUSTOMER("scd='1' missing='close'",
                       LIST "<cleanse>UPDATE staging.Customer SET city = id WHERE id = 'x'</cleanse>"));
    starload(0, "check job.xml");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
