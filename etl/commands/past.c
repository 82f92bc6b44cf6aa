/* `query` and `diff`: the commands that read the past. */
#include "etl/commands/commands.h"
#include "etl/run/run.h"
#include "warehouse/past/travel.h"
#include "warehouse/state/touches.h"

/* A user's query on its way to the end of a run. */
typedef struct {
    const Job *job;
    const Visit *visit;
    gint64 run;
    const StoredSql *stored;
    GPtrArray *seen; /* the statements of views and functions so far */
} Journey;

static void check_run(const Visit *visit, gint64 run)
{
    const gint64 latest = visit->catalog->format ? runlog_latest(visit->sql) : 0;
    if (run > latest)
        sql_fail(visit->sql, "there is no run %" G_GINT64_FORMAT " yet; the latest is run %" G_GINT64_FORMAT, run,
                 latest);
}

/* NULL for a stage or view, and for a table that starload does not load. */
static const Table *loaded_table(const Journey *journey, const TableName *name)
{
    const Table *stored = catalog_find(journey->visit->catalog, name->name);
    const Step *step = job_step(journey->job, name->name, NULL);
    if (!job_is_home_of(journey->job, name))
        return NULL;
    return stored ? stored : step && !table_is_uncatalogued(step->table) ? step->table : NULL;
}

static void check_behind(const Journey *journey, const char *statement, const char *through);

static void check_stored(const Journey *journey, const GPtrArray *statements, const char *through)
{
    const Sql *sql = journey->visit->sql;
    FOR_EACH (const char, statement, statements) {
        if (g_ptr_array_find_with_equal_func(journey->seen, statement, g_str_equal, NULL))
            continue;
        array_add(journey->seen, statement);
        const GPtrArray *tables = sql_tables(sql->pool, statement);
        gboolean reads_today = name_index(sql_names(sql->pool, statement), "EXECUTE") >= 0;
        FOR_EACH (const TableName, name, tables)
            reads_today |= loaded_table(journey, name) != NULL;
        if (reads_today)
            sql_fail(sql, "%s would read today's rows, so --run cannot be used with it; write its SQL into the query",
                     through);
        check_behind(journey, statement, through);
    }
}

/* Fails if a view or function reads a table that has a past. `through` is the one that the user has named, if any. */
static void check_behind(const Journey *journey, const char *statement, const char *through)
{
    Pool *pool = journey->visit->sql->pool;
    const StoredSql *stored = journey->stored;
    const GPtrArray *tables = sql_tables(pool, statement), *calls = sql_calls(pool, statement);
    if (sql_runs_text(pool, statement))
        sql_fail(
            journey->visit->sql,
            "a table that is named in a text would give today's rows, so --run cannot be used; name it in the query");
    check_stored(journey, stored->of_functions(stored, calls), through ? through : "a function");
    FOR_EACH (const TableName, name, tables)
        if (!loaded_table(journey, name))
            check_stored(journey, stored->of_view(stored, name),
                         through ? through : pool_printf(pool, "the view %s", name->name));
}

/* The relation that stands for a table, or NULL. */
static const char *table_then(const Journey *journey, const TableName *name, const GPtrArray *named)
{
    const Sql *sql = journey->visit->sql;
    const Catalog *catalog = journey->visit->catalog;
    const Table *table = loaded_table(journey, name);
    if (!table || (table->id == 0 && table->columns->len == 0 && !catalog_exists(catalog, table->name)))
        return NULL;
    if (table->id > 0) {
        const Recall recall = past_recall(sql, catalog, table, journey->run);
        return past_relation(sql, catalog, &recall, named);
    }
    if (catalog_exists(catalog, table->name) || catalog_entry(catalog, table->name) ||
        (catalog->format == FORMAT_VERSION && touches_last_drop(sql, table->name) > journey->run))
        sql_fail(sql,
                 "starload keeps no past of %s, as it was dropped or never loaded; only a backup has its earlier rows",
                 table->name);
    return past_relation(sql, catalog, &(Recall){table, journey->run, NULL}, named);
}

static const char *query_then(const Journey *journey, const char *query)
{
    const Sql *sql = journey->visit->sql;
    const GPtrArray *tables = sql_tables(sql->pool, query), *named = sql_names(sql->pool, query);
    GString *moved = pool_string(sql->pool);
    const char *rest = query;
    check_run(journey->visit, journey->run);
    check_behind(journey, query, NULL);
    FOR_EACH (const TableName, name, tables) {
        const char *relation = name->is_written || !name->start ? NULL : table_then(journey, name, named);
        if (!relation)
            continue;
        g_string_append(g_string_append_len(moved, rest, name->start - rest), relation);
        if (name->lacks_alias)
            g_string_append_printf(moved, " AS %s", sql_name(sql, name->name));
        rest = name->end;
    }
    return g_string_append(moved, rest)->str;
}

void command_query(Call *call)
{
    Visit visit;
    const char *query = sql_bare(call->pool, call->arguments->pdata[0]);
    if (call->options.run == 0)
        error_set(&call->error, ERROR_USAGE, "runs count from 1; give --run the number of one");
    if (call->error || !call_visit(call, ACCESS_READ, &visit))
        return;
    if (call->options.run != NO_RUN)
        query = query_then(&(Journey){call->job, &visit, call->options.run,
                                      stored_sql_new(visit.sql, VIEWS_MATERIALIZED_TOO), pool_array(call->pool)},
                           query);
    call_print_query(call, &visit, query, FIT_NONE);
}

/* A table whose step has left the job, or is another job's, has a past too. */
static const Table *table_to_compare(Call *call, const Catalog *catalog)
{
    const char *name = call->arguments->pdata[0];
    const Table *table = catalog_find(catalog, name);
    const Step *step = table ? NULL : job_step(call->job, name, &call->error);
    if (step)
        error_set(&call->error, ERROR_FAILED,
                  step->table->kind == TABLE_STAGE
                      ? "%s is a stage, and starload keeps no past of those; name a table that reads it"
                  : step->query ? "%s is a view, which has no past of its own; name a table that it reads"
                                : "%s has not been loaded yet, so it has no changes; run it first",
                  step->name);
    return table;
}

void command_diff(Call *call)
{
    Visit visit;
    const Options *options = &call->options;
    if (options->run == 0 || (options->run != NO_RUN && options->since > options->run))
        error_set(&call->error, ERROR_USAGE, "--run must be the number of a run, and --since that of no later one");
    const Table *table =
        !call->error && call_visit(call, ACCESS_READ, &visit) ? table_to_compare(call, visit.catalog) : NULL;
    if (!table)
        return;
    check_run(&visit, MAX(options->run, options->since));
    const gint64 oldest = past_oldest(visit.sql, visit.catalog, table);
    const gint64 last = visit.catalog->format == FORMAT_VERSION ? touches_last_change(visit.sql, table) : 0;
    const gint64 until = options->run != NO_RUN ? options->run : MAX(last ? last : oldest, options->since);
    const Recall before =
        past_recall(visit.sql, visit.catalog, table, options->since != NO_RUN ? options->since : MAX(until - 1, 0));
    const Recall after = past_recall(visit.sql, visit.catalog, table, until);
    call_print_query(call, &visit, past_diff(visit.sql, visit.catalog, &before, &after), FIT_WRAPPED);
}
