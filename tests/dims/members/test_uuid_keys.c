/* A key that is shaped like a uuid is one key in any letter case. */
#include "tests/support/feed.h"

#define LOWER "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
#define UPPER "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"
#define MIXED "a0EEBC99-9c0b-4ef8-bb6d-6bb9bd380a11"

CASE(a_member_keeps_its_spelling_and_is_not_missing)
{
    write_job(CUSTOMER("scd='2' missing='close'", "") SALES("", ""));
    sales(1, "1,2024-01-03," MIXED "\n");
    snapshot(1, UPPER ",Leeds\nann,Ely\n");
    snapshot(2, "ann,Ely\n" LOWER ",York\n");
    expect_step("Customer", "inserted=1 expired=1 repointed=1");
    expect_rows(SOLD_TO, "1 | " UPPER " | York");
    starload(0, "dim history job.xml Customer " LOWER);
    expect_output("Leeds | York");
    verify();
}

CASE(two_spellings_in_one_delivery_are_one_member)
{
    write_job(CUSTOMER("scd='1'", ""));
    customers(UPPER ",Leeds\n" LOWER ",York\n");
    load_fails(1, "two rows");
    snapshot(1, UPPER ",Leeds\n" LOWER ",Leeds\n");
    expect_rows("SELECT id, city FROM Customer", UPPER " | Leeds");
}

CASE(other_keys_are_not)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(
        1, "z0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,Ely\nZ0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,Ely\nab,Ely\nAB,Ely\n" LOWER
           ",Ely\n" UPPER ",Ely\n");
    expect_step("Customer", "inserted=5");
}

CASE(two_roles_make_one_late_member_which_its_source_completes)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", "<lookup name='PayerKey' dimension='Customer' from='payer'/>"));
    write_file("sales.csv", "sale,sold,id,payer\n1,2024-01-01," LOWER "," UPPER "\n");
    load_with(1, "Sales");
    expect_step("Sales", "late=1");
    snapshot(2, UPPER ",Leeds\n");
    expect_rows(VERSIONS, LOWER " | Leeds | 2024-01-02 | NULL");
    verify();
}

CASE(neither_a_bad_row_nor_late_reject_takes_it_for_another)
{
    write_job(
        CUSTOMER("scd='2' missing='close' max-rejects='1' max-missing='100%'", "<column name='n' type='integer'/>")
            SALES("", "<lookup name='PayerKey' dimension='Customer' from='id' late='reject'/>"));
    write_file("customers.csv", "id,city,n\n" UPPER ",Leeds,1\n");
    sales(1, "1,2024-01-01," LOWER "\n");
    load(1);
    write_file("customers.csv", "id,city,n\n" LOWER ",Leeds,x\n");
    load(2);
    expect_rows(VERSIONS, UPPER " | Leeds | 2024-01-01 | NULL");
}

CASE(an_event_finds_a_delete_that_came_before_the_member)
{
    write_job(CUSTOMER_FEED("scd='2'", "", ""));
    deliver(1, UPPER ",,2024-01-05,D\n");
    deliver(2, LOWER ",Leeds,2024-01-01,U\n");
    expect_rows(VERSIONS, UPPER " | Leeds | 2024-01-01 | 2024-01-05");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
