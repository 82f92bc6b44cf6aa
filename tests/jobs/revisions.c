/* Snapshots that are loaded in any order, corrected, retracted and undone. After each command the history must be that
 * of loading, in order of time, those that are left. */
#include "tests/jobs/files.h"
#include "tests/jobs/seeds.h"
#include "tests/support/by_hand.h"
#include "tests/support/harness.h"

enum { DAYS = 6, COMMANDS = 12, CITIES = 3 };

typedef struct {
    bool is_there;
    int city, tier; /* 0 is NULL */
} State;

typedef struct {
    bool is_loaded[DAYS + 1];
    State members[DAYS + 1][KEYS];
} Snapshots;

typedef struct {
    GRand *random;
    const char *first_start, *open_end; /* or NULL */
    bool has_dated_files;
    int files;
    Snapshots now;
} Trial;

static int pick(const Trial *trial, int count)
{
    return g_rand_int_range(trial->random, 0, count);
}

static const char *date_of(int day)
{
    return text("2024-01-%02d", day);
}

static const char *spelled(int value, const char *null)
{
    return value ? text("%d", value) : null;
}

/* Every member has a sale on each day, and one before them all. */
static void prepare(const Trial *trial)
{
    const char *rows = "sale,sold,id\n";
    for (int day = 0; day <= DAYS; day++)
        for (int key = 0; key < KEYS; key++)
            rows = text("%s%d,%s 12:00,k%d\n", rows, day * KEYS + key, day ? date_of(day) : "2023-01-01", key);
    write_file("sales.csv", rows);
    write_job(
        text("<dimension name='Customer' scd='2' missing='close' max-missing='100%%' current='IsCurrent'%s%s>"
             "<files path='%s/><key name='id'/><column name='city'/><column name='tier' type='integer'/>"
             "<column name='name' history='overwrite'/><column name='phone' history='update'/></dimension>\n"
             "<fact name='Sales' at='sold'><files path='sales.csv'/><key name='sale' type='integer'/>"
             "<column name='sold' type='timestamp'/><lookup name='CustomerKey' dimension='Customer' from='id'/></fact>",
             trial->first_start ? text(" first-start='%s'", trial->first_start) : "",
             trial->open_end ? text(" open-end='%s'", trial->open_end) : "",
             trial->has_dated_files ? "2024*.csv' as-of='%Y-%m-%d.csv'" : "customers.csv'"));
}

static void load_snapshot(Trial *trial, int day)
{
    const char *rows = "id,city,tier,name,phone\n";
    trial->now.is_loaded[day] = true;
    trial->files++;
    for (int key = 0; key < KEYS; key++) {
        const State state = {pick(trial, 4) > 0, pick(trial, CITIES), pick(trial, 4) / 3};
        trial->now.members[day][key] = state;
        if (state.is_there)
            rows = text("%sk%d,%s,%s,%d,%d\n", rows, key, spelled(state.city, ""), spelled(state.tier, ""),
                        pick(trial, 2), pick(trial, 2));
    }
    /* Empty lines make it another file than any that was loaded. */
    write_file(trial->has_dated_files ? text("%s.csv", date_of(day)) : "customers.csv",
               text("%s%s", rows, (char *)case_own(g_strnfill((gsize)trial->files, '\n'), g_free)));
    load_with(day, "Customer --backfill");
}

static bool states_agree(State a, State b)
{
    return a.is_there == b.is_there && (!a.is_there || (a.city == b.city && a.tier == b.tier));
}

