#include "staging/typing/typer.h"

#include "core/order.h"
#include "staging/typing/inference.h"

#include <string.h>

typedef enum { ROW_GOOD, ROW_IGNORED, ROW_BAD, ROW_FAILED } Verdict;

/* Faults beyond those of ReadResult. */
enum { FAULT_NULL = READ_NOT_MIDNIGHT + 1, FAULT_ENCODING, FAULT_OPERATION, FAULT_UNTIL, FAULT_INEXACT };

typedef struct {
    const Binding *binding;
    int kind;
} Fault;

static Slice text_of(const Typer *typer, const Binding *binding)
{
    return binding->position < 0 ? (Slice){0} : typer->reader->fields[binding->position];
}

static gint64 place_of_row(const Typer *typer)
{
    gint64 place = typer->part * PLACES_PER_PART + typer->reader->line;
    if (typer->place_position >= 0 &&
        number_read_integer(typer->reader->fields[typer->place_position], NUMBERS_PLAIN, &place) != NUMBER_OK)
        return 0;
    return place;
}

static Value file_of_row(const Typer *typer)
{
    const GPtrArray *files = (typer->extract->origin ? typer->extract->origin : typer->extract)->files;
    const gint64 part = place_of_row(typer) / PLACES_PER_PART;
    return part >= 0 && part < files->len ? value_of_integer(((const SourceFile *)files->pdata[part])->id) : NULL_VALUE;
}

static gboolean is_exact(const Typer *typer, const Binding *binding, ReadResult result)
{
    const gboolean *strings = typer->reader->strings;
    return result == READ_OK &&
           inference_admits(&binding->spelling, text_of(typer, binding), strings && strings[binding->position]);
}

/* Gives a ReadResult or a further fault. */
static int read_field(Typer *typer, Binding *binding, Value *value)
{
    const Slice text = text_of(typer, binding);
    *value = NULL_VALUE;
    if (text.text && !typer->reader->is_utf8 && !g_utf8_validate_len(text.text, text.length, NULL))
        return binding->field->use == USE_NONE && !binding->field->identifies ? READ_OK : FAULT_ENCODING;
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
        break;
    }
    const ReadResult result = text.text ? value_read(&binding->spelling, text, &binding->space, value) : READ_OK;
    if (binding->spelling.exactness && result < READ_MALFORMED && value->kind != VALUE_NULL &&
        !is_exact(typer, binding, result))
        return FAULT_INEXACT;
    binding->rounded += result == READ_ROUNDED;
    if (result >= READ_MALFORMED || value->kind != VALUE_NULL)
        return (int)result;
    *value = binding->fallback;
    return value->kind == VALUE_NULL && binding->field->needed_as ? FAULT_NULL : READ_OK;
}

static const char *explain(const Typer *typer, Pool *pool, Fault fault)
{
    const Field *field = fault.binding->field;
    const Slice text = text_of(typer, fault.binding);
    switch (fault.kind) {
    case FAULT_NULL:
        return pool_printf(pool, "%s is NULL, but is %s; fill it in at the source%s", field->source, field->needed_as,
                           field->input == &EVENT_COLUMNS[EVENT_AT] ? ", or with a <cleanse>"
                                                                    : ", or give it a default");
    case FAULT_ENCODING:
        return pool_printf(pool, "%s: %s is not UTF-8 text, or holds a NUL; correct it, or the driver's character set",
                           field->source, text_cite(pool, text));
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
    default:
        return pool_printf(pool, "%s: %s", field->source,
                           value_explain(pool, &fault.binding->spelling, text, (ReadResult)fault.kind));
    }
}

/* Keeps the key of a bad row, so that its member does not count as missing. */
static gboolean spare_key(Typer *typer, GError **error)
{
    gboolean is_readable = !typer->reader->fault;
    for (size_t i = 0; i < typer->key_count && is_readable; i++)
        is_readable = read_field(typer, &typer->keys[i], &typer->row[i]) < READ_MALFORMED;
    typer->has_unreadable_key |= !is_readable;
    return !is_readable || spool_add(typer->spared, typer->row, error);
}

static Verdict reject(Typer *typer, Fault fault, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const Reject row = {extract_place(typer->extract, pool, place_of_row(typer)),
                        fault.binding ? explain(typer, pool, fault) : typer->reader->fault,
                        typer_row_content(typer, pool)};
    return rejects_add(typer->extract->load->rejects, row, error) && (!typer->spared || spare_key(typer, error))
               ? ROW_BAD
               : ROW_FAILED;
}

