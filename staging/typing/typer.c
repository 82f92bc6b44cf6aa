#include "staging/typing/typer.h"

typedef enum { ROW_GOOD, ROW_IGNORED, ROW_BAD, ROW_FAILED } Verdict;

/* Keeps the key of a bad row, so that its member does not count as missing. */
static gboolean spare_key(Typer *typer, GError **error)
{
    const gboolean is_readable = !typer->reader->fault && fields_read_keys(typer);
    typer->has_unreadable_key |= !is_readable;
    return !is_readable || spool_add(typer->spared, typer->row, error);
}

/* Notes the old key of a bad row of <initial>, which is not to be given again. TRUE if that is of the other tool's
 * unknown member, whose placeholders need not fit any type. */
static gboolean see_old_key(const Typer *typer)
{
    Load *load = typer->extract->load;
    const Initial *initial = load->initial;
    const int position =
        initial && initial->surrogate ? heading_index(typer->reader->headings, initial->surrogate) : -1;
    const Slice text =
        position >= 0 && !typer->reader->fault ? slice_trim(typer->reader->fields[position]) : (Slice){0};
    gint64 key = 0;
    if (text.length == 0 || number_read_integer(text, NUMBERS_PLAIN, &key) != NUMBER_OK)
        return FALSE;
    load->highest_bad_key = MAX(load->highest_bad_key, key);
    return slice_is_listed(text, initial->unknown);
}

/* `cause` is for a row with no fault in a field. */
static Verdict reject(Typer *typer, Fault fault, const char *cause, GError **error)
{
    if (typer->is_repeating || see_old_key(typer))
        return ROW_IGNORED;
    g_autoptr(Pool) pool = pool_new();
    const Reject row = {extract_place(typer->extract, pool, typer_place(typer)),
                        fault.binding ? fault_explain(typer, pool, fault) : cause, typer_row_content(typer, pool)};
    return rejects_add(typer->extract->load->rejects, row, error) && (!typer->spared || spare_key(typer, error))
               ? ROW_BAD
               : ROW_FAILED;
}

static gboolean read_mark(Typer *typer, GError **error)
{
    Value *mark = &typer->row[typer->mark - typer->bindings];
    if (typer->extract->origin) {
        *mark = typer->reader->values[typer->mark_position];
        return TRUE;
    }
    const Slice text = typer->reader->fields[typer->mark_position];
    if (mark_read(&typer->tap->marks.kind, text, mark))
        return TRUE;
    g_autoptr(Pool) pool = pool_new();
    return FAIL(error,
                "%s: the watermark is %s, but must be a whole number, or a date or timestamp in ISO form, and of "
                "one kind in all rows; convert it in the query",
                extract_place(typer->extract, pool, typer_place(typer)), text_cite(pool, text));
}

static gboolean check_size(const Typer *typer, GError **error)
{
    const char *excess = reader_excess(typer->reader);
    g_autoptr(Pool) pool = excess ? pool_new() : NULL;
    return !excess || FAIL(error, "%s: %s", extract_place(typer->extract, pool, typer_place(typer)), excess);
}

/* Among rows that are read back, whether this one has landed with a value that is erased. */
static gboolean shows_erased(const Typer *typer)
{
    const GPtrArray *headings = typer->reader->headings;
    for (guint i = 0; i < headings->len; i++)
        if (typer->reader->fields[i].text &&
            name_index(typer->mask->unkept, ((const Heading *)headings->pdata[i])->name) >= 0)
            return TRUE;
    return FALSE;
}

static void find_mask(Typer *typer)
{
    typer->is_nameless = typer->reader->fault || !fields_read_keys(typer);
    typer->mask = typer->is_nameless ? NULL : masks_find(typer->masks, typer->row);
    if (typer->mask && typer->extract->origin && shows_erased(typer))
        g_ptr_array_add(typer->unmasked, g_strdup_printf("%" G_GINT64_FORMAT, typer_place(typer)));
}

/* An erased member's values were not read, so no rule about them holds for it. */
static gboolean is_exempt(const Typer *typer, const RowRule *rule)
{
    g_autoptr(Pool) pool = pool_new();
    const GPtrArray *names = sql_names(pool, rule->condition);
    FOR_EACH (const char, name, names)
        if (name_index(typer->mask->unread, name) >= 0)
            return TRUE;
    return FALSE;
}

