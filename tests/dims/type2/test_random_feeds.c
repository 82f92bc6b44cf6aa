/* Random events, shuffled over random runs, against a model that replays all that has been delivered.
 * STARLOAD_SEED picks the first seed, and STARLOAD_SEEDS says how many to try. */
#include "tests/support/harness.h"

enum { MEMBERS = 6, SALES = 14, DAYS = 6, TIES = 2, CHOICES = 3, MOST_RUNS = 5, MOST_CENTS = 6, PERCENT = 100 };
enum { EVENT_PERCENT = 35, SALE_EVENT_PERCENT = 20, DELETE_PERCENT = 20, REPEAT_PERCENT = 25, SKIP_PERCENT = 30 };

/* Every value is a small number, and 0 stands for NULL. Days and members count from 1. */
enum { CITY, NOTE, UNTIL };
enum { BUYER, CENTS, SOLD, FIELDS };

static const char *const WORD_FIELDS[CHOICES] = {"", "red", "blue"};
static const char *const WORD_CELLS[CHOICES] = {"NULL", "red", "blue"};
static const char *const TIE_FIELDS[TIES] = {"9", "10"};

typedef struct {
    bool is_type_1;
    bool keeps_nulls;
    bool has_until;
    bool has_first_start;
    bool corrects; /* an event that comes again may differ */
} Options;

typedef struct {
    enum { NOTHING, UPSERT, DELETE } kind;
    int values[FIELDS];
} Event;

typedef struct {
    Event events[DAYS + 1][TIES];
} Timeline;

typedef struct {
    int start;
    int end;
    int city;
    int last_note;
} Version;

typedef struct {
    Version versions[DAYS];
    int count;
    int first_note;
    int last_note;
} History;

typedef struct {
    int rows;
    int priced;
    int sum;
    int low;
    int high;
    unsigned seen; /* a bit for each amount */
} Group;

typedef struct {
    Options options;
    GRand *random;
    Timeline members[MEMBERS + 1];
    Timeline sales[SALES + 1];
} Model;

/* ---- The model */

/* What shows on each day: the day's last event, with its kept NULLs filled. */
static void replay(const Model *model, const Timeline *timeline, Event shown[DAYS + 1])
{
    Event state = {0};
    for (int day = 1; day <= DAYS; day++) {
        shown[day] = (Event){0};
        for (int tie = 0; tie < TIES; tie++) {
            const Event *event = &timeline->events[day][tie];
            if (event->kind == NOTHING)
                continue;
            for (int field = 0; field < FIELDS; field++)
                if (event->kind == DELETE || event->values[field] || !model->options.keeps_nulls)
                    state.values[field] = event->values[field];
            state.kind = event->kind;
            shown[day] = state;
        }
    }
}

static History history_of(const Model *model, int member)
{
    Event shown[DAYS + 1];
    History history = {0};
    Version *last = NULL;
    replay(model, &model->members[member], shown);
    for (int day = 1; day <= DAYS; day++) {
        const Event *event = &shown[day];
        if (event->kind == NOTHING)
            continue;
        if (last && (!last->end || last->end > day))
            last->end = day;
        if (event->kind == DELETE)
            continue;
        if (!last)
            history.first_note = event->values[NOTE];
        if (!last || last->end < day || last->city != event->values[CITY]) {
            last = &history.versions[history.count++];
            *last = (Version){.start = day, .city = event->values[CITY]};
        }
        last->end = event->values[UNTIL];
        last->last_note = history.last_note = event->values[NOTE];
    }
    return history;
}

static Event outcome_of(const Model *model, int sale)
{
    Event shown[DAYS + 1];
    replay(model, &model->sales[sale], shown);
    for (int day = DAYS; day > 0; day--)
        if (shown[day].kind != NOTHING)
            return shown[day];
    return (Event){0};
}

/* An index into the history, or -1 if it is empty. */
static int version_at(const Model *model, const History *history, int day)
{
    int version = history->count - 1;
    while (!model->options.is_type_1 && version > 0 && history->versions[version].start > day)
        version--;
    return version;
}

static void group_add(Group *group, int cents)
{
    group->rows++;
    if (!cents)
        return;
    group->low = group->priced++ ? MIN(group->low, cents) : cents;
    group->high = MAX(group->high, cents);
    group->sum += cents;
    group->seen |= 1U << cents;
}

