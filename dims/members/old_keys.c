/* Most old keys are right as they are, which one join tells. The other rows are strays: each gets the business key that
 * its old key had, and is then looked up as any row is. */
#include "dims/members/old_keys.h"

#include "dims/members/calendar.h"
#include "dims/members/lookups.h"
#include "warehouse/writes/sides.h"

enum { FIRST_DATE_KEY = 10000101, LAST_DATE_KEY = 99991231 };

/* lookup_scope(), and over the row `s` of {rows}: {old}, its key, and {is_unknown}. {had} is the members that the
 * dimension has had, with their old keys in {had_key}, of which none is above {last_key}. */
static Sql *old_scope(const OldRows *old, const Column *lookup)
{
    const Catalog *catalog = old->load->catalog;
    const Table *dimension = catalog_find(catalog, lookup->dimension);
    const Takeover takeover = dimension->progress.takeover;
    const gboolean has_listed = takeover.has_old_keys && !lookup->is_durable;
    Sql *sql = lookup_scope(old->load->sql, catalog, old->told, lookup);
    sql_set_verbatim(sql, "rows", old->landed->rows);
    sql_set_verbatim(sql, "old", sql_text_for(sql, "s.@", lookup, NULL));
    sql_set_verbatim(sql, "unknown", takeover.unknown ? takeover.unknown : "-1");
    sql_set(sql, "is_unknown", "({old} IS NULL OR {old} IN (-1, {unknown}))");
    lookup_place_date(sql, catalog, old->told, lookup);
    sql_set_verbatim(sql, "targets", sql_text(targets_scope(sql, dimension, lookup), "{targets}"));
    sql_set_table(sql, "initial", side_table(sql->pool, catalog, dimension, SIDE_INITIAL));
    sql_set(sql, "had", has_listed ? "{initial}" : "{targets}");
    sql_set(sql, "had_key", has_listed ? "starload_key" : "{surrogate}");
    sql_set_integer(sql, "last_key", has_listed ? takeover.high_key : G_MAXINT64);
    return sql;
}

/* Keys that starload has given would only happen to match. */
static void check_keys_were_kept(const OldRows *old, const Sql *sql, const Column *lookup, const Table *dimension)
{
    const Takeover takeover = dimension->progress.takeover;
    const gboolean were_kept = lookup->is_durable ? takeover.has_old_durables : takeover.has_old_keys;
    if (dimension->kind != TABLE_CALENDAR && !were_kept && !old->load->force &&
        sql_value(sql, "SELECT 1 FROM {rows} s WHERE NOT {is_unknown} LIMIT 1"))
        sql_fail(sql,
                 "%s holds old keys, but %s has not taken over any; give it an <initial> with %s and "
                 "load it afresh, or run with --force if they are the keys that it has now",
                 lookup->name, dimension->name, lookup->is_durable ? "the durable key's column" : "surrogate=\"...\"");
}

/* Makes {suspects}: each old key that some row may be wrong to have, as starload_old, with its row if there is one. The
 * rows are grouped first, since a dimension is read far quicker in the order of its keys. A key that would be
 * right for all rows needs no group. */
static gint64 find_suspects(const Load *load, Sql *sql, const Column *lookup)
{
    sql_set(sql, "times",
            lookup->at ? ", min({time}) AS starload_first,\n"
                         "  CASE WHEN count({time}) = count(*) THEN max({time}) END AS starload_last"
                       : "");
    sql_set(sql, "dates", lookup->at ? ", d.{start}, d.{end}" : "");
    sql_set(sql, "is_in_time",
            lookup->at ? " AND d.{start} <= u.starload_first\n"
                         "  AND u.starload_last IS NOT NULL AND (d.{end} {open} OR u.starload_last < d.{end})"
                       : "");
    sql_set(sql, "is_right", "d.{surrogate} BETWEEN 1 AND {last_key}{is_in_time}");
    sql_set(sql, "all_rows", lookup->at ? "(SELECT 1 AS one{times} FROM {rows} s) u CROSS JOIN " : "");
    const char *right_for_all = sql_text(sql, "SELECT d.{surrogate} FROM {all_rows}{targets} d WHERE {is_right}");
    sql_set_verbatim(sql, "is_plain",
                     load->shortcuts == SHORTCUTS_OFF
                         ? "1 = 0"
                         : sql_plainly_points_into(sql, sql_text(sql, "{old}"), right_for_all));
    sql_set(sql, "used", "SELECT {old} AS starload_old{times} FROM {rows} s WHERE NOT ({is_plain}) GROUP BY {old}");
    return sql_make(sql, "suspects",
                    "SELECT u.starload_old, d.{surrogate}{dates}\n"
                    "FROM ({used}) u LEFT JOIN {targets} d ON d.{surrogate} = u.starload_old\n"
                    "WHERE NOT coalesce({is_right}, {false})");
}

