/* Random nights against a model that works the history out afresh from all that the source has said.
 * STARLOAD_SEED picks other nights. */
#include "tests/support/star.h"

enum { MEMBERS = 16, NIGHTS = 7, SALES_A_NIGHT = 5, LAST_DAY = NIGHTS + 1, CHOICES = 3 };

static const char *const FIELDS[CHOICES] = {"", "red", "blue"};
static const char *const CELLS[CHOICES] = {"NULL", "red", "blue"};

typedef struct {
    bool closes;
    bool has_first_start;
    bool corrects; /* some nights repeat the time of the night before */
    bool varies_notes;
} Options;

/* What the snapshots of one day, taken together, said of one member. */
typedef struct {
    enum { NOT_MENTIONED, PRESENT, GONE } state;
    int city; /* versioned */
    int note; /* loaded as overwrite, update and fixed */
} Sighting;

typedef struct {
    int start;
    int end; /* 0 while open */
    int city;
    int last_note;
} Version;

typedef struct {
    Version versions[LAST_DAY];
    int count;
    int first_note;
    int last_note;
} History;

typedef struct {
    int member;
    int day;
} Sale;

typedef struct {
    Options options;
    GRand *random;
    Sighting sightings[MEMBERS][LAST_DAY + 1];
    Sale sales[NIGHTS * SALES_A_NIGHT];
    int sale_count;
} Model;

static History history_of(const Model *model, int member)
{
    History history = {0};
    Version *open = NULL;
    for (int day = 1; day <= LAST_DAY; day++) {
        const Sighting *seen = &model->sightings[member][day];
        if (open && (seen->state == GONE || (seen->state == PRESENT && seen->city != open->city))) {
            open->end = day;
            open = NULL;
        }
        if (seen->state != PRESENT)
            continue;
        if (history.count == 0)
            history.first_note = seen->note;
        if (!open) {
            open = &history.versions[history.count++];
            *open = (Version){.start = day, .city = seen->city};
        }
        open->last_note = history.last_note = seen->note;
    }
    return history;
}

static const char *day_cell(int day)
{
    return day ? text("2024-01-%02d", day) : "NULL";
}

static const char *start_cell(const Model *model, const History *history, int version)
{
    return version == 0 && model->options.has_first_start ? "1900-01-01" : day_cell(history->versions[version].start);
}

static const char *expected_versions(const Model *model)
{
    const char *table = "";
    for (int member = 0; member < MEMBERS; member++) {
        const History history = history_of(model, member);
        for (int i = 0; i < history.count; i++) {
            const Version *version = &history.versions[i];
            table = text("%sm%d | %s | %s | %s | %s | %s | %s\n", table, member, start_cell(model, &history, i),
                         day_cell(version->end), CELLS[version->city], CELLS[history.last_note],
                         CELLS[version->last_note], CELLS[history.first_note]);
        }
    }
    return table;
}

static const char *expected_sales(const Model *model)
{
    const char *table = "";
    for (int i = 0; i < model->sale_count; i++) {
        const Sale *sale = &model->sales[i];
        const History history = history_of(model, sale->member);
        int version = 0;
        while (version + 1 < history.count && history.versions[version + 1].start <= sale->day)
            version++;
        table = text("%s%d | m%d | %s\n", table, i, sale->member,
                     history.count ? start_cell(model, &history, version) : "NULL");
    }
    return table;
}

static int pick(Model *model, int choices)
{
    return g_rand_int_range(model->random, 0, choices);
}

static void write_snapshot(Model *model, int day)
{
    const char *file = "id,city,note\n";
    /* Starting anywhere gives the loader keys that are not in order. */
    const int first = pick(model, MEMBERS);
    for (int i = 0; i < MEMBERS; i++) {
        const int member = (first + i) % MEMBERS;
        Sighting *seen = &model->sightings[member][day];
        if (pick(model, 3) > 0) {
            seen->state = PRESENT;
            seen->city = pick(model, CHOICES);
            seen->note = model->options.varies_notes ? pick(model, CHOICES) : 1;
            file = text("%sm%d,%s,%s\n", file, member, FIELDS[seen->city], FIELDS[seen->note]);
        } else if (model->options.closes) {
            seen->state = GONE;
        }
    }
    write_file("customers.csv", file);
}

static void write_sales(Model *model, int night)
{
    const char *rows = "";
    for (int i = 0; i < SALES_A_NIGHT; i++) {
        Sale *sale = &model->sales[model->sale_count];
        sale->member = pick(model, MEMBERS);
        sale->day = 1 + pick(model, LAST_DAY);
        rows = text("%s%d,%s,m%d\n", rows, model->sale_count++, day_cell(sale->day), sale->member);
    }
    sales(night, rows);
}

static void run_nights(Options options)
{
    const char *chosen = g_getenv("STARLOAD_SEED");
    const guint32 seed = chosen ? (guint32)g_ascii_strtoull(chosen, NULL, 10) : 1;
    const guint32 seeds[] = {seed, options.closes, options.has_first_start, options.corrects, options.varies_notes};
    Model model = {.options = options};
    model.random = case_own(g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)), (GDestroyNotify)g_rand_free);
    case_note("STARLOAD_SEED=%u", seed);

    write_job(text(CUSTOMER("scd='2' %s %s", "<column name='latest' from='note' history='overwrite'/>"
                                             "<column name='in_its_time' from='note' history='update'/>"
                                             "<column name='original' from='note' history='fixed'/>") SALES("", ""),
                   options.closes ? "missing='close'" : "", options.has_first_start ? "first-start='1900-01-01'" : ""));
    for (int night = 1, day = 2; night <= NIGHTS; night++) {
        write_snapshot(&model, day);
        write_sales(&model, night);
        load_with(day, "--force");
        expect_rows("SELECT id, StartDate, EndDate, city, latest, in_its_time, original FROM Customer"
                    " WHERE NOT IsLateArriving",
                    expected_versions(&model));
        expect_rows("SELECT s.sale, c.id, CASE WHEN NOT c.IsLateArriving THEN c.StartDate END"
                    " FROM Sales s LEFT JOIN Customer c ON c.CustomerKey = s.CustomerKey",
                    expected_sales(&model));
        day += options.corrects ? pick(&model, 2) : 1;
    }
    verify();
}

CASE(members_are_kept)
{
    run_nights((Options){.varies_notes = true});
}

CASE(members_are_closed)
{
    run_nights((Options){.closes = true, .has_first_start = true, .varies_notes = true});
}

CASE(versions_are_corrected_and_members_kept)
{
    run_nights((Options){.corrects = true, .has_first_start = true});
}

CASE(versions_are_corrected_and_members_closed)
{
    run_nights((Options){.corrects = true, .closes = true});
}

CASE(every_kind_of_history_is_corrected_and_members_kept)
{
    run_nights((Options){.corrects = true, .varies_notes = true});
}

CASE(every_kind_of_history_is_corrected_and_members_closed)
{
    run_nights((Options){.corrects = true, .closes = true, .has_first_start = true, .varies_notes = true});
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
