#include "staging/landing/refining.h"
#include "warehouse/writes/merge.h"

/* Any other statement may add rows, or need the columns without naming them. */
gboolean rejoining_applies(const Landed *landed)
{
    const Load *load = landed->load;
    const Step *step = load->step;
    FOR_EACH (const Cleanse, statement, step->cleanses)
        if (sql_assigns(load->sql->pool, statement->sql, PLACE_COLUMN.name))
            return FALSE;
    return load->shortcuts != SHORTCUTS_OFF && sieve_kind(load->sql) == SIEVE_IN_PROCESS &&
           cleanses_are_all(step, "UPDATE|DELETE") && !step->landing_is_read_later && !step->landing_is_read_whole &&
           !load->masks && !extract_is_in_warehouse(landed->extract);
}

Narrow rejoining_narrow(const Load *load, const Table *whole)
{
    Pool *pool = load->sql->pool;
    const Narrow narrow = {table_new(pool, whole->name, whole->kind), POOL_NEW(pool, size_t, whole->columns->len)};
    for (guint i = 0; i < whole->columns->len; i++) {
        Column *column = whole->columns->pdata[i];
        if (!name_equal(column->name, PLACE_COLUMN.name) && name_index(load->step->sql_names, column->name) < 0)
            continue;
        narrow.positions[narrow.table->columns->len] = i;
        g_ptr_array_add(narrow.table->columns, column);
    }
    scratch_create(load->sql, narrow.table);
    return narrow;
}

/* The place, and the columns that an UPDATE names. */
static GPtrArray *columns_to_read_back(const Load *load, const Table *landing)
{
    Pool *pool = load->sql->pool;
    GPtrArray *columns = pool_array(pool), *names = pool_array(pool);
    FOR_EACH (const Cleanse, statement, load->step->cleanses)
        if (sql_starts_with(statement->sql, "UPDATE"))
            g_ptr_array_extend(names, sql_names(pool, statement->sql), NULL, NULL);
    g_ptr_array_add(columns, table_find(landing, PLACE_COLUMN.name));
    FOR_EACH (Column, column, landing->columns)
        if (column != columns->pdata[0] && name_index(names, column->name) >= 0)
            g_ptr_array_add(columns, column);
    return columns;
}

static gboolean next_row(Reader *reader, GError **error)
{
    Rejoined *rejoined = (Rejoined *)reader;
    const Value *refined = rejoined->next_refined(rejoined, error);
    if (!refined)
        return FALSE;
    do
        reader->values = rejoined->next_raw(rejoined, error);
    while (reader->values && reader->values[rejoined->raw_width - 1].integer != refined[0].integer);
    if (!reader->values)
        return !*error && FAIL(error, "the cleansed rows have come back out of order; this is a fault in starload");
    for (size_t i = 0; i + 1 < rejoined->raw_width; i++)
        reader->fields[i] = value_text(&reader->values[i], &rejoined->spaces[i]);
    reader->is_utf8 = TRUE;
    for (size_t i = 1; i < rejoined->refined_width; i++) {
        reader->fields[rejoined->positions[i]] = value_text(&refined[i], &rejoined->spaces[rejoined->positions[i]]);
        reader->is_utf8 &=
            refined[i].kind != VALUE_TEXT || g_utf8_validate_len(refined[i].text, refined[i].length, NULL);
    }
    return TRUE;
}

Rejoining rejoining_start(const Landed *landed, const Layout *raw, size_t size)
{
    Sql *sql = sql_scope(landed->load->sql);
    const GPtrArray *columns = columns_to_read_back(landed->load, raw->landing);
    const Readback readback = computing_describe(landed, raw, columns);
    Extract *extract = extract_again(landed->extract, layout_headings(sql->pool, raw));
    Reader *reader = extract->reader = reader_new(size);
    Rejoined *rejoined = (Rejoined *)reader;
    rejoined->raw_width = raw->landing->columns->len;
    rejoined->refined_width = readback.columns->len;
    rejoined->positions = POOL_NEW(reader->pool, size_t, readback.columns->len);
    for (guint i = 0; i < readback.columns->len; i++) {
        rejoined->positions[i] =
            i < columns->len ? table_position(raw->landing, columns->pdata[i]) - 1 : extract->headings->len;
        if (i >= columns->len)
            g_ptr_array_add(extract->headings, readback.headings->pdata[i]);
    }
    rejoined->spaces = POOL_NEW(reader->pool, ValueSpace, extract->headings->len);
    reader->headings = extract->headings;
    reader->next = next_row;
    reader_allot_fields(reader);
    layout_find_unchanged(landed->layout, raw, column_names(sql->pool, columns));
    sql_set_verbatim(sql, "refined", readback.relation);
    sql_set_list(sql, "read", readback.columns);
    return (Rejoining){extract, rejoined, sql_text(sql, "SELECT {read} FROM {refined} s")};
}