/* Makes {strays}. */
static gint64 find_strays(const OldRows *old, Sql *sql, const GPtrArray *lookups)
{
    sql_set_list(sql, "misfits", NULL);
    sql_set_list(sql, "joins", NULL);
    guint suspected = 0;
    FOR_EACH (const Column, lookup, lookups) {
        Sql *about = old_scope(old, lookup);
        check_keys_were_kept(old, about, lookup, catalog_find(old->load->catalog, lookup->dimension));
        if (find_suspects(old->load, about, lookup) == 0)
            continue;
        sql_set(about, "fits", "{alias}.{surrogate} BETWEEN 1 AND {last_key}");
        if (lookup->at)
            sql_set(about, "fits",
                    "{fits} AND {alias}.{start} <= {time} AND ({alias}.{end} {open} OR {time} < {alias}.{end})");
        const gboolean is_joined = ++suspected <= MOST_JOINS;
        if (is_joined)
            sql_add_verbatim(sql, "joins", lookup,
                             sql_text(about, "\nLEFT JOIN {suspects} {alias} ON {alias}.starload_old = {old}"));
        sql_set(about, "is_suspect",
                is_joined ? "{alias}.starload_old IS NOT NULL"
                          : "SELECT 1 FROM {suspects} {alias} WHERE {alias}.starload_old = {old}");
        sql_set_verbatim(about, "exists", is_joined ? "" : "EXISTS ");
        sql_add_verbatim(sql, "misfits", lookup,
                         sql_text(about, "{old} IS NULL OR {exists}({is_suspect} AND NOT coalesce({fits}, {false}))"));
    }
    return suspected > 0 ? sql_make(sql, "strays", "SELECT s.* FROM {rows} s{joins|#|}\nWHERE {misfits|#| OR }") : 0;
}

/* A calendar grows by the days that are looked up. */
static void add_days(const OldRows *old, Sql *sql, Table *calendar)
{
    GPtrArray *days = pool_array(sql->pool);
    sql_set_integer(sql, "least", FIRST_DATE_KEY);
    sql_set_integer(sql, "most", LAST_DATE_KEY);
    const GPtrArray *keys = sql_values(sql, "SELECT DISTINCT {old} FROM {rows} s{joins}\n"
                                            "WHERE {is_absent} AND {old} BETWEEN {least} AND {most}");
    FOR_EACH (const char, key, keys) {
        SqlRow *day = POOL_NEW(sql->pool, SqlRow, 1);
        *day = pool_printf(sql->pool, "%.4s-%.2s-%s", key, key + 4, key + 6);
        array_add(days, day);
    }
    if (days->len > 0)
        calendar_add_days(old->load, calendar, days);
}

static void reject_absent(const OldRows *old, const Column *lookup)
{
    Sql *sql = old_scope(old, lookup);
    Table *dimension = catalog_find(old->load->catalog, lookup->dimension);
    GPtrArray *about = pool_array(sql->pool);
    array_add(about, lookup);
    sql_set(sql, "joins", "\nLEFT JOIN {had} h ON h.{had_key} = {old}");
    sql_set(sql, "is_absent", "h.{had_key} IS NULL AND NOT {is_unknown}");
    if (dimension->kind == TABLE_CALENDAR)
        add_days(old, sql, dimension);
    landed_reject(
        old->landed, sql_text(sql, "{joins}"), sql_text(sql, "{is_absent}"), about,
        dimension->kind == TABLE_CALENDAR
            ? "is no day as yyyymmdd; correct it, or make it NULL if it means unknown"
            : pool_printf(sql->pool,
                          "is no key that %s has had; take both tables as of one time, or list the key in its "
                          "<initial unknown=\"...\">",
                          dimension->name));
}

