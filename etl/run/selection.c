/* Which steps a call names: `Sales`, `+Sales` with all that it depends on, and `Sales+` with all that depends on it. */
#include "etl/run/run.h"

#include <string.h>

/* A step's own name may have a plus. */
static void pick(Call *call, const char *word, GHashTable *picked)
{
    const Step *step = job_step(call->job, word, NULL);
    const gboolean with_earlier = !step && g_str_has_prefix(word, "+");
    word += with_earlier;
    step = job_step(call->job, word, NULL);
    const gboolean with_later = !step && g_str_has_suffix(word, "+");
    g_autofree char *name = g_strndup(word, strlen(word) - (with_later ? 1 : 0));
    if (call->error || !(step = job_step(call->job, name, &call->error)))
        return;
    if (!step->load && !with_later)
        error_set(&call->error, ERROR_USAGE, "%s is included with load=\"false\"; run it from %s", step->name,
                  step->place.file);
    FOR_EACH (Step, other, call->job->steps)
        if (other == step || (with_earlier && step_waits_for(step, other)) ||
            (with_later && step_waits_for(other, step)))
            g_hash_table_add(picked, other);
}

GPtrArray *steps_choose(Call *call)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) excluded = g_hash_table_new(NULL, NULL);
    GPtrArray *chosen = pool_array(call->pool);
    FOR_EACH (const char, word, call->arguments)
        pick(call, word, named);
    for (char **word = call->options.excluded; word && *word; word++)
        pick(call, *word, excluded);
    FOR_EACH (Step, step, call->job->steps)
        if (step->load && (call->arguments->len == 0 || g_hash_table_contains(named, step)) &&
            !g_hash_table_contains(excluded, step))
            g_ptr_array_add(chosen, step);
    return chosen;
}
