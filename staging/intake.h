/* A step's way from its source to its rules:
 *
 *     Intake *intake = intake_open(load);
 *     for (Landed *landed; (landed = intake_next(intake, NULL));)
 *         ...the rules...
 *     intake_close(intake);
 *
 * There is one landing in all, none if no file is new and there is no <present>, or one for each dated snapshot. */
#ifndef STAGING_INTAKE_H
#define STAGING_INTAKE_H

#include "staging/landing/landed.h"

typedef struct {
    Load *load;
    Table *table;          /* NULL after an error, or if there is nothing yet to tell its columns */
    gboolean awaits_shape; /* the stored table is still as it was, for the source may read it */
    Extract *extract;
    guint next_part;
    gboolean has_landed;
    const Sql *outer; /* the load's scope before the first landing */
    Pool *round;      /* of its scope since the last one */
} Intake;

/* Starts the source, and creates or alters the step's table and those that it looks up. */
Intake *intake_open(Load *load);
/* `easy_rows` may be NULL. It gives the load a new scope, and frees all that was made in that of the landing before;
 * what must last goes into the catalog's pool. */
Landed *intake_next(Intake *intake, DescribeEasyRows easy_rows);
/* Applies min-rows, and records how far the source has been read. */
void intake_close(const Intake *intake);

/* Creates the step's table if need be, after those that it looks up. */
Table *table_require(Load *load, const Step *step);

#endif
