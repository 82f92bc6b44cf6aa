/* The report's charts: a bar for each of the latest runs. */
#include "etl/report/page.h"

#include <math.h>

enum { WIDTH = 526, HEIGHT = 140, TOP = 24, BASE = 120, LABEL_LINE = 134, TITLE_LINE = 14, LOWEST_BAR = 2 };
enum { FEWEST_PLACES = 10, MOST_LABELS = 15, GAP = 3 };

typedef enum { MEASURE_ROWS, MEASURE_SECONDS } Measure;

static double total(const RunRecord *run, Measure measure)
{
    double sum = 0;
    FOR_EACH (const Outcome, outcome, run->outcomes)
        sum += measure == MEASURE_ROWS ? (double)outcome->counts.read : outcome->seconds;
    return sum;
}

static const char *spelled(const Page *page, double amount, Measure measure)
{
    return measure == MEASURE_ROWS ? pool_printf(page->pool, "%s rows", page_number(page, llround(amount)))
                                   : pool_printf(page->pool, "%.2f s", amount);
}

static void add_chart(const Page *page, const char *title, Measure measure)
{
    const int count = (int)page->runs->len, place = WIDTH / MAX(count, FEWEST_PLACES);
    double most = 0;
    FOR_EACH (const RunRecord, run, page->runs)
        most = fmax(most, total(run, measure));
    page_add(page, "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"group\" aria-label=\"%s\">\n", WIDTH, HEIGHT,
             title);
    page_add(page, "<text y=\"%d\" class=\"title\">%s</text><text x=\"%d\" y=\"%d\" class=\"most\">%s</text>\n",
             TITLE_LINE, title, WIDTH, TITLE_LINE, spelled(page, most, measure));
    page_add(page, "<path class=\"level\" d=\"M0 %d H%d M0 %d H%d\"/>\n", TOP, WIDTH, BASE, WIDTH);
    for (int age = count - 1; age >= 0; age--) {
        const RunRecord *run = page->runs->pdata[age];
        const double amount = total(run, measure);
        const int left = (count - 1 - age) * place,
                  height = MAX(LOWEST_BAR, most > 0 ? (int)lround(amount / most * (BASE - TOP)) : 0);
        page_add(page, "<rect class=\"bar %s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">",
                 STATUS_NAMES[run->status], left, BASE - height, place - GAP, height);
        page_add(page, "<title>Run %" G_GINT64_FORMAT ", %.16s, %s: %s</title></rect>\n", run->run, run->started,
                 STATUS_NAMES[run->status], spelled(page, amount, measure));
        if (count <= MOST_LABELS || age % 2 == 0)
            page_add(page, "<text x=\"%d\" y=\"%d\" class=\"label\">%" G_GINT64_FORMAT "</text>\n",
                     left + (place - GAP) / 2, LABEL_LINE, run->run);
    }
    page_add(page, "</svg>\n");
}

void page_add_charts(const Page *page)
{
    if (page->runs->len == 0)
        return;
    page_add(page, "<h2>Runs</h2>\n<div class=\"drawings\">\n");
    add_chart(page, "Rows read", MEASURE_ROWS);
    add_chart(page, "Time", MEASURE_SECONDS);
    page_add(page, "</div>\n");
}
