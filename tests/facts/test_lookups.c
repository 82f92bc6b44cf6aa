/* Which member and version a fact points at. */
#include "tests/support/star.h"

#define LATE_ROWS "SELECT id, city, StartDate, EndDate, IsLateArriving FROM Customer"
#define SHIP_TO                                                                                                        \
    "<column name='shipped' type='date'/><lookup name='ShipToKey' dimension='Customer' from='receiver' at='shipped'/>"
#define BOTH_ROLES                                                                                                     \
    "SELECT s.sale, buyer.city, receiver.city FROM Sales s JOIN Customer buyer ON buyer.CustomerKey = s.CustomerKey"   \
    " JOIN Customer receiver ON receiver.CustomerKey = s.ShipToKey"

CASE(a_fact_takes_the_last_version_begun_by_its_time_or_else_the_first)
{
    write_job(CUSTOMER("scd='2' missing='close' max-missing='100%'", "") SALES("", ""));
    snapshot(2, "ann,Leeds\n");
    snapshot(4, "ann,Hull\n");
    snapshot(6, "");
    snapshot(8, "ann,York\n");
    sales(1, "1,1950-01-01,ann\n"
             "2,2024-01-03 23:59:59.999999,ann\n"
             "3,2024-01-04,ann\n"
             "4,2024-01-07,ann\n"
             "5,2024-01-08T00:30:00+01:00,ann\n"
             "6,2030-01-01,ann\n");
    snapshot(9, "");
    expect_step("Sales", "inserted=6 late=0");
    expect_rows(SOLD_TO, "1 | ann | Leeds\n"
                         "2 | ann | Leeds\n"
                         "3 | ann | Hull\n"
                         "4 | ann | Hull\n"
                         "5 | ann | Hull\n"
                         "6 | ann | York\n");
    verify();
}

CASE(a_date_stands_for_its_midnight)
{
    write_job(CUSTOMER("scd='2'", "") "<fact name='Sales' at='sold'><files path='sales*.csv'/><key name='sale'/>"
                                      "<key name='sold' type='date'/>"
                                      "<lookup name='CustomerKey' dimension='Customer' from='id'/></fact>");
    snapshot(1, "ann,Leeds\n");
    snapshot(2, "ann,Hull\n");
    customers("ann,York\n");
    sales(1, "1,2024-01-02,ann\n2,2024-01-03,ann\n3,2024-01-04,ann\n");
    starload(0, "run job.xml --as-of 2024-01-03T00:00:01");
    expect_rows(SOLD_TO, "1 | ann | Hull\n"
                         "2 | ann | Hull\n"
                         "3 | ann | York\n");
    verify();
}

CASE(a_correction_of_the_time_or_the_member_moves_the_fact)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Hull\n");
    sales(2, "1,2024-01-02,ann\n2,2024-01-01,bob\n");
    load(3);
    expect_step("Sales", "inserted=0 updated=2");
    expect_rows(SOLD_TO, "1 | ann | Hull\n"
                         "2 | bob | York\n");
}

CASE(each_role_has_its_own_member_and_time)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", SHIP_TO));
    write_file("sales.csv", "sale,sold,id,shipped,receiver\n"
                            "1,2024-01-01,ann,2024-01-03,ann\n"
                            "2,2024-01-03,ann,2024-01-01,bob\n"
                            "3,2024-01-01,ann,,ann\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Hull\n");
    expect_rows(BOTH_ROLES, "1 | Leeds | Hull\n"
                            "2 | Hull  | York\n"
                            "3 | Leeds | NULL\n");
    expect_rows("SELECT sale FROM Sales WHERE ShipToKey = -1", "3");
    verify();
}

CASE(two_roles_share_one_late_member)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", SHIP_TO));
    write_file("sales.csv", "sale,sold,id,shipped,receiver\n"
                            "1,2024-01-01,zoe,2024-01-01,zoe\n"
                            "2,2024-01-01,zoe,,nobody_yet\n");
    snapshot(1, "");
    expect_step("Sales", "late=1");
    expect_rows("SELECT id FROM Customer WHERE IsLateArriving", "zoe");
}

CASE(null_in_the_facts_time_is_a_bad_row)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    customers("ann,Leeds\n");
    sales(1, "1,,ann\n");
    load_fails(1, "sales01.csv:2 | sold");
}

CASE(a_composite_key_is_read_in_order_and_with_the_dimensions_types)
{
    write_job("<dimension name='Shop' scd='1'><files path='shops.csv'/><key name='land'/>"
              "<key name='number' type='integer'/><column name='town'/></dimension>"
              "<fact name='Sales' max-rejects='1'><files path='sales.csv'/><key name='sale'/>"
              "<lookup name='ShopKey' dimension='Shop' from='country, branch'/></fact>");
    write_file("shops.csv", "land,number,town\nUK,7,Leeds\nNO,7,Oslo\n");
    write_file("sales.csv", "sale,branch,country\n1,007,UK\n2,7, NO \n3,,UK\n4,seven,UK\n");
    load(1);
    expect_step("Sales", "inserted=3 late=0 rejected=1");
    expect_rows("SELECT sale, town FROM Sales f JOIN Shop s ON s.ShopKey = f.ShopKey", "1 | Leeds\n"
                                                                                       "2 | Oslo\n"
                                                                                       "3 | NULL\n");
}

