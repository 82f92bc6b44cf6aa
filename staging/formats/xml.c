/* Reads an XML file: each element at the root path is a row, and the paths below it are its columns. */
#include "staging/formats/formats.h"
#include "staging/formats/named_rows.h"
#include "staging/formats/xml_parser.h"

#include <string.h>

enum { LONGEST_PATH = 4096 };

static const char OWN_TEXT[] = ".";

typedef struct {
    size_t path_length, text_start; /* of the parent's path; of its own text */
    int heading;
    gboolean wants_text, has_children, has_attributes, has_text, is_nil;
} Level;

typedef struct {
    XmlParser parser;
    NamedRows *rows;
    const FileRequest *request;
    GPtrArray *root; /* its names; NULL for whatever is in the outermost element */
    int rows_depth;
    int matched; /* how many of the open elements lead to a row */
    const char *row_name;
    GString *path, *name, *text; /* below the row, in lower case and as written; and of the open elements */
    Level levels[MAX_XML_DEPTH + 1];
    GArray *cell_of; /* for each heading, where the row may have its cell */

    /* What tells a file without rows from a wrong root: what else the rows' parent holds. */
    gboolean has_parent, has_others, is_suspect;
    GHashTable *suspects; /* the names that no heading has */
} Rows;

typedef struct {
    Reader base;
    FileRequest request;
    Rows *rows;
} Xml;

/* Without prefixes, and in lower case. */
static GPtrArray *split_path(Pool *pool, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    GPtrArray *names = pool_array(pool);
    for (char **step = steps; *step; step++) {
        const char *colon = strrchr(g_strstrip(*step), ':');
        const char *name = pool_printf(pool, "%s%s", colon && **step == '@' ? "@" : "", colon ? colon + 1 : *step);
        if (*name && !g_str_equal(name, OWN_TEXT))
            array_add(names, pool_take(pool, g_ascii_strdown(name, -1)));
    }
    return names;
}

static void extend_path(const Rows *rows, const char *mark, const char *name)
{
    const size_t length = rows->path->len;
    g_string_append(g_string_append(g_string_append(rows->path, length ? "/" : ""), mark), name);
    if (rows->request->takes_others)
        g_string_append(g_string_truncate(rows->name, length), rows->path->str + length);
    for (char *at = rows->path->str + length; *at; at++)
        *at = g_ascii_tolower(*at);
}

static int add_heading_here(const Rows *rows)
{
    const char *name = g_string_truncate(rows->name, rows->path->len)->str;
    return named_heading(rows->rows, rows->path->str, *name ? name : OWN_TEXT);
}

/* A list of any length takes one cell. */
static void add_value(Rows *rows, int heading, Slice text, FieldMark mark)
{
    GArray *cells = rows->rows->cells;
    if (heading >= 0) {
        g_array_set_size(rows->cell_of, MAX(rows->cell_of->len, (guint)heading + 1));
        guint *offset = &g_array_index(rows->cell_of, guint, heading), at = rows->rows->row.first_cell + *offset;
        if (at < cells->len && g_array_index(cells, NamedCell, at).heading == (guint)heading) {
            g_array_index(cells, NamedCell, at).mark = FIELD_REPEATED;
            return;
        }
        *offset = cells->len - rows->rows->row.first_cell;
        if (named_add_cell(rows->rows, heading, text.length ? text : (Slice){0}, FALSE))
            g_array_index(cells, NamedCell, cells->len - 1).mark = mark;
    }
    if (rows->rows->failure)
        xml_stop(&rows->parser, "%s", rows->rows->failure);
}

static void add_attributes(Rows *rows, const XmlElement *element, Level *level)
{
    const size_t length = rows->path->len;
    for (int i = 0; i < element->attribute_count; i++) {
        const XmlAttribute attribute = xml_attribute_at(element, i);
        level->is_nil |= attribute.is_of_schema && g_str_equal(attribute.name, "nil") && xml_is_true(attribute.value);
        level->has_attributes |= !attribute.is_of_schema;
        extend_path(rows, "@", attribute.name);
        add_value(rows,
                  rows->request->takes_others && !attribute.is_of_schema
                      ? add_heading_here(rows)
                      : named_heading(rows->rows, rows->path->str, NULL),
                  attribute.value, FIELD_PLAIN);
        g_string_truncate(rows->path, length);
    }
}

