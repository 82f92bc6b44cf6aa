/* Builds one step: its table, and where each column comes from. */
#include "config/build.h"

enum { MONTHS = 12, WHOLE_COPIES_KEPT = 3 };

static void build_children(const Node *node, Step *step)
{
    FOR_EACH (const Node, child, node->children)
        if (node_is(child, "key"))
            mapping_build(child, step, ROLE_KEY);
    FOR_EACH (const Node, child, node->children) {
        if ((node_is(child, "column") || node_is(child, "lookup")) && !derivation_build(child, step))
            mapping_build(child, step, ROLE_VALUE);
        if (node_is(child, "cleanse")) {
            Cleanse *cleanse = POOL_NEW(node->findings->pool, Cleanse, 1);
            *cleanse = (Cleanse){child->text, child->place};
            g_ptr_array_add(step->cleanses, cleanse);
        }
        if (node_is(child, "columns") && step->excepted)
            COMPLAIN(child, "a step has one <columns>; list all exceptions in it");
        if (node_is(child, "columns"))
            step->excepted = node_list(child, "except");
    }
}

static void require_key(const Node *node, const Step *step, const char *meaning)
{
    if (!table_role(step->table, ROLE_KEY))
        COMPLAIN(node, "%s has no <key>; add one for %s", step->name, meaning);
}

static const char *zone_of(const Source *source)
{
    return source->zone ? g_time_zone_get_identifier(source->zone) : "UTC";
}

static void read_resolution(const Node *node, const Step *step)
{
    if (!node_get(node, "resolution") || step->sources->len == 0)
        return;
    step->table->day_zone = zone_of(step->sources->pdata[0]);
    FOR_EACH (const Source, source, step->sources)
        if (!g_str_equal(zone_of(source), step->table->day_zone))
            findings_add(node->findings, source->place,
                         "resolution=\"day\" needs one midnight, but this source's timezone is %s and the first one's "
                         "%s; give them the same",
                         zone_of(source), step->table->day_zone);
}

static void add_version_columns(const Node *node, Table *table)
{
    step_add_column(node, table, node_get_or(node, "start", "StartDate"), TYPE(TYPE_TIMESTAMP), ROLE_START);
    step_add_column(node, table, node_get_or(node, "end", "EndDate"), TYPE(TYPE_TIMESTAMP), ROLE_END);
    step_add_column(node, table, node_get_or(node, "late", "IsLateArriving"), TYPE(TYPE_BOOLEAN), ROLE_LATE);
    if (node_get(node, "current"))
        step_add_column(node, table, node_get(node, "current"), TYPE(TYPE_BOOLEAN), ROLE_CURRENT);
    if (node_get(node, "durable"))
        step_add_column(node, table, node_get(node, "durable"), TYPE(TYPE_INTEGER), ROLE_DURABLE);
    table->open_end = node_instant(node, "open-end");
    table->first_start = node_instant(node, "first-start");
    if (table->open_end != NO_INSTANT && table->open_end <= table->first_start)
        COMPLAIN(node, "open-end must be later than first-start");
}

