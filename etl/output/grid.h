/* Rows aligned for people. */
#ifndef ETL_OUTPUT_GRID_H
#define ETL_OUTPUT_GRID_H

#include "etl/output/console.h"

/* What becomes of a table that is wider than the terminal. */
typedef enum {
    FIT_NONE,
    FIT_WRAPPED, /* long cells take several lines; if that is not enough, each column takes one */
    FIT_COUNTS,  /* the same, once the columns that hold only zeros are left out */
} Fit;

typedef struct Grid Grid;

Grid *grid_new(Pool *pool, size_t width);
void grid_fit(Grid *grid, Fit fit);
/* The first row is the heading. `colours` may be NULL. */
void grid_add(Grid *grid, const Slice *row, const Colour *colours);
void grid_end(Grid *grid);

gboolean cell_is_number(Slice text);

#endif
