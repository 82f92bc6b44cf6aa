/* `check`. */
#include "etl/commands/commands.h"

static gboolean depends_directly(const Step *step, const Step *other)
{
    return g_ptr_array_find(step->waits_for, other, NULL) ||
           (g_ptr_array_find(step->reads, other, NULL) && step_waits_for(step, other));
}

/* Steps that are only looked up belong to another job's schedule. */
static void put_steps(yajl_gen writer, const Job *job)
{
    FOR_EACH (const Step, step, job->steps) {
        if (!step->load)
            continue;
        yajl_gen_map_open(writer);
        json_put_text(writer, "name", step->name);
        json_put_text(writer, "kind", STEP_ELEMENTS[step->table->kind]);
        json_put_array(writer, "depends_on");
        FOR_EACH (const Step, other, job->steps)
            if (other->load && depends_directly(step, other))
                json_write_text(writer, other->name);
        yajl_gen_array_close(writer);
        yajl_gen_map_close(writer);
    }
}

void command_check(Call *call)
{
    if (call->options.json) {
        g_autofree char *message = call->error ? text_scrub(call->error->message) : NULL;
        g_auto(GStrv) lines = g_strsplit(message ? message : "", "\n", -1);
        yajl_gen writer = json_writer(call->pool);
        yajl_gen_map_open(writer);
        json_put_text(writer, "status", call->error ? "failed" : "ok");
        json_put_array(writer, "errors");
        for (char **line = lines; *line; line++)
            json_write_text(writer, *line);
        yajl_gen_array_close(writer);
        json_put_array(writer, "steps");
        if (!call->error)
            put_steps(writer, call->job);
        yajl_gen_array_close(writer);
        yajl_gen_map_close(writer);
        print_json(writer);
    } else if (!call->error && !call->options.quiet) {
        console_print("%s is valid: %u step%s.", call->job->path, call->job->steps->len,
                      text_plural(call->job->steps->len));
    }
}
