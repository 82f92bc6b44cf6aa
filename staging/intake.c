#include "staging/intake.h"

#include "staging/adoption.h"
#include "staging/events/handover.h"
#include "staging/initial.h"
#include "staging/respelling.h"
#include "staging/typing/masks.h"
#include "staging/typing/survey.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"

static void require_dimensions(Load *load, const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->dimension && sql_ok(load->sql))
            table_require(load, mapping->dimension);
}

Table *table_require(Load *load, const Step *step)
{
    const Table *stored = catalog_find(load->catalog, step->name);
    if (step->initial && (!stored || initial_is_due(stored)))
        sql_fail(load->sql, "%s has not taken over its <initial> yet; run that step first", step->name);
    if (!stored)
        require_dimensions(load, step);
    respelling_check_keys(load, stored, step->table);
    return sql_ok(load->sql) ? catalog_require(load->sql, load->catalog, step->table) : NULL;
}

static Table *declare(Intake *intake, const Table *known, const Table *adopted)
{
    Load *load = intake->load;
    const Table *wanted = load->step->table;
    if (!table_role(wanted, ROLE_KEY) && !table_role(wanted, ROLE_VALUE))
        return NULL;
    load->blame = load->step->place;
    intake->awaits_shape = load->step->takes_shape && known && known->kind == TABLE_PLAIN && !known->adopted &&
                           !table_only_grows(known, wanted);
    if (wanted->kind == TABLE_STAGE || intake->awaits_shape)
        return table_copy(load->sql->pool, wanted);
    if (wanted->kind != TABLE_PLAIN || load->step->mode == MODE_MERGE)
        respelling_check_keys(load, known ? known : adopted, wanted);
    require_dimensions(load, load->step);
    return sql_ok(load->sql) ? catalog_declare(load->sql, load->catalog, wanted) : NULL;
}

/* The rows behind a watermark or in the ledger lack a column that has been added, so then all are read. */
static Extract *start_source(Load *load, const Table *known, const Table *adopted)
{
    const Step *step = load->step;
    Extract *extract = extract_start(load, known);
    if (sql_ok(load->sql))
        load->step = survey_source(extract, adopted ? adopted : known);
    if (!extract_falls_short(extract, known))
        return extract;
    load->step = step;
    load->extent = EXTENT_EDITED;
    LOAD_PHASE(load, "reading from the start, for a new column");
    return start_source(load, known, adopted);
}

Intake *intake_open(Load *load)
{
    Intake *intake = POOL_NEW(load->sql->pool, Intake, 1);
    const Table *known = load->step->table->kind == TABLE_STAGE ? NULL : catalog_find(load->catalog, load->step->name);
    const Table *adopted = adoption_find(load, known);
    intake->load = load;
    if (table_is_unloaded(known))
        known = NULL;
    if (sql_ok(load->sql))
        load->blame = load->step->source.place;
    LOAD_PHASE(load, "starting");
    intake->extract = start_source(load, known, adopted);
    if (sql_ok(load->sql) && (known || load->step->table->kind == TABLE_STAGE))
        respelling_check_source(intake->extract);
    if (sql_ok(load->sql) && adopted)
        load->step = adoption_fit(load, adopted);
    if (sql_ok(load->sql))
        intake->table = declare(intake, known, adopted);
    load->masks = masks_read(load, intake->table);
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
