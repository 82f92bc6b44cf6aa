/* `verify` finds each kind of damage, and names the rows. */
#include "tests/support/accounts.h"
#include "tests/support/by_hand.h"
#include "tests/support/json.h"

#include <string.h>

#define TYPE_1 CUSTOMER("scd='1'", "")
#define TYPE_2                                                                                                         \
    CUSTOMER("scd='2' current='IsCurrent'", "<column name='name' history='overwrite'/>"                                \
                                            "<column name='born' history='fixed'/>")
#define SUMMARY                                                                                                        \
    "<aggregate name='Summary' from='Sales'><group name='city' from='CustomerKey.city'/>"                              \
    "<measure name='sold' function='count'/><measure name='mean' function='avg' of='sale'/></aggregate>"
#define KEY_OF(city) "(SELECT CustomerKey FROM Customer WHERE city = '" city "')"
/* Leaves the table's rows without its constraints. */
#define UNGUARDED(table)                                                                                               \
    "CREATE TABLE loose AS SELECT * FROM " table "; DROP TABLE " table "; ALTER TABLE loose RENAME TO " table "; "

/* ann moves from Leeds to Hull, bob stays in York, zed is late, and sale 4 has the unknown member. */
static void two_nights(const char *steps)
{
    skip_on_trino();
    write_job(steps);
    sales(1, "1,2024-01-01,ann\n2,2024-01-02,ann\n3,2024-01-01,zed\n4,2024-01-01,\n5,2024-01-01,bob\n");
    write_file("customers.csv", "id,city,name,born\nann,Leeds,Ann,1980\nbob,York,Bob,1990\n");
    load(1);
    write_file("customers.csv", "id,city,name,born\nann,Hull,Ann,1980\nbob,York,Bob,1990\n");
    load(2);
    verify();
}

static const char *string_in(yajl_val finding, const char *name)
{
    return printed_member(finding, name, yajl_t_string)->u.string;
}

/* The rule is broken by exactly one row, whose description has these words. */
static void expect_fault(const char *table, const char *rule, const char *row)
{
    const char *report = starload(1, "verify job.xml --json")->out;
    yajl_val findings = printed_member(printed_json(report), "findings", yajl_t_array);
    for (size_t i = 0; i < findings->u.array.len; i++) {
        yajl_val finding = findings->u.array.values[i], rows = printed_member(finding, "rows", yajl_t_array);
        if (g_str_equal(string_in(finding, "table"), table) && g_str_equal(string_in(finding, "kind"), "fault") &&
            strstr(string_in(finding, "message"), rule) && rows->u.array.len == 1 &&
            strcasestr(rows->u.array.values[0]->u.string, row))
            return;
    }
    case_fail("no fault \"%s\" in %s that names just %s:\n%s", rule, table, row, report);
}

static void expect_found_in_type_2(const char *statements, const char *rule, const char *row)
{
    two_nights(TYPE_2 SALES("", ""));
    by_hand(statements);
    expect_fault("Customer", rule, row);
}

CASE(overlapping_versions)
{
    expect_found_in_type_2("UPDATE Customer SET EndDate = '2024-01-03 00:00:00' WHERE city = 'Leeds'", "overlaps",
                           "id=\"ann\", StartDate=\"2024-01-02");
}

CASE(two_current_rows)
{
    expect_found_in_type_2("UPDATE Customer SET EndDate = NULL, IsCurrent = TRUE WHERE city = 'Leeds'",
                           "more than one current row", "id=\"ann\"");
}

CASE(a_version_of_no_length_or_that_ends_before_it_starts)
{
    expect_found_in_type_2("UPDATE Customer SET EndDate = StartDate WHERE id = 'bob'", "zero length", "id=\"bob\"");
    by_hand("UPDATE Customer SET EndDate = '2023-01-01 00:00:00' WHERE id = 'bob'");
    expect_fault("Customer", "ends before it starts", "EndDate=\"2023-01-01");
}

CASE(versions_that_touch_without_differing)
{
    expect_found_in_type_2("UPDATE Customer SET city = NULL WHERE id = 'ann'", "differs in no versioned column",
                           "id=\"ann\", StartDate=\"2024-01-02");
}

CASE(an_overwritten_or_fixed_column_that_differs_between_versions)
{
    expect_found_in_type_2("UPDATE Customer SET name = NULL WHERE city = 'Leeds'", "overwritten", "id=\"ann\"");
    by_hand("UPDATE Customer SET name = 'Ann', born = '1981' WHERE city = 'Leeds'");
    expect_fault("Customer", "fixed", "id=\"ann\"");
}

