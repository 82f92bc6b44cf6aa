#include "staging/typing/layout.h"

#include "core/reader.h"

const Column PLACE_COLUMN = {.name = "starload_place", .type = {.kind = TYPE_INTEGER}};

const Column MARK_COLUMN = {.name = "starload_mark", .type = {.kind = TYPE_INTEGER}};

static Field *add_field(const Load *load, Layout *layout, const char *source, Use use, Type type)
{
    /* The rows of the other sources get their own zones as they are read. */
    const Source *first = load->step->sources->pdata[0];
    Field *field = POOL_NEW(load->sql->pool, Field, 1);
    *field = (Field){.source = source,
                     .use = use,
                     .spelling = {.type = type,
                                  .zone = first->zone,
                                  .decimal_digits = warehouse_dialect(load->sql->warehouse)->decimal_digits},
                     .place = first->place,
                     .is_computed = step_computing(load->step, source) != NULL,
                     .first = layout->fields->len,
                     .parts = 1};
    g_ptr_array_add(layout->fields, field);
    return field;
}

/* A lookup or an event's time reads a source column as the step's own column for it does. */
static void read_as_own_column(Pool *pool, const Step *step, Field *field)
{
    Spelling *spelling = &field->spelling;
    FOR_EACH (const Mapping, mapping, step->mappings) {
        if (mapping->dimension || !name_equal(mapping->from->pdata[0], field->source))
            continue;
        spelling->format = spelling->format ? spelling->format : mapping->format;
        spelling->currency = spelling->currency ? spelling->currency : mapping->currency;
        spelling->null_values = mapping->null_values ? mapping->null_values : spelling->null_values;
        if (!mapping->value)
            continue;
        /* It is this very column that is named, and no source column behind it. */
        spelling->form = spelling->form || spelling->type.kind != TYPE_TEXT ? spelling->form : mapping->column->form;
        field->fallback = mapping->fallback ? text_form_of(pool, spelling->form, mapping->fallback) : field->fallback;
    }
    spelling->format = type_is_time(spelling->type) ? spelling->format : NULL;
}

/* The job was checked without knowing the warehouse. */
static void check_fallback(const Sql *sql, const Field *field)
{
    const Spelling plain = {.type = field->spelling.type, .decimal_digits = field->spelling.decimal_digits};
    ValueSpace space;
    Value value;
    if (field->fallback && value_read(&plain, slice_of(field->fallback), &space, &value) == READ_TOO_PRECISE)
        sql_fail(sql, "the default of %s: %s", field->source,
                 value_explain(sql->pool, &plain, slice_of(field->fallback), READ_TOO_PRECISE));
}

static void add_lookup_part(const Load *load, Layout *layout, const Mapping *mapping, guint part, const Column *input)
{
    const Step *dimension = mapping->dimension;
    const Column *key = table_columns(load->sql->pool, dimension->table, ROLE_KEY)->pdata[part];
    const Mapping *key_mapping = step_mapping(dimension, key->name);
    Field *field = add_field(load, layout, mapping->from->pdata[part], USE_VALUE, input->type);
    field->spelling.format = mapping->format;
    field->spelling.form = key->form;
    field->spelling.null_values = key_mapping ? key_mapping->null_values : NULL;
    field->fallback = dimension->table->junk && key_mapping ? key_mapping->fallback : NULL;
    read_as_own_column(load->sql->pool, load->step, field);
    field->spelling.trim = key_mapping && key_mapping->trim;
    field->spelling.any_time = dimension->table->kind == TABLE_CALENDAR;
    check_fallback(load->sql, field);
    field->optional = mapping->optional;
    field->input = input;
    field->place = mapping->place;
}

static void add_column(const Load *load, Layout *layout, const Mapping *mapping, const Column *input)
{
    const Step *step = load->step;
    const gboolean is_time_of_fact = name_equal(step_needed_time(step), input->name);
    Field *field = add_field(load, layout, mapping->from->pdata[0], USE_VALUE, input->type);
    field->spelling.format = mapping->format;
    field->spelling.lag = mapping->lag;
    field->spelling.trim = mapping->trim;
    field->spelling.form = mapping->column->form;
    field->spelling.currency = mapping->currency;
    field->spelling.null_values = mapping->null_values;
    field->spelling.exactness = input->type.kind == TYPE_TEXT ? EXACT_NO : mapping->exactness;
    field->fallback = mapping->fallback;
    field->identifies = input->role == ROLE_KEY;
    field->needed_as = field->identifies   ? "a key"
                       : mapping->required ? "a required column"
                       : is_time_of_fact   ? "the fact's time"
                                           : NULL;
    field->optional = mapping->optional;
    field->input = input;
    field->place = mapping->place;
    layout->key_count += field->identifies ? 1 : 0;
    check_fallback(load->sql, field);
}

