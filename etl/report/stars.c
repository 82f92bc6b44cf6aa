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
    int roles; /* 0 for an aggregate of the centre */
} Point;

static GPtrArray *points_of(const Page *page, const Step *centre)
{
    GPtrArray *points = pool_array(page->pool);
    FOR_EACH (const Step, step, page->job->steps) {
        Point point = {step, 0};
        FOR_EACH (const Mapping, mapping, centre->mappings)
            point.roles += mapping->dimension == step;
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
        page_add(page, "<path class=\"%s\" d=\"M%d %d C%d %d %d %d %d %d\"/>", point->roles ? "lookup" : "summary",
                 from, middle, from + reach / 2, middle, from + reach / 2, level, from + reach, level);
        add_box(page, *point, is_right ? 2 : 0, top);
    }
    add_box(page, (Point){centre, 0}, 1, middle - BOX_HEIGHT / 2);
    page_add(page, "</svg>\n");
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
            add_box(page, (Point){alone->pdata[i], 0}, i % COLUMNS, MARGIN + i / COLUMNS * (BOX_HEIGHT + DOWN));
        page_add(page, "</svg>\n");
    }
    page_add(page, "</div>\n");
}
