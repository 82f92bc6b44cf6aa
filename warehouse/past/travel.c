#include "warehouse/past/travel.h"

#include "warehouse/state/runlog.h"
#include "warehouse/state/touches.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/past.h"

/* Which rows are wanted, and where they may be. */
typedef struct {
    const Table *part;
    const GPtrArray *columns;
    gint64 run;
    const Stretch *stretch; /* NULL for all rows */
    gboolean is_former;     /* of an earlier shape, so that no live row is among them */
} Selection;

gint64 past_oldest(const Sql *sql, const Catalog *catalog, const Table *table)
{
    return catalog->format < FORMAT_VERSION ? runlog_latest(sql) : table->past.oldest;
}

static const char *why_not_kept(Pool *pool, const Table *table)
{
    if (table->past.erased_run && table->past.erased_run == table->past.oldest)
        return "an erasure has cleared its past";
    if (table->past.start != PAST_EXPIRED)
        return table->past.start == PAST_MIGRATED ? "a migration has ended its past" : "it was copied without its past";
    return pool_printf(pool, "it has keep=\"%s\", and a larger one holds only for the runs to come",
                       keep_text(pool, table_keep(table)));
}

Recall past_recall(const Sql *sql, const Catalog *catalog, const Table *table, gint64 run)
{
    const gint64 oldest = past_oldest(sql, catalog, table);
    if (table->adopted)
        sql_fail(sql, "%s is adopted, and starload keeps no past of such a table; only a backup has its earlier rows",
                 table->name);
    if (run < oldest)
        sql_fail(sql,
                 "%s can be seen as of run %" G_GINT64_FORMAT
                 " at the earliest, and its changes are kept from run %" G_GINT64_FORMAT " on; %s",
                 table->name, oldest, oldest + 1, why_not_kept(sql->pool, table));
    return (Recall){table, run, touches_definition(sql, catalog, table, run)};
}

gboolean recall_is_empty(const Recall *recall)
{
    return !recall->then || table_is_new(recall->then);
}

gboolean recall_is_reshaped(const Recall *recall)
{
    return recall->then && recall->then->past.shape != recall->table->past.shape;
}

static void select_by_run_id(Sql *sql, const Selection *selection)
{
    sql_set(sql, "began", "coalesce(a.{run_id}, 0)");
    sql_set(sql, "has_begun", selection->stretch ? " AND {began} > {since}" : "");
    sql_set(sql, "has_changed", selection->stretch ? " AND ({began} > {since} OR a.starload_ended <= {until})" : "");
    sql_set(sql, "from_live", "{table} a WHERE {is_own} AND {began} <= {run}{has_begun}");
    sql_set(sql, "from_past", "{past} a WHERE {is_own} AND {began} <= {run} AND a.starload_ended > {run}{has_changed}");
}

/* What the first later write has kept of an identity is what it was. */
static void select_by_identity(Sql *sql, const Selection *selection, gboolean has_past)
{
    sql_set(
        sql, "later",
        selection->stretch
            ? "(SELECT {identity}, min(CASE WHEN starload_ended > {run} THEN starload_revision END) AS starload_next\n"
              "  FROM {past} WHERE starload_ended > {since} GROUP BY {identity} HAVING min(starload_ended) <= {until})"
            : "(SELECT {identity}, min(starload_revision) AS starload_next\n"
              "  FROM {past} WHERE starload_ended > {run} GROUP BY {identity})");
    sql_set(sql, "from_live",
            !has_past            ? (selection->stretch ? "{table} a WHERE 1 = 0" : "{table} a")
            : selection->stretch ? "{later} b JOIN {live} a ON {match} WHERE b.starload_next IS NULL"
                                 : "{live} a LEFT JOIN {later} b ON {match} WHERE b.starload_next IS NULL");
    sql_set(
        sql, "from_past",
        "{past} a JOIN {later} b ON {match} AND a.starload_revision = b.starload_next WHERE a.starload_absent IS NULL");
}

static const char *no_rows(const Sql *outer, const GPtrArray *columns)
{
    Sql *sql = sql_scope(outer);
    sql_set_list(sql, "selected", columns);
    return sql_text(sql, "SELECT {selected|CAST(NULL AS {type}) AS @} WHERE 1 = 0");
}

static const char *select_rows(const Sql *outer, const Catalog *catalog, const Selection *selection)
{
    Sql *sql = past_scope(outer, selection->part);
    const gboolean has_past = past_exists(sql->pool, catalog, selection->part);
    GPtrArray *queries = pool_array(sql->pool);
    sql_set_list(sql, "selected", selection->columns);
    sql_set_integer(sql, "run", selection->run);
    sql_set_integer(sql, "since", selection->stretch ? selection->stretch->since : 0);
    sql_set_integer(sql, "until", selection->stretch ? selection->stretch->until : 0);
    if (table_role(selection->part, ROLE_RUN))
        select_by_run_id(sql, selection);
    else
        select_by_identity(sql, selection, has_past);
    /* What a row was at the start of a stretch in which it changed is in the past. */
    if (!selection->is_former && !(selection->stretch && selection->run == selection->stretch->since))
        array_add(queries, sql_text(sql, "SELECT {selected|a.@} FROM {from_live}"));
    if (has_past && selection->run < THE_PRESENT)
        array_add(queries, sql_text(sql, "SELECT {selected|a.@} FROM {from_past}"));
    return queries->len ? text_join(sql->pool, queries, "\nUNION ALL ") : no_rows(sql, selection->columns);
}

static const char *recalled_rows(const Sql *sql, const Catalog *catalog, const Recall *recall, const GPtrArray *columns,
                                 const Stretch *stretch)
{
    const gboolean is_former = recall_is_reshaped(recall);
    return recall_is_empty(recall) ? no_rows(sql, columns)
                                   : select_rows(sql, catalog,
                                                 &(Selection){is_former ? recall->then : recall->table, columns,
                                                              recall->run, stretch, is_former});
}

const char *past_relation(const Sql *sql, const Catalog *catalog, const Recall *recall, const GPtrArray *named)
{
    GPtrArray *columns = pool_array(sql->pool);
    FOR_EACH (const Column, column, (recall_is_reshaped(recall) ? recall->then : recall->table)->columns)
        if (!recall->then || table_find(recall->then, column->name) || name_index(named, column->name) >= 0)
            array_add(columns, column);
    return pool_printf(sql->pool, "(%s)", recalled_rows(sql, catalog, recall, columns, NULL));
}

const char *past_changed_rows(const Sql *sql, const Catalog *catalog, const Table *part, Stretch stretch, gint64 run)
{
    return select_rows(sql, catalog, &(Selection){part, part->columns, run, &stretch, FALSE});
}

const char *past_changed_at(const Sql *sql, const Catalog *catalog, const Recall *end, const Recall *other_end)
{
    const Stretch stretch = {MIN(end->run, other_end->run), MAX(end->run, other_end->run)};
    const gboolean is_all_new =
        recall_is_empty(other_end) || (end->then && end->then->past.shape != other_end->then->past.shape);
    return recalled_rows(sql, catalog, end, (recall_is_reshaped(end) ? end->then : end->table)->columns,
                         is_all_new ? NULL : &stretch);
}