CASE(the_unknown_member_is_added_when_needed_and_never_changed)
{
    write_job(CUSTOMER("scd='2' missing='close'", "<column name='tier' optional='true' default='tin'/>") SALES("", ""));
    sales(1, "1,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_rows("SELECT CustomerKey FROM Customer", "1");

    sales(2, "2,2024-01-02,\n");
    load(2);
    expect_step("Sales", "late=0");
    const char *unknown = rows_of("SELECT * FROM Customer WHERE CustomerKey = -1");
    sales(3, "3,2024-01-03,\n");
    snapshot(3, "ann,Hull\n");
    expect_rows("SELECT * FROM Customer WHERE CustomerKey = -1", unknown);
    expect_rows("SELECT id, city, tier, StartDate, EndDate, IsLateArriving FROM Customer WHERE CustomerKey = -1",
                "NULL | NULL | NULL | NULL | NULL | 0");
    expect_rows("SELECT sale FROM Sales WHERE CustomerKey = -1", "2\n3");
    verify();
}

CASE(a_late_member_waits_unclosed_and_is_completed_in_place)
{
    write_job(CUSTOMER("scd='2' missing='close'", "") SALES("", ""));
    sales(1, "1,2023-12-01,zoe\n2,2024-01-09,zoe\n");
    snapshot(1, "");
    expect_step("Sales", "inserted=2 late=1");
    sales(2, "3,2024-01-02,zoe\n");
    load(2);
    expect_step("Sales", "late=0");
    expect_rows(LATE_ROWS, "zoe | NULL | 2024-01-01 | NULL | 1");
    verify();

    snapshot(3, "zoe,Ely\n");
    expect_step("Customer", "inserted=0 updated=1 expired=0 repointed=0");
    expect_rows(LATE_ROWS " WHERE CustomerKey = 1", "zoe | Ely | 2024-01-03 | NULL | 0");
    verify();
}

CASE(a_late_member_is_completed_even_by_nulls)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,zoe\n");
    snapshot(1, "");
    snapshot(2, "zoe,\n");
    expect_rows(LATE_ROWS, "zoe | NULL | 2024-01-02 | NULL | 0");
}

CASE(a_late_member_follows_the_metadata_options_and_takes_its_fixed_values)
{
    write_job(CUSTOMER("scd='2' first-start='1900-01-01' open-end='9999-12-31' current='IsCurrent'",
                       "<column name='born' from='city' history='fixed'/>") SALES("", ""));
    sales(1, "1,2024-01-01,zoe\n");
    snapshot(1, "");
    expect_rows(LATE_ROWS " WHERE IsCurrent", "zoe | NULL | 1900-01-01 | 9999-12-31 | 1");
    snapshot(2, "zoe,Ely\n");
    expect_rows(LATE_ROWS " WHERE IsCurrent AND born = 'Ely'", "zoe | Ely | 1900-01-01 | 9999-12-31 | 0");
}

CASE(late_reject_makes_a_bad_row_that_full_can_retry)
{
    write_job(
        CUSTOMER("scd='1'", "") "<fact name='Sales' max-rejects='1'><files path='sales*.csv'/><key name='sale'/>"
                                "<lookup name='CustomerKey' dimension='Customer' from='id' late='reject'/></fact>");
    sales(1, "1,2024-01-01,ann\n2,2024-01-01,zoe\n3,2024-01-01,\n");
    snapshot(1, "ann,Leeds\n");
    expect_step("Sales", "inserted=2 late=0 rejected=1");
    expect_rows("SELECT id FROM Customer", "ann\nNULL");
    starload(0, "rejects job.xml");
    expect_output("sales01.csv:3 | zoe");

    customers("zoe,Ely\n");
    load_with(2, "--full");
    expect_step("Sales", "inserted=1 rejected=0");
}

CASE(a_rejected_row_makes_no_late_member)
{
    write_job(CUSTOMER("scd='2'", "") SALES("max-rejects='2'", ""));
    sales(1, "1,never,zoe\n,2024-01-01,yan\n");
    snapshot(1, "ann,Leeds\n");
    expect_rows("SELECT id FROM Customer", "ann");
}

CASE(a_fact_run_alone_creates_its_dimensions)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-04,ann\n");
    load_with(5, "Sales");
    expect_rows(LATE_ROWS, "ann | NULL | 2024-01-05 | NULL | 1");

    /* The late member was no snapshot, so older ones may still follow. */
    snapshot(1, "ann,Leeds\n");
    snapshot(3, "ann,Hull\n");
    expect_rows(VERSIONS, "ann | Leeds | 2024-01-01 | 2024-01-03\n"
                          "ann | Hull  | 2024-01-03 | NULL\n");
    expect_rows(SOLD_TO, "1 | ann | Hull");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
