/* Rows that come without a column, which is not the same as with NULL in it. */
#include "staging/landing/landed.h"
#include "warehouse/writes/schema.h"

/* The numbers of the parts that lack the column. */
static GPtrArray *lacking_parts(const Landed *landed, const Column *column)
{
    Pool *pool = landed->load->sql->pool;
    GPtrArray *parts = pool_array(pool);
    for (guint part = 0; part < extract_parts(landed->extract); part++)
        if (extract_lacks(landed->extract, part, column->name))
            array_add(parts, pool_printf(pool, "%u", part));
    return parts;
}

GPtrArray *gaps_find(const Landed *landed)
{
    const Load *load = landed->load;
    const Step *step = load->step;
    GPtrArray *gaps = pool_array(load->sql->pool);
    const gboolean keeps_rows =
        table_is_dimension(landed->table) || landed->table->kind == TABLE_FACT || step->mode == MODE_MERGE;
    FOR_EACH (const Mapping, mapping, step->mappings) {
        Column *column = table_find(landed->table, mapping->column->name);
        const gboolean has_own_flag = step_flags_told_values(step) && column->role == ROLE_VALUE;
        const gboolean is_gap =
            keeps_rows && mapping->column->is_implied && lacking_parts(landed, mapping->column)->len > 0;
        if (has_own_flag || is_gap)
            catalog_note_absence(load->sql, load->catalog, landed->table, column);
        if (is_gap && !has_own_flag)
            g_ptr_array_add(gaps, column);
    }
    return gaps;
}

gboolean gaps_include(const Landed *landed, const Column *column)
{
    return g_ptr_array_find(landed->gaps, column, NULL);
}

GPtrArray *gaps_told_flags(const Landed *landed)
{
    Pool *pool = landed->load->sql->pool;
    GPtrArray *flags = pool_array(pool);
    FOR_EACH (const Column, gap, landed->gaps)
        array_add(flags, told_flag(pool, landed->table, gap));
    return flags;
}

static void set_flag(const Landed *landed, Sql *sql, const Column *column)
{
    sql_set_verbatim(sql, "told", sql_name(sql, told_flag(sql->pool, landed->table, column)->name));
}

/* A <cleanse> may have put a value into the gap, or have added a row that is of no part. */
const char *gaps_flag(const Landed *landed)
{
    const Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    const GPtrArray *inputs = layout_inputs(load, landed->layout);
    sql_set_verbatim(sql, "rows", landed->rows);
    extract_define_part(sql);
    sql_set_list(sql, "identity", layout_identity(load, landed->layout));
    sql_set_list(sql, "flags", NULL);
    sql_set_list(sql, "shared", NULL);
    FOR_EACH (const Column, input, inputs) {
        if (!gaps_include(landed, input)) {
            sql_add(sql, "shared", input, "@");
            continue;
        }
        const Column *flag = told_flag(sql->pool, landed->table, input);
        const GPtrArray *lacking = lacking_parts(landed, input);
        set_flag(landed, sql, input);
        sql_set_verbatim(sql, "lacking", text_join(sql->pool, lacking, ", "));
        sql_set(sql, "latest_told", "OVER (PARTITION BY {identity} ORDER BY {told} DESC, starload_place DESC)");
        sql_add_verbatim(sql, "flags", flag,
                         sql_text_for(sql,
                                      lacking->len == extract_parts(landed->extract)
                                          ? "(@ IS NOT NULL)"
                                          : "(@ IS NOT NULL OR coalesce({place_part}, -1) NOT IN ({lacking}))",
                                      input, NULL));
        sql_add(sql, "shared", input, "CASE WHEN {told} THEN @ ELSE first_value(@) {latest_told} END");
        sql_add(sql, "shared", flag, "first_value(@) {latest_told}");
    }
    sql_set(sql, "flagged", "(SELECT s.*, {flags|# AS @} FROM {rows} s)");
    if (extract_parts(landed->extract) == 1)
        return sql_text(sql, "{flagged}");
    sql_make(sql, "shared_rows", "SELECT {shared|# AS @}, starload_place FROM {flagged} s");
    return sql_text(sql, "{shared_rows}");
}

const char *gaps_fill(const Landed *landed)
{
    if (landed->gaps->len == 0)
        return landed->rows;
    Sql *sql = sql_about(landed->load->sql, landed->table);
    const GPtrArray *inputs = layout_inputs(landed->load, landed->layout);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_list(sql, "filled", NULL);
    FOR_EACH (const Column, input, inputs) {
        set_flag(landed, sql, input);
        /* An adopted table may keep text as a type of its own, such as uuid. */
        sql_add(sql, "filled", input,
                !gaps_include(landed, input)    ? "s.@"
                : input->type.kind == TYPE_TEXT ? "CASE WHEN s.{told} THEN s.@ ELSE CAST(d.@ AS {text}) END"
                                                : "CASE WHEN s.{told} THEN s.@ ELSE d.@ END");
    }
    return sql_text(sql, "(SELECT {filled|# AS @} FROM {rows} s LEFT JOIN {table} d ON {keys|d.@ = s.@| AND })");
}
