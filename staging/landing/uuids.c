#include "staging/landing/uuids.h"

#include "warehouse/writes/sides.h"

unsigned uuids_cases_of(const Value *value)
{
    unsigned cases = 0;
    if (value->kind != VALUE_TEXT || value->length != UUID_LENGTH || !text_is_uuid((Slice){value->text, value->length}))
        return 0;
    for (size_t i = 0; i < value->length; i++)
        cases |= g_ascii_islower(value->text[i]) ? UUIDS_LOWER : g_ascii_isupper(value->text[i]) ? UUIDS_UPPER : 0;
    return cases;
}

unsigned uuids_cases_in(const Batch *batch, size_t key_count)
{
    unsigned cases = 0;
    for (size_t row = 0; row < batch->rows; row++)
        for (size_t i = 0; i < key_count; i++)
            cases |= uuids_cases_of(&batch_row(batch, row)[i]);
    return cases;
}

/* sql_about(), and the list {texts} of the keys that are text, the two conditions {has_lower} and {has_upper}, and
 * {known}: the keys that the dimension has a row or an event for. */
static Sql *uuid_scope(const Load *load, const Table *dimension)
{
    Sql *sql = sql_about(load->sql, dimension);
    const GPtrArray *keys = table_columns(sql->pool, dimension, ROLE_KEY);
    sql_set_list(sql, "texts", NULL);
    FOR_EACH (const Column, key, keys)
        if (key->type.kind == TYPE_TEXT)
            sql_add_verbatim(sql, "texts", key, NULL);
    sql_set(sql, "has_lower", "({texts|CASE WHEN length(@) = 36 THEN @ <> upper(@) AND {is_uuid} END| OR })");
    sql_set(sql, "has_upper", "({texts|CASE WHEN length(@) = 36 THEN @ <> lower(@) AND {is_uuid} END| OR })");
    sql_set_table(sql, "log", side_table(sql->pool, load->catalog, dimension, SIDE_EVENTS));
    sql_set(sql, "known",
            dimension->progress.has_events ? "(SELECT {keys} FROM {table} UNION ALL SELECT {keys} FROM {log})"
                                           : "{table}");
    return sql;
}

gboolean uuids_may_differ(const Load *load, const Table *dimension, unsigned cases)
{
    if (cases != UUIDS_LOWER && cases != UUIDS_UPPER)
        return cases != 0;
    return sql_value(uuid_scope(load, dimension), cases == UUIDS_LOWER
                                                      ? "SELECT 1 FROM {known} d WHERE {has_upper} LIMIT 1"
                                                      : "SELECT 1 FROM {known} d WHERE {has_lower} LIMIT 1") != NULL;
}

static unsigned cases_sent(const Sql *sql)
{
    const GPtrArray *rows =
        sql_rows(sql, "SELECT count(CASE WHEN {has_lower} THEN 1 END), count(CASE WHEN {has_upper} THEN 1 END)\n"
                      "FROM {sent} s");
    FOR_EACH (SqlRow, row, rows)
        return (text_integer(row[0]) ? UUIDS_LOWER : 0) | (text_integer(row[1]) ? UUIDS_UPPER : 0);
    return 0;
}

/* Makes {respellings}. A key that the dimension has as it is stays so, even if format 1 has stored its twin too. */
static gboolean find_respellings(Sql *sql)
{
    return sql_make(sql, "strangers",
                    "SELECT {keys|s.@} FROM (SELECT DISTINCT {keys} FROM {sent} s WHERE {has_lower} OR {has_upper}) s\n"
                    "LEFT JOIN {table} d ON {keys|d.@ = s.@| AND } WHERE d.{surrogate} IS NULL") > 0 &&
           sql_make(
               sql, "respellings",
               "SELECT * FROM (\n"
               "  SELECT u.*, {keys|first_value(@) OVER twins AS starload_spelled_{n}} FROM (\n"
               "    SELECT {keys}, 1 AS starload_is_sent FROM {strangers} UNION ALL SELECT {keys}, 0 FROM {known} d\n"
               "    WHERE {texts|lower(d.@) IN (SELECT lower(s.@) FROM {strangers} s)| AND }) u\n"
               "  WINDOW twins AS (PARTITION BY {folded|#} ORDER BY starload_is_sent, {keys|@{bytewise}})) u\n"
               "WHERE starload_is_sent = 1 AND ({keys|@ <> starload_spelled_{n}| OR })") > 0;
}

const char *uuids_respell(const Load *load, const KeyedRows *keyed)
{
    if (!table_is_dimension(keyed->dimension))
        return keyed->rows;
    Sql *sql = uuid_scope(load, keyed->dimension);
    const GPtrArray *keys = table_columns(sql->pool, keyed->dimension, ROLE_KEY);
    const GPtrArray *parts = column_names(sql->pool, keyed->parts);
    sql_set_list(sql, "sought", NULL);
    sql_set_list(sql, "folded", NULL);
    for (guint i = 0; i < keys->len; i++) {
        const Column *key = keys->pdata[i];
        sql_add_verbatim(sql, "sought", key, sql_name(sql, parts->pdata[i]));
        sql_add(sql, "folded", key, key->type.kind == TYPE_TEXT ? "CASE WHEN {is_uuid} THEN lower(@) ELSE @ END" : "@");
    }
    sql_set_verbatim(sql, "rows", keyed->rows);
    sql_set_verbatim(sql, "sent",
                     keyed->suspects ? keyed->suspects : sql_text(sql, "(SELECT {sought|s.# AS @} FROM {rows} s)"));
    if (!*sql_text(sql, "{texts}") || !uuids_may_differ(load, keyed->dimension, cases_sent(sql)) ||
        !find_respellings(sql))
        return keyed->rows;
    sql_set_list(sql, "respelled", NULL);
    FOR_EACH (const Column, column, keyed->columns) {
        const int part = name_index(parts, column->name);
        sql_add(sql, "respelled", column,
                part < 0 ? "s.@"
                         : pool_printf(sql->pool, "CAST(coalesce(r.starload_spelled_%d, s.@) AS {type})", part + 1));
    }
    sql_set_verbatim(sql, "passed", keyed->passed);
    sql_make(sql, "aligned",
             "SELECT {respelled|# AS @}{passed}\nFROM {rows} s LEFT JOIN {respellings} r ON {sought|r.@ = s.#| AND }");
    return sql_text(sql, "{aligned}");
}

static gboolean align(Landed *landed, const Table *dimension, const GPtrArray *parts)
{
    const char *before = landed->rows;
    if (landed->count > 0)
        landed->rows =
            uuids_respell(landed->load, &(KeyedRows){dimension, before, layout_inputs(landed->load, landed->layout),
                                                     parts, ", s.starload_place", NULL});
    return landed->rows != before;
}

void uuids_align_keys(Landed *landed, const Table *table)
{
    if (align(landed, table, table_columns(landed->load->sql->pool, table, ROLE_KEY)))
        landed->is_ascending = FALSE;
}

void uuids_align_lookup(Landed *landed, const Column *lookup)
{
    const Catalog *catalog = landed->load->catalog;
    align(landed, catalog_find(catalog, lookup->dimension),
          input_columns(landed->load->sql->pool, catalog, landed->table, lookup));
}
