#include "staging/landing/traits.h"

#include "staging/landing/uuids.h"

typedef struct {
    const Column *input;
    size_t position;
    Traits traits;
} Watched;

struct TraitList {
    GPtrArray *watched;
    size_t place_position;
    gint64 rows, first_place;
    gboolean skips_places;
};

static gboolean is_of_interest(const Landed *landed, const Field *field)
{
    const Table *table = landed->table;
    FOR_EACH (const Column, column, table->columns)
        if (column->at && name_equal(column->at, field->input->name))
            return TRUE;
    const Column *column = table_find(table, field->input->name);
    return field->identifies || (field->use == USE_VALUE && (!column || column->dimension));
}

TraitList *traits_start(const Landed *landed)
{
    Pool *pool = landed->load->sql->pool;
    const GPtrArray *fields = landed->layout->fields;
    if (landed->load->shortcuts == SHORTCUTS_OFF)
        return NULL;
    TraitList *list = POOL_NEW(pool, TraitList, 1);
    list->watched = pool_array(pool);
    list->place_position = fields->len;
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        if (!field->input || !is_of_interest(landed, field))
            continue;
        Watched *watched = POOL_NEW(pool, Watched, 1);
        *watched = (Watched){.input = field->input, .position = i};
        g_ptr_array_add(list->watched, watched);
    }
    return list;
}

static void see(Traits *traits, const Value *value, gboolean is_time)
{
    traits->has_null |= value->kind == VALUE_NULL;
    if (is_time)
        value_raise_time(value, traits->latest);
    if (is_time || value->kind != VALUE_TEXT)
        return;
    traits->may_be_blank |= value->length == 0 || *value->text == ' ';
    traits->bytes = MAX(traits->bytes, value->length);
    traits->cases |= value->length == UUID_LENGTH ? uuids_cases_of(value) : 0;
}

static void see_places(TraitList *list, const Batch *batch)
{
    for (size_t row = 0; row < batch->rows && !list->skips_places; row++, list->rows++) {
        const gint64 place = batch_row(batch, row)[list->place_position].integer;
        if (list->rows == 0)
            list->first_place = place;
        list->skips_places = place != list->first_place + list->rows;
    }
}

void traits_see(TraitList *list, const Batch *batch)
{
    see_places(list, batch);
    FOR_EACH (Watched, watched, list->watched) {
        const gboolean is_time = type_is_time(watched->input->type);
        for (size_t row = 0; row < batch->rows; row++)
            see(&watched->traits, &batch_row(batch, row)[watched->position], is_time);
    }
}

/* An input may be put together from several fields. */
static gboolean add_input(const TraitList *list, const Column *input, Traits *sum)
{
    gboolean is_known = FALSE;
    FOR_EACH (const Watched, watched, list->watched) {
        if (!name_equal(watched->input->name, input->name))
            continue;
        is_known = TRUE;
        sum->has_null |= watched->traits.has_null;
        sum->may_be_blank |= watched->traits.may_be_blank;
        sum->cases |= watched->traits.cases;
        sum->bytes += watched->traits.bytes;
        if (strcmp(watched->traits.latest, sum->latest) > 0)
            memcpy(sum->latest, watched->traits.latest, sizeof sum->latest);
    }
    return is_known || input == &EVENT_COLUMNS[EVENT_ORDER];
}

static gboolean are_traited(const Landed *landed, const char *rows)
{
    return landed->traits && rows == landed->traited_rows;
}

gboolean traits_of(const Landed *landed, const char *rows, const GPtrArray *inputs, Traits *traits)
{
    *traits = (Traits){0};
    if (!are_traited(landed, rows))
        return FALSE;
    FOR_EACH (const Column, input, inputs)
        if (!add_input(landed->traits, input, traits))
            return FALSE;
    return TRUE;
}

const char *traits_row_number(const Landed *landed, const char *rows)
{
    if (!are_traited(landed, rows) || landed->traits->skips_places)
        return NULL;
    return pool_printf(landed->load->sql->pool, "starload_place - (%" G_GINT64_FORMAT ")",
                       landed->traits->first_place - 1);
}
