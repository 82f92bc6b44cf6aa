/* Questions about a loaded job. */
#include "config/job.h"

#include "core/error.h"

static void report_unknown(const char *what, const char *name, const GPtrArray *names, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const char *suggestion = text_suggest(pool, name, names);
    if (!*suggestion && names->len > 0)
        suggestion = pool_printf(pool, " It has: %s.", text_join(pool, names, ", "));
    error_set(error, ERROR_USAGE, "the job has no %s \"%s\".%s", what, name, suggestion);
}

const char *const FUNCTION_NAMES[] = {"count", "count-distinct", "sum", "min", "max", "avg", NULL};

const Step *job_step(const Job *job, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Step, step, job->steps) {
        if (name_equal(step->name, name))
            return step;
        array_add(names, step->name);
    }
    report_unknown("step", name, names, error);
    return NULL;
}

const Step *job_view(const Job *job, const char *name)
{
    FOR_EACH (const Step, step, job->steps)
        if (name_equal(step->table->kind == TABLE_VIEW ? step->name : step->current_view, name))
            return step;
    return NULL;
}

const Connection *job_connection(const Job *job, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const Connection, connection, job->connections) {
        if (name_equal(connection->name, name))
            return connection;
        array_add(names, connection->name);
    }
    report_unknown("connection", name, names, error);
    return NULL;
}

static gboolean reaches(const Step *step, const Step *other, GHashTable *seen)
{
    FOR_EACH (Step, awaited, step->waits_for)
        if (awaited == other || (g_hash_table_add(seen, awaited) && reaches(awaited, other, seen)))
            return TRUE;
    return FALSE;
}

gboolean step_waits_for(const Step *step, const Step *other)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return reaches(step, other, seen);
}

Step *step_new(Pool *pool, Table *table, Place place)
{
    Step *step = POOL_NEW(pool, Step, 1);
    *step = (Step){.name = table->name, .place = place, .table = table};
    GPtrArray **const lists[] = {&step->waits_for, &step->sources,   &step->mappings,   &step->cleanses,
                                 &step->rules,     &step->checks,    &step->reads,      &step->staged,
                                 &step->draws_on,  &step->sql_names, &step->derivations};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = pool_array(pool);
    return step;
}

const char *const STEP_ELEMENTS[] = {"calendar", "dimension", "dimension", "fact", "table",
                                     "stage",    "aggregate", "view",      NULL};

const Source *step_only_source(const Step *step)
{
    return step->sources->len == 1 ? step->sources->pdata[0] : NULL;
}

gboolean step_has_source_of(const Step *step, SourceKind kind)
{
    FOR_EACH (const Source, source, step->sources)
        if (source->kind == kind)
            return TRUE;
    return FALSE;
}

gboolean step_has_watermark(const Step *step)
{
    FOR_EACH (const Source, source, step->sources)
        if (source->watermark)
            return TRUE;
    return FALSE;
}

gboolean step_has_dated_snapshots(const Step *step)
{
    return step_only_source(step) && step_only_source(step)->files.dated;
}

gboolean step_reads_whole_table(const Step *step)
{
    return step->removes_missing && !step->present && !step->scope;
}

gboolean step_refines_rows(const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->value)
            return TRUE;
    return step->cleanses->len + step->rules->len > 0;
}

gboolean source_has_ledger(const Step *step, const Source *source)
{
    const gboolean accumulates =
        step->table->kind == TABLE_FACT || step->changes || step->mode == MODE_APPEND || step->mode == MODE_MERGE;
    return source->kind == SOURCE_FILES &&
           (source->files.dated || (accumulates && (step->present || !step->removes_missing)));
}

gboolean source_files_are_deliveries(const Step *step, const Source *source)
{
    return source_has_ledger(step, source) && !source->files.dated;
}

gboolean step_carries_values(const Step *step)
{
    return step->changes && (step->changes->nulls != NULLS_OVERWRITE || step->changes->unchanged);
}

gboolean step_flags_told_values(const Step *step)
{
    return step_carries_values(step) && step->changes->nulls != NULLS_KEEP;
}

const char *step_needed_time(const Step *step)
{
    return step->changes && step->changes->nulls == NULLS_KEEP ? NULL : step->at;
}

const Mapping *step_mapping(const Step *step, const char *column)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (name_equal(mapping->column->name, column))
            return mapping;
    return NULL;
}

GPtrArray *mapping_sources(Pool *pool, const Mapping *mapping)
{
    return mapping->otherwise ? array_concat(pool, mapping->from, mapping->otherwise) : mapping->from;
}

GPtrArray *mapping_inputs(Pool *pool, const Mapping *mapping)
{
    return mapping->value ? sql_names(pool, mapping->value) : mapping_sources(pool, mapping);
}

const Mapping *step_computing(const Step *step, const char *source_column)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->value && name_equal(mapping->from->pdata[0], source_column))
            return mapping;
    return NULL;
}

static void add_once(const Step *step, GPtrArray *names, const char *name)
{
    if (name && name_index(names, name) < 0 && !step_computing(step, name) && !name_equal(name, SOURCE_COLUMN))
        array_add(names, name);
}

GPtrArray *step_source_columns(Pool *pool, const Step *step)
{
    GPtrArray *names = pool_array(pool);
    FOR_EACH (const Mapping, mapping, step->mappings) {
        const GPtrArray *sources = mapping_sources(pool, mapping);
        FOR_EACH (const char, name, sources)
            add_once(step, names, name);
    }
    if (step->changes) {
        add_once(step, names, step->changes->at);
        add_once(step, names, step->changes->op);
        add_once(step, names, step->changes->until);
        FOR_EACH (const char, name, step->changes->order)
            add_once(step, names, name);
    }
    return names;
}

gboolean step_lands_column(const Step *step, const char *name)
{
    FOR_EACH (const Source, source, step->sources)
        if (name_equal(source->watermark, name))
            return TRUE;
    return (step->changes && name_index(step->changes->order, name) >= 0) || name_index(step->sql_names, name) >= 0 ||
           (step->landing_is_read_whole && name_index(step->excepted, name) < 0);
}

gboolean allowance_exceeded(Allowance allowance, gint64 count, gint64 total)
{
    return allowance.is_percentage ? (double)count * 100 > allowance.amount * (double)total
                                   : (double)count > allowance.amount;
}

const char *allowance_text(Pool *pool, Allowance allowance)
{
    return pool_printf(pool, "%.15g%s", allowance.amount, allowance.is_percentage ? "%" : "");
}
