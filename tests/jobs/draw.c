#include "tests/jobs/draw.h"

#define IN(step) (1U << (step))
#define IN_ALL (IN(REGION) | IN(CUSTOMER) | IN(SALES) | IN(STOCK))

const Field FIELD[FIELDS] = {
    [CITY] = {"city", TEXT, IN_ALL & ~IN(SALES)},
    [TIER] = {"tier", TEXT, IN_ALL},
    [NAME] = {"name", TEXT, IN(CUSTOMER)},
    [PHONE] = {"phone", WHOLE, IN(CUSTOMER)},
    [ORIGIN] = {"origin", DATE, IN(CUSTOMER)},
    [WEIGHT] = {"weight", REAL, IN(CUSTOMER) | IN(STOCK)},
    [ACTIVE] = {"active", FLAG, IN(REGION) | IN(SALES)},
    [AREA] = {"area", LOOKUP, IN(CUSTOMER)},
    [SOLD] = {"sold", MOMENT, IN(SALES)},
    [SHIPPED] = {"shipped", MOMENT, IN(SALES)},
    [AMOUNT] = {"amount", MONEY, IN(SALES) | IN(STOCK)},
    [BUYER] = {"buyer", LOOKUP, IN(SALES)},
    [PAYEE] = {"payee", LOOKUP, IN(SALES)},
    [CHANNEL] = {"channel", LOOKUP, IN(SALES)},
    [EXTRA] = {"extra", TEXT, IN_ALL},
};

const char *const STEP_NAME[STEPS] = {"Region", "Customer", "Sales", "Stock"};

bool step_has(StepId step, FieldId field)
{
    return FIELD[field].steps & IN(step);
}

const char *dimension_of(FieldId lookup)
{
    return lookup == CHANNEL ? "Channel" : STEP_NAME[lookup == AREA ? REGION : CUSTOMER];
}

bool step_is_dimension(const StepDraw *step)
{
    return step->kind <= TYPE_2;
}

bool phase_has_ledger(const StepDraw *step, const Phase *phase)
{
    const bool accumulates = phase->has_changes || step->kind == FACT || step->kind == MERGE || step->kind == APPEND;
    return phase->source == DATED || (phase->source <= JSON && accumulates && !phase->removes_missing);
}

bool phase_changes_files(const StepDraw *step, const Phase *phase)
{
    return step->reuses_file_names && phase->source != DATED && phase_has_ledger(step, phase);
}

bool rows_are_one(const Phase *phase, const Row *a, const Row *b)
{
    return a->key == b->key && (!phase->has_changes || (a->at == b->at && a->order == b->order));
}

Delivery delivery_by_night(const Delivery *delivery, int night)
{
    Delivery now = *delivery;
    const Row first = delivery->rows[0];
    for (Row *row = now.rows; row < now.rows + now.count && now.edited_on && night >= now.edited_on; row++)
        if (row->key == first.key && row->values[TIER] == first.values[TIER])
            row->values[TIER] = 3 - first.values[TIER];
    return now;
}

typedef struct {
    GRand *random;
    Draw *draw;
    StepId id;
    int night, serial;
    Row latest[KEYS + 1]; /* most values stay as they were */
} Dealer;

static int pick(const Dealer *dealer, int least, int most)
{
    return g_rand_int_range(dealer->random, least, most + 1);
}

static bool one_in(const Dealer *dealer, int chances)
{
    return pick(dealer, 1, chances) == 1;
}

static bool is_correction(const Draw *draw, int night)
{
    return night > 0 && night < draw->night_count && draw->nights[night].time == draw->nights[night - 1].time;
}

