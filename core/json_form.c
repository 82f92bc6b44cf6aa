/* One spelling for a JSON document. yajl's tree would end a string at a NUL, so this follows its tokens. */
#include "core/json.h"
#include "core/text_form.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { MOST_ZEROS = 40, FARTHEST_EXPONENT = 1000000000 };

/* Places in the output. */
typedef struct {
    size_t start, value, end;
} Member;

typedef struct {
    GString *out;
    GArray *members;                    /* of the objects that are open */
    guint first_member[MAX_JSON_DEPTH]; /* of each container that is */
    int depth;
} Writer;

static GString *begin_item(const Writer *writer)
{
    GString *out = writer->out;
    return writer->depth > 0 && !strchr("[{:", out->str[out->len - 1]) ? g_string_append_c(out, ',') : out;
}

static int on_null(void *context)
{
    g_string_append(begin_item(context), "null");
    return TRUE;
}

static int on_boolean(void *context, int value)
{
    g_string_append(begin_item(context), value ? "true" : "false");
    return TRUE;
}

/* The number 0.`digits` times 10 to the power of `point`. */
static void append_digits(GString *out, GString *digits, gint64 point)
{
    const gboolean is_plain = point > -MOST_ZEROS && point - (gint64)digits->len < MOST_ZEROS;
    gint64 whole = is_plain ? point : 1;
    for (; whole < 1; whole++)
        g_string_prepend_c(digits, '0');
    while ((gint64)digits->len < whole)
        g_string_append_c(digits, '0');
    if ((gint64)digits->len > whole)
        g_string_insert_c(digits, whole, '.');
    g_string_append(out, digits->str);
    if (!is_plain)
        g_string_append_printf(out, "e%" G_GINT64_FORMAT, point - 1);
}

static int on_number(void *context, const char *text, size_t length)
{
    GString *out = begin_item(context);
    g_autofree char *written = g_strndup(text, length);
    g_autoptr(GString) digits = g_string_new(NULL);
    const char *at = written + (*written == '-');
    gint64 point = (gint64)strspn(at, G_CSET_DIGITS);
    for (; *at && g_ascii_tolower(*at) != 'e'; at++) {
        if (*at == '0' && digits->len == 0)
            point--;
        else if (*at != '.')
            g_string_append_c(digits, *at);
    }
    while (digits->len > 0 && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    const gint64 exponent = *at ? text_integer(at + 1) : 0;
    if (exponent > FARTHEST_EXPONENT - point || exponent < -FARTHEST_EXPONENT - point)
        return FALSE;
    if (*written == '-' && digits->len > 0)
        g_string_append_c(out, '-');
    append_digits(out, digits, digits->len > 0 ? point + exponent : 1);
    return TRUE;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    GString *out = g_string_append_c(begin_item(context), '"');
    for (size_t i = 0; i < length; i++) {
        const char *special = text[i] ? strchr(escaped, text[i]) : NULL;
        if (special)
            g_string_append_c(g_string_append_c(out, '\\'), letters[special - escaped]);
        else if (text[i] < ' ')
            g_string_append_printf(out, "\\u%04x", text[i]);
        else
            g_string_append_c(out, (char)text[i]);
    }
    g_string_append_c(out, '"');
    return TRUE;
}

static void end_member(const Writer *writer)
{
    if (writer->members->len > writer->first_member[writer->depth - 1])
        g_array_index(writer->members, Member, writer->members->len - 1).end = writer->out->len;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    Writer *writer = context;
    end_member(writer);
    Member member = {.start = writer->out->len + (writer->out->str[writer->out->len - 1] != '{')};
    on_string(writer, text, length);
    member.value = g_string_append_c(writer->out, ':')->len;
    g_array_append_val(writer->members, member);
    return TRUE;
}

static int open_container(Writer *writer, char bracket)
{
    if (writer->depth == MAX_JSON_DEPTH)
        return FALSE;
    g_string_append_c(begin_item(writer), bracket);
    writer->first_member[writer->depth++] = writer->members->len;
    return TRUE;
}

static int on_object(void *context)
{
    return open_container(context, '{');
}

static int on_array(void *context)
{
    return open_container(context, '[');
}

static int on_array_end(void *context)
{
    Writer *writer = context;
    writer->depth--;
    g_string_append_c(writer->out, ']');
    return TRUE;
}

static int compare_names(const Member *a, const Member *b, const char *text)
{
    const size_t length = a->value - a->start - strlen("\":"), other = b->value - b->start - strlen("\":");
    const int order = memcmp(text + a->start, text + b->start, MIN(length, other));
    return order ? order : (length > other) - (length < other);
}

static int compare_members(const void *first, const void *second, void *text)
{
    const Member *a = first, *b = second;
    const int order = compare_names(a, b, text);
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

/* Of two members with one name the last stands, as in PostgreSQL's jsonb. */
static void sort_members(GString *out, Member *members, size_t count)
{
    const size_t start = members[0].start;
    g_autoptr(GString) sorted = g_string_new(NULL);
    qsort_r(members, count, sizeof *members, compare_members, out->str);
    for (const Member *member = members; member < members + count; member++)
        if (member + 1 == members + count || compare_names(member, member + 1, out->str) != 0)
            g_string_append_len(sorted->len ? g_string_append_c(sorted, ',') : sorted, out->str + member->start,
                                (gssize)(member->end - member->start));
    g_string_append(g_string_truncate(out, start), sorted->str);
}

static int on_object_end(void *context)
{
    Writer *writer = context;
    end_member(writer);
    const guint first = writer->first_member[--writer->depth];
    if (writer->members->len > first + 1)
        sort_members(writer->out, &g_array_index(writer->members, Member, first), writer->members->len - first);
    g_array_set_size(writer->members, first);
    g_string_append_c(writer->out, '}');
    return TRUE;
}

static gboolean has_half_pair(Slice text)
{
    const char *const end = text.text + text.length;
    for (const char *at = text.text; at < end && (at = memchr(at, '\\', (size_t)(end - at))); at += 2)
        if (json_is_half_pair(at, end))
            return TRUE;
    return FALSE;
}

gboolean json_form_append(GString *out, Slice text)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    Writer writer = {.out = out, .members = members};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &writer);
    const gboolean is_whole = yajl_parse(parser, (const unsigned char *)text.text, text.length) == yajl_status_ok &&
                              yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    /* The second half of a pair, alone, is written out as bytes that are no text. */
    return is_whole && !has_half_pair(text) && g_utf8_validate_len(out->str, out->len, NULL);
}
