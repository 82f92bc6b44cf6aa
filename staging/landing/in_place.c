/* What the typer does to a row, as SQL, for values that need no conversion that could fail. */
#include "staging/landing/landed.h"

enum { INTEGER_DIGITS = 19 };

/* order_encode(), for an integer. */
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
 * with here. A format and a style of numbers are only for text, from which nothing is converted. */
static gboolean is_known(const Spelling *spelling)
{
    const Spelling known = {spelling->type, spelling->format, spelling->zone,     spelling->numbers,
                            spelling->trim, spelling->is_utc, spelling->any_time, 0};
    return spelling->decimal_digits == known.decimal_digits;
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
                          (to.kind == TYPE_FLOAT && type_is_number(from)) ||
                          (to.kind == TYPE_TEXT && from.kind == TYPE_INTEGER);
    return fits ? "CAST(# AS {type})" : NULL;
}

static const char *converted(const Sql *sql, const char *pattern, Type type, const char *column)
{
    return pattern ? sql_text_for(sql, pattern, &(Column){.name = column, .type = type}, NULL) : NULL;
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
    return pattern ? sql_text_for(sql, pattern, &(Column){.type = field->spelling.type}, column) : NULL;
}

const char *in_place_landing(const Extract *extract, const Layout *raw)
{
    const Load *load = extract->load;
    Sql *sql = sql_scope(load->sql);
    const char *watermark = load->step->source.watermark;
    const Column *marked =
        watermark && heading_index(extract->headings, watermark) >= 0 ? table_find(raw->landing, watermark) : NULL;
    if (!warehouse_dialect(sql->warehouse)->enforces_types || load->shortcuts == SHORTCUTS_OFF)
        return NULL;
    /* A watermark is kept as the source wrote it, which a time zone would change. */
    if (watermark &&
        (!marked || load->step->source.zone || !(type_is_time(marked->type) || marked->type.kind == TYPE_INTEGER)))
        return NULL;
    sql_set_list(sql, "landed", NULL);
    for (guint i = 0; i < raw->fields->len; i++) {
        const char *value = landing_value(sql, extract->headings, raw->fields->pdata[i]);
        if (!value)
            return NULL;
        sql_add_verbatim(sql, "landed", raw->landing->columns->pdata[i], value);
    }
    sql_set_verbatim(sql, "source", extract->query);
    return sql_text(sql, "SELECT {landed|# AS @}, row_number() OVER () AS starload_place\nFROM (\n{source}\n) q");
}

static const char *is_among(const Sql *sql, const char *operation, const GPtrArray *words)
{
    GPtrArray *literals = pool_array(sql->pool);
    FOR_EACH (const char, word, words)
        array_add(literals, sql_literal(sql, TYPE(TYPE_TEXT), pool_take(sql->pool, g_ascii_strdown(word, -1))));
    return words->len == 0 ? "(1 = 0)"
                           : pool_printf(sql->pool, "(coalesce(lower(trim(%s)), '') IN (%s))", operation,
                                         text_join(sql->pool, literals, ", "));
}

/* Sets {is_delete}, {is_ignored} and {is_unlisted}. */
static void describe_operations(Sql *sql, const Changes *changes, const Layout *raw)
{
    const char *column = changes && changes->op ? sql_name(sql, changes->op) : NULL;
    const char *operation = column && table_find(raw->landing, changes->op)
                                ? converted(sql, "CAST(@ AS {text})", TYPE(TYPE_TEXT), changes->op)
                                : NULL;
    sql_set_verbatim(sql, "is_delete", operation ? is_among(sql, operation, changes->deletes) : "(1 = 0)");
    sql_set_verbatim(sql, "is_ignored", operation ? is_among(sql, operation, changes->ignores) : "(1 = 0)");
    sql_set_verbatim(sql, "is_upsert",
                     operation && changes->upserts->len ? is_among(sql, operation, changes->upserts) : "(1 = 1)");
    sql_set(sql, "is_unlisted", "NOT ({is_delete} OR {is_upsert})");
}

static const char *field_value(const Sql *sql, const Field *field, const Heading *heading, const char *column)
{
    Heading landed = *heading;
    landed.is_utc = FALSE; /* it has landed as a plain timestamp */
    Spelling spelling = field->spelling;
    if (heading->is_utc && spelling.type.kind == TYPE_TIMESTAMP)
        spelling.zone = NULL;
    if (field->use == USE_OPERATION)
        return heading->type.kind == TYPE_TEXT ? sql_text(sql, "{is_delete}") : NULL;
    if (field->use == USE_ORDER)
        return heading->type.kind == TYPE_INTEGER ? converted(sql, ORDER_OF_INTEGER, heading->type, column) : NULL;
    if (field->use != USE_VALUE || (heading->is_utc && spelling.zone))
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

const char *in_place_rows(const Load *load, const Layout *raw, const Layout *final, const char **is_bad)
{
    Sql *sql = sql_about(load->sql, raw->landing);
    const Changes *changes = load->step->changes;
    const GPtrArray *headings = layout_headings(sql->pool, raw);
    const char **values = POOL_NEW(sql->pool, const char *, final->fields->len);
    if (!warehouse_dialect(sql->warehouse)->enforces_types || load->shortcuts == SHORTCUTS_OFF)
        return NULL;
    describe_operations(sql, changes, raw);
    sql_set_list(sql, "faults", NULL);
    for (guint i = 0; i < final->fields->len; i++) {
        const Field *field = final->fields->pdata[i];
        const int index = field->source ? heading_index(headings, field->source) : -1;
        values[i] = index < 0 ? NULL
                              : field_value(sql, field, headings->pdata[index],
                                            ((const Column *)raw->landing->columns->pdata[index])->name);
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
    *is_bad = sql_text(sql, "NOT {is_ignored} AND ({is_unlisted} OR {faults|#| OR })");
    return layout_relation(load, final, values,
                           sql_text(sql, "{table}\nWHERE NOT {is_ignored} AND NOT ({is_unlisted} OR {faults|#| OR })"));
}
