#include "etl/init/draft_initial.h"

#include "etl/init/names.h"

/* The new table keeps the old one's names, so that the reports on it go on working. */
static void open_dimension(Draft *draft, const char *name, const OldTable *old)
{
    Pool *pool = draft->pool;
    const char *surrogate =
        old->surrogate ? old->surrogate
                       : draft_unique(draft, heading_names(pool, old->headings), name_titled(pool, "", name, "Key"));
    GPtrArray *attributes = pool_array(pool);
    array_add(attributes, draft_attribute(draft, "name", name));
    array_add(attributes, draft_attribute(draft, "scd", old->start ? "2" : "1"));
    array_add(attributes, draft_attribute(draft, "surrogate", surrogate));
    array_add(attributes, draft_attribute(draft, "start", old->start));
    array_add(attributes, draft_attribute(draft, "end", old->end));
    array_add(attributes, draft_attribute(draft, "current", old->current));
    array_add(attributes, draft_attribute(draft, "late", old->start ? old->late : NULL));
    array_add(attributes,
              draft_attribute(draft, "open-end", old->open_text ? instant_text(pool, old->open_end) : NULL));
    draft_open(draft, "  ", "dimension", attributes);
}

void draft_initial_begin(Draft *draft, const char *name, const OldTable *old)
{
    Pool *pool = draft->pool;
    draft_begin_step(draft, "RunId");
    open_dimension(draft, name, old);
    draft_comment(draft, "    ", "The old table is read once, by the first run. Try that with a dry run.%s%s",
                  old->surrogate ? "" : " It has no integer surrogate key, so its rows get new ones.",
                  old->end_inclusive ? " Its ends are inclusive; the new table's are the next version's start." : "");
    GPtrArray *attributes = pool_array(pool);
    array_add(attributes, draft_attribute(draft, "surrogate", old->surrogate));
    array_add(attributes, draft_attribute(draft, "start", old->start));
    array_add(attributes, draft_attribute(draft, "end", old->end));
    array_add(attributes, draft_attribute(draft, "end-inclusive", old->end_inclusive));
    array_add(attributes, draft_attribute(draft, "late", old->late));
    array_add(attributes,
              draft_attribute(draft, "unknown", old->unknown->len > 0 ? text_join(pool, old->unknown, ", ") : NULL));
    draft_open(draft, "    ", "initial", attributes);
}

static void draft_checks(const Draft *draft, const OldTable *old)
{
    const char *key = text_join(draft->pool, old->keys, ", ");
    if (old->has_overlaps)
        draft_comment(draft, "    ",
                      "Check the key: %s is the best guess, but some rows lack it, or overlap under it. If it is "
                      "right, repair=\"true\" on <initial> mends overlaps.",
                      key);
    else if (!old->is_key_declared)
        draft_comment(draft, "    ", "Check the key: %s is a guess at what names a member in the source system.", key);
}

void draft_initial_end(const Draft *draft, const OldTable *old)
{
    GPtrArray *dropped = pool_array(draft->pool);
    FOR_EACH (const Heading, heading, old->headings)
        if (old_table_added(old, heading->name) && !old_table_keeps_name(old, heading->name))
            array_add(dropped, heading->name);
    draft_line(draft, "    </initial>");
    draft_list(draft, "Left out as the old tool's bookkeeping", dropped);
    draft_checks(draft, old);
    const Heading *changed = headings_change_time(old_table_content(draft->pool, old, old->headings));
    draft_comment(draft, "    ",
                  "Replace this everyday source with what fed the old table. It is a stand-in that gives the old "
                  "table's current rows.%s",
                  changed
                      ? pool_printf(draft->pool, " A query of one table can then have watermark=\"%s\".", changed->name)
                      : "");
}

void draft_dimension_columns(const Draft *draft, const GPtrArray *keys, const GPtrArray *headings,
                             gboolean is_versioned)
{
    FOR_EACH (const char, key, keys)
        draft_column(draft, "key", headings->pdata[heading_index(headings, key)], "");
    FOR_EACH (const Heading, heading, headings)
        if (name_index(keys, heading->name) < 0)
            draft_column(
                draft, "column", heading,
                draft_attribute(draft, "history", is_versioned && heading_tracks_changes(heading) ? "update" : NULL));
}
