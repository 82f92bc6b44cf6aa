/* Reads the attributes of <files>. */
#include "config/build.h"
#include "core/address.h"

#include <string.h>

enum { LONGEST_DELIMITER = 16, MOST_FOOTER_LINES = 1000 };

static const char *read_characters(const Node *node, const char *name)
{
    const char *text = node_get(node, name);
    return name_equal(text, "tab") || g_strcmp0(text, "\\t") == 0 ? "\t" : text;
}

static char read_character(const Node *node, const char *name, char fallback)
{
    const char *text = read_characters(node, name);
    if (text && (strlen(text) > 1 || strpbrk(text, "\r\n")))
        COMPLAIN(node, "%s=\"%s\" must be one ASCII character, or tab", name, text);
    return (char)(text ? *text : fallback);
}

static void check_separators(const Node *node, Files *files)
{
    const char *delimiter = files->delimiter;
    if (delimiter && (!*delimiter || strlen(delimiter) > LONGEST_DELIMITER || strpbrk(delimiter, "\r\n")))
        COMPLAIN(node, "delimiter=\"%s\" must be tab, or characters of at most 16 bytes with no line end", delimiter);
    else if (delimiter && strpbrk(delimiter, (const char[]){files->quote, '\0'}))
        COMPLAIN(node, "delimiter and quote must differ");
    else if (files->escape && strchr(delimiter ? delimiter : ",;\t| ", files->escape))
        COMPLAIN(node, "delimiter and escape must differ; name both");
    /* A quote that escapes itself is the usual doubling. */
    if (files->escape == files->quote)
        files->escape = '\0';
}

static const char *read_encoding(const Node *node)
{
    const char *encoding = node_get(node, "encoding");
    if (!encoding || name_equal(encoding, "UTF-8"))
        return NULL;
    /* A suffix such as //IGNORE would drop bytes in silence. */
    g_autofree char *converted =
        *encoding && !strchr(encoding, '/') ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    if (!converted)
        COMPLAIN(node, "encoding=\"%s\" is unknown; use a name that `iconv -l` lists, such as windows-1252 or UTF-16",
                 encoding);
    return encoding;
}

static const GArray *read_widths(const Node *node)
{
    const GPtrArray *items = node_list(node, "widths");
    GArray *widths = pool_items(node->findings->pool, sizeof(int));
    FOR_EACH (const char, item, items) {
        gint64 width = 1;
        if (!g_ascii_string_to_signed(item, 10, 1, MAX_FIELD_BYTES, &width, NULL))
            COMPLAIN(node, "widths has \"%s\"; give each field's number of characters, as in widths=\"4, 20, 8\"",
                     item);
        g_array_append_vals(widths, &(int){(int)width}, 1);
    }
    return widths;
}

static void read_fixed(const Node *node, Files *files)
{
    files->widths = read_widths(node);
    files->columns = node_list(node, "columns");
    if (files->widths->len == 0 || files->widths->len != files->columns->len || files->widths->len > MAX_COLUMNS)
        COMPLAIN(node,
                 "format=\"fixed\" needs a width and a name for each of up to 1,000 fields, but has %u and %u; give "
                 "them as in widths=\"4, 20\" columns=\"id, city\"",
                 files->widths->len, files->columns->len);
    if (node_flag(node, "header", FALSE))
        COMPLAIN(node, "format=\"fixed\" reads no header; leave one out with skip=\"1\"");
}

#define IN(format) (1U << FORMAT_##format)

/* Files that are known by their extensions may be of several formats. */
static void refuse_foreign(const Node *node, FileFormat format)
{
    static const struct {
        const char *attributes, *reason;
        unsigned formats;
    } uses[] = {
        {"delimiter, quote, escape", "is only for CSV", IN(CSV) | IN(BY_EXTENSION)},
        {"header, skip, footer, null", "is only for CSV, workbooks and fixed width",
         IN(CSV) | IN(XLSX) | IN(FIXED) | IN(BY_EXTENSION)},
        {"decimal", "is only for CSV, workbooks, fixed width and XML", ~(IN(JSON) | IN(PARQUET))},
        {"encoding", "is not for workbooks", ~IN(XLSX)},
        {"root", "is only for JSON and XML", IN(JSON) | IN(XML) | IN(BY_EXTENSION)},
        {"sheet", "is only for workbooks", IN(XLSX) | IN(BY_EXTENSION)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (!(uses[i].formats & 1U << format))
            node_refuse(node, uses[i].attributes, uses[i].reason);
}

void files_read(const Node *node, Files *files)
{
    static const char *const formats[] = {"csv", "json", "parquet", "fixed", "xlsx", "xml", NULL};
    *files = (Files){.path = node_get(node, "path"),
                     .masked_path = node->masked_path,
                     .folder = node->folder,
                     .format = (FileFormat)node_choice(node, "format", formats, FORMAT_BY_EXTENSION),
                     .encoding = read_encoding(node),
                     .states_encoding = node_get(node, "encoding") != NULL,
                     .sheet = node_get(node, "sheet"),
                     .dated = node_time_format(node, TRUE),
                     .root = node_get(node, "root"),
                     .delimiter = read_characters(node, "delimiter"),
                     .escape = read_character(node, "escape", '\0'),
                     .quote = read_character(node, "quote", '"'),
                     .header = node_get(node, "header") ? HEADER_TRUSTED : HEADER_DOUBTED,
                     .skip = node_integer(node, "skip", 0, G_MAXINT, -1),
                     .footer = node_integer(node, "footer", 0, MOST_FOOTER_LINES, -1),
                     .null_values = node_list_if_any(node, "null-values"),
                     .null_marker = node_get(node, "null"),
                     .numbers = !node_get(node, "decimal")                   ? NUMBERS_DOUBTFUL
                                : name_equal(node_get(node, "decimal"), ",") ? NUMBERS_COMMA
                                                                             : NUMBERS_POINT};
    check_separators(node, files);
    if (files->format == FORMAT_FIXED)
        read_fixed(node, files);
    else if (node_get(node, "widths"))
        COMPLAIN(node, "attribute \"widths\" needs format=\"fixed\"; add that, or remove it");
    else if (node_flag(node, "header", TRUE))
        node_refuse(node, "columns", "needs header=\"false\"");
    else if ((files->columns = node_list(node, "columns"))->len == 0)
        COMPLAIN(node, "header=\"false\" needs the fields' names; add columns=\"a, b, c\"");
    refuse_foreign(node, files->format);
    const char *fault = address_fault(node->findings->pool, files->path);
    if (fault)
        COMPLAIN(node, "path: %s", fault);
}
