/* The warehouse of tests/format-2/ opens whole: its tables, its state and its past. */
#include "tests/support/format_1.h"
#include "warehouse/writes/sides.h"

#define FOLDER "tests/format-2"

CASE(it_has_every_kind_of_side_table)
{
    restore_dump(FOLDER);
    expect_rows("SELECT count(DISTINCT rtrim(name, '0123456789')) FROM sqlite_master"
                " WHERE type = 'table' AND name GLOB 'starload_*_[0-9]*' AND name NOT GLOB 'starload_past_*'",
                text("%d", SIDE_COUNT));
}

CASE(it_can_be_read_and_nothing_in_it_is_loaded_twice)
{
    restore_dump(FOLDER);
    starload(0, "verify job.xml");
    expect_output("ByCity: stale | No faults");
    starload(0, "rejects job.xml");
    expect_output("Sales | nothing was sold");
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("as_of", "2024-01-01\n2024-01-02\n2024-01-03\n2024-01-05");
    load(6);
    const char *const with_ledger[] = {"Customer", "Account", "Visits", "Notes"};
    for (size_t i = 0; i < G_N_ELEMENTS(with_ledger); i++)
        expect_step(with_ledger[i], "read=0");
    expect_step("Sales", "read=1 inserted=0 updated=0 rejected=0");
    expect_step("Clerk", "read=1 inserted=0 expired=0");
    expect_rows("SELECT code, label, OldLabel FROM Product",
                "bell | Brass bell | Steel bell\npump | Pump | NULL\nhorn | (none) | NULL");
    expect_rows("SELECT city, sales, revenue FROM ByCity",
                "NULL | 1 | 5.05\nLeeds | 1 | 11.11\nHull | 1 | 20.20\nYork | 1 | 30.30\nOtley | 1 | -50.50");
    verify();
}

/* Each change comes out right only if some of the stored state is understood. */
CASE(it_goes_on_loading)
{
    restore_dump(FOLDER);
    write_file("in/customers_2024-01-06.csv", "id,city,name,phone,joined,grade\nann,Hull,Annie,9,2024-01-01,B\n"
                                              "bob,York,Bob,2,2024-01-02,B\ncy,Diss,Cy,5,2024-01-01,C\n"
                                              "zed,Ely,Zed,4,2024-01-03,A\n");
    write_file("in/accounts_3.csv",
               "account,tier,id,stamp,seq,op,ends\naaaaaaaa-0000-0000-0000-000000000001,,bob,2024-01-04,4,U,\n");
    load(6);
    verify();
    expect_rows("SELECT CustomerKey, CustomerId, id, city, OldCity, name, phone, grade, StartDate, EndDate"
                " FROM Customer WHERE CustomerKey > 0",
                "7  | 7  | ann | Ripon | NULL  | Annie | 1 | A    | 1900-01-01 | 2023-06-01\n"
                "8  | 7  | ann | Ripon | NULL  | Annie | 1 | A    | 2023-06-01 | 2023-09-01\n"
                "9  | 7  | ann | Leeds | Ripon | Annie | 1 | A    | 2023-09-01 | 2024-01-03\n"
                "14 | 7  | ann | Hull  | Leeds | Annie | 9 | B    | 2024-01-03 | 9999-12-31\n"
                "10 | 10 | bob | York  | NULL  | Bob   | 2 | B    | 1900-01-01 | 2024-01-02\n"
                "16 | 10 | bob | Otley | York  | Bob   | 2 | B    | 2024-01-02 | 2024-01-03\n"
                "17 | 10 | bob | York  | Otley | Bob   | 2 | B    | 2024-01-03 | 9999-12-31\n"
                "11 | 11 | cy  | NULL  | NULL  | NULL  | 5 | C    | 1900-01-01 | 2024-01-03\n"
                "15 | 11 | cy  | NULL  | NULL  | NULL  | 5 | C    | 2024-01-03 | 9999-12-31\n"
                "12 | 12 | yan | Bath  | NULL  | Yan   | 3 | NULL | 1900-01-01 | 2024-01-05\n"
                "13 | 13 | zed | Ely   | NULL  | Zed   | 4 | A    | 1900-01-01 | 9999-12-31\n");
    expect_rows("SELECT substr(account, 1, 1), tier, CustomerKey, StartDate, EndDate FROM Account",
                "a | gold   | 7  | 1900-01-01 | 2023-06-01\n"
                "a | gold   | 8  | 2023-06-01 | 2023-09-01\n"
                "a | gold   | 9  | 2023-09-01 | 2024-01-03\n"
                "a | gold   | 14 | 2024-01-03 | 2024-01-04\n"
                "a | gold   | 17 | 2024-01-04 | 2024-01-05\n"
                "a | silver | 17 | 2024-01-05 | NULL\n"
                "b | tin    | 10 | 1900-01-01 | 2024-01-02\n"
                "b | tin    | 16 | 2024-01-02 | 2024-01-03\n"
                "b | tin    | 17 | 2024-01-03 | 2024-02-01\n");
    expect_rows(
        "SELECT sale, CustomerKey, PayerId, amount FROM Sales",
        "1 | -1 | NULL | 5.05\n2 | 9 | 7 | 11.11\n3 | 17 | 13 | 20.20\n4 | 17 | 12 | 30.30\n6 | 16 | 7 | -50.50");
    expect_rows("SELECT city, sales, revenue FROM ByCity",
                "NULL | 1 | 5.05\nLeeds | 1 | 11.11\nYork | 2 | 50.50\nOtley | 1 | -50.50");
    expect_rows("SELECT depot, code, units FROM Stock", "north | bell | 5\nsouth | bell | 1");
    expect_rows("SELECT sale FROM Large", "3\n4");
}

CASE(its_past_can_be_read_and_brought_back)
{
    restore_dump(FOLDER);
    expect_rows_at(1, "SELECT id, city, name FROM Customer WHERE IsCurrent AND NOT IsLateArriving",
                   "ann | Leeds | Ann\nbob | York | Bob\ncy | NULL | NULL");
    expect_rows_at(7, "SELECT page FROM Visits", "home\ncart\nwrong");
    expect_rows("SELECT page FROM Visits", "home\ncart");
    starload(0, "undo job.xml");
    expect_rows("SELECT id, city, name, phone FROM CustomerNow WHERE NOT IsLateArriving AND IsCurrent",
                "ann | Hull | Anne | 1\nbob | York | Bob | 2\ncy | NULL | NULL | 5\nyan | Bath | Yan | 3");
    expect_rows("SELECT sale, amount FROM Sales", "1 | 5.05\n2 | 10.10\n3 | 20.20\n4 | 30.30");
    verify();
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
