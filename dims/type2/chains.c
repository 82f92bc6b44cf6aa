/* A type 2 dimension that looks up another. Its rules see only its own history, in which such a lookup has the member's
 * last version. That history is cut at the other's starts as it is written. The cuts are listed, so they can be taken
 * back without the source, and made anew when the other changes. */
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/cuts.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

static GPtrArray *chains_of(Pool *pool, const Table *dimension)
{
    GPtrArray *chains = pool_array(pool);
    FOR_EACH (const Column, column, dimension->columns)
        if (column->is_chained && !column->retired)
            array_add(chains, column);
    return chains;
}

/* The time in which each version is the answer: the first one's has no beginning, and the last one's no end. */
static const char *reigns_of(const Sql *outer, const Table *other, const char *versions, Instant open_end)
{
    Sql *sql = sql_about(outer, other);
    sql_set_verbatim(sql, "versions", versions);
    sql_set_instant(sql, "last", open_end == NO_INSTANT ? LAST_INSTANT : open_end - 1);
    return sql_text(sql, "SELECT starload_key, {keys}, starload_from,\n"
                         "  CASE WHEN starload_until <= {last} THEN starload_until END AS starload_until FROM (\n"
                         "  SELECT {surrogate} AS starload_key, {keys},\n"
                         "    CASE WHEN lag({start}) OVER member IS NOT NULL THEN {start} END AS starload_from,\n"
                         "    lead({start}) OVER member AS starload_until\n"
                         "  FROM {versions} v WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY {start})) r\n"
                         "WHERE coalesce(starload_from <= {last}, {true})");
}

/* Gives the joins that bring the row `w` of the relation `rows` each reign of the member that it holds a key of, under
 * the alias r and the chain's position; a further condition may follow. The key may be that of a row which is leaving,
 * or has left. */
static const char *join_reigns(const Load *load, const Table *dimension, const Column *chain, const char *rows,
                               const Moved *cause)
{
    const Table *other = catalog_looked_up(load->sql, load->catalog, dimension, chain);
    if (!other)
        return NULL;
    Sql *sql = sql_about(load->sql, other);
    while (cause && (cause->dimension != other || !cause->rows))
        cause = cause->cause;
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "chain", sql_name(sql, chain->name));
    sql_set_integer(sql, "position", table_position(dimension, chain));
    sql_set(sql, "held", "SELECT w.{chain} FROM {rows} w");
    sql_set_verbatim(sql, "moved", cause ? cause->rows : NULL);
    sql_set_verbatim(sql, "leaving", cause ? cause->leaving : NULL);
    sql_set(sql, "or_moved",
            cause ? "\nUNION SELECT {surrogate}, {keys} FROM {moved} WHERE {surrogate} IN ({held})" : "");
    sql_set(sql, "stays", cause && cause->leaving ? " WHERE d.{surrogate} NOT IN ({leaving})" : "");
    sql_make(sql, "owners", "SELECT {surrogate}, {keys} FROM {table} WHERE {surrogate} IN ({held}){or_moved}");
    sql_set(sql, "versions",
            "(SELECT d.{surrogate}, {keys|d.@}, d.{start}\n"
            "FROM (SELECT DISTINCT {keys} FROM {owners}) o {join} {table} d ON {keys|d.@ = o.@| AND }{stays})");
    sql_set_verbatim(sql, "all_reigns", reigns_of(sql, other, sql_text(sql, "{versions}"), dimension->open_end));
    sql_make(sql, "reigns", "{all_reigns}");
    return sql_text(sql, "\nLEFT JOIN {owners} o{position} ON o{position}.{surrogate} = w.{chain}\n"
                         "LEFT JOIN {reigns} r{position} ON {keys|r{position}.@ = o{position}.@| AND }");
}

const char *chains_own(const Load *load, const Table *dimension, const char *rows)
{
    Sql *sql = sql_about(load->sql, dimension);
    if (!table_is_chained(dimension))
        return rows;
    sql_set_verbatim(sql, "uncut", cuts_take_back(sql, load->catalog, dimension, rows));
    sql_make(sql, "own", "SELECT * FROM {uncut} d");
    sql_set_list(sql, "shown", NULL);
    sql_set_list(sql, "joins", NULL);
    FOR_EACH (const Column, column, dimension->columns) {
        if (!column->is_chained || column->retired) {
            sql_add(sql, "shown", column, "w.@");
            continue;
        }
        sql_set_verbatim(sql, "r", pool_printf(sql->pool, "r%u", table_position(dimension, column)));
        sql_set_verbatim(sql, "reigns", join_reigns(load, dimension, column, sql_text(sql, "{own}"), NULL));
        sql_add(sql, "joins", column, "{reigns} AND {r}.starload_until IS NULL");
        sql_add(sql, "shown", column, "coalesce({r}.starload_key, w.@)");
    }
    return sql_text(sql, "(SELECT {shown|# AS @} FROM {own} w{joins|#|})");
}

