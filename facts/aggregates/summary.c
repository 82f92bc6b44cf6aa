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

gboolean plan_has_images(const Table *table, const Table *seen)
{
    return seen && table->progress.revision > revision_seen(seen, table);
}

/* Which state of the dimensions the rows are joined to. */
typedef struct {
    const Table *seen; /* the stored aggregate, for the state that it saw; NULL for the present one */
    gboolean is_few;   /* the rows are only some of the table's */
} Joining;

static const char *column_of(const Sql *outer, const Hop *hop, const Column *column, Joining joining)
{
    Sql *sql = sql_about(outer, hop->table);
    sql_set_verbatim(sql, "alias", hop->alias);
    return sql_text_for(
        sql,
        hop->from && plan_has_images(hop->table, joining.seen)
            ? "CAST(CASE WHEN {alias}_was.{surrogate} IS NULL THEN {alias}.@ ELSE {alias}_was.@ END AS {type})"
            : "{alias}.@",
        column, NULL);
}

Sql *hop_scope(const Sql *outer, const Plan *plan, const Hop *hop, const Table *seen)
{
    Sql *sql = sql_about(outer, hop->table);
    GPtrArray *columns = array_concat(sql->pool, hop->columns, pool_array(sql->pool));
    g_ptr_array_remove(columns, table_role(hop->table, ROLE_SURROGATE));
    sql_set_list(sql, "read", columns);
    sql_set_table(sql, "images", side_table(sql->pool, plan->catalog, hop->table, SIDE_IMAGES));
    sql_set_integer(sql, "seen", seen ? revision_seen(seen, hop->table) : 0);
    return sql;
}

/* A row's first new image is how it was seen. One that has come since is taken to have always been as it came. */
static const char *join_of(const Sql *outer, const Plan *plan, const Hop *hop, Joining joining)
{
    Sql *sql = hop_scope(outer, plan, hop, joining.seen);
    sql_set_verbatim(sql, "alias", hop->alias);
    sql_set_verbatim(sql, "lookup", column_of(sql, hop->from, hop->lookup, joining));
    /* Over all rows, a narrow copy of a dimension is quicker to look in than the dimension. */
    sql_set(sql, "present", joining.is_few ? "{table}" : "(SELECT {surrogate}{read|, @|} FROM {table}{fence})");
    if (!plan_has_images(hop->table, joining.seen))
        return sql_text(sql, "\nLEFT JOIN {present} {alias} ON {alias}.{surrogate} = {lookup}");
    return sql_text(
        sql, "\nLEFT JOIN (SELECT {surrogate}{read|, @|} FROM (\n"
             "  SELECT {surrogate}{read|, @|},\n"
             "    row_number() OVER (PARTITION BY {surrogate} ORDER BY starload_revision, starload_sign) AS "
             "starload_number\n"
             "  FROM {images} WHERE starload_revision > {seen}) i WHERE starload_number = 1{fence}) {alias}_was\n"
             "  ON {alias}_was.{surrogate} = {lookup}\n"
             "LEFT JOIN {present} {alias}\n"
             "  ON {alias}.{surrogate} = CASE WHEN {alias}_was.{surrogate} IS NULL THEN {lookup} END");
}

/* A query of the Terms' inputs, and then `passed`, for the rows `d` of a relation. */
static const char *inputs_of(const Sql *outer, const Plan *plan, const char *rows, const char *passed, Joining joining)
{
    Sql *sql = sql_scope(outer);
    const Table *summarized = ((const Hop *)plan->hops->pdata[0])->table;
    GPtrArray *joins = pool_array(sql->pool);
    FOR_EACH (const Hop, hop, plan->hops)
        if (hop->from)
            array_add(joins, join_of(sql, plan, hop, joining));
    sql_set_list(sql, "inputs", NULL);
    FOR_EACH (const Term, term, plan->terms)
        sql_add_verbatim(sql, "inputs", term->output,
                         term->input ? column_of(sql, term->hop, term->input, joining) : "1");
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "passed", passed);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    sql_set_verbatim(sql, "counts", table_is_dimension(summarized) ? dimension_is_member(sql, summarized) : "1 = 1");
    return sql_text(sql, "SELECT {inputs|# AS @}{passed}\nFROM {rows} d{joins}\nWHERE {counts}");
}

const char *plan_filter(const Sql *outer, const Plan *plan, const Table *source)
{
    Sql *sql = sql_about(outer, source);
    sql_set_verbatim(sql, "name", sql_name(sql, ((const Hop *)plan->hops->pdata[0])->table->name));
    sql_set_verbatim(sql, "where",
                     plan->step->where && *plan->step->where
                         ? warehouse_redirect(sql->warehouse, sql->pool, plan->step->where, sql->error)
                         : "1 = 1");
    return sql_text(sql, "(SELECT * FROM {table} {name} WHERE (\n{where}\n))");
}

const char *plan_changes(const Sql *outer, const Plan *plan, const Table *seen, const char *moved)
{
    const Hop *first = plan->hops->pdata[0];
    Sql *sql = hop_scope(outer, plan, first, seen);
    GPtrArray *parts = pool_array(sql->pool);
    const Joining then = {seen, TRUE}, now = {NULL, TRUE};
    if (plan_has_images(first->table, seen)) {
        sql_set_verbatim(sql, "rows",
                         plan_filter(sql, plan, side_table(sql->pool, plan->catalog, first->table, SIDE_IMAGES)));
        array_add(parts,
                  inputs_of(sql, plan, sql_text(sql, "(SELECT * FROM {rows} i WHERE starload_revision > {seen})"),
                            ", d.starload_sign", then));
    }
    if (moved) {
        array_add(parts, inputs_of(sql, plan, moved, ", -1 AS starload_sign", then));
        array_add(parts, inputs_of(sql, plan, moved, ", 1 AS starload_sign", now));
    }
    return parts->len > 0 ? text_join(sql->pool, parts, "\nUNION ALL ") : NULL;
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
    const char *rows = plan_filter(sql, plan, ((const Hop *)plan->hops->pdata[0])->table);
    sql_set_verbatim(sql, "inputs", inputs_of(sql, plan, rows, "", (Joining){NULL, FALSE}));
    sql_set_verbatim(sql, "groups", groups);
    sql_set(sql, "among", groups ? "\n{join} {groups} b ON {keys|{alike}| AND }" : "");
    sql_set(sql, "grouping", table_role(plan->table, ROLE_KEY) ? "\nGROUP BY {keys|a.@}" : "");
    return sql_text(sql, "SELECT {results|# AS @}\nFROM ({inputs}) a{among}{grouping}");
}
