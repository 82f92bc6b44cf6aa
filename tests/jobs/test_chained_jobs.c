/* Chains of type 2 dimensions, whose snapshots, events and facts come in any order and are loaded by any runs. On the
 * way, runs are undone, snapshots retracted, a member erased, or the whole star taken over. */
#include "tests/jobs/chains.h"
#include "tests/jobs/seeds.h"
#include "tests/support/by_hand.h"
#include "tests/support/harness.h"

enum { FILES_PER_STEP = 3, TRADES_PER_FILE = 8, VALUES = 3, TODAY = 20 };

/* A file of one step; the trades' has LEVELS for its level. */
typedef struct {
    Level level;
    int hour; /* of a snapshot */
    GArray *rows;
    const char *name;
} Delivery;

typedef enum { ONLY_LOADS, REPAIRS, AN_ERASURE, A_TAKEOVER, JOURNEYS } Journey;

typedef struct {
    GRand *random;
    Journey journey;
    Chain chain;
    GPtrArray *coming, *waiting; /* Deliveries: not written yet; written and not loaded */
    int files;
} Trial;

static int pick(const Trial *trial, int count)
{
    return g_rand_int_range(trial->random, 0, count);
}

static GArray *rows_new(guint size)
{
    return case_own(g_array_new(FALSE, FALSE, size), (GDestroyNotify)g_array_unref);
}

/* These fall on either side of each zone's midnight. */
static int hour_on(const Trial *trial, int day)
{
    static const int hours[] = {2, 9, 23};
    return day * 24 + hours[pick(trial, G_N_ELEMENTS(hours))];
}

static void draw_link(const Trial *trial, Level level, Link *link)
{
    static const Link zones[] = {
        {.zone = "UTC"}, {.zone = "Europe/Oslo", .offset = 1}, {.zone = "America/New_York", .offset = -5}};
    static const int first_starts[] = {NONE, NONE, 0, 3 * 24};
    *link = zones[pick(trial, G_N_ELEMENTS(zones))];
    link->is_feed = pick(trial, 2);
    link->is_by_day = pick(trial, 3) == 0;
    link->has_open_end = pick(trial, 2);
    link->first_start = first_starts[pick(trial, G_N_ELEMENTS(first_starts))];
    if (level > COUNTRY)
        link->lookups[link->lookup_count++] = level - 1;
    if (level > REGION && pick(trial, 3) == 0)
        link->lookups[link->lookup_count++] = level - 2;
}

/* A member mostly stays with its parent, so that versions are long enough to be cut. */
static Statement draw_statement(const Trial *trial, Level level, int member, int hour)
{
    Statement said = {level, member, hour, pick(trial, 6) > 0, false, pick(trial, VALUES), pick(trial, 2), {0}};
    for (int i = 0; i < MOST_LOOKUPS; i++)
        said.parents[i] = pick(trial, 4) > 0 ? (member + i) % (MEMBERS - 1) : pick(trial, MEMBERS + 1) - 1;
    return said;
}

static Delivery *delivery_new(Trial *trial, Level level, int hour)
{
    Delivery *delivery = case_own(g_new0(Delivery, 1), g_free);
    const Link *link = level < LEVELS ? &trial->chain.links[level] : NULL;
    const char *step = link ? LEVEL_NAMES[level] : "Trade";
    const int local = link ? hour + link->offset : 0;
    *delivery = (Delivery){level, hour, rows_new(link ? sizeof(Statement) : sizeof(Trade)),
                           link && !link->is_feed ? text("%s_2024-01-%02d_%02d.csv", step, 1 + local / 24, local % 24)
                                                  : text("%s_%d.csv", step, trial->files)};
    trial->files++;
    return delivery;
}

static Delivery *draw_all_members(Trial *trial, Level level, int hour)
{
    Delivery *delivery = delivery_new(trial, level, hour);
    for (int member = 0; member < MEMBERS - 1; member++) {
        const Statement said = draw_statement(trial, level, member, hour);
        g_array_append_val(delivery->rows, said);
    }
    return delivery;
}

static void shuffle_in(const Trial *trial, Delivery *delivery)
{
    g_ptr_array_insert(trial->coming, pick(trial, (int)trial->coming->len + 1), delivery);
}

