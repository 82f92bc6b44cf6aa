/* A shortcut for a source that sends most of its table again. A row that is stored with the same values, and points at
 * versions of its members that hold at its time, needs no lookup. */
#include "dims/members/lookups.h"
#include "facts/facts.h"
#include "warehouse/writes/merge.h"

/* The one list of what it can handle. */
static gboolean is_plain(const Catalog *catalog, const Table *fact, const Column *column)
{
    const unsigned roles = 1U << ROLE_VALUE | 1U << ROLE_KEY | 1U << ROLE_RUN;
    return roles & 1U << column->role && !column->is_chained && !column->is_durable &&
           !lookup_has_local_date(catalog, fact, column);
}

static gboolean applies(const Landed *landed, const Sql *sql)
{
    const Load *load = landed->load;
    FOR_EACH (const Column, column, landed->table->columns)
        if (!column->retired && !is_plain(load->catalog, landed->table, column))
            return FALSE;
    if (!sql_has(sql, "hashed_full_join") || table_is_new(landed->table) || landed->table->adopted)
        return FALSE;
    return load->shortcuts == SHORTCUTS_WHEN_LARGE
               ? landed->count >= MANY_ROWS &&
                     !sql_has_rows(sql, sql_text(sql, "{table}"), 2 * MIN(landed->count, G_MAXINT32))
               : load->shortcuts == SHORTCUTS_ON;
}

/* That the stored row `a` has what the lookup would give. */
static const char *still_holds(const Landed *landed, const Column *column, GPtrArray *joins)
{
    Sql *sql = lookup_scope(landed->load->sql, landed->load->catalog, landed->table, column);
    array_add(joins, sql_text_for(sql, "\nLEFT JOIN {table} {alias} ON {alias}.{surrogate} = a.@", column, NULL));
    sql_set(sql, "is_valid", " AND {alias}.{start} <= {time} AND ({time} < {alias}.{end} OR {alias}.{end} {open})");
    return sql_text(sql, column->at ? "{sought|{alias}.@ = s.#| AND }{is_valid}" : "{sought|{alias}.@ = s.#| AND }");
}

const char *facts_sift(const Landed *landed, const char *rows)
{
    Sql *sql = sql_about(landed->load->sql, landed->table);
    if (!applies(landed, sql))
        return rows;
    const GPtrArray *values = table_columns(sql->pool, landed->table, ROLE_VALUE);
    GPtrArray *joins = pool_array(sql->pool);
    sql_set_list(sql, "unchanged", NULL);
    FOR_EACH (const Column, column, values)
        sql_add_verbatim(sql, "unchanged", column,
                         column->dimension ? still_holds(landed, column, joins)
                                           : sql_text_for(sql, "a.@ {same} s.@", column, NULL));
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    /* A table with a condition is taken for the smaller side, and is hashed. Its rows are the narrower. */
    sql_set(sql, "stored", "(SELECT * FROM {table} WHERE {keys|@ IS NOT NULL| AND })");
    sql_make(sql, "others",
             "SELECT s.* FROM {rows} s LEFT JOIN {stored} a ON {keys|a.@ = s.@| AND }{joins}\n"
             "WHERE {keys|a.@ IS NULL| AND } OR NOT coalesce({unchanged|#| AND }, {false})");
    return sql_text(sql, "{others}");
}
