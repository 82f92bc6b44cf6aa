/* The report's page while it is being written. */
#ifndef ETL_REPORT_PAGE_H
#define ETL_REPORT_PAGE_H

#include "etl/run/run.h"

typedef struct {
    Pool *pool;
    GString *html;
    const Job *job;
    const Visit *visit;    /* NULL if nothing was ever loaded */
    const GPtrArray *runs; /* the latest RunRecords, newest first */
} Page;

/* ---- page.c */

/* Adds markup; its arguments are escaped. */
void page_add(const Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Text from data or messages, without passwords and with control characters spelled out. NULL gives "". */
const char *page_text(const Page *page, const char *text);
/* With its digits in groups. */
const char *page_number(const Page *page, gint64 number);
/* Opens a table with these comma-separated headings. Those that start with # are of numbers. */
void page_open_table(const Page *page, const char *headings);
void page_close_table(const Page *page);
/* The position of a step in the job, which names its anchor; or -1. */
int page_step_index(const Page *page, const char *name);
/* The step's name, as a link to its columns. */
void page_add_link(const Page *page, const char *name);
/* The step's table as it is in the warehouse, or NULL. */
const Table *page_loaded_table(const Page *page, const Step *step);

/* ---- One for each part that has a file of its own */

void page_add_stars(const Page *page);
/* `verified` is as in a Verdict. */
void page_add_checks(const Page *page, const GPtrArray *verified);
void page_add_trends(const Page *page);
void page_add_charts(const Page *page);
void page_add_columns(const Page *page);

#endif
