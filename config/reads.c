/* Finds the steps whose tables a job's SQL reads. */
#include "config/build.h"

/* One statement or condition of a step. */
typedef struct {
    Step *step;
    const char **sql;
    gboolean is_cleanse;
    gboolean is_stored; /* it is a view or function that such a statement uses */
} Passage;

static void add_passage(Pool *pool, GPtrArray *passages, Passage passage)
{
    Passage *kept = POOL_NEW(pool, Passage, 1);
    *kept = passage;
    if (*passage.sql)
        g_ptr_array_add(passages, kept);
}

static GPtrArray *passages_of(const Job *job)
{
    GPtrArray *passages = pool_array(job->pool);
    FOR_EACH (Step, step, job->steps) {
        if (step->source.kind == SOURCE_SQL)
            add_passage(job->pool, passages, (Passage){step, &step->source.sql, FALSE, FALSE});
        if (step->initial && step->initial->source.kind == SOURCE_SQL)
            add_passage(job->pool, passages, (Passage){step, &step->initial->source.sql, FALSE, FALSE});
        add_passage(job->pool, passages, (Passage){step, &step->where, FALSE, FALSE});
        FOR_EACH (Cleanse, cleanse, step->cleanses)
            add_passage(job->pool, passages, (Passage){step, &cleanse->sql, TRUE, FALSE});
    }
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
    return !table->schema || lies_in(job, table, job->home.schema);
}

/* NULL if the table is no step's. */
static Step *step_of(const Job *job, const TableName *table)
{
    const gboolean is_own = job_is_home_of(job, table) || lies_in(job, table, job->home.staging);
    return is_own ? (Step *)job_step(job, table->name, NULL) : NULL;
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

static void note_landing_reader(const Job *job, Step *step, const char *sql)
{
    step->landing_is_read = TRUE;
    step->landing_is_read_whole |= sql_reads_unnamed(job->pool, sql, step->name);
    g_ptr_array_extend(step->sql_names, sql_names(job->pool, sql), NULL, NULL);
}

static void note_table(const Job *job, const Passage *passage, const TableName *table)
{
    Step *step = passage->step, *other = step_of(job, table);
    /* SQLite also finds a stage without its schema, but a stage may well be named after the table that it copies. */
    const gboolean is_bare_stage =
        !table->schema && !passage->is_stored && other && other != step && other->table->kind == TABLE_STAGE;
    const gboolean is_staged = is_bare_stage || lies_in(job, table, job->home.staging);
    if (other && is_staged && other->table->kind != TABLE_STAGE)
        note_landing_reader(job, other, *passage->sql);
    if (other == step && passage->is_cleanse)
        return;
    if (is_staged && name_index(step->staged, table->name) < 0)
        array_add(step->staged, table->name);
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
        if (passage->is_cleanse)
            note_landing_reader(job, passage->step, *passage->sql);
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
        const Passage inner = {passage->step, &sql, passage->is_cleanse, TRUE};
        array_add(seen, statement);
        note_tables(job, &inner);
        look_behind(job, &inner, stored, seen);
    }
}

void steps_find_stored_reads(const Job *job, const StoredSql *stored)
{
    const GPtrArray *passages = passages_of(job);
    FOR_EACH (const Passage, passage, passages)
        if (passage->step->load)
            look_behind(job, passage, stored, pool_array(job->pool));
}
