/* Loads a job file and the files that it includes. */
#include "config/job.h"

#include "config/build.h"
#include "config/schema.h"
#include "config/variables.h"
#include "core/address.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_RETRIES = 100 };

typedef struct {
    const char *real_path;
    gboolean load, open;
} Visit;

typedef struct {
    Job *job;
    JobOptions *options;
    Findings *findings;
    const Node *schema;
    GPtrArray *visits;
    GPtrArray *loaded, *step_nodes; /* the latter holds the former, in file order */
} Loader;

static const char *expand(const Loader *loader, Node *node, const char *text, gboolean needed)
{
    const Expansion expansion =
        variables_expand(loader->job->pool, text, loader->options, node->folder, text == node_get(node, "odbc"));
    if (expansion.malformed)
        COMPLAIN(node, "a variable in <%s> is malformed; write ${NAME} or ${NAME:-default}, or $${ for a literal ${",
                 node->name);
    if (expansion.unset && needed)
        complain_of_unset(node->findings, node->place, expansion.unset);
    if (text == node_get_or(node, "odbc", node->text))
        node->steady = expansion.steady;
    if (text == node_get(node, "path"))
        node->masked_path = expansion.masked;
    if (expansion.unset)
        node->unset_variable = expansion.unset;
    return expansion.unset && !needed ? NULL : expansion.text;
}

/* Where variables are not needed, an attribute with an unset one is dropped, or else kept as written. */
static void expand_tree(const Loader *loader, Node *node, gboolean needed)
{
    static const char *const kept_as_written[] = {"odbc", "path",  "url",   "connection", "table", "from",
                                                  "to",   "where", "value", "cause",      NULL};
    GPtrArray *kept = pool_array(loader->job->pool);
    FOR_EACH (Attribute, attribute, node->attributes) {
        const char *value = expand(loader, node, attribute->value, needed);
        attribute->value = value ? value : attribute->value;
        if (strcmp(attribute->name, "connection") == 0) /* the string may stand where its name belongs */
            text_add_secrets_of(attribute->value);
        if (strcmp(attribute->name, "path") == 0)
            address_hide_secrets(loader->job->pool, attribute->value);
        if (value || word_index(kept_as_written, attribute->name) >= 0)
            g_ptr_array_add(kept, attribute);
    }
    node->attributes = kept;
    const char *text = expand(loader, node, node->text, needed);
    node->text = text ? text : node->text;
    FOR_EACH (Node, child, node->children)
        expand_tree(loader, child, needed && !node_is(child, "initial"));
}

static void read_warehouse(const Loader *loader, const Node *node)
{
    Pool *pool = loader->job->pool;
    Target *target = &loader->job->warehouse;
    const char *certificate = node_get(node, "certificate");
    if (target->url)
        COMPLAIN(node, "a job has one <warehouse>, and line %d has it already", target->place.line);
    *target = (Target){.url = node_get(node, "url"),
                       .folder = node->folder,
                       .schema = node_get(node, "schema"),
                       .staging = node_get(node, "staging"),
                       .password = node_get(node, "password"),
                       .timeout = node_duration(node, "timeout"),
                       .memory = node_size(node, "memory"),
                       .retries = node_integer(node, "retries", 0, MAX_RETRIES, 0),
                       .keep = node_keep(node),
                       .place = node->place};
    if (certificate)
        target->certificate = pool_take(pool, g_canonicalize_filename(certificate, node->folder));
    text_add_secret(target->password);
    text_add_secrets_of(target->url);
}

static void read_connection(const Loader *loader, const Node *node)
{
    Connection *connection = POOL_NEW(loader->job->pool, Connection, 1);
    *connection = (Connection){.name = node_get(node, "name"),
                               .odbc = node_get(node, "odbc"),
                               .steady = node->steady,
                               .timeout = node_duration(node, "timeout"),
                               .retries = node_integer(node, "retries", 0, MAX_RETRIES, 0),
                               .place = node->place,
                               .unset_variable = node->unset_variable};
    text_add_secrets_of(connection->odbc);
    FOR_EACH (const Connection, other, loader->job->connections)
        if (name_equal(other->name, connection->name) && strcmp(other->odbc, connection->odbc) != 0)
            COMPLAIN(node, "the connection \"%s\" is already defined at %s:%d; rename one of them", connection->name,
                     other->place.file, other->place.line);
    g_ptr_array_add(loader->job->connections, connection);
}

static void read_file(Loader *loader, const char *path, Place wanted_at, gboolean load, int depth);

static void read_include(Loader *loader, const Node *node, gboolean load, int depth)
{
    const char *href = node_get(node, "href");
    g_autofree char *folder = g_path_get_dirname(node->place.file);
    const gboolean as_written = g_path_is_absolute(href) || strcmp(folder, ".") == 0;
    const char *path = as_written ? href : pool_take(loader->job->pool, g_build_filename(folder, href, NULL));
    if (depth >= MAX_INCLUDE_DEPTH)
        COMPLAIN(node, "includes may nest %d deep; include %s from a file nearer the top", MAX_INCLUDE_DEPTH, href);
    else
        read_file(loader, path, node->place, load && node_flag(node, "load", TRUE), depth + 1);
}

