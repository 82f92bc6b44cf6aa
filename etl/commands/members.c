/* `dim show`, `dim history` and `dim late`. */
#include "dims/listing.h"
#include "etl/commands/commands.h"
#include "etl/commands/keys.h"

const Step *call_dimension_step(Call *call)
{
    const Step *step = job_step(call->job, call->arguments->pdata[0], &call->error);
    if (step && !table_is_dimension(step->table))
        error_set(&call->error, ERROR_USAGE, "%s is not a dimension; see its rows with `starload query`", step->name);
    return call->error ? NULL : step;
}

Table *call_dimension(Call *call, const Catalog *catalog)
{
    const Step *step = call_dimension_step(call);
    Table *table = step ? catalog_find(catalog, step->name) : NULL;
    if (step && (!table || !table_is_dimension(table)))
        error_set(&call->error, ERROR_FAILED, "%s has not been loaded yet; run `starload dim load` first", step->name);
    return call->error ? NULL : table;
}

/* NULL on an error. */
static const Table *visit_dimension(Call *call, Visit *visit)
{
    return call_dimension_step(call) && call_visit(call, ACCESS_READ, visit) ? call_dimension(call, visit->catalog)
                                                                             : NULL;
}

void command_dim_show(Call *call)
{
    Visit visit;
    const Table *dimension = visit_dimension(call, &visit);
    if (!dimension)
        return;
    if (call->options.as_of && dimension->kind != TABLE_TYPE2)
        console_warn("%s keeps no history, so these are its members now", dimension->name);
    call_print_query(call, &visit, members_query(visit.sql, dimension, call->as_of), FIT_NONE);
}

void command_dim_late(Call *call)
{
    Visit visit;
    const Table *dimension = visit_dimension(call, &visit);
    if (dimension)
        call_print_query(call, &visit, late_members_query(visit.sql, visit.catalog, dimension), FIT_NONE);
}

static void add_version(Pool *pool, Sheet *sheet, const GPtrArray *columns, SqlRow *before, SqlRow *version)
{
    GPtrArray *row = pool_array(pool), *changed = pool_array(pool);
    Colour *colours = POOL_NEW(pool, Colour, columns->len + 1);
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        array_add(row, version[i]);
        if (before && column->role == ROLE_VALUE && g_strcmp0(before[i], version[i]) != 0) {
            array_add(changed, column->name);
            colours[i] = COLOUR_NOTABLE;
        }
    }
    array_add(row, text_join(pool, changed, ", "));
    sheet_add_strings(sheet, (const char *const *)row->pdata, colours);
}

void command_dim_history(Call *call)
{
    Visit visit;
    const Table *dimension = visit_dimension(call, &visit);
    const GPtrArray *key = dimension ? keys_of_arguments(call, dimension)->pdata[0] : NULL;
    if (!key || call->error)
        return;
    sql_set_verbatim(visit.sql, "history", history_query(visit.sql, dimension, key));
    const GPtrArray *versions = sql_rows(visit.sql, "{history}");
    g_ptr_array_remove_index(call->arguments, 0);
    if (versions->len == 0)
        sql_fail(visit.sql, "%s has no member %s; `starload dim show` lists them", dimension->name,
                 text_cite(call->pool, slice_of(text_join(call->pool, call->arguments, ", "))));
    if (call->error)
        return;
    const GPtrArray *columns = table_columns_in_use(call->pool, dimension);
    GPtrArray *names = column_names(call->pool, columns);
    array_add(names, "changed");
    Sheet *sheet = sheet_new(call->pool, call->form, names);
    for (guint i = 0; i < versions->len; i++)
        add_version(call->pool, sheet, columns, i > 0 ? versions->pdata[i - 1] : NULL, versions->pdata[i]);
    sheet_end(sheet);
}