CASE(a_late_member_with_attributes)
{
    expect_found_in_type_2("UPDATE Customer SET city = 'Bath' WHERE id = 'zed'", "late member", "id=\"zed\"");
}

CASE(a_flag_that_disagrees_with_the_dates)
{
    expect_found_in_type_2("UPDATE Customer SET IsCurrent = FALSE WHERE id = 'bob'", "flag", "id=\"bob\"");
}

CASE(an_open_end_that_is_not_the_jobs)
{
    two_nights(CUSTOMER("scd='2' open-end='9999-12-31'", ""));
    by_hand("UPDATE Customer SET EndDate = NULL WHERE id = 'bob'");
    expect_fault("Customer", "the end does not agree", "id=\"bob\"");
}

CASE(values_in_the_unknown_member)
{
    expect_found_in_type_2("UPDATE Customer SET city = 'n/a' WHERE CustomerKey = -1", "unknown member",
                           "CustomerKey=\"-1\"");
}

CASE(a_surrogate_key_used_twice)
{
    two_nights(TYPE_1);
    by_hand(UNGUARDED("Customer") "UPDATE Customer SET CustomerKey = 2");
    expect_fault("Customer", "used twice", "CustomerKey=\"2\"");
}

CASE(a_surrogate_key_that_starload_did_not_give_or_no_business_key)
{
    two_nights(TYPE_1);
    by_hand("INSERT INTO Customer (CustomerKey, id) VALUES (77, 'eve')");
    expect_fault("Customer", "did not give", "CustomerKey=\"77\", id=\"eve\"");
    by_hand("DELETE FROM Customer WHERE id = 'eve'; UPDATE Customer SET id = NULL WHERE CustomerKey = 2");
    expect_fault("Customer", "no business key", "CustomerKey=\"2\", id=NULL");
}

CASE(two_rows_for_a_type_1_member)
{
    two_nights(TYPE_1);
    by_hand(UNGUARDED("Customer") "UPDATE Customer SET id = 'ann'");
    expect_fault("Customer", "more than one row", "id=\"ann\"");
}

CASE(a_repeated_grain_or_null_in_it)
{
    two_nights(TYPE_2 SALES("", ""));
    by_hand(UNGUARDED("Sales") "INSERT INTO Sales SELECT * FROM Sales WHERE sale = 2");
    expect_fault("Sales", "same grain", "sale=\"2\"");
    by_hand("DELETE FROM Sales WHERE sale = 2; UPDATE Sales SET sale = NULL WHERE sale = 5");
    expect_fault("Sales", "NULL", "sale=NULL");
}

CASE(a_fact_on_too_late_or_too_early_a_version)
{
    two_nights(TYPE_2 SALES("", ""));
    by_hand("UPDATE Sales SET CustomerKey = " KEY_OF("Hull") " WHERE sale IN (1, 2)");
    expect_fault("Sales", "wrong version of Customer", "sale=\"1\"");
    by_hand("UPDATE Sales SET CustomerKey = " KEY_OF("Leeds") " WHERE sale IN (1, 2)");
    expect_fault("Sales", "wrong version of Customer", "sale=\"2\"");
}

CASE(a_fact_on_a_missing_version_or_on_none)
{
    two_nights(TYPE_2 SALES("", ""));
    by_hand("DELETE FROM Customer WHERE city = 'Leeds'");
    expect_fault("Sales", "missing from Customer", "sale=\"1\"");
    by_hand("UPDATE Sales SET CustomerKey = NULL WHERE sale = 1");
    expect_fault("Sales", "missing from Customer", "sale=\"1\", CustomerKey=NULL");
}

CASE(an_outrigger_on_a_missing_member)
{
    two_nights("<dimension name='Town' scd='1'><key name='city'/></dimension>" CUSTOMER(
        "scd='1'", "<lookup name='TownKey' dimension='Town'/>"));
    by_hand("DELETE FROM Town WHERE city = 'York'");
    expect_fault("Customer", "missing from Town", "id=\"bob\"");
}

CASE(a_group_that_is_wrong_missing_extra_or_there_twice)
{
    const char *const cases[][2] = {
        {"UPDATE Summary SET sold = 9 WHERE city = 'Hull'", "city=\"Hull\""},
        {"UPDATE Summary SET mean = mean + 0.001 WHERE city = 'York'", "city=\"York\""},
        {"UPDATE Summary SET sold = NULL WHERE city IS NULL", "city=NULL"},
        {"DELETE FROM Summary WHERE city = 'Leeds'", "city=\"Leeds\""},
        {"INSERT INTO Summary (city, sold) VALUES ('Bath', 1)", "city=\"Bath\""},
    };
    two_nights(TYPE_2 SALES("", "") SUMMARY);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        by_hand(cases[i][0]);
        expect_fault("Summary", "differs from a full recomputation", cases[i][1]);
        load_with(2, "Summary --full");
    }
    verify();
    by_hand("INSERT INTO Summary SELECT * FROM Summary WHERE city IS NULL");
    expect_fault("Summary", "differs from a full recomputation", "city=NULL");
}

