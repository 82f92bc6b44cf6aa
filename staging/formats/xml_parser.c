#include "staging/formats/xml_parser.h"

#include "core/type.h"

#include <libxml/SAX2.h>
#include <string.h>

enum { PIECE_BYTES = 64 * 1024, MOST_ATTRIBUTES = 1000, MOST_NAMES = 100000 };
enum { MOST_NAME_BYTES = 16 * 1024 * 1024, LONGEST_DTD = 256 * 1024, LONGEST_MARKUP = MAX_FIELD_BYTES + PIECE_BYTES };
/* How libxml2 lays out an attribute. */
enum { AT_NAME, AT_PREFIX, AT_NAMESPACE, AT_VALUE, AT_END, ATTRIBUTE_SLOTS };

static const char TOO_MANY_ATTRIBUTES[] =
    "an element is over the limit of 1,000 attributes or namespaces; have the source write fewer";
static const char NO_ENTITIES[] = "this refers to an entity, but no DTD or entity is loaded; write the text itself, "
                                  "with & as &amp;, and other characters as they are or as &#233;";

gint64 xml_line(const XmlParser *parser)
{
    return MAX(xmlSAX2GetLineNumber(parser->context), 1);
}

void xml_stop(XmlParser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!parser->failure)
        error_set(&parser->failure, ERROR_FAILED, "%s:%" G_GINT64_FORMAT ": %s", parser->shown, xml_line(parser),
                  cause);
}

static void on_open(void *context, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                    G_GNUC_UNUSED const xmlChar *space, G_GNUC_UNUSED int space_count,
                    G_GNUC_UNUSED const xmlChar **spaces, int count, int from_dtd, const xmlChar **attributes)
{
    XmlParser *parser = context;
    if (++parser->depth > MAX_XML_DEPTH)
        xml_stop(parser, "the XML is nested more than %d deep; flatten it", MAX_XML_DEPTH);
    if (count > MOST_ATTRIBUTES || parser->context->nsNr > 2 * MOST_ATTRIBUTES)
        xml_stop(parser, TOO_MANY_ATTRIBUTES);
    if (parser->failure)
        xmlStopParser(parser->context);
    else if (parser->open)
        parser->open(parser, &(XmlElement){(const char *)name, attributes, count - from_dtd});
}

static void on_close(void *context, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *space)
{
    XmlParser *parser = context;
    if (parser->close && !parser->failure)
        parser->close(parser, (const char *)name);
    parser->depth--;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    XmlParser *parser = context;
    if (parser->text && !parser->failure)
        parser->text(parser, (Slice){(const char *)text, (size_t)length});
}

/* libxml2's own words may cite the text, which the step may have to leave out. */
static void on_fault(void *context, const xmlError *fault)
{
    XmlParser *parser = context;
    const int code = fault->code;
    const gboolean is_ampersand = fault->message && strstr(fault->message, "EntityRef");
    if (code == XML_ERR_UNDECLARED_ENTITY || code == XML_WAR_UNDECLARED_ENTITY)
        xml_stop(parser, NO_ENTITIES);
    else if (fault->level < XML_ERR_ERROR || fault->domain == XML_FROM_NAMESPACE || fault->domain == XML_FROM_VALID)
        return;
    else if (parser->has_ended && (parser->depth > 0 || code == XML_ERR_DOCUMENT_END) && !is_ampersand)
        xml_stop(parser, "the XML ends before its elements do; get a whole copy of it");
    else if (fault->domain == XML_FROM_I18N || code == XML_ERR_INVALID_ENCODING || code == XML_ERR_INVALID_CHAR ||
             code == XML_ERR_UNSUPPORTED_ENCODING || (fault->message && strstr(fault->message, "UTF-8")))
        xml_stop(parser, "there is a control character here, or the file is not in the encoding that it declares; "
                         "correct it, or name the true encoding on <files>, such as encoding=\"windows-1252\"");
    else
        xml_stop(parser, "this is not well-formed XML; %s",
                 code == XML_ERR_TAG_NAME_MISMATCH   ? "close each element before the one around it"
                 : code == XML_ERR_DOCUMENT_END      ? "give each outermost element a file of its own"
                 : code == XML_ERR_DOCUMENT_EMPTY    ? "it must start with an element"
                 : code == XML_ERR_RESERVED_XML_NAME ? "remove whatever comes before <?xml"
                                                     : "correct it, and in text write < as &lt; and & as &amp;");
}

