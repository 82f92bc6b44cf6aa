/* Finds the steps whose tables a job's SQL reads. */
#include "config/build.h"

typedef enum {
    PASSAGE_SOURCE,
    PASSAGE_REFINEMENT, /* works on the step's landed rows */
    PASSAGE_GATE,       /* brings no rows, and runs when they have landed */
} PassageKind;

/* One statement, condition or expression of a step. */
typedef struct {
    Step *step;
    const char **sql;
    PassageKind kind;
    Check *check;       /* if it is one */
    gboolean is_stored; /* it is a view or function that such a statement uses */
} Passage;

static void add_passage(Pool *pool, GPtrArray *passages, Passage passage)
{
    Passage *kept = POOL_NEW(pool, Passage, 1);
    *kept = passage;
    if (*passage.sql)
        g_ptr_array_add(passages, kept);
}

static void add_source(Pool *pool, GPtrArray *passages, Step *step, Source *source, PassageKind kind)
{
    if (source->kind == SOURCE_SQL)
        add_passage(pool, passages, (Passage){step, &source->sql, .kind = kind});
}

static void add_passages(Pool *pool, GPtrArray *passages, Step *step)
{
    FOR_EACH (Source, source, step->sources)
        add_source(pool, passages, step, source, PASSAGE_SOURCE);
    if (step->initial)
        add_source(pool, passages, step, &step->initial->source, PASSAGE_SOURCE);
    for (guint i = 0; step->present && i < step->present->len; i++)
        add_source(pool, passages, step, step->present->pdata[i], PASSAGE_GATE);
    add_passage(pool, passages, (Passage){step, &step->query, .kind = PASSAGE_SOURCE});
    add_passage(pool, passages, (Passage){step, &step->where, .kind = PASSAGE_SOURCE});
    FOR_EACH (Cleanse, cleanse, step->cleanses)
        add_passage(pool, passages, (Passage){step, &cleanse->sql, .kind = PASSAGE_REFINEMENT});
    FOR_EACH (RowRule, rule, step->rules)
        add_passage(pool, passages, (Passage){step, &rule->condition, .kind = PASSAGE_REFINEMENT});
    FOR_EACH (Mapping, mapping, step->mappings)
        add_passage(pool, passages, (Passage){step, &mapping->value, .kind = PASSAGE_REFINEMENT});
    add_passage(pool, passages, (Passage){step, &step->scope, .kind = PASSAGE_GATE});
    FOR_EACH (Check, check, step->checks)
        add_passage(pool, passages, (Passage){step, &check->sql, PASSAGE_GATE, .check = check});
}

static GPtrArray *passages_of(const Job *job)
{
    GPtrArray *passages = pool_array(job->pool);
    FOR_EACH (Step, step, job->steps)
        add_passages(job->pool, passages, step);
    return passages;
}

static gboolean is_in_catalog(const Job *job, const TableName *table)
{
    return !table->catalog || !job->home.catalog || name_equal(table->catalog, job->home.catalog);
}

static gboolean lies_in(const Job *job, const TableName *table, const char *schema)
{
    return name_equal(table->schema, schema) && is_in_catalog(job, table);
}

gboolean job_is_home_of(const Job *job, const TableName *table)
{
    return !table->schema || lies_in(job, table, job->home.schema) ||
           (!table->catalog && name_equal(table->schema, job->home.alias));
}

/* NULL if the table is no step's. */
static Step *step_of(const Job *job, const TableName *table)
{
    const gboolean is_own = job_is_home_of(job, table) || lies_in(job, table, job->home.staging);
    const Step *step = is_own ? job_step(job, table->name, NULL) : NULL;
    return (Step *)(step || !job_is_home_of(job, table) ? step : job_view(job, table->name));
}

/* A job whose staging schema has another name must not read that of another warehouse. */
static const char *in_own_staging(const Job *job, const char *sql)
{
    if (name_equal(job->home.staging, USUAL_STAGING))
        return sql;
    const char *own = text_quote(job->pool, pool_take(job->pool, g_ascii_strdown(job->home.staging, -1)), '"');
    const GPtrArray *names = sql_names(job->pool, sql);
    FOR_EACH (const Step, step, job->steps)
        if (name_index(names, step->name) >= 0)
            sql = sql_move_table(job->pool, sql,
                                 (TableName){.catalog = job->home.catalog, .schema = USUAL_STAGING, .name = step->name},
                                 own);
    return sql;
}

