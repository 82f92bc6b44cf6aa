#include "facts/aggregates/summary.h"

#include "core/sql_reads.h"
#include "dims/members/members.h"
#include "warehouse/writes/sides.h"

static Hop *add_hop(Pool *pool, const Plan *plan, const Table *table, const Hop *from, const Column *lookup)
{
    FOR_EACH (Hop, hop, plan->hops)
        if (hop->from == from && hop->lookup == lookup)
            return hop;
    Hop *hop = POOL_NEW(pool, Hop, 1);
    *hop = (Hop){table, from, lookup, from ? pool_printf(pool, "h%u", plan->hops->len) : "d", pool_array(pool)};
    g_ptr_array_add(plan->hops, hop);
    if (revision_seen(plan->table, table) == NOT_READ) {
        Reading *reading = POOL_NEW(pool, Reading, 1);
        *reading = (Reading){table->name, table->progress.revision};
        g_ptr_array_add(plan->table->reads, reading);
    }
    return hop;
}

static void follow(const Sql *sql, const Catalog *catalog, const Plan *plan, Term *term, const char *path)
{
    for (Hop *hop = plan->hops->pdata[0]; path;) {
        const char *rest = NULL;
        const Column *column = table_follow(hop->table, path, &rest);
        const Table *dimension = rest ? catalog_find(catalog, column->dimension) : NULL;
        if (!column || (rest && !dimension)) {
            sql_fail(sql, "%s has no column \"%s\" yet; load it first, or correct the name.%s", hop->table->name, path,
                     text_suggest(sql->pool, path, table_column_names(sql->pool, hop->table)));
            return;
        }
        if (!g_ptr_array_find(hop->columns, column, NULL))
            array_add(hop->columns, column);
        term->hop = hop;
        term->input = column;
        hop = rest ? add_hop(sql->pool, plan, dimension, hop, column) : NULL;
        path = rest;
    }
}

static Type result_type(const Sql *sql, const Term *term)
{
    if (term->function == FUNCTION_COUNT || term->function == FUNCTION_COUNT_DISTINCT || !term->input)
        return TYPE(TYPE_INTEGER);
    const Type type = term->input->type;
    if ((term->function == FUNCTION_SUM || term->function == FUNCTION_AVG) && !type_is_number(type))
        sql_fail(sql, "%s is %s, so it has no sum or average; give it a numeric type", term->input->name,
                 type_name(sql->pool, type));
    if (term->function == FUNCTION_AVG)
        return TYPE(TYPE_FLOAT);
    return term->function == FUNCTION_SUM && type.kind == TYPE_DECIMAL
               ? (Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, type.scale}
               : type;
}

Plan *plan_new(const Sql *sql, const Catalog *catalog, const Step *step)
{
    Pool *pool = sql->pool;
    const Table *summarized = catalog_find(catalog, step->summarized->name);
    if (!summarized) {
        sql_fail(sql, "%s has not been loaded yet; run it first", step->summarized->name);
        return NULL;
    }
    const char *where = step->where ? step->where : "";
    Plan *plan = POOL_NEW(pool, Plan, 1);
    *plan = (Plan){
        step, catalog, table_copy(pool, step->table), pool_array(pool), pool_array(pool), sql_is_steady(pool, where)};
    plan->table->reads = pool_array(pool);
    plan->table->formula = pool_printf(pool, "%s where %s", summarized->name, text_to_store(pool, where));
    add_hop(pool, plan, summarized, NULL, NULL);
    FOR_EACH (const Summary, summary, step->summaries) {
        Column *output = table_find(plan->table, summary->name);
        Term *term = POOL_NEW(pool, Term, 1);
        *term = (Term){.function = summary->function, .output = output};
        follow(sql, catalog, plan, term, summary->path);
        output->type = result_type(sql, term);
        g_ptr_array_add(plan->terms, term);
        plan->table->formula = pool_printf(pool, "%s; %s = %d %s", plan->table->formula, summary->name,
                                           (int)summary->function, summary->path ? summary->path : "");
    }
    return sql_ok(sql) ? plan : NULL;
}

static gboolean has_new_images(const Table *table, const Table *seen)
{
    return seen && table->progress.revision > revision_seen(seen, table);
}

/* An image may point at a dimension row that has gone since, which then has an image of its own. */
static const char *column_of(const Sql *outer, const Hop *hop, const Column *column, const Table *seen)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "alias", hop->alias);
    return sql_text_for(sql,
                        hop->from && has_new_images(hop->table, seen)
                            ? "CAST(coalesce({alias}.@, {alias}_gone.@) AS {type})"
                            : "{alias}.@",
                        column, NULL);
}

