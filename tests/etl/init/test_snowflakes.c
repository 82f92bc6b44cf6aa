/* `init`: joins, columns that only track changes, and columns that are left out. */
#include "tests/support/drafts.h"

static void make_sales_of(const char *table)
{
    source_sql(text("CREATE TABLE sale (id INTEGER PRIMARY KEY, day DATE, buyer INTEGER REFERENCES %s);"
                    "INSERT INTO sale VALUES (1, '2024-01-02', 1)",
                    table));
}

static void make_snowflake(void)
{
    source_sql("CREATE TABLE country (id INTEGER PRIMARY KEY, name TEXT, last_update DATETIME);"
               "CREATE TABLE city (id INTEGER PRIMARY KEY, name TEXT, country_id INTEGER REFERENCES country);"
               "CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city_id INTEGER REFERENCES city,"
               "  last_update DATETIME);"
               "INSERT INTO country VALUES (1, 'Norway', '2024-01-01'); INSERT INTO city VALUES (5, 'Oslo', 1);"
               "INSERT INTO customer VALUES (1, 'Ann', 5, '2024-01-01'), (2, 'Bo', NULL, '2024-01-01')");
    make_sales_of("customer");
}

CASE(a_snowflake_becomes_one_dimension)
{
    make_snowflake();
    run_draft(FROM_SOURCE "sale");
    expect_rows("SELECT id, name, city_name, country_name FROM DimCustomer WHERE CustomerKey > 0",
                "1 | Ann | Oslo | Norway\n2 | Bo | NULL | NULL");
    expect_no_table("DimCity");
    expect_not_drafted("name=\"country_id\"");
}

CASE(a_join_has_no_watermark_and_its_change_time_makes_no_version)
{
    make_snowflake();
    run_draft(FROM_SOURCE "sale");
    expect_drafted("With watermark=\"last_update\", a run would read only the rows of customer that have changed, but "
                   "would miss changes in city, country.");
    source_sql("UPDATE customer SET last_update = '2024-01-10'; UPDATE country SET last_update = '2024-01-10'");
    load(21);
    source_sql("UPDATE customer SET last_update = '2020-01-01' WHERE id = 1; UPDATE country SET name = 'Norge'");
    load(22);
    expect_rows("SELECT id, country_name, last_update, EndDate FROM DimCustomer WHERE CustomerKey > 0",
                "1 | Norway | 2024-01-10 | 2024-01-22\n1 | Norge | 2020-01-01 | NULL\n2 | NULL | 2024-01-10 | NULL");
}

CASE(a_lone_table_gets_its_change_time_as_the_watermark)
{
    source_sql(
        "CREATE TABLE customer (id INTEGER PRIMARY KEY, ModifiedDate DATETIME, ModifiedBy TEXT);"
        "CREATE TABLE sale (id INTEGER PRIMARY KEY, updated_at DATETIME, day DATE, c INTEGER REFERENCES customer);"
        "INSERT INTO customer VALUES (1, '2024-01-01', 'al'), (2, '2024-01-10', 'al');"
        "INSERT INTO sale VALUES (1, '2024-01-01', '2024-01-01', 1), (2, '2024-01-10', '2024-01-02', 1)");
    run_draft(FROM_SOURCE "sale");
    expect_not_drafted("Updated_atKey");
    source_sql("UPDATE customer SET ModifiedDate = '2024-01-15', ModifiedBy = 'bo' WHERE id = 2");
    load(21);
    expect_step("DimCustomer", "read=1 inserted=0 updated=1");
    expect_step("FactSale", "read=1");
    expect_rows("SELECT id, ModifiedBy FROM DimCustomer WHERE CustomerKey > 0", "1 | al\n2 | bo");
}

