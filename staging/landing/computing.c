/* The query that works out a step's `value` expressions and <reject> conditions over its cleansed rows. */
#include "staging/landing/landed.h"

typedef struct {
    Load *load;
    Sql *sql; /* has {landed}, and the list {computed} */
    const Table *landing;
    Readback readback;
} Computing;

/* On a line of its own, as it may end in a comment. */
static const char *enclose(const Sql *sql, const char *expression)
{
    return pool_printf(sql->pool, "(\n%s\n)", warehouse_redirect(sql->warehouse, sql->pool, expression, sql->error));
}

/* Each is described alone, so that an error in it names its line. */
static Heading *add_result(const Computing *computing, const char *name, const char *expression, Place place)
{
    Load *load = computing->load;
    Sql *sql = computing->sql;
    const Place before = load->blame;
    Heading *heading = POOL_NEW(sql->pool, Heading, 1);
    if (!sql_ok(sql))
        return heading;
    load->blame = place;
    sql_set_verbatim(sql, "expression", expression);
    g_autoptr(Reader) reader = sql_query(sql, "SELECT {expression} AS starload_result FROM {landed} WHERE 1 = 0");
    if (sql_next(sql, reader))
        sql_fail(sql, "it adds up rows, and has to give a value for each row; use an <aggregate>, or a subquery");
    if (sql_ok(sql)) {
        *heading = *(const Heading *)reader->headings->pdata[0];
        load->blame = before;
    } else if (error_is(*sql->error, ERROR_FAILED)) {
        g_prefix_error(sql->error, "%s must be SQL over the source's own columns: ",
                       g_str_equal(name, RULE_HEADING) ? "a <reject>" : name);
    }
    heading->name = name;
    Column *column =
        column_new(sql->pool, pool_printf(sql->pool, "starload_result_%u", computing->readback.columns->len),
                   heading->type, ROLE_VALUE);
    sql_add_verbatim(sql, "computed", column, expression);
    g_ptr_array_add(computing->readback.columns, column);
    g_ptr_array_add(computing->readback.headings, heading);
    return heading;
}

static gboolean reads_instant(const Computing *computing, const Mapping *mapping)
{
    const GPtrArray *names = mapping_inputs(computing->sql->pool, mapping);
    FOR_EACH (const Column, column, computing->landing->columns)
        if (column->type.kind == TYPE_TIMESTAMP && name_index(names, column->name) >= 0)
            return TRUE;
    return FALSE;
}

/* A <reject> can keep a row from an expression that would fail on it. A key is needed to spare the member, and a
 * delete or an erased member is let pass after all. Landed timestamps are in UTC, and so is what is made of them. */
static void add_value(const Computing *computing, const Mapping *mapping)
{
    const Sql *sql = computing->sql;
    const gboolean is_shielded = computing->load->step->rules->len > 0 && mapping->column->role != ROLE_KEY &&
                                 !computing->load->masks && !computing->load->step->changes;
    const char *expression =
        sql_text_for(sql, mapping->column->type.kind == TYPE_DECIMAL ? "{computed_decimal}" : "{computed_value}",
                     mapping->column, enclose(sql, mapping->value));
    if (is_shielded)
        expression = sql_text_for(sql, "CASE WHEN {is_rejected} THEN NULL ELSE # END", mapping->column, expression);
    Heading *heading = add_result(computing, mapping->from->pdata[0], expression, mapping->place);
    /* SQL that types rows in place knows only timestamps without a zone. */
    if (heading->is_utc)
        heading->typing = TYPING_LOOSE;
    heading->is_utc |= reads_instant(computing, mapping);
}

/* A shortcut has landed no others. */
static void list_operands(const Load *load, Sql *sql, const Table *landing, const GPtrArray *passed)
{
    sql_set_list(sql, "operands", NULL);
    FOR_EACH (const Column, column, landing->columns)
        if (name_index(load->step->sql_names, column->name) >= 0 || g_ptr_array_find((GPtrArray *)passed, column, NULL))
            sql_add(sql, "operands", column, column->type.kind == TYPE_DECIMAL ? "{decimal_operand}" : "@");
}

Readback computing_describe(const Landed *landed, const Layout *raw, const GPtrArray *columns)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, raw->landing);
    const GPtrArray *headings = layout_headings(sql->pool, raw);
    Computing computing = {
        load, sql, raw->landing, {sql_text(sql, "{table}"), pool_array(sql->pool), pool_array(sql->pool)}};
    GPtrArray *conditions = pool_array(sql->pool);
    FOR_EACH (Column, column, columns) {
        g_ptr_array_add(computing.readback.columns, column);
        g_ptr_array_add(computing.readback.headings, headings->pdata[table_position(raw->landing, column) - 1]);
    }
    sql_set_verbatim(sql, "step", sql_name(sql, load->step->name));
    list_operands(load, sql, raw->landing, columns);
    sql_set(sql, "landed", "(SELECT {operands|# AS @} FROM {table}) AS {step}");
    sql_set_list(sql, "computed", NULL);
    FOR_EACH (const RowRule, rule, load->step->rules) {
        const char *condition = enclose(sql, rule->condition);
        array_add(conditions, condition);
        add_result(&computing, RULE_HEADING, pool_printf(sql->pool, "CASE WHEN %s THEN 1 END", condition), rule->place);
    }
    sql_set_verbatim(sql, "is_rejected", text_join(sql->pool, conditions, " OR "));
    FOR_EACH (const Mapping, mapping, load->step->mappings)
        if (mapping->value)
            add_value(&computing, mapping);
    sql_set_list(sql, "passed", columns);
    if (computing.readback.columns->len > columns->len)
        computing.readback.relation = sql_text(sql, "(SELECT {passed}, {computed|# AS @} FROM {landed})");
    return computing.readback;
}
