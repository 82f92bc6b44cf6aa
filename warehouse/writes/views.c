#include "warehouse/writes/views.h"

#include "warehouse/sql/writing.h"

#include <string.h>

/* A view that is about to be written. */
typedef struct {
    const View *view;
    const GPtrArray *attachments; /* the statements that put back what users have on it */
    gboolean is_dropped;
} Lifted;

struct Lift {
    const Sql *sql;
    const Catalog *catalog;
    Table *table;
    GPtrArray *views; /* of Lifted */
};

static Sql *view_scope(const Sql *outer, const char *name)
{
    Sql *sql = sql_about(outer, table_new(outer->pool, name, TABLE_VIEW));
    sql_set_string(sql, "relation", sql_text(sql, "{table}"));
    return sql;
}

static const char *shape_of(const Sql *sql, const char *query)
{
    return text_join(sql->pool, heading_names(sql->pool, sql_headings(sql, query)), "\n");
}

static const char *stored_shape(const Sql *sql, const char *name)
{
    return shape_of(sql, sql_text(view_scope(sql, name), "SELECT * FROM {table}"));
}

const char *view_obstacle(const Sql *sql, const char *name)
{
    const Sql *attempt = sql_try(sql);
    stored_shape(attempt, name);
    return sql_end_try(attempt);
}

/* The name is bare, as a SQLite file with a view that says `main.` cannot be attached to another. */
const char *view_of_last_versions(const Sql *outer, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "bare", sql_name(sql, dimension->name));
    return sql_text(sql,
                    "SELECT {columns|d.@ AS @} FROM {bare} d\n"
                    "WHERE NOT EXISTS (SELECT 1 FROM {bare} n WHERE {keys|n.@ = d.@| AND } AND n.{start} > d.{start})");
}

static Lifted *lifted_new(const Sql *outer, const View *view)
{
    const Sql *sql = view_scope(outer, view->name);
    Lifted *lifted = POOL_NEW(sql->pool, Lifted, 1);
    *lifted = (Lifted){
        view, sql_has(sql, "view_attachments") ? sql_values(sql, "{view_attachments}") : pool_array(sql->pool), FALSE};
    return lifted;
}

/* A grant on a column that has gone goes with it. */
static void run_each(const Sql *outer, const GPtrArray *statements)
{
    FOR_EACH (const char, statement, statements) {
        Sql *sql = sql_try(outer);
        sql_set_verbatim(sql, "statement", statement);
        sql_run(sql, "{statement}");
        const char *failure = sql_end_try(sql);
        if (failure && !(g_str_has_prefix(statement, "GRANT") && strchr(statement, '(')))
            sql_fail(outer, "%s", failure);
    }
}

static gboolean try_replacing(const Sql *sql)
{
    const Sql *attempt = sql_try(sql);
    sql_run(attempt, "{replace_view}");
    return sql_end_try(attempt) == NULL;
}

/* Where it can be replaced in place, users' own views of it stay too. */
static void write_view(const Sql *outer, const Lifted *lifted, const char *query)
{
    Table *table = table_new(outer->pool, lifted->view->name, TABLE_VIEW);
    Sql *sql = view_scope(outer, table->name);
    sql_set_verbatim(sql, "query", query);
    if (!sql_admit(sql, table, WRITE_CREATE))
        return;
    if (!warehouse_dialect(sql->warehouse)->has_transactions) {
        sql_run(sql, "{replace_view}");
    } else if (!sql_has(sql, "replace_view") || !try_replacing(sql)) {
        sql_run(sql, "DROP VIEW IF EXISTS {table}");
        sql_run(sql, "CREATE VIEW {table} AS\n{query}");
    }
    stored_shape(sql, table->name);
    if (lifted->attachments->len > 0)
        run_each(sql, sql_values(sql, "{view_revocations}"));
    run_each(sql, lifted->attachments);
    table->description = lifted->view->description;
    sql_comment(sql, table, NULL);
}

/* A view with a user's own above it stays, and is in the way only if it reads the very column. */
static Lift *lift_above(const Sql *sql, const Catalog *catalog, const char *name, GPtrArray *out_of_the_way)
{
    Lift *lift = POOL_NEW(sql->pool, Lift, 1);
    const GPtrArray *above = views_above(sql, catalog, name);
    const gboolean is_trial = warehouse_access(sql->warehouse) == ACCESS_TRIAL;
    *lift = (Lift){sql, catalog, NULL, pool_array(sql->pool)};
    for (guint i = above->len; i-- > 0;) {
        Lifted *lifted = lifted_new(sql, above->pdata[i]);
        if (!is_trial)
            g_ptr_array_insert(lift->views, 0, lifted);
        if (!is_trial && sql_has(sql, "dependents")) {
            const Sql *attempt = sql_try(sql);
            sql_run(view_scope(attempt, lifted->view->name), "DROP VIEW {table}");
            lifted->is_dropped = sql_end_try(attempt) == NULL;
        }
        if (is_trial || lifted->is_dropped)
            array_add(out_of_the_way, lifted->view->name);
    }
    return lift;
}

