#include "staging/respelling.h"

#include "warehouse/state/runlog.h"
#include "warehouse/writes/sides.h"

#include <string.h>

/* A dimension finds a uuid in either letter case. */
static gboolean stays(const Table *table, TextForm form, Slice stored, GString *space)
{
    Slice spelled = stored;
    if (!text_form_apply(form, &spelled, space) || !spelled.text)
        return TRUE;
    return spelled.length == stored.length &&
           (form == TEXT_UUID && table_is_dimension(table) ? g_ascii_strncasecmp : strncmp)(spelled.text, stored.text,
                                                                                            stored.length) == 0;
}

static void check_key(const Load *load, const Table *stored, const Column *key)
{
    Sql *sql = sql_about(load->sql, stored);
    GString *space = pool_string(sql->pool);
    sql_set_verbatim(sql, "key", sql_name(sql, key->name));
    sql_set_table(sql, "log", side_table(sql->pool, load->catalog, stored, SIDE_EVENTS));
    g_autoptr(Reader) reader =
        sql_query(sql, stored->progress.has_events ? "SELECT {key} FROM {table} UNION ALL SELECT {key} FROM {log}"
                                                   : "SELECT {key} FROM {table}");
    while (sql_next(sql, reader))
        if (!stays(stored, key->form, reader->fields[0], space))
            sql_fail(sql,
                     "with %s on the key %s, the loaded %s would come in another spelling and be taken for a new key; "
                     "remove that, or start afresh with `starload drop JOB %s --force`",
                     text_form_attribute(sql->pool, key->form), key->name, text_cite(sql->pool, reader->fields[0]),
                     stored->name);
}

void respelling_check_keys(const Load *load, const Table *stored, const Table *wanted)
{
    FOR_EACH (const Column, key, wanted->columns) {
        const Column *was = stored && key->role == ROLE_KEY && key->form ? table_find(stored, key->name) : NULL;
        if (was && was->form != key->form && was->type.kind == TYPE_TEXT &&
            (stored->adopted || !column_converts(was, key)))
            check_key(load, stored, key);
    }
}

static gboolean is_read_by_sql(const Load *load)
{
    FOR_EACH (const Step, other, load->job->steps)
        FOR_EACH (const Step, read, other->reads)
            if (other != read && name_equal(read->name, load->step->name))
                return TRUE;
    return FALSE;
}

/* A float has only gained its last digits, which few keys have room for. */
static gboolean keeps_all_digits_in_a_key(Pool *pool, const Mapping *mapping, guint part)
{
    const Column *column =
        mapping->dimension ? table_columns(pool, mapping->dimension->table, ROLE_KEY)->pdata[part] : mapping->column;
    return column->role == ROLE_KEY && (column->type.kind == TYPE_TEXT || column->type.kind == TYPE_FLOAT);
}

static gboolean tells_rows_apart(const Load *load, const Mapping *mapping)
{
    const Column *column = mapping->column;
    if (load->step->table->kind >= TABLE_PLAIN && load->step->mode != MODE_MERGE)
        return is_read_by_sql(load);
    return column->role == ROLE_KEY || column->dimension || column->history == HISTORY_VERSION;
}

void respelling_check_source(const Extract *extract)
{
    const Load *load = extract->load;
    Pool *pool = load->sql->pool;
    FOR_EACH (const Mapping, mapping, load->step->mappings) {
        for (guint part = 0; part < mapping->from->len && !load->force; part++) {
            const char *name = mapping->from->pdata[part];
            const int index = heading_index(extract->headings, name);
            const Heading *heading = index < 0 ? NULL : extract->headings->pdata[index];
            const gboolean is_float = heading && heading->type.kind == TYPE_FLOAT;
            if (!heading || !heading->former || !tells_rows_apart(load, mapping) ||
                (is_float && !keeps_all_digits_in_a_key(pool, mapping, part)) ||
                !runlog_last_was_format_1(load->sql, load->step->name))
                continue;
            sql_fail(load->sql,
                     "%s is %s, and is now spelled otherwise than when it was loaded, so its rows would be taken for "
                     "new ones; select %s AS %s to keep its spelling, or run with --force to take the new one",
                     name, is_float ? "a float" : "binary", text_replace(pool, heading->former, "#", name), name);
        }
    }
}
