/* Shows the job the warehouse's views and functions, since its SQL may read steps through them. */
#include "etl/run/run.h"

typedef struct {
    StoredSql base;
    const Sql *sql;
    ViewChoice views;
} Shown;

static GPtrArray *of_view(const StoredSql *stored, const TableName *name)
{
    Sql *sql = sql_scope(((const Shown *)stored)->sql);
    sql_set_string(sql, "name", name->name);
    sql_set_string(sql, "schema_name", name->schema ? name->schema : warehouse_schema(sql->warehouse));
    sql_set(sql, "is_bare", name->schema ? "{false}" : "{true}");
    sql_set(sql, "is_materialized_too",
            ((const Shown *)stored)->views == VIEWS_MATERIALIZED_TOO ? "{true}" : "{false}");
    return sql_values(sql, "{view_statement}");
}

static GPtrArray *of_functions(const StoredSql *stored, const GPtrArray *names)
{
    Sql *sql = sql_scope(((const Shown *)stored)->sql);
    GPtrArray *literals = pool_array(sql->pool);
    FOR_EACH (const char, name, names)
        array_add(literals, pool_printf(sql->pool, "lower(%s)", sql_literal(sql, TYPE(TYPE_TEXT), name)));
    sql_set_verbatim(sql, "names", text_join(sql->pool, literals, ", "));
    return names->len > 0 && sql_has(sql, "function_bodies") ? sql_values(sql, "{function_bodies}")
                                                             : pool_array(sql->pool);
}

const StoredSql *stored_sql_new(const Sql *sql, ViewChoice views)
{
    Shown *shown = POOL_NEW(sql->pool, Shown, 1);
    *shown = (Shown){{of_view, of_functions}, sql, views};
    return &shown->base;
}

gboolean run_follow_stored_sql(Run *run)
{
    Call *call = run->call;
    g_autoptr(Pool) pool = pool_new();
    job_follow_stored_sql(call->job, stored_sql_new(sql_new(pool, run->warehouse, &call->error), VIEWS_PLAIN));
    return !call->error;
}
