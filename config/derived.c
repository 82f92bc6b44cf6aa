/* Builds the columns that follow from others: a previous value, and the key behind a lookup. */
#include "config/build.h"

static void refuse_other_attributes(const Node *node, const char *own, const char *allowed)
{
    Pool *pool = node->findings->pool;
    const GPtrArray *names = text_split(pool, allowed);
    FOR_EACH (const Attribute, attribute, node->attributes)
        if (!name_equal(attribute->name, own) && name_index(names, attribute->name) < 0)
            node_refuse(
                node, attribute->name,
                pool_printf(pool, "does not go with \"%s\", which takes all from the column that it names", own));
}

gboolean derivation_build(const Node *node, Step *step)
{
    const gboolean is_lookup = node_is(node, "lookup");
    const char *own = is_lookup ? "through" : "previous";
    if (!node_get(node, own))
        return FALSE;
    refuse_other_attributes(node, own,
                            is_lookup ? "name, description, was, foreign-key" : "name, description, was, unknown");
    Column *column = step_add_column(node, step->table, node_get(node, "name"), TYPE(TYPE_INTEGER),
                                     is_lookup ? ROLE_THROUGH : ROLE_PREVIOUS);
    column_describe(node, column);
    column->history = HISTORY_UPDATE;
    column->path = is_lookup ? pool_array(node->findings->pool) : NULL;
    Derivation *derivation = POOL_NEW(node->findings->pool, Derivation, 1);
    *derivation = (Derivation){column, node_get(node, own), node->place};
    g_ptr_array_add(step->derivations, derivation);
    return TRUE;
}

static void link_previous(Findings *findings, const Table *table, const Derivation *derivation)
{
    const Column *other = table_find(table, derivation->written);
    Column *column = derivation->column;
    if (!other || other->role != ROLE_VALUE || other->dimension) {
        findings_add(
            findings, derivation->place,
            "previous=\"%s\" must name a <column> element of %s, other than one with \"previous\".%s",
            derivation->written, table->name,
            other ? "" : text_suggest(findings->pool, derivation->written, table_column_names(findings->pool, table)));
        return;
    }
    if (other->history == HISTORY_FIXED)
        findings_add(findings, derivation->place,
                     "previous=\"%s\" would always be NULL, as history=\"fixed\" never changes that column; give it "
                     "another history",
                     other->name);
    else if (table->kind == TABLE_TYPE2 && other->history != HISTORY_VERSION)
        findings_add(
            findings, derivation->place,
            "previous=\"%s\" is read from the versions, and history=\"%s\" leaves no earlier value in them; name "
            "a column with history=\"version\", which may have the same \"from\"",
            other->name, HISTORY_NAMES[other->history]);
    column->behind = other->name;
    column->type = other->type;
    column->form = other->form;
    column_check_label(findings, derivation->place, column);
}

/* The lookup that the path goes on with in this step, or NULL. */
static const Column *follow_path(Findings *findings, const Derivation *derivation, const Step *step, const char **path)
{
    const char *from = *path;
    const Column *column = table_follow(step->table, from, path);
    if (column && column->dimension && column->role == ROLE_VALUE)
        return column;
    findings_add(findings, derivation->place,
                 "through=\"%s\" must be a path of lookups, of which only the last may be durable, and %s has none for "
                 "\"%s\".%s",
                 derivation->written, step->name, from,
                 column ? "" : text_suggest(findings->pool, from, table_column_names(findings->pool, step->table)));
    return NULL;
}

static void link_through(const Job *job, Findings *findings, const Step *fact, const Derivation *derivation)
{
    Column *column = derivation->column;
    const char *rest = derivation->written;
    const Column *lookup = follow_path(findings, derivation, fact, &rest);
    if (lookup && !rest) {
        findings_add(findings, derivation->place,
                     "through=\"%s\" must go on to a lookup of %s, as in through=\"%s.OtherKey\"", lookup->name,
                     lookup->dimension, lookup->name);
        return;
    }
    column->behind = lookup ? lookup->name : NULL;
    const Step *step = lookup ? job_step(job, lookup->dimension, NULL) : NULL;
    while (step && rest && (lookup = follow_path(findings, derivation, step, &rest))) {
        Waypoint *waypoint = POOL_NEW(job->pool, Waypoint, 1);
        *waypoint = (Waypoint){step->name, lookup->name};
        g_ptr_array_add((GPtrArray *)column->path, waypoint);
        step = job_step(job, lookup->dimension, NULL);
    }
    if (!step || !lookup)
        return;
    column->dimension = step->name;
    column->is_durable = lookup->is_durable;
    link_foreign_key(findings, derivation->place, column, step->table);
}

void derivations_link(const Job *job, Findings *findings, const Step *step)
{
    FOR_EACH (const Derivation, derivation, step->derivations)
        if (derivation->column->role == ROLE_PREVIOUS)
            link_previous(findings, step->table, derivation);
        else
            link_through(job, findings, step, derivation);
}
