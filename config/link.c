/* Resolves the names that steps give each other, and orders the steps. */
#include "config/build.h"

#include <string.h>

static const Step *wait_for(const Job *job, const Draft *draft, Place place, const char *name)
{
    g_autoptr(GError) error = NULL;
    const Step *other = job_step(job, name, &error);
    if (!other) {
        findings_add(draft->node->findings, place, "%s", error->message);
    } else if (other == draft->step) {
        findings_add(draft->node->findings, place, "%s would wait for itself, in a cycle; name another step",
                     other->name);
    } else if (step_waits_for(other, draft->step)) {
        findings_add(draft->node->findings, place, "%s and %s would wait for each other in a cycle; remove one link",
                     draft->step->name, other->name);
    } else {
        array_add(draft->step->waits_for, other);
        return other;
    }
    return NULL;
}

/* The name of the time column, as the table spells it. */
static const char *check_time_column(const Draft *draft, Place place, const char *name)
{
    Findings *findings = draft->node->findings;
    const Table *table = draft->step->table;
    const Column *column = table_find(table, name);
    if (!column)
        findings_add(findings, place, "at=\"%s\" must name a <key> or <column> of %s.%s", name, table->name,
                     text_suggest(findings->pool, name, table_column_names(findings->pool, table)));
    else if (!type_is_time(column->type))
        findings_add(findings, place, "at=\"%s\" must name a date or timestamp; give that column type=\"timestamp\"",
                     name);
    return column ? column->name : name;
}

static void link_chain(Findings *findings, const Step *step, const Mapping *chain, Column *column)
{
    const gboolean is_first = !table_is_chained(step->table);
    column->is_chained = TRUE;
    if (column->history != HISTORY_VERSION)
        findings_add(findings, chain->place,
                     "history=\"%s\" does not go with a lookup of the type 2 dimension %s, whose versions it follows; "
                     "remove it, or add durable=\"true\" to point at the member",
                     HISTORY_NAMES[column->history], column->dimension);
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (is_first && mapping != chain && mapping->column->history == HISTORY_UPDATE)
            findings_add(
                findings, mapping->place,
                "history=\"update\" does not go with the lookup of the type 2 dimension %s: a late change there "
                "splits a version, and the value that its first part had is gone; use \"version\" or \"overwrite\"",
                column->dimension);
}

static void link_lookup_time(const Draft *draft, const Mapping *mapping, Column *column)
{
    Findings *findings = draft->node->findings;
    const Step *step = draft->step;
    if (column->at)
        column->at = check_time_column(draft, mapping->place, column->at);
    if (column->is_durable && !table_role(mapping->dimension->table, ROLE_DURABLE))
        findings_add(findings, mapping->place, "%s has no durable key; %s, or remove durable=\"true\"",
                     column->dimension,
                     mapping->dimension->table->kind == TABLE_TYPE2 ? "name one there with durable=\"...\""
                                                                    : "that needs scd=\"2\"");
    if (mapping->dimension->table->kind != TABLE_TYPE2 || column->is_durable) {
        column->at = NULL;
        return;
    }
    column->at = column->at ? column->at : step->at;
    if (step->table->kind == TABLE_TYPE2)
        link_chain(findings, step, mapping, column);
    else if (step->table->kind != TABLE_FACT)
        findings_add(findings, mapping->place,
                     "a type 1 dimension has no time at which to pick a version of the type 2 dimension %s; make it "
                     "type 2 too, or look up a durable key",
                     column->dimension);
    else if (!column->at)
        findings_add(findings, mapping->place,
                     "%s is a type 2 dimension, so the lookup needs a time; add at=\"...\" "
                     "to the fact or the lookup",
                     column->dimension);
}

