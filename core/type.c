#include "core/type.h"

#include "core/text.h"

#include <string.h>

const char *const TYPE_NAMES[] = {"text", "integer", "decimal", "float", "boolean", "date", "timestamp", NULL};

static int matched_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

gboolean type_parse(const char *text, Type *type)
{
    const int kind = word_index(TYPE_NAMES, text);
    if (kind >= 0) {
        *type = TYPE((TypeKind)kind);
        return kind != TYPE_DECIMAL;
    }
    g_autoptr(GRegex) regex =
        g_regex_new("^decimal *\\( *(\\d\\d?) *(?:, *(\\d\\d?) *)?\\)$", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return FALSE;
    *type = (Type){TYPE_DECIMAL, matched_number(match, 1), matched_number(match, 2)};
    return type->precision >= 1 && type->precision <= MAX_DECIMAL_PRECISION && type->scale <= type->precision;
}

gboolean type_from_declaration(const char *declaration, Type *type)
{
    static const char *const patterns[] = {
        [TYPE_TEXT] = "^(text|clob|string|uuid|n?(var)?char)",
        [TYPE_INTEGER] = "^(u?(tiny|small|medium|big)?int(eger|\\d*))\\b",
        [TYPE_DECIMAL] = "^(decimal|numeric) *\\(",
        [TYPE_FLOAT] = "^(real|float|double)",
        [TYPE_BOOLEAN] = "^bool",
        [TYPE_DATE] = "^date\\b",
        [TYPE_TIMESTAMP] = "^(timestamp|datetime)",
    };
    for (size_t kind = 0; declaration && kind < G_N_ELEMENTS(patterns); kind++) {
        if (!g_regex_match_simple(patterns[kind], declaration, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            continue;
        g_autofree char *name =
            g_strconcat(TYPE_NAMES[kind], kind == TYPE_DECIMAL ? strchr(declaration, '(') : "", NULL);
        Type parsed;
        if (!type_parse(name, &parsed))
            return FALSE;
        *type = parsed;
        return TRUE;
    }
    return FALSE;
}

const char *type_name(Pool *pool, Type type)
{
    if (type.kind == TYPE_DECIMAL)
        return pool_printf(pool, "decimal(%d,%d)", type.precision, type.scale);
    return TYPE_NAMES[type.kind];
}

gboolean type_equal(Type a, Type b)
{
    return a.kind == b.kind && a.precision == b.precision && a.scale == b.scale;
}

gboolean type_widens(Type narrow, Type wide)
{
    return narrow.kind == TYPE_DECIMAL && wide.kind == TYPE_DECIMAL && wide.scale >= narrow.scale &&
           wide.precision - wide.scale >= narrow.precision - narrow.scale;
}

gboolean type_is_time(Type type)
{
    return type.kind == TYPE_DATE || type.kind == TYPE_TIMESTAMP;
}

gboolean type_is_number(Type type)
{
    return type.kind == TYPE_INTEGER || type.kind == TYPE_DECIMAL || type.kind == TYPE_FLOAT;
}
