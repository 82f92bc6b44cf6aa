/* A drawn job that is copied, reshaped or taken over between two nights. */
#ifndef TESTS_JOBS_MOVES_H
#define TESTS_JOBS_MOVES_H

#include "tests/jobs/files.h"

typedef enum {
    STAYS,
    COPIED,
    RENAMED,    /* from other names to the drawn ones */
    WIDENED,    /* from the drawn types, and other own columns */
    REMODELLED, /* from type 1, or from other histories; the model cannot tell what that gives */
    TAKEN_OVER,
} Move;

extern const char *const OLD_STEP_NAME[STEPS];

/* Leaves out of the draw what the move is not meant for. `turn` is the first night after it. */
void move_fit(Draw *draw, Move move, int turn);
/* Edits the job files that have just been written. */
void move_edit_job(const Draw *draw, Move move, int night, int turn);
/* Makes the case's warehouse one of this server, or with NULL a SQLite file. */
void move_use_server(const char *server);
/* The same, with a copy of the one before. */
void move_copy_to(const char *server);
/* Exports the star for its <initial>, and starts an empty warehouse. */
void move_export(const Draw *draw);
/* The star's rows. A surrogate key shows only if it is in the export. */
const char *move_dump(const Draw *draw, int turn);
/* Notes the keys that an export would have. */
void move_note_keys(const Draw *draw);

#endif
