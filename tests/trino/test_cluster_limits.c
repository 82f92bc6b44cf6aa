/* What Iceberg cannot do, or keeps for ever unless told. */
#include "tests/support/server.h"
#include "tests/support/star.h"

#define PRICES(type)                                                                                                   \
    "<table name='T' mode='merge'><files path='a.csv'/><key name='id'/><column name='price' type='" type "'/></table>"

CASE(more_digits_after_a_decimals_point_take_a_migration)
{
    write_job(PRICES("decimal(5,1)"));
    write_file("a.csv", "id,price\nann,1.5\n");
    load(1);
    write_job(PRICES("decimal(9,2)"));
    write_file("a.csv", "id,price\nann,1.25\n");
    load_fails(2, "price | --migrate");
    expect_rows("SELECT id, price FROM T", "ann | 1.5");
    load_with(2, "--migrate");
    expect_rows("SELECT id, price FROM T", "ann | 1.25");
}

CASE(a_stage_keeps_no_snapshot_of_an_earlier_night_and_may_change_its_types)
{
    const char *snapshots = text("SELECT count(*) FROM %s_staging.\"s$snapshots\"", case_id());
    write_job("<stage name='S'><files path='a.csv'/></stage>");
    write_file("a.csv", "id,zip\nann,1\n");
    load(1);
    const char *at_first = value_of(snapshots);
    write_file("a.csv", "id,zip\nann,LS1\n");
    load(2);
    expect_rows(snapshots, at_first);
    expect_rows(text("SELECT id, zip FROM %s_staging.s", case_id()), "ann | LS1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
