/* Features together. Each drawn job is loaded in several forms, and each must give the model's tables and the same
 * counts, and pass `verify`. With STARLOAD_WAREHOUSE, DuckDB or PostgreSQL is one more form.
 * A failure names its seed, and leaves its files behind. */
#include "tests/jobs/gates.h"
#include "tests/jobs/past.h"
#include "tests/jobs/runs.h"
#include "tests/jobs/seeds.h"
#include "tests/support/by_hand.h"
#include "tests/support/harness.h"
#include "tests/support/parquet.h"

#include <stdio.h>

typedef enum { PLAINLY, AND_BACK_AGAIN, AFTER_BAD_NIGHTS, AFTER_GATES, JOURNEYS } Journey;

typedef struct {
    const char *name, *shortcuts;
    Form form;
    bool is_on_server;
    Journey journey;
} Variant;

/* The first is checked after every night, and gives the counts for the others. Going back is slow, and is left
 * to every other seed. JOURNEYS stands for each in turn, and for each form of the sources. */
static const Variant VARIANTS[] = {
    {"SQLite, shortcuts on", "on", {0}, false, PLAINLY},
    {"SQLite, shortcuts off", "off", {.keep = "1 run"}, false, PLAINLY},
    {"a <cleanse> that does nothing", "on", {.has_idle_cleanse = true, .keep = "0 runs"}, false, PLAINLY},
    {"more files and runs", "on", {.splits_files = true}, false, PLAINLY},
    {"each step run alone", "on", {.runs_steps_alone = true}, false, PLAINLY},
    {"every run undone and brought back", NULL, {0}, false, AND_BACK_AGAIN},
    {"a bad night undone before each", NULL, {0}, false, AFTER_BAD_NIGHTS},
    {"a bad night stopped by a gate before each", NULL, {0}, false, AFTER_GATES},
    {"two sources, <present> or computed values", NULL, {0}, false, JOURNEYS},
    {"the server", NULL, {0}, true, PLAINLY},
};

typedef struct {
    guint32 seed;
    const Draw *draw;
    char *counts[MOST_NIGHTS];
} Trial;

static void add_constraints(const Draw *draw, bool is_on_server)
{
    const StepDraw *customer = &draw->steps[CUSTOMER];
    const char *is_open = text("%s %s", own_columns(customer).end,
                               customer->has_open_end ? text("= '%s'", spell_time(OPEN_END, "%F %T")) : "IS NULL");
    if (customer->kind == TYPE_2)
        by_hand(text("CREATE UNIQUE INDEX one_current ON Customer (id) WHERE %s",
                     customer->has_current_flag ? "IsCurrent" : is_open));
    if (is_on_server)
        by_hand("ALTER TABLE Sales ADD FOREIGN KEY (buyerKey) REFERENCES Customer, ADD FOREIGN KEY (payeeKey) "
                "REFERENCES Customer, "
                "ADD FOREIGN KEY (DayKey) REFERENCES Days; ALTER TABLE Customer ADD FOREIGN KEY (areaKey) REFERENCES "
                "Region");
}

static void fail_first(const Draw *draw, int number, Form form)
{
    Form failing = form;
    failing.fails = true;
    write_drawn_job(draw, number, failing);
    run_night(1, &draw->nights[number], "job.xml");
    expect_step(STEP_NAME[draw->nights[number].failing_step], "status=failed");
    write_drawn_job(draw, number, form);
}

static void run_as_two_jobs(const Draw *draw, int number, Form form)
{
    Form apart = form;
    apart.leaves_dimensions = true;
    write_drawn_job(draw, number, apart);
    run_night(0, &draw->nights[number], "dimensions.xml");
    run_night(0, &draw->nights[number], "job.xml");
    write_drawn_job(draw, number, form);
}

static void expect_rejected(const Model *model, StepId id)
{
    if (!model->steps[id].rereads_in_part)
        expect_step(STEP_NAME[id], text("rejected=%d", model->steps[id].rejected));
}

/* A stage is asked for only where last night's has the same as-of. */
static void run_steps_alone(const Draw *draw, const Model *model)
{
    const Night *night = &draw->nights[model->night];
    const bool is_correction = model->night > 0 && night[-1].time == night->time;
    run_night(0, night, "job.xml Days");
    for (StepId id = 0; id < STEPS; id++) {
        const char *stage =
            is_correction && night->steps[id].phase.source == SQL ? source_name(draw, id, model->night) : "";
        const char *arguments = text("job.xml %s %s", STEP_NAME[id], stage);
        if (night->edited_step == id) {
            run_after_an_edit(night, arguments, STEP_NAME[id]);
        } else {
            run_night(0, night, arguments);
            expect_rejected(model, id);
        }
    }
    if (night->has_aggregate)
        run_night(0, night, "job.xml ByCity ByArea");
}

