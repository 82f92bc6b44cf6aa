#include "core/text_form.h"

#include <string.h>

enum { UUID_DIGITS = 32 };

const char *const TEXT_FORM_NAMES[] = {"", "upper", "lower", "uuid", "json", NULL};

static gboolean append_uuid(GString *out, Slice text)
{
    if (text.length > 2 && text.text[0] == '{' && text.text[text.length - 1] == '}')
        text = (Slice){text.text + 1, text.length - 2};
    const char *at = text.text, *const end = at + text.length;
    for (const char *shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"; *shape; shape++) {
        if (*shape == '-' && text.length == UUID_DIGITS)
            g_string_append_c(out, '-');
        else if (at < end && (*shape == '-' ? *at == '-' : g_ascii_isxdigit(*at)))
            g_string_append_c(out, g_ascii_tolower(*at++));
        else
            return FALSE;
    }
    return at == end;
}

static void append_folded(GString *out, Slice text, TextForm form)
{
    g_autofree char *folded = (form == TEXT_UPPER ? g_utf8_strup : g_utf8_strdown)(text.text, (gssize)text.length);
    g_string_append(out, folded);
}

gboolean text_form_apply(TextForm form, Slice *text, GString *space)
{
    const Slice trimmed = slice_trim(*text);
    if (form == TEXT_AS_IS || !text->text)
        return TRUE;
    g_string_truncate(space, 0);
    if (form == TEXT_UPPER || form == TEXT_LOWER)
        append_folded(space, *text, form);
    else if (trimmed.length > 0 && !(form == TEXT_UUID ? append_uuid : json_form_append)(space, trimmed))
        return FALSE;
    *text = (Slice){form >= TEXT_UUID && trimmed.length == 0 ? NULL : space->str, space->len};
    return TRUE;
}

const char *text_form_of(Pool *pool, TextForm form, const char *text)
{
    g_autoptr(GString) space = g_string_new(NULL);
    Slice slice = slice_of(text);
    return text && g_utf8_validate(text, -1, NULL) && text_form_apply(form, &slice, space) ? pool_copy(pool, slice.text)
                                                                                           : NULL;
}

const char *text_form_explain(Pool *pool, TextForm form, Slice text)
{
    return pool_printf(pool, "%s is not %s, or use type=\"text\"", text_cite(pool, text),
                       form == TEXT_UUID ? "a uuid; write 32 hexadecimal digits, with all four hyphens or none"
                                         : "one JSON value of at most 64 levels; correct it");
}

const char *text_form_attribute(Pool *pool, TextForm form)
{
    return pool_printf(pool, "%s=\"%s\"", form >= TEXT_UUID ? "type" : "case", TEXT_FORM_NAMES[form]);
}

gboolean text_is_uuid(Slice text)
{
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    for (size_t i = 0; i < MIN(text.length, UUID_LENGTH); i++)
        if (shape[i] == '-' ? text.text[i] != '-' : !g_ascii_isxdigit(text.text[i]))
            return FALSE;
    return text.length == UUID_LENGTH;
}
