/* Opens a job and its warehouse for a command. */
#include "etl/run/command.h"
#include "warehouse/open.h"

#include <string.h>

static const double SECONDS_BETWEEN_TRIES = 0.2;

WarehouseOptions call_warehouse_options(const Call *call, Access access)
{
    const Target *target = &call->job->warehouse;
    return (WarehouseOptions){.url = target->url,
                              .folder = target->folder,
                              .schema = target->schema,
                              .staging = target->staging,
                              .password = target->password,
                              .certificate = target->certificate,
                              .timeout = target->timeout,
                              .memory = target->memory,
                              .is_replacement = call->options.warehouse || call->is_elsewhere,
                              .access = access,
                              .show_sql = call->options.show_sql ? console_sql : NULL,
                              .warn = console_warn};
}

gboolean call_load_job(Call *call, const char *path)
{
    const JobOptions options = {(const char *const *)call->options.settings, call->options.warehouse, call->as_of,
                                call->reads_sources, .locate = warehouse_locate};
    call->job = pool_own(call->pool, job_load(path, &options, &call->error), (GDestroyNotify)job_free);
    if (!call->job)
        return FALSE;
    const WarehouseOptions warehouse = call_warehouse_options(call, ACCESS_READ);
    const Place place = call->job->warehouse.place;
    if (!warehouse_check(&warehouse, &call->error))
        g_prefix_error(&call->error,
                       "%s: ", place.file ? pool_printf(call->pool, "%s:%d", place.file, place.line) : "--warehouse");
    return !call->error;
}

gboolean call_set_time(Call *call, Instant as_of)
{
    const gboolean is_same_day = instant_midnight(as_of) == instant_midnight(call->as_of);
    call->as_of = as_of;
    return is_same_day || call->is_elsewhere || call_load_job(call, call->job->path);
}

Warehouse *call_open_warehouse(const Call *call, Access access, GError **error)
{
    const WarehouseOptions options = call_warehouse_options(call, access);
    const gint64 began = g_get_monotonic_time();
    for (gboolean has_waited = FALSE;; has_waited = TRUE) {
        Warehouse *warehouse = warehouse_open(&options, error);
        if (!error_is(*error, ERROR_LOCKED) ||
            (double)(g_get_monotonic_time() - began) >= call->options.wait * G_TIME_SPAN_SECOND)
            return warehouse;
        if (!has_waited)
            console_note("%.*s; waiting up to %g seconds", (int)strcspn((*error)->message, ";"), (*error)->message,
                         call->options.wait);
        g_clear_error(error);
        if (!interrupt_sleep(SECONDS_BETWEEN_TRIES, error))
            return NULL;
    }
}

int call_stored_format(Call *call)
{
    g_autoptr(Pool) pool = pool_new();
    Warehouse *warehouse = call->error ? NULL : call_open_warehouse(call, ACCESS_READ, &call->error);
    const Sql *sql = state_scope(pool, warehouse, &call->error);
    const int format = warehouse ? state_format(sql, state_existing_tables(sql)) : 0;
    if (format == 0)
        sql_fail(sql, "nothing has been loaded into this warehouse yet; check its address, or `starload run` first");
    warehouse_close(warehouse);
    return format;
}

gboolean call_visit(Call *call, Access access, Visit *visit)
{
    Warehouse *warehouse =
        pool_own(call->pool, call_open_warehouse(call, access, &call->error), (GDestroyNotify)warehouse_close);
    if (!warehouse)
        return FALSE;
    visit->sql = state_scope(call->pool, warehouse, &call->error);
    visit->catalog = catalog_read(visit->sql);
    return !call->error;
}

gboolean call_visit_log(Call *call, Visit *visit)
{
    const gboolean is_open = call_visit(call, ACCESS_READ, visit);
    if (error_is(call->error, ERROR_ABSENT))
        g_clear_error(&call->error);
    return is_open && visit->catalog->format > 0;
}

void call_print_query(Call *call, const Visit *visit, const char *query, Fit fit)
{
    g_autoptr(Reader) reader = call->error ? NULL : warehouse_query(visit->sql->warehouse, query, &call->error);
    if (reader)
        sheet_print(call->pool, call->form, fit, reader, &call->error);
}
