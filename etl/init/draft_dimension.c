#include "etl/init/draft_dimension.h"

#include "etl/init/draft_initial.h"
#include "etl/init/flatten.h"
#include "etl/init/names.h"

const OldTable *draft_study(const Draft *draft, const SourceTable *table, Seek seek)
{
    Pool *pool = draft->pool;
    GError **error = &draft->call->error;
    Study *study = *error ? NULL : study_begin(pool, table, seek, draft->call->as_of);
    if (!study)
        return NULL;
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (const char, column, study_columns(study))
        array_add(columns, draft_quote(draft, column));
    g_autoptr(Reader) reader = odbc_query(
        draft->odbc, pool_printf(pool, "SELECT %s FROM %s", text_join(pool, columns, ", "), table->in_sql), error);
    if (reader)
        study_read(study, reader, error);
    return *error ? NULL : study_finish(study);
}

static const GPtrArray *names_in(const Selection *selection, const GPtrArray *columns)
{
    GPtrArray *names = pool_array(selection->draft->pool);
    FOR_EACH (const char, column, columns)
        array_add(names, selection_find(selection, column)->heading.name);
    return names;
}

static const char *own_column(const Selection *selection, const char *column)
{
    return selection_column(selection, selection->alias, column);
}

/* That a flag is NULL or false, whatever its type. */
static const char *is_unset(const Selection *selection, const char *column)
{
    Pool *pool = selection->draft->pool;
    const char *flag = own_column(selection, column);
    const gboolean is_text = selection_find(selection, column)->heading.type.kind == TYPE_TEXT;
    const gboolean is_sqlite = odbc_engine(selection->draft->odbc) == ENGINE_SQLITE;
    const gboolean is_postgres = odbc_engine(selection->draft->odbc) == ENGINE_POSTGRESQL;
    return pool_printf(pool, "(%s IS NULL OR %s)", flag,
                       is_text || is_sqlite ? pool_printf(pool, "NOT %s", old_table_is_set(pool, flag))
                                            : pool_printf(pool, is_postgres ? "%s = '0'" : "%s = 0", flag));
}

/* The tests for the rows that say what is true now. */
static void add_current_tests(const Selection *selection, const OldTable *old, GPtrArray *tests)
{
    Pool *pool = selection->draft->pool;
    const char *end = old->end ? own_column(selection, old->end) : NULL;
    if (end)
        array_add(tests, old->open_text ? pool_printf(pool, "(%s IS NULL OR %s)", end, old_table_is_far(pool, old, end))
                                        : pool_printf(pool, "%s IS NULL", end));
    if (old->unknown->len > 0)
        array_add(tests, pool_printf(pool, "%s > 0", own_column(selection, old->surrogate)));
    if (old->late)
        array_add(tests, is_unset(selection, old->late));
}

/* Leaves the selection with the fields of the everyday source. */
static void draft_takeover(Draft *draft, const char *name, const OldTable *old, Selection *selection)
{
    GPtrArray *initial = pool_array(draft->pool), *everyday = pool_array(draft->pool), *tests = pool_array(draft->pool);
    FOR_EACH (const Field, field, selection->fields) {
        const gboolean is_own = field->alias == selection->alias;
        const gboolean is_content = !is_own || !old_table_added(old, field->column);
        if (is_content)
            array_add(everyday, field);
        if (is_content || (old_table_keeps_name(old, field->column) && !name_equal(field->column, old->current)))
            array_add(initial, field);
    }
    /* dbt's row for a deletion is no version. */
    if (old->deleted)
        array_add(tests, is_unset(selection, old->deleted));
    draft_initial_begin(draft, name, old);
    draft_query(draft, "      ", NULL, selection_sql(selection, "      ", initial, tests));
    draft_initial_end(draft, old);
    add_current_tests(selection, old, tests);
    draft_query(draft, "    ", NULL, selection_sql(selection, "    ", everyday, tests));
    selection->fields = everyday;
}

static void draft_fresh_start(Draft *draft, const char *name, const DimensionPlan *plan, const Selection *selection)
{
    Pool *pool = draft->pool;
    const SourceTable *table = plan->table;
    draft_begin_step(draft, "");
    if (!draft->has_told_of_versions)
        draft_comment(draft, "  ",
                      "In a type 2 dimension, a change in a column makes a new version. Add history=\"overwrite\" to "
                      "those whose past does not matter. first-start lets the first version cover all earlier facts.");
    draft->has_told_of_versions = TRUE;
    /* The source's own columns keep their names. */
    const char *surrogate = draft_unique(draft, selection->names, name_titled(pool, "", table->name, "Key"));
    draft_line(draft, "  <dimension name=\"%s\" scd=\"2\" surrogate=\"%s\" first-start=\"%d-01-01\">",
               draft_literal(draft, name), draft_literal(draft, surrogate), FIRST_YEAR);
    /* Another unique column than the primary key may be NULL, and no fact refers to such a row. */
    GPtrArray *tests = pool_array(pool);
    FOR_EACH (const char, column, plan->keys)
        if (name_index(table->primary_key, column) < 0)
            array_add(tests, pool_printf(pool, "%s IS NOT NULL", own_column(selection, column)));
    selection_draft(selection, tests);
}

static const char *own_columns(const OldTable *old)
{
    if (!old)
        return "StartDate, EndDate, IsLateArriving, RunId";
    return old->start && !old->late ? "IsLateArriving, RunId" : "RunId";
}

const char *draft_dimension(Draft *draft, const DimensionPlan *plan)
{
    const OldTable *old = plan->old;
    const char *table = plan->table->name;
    const char *name =
        draft_unique(draft, draft->steps,
                     old || name_means(table, MEANS_DIMENSION) ? table : name_titled(draft->pool, "Dim", table, ""));
    const GPtrArray *keys = old ? old->keys : plan->keys;
    Selection *selection = selection_new(draft, plan->table, own_columns(old));
    selection_take_table(selection, keys);
    const GPtrArray *passed = selection_flatten(selection, plan->apart);
    if (old)
        draft_takeover(draft, name, old, selection);
    else
        draft_fresh_start(draft, name, plan, selection);
    draft_list(draft, "Not joined", passed);
    draft_dimension_columns(draft, names_in(selection, keys), selection->fields, !old || old->start);
    draft_list(draft, "Left out", selection->omitted);
    draft_line(draft, "  </dimension>");
    return name;
}

void draft_lone_dimension(Draft *draft)
{
    const SourceTable *table = draft_connect(draft, draft->call->options.dimension);
    if (!table)
        return;
    const OldTable *old = draft_study(draft, table, SEEK_TYPE_2);
    if (!old)
        old = draft_study(draft, table, SEEK_TYPE_1);
    GPtrArray *keys = array_concat(draft->pool, table->primary_key, pool_array(draft->pool));
    if (!old && !draft->call->error)
        console_warn(
            "%s has no start and end times and no surrogate key that init knows, so the draft has no <initial>",
            table->name);
    if (!old && keys->len == 0) {
        console_warn("%s has no primary key; check the draft's key, which is its first column", table->name);
        array_add(keys, ((const Heading *)table->headings->pdata[0])->name);
    }
    draft_dimension(draft, &(DimensionPlan){table, keys, old, pool_array(draft->pool)});
}