static const RowRule *find_met_rule(const Typer *typer)
{
    const GPtrArray *rules = typer->extract->load->step->rules;
    for (guint i = 0; i < rules->len; i++)
        if (typer->reader->fields[(guint)typer->rule_position + i].text &&
            !(typer->mask && is_exempt(typer, rules->pdata[i])))
            return rules->pdata[i];
    return NULL;
}

/* Rows that are read back are still spelled as their own sources have it. */
static gboolean follow_source(Typer *typer, GError **error)
{
    const Part *part = extract_part_at(typer->extract, typer_place(typer));
    Tap *tap = part ? part->tap : typer->extract->taps->pdata[0];
    if (tap == typer->tap)
        return TRUE;
    typer->tap = tap;
    return typer_bind(typer, error);
}

static Verdict type_row(Typer *typer, GError **error)
{
    if (typer->extract->origin && typer->extract->taps->len > 1 && !follow_source(typer, error))
        return ROW_FAILED;
    if (typer->masks)
        find_mask(typer);
    if (typer->reader->fault)
        return typer->reader->is_tombstone && typer->changes ? ROW_IGNORED
                                                             : reject(typer, (Fault){0}, typer->reader->fault, error);
    if (typer->checks_size && !check_size(typer, error))
        return ROW_FAILED;
    const Operation operation =
        typer->operation ? operation_of(typer->operations, field_text(typer, typer->operation)) : OPERATION_UPSERT;
    if (operation == OPERATION_IGNORE)
        return ROW_IGNORED;
    const RowRule *rule = typer->rule_position >= 0 && operation != OPERATION_DELETE ? find_met_rule(typer) : NULL;
    if (rule)
        return reject(typer, (Fault){0}, rule->cause, error);
    if (operation == OPERATION_UNLISTED && typer->layout->is_final)
        return reject(typer, (Fault){typer->operation, FAULT_OPERATION}, NULL, error);
    if (operation != OPERATION_DELETE && typer->absent && !typer_fail_absent(typer, typer->absent, error))
        return ROW_FAILED;
    typer->has_upserts |= operation != OPERATION_DELETE;
    const Fault fault = fields_read(typer, operation == OPERATION_DELETE);
    if (fault.binding)
        return reject(typer, fault, NULL, error);
    typer->row[typer->layout->fields->len] = value_of_integer(typer_place(typer));
    return !typer->mark || typer->mark_position < 0 || read_mark(typer, error) ? ROW_GOOD : ROW_FAILED;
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

static gint64 size_of(const Part *part)
{
    return part->file ? part->file->size : 0;
}

static gboolean end_part(Typer *typer, GError **error)
{
    if (!extract_check_part(typer->extract, typer->part, error) || !typer_check_members(typer, error))
        return FALSE;
    g_clear_pointer(&typer->reader, reader_free);
    typer->bytes_before += size_of(extract_part(typer->extract, typer->part));
    typer->part++;
    return TRUE;
}

/* A dry run goes on to the next file, and fails after the last. */
static gboolean pass_broken_file(Typer *typer, GError **error)
{
    if (!extract_part(typer->extract, typer->part)->file || !error_is(*error, ERROR_FAILED) ||
        warehouse_access(typer->extract->load->sql->warehouse) != ACCESS_TRIAL)
        return FALSE;
    g_string_append_printf(typer->broken_files, "%s%s", typer->broken_files->len ? "\n" : "", (*error)->message);
    g_clear_error(error);
    g_clear_pointer(&typer->reader, reader_free);
    typer->part++;
    return TRUE;
}

static gboolean open_part(Typer *typer, GError **error)
{
    typer->tap = extract_part(typer->extract, typer->part)->tap;
    if (!typer->extract->origin)
        typer->blame = typer->tap->source->place;
    return (typer->reader = extract_open(typer->extract, typer->part, error)) && typer_bind(typer, error);
}

static gboolean read_row(Typer *typer, GError **error)
{
    return (typer->reader || open_part(typer, error)) && typer->reader->next(typer->reader, error);
}

static gboolean type_rows(Typer *typer, Batch *batch, GError **error)
{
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

static gboolean fill(Producer *producer, Batch *batch, GError **error)
{
    Typer *typer = (Typer *)producer;
    g_autoptr(Batch) peeked = g_steal_pointer(&typer->peeked);
    if (!peeked)
        return type_rows(typer, batch, error);
    const Batch empty = *batch;
    *batch = *peeked;
    *peeked = empty;
    return TRUE;
}

gboolean typer_has_rows(Typer *typer, size_t least, GError **error)
{
    typer->peeked = batch_new(typer->producer.width);
    return type_rows(typer, typer->peeked, error) && (typer->peeked->rows >= least || batch_is_full(typer->peeked));
}

static void free_typer(Typer *typer)
{
    reader_free(typer->reader);
    batch_free(typer->last_row);
    batch_free(typer->peeked);
    g_free(typer);
}

Typer *typer_new(Extract *extract, const Layout *layout, const Layout *final, Spool *spared)
{
    Pool *pool = extract->load->sql->pool;
    const size_t width = layout->fields->len + 1, key_count = spared || extract->load->masks ? final->key_count : 0;
    Typer *typer = g_new(Typer, 1);
    *typer =
        (Typer){.producer = {width, fill},
                .extract = extract,
                .layout = layout,
                .changes = extract->load->step->changes,
                .operations = operations_new(extract),
                .bindings = POOL_NEW(pool, Binding, width + key_count),
                .key_count = key_count,
                .row = POOL_NEW(pool, Value, width + key_count),
                .identity = POOL_NEW(pool, size_t, width),
                .last_row = batch_new(width),
                .broken_files = pool_string(pool),
                .all_bindings = pool_array(pool),
                .unchanged = extract->load->step->changes ? extract->load->step->changes->unchanged : NULL,
                .checks_size = extract->origin || extract_is_in_warehouse(extract),
                .is_ascending = layout->key_count > 0,
                .spared = spared,
                .masks = extract->load->masks,
                .unmasked = pool_own(pool, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref),
                .blame = extract->load->blame};
    for (guint i = 0; i < layout->fields->len; i++) {
        const Field *field = layout->fields->pdata[i];
        binding_prepare(typer, &typer->bindings[i], field);
        if (field->use == USE_OPERATION)
            typer->operation = &typer->bindings[i];
        else if (field->identifies)
            typer->identity[typer->identity_count++] = i;
        if (field->input == &EVENT_COLUMNS[EVENT_AT])
            typer->at = &typer->bindings[i];
        if (field->use == USE_MARK)
            typer->mark = &typer->bindings[i];
    }
    FOR_EACH (const Part, part, extract->parts)
        typer->bytes_in_all += size_of(part);
    typer->keys = typer->bindings + layout->fields->len;
    for (size_t i = 0; i < key_count; i++)
        binding_prepare(typer, &typer->keys[i], final->fields->pdata[i]);
    return pool_own(pool, typer, (GDestroyNotify)free_typer);
}

gint64 typer_guess_rows(const Typer *typer)
{
    typer = typer->feeder ? typer->feeder : typer;
    const gint64 bytes = typer->bytes_done;
    return bytes > 0 ? (gint64)((double)typer->rows_done * (double)typer->bytes_in_all / (double)bytes) : 0;
}

gboolean typer_can_repeat(const Typer *typer)
{
    FOR_EACH (const Part, part, typer->extract->parts)
        if (!part->file || part->file->format != FORMAT_CSV)
            return FALSE;
    return TRUE;
}

gboolean typer_repeat(const Typer *typer, gint64 count, Spool *rows, GError **error)
{
    Typer *again = typer_new(typer->extract, typer->layout, typer->layout, NULL);
    g_autoptr(Batch) batch = batch_new(again->producer.width);
    again->is_repeating = TRUE;
    while (!*error && spool_count(rows) < count && again->part < extract_parts(again->extract)) {
        batch_clear(batch);
        type_rows(again, batch, error);
        for (size_t i = 0; i < batch->rows && spool_count(rows) < count && !*error; i++)
            spool_add(rows, batch_row(batch, i), error);
    }
    g_clear_pointer(&again->reader, reader_free);
    return !*error &&
           (again->part == extract_parts(again->extract) || extract_check_part(again->extract, again->part, error));
}

void typer_report_progress(const Typer *typer)
{
    const Load *load = typer->extract->load;
    typer = typer->feeder ? typer->feeder : typer;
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
