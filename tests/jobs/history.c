#include "tests/jobs/history.h"

#include <stdlib.h>
#include <string.h>

static Version *latest(Versions *versions)
{
    return versions->count > 0 ? &versions->versions[versions->count - 1] : NULL;
}

static Version *begin_version(Versions *versions, const StepDraw *step, const int *values, int time)
{
    Version *version = &versions->versions[versions->count++];
    *version = (Version){.start = versions->count == 1 && step->has_first_start ? FIRST_START : time, .end = NEVER};
    memcpy(version->values, values, sizeof version->values);
    return version;
}

static void set_in_all(Versions *versions, FieldId field, int value)
{
    for (int i = 0; i < versions->count; i++)
        versions->versions[i].values[field] = value;
}

static bool differs(const StepDraw *step, const int *old, const int *values, bool extra_counts)
{
    for (FieldId field = 0; field < FIELDS; field++)
        if (step->history[field] == VERSION && old[field] != values[field] && (field != EXTRA || extra_counts))
            return true;
    return false;
}

static bool is_filled(const Snapshot *snapshot, const Version *version)
{
    return version->is_blank || snapshot->fills;
}

static void send_without_history(Member *member, const Snapshot *snapshot, const Event *sent)
{
    Version *row = latest(&member->now);
    const Version *first = latest(&member->before);
    if (!row) {
        row = begin_version(&member->now, snapshot->step, (int[FIELDS]){0}, 0);
        row->is_blank = sent->telling == LACKING;
    }
    for (FieldId field = 0; field < FIELDS; field++)
        if ((field != EXTRA || sent->telling == TOLD) &&
            (snapshot->step->history[field] != FIXED || !first || (field == EXTRA && is_filled(snapshot, first))))
            row->values[field] = sent->row.values[field];
    row->is_blank = sent->telling == LACKING && (row->is_blank || snapshot->fills) && !row->values[EXTRA];
    member->now.is_deleted = false;
}

void member_send(Member *member, const Snapshot *snapshot, const Event *sent)
{
    const StepDraw *step = snapshot->step;
    if (step->kind != TYPE_2) {
        send_without_history(member, snapshot, sent);
        return;
    }
    Versions *versions = &member->now;
    const bool tells = sent->telling == TOLD;
    *versions = member->before;
    Version *current = latest(versions);
    const Version first = current ? versions->versions[0] : (Version){0};
    const bool is_new = !current, stands = current && current->end >= snapshot->time;
    const bool goes_on =
        stands && !differs(step, current->values, sent->row.values, tells && !is_filled(snapshot, current));
    if (stands)
        current->end = goes_on ? NEVER : snapshot->time;
    if (!goes_on)
        current = begin_version(versions, step, sent->row.values, snapshot->time);
    for (FieldId field = 0; field < FIELDS; field++) {
        const bool is_told = field != EXTRA || tells;
        const bool is_kept =
            !is_told || (step->history[field] == FIXED && !is_new && !(field == EXTRA && is_filled(snapshot, &first)));
        if (step->history[field] == OVERWRITE || step->history[field] == FIXED)
            set_in_all(versions, field, is_kept ? first.values[field] : sent->row.values[field]);
        else if (is_told)
            current->values[field] = sent->row.values[field];
    }
    current->is_blank |= sent->telling == LACKING && !current->values[EXTRA] && (!goes_on || snapshot->fills);
    for (int i = 0; i < versions->count && tells; i++)
        versions->versions[i].is_blank = false;
}

void member_miss(Member *member, const Snapshot *snapshot)
{
    const Version *current = latest(&member->now);
    if (snapshot->step->kind == TYPE_1) {
        member->now.is_deleted = current != NULL;
    } else if (snapshot->step->kind != TYPE_2) {
        member->now.count = 0;
    } else if (current && current->end > snapshot->time) {
        member->now = member->before;
        Version *earlier = latest(&member->now);
        if (earlier)
            earlier->end = MIN(earlier->end, snapshot->time);
    }
}

void member_log(Member *member, const Event *event)
{
    Event *logged = member->events;
    while (logged < member->events + member->event_count &&
           (logged->is_seeded || logged->row.at != event->row.at || logged->row.order != event->row.order))
        logged++;
    const Event before = *logged;
    const bool is_new = logged == member->events + member->event_count;
    member->event_count += is_new;
    *logged = *event;
    if (event->row.operation == DELETE) {
        logged->telling = event->telling == NOT_YET ? NOT_YET : LACKING;
    } else if (!is_new && event->telling == LACKING) {
        logged->telling = before.telling;
        logged->row.values[EXTRA] = before.row.values[EXTRA];
    }
}

static int in_sequence(const void *left, const void *right)
{
    const Event *a = left, *b = right;
    return a->row.at != b->row.at         ? a->row.at - b->row.at
           : a->is_seeded != b->is_seeded ? b->is_seeded - a->is_seeded
                                          : a->row.order - b->row.order;
}

/* What a member's events have come to so far. */
typedef struct {
    int values[FIELDS];
    int told_at; /* when EXTRA was last told, or NEVER */
} State;

