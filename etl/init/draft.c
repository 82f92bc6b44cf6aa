#include "etl/init/draft.h"

#include <string.h>

void draft_line(const Draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    /* Attributes are in double quotes, and SQL is easier to edit with its quotes as they are. */
    const char *plain = text_replace(draft->pool, line, "&apos;", "'");
    const char *query = strstr(plain, "<query") ? strchr(plain, '>') : NULL;
    if (query)
        g_string_append_len(draft->text, plain, query - plain);
    g_string_append_printf(draft->text, "%s\n", query ? text_replace(draft->pool, query, "&quot;", "\"") : plain);
}

void draft_comment(const Draft *draft, const char *indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *comment = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) safe = g_string_new(NULL);
    console_escape(safe, slice_of(comment), TRUE);
    while (g_string_replace(safe, "--", "- -", 0))
        continue;
    g_string_replace(safe, "\n", pool_printf(draft->pool, "\n%s     ", indent), 0);
    g_string_append_printf(draft->text, "%s<!-- %s -->\n", indent, safe->str);
}

const char *draft_literal(const Draft *draft, const char *text)
{
    return text_replace(draft->pool, text, "${", "$${");
}

const char *draft_unique(const Draft *draft, GPtrArray *taken, const char *name)
{
    const char *base = name_is_reserved(name) ? pool_printf(draft->pool, "source_%s", name) : name, *unique = base;
    for (int number = 2; name_index(taken, unique) >= 0; number++)
        unique = pool_printf(draft->pool, "%s%d", base, number);
    array_add(taken, unique);
    return draft_literal(draft, unique);
}

void draft_begin_step(Draft *draft, const char *own_columns)
{
    draft->columns = text_split(draft->pool, own_columns);
    g_string_append_c(draft->text, '\n');
}

const char *draft_column(const Draft *draft, const char *element, const Heading *heading, const char *further)
{
    const char *from = draft_literal(draft, heading->name), *name = draft_unique(draft, draft->columns, heading->name);
    const char *const attributes[][2] = {
        {"name", name},
        {"from", strcmp(name, from) == 0 ? NULL : from},
        {"type", heading->type.kind == TYPE_TEXT ? NULL : type_name(draft->pool, heading->type)}};
    g_string_append_printf(draft->text, "    <%s", element);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        if (attributes[i][1])
            g_string_append(draft->text, pool_take(draft->pool, g_markup_printf_escaped(" %s=\"%s\"", attributes[i][0],
                                                                                        attributes[i][1])));
    g_string_append_printf(draft->text, "%s%s/>\n", further ? " " : "", further ? further : "");
    return name;
}

void draft_warehouse(const Draft *draft)
{
    const char *url = draft->call->options.warehouse;
    if (!url) {
        draft_line(draft, "  <warehouse url=\"sqlite:%s-warehouse.db\"/>", draft->stem);
        return;
    }
    g_autoptr(GRegex) password =
        g_regex_new("://[^/:@]*\\K:[^/]*(?=@)|(?<=[?&])password=[^&]*&?", G_REGEX_RAW, 0, NULL);
    const char *bare = pool_take(draft->pool, g_regex_replace_literal(password, url, -1, 0, "", 0, NULL));
    if (strcmp(bare, url) == 0) {
        draft_line(draft, "  <warehouse url=\"%s\"/>", url);
        return;
    }
    draft_line(draft, "  <warehouse url=\"%s\" password=\"${WAREHOUSE_PASSWORD}\"/>", bare);
    array_add(draft->variables, "WAREHOUSE_PASSWORD");
}
