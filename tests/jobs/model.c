#include "tests/jobs/model.h"

enum { NOT_FILLED = -1 };

/* A delivery, as a step reads it. */
typedef struct {
    GArray *rows;
    bool lacks_extra;
    int time;
} Reading;

typedef struct {
    Model *model;
    StepId id;
    StepModel *state;
    const StepDraw *step;
    const Night *whole;
    const StepNight *night;
    const Phase *phase;
} Turn;

Model *model_new(const Draw *draw)
{
    Model *model = g_new0(Model, 1);
    model->draw = draw;
    model->night = -1;
    return model;
}

GArray *watermarked_rows(const Draw *draw, StepId id, int night)
{
    const Phase *phase = &draw->nights[night].steps[id].phase;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (int earlier = phase->number; earlier <= night; earlier++) {
        const Delivery *delivery = draw->nights[earlier].steps[id].deliveries;
        for (const Row *row = delivery->rows; row < delivery->rows + delivery->count; row++) {
            for (guint i = rows->len; i > 0; i--)
                if (rows_are_one(phase, &g_array_index(rows, Row, i - 1), row))
                    g_array_remove_index(rows, i - 1);
            g_array_append_vals(rows, row, 1);
        }
    }
    return rows;
}

int sale_customer(const Model *model, const int *values, FieldId lookup)
{
    return model->draw->steps[CUSTOMER].kind == TYPE_1 || values[lookup == BUYER ? SOLD : SHIPPED] ? values[lookup] : 0;
}

static void clear_reading(void *reading)
{
    g_array_unref(((Reading *)reading)->rows);
}

static bool takes_extra(const StepNight *night)
{
    return night->extra == NAMED ||
           (night->extra == IMPLIED && !(night->phase.has_watermark && night->deliveries->lacks_extra));
}

static bool takes_extra_anew(const Turn *turn)
{
    return turn->model->night > turn->phase->number && takes_extra(turn->night) &&
           !takes_extra(&turn->whole[-1].steps[turn->id]);
}

static bool reads_all(const Turn *turn)
{
    return turn->whole->is_full || turn->whole->edited_step == turn->id || takes_extra_anew(turn);
}

/* With no overlap given, no row that commits late may be missed. */
static int overlap_of(const Phase *phase)
{
    return phase->overlap == USUAL_OVERLAP   ? (phase->marks_times ? DAY : NEVER)
           : phase->overlap == SHORT_OVERLAP ? OVERLAP
                                             : 0;
}

static GArray *read_behind_watermark(const Turn *turn)
{
    const int night = turn->model->night;
    const bool is_same_source =
        night > turn->phase->number && turn->whole[-1].steps[turn->id].query == turn->night->query;
    if (!is_same_source || reads_all(turn))
        turn->state->watermark = 0;
    GArray *rows = watermarked_rows(turn->model->draw, turn->id, night);
    for (guint i = rows->len; i > 0; i--)
        if (g_array_index(rows, Row, i - 1).mark < turn->state->watermark - overlap_of(turn->phase))
            g_array_remove_index(rows, i - 1);
    return rows;
}

static GArray *read_source(const Turn *turn)
{
    const SourceKind source = turn->phase->source;
    const bool reads_again = reads_all(turn) && turn->step->kind != APPEND &&
                             !phase_changes_files(turn->step, turn->phase) &&
                             (source == CAPTURE || (source != DATED && phase_has_ledger(turn->step, turn->phase)));
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    g_array_set_clear_func(readings, clear_reading);
    for (int night = reads_again ? turn->phase->number : turn->model->night; night <= turn->model->night; night++) {
        const StepNight *past = &turn->model->draw->nights[night].steps[turn->id];
        for (const Delivery *delivery = past->deliveries; delivery < past->deliveries + past->count; delivery++) {
            const Delivery now = delivery_by_night(delivery, turn->model->night);
            const Reading reading = {
                turn->phase->has_watermark
                    ? read_behind_watermark(turn)
                    : g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Row)), now.rows, (guint)delivery->count),
                delivery->lacks_extra, source == DATED ? delivery->time : turn->whole->time};
            g_array_append_val(readings, reading);
        }
    }
    return readings;
}

typedef enum { LOADED, REJECTED, FILTERED } Fate;

