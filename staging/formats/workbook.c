/* Finds a workbook's sheets and styles. */
#include "staging/formats/workbook.h"

#include "staging/content/zip.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ITEMS = 100000, MOST_STYLES = 1000000, LONGEST_NAME = 512 };

typedef struct {
    const char *kind, *part;
} Link;

typedef struct {
    XmlParser parser;
    Workbook *book;
    Pool *pool;
    const char *folder;   /* of the part whose links are read */
    GHashTable *links;    /* by id */
    GHashTable *showings; /* by the id of a format, plus one */
    const char *list;     /* the element in the outermost one that is open */
    guint items;
} Outline;

static Stream *find_part(const Workbook *book, Pool *pool, const char *part, GError **error)
{
    Zip *zip = zip_begin(pool, book->span, book->shown, "workbook", error);
    GError *failure = NULL;
    ZipFile file;
    while (zip && zip_next(zip, &file, &failure))
        if (name_equal(file.name + (*file.name == '/'), part))
            return file.stream;
    if (failure)
        g_propagate_error(error, failure);
    else if (zip)
        error_set(error, ERROR_FAILED, "%s lacks its part %s, so it is damaged or no workbook; save it again as .xlsx",
                  book->shown, part);
    return NULL;
}

gboolean workbook_start_part(const Workbook *book, Pool *pool, const char *part, XmlParser *parser, GError **error)
{
    Stream *stream = find_part(book, pool, part, error);
    if (stream)
        xml_start(parser, pool, stream, pool_printf(pool, "%s, in its part %s", book->shown, part));
    return stream != NULL;
}

static gboolean read_part(Outline *outline, const char *part, void (*open)(XmlParser *, const XmlElement *),
                          GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    outline->parser = (XmlParser){.open = open};
    outline->items = 0;
    return workbook_start_part(outline->book, pool, part, &outline->parser, error) &&
           xml_feed_all(&outline->parser, error);
}

static gboolean is_item(Outline *outline, const XmlElement *element, const char *name)
{
    if (!g_str_equal(element->name, name))
        return FALSE;
    if (++outline->items > MOST_ITEMS)
        xml_stop(&outline->parser, "it is over the limit of 100,000 sheets, parts or formats; split the workbook");
    return outline->items <= MOST_ITEMS;
}

static char *copy_attribute(const XmlElement *element, const char *name)
{
    const Slice value = xml_attribute(element, name);
    return g_utf8_make_valid(value.text ? value.text : "", (gssize)MIN(value.length, LONGEST_NAME));
}

static void see_link(XmlParser *parser, const XmlElement *element)
{
    Outline *outline = (Outline *)parser;
    Pool *pool = outline->pool;
    if (!is_item(outline, element, "Relationship"))
        return;
    g_autofree char *kind = copy_attribute(element, "Type");
    g_autofree char *target = copy_attribute(element, "Target");
    Link *link = POOL_NEW(pool, Link, 1);
    *link = (Link){pool_take(pool, g_path_get_basename(kind)),
                   pool_take(pool, g_canonicalize_filename(target, outline->folder)) + 1};
    g_hash_table_insert(outline->links, (gpointer)pool_take(pool, copy_attribute(element, "Id")), link);
}

/* "" is the whole package. */
static gboolean read_links(Outline *outline, const char *part, GError **error)
{
    Pool *pool = outline->pool;
    const char *name = strrchr(part, '/') ? strrchr(part, '/') + 1 : part;
    outline->folder = pool_printf(pool, "/%.*s", (int)(name - part), part);
    outline->links = pool_hash_table(pool, g_str_hash, g_str_equal);
    return read_part(outline, pool_printf(pool, "%s_rels/%s.rels", outline->folder + 1, name), see_link, error);
}

static const char *linked_part(const Outline *outline, const char *kind)
{
    GHashTableIter iterator;
    gpointer link;
    for (g_hash_table_iter_init(&iterator, outline->links); g_hash_table_iter_next(&iterator, NULL, &link);)
        if (g_str_equal(((const Link *)link)->kind, kind))
            return ((const Link *)link)->part;
    return NULL;
}

