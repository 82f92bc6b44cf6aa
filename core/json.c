#include "core/json.h"

#include <string.h>

static gboolean is_surrogate(const char *escape, const char *end, const char *second_digits)
{
    return end - escape >= JSON_ESCAPE_BYTES && escape[0] == '\\' && escape[1] == 'u' &&
           g_ascii_tolower(escape[2]) == 'd' && strchr(second_digits, g_ascii_tolower(escape[3]));
}

gboolean json_is_half_pair(const char *escape, const char *end)
{
    return is_surrogate(escape, end, "89ab") && !is_surrogate(escape + JSON_ESCAPE_BYTES, end, "cdef");
}

yajl_gen json_writer(Pool *pool)
{
    return pool_own(pool, yajl_gen_alloc(NULL), (GDestroyNotify)yajl_gen_free);
}

const char *json_written(yajl_gen writer)
{
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(writer, &text, &length);
    return length ? (const char *)text : "";
}

void json_write_text(yajl_gen writer, const char *text)
{
    if (!text) {
        yajl_gen_null(writer);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yajl_gen_string(writer, (const unsigned char *)valid, strlen(valid));
}

void json_put_text(yajl_gen writer, const char *key, const char *text)
{
    json_write_text(writer, key);
    json_write_text(writer, text);
}

void json_put_integer(yajl_gen writer, const char *key, gint64 integer)
{
    json_write_text(writer, key);
    yajl_gen_integer(writer, integer);
}

void json_put_array(yajl_gen writer, const char *key)
{
    json_write_text(writer, key);
    yajl_gen_array_open(writer);
}

yajl_val json_parse(Pool *pool, const char *text)
{
    return pool_own(pool, yajl_tree_parse(text, NULL, 0), (GDestroyNotify)yajl_tree_free);
}

yajl_val json_member(yajl_val object, const char *key)
{
    const char *path[] = {key, NULL};
    return object ? yajl_tree_get(object, path, yajl_t_any) : NULL;
}

const char *json_text(yajl_val object, const char *key)
{
    yajl_val member = json_member(object, key);
    return YAJL_GET_STRING(member);
}

gint64 json_integer(yajl_val object, const char *key)
{
    yajl_val member = json_member(object, key);
    return YAJL_IS_INTEGER(member) ? YAJL_GET_INTEGER(member) : 0;
}

static void write_value(yajl_gen writer, yajl_val value)
{
    if (YAJL_IS_NUMBER(value)) {
        yajl_gen_number(writer, value->u.number.r, strlen(value->u.number.r));
    } else if (YAJL_IS_ARRAY(value)) {
        yajl_gen_array_open(writer);
        for (size_t i = 0; i < value->u.array.len; i++)
            write_value(writer, value->u.array.values[i]);
        yajl_gen_array_close(writer);
    } else if (YAJL_IS_OBJECT(value)) {
        yajl_gen_map_open(writer);
        for (size_t i = 0; i < value->u.object.len; i++) {
            json_write_text(writer, value->u.object.keys[i]);
            write_value(writer, value->u.object.values[i]);
        }
        yajl_gen_map_close(writer);
    } else if (YAJL_IS_TRUE(value) || YAJL_IS_FALSE(value)) {
        yajl_gen_bool(writer, YAJL_IS_TRUE(value));
    } else {
        json_write_text(writer, YAJL_GET_STRING(value));
    }
}

const char *json_spell(Pool *pool, yajl_val value)
{
    if (YAJL_IS_NUMBER(value))
        return value->u.number.r;
    yajl_gen writer = json_writer(pool);
    write_value(writer, value);
    return json_written(writer);
}

size_t json_length(yajl_val array)
{
    return YAJL_IS_ARRAY(array) ? array->u.array.len : 0;
}