static const char *join_of(const Sql *outer, const Plan *plan, const Hop *hop, const Table *seen)
{
    Sql *sql = sql_about(outer, hop->table);
    GPtrArray *columns = array_concat(sql->pool, hop->columns, pool_array(sql->pool));
    g_ptr_array_remove(columns, table_role(hop->table, ROLE_SURROGATE));
    sql_set_verbatim(sql, "alias", hop->alias);
    sql_set_verbatim(sql, "lookup", column_of(sql, hop->from, hop->lookup, seen));
    sql_set_list(sql, "read", columns);
    /* Over all rows, a narrow copy of a dimension is quicker to look in than the dimension. */
    if (!seen)
        return sql_text(sql, "\nLEFT JOIN (SELECT {surrogate}{read|, @|} FROM {table}{fence}) {alias} ON "
                             "{alias}.{surrogate} = {lookup}");
    sql_set_table(sql, "images", side_table(sql->pool, plan->catalog, hop->table, SIDE_IMAGES));
    sql_set_integer(sql, "seen", revision_seen(seen, hop->table));
    sql_set(sql, "gone",
            has_new_images(hop->table, seen) ? "\nLEFT JOIN (SELECT DISTINCT {surrogate}{read|, @|} FROM {images} "
                                               "WHERE starload_revision > {seen}) {alias}_gone\n"
                                               "  ON {alias}_gone.{surrogate} = {lookup}"
                                             : "");
    return sql_text(sql, "\nLEFT JOIN {table} {alias} ON {alias}.{surrogate} = {lookup}{gone}");
}

const char *plan_inputs(const Sql *outer, const Plan *plan, const Table *seen)
{
    Sql *sql = sql_scope(outer);
    const Table *summarized = ((const Hop *)plan->hops->pdata[0])->table;
    GPtrArray *joins = pool_array(sql->pool);
    FOR_EACH (const Hop, hop, plan->hops)
        if (hop->from)
            array_add(joins, join_of(sql, plan, hop, seen));
    sql_set_list(sql, "inputs", NULL);
    FOR_EACH (const Term, term, plan->terms)
        sql_add_verbatim(sql, "inputs", term->output, term->input ? column_of(sql, term->hop, term->input, seen) : "1");
    sql_set_table(sql, "source", seen ? side_table(sql->pool, plan->catalog, summarized, SIDE_IMAGES) : summarized);
    sql_set_verbatim(sql, "name", sql_name(sql, summarized->name));
    sql_set_verbatim(sql, "where",
                     plan->step->where && *plan->step->where
                         ? warehouse_redirect(sql->warehouse, sql->pool, plan->step->where, sql->error)
                         : "1 = 1");
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    sql_set_verbatim(sql, "counts", table_is_dimension(summarized) ? dimension_is_member(sql, summarized) : "1 = 1");
    sql_set_integer(sql, "seen", seen ? revision_seen(seen, summarized) : 0);
    sql_set(sql, "sign", seen ? ", d.starload_sign" : "");
    sql_set(sql, "is_new", seen ? " AND d.starload_revision > {seen}" : "");
    return sql_text(sql, "(SELECT {inputs|# AS @}{sign}\n"
                         "FROM (SELECT * FROM {source} {name} WHERE (\n{where}\n)) d{joins}\n"
                         "WHERE {counts}{is_new})");
}

const char *term_pattern(const Term *term)
{
    const TypeKind kind = term->input ? term->input->type.kind : TYPE_INTEGER;
    switch (term->function) {
    case FUNCTION_COUNT:
        return "count(#)";
    case FUNCTION_COUNT_DISTINCT:
        return "count(DISTINCT #)";
    case FUNCTION_SUM:
        return kind == TYPE_FLOAT ? "sum(#)" : "{exact_sum}";
    case FUNCTION_AVG:
        return kind == TYPE_FLOAT ? "avg(#)" : "{exact_average}";
    case FUNCTION_MIN:
        return kind == TYPE_BOOLEAN ? "{least_boolean}" : "min(#{bytewise})";
    case FUNCTION_MAX:
        return kind == TYPE_BOOLEAN ? "{greatest_boolean}" : "max(#{bytewise})";
    default:
        return "#";
    }
}

const char *plan_results(const Sql *outer, const Plan *plan, const char *groups)
{
    Sql *sql = sql_about(outer, plan->table);
    sql_set_list(sql, "results", NULL);
    FOR_EACH (const Term, term, plan->terms)
        sql_add_verbatim(sql, "results", term->output,
                         sql_text_for(sql, term_pattern(term),
                                      term->function == FUNCTION_AVG ? term->input : term->output,
                                      sql_text_for(sql, "a.@", term->output, NULL)));
    sql_set_verbatim(sql, "inputs", plan_inputs(sql, plan, NULL));
    sql_set_verbatim(sql, "groups", groups);
    sql_set(sql, "among", groups ? "\n{join} {groups} b ON {keys|{alike}| AND }" : "");
    sql_set(sql, "grouping", table_role(plan->table, ROLE_KEY) ? "\nGROUP BY {keys|a.@}" : "");
    return sql_text(sql, "SELECT {results|# AS @}\nFROM {inputs} a{among}{grouping}");
}
