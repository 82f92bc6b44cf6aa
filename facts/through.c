/* The keys that a fact holds from behind its other lookups. */
#include "facts/facts.h"

/* NULL on an error. */
static const Table *table_at(const Sql *sql, const Catalog *catalog, const Column *through, const Waypoint *waypoint)
{
    const Table *table = catalog_find(catalog, waypoint->table);
    if (table && table_find(table, waypoint->column))
        return table;
    sql_fail(sql, "%s goes through %s of %s, which is not loaded yet; run that step first", through->name,
             waypoint->column, waypoint->table);
    return NULL;
}

void throughs_check(const Sql *sql, const Catalog *catalog, const Table *fact)
{
    const GPtrArray *throughs = table_columns(sql->pool, fact, ROLE_THROUGH);
    FOR_EACH (const Column, through, throughs) {
        FOR_EACH (const Waypoint, waypoint, through->path)
            table_at(sql, catalog, through, waypoint);
        catalog_looked_up(sql, catalog, fact, through);
    }
}

static const char *key_behind(const Sql *outer, const Catalog *catalog, const Column *through, GPtrArray *joins)
{
    const char *key = pool_printf(outer->pool, "s.%s", sql_name(outer, through->behind));
    FOR_EACH (const Waypoint, waypoint, through->path) {
        const Table *table = table_at(outer, catalog, through, waypoint);
        if (!table)
            break;
        Sql *sql = sql_about(outer, table);
        sql_set_verbatim(sql, "alias", pool_printf(sql->pool, "t%u", joins->len + 1));
        sql_set_verbatim(sql, "key", key);
        const gboolean is_joined = joins->len < MOST_JOINS;
        if (is_joined)
            array_add(joins, sql_text(sql, "\nLEFT JOIN {table} {alias} ON {alias}.{surrogate} = {key}"));
        key = sql_text_for(sql, is_joined ? "{alias}.@" : "(SELECT t.@ FROM {table} t WHERE t.{surrogate} = {key})",
                           table_find(table, waypoint->column), NULL);
    }
    return pool_printf(outer->pool, "coalesce(%s, -1)", key);
}

const char *throughs_add(const Sql *outer, const Catalog *catalog, const Table *fact, const char *rows)
{
    Sql *sql = sql_about(outer, fact);
    const GPtrArray *throughs = table_columns(sql->pool, fact, ROLE_THROUGH);
    GPtrArray *joins = pool_array(sql->pool);
    if (throughs->len == 0)
        return rows;
    sql_set_list(sql, "found", NULL);
    FOR_EACH (const Column, through, throughs)
        sql_add_verbatim(sql, "found", through, key_behind(sql, catalog, through, joins));
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    return sql_text(sql, "(SELECT s.*, {found|# AS @}\nFROM {rows} s{joins})");
}

const char *throughs_astray(const Sql *outer, const Catalog *catalog, const Table *fact, const char *condition)
{
    Sql *sql = sql_about(outer, fact);
    sql_set_verbatim(sql, "condition", condition);
    sql_set(sql, "stored",
            "(SELECT {keys}{values|, @|}, {throughs|@ AS starload_was_{n}} FROM {table} f WHERE {condition})");
    sql_set_verbatim(sql, "right", throughs_add(sql, catalog, fact, sql_text(sql, "{stored}")));
    return sql_text(sql, "(SELECT * FROM {right} s WHERE {throughs|@ {differs} starload_was_{n}| OR })");
}

/* A query of the keys of the first dimension on the path that lead to a relinked row, or NULL if it is not on it. */
static const char *keys_leading_to(const Sql *outer, const Catalog *catalog, const Column *through, const Moved *moved)
{
    const char *keys = NULL;
    for (guint i = through->path->len; i-- > 0;) {
        const Waypoint *waypoint = through->path->pdata[i];
        const Table *table = keys ? table_at(outer, catalog, through, waypoint) : NULL;
        if (table)
            keys = sql_text_for(sql_about(outer, table), "SELECT {surrogate} FROM {table} WHERE @ IN (#)",
                                table_find(table, waypoint->column), keys);
        else if (name_equal(waypoint->table, moved->dimension->name))
            keys = moved->relinked;
    }
    return keys;
}

const char *throughs_behind(const Sql *outer, const Catalog *catalog, const Table *fact, const Moved *moved)
{
    Sql *sql = sql_scope(outer);
    const GPtrArray *throughs = table_columns(sql->pool, fact, ROLE_THROUGH);
    sql_set_list(sql, "leading", NULL);
    FOR_EACH (const Column, through, throughs) {
        const char *keys = keys_leading_to(sql, catalog, through, moved);
        const Column *lookup = table_find(fact, through->behind);
        if (keys)
            sql_add_verbatim(sql, "leading", lookup,
                             sql_points_into(sql, sql_text_for(sql, "f.@", lookup, NULL), keys));
    }
    return *sql_text(sql, "{leading}") ? sql_text(sql, "{leading|#| OR }") : NULL;
}

void throughs_add_unknown(Load *load, const Table *fact, const char *rows)
{
    Sql *sql = sql_scope(load->sql);
    const GPtrArray *throughs = table_columns(sql->pool, fact, ROLE_THROUGH);
    throughs_check(sql, load->catalog, fact);
    sql_set_verbatim(sql, "rows", rows);
    FOR_EACH (const Column, through, throughs) {
        sql_set_verbatim(sql, "through", sql_name(sql, through->name));
        if (sql_value(sql, "SELECT 1 FROM {rows} s WHERE {through} = -1 LIMIT 1"))
            members_add_unknown(load, catalog_find(load->catalog, through->dimension));
    }
}
