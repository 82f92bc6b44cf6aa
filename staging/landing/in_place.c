/* What the typer does to a row, as SQL, for values that need no conversion that could fail. */
#include "staging/landing/landed.h"

enum { INTEGER_DIGITS = 19 };

/* order_append(), for an integer. */
static const char ORDER_OF_INTEGER[] =
    "(CASE WHEN # IS NULL THEN '0'\n"
    "  WHEN # < 0 THEN '1' || CAST(100 - length(CAST(# AS {text})) AS {text})\n"
    "    || translate(substr(CAST(# AS {text}), 2), '0123456789', '9876543210')\n"
    "  ELSE '2' || lpad(CAST(length(CAST(# AS {text})) AS {text}), 2, '0') || CAST(# AS {text}) END || chr(1))";

static const char *time_conversion(const Heading *heading, const Spelling *spelling)
{
    const gboolean is_instant = heading->type.kind == TYPE_TIMESTAMP;
    if (spelling->type.kind == TYPE_DATE && !is_instant)
        return "#";
    if (spelling->type.kind == TYPE_DATE)
        return spelling->any_time && !heading->is_utc ? "CAST(# AS {date})" : NULL;
    if (heading->is_utc)
        return "CAST(# AT TIME ZONE 'UTC' AS {timestamp})";
    return spelling->zone ? NULL : "CAST(# AS {timestamp})";
}

/* The spellings that SQL can read. Every field is listed by position, so a new one fails the build until it is dealt
 * with here. A format, a currency and a style of numbers are only for text, from which nothing is converted. */
static gboolean is_known(const Spelling *spelling)
{
    const Spelling known = {spelling->type,
                            spelling->format,
                            spelling->zone,
                            0,
                            spelling->numbers,
                            spelling->trim,
                            spelling->is_utc,
                            spelling->any_time,
                            0,
                            spelling->exactness,
                            spelling->currency,
                            TEXT_AS_IS,
                            NULL};
    return spelling->lag == known.lag && spelling->decimal_digits == known.decimal_digits &&
           spelling->form == known.form && spelling->null_values == known.null_values;
}

/* A pattern that reads a column as the spelling says, or NULL. */
static const char *conversion(const Heading *heading, const Spelling *spelling)
{
    const Type from = heading->type, to = spelling->type;
    if (heading->typing != TYPING_EXACT || !is_known(spelling))
        return NULL;
    if (type_is_time(from) && type_is_time(to))
        return time_conversion(heading, spelling);
    if (from.kind == TYPE_TEXT && to.kind == TYPE_TEXT)
        return spelling->trim ? "{trimmed}" : "CAST(# AS {type})";
    const Type as_decimal = from.kind == TYPE_INTEGER ? (Type){TYPE_DECIMAL, INTEGER_DIGITS, 0} : from;
    const gboolean fits = type_equal(from, to) || type_widens(as_decimal, to) ||
                          (to.kind == TYPE_FLOAT && type_is_number(from) && !spelling->exactness) ||
                          (to.kind == TYPE_TEXT && from.kind == TYPE_INTEGER);
    return fits ? "CAST(# AS {type})" : NULL;
}

/* NULL without a pattern. */
static const char *typed(const Sql *sql, const char *pattern, const Column *column, const char *expression)
{
    const char *value = pattern ? sql_text_for(sql, pattern, column, expression) : NULL;
    return value && column->type.kind == TYPE_TEXT ? sql_text_for(sql, "{uncollated}", column, value) : value;
}

static const char *converted(const Sql *sql, const char *pattern, Type type, const char *column)
{
    return typed(sql, pattern, &(Column){.name = column, .type = type}, NULL);
}

static gboolean has_twin(const GPtrArray *headings, int index)
{
    for (guint i = (guint)index + 1; i < headings->len; i++)
        if (name_equal(((const Heading *)headings->pdata[i])->name, ((const Heading *)headings->pdata[index])->name))
            return TRUE;
    return FALSE;
}

static const char *landing_value(const Sql *sql, const GPtrArray *headings, const Field *field)
{
    const int index = heading_index(headings, field->source);
    if (field->use == USE_OPERATION || (index < 0 && field->optional))
        return sql_literal(sql, field->spelling.type, NULL);
    if (index < 0 || has_twin(headings, index))
        return NULL;
    const Heading *heading = headings->pdata[index];
    /* The query's own spelling of the name: on PostgreSQL its case counts. */
    const char *column = text_quote(sql->pool, heading->name, '"');
    const char *pattern = conversion(heading, &field->spelling);
    if (!pattern && field->use == USE_NONE && !field->identifies)
        pattern = heading->typing == TYPING_LOOSE ? "{as_text}" : "CAST(# AS {text})";
    return typed(sql, pattern, &(Column){.type = field->spelling.type}, column);
}

