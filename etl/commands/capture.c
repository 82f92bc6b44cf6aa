/* `capture`. */
#include "staging/sources/capture.h"
#include "etl/commands/commands.h"
#include "staging/sources/connection.h"

static void report(const Call *call, const Capture *capture, const char *state, const char *sentence)
{
    if (call->options.json) {
        yajl_gen writer = json_writer(call->pool);
        yajl_gen_map_open(writer);
        json_put_text(writer, "table", capture->name);
        json_put_text(writer, "status", state);
        yajl_gen_map_close(writer);
        print_json(writer);
    } else if (!call->options.quiet) {
        console_print("Changes of %s %s.", capture->name, sentence);
    }
}

void command_capture(Call *call)
{
    const Connection *connection = job_connection(call->job, call->arguments->pdata[0], &call->error);
    if (!connection)
        return;
    if (connection->unset_variable)
        error_set(&call->error, ERROR_USAGE, "%s:%d: ${%s} is not set; give it with --set or in the environment",
                  connection->place.file, connection->place.line, connection->unset_variable);
    else if (call->options.show && call->options.drop)
        error_set(&call->error, ERROR_USAGE, "--show and --drop exclude each other; give one");
    else if (call->options.csv && !call->options.show)
        error_set(&call->error, ERROR_USAGE, "--csv needs --show");
    Odbc *odbc = call->error ? NULL : connection_open(call->pool, connection, &call->error);
    Capture *capture = odbc ? capture_find(call->pool, odbc, call->arguments->pdata[1], &call->error) : NULL;
    if (!capture)
        return;
    if (call->options.show) {
        const char *listing = capture_listing(capture);
        g_autoptr(Reader) reader = listing ? odbc_query(odbc, listing, &call->error) : NULL;
        if (reader)
            sheet_print(call->pool, call->form, FIT_NONE, reader, &call->error);
    } else if (call->options.drop) {
        if (capture_stop(capture))
            report(call, capture, "dropped", "are no longer recorded");
    } else if (capture_start(capture)) {
        report(call, capture, "recording", pool_printf(call->pool, "are being recorded in %s", capture->changes));
    }
}
