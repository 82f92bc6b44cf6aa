/* Turns XML into Nodes. */
#include "config/node.h"

#include <errno.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

enum { MAX_JOB_BYTES = 10 * 1024 * 1024, MAX_ATTRIBUTES = 200 };
/* For each attribute libxml2 keeps five pointers, and up to as many spare ones. */
enum { MOST_ATTRIBUTE_SLOTS = 4 * 5 * MAX_ATTRIBUTES };

typedef struct {
    Findings *findings;
    const char *path, *folder;
    gboolean failed;
    const xmlParserCtxt *parser;
    Slice unread;
} Parse;

static const char *syntax_remedy(int code)
{
    switch (code) {
    case XML_ERR_NAME_REQUIRED:
    case XML_ERR_LT_IN_ATTRIBUTE:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
        return "; write < as &lt; and & as &amp;, or put SQL inside <![CDATA[ ]]>";
    case XML_ERR_INVALID_CHAR:
        return "; save the file as UTF-8, or name its encoding in <?xml version=\"1.0\" encoding=\"...\"?>";
    case XML_ERR_ATTRIBUTE_NOT_STARTED:
        return "; put the value in straight quotes, not typographic ones";
    case XML_ERR_SPACE_REQUIRED:
        return "; put a plain space, not a no-break one, before each attribute, and write a quote in a value as &quot;";
    case XML_ERR_DOCUMENT_EMPTY:
        return "; a job file starts with <job> or <?xml";
    case XML_ERR_RESERVED_XML_NAME:
        return "; remove whatever comes before <?xml";
    default:
        return "";
    }
}

/* Only the first syntax error is reported: the rest follow from it. Its context line may hold a password. */
static void note_error(void *context, const xmlError *fault)
{
    Parse *parse = ((xmlParserCtxt *)context)->_private;
    if (parse->failed || fault->level < XML_ERR_ERROR)
        return;
    parse->failed = TRUE;
    /* libxml2 would quote what follows the &, which may be the rest of a password. */
    const char *said =
        fault->code == XML_ERR_UNDECLARED_ENTITY ? "an & starts no entity that XML knows" : fault->message;
    findings_add(parse->findings, (Place){parse->path, MAX(fault->line, 1)}, "not well-formed XML: %.*s%s",
                 (int)strcspn(said, "\n"), said, syntax_remedy(fault->code));
}

static void refuse_dtd(void *context, const xmlChar *name G_GNUC_UNUSED, const xmlChar *external G_GNUC_UNUSED,
                       const xmlChar *system G_GNUC_UNUSED)
{
    xmlParserCtxt *parser = context;
    Parse *parse = parser->_private;
    parse->failed = TRUE;
    findings_add(parse->findings, (Place){parse->path, parser->input->line},
                 "a job file takes no DTD and no entities; remove the <!DOCTYPE>, and use <include> or ${NAME}");
    xmlStopParser(parser);
}

static void refuse_attributes(Parse *parse, int line)
{
    if (!parse->failed)
        findings_add(parse->findings, (Place){parse->path, line},
                     "an element may have %d attributes; remove those that it does not take", MAX_ATTRIBUTES);
    parse->failed = TRUE;
}

/* libxml2 compares each attribute of an element with all the others, so it is stopped while it still reads them. */
static int feed_parser(void *context, char *buffer, int room)
{
    Parse *parse = context;
    const size_t length = MIN(parse->unread.length, (size_t)room);
    if (parse->parser->maxatts > MOST_ATTRIBUTE_SLOTS || parse->parser->nsNr > MOST_ATTRIBUTE_SLOTS)
        refuse_attributes(parse, parse->parser->input->line);
    if (parse->failed)
        return 0;
    memcpy(buffer, parse->unread.text, length);
    parse->unread = (Slice){parse->unread.text + length, parse->unread.length - length};
    return (int)length;
}

static const char *take_xml_text(Pool *pool, xmlChar *text)
{
    return text ? pool_own(pool, text, xmlFree) : "";
}

/* A job copied from a web page may be indented with no-break spaces. */
static gboolean is_blank(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return !*text;
}

static Node *convert(Parse *parse, const xmlNode *element)
{
    Pool *pool = parse->findings->pool;
    Node *node = POOL_NEW(pool, Node, 1);
    *node = (Node){.name = pool_copy(pool, (const char *)element->name),
                   .attributes = pool_array(pool),
                   .children = pool_array(pool),
                   .place = {parse->path, (int)xmlGetLineNo(element)},
                   .folder = parse->folder,
                   .findings = parse->findings};
    for (const xmlAttr *property = element->properties; property; property = property->next) {
        if (property->ns && xmlStrEqual(property->ns->href, BAD_CAST "http://www.w3.org/2001/XMLSchema-instance"))
            continue;
        Attribute *attribute = POOL_NEW(pool, Attribute, 1);
        attribute->name = pool_copy(pool, (const char *)property->name);
        attribute->value = take_xml_text(pool, xmlNodeListGetString(element->doc, property->children, 1));
        g_ptr_array_add(node->attributes, attribute);
    }
    if (node->attributes->len > MAX_ATTRIBUTES)
        refuse_attributes(parse, node->place.line);
    GString *text = g_string_new(NULL);
    for (const xmlNode *child = element->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            g_ptr_array_add(node->children, convert(parse, child));
        else if (child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE)
            g_string_append(text, (const char *)child->content);
    }
    if (is_blank(text->str))
        g_string_truncate(text, 0);
    node->text = pool_take(pool, g_strstrip(g_string_free(text, FALSE)));
    return node;
}

Node *node_parse(Findings *findings, Slice xml, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    xmlParserCtxt *parser = xmlNewParserCtxt();
    Parse parse = {findings, path, pool_take(findings->pool, g_path_get_dirname(absolute)), FALSE, parser, xml};
    parser->_private = &parse;
    parser->sax->serror = (xmlStructuredErrorFunc)note_error;
    parser->sax->internalSubset = refuse_dtd;
    xmlDoc *document =
        xmlCtxtReadIO(parser, feed_parser, NULL, &parse, NULL, NULL, XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    Node *root = document && !parse.failed ? convert(&parse, xmlDocGetRootElement(document)) : NULL;
    if (!root && !parse.failed)
        findings_add(findings, (Place){path, 1}, "the file holds no XML; a job starts with <job name=\"...\">");
    xmlFreeDoc(document);
    xmlFreeParserCtxt(parser);
    return parse.failed ? NULL : root;
}

Node *node_read_file(Findings *findings, const char *path, Place wanted_at)
{
    g_autofree char *xml = g_malloc(MAX_JOB_BYTES + 1);
    FILE *file = fopen(path, "rb");
    const size_t length = file ? fread(xml, 1, MAX_JOB_BYTES + 1, file) : 0;
    const int cause = !file || ferror(file) ? errno : 0;
    if (file)
        (void)fclose(file);
    if (cause)
        findings_add(findings, wanted_at, "cannot read %s: %s; check its path", wanted_at.line ? path : "the job file",
                     g_strerror(cause));
    else if (length > MAX_JOB_BYTES)
        findings_add(findings, (Place){path, 1}, "a job file may hold 10 MiB; split it with <include>");
    else
        return node_parse(findings, (Slice){xml, length}, path);
    return NULL;
}
