/* <notify>: posts the run's JSON when it ends. */
#include "drivers/http.h"
#include "etl/run/run.h"

#include <stdio.h>

enum { POST_SECONDS = 10, FIRST_SUCCESS = 200, FIRST_REDIRECT = 300, FIRST_REFUSAL = 400 };

static void list_steps(GString *text, const char *lead, const Run *run, Status status, gboolean needs_warning)
{
    FOR_EACH (const Outcome, outcome, run->outcomes) {
        if (outcome->status != status || (needs_warning && outcome->warnings->len == 0))
            continue;
        g_string_append_printf(text, "%s%s", lead, outcome->step);
        lead = ", ";
    }
}

static const char *summarize(const Run *run, Status status)
{
    const Call *call = run->call;
    GString *text = pool_string(call->pool), *line = pool_string(call->pool);
    g_string_printf(text, "starload job %s: ", call->job->name);
    if (run->has_started)
        g_string_append_printf(text, "run %" G_GINT64_FORMAT " %s", run->number, status == STATUS_OK ? "ok" : "failed");
    else
        g_string_append_printf(text, "failed to start, as %s",
                               error_is(call->error, ERROR_LOCKED)  ? "another run holds the warehouse"
                               : error_is(call->error, ERROR_USAGE) ? "the call is wrong"
                               : error_is(call->error, ERROR_INTERRUPTED)
                                   ? "it was interrupted"
                                   : "the warehouse cannot be reached or opened");
    list_steps(text, " in ", run, STATUS_FAILED, FALSE);
    list_steps(text, "; skipped ", run, STATUS_SKIPPED, FALSE);
    list_steps(text, "; warnings in ", run, STATUS_OK, TRUE);
    console_escape(line, slice_of(pool_take(call->pool, text_scrub(text->str))), FALSE);
    return line->str;
}

static const char *compose(const Run *run, Status status)
{
    yajl_gen writer = json_writer(run->call->pool);
    yajl_gen_map_open(writer);
    json_put_text(writer, "job", run->call->job->name);
    json_put_text(writer, "text", summarize(run, status));
    outcomes_put(writer, run, status, FALSE);
    yajl_gen_map_close(writer);
    return json_written(writer);
}

static Occasion occasion_of(const Run *run, Status status)
{
    gboolean has_warned = run->has_retried;
    FOR_EACH (const Outcome, outcome, run->outcomes)
        has_warned |= outcome->warnings->len > 0;
    return status != STATUS_OK ? NOTIFY_ON_FAILURE : has_warned ? NOTIFY_ON_WARNING : NOTIFY_ALWAYS;
}

/* libcurl's full account of a fault would name the host. */
static void post(Pool *pool, const Notification *notification, const char *body)
{
    static const char *const headers[] = {"Content-Type: application/json", "Expect:", NULL};
    const HttpReply reply = http_send(http_new(pool, &(HttpOptions){.headers = headers}),
                                      &(HttpRequest){.url = notification->url, .body = body, .seconds = POST_SECONDS});
    const gboolean is_answered = reply.result == HTTP_ANSWERED;
    if (is_answered && reply.status >= FIRST_SUCCESS && reply.status < FIRST_REDIRECT)
        return;
    console_warn("%s:%d: the notification was not delivered: %s%s; check the url of <notify>", notification->place.file,
                 notification->place.line,
                 is_answered ? pool_printf(pool, "the answer was HTTP %ld", reply.status) : reply.kind,
                 is_answered && reply.status < FIRST_REFUSAL ? ", and no redirect is followed" : "");
}

void run_notify(const Run *run, Status status)
{
    const Call *call = run->call;
    if (!call->job || call->options.dry_run)
        return;
    fflush(stdout);
    FOR_EACH (const Notification, notification, call->job->notifications)
        if (notification->on >= occasion_of(run, status))
            post(call->pool, notification, compose(run, status));
}
