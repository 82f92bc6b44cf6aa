#include "warehouse/writes/merge.h"

#include "warehouse/writes/write.h"

gboolean table_is_new(const Table *table)
{
    return table->progress.revision == table->progress.emptied && !table->adopted &&
           (table->kind != TABLE_STATE || table->is_just_made);
}

gboolean table_is_unloaded(const Table *table)
{
    return table && table->progress.is_undone && table_is_new(table);
}

gboolean table_was_loaded(const Table *table)
{
    const Progress *progress = &table->progress;
    return progress->takeover.is_done ||
           (table_is_dimension(table) ? progress->snapshot_at != NO_INSTANT || progress->has_events
                                      : !table_is_new(table));
}

GPtrArray *written_columns(Pool *pool, const Table *table)
{
    GPtrArray *columns = table_columns_in_use(pool, table);
    g_ptr_array_remove(columns, table_role(table, ROLE_RUN));
    return columns;
}

/* Images are of no use to an aggregate that has to compute all its groups anyway. */
static gboolean keeps_images(const Sql *sql, const Catalog *catalog, const Table *table)
{
    const GPtrArray *watchers = catalog_watchers(sql->pool, catalog, table);
    FOR_EACH (const Table, aggregate, watchers)
        if (revision_seen(aggregate, table) >= table->progress.untracked)
            return !table_is_new(table) && !table->adopted && table->id > 0;
    return FALSE;
}

Sql *write_scope(const Sql *outer, const Catalog *catalog, const Table *table, const GPtrArray *written)
{
    Sql *sql = sql_about(outer, table);
    sql_set_integer(sql, "run", catalog->run);
    sql_set_list(sql, "written", written);
    sql_set_identity(sql, table_identity(sql->pool, table), table->kind == TABLE_AGGREGATE);
    /* A group may be NULL, so there it takes RunId to tell whether a row is stored. */
    sql_set(sql, "absent", table->kind == TABLE_AGGREGATE ? "a.{run_id} IS NULL" : "{identity|a.@ IS NULL| AND }");
    return sql;
}

static void revise_unwatched(const Catalog *catalog, Table *table)
{
    touches_note_write(catalog, table);
    images_skip(table);
}

static void revise_watched(const Catalog *catalog, Table *table)
{
    touches_note_write(catalog, table);
    table->progress.revision++;
}

gboolean write_revise(const Sql *sql, const Catalog *catalog, Table *table)
{
    const gboolean has_images = keeps_images(sql, catalog, table);
    (has_images ? revise_watched : revise_unwatched)(catalog, table);
    return has_images;
}

void write_raise_key(Table *table, gint64 inserted)
{
    if (table->kind == TABLE_TYPE1 || table->kind == TABLE_TYPE2)
        table->progress.high_key += inserted;
}

static gboolean has_column(const GPtrArray *columns, const Column *column)
{
    return g_ptr_array_find((GPtrArray *)columns, column, NULL);
}

/* Makes {added}: the rows of {query} as the table will have them. */
static gint64 find_added(Sql *sql, const Table *table, const GPtrArray *columns)
{
    sql_set_list(sql, "whole", NULL);
    FOR_EACH (const Column, column, table->columns)
        sql_add(sql, "whole", column,
                has_column(columns, column) ? "@"
                : column->role == ROLE_RUN  ? "{run}"
                                            : "{null}");
    return sql_make(sql, "added", "WITH q ({written}) AS (\n{query})\nSELECT {whole|# AS @} FROM q");
}

gint64 rows_insert(const Sql *outer, const Catalog *catalog, Table *table, const GPtrArray *columns, const char *query)
{
    Sql *sql = write_scope(outer, catalog, table, columns);
    sql_set_verbatim(sql, "query", query);
    if (keeps_images(sql, catalog, table)) {
        if (find_added(sql, table, columns) == 0)
            return 0;
        sql_set(sql, "query", "SELECT {written} FROM {added}");
    }
    past_before_insert(sql, catalog, table, columns, sql_text(sql, "{query}"));
    const gboolean fills_it = table->is_just_made && table_is_new(table) && table->kind != TABLE_STATE;
    if (fills_it)
        sql_suspend_keys(sql, table);
    /* A trial may leave the write out, and still reports it. */
    const gint64 count =
        sql_admit(sql, table, WRITE_ROWS)
            ? sql_run(sql,
                      "INSERT INTO {table} ({written}{run_id|, @|})\nSELECT q.*{run_id|, {run}|} FROM (\n{query}) q")
            : sql_integer(sql, "SELECT count(*) FROM (\n{query}) q");
    if (fills_it)
        sql_resume_keys(sql, table);
    if (count >= MANY_ROWS && table_is_new(table) && table_role(table, ROLE_KEY))
        sql_analyze(sql, table);
    if (count > 0 && write_revise(sql, catalog, table))
        images_keep(sql, catalog, table, IMAGE_AFTER, sql_text(sql, "{added} a"));
    if (has_column(columns, table_role(table, ROLE_KEY)))
        write_raise_key(table, count);
    return count;
}

