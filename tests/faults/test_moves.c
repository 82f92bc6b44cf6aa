/* Faults at each call of a take-over, a renaming, each kind of migration, and a copy. */
#include "tests/faults/nights.h"
#include "tests/faults/points.h"
#include "tests/faults/upkeep.h"

#include <string.h>

#define RUN(step) "run edited.xml " step " --as-of 2024-01-03 --migrate --wait 60"

static struct {
    const char *pattern, *replacement;
} edit;

/* job.xml stays as it is, for `verify`. */
static void edit_the_job(void)
{
    load_two_nights();
    write_file("edited.xml", read_file("job.xml"));
    edit_file("edited.xml", edit.pattern, edit.replacement);
}

static void sweep(Upkeep upkeep)
{
    upkeep_sweep(upkeep, "kill");
    case_begin_again();
    upkeep_sweep(upkeep, upkeep_failure());
}

static void sweep_edit(const char *command, const char *pattern, const char *replacement)
{
    edit.pattern = pattern;
    edit.replacement = replacement;
    sweep((Upkeep){edit_the_job, command, false});
}

CASE(a_table_and_its_columns_are_renamed)
{
    sweep_edit(RUN("Items"), "(?s)name='Product'(.*?)name='colour'(.*)dimension='Product'(.*)Key.colour",
               "name='Items' was='Product'\\1name='shade' was='colour' from='colour'\\2dimension='Items'\\3Key.shade");
}

CASE(a_type_is_widened)
{
    sweep_edit(RUN("Sales"), "'sale' type='integer'(.*)'date'(.*?)'decimal\\(8,2\\)'",
               "'sale'\\1'timestamp'\\2'decimal(9,3)'");
}

CASE(values_become_text)
{
    sweep_edit(RUN("Offer"), " type='decimal\\(4,2\\)'", "");
}

CASE(type_1_becomes_type_2)
{
    sweep_edit(RUN("Offer"), "'Offer' scd='1'", "'Offer' scd='2'");
}

CASE(a_feed_of_type_1_becomes_type_2)
{
    sweep_edit(RUN("Shop"), "'Shop' scd='1'", "'Shop' scd='2'");
}

CASE(a_history_changes)
{
    sweep_edit(RUN("Product"), "<column name='colour'", "\\0 history='fixed'");
}

CASE(a_key_gains_a_part)
{
    sweep_edit(RUN("Product"), "(?s)(<key name='product'/><column name='colour')(.*)from='product'",
               "<key name='site' default='eu' optional='true'/>\\1\\2from='site, product'");
}

CASE(the_own_columns_change)
{
    sweep_edit(RUN("Customer"), "'Customer' scd='2'",
               "\\0 surrogate='Sk' start='Since' current='Now' open-end='9999-12-31'");
}

static void prepare_old_star(void)
{
    write_job(
        "<calendar name='Days' from='2024-01-01' to='2024-01-01'/>"
        "<dimension name='Customer' scd='2'><initial surrogate='sk' start='since' end='till' repair='true'>"
        "<files path='old.csv'/></initial><files path='events.csv'/><changes at='at'/><key name='id'/>"
        "<column name='city'/></dimension>"
        "<fact name='Sales' at='sold'><initial><files path='old_sales.csv'/></initial><files path='sales*.csv'/>"
        "<key name='sale'/><column name='sold' type='date'/><lookup name='CustomerKey' dimension='Customer'/></fact>");
    write_file_on(1, "old.csv", "sk,id,city,since,till\n4,a,Oslo,2024-01-01,\n5,a,Rome,2024-01-01,\n");
    write_file_on(1, "events.csv", "id,city,at\na,Lima,2024-01-02\n");
    write_file_on(1, "old_sales.csv", "sale,sold,CustomerKey\n1,2024-01-01,4\n2,2024-01-02,5\n3,2024-01-02,\n");
    load_with(1, "Days");
}

static void take_over_the_dimension(void)
{
    prepare_old_star();
    load_with(2, "Customer");
}

CASE(a_dimension_is_taken_over)
{
    sweep((Upkeep){prepare_old_star, "run job.xml Customer --as-of 2024-01-03 --wait 60", false});
}

CASE(a_fact_is_taken_over)
{
    sweep((Upkeep){take_over_the_dimension, "run job.xml Sales --as-of 2024-01-03 --wait 60", false});
}

/* original.xml has the two nights in a SQLite file. */
static void load_the_original(void)
{
    g_autofree char *server = g_strdup(g_getenv("STARLOAD_WAREHOUSE"));
    g_unsetenv("STARLOAD_WAREHOUSE");
    load_two_nights();
    rename_file("warehouse.db", "original.db");
    rename_file("job.xml", "original.xml");
    edit_file("original.xml", "warehouse\\.db", "original.db");
    if (server)
        g_setenv("STARLOAD_WAREHOUSE", server, TRUE);
}

static const char *start_anew(void)
{
    static const char *const endings[] = {"", ".wal", "-wal", "-shm", ".staging", ".staging-wal", ".staging-shm"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (file_exists(text("warehouse.db%s", endings[i])))
            remove_file(text("warehouse.db%s", endings[i]));
    case_renew_id();
    write_job("<calendar name='Other' from='2024-01-01' to='2024-01-01'/>");
    return text("copy original.xml %s --wait 60", copy_options());
}

static const char *copied(void)
{
    return text("%s\n%s\n%s\n%s", rows_of("SELECT id, name FROM starload_tables"), rows_of("SELECT * FROM Sales"),
                rows_of("SELECT * FROM starload_files"), rows_of("SELECT * FROM Prices"));
}

/* A copy that did not end has left none of the tables, or it could not be made again. */
static void sweep_copy(const char *action)
{
    const char *calls = fault_warehouse_calls();
    const bool kills = g_str_equal(action, "kill");
    finish(0, fault_start((Fault){.calls = calls}, start_anew()));
    const unsigned count = g_strv_length(fault_calls());
    const char *whole = copied();
    for (Points points = points_among(count, calls, action); points_next(&points);) {
        const char *command = start_anew();
        Process *first = fault_start(points.fault, command), *second = NULL;
        (kills ? fault_await_kill : process_wait)(first);
        process_wait(second = process_start_line(command));
        expect_that(second->status == 0 || strstr(second->err, "has a table Days already"));
        expect_that(kills || (first->status == 0) != (second->status == 0));
        expect_same_rows(copied(), whole);
    }
}

CASE(a_star_is_copied)
{
    skip_on_trino();
    fault_preload();
    load_the_original();
    sweep_copy("kill");
    sweep_copy(upkeep_failure());
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