static Fault read_fields(Typer *typer, gboolean is_delete)
{
    for (guint i = 0; i < typer->layout->fields->len; i++) {
        Binding *binding = &typer->bindings[i];
        Value *value = &typer->row[i];
        const gboolean is_unneeded = is_delete && !binding->field->identifies;
        int result = READ_OK;
        if (binding->field->use == USE_OPERATION)
            *value = value_of_integer(is_delete);
        else
            result = read_field(typer, binding, value);
        if (is_unneeded && (result >= READ_MALFORMED || (typer->layout->is_final && binding->field->input)))
            *value = NULL_VALUE;
        else if (result >= READ_MALFORMED)
            return (Fault){binding, result};
        if (binding->field->use == USE_UNTIL && value->kind != VALUE_NULL &&
            value_compare(value, &typer->row[typer->at - typer->bindings]) < 0)
            return (Fault){binding, FAULT_UNTIL};
    }
    return (Fault){0};
}

static gboolean read_mark(Typer *typer, GError **error)
{
    const Slice text = typer->reader->fields[typer->mark_position];
    if (mark_read(&typer->extract->marks.kind, text, &typer->row[typer->mark - typer->bindings]))
        return TRUE;
    g_autoptr(Pool) pool = pool_new();
    return FAIL(error,
                "%s: the watermark is %s, but must be a whole number, or a date or timestamp in ISO form, and of "
                "one kind in all rows; convert it in the query",
                extract_place(typer->extract, pool, place_of_row(typer)), text_cite(pool, text));
}

static Verdict type_row(Typer *typer, GError **error)
{
    if (typer->reader->fault)
        return reject(typer, (Fault){0}, error);
    const Operation operation =
        typer->operation ? operation_of(typer->operations, text_of(typer, typer->operation)) : OPERATION_UPSERT;
    if (operation == OPERATION_IGNORE)
        return ROW_IGNORED;
    if (operation == OPERATION_UNLISTED && typer->layout->is_final)
        return reject(typer, (Fault){typer->operation, FAULT_OPERATION}, error);
    if (operation != OPERATION_DELETE && typer->absent && !typer_fail_absent(typer, typer->absent, error))
        return ROW_FAILED;
    typer->has_upserts |= operation != OPERATION_DELETE;
    const Fault fault = read_fields(typer, operation == OPERATION_DELETE);
    if (fault.binding)
        return reject(typer, fault, error);
    typer->row[typer->layout->fields->len] = value_of_integer(place_of_row(typer));
    return !typer->mark || read_mark(typer, error) ? ROW_GOOD : ROW_FAILED;
}

static void add_row(Typer *typer, Batch *batch)
{
    const Batch *before = batch->rows > 0 ? batch : typer->last_row;
    if (typer->is_ascending && before->rows > 0)
        typer->is_ascending =
            row_compare(batch_row(before, before->rows - 1), typer->row, typer->identity, typer->identity_count) < 0;
    batch_add(batch, typer->row);
    typer->typed++;
}

static gboolean end_part(Typer *typer, GError **error)
{
    if (!extract_check_part(typer->extract, typer->part, error) || !typer_check_members(typer, error))
        return FALSE;
    g_clear_pointer(&typer->reader, reader_free);
    if (typer->extract->files)
        typer->bytes_before += ((const SourceFile *)typer->extract->files->pdata[typer->part])->size;
    typer->part++;
    return TRUE;
}

/* A dry run goes on to the next file, and fails after the last. */
static gboolean pass_broken_file(Typer *typer, GError **error)
{
    if (!typer->extract->files || !error_is(*error, ERROR_FAILED) ||
        warehouse_access(typer->extract->load->sql->warehouse) != ACCESS_TRIAL)
        return FALSE;
    g_string_append_printf(typer->broken_files, "%s%s", typer->broken_files->len ? "\n" : "", (*error)->message);
    g_clear_error(error);
    g_clear_pointer(&typer->reader, reader_free);
    typer->part++;
    return TRUE;
}

static gboolean read_row(Typer *typer, GError **error)
{
    return (typer->reader ||
            ((typer->reader = extract_open(typer->extract, typer->part, error)) && typer_bind(typer, error))) &&
           typer->reader->next(typer->reader, error);
}

