#include "staging/typing/masks.h"

#include "warehouse/writes/sides.h"

struct Masks {
    guint key_count;
    GHashTable *by_key;
};

/* A uuid is one key in any letter case. */
static void append_key(GString *out, Slice text)
{
    g_string_append_printf(out, "%zu:", text.length);
    const gboolean is_uuid = text_is_uuid(text);
    for (size_t i = 0; i < text.length; i++)
        g_string_append_c(out, is_uuid ? g_ascii_tolower(text.text[i]) : text.text[i]);
}

static const char *key_of_row(Pool *pool, const GPtrArray *keys, SqlRow *row)
{
    GString *key = pool_string(pool);
    for (guint i = 0; i < keys->len; i++) {
        ValueSpace space, spelled;
        Value value = NULL_VALUE;
        value_read(&(Spelling){.type = ((const Column *)keys->pdata[i])->type}, slice_of(row[i]), &space, &value);
        append_key(key, value_text(&value, &spelled));
    }
    return key->str;
}

static const Mask *mask_new(Pool *pool, const Step *step, GPtrArray *columns)
{
    Mask *mask = POOL_NEW(pool, Mask, 1);
    Step others = *step;
    *mask = (Mask){columns, pool_array(pool), pool_array(pool), pool_array(pool)};
    others.mappings = pool_array(pool);
    FOR_EACH (const Mapping, mapping, step->mappings) {
        if (name_index(columns, mapping->column->name) < 0) {
            array_add(others.mappings, mapping);
            continue;
        }
        g_ptr_array_extend(mask->sources, mapping_inputs(pool, mapping), NULL, NULL);
        if (mapping->value)
            g_ptr_array_extend(mask->sources, mapping->from, NULL, NULL);
    }
    /* A column that has left the job may still be landed for its SQL. */
    FOR_EACH (const char, name, columns)
        if (!step_mapping(step, name))
            array_add(mask->sources, name);
    const GPtrArray *held = step_source_columns(pool, &others);
    GPtrArray *operands = pool_array(pool);
    FOR_EACH (const Mapping, other, others.mappings)
        g_ptr_array_extend(operands, mapping_inputs(pool, other), NULL, NULL);
    FOR_EACH (const char, name, mask->sources) {
        if (name_index(held, name) >= 0)
            continue;
        array_add(mask->unkept, name);
        if (name_index(operands, name) < 0)
            array_add(mask->unread, name);
    }
    return mask;
}

const Masks *masks_read(const Load *load, const Table *table)
{
    if (!table || !side_exists(load->catalog, table, SIDE_ERASED))
        return NULL;
    Pool *pool = load->sql->pool;
    const GPtrArray *keys = table_columns(pool, table, ROLE_KEY);
    const GPtrArray *rows = sql_rows(sql_about(load->sql, side_table(pool, load->catalog, table, SIDE_ERASED)),
                                     "SELECT {keys} FROM {table} ORDER BY {keys}");
    Masks *masks = POOL_NEW(pool, Masks, 1);
    *masks = (Masks){keys->len, pool_hash_table(pool, g_str_hash, g_str_equal)};
    GHashTable *by_columns = pool_hash_table(pool, g_str_hash, g_str_equal);
    for (guint i = 0; i < rows->len;) {
        const char *key = key_of_row(pool, keys, rows->pdata[i]);
        GPtrArray *columns = pool_array(pool);
        for (; i < rows->len && g_str_equal(key, key_of_row(pool, keys, rows->pdata[i])); i++)
            array_add(columns, ((SqlRow *)rows->pdata[i])[keys->len]);
        const char *listed = text_join(pool, columns, "\n");
        if (!g_hash_table_contains(by_columns, listed))
            g_hash_table_insert(by_columns, (gpointer)listed, (gpointer)mask_new(pool, load->step, columns));
        g_hash_table_insert(masks->by_key, (gpointer)key, g_hash_table_lookup(by_columns, listed));
    }
    return masks;
}

const Mask *masks_find(const Masks *masks, const Value *keys)
{
    g_autoptr(GString) key = g_string_new(NULL);
    ValueSpace space;
    for (guint i = 0; i < masks->key_count; i++)
        append_key(key, value_text(&keys[i], &space));
    return g_hash_table_lookup(masks->by_key, key->str);
}

gboolean mask_covers(const Mask *mask, const Field *field)
{
    if (field->use != USE_VALUE && field->use != USE_NONE)
        return FALSE;
    return field->input ? name_index(mask->columns, field->input->name) >= 0
                        : name_index(mask->unread, field->source) >= 0;
}
