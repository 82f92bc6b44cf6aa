#include "etl/init/draft.h"

#include "etl/init/names.h"

#include <string.h>

/* With its indent, a line stays within 120 columns. */
enum { TEXT_WIDTH = 106 };

void draft_line(const Draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    /* Attributes are in double quotes. */
    g_string_append_printf(draft->text, "%s\n", text_replace(draft->pool, line, "&apos;", "'"));
}

const char *draft_wrapped(const Draft *draft, const GPtrArray *items, const char *indent)
{
    GString *text = pool_string(draft->pool);
    size_t line_start = 0;
    FOR_EACH (const char, item, items) {
        if (text->len > 0 && text->len - line_start + strlen(item) >= TEXT_WIDTH) {
            line_start = text->len;
            g_string_append_printf(text, "\n%s", indent);
        } else if (text->len > 0) {
            g_string_append_c(text, ' ');
        }
        g_string_append(text, item);
    }
    return text->str;
}

void draft_comment(const Draft *draft, const char *indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *comment = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Names can hold what no XML comment may. */
    g_autoptr(GString) safe = g_string_new(NULL);
    console_escape(safe, slice_of(comment), FALSE);
    g_string_replace(safe, "\xef\xbf\xbe", "\\ufffe", 0);
    g_string_replace(safe, "\xef\xbf\xbf", "\\uffff", 0);
    while (g_string_replace(safe, "--", "- -", 0))
        continue;
    g_auto(GStrv) parts = g_strsplit(safe->str, " ", -1);
    GPtrArray *words = pool_array(draft->pool);
    for (char **part = parts; *part; part++)
        array_add(words, *part);
    g_string_append_printf(draft->text, "%s<!-- %s -->\n", indent,
                           text_replace(draft->pool, draft_wrapped(draft, words, ""), "\n",
                                        pool_printf(draft->pool, "\n%s     ", indent)));
}

const char *draft_literal(const Draft *draft, const char *text)
{
    return text_replace(draft->pool, text, "${", "$${");
}

const char *draft_sql(const Draft *draft, const char *sql)
{
    Pool *pool = draft->pool;
    const char *text = pool_take(pool, g_markup_escape_text(draft_literal(draft, sql), -1));
    /* SQL is easier to edit with these as they are. */
    return text_replace(pool, text_replace(pool, text_replace(pool, text, "&apos;", "'"), "&quot;", "\""), " &gt;",
                        " >");
}

const char *draft_attribute(const Draft *draft, const char *name, const char *value)
{
    return value ? pool_take(draft->pool, g_markup_printf_escaped(" %s=\"%s\"", name, draft_literal(draft, value)))
                 : "";
}

void draft_open(const Draft *draft, const char *indent, const char *element, const GPtrArray *attributes)
{
    GPtrArray *parts = pool_array(draft->pool);
    array_add(parts, element);
    FOR_EACH (const char, attribute, attributes)
        if (*attribute)
            array_add(parts, attribute + strlen(" "));
    const char *hanging = pool_printf(draft->pool, "%s%*s", indent, (int)(strlen(element) + strlen("< ")), "");
    g_string_append_printf(draft->text, "%s<%s>\n", indent, draft_wrapped(draft, parts, hanging));
}

const char *draft_unique(const Draft *draft, GPtrArray *taken, const char *name)
{
    const char *base = name_is_reserved(name) ? pool_printf(draft->pool, "source_%s", name) : name, *unique = base;
    for (int number = 2; name_index(taken, unique) >= 0; number++)
        unique = pool_printf(draft->pool, "%s%d", base, number);
    array_add(taken, unique);
    return unique;
}

void draft_begin_step(Draft *draft, const char *own_columns)
{
    draft->columns = text_split(draft->pool, own_columns);
    g_string_append_c(draft->text, '\n');
}

void draft_column(const Draft *draft, const char *element, const Heading *heading, const char *further)
{
    draft_named_column(draft, element, heading->name, heading, further);
}

void draft_named_column(const Draft *draft, const char *element, const char *name, const Heading *heading,
                        const char *further)
{
    name = draft_unique(draft, draft->columns, name);
    const gboolean is_unstated = draft->odbc && heading->typing == TYPING_NONE && heading->type.kind == TYPE_DECIMAL;
    const Type type = is_unstated ? UNSTATED_DECIMAL : heading->type;
    g_string_append_printf(draft->text, "    <%s%s%s%s%s/>\n", element, draft_attribute(draft, "name", name),
                           draft_attribute(draft, "from", strcmp(name, heading->name) == 0 ? NULL : heading->name),
                           draft_attribute(draft, "type", type.kind == TYPE_TEXT ? NULL : type_name(draft->pool, type)),
                           further);
}

gboolean draft_omits(const Draft *draft, const Heading *heading, const char *table, GPtrArray *omitted)
{
    const gboolean is_password = heading->type.kind == TYPE_TEXT && name_means(heading->name, MEANS_PASSWORD);
    if (is_password || heading->is_binary)
        array_add(omitted, pool_printf(draft->pool, "%s%s%s (%s)", table ? table : "", table ? "." : "", heading->name,
                                       is_password ? "looks like a password" : "binary data"));
    return is_password || heading->is_binary;
}

void draft_list(const Draft *draft, const char *title, const GPtrArray *items)
{
    if (items->len > 0)
        draft_comment(draft, "    ", "%s: %s.", title, text_join(draft->pool, items, ", "));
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
