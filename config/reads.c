/* Finds the steps whose tables a job's SQL reads. */
#include "config/build.h"
#include "core/sql_reads.h"

/* One statement or condition of a step. */
typedef struct {
    Step *step;
    const char **sql;
    gboolean is_cleanse;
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
            add_passage(job->pool, passages, (Passage){step, &step->source.sql, FALSE});
        add_passage(job->pool, passages, (Passage){step, &step->where, FALSE});
        FOR_EACH (Cleanse, cleanse, step->cleanses)
            add_passage(job->pool, passages, (Passage){step, &cleanse->sql, TRUE});
    }
    return passages;
}

static gboolean lies_in(const Job *job, const TableName *table, const char *schema)
{
    return name_equal(table->schema, schema) &&
           (!table->catalog || !job->home.catalog || name_equal(table->catalog, job->home.catalog));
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
    Step *step = passage->step, *other = (Step *)job_step(job, table->name, NULL);
    /* SQLite also finds a stage without its schema. */
    const gboolean is_staged =
        lies_in(job, table, job->home.staging) || (!table->schema && other && other->table->kind == TABLE_STAGE);
    if (other == step && passage->is_cleanse)
        return;
    if (is_staged && name_index(step->staged, table->name) < 0)
        array_add(step->staged, table->name);
    if (!other || (!is_staged && table->schema && !lies_in(job, table, job->home.schema)))
        return;
    if (!g_ptr_array_find(step->reads, other, NULL))
        g_ptr_array_add(step->reads, other);
    if (is_staged && other->table->kind != TABLE_STAGE)
        note_landing_reader(job, other, *passage->sql);
}

void steps_find_reads(const Job *job)
{
    const GPtrArray *passages = passages_of(job);
    FOR_EACH (const Passage, passage, passages) {
        *passage->sql = in_own_staging(job, *passage->sql);
        const GPtrArray *tables = sql_tables(job->pool, *passage->sql);
        FOR_EACH (const TableName, table, tables)
            note_table(job, passage, table);
        if (passage->is_cleanse)
            note_landing_reader(job, passage->step, *passage->sql);
    }
}