/* The strays as a relation of inputs, with each old key as starload_was_ and the lookup's number. */
static const char *with_business_keys(const OldRows *old, Sql *sql, const GPtrArray *lookups)
{
    const Catalog *catalog = old->load->catalog;
    const GPtrArray *values = table_columns(sql->pool, old->told, ROLE_VALUE);
    sql_set_list(sql, "inputs", NULL);
    sql_set_list(sql, "joins", NULL);
    sql_set_list(sql, "were", NULL);
    FOR_EACH (const Column, column, values)
        if (!column->dimension)
            sql_add(sql, "inputs", column, "s.@");
    guint roles = 0;
    FOR_EACH (const Column, lookup, lookups) {
        const Sql *about = old_scope(old, lookup);
        const GPtrArray *parts = input_columns(sql->pool, catalog, old->told, lookup),
                        *keys = table_columns(sql->pool, catalog_find(catalog, lookup->dimension), ROLE_KEY);
        const gboolean is_joined = ++roles <= MOST_JOINS;
        const char *part = is_joined ? "{alias}.@" : "(SELECT h.@ FROM {had} h WHERE h.{had_key} = {old})";
        for (guint i = 0; i < parts->len; i++)
            sql_add_verbatim(sql, "inputs", parts->pdata[i], sql_text_for(about, part, keys->pdata[i], NULL));
        if (is_joined)
            sql_add_verbatim(sql, "joins", lookup,
                             sql_text(about, "\nLEFT JOIN {had} {alias} ON {alias}.{had_key} = {old}"));
        sql_add_verbatim(sql, "were", lookup, sql_text(about, "CASE WHEN {is_unknown} THEN -1 ELSE {old} END"));
    }
    sql_make(sql, "sought_again",
             "SELECT {keys|s.@}, {inputs|# AS @}, {were|# AS starload_was_{n}}{passed}\nFROM {good} s{joins|#|}");
    return sql_text(sql, "{sought_again}");
}

/* Makes {settled}. */
static void settle_strays(const OldRows *old, Sql *sql, const GPtrArray *lookups)
{
    Load *load = old->load;
    old->landed->rows = sql_text(sql, "{strays}");
    FOR_EACH (const Column, lookup, lookups)
        reject_absent(old, lookup);
    landed_check_rejects(old->landed);
    sql_set_verbatim(sql, "good", old->landed->rows);
    const char *rows = with_business_keys(old, sql, lookups);
    sql_set_verbatim(sql, "resolved",
                     lookups_resolve(load, old->told, rows, sql_text(sql, ", {were|s.starload_was_{n}}{passed}")));
    sql_make(sql, "settled", "SELECT * FROM {resolved} s");
    const GPtrArray *counts = sql_rows(sql, "SELECT count(CASE WHEN {were|@ <> starload_was_{n}| OR } THEN 1 END),\n"
                                            "  count(CASE WHEN {were|@ = -1| OR } THEN 1 END) FROM {settled}");
    FOR_EACH (SqlRow, row, counts) {
        counts_add(&load->counts, (Counts){.repointed = text_integer(row[0]), .unknown = text_integer(row[1])});
        if (text_integer(row[0]) > 0)
            LOAD_TELL(load, "Re-points %s whose old key is not the right one for its member and time.",
                      text_count(sql->pool, text_integer(row[0]), "row"));
    }
}

const char *old_keys_resolve(const OldRows *old, const char *passed)
{
    Sql *sql = sql_about(old->load->sql, old->told);
    GPtrArray *lookups = pool_array(sql->pool);
    const GPtrArray *values = table_columns(sql->pool, old->table, ROLE_VALUE);
    sql_set_list(sql, "given", NULL);
    FOR_EACH (const Column, value, values) {
        const Column *column = table_find(old->told, value->name);
        sql_add(sql, "given", column, column->retired ? "{null}" : "s.@");
        if (column->dimension && !column->retired)
            array_add(lookups, column);
    }
    sql_set_verbatim(sql, "rows", old->landed->rows);
    sql_set_verbatim(sql, "passed", pool_printf(sql->pool, ", s.starload_place%s", passed));
    sql_set(sql, "select", "SELECT {keys|s.@}{given|, # AS @|}{passed}");
    if (find_strays(old, sql, lookups) == 0)
        return sql_text(sql, "({select} FROM {rows} s)");
    settle_strays(old, sql, lookups);
    return sql_text(sql, "({select} FROM {rows} s LEFT JOIN {strays} x ON x.starload_place = s.starload_place\n"
                         "WHERE x.starload_place IS NULL\nUNION ALL {select} FROM {settled} s)");
}
