/* The report's diagrams. Each table that points at others, or is summarized, gets a small star of its own: one drawing
 * of thirty steps would be a tangle. */
#include "etl/report/page.h"

enum {
    BOX_WIDTH = 150,
    BOX_HEIGHT = 42,
    ACROSS = 36,
    DOWN = 10,
    MARGIN = 2,
    CORNER = 6,
    NAME_LINE = 18,
    KIND_LINE = 33
};
enum { COLUMNS = 3, LONGEST_NAME = 19, WIDTH = COLUMNS * BOX_WIDTH + (COLUMNS - 1) * ACROSS + 2 * MARGIN };

typedef struct {
    const Step *step;
    int roles;            /* 0 for an aggregate of the centre */
    gboolean is_followed; /* the centre gets a version wherever it does */
} Point;

static GPtrArray *points_of(const Page *page, const Step *centre)
{
    GPtrArray *points = pool_array(page->pool);
    FOR_EACH (const Step, step, page->job->steps) {
        Point point = {.step = step};
        FOR_EACH (const Column, column, centre->table->columns) {
            point.roles += column_looks_up(column, step->table);
            point.is_followed |= column_looks_up(column, step->table) && column->is_chained;
        }
        if (point.roles > 0 || step->summarized == centre)
            g_ptr_array_add(points, pool_own(page->pool, g_memdup2(&point, sizeof point), g_free));
    }
    return points;
}

static const char *shortened(const Page *page, const char *name)
{
    const char *whole = page_text(page, name), *end = whole;
    for (int width = 0; *end && width < LONGEST_NAME; end = g_utf8_next_char(end))
        width += g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
    return *end ? pool_printf(page->pool, "%.*s\u2026", (int)(g_utf8_prev_char(end) - whole), whole) : whole;
}

static const char *last_status(const Page *page, const Step *step)
{
    if (page->runs->len > 0)
        FOR_EACH (const Outcome, outcome, ((const RunRecord *)page->runs->pdata[0])->outcomes)
            if (name_equal(outcome->step, step->name) && outcome->status != STATUS_OK)
                return STATUS_NAMES[outcome->status];
    return NULL;
}

static void add_box(const Page *page, Point point, int column, int top)
{
    const Table *table = point.step->table;
    const int left = MARGIN + column * (BOX_WIDTH + ACROSS), middle = left + BOX_WIDTH / 2;
    const char *status = last_status(page, point.step), *kind = TABLE_KIND_NAMES[table->kind];
    page_add(page, "<a href=\"#step-%d\" class=\"box %s %s\"><title>%s</title>", page_step_index(page, table->name),
             table_is_dimension(table) ? "dimension" : kind, status ? status : "", page_text(page, table->name));
    page_add(page, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>", left, top, BOX_WIDTH, BOX_HEIGHT,
             CORNER);
    page_add(page, "<text x=\"%d\" y=\"%d\" class=\"name\">%s</text>", middle, top + NAME_LINE,
             shortened(page, table->name));
    page_add(page, "<text x=\"%d\" y=\"%d\" class=\"kind\">%s%s</text></a>\n", middle, top + KIND_LINE, kind,
             status            ? pool_printf(page->pool, ", %s", status)
             : point.roles > 1 ? pool_printf(page->pool, ", %d roles", point.roles)
                               : "");
}

static int height_of(int rows)
{
    return rows * (BOX_HEIGHT + DOWN) - DOWN + 2 * MARGIN;
}

static void open_drawing(const Page *page, int rows, const char *label)
{
    page_add(page, "<svg class=\"star\" viewBox=\"0 0 %d %d\" role=\"group\" aria-label=\"%s\">\n", WIDTH,
             height_of(rows), page_text(page, label));
}

/* The points go to the left and the right in turn, and each side is centred. */
static void add_star(const Page *page, const Step *centre, const GPtrArray *points)
{
    const int count = (int)points->len, rows = MAX((count + 1) / 2, 1), middle = height_of(rows) / 2;
    open_drawing(page, rows, centre->name);
    for (int i = 0; i < count; i++) {
        const Point *point = points->pdata[i];
        const gboolean is_right = i % 2;
        const int on_side = is_right ? count / 2 : (count + 1) / 2;
        const int top = MARGIN + middle - height_of(on_side) / 2 + i / 2 * (BOX_HEIGHT + DOWN),
                  level = top + BOX_HEIGHT / 2;
        const int from = (WIDTH + (is_right ? BOX_WIDTH : -BOX_WIDTH)) / 2, reach = is_right ? ACROSS : -ACROSS;
        page_add(page, "<path class=\"%s\" d=\"M%d %d C%d %d %d %d %d %d\"/>",
                 point->is_followed ? "chain"
                 : point->roles     ? "lookup"
                                    : "summary",
                 from, middle, from + reach / 2, middle, from + reach / 2, level, from + reach, level);
        add_box(page, *point, is_right ? 2 : 0, top);
    }
    add_box(page, (Point){.step = centre}, 1, middle - BOX_HEIGHT / 2);
    page_add(page, "</svg>\n");
}

