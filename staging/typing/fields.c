/* Reads the fields of the present row. */
#include "core/order.h"
#include "staging/typing/inference.h"
#include "staging/typing/typer.h"

gint64 typer_place(const Typer *typer)
{
    gint64 place = typer->part * PLACES_PER_PART + typer->reader->line;
    if (typer->reader->values)
        return typer->reader->values[typer->place_position].integer;
    if (typer->place_position >= 0 &&
        number_read_integer(typer->reader->fields[typer->place_position], NUMBERS_PLAIN, &place) != NUMBER_OK)
        return 0;
    return place;
}

static Value file_of_row(const Typer *typer)
{
    /* A row that a <cleanse> has added goes with the first file. */
    const Part *part = extract_part_at(typer->extract, MAX(typer_place(typer), 1));
    return part ? value_of_integer(part->file->id) : NULL_VALUE;
}

static gboolean is_exact(const Typer *typer, const Binding *binding, ReadResult result)
{
    return result == READ_OK && inference_admits(&binding->spelling, field_text(typer, binding),
                                                 field_syntax(typer->reader, (guint)binding->position));
}

/* A driver may spell -1 as -1.00, or a day with its midnight. */
static gboolean is_null_value(const Binding *binding, const Value *value)
{
    for (guint i = 0; i < binding->spelling.null_values->len; i++)
        if (value_compare(value, &binding->nulls[i]) == 0)
            return TRUE;
    return FALSE;
}

static int read_value(const Typer *typer, Binding *binding, Slice text, Value *value)
{
    const ReadResult result = value_read(&binding->spelling, text, &binding->space, value);
    if (result >= READ_MALFORMED || value->kind == VALUE_NULL)
        return (int)result;
    if (binding->spelling.exactness && !is_exact(typer, binding, result))
        return FAULT_INEXACT;
    if (binding->spelling.form) {
        text = (Slice){value->text, value->length};
        if (!text_form_apply(binding->spelling.form, &text, binding->text))
            return FAULT_FORM;
        *value = value_of_slice(text);
    }
    if (binding->nulls && result == READ_OK && is_null_value(binding, value))
        *value = NULL_VALUE;
    return (int)result;
}

static int read_text(const Typer *typer, Binding *binding, Value *value)
{
    Slice text = field_text(typer, binding);
    *value = NULL_VALUE;
    if (text.text && !typer->reader->is_utf8 && !g_utf8_validate_len(text.text, text.length, NULL))
        return binding->field->use == USE_NONE && !binding->field->identifies ? READ_OK : FAULT_ENCODING;
    if ((typer->unchanged && slice_says(text, typer->unchanged)) ||
        (binding->nulls && slice_is_listed(text, binding->spelling.null_values)))
        text = (Slice){0};
    switch (binding->field->use) {
    case USE_ORDER:
        order_append(g_string_truncate(binding->text, 0), text, binding->spelling.numbers == NUMBERS_COMMA);
        *value = value_of_slice((Slice){binding->text->str, binding->text->len});
        return READ_OK;
    case USE_UNTIL:
        return (int)until_read(typer->changes, &binding->spelling, text, &binding->space, value);
    case USE_FILE:
        *value = file_of_row(typer);
        return READ_OK;
    default:
        return text.text ? read_value(typer, binding, text, value) : READ_OK;
    }
}

/* A column that is taken as it comes may be named after an element that was empty, and has others in it elsewhere. */
static gboolean is_harmless(const Typer *typer, const Binding *binding, FieldMark mark)
{
    const Mapping *mapping = step_mapping(typer->extract->load->step, binding->field->source);
    if (mark == FIELD_NESTED)
        return mapping ? mapping->column->is_implied : binding->field->use == USE_NONE;
    return mark != FIELD_REPEATED && slice_is_listed(field_text(typer, binding), binding->spelling.null_values);
}

static int read_marked(const Typer *typer, Binding *binding, FieldMark mark, Value *value)
{
    const char *format = binding->spelling.format;
    *value = NULL_VALUE;
    if (mark != FIELD_TIME)
        return is_harmless(typer, binding, mark) ? READ_OK : FAULT_MARKED;
    binding->spelling.format = NULL;
    const int result = read_text(typer, binding, value);
    binding->spelling.format = format;
    return result;
}

/* Gives a ReadResult or a further fault. */
static inline int read_source(const Typer *typer, Binding *binding, Value *value)
{
    if (binding->field->is_as_landed) {
        *value = typer->reader->values[binding->position];
        return READ_OK;
    }
    const FieldMark mark = reader_mark(typer->reader, binding->position);
    return mark == FIELD_PLAIN ? read_text(typer, binding, value) : read_marked(typer, binding, mark, value);
}

static gboolean gives_something(const Typer *typer, Binding *binding)
{
    Value value;
    return read_source(typer, binding, &value) >= READ_MALFORMED || value.kind != VALUE_NULL;
}

/* The parts of a lookup are chosen together, as a key that is mixed from two could be any member's. */
static void choose_sources(const Typer *typer, Binding *first)
{
    Binding *const end = first + first->field->parts;
    for (Binding *part = first; part < end; part++)
        part->chosen = part;
    for (Binding *part = first; part < end && part->chosen;) {
        if (gives_something(typer, part->chosen)) {
            part++;
            continue;
        }
        for (Binding *other = first; other < end; other++)
            other->chosen = other->chosen->otherwise;
        part = first;
    }
    for (Binding *part = first; part < end; part++)
        part->chosen = part->chosen ? part->chosen : part;
}

