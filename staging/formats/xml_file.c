/* Opens an XML source file, and tells where its rows are likely to be. */
#include "staging/formats/formats.h"

#include <string.h>

enum { PIECES_STUDIED = 256, MOST_PATHS = 10000, LONGEST_PATH = 1000 };

gboolean xml_start_file(XmlParser *parser, Pool *pool, const FileRequest *request, GError **error)
{
    parser->is_decoded = request->files->states_encoding;
    Stream *stream = parser->is_decoded ? text_stream_open(pool, request->content, request->files->encoding, error)
                                        : content_open(request->content, pool, error);
    if (stream)
        xml_start(parser, pool, stream, request->content->shown);
    return stream != NULL;
}

typedef struct Kind Kind;
struct Kind {
    const char *path;
    const Kind *parent;
    gint64 count;
    gboolean has_parts, has_attributes; /* parts are elements or attributes */
};

typedef struct {
    XmlParser parser;
    Pool *pool;
    GPtrArray *kinds;
    GHashTable *by_path;
    Kind *open[MAX_XML_DEPTH + 1];
} Census;

static void count_element(XmlParser *parser, const XmlElement *element)
{
    Census *census = (Census *)parser;
    Kind *parent = census->open[parser->depth - 1];
    g_autofree char *path = parent ? g_strjoin("/", parent->path, element->name, NULL) : g_strdup(element->name);
    Kind *kind = g_hash_table_lookup(census->by_path, path);
    if (!kind && (census->kinds->len == MOST_PATHS || strlen(path) > LONGEST_PATH)) {
        xml_stop(parser, "there are too many kinds of element to tell which are the rows; write the step by hand");
        return;
    }
    if (!kind) {
        kind = POOL_NEW(census->pool, Kind, 1);
        *kind = (Kind){.path = pool_copy(census->pool, path), .parent = parent};
        g_ptr_array_add(census->kinds, kind);
        g_hash_table_insert(census->by_path, (gpointer)kind->path, kind);
    }
    kind->count++;
    kind->has_attributes |= element->attribute_count > 0;
    kind->has_parts |= kind->has_attributes;
    if (parent)
        parent->has_parts = TRUE;
    census->open[parser->depth] = kind;
}

static gboolean has_one_child(const Census *census, const Kind *parent)
{
    guint children = 0;
    FOR_EACH (const Kind, kind, census->kinds)
        children += kind->parent == parent;
    return children == 1;
}

/* The commonest of the outermost elements that repeat; or, if none does, what only wrappers are around. */
static const Kind *likeliest(const Census *census)
{
    const Kind *best = NULL;
    FOR_EACH (const Kind, kind, census->kinds)
        if (!best || (kind->count > best->count && kind->parent->count == 1))
            best = kind;
    FOR_EACH (const Kind, kind, census->kinds)
        if (best->count == 1 && kind->parent == best && kind->has_parts && has_one_child(census, best) &&
            !(best->parent && best->has_attributes))
            best = kind;
    return best;
}

const char *xml_find_root(const FileRequest *request, Pool *pool, GError **error)
{
    Census *census = POOL_NEW(pool, Census, 1);
    g_autoptr(Pool) parsing = pool_new();
    *census =
        (Census){{.open = count_element}, pool, pool_array(pool), pool_hash_table(pool, g_str_hash, g_str_equal), {0}};
    if (!xml_start_file(&census->parser, parsing, request, error))
        return NULL;
    for (int pieces = 0; pieces < PIECES_STUDIED && !census->parser.has_ended; pieces++)
        if (!xml_feed(&census->parser, error))
            return NULL;
    const Kind *kind = likeliest(census);
    return kind ? kind->path : NULL;
}
