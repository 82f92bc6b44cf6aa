/* Finds a PostgreSQL table's recording, and keeps what has to be known of it. */
#include "core/json.h"
#include "staging/sources/capture_postgres.h"

#include <string.h>

enum { LONGEST_OWN_NAME = 63 };
enum { AT_NAME, AT_TABLE, AT_SCHEMA, AT_OWN_NAME };

static const char PREFIX[] = "starload_changes_";

const char *postgres_literal(const Capture *capture, const char *text)
{
    const char *escaped = text_replace(capture->pool, text, "\\", "\\\\");
    return pool_printf(capture->pool, "E%s", text_quote(capture->pool, escaped, '\''));
}

const char *postgres_table(const Capture *capture, const char *name)
{
    return pool_printf(capture->pool, "to_regclass(%s)::oid", postgres_literal(capture, name));
}

void column_name_add(Pool *pool, GPtrArray *names, gint64 number, const char *name)
{
    ColumnName *added = POOL_NEW(pool, ColumnName, 1);
    *added = (ColumnName){number, name};
    g_ptr_array_add(names, added);
}

static void read_note(Capture *capture)
{
    Recording *recording = capture->recording;
    const char *comment = capture_value(capture, "SELECT obj_description(%s, 'pg_class')", capture->id);
    yajl_val note = comment ? json_parse(capture->pool, comment) : NULL, names = json_member(note, "names");
    if (!json_text(note, "id"))
        return;
    capture->id = json_text(note, "id");
    capture->first_name = json_text(note, "table");
    recording->is_noted = TRUE;
    recording->home = json_text(note, "home");
    recording->recorded = json_integer(note, "recorded");
    recording->equipped = json_integer(note, "equipped");
    recording->tables = json_integer(note, "tables");
    recording->last_column = json_integer(note, "last_column");
    for (size_t i = 0; YAJL_IS_OBJECT(names) && i < names->u.object.len; i++)
        column_name_add(capture->pool, recording->names, json_integer(names, names->u.object.keys[i]),
                        names->u.object.keys[i]);
}

void recording_save(const Capture *capture)
{
    const Recording *recording = capture->recording;
    yajl_gen writer = json_writer(capture->pool);
    yajl_gen_map_open(writer);
    json_put_text(writer, "id", capture->id);
    json_put_text(writer, "table", capture->first_name);
    json_put_text(writer, "home", recording_home(capture));
    json_put_integer(writer, "recorded", recording->recorded);
    json_put_integer(writer, "equipped", recording->equipped);
    json_put_integer(writer, "tables", recording->tables);
    json_put_integer(writer, "last_column", recording->last_column);
    json_write_text(writer, "names");
    yajl_gen_map_open(writer);
    FOR_EACH (const ColumnName, name, recording->names)
        json_put_integer(writer, name->name, name->number);
    yajl_gen_map_close(writer);
    yajl_gen_map_close(writer);
    capture_run(capture, "COMMENT ON TABLE %s IS %s", capture->changes,
                postgres_literal(capture, json_written(writer)));
}

/* The name is tried as it stands, and then as SQL would read it. A table that has been renamed or moved is tied to its
 * changes by its trigger, whose function has their name. */
void recording_find(Capture *capture, const char *table)
{
    Pool *pool = capture->pool;
    const char *name = postgres_literal(capture, table);
    const GPtrArray *rows = capture_rows(
        capture,
        "SELECT c.relname, format('%%I.%%I', n.nspname, c.relname), coalesce(p.pronamespace, n.oid)::regnamespace, "
        "p.proname\n"
        "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
        "LEFT JOIN pg_trigger t ON t.tgrelid = c.oid AND t.tgname = 'starload_capture_truncate'\n"
        "LEFT JOIN pg_proc p ON p.oid = t.tgfoid AND starts_with(p.proname, '%s')\n"
        "WHERE c.relkind IN ('r', 'p') AND c.oid = coalesce(to_regclass(quote_ident(%s)), %s)",
        PREFIX, name, strchr(table, ' ') && !strchr(table, '"') ? "NULL" : pool_printf(pool, "to_regclass(%s)", name));
    if (rows->len == 0)
        return;
    SqlRow *row = rows->pdata[0];
    const char *own = row[AT_OWN_NAME] ? row[AT_OWN_NAME] : pool_printf(pool, "%s%s", PREFIX, row[AT_NAME]);
    if (strlen(own) > LONGEST_OWN_NAME)
        own =
            pool_printf(pool, "%s%s", PREFIX, pool_take(pool, g_compute_checksum_for_string(G_CHECKSUM_MD5, own, -1)));
    capture->name = row[AT_NAME];
    capture->table = row[AT_TABLE];
    capture->changes = pool_printf(pool, "%s.%s", row[AT_SCHEMA], text_quote(pool, own, '"'));
    Recording *recording = capture->recording = POOL_NEW(pool, Recording, 1);
    *recording = (Recording){
        .schema = row[AT_SCHEMA],
        .pruned = pool_printf(pool, "%s.%s", row[AT_SCHEMA],
                              text_quote(pool, pool_printf(pool, "starload_pruned_%s", own + strlen(PREFIX)), '"')),
        .columns = pool_array(pool),
        .names = pool_array(pool)};
    rows = capture_rows(
        capture,
        "SELECT attname, attnum FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped\n"
        "ORDER BY attnum",
        postgres_table(capture, capture->table));
    capture->columns = sql_first_values(pool, rows);
    FOR_EACH (SqlRow, column, rows)
        column_name_add(pool, recording->columns, text_integer(column[1]), column[0]);
    capture->id = capture_value(capture, "SELECT %s", postgres_table(capture, capture->changes));
    if (capture->id)
        read_note(capture);
}

/* Some hosted servers do not tell their identity. */
const char *recording_home(const Capture *capture)
{
    const gboolean may_ask =
        capture_value(capture, "SELECT 1 WHERE has_function_privilege('pg_control_system()', 'EXECUTE')") != NULL;
    return capture_value(capture, "SELECT concat(%s, ' ', %s)", postgres_table(capture, capture->changes),
                         may_ask ? "(pg_control_system()).system_identifier" : "''");
}

gboolean recording_has_moved(const Capture *capture)
{
    const char *was = capture->recording->home, *now = recording_home(capture);
    return (was && now && !g_str_has_prefix(was, now) && !g_str_has_prefix(now, was)) ||
           capture_value(capture,
                         "SELECT 1 FROM %s WHERE transaction_id >= txid_snapshot_xmax(txid_current_snapshot()) LIMIT 1",
                         capture->changes);
}
