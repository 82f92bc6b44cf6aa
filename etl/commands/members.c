/* `dim show`, `dim history` and `dim late`. */
#include "dims/listing.h"
#include "etl/commands/commands.h"

/* NULL on an error. */
static const Table *visit_dimension(Call *call, Visit *visit)
{
    const Step *step = job_step(call->job, call->arguments->pdata[0], &call->error);
    if (step && !table_is_dimension(step->table))
        error_set(&call->error, ERROR_USAGE, "%s is not a dimension; see its rows with `starload query`", step->name);
    if (!step || call->error || !call_visit(call, ACCESS_READ, visit))
        return NULL;
    const Table *table = catalog_find(visit->catalog, step->name);
    if (!table || !table_is_dimension(table))
        error_set(&call->error, ERROR_FAILED, "%s has not been loaded yet; run `starload dim load` first", step->name);
    return call->error ? NULL : table;
}

void command_dim_show(Call *call)
{
    Visit visit;
    const Table *dimension = visit_dimension(call, &visit);
    if (!dimension)
        return;
    if (call->options.as_of && dimension->kind != TABLE_TYPE2)
        console_warn("%s keeps no history, so these are its members now", dimension->name);
    call_print_query(call, &visit, members_query(visit.sql, dimension, call->as_of));
}

void command_dim_late(Call *call)
{
    Visit visit;
    const Table *dimension = visit_dimension(call, &visit);
    if (dimension)
        call_print_query(call, &visit, late_members_query(visit.sql, visit.catalog, dimension));
}

/* The literals of the business key on the command line. */
static GPtrArray *read_key(Call *call, const Sql *sql, const Table *dimension)
{
    const GPtrArray *keys = table_columns(call->pool, dimension, ROLE_KEY);
    GPtrArray *literals = pool_array(call->pool);
    if (call->arguments->len != keys->len + 1)
        error_set(&call->error, ERROR_USAGE, "give one value for each key of %s: %s", dimension->name,
                  text_join(call->pool, column_names(call->pool, keys), ", "));
    for (guint i = 0; i < keys->len && !call->error; i++) {
        const Column *key = keys->pdata[i];
        const Spelling spelling = {.type = key->type};
        const char *typed = call->arguments->pdata[i + 1], *in_form = text_form_of(call->pool, key->form, typed);
        const Slice given = slice_of(in_form ? in_form : typed);
        ValueSpace space, spelled;
        Value value;
        const ReadResult result = value_read(&spelling, given, &space, &value);
        if (result >= READ_MALFORMED) {
            error_set(&call->error, ERROR_USAGE, "%s: %s", key->name,
                      value_explain(call->pool, &spelling, given, result));
            break;
        }
        const Slice text = value_text(&value, &spelled);
        array_add(literals, sql_literal(sql, key->type, pool_take(call->pool, g_strndup(text.text, text.length))));
    }
    return literals;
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
    const GPtrArray *key = dimension ? read_key(call, visit.sql, dimension) : NULL;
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