static void release(XmlParser *parser)
{
    xmlFreeDoc(parser->context->myDoc);
    xmlFreeParserCtxt(parser->context);
    g_clear_error(&parser->failure);
    g_free(parser->input);
}

/* With no function that keeps or finds an entity, only XML's own five are replaced. */
void xml_start(XmlParser *parser, Pool *pool, Stream *stream, const char *shown)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_open,
                             .endElementNs = on_close,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .serror = (xmlStructuredErrorFunc)on_fault};
    parser->shown = shown;
    parser->stream = stream;
    parser->input = g_malloc(PIECE_BYTES);
    parser->context = xmlCreatePushParserCtxt(&handler, parser, NULL, 0, NULL);
    xmlCtxtUseOptions(parser->context, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE |
                                           (parser->is_decoded ? XML_PARSE_IGNORE_ENC : 0));
    pool_own(pool, parser, (GDestroyNotify)release);
}

static int count_quoted(const char *at, const char *end)
{
    int count = 0;
    for (; at && at < end; at = at ? at + 1 : NULL) {
        if (*at == '"' || *at == '\'') {
            at = memchr(at + 1, *at, (size_t)(end - at - 1));
            count++;
        }
    }
    return count;
}

/* libxml2 waits for the end of a tag, and then compares each of its attributes with all the others. */
static void check_limits(XmlParser *parser)
{
    const xmlParserCtxt *context = parser->context;
    const char *waiting = (const char *)context->input->cur, *end = (const char *)context->input->end;
    if (context->instate == XML_PARSER_START_TAG && count_quoted(waiting, end) > MOST_ATTRIBUTES)
        xml_stop(parser, TOO_MANY_ATTRIBUTES);
    if (context->instate == XML_PARSER_DTD && end - waiting > LONGEST_DTD)
        xml_stop(parser, "the DTD is over the limit of 256 KiB; remove it, as it is not used");
    if (end - waiting > LONGEST_MARKUP)
        xml_stop(parser, "a value, tag or comment is over the limit of 16 MiB; shorten it, or check that it closes");
    if (xmlDictSize(context->dict) > MOST_NAMES || xmlDictGetUsage(context->dict) > MOST_NAME_BYTES)
        xml_stop(parser, "the XML is over the limit of 100,000 different names, or of 16 MiB of them; split it");
}

/* A fault in the encoding is told to the thread's handler, and not to the parser's. */
gboolean xml_feed(XmlParser *parser, GError **error)
{
    const gssize count = stream_read(parser->stream, parser->input, PIECE_BYTES, error);
    if (count < 0)
        return FALSE;
    parser->has_ended = count == 0;
    xmlSetStructuredErrorFunc(parser, (xmlStructuredErrorFunc)on_fault);
    xmlParseChunk(parser->context, parser->input, (int)count, parser->has_ended);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (!parser->context->wellFormed || (parser->has_ended && parser->depth > 0))
        xml_stop(parser, "this is not well-formed XML; correct it, or get a whole copy of it");
    if (!parser->failure && !parser->has_ended)
        check_limits(parser);
    if (parser->failure)
        g_propagate_error(error, g_error_copy(parser->failure));
    return !parser->failure;
}

gboolean xml_feed_all(XmlParser *parser, GError **error)
{
    while (!parser->has_ended)
        if (!xml_feed(parser, error))
            return FALSE;
    return TRUE;
}

static Slice value_in(const xmlChar *const *slots)
{
    return (Slice){(const char *)slots[AT_VALUE], (size_t)(slots[AT_END] - slots[AT_VALUE])};
}

XmlAttribute xml_attribute_at(const XmlElement *element, int position)
{
    const xmlChar *const *slots = element->attributes + position * ATTRIBUTE_SLOTS;
    const char *space = (const char *)slots[AT_NAMESPACE];
    return (XmlAttribute){(const char *)slots[AT_NAME], value_in(slots),
                          space ? g_str_has_suffix(space, "/XMLSchema-instance")
                                : xmlStrEqual(slots[AT_PREFIX], BAD_CAST "xsi")};
}

Slice xml_attribute(const XmlElement *element, const char *name)
{
    for (int i = 0; i < element->attribute_count; i++)
        if (g_str_equal(element->attributes[i * ATTRIBUTE_SLOTS + AT_NAME], name))
            return value_in(element->attributes + i * ATTRIBUTE_SLOTS);
    return (Slice){0};
}

gboolean xml_is_true(Slice value)
{
    return slice_is(value, "1") || slice_is(value, "true");
}