/* Some come twice. */
static void draw_events(Trial *trial, Level level)
{
    Delivery *files[FILES_PER_STEP];
    for (int i = 0; i < FILES_PER_STEP; i++)
        shuffle_in(trial, files[i] = delivery_new(trial, level, 0));
    for (int member = 0; member < MEMBERS - 1; member++) {
        for (int hour = hour_on(trial, 1); hour < HOURS - 24; hour += 1 + pick(trial, 3 * 24)) {
            const Statement said = draw_statement(trial, level, member, hour);
            for (int copies = 1 + pick(trial, 2); copies > 0; copies--) {
                GArray *rows = files[pick(trial, FILES_PER_STEP)]->rows;
                g_array_insert_vals(rows, (guint)pick(trial, (int)rows->len + 1), &said, 1);
            }
        }
    }
}

static void draw_trades(Trial *trial)
{
    Delivery *delivery = delivery_new(trial, LEVELS, 0);
    for (int i = 0; i < TRADES_PER_FILE; i++) {
        const Trade trade = {trial->files * TRADES_PER_FILE + i, hour_on(trial, pick(trial, CHAIN_DAYS)),
                             pick(trial, MEMBERS + 1) - 1};
        g_array_append_val(delivery->rows, trade);
    }
    shuffle_in(trial, delivery);
}

/* Snapshots are two days apart, as of two within one day the later load would count. */
static void draw(Trial *trial)
{
    trial->chain.trades_have_dates = pick(trial, 2);
    trial->chain.has_foreign_keys = pick(trial, 2);
    for (Level level = 0; level < LEVELS; level++) {
        draw_link(trial, level, &trial->chain.links[level]);
        if (trial->chain.links[level].is_feed)
            draw_events(trial, level);
        for (int day = 1, i = 0; i < FILES_PER_STEP && !trial->chain.links[level].is_feed; i++, day += 2)
            shuffle_in(trial, draw_all_members(trial, level, hour_on(trial, day)));
    }
    for (int i = 0; i < FILES_PER_STEP; i++)
        draw_trades(trial);
}

static void deliver(const Trial *trial, const Delivery *delivery)
{
    write_file(delivery->name, delivery->level == LEVELS
                                   ? chain_trades_text(&trial->chain, delivery->rows)
                                   : chain_statements_text(&trial->chain.links[delivery->level], delivery->rows));
}

/* `steps` has a bit for each level, and then one for the trades. */
static void run(Trial *trial, unsigned steps)
{
    const char *arguments = "--backfill";
    for (Level level = 0; level <= LEVELS; level++)
        if (steps & 1U << level)
            arguments = text("%s %s", arguments, level < LEVELS ? LEVEL_NAMES[level] : "Trade");
    load_with(TODAY, arguments);
    for (guint i = trial->waiting->len; i-- > 0;) {
        const Delivery *delivery = trial->waiting->pdata[i];
        if (!(steps & 1U << delivery->level))
            continue;
        g_array_append_vals(delivery->level < LEVELS ? trial->chain.statements : trial->chain.trades,
                            delivery->rows->data, delivery->rows->len);
        g_ptr_array_remove_index(trial->waiting, i);
    }
}

static void run_all(Trial *trial)
{
    run(trial, (1U << (LEVELS + 1)) - 1);
}

static bool has_loaded_day(const Trial *trial, Level level, int hour)
{
    const Link *link = &trial->chain.links[level];
    for (guint i = 0; i < trial->chain.statements->len; i++) {
        const Statement *said = &g_array_index(trial->chain.statements, Statement, i);
        if (said->level == level && chain_cut(link, said->hour) == chain_cut(link, hour))
            return true;
    }
    return false;
}

/* A file that should never have come is loaded, and then undone or retracted. */
static void repair_a_mistake(Trial *trial)
{
    const Level level = (Level)pick(trial, LEVELS);
    const int hour = 24 * (1 + pick(trial, CHAIN_DAYS - 2)) + 12;
    const bool is_feed = trial->chain.links[level].is_feed;
    run(trial, 1U << level);
    if (!is_feed && has_loaded_day(trial, level, hour))
        return;
    const Delivery *mistake = draw_all_members(trial, level, hour);
    deliver(trial, mistake);
    run(trial, 1U << level);
    remove_file(mistake->name);
    starload(0, is_feed || pick(trial, 2) ? text("undo job.xml %s", reported_run())
                                          : text("dim retract job.xml %s '%s'", LEVEL_NAMES[level], hour_text(hour)));
}