static gboolean fill(Producer *producer, Batch *batch, GError **error)
{
    Typer *typer = (Typer *)producer;
    while (!batch_is_full(batch) && typer->part < extract_parts(typer->extract)) {
        if (!read_row(typer, error)) {
            if ((*error || !end_part(typer, error)) && !pass_broken_file(typer, error))
                return FALSE;
            continue;
        }
        typer->read++;
        const Verdict verdict = type_row(typer, error);
        if (verdict == ROW_FAILED)
            return FALSE;
        if (verdict == ROW_GOOD)
            add_row(typer, batch);
        typer->ignored += verdict == ROW_IGNORED;
    }
    if (typer->broken_files->len > 0 && typer->part == extract_parts(typer->extract))
        return FAIL(error, "%s", typer->broken_files->str);
    if (batch->rows > 0) {
        batch_clear(typer->last_row);
        batch_add(typer->last_row, batch_row(batch, batch->rows - 1));
    }
    typer->rows_done = typer->read;
    typer->bytes_done = typer->bytes_before + (typer->reader ? typer->reader->bytes_read : 0);
    return interrupt_check(error);
}

static void free_typer(Typer *typer)
{
    reader_free(typer->reader);
    batch_free(typer->last_row);
    g_string_free(typer->broken_files, TRUE);
    for (guint i = 0; i < typer->layout->fields->len + typer->key_count; i++)
        g_string_free(typer->bindings[i].text, TRUE);
    g_free(typer);
}

static void prepare_binding(Binding *binding, const Field *field)
{
    *binding = (Binding){.field = field, .position = -1, .spelling = field->spelling, .text = g_string_new(NULL)};
    const Spelling plain = {.type = field->spelling.type, .trim = field->spelling.trim};
    if (field->fallback)
        value_read(&plain, slice_of(field->fallback), &binding->fallback_space, &binding->fallback);
}

Typer *typer_new(Extract *extract, const Layout *layout, const Layout *final, Spool *spared)
{
    Pool *pool = extract->load->sql->pool;
    const size_t width = layout->fields->len + 1, key_count = spared ? final->key_count : 0;
    Typer *typer = g_new(Typer, 1);
    *typer = (Typer){.producer = {width, fill},
                     .extract = extract,
                     .layout = layout,
                     .changes = extract->load->step->changes,
                     .operations = operations_new(extract),
                     .bindings = POOL_NEW(pool, Binding, width + key_count),
                     .key_count = key_count,
                     .row = POOL_NEW(pool, Value, width + key_count),
                     .identity = POOL_NEW(pool, size_t, width),
                     .last_row = batch_new(width),
                     .broken_files = g_string_new(NULL),
                     .is_ascending = layout->key_count > 0,
                     .spared = spared,
                     .blame = extract->load->blame};
    for (guint i = 0; i < layout->fields->len; i++) {
        const Field *field = layout->fields->pdata[i];
        prepare_binding(&typer->bindings[i], field);
        if (field->use == USE_OPERATION)
            typer->operation = &typer->bindings[i];
        else if (field->identifies)
            typer->identity[typer->identity_count++] = i;
        if (field->input == &EVENT_COLUMNS[EVENT_AT])
            typer->at = &typer->bindings[i];
        if (field->use == USE_MARK)
            typer->mark = &typer->bindings[i];
    }
    for (guint i = 0; extract->files && i < extract->files->len; i++)
        typer->bytes_in_all += ((const SourceFile *)extract->files->pdata[i])->size;
    typer->keys = typer->bindings + layout->fields->len;
    for (size_t i = 0; i < key_count; i++)
        prepare_binding(&typer->keys[i], final->fields->pdata[i]);
    return pool_own(pool, typer, (GDestroyNotify)free_typer);
}

void typer_report_progress(const Typer *typer)
{
    const Load *load = typer->extract->load;
    load->progress(load, "reading", typer->rows_done,
                   typer->bytes_in_all ? (double)typer->bytes_done / (double)typer->bytes_in_all : -1);
}

void typer_finish(const Typer *typer)
{
    const Load *load = typer->extract->load;
    for (guint i = 0; i < typer->layout->fields->len && sql_ok(load->sql); i++) {
        const Binding *binding = &typer->bindings[i];
        if (binding->rounded > 0)
            LOAD_WARN(load, "%s: %" G_GINT64_FORMAT " value%s rounded to fit %s", binding->field->source,
                      binding->rounded, binding->rounded == 1 ? " was" : "s were",
                      type_name(load->sql->pool, binding->field->spelling.type));
    }
}