static void add_alternatives(Pool *pool, const Mapping *mapping, Field *field, guint part)
{
    field->has_else = mapping->otherwise != NULL;
    for (guint i = part; mapping->otherwise && i < mapping->otherwise->len; i += mapping->from->len) {
        Field *other = POOL_NEW(pool, Field, 1);
        *other = *field;
        other->source = mapping->otherwise->pdata[i];
        field->otherwise = other;
        field = other;
    }
}

static void add_told_field(const Load *load, Layout *layout, const Field *told_of, const Column *input)
{
    Field *field = add_field(load, layout, told_of->source, USE_TOLD, TYPE(TYPE_BOOLEAN));
    field->optional = TRUE;
    field->input = input;
    field->first = told_of->first;
    field->parts = told_of->parts;
}

static void add_mapping(const Load *load, Layout *layout, const Table *table, const Mapping *mapping)
{
    Pool *pool = load->sql->pool;
    const Column *column = table_find(table, mapping->column->name);
    const GPtrArray *inputs = input_columns(pool, load->catalog, table, column);
    const gboolean may_be_untold = step_flags_told_values(load->step) && column->role == ROLE_VALUE;
    const guint first = layout->fields->len;
    for (guint part = 0; part < inputs->len; part++) {
        if (mapping->dimension)
            add_lookup_part(load, layout, mapping, part, inputs->pdata[part]);
        else
            add_column(load, layout, mapping, inputs->pdata[part]);
        Field *field = layout->fields->pdata[first + part];
        field->first = first;
        field->parts = inputs->len;
        field->may_be_untold = may_be_untold;
        add_alternatives(pool, mapping, field, part);
    }
    if (may_be_untold && inputs->len > 0)
        add_told_field(load, layout, layout->fields->pdata[first], told_flag(pool, table, column));
}

static Field *add_event_field(const Load *load, Layout *layout, const char *source, Use use, int event_column)
{
    const Changes *changes = load->step->changes;
    Field *field = add_field(load, layout, source, use, EVENT_COLUMNS[event_column].type);
    if (type_is_time(field->spelling.type)) {
        field->spelling.format = changes->format;
        read_as_own_column(load->sql->pool, load->step, field);
    }
    field->identifies = use != USE_UNTIL;
    field->input = &EVENT_COLUMNS[event_column];
    field->place = changes->place;
    return field;
}

static void add_event_fields(const Load *load, Layout *layout)
{
    const Changes *changes = load->step->changes;
    add_event_field(load, layout, changes->at, USE_VALUE, EVENT_AT)->needed_as = "the time of an event";
    FOR_EACH (const char, name, changes->order)
        add_event_field(load, layout, name, USE_ORDER, EVENT_ORDER);
    if (changes->op)
        add_event_field(load, layout, changes->op, USE_OPERATION, EVENT_DELETED);
    if (changes->until)
        add_event_field(load, layout, changes->until, USE_UNTIL, EVENT_UNTIL);
}

static const Field *find_reading(const Layout *layout, const char *source)
{
    FOR_EACH (const Field, field, layout->fields)
        if ((field->use == USE_VALUE || field->use == USE_NONE) && name_equal(field->source, source))
            return field;
    return NULL;
}

/* A file that lacks it would give NULLs in silence. Several sources may well have different names for one thing. */
static gboolean is_needed_by_value(Pool *pool, const Step *step, const char *column)
{
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (mapping->value && step_only_source(step) && name_index(sql_names(pool, mapping->value), column) >= 0 &&
            name_index(sql_calls(pool, mapping->value), column) < 0)
            return TRUE;
    return FALSE;
}

static void add_others(const Load *load, Layout *layout, const GPtrArray *others)
{
    FOR_EACH (const Heading, heading, others)
        if (!find_reading(layout, heading->name))
            add_field(load, layout, heading->name, USE_NONE, TYPE(TYPE_TEXT))->optional =
                !is_needed_by_value(load->sql->pool, load->step, heading->name);
    if (step_has_watermark(load->step))
        add_field(load, layout, NULL, USE_MARK, MARK_COLUMN.type);
}

