#include "etl/output/grid.h"
#include "core/number.h"

#include <stdio.h>
#include <string.h>

/* The columns are as wide as the first rows need, so that a long result can stream. */
enum { MEASURED_ROWS = 2000, WIDEST_PADDING = 100, GAP = 2, NARROWEST_WRAPPED = 20 };

typedef struct {
    const char *text;
    Colour colour;
} Cell;

typedef struct {
    const char *name;
    size_t width;
    gboolean has_words; /* one without is aligned to the right */
    gboolean has_more_than_zeros, is_hidden;
} GridColumn;

struct Grid {
    Pool *pool;
    size_t width, rows;
    GridColumn *columns;
    GArray *cells; /* those not printed yet */
    Fit fit;
    size_t room;                     /* the terminal's width, if the rows are fitted to it; else 0 */
    gboolean is_measured, is_turned; /* the latter: each cell takes a line, beside its column's name */
    size_t printed_rows;
};

gboolean cell_is_number(Slice text)
{
    double real;
    return text.text && text.length > 0 && !g_ascii_isspace(text.text[0]) && text.text[0] != '+' &&
           number_read_float(text, NUMBERS_PLAIN, &real) == NUMBER_OK;
}

Grid *grid_new(Pool *pool, size_t width)
{
    Grid *grid = POOL_NEW(pool, Grid, 1);
    *grid = (Grid){.pool = pool,
                   .width = width,
                   .columns = POOL_NEW(pool, GridColumn, width),
                   .cells = pool_items(pool, sizeof(Cell))};
    return grid;
}

void grid_fit(Grid *grid, Fit fit)
{
    grid->fit = fit;
    grid->room = fit == FIT_NONE ? 0 : console_width();
}

static size_t total_width(const Grid *grid)
{
    size_t total = 0;
    for (size_t i = 0; i < grid->width; i++)
        total += grid->columns[i].is_hidden ? 0 : grid->columns[i].width + (total > 0 ? GAP : 0);
    return total;
}

static gboolean narrow_widest(const Grid *grid)
{
    GridColumn *widest = NULL;
    for (GridColumn *column = grid->columns; column < grid->columns + grid->width; column++)
        if (!column->is_hidden && column->width > (widest ? widest->width : NARROWEST_WRAPPED))
            widest = column;
    if (widest)
        widest->width--;
    return widest != NULL;
}

static void fit_to_room(Grid *grid)
{
    const gboolean drops_zeros = grid->fit == FIT_COUNTS && grid->rows > 1 && total_width(grid) > grid->room;
    for (size_t i = 0; drops_zeros && i < grid->width; i++)
        grid->columns[i].is_hidden = !grid->columns[i].has_more_than_zeros;
    while (total_width(grid) > grid->room && narrow_widest(grid))
        continue;
    grid->is_turned = total_width(grid) > grid->room;
}

/* Prints as much of the text as fits, and gives the rest. Blanks wait in `owed`, so that no line ends in them. */
static const char *print_piece(const Grid *grid, const GridColumn *column, const Cell *cell, const char *text,
                               size_t *owed)
{
    const char *end = grid->room ? console_break(text, column->width) : text + strlen(text);
    const size_t used = console_measure(text, end), padding = column->width - MIN(column->width, used);
    *owed += column->has_words ? 0 : padding;
    if (end > text) {
        printf("%*s%s%.*s%s", (int)*owed, "", cell->colour ? console_colour(cell->colour) : "", (int)(end - text), text,
               cell->colour ? console_colour(COLOUR_NONE) : "");
        *owed = 0;
    }
    *owed += (column->has_words ? padding : 0) + GAP;
    return end;
}

static void print_row(const Grid *grid, const GridColumn *columns, const Cell *cells, size_t width)
{
    g_autofree const char **rests = g_new(const char *, width);
    for (size_t i = 0; i < width; i++)
        rests[i] = columns[i].is_hidden ? "" : cells[i].text;
    for (gboolean has_more = TRUE; has_more; putchar('\n')) {
        size_t owed = 0;
        has_more = FALSE;
        for (size_t i = 0; i < width; i++) {
            if (!columns[i].is_hidden)
                rests[i] = print_piece(grid, &columns[i], &cells[i], rests[i], &owed);
            has_more |= *rests[i] != '\0';
        }
    }
}

static void print_turned(const Grid *grid, const Cell *cells)
{
    size_t widest = 1;
    for (size_t i = 0; i < grid->width; i++)
        if (!grid->columns[i].is_hidden)
            widest = MAX(widest, console_measure(grid->columns[i].name, NULL));
    widest = MIN(widest, grid->room / 3);
    const GridColumn sides[] = {{.width = widest, .has_words = TRUE},
                                {.width = grid->room - widest - GAP, .has_words = TRUE}};
    if (grid->printed_rows > 1)
        putchar('\n');
    for (size_t i = 0; grid->printed_rows > 0 && i < grid->width; i++)
        if (!grid->columns[i].is_hidden)
            print_row(grid, sides, (const Cell[]){{grid->columns[i].name, COLOUR_HEADING}, cells[i]},
                      G_N_ELEMENTS(sides));
}

void grid_end(Grid *grid)
{
    if (grid->room && !grid->is_measured)
        fit_to_room(grid);
    grid->is_measured = TRUE;
    for (size_t first = 0; first < grid->cells->len; first += grid->width, grid->printed_rows++) {
        const Cell *cells = &g_array_index(grid->cells, Cell, first);
        if (grid->is_turned)
            print_turned(grid, cells);
        else
            print_row(grid, grid->columns, cells, grid->width);
        for (size_t i = 0; i < grid->width; i++)
            g_free((char *)cells[i].text);
    }
    g_array_set_size(grid->cells, 0);
}

static void measure(const Grid *grid, GridColumn *column, Slice value, const char *shown)
{
    column->width = MAX(column->width, MIN(console_measure(shown, NULL), WIDEST_PADDING));
    if (grid->rows == 0)
        column->name = pool_copy(grid->pool, shown);
    else if (value.length > 0) {
        column->has_words |= !cell_is_number(value);
        column->has_more_than_zeros |= !slice_is(value, "0");
    }
}

void grid_add(Grid *grid, const Slice *row, const Colour *colours)
{
    for (size_t i = 0; i < grid->width; i++) {
        GString *text = g_string_new(NULL);
        console_escape(text, row[i].text ? row[i] : slice_of("NULL"), FALSE);
        const Cell cell = {g_string_free(text, FALSE), grid->rows == 0 ? COLOUR_HEADING
                                                       : colours       ? colours[i]
                                                                       : COLOUR_NONE};
        g_array_append_val(grid->cells, cell);
        if (!grid->is_measured)
            measure(grid, &grid->columns[i], row[i], cell.text);
    }
    if (++grid->rows > MEASURED_ROWS)
        grid_end(grid);
}
