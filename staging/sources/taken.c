/* A line for each thing: +column, * for <columns>, and -column for each of its exceptions. */
#include "staging/sources/taken.h"
#include "core/sql_text.h"

/* A query can be asked again under another `from`. Old files and recorded changes keep the names that they had. */
static const char *line_of(Pool *pool, const Source *source, const Mapping *mapping, const char *name)
{
    const char *from = source->watermark
                           ? pool_printf(pool, " from %s",
                                         mapping->value ? sql_compact(pool, mapping->value)
                                                        : text_join(pool, mapping_sources(pool, mapping), ", "))
                           : "";
    return pool_take(pool, g_strdelimit(g_strdup_printf("+%s%s", name, from), "\n", ' '));
}

static gboolean takes_others(const Step *step)
{
    return step->excepted && step->evolve;
}

const char *taken_describe(Pool *pool, const Step *step, const Source *source)
{
    GPtrArray *lines = pool_array(pool);
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (!mapping->column->is_absent)
            array_add(lines, line_of(pool, source, mapping, mapping->column->name));
    for (guint i = 0; takes_others(step) && i <= step->excepted->len; i++)
        array_add(lines, i == 0 ? "*" : pool_printf(pool, "-%s", (const char *)step->excepted->pdata[i - 1]));
    return text_join(pool, lines, "\n");
}

Additions taken_additions(Pool *pool, const Step *step, const Source *source, const char *before, const Table *table)
{
    g_auto(GStrv) split = g_strsplit(before ? before : "", "\n", -1);
    const char *const *lines = (const char *const *)split;
    Additions additions = {pool_array(pool), before && takes_others(step) && word_index(lines, "*") < 0};
    for (const char *const *line = lines; *line; line++)
        additions.has_others |= takes_others(step) && **line == '-' && name_index(step->excepted, *line + 1) < 0;
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const char *name = mapping->column->name, *was = mapping->column->was;
        const Column *stored = table_find(table, name);
        const gboolean is_renamed =
            was && !table_find(table, was) && word_index(lines, line_of(pool, source, mapping, was)) >= 0;
        const gboolean was_taken = before ? is_renamed || word_index(lines, line_of(pool, source, mapping, name)) >= 0
                                          : stored && !stored->retired;
        /* The files before the one that brings a column of <columns> do not have it. */
        const gboolean comes_with_file = mapping->column->is_implied && source->kind == SOURCE_FILES;
        if (!was_taken && !comes_with_file && !mapping->column->is_absent)
            array_add(additions.columns, mapping);
    }
    return additions;
}
