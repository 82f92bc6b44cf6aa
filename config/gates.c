/* Builds what stops a bad night: a step's limits, <reject> and <check>, and the job's <notify>. */
#include "config/build.h"
#include "core/sql_text.h"

enum { DEFAULT_MAX_MISSING_PERCENT = 50 };

static void read_limits(const Node *node, Step *step)
{
    step->max_rejects = node_allowance(node, "max-rejects", (Allowance){0, FALSE});
    step->max_missing = node_allowance(node, "max-missing", (Allowance){DEFAULT_MAX_MISSING_PERCENT, TRUE});
    step->states_max_missing = node_get(node, "max-missing") != NULL;
    step->max_changed = node_limit(node, "max-changed");
    step->min_rows = node_integer(node, "min-rows", 0, G_MAXINT, 0);
    if (step->table->junk)
        node_refuse(node, "max-changed, min-rows", "needs a source");
    else if (!table_role(step->table, ROLE_KEY))
        node_refuse(node, "max-changed", "needs a <key>, which tells a changed row from a new one");
    else if (step->mode == MODE_CREATE || step->mode == MODE_CREATE_IF_MISSING)
        node_refuse(node, "max-changed", "has no effect on a table that is loaded once");
}

static void read_rule(const Node *node, Step *step)
{
    RowRule *rule = POOL_NEW(node->findings->pool, RowRule, 1);
    *rule = (RowRule){node_get(node, "cause"), node->text, node->place};
    g_ptr_array_add(step->rules, rule);
    if (step->table->junk)
        COMPLAIN(node, "<reject> needs a source; put it into the step that looks %s up", step->name);
    if (*node->text != '(' && sql_starts_with(node->text, "SELECT|DELETE|WHERE"))
        COMPLAIN(node, "<reject> holds only a condition, such as amount &lt; 0; for a query, use <check>");
}

static void read_check(const Node *node, Step *step)
{
    Check *check = POOL_NEW(node->findings->pool, Check, 1);
    *check = (Check){.name = node_get(node, "name"),
                     .sql = node->text,
                     .only_warns = name_equal(node_get(node, "severity"), "warn"),
                     .lacks_variable = node->unset_variable != NULL,
                     .reads = pool_array(node->findings->pool),
                     .place = node->place};
    FOR_EACH (const Check, other, step->checks)
        if (name_equal(other->name, check->name))
            COMPLAIN(node, "%s has a check \"%s\" already, at line %d; rename one", step->name, check->name,
                     other->place.line);
    g_ptr_array_add(step->checks, check);
}

void gates_build(const Node *step_node, Step *step)
{
    read_limits(step_node, step);
    FOR_EACH (const Node, child, step_node->children) {
        if (node_is(child, "reject"))
            read_rule(child, step);
        else if (node_is(child, "check"))
            read_check(child, step);
    }
}

void notification_build(const Node *node, Job *job)
{
    static const char *const occasions[] = {"failure", "warning", "always", NULL};
    Notification *notification = POOL_NEW(job->pool, Notification, 1);
    *notification = (Notification){node_get(node, "url"),
                                   (Occasion)node_choice(node, "on", occasions, NOTIFY_ON_FAILURE), node->place};
    if (node->unset_variable)
        return;
    if (g_regex_match_simple("^https?://[^/\\s]\\S*$", notification->url, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        text_add_secret(notification->url);
    else
        COMPLAIN(node, "the url of <notify> must start with https:// or http://, and hold no spaces");
    g_ptr_array_add(job->notifications, notification);
}