void rows_append(const Sql *sql, const Catalog *catalog, const Table *table, Spool *rows)
{
    if (spool_count(rows) > 0)
        touches_note_write(catalog, table);
    sql_land_spool(sql, table, rows);
}

gint64 rows_update(const Sql *outer, const Catalog *catalog, Table *table, const char *assignments,
                   const char *condition)
{
    Sql *sql = write_scope(outer, catalog, table, NULL);
    const char *const update = "UPDATE {table} SET {assignments}{run_id|, @ = {run}|}\nWHERE {condition}";
    sql_set_verbatim(sql, "assignments", assignments);
    sql_set_verbatim(sql, "condition", condition);
    past_keep(sql, catalog, table, sql_text(sql, "(SELECT * FROM {table} WHERE {condition}) a"));
    if (!keeps_images(sql, catalog, table)) {
        const gint64 count = sql_write(sql, table, update);
        if (count > 0)
            revise_unwatched(catalog, table);
        return count;
    }
    const gint64 count = sql_make(sql, "updated", "SELECT {identity} FROM {table} WHERE {condition}");
    if (count == 0)
        return 0;
    write_revise(sql, catalog, table);
    images_keep(sql, catalog, table, IMAGE_BEFORE, sql_text(sql, "{updated} b {join} {table} a ON {match}"));
    sql_write(sql, table, update);
    images_keep(sql, catalog, table, IMAGE_AFTER, sql_text(sql, "{updated} b {join} {table} a ON {match}"));
    return count;
}

gint64 rows_delete(const Sql *outer, const Catalog *catalog, Table *table, const char *condition)
{
    Sql *sql = sql_about(outer, table);
    sql_set_verbatim(sql, "where", condition ? pool_printf(sql->pool, " WHERE %s", condition) : "");
    const gint64 count = table_is_new(table) ? 0 : sql_integer(sql, "SELECT count(*) FROM {table}{where}");
    if (count == 0)
        return 0;
    past_keep(sql, catalog, table, sql_text(sql, "(SELECT * FROM {table}{where}) a"));
    sql_write(sql, table, "DELETE FROM {table}{where}");
    revise_unwatched(catalog, table);
    return count;
}

SieveKind sieve_kind(const Sql *sql)
{
    const SieveCalls *calls = sql->warehouse->backend->sieve;
    return !calls ? SIEVE_NONE : calls == &DIGEST_SIEVE ? SIEVE_OF_DIGESTS : SIEVE_IN_PROCESS;
}

/* Only RunId can tell afterwards which rows the sieve has inserted. */
Sieve *rows_sift(const Sql *sql, const Catalog *catalog, SievePlan plan)
{
    const Table *table = plan.table;
    plan.literals[ROLE_RUN] = pool_printf(sql->pool, "%" G_GINT64_FORMAT, catalog->run);
    plan.inserts = plan.inserts && !plan.successors && table_role(table, ROLE_RUN) && sql_admit(sql, table, WRITE_ROWS);
    if (plan.inserts && keeps_images(sql, catalog, table))
        plan.images = side_provide(sql, catalog, table, SIDE_IMAGES);
    return sql->warehouse->backend->sieve->open(sql, &plan);
}

Sifted rows_sifted(const Catalog *catalog, Sieve *sieve)
{
    const Sifted sifted = sieve->calls->finish(sieve);
    Table *table = sieve->plan.table;
    table->progress.latest_fact = MAX(table->progress.latest_fact, sifted.latest);
    write_raise_key(table, sifted.inserted);
    if (sifted.inserted > 0)
        (sifted.has_images ? revise_watched : revise_unwatched)(catalog, table);
    if (sifted.inserted > 0 && sieve->plan.events.log)
        revise_unwatched(catalog, sieve->plan.events.log);
    return sifted;
}
