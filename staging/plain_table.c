#include "staging/plain_table.h"

#include "staging/adoption.h"
#include "staging/intake.h"
#include "warehouse/writes/merge.h"

static void withdraw_changed_files(const Intake *intake)
{
    Load *load = intake->load;
    Sql *sql = sql_about(load->sql, intake->table);
    GPtrArray *changed = pool_array(sql->pool);
    FOR_EACH (const SourceFile, file, intake->extract->files) {
        if (file->has_changed && load->step->on_changed == CHANGED_FAIL) {
            load->blame = load->step->source.place;
            sql_fail(sql,
                     "%s has changed since its rows were appended; add changed=\"replace\" to withdraw its earlier "
                     "rows, or changed=\"add\" to keep them",
                     file->shown);
        }
        if (file->has_changed && load->step->on_changed == CHANGED_REPLACE)
            array_add(changed, pool_printf(sql->pool, "%" G_GINT64_FORMAT, file->id));
    }
    sql_set_verbatim(sql, "changed", text_join(sql->pool, changed, ", "));
    if (changed->len > 0)
        load->counts.deleted += rows_delete(sql, intake->table, sql_text(sql, "{file} IN ({changed})"));
}

static void fill(const Landed *landed)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    sql_set_verbatim(sql, "rows", adoption_convert(load, landed->table, landed->rows));
    LOAD_PHASE(load, "writing");
    if (landed->table->kind == TABLE_STAGE) {
        /* A <cleanse> had the rows under the stage's own name. */
        if (load->step->cleanses->len > 0)
            sql_make(sql, "rows", "SELECT {columns} FROM {rows} s");
        scratch_create(sql, landed->table);
    } else if (load->step->mode != MODE_APPEND) {
        load->counts.deleted += rows_delete(sql, landed->table, NULL);
    }
    load->counts.inserted += rows_insert(sql, load->catalog, landed->table, written_columns(sql->pool, landed->table),
                                         sql_text(sql, "SELECT {columns} FROM {rows} s"));
    if (landed->table->kind == TABLE_STAGE)
        sql_analyze(sql, landed->table);
}

void plain_table_load(Load *load)
{
    const Mode mode = load->step->mode;
    const gboolean exists = catalog_exists(load->catalog, load->step->name);
    if (exists && mode == MODE_CREATE)
        sql_fail(load->sql,
                 "the table exists already; use mode=\"create-if-missing\" to leave it, or mode=\"replace\"");
    if (exists && (mode == MODE_CREATE || mode == MODE_CREATE_IF_MISSING))
        return;
    Intake *intake = intake_open(load);
    if (!intake->table && mode != MODE_APPEND)
        sql_fail(load->sql,
                 "the source has no columns to take; check that it is not empty, or name them with <column>");
    if (intake->table && mode == MODE_APPEND)
        withdraw_changed_files(intake);
    for (Landed *landed; (landed = intake_next(intake, NULL));) {
        landed_settle(landed);
        fill(landed);
    }
    intake_close(intake);
}