static void draw_step(const Dealer *dealer, StepDraw *step)
{
    static const StepKind tables[] = {MERGE, MERGE, MERGE, REPLACE, CREATE_IF_MISSING, APPEND};
    step->kind = dealer->id == STOCK                         ? tables[pick(dealer, 0, G_N_ELEMENTS(tables) - 1)]
                 : dealer->id == SALES                       ? FACT
                 : dealer->id == REGION || one_in(dealer, 5) ? TYPE_1
                                                             : TYPE_2;
    const History usual = step->kind == TYPE_2 ? VERSION : OVERWRITE;
    for (FieldId field = 0; field < FIELDS; field++)
        step->history[field] = usual;
    if (step_is_dimension(step)) {
        step->history[NAME] = OVERWRITE;
        step->history[PHONE] = UPDATE;
        step->history[ORIGIN] = FIXED;
        step->history[AREA] = (History)pick(dealer, (int)usual, FIXED);
        step->history[EXTRA] = one_in(dealer, 2) ? usual : (History)pick(dealer, (int)usual, FIXED);
    }
    step->has_first_start = step->kind == TYPE_2 && one_in(dealer, 3);
    step->has_open_end = step->kind == TYPE_2 && one_in(dealer, 3);
    step->has_current_flag = step->kind == TYPE_2 && one_in(dealer, 3);
    step->rejects_late = step->kind == FACT && one_in(dealer, 4);
    step->has_zone = one_in(dealer, 5);
    step->has_format = one_in(dealer, 5);
    step->has_semicolons = one_in(dealer, 4);
    step->pads_keys = one_in(dealer, 4);
    step->has_default = one_in(dealer, 4);
    step->has_optional_column = one_in(dealer, 4);
    step->binds_watermark = one_in(dealer, 4);
    step->is_packed = one_in(dealer, 4);
    step->has_no_header = one_in(dealer, 4);
    step->has_null_marker = one_in(dealer, 4);
    step->has_root = one_in(dealer, 4);
    step->is_parquet = one_in(dealer, 3);
    step->has_title = one_in(dealer, 4);
    step->has_apostrophes = one_in(dealer, 4);
    step->is_latin_1 = one_in(dealer, 4);
    step->names_format = one_in(dealer, 4);
    step->has_own_names = step->kind == TYPE_2 && one_in(dealer, 3);
    step->has_copied_column = one_in(dealer, 4);
    step->is_adopted = step->kind >= MERGE && step->kind != CREATE_IF_MISSING && one_in(dealer, 4);
    step->names_text_type = one_in(dealer, 4);
    step->has_descriptions = one_in(dealer, 4);
    step->has_after = dealer->id != REGION && one_in(dealer, 4);
    step->has_lookup_format = one_in(dealer, 2);
    step->has_footer = one_in(dealer, 4);
    step->has_escapes = one_in(dealer, 4);
    step->has_long_delimiter = one_in(dealer, 4);
    step->ends_rows_in_separators = one_in(dealer, 4);
    step->lists_null_values = one_in(dealer, 4);
    step->folds_names = one_in(dealer, 3);
    step->has_accounting_signs = one_in(dealer, 3);
    step->counts_seconds = one_in(dealer, 2);
    step->has_else = one_in(dealer, 3);
    step->limits_unknown = one_in(dealer, 2);
    step->reuses_file_names = one_in(dealer, 3);
    step->adds_changed_files = one_in(dealer, 2);
    step->replaces_changed_files =
        step->kind == APPEND && step->reuses_file_names && !step->is_adopted && one_in(dealer, 2);
    step->packing = pick(dealer, 0, PACKINGS - 1);
    step->is_workbook = one_in(dealer, 4);
    step->is_fixed = one_in(dealer, 2);
    step->is_xml = one_in(dealer, 3);
}

