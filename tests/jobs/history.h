/* The model of one member, or of one row of a fact or table: the docs' rules as plain loops. */
#ifndef TESTS_JOBS_HISTORY_H
#define TESTS_JOBS_HISTORY_H

#include "tests/jobs/draw.h"

enum { MOST_EVENTS = 128 };

/* What a row says of the column EXTRA. */
typedef enum { TOLD, LACKING, NOT_YET } Telling;

typedef struct {
    Row row;
    Telling telling;
    bool is_seeded;
} Event;

typedef struct {
    int values[FIELDS];
    int start, end;
    bool is_blank; /* EXTRA has not been told since it began */
} Version;

/* Without history, there is at most one version. */
typedef struct {
    Version versions[MOST_EVENTS];
    int count;
    bool is_deleted;
} Versions;

typedef struct {
    Versions now, before; /* the latter as of the start of the latest snapshot's time */
    Event events[MOST_EVENTS];
    int event_count;
    bool has_row;  /* be it a late one */
    bool is_stale; /* written while EXTRA was out of the job, so that its values there are not defined */
} Member;

typedef struct {
    const StepDraw *step;
    int time;
    bool fills; /* EXTRA is new in it */
} Snapshot;

void member_send(Member *member, const Snapshot *snapshot, const Event *sent);
void member_miss(Member *member, const Snapshot *snapshot);

void member_log(Member *member, const Event *event);
void member_replay(Member *member, const StepDraw *step, const Phase *phase, bool extra_was_added);

/* From snapshots to events, and back. `last` is the time of the latest snapshot, or of the latest event. */
void member_seed(Member *member, const StepDraw *step, int last, Telling telling);
void member_forget(Member *member, const StepDraw *step, int last);

#endif
