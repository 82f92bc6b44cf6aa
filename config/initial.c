/* Builds a step's <initial>. It is read once, so what it needs from outside the job file need not be there. */
#include "config/build.h"
#include "core/moment.h"

static void read_source(const Job *job, const Node *node, const Node *source, Initial *initial)
{
    g_autoptr(GError) error = NULL;
    const char *name = node_get(source, "connection");
    const Connection *connection = name ? job_connection(job, name, &error) : NULL;
    const char *unset = node->unset_variable     ? node->unset_variable
                        : source->unset_variable ? source->unset_variable
                        : connection             ? connection->unset_variable
                                                 : NULL;
    node_refuse(source, "name, watermark, overlap, as-of, changed",
                "does not apply within <initial>, which is read once");
    if (unset || error)
        initial->obstacle = unset ? explain_unset(job->pool, unset) : pool_copy(job->pool, error->message);
    else
        source_read(source, connection, &initial->source);
}

static GPtrArray *read_unknown(const Node *node)
{
    GPtrArray *keys = text_split(node->findings->pool, node_get_or(node, "unknown", "-1"));
    for (guint i = 0; i < keys->len; i++) {
        gint64 key = 0;
        if (!g_ascii_string_to_signed(keys->pdata[i], 10, G_MININT64 + 1, G_MAXINT64, &key, NULL))
            COMPLAIN(node, "unknown=\"%s\" must list whole numbers, such as \"0, -1\"", node_get(node, "unknown"));
        keys->pdata[i] = (gpointer)pool_printf(node->findings->pool, "%" G_GINT64_FORMAT, key);
    }
    return keys;
}

static gboolean is_mark(const char *text)
{
    Instant instant;
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, NULL, NULL) || instant_parse(text, &instant);
}

static void check_attributes(const Node *node, const Step *step, const Initial *initial)
{
    if (step->table->kind != TABLE_TYPE2)
        node_refuse(node, "start, end, end-inclusive", "needs scd=\"2\"");
    else if (!initial->start && !node->unset_variable)
        COMPLAIN(node, "<initial> needs start=\"...\", the old table's column with each version's start");
    else if (!initial->end)
        node_refuse(node, "end-inclusive", "needs end");
    if (!initial->surrogate)
        node_refuse(node, "unknown", "needs surrogate");
    if (step->load && !step_has_watermark(step))
        node_refuse(node, "watermark", "needs a watermark on the step's everyday source");
    else if (initial->watermark && !is_mark(initial->watermark))
        COMPLAIN(node, "watermark=\"%s\" must be the value to go on from: a whole number, or a time in ISO form",
                 initial->watermark);
}

static void read_initial(const Job *job, const Node *node, Step *step)
{
    Initial *initial = step->initial = POOL_NEW(job->pool, Initial, 1);
    *initial = (Initial){.surrogate = node_get(node, "surrogate"),
                         .start = node_get(node, "start"),
                         .end = node_get(node, "end"),
                         .late = node_get(node, "late"),
                         .end_lag = node_duration(node, "end-inclusive"),
                         .unknown = read_unknown(node),
                         .repairs = node_flag(node, "repair", FALSE),
                         .watermark = node_get(node, "watermark"),
                         .place = node->place};
    const Node *source = node->children->len > 0 ? node->children->pdata[0] : NULL;
    FOR_EACH (const Node, child, node->children)
        if (child != source)
            COMPLAIN(child, "<initial> has one source, and line %d has it already", source->place.line);
    check_attributes(node, step, initial);
    if (!source || !source_begin(source, &initial->source))
        COMPLAIN(node, "<initial> has no source; put the old table's <query>, <sql> or <files> inside it");
    else if (step->load)
        read_source(job, node, source, initial);
}

void initial_build(const Job *job, const Node *step_node, Step *step)
{
    FOR_EACH (const Node, child, step_node->children) {
        if (node_is(child, "initial") && step->initial)
            COMPLAIN(child, "a step has one <initial>, and line %d has it already", step->initial->place.line);
        if (node_is(child, "initial"))
            read_initial(job, child, step);
    }
}
