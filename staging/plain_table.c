#include "staging/plain_table.h"

#include "staging/adoption.h"
#include "staging/intake.h"
#include "warehouse/state/runlog.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"

static void withdraw_changed_files(const Intake *intake)
{
    Load *load = intake->load;
    Sql *sql = sql_about(load->sql, intake->table);
    GPtrArray *changed = pool_array(sql->pool);
    FOR_EACH (const Part, part, intake->extract->parts) {
        const SourceFile *file = part->file;
        if (file->has_changed && file->source->on_changed == CHANGED_FAIL) {
            load->blame = file->source->place;
            sql_fail(sql,
                     "%s has changed since its rows were appended; add changed=\"replace\" to withdraw its earlier "
                     "rows, or changed=\"add\" to keep them",
                     file->shown);
        }
        if (file->has_changed && file->source->on_changed == CHANGED_REPLACE && file->size == 0 && !load->force) {
            load->blame = file->source->place;
            sql_fail(sql, "%s is now empty, as after a failed export; get it again, or withdraw its rows with --force",
                     file->shown);
        }
        if (file->has_changed && file->source->on_changed == CHANGED_REPLACE)
            array_add(changed, pool_printf(sql->pool, "%" G_GINT64_FORMAT, file->id));
    }
    sql_set_verbatim(sql, "changed", text_join(sql->pool, changed, ", "));
    if (changed->len > 0)
        load->counts.deleted += rows_delete(sql, load->catalog, intake->table, sql_text(sql, "{file} IN ({changed})"));
}

/* What SQL makes of the warehouse's own tables may well shrink, as a list of today's exceptions does. */
static gboolean is_guarded(const Step *step)
{
    gboolean is_from_outside = FALSE;
    FOR_EACH (const char, name, step->staged)
        is_from_outside |= name_index(step->draws_on, name) >= 0;
    FOR_EACH (const Source, source, step->sources)
        is_from_outside |= source->kind != SOURCE_SQL;
    return step->states_max_missing || (step->table->kind != TABLE_STAGE && is_from_outside);
}

static void guard_shrinking(const Load *load, const Sql *sql, const Table *table)
{
    if (!is_guarded(load->step) || load->force || (table->kind != TABLE_STAGE && table_is_new(table)))
        return;
    /* A crash may have emptied a stage. */
    const gint64 before = table->kind == TABLE_STAGE
                              ? runlog_last_inserted(sql, table->name)
                              : sql_integer(sql_about(sql, table), "SELECT count(*) FROM {table}");
    const gint64 now = before > 0 ? sql_integer(sql, "SELECT count(*) FROM {rows} s") : 0;
    if (now < before && allowance_exceeded(load->step->max_missing, before - now, before))
        sql_fail(sql,
                 "the source has %" G_GINT64_FORMAT " row%s in place of %" G_GINT64_FORMAT ", and max-missing is %s; "
                 "check that it is whole, then run with --force or raise max-missing",
                 now, text_plural(now), before, allowance_text(sql->pool, load->step->max_missing));
}

static void guard_replacement(const Landed *landed, const Sql *sql, const Table *stored)
{
    guard_shrinking(landed->load, sql, stored);
    changed_watch(landed, stored, "1 = 1");
    changed_note(landed->load, sql_text(sql, "{rows}"), warehouse_table_name(sql->warehouse, sql->pool, stored));
    changed_check(landed->load);
}

static gint64 insert(const Load *load, const Sql *sql, Table *table)
{
    return rows_insert(sql, load->catalog, table, written_columns(sql->pool, table),
                       sql_text(sql, "SELECT {columns} FROM {rows} s"));
}

static void fill_stage(Load *load, Sql *sql, Table *stage)
{
    /* A <cleanse> had the rows under the stage's own name. */
    if (load->step->cleanses->len > 0)
        sql_make(sql, "rows", "SELECT {columns} FROM {rows} s");
    scratch_create(sql, stage);
    load->counts.inserted += insert(load, sql, stage);
    sql_analyze(sql, stage);
}

static void fill(const Intake *intake, const Landed *landed)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    Table *table = intake->awaits_shape ? catalog_find(load->catalog, load->step->name) : intake->table;
    sql_set_verbatim(sql, "rows", adoption_convert(load, landed->table, landed->rows));
    LOAD_PHASE(load, "writing");
    if (load->step->mode != MODE_APPEND)
        guard_replacement(landed, sql, table);
    if (intake->awaits_shape) {
        load->counts.deleted += catalog_reshape(sql, load->catalog, table, intake->table);
        catalog_declare(sql, load->catalog, intake->table);
    }
    if (table->kind == TABLE_STAGE)
        fill_stage(load, sql, table);
    else if (load->step->mode == MODE_APPEND || intake->awaits_shape)
        load->counts.inserted += insert(load, sql, table);
    else
        counts_add(&load->counts, rows_replace(sql, load->catalog, table, sql_text(sql, "{rows}")));
}

/* Rows that another mode has loaded are in no ledger, so their files would be appended again. */
static void check_switch_to_append(const Load *load)
{
    const Table *stored = catalog_find(load->catalog, load->step->name);
    if (stored && stored->kind == TABLE_PLAIN && !stored->adopted && !table_role(stored, ROLE_KEY) &&
        !table_role(stored, ROLE_FILE) && !load->force &&
        sql_value(sql_about(load->sql, stored), "SELECT 1 FROM {table} LIMIT 1"))
        sql_fail(load->sql,
                 "the table has rows from another mode, and their files would be added again; move those files away "
                 "and run with --force, or start afresh with `starload drop JOB %s --force`",
                 stored->name);
}

void plain_table_load(Load *load)
{
    const Mode mode = load->step->mode;
    const gboolean exists = catalog_exists(load->catalog, load->step->name) &&
                            !table_is_unloaded(catalog_find(load->catalog, load->step->name));
    if (exists && mode == MODE_CREATE)
        sql_fail(load->sql,
                 "the table exists already; use mode=\"create-if-missing\" to leave it, or mode=\"replace\"");
    if (exists && (mode == MODE_CREATE || mode == MODE_CREATE_IF_MISSING))
        return;
    if (mode == MODE_APPEND)
        check_switch_to_append(load);
    Intake *intake = intake_open(load);
    if (!intake->table && mode != MODE_APPEND)
        sql_fail(load->sql,
                 "the source has no columns to take; check that it is not empty, or name them with <column>");
    if (intake->table && mode == MODE_APPEND)
        withdraw_changed_files(intake);
    for (Landed *landed; (landed = intake_next(intake, NULL));) {
        landed_settle(landed);
        fill(intake, landed);
    }
    intake_close(intake);
}
