/* Builds a step's sources. */
#include "config/build.h"

#include <string.h>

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
        files_read(node, &source->files);
}

gboolean source_begin(const Node *node, Source *source)
{
    static const char *const elements[] = {"query", "sql", "files", "feed", NULL};
    const int kind = word_index(elements, node->name);
    if (kind >= 0)
        *source = (Source){.kind = (SourceKind)kind,
                           .place = node->place,
                           .name = node_get(node, "name"),
                           .origin = node_get_or(node, "connection", node_get(node, "path")),
                           .sql = node->text,
                           .captured = node_get(node, "table")};
    return kind >= 0;
}

static void check_names(const Node *parent, const GPtrArray *sources)
{
    GPtrArray *names = pool_array(parent->findings->pool);
    FOR_EACH (const Source, source, sources) {
        if (source->name ? !*source->name : sources->len > 1)
            findings_add(parent->findings, source->place,
                         "each of several sources needs a name of its own; add name=\"...\"");
        else if (name_index(names, source->name) >= 0)
            findings_add(parent->findings, source->place, "two sources are named \"%s\"; rename one", source->name);
        if (sources->len > 1 && source->files.dated)
            findings_add(parent->findings, source->place,
                         "as-of makes each file a whole snapshot, so the step can have no other source; list all the "
                         "files in one path");
        array_add(names, source->name);
    }
}

static void read_on_changed(const Node *node, const Step *step, Source *source)
{
    static const char *const choices[] = {"fail", "add", "replace", NULL};
    source->on_changed = (OnChangedFile)node_choice(node, "changed", choices, (int)source->on_changed);
    if (step->load && !source_files_are_deliveries(step, source))
        node_refuse(node, "changed", "is only for files that are each loaded once, and not for snapshots");
    else if (step->mode != MODE_APPEND && name_equal(node_get(node, "changed"), "replace"))
        COMPLAIN(node, "changed=\"replace\" is only for a <table> with mode=\"append\"; remove it, or write \"add\"");
}

/* Gives their elements. */
static GPtrArray *read_sources(const Job *job, const Node *parent, const Step *step, GPtrArray *sources)
{
    GPtrArray *nodes = pool_array(job->pool);
    FOR_EACH (const Node, child, parent->children) {
        Source *source = POOL_NEW(job->pool, Source, 1);
        if (!source_begin(child, source))
            continue;
        if (step->load)
            source_read(child, node_get(child, "connection") ? find_connection(job, child) : NULL, source);
        g_ptr_array_add(sources, source);
        array_add(nodes, child);
    }
    check_names(parent, sources);
    return nodes;
}

static void read_present(const Job *job, const Node *node, Step *step)
{
    if (step->present)
        COMPLAIN(node, "a step has one <present>; put all its sources into that");
    step->present = pool_array(job->pool);
    const GPtrArray *nodes = read_sources(job, node, step, step->present);
    FOR_EACH (const Node, source, nodes)
        node_refuse(source, "watermark, overlap, as-of, changed",
                    "does not apply within <present>, which is read whole");
    if (nodes->len == 0)
        COMPLAIN(node, "<present> has no source; put the <query>, <sql> or <files> that lists the keys inside it");
    if (step->load && !step->removes_missing)
        COMPLAIN(node, "<present> only tells what is missing; add missing=\"%s\" to the step",
                 table_is_dimension(step->table) ? "close" : "delete");
    if (step_has_dated_snapshots(step))
        COMPLAIN(node,
                 "<present> lists today's keys, but a dated snapshot is whole at its own time; drop one of the two");
}

/* `changed` on a <table> holds for each of its <files>. */
static void check_source(const Node *step_node, const Node *node, const Step *step, Source *source)
{
    if (source->watermark && step->removes_missing && !step->present)
        COMPLAIN(node,
                 "a watermark reads only some rows, so \"missing\" would remove the rest; drop one of the two, or "
                 "list the keys that still exist in <present>");
    if (source->kind == SOURCE_FILES || !step_has_source_of(step, SOURCE_FILES))
        read_on_changed(step_node, step, source);
    read_on_changed(node, step, source);
    if (!table_is_dimension(step->table))
        node_refuse(node, "as-of", "is only for a dimension");
}

void sources_build(const Job *job, const Node *step_node, Step *step)
{
    const GPtrArray *nodes = read_sources(job, step_node, step, step->sources);
    if (nodes->len == 0 && step->table->kind != TABLE_TYPE1)
        COMPLAIN(step_node, "%s has no source; add one, such as <query> or <files>", step->name);
    FOR_EACH (const Node, child, step_node->children)
        if (node_is(child, "present"))
            read_present(job, child, step);
    changes_build(step_node, step);
    for (guint i = 0; i < nodes->len; i++)
        check_source(step_node, nodes->pdata[i], step, step->sources->pdata[i]);
}
