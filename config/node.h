/* A job file as a tree of elements, and the faults found in it. Private to config/. */
#ifndef CONFIG_NODE_H
#define CONFIG_NODE_H

#include "config/job.h"

typedef struct {
    Pool *pool;
    GPtrArray *problems;
} Findings;

void findings_add(Findings *findings, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
const char *explain_unset(Pool *pool, const char *variable);
void complain_of_unset(Findings *findings, Place place, const char *variable);
/* Fails with every problem, by file and line, if there is any. */
gboolean findings_report(const Findings *findings, GError **error);

typedef struct {
    const char *name, *value;
} Attribute;

typedef struct {
    const char *name, *text;
    const char *steady; /* its SQL or connection string, as in an Expansion */
    const char *masked_path;
    GPtrArray *attributes, *children;
    Place place;
    const char *folder; /* absolute */
    const char *unset_variable;
    Findings *findings;
} Node;

#define COMPLAIN(node, ...) findings_add((node)->findings, (node)->place, __VA_ARGS__)

/* Parses XML without DTDs or external entities. Gives NULL, with a finding, if it cannot. */
Node *node_parse(Findings *findings, Slice xml, const char *path);
/* `wanted_at` is blamed if the file cannot be read. */
Node *node_read_file(Findings *findings, const char *path, Place wanted_at);

gboolean node_is(const Node *node, const char *name);
/* The attribute's value, or NULL. */
const char *node_get(const Node *node, const char *name);
const char *node_get_or(const Node *node, const char *name, const char *fallback);
gboolean node_flag(const Node *node, const char *name, gboolean fallback);
/* The position of the attribute's value in `words`, or `fallback`. */
int node_choice(const Node *node, const char *name, const char *const *words, int fallback);
GPtrArray *node_list(const Node *node, const char *name);
/* NULL if the attribute is absent. Complains if it lists nothing. */
GPtrArray *node_list_if_any(const Node *node, const char *name);

/* These complain of a malformed value, and then give the fallback, as they do for an absent one. */
int node_integer(const Node *node, const char *name, int least, int most, int fallback);
Instant node_instant(const Node *node, const char *name);
GTimeSpan node_duration(const Node *node, const char *name);
/* In bytes. */
gint64 node_size(const Node *node, const char *name);
Keep node_keep(const Node *node);
Allowance node_allowance(const Node *node, const char *name, Allowance fallback);
/* NULL if the attribute is absent. */
const Allowance *node_limit(const Node *node, const char *name);
/* The attribute `format`, or with `is_of_names` `as-of`. */
const char *node_time_format(const Node *node, gboolean is_of_names);
/* Complains of each of the comma-separated attributes that is present. */
void node_refuse(const Node *node, const char *names, const char *reason);

#endif