static void note_landing_reader(const Job *job, Step *step, const Passage *passage)
{
    step->landing_is_read = TRUE;
    step->landing_is_read_later |= passage->step != step || passage->kind != PASSAGE_REFINEMENT;
    step->landing_is_read_whole |= sql_reads_unnamed(job->pool, *passage->sql, step->name);
    g_ptr_array_extend(step->sql_names, sql_names(job->pool, *passage->sql), NULL, NULL);
}

static void add_name(GPtrArray *names, const char *name)
{
    if (name_index(names, name) < 0)
        array_add(names, name);
}

static void note_in_check(Check *check, const Step *read, gboolean is_staged, gboolean is_own)
{
    check->reads_staging |= is_staged || (read && read->table->kind == TABLE_STAGE);
    check->reads_own_landing |= is_staged && is_own;
    if (read)
        array_add(check->reads, read);
}

static void note_table(const Job *job, const Passage *passage, const TableName *table)
{
    Step *step = passage->step, *other = step_of(job, table);
    /* SQLite also finds a stage without its schema, but a stage may well be named after the table that it copies. */
    const gboolean is_bare_stage =
        !table->schema && !passage->is_stored && other && other != step && other->table->kind == TABLE_STAGE;
    const gboolean is_staged = is_bare_stage || lies_in(job, table, job->home.staging);
    if (other && is_staged && other->table->kind != TABLE_STAGE)
        note_landing_reader(job, other, passage);
    if (passage->check)
        note_in_check(passage->check, other, is_staged, other == step);
    if (other && other == step && passage->kind != PASSAGE_SOURCE)
        return;
    if (is_staged)
        add_name(step->staged, table->name);
    if ((is_staged || other) && passage->kind != PASSAGE_GATE)
        add_name(step->draws_on, table->name);
    if (other && !g_ptr_array_find(step->reads, other, NULL))
        g_ptr_array_add(step->reads, other);
}

static void note_tables(const Job *job, const Passage *passage)
{
    const GPtrArray *tables = sql_tables(job->pool, *passage->sql);
    FOR_EACH (const TableName, table, tables)
        note_table(job, passage, table);
}

void steps_find_reads(const Job *job)
{
    const GPtrArray *passages = passages_of(job);
    FOR_EACH (const Passage, passage, passages) {
        *passage->sql = in_own_staging(job, *passage->sql);
        note_tables(job, passage);
        if (passage->kind == PASSAGE_REFINEMENT)
            note_landing_reader(job, passage->step, passage);
    }
}

/* `seen` has the statements so far, as a function may call itself. */
static void look_behind(const Job *job, const Passage *passage, const StoredSql *stored, GPtrArray *seen)
{
    GPtrArray *statements = stored->of_functions(stored, sql_calls(job->pool, *passage->sql));
    const GPtrArray *tables = sql_tables(job->pool, *passage->sql);
    FOR_EACH (const TableName, table, tables)
        if (!step_of(job, table) && is_in_catalog(job, table))
            g_ptr_array_extend(statements, stored->of_view(stored, table), NULL, NULL);
    FOR_EACH (const char, statement, statements) {
        if (g_ptr_array_find_with_equal_func(seen, statement, g_str_equal, NULL))
            continue;
        const char *sql = statement;
        const Passage inner = {passage->step, &sql, passage->kind, passage->check, TRUE};
        array_add(seen, statement);
        note_tables(job, &inner);
        look_behind(job, &inner, stored, seen);
    }
}

void steps_find_stored_reads(const Job *job, const StoredSql *stored)
{
    const GPtrArray *passages = passages_of(job);
    FOR_EACH (const Passage, passage, passages)
        if (passage->step->load || passage->check)
            look_behind(job, passage, stored, pool_array(job->pool));
}
