/* Dimensions that look up other dimensions. */
#include "tests/support/star.h"

#define TOWN                                                                                                           \
    "<dimension name='Town' scd='1'><files path='towns.csv'/><key name='name'/><column name='county'/></dimension>"
#define HOMES "SELECT c.StartDate, t.name, t.county FROM Customer c JOIN Town t ON t.TownKey = c.TownKey"

static void write_job_with_outrigger(const char *attributes)
{
    write_file("towns.csv", "name,county\nLeeds,West\nHull,East\n");
    write_job(text("<dimension name='Customer' scd='2'><files path='customers.csv'/><key name='id'/>"
                   "<lookup name='TownKey' dimension='Town' from='city' %s/></dimension>" TOWN,
                   attributes));
}

CASE(a_new_target_makes_a_version_but_a_change_in_the_target_does_not)
{
    write_job_with_outrigger("");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    write_file("towns.csv", "name,county\nLeeds,West\nHull,Riding\n");
    load(3);
    expect_rows(HOMES, "2024-01-01 | Leeds | West\n"
                       "2024-01-02 | Hull  | Riding\n");
    verify();
}

CASE(an_outrigger_takes_history_like_a_column)
{
    write_job_with_outrigger("history='overwrite'");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    expect_rows(HOMES, "2024-01-01 | Hull | East");
}

CASE(an_outrigger_has_late_and_unknown_members)
{
    write_job_with_outrigger("");
    snapshot(1, "ann,Ely\nbob,\n");
    expect_step("Customer", "late=1");
    write_file("towns.csv", "name,county\nEly,Fens\n");
    load(2);
    expect_rows(HOMES, "2024-01-01 | Ely  | Fens\n"
                       "2024-01-01 | NULL | NULL\n");
    verify();
}

CASE(a_member_rejected_by_its_outrigger_is_not_missing)
{
    write_file("towns.csv", "name,county\nLeeds,West\n");
    write_job(TOWN CUSTOMER("scd='2' missing='close' max-rejects='1'",
                            "<lookup name='TownKey' dimension='Town' from='city' late='reject'/>"));
    snapshot(1, "ann,Leeds\nbob,Leeds\n");
    snapshot(2, "ann,Atlantis\nbob,Leeds\n");
    expect_step("Customer", "rejected=1 inserted=0 expired=0");
}

CASE(a_dimension_may_look_up_the_calendar)
{
    write_job("<calendar name='Days' from='2024-01-01' to='2024-01-02'/>" CUSTOMER(
        "scd='1'", "<lookup name='JoinedKey' dimension='Days' from='joined'/>"));
    write_file("customers.csv", "id,city,joined\nann,Leeds,1999-12-31\n");
    load(1);
    expect_rows("SELECT id, FullDate FROM Customer JOIN Days ON DateKey = JoinedKey", "ann | 1999-12-31");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
