/* Builds a table's columns, and says where each comes from. */
#include "config/build.h"

#include <string.h>

void check_name(const Node *node, const char *name)
{
    if (name_is_reserved(name))
        COMPLAIN(node, "the name \"%s\" starts with starload_, which is reserved; choose another", name);
    if (!*name || !g_utf8_validate(name, -1, NULL))
        COMPLAIN(node, "a name in <%s> is empty or not UTF-8; give it some text", node->name);
}

static gboolean is_added(Role role)
{
    return role > ROLE_KEY && role != ROLE_PREVIOUS && role != ROLE_THROUGH;
}

Column *step_add_column(const Node *node, Table *table, const char *name, Type type, Role role)
{
    /* Past the limit, the search would only delay the refusal. */
    const Column *twin = table->columns->len <= MAX_COLUMNS ? table_find(table, name) : NULL;
    check_name(node, name);
    if (twin)
        COMPLAIN(node, "%s has two columns named \"%s\"%s; rename one", table->name, name,
                 is_added(twin->role) || is_added(role) ? ", one of which starload adds" : "");
    if (table->columns->len == MAX_COLUMNS)
        COMPLAIN(node, "%s has more than 1,000 columns; split it", table->name);
    return table_add(node->findings->pool, table, name, type, role);
}

/* The foreign key gets its column's name when the dimension is known. */
void column_describe(const Node *node, Column *column)
{
    column->description = node_get(node, "description");
    column->was = node_get(node, "was");
    column->label = node_get(node, "unknown");
    column->references = node_flag(node, "foreign-key", FALSE) ? "" : NULL;
}

void link_foreign_key(Findings *findings, Place place, Column *lookup, const Table *dimension)
{
    if (lookup->references && lookup->is_durable)
        findings_add(findings, place,
                     "foreign-key does not go with a durable key, which all of a member's versions have; remove it");
    else if (lookup->references)
        lookup->references = table_role(dimension, ROLE_SURROGATE)->name;
}

void column_check_label(Findings *findings, Place place, Column *column)
{
    const Spelling spelling = {.type = column->type};
    const Slice text = slice_of(column->label);
    ValueSpace space, spelled;
    Value value = NULL_VALUE;
    if (!text.text)
        return;
    if (value_read(&spelling, text, &space, &value) != READ_OK)
        findings_add(findings, place,
                     "unknown=\"%s\" does not fit the column's type, %s; give a label that does, or none",
                     column->label, type_name(findings->pool, column->type));
    const Slice stored = value_text(&value, &spelled);
    column->label = stored.text ? pool_take(findings->pool, g_strndup(stored.text, stored.length)) : NULL;
}

static void read_fallback(const Node *node, Mapping *mapping)
{
    Pool *pool = node->findings->pool;
    const Spelling spelling = {.type = mapping->column->type};
    const Slice text = slice_of(node_get(node, "default"));
    ValueSpace space;
    Value value;
    if (!text.text)
        return;
    const ReadResult result = value_read(&spelling, text, &space, &value);
    mapping->fallback = text_form_of(pool, mapping->column->form, text.text);
    if (result >= READ_MALFORMED || !mapping->fallback)
        COMPLAIN(node, "default: %s",
                 mapping->fallback ? value_explain(pool, &spelling, text, result)
                                   : text_form_explain(pool, mapping->column->form, text));
}

static void refuse_misfits(const Node *node, const Mapping *mapping)
{
    const Column *column = mapping->column;
    if (!type_is_time(column->type))
        node_refuse(node, "format", "is only for a date or timestamp");
    if (column->type.kind != TYPE_TEXT || column->form >= TEXT_UUID)
        node_refuse(node, "case", "is only for type=\"text\"");
    if (!type_is_number(column->type))
        node_refuse(node, "currency", "is only for an integer, a decimal or a float");
    else if (mapping->currency && (!*mapping->currency || strpbrk(mapping->currency, G_CSET_DIGITS "()+-,")))
        COMPLAIN(node, "currency=\"%s\" must be one sign or code, such as $ or EUR", mapping->currency);
}

/* The result goes by a name that reads well in a message about it. */
static void read_value(const Node *node, const Step *step, Mapping *mapping)
{
    Pool *pool = node->findings->pool;
    mapping->from->pdata[0] = (gpointer)pool_printf(pool, "the value of %s", mapping->column->name);
    node_refuse(node, "from, else, optional", "does not go with \"value\", which names its source columns itself");
    if (slice_trim(slice_of(mapping->value)).length == 0)
        COMPLAIN(node, "value is empty; write a SQL expression, such as value=\"price * quantity\"");
    if (step_flags_told_values(step) && mapping->column->role != ROLE_KEY)
        COMPLAIN(node,
                 "value would take a column that an event leaves as it was for NULL; compute it at the source, or "
                 "drop nulls=\"absent\" and \"unchanged\" from <changes>");
}

