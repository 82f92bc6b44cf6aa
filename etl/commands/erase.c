/* `erase`. */
#include "etl/commands/commands.h"
#include "etl/commands/keys.h"
#include "etl/run/run.h"
#include "warehouse/past/erasure.h"
#include "warehouse/state/touches.h"
#include "warehouse/writes/retention.h"

enum { KEYS_CITED = 5 };

typedef struct {
    Work work;
    Run *run;
    Table *dimension;
    GPtrArray *columns, *members;
    GPtrArray *stale; /* the names of other jobs' aggregates that have read it */
} Erasing;

/* A mark counts as soon as the job has it, and stays with a column that has left the job. */
static GPtrArray *personal_columns(Pool *pool, const Table *stored, const Table *described)
{
    GPtrArray *all = pool_array(pool), *marked = pool_array(pool);
    FOR_EACH (const Column, column, stored->columns) {
        const Column *now = table_find(described, column->name);
        if (column->role != ROLE_VALUE || column->dimension)
            continue;
        array_add(all, column);
        if (now ? now->is_personal : column->is_personal)
            array_add(marked, column);
    }
    FOR_EACH (const Column, column, described->columns)
        if (column->is_personal)
            return marked;
    return marked->len > 0 ? marked : all;
}

/* Makes {members}: the keys as they are stored. One that is not there is probably mistyped, and so not erased. */
static void find_members(const Erasing *erasing, Sql *sql, const Catalog *catalog)
{
    const GPtrArray *keys = table_columns(sql->pool, erasing->dimension, ROLE_KEY);
    Spool *spool = spool_new(sql->pool, keys->len);
    Value *row = POOL_NEW(sql->pool, Value, keys->len);
    ValueSpace *spaces = POOL_NEW(sql->pool, ValueSpace, keys->len);
    FOR_EACH (const GPtrArray, member, erasing->members) {
        for (guint i = 0; i < keys->len; i++)
            value_read(&(Spelling){.type = ((const Column *)keys->pdata[i])->type}, slice_of(member->pdata[i]),
                       &spaces[i], &row[i]);
        if (sql_ok(sql))
            spool_add(spool, row, sql->error);
    }
    sql_make_from_spool(sql, "given", keys, spool);
    sql_set_verbatim(sql, "known", erasure_known_keys(sql, catalog, erasing->dimension));
    sql_set_list(sql, "folded", NULL);
    FOR_EACH (const Column, key, keys)
        sql_add(sql, "folded", key,
                key->type.kind == TYPE_TEXT ? "CAST(CASE WHEN {is_uuid} THEN lower(@) ELSE @ END AS {text})" : "@");
    sql_make(sql, "sought", "SELECT DISTINCT {folded|# AS starload_{n}} FROM {given}");
    sql_make(sql, "members",
             "SELECT DISTINCT k.* FROM (SELECT {keys}, {folded|# AS starload_{n}} FROM {known} k) k\n"
             "JOIN {sought} s ON {keys|s.starload_{n} = k.starload_{n}| AND }");
    const GPtrArray *absent = sql_rows(sql, "SELECT {keys|s.starload_{n}} FROM {sought} s\n"
                                            "LEFT JOIN {members} m ON {keys|m.starload_{n} = s.starload_{n}| AND }\n"
                                            "WHERE m.starload_1 IS NULL ORDER BY 1");
    GPtrArray *cited = pool_array(sql->pool);
    for (guint i = 0; i < MIN(absent->len, KEYS_CITED); i++) {
        GPtrArray *parts = pool_array(sql->pool);
        for (guint part = 0; part < keys->len; part++)
            array_add(parts, ((SqlRow *)absent->pdata[i])[part]);
        array_add(cited, text_cite(sql->pool, slice_of(text_join(sql->pool, parts, ", "))));
    }
    if (absent->len > 0)
        sql_fail(sql, "%s has no member %s%s, so nothing was erased; correct the key or leave it out",
                 erasing->dimension->name, text_join(sql->pool, cited, ", "),
                 absent->len > KEYS_CITED ? pool_printf(sql->pool, " and %u more", absent->len - KEYS_CITED) : "");
}

static void clear_staging(const Erasing *erasing, const Sql *sql)
{
    runlog_clear_quotes(sql, erasing->dimension->name);
    scratch_drop(sql, table_new(sql->pool, erasing->dimension->name, TABLE_LANDING));
    FOR_EACH (const Step, step, erasing->run->call->job->steps) {
        /* A check may quote the rows of any table. */
        if (step->checks->len > 0)
            runlog_clear_messages(sql, step->name);
        if (step->table->kind != TABLE_STAGE)
            continue;
        runlog_clear_quotes(sql, step->name);
        scratch_drop(sql, step->table);
    }
}

