/* A row is recorded under the names that its columns had then. A column is the same one while its number is. */
#include "staging/sources/capture_postgres.h"

static const ColumnName *find_name(const GPtrArray *names, const char *name)
{
    FOR_EACH (const ColumnName, candidate, names)
        if (g_str_equal(candidate->name, name))
            return candidate;
    return NULL;
}

/* As literals. */
static GPtrArray *former_names(const Capture *capture, const ColumnName *column)
{
    GPtrArray *literals = pool_array(capture->pool);
    FOR_EACH (const ColumnName, name, capture->recording->names)
        if (name->number == column->number && !find_name(capture->recording->columns, name->name))
            array_add(literals, postgres_literal(capture, name->name));
    return literals;
}

const char *names_applied(const Capture *capture, const char *image)
{
    Pool *pool = capture->pool;
    const char *applied = image;
    FOR_EACH (const ColumnName, column, capture->recording->columns) {
        const GPtrArray *former = former_names(capture, column);
        if (former->len > 0)
            applied = pool_printf(pool, "jsonb_build_object(%s, coalesce(%s -> %s)) || %s",
                                  postgres_literal(capture, column->name), image,
                                  text_join(pool, former, pool_printf(pool, ", %s -> ", image)), applied);
    }
    return applied;
}

/* A column that was added with a default, or has taken another's name, has values that no trigger has seen. */
static void find_untold(Capture *capture)
{
    const Recording *recording = capture->recording;
    if (!recording->is_noted)
        return;
    capture->untold = sql_first_values(
        capture->pool,
        capture_rows(
            capture,
            "SELECT attname FROM pg_attribute WHERE attrelid = %s AND NOT attisdropped AND attnum > %" G_GINT64_FORMAT
            "\n"
            "  AND (atthasdef OR atthasmissing OR attidentity <> '')",
            postgres_table(capture, capture->table), recording->last_column));
    FOR_EACH (const ColumnName, column, recording->columns) {
        const ColumnName *noted = find_name(recording->names, column->name);
        if (noted && noted->number != column->number)
            array_add(capture->untold, column->name);
    }
}

/* A name that was never noted is that of a column which such a row seems to lack. Where none has been dropped, the row
 * has all columns up to some number, and if it lacks just one of those, that is the one. */
static gint64 identify(Capture *capture, SqlRow *row, gboolean has_dropped)
{
    const GPtrArray *had = sql_first_values(
        capture->pool,
        capture_rows(capture,
                     "SELECT jsonb_object_keys(coalesce(new_row, old_row) - '" AS_TEXT_MARK "') FROM %s\n"
                     "WHERE _commit_version = %s",
                     capture->changes, row[1]));
    GPtrArray *lacking = pool_array(capture->pool);
    FOR_EACH (const ColumnName, column, capture->recording->columns) {
        gboolean has_it = !has_dropped && column->number > had->len;
        FOR_EACH (const char, name, had) {
            const ColumnName *known = find_name(capture->recording->names, name);
            has_it |= g_str_equal(name, column->name) || (known && known->number == column->number);
        }
        if (!has_it)
            array_add(lacking, column);
    }
    if (lacking->len == 1 && !has_dropped)
        return ((const ColumnName *)lacking->pdata[0])->number;
    FOR_EACH (const ColumnName, column, lacking)
        array_add(capture->untold, column->name);
    return 0;
}

void names_learn(Capture *capture, const char *condition)
{
    Pool *pool = capture->pool;
    const Recording *recording = capture->recording;
    const GPtrArray *names = array_concat(pool, recording->columns, recording->names);
    GPtrArray *known = pool_array(pool);
    find_untold(capture);
    array_add(known, "'" AS_TEXT_MARK "'");
    FOR_EACH (const ColumnName, name, names)
        array_add(known, postgres_literal(capture, name->name));
    const GPtrArray *strangers = capture_rows(
        capture,
        "SELECT name, min(c._commit_version),\n"
        "  EXISTS (SELECT FROM pg_attribute WHERE attrelid = %s AND attisdropped)::int\n"
        "FROM %s c, jsonb_object_keys(coalesce(c.new_row, c.old_row) - ARRAY[%s]) name WHERE %s GROUP BY 1 ORDER BY 2",
        postgres_table(capture, capture->table), capture->changes, text_join(pool, known, ", "), condition);
    FOR_EACH (SqlRow, row, strangers)
        column_name_add(pool, recording->names, identify(capture, row, text_integer(row[2]) != 0), row[0]);
}

/* A restore numbers the columns anew. */
static gint64 number_after_move(const Recording *recording, gint64 number)
{
    FOR_EACH (const ColumnName, name, recording->names)
        if (name->number == number && find_name(recording->columns, name->name))
            return find_name(recording->columns, name->name)->number;
    return 0;
}

void names_renew(const Capture *capture, gboolean has_moved)
{
    Recording *recording = capture->recording;
    GPtrArray *renewed = array_concat(capture->pool, recording->columns, pool_array(capture->pool));
    FOR_EACH (const ColumnName, name, recording->names)
        if (!find_name(recording->columns, name->name))
            column_name_add(capture->pool, renewed,
                            has_moved && recording->is_noted ? number_after_move(recording, name->number)
                                                             : name->number,
                            name->name);
    recording->names = renewed;
    recording->last_column = text_integer(capture_value(capture, "SELECT relnatts FROM pg_class WHERE oid = %s",
                                                        postgres_table(capture, capture->table)));
}