/* The first step that looks at the dimension's versions, and is of that kind; or NULL. */
static const Step *step_above(const Page *page, const Step *dimension, TableKind kind)
{
    FOR_EACH (const Step, step, page->job->steps)
        FOR_EACH (const Mapping, mapping, step->mappings)
            if (mapping->dimension == dimension && step->table->kind == kind && !mapping->column->is_durable)
                return step;
    return NULL;
}

/* It winds from row to row. Where a dimension follows several, their own stars show the others. */
static void add_chain(const Page *page, const Step *top)
{
    GPtrArray *steps = pool_array(page->pool), *names = pool_array(page->pool);
    if (step_above(page, top, TABLE_FACT))
        array_add(steps, step_above(page, top, TABLE_FACT));
    for (const Step *step = top, *next = NULL; step; step = g_steal_pointer(&next)) {
        array_add(steps, step);
        FOR_EACH (const Mapping, mapping, step->mappings)
            next = !next && mapping->column->is_chained ? mapping->dimension : next;
    }
    FOR_EACH (const Step, step, steps)
        array_add(names, step->name);
    open_drawing(page, ((int)steps->len + COLUMNS - 1) / COLUMNS,
                 pool_printf(page->pool, "The chain %s", text_join(page->pool, names, ", ")));
    for (int i = 0; i < (int)steps->len; i++) {
        const int row = i / COLUMNS, column = row % 2 ? COLUMNS - 1 - i % COLUMNS : i % COLUMNS;
        const int top_edge = MARGIN + row * (BOX_HEIGHT + DOWN),
                  middle = MARGIN + column * (BOX_WIDTH + ACROSS) + BOX_WIDTH / 2;
        const int back = row % 2 ? 1 : -1;
        if (i % COLUMNS > 0)
            page_add(page, "<path class=\"chain\" d=\"M%d %d h%d\"/>", middle + back * BOX_WIDTH / 2,
                     top_edge + BOX_HEIGHT / 2, back * ACROSS);
        else if (i > 0)
            page_add(page, "<path class=\"chain\" d=\"M%d %d v-%d\"/>", middle, top_edge, DOWN);
        add_box(page, (Point){.step = steps->pdata[i]}, column, top_edge);
    }
    page_add(page, "</svg>\n");
}

static void add_chains(const Page *page)
{
    gboolean has_any = FALSE;
    FOR_EACH (const Step, step, page->job->steps) {
        if (!table_is_chained(step->table) || step_above(page, step, TABLE_TYPE2))
            continue;
        if (!has_any)
            page_add(page, "<h3>Chains <span class=\"quiet\">each follows the versions of the next</span></h3>\n<div "
                           "class=\"drawings\">\n");
        has_any = TRUE;
        add_chain(page, step);
    }
    if (has_any)
        page_add(page, "</div>\n");
}

void page_add_stars(const Page *page)
{
    GPtrArray *alone = array_concat(page->pool, page->job->steps, pool_array(page->pool));
    page_add(page, "<h2>The star</h2>\n<div class=\"drawings\">\n");
    FOR_EACH (Step, step, page->job->steps) {
        const GPtrArray *points = points_of(page, step);
        if (points->len == 0)
            continue;
        add_star(page, step, points);
        g_ptr_array_remove(alone, step);
        FOR_EACH (const Point, point, points)
            g_ptr_array_remove(alone, (Step *)point->step);
    }
    if (alone->len > 0) {
        open_drawing(page, ((int)alone->len + COLUMNS - 1) / COLUMNS, "Tables that stand alone");
        for (int i = 0; i < (int)alone->len; i++)
            add_box(page, (Point){.step = alone->pdata[i]}, i % COLUMNS, MARGIN + i / COLUMNS * (BOX_HEIGHT + DOWN));
        page_add(page, "</svg>\n");
    }
    page_add(page, "</div>\n");
    add_chains(page);
}
