/* Checks what a step's columns need of its sources and of <present>. */
#include "config/build.h"

static gboolean reads_source_name(Pool *pool, const Mapping *mapping)
{
    return name_index(mapping_inputs(pool, mapping), SOURCE_COLUMN) >= 0;
}

/* A <cleanse> does not run on the list, so every key that it had changed would be missing. */
static void check_cleanses(Findings *findings, const Step *step, const Mapping *key)
{
    const GPtrArray *names = mapping_inputs(findings->pool, key);
    FOR_EACH (const Cleanse, cleanse, step->cleanses)
        FOR_EACH (const char, name, names)
            if (sql_assigns(findings->pool, cleanse->sql, name))
                findings_add(findings, cleanse->place,
                             "this <cleanse> changes %s, which <present> would list unchanged; compute the key with "
                             "value=\"...\", which holds for both",
                             name);
}

/* A list without a name has to bring that column itself. */
static gboolean is_listed(const Step *step, const Source *source)
{
    FOR_EACH (const Source, list, step->present)
        if (!list->name || g_strcmp0(list->name, source->name) == 0)
            return TRUE;
    return FALSE;
}

static void check_listed_key(Findings *findings, const Step *step, const Mapping *key)
{
    check_cleanses(findings, step, key);
    FOR_EACH (const Source, source, step->sources)
        if (source->name && reads_source_name(findings->pool, key) && !is_listed(step, source))
            findings_add(findings, key->place,
                         "the key %s holds each source's name, so <present> needs a source named \"%s\" too",
                         key->column->name, source->name);
}

/* A computed key tells an erased member only after the cleansing, which so would see the erased values. */
static void check_spreading(Findings *findings, const Step *step, const Cleanse *cleanse)
{
    const GPtrArray *named = sql_names(findings->pool, cleanse->sql);
    const Column *read = NULL, *set = NULL;
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const GPtrArray *inputs = mapping_inputs(findings->pool, mapping);
        FOR_EACH (const char, name, inputs) {
            if (mapping->column->is_personal && name_index(named, name) >= 0)
                read = mapping->column;
            if (!mapping->column->is_personal && sql_assigns(findings->pool, cleanse->sql, name))
                set = mapping->column;
        }
    }
    if (read && set)
        findings_add(findings, cleanse->place,
                     "with a computed key, this <cleanse> could copy an erased %s into %s; mark that personal too, or "
                     "compute the key at the source",
                     read->name, set->name);
}

void check_source_columns(Findings *findings, const Step *step)
{
    const Source *only = step_only_source(step);
    gboolean has_computed_key = FALSE;
    FOR_EACH (const Mapping, mapping, step->mappings) {
        if (only && !only->name && only->kind != SOURCE_SQL && reads_source_name(findings->pool, mapping))
            findings_add(findings, mapping->place,
                         SOURCE_COLUMN " holds the name of the source; add name=\"...\" to the one at line %d",
                         only->place.line);
        has_computed_key |= mapping->value && mapping->column->role == ROLE_KEY;
        if (step->present && mapping->column->role == ROLE_KEY)
            check_listed_key(findings, step, mapping);
    }
    FOR_EACH (const Cleanse, cleanse, step->cleanses)
        if (has_computed_key)
            check_spreading(findings, step, cleanse);
}
