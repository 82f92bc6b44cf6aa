/* Blank keys, the count of unknown members, and rows with two roles. */
#include "tests/support/feed.h"

#define TRANSFERS(payer)                                                                                               \
    "<fact name='Transfers' at='sent' max-rejects='1'><files path='transfers.csv'/><key name='n' type='integer'/>"     \
    "<column name='sent' type='date'/><lookup name='PayerKey' dimension='Customer' from='payer' " payer "/>"           \
    "<lookup name='PayeeKey' dimension='Customer' from='payee'/></fact>"

CASE(a_blank_key_is_the_unknown_member_and_is_counted_whenever_it_is_read)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", ""));
    sales(1, "1,2024-01-01,\"\"\n2,2024-01-01,\"  \"\n3,2024-01-01,\n4,2024-01-01,ann\n");
    snapshot(1, "ann,Leeds\n");
    expect_step("Sales", "unknown=3 late=0");
    expect_rows("SELECT sale, CustomerKey FROM Sales", "1 | -1\n2 | -1\n3 | -1\n4 | 1");
    load_with(2, "--full");
    expect_step("Sales", "unknown=3 updated=0");
}

CASE(a_blank_key_finds_a_member_that_was_delivered_with_it)
{
    write_job(CUSTOMER("scd='1'", "") SALES("", ""));
    sales(1, "1,2024-01-01,\" \"\n");
    snapshot(1, "\"\",None\n");
    expect_step("Sales", "unknown=0");
    expect_rows(SOLD_TO, "1 | '' | None");
}

CASE(a_junk_dimension_keeps_blanks_but_one_blank_part_makes_another_key_unknown)
{
    write_job(
        "<dimension name='Flags' scd='1'><key name='a'/><key name='b'/></dimension>"
        "<dimension name='Pair' scd='1'><files path='pairs.csv'/><key name='a' trim='false'/><key "
        "name='b'/></dimension>"
        "<fact name='Uses'><files path='uses.csv'/><key name='n' type='integer'/>"
        "<lookup name='FlagsKey' dimension='Flags'/><lookup name='PairKey' dimension='Pair' late='reject'/></fact>");
    write_file("pairs.csv", "a,b\nx,y\n");
    write_file("uses.csv", "n,a,b\n1,\"  \",y\n");
    load(1);
    expect_rows("SELECT a, b, PairKey FROM Uses JOIN Flags USING (FlagsKey)", "'' | y | -1");
}

CASE(a_kept_null_is_not_counted_as_unknown)
{
    write_job("<dimension name='Town' scd='1'><key name='town'/></dimension>" CUSTOMER_FEED(
        "scd='2'", "nulls='keep'", "<lookup name='TownKey' dimension='Town'/>"));
    events_with(1, ",town",
                "ann,Leeds,2024-01-01,I,a\nann,Hull,2024-01-02,U,\nbob,York,2024-01-01,I,\nbob,,2024-01-02,D,\n");
    load(9);
    expect_step("Customer", "unknown=1");
}

CASE(a_row_is_rejected_whole_though_another_role_adds_its_member)
{
    write_job(CUSTOMER("scd='2'", "") TRANSFERS("late='reject'"));
    write_file("transfers.csv", "n,sent,payer,payee\n1,2024-01-01,zed,yan\n2,2024-01-01,ann,zed\n");
    snapshot(1, "ann,Leeds\n");
    expect_step("Transfers", "inserted=1 rejected=1 late=1");
    expect_rows("SELECT n, PayerKey, PayeeKey FROM Transfers", "2 | 1 | 2");
}

CASE(a_fact_counts_once_however_often_a_step_moves_it)
{
    write_job("<dimension name='Customer' scd='2'><files path='2*.csv' as-of='%Y-%m-%d.csv'/><key name='id'/>"
              "<column name='city'/><column name='name' history='overwrite'/></dimension>" TRANSFERS(""));
    write_file("transfers.csv", "n,sent,payer,payee\n1,2024-01-09,ann,bob\n2,2024-01-09,cat,cat\n");
    write_file("2024-01-01.csv", "id,city,name\nann,Leeds,Ann\nbob,York,Bob\ncat,Ely,Cat\n");
    load(9);
    write_file("2024-01-02.csv", "id,city,name\nann,Hull,Ann\nbob,Bath,Rob\n");
    write_file("2024-01-03.csv", "id,city,name\nann,Rye,Ann\ncat,Rye,Cat\n");
    load(9);
    expect_step("Customer", "repointed=2");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