CASE(a_change_time_of_unknown_spelling_is_only_offered)
{
    source_sql("CREATE TABLE customer (id INTEGER PRIMARY KEY, modified TEXT, updated BOOLEAN);"
               "INSERT INTO customer VALUES (1, 'last Monday', 0)");
    run_draft(DIMENSION_FROM_SOURCE "customer");
    expect_drafted("add watermark=\"modified\". --> <query connection=\"source\">");
    expect_drafted("<column name=\"modified\" history=\"update\"/> <column name=\"updated\" type=\"boolean\"/>");
}

CASE(circles_and_self_references_end)
{
    source_sql("CREATE TABLE store (id INTEGER PRIMARY KEY, name TEXT, manager_id INTEGER REFERENCES staff);"
               "CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, store_id INTEGER REFERENCES store,"
               "  boss_id INTEGER REFERENCES staff);"
               "INSERT INTO store VALUES (3, 'Mill', 1); INSERT INTO staff VALUES (1, 'Ann', 3, 1)");
    make_sales_of("staff");
    run_draft(FROM_SOURCE "sale");
    expect_rows("SELECT id, name, boss_id, store_name FROM DimStaff WHERE StaffKey > 0", "1 | Ann | 1 | Mill");
    expect_drafted("Not joined: staff by staff.boss_id (already here), staff by store.manager_id (already here).");
}

CASE(roles_and_other_peoples_addresses_are_told_apart)
{
    source_sql("CREATE TABLE land (code TEXT PRIMARY KEY, land TEXT);"
               "CREATE TABLE site (id INTEGER PRIMARY KEY, street TEXT, land_code TEXT REFERENCES land);"
               "CREATE TABLE address (id INTEGER PRIMARY KEY, town TEXT);"
               "CREATE TABLE agent (id INTEGER PRIMARY KEY, address_id INTEGER REFERENCES address);"
               "CREATE TABLE firm (id INTEGER PRIMARY KEY, billing_id INTEGER REFERENCES site,"
               "  shipping_id INTEGER REFERENCES site, agent_id INTEGER REFERENCES agent);"
               "INSERT INTO land VALUES ('no', 'Norway'), ('se', 'Sweden'); INSERT INTO address VALUES (1, 'Rome');"
               "INSERT INTO site VALUES (1, 'Quay', 'no'), (2, 'Dock', 'se'); INSERT INTO agent VALUES (1, 1);"
               "INSERT INTO firm VALUES (1, 1, 2, 1)");
    run_draft(DIMENSION_FROM_SOURCE "firm");
    expect_rows("SELECT billing_street, billing_land_code, billing_land, shipping_street, shipping_land, agent_town\n"
                "FROM DimFirm WHERE FirmKey > 0",
                "Quay | no | Norway | Dock | Sweden | Rome");
}

CASE(joins_take_composite_keys_and_awkward_names)
{
    source_sql("CREATE TABLE \"group\" (land TEXT, \"n o\" INTEGER, \"a \"\"b\"\" <&> ${c}\" TEXT, \"x.y\" TEXT,"
               "  StartDate TEXT, PRIMARY KEY (land, \"n o\"));"
               "CREATE TABLE \"1st user\" (id INTEGER PRIMARY KEY, land TEXT, \"from\" INTEGER,"
               "  FOREIGN KEY (land, \"from\") REFERENCES \"group\");"
               "CREATE TABLE sale (id INTEGER PRIMARY KEY, day DATE, \"by, whom\" INTEGER REFERENCES \"1st user\");"
               "INSERT INTO \"group\" VALUES ('no', 1, 'right', 'dot', 'x'), ('se', 1, 'wrong', '', '');"
               "INSERT INTO \"1st user\" VALUES (1, 'no', 1); INSERT INTO sale VALUES (1, '2024-01-02', 1)");
    run_draft(FROM_SOURCE "sale");
    expect_rows("SELECT \"a \"\"b\"\" <&> ${c}\", x_y, group_StartDate FROM \"Dim1st user\" d\n"
                "JOIN FactSale f ON f.\"By_ whomKey\" = d.\"1st userKey\"",
                "right | dot | x");
}

