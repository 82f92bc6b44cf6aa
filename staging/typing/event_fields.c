/* Reads the columns that make a row an event. */
#include "staging/typing/typer.h"

#include "core/moment.h"

struct Operations {
    Spelling spelling;
    GPtrArray *words[OPERATION_UNLISTED]; /* by their meaning, folded */
};

/* A number or a boolean is compared by value, as it has been respelled by the time that a <cleanse> has run. */
static Type operation_type(const Extract *extract)
{
    const Step *step = extract->load->step;
    const GPtrArray *headings = (extract->origin ? extract->origin : extract)->headings;
    const int index = heading_index(headings, step->changes->op);
    FOR_EACH (const Mapping, mapping, step->mappings)
        if (!mapping->dimension && name_equal(mapping->from->pdata[0], step->changes->op) &&
            mapping->column->type.kind != TYPE_TEXT)
            return mapping->column->type;
    return TYPE(index >= 0 && ((const Heading *)headings->pdata[index])->type.kind == TYPE_BOOLEAN ? TYPE_BOOLEAN
                                                                                                   : TYPE_TEXT);
}

static Slice respell(const Operations *operations, Slice text, ValueSpace spaces[2])
{
    Value value;
    text = slice_trim(text);
    return value_read(&operations->spelling, text, &spaces[0], &value) == READ_OK ? value_text(&value, &spaces[1])
                                                                                  : text;
}

const Operations *operations_new(const Extract *extract)
{
    Pool *pool = extract->load->sql->pool;
    const Changes *changes = extract->load->step->changes;
    if (!changes || !changes->op)
        return NULL;
    const GPtrArray *const listed[] = {[OPERATION_UPSERT] = changes->upserts,
                                       [OPERATION_DELETE] = changes->deletes,
                                       [OPERATION_IGNORE] = changes->ignores};
    Operations *operations = POOL_NEW(pool, Operations, 1);
    ValueSpace spaces[2];
    operations->spelling.type = operation_type(extract);
    for (Operation meaning = 0; meaning < OPERATION_UNLISTED; meaning++) {
        operations->words[meaning] = pool_array(pool);
        FOR_EACH (const char, word, listed[meaning])
            array_add(operations->words[meaning],
                      pool_take(pool, text_fold(respell(operations, slice_of(word), spaces))));
    }
    return operations;
}

static gboolean is_ascii(Slice text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.text[i] & 0x80)
            return FALSE;
    return TRUE;
}

Operation operation_of(const Operations *operations, Slice text)
{
    ValueSpace spaces[2];
    text = respell(operations, text, spaces);
    g_autofree char *folded = is_ascii(text) ? NULL : text_fold(text);
    for (Operation meaning = 0; meaning < OPERATION_UNLISTED; meaning++)
        FOR_EACH (const char, word, operations->words[meaning])
            if (slice_is(folded ? slice_of(folded) : text, word))
                return meaning;
    return operations->words[OPERATION_UPSERT]->len == 0 ? OPERATION_UPSERT : OPERATION_UNLISTED;
}

ReadResult until_read(const Changes *changes, const Spelling *spelling, Slice text, ValueSpace *space, Value *value)
{
    Spelling day = *spelling;
    Moment moment;
    if (!changes->until_inclusive)
        return value_read(spelling, text, space, value);
    day.type = TYPE(TYPE_DATE);
    day.any_time = TRUE;
    const ReadResult result = value_read(&day, text, space, value);
    if (result != READ_OK || value->kind == VALUE_NULL ||
        moment_read((Slice){value->text, value->length}, &moment) != MOMENT_OK)
        return result;
    const Instant next_day = moment.written + G_TIME_SPAN_DAY;
    *value = next_day > LAST_INSTANT
                 ? NULL_VALUE
                 : value_of_slice(
                       (Slice){space->text, instant_format(instant_from_local(next_day, spelling->zone), space->text)});
    return READ_OK;
}
