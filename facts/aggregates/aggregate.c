/* An aggregate's refresh. Where the images of the changed rows prove a group's new values, it takes them from there.
 * It computes other changed groups from the summarized table, and all groups if the images do not tell which. */
#include "facts/aggregates/aggregate.h"

#include "facts/aggregates/movers.h"
#include "staging/intake.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/sides.h"

static gboolean needs_all_groups(const Load *load, const Plan *plan, const Table *stored)
{
    if (load->extent == EXTENT_FULL || !plan->is_steady || g_strcmp0(stored->formula, plan->table->formula) != 0)
        return TRUE;
    FOR_EACH (const Hop, hop, plan->hops) {
        const gint64 seen = revision_seen(stored, hop->table);
        /* Others may write an adopted table too. */
        if (hop->table->adopted || hop->table->progress.untracked > seen)
            return TRUE;
    }
    return FALSE;
}

static gboolean can_be_derived(const Plan *plan)
{
    FOR_EACH (const Term, term, plan->terms)
        if (term->function == FUNCTION_AVG || term->function == FUNCTION_COUNT_DISTINCT ||
            (term->function == FUNCTION_SUM && term->output->type.kind == TYPE_FLOAT))
            return FALSE;
    return TRUE;
}

/* Lists, for a measure: what a changed row adds and takes away, its new value, when that is certain, and when it
 * proves that the group still has rows. */
static void list_derivation(Sql *sql, const Term *term, guint number)
{
    const Column *output = term->output;
    const Column *removed =
        column_new(sql->pool, pool_printf(sql->pool, "starload_removed_%u", number), output->type, ROLE_VALUE);
    const gboolean is_total = term->function == FUNCTION_COUNT || term->function == FUNCTION_SUM;
    const char *pattern = is_total ? "{exact_sum}" : term_pattern(term);
    sql_add(sql, "added", output,
            term->function == FUNCTION_COUNT ? "CASE WHEN @ IS NULL THEN 0 ELSE starload_weight END"
            : is_total                       ? "CAST(@ * starload_weight AS {type})"
                                             : "CASE WHEN starload_weight > 0 THEN @ END");
    sql_add_verbatim(
        sql, "removed", removed,
        sql_text_for(sql, term->function == FUNCTION_COUNT ? "{null}" : "CASE WHEN starload_weight < 0 THEN @ END",
                     output, NULL));
    sql_set_verbatim(sql, "value", sql_text_for(sql, pattern, output, NULL));
    sql_set_verbatim(sql, "lost", sql_text_for(sql, is_total ? "max(@)" : pattern, removed, NULL));
    sql_add(sql, "derived", output, "{value}");
    sql_add(sql, "is_certain", output,
            is_total                         ? "({lost} IS NULL OR {value} <> 0)"
            : term->function == FUNCTION_MIN ? "({lost} IS NULL OR {value} < {lost})"
                                             : "({lost} IS NULL OR {value} > {lost})");
    if (term->function == FUNCTION_COUNT && !term->input)
        sql_add(sql, "is_emptied", output, "{value} = 0");
    sql_add(sql, "has_rows", output, is_total ? "{value} <> 0" : "{value} IS NOT NULL");
}

/* Makes {derived_groups}: the changed groups, with their values, and whether those are proved, or that no row is left.
 */