static gboolean is_told(const Typer *typer, const Binding *binding)
{
    const Reader *reader = typer->reader;
    if (binding->told_position >= 0 && slice_is(reader->fields[binding->told_position], "0"))
        return FALSE;
    if (binding->constant.text)
        return TRUE;
    if (binding->position < 0 || (reader->present && !reader->present[binding->position]))
        return typer->changes->nulls != NULLS_ABSENT && !binding->is_lacking;
    return !slice_says(field_text(typer, binding), typer->unchanged);
}

static int read_told(const Typer *typer, const Field *field, Value *value)
{
    guint told = 0;
    for (guint i = field->first; i < field->first + field->parts; i++)
        told += typer->row[i].kind != VALUE_NULL || is_told(typer, &typer->bindings[i]);
    *value = value_of_integer(told > 0);
    return told == 0 || told == field->parts ? READ_OK : FAULT_PARTLY_TOLD;
}

static inline int read_field(const Typer *typer, Binding *binding, guint index, Value *value)
{
    const Field *field = binding->field;
    if (binding->otherwise && field->first == index)
        choose_sources(typer, binding);
    const int result = read_source(typer, binding->chosen, value);
    binding->rounded += result == READ_ROUNDED;
    if (result >= READ_MALFORMED || value->kind != VALUE_NULL || (field->may_be_untold && !is_told(typer, binding)))
        return result;
    *value = binding->fallback;
    return value->kind == VALUE_NULL && field->needed_as ? FAULT_NULL : READ_OK;
}

Fault fields_read(Typer *typer, gboolean is_delete)
{
    for (guint i = 0; i < typer->layout->fields->len; i++) {
        Binding *binding = &typer->bindings[i];
        const Field *field = binding->field;
        Value *value = &typer->row[i];
        int result = READ_OK;
        if (field->use == USE_OPERATION)
            *value = value_of_integer(is_delete);
        else if (typer->mask && mask_covers(typer->mask, field))
            *value = NULL_VALUE;
        else
            result = field->use == USE_TOLD ? read_told(typer, field, value) : read_field(typer, binding, i, value);
        if (is_delete && !field->identifies && (result >= READ_MALFORMED || (typer->layout->is_final && field->input)))
            *value = NULL_VALUE;
        else if (result >= READ_MALFORMED)
            return (Fault){binding->chosen, result};
        if (field->use == USE_UNTIL && value->kind != VALUE_NULL &&
            value_compare(value, &typer->row[typer->at - typer->bindings]) < 0)
            return (Fault){binding, FAULT_UNTIL};
    }
    return (Fault){0};
}

gboolean fields_read_keys(Typer *typer)
{
    for (guint i = 0; i < typer->key_count; i++)
        if ((typer->keys[i].field->is_computed && !typer->extract->origin) ||
            read_field(typer, &typer->keys[i], i, &typer->row[i]) >= READ_MALFORMED)
            return FALSE;
    return TRUE;
}

static const char *explain_mark(Pool *pool, FieldMark mark, Slice text)
{
    switch (mark) {
    case FIELD_ERROR:
        return pool_printf(pool, "the cell holds the error %s; correct it, or list it in null-values",
                           text_cite(pool, text));
    case FIELD_UNCOMPUTED:
        return "the cell's formula has no stored value; open the workbook in a spreadsheet program, and save it";
    case FIELD_NO_DAY:
        return pool_printf(pool,
                           "the cell is shown as a date, but no day has the number %s; correct it, or list it in "
                           "null-values",
                           text_cite(pool, text));
    case FIELD_REPEATED:
        return "the row has it more than once; leave it out, or read those elements as rows, with root=\"...\"";
    default:
        return "the element holds other elements and no text; name one of those, as in from=\"Buyer/City\"";
    }
}

const char *fault_explain(const Typer *typer, Pool *pool, Fault fault)
{
    const Field *field = fault.binding->field;
    const Slice text = field_text(typer, fault.binding);
    switch (fault.kind) {
    case FAULT_NULL:
        return pool_printf(pool, "%s is NULL, but is %s; fill it in at the source%s", field->source, field->needed_as,
                           field->input == &EVENT_COLUMNS[EVENT_AT] ? ", or with a <cleanse>"
                                                                    : ", or give it a default");
    case FAULT_ENCODING:
        return pool_printf(pool, "%s: %s is not UTF-8 text, or holds a NUL; correct it, or the driver's character set",
                           field->source, text_cite(pool, text));
    case FAULT_MARKED:
        return pool_printf(pool, "%s: %s", field->source,
                           explain_mark(pool, reader_mark(typer->reader, fault.binding->position), text));
    case FAULT_OPERATION:
        return pool_printf(pool, "%s: the operation %s is not listed; add it to upsert, delete or ignore on <changes>",
                           field->source, text_cite(pool, text));
    case FAULT_UNTIL:
        return pool_printf(pool, "%s: %s is before the event's own time; correct one of the two", field->source,
                           text_cite(pool, text));
    case FAULT_INEXACT:
        return pool_printf(pool,
                           "%s: %s would not stay as it is in a column of the type %s, which the job does not state; "
                           "correct it, or add a <column> with that type to have it converted, or one with another "
                           "name and type=\"text\" to keep it",
                           field->source, text_cite(pool, text), type_name(pool, field->spelling.type));
    case FAULT_FORM:
        return pool_printf(pool, "%s: %s", field->source, text_form_explain(pool, field->spelling.form, text));
    case FAULT_PARTLY_TOLD:
        return pool_printf(pool, "%s: the event gives only a part of that lookup's key; send all of it, or none",
                           field->source);
    default:
        return pool_printf(pool, "%s: %s", field->source,
                           value_explain(pool, &fault.binding->spelling, text, (ReadResult)fault.kind));
    }
}
