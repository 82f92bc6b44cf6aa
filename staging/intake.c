#include "staging/intake.h"

#include "staging/adoption.h"
#include "staging/events/handover.h"
#include "staging/typing/survey.h"
#include "warehouse/writes/schema.h"

static void require_dimensions(Load *load, const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->dimension && sql_ok(load->sql))
            table_require(load, mapping->dimension);
}

Table *table_require(Load *load, const Step *step)
{
    if (!catalog_find(load->catalog, step->name))
        require_dimensions(load, step);
    return sql_ok(load->sql) ? catalog_require(load->sql, load->catalog, step->table) : NULL;
}

static gboolean is_yet_to_come(const Intake *intake, const Column *column)
{
    const Table *known = catalog_find(intake->load->catalog, intake->step->name);
    const GPtrArray *files = intake->extract->files;
    if (!column->is_implied || (known && table_find(known, column->name)) || intake->next_part == files->len)
        return FALSE;
    const Instant now = ((const SourceFile *)files->pdata[intake->next_part])->dated;
    for (guint part = intake->next_part; part < files->len && ((const SourceFile *)files->pdata[part])->dated == now;
         part++)
        if (!extract_lacks(intake->extract, part, column->name))
            return FALSE;
    return TRUE;
}

/* A column is new in the first dated snapshot that has it, as if each had a run of its own. */
static const Step *step_for_next_snapshot(const Intake *intake)
{
    Pool *pool = intake->load->sql->pool;
    Step *step = POOL_NEW(pool, Step, 1);
    *step = *intake->step;
    step->table = table_copy(pool, step->table);
    step->mappings = pool_array(pool);
    FOR_EACH (const Mapping, mapping, intake->step->mappings) {
        if (is_yet_to_come(intake, mapping->column))
            g_ptr_array_remove(step->table->columns, table_find(step->table, mapping->column->name));
        else
            array_add(step->mappings, mapping);
    }
    return step;
}

static Table *declare(const Intake *intake)
{
    Load *load = intake->load;
    if (intake->step->source.files.dated && intake->step->excepted)
        load->step = step_for_next_snapshot(intake);
    const Table *wanted = load->step->table;
    if (!table_role(wanted, ROLE_KEY) && !table_role(wanted, ROLE_VALUE))
        return NULL;
    load->blame = load->step->place;
    if (wanted->kind == TABLE_STAGE)
        return table_copy(load->sql->pool, wanted);
    require_dimensions(load, load->step);
    return sql_ok(load->sql) ? catalog_declare(load->sql, load->catalog, wanted) : NULL;
}

Intake *intake_open(Load *load)
{
    Intake *intake = POOL_NEW(load->sql->pool, Intake, 1);
    const Table *known = load->step->table->kind == TABLE_STAGE ? NULL : catalog_find(load->catalog, load->step->name);
    const Table *adopted = adoption_find(load, known);
    intake->load = load;
    if (sql_ok(load->sql))
        load->blame = load->step->source.place;
    LOAD_PHASE(load, "starting");
    intake->extract = extract_start(load, known);
    if (sql_ok(load->sql))
        load->step = survey_source(intake->extract, adopted ? adopted : known);
    if (sql_ok(load->sql) && adopted)
        load->step = adoption_fit(load, adopted);
    intake->step = load->step;
    if (sql_ok(load->sql))
        intake->table = declare(intake);
    if (intake->table && !load->step->changes)
        events_forget(load, intake->table);
    return intake;
}

/* The files of the next dated snapshot, as an extract of their own. */
static Extract *next_snapshot(Intake *intake, Instant *as_of)
{
    Pool *pool = intake->load->sql->pool;
    const GPtrArray *files = intake->extract->files;
    Extract *extract = POOL_NEW(pool, Extract, 1);
    *extract = *intake->extract;
    extract->files = pool_array(pool);
    *as_of = ((const SourceFile *)files->pdata[intake->next_part])->dated;
    while (intake->next_part < files->len && ((const SourceFile *)files->pdata[intake->next_part])->dated == *as_of)
        g_ptr_array_add(extract->files, files->pdata[intake->next_part++]);
    return extract;
}

Landed *intake_next(Intake *intake, DescribeEasyRows easy_rows)
{
    Load *load = intake->load;
    Extract *extract = intake->extract;
    Instant as_of = load->as_of;
    if (!sql_ok(load->sql) || !intake->table || intake->next_part >= extract_parts(extract))
        return NULL;
    sql_recycle_work(load->sql);
    if (load->step != intake->step && intake->next_part > 0 && !declare(intake))
        return NULL;
    if (load->step->source.files.dated)
        extract = next_snapshot(intake, &as_of);
    else
        intake->next_part = extract_parts(extract);
    load->blame = load->step->source.place;
    Landed *landed = land_extract(extract, intake->table, as_of, easy_rows);
    landed->more_follow = intake->next_part < extract_parts(intake->extract);
    return sql_ok(load->sql) ? landed : NULL;
}

void intake_close(const Intake *intake)
{
    if (intake->table)
        extract_finish(intake->extract, intake->table);
}
