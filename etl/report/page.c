#include "etl/report/page.h"

#include <string.h>

void page_add(const Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->html, markup);
}

const char *page_text(const Page *page, const char *text)
{
    g_autofree char *scrubbed = text_scrub(text ? text : "");
    GString *safe = g_string_new(NULL);
    console_escape(safe, slice_of(scrubbed), TRUE);
    return pool_take(page->pool, g_string_free(safe, FALSE));
}

const char *page_number(const Page *page, gint64 number)
{
    enum { GROUP = 3 };
    GString *digits = g_string_new(NULL);
    g_string_printf(digits, "%" G_GINT64_FORMAT, number);
    for (gssize place = (gssize)digits->len - GROUP; place > 0; place -= GROUP)
        g_string_insert_c(digits, place, ',');
    return pool_take(page->pool, g_string_free(digits, FALSE));
}

void page_open_table(const Page *page, const char *headings)
{
    const GPtrArray *names = text_split(page->pool, headings);
    page_add(page, "<div class=\"wide\"><table>\n<thead><tr>");
    FOR_EACH (const char, name, names)
        page_add(page, "<th class=\"%s\">%s</th>", *name == '#' ? "number" : "", name + (*name == '#'));
    page_add(page, "</tr></thead>\n<tbody>\n");
}

void page_close_table(const Page *page)
{
    page_add(page, "</tbody></table></div>\n");
}

int page_step_index(const Page *page, const char *name)
{
    for (guint i = 0; i < page->job->steps->len; i++)
        if (name_equal(((const Step *)page->job->steps->pdata[i])->name, name))
            return (int)i;
    return -1;
}

void page_add_link(const Page *page, const char *name)
{
    if (page_step_index(page, name) < 0)
        page_add(page, "%s", page_text(page, name));
    else
        page_add(page, "<a href=\"#step-%d\">%s</a>", page_step_index(page, name), page_text(page, name));
}

const Table *page_loaded_table(const Page *page, const Step *step)
{
    return page->visit && !table_is_uncatalogued(step->table) ? catalog_find(page->visit->catalog, step->name) : NULL;
}