/* The first reading of a source column lands under its name. */
static void name_columns(const Load *load, Layout *layout, Table *landing)
{
    const Sql *sql = load->sql;
    FOR_EACH (const Field, field, layout->fields) {
        const gboolean keeps_name = field->source && find_reading(layout, field->source) == field &&
                                    (!name_is_reserved(field->source) || name_equal(field->source, SOURCE_COLUMN)) &&
                                    sql_name_fits(sql, field->source) && !sql_name_is_system(sql, field->source);
        if (field->use != USE_TOLD && field->source && sql_name_is_system(sql, field->source) &&
            name_index(load->step->sql_names, field->source) >= 0)
            sql_fail(sql,
                     "the job's SQL would get the warehouse's own %s, and not the source's column of that name; give "
                     "it another name in the query, or in a <stage>",
                     field->source);
        table_add(sql->pool, landing,
                  keeps_name               ? field->source
                  : field->use == USE_MARK ? MARK_COLUMN.name
                                           : pool_printf(sql->pool, "starload_field_%u", landing->columns->len + 1),
                  field->spelling.type, ROLE_VALUE);
    }
    table_add(sql->pool, landing, PLACE_COLUMN.name, PLACE_COLUMN.type, ROLE_VALUE);
    layout->landing = landing;
}

Layout *layout_final(const Load *load, const Table *table, const GPtrArray *others, Table *landing)
{
    Pool *pool = load->sql->pool;
    Layout *layout = POOL_NEW(pool, Layout, 1);
    *layout = (Layout){.fields = pool_array(pool), .is_final = TRUE};
    FOR_EACH (const Mapping, mapping, load->step->mappings)
        add_mapping(load, layout, table, mapping);
    if (load->step->changes)
        add_event_fields(load, layout);
    if (table_role(table, ROLE_FILE))
        add_field(load, layout, NULL, USE_FILE, TYPE(TYPE_INTEGER))->input = table_role(table, ROLE_FILE);
    if (others)
        add_others(load, layout, others);
    name_columns(load, layout, landing);
    return layout;
}

/* Widens `spelling` so that `other` can be read from what it lands. */
static void reconcile(Spelling *spelling, const Spelling *other)
{
    const gboolean same_format = g_strcmp0(spelling->format, other->format) == 0 &&
                                 g_strcmp0(spelling->currency, other->currency) == 0 && spelling->form == other->form &&
                                 spelling->null_values == other->null_values;
    if (same_format && spelling->any_time && other->type.kind != TYPE_TEXT && type_is_time(other->type))
        *spelling = *other;
    else if (!same_format ||
             !(type_equal(spelling->type, other->type) || (other->any_time && type_is_time(spelling->type))))
        *spelling = (Spelling){.type = TYPE(TYPE_TEXT)};
    spelling->trim &= other->trim;
}

/* An order or a watermark that is not mapped keeps a type that the source vouches for, so that SQL can compare it. */
static void keep_source_type(const Load *load, Field *field, const Heading *heading)
{
    const Step *step = load->step;
    const Source *source = step_only_source(step);
    if (!source || source->kind != SOURCE_SQL)
        return;
    const gboolean is_compared = name_equal(source->watermark, heading->name) ||
                                 (step->changes && name_index(step->changes->order, heading->name) >= 0);
    if (field->use == USE_NONE && is_compared && heading->typing == TYPING_EXACT &&
        (heading->type.kind == TYPE_INTEGER || type_is_time(heading->type)))
        field->spelling = (Spelling){.type = heading->type};
}

static void add_raw_field(const Load *load, Layout *layout, const Field *reading)
{
    Field *field = (Field *)find_reading(layout, reading->source);
    const gboolean is_typed = reading->use == USE_VALUE;
    if (!field) {
        field = add_field(load, layout, reading->source, is_typed ? USE_VALUE : USE_NONE, TYPE(TYPE_TEXT));
        field->spelling = is_typed ? reading->spelling : field->spelling;
        field->optional = field->has_else = TRUE;
        field->place = reading->place;
    } else if (is_typed) {
        reconcile(&field->spelling, &reading->spelling);
    }
    field->optional &= reading->optional;
    field->has_else &= reading->has_else;
    field->identifies |= reading->identifies;
    if (reading->may_be_untold && !field->may_be_untold)
        add_told_field(load, layout, field, NULL);
    field->may_be_untold |= reading->may_be_untold;
    if (reading->use == USE_OPERATION)
        add_event_field(load, layout, reading->source, USE_OPERATION, EVENT_DELETED);
}

Layout *layout_raw(const Load *load, const Layout *final, const GPtrArray *headings, Table *landing)
{
    Pool *pool = load->sql->pool;
    Layout *layout = POOL_NEW(pool, Layout, 1);
    layout->fields = pool_array(pool);
    FOR_EACH (const Field, first, final->fields)
        for (const Field *reading = first; reading; reading = reading->otherwise)
            if (reading->use != USE_FILE && reading->use != USE_TOLD && !reading->is_computed)
                add_raw_field(load, layout, reading);
    layout->key_count = 0;
    add_others(load, layout, headings);
    FOR_EACH (const Heading, heading, headings)
        keep_source_type(load, (Field *)find_reading(layout, heading->name), heading);
    name_columns(load, layout, landing);
    return layout;
}