/* Adds the member's versions to `versions`, and the start of each sale's to `sold`. */
static void model_member(const Trial *trial, int key, GString *versions, GString *sold)
{
    const char *starts[DAYS + 1] = {0}, *first = NULL, *start = NULL;
    State state = {0};
    for (int day = 1; day <= DAYS; day++) {
        const State next = trial->now.is_loaded[day] ? trial->now.members[day][key] : state;
        if (state.is_there && !states_agree(state, next))
            g_string_append_printf(versions, "%s | 0\n", date_of(day));
        if (next.is_there && !states_agree(state, next)) {
            start = !first && trial->first_start && g_strcmp0(trial->first_start, date_of(day)) < 0 ? trial->first_start
                                                                                                    : date_of(day);
            first = first ? first : start;
            g_string_append_printf(versions, "k%d | %s | %s | %s | ", key, spelled(next.city, "NULL"),
                                   spelled(next.tier, "NULL"), start);
        }
        starts[day] = start;
        state = next;
    }
    if (state.is_there)
        g_string_append_printf(versions, "%s | 1\n", trial->open_end ? trial->open_end : "NULL");
    for (int day = 0; day <= DAYS; day++)
        g_string_append_printf(sold, "%d | k%d | %s\n", day * KEYS + key, key,
                               starts[day] ? starts[day]
                               : first     ? first
                                           : "NULL");
}

static void expect_history(const Trial *trial, bool has_sales)
{
    g_autoptr(GString) versions = g_string_new(NULL), sold = g_string_new(NULL);
    const char *times = "";
    for (int key = 0; key < KEYS; key++)
        model_member(trial, key, versions, sold);
    expect_rows("SELECT id, city, tier, StartDate, EndDate, IsCurrent FROM Customer WHERE NOT IsLateArriving",
                versions->str);
    if (has_sales)
        expect_rows("SELECT sale, id, CASE WHEN NOT IsLateArriving THEN StartDate END FROM Sales JOIN Customer USING "
                    "(CustomerKey)",
                    sold->str);
    for (int day = 1; day <= DAYS; day++)
        times = trial->now.is_loaded[day] ? text("%s%s\n", times, date_of(day)) : times;
    starload(0, "dim snapshots job.xml Customer --json");
    expect_printed_rows("as_of", times);
    verify();
}

/* A dated file that is undone would be read again. */
static void command(Trial *trial, bool may_undo)
{
    const int day = 1 + pick(trial, DAYS);
    const Snapshots before = trial->now;
    const bool retracts = trial->now.is_loaded[day] && pick(trial, 2);
    if (retracts) {
        starload(0, text("dim retract job.xml Customer %s --json", date_of(day)));
        trial->now.is_loaded[day] = false;
    } else {
        load_snapshot(trial, day);
    }
    if (!may_undo || pick(trial, 4) > 0 || !(retracts || (!before.is_loaded[day] && !trial->has_dated_files)))
        return;
    starload(0, text("undo job.xml %s", reported_run()));
    trial->now = before;
}

static void play(guint32 seed)
{
    static const char *const first_starts[] = {NULL, "2020-01-01", "2024-01-03"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Trial trial = {.random = random, .first_start = first_starts[seed % G_N_ELEMENTS(first_starts)]};
    trial.open_end = pick(&trial, 2) ? "9999-12-31" : NULL;
    trial.has_dated_files = pick(&trial, 3) == 0;
    const int sales_after = pick(&trial, COMMANDS / 2);
    case_begin_again();
    case_note("STARLOAD_SEEDS=%u", seed);
    g_setenv("STARLOAD_SHORTCUTS", pick(&trial, 2) ? "on" : "off", TRUE);
    prepare(&trial);
    for (int i = 0; i < COMMANDS; i++) {
        command(&trial, i > 0);
        if (i == sales_after) {
            load_with(DAYS, "Sales");
            if (warehouse_kind() != ON_DUCKDB)
                by_hand(text("CREATE UNIQUE INDEX one_current ON Customer (id) WHERE IsCurrent%s",
                             is_on_server() ? "; ALTER TABLE Sales ADD FOREIGN KEY (CustomerKey) REFERENCES Customer"
                                            : ""));
        }
        expect_history(&trial, i >= sales_after);
    }
    drop_case_schemas();
}

CASE(snapshots_in_any_order_give_the_history_of_loading_them_in_order)
{
    const Seeds seeds = seeds_to_play(USUAL_SEEDS);
    skip_on_trino();
    for (guint32 seed = seeds.first; seed <= seeds.last; seed++)
        play(seed);
}
