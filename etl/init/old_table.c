#include "etl/init/old_table.h"

#include "etl/init/names.h"

static gboolean is_tool_time(const char *name)
{
    return name_means(name, MEANS_VERSIONING) || g_str_has_prefix(name, "__");
}

/* The table's own dates may have such names too: `start_date` gives way to `valid_from`, and that to a tool's. */
static const char *find_time(const GPtrArray *headings, Meaning meaning)
{
    const char *best = NULL;
    int best_rank = 0;
    FOR_EACH (const Heading, heading, headings) {
        const int rank = is_tool_time(heading->name) ? 3 : name_means(heading->name, MEANS_VALIDITY) ? 2 : 1;
        if (rank > best_rank && name_means(heading->name, meaning)) {
            best = heading->name;
            best_rank = rank;
        }
    }
    return best;
}

static const char *find_flag(const GPtrArray *headings, Meaning meaning)
{
    FOR_EACH (const Heading, heading, headings)
        if (name_means(heading->name, meaning) && heading->type.kind != TYPE_FLOAT && !type_is_time(heading->type))
            return heading->name;
    return NULL;
}

static int surrogate_rank(const SourceTable *table, const Heading *heading)
{
    const char *name = heading->name;
    if (heading->type.kind != TYPE_INTEGER && (heading->type.kind != TYPE_DECIMAL || heading->type.scale > 0))
        return 0;
    if (name_index(table->primary_key, name) >= 0)
        return table->primary_key->len == 1 ? 3 : 0;
    if (name_means(name, MEANS_NATURAL_KEY))
        return 0;
    return name_means(name, MEANS_SURROGATE) ? 2 : name_means(name, MEANS_ROW_NUMBER);
}

static const char *find_surrogate(const SourceTable *table)
{
    const Heading *best = NULL;
    FOR_EACH (const Heading, heading, table->headings)
        if (surrogate_rank(table, heading) > (best ? surrogate_rank(table, best) : 0))
            best = heading;
    return best ? best->name : NULL;
}

OldTable old_table_from_names(Pool *pool, const SourceTable *table, gboolean is_versioned)
{
    const GPtrArray *headings = table->headings;
    OldTable old = {.headings = headings,
                    .surrogate = find_surrogate(table),
                    .late = find_flag(headings, MEANS_INFERRED),
                    .keys = pool_array(pool),
                    .unknown = pool_array(pool)};
    if (is_versioned) {
        old.start = find_time(headings, MEANS_START);
        old.end = find_time(headings, MEANS_END);
        old.current = find_flag(headings, MEANS_CURRENT);
        old.deleted = find_flag(headings, MEANS_DELETED);
    }
    FOR_EACH (const char, column, table->primary_key)
        if (table->primary_key->len > 1 && !old_table_added(&old, column))
            array_add(old.keys, column);
    old.is_key_declared = old.keys->len > 0;
    return old;
}

gboolean old_table_is_marked(const OldTable *old)
{
    return old->start && (is_tool_time(old->start) || old->current || old->late);
}

gboolean old_table_keeps_name(const OldTable *old, const char *column)
{
    const char *const own[] = {old->surrogate, old->start, old->end, old->current, old->late};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (name_equal(own[i], column))
            return TRUE;
    return FALSE;
}

gboolean old_table_added(const OldTable *old, const char *column)
{
    return old_table_keeps_name(old, column) ||
           (name_means(column, MEANS_BOOKKEEPING) && name_index(old->keys, column) < 0);
}

GPtrArray *old_table_content(Pool *pool, const OldTable *old, const GPtrArray *headings)
{
    GPtrArray *content = pool_array(pool);
    FOR_EACH (const Heading, heading, headings)
        if (!old_table_added(old, heading->name))
            array_add(content, heading);
    return content;
}

const char *old_table_is_far(Pool *pool, const OldTable *old, const char *end)
{
    /* Where times are text, only those that start with the year can be compared. */
    const char *day = pool_printf(pool, "%.*s", DATE_LENGTH, instant_text(pool, old->open_end));
    return g_str_has_prefix(old->open_text, day)
               ? pool_printf(pool, "%s >= '%s'", end, day)
               : pool_printf(pool, "%s = %s", end, text_quote(pool, old->open_text, '\''));
}

const char *old_table_is_set(Pool *pool, const char *flag)
{
    return pool_printf(pool, "lower(%s) IN ('true', 't', 'yes', 'y', '1')", flag);
}
