/* Type 1 dimensions: one row for each business key. */
#include "tests/support/star.h"

#define CITIES "SELECT id, city FROM Customer"
#define KEYS "SELECT id, CustomerKey FROM Customer"

CASE(a_changed_value_is_overwritten_under_the_same_key)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\nbob,York\ncat,\ndan,Bath\n");
    expect_rows("SELECT CustomerKey FROM Customer", "1\n2\n3\n4");
    const char *keys = rows_of(KEYS);
    snapshot(2, "abe,Ely\nann,\nbob,York\ncat,Hull\n");
    expect_step("Customer", "read=4 inserted=1 updated=2 expired=0 deleted=0");
    expect_rows(CITIES, "abe | Ely\n"
                        "ann | NULL\n"
                        "bob | York\n"
                        "cat | Hull\n"
                        "dan | Bath\n");
    expect_rows(KEYS, text("%s\nabe | 5", keys));
    verify();
}

CASE(run_id_is_the_run_that_last_changed_the_row)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,Leeds\nbob,\n");
    const char *first = reported_run();
    snapshot(2, "ann,Hull\nbob,\n");
    expect_rows("SELECT id, RunId FROM Customer", text("ann | %s\nbob | %s", reported_run(), first));
}

CASE(keys_compare_by_type_and_as_a_whole)
{
    write_job("<dimension name='D' scd='1' surrogate='Number'><files path='d.csv'/>"
              "<key name='a'/><key name='b'/><key name='n' type='integer'/></dimension>");
    write_file("d.csv", "a,b,n\nx,yz,1\nxy,z,1\nX,yz,1\n007,z,1\n7,z,1\n7,z,01\n");
    load(1);
    load(2);
    expect_step("D", "inserted=0 updated=0");
    expect_rows("SELECT Number FROM D", "1\n2\n3\n4\n5");
}

CASE(a_fixed_column_keeps_its_first_value_even_null)
{
    write_job(CUSTOMER("scd='1'", "<column name='born' from='city' history='fixed'/>"));
    snapshot(1, "ann,Leeds\nbob,\n");
    snapshot(2, "ann,Hull\nbob,York\n");
    expect_rows("SELECT id, city, born FROM Customer", "ann | Hull | Leeds\n"
                                                       "bob | York | NULL\n");
    load(3);
    expect_step("Customer", "updated=0");
}

CASE(a_lost_member_is_flagged_and_may_return)
{
    write_job(CUSTOMER("scd='1' missing='close'", ""));
    snapshot(1, "ann,Leeds\nbob,York\n");
    const char *keys = rows_of(KEYS);
    snapshot(2, "bob,York\n");
    expect_rows("SELECT id, city, IsDeleted FROM Customer", "ann | Leeds | 1\n"
                                                            "bob | York  | 0\n");
    const char *flagged = rows_of("SELECT * FROM Customer");
    load(3);
    expect_rows("SELECT * FROM Customer", flagged);

    snapshot(4, "ann,Leeds\nbob,York\n");
    expect_rows("SELECT id FROM Customer WHERE NOT IsDeleted", "ann\nbob");
    expect_rows(KEYS, keys);
    verify();
}

CASE(the_guard_protects_type_1_too)
{
    write_job(CUSTOMER("scd='1' missing='close'", ""));
    snapshot(1, "ann,Leeds\nbob,York\ncat,Hull\n");
    customers("ann,Leeds\n");
    load_fails(2, "max-missing");
    expect_rows("SELECT id FROM Customer WHERE IsDeleted", "");
}

CASE(a_late_member_is_not_lost_and_takes_its_first_real_values)
{
    write_job(CUSTOMER("scd='1' missing='close'", "<column name='born' from='city' history='fixed'/>") SALES("", ""));
    sales(1, "1,2024-01-01,zoe\n");
    snapshot(1, "ann,Leeds\n");
    expect_step("Sales", "late=1");
    load(2);
    expect_rows("SELECT id FROM Customer WHERE IsDeleted", "");
    const char *keys = rows_of(KEYS);

    snapshot(3, "ann,Leeds\nzoe,Ely\n");
    expect_step("Customer", "inserted=0 updated=1");
    expect_rows("SELECT city, born FROM Customer WHERE id = 'zoe'", "Ely | Ely");
    expect_rows(KEYS, keys);
    verify();
}

CASE(a_junk_dimension_is_filled_by_its_lookups)
{
    write_job("<dimension name='Flags' scd='1'><key name='gift' type='boolean'/>"
              "<key name='channel' default='shop'/></dimension>"
              "<fact name='Sales'><files path='sales*.csv'/><key name='sale'/>"
              "<lookup name='FlagsKey' dimension='Flags' from='wrapped, via'/></fact>");
    write_file("sales1.csv", "sale,wrapped,via\n1,yes,web\n2,1,web\n3,no,\n4,,web\n");
    load(1);
    write_file("sales2.csv", "sale,wrapped,via\n5,n,shop\n6,n,web\n");
    load(2);
    expect_rows("SELECT sale, gift, channel FROM Sales s JOIN Flags f ON f.FlagsKey = s.FlagsKey", "1 | 1    | web\n"
                                                                                                   "2 | 1    | web\n"
                                                                                                   "3 | 0    | shop\n"
                                                                                                   "4 | NULL | NULL\n"
                                                                                                   "5 | 0    | shop\n"
                                                                                                   "6 | 0    | web\n");
    expect_rows("SELECT FlagsKey FROM Flags", "-1\n1\n2\n3");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