CASE(a_draft_stays_small)
{
    source_sql("CREATE TABLE t12 (id INTEGER PRIMARY KEY, v12 TEXT)");
    for (int i = 11; i >= 0; i--)
        source_sql(
            text("CREATE TABLE t%d (id INTEGER PRIMARY KEY, v%d TEXT, next_id INTEGER REFERENCES t%d)", i, i, i + 1));
    source_sql("CREATE TABLE wide (id INTEGER PRIMARY KEY); ALTER TABLE t0 ADD wide_id INTEGER REFERENCES wide");
    for (int i = 0; i < 60; i++)
        source_sql(text("ALTER TABLE wide ADD w%d TEXT", i));
    run_draft(DIMENSION_FROM_SOURCE "t0");
    expect_drafted("Not joined: wide by t0.wide_id (too many columns), t11 by t10.next_id (too many joins).");
    expect_drafted("<column name=\"v10\"/> </dimension>");
}

CASE(a_join_that_would_fail_or_repeat_rows_is_not_made)
{
    source_sql(
        "CREATE TABLE zone (code TEXT, note TEXT); INSERT INTO zone VALUES ('a', 'one'), ('a', 'two');"
        "CREATE TABLE tier (code TEXT, perk TEXT); INSERT INTO tier VALUES ('a', 'tea'), (NULL, 'x'), (NULL, 'y');"
        "CREATE TABLE customer (id INTEGER PRIMARY KEY, zone TEXT REFERENCES zone (code),"
        "  tier TEXT REFERENCES tier (code), lost INTEGER REFERENCES nowhere);"
        "INSERT INTO customer VALUES (1, 'a', 'a', 7)");
    starload(0, DIMENSION_FROM_SOURCE "customer");
    expect_message("from customer to nowhere is not followed");
    expect_drafted("zone by customer.zone (several rows match)");
    load(1);
    expect_rows("SELECT id, zone, lost, perk FROM DimCustomer WHERE CustomerKey > 0", "1 | a | 7 | tea");
}

CASE(passwords_and_binary_data_are_left_out_in_a_safe_comment)
{
    source_sql("CREATE TABLE login (id INTEGER PRIMARY KEY, PasswordHash TEXT, nick TEXT);"
               "CREATE TABLE customer (id INTEGER PRIMARY KEY, \"pwd --> <x> --\" TEXT, \"photo\xef\xbf\xbf\n-\" BLOB,"
               "  passport TEXT, secretary TEXT, password_changed DATE, login_id INTEGER REFERENCES login);"
               "INSERT INTO login VALUES (1, 'hunter2', 'an');"
               "INSERT INTO customer VALUES (1, 'hunter2', x'00', 'N1', 'Bo', '2024-01-01', 1)");
    make_sales_of("customer");
    source_sql("ALTER TABLE sale ADD api_key TEXT");
    run_draft(FROM_SOURCE "sale");
    expect_drafted("<!-- Left out: pwd - -> <x> - - (looks like a password), photo\\uffff\\n- (binary data), "
                   "login.PasswordHash (looks like a password). -->");
    expect_drafted("<!-- Left out: api_key (looks like a password). -->");
    expect_rows("SELECT * FROM DimCustomer WHERE CustomerKey > 0",
                "1 | 1 | N1 | Bo | 2024-01-01 | 1 | an | 1900-01-01 | NULL | 0 | 1");
}

CASE(passwords_are_left_out_of_files)
{
    write_file("in/users.csv", "id,Password,passengers\n1,hunter2,3\n");
    write_file("in/vault.csv", "secret\nhunter2\n");
    starload(0, "init -o job.xml --files in");
    expect_message("vault.csv has no columns but passwords");
    expect_drafted("<!-- Left out: Password (looks like a password). -->");
    load(1);
    expect_rows("SELECT * FROM users", "1 | 3");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