/* Gives the row the values that the rules see. */
static Fate screen(const Turn *turn, Row *row)
{
    for (FieldId field = 0; field < FIELDS; field++)
        if ((FIELD[field].kind == LOOKUP && row->values[field] == BLANK_KEY) || row->operation == DELETE)
            row->values[field] = 0;
    if (turn->id == SALES && !row->values[CHANNEL] && row->operation != DELETE)
        row->values[CHANNEL] = USUAL_CHANNEL;
    if (turn->step->has_default && step_has(turn->id, CITY) && !row->values[CITY] && row->operation != DELETE)
        row->values[CITY] = USUAL_CITY;
    if (row->operation == IGNORED || row->values[TIER] == FILTERED_TIER)
        return FILTERED;
    const bool is_late = row->values[BUYER] && !turn->model->steps[CUSTOMER].members[row->values[BUYER]].has_row;
    return row->operation == UNLISTED || row->at == OPEN_END || (row->operation == UPSERT && !row->values[TIER]) ||
                   (turn->step->rejects_late && is_late)
               ? REJECTED
               : LOADED;
}

static void provide_extra(const Turn *turn, const Reading *first, const Reading *end)
{
    StepModel *state = turn->state;
    bool is_there = false;
    for (const Reading *reading = first; reading < end; reading++)
        is_there |= turn->night->extra != NOT_IN_JOB && !reading->lacks_extra;
    if (state->has_extra || !is_there)
        return;
    state->has_extra = true;
    state->extra_was_added = state->is_loaded;
    state->extra_since = turn->model->night;
    state->filled_at = NOT_FILLED;
}

static Event event_of(const Turn *turn, const Reading *reading, const Row *row)
{
    const bool tells = turn->night->extra != NOT_IN_JOB && !reading->lacks_extra;
    const bool is_missed = turn->state->has_extra || (turn->night->extra == IMPLIED && turn->phase->has_changes);
    Event event = {*row, tells ? TOLD : is_missed ? LACKING : NOT_YET, false};
    event.row.values[EXTRA] *= tells;
    return event;
}

static void hand_over(const Turn *turn)
{
    StepModel *state = turn->state;
    if (state->has_events == turn->phase->has_changes)
        return;
    const bool is_new =
        step_is_dimension(turn->step) ? state->filled_at == NOT_FILLED : state->extra_since == turn->model->night;
    const bool is_told = state->has_extra && !(state->extra_was_added && is_new);
    for (const Member *member = state->members; member <= state->members + KEYS && turn->step->kind == TYPE_2; member++)
        for (int i = 0; i < member->event_count; i++)
            state->snapshot_time = MAX(state->snapshot_time, member->events[i].row.at);
    for (Member *member = state->members; member <= state->members + KEYS; member++) {
        Version *sale = member->now.versions;
        if (state->has_events) {
            member_forget(member, turn->step, state->snapshot_time);
            continue;
        }
        sale->values[BUYER] = sale_customer(turn->model, sale->values, BUYER);
        sale->values[PAYEE] = sale_customer(turn->model, sale->values, PAYEE);
        member_seed(member, turn->step, state->snapshot_time,
                    is_told                         ? TOLD
                    : turn->night->extra == IMPLIED ? LACKING
                                                    : NOT_YET);
    }
    if (state->has_events && state->has_extra && state->extra_since < turn->model->night)
        state->filled_at = DAWN;
    state->has_events = turn->phase->has_changes;
}

static Snapshot begin_snapshot(const Turn *turn, int time)
{
    StepModel *state = turn->state;
    const bool fills = state->extra_was_added && turn->night->extra != NOT_IN_JOB && step_is_dimension(turn->step) &&
                       (state->filled_at == NOT_FILLED || state->filled_at == time);
    for (Member *member = state->members; member <= state->members + KEYS; member++) {
        if (turn->step->kind == REPLACE || turn->step->replaces_changed_files)
            member->now.count = 0;
        if (time != state->snapshot_time)
            member->before = member->now;
    }
    state->snapshot_time = time;
    if (fills)
        state->filled_at = time;
    return (Snapshot){turn->step, time, fills};
}

