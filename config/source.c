/* Builds a step's source. */
#include "config/build.h"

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

static void read_files(const Node *node, Files *files)
{
    static const char *const formats[] = {"csv", "json", "parquet", NULL};
    *files = (Files){.path = node_get(node, "path"),
                     .folder = node->folder,
                     .format = (FileFormat)node_choice(node, "format", formats, FORMAT_BY_EXTENSION),
                     .encoding = read_encoding(node),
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
    if (node_flag(node, "header", TRUE))
        node_refuse(node, "columns", "needs header=\"false\"");
    else if ((files->columns = node_list(node, "columns"))->len == 0)
        COMPLAIN(node, "header=\"false\" needs the fields' names; add columns=\"a, b, c\"");
    if (files->format == FORMAT_JSON || files->format == FORMAT_PARQUET)
        node_refuse(node, "delimiter, quote, escape, header, skip, footer, null, decimal", "is only for CSV");
    if (files->format == FORMAT_CSV || files->format == FORMAT_PARQUET)
        node_refuse(node, "root", "is only for JSON");
}

static GTimeZone *read_zone(const Node *node)
{
    const char *name = node_get(node, "timezone");
    if (!name || name_equal(name, "UTC"))
        return NULL;
    /* GLib would also take POSIX rules, in which UTC+2 lies west of Greenwich. */
    const gboolean is_rule = g_regex_match_simple("^[^/+-][^/]*[0-9]|^/|^$", name, 0, 0);
    GTimeZone *zone = is_rule ? NULL : g_time_zone_new_identifier(name);
    if (!zone)
        COMPLAIN(node, "timezone=\"%s\" is unknown; use a name such as Europe/Oslo, or an offset such as +02:00", name);
    return pool_own(node->findings->pool, zone, (GDestroyNotify)g_time_zone_unref);
}

static void read_watermark(const Node *node, Source *source)
{
    const char *overlap = node_get(node, "overlap");
    source->watermark = node_get(node, "watermark");
    source->overlap = -1;
    if (!source->watermark) {
        node_refuse(node, "overlap", "needs a watermark");
    } else if (overlap && !g_ascii_string_to_signed(overlap, 10, 0, G_MAXINT64, &source->overlap, NULL)) {
        source->overlap = node_duration(node, "overlap");
        source->overlap_is_duration = TRUE;
    }
}

static const Connection *find_connection(const Job *job, const Node *node)
{
    g_autoptr(GError) error = NULL;
    const Connection *connection = job_connection(job, node_get(node, "connection"), &error);
    if (!connection)
        COMPLAIN(node, "%s", error->message);
    else if (connection->unset_variable)
        complain_of_unset(node->findings, connection->place, connection->unset_variable);
    return connection;
}

void source_read(const Node *node, const Connection *connection, Source *source)
{
    source->zone = read_zone(node);
    read_watermark(node, source);
    source->connection = connection;
    source_identify(node, source);
    if (source->kind == SOURCE_FILES)
        read_files(node, &source->files);
}

/* The type breaks the tie between the delete and the insert that a change of key becomes. */
static const Attribute FEED_CHANGES[] = {{"at", "_commit_timestamp"},
                                         {"order", "_commit_version, _change_type"},
                                         {"op", "_change_type"},
                                         {"delete", "delete"},
                                         {"ignore", "update_preimage"}};

static gboolean lists(const GPtrArray *words, const char *word)
{
    g_autofree char *sought = text_fold(slice_of(word));
    FOR_EACH (const char, listed, words) {
        g_autofree char *folded = text_fold(slice_of(listed));
        if (g_str_equal(folded, sought))
            return TRUE;
    }
    return FALSE;
}

static void check_operations(const Node *node, const Changes *changes)
{
    const GPtrArray *others = array_concat(node->findings->pool, changes->ignores, changes->upserts);
    FOR_EACH (const char, word, others)
        if (lists(changes->deletes, word) || (lists(changes->ignores, word) && lists(changes->upserts, word)))
            COMPLAIN(node, "the operation \"%s\" is given two meanings; list it once", word);
    if (!changes->op)
        node_refuse(node, "delete, ignore, upsert", "needs op, the column that holds such values");
    else if (others->len + changes->deletes->len == 0)
        COMPLAIN(node, "op needs the values that mean something; add delete=\"...\", ignore or upsert");
}

static void read_changes(const Node *written, Step *step)
{
    static const char *const nulls[] = {"overwrite", "keep", "absent", NULL};
    Pool *pool = written->findings->pool;
    Node node = *written;
    node.attributes =
        array_concat(pool, node_is(written, "changes") ? written->attributes : pool_array(pool), pool_array(pool));
    for (size_t i = 0; step->source.kind == SOURCE_FEED && i < G_N_ELEMENTS(FEED_CHANGES); i++)
        if (!node_get(&node, FEED_CHANGES[i].name))
            array_add(node.attributes, &FEED_CHANGES[i]);
    Changes *changes = step->changes = POOL_NEW(pool, Changes, 1);
    *changes = (Changes){.at = node_get(&node, "at"),
                         .op = node_get(&node, "op"),
                         .until = node_get(&node, "until"),
                         .format = node_time_format(&node, FALSE),
                         .unchanged = node_get(&node, "unchanged"),
                         .order = node_list(&node, "order"),
                         .deletes = node_list(&node, "delete"),
                         .ignores = node_list(&node, "ignore"),
                         .upserts = node_list(&node, "upsert"),
                         .states_nulls = node_get(&node, "nulls") != NULL,
                         .nulls = (Nulls)node_choice(&node, "nulls", nulls, NULLS_OVERWRITE),
                         .until_inclusive = node_flag(&node, "until-inclusive", FALSE),
                         .place = node.place};
    if (!step->load)
        return;
    check_operations(&node, changes);
    if (!changes->at)
        COMPLAIN(&node, "<changes> needs the attribute \"at\", the source column with each event's time");
    if (changes->unchanged && slice_trim(slice_of(changes->unchanged)).length == 0)
        COMPLAIN(&node, "unchanged needs a text; if an empty field means \"as before\", write nulls=\"keep\"");
    if (!changes->until)
        node_refuse(&node, "until-inclusive", "needs until");
    if (step->table->kind != TABLE_TYPE2)
        node_refuse(&node, "until", "ends a version, so it needs a dimension with scd=\"2\"");
    if (step->removes_missing)
        COMPLAIN(&node,
                 "changes tell of some rows only, so \"missing\" would remove the rest; drop it, and send deletes");
    if (step->source.files.dated)
        COMPLAIN(&node, "as-of on <files> is for snapshots, but changes have their own times; drop one of the two");
    if (step->source.kind == SOURCE_NONE)
        COMPLAIN(&node, "<changes> needs a source; add one, such as <query> or <files>");
}

static void changes_build(const Node *step_node, Step *step)
{
    const Node *found = NULL;
    FOR_EACH (const Node, child, step_node->children) {
        if (found && node_is(found, "changes") && node_is(child, "changes"))
            COMPLAIN(child, "a step has one <changes>, and line %d has it already", found->place.line);
        if (node_is(child, "changes") || (node_is(child, "feed") && !found))
            found = child;
    }
    if (found)
        read_changes(found, step);
}

const Node *source_find(const Node *parent, Source *source)
{
    static const char *const elements[] = {"", "query", "sql", "files", "feed", NULL};
    const Node *found = NULL;
    FOR_EACH (const Node, child, parent->children) {
        const int kind = word_index(elements, child->name);
        if (kind < 0)
            continue;
        if (found)
            COMPLAIN(child, "%s has one source, and line %d has it already",
                     node_is(parent, "initial") ? "<initial>" : "a step", found->place.line);
        found = child;
        *source = (Source){.kind = (SourceKind)kind,
                           .place = child->place,
                           .origin = node_get_or(child, "connection", node_get(child, "path")),
                           .sql = child->text,
                           .captured = node_get(child, "table")};
    }
    return found;
}

void source_build(const Job *job, const Node *step_node, Step *step)
{
    const Node *node = source_find(step_node, &step->source);
    if (node && step->load)
        source_read(node, node_get(node, "connection") ? find_connection(job, node) : NULL, &step->source);
    if (node && step->source.watermark && step->removes_missing)
        COMPLAIN(node, "a watermark reads only some rows, so \"missing\" would remove the rest; drop one of the two");
    if (!node && step->table->kind != TABLE_TYPE1)
        COMPLAIN(step_node, "%s has no source; add one, such as <query> or <files>", step->name);
    changes_build(step_node, step);
}