gboolean in_place_is_possible(const Load *load)
{
    const Changes *changes = load->step->changes;
    FOR_EACH (const Source, source, load->step->sources)
        if (source->zone && load->step->sources->len > 1)
            return FALSE;
    return warehouse_dialect(load->sql->warehouse)->enforces_types && load->shortcuts != SHORTCUTS_OFF &&
           !load->masks && !(changes && (changes->unchanged || changes->nulls == NULLS_ABSENT));
}

static gboolean has_textual_operation(const Load *load, const Layout *raw)
{
    const Changes *changes = load->step->changes;
    const Column *operation = changes && changes->op ? table_find(raw->landing, changes->op) : NULL;
    return operation && operation->type.kind == TYPE_TEXT;
}

const char *in_place_landing(const Extract *extract, const Layout *raw)
{
    const Load *load = extract->load;
    Sql *sql = sql_scope(load->sql);
    const Changes *changes = load->step->changes;
    const Tap *tap = extract->taps->pdata[0];
    const char *watermark = tap->source->watermark;
    const Column *marked =
        watermark && heading_index(extract->headings, watermark) >= 0 ? table_find(raw->landing, watermark) : NULL;
    if (!in_place_is_possible(load) || extract->taps->len > 1)
        return NULL;
    if (changes && changes->op && !has_textual_operation(load, raw))
        return NULL;
    /* A watermark is kept as the source wrote it, which a time zone would change. */
    if (watermark &&
        (!marked || tap->source->zone || !(type_is_time(marked->type) || marked->type.kind == TYPE_INTEGER)))
        return NULL;
    sql_set_list(sql, "landed", NULL);
    for (guint i = 0; i < raw->fields->len; i++) {
        const Field *field = raw->fields->pdata[i];
        const char *value = landing_value(
            sql, extract->headings,
            field->use == USE_MARK ? raw->fields->pdata[table_position(raw->landing, marked) - 1] : field);
        if (!value || name_equal(field->source, SOURCE_COLUMN))
            return NULL;
        sql_add_verbatim(sql, "landed", raw->landing->columns->pdata[i], value);
    }
    if (marked)
        table_find(raw->landing, MARK_COLUMN.name)->type = marked->type;
    sql_set_verbatim(sql, "source", tap->query);
    return sql_text(sql, "SELECT {landed|# AS @}, row_number() OVER () AS starload_place\nFROM (\n{source}\n) q");
}

/* Sets {is_upsert}, {is_delete}, {is_ignored} and {is_unlisted}. The few values that the rows hold are read out, so
 * that their meaning is found as for any other source. */
static void describe_operations(Sql *sql, const Extract *extract)
{
    static const char *const names[] = {
        [OPERATION_UPSERT] = "is_upsert", [OPERATION_DELETE] = "is_delete", [OPERATION_IGNORE] = "is_ignored"};
    const Operations *operations = operations_new(extract);
    const Changes *changes = extract->load->step->changes;
    GPtrArray *values[] = {pool_array(sql->pool), pool_array(sql->pool), pool_array(sql->pool)};
    const gboolean lists_upserts = changes && changes->upserts->len > 0;
    sql_set_verbatim(sql, "operation", changes && changes->op ? sql_name(sql, changes->op) : NULL);
    g_autoptr(Reader) reader = operations ? sql_query(sql, "SELECT DISTINCT {operation} FROM {table}") : NULL;
    while (reader && sql_next(sql, reader)) {
        const Slice text = reader->fields[0];
        const Operation meaning = operation_of(operations, text);
        if (meaning != OPERATION_UNLISTED && (meaning != OPERATION_UPSERT || lists_upserts))
            array_add(values[meaning],
                      sql_literal(sql, TYPE(TYPE_TEXT), pool_take(sql->pool, g_strndup(text.text, text.length))));
    }
    for (size_t meaning = 0; meaning < G_N_ELEMENTS(values); meaning++) {
        sql_set_verbatim(sql, "listed", text_join(sql->pool, values[meaning], ", "));
        sql_set(sql, names[meaning],
                values[meaning]->len > 0 ? "coalesce({operation} IN ({listed}), {false})" : "(1 = 0)");
    }
    sql_set(sql, "is_unlisted", lists_upserts ? "NOT ({is_delete} OR {is_upsert})" : "1 = 0");
}

gint64 in_place_ignore(const Extract *extract, const Layout *raw)
{
    const Load *load = extract->load;
    if (!has_textual_operation(load, raw) || load->step->changes->ignores->len == 0)
        return 0;
    Sql *sql = sql_about(load->sql, raw->landing);
    describe_operations(sql, extract);
    return scratch_delete(sql, raw->landing, sql_text(sql, "{is_ignored}"));
}

