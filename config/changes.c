/* Builds a step's <changes>. */
#include "config/build.h"

/* The type breaks the tie between the delete and the insert that a change of key becomes. */
static const Attribute FEED_CHANGES[] = {{"at", "_commit_timestamp"},
                                         {"order", "_commit_version, _change_type"},
                                         {"op", "_change_type"},
                                         {"delete", "delete"},
                                         {"ignore", "update_preimage"}};

static gboolean lists(const GPtrArray *words, const char *word)
{
    g_autofree char *sought = text_fold(slice_of(word));
    FOR_EACH (const char, listed, words) {
        g_autofree char *folded = text_fold(slice_of(listed));
        if (g_str_equal(folded, sought))
            return TRUE;
    }
    return FALSE;
}

static void check_operations(const Node *node, const Changes *changes)
{
    const GPtrArray *others = array_concat(node->findings->pool, changes->ignores, changes->upserts);
    FOR_EACH (const char, word, others)
        if (lists(changes->deletes, word) || (lists(changes->ignores, word) && lists(changes->upserts, word)))
            COMPLAIN(node, "the operation \"%s\" is given two meanings; list it once", word);
    if (!changes->op)
        node_refuse(node, "delete, ignore, upsert", "needs op, the column that holds such values");
    else if (others->len + changes->deletes->len == 0)
        COMPLAIN(node, "op needs the values that mean something; add delete=\"...\", ignore or upsert");
}

static void read_changes(const Node *written, Step *step)
{
    static const char *const nulls[] = {"overwrite", "keep", "absent", NULL};
    Pool *pool = written->findings->pool;
    Node node = *written;
    node.attributes =
        array_concat(pool, node_is(written, "changes") ? written->attributes : pool_array(pool), pool_array(pool));
    for (size_t i = 0; step_has_source_of(step, SOURCE_FEED) && i < G_N_ELEMENTS(FEED_CHANGES); i++)
        if (!node_get(&node, FEED_CHANGES[i].name))
            array_add(node.attributes, &FEED_CHANGES[i]);
    Changes *changes = step->changes = POOL_NEW(pool, Changes, 1);
    *changes = (Changes){.at = node_get(&node, "at"),
                         .op = node_get(&node, "op"),
                         .until = node_get(&node, "until"),
                         .format = node_time_format(&node, FALSE),
                         .unchanged = node_get(&node, "unchanged"),
                         .order = node_list(&node, "order"),
                         .deletes = node_list(&node, "delete"),
                         .ignores = node_list(&node, "ignore"),
                         .upserts = node_list(&node, "upsert"),
                         .states_nulls = node_get(&node, "nulls") != NULL,
                         .nulls = (Nulls)node_choice(&node, "nulls", nulls, NULLS_OVERWRITE),
                         .until_inclusive = node_flag(&node, "until-inclusive", FALSE),
                         .place = node.place};
    if (!step->load)
        return;
    check_operations(&node, changes);
    if (!changes->at)
        COMPLAIN(&node, "<changes> needs the attribute \"at\", the source column with each event's time");
    if (changes->unchanged && slice_trim(slice_of(changes->unchanged)).length == 0)
        COMPLAIN(&node, "unchanged needs a text; if an empty field means \"as before\", write nulls=\"keep\"");
    if (!changes->until)
        node_refuse(&node, "until-inclusive", "needs until");
    if (step->table->kind != TABLE_TYPE2)
        node_refuse(&node, "until", "ends a version, so it needs a dimension with scd=\"2\"");
    if (step->removes_missing && !step->present)
        COMPLAIN(&node, "changes tell of some rows only, so \"missing\" would remove the rest; send deletes in its "
                        "place, or list the keys that still exist in <present>");
    if (step_has_dated_snapshots(step))
        COMPLAIN(&node, "as-of on <files> is for snapshots, but changes have their own times; drop one of the two");
    if (step->sources->len == 0)
        COMPLAIN(&node, "<changes> needs a source; add one, such as <query> or <files>");
}

void changes_build(const Node *step_node, Step *step)
{
    const Node *found = NULL;
    FOR_EACH (const Node, child, step_node->children) {
        if (found && node_is(found, "changes") && node_is(child, "changes"))
            COMPLAIN(child, "a step has one <changes>, and line %d has it already", found->place.line);
        if (node_is(child, "changes") || (node_is(child, "feed") && !found))
            found = child;
    }
    if (found)
        read_changes(found, step);
}
