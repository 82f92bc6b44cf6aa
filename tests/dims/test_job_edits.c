/* What happens to a loaded table when its step is edited. */
#include "tests/support/star.h"

#define EVERYTHING "SELECT * FROM Customer"
#define TIER "<column name='tier'/>"
#define TIERS "SELECT id, city, tier, StartDate FROM Customer"

static void snapshot_with_tier(int day, const char *rows)
{
    write_file("customers.csv", text("id,city,tier\n%s", rows));
    load(day);
}

/* The edit fails the step, naming these words, and the table stays as it was. */
static void expect_edit_refused(const char *original, const char *edited, const char *words)
{
    write_job(original);
    snapshot_with_tier(1, "1,Leeds,5\n");
    const char *before = rows_of(EVERYTHING);
    write_job(edited);
    load_fails(2, text("Customer | %s", words));
    write_job(original);
    expect_rows(EVERYTHING, before);
    load(2);
}

CASE(a_new_column_fills_current_versions_in_place_and_is_versioned_from_then_on)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    write_job(CUSTOMER("scd='2'", TIER));
    snapshot_with_tier(3, "ann,Hull,gold\nbob,York,\n");
    expect_step("Customer", "inserted=0 expired=0");
    snapshot_with_tier(4, "ann,Hull,gold\nbob,York,tin\n");
    expect_rows(TIERS, "ann | Leeds | NULL | 2024-01-01\n"
                       "ann | Hull  | gold | 2024-01-02\n"
                       "bob | York  | NULL | 2024-01-01\n"
                       "bob | York  | tin  | 2024-01-04\n");
    verify();
}

CASE(a_new_column_does_not_hide_a_change_in_an_old_one)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='2'", TIER));
    snapshot_with_tier(2, "ann,Hull,gold\n");
    expect_step("Customer", "inserted=1 expired=1");
    expect_rows(TIERS " WHERE EndDate IS NULL", "ann | Hull | gold | 2024-01-02");
}

CASE(a_new_column_is_still_new_after_a_failed_run_or_a_run_of_the_fact_alone)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='2'", TIER) SALES("", ""));
    load_fails(2, "tier");
    sales(1, "1,2024-01-02,ann\n");
    load_with(2, "Sales");
    snapshot_with_tier(3, "ann,Leeds,gold\n");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01");
}

CASE(a_new_fixed_column_takes_its_first_value)
{
    write_job(CUSTOMER("scd='2'", ""));
    snapshot(1, "ann,Leeds\n");
    write_job(CUSTOMER("scd='2'", "<column name='tier' history='fixed'/>"));
    snapshot_with_tier(2, "ann,Leeds,gold\n");
    snapshot_with_tier(3, "ann,Leeds,tin\n");
    expect_rows(TIERS, "ann | Leeds | gold | 2024-01-01");
}

CASE(a_removed_column_stays_unwritten_and_no_versions_merge)
{
    write_job(CUSTOMER("scd='2'", TIER));
    snapshot_with_tier(1, "ann,Leeds,tin\n");
    snapshot_with_tier(2, "ann,Leeds,gold\n");
    write_job(CUSTOMER("scd='2'", ""));
    snapshot_with_tier(3, "ann,Leeds,lead\n");
    snapshot_with_tier(4, "ann,Hull,lead\n");
    expect_rows(TIERS, "ann | Leeds | tin  | 2024-01-01\n"
                       "ann | Leeds | gold | 2024-01-02\n"
                       "ann | Hull  | NULL | 2024-01-04\n");
    verify();
}

CASE(the_source_from_and_order_may_change_and_a_decimal_may_widen)
{
    write_job(CUSTOMER("scd='2'", "<column name='tier' type='decimal(3,1)'/>"));
    snapshot_with_tier(1, "ann,Leeds,1.5\n");
    write_job("<dimension name='CUSTOMER' scd='2'><files path='new.csv'/><column name='Tier' type='decimal(9,1)'/>"
              "<column name='City' from='town'/><key name='id' from='code'/></dimension>");
    write_file("new.csv", "code,town,tier\nann,Leeds,1.5\nbob,York,12345.6\n");
    load(2);
    expect_rows(TIERS, "ann | Leeds | 1.5     | 2024-01-01\n"
                       "bob | York  | 12345.6 | 2024-01-02\n");
}

CASE(a_change_of_key_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", ""), CUSTOMER("scd='2'", "<key name='tier'/>"), "key");
}

CASE(a_change_of_type_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", TIER), CUSTOMER("scd='2'", "<column name='tier' type='integer'/>"), "tier");
}

CASE(a_narrower_decimal_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", "<column name='tier' type='decimal(6,2)'/>"),
                        CUSTOMER("scd='2'", "<column name='tier' type='decimal(6,4)'/>"), "tier");
}

CASE(a_change_of_scd_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", ""), CUSTOMER("scd='1'", ""), "scd");
}

CASE(a_change_of_history_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", TIER), CUSTOMER("scd='2'", "<column name='tier' history='overwrite'/>"),
                        "tier | history");
}

CASE(a_renamed_metadata_column_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", ""), CUSTOMER("scd='2' start='Since'", ""), "start");
}

CASE(a_new_open_end_is_refused)
{
    expect_edit_refused(CUSTOMER("scd='2'", ""), CUSTOMER("scd='2' open-end='9999-12-31'", ""), "open-end");
}

CASE(a_dimension_cannot_become_a_fact)
{
    expect_edit_refused(CUSTOMER("scd='1'", ""),
                        "<fact name='Customer'><files path='customers.csv'/><key name='id'/></fact>", "dimension");
}

CASE(a_removed_column_cannot_return_as_another_type)
{
    write_job(CUSTOMER("scd='1'", TIER));
    snapshot_with_tier(1, "ann,Leeds,gold\n");
    write_job(CUSTOMER("scd='1'", ""));
    snapshot_with_tier(2, "ann,Leeds,5\n");
    write_job(CUSTOMER("scd='1'", "<column name='tier' type='integer'/>"));
    load_fails(3, "tier");
}

CASE(the_next_run_fills_a_facts_new_column_and_new_lookup)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    write_file("sales.csv", "sale,sold,id,payer,note\n1,2024-01-01,ann,bob,gift\n");
    snapshot(1, "ann,Leeds\nbob,York\n");
    write_job(CUSTOMER("scd='2'", "")
                  SALES("", "<column name='note'/><lookup name='PayerKey' dimension='Customer' from='payer'/>"));
    load(2);
    expect_rows("SELECT note, c.id FROM Sales s JOIN Customer c ON c.CustomerKey = s.PayerKey", "gift | bob");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
