#include "tests/support/interrupted.h"

#define KEYED_VERSIONS "SELECT CustomerKey, id, city, StartDate, EndDate FROM Customer"
#define KEYED_SALES "SELECT sale, CustomerKey FROM Sales"

void load_first_night(void)
{
    sales(1, "1,2024-01-01,ann\n2,2024-01-05,ann\n");
    snapshot(1, "ann,Leeds\n");
    customers("ann,Hull\nbob,York\n");
}

void expect_first_night(void)
{
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | NULL");
    expect_rows(KEYED_SALES, "1 | 1\n2 | 1");
}

void expect_second_night(void)
{
    expect_rows(KEYED_VERSIONS, "1 | ann | Leeds | 2024-01-01 | 2024-01-02\n"
                                "2 | ann | Hull  | 2024-01-02 | NULL\n"
                                "3 | bob | York  | 2024-01-02 | NULL\n");
    expect_rows(KEYED_SALES, "1 | 1\n2 | 2");
}