static void link_lookup(const Job *job, const Draft *draft, Mapping *mapping)
{
    Findings *findings = draft->node->findings;
    Column *column = table_find(draft->step->table, mapping->column->name);
    if (table_is_dimension(draft->step->table) && name_equal(mapping->column->dimension, draft->step->name)) {
        findings_add(findings, mapping->place,
                     "%s would look itself up, in a cycle; keep the other member's business key in a <column>, and "
                     "join by that",
                     draft->step->name);
        return;
    }
    const Step *dimension = wait_for(job, draft, mapping->place, mapping->column->dimension);
    if (!dimension)
        return;
    if (!table_is_dimension(dimension->table)) {
        findings_add(findings, mapping->place, "%s is not a dimension or a calendar, so it cannot be looked up",
                     dimension->name);
        return;
    }
    mapping->dimension = dimension;
    column->dimension = dimension->name;
    const GPtrArray *keys = table_columns(job->pool, dimension->table, ROLE_KEY);
    if (mapping->from->len == 0)
        FOR_EACH (const Column, key, keys)
            array_add(mapping->from, key->name);
    if (mapping->from->len != keys->len)
        findings_add(findings, mapping->place,
                     "\"from\" lists %u source column%s, but %s has %u key%s; list one for "
                     "each key, in order",
                     mapping->from->len, text_plural(mapping->from->len), dimension->name, keys->len,
                     text_plural(keys->len));
    if (mapping->otherwise && keys->len > 0 && mapping->otherwise->len % keys->len != 0)
        findings_add(findings, mapping->place, "\"else\" must list a source column for each of the %u keys of %s",
                     keys->len, dimension->name);
    link_lookup_time(draft, mapping, column);
    link_foreign_key(findings, mapping->place, column, dimension->table);
}

static gboolean starts_with_durable(Pool *pool, const Table *table, const char *path)
{
    FOR_EACH (const Column, column, table->columns)
        if (column->is_durable &&
            g_ascii_strncasecmp(path, pool_printf(pool, "%s.", column->name), strlen(column->name) + 1) == 0)
            return TRUE;
    return FALSE;
}

/* A step that takes its source's other columns may have any. */
static void check_summary(const Job *job, const Draft *draft, const Summary *summary)
{
    Findings *findings = draft->node->findings;
    const Step *step = draft->step->summarized;
    const Column *column = NULL;
    const char *path = summary->path, *rest = path;
    while (step && rest) {
        path = rest;
        column = table_follow(step->table, path, &rest);
        if (rest)
            step = job_step(job, column->dimension, NULL);
    }
    if (step && !column && starts_with_durable(job->pool, step->table, path))
        findings_add(findings, summary->place,
                     "\"%s\" goes on from a durable key, which is of no one version; follow a lookup without "
                     "durable=\"true\", or write a <view> that joins the current-view",
                     path);
    else if (step && !column && !step->excepted && step->table->kind != TABLE_AGGREGATE)
        findings_add(findings, summary->place, "%s has no column or lookup for \"%s\".%s", step->name, path,
                     text_suggest(job->pool, path, table_column_names(job->pool, step->table)));
    if (column && (summary->function == FUNCTION_SUM || summary->function == FUNCTION_AVG) &&
        !type_is_number(column->type))
        findings_add(findings, summary->place, "%s is %s, so it has no sum or average; give it a numeric type",
                     column->name, type_name(job->pool, column->type));
}

static void link_aggregate(const Job *job, const Draft *draft)
{
    Step *step = draft->step;
    step->summarized = wait_for(job, draft, step->place, node_get(draft->node, "from"));
    if (!step->summarized)
        return;
    if (table_is_uncatalogued(step->summarized->table) || step->summarized->table->kind == TABLE_AGGREGATE) {
        COMPLAIN(draft->node, "%s is not a dimension, fact or table; summarize one of those", step->summarized->name);
        return;
    }
    FOR_EACH (const Summary, summary, step->summaries)
        if (summary->path)
            check_summary(job, draft, summary);
}

static void check_former_name(const Job *job, const Draft *draft)
{
    const char *was = draft->step->table->was;
    FOR_EACH (const Step, other, job->steps)
        if (other != draft->step && (name_equal(other->name, was) || name_equal(other->table->was, was)))
            COMPLAIN(draft->node,
                     "was=\"%s\" is also the %s of the step %s; rename one step at a time, and remove its \"was\" "
                     "once that has run",
                     was, name_equal(other->name, was) ? "name" : "\"was\"", other->name);
}

static void link_step(const Job *job, const Draft *draft)
{
    Step *step = draft->step;
    const Step *twin = job_step(job, step->name, NULL);
    if (twin != step)
        COMPLAIN(draft->node, "there is already a step \"%s\", at %s:%d; rename one of them", step->name,
                 twin->place.file, twin->place.line);
    if (step->table->was)
        check_former_name(job, draft);
    if (step->at)
        step->at = check_time_column(draft, step->place, step->at);
    const GPtrArray *after = node_list(draft->node, "after");
    FOR_EACH (const char, name, after)
        wait_for(job, draft, step->place, name);
    FOR_EACH (Mapping, mapping, step->mappings)
        if (mapping->column->dimension)
            link_lookup(job, draft, mapping);
    mappings_link_values(step);
    if (step->load)
        check_source_columns(draft->node->findings, step);
    if (step->current_view && (job_step(job, step->current_view, NULL) || job_view(job, step->current_view) != step))
        COMPLAIN(draft->node, "current-view=\"%s\" is also the name of a step or another view; choose another",
                 step->current_view);
}

