/* Finds a layout's fields among the columns of one file or query. */
#include "staging/typing/typer.h"

enum { LISTED_COLUMNS = 30 };

Spelling spelling_under(const Field *field, const Heading *heading, NumberStyle numbers)
{
    Spelling spelling = field->spelling;
    const gboolean is_typed = heading->typing == TYPING_EXACT && heading->type.kind != TYPE_TEXT;
    /* A stated type reads text as it would from a file, but no source other than a file can name its decimal mark. */
    spelling.numbers = is_typed || field->is_computed                    ? NUMBERS_PLAIN
                       : numbers == NUMBERS_PLAIN && !spelling.exactness ? NUMBERS_GROUPED
                                                                         : numbers;
    spelling.is_utc = heading->is_utc;
    if (spelling.exactness && heading->typing != TYPING_NONE && heading->type.kind != TYPE_TEXT) {
        const gboolean is_whole = type_equal(heading->type, spelling.type) && spelling.type.kind != TYPE_DECIMAL &&
                                  spelling.type.kind != TYPE_TIMESTAMP;
        spelling.exactness = is_whole ? EXACT_NO : EXACT_VALUE;
    }
    if (is_typed && type_is_time(heading->type))
        spelling.format = NULL;
    return spelling;
}

/* A listed text is read as the source would spell it, or else as a job does. */
static void read_null_value(const Binding *binding, guint index, Slice text)
{
    const Spelling *spelling = &binding->spelling;
    const Spelling plain = {.type = spelling->type, .zone = spelling->zone, .any_time = spelling->any_time};
    if (value_read(spelling, text, &binding->null_spaces[index], &binding->nulls[index]) != READ_OK &&
        value_read(&plain, text, &binding->null_spaces[index], &binding->nulls[index]) != READ_OK)
        binding->nulls[index] = NULL_VALUE;
}

void binding_prepare(Typer *typer, Binding *binding, const Field *field)
{
    Pool *pool = typer->extract->load->sql->pool;
    const Spelling plain = {.type = field->spelling.type, .trim = field->spelling.trim};
    const GPtrArray *nulls = field->spelling.null_values;
    *binding = (Binding){.field = field,
                         .position = -1,
                         .spelling = field->spelling,
                         .text = pool_string(pool),
                         .null_spaces = nulls ? POOL_NEW(pool, ValueSpace, nulls->len) : NULL,
                         .nulls = nulls ? POOL_NEW(pool, Value, nulls->len) : NULL,
                         .chosen = binding};
    for (guint i = 0; nulls && i < nulls->len; i++)
        read_null_value(binding, i, slice_of(text_form_of(pool, field->spelling.form, nulls->pdata[i])));
    if (field->fallback)
        value_read(&plain, slice_of(field->fallback), &binding->fallback_space, &binding->fallback);
    g_ptr_array_add(typer->all_bindings, binding);
    if (field->otherwise)
        binding_prepare(typer, binding->otherwise = POOL_NEW(pool, Binding, 1), field->otherwise);
}

static void bind_zone(Binding *binding, GTimeZone *zone)
{
    const GPtrArray *nulls = binding->spelling.null_values;
    binding->spelling.zone = zone;
    for (guint i = 0; nulls && type_is_time(binding->spelling.type) && i < nulls->len; i++)
        read_null_value(binding, i, slice_of(nulls->pdata[i]));
}

static gboolean fail_without(Typer *typer, const char *name, const char *remedy, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    GPtrArray *names = heading_names(pool, typer->reader->headings);
    const char *suggestion = text_suggest(pool, name, names);
    const gboolean has_more = names->len > LISTED_COLUMNS;
    g_ptr_array_set_size(names, (gint)MIN(names->len, LISTED_COLUMNS));
    for (guint i = 0; i < names->len; i++)
        names->pdata[i] = (gpointer)text_cite(pool, slice_of(names->pdata[i]));
    return FAIL(error, "%s has no column \"%s\".%s It has: %s%s. %s.", extract_part_name(typer->extract, typer->part),
                name, suggestion, text_join(pool, names, ", "), has_more ? " and more" : "", remedy);
}

gboolean typer_fail_absent(Typer *typer, const Binding *binding, GError **error)
{
    typer->blame = binding->field->place;
    return fail_without(typer, binding->field->source,
                        binding->field->identifies
                            ? "Name the right one in the job; for a file, check its delimiter and header too"
                            : "Name the right one with from=\"...\", or add optional=\"true\" if it may be absent",
                        error);
}

static void bind_telling(const Typer *typer, Binding *binding)
{
    const Extract *extract = typer->extract;
    const char *source = binding->field->source;
    const Mapping *mapping = step_mapping(extract->load->step, source);
    g_autofree char *told = layout_told_name(source);
    binding->told_position = extract->origin ? heading_index(typer->reader->headings, told) : -1;
    binding->is_lacking =
        !extract->origin && mapping && mapping->column->is_implied && extract_lacks(extract, typer->part, source);
}