CASE(a_dimension_that_is_gone)
{
    two_nights(TYPE_2 SALES("", ""));
    by_hand("DROP TABLE Customer");
    starload(1, "verify job.xml");
    expect_message("Sales looks up Customer, which is gone");
}

CASE(people_get_the_first_rows_and_a_count_of_the_rest)
{
    two_nights(TYPE_2 SALES("", ""));
    sales(2, "6,2024-01-01,bob\n7,2024-01-01,bob\n");
    load(3);
    by_hand("UPDATE Sales SET CustomerKey = 99");
    starload(1, "verify job.xml --quiet");
    expect_output("Sales: CustomerKey points at a row that is missing from Customer | CustomerKey=\"99\" | and 2 more");
    expect_message("1 rule is broken");
}

#define DERIVED "<column name='name' unknown='?'/><column name='prior' previous='city'/>"
#define DAILY CUSTOMER("scd='2' resolution='day' durable='CustomerId' current-view='Latest'", DERIVED)
#define MEMBER "<lookup name='CustomerId' dimension='Customer' from='id' durable='true'/>"
#define LINKED "<lookup name='Linked' dimension='Customer' from='id' foreign-key='true'/>"
#define FLAT "<dimension name='Flat' scd='1'><files path='customers.csv'/><key name='id'/><column name='city'/>" DERIVED
#define CITIES "<view name='Cities'><sql>SELECT city FROM Flat</sql></view>"

CASE(each_rule_of_chains_days_and_derived_columns_is_checked)
{
    static const char *const damages[][4] = {
        {"UPDATE Account SET CustomerKey = " KEY_OF("Hull") " WHERE EndDate IS NOT NULL", "Account",
         "wrong version of Customer", "x"},
        {"UPDATE Account SET CustomerKey = " KEY_OF("Leeds") " WHERE EndDate IS NULL", "Account",
         "wrong version of Customer", "x"},
        {"UPDATE Trade SET CustomerKey = " KEY_OF("York"), "Trade", "\"through\"", "n=\"1\""},
        {"UPDATE Customer SET EndDate = '2024-01-01 12:00:00' WHERE city = 'Leeds'", "Customer", "within a day", "ann"},
        {"UPDATE Customer SET prior = 'York' WHERE city = 'Hull'", "Customer", "previous value", "ann"},
        {"UPDATE Flat SET prior = city WHERE city = 'Hull'", "Flat", "previous value", "ann"},
        {"UPDATE Customer SET CustomerId = CustomerKey WHERE city = 'Hull'", "Customer", "one durable key", "ann"},
        {"UPDATE Customer SET CustomerId = 1 WHERE city = 'York'", "Customer", "same durable key", "1"},
        {"UPDATE Sales SET CustomerId = " KEY_OF("Hull") " WHERE sale = 2", "Sales", "missing from Customer",
         "sale=\"2\""},
        {"UPDATE Customer SET name = NULL WHERE id = 'zed'", "Customer", "label", "zed"},
        {"UPDATE Customer SET name = 'x' WHERE CustomerKey = -1", "Customer", "label", "-1"},
        {"DROP VIEW Latest; CREATE VIEW Latest AS SELECT * FROM Customer", "Latest", "last version", "1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        case_begin_again();
        write_file("accounts.csv", "no,kind,id\nx,cash,ann\n");
        write_file("trades1.csv", "n,no,traded\n1,x,2024-01-03\n");
        two_nights(DAILY ACCOUNT("", OWNER) TRADE("", TRADER) SALES("", MEMBER LINKED) FLAT "</dimension>" CITIES);
        by_hand(damages[i][0]);
        expect_fault(damages[i][1], damages[i][2], damages[i][3]);
    }
    const bool has_links = warehouse_kind() != ON_DUCKDB;
    by_hand(has_links ? "DROP VIEW Cities; DROP INDEX starload_4_link_5" : "DROP VIEW Cities");
    starload(1, "verify job.xml");
    expect_output(has_links ? "Cities: the view cannot be read | Linked has lost its index"
                            : "Cities: the view cannot be read");
    load(3);
    expect_rows("SELECT * FROM Cities", "Hull\nYork");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
