/* Streams XML through libxml2, within limits, and without prefixes, DTDs or entities. This is the parser under
 * libxml2's reader. Used directly it builds no nodes, counts lines past 65,535, and can be stopped within a tag. */
#ifndef STAGING_FORMATS_XML_PARSER_H
#define STAGING_FORMATS_XML_PARSER_H

#include "staging/content/content.h"

#include <libxml/parser.h>

enum { MAX_XML_DEPTH = 256 };

typedef struct {
    const char *name;
    Slice value;
    gboolean is_of_schema; /* such as xsi:nil */
} XmlAttribute;

typedef struct {
    const char *name; /* lasts as long as the parser */
    const xmlChar **attributes;
    int attribute_count;
} XmlElement;

/* Each user of a parser is a struct that starts with one, and sets the first members. Any function may be NULL. */
typedef struct XmlParser XmlParser;
struct XmlParser {
    void (*open)(XmlParser *parser, const XmlElement *element);
    void (*text)(XmlParser *parser, Slice text);
    void (*close)(XmlParser *parser, const char *name);
    gboolean is_decoded; /* the bytes are UTF-8, whatever they declare */

    int depth; /* of the element at hand, from 1 */
    gboolean has_ended;
    const char *shown;
    Stream *stream;
    xmlParserCtxt *context;
    char *input;
    GError *failure;
};

/* The parser must last as long as the pool. */
void xml_start(XmlParser *parser, Pool *pool, Stream *stream, const char *shown);
/* Parses a further piece. FALSE on an error. */
gboolean xml_feed(XmlParser *parser, GError **error);
gboolean xml_feed_all(XmlParser *parser, GError **error);
/* Fails the parsing at this line. No function is called after it. */
void xml_stop(XmlParser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);
gint64 xml_line(const XmlParser *parser);

XmlAttribute xml_attribute_at(const XmlElement *element, int position);
/* Its text is NULL if the element has no such attribute. */
Slice xml_attribute(const XmlElement *element, const char *name);
gboolean xml_is_true(Slice value);

#endif