static void erase(Trial *trial)
{
    const Level level = (Level)pick(trial, LEVELS);
    const int member = pick(trial, MEMBERS - 1);
    if (chain_erase(&trial->chain, level, member))
        starload(0, text("erase job.xml %s m%d --force", LEVEL_NAMES[level], member));
}

/* A history that is taken over cannot be back-filled. */
static void leave_out_old_snapshots(const Trial *trial)
{
    for (guint i = trial->coming->len; i-- > 0;) {
        const Delivery *delivery = trial->coming->pdata[i];
        const Link *link = delivery->level < LEVELS ? &trial->chain.links[delivery->level] : NULL;
        bool is_old = false;
        for (guint n = 0; link && !link->is_feed && n < trial->chain.statements->len; n++) {
            const Statement *said = &g_array_index(trial->chain.statements, Statement, n);
            is_old |= said->level == delivery->level && said->hour >= chain_cut(link, delivery->hour);
        }
        if (is_old)
            g_ptr_array_remove_index(trial->coming, i);
    }
}

static void take_over(Trial *trial, const GPtrArray *delivered)
{
    run_all(trial);
    for (Level level = 0; level <= LEVELS; level++) {
        const char *name = level < LEVELS ? LEVEL_NAMES[level] : "Trade";
        write_file(text("old%s.csv", name), starload(0, text("query job.xml 'SELECT * FROM %s' --csv", name))->out);
    }
    for (guint i = 0; i < delivered->len; i++)
        remove_file(((const Delivery *)delivered->pdata[i])->name);
    starload(0, "drop job.xml Country Region Client Account Trade Traded --force");
    chain_write_job(&trial->chain, true);
    chain_take_over(&trial->chain);
    leave_out_old_snapshots(trial);
    load(TODAY);
}

static void travel(Trial *trial)
{
    GPtrArray *delivered = case_own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    const guint halfway = 2 + (guint)pick(trial, (int)trial->coming->len - 4);
    while (trial->coming->len > 0) {
        Delivery *delivery = g_ptr_array_remove_index(trial->coming, 0);
        deliver(trial, delivery);
        g_ptr_array_add(delivered, delivery);
        g_ptr_array_add(trial->waiting, delivery);
        run(trial, pick(trial, 3) > 0 ? 1U << delivery->level : 1 + (unsigned)pick(trial, (1 << (LEVELS + 1)) - 1));
        if (trial->journey == REPAIRS && pick(trial, 3) == 0)
            repair_a_mistake(trial);
        if (trial->journey == AN_ERASURE && delivered->len == halfway)
            erase(trial);
        if (trial->journey == A_TAKEOVER && delivered->len == halfway)
            take_over(trial, delivered);
        if (delivered->len == halfway || pick(trial, 4) == 0)
            chain_expect(&trial->chain);
    }
    run_all(trial);
    chain_expect(&trial->chain);
    verify();
}

static void play(guint32 seed)
{
    case_begin_again();
    case_note("STARLOAD_SEEDS=%u", seed);
    Trial *trial = case_own(g_new0(Trial, 1), g_free);
    trial->random = case_own(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free);
    trial->journey = (Journey)(seed % JOURNEYS);
    trial->chain.statements = rows_new(sizeof(Statement));
    trial->chain.trades = rows_new(sizeof(Trade));
    trial->coming = case_own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    trial->waiting = case_own(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_setenv("STARLOAD_SHORTCUTS", pick(trial, 2) ? "on" : "off", TRUE);
    draw(trial);
    chain_write_job(&trial->chain, false);
    load(TODAY);
    if (warehouse_kind() == ON_SQLITE || warehouse_kind() == ON_POSTGRES)
        by_hand("CREATE UNIQUE INDEX one_current ON Account (id) WHERE IsCurrent");
    travel(trial);
    drop_case_schemas();
}

CASE(a_chain_ends_in_the_tables_of_the_model_in_any_order)
{
    const Seeds seeds = seeds_to_play(USUAL_SEEDS);
    for (guint32 seed = seeds.first; seed <= seeds.last; seed++)
        play(seed);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
