#include "staging/adoption.h"

#include "warehouse/writes/schema.h"

static gboolean withdraws_files(const Step *step)
{
    FOR_EACH (const Source, source, step->sources)
        if (source->on_changed == CHANGED_REPLACE)
            return TRUE;
    return FALSE;
}

const Table *adoption_find(const Load *load, const Table *stored)
{
    const Sql *sql = load->sql;
    const Step *step = load->step;
    if (stored && stored->adopted && !step->adopt)
        sql_fail(sql, "starload did not create the table %s; put adopt=\"true\" back, or rename the step", step->name);
    if (!step->adopt || (stored && !stored->adopted) || !catalog_exists(load->catalog, step->name))
        return NULL;
    if (withdraws_files(step) || step->states_evolve)
        sql_fail(sql, "%s would add a column to %s, which starload did not create; remove that attribute",
                 step->states_evolve ? "evolve" : "changed=\"replace\"", step->name);
    Table *table = table_new(sql->pool, step->name, TABLE_PLAIN);
    const GPtrArray *headings = sql_headings(sql, sql_text(sql_about(sql, table), "SELECT * FROM {table}"));
    FOR_EACH (const Heading, heading, headings)
        table_add(sql->pool, table, heading->name,
                  heading->typing == TYPING_NONE && heading->type.kind == TYPE_DECIMAL ? UNSTATED_DECIMAL
                                                                                       : heading->type,
                  ROLE_VALUE);
    if (!stored && !step->states_mode && sql_value(sql_about(sql, table), "SELECT 1 FROM {table} LIMIT 1"))
        sql_fail(sql,
                 "the table %s has rows, which the usual mode would delete; add mode=\"replace\" if they may go, or "
                 "mode=\"merge\" or mode=\"append\" to keep them",
                 step->name);
    table->adopted = TRUE;
    return table;
}

const Step *adoption_fit(Load *load, const Table *adopted)
{
    Pool *pool = load->sql->pool;
    Step *step = POOL_NEW(pool, Step, 1);
    *step = *load->step;
    step->table = table_copy(pool, step->table);
    step->table->adopted = TRUE;
    g_ptr_array_remove(step->table->columns, table_role(step->table, ROLE_FILE));
    step->mappings = pool_array(pool);
    FOR_EACH (const Mapping, written, load->step->mappings) {
        Mapping *mapping = POOL_NEW(pool, Mapping, 1);
        *mapping = *written;
        mapping->exactness = mapping->states_type ? EXACT_NO : EXACT_VALUE;
        g_ptr_array_add(step->mappings, mapping);
        const Column *own = table_find(adopted, mapping->column->name);
        if (!own && sql_ok(load->sql)) {
            load->blame = mapping->place;
            sql_fail(load->sql,
                     "the table %s has no column \"%s\", and starload does not alter a table that it adopts; add it "
                     "there, or correct the name.%s",
                     step->name, mapping->column->name,
                     text_suggest(pool, mapping->column->name, table_column_names(pool, adopted)));
        }
        if (own && !mapping->states_type)
            table_find(step->table, own->name)->type = own->type;
    }
    return step;
}

const char *adoption_convert(const Load *load, const Table *table, const char *rows)
{
    Sql *sql = sql_about(load->sql, table);
    const GPtrArray *types = catalog_foreign_types(sql, table), *columns = table_columns_in_use(sql->pool, table);
    if (types->len == 0)
        return rows;
    sql_set_list(sql, "converted", NULL);
    FOR_EACH (const Column, column, columns) {
        const char *pattern = "@";
        FOR_EACH (SqlRow, row, types) {
            if (column->type.kind == TYPE_TEXT && name_equal(row[0], column->name)) {
                sql_set_verbatim(sql, "own_type", row[1]);
                pattern = "CAST(@ AS {own_type})";
            }
        }
        sql_add(sql, "converted", column, pattern);
    }
    sql_set_verbatim(sql, "rows", rows);
    return sql_text(sql, "(SELECT {converted|# AS @} FROM {rows} s)");
}
