#include "tests/support/star.h"

void customers(const char *rows)
{
    write_file("customers.csv", text("id,city\n%s", rows));
}

void snapshot(int day, const char *rows)
{
    customers(rows);
    load(day);
}

void sales(int number, const char *rows)
{
    write_file(text("sales%02d.csv", number), text("sale,sold,id\n%s", rows));
}
