#include "warehouse/state/state.h"

#include "core/counts.h"

enum { MOST_STATE_COLUMNS = 11 };

typedef struct {
    const char *name;
    size_t keys; /* how many of the first columns */
    struct {
        const char *name;
        TypeKind type;
    } columns[MOST_STATE_COLUMNS];
} Layout;

/* clang-format off */
static const Layout LAYOUTS[STATE_COUNT] = {
    [STATE_FORMAT] = {"starload_format", 1, {{"version", TYPE_INTEGER}}},
    [STATE_TABLES] = {"starload_tables", 1, {{"id", TYPE_INTEGER}, {"name", TYPE_TEXT}, {"definition", TYPE_TEXT}}},
    [STATE_RUNS] = {"starload_runs", 1, {
        {"run", TYPE_INTEGER}, {"job", TYPE_TEXT}, {"as_of", TYPE_TIMESTAMP}, {"started", TYPE_TIMESTAMP},
        {"ended", TYPE_TIMESTAMP}, {"status", TYPE_TEXT}, {"kind", TYPE_TEXT}}},
    [STATE_STEPS] = {"starload_steps", 2, {
        {"run", TYPE_INTEGER}, {"place", TYPE_INTEGER}, {"step", TYPE_TEXT}, {"status", TYPE_TEXT},
        {"seconds", TYPE_FLOAT}, {"watermark", TYPE_TEXT}, {"message", TYPE_TEXT}, {"checks", TYPE_TEXT}}},
    [STATE_FILES] = {"starload_files", 2, {
        {"table_id", TYPE_INTEGER}, {"entry", TYPE_INTEGER}, {"file", TYPE_INTEGER}, {"path", TYPE_TEXT},
        {"hash", TYPE_TEXT}, {"stamp", TYPE_TEXT}, {"run", TYPE_INTEGER}, {"as_of", TYPE_TIMESTAMP},
        {"source", TYPE_TEXT}, {"part", TYPE_TEXT}}},
    [STATE_LATE] = {"starload_late", 2, {
        {"table_id", TYPE_INTEGER}, {"surrogate", TYPE_INTEGER}, {"completed_at", TYPE_TIMESTAMP}}},
    [STATE_REJECTS] = {"starload_rejects", 3, {
        {"run", TYPE_INTEGER}, {"step", TYPE_TEXT}, {"number", TYPE_INTEGER}, {"place", TYPE_TEXT},
        {"cause", TYPE_TEXT}, {"content", TYPE_TEXT}}},
    [STATE_SOURCES] = {"starload_sources", 2, {
        {"table_id", TYPE_INTEGER}, {"source", TYPE_TEXT}, {"measure", TYPE_TEXT}, {"reached", TYPE_TEXT},
        {"taken", TYPE_TEXT}}},
    [STATE_SNAPSHOTS] = {"starload_snapshots", 2, {
        {"table_id", TYPE_INTEGER}, {"as_of", TYPE_TIMESTAMP}, {"run", TYPE_INTEGER}, {"key_before", TYPE_INTEGER},
        {"key_after", TYPE_INTEGER}}},
    [STATE_TOUCHED] = {"starload_touched", 3, {
        {"name", TYPE_TEXT}, {"run", TYPE_INTEGER}, {"place", TYPE_INTEGER}, {"is_loaded", TYPE_BOOLEAN},
        {"effect", TYPE_TEXT}, {"restored_to", TYPE_INTEGER}, {"definition", TYPE_TEXT}}},
    [STATE_UNDONE] = {"starload_undone", 2, {{"undo", TYPE_INTEGER}, {"run", TYPE_INTEGER}}},
};
/* clang-format on */

gboolean state_is_owned(State state)
{
    return g_strcmp0(LAYOUTS[state].columns[0].name, "table_id") == 0;
}

Table *state_table(Pool *pool, State state)
{
    const Layout *layout = &LAYOUTS[state];
    Table *table = table_new(pool, layout->name, TABLE_STATE);
    for (size_t i = 0; layout->columns[i].name; i++)
        table_add(pool, table, layout->columns[i].name, TYPE(layout->columns[i].type),
                  i < layout->keys ? ROLE_KEY : ROLE_VALUE);
    for (size_t kind = 0; state == STATE_STEPS && kind < COUNT_KINDS; kind++)
        table_add(pool, table, COUNTS[kind].column, TYPE(TYPE_INTEGER), ROLE_VALUE);
    table->is_shared = state_is_owned(state);
    if (table->is_shared)
        table_add(pool, table, "starload_run", TYPE(TYPE_INTEGER), ROLE_RUN);
    return table;
}

Table *state_of(Pool *pool, const Table *owner, State state)
{
    Table *table = state_table(pool, state);
    table->owner = owner;
    return table;
}

Sql *state_scope(Pool *pool, Warehouse *warehouse, GError **error)
{
    Sql *sql = sql_new(pool, warehouse, error);
    for (State state = 0; state < STATE_COUNT; state++)
        sql_set_table(sql, LAYOUTS[state].name, state_table(pool, state));
    return sql;
}

static GPtrArray *tables_in(const Sql *outer, const char *schema)
{
    Sql *sql = sql_scope(outer);
    sql_set_string(sql, "schema_name", schema);
    sql_set_verbatim(sql, "schema", sql_name(sql, schema));
    return sql_values(sql, "{table_names}");
}

GPtrArray *state_existing_tables(const Sql *sql)
{
    return tables_in(sql, warehouse_schema(sql->warehouse));
}

GPtrArray *state_staged_tables(const Sql *sql)
{
    return tables_in(sql, pool_take(sql->pool, g_ascii_strdown(warehouse_staging(sql->warehouse), -1)));
}

int state_format(const Sql *sql, const GPtrArray *existing)
{
    const gboolean has_format = name_index(existing, LAYOUTS[STATE_FORMAT].name) >= 0;
    const gint64 version = has_format ? sql_integer(sql, "SELECT max(version) FROM {starload_format}") : 0;
    if (version > FORMAT_VERSION)
        sql_fail(sql,
                 "the warehouse has format %" G_GINT64_FORMAT ", from a newer starload, and this one knows formats up "
                 "to %d; upgrade starload",
                 version, FORMAT_VERSION);
    return sql_ok(sql) ? (int)version : 0;
}