static void add_sheet(Outline *outline, const XmlElement *element)
{
    g_autofree char *id = copy_attribute(element, "id");
    const Link *link = g_hash_table_lookup(outline->links, id);
    const Slice state = xml_attribute(element, "state");
    if (!link && *id)
        xml_stop(&outline->parser, "a sheet is missing, so the workbook is damaged; save it again");
    if (!link || !g_str_equal(link->kind, "worksheet"))
        return;
    g_autoptr(GString) name = g_string_new(pool_take(outline->pool, copy_attribute(element, "name")));
    Worksheet *sheet = POOL_NEW(outline->pool, Worksheet, 1);
    cell_unescape(name);
    *sheet = (Worksheet){pool_copy(outline->pool, name->str), link->part, state.text && !slice_is(state, "visible")};
    g_ptr_array_add(outline->book->sheets, sheet);
}

static void see_in_workbook(XmlParser *parser, const XmlElement *element)
{
    Outline *outline = (Outline *)parser;
    Workbook *book = outline->book;
    if (g_str_equal(element->name, "fileVersion") && slice_is(xml_attribute(element, "appName"), "Calc"))
        book->epoch = book->epoch == EPOCH_1900 ? EPOCH_1900_EVEN : book->epoch;
    if (g_str_equal(element->name, "workbookPr") && xml_is_true(xml_attribute(element, "date1904")))
        book->epoch = EPOCH_1904;
    if (g_str_equal(element->name, "calcPr"))
        book->is_uncalculated = xml_is_true(xml_attribute(element, "fullCalcOnLoad"));
    if (is_item(outline, element, "sheet"))
        add_sheet(outline, element);
}

static guint format_of(const XmlElement *element)
{
    g_autofree char *id = copy_attribute(element, "numFmtId");
    return (guint)text_integer(id);
}

static void see_style(XmlParser *parser, const XmlElement *element)
{
    Outline *outline = (Outline *)parser;
    GByteArray *showings = outline->book->showings;
    if (parser->depth <= 2)
        outline->list = element->name;
    if (g_str_equal(outline->list, "numFmts") && is_item(outline, element, "numFmt"))
        g_hash_table_insert(outline->showings, GUINT_TO_POINTER(format_of(element)),
                            GUINT_TO_POINTER(showing_of_code(xml_attribute(element, "formatCode")) + 1));
    if (!g_str_equal(outline->list, "cellXfs") || !g_str_equal(element->name, "xf"))
        return;
    const guint own = GPOINTER_TO_UINT(g_hash_table_lookup(outline->showings, GUINT_TO_POINTER(format_of(element))));
    g_byte_array_append(showings, &(guint8){(guint8)(own ? own - 1 : showing_of_built_in(format_of(element)))}, 1);
    if (showings->len > MOST_STYLES)
        xml_stop(parser, "it is over the limit of 1,000,000 styles; copy the values to a new workbook");
}

static gboolean refuse_old_container(const Workbook *book, GError **error)
{
    static const char mark[] = "\xd0\xcf\x11\xe0";
    char start[sizeof mark] = "";
    if (pread(book->span.descriptor, start, sizeof mark - 1, 0) < 0)
        return FAIL(error, "cannot read %s: %s", book->shown, g_strerror(errno));
    return !g_str_equal(start, mark) ||
           FAIL(error, "%s is locked with a password, or is in the older .xls format; save it as .xlsx without one",
                book->shown);
}

Workbook *workbook_open(Pool *pool, Content *content, GError **error)
{
    Workbook *book = POOL_NEW(pool, Workbook, 1);
    *book = (Workbook){.shown = content->shown,
                       .sheets = pool_array(pool),
                       .showings = pool_own(pool, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref)};
    Outline outline = {.book = book, .pool = pool, .showings = pool_hash_table(pool, NULL, NULL)};
    if (!content_as_file(content, pool, &book->span, error) || !refuse_old_container(book, error) ||
        !read_links(&outline, "", error))
        return NULL;
    const char *main_part = linked_part(&outline, "officeDocument");
    if (!main_part || g_str_has_suffix(main_part, ".bin")) {
        error_set(error, ERROR_FAILED, "%s is in another format than .xlsx; save it as that", book->shown);
        return NULL;
    }
    if (!read_links(&outline, main_part, error) || !read_part(&outline, main_part, see_in_workbook, error))
        return NULL;
    const char *styles = linked_part(&outline, "styles");
    book->strings_part = linked_part(&outline, "sharedStrings");
    return !styles || read_part(&outline, styles, see_style, error) ? book : NULL;
}