/* ---- Comparing */

static const char *day_text(int day, const char *null)
{
    return day ? text("2024-01-%02d", day) : null;
}

static const char *amount_text(int cents, const char *null)
{
    return cents ? text("%d.%02d", cents / PERCENT, cents % PERCENT) : null;
}

/* Neither part of the key tells the members apart by itself. */
static const char *key_text(int member, const char *between, const char *null)
{
    return member ? text("r%d%s%d", member % 2, between, member / 2) : text("%s%s%s", null, between, null);
}

static const char *start_cell(const Model *model, const History *history, int version)
{
    if (version < 0 || model->options.is_type_1)
        return "NULL";
    return version == 0 && model->options.has_first_start ? "1900-01-01"
                                                          : day_text(history->versions[version].start, "NULL");
}

static void compare_members(const Model *model)
{
    const char *table = "";
    for (int member = 1; member <= MEMBERS; member++) {
        const History history = history_of(model, member);
        for (int i = 0; i < history.count; i++) {
            const Version *version = &history.versions[i];
            const char *row = text("%s%s | %s | %s | %s", table, key_text(member, "|", ""), WORD_CELLS[version->city],
                                   WORD_CELLS[history.last_note], WORD_CELLS[history.first_note]);
            if (!model->options.is_type_1)
                table = text("%s | %s | %s | %s\n", row, WORD_CELLS[version->last_note], start_cell(model, &history, i),
                             day_text(version->end, "NULL"));
            else if (i == history.count - 1)
                table = text("%s | %d\n", row, version->end != 0);
        }
    }
    expect_rows(model->options.is_type_1
                    ? "SELECT region, id, city, latest, original, IsDeleted FROM Customer WHERE known = 1"
                    : "SELECT region, id, city, latest, original, in_its_time, StartDate, EndDate FROM Customer"
                      " WHERE CustomerKey > 0 AND NOT IsLateArriving",
                table);
}

static void compare_sales(const Model *model)
{
    const char *table = "";
    for (int sale = 1; sale <= SALES; sale++) {
        const Event row = outcome_of(model, sale);
        const History history = history_of(model, row.values[BUYER]);
        if (row.kind == UPSERT)
            table = text("%s%s | %s | %s | %s | %s\n", table, key_text(sale, "|", ""), day_text(row.values[SOLD], ""),
                         amount_text(row.values[CENTS], "NULL"), key_text(row.values[BUYER], "|", "NULL"),
                         start_cell(model, &history, version_at(model, &history, row.values[SOLD])));
    }
    expect_rows(text("SELECT s.till, s.sale, s.sold, s.amount, c.region, c.id, %s"
                     " FROM Sales s JOIN Customer c ON c.CustomerKey = s.CustomerKey",
                     model->options.is_type_1 ? "NULL" : "CASE WHEN NOT c.IsLateArriving THEN c.StartDate END"),
                table);
}

static const char *totals_row(const char *name, const Group *group)
{
    return !group->rows ? ""
                        : text("%s | %d | %s | %s | %s\n", name, group->rows, amount_text(group->sum, "NULL"),
                               amount_text(group->low, "NULL"), amount_text(group->high, "NULL"));
}

static void compare_sums(const Model *model)
{
    Group by_city[CHOICES] = {0}, by_note[CHOICES] = {0}, by_day[DAYS + 1] = {0};
    for (int sale = 1; sale <= SALES; sale++) {
        const Event row = outcome_of(model, sale);
        if (row.kind != UPSERT)
            continue;
        const History history = history_of(model, row.values[BUYER]);
        const int version = version_at(model, &history, row.values[SOLD]);
        group_add(&by_city[version < 0 ? 0 : history.versions[version].city], row.values[CENTS]);
        group_add(&by_note[history.last_note], row.values[CENTS]);
        if (row.values[CENTS] > 1)
            group_add(&by_day[row.values[SOLD]], row.values[CENTS]);
    }

    const char *cities = "", *notes = "", *days = "";
    for (int i = 0; i < CHOICES; i++) {
        cities = text("%s%s", cities, totals_row(WORD_CELLS[i], &by_city[i]));
        if (by_note[i].rows)
            notes = text("%s%s | %d | %d | %d\n", notes, WORD_CELLS[i], by_note[i].priced,
                         __builtin_popcount(by_note[i].seen), by_note[i].sum);
    }
    for (int day = 1; day <= DAYS; day++)
        days = text("%s%s", days, totals_row(day_text(day, ""), &by_day[day]));
    expect_rows("SELECT city, n, total, low, high FROM ByCity", cities);
    expect_rows("SELECT sold, n, total, low, high FROM ByDay", days);
    expect_rows("SELECT note, priced, prices, coalesce(CAST(round(mean * priced * 100) AS bigint), 0) FROM ByNote",
                notes);
}