static gboolean is_ready(const Step *step, GPtrArray *ordered)
{
    FOR_EACH (const Step, awaited, step->waits_for)
        if (!g_ptr_array_find(ordered, awaited, NULL))
            return FALSE;
    return TRUE;
}

static void order_steps(Job *job)
{
    GPtrArray *ordered = pool_array(job->pool);
    while (job->steps->len > 0) {
        guint next = 0;
        while (!is_ready(job->steps->pdata[next], ordered))
            next++;
        g_ptr_array_add(ordered, g_ptr_array_remove_index(job->steps, next));
    }
    job->steps = ordered;
}

/* Where SQL would make a circle, file order stands: so the steps above are waited for first. */
static void wait_for_reads(const Job *job, gboolean is_above, gboolean is_of_gates)
{
    for (guint i = 0; i < job->steps->len; i++) {
        Step *step = job->steps->pdata[i];
        FOR_EACH (Step, other, step->reads) {
            guint place = 0;
            g_ptr_array_find(job->steps, other, &place);
            if (other != step && (place < i) == is_above &&
                (is_of_gates || name_index(step->draws_on, other->name) >= 0) && !step_waits_for(other, step) &&
                !step_waits_for(step, other))
                g_ptr_array_add(step->waits_for, other);
        }
    }
}

/* What only a gate reads comes last, so that adding a check never makes a step load yesterday's rows. */
static void order_by_reads(Job *job)
{
    for (gboolean is_of_gates = FALSE; is_of_gates <= TRUE; is_of_gates++) {
        wait_for_reads(job, TRUE, is_of_gates);
        wait_for_reads(job, FALSE, is_of_gates);
    }
    order_steps(job);
}

static void identify_through(Pool *pool, const Step *step, const Step *stage)
{
    FOR_EACH (Source, source, step->sources)
        FOR_EACH (const Source, staged, stage->sources)
            if (source->kind == SOURCE_SQL && source->identity && staged->identity)
                source_identify_through(pool, source, staged);
}

/* The same SQL over a stage that is filled from elsewhere is another source. */
static void identify_through_stages(const Job *job)
{
    FOR_EACH (Step, step, job->steps)
        FOR_EACH (const Step, stage, step->reads)
            if (stage != step && stage->table->kind == TABLE_STAGE && name_index(step->draws_on, stage->name) >= 0)
                identify_through(job->pool, step, stage);
}

static void check_view(const Draft *draft)
{
    const Step *view = draft->step;
    FOR_EACH (const char, name, view->staged)
        if (name_index(view->draws_on, name) >= 0)
            COMPLAIN(draft->node,
                     "the view %s reads %s in staging, which each run makes anew; read a table in its place",
                     view->name, name);
    FOR_EACH (const Step, read, view->reads)
        if (read->query && name_index(view->draws_on, read->name) >= 0 && (read == view || step_waits_for(read, view)))
            COMPLAIN(draft->node, "the view %s would read itself%s%s, in a cycle; remove one link", view->name,
                     read == view ? "" : " through ", read == view ? "" : read->name);
}

void steps_link(Job *job, const GPtrArray *drafts)
{
    FOR_EACH (const Draft, draft, drafts)
        g_ptr_array_add(job->steps, draft->step);
    FOR_EACH (const Draft, draft, drafts)
        link_step(job, draft);
    FOR_EACH (const Draft, draft, drafts)
        derivations_link(job, draft->node->findings, draft->step);
    FOR_EACH (const Draft, draft, drafts)
        if (draft->step->summaries)
            link_aggregate(job, draft);
    steps_find_reads(job);
    order_by_reads(job);
    FOR_EACH (const Draft, draft, drafts)
        if (draft->step->query)
            check_view(draft);
    identify_through_stages(job);
}

void job_follow_stored_sql(Job *job, const StoredSql *stored)
{
    steps_find_stored_reads(job, stored);
    order_by_reads(job);
}