static void play_night(Trial *trial, const Variant *variant, const Model *model)
{
    const Draw *draw = model->draw;
    const Form form = variant->form;
    const Night *night = &draw->nights[model->night];
    /* Which rows are late depends on the order of runs. */
    const bool has_two_runs = form.splits_files && !draw->steps[SALES].rejects_late;
    write_drawn_job(draw, model->night, form);
    write_sources(draw, model->night, form, has_two_runs ? FIRST_HALF : WHOLE_NIGHT);
    if (variant->journey == AFTER_BAD_NIGHTS)
        undo_a_bad_night(draw, model->night, form);
    if (variant->journey == AFTER_GATES) {
        stop_a_bad_night(draw, model->night, form);
        compare_guards(draw, model->night, form);
    }
    if (form.runs_steps_alone) {
        run_steps_alone(draw, model);
        return;
    }
    if (night->edited_step != STEPS)
        run_after_an_edit(night, "job.xml", STEP_NAME[night->edited_step]);
    if (night->edited_step != STEPS && !has_two_runs)
        return;
    if (has_two_runs) {
        if (night->failing_step != STEPS && night->edited_step == STEPS)
            fail_first(draw, model->night, form);
        if (night->has_include)
            run_as_two_jobs(draw, model->night, form);
        else
            run_night(0, night, "job.xml");
        write_sources(draw, model->night, form, SECOND_HALF);
    }
    const char *foreseen = night->has_dry_run ? run_night(0, night, "job.xml --dry-run") : NULL;
    const char *counts = run_night(0, night, "job.xml");
    if (foreseen)
        expect_counts(counts, foreseen, "the dry run");
    for (StepId id = 0; id < STEPS && !has_two_runs && !form.lists_keys; id++)
        expect_rejected(model, id);
    if (variant->name == VARIANTS->name)
        trial->counts[model->night] = g_strdup(counts);
    else if (!form.splits_files && !form.lists_keys && !form.spreads_rows && draw == trial->draw)
        expect_counts(counts, trial->counts[model->night], VARIANTS->name);
}

/* The server takes the settings in turns. */
static Variant in_turn(Variant variant, guint32 seed)
{
    enum { FORMS = 5 };
    const guint32 form = (seed + variant.is_on_server) % FORMS;
    if (variant.is_on_server || variant.journey == JOURNEYS) {
        variant.journey = (Journey)(seed / 2 % JOURNEYS);
        variant.form = (Form){.has_idle_cleanse = variant.is_on_server && seed % 3 == 0,
                              .runs_steps_alone = variant.is_on_server && seed % 7 == 0 && variant.journey == PLAINLY,
                              .spreads_rows = form == 1 || form == 4,
                              .lists_keys = form == 2 || form == 4,
                              .computes = form == 3 || form == 4};
    }
    if (variant.journey == AND_BACK_AGAIN)
        variant.form.keep = "1 day";
    return variant;
}

static void play(Trial *trial, Variant chosen, const char *server)
{
    const Variant *variant = &chosen;
    /* An adopted table has no past. */
    g_autofree Draw *unadopted = g_memdup2(trial->draw, sizeof(Draw));
    unadopted->steps[STOCK].is_adopted = false;
    const Draw *draw = variant->journey != PLAINLY && trial->draw->steps[STOCK].is_adopted ? unadopted : trial->draw;
    const Copy *copies[MOST_NIGHTS];
    case_begin_again();
    g_setenv("STARLOAD_SHORTCUTS", variant->shortcuts ? variant->shortcuts : trial->seed % 4 ? "on" : "off", TRUE);
    if (variant->is_on_server)
        g_setenv("STARLOAD_WAREHOUSE", server, TRUE);
    else
        g_unsetenv("STARLOAD_WAREHOUSE");
    case_note("STARLOAD_SEEDS=%u, with %s", trial->seed, variant->name);
    if (draw->steps[STOCK].is_adopted)
        by_hand(text("%s%s", is_on_server() ? text("CREATE SCHEMA %s; ", case_id()) : "",
                     adopted_table(&draw->steps[STOCK], STOCK)));
    Model *model = case_own(model_new(draw), g_free);
    for (int night = 0; night < draw->night_count; night++) {
        model_run_night(model);
        play_night(trial, variant, model);
        if (night == 0 && draw->has_constraints && warehouse_kind() != ON_DUCKDB)
            add_constraints(draw, is_on_server());
        if (variant->journey == AND_BACK_AGAIN)
            copies[night] = copy_take();
        if (variant->name == VARIANTS->name || night + 1 == draw->night_count) {
            expect_model(model);
            verify();
        }
    }
    if (variant->journey == AND_BACK_AGAIN)
        expect_past(copies, draw->night_count);
    drop_case_schemas();
}

CASE(every_form_of_a_drawn_job_gives_the_tables_of_the_model)
{
    skip_on_trino();
    g_autofree char *server = g_strdup(g_getenv("STARLOAD_WAREHOUSE"));
    const Seeds seeds = seeds_to_play(USUAL_SEEDS);
    for (guint32 seed = seeds.first; seed <= seeds.last; seed++) {
        g_autofree Draw *draw = draw_job(seed);
        Trial trial = {.seed = seed, .draw = draw};
        for (const Variant *variant = VARIANTS; variant < VARIANTS + G_N_ELEMENTS(VARIANTS); variant++)
            if (variant->is_on_server ? server != NULL : variant->journey != AND_BACK_AGAIN || seed % 2 == 1)
                play(&trial, in_turn(*variant, seed), server);
        for (int night = 0; night < MOST_NIGHTS; night++)
            g_free(trial.counts[night]);
    }
    printf("played %u jobs\n", seeds.last - seeds.first + 1);
}

int main(int argc, char **argv)
{
    prepare_for_parquet(argv);
    return cases_run(argc, argv);
}
