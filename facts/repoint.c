/* Moves loaded facts to the right versions, from what the warehouse holds alone. */
#include "dims/members/lookups.h"
#include "dims/type2/type2.h"
#include "facts/facts.h"
#include "warehouse/writes/merge.h"

static gboolean picks_version(const Column *column, const Table *dimension)
{
    return column->at && column_looks_up(column, dimension);
}

const char *facts_pointing_at(const Sql *outer, const Catalog *catalog, const Table *fact, const Moved *moved)
{
    Sql *sql = sql_about(outer, fact), *member = sql_about(outer, moved->dimension);
    const GPtrArray *keys = table_columns(sql->pool, moved->dimension, ROLE_KEY);
    sql_set_verbatim(member, "moved", moved->rows);
    sql_set_instant(member, "since", moved->since);
    const char *moved_keys = sql_text(member, "SELECT m.{surrogate} FROM {moved} m");
    sql_set_list(sql, "parts", NULL);
    sql_set_list(sql, "joins", NULL);
    sql_set_list(sql, "tests", NULL);
    for (guint position = 0, roles = 0; position < fact->columns->len; position++) {
        const Column *column = fact->columns->pdata[position];
        if (!picks_version(column, moved->dimension))
            continue;
        const Column *at = table_find(fact, column->at);
        const GPtrArray *parts = input_columns(sql->pool, catalog, fact, column);
        sql_set_verbatim(member, "alias", pool_printf(sql->pool, "m%u", position + 1));
        sql_set_verbatim(member, "time", sql_as_timestamp(sql, sql_text_for(sql, "f.@", at, NULL), at->type));
        const gboolean is_joined = ++roles <= MOST_JOINS;
        sql_set_verbatim(member, "held", sql_text_for(sql, "f.@", column, NULL));
        sql_set(member, "row", "FROM {table} m WHERE m.{surrogate} = {held}");
        for (guint i = 0; i < parts->len; i++)
            sql_add_verbatim(
                sql, "parts", parts->pdata[i],
                sql_text_for(
                    member,
                    is_joined ? "{alias}.@"
                              : "CASE WHEN {held} IN (SELECT m.{surrogate} FROM {moved} m) THEN (SELECT m.@ {row}) END",
                    keys->pdata[i], NULL));
        if (is_joined)
            sql_add_verbatim(sql, "joins", column,
                             sql_text(member, "\nLEFT JOIN {moved} {alias} ON {alias}.{surrogate} = {held}"));
        sql_set_verbatim(member, "has_moved", sql_points_into(sql, sql_text(member, "{held}"), moved_keys));
        sql_add_verbatim(
            sql, "tests", column,
            sql_text(member, moved->since == NO_INSTANT ? "{has_moved}" : "({has_moved} AND {time} >= {since})"));
    }
    return sql_text(sql,
                    "SELECT {keys|f.@}{values|, f.@|}, {parts|# AS @}\nFROM {table} f{joins|#|}\nWHERE {tests|#| OR }");
}

const char *facts_as_they_should_be(const Sql *outer, const Catalog *catalog, const Table *fact, const Moved *moved,
                                    const char *rows)
{
    Sql *sql = sql_about(outer, fact);
    GPtrArray *joins = pool_array(sql->pool);
    const GPtrArray *values = table_columns(sql->pool, fact, ROLE_VALUE);
    sql_set_list(sql, "right", NULL);
    sql_set_list(sql, "lookups", NULL);
    FOR_EACH (const Column, column, values) {
        if (!picks_version(column, moved->dimension)) {
            sql_add(sql, "right", column, "s.@");
            continue;
        }
        const GPtrArray *parts = input_columns(sql->pool, catalog, fact, column);
        sql_set_list(sql, "parts", parts);
        sql_set_verbatim(sql, "found",
                         lookup_expression(sql, catalog, &(Lookup){fact, column, rows, moved->leaving, FALSE}, joins));
        sql_add(sql, "right", column, "CASE WHEN {parts|s.@ IS NULL| AND } THEN s.@ ELSE {found} END");
        sql_add(sql, "lookups", column, "@");
    }
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    return sql_text(sql, "(SELECT s.*, ({lookups|s.@ {differs} s.starload_was_{n}| OR }) AS starload_moves FROM (\n"
                         "SELECT {keys|s.@}{right|, # AS @|}, {lookups|s.@ AS starload_was_{n}}\n"
                         "FROM {rows} s{joins}{fence}) s)");
}