static void take_row(const Turn *turn, const Snapshot *snapshot, const Event *event)
{
    Member *member = &turn->state->members[event->row.key];
    const History history = turn->step->history[EXTRA];
    const bool is_removed = turn->state->has_extra && turn->night->extra == NOT_IN_JOB;
    member->is_stale = is_removed && (turn->phase->has_changes ||
                                      (turn->step->kind == TYPE_2 && (history == OVERWRITE || history == FIXED)));
    turn->state->watermark = MAX(turn->state->watermark, event->row.mark);
    if (turn->phase->has_changes) {
        member_log(member, event);
        member_replay(member, turn->step, turn->phase, turn->state->extra_was_added && turn->night->extra != IMPLIED);
    } else if (turn->step->kind == APPEND) {
        member->now.count++;
        for (FieldId field = 0; field < FIELDS; field++)
            member->now.versions[member->now.count - 1].values[field] = event->row.values[field];
    } else {
        member_send(member, snapshot, event);
    }
}

/* One landing: a dated snapshot, or all that the night reads. */
static void land(const Turn *turn, const Reading *first, const Reading *end)
{
    StepModel *state = turn->state;
    bool is_present[KEYS + 1] = {false}, is_sent[KEYS + 1] = {false};
    provide_extra(turn, first, end);
    hand_over(turn);
    const bool is_unfilled = state->filled_at == NOT_FILLED;
    const Snapshot snapshot = turn->phase->has_changes ? (Snapshot){0} : begin_snapshot(turn, first->time);
    for (const Reading *reading = first; reading < end; reading++) {
        for (guint i = 0; i < reading->rows->len; i++) {
            Row *row = &g_array_index(reading->rows, Row, i);
            const Fate fate = screen(turn, row);
            const Event event = event_of(turn, reading, row);
            is_present[row->key] |= fate != FILTERED;
            is_sent[row->key] |= fate == LOADED;
            state->rejected += fate == REJECTED;
            if (fate == LOADED)
                take_row(turn, &snapshot, &event);
        }
    }
    for (int key = 1; key <= KEYS; key++) {
        const bool is_missing = turn->phase->removes_missing && !is_present[key];
        const bool is_untold = is_unfilled ? !is_sent[key] : is_missing && turn->step->kind == TYPE_2;
        if (is_missing)
            member_miss(&state->members[key], &snapshot);
        for (int i = 0; i < state->members[key].now.count && snapshot.fills && is_untold; i++)
            state->members[key].now.versions[i].is_blank = true;
    }
    state->is_loaded = true;
}

static bool is_sold_to(const Model *model, int key)
{
    for (const Member *sale = model->steps[SALES].members; sale <= model->steps[SALES].members + KEYS; sale++)
        if (sale->now.count > 0 && (sale_customer(model, sale->now.versions->values, BUYER) == key ||
                                    sale_customer(model, sale->now.versions->values, PAYEE) == key))
            return true;
    return false;
}

static void run_step(const Turn *turn)
{
    StepModel *state = turn->state;
    state->rejected = 0;
    state->rereads_in_part = state->has_extra && takes_extra_anew(turn) && !turn->whole->is_full;
    state->has_deleted_flag |=
        turn->step->kind == TYPE_1 && (turn->phase->removes_missing || turn->phase->has_operations);
    if (turn->step->kind == CREATE_IF_MISSING && state->is_loaded)
        return;
    g_autoptr(GArray) readings = read_source(turn);
    const Reading *first = &g_array_index(readings, Reading, 0), *end = first + readings->len;
    if (turn->phase->source != DATED)
        land(turn, first, end);
    for (const Reading *reading = first; reading < end && turn->phase->source == DATED; reading++)
        land(turn, reading, reading + 1);
}

void model_run_night(Model *model)
{
    const Night *night = &model->draw->nights[++model->night];
    Member *customers = model->steps[CUSTOMER].members;
    bool is_late[KEYS + 1];
    for (int key = 1; key <= KEYS; key++)
        is_late[key] = customers[key].has_row && customers[key].now.count == 0;
    for (StepId id = 0; id < STEPS; id++) {
        run_step(&(Turn){model, id, &model->steps[id], &model->draw->steps[id], night, &night->steps[id],
                         &night->steps[id].phase});
        for (int key = 1; key <= KEYS && id >= CUSTOMER; key++)
            customers[key].has_row = customers[key].now.count > 0 || is_sold_to(model, key) ||
                                     (id == CUSTOMER ? is_late[key] : customers[key].has_row);
    }
}
