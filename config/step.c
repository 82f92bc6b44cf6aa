/* Builds one step: its table, and where each column comes from. */
#include "config/build.h"

#include <string.h>

enum { MONTHS = 12, DEFAULT_MAX_MISSING_PERCENT = 50 };

void check_name(const Node *node, const char *name)
{
    if (name_is_reserved(name))
        COMPLAIN(node, "the name \"%s\" starts with starload_, which is reserved; choose another", name);
    if (!*name || !g_utf8_validate(name, -1, NULL))
        COMPLAIN(node, "a name in <%s> is empty or not UTF-8; give it some text", node->name);
}

static Column *add_column(const Node *node, Table *table, const char *name, Type type, Role role)
{
    /* Past the limit, the search would only delay the refusal. */
    const Column *twin = table->columns->len <= MAX_COLUMNS ? table_find(table, name) : NULL;
    check_name(node, name);
    if (twin)
        COMPLAIN(node, "%s has two columns named \"%s\"%s; rename one", table->name, name,
                 twin->role > ROLE_KEY || role > ROLE_KEY ? ", one of which starload adds" : "");
    if (table->columns->len == MAX_COLUMNS)
        COMPLAIN(node, "%s has more than 1,000 columns; split it", table->name);
    return table_add(node->findings->pool, table, name, type, role);
}

static void check_fallback(const Node *node, const Mapping *mapping)
{
    Spelling spelling = {.type = mapping->column->type};
    const Slice text = slice_of(mapping->fallback);
    ValueSpace space;
    Value value;
    const ReadResult result = value_read(&spelling, text, &space, &value);
    if (result >= READ_MALFORMED)
        COMPLAIN(node, "default: %s", value_explain(node->findings->pool, &spelling, text, result));
}

static void build_mapping(const Node *node, Step *step, Role role)
{
    Pool *pool = node->findings->pool;
    const gboolean is_lookup = node_is(node, "lookup"), versioned = step->table->kind == TABLE_TYPE2;
    Type type = TYPE(is_lookup ? TYPE_INTEGER : TYPE_TEXT);
    if (node_get(node, "type"))
        type_parse(node_get(node, "type"), &type);
    Column *column = add_column(node, step->table, node_get(node, "name"), type, role);
    column->description = node_get(node, "description");
    column->dimension = node_get(node, "dimension");
    column->at = node_get(node, "at");
    column->history =
        (History)node_choice(node, "history", HISTORY_NAMES, versioned ? HISTORY_VERSION : HISTORY_OVERWRITE);
    if (column->history == HISTORY_VERSION && !versioned)
        COMPLAIN(node, "history=\"version\" needs a dimension with scd=\"2\"");

    Mapping *mapping = POOL_NEW(pool, Mapping, 1);
    *mapping = (Mapping){.column = column,
                         .from = is_lookup ? node_list(node, "from") : pool_array(pool),
                         .format = node_get(node, "format"),
                         .fallback = node_get(node, "default"),
                         .required = node_flag(node, "required", FALSE),
                         .trim = node_flag(node, "trim", role == ROLE_KEY),
                         .optional = node_flag(node, "optional", FALSE),
                         .states_type = node_get(node, "type") != NULL,
                         .reject_late = name_equal(node_get(node, "late"), "reject"),
                         .place = node->place};
    if (!is_lookup)
        array_add(mapping->from, pool_take(pool, g_strstrip(g_strdup(node_get_or(node, "from", column->name)))));
    if (!is_lookup && !type_is_time(type))
        node_refuse(node, "format", "is only for a date or timestamp");
    if (mapping->fallback)
        check_fallback(node, mapping);
    g_ptr_array_add(step->mappings, mapping);
}