static void take_in(State *state, const Event *event, const StepDraw *step, const Phase *phase, bool extra_was_added)
{
    const Row *row = &event->row;
    const bool keeps_nulls = phase->keeps_nulls && !event->is_seeded;
    const int extra = state->values[EXTRA];
    for (FieldId field = 0; field < FIELDS; field++)
        if (row->operation == DELETE || row->values[field] ||
            (!keeps_nulls && (field != EXTRA || event->telling == TOLD)))
            state->values[field] = row->operation == DELETE ? 0 : row->values[field];
    if (row->operation == DELETE && step_is_dimension(step) && !phase->keeps_nulls)
        state->values[EXTRA] = extra;
    if (row->operation != DELETE &&
        (row->values[EXTRA] || (event->telling == TOLD && !(keeps_nulls && extra_was_added))))
        state->told_at = row->at;
}

typedef struct {
    Versions *versions;
    State first, last; /* of the upserts that show; `first` has the first EXTRA that was told */
    int began;
} Replay;

static void show(Replay *replay, const StepDraw *step, const State *state, const Event *event, int end,
                 bool may_be_blank)
{
    Version *current = latest(replay->versions);
    const bool extra_counts = current && replay->last.told_at != NEVER && !current->is_blank;
    if (!current)
        replay->first = *state;
    if (replay->first.told_at == NEVER && state->told_at != NEVER) {
        replay->first.values[EXTRA] = state->values[EXTRA];
        replay->first.told_at = state->told_at;
    }
    if (!current || (step->kind == TYPE_2 && (current->end != event->row.at ||
                                              differs(step, replay->last.values, state->values, extra_counts)))) {
        current = begin_version(replay->versions, step, state->values, event->row.at);
        replay->began = event->row.at;
    }
    memcpy(current->values, state->values, sizeof current->values);
    current->end = end;
    current->is_blank =
        may_be_blank && event->telling == LACKING && (state->told_at == NEVER || state->told_at < replay->began);
    if (current->is_blank)
        current->values[EXTRA] = 0;
    replay->last = *state;
}

void member_replay(Member *member, const StepDraw *step, const Phase *phase, bool extra_was_added)
{
    State state = {.told_at = NEVER};
    Replay replay = {.versions = &member->now};
    qsort(member->events, (size_t)member->event_count, sizeof(Event), in_sequence);
    member->now.count = 0;
    for (int i = 0; i < member->event_count; i++) {
        const Event *event = &member->events[i];
        const int next = i + 1 < member->event_count ? event[1].row.at : NEVER;
        const int end = event->row.until ? MIN(event->row.until, next) : next;
        take_in(&state, event, step, phase, extra_was_added);
        member->now.is_deleted = event->row.operation == DELETE;
        if (event->row.operation != DELETE && end > event->row.at)
            show(&replay, step, &state, event, end, step->kind == TYPE_2 && !phase->keeps_nulls);
    }
    for (FieldId field = 0; field < FIELDS; field++)
        if (step->history[field] == OVERWRITE || step->history[field] == FIXED)
            set_in_all(&member->now, field,
                       (step->history[field] == FIXED ? &replay.first : &replay.last)->values[field]);
    if (!step_is_dimension(step) && member->now.is_deleted)
        member->now.count = 0;
}

void member_seed(Member *member, const StepDraw *step, int last, Telling telling)
{
    const Versions *versions = &member->now;
    for (int i = 0; i < versions->count; i++) {
        const Version *version = &versions->versions[i];
        const bool has_history = step->kind == TYPE_2,
                   is_followed = i + 1 < versions->count && version[1].start == version->end;
        Event *event = &member->events[member->event_count++];
        *event = (Event){.row.at = has_history ? version->start : DAWN,
                         .telling = telling == TOLD && version->is_blank && step_is_dimension(step) &&
                                            (has_history || step->history[EXTRA] == FIXED)
                                        ? LACKING
                                        : telling,
                         .is_seeded = true};
        memcpy(event->row.values, version->values, sizeof version->values);
        if (has_history && version->end > last && version->end != NEVER)
            event->row.until = version->end;
        if (has_history ? version->end <= last && !is_followed : step->kind == TYPE_1 && versions->is_deleted)
            member->events[member->event_count++] =
                (Event){.row = {.at = has_history ? version->end : DAWN + 1, .operation = DELETE}, .is_seeded = true};
    }
}

void member_forget(Member *member, const StepDraw *step, int last)
{
    for (int i = 0; i < member->now.count; i++) {
        Version *version = &member->now.versions[i];
        version->is_blank = !version->values[EXTRA];
        for (const Event *event = member->events; event < member->events + member->event_count; event++)
            if (event->row.operation != DELETE && event->telling == TOLD &&
                (step->history[EXTRA] != VERSION || event->row.at >= version->start))
                version->is_blank = false;
    }
    member->event_count = 0;
    member->before = member->now;
    if (step->kind == TYPE_2 && latest(&member->before) && latest(&member->before)->start == last)
        member->before.count--;
}