/* Rows under another name repeat, or have the step's columns. */
static void pass_over(Rows *rows, const XmlElement *element)
{
    char *name = g_ascii_strdown(element->name, -1);
    rows->has_others = TRUE;
    rows->is_suspect |= g_hash_table_contains(rows->suspects, name) || g_str_has_prefix(name, "error") ||
                        g_str_has_prefix(name, "fault") || g_str_has_prefix(name, "exception");
    for (int i = 0; i < element->attribute_count; i++) {
        g_autofree char *attribute = g_ascii_strdown(xml_attribute_at(element, i).name, -1);
        rows->is_suspect |= g_hash_table_contains(rows->suspects, attribute);
    }
    if (rows->parser.depth == rows->rows_depth)
        g_hash_table_add(rows->suspects, name);
    else
        g_free(name);
}

/* Follows the root path. TRUE if the element is a row. */
static gboolean approach(Rows *rows, const XmlElement *element)
{
    const int depth = rows->parser.depth;
    if (rows->matched != depth - 1 || (rows->root && !name_equal(rows->root->pdata[depth - 1], element->name))) {
        if (rows->matched == rows->rows_depth - 1 && !rows->row_name && !rows->is_suspect)
            pass_over(rows, element);
        return FALSE;
    }
    rows->matched = depth;
    rows->has_parent |= depth == rows->rows_depth - 1;
    if (depth < rows->rows_depth)
        return FALSE;
    if (rows->row_name && !name_equal(rows->row_name, element->name))
        xml_stop(&rows->parser,
                 "both <%s> and <%s> may be the rows; give <files> their path from the outermost element, as in "
                 "root=\"Orders/Order\"",
                 rows->row_name, element->name);
    rows->row_name = element->name;
    return TRUE;
}

static void on_open(XmlParser *parser, const XmlElement *element)
{
    Rows *rows = (Rows *)parser;
    Level *level = &rows->levels[parser->depth], *parent = level - 1;
    const gboolean is_row = rows->matched < rows->rows_depth;
    if (is_row && !approach(rows, element))
        return;
    *level = (Level){.path_length = rows->path->len, .text_start = rows->text->len};
    if (is_row)
        named_begin_row(rows->rows, xml_line(parser), NULL);
    else
        extend_path(rows, "", element->name);
    if (rows->path->len > LONGEST_PATH)
        xml_stop(parser,
                 "the path of this element is over the limit of 4,096 bytes; have the source write shorter names");
    parent->has_children = TRUE;
    level->heading = named_heading(rows->rows, rows->path->str, NULL);
    level->wants_text = level->heading >= 0 || rows->request->takes_others || parent->wants_text;
    add_attributes(rows, element, level);
}

static size_t count_spaces(Slice text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isspace(text.text[count]))
        count++;
    return count;
}

static void on_text(XmlParser *parser, Slice text)
{
    Rows *rows = (Rows *)parser;
    Level *level = &rows->levels[parser->depth];
    if (parser->depth == rows->rows_depth - 1 && rows->matched == parser->depth && !rows->row_name &&
        count_spaces(text) < text.length)
        rows->has_others = rows->is_suspect = TRUE;
    if (rows->matched < rows->rows_depth || !level->wants_text)
        return;
    level->has_text = level->has_text || count_spaces(text) < text.length;
    g_string_append_len(rows->text, text.text, (gssize)text.length);
    if (rows->text->len > MAX_ROW_BYTES)
        xml_stop(parser, "%s", level->has_children || !level->has_text ? ROW_TOO_LONG : FIELD_TOO_LONG);
}

/* Text on lines of its own has been indented by a program. */
static Slice without_layout(Slice text)
{
    const size_t before = count_spaces(text);
    size_t end = text.length;
    if (!memchr(text.text, '\n', before))
        return text;
    while (end > before && g_ascii_isspace(text.text[end - 1]))
        end--;
    return end == before || memchr(text.text + end, '\n', text.length - end) ? (Slice){text.text + before, end - before}
                                                                             : text;
}

static void close_in_row(Rows *rows, const Level *level)
{
    const gboolean is_row = rows->parser.depth == rows->rows_depth;
    const gboolean holds_elements = level->has_children && !level->has_text;
    const gboolean is_value = level->has_text || !(is_row || level->has_children || level->has_attributes);
    const Slice text = {rows->text->str + level->text_start, holds_elements ? 0 : rows->text->len - level->text_start};
    add_value(rows,
              level->heading < 0 && rows->request->takes_others && is_value ? add_heading_here(rows) : level->heading,
              without_layout(text), holds_elements ? FIELD_NESTED : FIELD_PLAIN);
    if (level->is_nil && !level->has_children && rows->request->tells_absence)
        named_add_nulls(rows->rows, rows->path, '/');
    g_string_truncate(rows->path, level->path_length);
    if (is_row || !level[-1].wants_text)
        g_string_truncate(rows->text, level->text_start);
    if (is_row)
        named_end_row(rows->rows);
}