const Lift *views_lift(const Sql *sql, const Catalog *catalog, Table *table)
{
    GPtrArray *names = pool_array(sql->pool);
    Lift *lift = lift_above(sql, catalog, table->name, names);
    table->lifted = names;
    lift->table = table;
    return lift;
}

/* The job's query comes second, as it may already name what a later step is to add. */
static void put_back(const Lift *lift, const Lifted *lifted)
{
    const Sql *sql = lift->sql, *attempt = sql_try(sql);
    const View *view = lifted->view, *edited = view_named(lift->catalog->job_views, view->name);
    const gboolean is_current = lift->table && view->table_id == lift->table->id;
    write_view(attempt, lifted, is_current ? view_of_last_versions(sql, lift->table) : view->query);
    const char *failure = sql_end_try(attempt);
    if (failure && edited) {
        write_view(attempt = sql_try(sql), lifted, edited->query);
        failure = sql_end_try(attempt);
        views_note(sql, lift->catalog, &(View){view->name, edited->query, view->description, 0});
    }
    if (failure)
        sql_fail(sql,
                 "the view %s would no longer work: %s\nEdit its SQL to match, or remove it with `starload drop JOB %s "
                 "--force`.",
                 view->name, failure, view->name);
}

void views_put_back(const Lift *lift)
{
    FOR_EACH (const Lifted, lifted, lift->views)
        if (lifted->is_dropped || view_obstacle(lift->sql, lifted->view->name))
            put_back(lift, lifted);
    if (lift->table)
        lift->table->lifted = NULL;
}

/* A `*` may stand for other columns by now, and the view may no longer work at all. */
static gboolean has_shape(const Sql *sql, const char *name, const char *shape)
{
    const Sql *attempt = sql_try(sql);
    const char *stored = stored_shape(attempt, name);
    return sql_end_try(attempt) == NULL && g_str_equal(stored, shape);
}

static gboolean is_up_to_date(const Sql *sql, const View *stored, const View *view, const char *shape)
{
    return g_str_equal(stored->query, text_to_store(sql->pool, view->query)) &&
           g_strcmp0(stored->description, view->description) == 0 && stored->table_id == view->table_id &&
           view_is_as_written(sql, stored) && has_shape(sql, view->name, shape);
}

/* Later steps find a temporary view first. Without the right to make one, they read the published view. */
static void rehearse(const Sql *outer, const View *view, const char *query)
{
    Sql *sql = sql_try(outer);
    sql_set_verbatim(sql, "name", sql_name(sql, view->name));
    sql_set_verbatim(sql, "query", query);
    sql_run(sql, "CREATE TEMPORARY VIEW {name} AS\n{query}");
    sql_end_try(sql);
}

void view_keep(const Sql *sql, const Catalog *catalog, const View *view)
{
    const gboolean is_trial = warehouse_access(sql->warehouse) == ACCESS_TRIAL,
                   exists = catalog_exists(catalog, view->name);
    const View *stored = views_find(sql, catalog, view->name);
    if (catalog_find(catalog, view->name))
        sql_fail(sql, "%s is a loaded table; `starload drop` it, or give the view another name", view->name);
    else if (exists && !stored)
        sql_fail(
            sql,
            "a view or table named %s exists, and starload did not create it; drop it, or give this view another name",
            view->name);
    if (is_trial && !warehouse_dialect(sql->warehouse)->has_transactions)
        return;
    const char *query = warehouse_redirect(sql->warehouse, sql->pool, view->query, sql->error),
               *shape = shape_of(sql, query);
    if (!exists)
        array_add(catalog->existing, view->name);
    if (is_trial)
        rehearse(sql, view, query);
    if (is_trial || !sql_ok(sql) || (stored && exists && is_up_to_date(sql, stored, view, shape)))
        return;
    const Lift *lift = stored ? lift_above(sql, catalog, view->name, pool_array(sql->pool)) : NULL;
    write_view(sql, lifted_new(sql, view), query);
    views_note(sql, catalog, view);
    if (lift)
        views_put_back(lift);
}

void view_keep_current(const Sql *sql, const Catalog *catalog, const Table *dimension, const char *name)
{
    const GPtrArray *views = views_list(sql, catalog);
    if (name)
        view_keep(sql, catalog, &(View){name, view_of_last_versions(sql, dimension), NULL, dimension->id});
    FOR_EACH (const View, view, views)
        if (view->table_id == dimension->id && !name_equal(view->name, name))
            view_drop(sql, catalog, view->name);
}

void view_drop(const Sql *outer, const Catalog *catalog, const char *name)
{
    Sql *sql = view_scope(outer, name);
    const View *stored = views_find(sql, catalog, name);
    if (!stored || warehouse_access(sql->warehouse) == ACCESS_TRIAL)
        return;
    const Lift *lift = lift_above(sql, catalog, name, pool_array(sql->pool));
    if (sql_admit(sql, table_new(sql->pool, name, TABLE_VIEW), WRITE_DROP))
        sql_run(sql, "DROP VIEW IF EXISTS {table}");
    catalog_forget_existence(catalog, name);
    views_forget(sql, catalog, stored);
    views_put_back(lift);
}