static Phase draw_phase(const Dealer *dealer, const StepDraw *step, bool has_changes, bool may_be_dated)
{
    Phase phase = {.number = dealer->night, .has_changes = has_changes, .filters = one_in(dealer, 5)};
    do
        phase.source = (SourceKind)pick(dealer, CSV, step->kind == APPEND ? JSON : CAPTURE);
    while ((phase.source == CAPTURE && !has_changes) || (phase.source == DATED && (has_changes || !may_be_dated)));
    phase.has_watermark = step->kind <= MERGE && (phase.source == QUERY || phase.source == SQL) && one_in(dealer, 2);
    phase.marks_times = one_in(dealer, 2);
    phase.overlap = one_in(dealer, 2) ? USUAL_OVERLAP : (OverlapDraw)pick(dealer, SHORT_OVERLAP, NO_OVERLAP);
    phase.removes_missing = step->kind <= MERGE && !has_changes && !phase.has_watermark && one_in(dealer, 2);
    if (!has_changes)
        return phase;
    phase.has_operations = phase.source == CAPTURE || !one_in(dealer, 5);
    phase.lists_upserts = phase.has_operations && phase.source != CAPTURE && one_in(dealer, 3);
    phase.keeps_nulls = one_in(dealer, step->says_unchanged ? 2 : 4);
    phase.has_until = step->kind == TYPE_2 && one_in(dealer, 3);
    phase.until_is_inclusive = phase.has_until && !step->has_zone && one_in(dealer, 3);
    phase.order = phase.source == CAPTURE ? BY_INTEGER : (OrderStyle)pick(dealer, NO_ORDER, BY_LOG_POSITION);
    return phase;
}

/* Events fall on the nights' own times too, and never after the next night's. */
static int draw_time(const Dealer *dealer)
{
    const Draw *draw = dealer->draw;
    return DAY / 2 * pick(dealer, 1, draw->nights[MIN(dealer->night + 1, draw->night_count - 1)].time / (DAY / 2));
}

static int draw_value(const Dealer *dealer, FieldId field, const Phase *phase)
{
    if (field == TIER)
        return pick(dealer, 1, 2);
    if (FIELD[field].kind == FLAG)
        return pick(dealer, 0, 2);
    if (FIELD[field].kind == MOMENT)
        return (field == SHIPPED || phase->keeps_nulls) && one_in(dealer, 4) ? 0 : draw_time(dealer);
    return pick(dealer, 0, FIELD[field].kind == LOOKUP && field != CHANNEL ? BLANK_KEY : 3);
}

static void draw_event(Dealer *dealer, const StepNight *night, Row *row)
{
    const Phase *phase = &night->phase;
    row->at = draw_time(dealer);
    row->order = phase->source == CAPTURE ? 2 * ++dealer->serial : phase->order == NO_ORDER ? 0 : pick(dealer, 0, 3);
    /* What a file without a column leaves of an event that was a delete in between is not defined. */
    const bool deletes =
        night->extra == IMPLIED ? (row->key + row->order + row->at / (DAY / 2)) % 5 == 0 : one_in(dealer, 5);
    row->operation = phase->has_operations && deletes ? DELETE : UPSERT;
    if (phase->has_until && one_in(dealer, 2))
        row->until = phase->until_is_inclusive ? (row->at / DAY + pick(dealer, 1, 6)) * DAY
                                               : row->at + DAY / 2 * pick(dealer, 0, 12);
}

/* Makes the row one that is not loaded. */
static void spoil(const Dealer *dealer, const Phase *phase, Row *row)
{
    const int way = pick(dealer, 0, 4);
    row->mark += OVERLAP;
    if (way == 0 && phase->filters)
        row->values[TIER] = FILTERED_TIER;
    else if (way == 1 && phase->has_operations && phase->source != CAPTURE)
        row->operation = IGNORED;
    else if (way == 2 && phase->lists_upserts)
        row->operation = UNLISTED;
    else if (way == 3 && phase->has_changes && dealer->draw->steps[dealer->id].has_open_end && !row->until)
        row->at = OPEN_END;
    else
        row->values[TIER] = 0;
}

/* A delivery's first row is always loaded. */
static Row draw_row(Dealer *dealer, const StepNight *night, bool is_first)
{
    const int key = pick(dealer, 1, KEYS);
    Row row = {.key = key, .mark = 10 * dealer->night + pick(dealer, 1, 12)};
    /* It commits after rows of the night before that have a later mark. */
    if (night->phase.overlap == USUAL_OVERLAP && dealer->night > 1 && one_in(dealer, 3))
        row.mark -= MOST_LATENESS;
    for (FieldId field = 0; field < FIELDS; field++) {
        const int before = dealer->latest[key].values[field];
        if (step_has(dealer->id, field))
            row.values[field] =
                before && !one_in(dealer, field == EXTRA ? 2 : 5) ? before : draw_value(dealer, field, &night->phase);
    }
    dealer->latest[key] = row;
    if (night->phase.has_changes)
        draw_event(dealer, night, &row);
    if (is_first && dealer->draw->steps[dealer->id].rejects_late)
        row.values[BUYER] = 0;
    if (!is_first && row.operation == UPSERT && one_in(dealer, 6))
        spoil(dealer, &night->phase, &row);
    return row;
}