static void build_children(const Node *node, Step *step)
{
    FOR_EACH (const Node, child, node->children)
        if (node_is(child, "key"))
            build_mapping(child, step, ROLE_KEY);
    FOR_EACH (const Node, child, node->children) {
        if (node_is(child, "column") || node_is(child, "lookup"))
            build_mapping(child, step, ROLE_VALUE);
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

static void add_version_columns(const Node *node, Table *table)
{
    add_column(node, table, node_get_or(node, "start", "StartDate"), TYPE(TYPE_TIMESTAMP), ROLE_START);
    add_column(node, table, node_get_or(node, "end", "EndDate"), TYPE(TYPE_TIMESTAMP), ROLE_END);
    add_column(node, table, node_get_or(node, "late", "IsLateArriving"), TYPE(TYPE_BOOLEAN), ROLE_LATE);
    if (node_get(node, "current"))
        add_column(node, table, node_get(node, "current"), TYPE(TYPE_BOOLEAN), ROLE_CURRENT);
    table->open_end = node_instant(node, "open-end");
    table->first_start = node_instant(node, "first-start");
    if (table->open_end != NO_INSTANT && table->open_end <= table->first_start)
        COMPLAIN(node, "open-end must be later than first-start");
}

static void build_dimension(const Node *node, Step *step)
{
    Table *table = step->table;
    const char *surrogate = node_get_or(node, "surrogate", pool_printf(node->findings->pool, "%sKey", step->name));
    add_column(node, table, surrogate, TYPE(TYPE_INTEGER), ROLE_SURROGATE);
    build_children(node, step);
    require_key(node, step, "the business key, which identifies a member in the source");
    table->junk = table->kind == TABLE_TYPE1 && step->source.kind == SOURCE_NONE;
    if (table->junk &&
        (table_role(table, ROLE_VALUE) || step->cleanses->len || step->removes_missing || step->excepted))
        COMPLAIN(node, "%s has no source; add one, or make it a junk dimension, which has only <key> elements",
                 step->name);
    if (table->kind == TABLE_TYPE2)
        add_version_columns(node, table);
    else
        node_refuse(node, "start, end, late, current, open-end, first-start", "needs scd=\"2\"");
    if (table->kind == TABLE_TYPE1 && (step->removes_missing || (step->changes && step->changes->deletes->len)))
        add_column(node, table, "IsDeleted", TYPE(TYPE_BOOLEAN), ROLE_DELETED);
    add_column(node, table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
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
    add_column(node, step->table, "DateKey", TYPE(TYPE_INTEGER), ROLE_SURROGATE);
    add_column(node, step->table, "FullDate", TYPE(TYPE_DATE), ROLE_KEY);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        add_column(node, step->table, attributes[i].name, TYPE(attributes[i].type), ROLE_VALUE)->history =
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
    add_column(node, step->table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
}

static void read_on_changed(const Node *node, Step *step)
{
    static const char *const choices[] = {"fail", "add", "replace", NULL};
    step->on_changed = (OnChangedFile)node_choice(node, "changed", choices, (int)step->on_changed);
    if (step->load && !step_files_are_deliveries(step))
        node_refuse(node, "changed", "is only for files that are each loaded once, and not for snapshots");
    else if (step->mode != MODE_APPEND && name_equal(node_get(node, "changed"), "replace"))
        COMPLAIN(node, "changed=\"replace\" is only for a <table> with mode=\"append\"; remove it, or write \"add\"");
    if (!table_is_dimension(step->table))
        node_refuse(node, "as-of", "is only for a dimension");
    FOR_EACH (const Node, child, node->children)
        if (node_is(child, "files"))
            read_on_changed(child, step);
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
    else if (step->changes || step->source.watermark || step->removes_missing)
        COMPLAIN(node,
                 "only dimensions, facts and tables with mode=\"merge\" take a watermark, changes or \"missing\"");
    if (step->mode != MODE_APPEND)
        return;
    if (step->source.kind != SOURCE_FILES)
        COMPLAIN(node,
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
        add_column(child, step->table, summary->name, TYPE(TYPE_INTEGER), is_group ? ROLE_KEY : ROLE_VALUE)
            ->description = node_get(child, "description");
        g_ptr_array_add(step->summaries, summary);
    }
    if (step->summaries->len == 0)
        COMPLAIN(node, "%s has nothing to compute; add a <group> or a <measure>", step->name);
    add_column(node, step->table, "RunId", TYPE(TYPE_INTEGER), ROLE_RUN);
}

static TableKind kind_of(const Node *node)
{
    static const char *const elements[] = {"calendar", "", "dimension", "fact", "table", "stage", "aggregate", NULL};
    const TableKind kind = (TableKind)word_index(elements, node->name);
    return kind == TABLE_TYPE2 && name_equal(node_get(node, "scd"), "1") ? TABLE_TYPE1 : kind;
}

Step *step_build(const Job *job, const Node *node, gboolean load)
{
    static const char *const modes[] = {"replace", "create", "create-if-missing", "append", "merge", NULL};
    Step *step = POOL_NEW(job->pool, Step, 1);
    const char *name = node_get(node, "name");
    *step = (Step){.name = name,
                   .place = node->place,
                   .table = table_new(job->pool, name, kind_of(node)),
                   .load = load,
                   .waits_for = pool_array(job->pool),
                   .reads = pool_array(job->pool),
                   .staged = pool_array(job->pool),
                   .sql_names = pool_array(job->pool),
                   .mappings = pool_array(job->pool),
                   .cleanses = pool_array(job->pool),
                   .at = node_get(node, "at"),
                   .mode = (Mode)node_choice(node, "mode", modes, MODE_REPLACE),
                   .adopt = node_flag(node, "adopt", FALSE),
                   .evolve = node_flag(node, "evolve", TRUE),
                   .states_evolve = node_flag(node, "evolve", FALSE),
                   .states_mode = node_get(node, "mode") != NULL,
                   .states_max_missing = node_get(node, "max-missing") != NULL,
                   .max_rejects = node_allowance(node, "max-rejects", (Allowance){0, FALSE}),
                   .max_missing = node_allowance(node, "max-missing", (Allowance){DEFAULT_MAX_MISSING_PERCENT, TRUE}),
                   .removes_missing = !name_equal(node_get_or(node, "missing", "keep"), "keep")};
    step->table->description = node_get(node, "description");
    check_name(node, name);
    if (step->table->kind == TABLE_CALENDAR || step->table->kind == TABLE_AGGREGATE) {
        (step->table->kind == TABLE_CALENDAR ? build_calendar : build_aggregate)(node, step);
        return step;
    }
    source_build(job, node, step);
    read_on_changed(node, step);
    if (step->table->kind == TABLE_FACT)
        build_fact(node, step);
    else if (table_is_dimension(step->table))
        build_dimension(node, step);
    else
        build_plain_table(node, step);
    return step;
}
