#include "facts/aggregates/movers.h"

/* A row that moves is read twice, and costs several times what it does in a whole refresh. */
enum { ROWS_PER_MOVER = 10 };

typedef struct {
    const Load *load;
    const Plan *plan;
    const Table *seen;
    gboolean are_many;
} Search;

static const char *leads_to_change(Search *search, const Hop *hop);

/* A query of the keys of a dimension's rows that differ in what is read of them, or behind them; NULL if none do. */
static const char *changed_keys(Search *search, const Hop *hop)
{
    Sql *sql = hop_scope(search->load->sql, search->plan, hop, search->seen);
    const char *behind = leads_to_change(search, hop);
    GPtrArray *parts = pool_array(sql->pool);
    sql_set_verbatim(sql, "behind", behind);
    if (behind)
        array_add(parts, sql_text(sql, "SELECT d.{surrogate} AS starload_key FROM {table} d WHERE {behind}"));
    if (plan_has_images(hop->table, search->seen))
        array_add(parts, sql_text(sql, "SELECT starload_key FROM (\n"
                                       "  SELECT DISTINCT {surrogate} AS starload_key{read|, @|} FROM {images}\n"
                                       "  WHERE starload_revision > {seen}) i\n"
                                       "GROUP BY starload_key HAVING count(*) > 1"));
    sql_set_verbatim(sql, "found", text_join(sql->pool, parts, "\nUNION "));
    const gint64 count = parts->len > 0 && !search->are_many ? sql_make(sql, "changed", "{found}") : 0;
    if (count == 0)
        return NULL;
    search->are_many =
        !load_takes_shortcut(search->load, sql_has_rows(sql, sql_text(sql, "{table}"), count * ROWS_PER_MOVER));
    return sql_text(sql, "SELECT c.starload_key FROM {changed} c");
}

/* The condition that a row `d` of the hop's table looks up such a row; NULL if none does. */
static const char *leads_to_change(Search *search, const Hop *hop)
{
    Sql *sql = sql_scope(search->load->sql);
    sql_set_list(sql, "lookups", NULL);
    FOR_EACH (const Hop, next, search->plan->hops) {
        const char *keys = next->from == hop ? changed_keys(search, next) : NULL;
        if (keys)
            sql_add_verbatim(sql, "lookups", next->lookup,
                             sql_points_into(sql, sql_text_for(sql, "d.@", next->lookup, NULL), keys));
    }
    return *sql_text(sql, "{lookups}") ? sql_text(sql, "{lookups|#| OR }") : NULL;
}

Movers movers_find(const Load *load, const Plan *plan, const Table *seen)
{
    Search search = {load, plan, seen, FALSE};
    const Hop *first = plan->hops->pdata[0];
    const char *condition = leads_to_change(&search, first);
    if (!condition || search.are_many)
        return (Movers){.are_many = search.are_many};
    Sql *sql = sql_scope(load->sql);
    sql_set_verbatim(sql, "rows", plan_filter(sql, plan, first->table));
    sql_set_verbatim(sql, "condition", condition);
    const gint64 count = sql_make(sql, "movers", "SELECT * FROM {rows} d WHERE {condition}");
    return (Movers){.rows = count > 0 ? sql_text(sql, "{movers}") : NULL};
}