/* NULL if the file has been read already. */
static Visit *begin_visit(Loader *loader, const char *path, Place wanted_at, gboolean load)
{
    Pool *pool = loader->job->pool;
    const char *real_path = pool_own(pool, realpath(path, NULL), free);
    FOR_EACH (const Visit, visit, loader->visits) {
        if (!real_path || g_strcmp0(visit->real_path, real_path) != 0)
            continue;
        if (visit->open)
            findings_add(loader->findings, wanted_at, "%s includes itself in a cycle; remove this <include>", path);
        else if (load && !visit->load)
            findings_add(loader->findings, wanted_at,
                         "%s was already included with load=\"false\"; move this "
                         "<include> above that one",
                         path);
        return NULL;
    }
    Visit *visit = POOL_NEW(pool, Visit, 1);
    *visit = (Visit){real_path, load, TRUE};
    g_ptr_array_add(loader->visits, visit);
    return visit;
}

/* The rest of the job may use ${schema} and ${staging}, wherever the <warehouse> stands. */
static void find_home(const Loader *loader, const Node *root)
{
    Home *home = &loader->job->home;
    const char *url = NULL;
    FOR_EACH (const Node, child, root->children) {
        if (!node_is(child, "warehouse"))
            continue;
        *home = (Home){NULL, node_get(child, "schema"), node_get_or(child, "staging", USUAL_STAGING), NULL};
        url = node_get(child, "url");
    }
    url = loader->options->warehouse_url ? loader->options->warehouse_url : url;
    if (url && loader->options->locate)
        loader->options->locate(loader->job->pool, url, home);
    loader->options->home = *home;
}

static void expand_file(const Loader *loader, Node *root, gboolean load, gboolean is_main)
{
    FOR_EACH (Node, child, root->children)
        if (node_is(child, "warehouse"))
            expand_tree(loader, child, is_main && !loader->options->warehouse_url);
    if (is_main)
        find_home(loader, root);
    FOR_EACH (Attribute, attribute, root->attributes) {
        const char *value = expand(loader, root, attribute->value, is_main);
        attribute->value = value ? value : attribute->value;
    }
    /* A connection's variables are missed by the sources that use it. */
    const gboolean is_read = load && loader->options->reads_sources;
    FOR_EACH (Node, child, root->children)
        if (!node_is(child, "warehouse"))
            expand_tree(loader, child,
                        node_is(child, "include") ||
                            (is_read && !node_is(child, "connection") && (is_main || !node_is(child, "notify"))));
}

static void read_elements(Loader *loader, const Node *root, gboolean load, int depth)
{
    FOR_EACH (Node, child, root->children) {
        if (node_is(child, "include")) {
            read_include(loader, child, load, depth);
        } else if (node_is(child, "connection")) {
            read_connection(loader, child);
        } else if (node_is(child, "schedule")) {
            if (depth == 0)
                schedule_build(child, &loader->job->schedule);
        } else if (node_is(child, "notify")) {
            if (depth == 0)
                notification_build(child, loader->job);
        } else if (node_is(child, "warehouse")) {
            if (depth == 0)
                read_warehouse(loader, child);
        } else {
            g_ptr_array_add(loader->step_nodes, child);
            if (load && loader->options->reads_sources)
                g_ptr_array_add(loader->loaded, child);
        }
    }
}

static void name_job(const Loader *loader, const Node *root)
{
    Job *job = loader->job;
    char *stem = g_path_get_basename(job->path);
    if (g_str_has_suffix(stem, ".xml"))
        stem[strlen(stem) - strlen(".xml")] = '\0';
    job->name = node_get_or(root, "name", pool_take(job->pool, stem));
    job->description = node_get(root, "description");
    if (loader->options->warehouse_url) {
        job->warehouse.url = pool_copy(job->pool, loader->options->warehouse_url);
        job->warehouse.folder = pool_take(job->pool, g_get_current_dir());
        job->warehouse.place = (Place){0};
        text_add_secrets_of(job->warehouse.url);
    }
    if (!job->warehouse.url)
        COMPLAIN(root, "the job has no warehouse; add <warehouse url=\"sqlite:warehouse.db\"/>");
}

static void read_file(Loader *loader, const char *path, Place wanted_at, gboolean load, int depth)
{
    Visit *visit = begin_visit(loader, path, wanted_at, load);
    Node *root = visit ? node_read_file(loader->findings, path, wanted_at) : NULL;
    if (root && !node_is(root, "job")) {
        COMPLAIN(root, "a job file starts with <job>, not <%s>", root->name);
    } else if (root) {
        expand_file(loader, root, load, depth == 0);
        schema_check(loader->schema, root);
        read_elements(loader, root, load, depth);
        if (depth == 0)
            name_job(loader, root);
    }
    if (visit)
        visit->open = FALSE;
}

Job *job_load(const char *path, const JobOptions *options, GError **error)
{
    g_autoptr(Job) job = g_new0(Job, 1);
    Pool *pool = job->pool = pool_new();
    job->path = pool_copy(pool, path);
    job->connections = pool_array(pool);
    job->steps = pool_array(pool);
    job->notifications = pool_array(pool);
    job->home.staging = USUAL_STAGING;
    Findings findings = {pool, pool_array(pool)};
    JobOptions own = *options;
    Loader loader = {
        job, &own, &findings, schema_load(&findings), pool_array(pool), pool_array(pool), pool_array(pool)};
    read_file(&loader, job->path, (Place){job->path, 0}, TRUE, 0);

    GPtrArray *drafts = pool_array(pool);
    FOR_EACH (const Node, node, loader.step_nodes) {
        Draft *draft = POOL_NEW(pool, Draft, 1);
        *draft = (Draft){step_build(job, node, g_ptr_array_find(loader.loaded, node, NULL)), node};
        g_ptr_array_add(drafts, draft);
    }
    steps_link(job, drafts);
    return findings_report(&findings, error) ? g_steal_pointer(&job) : NULL;
}

void job_free(Job *job)
{
    if (job)
        pool_free(job->pool);
    g_free(job);
}