static void on_close(XmlParser *parser, G_GNUC_UNUSED const char *name)
{
    Rows *rows = (Rows *)parser;
    if (rows->matched == rows->rows_depth)
        close_in_row(rows, &rows->levels[parser->depth]);
    rows->matched = MIN(rows->matched, parser->depth - 1);
}

/* A delivery may have its heading and no rows. Where no rows mean that all are gone, it must have nothing else. */
static gboolean check_root(const Rows *rows, GError **error)
{
    const FileRequest *request = rows->request;
    const gboolean may_have_others = request->is_delivery && request->sought->len > 0 && !rows->is_suspect;
    if (rows->row_name || (rows->has_parent && (!rows->has_others || may_have_others)))
        return TRUE;
    if (!request->files->root)
        return FAIL(error, "%s holds text in the place of rows; get the file that was meant", rows->parser.shown);
    g_autoptr(Pool) pool = pool_new();
    const char *likely = xml_find_root(request, pool, NULL);
    return FAIL(error, "%s has no element at root=\"%s\"; give the rows' path from the outermost element%s",
                rows->parser.shown, request->files->root, likely ? pool_printf(pool, ", perhaps \"%s\"", likely) : "");
}

static gboolean next_row(Reader *reader, GError **error)
{
    Rows *rows = ((Xml *)reader)->rows;
    while (!named_give_row(rows->rows)) {
        if (rows->parser.has_ended || !xml_feed(&rows->parser, error) ||
            (rows->parser.has_ended && !check_root(rows, error)))
            return FALSE;
        reader->bytes_read = rows->parser.stream->position;
    }
    return TRUE;
}

static gboolean add_sought(Rows *rows, Pool *pool, const char *name, GError **error)
{
    const GPtrArray *steps = split_path(pool, name);
    const char *last = steps->len ? steps->pdata[steps->len - 1] : "", *path = text_join(pool, steps, "/");
    const int twin = named_heading(rows->rows, path, NULL);
    if (name_index(steps, "..") >= 0)
        return FAIL(error, "%s: \"%s\" reaches above the row, which cannot be read; use a path below root",
                    rows->parser.shown, name);
    if (twin >= 0)
        return FAIL(error, "%s: \"%s\" and \"%s\" are one path, as prefixes are ignored; spell both alike",
                    rows->parser.shown, (const char *)rows->request->sought->pdata[twin], name);
    named_add_heading(rows->rows, name, path);
    g_hash_table_add(rows->suspects, g_strdup(last + (*last == '@')));
    return TRUE;
}

Reader *xml_open(const FileRequest *request, GError **error)
{
    g_autoptr(Reader) reader = reader_new(sizeof(Xml));
    Pool *pool = reader->pool;
    Xml *xml = (Xml *)reader;
    Rows *rows = xml->rows = POOL_NEW(pool, Rows, 1);
    GPtrArray *root = request->files->root ? split_path(pool, request->files->root) : NULL;
    xml->request = *request;
    *rows = (Rows){.parser = {.open = on_open, .text = on_text, .close = on_close},
                   .rows = named_rows_new(reader, request->sought->len),
                   .request = &xml->request,
                   .root = root && root->len > 0 ? root : NULL,
                   .rows_depth = root && root->len > 0 ? (int)root->len : 2,
                   .path = pool_string(pool),
                   .name = pool_string(pool),
                   .text = pool_string(pool),
                   .cell_of = pool_items(pool, sizeof(guint)),
                   .suspects = pool_own(pool, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                        (GDestroyNotify)g_hash_table_unref)};
    if (!xml_start_file(&rows->parser, pool, request, error))
        return NULL;
    if (rows->root)
        g_hash_table_add(rows->suspects, g_strdup(rows->root->pdata[rows->root->len - 1]));
    FOR_EACH (const char, name, request->sought)
        if (!add_sought(rows, pool, name, error))
            return NULL;
    reader->marks = POOL_NEW(pool, FieldMark, MAX(MAX_COLUMNS, request->sought->len));
    reader->numbers = files_numbers(request->files);
    reader->grows = reader->is_utf8 = TRUE;
    reader->next = next_row;
    return g_steal_pointer(&reader);
}