static bool holds(const Phase *phase, const Delivery *delivery, const Row *row)
{
    for (int i = 0; i < delivery->count; i++)
        if (rows_are_one(phase, &delivery->rows[i], row))
            return true;
    return false;
}

static void draw_rows(Dealer *dealer, StepNight *night, Delivery *delivery)
{
    const StepDraw *step = &dealer->draw->steps[dealer->id];
    const Phase *phase = &night->phase;
    const bool shares_snapshot = delivery != night->deliveries && !phase_has_ledger(step, phase);
    for (int tries = pick(dealer, 2, MOST_ROWS / 2); tries > 0; tries--) {
        const Row row = draw_row(dealer, night, delivery->count == 0);
        if (holds(phase, delivery, &row) || (shares_snapshot && holds(phase, night->deliveries, &row)))
            continue;
        delivery->rows[delivery->count++] = row;
        /* A captured row gets the delete's time by an update. Elsewhere a row may simply come twice. */
        if (phase->source == CAPTURE && row.operation == DELETE) {
            delivery->rows[delivery->count - 1].operation = UPSERT;
            delivery->rows[delivery->count] = row;
            delivery->rows[delivery->count++].order++;
        } else if (phase->source != CAPTURE && step->kind != APPEND && one_in(dealer, 10)) {
            delivery->rows[delivery->count++] = row;
        }
    }
}

static void draw_deliveries(Dealer *dealer, StepNight *night)
{
    const Draw *draw = dealer->draw;
    const bool corrects = is_correction(draw, dealer->night), is_corrected = is_correction(draw, dealer->night + 1);
    const SourceKind source = night->phase.source;
    const bool may_have_several =
        source == DATED ? !corrects : source <= JSON && !phase_changes_files(&draw->steps[dealer->id], &night->phase);
    const int count = may_have_several ? pick(dealer, 1, MOST_DELIVERIES) : 1;
    for (int i = 0; i < count; i++) {
        Delivery *delivery = &night->deliveries[night->count];
        delivery->time = draw->nights[dealer->night].time - DAY * (count - 1 - i);
        /* A correction has the columns of what it corrects. */
        if (corrects)
            delivery->lacks_extra = draw->nights[dealer->night - 1].steps[dealer->id].deliveries[0].lacks_extra;
        else if (is_corrected && i > 0)
            delivery->lacks_extra = night->deliveries[0].lacks_extra;
        else
            delivery->lacks_extra = night->extra == IMPLIED && source != CAPTURE && one_in(dealer, 2);
        draw_rows(dealer, night, delivery);
        night->count += delivery->count > 0;
    }
}

typedef enum { EXTRA_STAYS, EXTRA_IS_ADDED, EXTRA_COMES_AND_GOES, EXTRA_IS_IMPLIED } ExtraPlan;

static Presence draw_extra(const Dealer *dealer, ExtraPlan plan, Presence before)
{
    if (plan == EXTRA_STAYS || plan == EXTRA_IS_IMPLIED)
        return plan == EXTRA_STAYS ? NAMED : IMPLIED;
    return (plan == EXTRA_IS_ADDED && before == NAMED) || one_in(dealer, 2) ? NAMED : NOT_IN_JOB;
}