/* One that has been edited since may have the values in its past alone. */
static void refresh_aggregates(Erasing *erasing, const Catalog *catalog)
{
    const Sql *sql = erasing->work.sql;
    FOR_EACH (Table, aggregate, catalog->tables) {
        Counts counts = {0};
        const gboolean reads_it = revision_seen(aggregate, erasing->dimension) != NOT_READ;
        if (aggregate->kind == TABLE_AGGREGATE && (reads_it || touches_has_read(sql, aggregate, erasing->dimension)))
            past_clear_erased(sql, catalog, aggregate, reads_it);
        if (!reads_it || !catalog_exists(catalog, aggregate->name))
            continue;
        if (run_refresh(erasing->run, &erasing->work, aggregate, &counts))
            run_report_table(erasing->run, &erasing->work, aggregate, counts);
        else
            array_add(erasing->stale, pool_copy(erasing->run->call->pool, aggregate->name));
    }
}

static void perform(Work *work, Catalog *catalog)
{
    Erasing *erasing = (Erasing *)work;
    Sql *sql = sql_about(work->sql, erasing->dimension);
    find_members(erasing, sql, catalog);
    const gint64 updated =
        erasure_apply(sql, catalog, &(Erasure){erasing->dimension, erasing->columns, sql_text(sql, "{members}")});
    run_report_table(erasing->run, work, erasing->dimension,
                     (Counts){.read = erasing->members->len, .updated = updated});
    refresh_aggregates(erasing, catalog);
    clear_staging(erasing, sql);
}

/* They hold the same values, only older. */
static GPtrArray *with_previous(Pool *pool, const Table *dimension, GPtrArray *columns)
{
    const GPtrArray *names = column_names(pool, columns);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_PREVIOUS && name_index(names, column->behind) >= 0)
            array_add(columns, column);
    return columns;
}

static void prepare(Erasing *erasing, const Step *step)
{
    Call *call = erasing->run->call;
    Table *dimension = erasing->dimension = call_dimension(call, erasing->run->catalog);
    if (!dimension)
        return;
    erasing->columns = with_previous(call->pool, dimension, personal_columns(call->pool, dimension, step->table));
    erasing->members =
        call->options.keys ? keys_of_file(call, dimension, call->options.keys) : keys_of_arguments(call, dimension);
    if (!call->error && erasing->columns->len == 0)
        error_set(&call->error, ERROR_FAILED,
                  "%s has no personal column that is loaded, and business keys stay; check the job, or run it first",
                  dimension->name);
}

/* A deleted value stays in a file until it is written over. */
static void purge(const Run *run)
{
    Call *call = run->call;
    if (call->error || (run->warehouse && warehouse_purge(run->warehouse, &call->error)))
        return;
    if (!call->error)
        error_set(&call->error, ERROR_FAILED, "the warehouse was lost");
    g_prefix_error(&call->error,
                   "the values are erased, but may be left in unused parts of the files; run the same command again: ");
}

static void tell_limits(const Erasing *erasing, const char *columns)
{
    const Call *call = erasing->run->call;
    if (erasing->stale->len > 0)
        console_warn("%s of another job may still show the values; run that job",
                     text_join(call->pool, erasing->stale, ", "));
    const char *limits = pool_printf(call->pool,
                                     "Erased %s. This does not reach other tables that hold the same values, the "
                                     "sources, backups, or a server's dead "
                                     "rows and old snapshots.",
                                     columns);
    if (call->options.json)
        console_note("%s", limits);
    else if (!call->options.quiet)
        console_print("%s", limits);
}

void command_erase(Call *call)
{
    Run run;
    Erasing erasing = {.work = {.perform = perform}, .run = &run, .stale = pool_array(call->pool)};
    const Step *step = call->error ? NULL : call_dimension_step(call);
    if (step && step->table->kind == TABLE_CALENDAR)
        error_set(&call->error, ERROR_USAGE, "%s is a calendar, which has nothing personal; name another dimension",
                  step->name);
    if (!call->error && (call->options.keys != NULL) == (call->arguments->len > 1))
        error_set(&call->error, ERROR_USAGE, "give either the member's key or --keys FILE");
    if (!call->error && !call->options.force)
        error_set(&call->error, ERROR_USAGE,
                  "this clears the personal columns for good, and cannot be undone; add --force to go ahead");
    if (run_open_loaded(&run, call) && step)
        prepare(&erasing, step);
    const char *columns = call->error ? NULL : text_join(call->pool, column_names(call->pool, erasing.columns), ", ");
    run_alone(&run, RUN_ERASE, "erase", &erasing.work);
    purge(&run);
    run_end(&run);
    if (!call->error)
        tell_limits(&erasing, columns);
}