static void derive_groups(Sql *sql, const Plan *plan)
{
    static const char *const lists[] = {"added", "removed", "derived", "is_certain", "has_rows", "is_emptied"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        sql_set_list(sql, lists[i], NULL);
    for (guint i = 0; i < plan->terms->len; i++)
        if (((const Term *)plan->terms->pdata[i])->function != FUNCTION_GROUP)
            list_derivation(sql, plan->terms->pdata[i], i + 1);
    sql_make(sql, "derived_groups",
             "SELECT {keys}{derived|, # AS @|},\n"
             "  coalesce({is_certain|#| AND } AND (max(starload_weight) > 0 OR {has_rows|#| OR }), {false}) AS "
             "starload_proved,\n"
             "  ({is_emptied|#| OR }) AS starload_emptied\n"
             "FROM (SELECT {keys}{added|, # AS @|}{removed|, # AS @|}, starload_weight FROM {net}\n"
             "  UNION ALL SELECT {keys|a.@}{values|, a.@|}{removed|, {null}|}, 0\n"
             "  FROM (SELECT DISTINCT {keys} FROM {net}) b {join} {table} a ON {keys|{alike}| AND }) u\n"
             "GROUP BY {keys}");
}

static void write_results(Load *load, Sql *sql, Table *stored, const char *candidates)
{
    sql_set(sql, "candidates", candidates);
    sql_set(sql, "emptied",
            "(SELECT {keys|b.@} FROM {candidates} b\n"
            "  LEFT JOIN (SELECT r.*, 1 AS starload_has_rows FROM {results} r) a ON {keys|{alike}| AND }\n"
            "  WHERE a.starload_has_rows IS NULL)");
    counts_add(&load->counts, rows_merge(sql, load->catalog, stored, sql_text(sql, "{results}"),
                                         table_role(stored, ROLE_KEY) ? sql_text(sql, "{emptied}") : NULL));
}

static void refresh_all(Load *load, Sql *sql, const Plan *plan, Table *stored)
{
    sql_set_verbatim(sql, "computed", plan_results(sql, plan, NULL));
    sql_make(sql, "results", "{computed}");
    write_results(load, sql, stored, "{table}");
}

static void refresh_changed(Load *load, Sql *sql, const Plan *plan, Table *stored)
{
    const Movers movers = movers_find(load, plan, stored);
    if (movers.are_many) {
        refresh_all(load, sql, plan, stored);
        return;
    }
    const char *changes = plan_changes(sql, plan, stored, movers.rows);
    if (!changes)
        return;
    sql_set_verbatim(sql, "images", changes);
    sql_set_list(sql, "terms", written_columns(sql->pool, stored));
    /* A row that changed in nothing that the aggregate reads cancels out. */
    if (sql_make(sql, "net",
                 "SELECT {terms}, CAST(sum(starload_sign) AS {integer}) AS starload_weight FROM ({images}) i\n"
                 "GROUP BY {terms} HAVING sum(starload_sign) <> 0") == 0)
        return;
    if (!table_role(stored, ROLE_KEY)) {
        refresh_all(load, sql, plan, stored);
        return;
    }
    const gboolean derives = can_be_derived(plan) && load->shortcuts != SHORTCUTS_OFF;
    if (derives)
        derive_groups(sql, plan);
    const gint64 doubtful =
        sql_make(sql, "doubtful",
                 derives ? "SELECT {keys} FROM {derived_groups} WHERE NOT starload_proved AND NOT starload_emptied"
                         : "SELECT DISTINCT {keys} FROM {net}");
    GPtrArray *parts = pool_array(sql->pool);
    if (derives)
        array_add(parts, sql_text(sql, "SELECT {terms} FROM {derived_groups} WHERE starload_proved"));
    if (doubtful > 0)
        array_add(parts, plan_results(sql, plan, sql_text(sql, "{doubtful}")));
    sql_set_verbatim(sql, "computed", text_join(sql->pool, parts, "\nUNION ALL "));
    sql_make(sql, "results", "{computed}");
    write_results(load, sql, stored,
                  derives ? "(SELECT {keys} FROM {derived_groups} WHERE NOT starload_proved)" : "{doubtful}");
}

void aggregate_load(Load *load)
{
    if (!load->step->summarized->excepted && !catalog_find(load->catalog, load->step->summarized->name) &&
        load->step->summarized->table->kind != TABLE_PLAIN)
        table_require(load, load->step->summarized);
    const Plan *plan = sql_ok(load->sql) ? plan_new(load->sql, load->catalog, load->step) : NULL;
    Table *stored = catalog_find(load->catalog, load->step->name);
    if (!plan)
        return;
    /* It holds nothing that cannot be computed again, so any edit is allowed. */
    if (stored && stored->kind == TABLE_AGGREGATE && !table_has_shape(stored, plan->table)) {
        catalog_reshape(load->sql, load->catalog, stored, plan->table);
        stored->formula = NULL;
    }
    const gboolean is_whole = !stored || stored->kind != TABLE_AGGREGATE || needs_all_groups(load, plan, stored);
    if (!(stored = catalog_declare(load->sql, load->catalog, plan->table)))
        return;
    Sql *sql = sql_about(load->sql, stored);
    LOAD_PHASE(load, "summarizing");
    (is_whole ? refresh_all : refresh_changed)(load, sql, plan, stored);
    stored->formula = plan->table->formula;
    stored->reads = plan->table->reads;
    if (stored->past.holds_erased)
        past_clear_erased(sql, load->catalog, stored, FALSE);
}

static gboolean is_stale(const Plan *plan, const Table *stored)
{
    FOR_EACH (const Reading, reading, plan->table->reads)
        if (revision_seen(stored, &(Table){.name = reading->table}) != reading->revision)
            return TRUE;
    return g_strcmp0(stored->formula, plan->table->formula) != 0 || !table_has_shape(stored, plan->table);
}

void aggregate_verify(const Sql *outer, const Catalog *catalog, const Step *step, GPtrArray *findings)
{
    g_autoptr(GError) unresolved = NULL;
    const Table *stored = catalog_find(catalog, step->name);
    const Plan *plan = plan_new(sql_new(outer->pool, outer->warehouse, &unresolved), catalog, step);
    if (!plan || is_stale(plan, stored)) {
        check_remark(outer, findings, stored->name, "stale: it awaits its next refresh");
        return;
    }
    if (!plan->is_steady) {
        check_remark(outer, findings, stored->name,
                     "not compared: its \"where\" may give other rows now than at its refresh");
        return;
    }
    Sql *sql = sql_about(outer, stored);
    sql_set_list(sql, "terms", written_columns(sql->pool, stored));
    sql_set_list(sql, "differences", NULL);
    /* A float's last digits depend on the order of adding. */
    FOR_EACH (const Term, term, plan->terms)
        if (term->function != FUNCTION_GROUP)
            sql_add(sql, "differences", term->output,
                    term->output->type.kind == TYPE_FLOAT ? "count(@) = 1 OR max(@) - min(@) > 1e-9 * (1 + max(abs(@)))"
                                                          : "count(@) = 1 OR count(DISTINCT @) > 1");
    sql_set_verbatim(sql, "computed", plan_results(sql, plan, NULL));
    sql_set(sql, "named", table_role(stored, ROLE_KEY) ? "{keys}" : "count(*) - 1 AS stored_rows");
    sql_set(sql, "grouping", table_role(stored, ROLE_KEY) ? "GROUP BY {keys} " : "");
    check_none(sql, findings, stored,
               "a group is wrong: it differs from a full recomputation; run the aggregate with --full",
               "SELECT {named} FROM (SELECT {terms}, 1 AS starload_side FROM {table}\n"
               "  UNION ALL SELECT {terms}, -1 FROM ({computed}) c) u\n"
               "{grouping}HAVING count(*) <> 2 OR sum(starload_side) <> 0 OR {differences|#| OR }");
}