static gboolean bind_field(Typer *typer, Binding *binding, GError **error)
{
    const GPtrArray *headings = typer->reader->headings;
    const Field *field = binding->field;
    const gboolean is_first_pass = !typer->extract->origin;
    binding->constant =
        slice_of(is_first_pass && name_equal(field->source, SOURCE_COLUMN) ? typer->tap->source->name : NULL);
    const gboolean is_given = binding->constant.text || (is_first_pass && field->is_computed);
    binding->position = field->source && !is_given ? heading_index(headings, field->source) : -1;
    if (field->may_be_untold)
        bind_telling(typer, binding);
    if (is_given)
        return TRUE;
    if (binding->position < 0) {
        const gboolean deletes_may_lack = typer->changes && typer->changes->deletes->len > 0 && !field->identifies;
        if (field->source && !field->optional && deletes_may_lack)
            typer->absent = binding;
        return !field->source || field->optional || deletes_may_lack || typer_fail_absent(typer, binding, error);
    }
    binding->spelling = spelling_under(field, headings->pdata[binding->position], typer->tap->numbers);
    if (typer->extract->taps->len > 1)
        bind_zone(binding, typer->tap->source->zone);
    for (guint i = (guint)binding->position + 1; i < headings->len && field->use != USE_NONE; i++) {
        if (name_equal(((const Heading *)headings->pdata[i])->name, field->source)) {
            typer->blame = field->place;
            return FAIL(error, "%s has two columns named \"%s\"; rename or remove one",
                        extract_part_name(typer->extract, typer->part), field->source);
        }
    }
    return TRUE;
}

gboolean typer_bind(Typer *typer, GError **error)
{
    const Extract *extract = typer->extract;
    const GPtrArray *headings = typer->reader->headings;
    const char *watermark = extract->origin ? NULL : typer->tap->source->watermark;
    if (!extract->origin)
        typer->tap->numbers = typer->reader->numbers;
    typer->absent = NULL;
    typer->place_position = extract->origin ? heading_index(headings, PLACE_COLUMN.name) : -1;
    typer->rule_position = extract->origin ? heading_index(headings, RULE_HEADING) : -1;
    typer->mark_position = extract->origin ? heading_index(headings, MARK_COLUMN.name)
                           : watermark     ? heading_index(headings, watermark)
                                           : -1;
    if (watermark && typer->mark_position < 0)
        return fail_without(typer, watermark, "The watermark must be one of them", error);
    /* A file with no header has no rows either. Where that would read as "everything is gone", it is refused. */
    if (headings->len == 0 && !typer->reader->grows)
        return source_files_are_deliveries(extract->load->step, typer->tap->source) ||
               FAIL(error, "%s is empty; give it at least a header row, or in JSON [], or remove it",
                    extract_part_name(extract, typer->part));
    FOR_EACH (Binding, binding, typer->all_bindings)
        if (!bind_field(typer, binding, error))
            return FALSE;
    return TRUE;
}

static gboolean is_of_changes(const Changes *changes, const char *name)
{
    return changes &&
           (name_equal(changes->op, name) || name_equal(changes->until, name) || name_index(changes->order, name) >= 0);
}

/* JSON and XML may leave out what is NULL, so a member that was renamed would just blank its column. */
gboolean typer_check_members(Typer *typer, GError **error)
{
    const Extract *extract = typer->extract;
    const GPtrArray *headings = typer->reader->headings;
    const gboolean is_last = extract_ends_delivery(extract, typer->part);
    const gboolean may_lack = !typer->has_upserts || (typer->changes && typer->changes->states_nulls);
    const Field *unseen = NULL;
    for (guint i = typer->layout->fields->len; i-- > 0;) {
        Binding *binding = &typer->bindings[i];
        const gboolean is_seen = binding->was_seen || (headings->len > 0 && binding->position >= 0 &&
                                                       !((const Heading *)headings->pdata[binding->position])->unseen);
        if (!is_seen && binding->position >= 0 && !binding->field->optional && !binding->field->has_else)
            unseen = binding->field;
        binding->was_seen = is_seen && !is_last;
    }
    typer->has_upserts &= !is_last;
    if (!is_last || !unseen || may_lack)
        return TRUE;
    typer->blame = unseen->place;
    return FAIL(
        error,
        "%s: no row has \"%s\"; name the right one%s if it may be absent; if the rows are further within the file, "
        "name their place in root=\"...\"",
        extract_part_name(extract, typer->part), unseen->source,
        is_of_changes(typer->changes, unseen->source) ? ", or add nulls=\"overwrite\" to <changes>"
                                                      : " with from=\"...\", or add optional=\"true\"");
}

static gboolean is_read(const Typer *typer, guint position)
{
    const char *name = ((const Heading *)typer->reader->headings->pdata[position])->name;
    if (typer->mask && name_index(typer->mask->sources, name) >= 0)
        return FALSE;
    if (typer->extract->origin && name_index(typer->extract->load->step->sql_names, name) >= 0)
        return TRUE;
    FOR_EACH (const Binding, binding, typer->all_bindings)
        if (binding->position == (int)position)
            return TRUE;
    return FALSE;
}

const char *typer_row_content(const Typer *typer, Pool *pool)
{
    const Reader *reader = typer->reader;
    GPtrArray *parts = pool_array(pool);
    guint unread = reader->has_unnamed ? 1 : 0;
    if (typer->is_nameless)
        return "(not kept, as it cannot be told whether its member is erased)";
    for (guint i = 0; i < reader->headings->len; i++)
        unread += !is_read(typer, i);
    if (reader->record.text && unread == 0)
        return pool_take(pool, g_utf8_make_valid(reader->record.text, (gssize)reader->record.length));
    if (reader->record.text && reader->fault)
        return "(not kept, as its fields cannot be told from those that the step leaves out)";
    for (guint i = 0; i < reader->headings->len; i++) {
        const char *name = ((const Heading *)reader->headings->pdata[i])->name;
        const Slice text = reader->fields[i];
        if (is_read(typer, i) && !name_is_reserved(name))
            array_add(parts, pool_printf(pool, "%s=%s", name,
                                         text.text ? pool_take(pool, g_utf8_make_valid(text.text, (gssize)text.length))
                                                   : "NULL"));
    }
    return text_join(pool, parts, ", ");
}
