#include "core/table.h"

#include <string.h>

const char *const TABLE_KIND_NAMES[] = {
    "calendar", "type 1 dimension", "type 2 dimension", "fact", "table", "stage", "aggregate", "view", NULL};
const char *const ROLE_NAMES[] = {"value",   "key",     "surrogate", "start",   "end", "late", "current",
                                  "durable", "deleted", "previous",  "through", "run", "file", NULL};
const char *const HISTORY_NAMES[] = {"version", "overwrite", "update", "fixed", NULL};

gboolean keep_parse(const char *text, Keep *keep)
{
    const gboolean counts_runs =
        g_regex_match_simple("^\\s*\\d{1,9}\\s*runs?\\s*$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    *keep = (Keep){counts_runs ? KEEP_RUNS : KEEP_TIME, text_integer(text)};
    return counts_runs || duration_parse(text, &keep->amount);
}

const char *keep_text(Pool *pool, Keep keep)
{
    const gboolean is_days = keep.unit == KEEP_TIME && keep.amount % G_TIME_SPAN_DAY == 0;
    const gint64 count = keep.amount / (keep.unit == KEEP_RUNS ? 1 : is_days ? G_TIME_SPAN_DAY : G_TIME_SPAN_SECOND);
    return pool_printf(pool, "%" G_GINT64_FORMAT " %s%s", count,
                       keep.unit == KEEP_RUNS ? "run"
                       : is_days              ? "day"
                                              : "second",
                       text_plural(count));
}

Table *table_new(Pool *pool, const char *name, TableKind kind)
{
    Table *table = POOL_NEW(pool, Table, 1);
    *table = (Table){.name = name, .kind = kind, .columns = pool_array(pool), .reads = pool_array(pool)};
    table->open_end = table->first_start = NO_INSTANT;
    table->progress = NO_PROGRESS;
    return table;
}

Table *table_copy(Pool *pool, const Table *table)
{
    Table *copy = POOL_NEW(pool, Table, 1);
    *copy = *table;
    copy->columns = pool_array(pool);
    FOR_EACH (const Column, column, table->columns)
        *table_add(pool, copy, column->name, column->type, column->role) = *column;
    return copy;
}

Column *column_new(Pool *pool, const char *name, Type type, Role role)
{
    Column *column = POOL_NEW(pool, Column, 1);
    *column = (Column){.name = name, .type = type, .role = role, .settled_at = NO_INSTANT, .filled_at = NO_INSTANT};
    return column;
}

Column *table_add(Pool *pool, Table *table, const char *name, Type type, Role role)
{
    Column *column = column_new(pool, name, type, role);
    g_ptr_array_add(table->columns, column);
    return column;
}

Column *table_find(const Table *table, const char *name)
{
    FOR_EACH (Column, column, table->columns)
        if (name_equal(column->name, name))
            return column;
    return NULL;
}

guint table_position(const Table *table, const Column *column)
{
    guint index = 0;
    return g_ptr_array_find(table->columns, column, &index) ? index + 1 : 0;
}

Column *table_follow(const Table *table, const char *path, const char **rest)
{
    Column *whole = table_find(table, path);
    *rest = NULL;
    if (whole && !whole->retired)
        return whole;
    FOR_EACH (Column, column, table->columns) {
        const size_t length = strlen(column->name);
        if (column->dimension && !column->retired && !column->is_durable &&
            g_ascii_strncasecmp(path, column->name, length) == 0 && path[length] == '.') {
            *rest = path + length + 1;
            return column;
        }
    }
    return NULL;
}

Column *table_role(const Table *table, Role role)
{
    FOR_EACH (Column, column, table->columns)
        if (column->role == role && !column->retired)
            return column;
    return NULL;
}

GPtrArray *table_columns(Pool *pool, const Table *table, Role role)
{
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (Column, column, table->columns)
        if (column->role == role && !column->retired)
            g_ptr_array_add(columns, column);
    return columns;
}

GPtrArray *table_identity(Pool *pool, const Table *table)
{
    return table_columns(pool, table, table_role(table, ROLE_SURROGATE) ? ROLE_SURROGATE : ROLE_KEY);
}

GPtrArray *table_columns_in_use(Pool *pool, const Table *table)
{
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (Column, column, table->columns)
        if (!column->retired)
            g_ptr_array_add(columns, column);
    return columns;
}

GPtrArray *column_names(Pool *pool, const GPtrArray *columns)
{
    GPtrArray *names = pool_array(pool);
    FOR_EACH (const Column, column, columns)
        array_add(names, column->name);
    return names;
}

GPtrArray *table_column_names(Pool *pool, const Table *table)
{
    return column_names(pool, table->columns);
}

gboolean table_only_grows(const Table *stored, const Table *wanted)
{
    FOR_EACH (const Column, was, stored->columns) {
        const Column *now = table_find(wanted, was->name);
        if (!now || now->role != was->role || !type_equal(now->type, was->type))
            return FALSE;
    }
    return TRUE;
}

gboolean table_has_shape(const Table *stored, const Table *wanted)
{
    gboolean is_same = stored->columns->len == wanted->columns->len;
    for (guint i = 0; is_same && i < wanted->columns->len; i++) {
        const Column *was = stored->columns->pdata[i], *now = wanted->columns->pdata[i];
        is_same = name_equal(was->name, now->name) && was->role == now->role && type_equal(was->type, now->type) &&
                  was->history == now->history && name_equal(was->dimension, now->dimension) &&
                  name_equal(was->at, now->at) && was->is_durable == now->is_durable;
    }
    return is_same;
}

Table *table_whole(Pool *pool, const Table *table)
{
    Table *whole = table_copy(pool, table);
    FOR_EACH (Column, column, whole->columns)
        column->retired = FALSE;
    return whole;
}

gint64 revision_seen(const Table *aggregate, const Table *table)
{
    FOR_EACH (const Reading, reading, aggregate->reads)
        if (name_equal(reading->table, table->name))
            return reading->revision;
    return NOT_READ;
}

Keep table_keep(const Table *table)
{
    return table->past.keep.unit == KEEP_UNSTATED ? USUAL_KEEP : table->past.keep;
}

gboolean table_is_dimension(const Table *table)
{
    return table->kind == TABLE_CALENDAR || table->kind == TABLE_TYPE1 || table->kind == TABLE_TYPE2;
}

gboolean table_is_chained(const Table *table)
{
    FOR_EACH (const Column, column, table->columns)
        if (column->is_chained && !column->retired)
            return TRUE;
    return FALSE;
}

gboolean table_is_uncatalogued(const Table *table)
{
    return table->kind == TABLE_STAGE || table->kind == TABLE_VIEW;
}

Column *lookup_target(const Table *dimension, const Column *lookup)
{
    return table_role(dimension, lookup->is_durable ? ROLE_DURABLE : ROLE_SURROGATE);
}

History table_usual_history(const Table *table)
{
    return table->kind == TABLE_TYPE2 ? HISTORY_VERSION : HISTORY_OVERWRITE;
}

gboolean column_looks_up(const Column *column, const Table *dimension)
{
    return !column->retired && name_equal(column->dimension, dimension->name);
}

gboolean column_is_shared(const Column *column)
{
    return column->history == HISTORY_OVERWRITE || column->history == HISTORY_FIXED;
}

gboolean column_converts(const Column *was, const Column *now)
{
    const TypeKind from = was->type.kind, to = now->type.kind;
    if (from == to)
        return now->form >= TEXT_UUID && now->form != was->form;
    return !was->dimension && (to == TYPE_TEXT || (from == TYPE_INTEGER && to == TYPE_DECIMAL) ||
                               (from == TYPE_DATE && to == TYPE_TIMESTAMP));
}

const char *column_type_name(Pool *pool, const Column *column)
{
    return column->form >= TEXT_UUID ? TEXT_FORM_NAMES[column->form] : type_name(pool, column->type);
}