static const char *field_value(const Sql *sql, const Field *field, const Heading *heading, const char *column)
{
    Heading landed = *heading;
    landed.is_utc = FALSE; /* it has landed as a plain timestamp */
    Spelling spelling = field->spelling;
    if (heading->is_utc && spelling.type.kind == TYPE_TIMESTAMP)
        spelling.zone = NULL;
    if (field->use == USE_OPERATION)
        return sql_text(sql, "{is_delete}");
    if (field->use == USE_ORDER)
        return heading->type.kind == TYPE_INTEGER ? converted(sql, ORDER_OF_INTEGER, heading->type, column) : NULL;
    if (field->use != USE_VALUE || field->otherwise || (heading->is_utc && spelling.zone))
        return NULL;
    const char *value = converted(sql, conversion(&landed, &spelling), spelling.type, column);
    ValueSpace space, text_space;
    Value fallback = NULL_VALUE;
    if (field->fallback)
        value_read(&(Spelling){.type = spelling.type, .trim = spelling.trim}, slice_of(field->fallback), &space,
                   &fallback);
    const Slice text = value_text(&fallback, &text_space);
    return value && text.text
               ? pool_printf(sql->pool, "coalesce(%s, %s)", value,
                             sql_literal(sql, spelling.type, pool_take(sql->pool, g_strndup(text.text, text.length))))
               : value;
}

/* NULL where one is needed, and what the warehouse's type holds but ours does not: NaN, infinity, a far year. */
static void add_faults(Sql *sql, const Field *field, const char *value)
{
    const Column column = {.type = field->spelling.type};
    const char *patterns[] = {field->needed_as ? "# IS NULL" : NULL,
                              column.type.kind == TYPE_FLOAT || column.type.kind == TYPE_DECIMAL
                                  ? "NOT coalesce(abs(CAST(# AS {float})) <= 1.7976931348623157e308, {true})"
                              : type_is_time(column.type)
                                  ? "coalesce(# NOT BETWEEN CAST('0001-01-01' AS {date}) AND CAST('9999-12-31 "
                                    "23:59:59.999999' AS {timestamp}), {false})"
                                  : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns) && field->use == USE_VALUE; i++)
        if (patterns[i])
            sql_add_verbatim(sql, "faults", field->input, sql_text_for(sql, patterns[i], &column, value));
}

static void add_size_fault(Sql *sql, const Readback *readback)
{
    sql_set_list(sql, "texts", NULL);
    FOR_EACH (const Column, column, readback->columns)
        if (column->type.kind == TYPE_TEXT)
            sql_add(sql, "texts", column, "CAST(coalesce({byte_count}, 0) AS {integer})");
    sql_set_integer(sql, "field_limit", MAX_FIELD_BYTES);
    sql_set_integer(sql, "row_limit", MAX_ROW_BYTES);
    sql_set(sql, "is_too_long",
            *sql_text(sql, "{texts}") ? "{texts|# > {field_limit}| OR } OR {texts|#| + } > {row_limit}" : "1 = 0");
}

const char *in_place_rows(const Extract *extract, const Layout *raw, const Readback *readback, const Layout *final,
                          const char **is_bad)
{
    const Load *load = extract->load;
    Sql *sql = sql_about(load->sql, raw->landing);
    const Changes *changes = load->step->changes;
    const GPtrArray *headings = readback->headings;
    const char **values = POOL_NEW(sql->pool, const char *, final->fields->len);
    if (!in_place_is_possible(load) || (changes && changes->op && !has_textual_operation(load, raw)))
        return NULL;
    describe_operations(sql, extract);
    sql_set_list(sql, "faults", NULL);
    for (guint i = 0; i < final->fields->len; i++) {
        const Field *field = final->fields->pdata[i];
        const int index = field->source ? heading_index(headings, field->source) : -1;
        values[i] = index < 0 ? NULL
                              : field_value(sql, field, headings->pdata[index],
                                            ((const Column *)readback->columns->pdata[index])->name);
        if (!values[i])
            return NULL;
        Field needed = *field;
        if (changes && changes->op && !field->identifies) {
            if (field->needed_as)
                sql_add_verbatim(sql, "faults", field->input,
                                 sql_text_for(sql, "(# IS NULL AND NOT {is_delete})", field->input, values[i]));
            needed.needed_as = NULL;
            values[i] = sql_text_for(sql, "CASE WHEN NOT {is_delete} THEN # END", field->input, values[i]);
        }
        add_faults(sql, &needed, values[i]);
    }
    for (guint i = 0; i < headings->len; i++)
        if (name_equal(((const Heading *)headings->pdata[i])->name, RULE_HEADING))
            sql_add(sql, "faults", readback->columns->pdata[i], "(@ IS NOT NULL AND NOT {is_delete})");
    add_size_fault(sql, readback);
    sql_set_verbatim(sql, "refined", readback->relation);
    *is_bad = sql_text(sql, "({is_unlisted} OR {faults|#| OR } OR {is_too_long})");
    return layout_relation(load, final, values,
                           sql_text(sql, "{refined}\nWHERE NOT ({is_unlisted} OR {faults|#| OR })"));
}