static void compare_living(const Model *model)
{
    int living[CHOICES] = {0};
    const char *table = "";
    for (int member = 1; member <= MEMBERS; member++) {
        const History history = history_of(model, member);
        if (history.count && !history.versions[history.count - 1].end)
            living[history.versions[history.count - 1].city]++;
    }
    for (int i = 0; i < CHOICES; i++)
        if (living[i])
            table = text("%s%s | %d\n", table, WORD_CELLS[i], living[i]);
    expect_rows("SELECT city, n FROM Living", table);
}

/* ---- Delivering */

static int pick(Model *model, int choices)
{
    return g_rand_int_range(model->random, 0, choices);
}

static bool happens(Model *model, int percent)
{
    return pick(model, PERCENT) < percent;
}

static Event random_event(Model *model, bool is_sale, int day)
{
    Event event = {.kind = happens(model, DELETE_PERCENT) ? DELETE : UPSERT};
    if (event.kind == UPSERT && is_sale) {
        event.values[BUYER] = pick(model, MEMBERS + 1);
        event.values[CENTS] = pick(model, MOST_CENTS + 1);
        event.values[SOLD] = 1 + pick(model, DAYS);
    } else if (event.kind == UPSERT) {
        event.values[CITY] = pick(model, CHOICES);
        event.values[NOTE] = pick(model, CHOICES);
        event.values[UNTIL] = model->options.has_until && pick(model, 2) ? day + 1 + pick(model, CHOICES) : 0;
    }
    return event;
}

static const char *event_fields(const Event *event, bool is_sale)
{
    const int *values = event->values;
    if (is_sale)
        return text("%s,%s,%s", key_text(values[BUYER], ",", ""), amount_text(values[CENTS], ""),
                    day_text(values[SOLD], ""));
    return text("%s,%s,%s,1", WORD_FIELDS[values[CITY]], WORD_FIELDS[values[NOTE]], day_text(values[UNTIL], ""));
}

/* Any free place in a timeline may be filled by any run, so events come in no order. */
static void write_events(Model *model, bool is_sale, int run, int percent)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (int key = 1; key <= (is_sale ? SALES : MEMBERS); key++)
        for (int place = 0; place < DAYS * TIES; place++) {
            const int day = 1 + place / TIES, tie = place % TIES;
            Event *event = &(is_sale ? model->sales : model->members)[key].events[day][tie];
            if (!happens(model, event->kind == NOTHING ? percent : REPEAT_PERCENT))
                continue;
            if (event->kind == NOTHING || (model->options.corrects && pick(model, 2)))
                *event = random_event(model, is_sale, day);
            const char *line = text("%s,%s,%s,%s,%s\n", key_text(key, ",", ""), day_text(day, ""), TIE_FIELDS[tie],
                                    event->kind == DELETE ? "D" : "U", event_fields(event, is_sale));
            for (int copies = 1 + happens(model, REPEAT_PERCENT); copies > 0; copies--)
                g_ptr_array_insert(lines, pick(model, (int)lines->len + 1), (char *)line);
        }
    g_ptr_array_add(lines, NULL);
    g_autofree char *rows = g_strjoinv("", (char **)lines->pdata);
    write_file(
        text("%s%d.csv", is_sale ? "sales" : "events", run),
        text("%s\n%s",
             is_sale ? "till,sale,stamp,seq,op,region,id,amount,sold" : "region,id,stamp,seq,op,city,note,ends,known",
             rows));
}

#define TOTALS                                                                                                         \
    "<measure name='n' function='count'/><measure name='total' function='sum' of='amount'/>"                           \
    "<measure name='low' function='min' of='amount'/><measure name='high' function='max' of='amount'/>"