/* One step may move a row more than once: by each of two roles, or for each of its dated snapshots. */
static gint64 move_rows(Load *load, Table *fact, const char *rows)
{
    Sql *sql = sql_about(load->sql, fact);
    Pool *lasting = load->catalog->pool;
    sql_set_verbatim(sql, "rows", rows);
    if (!load->repointed)
        load->repointed = pool_hash_table(lasting, NULL, NULL);
    const Table *before = g_hash_table_lookup(load->repointed, fact);
    const Table *changes =
        sql_work_table(sql, before ? "moving" : pool_printf(sql->pool, "moved_%" G_GINT64_FORMAT, fact->id));
    if (sql_make_table(sql, changes,
                       "SELECT 'U' AS starload_action, {keys}{values|, @|}{throughs|, @|} FROM {rows} s") == 0)
        return 0;
    sql_set_table(sql, "changes", changes);
    throughs_add_unknown(load, fact, sql_text(sql, "{changes}"));
    const gint64 count = changes_apply(sql, load->catalog, fact, sql_text(sql, "{changes}")).updated;
    if (!before) {
        g_hash_table_insert(load->repointed, fact, table_new(lasting, pool_copy(lasting, changes->name), TABLE_WORK));
        return count;
    }
    sql_set_table(sql, "before", before);
    return scratch_insert(sql, before, table_columns(sql->pool, fact, ROLE_KEY),
                          sql_text(sql,
                                   "SELECT {keys|c.@} FROM {changes} c LEFT JOIN {before} b ON {keys|b.@ = c.@| AND }\n"
                                   "WHERE {keys|b.@ IS NULL| AND }"));
}

static void repoint(Load *load, Table *fact, const Moved *moved)
{
    Sql *sql = sql_about(load->sql, fact);
    gboolean picks_any = FALSE;
    FOR_EACH (const Column, column, fact->columns)
        picks_any |= picks_version(column, moved->dimension);
    if (!picks_any || (moved->since > fact->progress.latest_fact && load->shortcuts != SHORTCUTS_OFF))
        return;
    LOAD_PHASE(load, "re-pointing");
    sql_set_verbatim(sql, "pointing", facts_pointing_at(sql, load->catalog, fact, moved));
    if (sql_make(sql, "affected", "{pointing}") == 0)
        return;
    sql_set_verbatim(sql, "rows",
                     facts_as_they_should_be(sql, load->catalog, fact, moved, sql_text(sql, "{affected}")));
    const char *moving = sql_text(sql, "(SELECT {keys}{values|, @|} FROM {rows} s WHERE starload_moves)");
    load->counts.repointed += move_rows(load, fact, throughs_add(sql, load->catalog, fact, moving));
}

static void follow(Load *load, Table *fact, const char *condition)
{
    if (condition && !table_is_new(fact) && table_role(fact, ROLE_THROUGH))
        load->counts.repointed += move_rows(load, fact, throughs_astray(load->sql, load->catalog, fact, condition));
}

void facts_follow_all(Load *load, Table *fact)
{
    follow(load, fact, "1 = 1");
}

void facts_repoint(Load *load, const Moved *moved)
{
    const GPtrArray *referrers = catalog_referrers(load->sql->pool, load->catalog, moved->dimension);
    FOR_EACH (Table, table, referrers)
        if (moved->rows && table->kind == TABLE_TYPE2 && !table_is_new(table))
            type2_follow(load, table, moved, facts_repoint);
    FOR_EACH (Table, table, referrers)
        if (moved->rows && !table_is_new(table))
            repoint(load, table, moved);
    FOR_EACH (Table, table, load->catalog->tables)
        if (moved->relinked && catalog_exists(load->catalog, table->name))
            follow(load, table, throughs_behind(load->sql, load->catalog, table, moved));
}
