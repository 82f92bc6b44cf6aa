/* `dim show`, `dim history` and `dim late`. */
#include "tests/support/star.h"

static void three_nights(const char *attributes)
{
    write_job(text(CUSTOMER("%s", "") SALES("", ""), attributes));
    snapshot(1, "ann,Leeds\nbob,York\ncy,Bath\n");
    snapshot(2, "ann,Hull\nbob,York\ncy,Bath\n");
    snapshot(3, "ann,Hull\ncy,Bath\n");
}

CASE(show_gives_the_members_at_a_time)
{
    three_nights("scd='2' missing='close' open-end='9999-12-31'");
    starload(0, "dim show job.xml Customer --json --as-of '2024-01-01 23:59'");
    expect_printed_rows("id, city", "ann | Leeds\nbob | York\ncy | Bath");
    starload(0, "dim show job.xml customer --json --as-of 2024-01-02");
    expect_printed_rows("id, city", "ann | Hull\nbob | York\ncy | Bath");
    starload(0, "dim show job.xml Customer --json");
    expect_printed_rows("id, city", "ann | Hull\ncy | Bath");
    starload(0, "dim show job.xml Customer --json --as-of 2023-01-01");
    expect_printed_rows("id, city", "");
}

CASE(show_of_type_1_leaves_out_the_deleted_and_says_that_it_has_no_past)
{
    three_nights("scd='1' missing='close'");
    starload(0, "dim show job.xml Customer --json --as-of 2024-01-01");
    expect_printed_rows("id, city", "ann | Hull\ncy | Bath");
    expect_message("keeps no history");
}

CASE(history_marks_what_changed)
{
    write_job("<dimension name='Shop' scd='2'><files path='shops.csv'/><key name='land'/><key name='n' type='integer'/>"
              "<column name='city'/><column name='size' type='decimal(5,1)'/></dimension>");
    const char *const nights[] = {"it's,7,Leeds,1\nit's,8,York,1\n", "it's,7,Hull,1.0\n", "it's,7,,2\n"};
    for (int night = 0; night < 3; night++) {
        write_file("shops.csv", text("land,n,city,size\n%s", nights[night]));
        load(night + 1);
    }
    starload(0, "dim history job.xml Shop \"it's\" 007 --json");
    expect_printed_rows("city, StartDate, changed",
                        "Leeds | 2024-01-01 | ''\nHull | 2024-01-02 | city\nNULL | 2024-01-03 | city, size");
    starload(2, "dim history job.xml Shop 7");
    expect_message("land, n");
    starload(2, "dim history job.xml Shop x seven");
    expect_message("seven | integer");
    starload(1, "dim history job.xml Shop x 7");
    expect_message("no member | x, 7");
}

CASE(late_counts_each_waiting_fact_once)
{
    for (int scd = 1; scd <= 2; scd++) {
        write_job(text("<dimension name='D%d' scd='%d'><files path='customers.csv'/><key name='id'/></dimension>"
                       "<fact name='F%d' at='sold'><files path='sales.csv'/><key name='sale'/>"
                       "<column name='sold' type='date'/><lookup name='Buyer' dimension='D%d' from='buyer'/>"
                       "<lookup name='Payer' dimension='D%d' from='payer'/></fact>",
                       scd, scd, scd, scd, scd));
        write_file("sales.csv",
                   "sale,sold,buyer,payer\n1,2024-01-01,bob,bob\n2,2024-01-01,ann,bob\n3,2024-01-01,cy,\n");
        snapshot(1, "ann,Leeds\n");
        starload(0, text("dim late job.xml D%d --json", scd));
        expect_printed_rows("id, facts", "bob | 2\ncy | 1");
        snapshot(2, "ann,Leeds\nbob,York\n");
        starload(0, text("dim late job.xml D%d --json", scd));
        expect_printed_rows("id, facts", "cy | 1");
    }
}

CASE(they_name_a_step_that_is_no_dimension_or_is_not_loaded)
{
    write_job(CUSTOMER("scd='2'", "") SALES("", "") "<calendar name='Day' from='2024-01-01' to='2024-01-02'/>");
    load_with(1, "Day");
    starload(2, "dim show job.xml Sales");
    expect_message("Sales is not a dimension");
    starload(2, "dim late job.xml Costumer");
    expect_message("Customer");
    starload(1, "dim show job.xml Customer");
    expect_message("not been loaded");
}

CASE(wide_characters_align_and_csv_holds_no_formula)
{
    write_job(CUSTOMER("scd='1'", ""));
    snapshot(1, "ann,東京\nbob,=1+1\n");
    starload(0, "query job.xml 'SELECT city, id FROM Customer ORDER BY id'");
    expect_output("city  id\n東京  ann\n=1+1  bob");
    starload(0, "dim show job.xml Customer --csv");
    expect_output("bob,'=1+1");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