void mapping_build(const Node *node, Step *step, Role role)
{
    Pool *pool = node->findings->pool;
    const gboolean is_lookup = node_is(node, "lookup"), versioned = step->table->kind == TABLE_TYPE2;
    Type type = TYPE(is_lookup ? TYPE_INTEGER : TYPE_TEXT);
    if (node_get(node, "type"))
        type_parse(node_get(node, "type"), &type);
    Column *column = step_add_column(node, step->table, node_get(node, "name"), type, role);
    column->form =
        (TextForm)node_choice(node, "type", TEXT_FORM_NAMES, node_choice(node, "case", TEXT_FORM_NAMES, TEXT_AS_IS));
    column_describe(node, column);
    column_check_label(node->findings, node->place, column);
    if (step->adopt)
        node_refuse(node, "was", "does not apply to an adopted table, whose columns are yours to rename");
    column->dimension = node_get(node, "dimension");
    column->at = node_get(node, "at");
    column->is_durable = node_flag(node, "durable", FALSE);
    if (is_lookup && !column->dimension)
        COMPLAIN(node, "<lookup> needs the attribute \"dimension\", or else \"through\"");
    if (column->is_durable)
        node_refuse(node, "at", "does not go with durable=\"true\", which gives the same key at any time");
    column->is_personal = node_flag(node, "personal", FALSE);
    column->history = (History)node_choice(node, "history", HISTORY_NAMES, (int)table_usual_history(step->table));
    if (column->history == HISTORY_VERSION && !versioned)
        COMPLAIN(node, "history=\"version\" needs a dimension with scd=\"2\"");

    Mapping *mapping = POOL_NEW(pool, Mapping, 1);
    *mapping = (Mapping){.column = column,
                         .from = is_lookup ? node_list(node, "from") : pool_array(pool),
                         .otherwise = node_list_if_any(node, "else"),
                         .value = node_get(node, "value"),
                         .format = node_time_format(node, FALSE),
                         .currency = node_get(node, "currency"),
                         .null_values = node_list_if_any(node, "null-values"),
                         .required = node_flag(node, "required", FALSE),
                         .trim = node_flag(node, "trim", role == ROLE_KEY),
                         .optional = node_flag(node, "optional", FALSE),
                         .states_type = node_get(node, "type") != NULL,
                         .reject_late = name_equal(node_get(node, "late"), "reject"),
                         .max_unknown = node_limit(node, "max-unknown"),
                         .place = node->place};
    if (!is_lookup) {
        array_add(mapping->from, pool_take(pool, g_strstrip(g_strdup(node_get_or(node, "from", column->name)))));
        refuse_misfits(node, mapping);
    }
    if (mapping->value)
        read_value(node, step, mapping);
    read_fallback(node, mapping);
    g_ptr_array_add(step->mappings, mapping);
}

static const char *source_column_of(const Step *step, const char *name)
{
    const Mapping *mapping = step_mapping(step, name);
    return mapping && mapping->value ? mapping->from->pdata[0] : name;
}

static void link_values_in(const Step *step, GPtrArray *names)
{
    for (guint i = 0; names && i < names->len; i++)
        names->pdata[i] = (gpointer)source_column_of(step, names->pdata[i]);
}

void mappings_link_values(Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings) {
        link_values_in(step, mapping->dimension ? mapping->from : NULL);
        link_values_in(step, mapping->dimension ? mapping->otherwise : NULL);
    }
    if (!step->changes)
        return;
    step->changes->at = source_column_of(step, step->changes->at);
    step->changes->until = source_column_of(step, step->changes->until);
    link_values_in(step, step->changes->order);
}

static void check_former_column(Findings *findings, Place place, const Table *table, const Column *column)
{
    if (!column->was)
        return;
    FOR_EACH (const Column, other, table->columns)
        if (other != column && (name_equal(other->name, column->was) || name_equal(other->was, column->was)))
            findings_add(findings, place,
                         "was=\"%s\" is also the %s of the column %s; rename one column at a time, and remove its "
                         "\"was\" once that has run",
                         column->was, name_equal(other->name, column->was) ? "name" : "\"was\"", other->name);
}

void check_former_columns(const Node *node, const Step *step)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        check_former_column(node->findings, mapping->place, step->table, mapping->column);
    FOR_EACH (const Derivation, derivation, step->derivations)
        check_former_column(node->findings, derivation->place, step->table, derivation->column);
}