static gboolean reads_alike(const Spelling *a, const Spelling *b)
{
    return type_equal(a->type, b->type) && g_strcmp0(a->format, b->format) == 0 && a->trim == b->trim &&
           a->any_time == b->any_time && a->exactness == b->exactness && g_strcmp0(a->currency, b->currency) == 0 &&
           a->form == b->form && a->null_values == b->null_values;
}

void layout_find_unchanged(const Layout *final, const Layout *raw, const GPtrArray *rewritten)
{
    FOR_EACH (Field, field, final->fields) {
        const Field *landed = field->use == USE_VALUE ? find_reading(raw, field->source) : NULL;
        field->is_as_landed = landed && landed->use == USE_VALUE && reads_alike(&landed->spelling, &field->spelling) &&
                              name_index(rewritten, field->source) < 0;
    }
}

char *layout_told_name(const char *source)
{
    return g_strconcat("starload_told ", source, NULL);
}

GPtrArray *layout_headings(Pool *pool, const Layout *raw)
{
    GPtrArray *headings = pool_array(pool);
    for (guint i = 0; i < raw->landing->columns->len; i++) {
        const Column *column = raw->landing->columns->pdata[i];
        const Field *field = i < raw->fields->len ? raw->fields->pdata[i] : NULL;
        Heading *heading = POOL_NEW(pool, Heading, 1);
        *heading =
            (Heading){.name = field && field->source && field->use != USE_OPERATION ? field->source : column->name,
                      .type = column->type,
                      .typing = TYPING_EXACT,
                      .is_utc = column->type.kind == TYPE_TIMESTAMP};
        if (field && field->use == USE_TOLD)
            heading->name = pool_take(pool, layout_told_name(field->source));
        g_ptr_array_add(headings, heading);
    }
    return headings;
}

int layout_position(const Layout *layout, const char *input)
{
    for (guint i = 0; input && i < layout->fields->len; i++) {
        const Field *field = layout->fields->pdata[i];
        if (field->input && name_equal(field->input->name, input))
            return (int)i;
    }
    return -1;
}

GPtrArray *layout_inputs(const Load *load, const Layout *layout)
{
    GPtrArray *inputs = pool_array(load->sql->pool);
    FOR_EACH (const Field, field, layout->fields)
        if (field->input && (field->use == USE_VALUE || field->use == USE_FILE || field->use == USE_TOLD) &&
            field->input != &EVENT_COLUMNS[EVENT_AT])
            array_add(inputs, field->input);
    for (size_t i = 0; load->step->changes && i < EVENT_WIDTH; i++)
        array_add(inputs, &EVENT_COLUMNS[i]);
    return inputs;
}

GPtrArray *layout_identity(const Load *load, const Layout *layout)
{
    GPtrArray *identity = pool_array(load->sql->pool);
    for (size_t i = 0; i < layout->key_count; i++)
        array_add(identity, ((const Field *)layout->fields->pdata[i])->input);
    for (size_t i = EVENT_AT; load->step->changes && i <= EVENT_ORDER; i++)
        array_add(identity, &EVENT_COLUMNS[i]);
    return identity;
}

const char *layout_relation(const Load *load, const Layout *layout, const char *const *expressions, const char *from)
{
    Sql *sql = sql_scope(load->sql);
    const GPtrArray *inputs = layout_inputs(load, layout);
    sql_set_list(sql, "inputs", NULL);
    FOR_EACH (const Column, input, inputs) {
        GPtrArray *parts = pool_array(sql->pool);
        for (guint i = 0; i < layout->fields->len; i++)
            if (((const Field *)layout->fields->pdata[i])->input == input)
                array_add(parts, expressions
                                     ? expressions[i]
                                     : sql_name(sql, ((const Column *)layout->landing->columns->pdata[i])->name));
        if (parts->len > 0)
            sql_add_verbatim(sql, "inputs", input, text_join(sql->pool, parts, " || "));
        else
            sql_add(sql, "inputs", input,
                    input == &EVENT_COLUMNS[EVENT_ORDER]     ? "CAST('' AS {text})"
                    : input == &EVENT_COLUMNS[EVENT_DELETED] ? "{false}"
                                                             : "{null}");
    }
    sql_set_verbatim(sql, "from", from ? from : warehouse_table_name(sql->warehouse, sql->pool, layout->landing));
    return sql_text(sql, "(SELECT {inputs|# AS @}, starload_place FROM {from})");
}