/* Which rows are late depends on the order of runs, and an edit may take several. */
static void draw_handling_of_files(const Dealer *dealer, StepNight *night)
{
    Draw *draw = dealer->draw;
    const StepDraw *step = &draw->steps[dealer->id];
    Night *whole = &draw->nights[dealer->night];
    Delivery *first = draw->nights[night->phase.number].steps[dealer->id].deliveries;
    if (night->phase.source > JSON || !phase_has_ledger(step, &night->phase) || step->reuses_file_names ||
        night->phase.number == dealer->night)
        return;
    if (step->kind != APPEND && !draw->steps[SALES].rejects_late && whole->edited_step == STEPS && !first->edited_on &&
        one_in(dealer, 3)) {
        whole->edited_step = dealer->id;
        first->edited_on = dealer->night;
    } else {
        night->renames_files = one_in(dealer, 2);
    }
}

static void draw_nights(Dealer *dealer)
{
    Draw *draw = dealer->draw;
    StepDraw *step = &draw->steps[dealer->id];
    const ExtraPlan plan = step->is_adopted ? EXTRA_STAYS : (ExtraPlan)pick(dealer, EXTRA_STAYS, EXTRA_IS_IMPLIED);
    const bool may_switch = step->kind <= MERGE && plan != EXTRA_COMES_AND_GOES && one_in(dealer, 2);
    step->says_unchanged = plan == EXTRA_STAYS && !may_switch;
    if (plan == EXTRA_IS_IMPLIED) {
        step->history[EXTRA] = step->history[CITY];
        step->has_no_header = false;
    }
    for (dealer->night = 0; dealer->night < draw->night_count; dealer->night++) {
        StepNight *night = &draw->nights[dealer->night].steps[dealer->id];
        const StepNight *before = dealer->night > 0 ? &draw->nights[dealer->night - 1].steps[dealer->id] : NULL;
        const bool may_edit = !is_correction(draw, dealer->night);
        if (!before)
            night->phase = draw_phase(dealer, step, step->kind <= MERGE && one_in(dealer, 2),
                                      step_is_dimension(step) && !may_switch);
        else if (may_switch && may_edit && one_in(dealer, 2))
            night->phase = draw_phase(dealer, step, !before->phase.has_changes, false);
        else
            night->phase = before->phase;
        night->extra =
            before && !may_edit ? before->extra : draw_extra(dealer, plan, before ? before->extra : NOT_IN_JOB);
        night->query = before ? before->query + one_in(dealer, 6) : 0;
        draw_deliveries(dealer, night);
        draw_handling_of_files(dealer, night);
    }
}

Draw *draw_job(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Draw *draw = g_new0(Draw, 1);
    const Dealer dealer = {.random = random};
    draw->night_count = pick(&dealer, 3, MOST_NIGHTS);
    draw->fiscal_start = one_in(&dealer, 2) ? 1 : pick(&dealer, 2, 12);
    draw->has_patient_connection = one_in(&dealer, 4);
    draw->has_uuids = one_in(&dealer, 3);
    draw->has_constraints = one_in(&dealer, 2);
    for (int i = 0; i < draw->night_count; i++) {
        const Night *before = &draw->nights[MAX(i - 1, 0)];
        draw->nights[i].time = before->time + (i > 0 && one_in(&dealer, 6) ? 0 : 2 * DAY);
        draw->nights[i].is_full = i > 0 && one_in(&dealer, 6);
        draw->nights[i].has_dry_run = one_in(&dealer, 6);
        draw->nights[i].has_wide_decimals = before->has_wide_decimals || one_in(&dealer, 6);
        draw->nights[i].has_aggregate = !one_in(&dealer, 4);
        draw->nights[i].has_include = one_in(&dealer, 4);
        draw->nights[i].edited_step = STEPS;
        draw->nights[i].shuffle = one_in(&dealer, 2) ? g_rand_int(random) : 0;
        draw->nights[i].failing_step = one_in(&dealer, 4) ? (StepId)pick(&dealer, REGION, SALES) : STEPS;
    }
    for (StepId id = 0; id < STEPS; id++)
        draw_step(&(Dealer){.random = random, .draw = draw, .id = id}, &draw->steps[id]);
    for (StepId id = 0; id < STEPS; id++)
        draw_nights(&(Dealer){.random = random, .draw = draw, .id = id});
    return draw;
}
