/* Finds a layout's fields among the columns of one file or query. */
#include "staging/typing/typer.h"

enum { LISTED_COLUMNS = 30 };

Spelling spelling_under(const Field *field, const Heading *heading, NumberStyle numbers)
{
    Spelling spelling = field->spelling;
    const gboolean is_typed = heading->typing == TYPING_EXACT && heading->type.kind != TYPE_TEXT;
    spelling.numbers = is_typed ? NUMBERS_PLAIN : numbers;
    spelling.is_utc = heading->is_utc;
    if (is_typed && type_is_time(heading->type))
        spelling.format = NULL;
    return spelling;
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

static gboolean bind_field(Typer *typer, Binding *binding, GError **error)
{
    const GPtrArray *headings = typer->reader->headings;
    const Field *field = binding->field;
    binding->position = field->source ? heading_index(headings, field->source) : -1;
    if (binding->position < 0) {
        const gboolean deletes_may_lack = typer->changes && typer->changes->deletes->len > 0 && !field->identifies;
        if (field->source && !field->optional && deletes_may_lack)
            typer->absent = binding;
        return !field->source || field->optional || deletes_may_lack || typer_fail_absent(typer, binding, error);
    }
    binding->spelling = spelling_under(field, headings->pdata[binding->position], typer->reader->numbers);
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
    const char *watermark = extract->origin ? NULL : extract->load->step->source.watermark;
    typer->extract->numbers = typer->reader->numbers;
    typer->absent = NULL;
    typer->place_position = extract->origin ? heading_index(headings, PLACE_COLUMN.name) : -1;
    typer->mark_position = watermark ? heading_index(headings, watermark) : -1;
    if (watermark && typer->mark_position < 0)
        return fail_without(typer, watermark, "The watermark must be one of them", error);
    /* A file with no header has no rows either. Where that would read as "everything is gone", it is refused. */
    if (headings->len == 0 && !typer->reader->grows)
        return (step_has_ledger(extract->load->step) && !extract->load->step->source.files.dated) ||
               FAIL(error, "%s is empty; give it at least a header row, or in JSON [], or remove it",
                    extract_part_name(extract, typer->part));
    for (guint i = 0; i < typer->layout->fields->len + typer->key_count; i++)
        if (!bind_field(typer, &typer->bindings[i], error))
            return FALSE;
    return TRUE;
}