static void build_dimension(const Node *node, Step *step)
{
    Table *table = step->table;
    const char *usual = pool_printf(node->findings->pool, "%sKey", step->name);
    const char *surrogate = node_get_or(node, "surrogate", usual);
    Column *column = step_add_column(node, table, surrogate, TYPE(TYPE_INTEGER), ROLE_SURROGATE);
    if (table->was && name_equal(surrogate, usual))
        column->was = pool_printf(node->findings->pool, "%sKey", table->was);
    build_children(node, step);
    require_key(node, step, "the business key, which identifies a member in the source");
    table->junk = table->kind == TABLE_TYPE1 && step->sources->len == 0;
    if (table->junk &&
        (table_role(table, ROLE_VALUE) || step_refines_rows(step) || step->removes_missing || step->excepted))
        COMPLAIN(node, "%s has no source; add one, or make it a junk dimension, which has only <key> elements",
                 step->name);
    if (table->kind == TABLE_TYPE2)
        add_version_columns(node, table);
    else
        node_refuse(node, "start, end, late, current, open-end, first-start, durable, current-view, resolution",
                    "needs scd=\"2\"");
    read_resolution(node, step);
    step->current_view = node_get(node, "current-view");
    if (step->current_view)
        check_name(node, step->current_view);
    if (table->kind == TABLE_TYPE1 && (step->removes_missing || (step->changes && step->changes->deletes->len)))
        step_add_column(node, table, "IsDeleted", TYPE(TYPE_BOOLEAN), ROLE_DELETED);
    step_add_column(node, table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
}

static void build_calendar(const Node *node, Step *step)
{
    static const struct {
        const char *name;
        TypeKind type;
    } attributes[] = {{"Year", TYPE_INTEGER},         {"Quarter", TYPE_INTEGER},    {"Month", TYPE_INTEGER},
                      {"MonthName", TYPE_TEXT},       {"DayOfMonth", TYPE_INTEGER}, {"DayOfYear", TYPE_INTEGER},
                      {"DayOfWeek", TYPE_INTEGER},    {"DayName", TYPE_TEXT},       {"IsoYear", TYPE_INTEGER},
                      {"IsoWeek", TYPE_INTEGER},      {"IsWeekend", TYPE_BOOLEAN},  {"FiscalYear", TYPE_INTEGER},
                      {"FiscalQuarter", TYPE_INTEGER}};
    step_add_column(node, step->table, "DateKey", TYPE(TYPE_INTEGER), ROLE_SURROGATE);
    step_add_column(node, step->table, "FullDate", TYPE(TYPE_DATE), ROLE_KEY);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        step_add_column(node, step->table, attributes[i].name, TYPE(attributes[i].type), ROLE_VALUE)->history =
            HISTORY_OVERWRITE;
    step->table->fiscal_start = node_integer(node, "fiscal-start", 1, MONTHS, 1);
    if (!step->load)
        return;
    step->first_day = node_instant(node, "from");
    step->last_day = node_instant(node, "to");
    if (step->last_day != NO_INSTANT && step->first_day > step->last_day)
        COMPLAIN(node, "the calendar's \"from\" is after its \"to\"; swap them");
}

static void build_fact(const Node *node, Step *step)
{
    build_children(node, step);
    require_key(node, step, "each part of the grain, which identifies a row");
    step_add_column(node, step->table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
}

static void build_plain_table(const Node *node, Step *step)
{
    build_children(node, step);
    if (!table_role(step->table, ROLE_VALUE) && !step->excepted)
        step->excepted = pool_array(node->findings->pool);
    step->takes_shape = step->table->kind == TABLE_PLAIN && step->mode == MODE_REPLACE && step->evolve &&
                        !table_role(step->table, ROLE_VALUE);
    if (!step->excepted)
        node_refuse(node, "evolve",
                    "has no effect on a table that names its columns; add <columns/> to take the others");
    if (step->mode == MODE_MERGE)
        require_key(node, step, "each part of the key that rows are merged by");
    else if (step->changes || step_has_watermark(step) || step->removes_missing)
        COMPLAIN(node,
                 "only dimensions, facts and tables with mode=\"merge\" take a watermark, changes or \"missing\"");
    if (step->mode != MODE_APPEND)
        return;
    FOR_EACH (const Source, source, step->sources)
        if (source->kind != SOURCE_FILES)
            COMPLAIN(
                node,
                "mode=\"append\" is only for <files>, each of which is loaded once; use mode=\"merge\" with a <key>");
    if (table_role(step->table, ROLE_KEY))
        COMPLAIN(
            node,
            "mode=\"append\" adds every row, so it cannot keep a <key>; make that a <column>, or use mode=\"merge\"");
    table_add(node->findings->pool, step->table, "starload_file", TYPE(TYPE_INTEGER), ROLE_FILE);
}

/* The columns' types follow from those of the table that is summarized, so they are left to the load. */
static void build_aggregate(const Node *node, Step *step)
{
    Pool *pool = node->findings->pool;
    step->where = node_get(node, "where");
    step->summaries = pool_array(pool);
    FOR_EACH (const Node, child, node->children) {
        if (node_is(child, "check"))
            continue;
        const gboolean is_group = node_is(child, "group");
        Summary *summary = POOL_NEW(pool, Summary, 1);
        *summary =
            (Summary){.name = node_get(child, "name"),
                      .path = is_group ? node_get_or(child, "from", node_get(child, "name")) : node_get(child, "of"),
                      .function = (Function)node_choice(child, "function", FUNCTION_NAMES,
                                                        is_group ? FUNCTION_GROUP : FUNCTION_COUNT),
                      .place = child->place};
        if (!summary->path && summary->function != FUNCTION_COUNT)
            COMPLAIN(child, "function=\"%s\" needs of=\"...\", the column to compute it of",
                     FUNCTION_NAMES[summary->function]);
        step_add_column(child, step->table, summary->name, TYPE(TYPE_INTEGER), is_group ? ROLE_KEY : ROLE_VALUE)
            ->description = node_get(child, "description");
        g_ptr_array_add(step->summaries, summary);
    }
    if (step->summaries->len == 0)
        COMPLAIN(node, "%s has nothing to compute; add a <group> or a <measure>", step->name);
    step_add_column(node, step->table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
}

static void build_view(const Node *node, Step *step)
{
    FOR_EACH (const Node, child, node->children) {
        if (node_is(child, "sql") && step->query)
            COMPLAIN(child, "a view has one <sql>; join the queries with UNION ALL");
        else if (node_is(child, "sql"))
            step->query = child->text;
    }
    if (!step->query || !*step->query)
        COMPLAIN(node, "the view %s has no query; add a <sql> with its SELECT", step->name);
}

/* A table that the job only looks up is left to its own job. */
static void choose_keep(const Job *job, const Node *node, const Step *step)
{
    const Keep own = node_keep(node), stated = own.unit != KEEP_UNSTATED ? own : job->warehouse.keep;
    Past *past = &step->table->past;
    past->is_replaced = step->table->kind == TABLE_PLAIN && step->mode == MODE_REPLACE;
    const gboolean is_copied_whole = past->is_replaced && !table_role(step->table, ROLE_KEY);
    if (step->adopt && own.amount > 0)
        node_refuse(node, "keep", "does not apply to an adopted table, which has no past");
    if (step->load)
        past->keep = stated.unit != KEEP_UNSTATED ? stated
                     : is_copied_whole            ? (Keep){KEEP_RUNS, WHOLE_COPIES_KEPT}
                                                  : USUAL_KEEP;
}

static TableKind kind_of(const Node *node)
{
    const TableKind kind = (TableKind)word_index(STEP_ELEMENTS, node->name);
    return kind == TABLE_TYPE1 && !name_equal(node_get(node, "scd"), "1") ? TABLE_TYPE2 : kind;
}

static void read_attributes(const Node *node, Step *step)
{
    static const char *const modes[] = {"replace", "create", "create-if-missing", "append", "merge", NULL};
    step->at = node_get(node, "at");
    step->mode = (Mode)node_choice(node, "mode", modes, MODE_REPLACE);
    step->adopt = node_flag(node, "adopt", FALSE);
    step->evolve = node_flag(node, "evolve", TRUE);
    step->states_evolve = node_flag(node, "evolve", FALSE);
    step->states_mode = node_get(node, "mode") != NULL;
    step->removes_missing = !name_equal(node_get_or(node, "missing", "keep"), "keep");
    step->scope = node_get(node, "scope");
    step->table->description = node_get(node, "description");
    step->table->was = node_get(node, "was");
    check_name(node, step->name);
    if (step->adopt)
        node_refuse(node, "was", "does not apply to an adopted table, whose name is yours to change");
    if (step->load && !step->removes_missing)
        node_refuse(node, "scope", "tells which rows can be missing, so it needs missing=\"delete\"");
    else if (step->scope && slice_trim(slice_of(step->scope)).length == 0)
        COMPLAIN(node, "scope is empty; write the SQL condition that the restated rows meet");
}

static void build_loaded_table(const Job *job, const Node *node, Step *step)
{
    sources_build(job, node, step);
    initial_build(job, node, step);
    if (step->table->kind == TABLE_FACT)
        build_fact(node, step);
    else if (table_is_dimension(step->table))
        build_dimension(node, step);
    else
        build_plain_table(node, step);
    check_former_columns(node, step);
}

Step *step_build(const Job *job, const Node *node, gboolean load)
{
    Step *step = step_new(job->pool, table_new(job->pool, node_get(node, "name"), kind_of(node)), node->place);
    step->load = load;
    read_attributes(node, step);
    if (step->table->kind == TABLE_CALENDAR)
        build_calendar(node, step);
    else if (step->table->kind == TABLE_AGGREGATE)
        build_aggregate(node, step);
    else if (step->table->kind == TABLE_VIEW)
        build_view(node, step);
    else
        build_loaded_table(job, node, step);
    gates_build(node, step);
    choose_keep(job, node, step);
    return step;
}
