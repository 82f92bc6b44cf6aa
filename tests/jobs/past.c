#include "tests/jobs/past.h"

#include "tests/support/harness.h"

#include <string.h>

enum { MOST_TABLES = 40, MOST_UNDOS = 8 * MOST_NIGHTS, FAR_AHEAD = 1000 };

typedef struct {
    const char *name;
    const char *columns; /* but the run's */
    const char *rows, *whole_rows;
} TableCopy;

struct Copy {
    int run;
    TableCopy tables[MOST_TABLES];
    int count, loaded_count; /* the job's own come first */
};

static int latest_run(void)
{
    return (int)g_ascii_strtoll(value_of("SELECT coalesce(max(run), 0) FROM starload_runs"), NULL, 0);
}

static char **lines_of(const char *rows)
{
    return case_own(g_strsplit(rows, "\n", -1), (GDestroyNotify)g_strfreev);
}

static char **side_tables(void)
{
    const char *names =
        warehouse_kind() == ON_SQLITE
            ? "sqlite_master"
            : text("(SELECT table_name AS name FROM information_schema.tables WHERE table_schema = '%s') t",
                   main_schema());
    return lines_of(
        rows_of(text("SELECT name FROM %s WHERE name LIKE 'starload_events%%' OR name LIKE 'starload_blanks%%' "
                     "OR name LIKE 'starload_overwritten%%' OR name LIKE 'starload_sightings%%'",
                     names)));
}

static void copy_table(Copy *copy, const char *name, const char *columns)
{
    expect_that(copy->count < MOST_TABLES);
    columns = columns ? columns : columns_of(name, "RunId, starload_run");
    copy->tables[copy->count++] = (TableCopy){name, columns, rows_of(text("SELECT %s FROM %s", columns, name)), NULL};
}

const Copy *copy_take(void)
{
    Copy *copy = case_own(g_new0(Copy, 1), g_free);
    copy->run = latest_run();
    for (char **name = lines_of(rows_of("SELECT name FROM starload_tables")); *name; name++) {
        copy_table(copy, *name, NULL);
        copy->tables[copy->loaded_count++].whole_rows = rows_of(text("SELECT * FROM %s", *name));
    }
    /* A run that changes nothing else may note a file's new name or stamp. */
    copy_table(copy, "starload_files", "DISTINCT table_id, file, hash");
    for (char **name = lines_of("starload_sources\nstarload_late\nstarload_snapshots"); *name; name++)
        copy_table(copy, *name, NULL);
    for (char **name = side_tables(); *name; name++)
        copy_table(copy, *name, NULL);
    return copy;
}

static const TableCopy *find_table(const Copy *copy, const char *name)
{
    for (const TableCopy *table = copy->tables; table < copy->tables + copy->count; table++)
        if (g_str_equal(table->name, name))
            return table;
    return NULL;
}

static void expect_copy(const Copy *copy, const Copy *last)
{
    case_note("As at the end of run %d:", copy->run);
    for (const TableCopy *table = last->tables; table < last->tables + last->count; table++) {
        const TableCopy *then = find_table(copy, table->name);
        expect_rows(text("SELECT %s FROM %s", then ? then->columns : "*", table->name), then ? then->rows : "");
    }
    verify();
}

/* What was there and what came is what is there and what went. */
static void expect_diff(const Copy *before, const Copy *after, const TableCopy *now)
{
    const TableCopy *then = find_table(before, now->name);
    if (then && !g_str_equal(then->columns, now->columns))
        return;
    const char *gained = then ? then->rows : "", *lost = now->rows;
    starload(0, text("diff job.xml %s --since %d --run %d --json", now->name, before->run, after->run));
    for (char **line = lines_of(printed_table()); *line; line++) {
        const char **side =
            g_str_has_prefix(*line, "insert") || g_str_has_prefix(*line, "update_post") ? &gained : &lost;
        *side = text("%s\n%s", *side, strchr(*line, '|') + 1);
    }
    expect_same_rows(gained, lost);
}

static void expect_travel(const Copy *const *copies, int count)
{
    const Copy *last = copies[count - 1];
    for (int i = 0; i < count; i++) {
        for (const TableCopy *table = last->tables; table < last->tables + last->loaded_count; table++) {
            const TableCopy *then = find_table(copies[i], table->name);
            expect_rows_at(copies[i]->run, text("SELECT * FROM %s", table->name), then ? then->whole_rows : "");
            if (then && i > 0)
                expect_diff(copies[(i - 1) / 2], copies[i], then);
        }
    }
}

/* The undo's number, or NULL if the run had changed nothing. */
static const char *undo(int run)
{
    Process *process = process_start_line(text("undo job.xml %d --cascade --json", run));
    process_wait(process);
    finish(strstr(process->err, "nothing to undo") ? 1 : 0, process);
    return process->status == 0 ? reported_run() : NULL;
}

void expect_past(const Copy *const *copies, int count)
{
    const Copy *last = copies[count - 1];
    const char *undos[MOST_UNDOS];
    int done = 0;
    expect_travel(copies, count);
    for (int night = count - 1, run = last->run; night >= 0; night--) {
        for (; run > (night ? copies[night - 1]->run : 0); run--)
            done += (undos[done] = undo(run)) != NULL;
        expect_copy(night ? copies[night - 1] : &(Copy){0}, last);
    }
    while (done-- > 0)
        starload(0, text("undo job.xml %s", undos[done]));
    expect_copy(last, last);
    expect_travel(copies, count);
}

/* Files are not renamed or edited a second time. */
static Draw *without_mishaps(const Draw *draw, int night)
{
    Draw *plain = case_own(g_memdup2(draw, sizeof *draw), g_free);
    plain->nights[night].edited_step = STEPS;
    for (StepId id = 0; id < STEPS; id++)
        plain->nights[night].steps[id].renames_files = false;
    return plain;
}

static void spoil(StepNight *step, bool adds_column)
{
    if (adds_column && step->extra == NOT_IN_JOB)
        step->extra = NAMED;
    for (Delivery *delivery = step->deliveries; delivery < step->deliveries + step->count; delivery++) {
        for (Row *row = delivery->rows; row < delivery->rows + delivery->count; row++) {
            row->key = row->key % KEYS + 1;
            row->mark += FAR_AHEAD;
        }
    }
}

void write_a_bad_night(const Draw *draw, int night, Form form)
{
    Draw *bad = without_mishaps(draw, night);
    for (StepId id = 0; id < STEPS; id++)
        spoil(&bad->nights[night].steps[id], (night + draw->night_count + (int)id) % 2 == 0);
    form.leaves_captures = true;
    write_drawn_job(bad, night, form);
    write_sources(bad, night, form, WHOLE_NIGHT);
}

void mend_the_night(const Draw *draw, int night, Form form)
{
    form.leaves_captures = true;
    write_drawn_job(draw, night, form);
    write_sources(without_mishaps(draw, night), night, form, WHOLE_NIGHT);
}

void undo_a_bad_night(const Draw *draw, int night, Form form)
{
    const int run = night ? latest_run() + 1 : 1;
    write_a_bad_night(draw, night, form);
    process_wait(process_start_line(
        text("run job.xml --force --as-of '%s'", spell_time(draw->nights[night].time + FAR_AHEAD, "%F %T"))));
    undo(run);
    mend_the_night(draw, night, form);
}