/* Makes {parts} anew. The unknown member has no reign, and stays. */
static void cut_by(const Rewrite *rewrite, Sql *sql, const Column *chain)
{
    const GPtrArray *values = table_columns(sql->pool, rewrite->dimension, ROLE_VALUE);
    sql_set_verbatim(sql, "r", pool_printf(sql->pool, "r%u", table_position(rewrite->dimension, chain)));
    sql_set_verbatim(sql, "reigns",
                     join_reigns(rewrite->load, rewrite->dimension, chain, sql_text(sql, "{parts}"), rewrite->cause));
    sql_set_list(sql, "cut_values", NULL);
    FOR_EACH (const Column, column, values)
        sql_add(sql, "cut_values", column,
                column == chain ? "CAST(coalesce({r}.starload_key, w.@) AS {integer})" : "w.@");
    sql_set(sql, "is_cut", "coalesce({r}.starload_from > w.starload_start, {false})");
    sql_set_verbatim(sql, "has_begun", sql_precedes(sql, "{r}.starload_from", "w.starload_end"));
    sql_set_verbatim(sql, "lasts", sql_precedes(sql, "w.starload_start", "{r}.starload_until"));
    sql_make(sql, "parts",
             "SELECT {keys|w.@}{cut_values|, # AS @|}, w.starload_cut OR {is_cut} AS starload_cut,\n"
             "  CASE WHEN {is_cut} THEN {r}.starload_from ELSE w.starload_start END AS starload_start,\n"
             "  CASE WHEN {r}.starload_until < w.starload_end OR w.starload_end IS NULL THEN {r}.starload_until\n"
             "    ELSE w.starload_end END AS starload_end\n"
             "FROM {parts} w{reigns}\n"
             "  AND {has_begun} AND {lasts}");
}

static void list_cuts(const Rewrite *rewrite, Sql *sql)
{
    const Catalog *catalog = rewrite->load->catalog;
    const gboolean had_any = side_exists(catalog, rewrite->dimension, SIDE_CUTS);
    sql_set(sql, "cuts", "(SELECT {keys}, starload_start AS starload_at FROM {parts} WHERE starload_cut)");
    if (!had_any && !sql_value(sql, "SELECT 1 FROM {cuts} c LIMIT 1"))
        return;
    Table *cuts = side_provide(sql, catalog, rewrite->dimension, SIDE_CUTS);
    sql_set_table(sql, "listed", cuts);
    sql_set_verbatim(sql, "old", rewrite->old);
    const gboolean loses_any =
        had_any && rewrite->old &&
        sql_make(
            sql, "gone",
            "SELECT {keys|c.@}, c.starload_at FROM {old} o\n"
            "{join} {listed} c ON {keys|c.@ = o.@| AND } AND c.starload_at = o.starload_start\n"
            "LEFT JOIN {parts} w ON {keys|w.@ = c.@| AND } AND w.starload_start = c.starload_at AND w.starload_cut\n"
            "WHERE w.starload_start IS NULL") > 0;
    rows_merge(sql, catalog, cuts, sql_text(sql, "{cuts}"), loses_any ? sql_text(sql, "{gone}") : NULL);
}

const char *chains_cut(const Rewrite *rewrite)
{
    Sql *sql = sql_about(rewrite->load->sql, rewrite->dimension);
    const GPtrArray *chains = chains_of(sql->pool, rewrite->dimension);
    sql_set_verbatim(sql, "wanted", rewrite->wanted);
    sql_make(sql, "parts",
             "SELECT {keys}{values|, @|}, {false} AS starload_cut, starload_start, starload_end FROM {wanted} w");
    FOR_EACH (const Column, chain, chains)
        cut_by(rewrite, sql, chain);
    list_cuts(rewrite, sql);
    return sql_text(sql, "{parts}");
}

const char *chains_astray(const Sql *outer, const Catalog *catalog, const Table *dimension, const Column *chain)
{
    const Table *other = catalog_find(catalog, chain->dimension);
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "chain", sql_name(sql, chain->name));
    sql_set_verbatim(sql, "reigns",
                     reigns_of(sql, other, sql_text(sql_about(sql, other), "{table}"), dimension->open_end));
    return sql_text(sql, "SELECT d.{surrogate}, {keys|d.@}, d.{start}, d.{chain}\n"
                         "FROM {table} d JOIN ({reigns}) r ON r.starload_key = d.{chain}\n"
                         "WHERE r.starload_from > d.{start} OR r.starload_until < d.{end}\n"
                         "  OR (r.starload_until IS NOT NULL AND d.{end} {open})");
}
