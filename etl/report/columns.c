/* The report's reference: each table's columns, with their descriptions and sources. */
#include "etl/report/page.h"

enum { MOST_OPEN = 6 };

static const char *describe_source(const Page *page, const Source *source)
{
    switch (source->kind) {
    case SOURCE_QUERY:
        return pool_printf(page->pool, "%s: %s", source->origin, source->sql);
    case SOURCE_SQL:
        return pool_printf(page->pool, "the warehouse: %s", source->sql);
    case SOURCE_FEED:
        return pool_printf(page->pool, "%s: the changes of %s", source->origin, source->captured);
    default:
        return source->origin;
    }
}

static const char *source_of_step(const Page *page, const Step *step)
{
    GPtrArray *texts = pool_array(page->pool);
    if (step->query)
        return step->query;
    if (step->summarized)
        return pool_printf(page->pool, "%s%s%s", step->summarized->name, step->where ? " where " : "",
                           step->where ? step->where : "");
    FOR_EACH (const Source, source, step->sources)
        array_add(texts, source->name ? pool_printf(page->pool, "%s (%s)", describe_source(page, source), source->name)
                                      : describe_source(page, source));
    return texts->len > 0 ? text_join(page->pool, texts, "\n") : NULL;
}

static const char *source_of_column(const Page *page, const Step *step, const Column *column)
{
    const Mapping *mapping = step_mapping(step, column->name);
    if (column->retired)
        return "no longer loaded";
    if (mapping)
        return mapping->value ? mapping->value : text_join(page->pool, mapping_sources(page->pool, mapping), ", ");
    FOR_EACH (const Derivation, derivation, step->derivations)
        if (name_equal(derivation->column->name, column->name))
            return derivation->written;
    if (step->summaries)
        FOR_EACH (const Summary, summary, step->summaries)
            if (name_equal(summary->name, column->name))
                return summary->function == FUNCTION_GROUP
                           ? summary->path
                           : pool_printf(page->pool, "%s(%s)", FUNCTION_NAMES[summary->function],
                                         summary->path ? summary->path : "*");
    return step->excepted && column->role == ROLE_VALUE ? column->name : NULL;
}

static void add_purpose(const Page *page, const Table *table, const Column *column)
{
    static const char *const purposes[] = {[ROLE_VALUE] = "",
                                           [ROLE_KEY] = "key",
                                           [ROLE_SURROGATE] = "surrogate key",
                                           [ROLE_START] = "valid from",
                                           [ROLE_END] = "valid until",
                                           [ROLE_LATE] = "awaits its data",
                                           [ROLE_CURRENT] = "is current",
                                           [ROLE_DURABLE] = "durable key",
                                           [ROLE_PREVIOUS] = "previous value",
                                           [ROLE_THROUGH] = "",
                                           [ROLE_DELETED] = "is deleted",
                                           [ROLE_RUN] = "last changed by run",
                                           [ROLE_FILE] = "came from file"};
    if (column->dimension) {
        page_add(page, column->is_chained ? "follows " : column->is_durable ? "durable key of " : "looks up ");
        page_add_link(page, column->dimension);
    } else if (column->role == ROLE_VALUE && table->kind == TABLE_TYPE2) {
        page_add(page, "history: %s", HISTORY_NAMES[column->history]);
    } else {
        page_add(page, "%s",
                 column->role == ROLE_KEY && table->kind == TABLE_AGGREGATE ? "group" : purposes[column->role]);
    }
}

static void add_table(const Page *page, const Step *step)
{
    const Table *loaded = page_loaded_table(page, step), *table = loaded ? loaded : step->table;
    const char *source = source_of_step(page, step);
    page_add(page, "<details id=\"step-%d\" %s><summary><b>%s</b> <span class=\"quiet\">%s</span> %s</summary>\n",
             page_step_index(page, step->name), page->job->steps->len <= MOST_OPEN ? "open" : "",
             page_text(page, step->name), TABLE_KIND_NAMES[table->kind], page_text(page, step->table->description));
    if (source)
        page_add(page, "<p>From <code>%s</code></p>\n", page_text(page, source));
    page_open_table(page, "Column, Type, Purpose, Source, Description");
    FOR_EACH (const Column, column, table->columns) {
        const Column *described = table_find(step->table, column->name);
        page_add(page, "<tr><td>%s</td><td>%s</td><td>", page_text(page, column->name),
                 type_name(page->pool, column->type));
        add_purpose(page, table, column);
        page_add(page, "</td><td>%s</td><td>%s</td></tr>\n", page_text(page, source_of_column(page, step, column)),
                 page_text(page, described ? described->description : NULL));
    }
    page_close_table(page);
    page_add(page, "</details>\n");
}

void page_add_columns(const Page *page)
{
    page_add(page, "<h2>Tables and columns</h2>\n");
    FOR_EACH (const Step, step, page->job->steps)
        add_table(page, step);
}
