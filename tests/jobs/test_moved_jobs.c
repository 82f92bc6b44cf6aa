/* Drawn jobs that are copied, renamed, migrated or taken over between two nights. The warehouses are SQLite,
 * STARLOAD_WAREHOUSE and, for a copy, STARLOAD_TEST_POSTGRES_URL. A failure names its seed. */
#include "tests/jobs/moves.h"
#include "tests/jobs/runs.h"
#include "tests/jobs/seeds.h"
#include "tests/support/by_hand.h"
#include "tests/support/harness.h"
#include "tests/support/parquet.h"

enum { MOST_PLACES = 3 };

typedef struct {
    guint32 seed;
    Draw draw;
    Move move;
    int turn;              /* the first night after the move */
    const char *from, *to; /* servers, or NULL */
    bool only_pretends;    /* it has the sources of the move, and stays */
} Journey;

/* Type 1 cannot gain versions at the very time of its first snapshot if it has a deleted member by then. */
static bool repeats_first_snapshot(const Draw *draw, int turn)
{
    for (int night = 0; night < turn; night++)
        if (!draw->nights[night].steps[CUSTOMER].phase.has_changes)
            return draw->nights[night].time == draw->nights[turn].time;
    return false;
}

static Journey plan(guint32 seed, Move move, const char *server)
{
    g_autofree Draw *draw = draw_job(seed);
    Journey journey = {seed, *draw, move, 1 + (int)(seed % (guint32)(draw->night_count - 1)), server, server, false};
    journey.draw.steps[STOCK].is_adopted &= !server;
    while (move == REMODELLED && journey.turn > 1 && repeats_first_snapshot(draw, journey.turn))
        journey.turn--;
    move_fit(&journey.draw, move, journey.turn);
    return journey;
}

static void move_on(const Journey *journey)
{
    if (journey->move == COPIED)
        move_copy_to(journey->to);
    if (journey->move == TAKEN_OVER)
        move_note_keys(&journey->draw);
    if (journey->move == TAKEN_OVER && !journey->only_pretends)
        move_export(&journey->draw);
}

static void play_night(const Journey *journey, int number)
{
    const Draw *draw = &journey->draw;
    const Night *night = &draw->nights[number];
    const bool migrates = journey->move == WIDENED ? number == journey->turn : journey->move == REMODELLED;
    /* A fact that has a buyer and no time is let go by --force. */
    const char *arguments = migrates ? "job.xml --migrate --force" : "job.xml";
    write_drawn_job(draw, number, (Form){0});
    if (!journey->only_pretends)
        move_edit_job(draw, journey->move, number, journey->turn);
    write_sources(draw, number, (Form){0}, WHOLE_NIGHT);
    if (night->edited_step != STEPS) {
        const bool has_old_name = journey->move == RENAMED && number < journey->turn;
        run_after_an_edit(night, arguments, (has_old_name ? OLD_STEP_NAME : STEP_NAME)[night->edited_step]);
        return;
    }
    const char *foreseen = number == journey->turn ? run_night(0, night, text("%s --dry-run", arguments)) : NULL;
    const char *counts = run_night(0, night, arguments);
    if (foreseen && !(journey->to && g_str_has_prefix(journey->to, "trino")))
        expect_counts(counts, foreseen, "the dry run");
}

/* Gives the model after the last night. */
static const Model *play(const Journey *journey)
{
    const Draw *draw = &journey->draw;
    case_begin_again();
    case_note("STARLOAD_SEEDS=%u, moved before night %d", journey->seed, journey->turn);
    g_setenv("STARLOAD_SHORTCUTS", journey->seed % 4 ? "on" : "off", TRUE);
    move_use_server(journey->from);
    if (draw->steps[STOCK].is_adopted)
        by_hand(adopted_table(&draw->steps[STOCK], STOCK));
    Model *model = case_own(model_new(draw), g_free);
    for (int night = 0; night < draw->night_count; night++) {
        if (night == journey->turn)
            move_on(journey);
        if (journey->move != TAKEN_OVER)
            model_run_night(model);
        play_night(journey, night);
        if (night == journey->turn || night + 1 == draw->night_count)
            verify();
    }
    return model;
}

static void for_each_seed(void (*trial)(guint32 seed, const char *server))
{
    g_autofree char *server = g_strdup(g_getenv("STARLOAD_WAREHOUSE"));
    const Seeds seeds = seeds_to_play(1);
    for (guint32 seed = seeds.first; seed <= seeds.last; seed++)
        trial(seed, server);
    move_use_server(server);
}

/* The seeds go through the pairs of places in turn. */
static void try_copy(guint32 seed, const char *server)
{
    const char *postgres = g_getenv("STARLOAD_TEST_POSTGRES_URL"), *places[MOST_PLACES] = {NULL, server, postgres};
    const guint32 count = !server ? 1 : postgres && !g_str_equal(postgres, server) ? MOST_PLACES : 2;
    Journey journey = plan(seed, COPIED, places[seed % count]);
    journey.to = places[seed / count % count];
    expect_model(play(&journey));
}

static void try_renaming(guint32 seed, const char *server)
{
    const Journey journey = plan(seed, RENAMED, server);
    expect_model(play(&journey));
}

static void try_widening(guint32 seed, const char *server)
{
    Journey journey = plan(seed, WIDENED, server);
    expect_model(play(&journey));
    journey.turn = 0;
    expect_model(play(&journey));
}

static void try_remodelling(guint32 seed, const char *server)
{
    const Journey journey = plan(seed, REMODELLED, server);
    play(&journey);
}

static void try_takeover(guint32 seed, const char *server)
{
    Journey journey = plan(seed, TAKEN_OVER, server);
    journey.only_pretends = true;
    play(&journey);
    g_autofree char *original = g_strdup(move_dump(&journey.draw, journey.turn));
    journey.only_pretends = false;
    play(&journey);
    expect_same_rows(move_dump(&journey.draw, journey.turn), original);
}

CASE(a_copied_job_goes_on_to_the_tables_of_the_model)
{
    for_each_seed(try_copy);
}

CASE(a_renamed_job_ends_in_the_tables_of_the_model)
{
    for_each_seed(try_renaming);
}

CASE(a_widened_job_and_its_twin_end_in_the_tables_of_the_model)
{
    for_each_seed(try_widening);
}

CASE(a_job_that_gains_versions_or_other_histories_keeps_the_rules)
{
    for_each_seed(try_remodelling);
}

CASE(a_star_that_is_taken_over_goes_on_as_the_original_does)
{
    for_each_seed(try_takeover);
}

int main(int argc, char **argv)
{
    prepare_for_parquet(argv);
    return cases_run(argc, argv);
}