static void write_star(const Options *options)
{
    const char *changes =
        text("at='stamp' order='seq' op='op' delete='D' %s", options->keeps_nulls ? "nulls='keep'" : "");
    write_job(text(
        "<dimension name='Customer' scd='%d' %s><files path='events*.csv'/><changes %s %s/>"
        "<key name='region'/><key name='id' type='integer'/><column name='city'/><column name='known' type='integer'/>"
        "<column name='latest' from='note' history='overwrite'/><column name='original' from='note' history='fixed'/>"
        "%s</dimension>\n"
        "<fact name='Sales' at='sold'><files path='sales*.csv'/><changes %s/>"
        "<key name='till'/><key name='sale' type='integer'/><column name='sold' type='date'/>"
        "<column name='amount' type='decimal(9,2)'/><lookup name='CustomerKey' dimension='Customer' from='region, id'/>"
        "</fact>\n"
        "<aggregate name='ByCity' from='Sales'><group name='city' from='CustomerKey.city'/>" TOTALS "</aggregate>\n"
        "<aggregate name='ByDay' from='Sales' where='amount > 0.01'><group name='sold'/>" TOTALS "</aggregate>\n"
        "<aggregate name='ByNote' from='Sales'><group name='note' from='CustomerKey.latest'/>"
        "<measure name='priced' function='count' of='amount'/><measure name='mean' function='avg' of='amount'/>"
        "<measure name='prices' function='count-distinct' of='amount'/></aggregate>\n"
        "<aggregate name='Living' from='Customer' where='%s'><group name='city'/><measure name='n' function='count'/>"
        "</aggregate>",
        options->is_type_1 ? 1 : 2, options->has_first_start ? "first-start='1900-01-01'" : "", changes,
        options->has_until ? "until='ends'" : "",
        options->is_type_1 ? "" : "<column name='in_its_time' from='note' history='update'/>", changes,
        options->is_type_1 ? "known = 1 AND NOT IsDeleted" : "EndDate IS NULL"));
}

static guint32 seed_in_use;

static void run_feeds(Options options)
{
    const guint32 seeds[] = {seed_in_use,       options.is_type_1,       options.keeps_nulls,
                             options.has_until, options.has_first_start, options.corrects};
    Model model = {.options = options};
    model.random = case_own(g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)), (GDestroyNotify)g_rand_free);
    case_note("STARLOAD_SEED=%u", seed_in_use);
    write_star(&options);

    const int runs = MOST_RUNS - pick(&model, CHOICES);
    for (int run = 1; run <= runs; run++) {
        write_events(&model, false, run, pick(&model, 2 * EVENT_PERCENT / runs + 1));
        write_events(&model, true, run, pick(&model, 2 * SALE_EVENT_PERCENT / runs + 1));
        const bool refreshes = run == runs || !happens(&model, SKIP_PERCENT);
        if (happens(&model, SKIP_PERCENT)) {
            load_with(DAYS + run, "Sales");
            verify();
        }
        load_with(DAYS + run, refreshes ? "" : "Customer Sales");
        verify();
        compare_members(&model);
        compare_sales(&model);
        if (refreshes) {
            compare_sums(&model);
            compare_living(&model);
        }
    }
}

CASE(type_2)
{
    run_feeds((Options){0});
}

CASE(type_2_with_kept_nulls_and_corrections)
{
    run_feeds((Options){.keeps_nulls = true, .corrects = true});
}

CASE(type_2_with_ends_a_first_start_and_corrections)
{
    run_feeds((Options){.has_until = true, .has_first_start = true, .corrects = true});
}

CASE(type_1_with_corrections)
{
    run_feeds((Options){.is_type_1 = true, .corrects = true});
}

CASE(type_1_with_kept_nulls)
{
    run_feeds((Options){.is_type_1 = true, .keeps_nulls = true});
}

static guint32 setting(const char *name)
{
    const char *value = g_getenv(name);
    return value ? (guint32)g_ascii_strtoull(value, NULL, 10) : 1;
}

int main(int argc, char **argv)
{
    int status = 0;
    for (guint32 i = 0; i < setting("STARLOAD_SEEDS") && status == 0; i++) {
        seed_in_use = setting("STARLOAD_SEED") + i;
        status = cases_run(argc, argv);
    }
    return status;
}
