/* An index may hold only keys of some size, which counts after compression. So the warehouse is asked to store the
 * few that are long, and to tell their size. */
#include "staging/landing/traits.h"

enum { WORD_BYTES = 8, LENGTH_BYTES = 4 };

void long_keys_reject(Landed *landed, const Table *table, const GPtrArray *parts)
{
    const Dialect *dialect = warehouse_dialect(landed->load->sql->warehouse);
    if (!dialect->longest_key || landed->count == 0)
        return;
    Sql *sql = sql_scope(landed->load->sql);
    /* An entry starts with a word, and has one more for a version's start. */
    int room = dialect->longest_key - WORD_BYTES * (1 + (table->kind == TABLE_TYPE2)), texts = 0;
    gboolean has_text = FALSE;
    sql_set_list(sql, "texts", NULL);
    FOR_EACH (const Column, part, parts) {
        has_text |= part->type.kind == TYPE_TEXT && part != &EVENT_COLUMNS[EVENT_ORDER];
        texts += part->type.kind == TYPE_TEXT;
        if (part->type.kind == TYPE_TEXT)
            sql_add_verbatim(sql, "texts", part, NULL);
        else
            room -= part->type.kind == TYPE_DECIMAL ? DECIMAL_TEXT_SIZE : WORD_BYTES;
    }
    if (!has_text)
        return;
    room -= (texts - 1) * LENGTH_BYTES; /* for their alignment */
    const int safe = room - texts * LENGTH_BYTES;
    Traits traits;
    if (traits_of(landed, landed->rows, parts, &traits) && (gint64)traits.bytes <= safe)
        return;
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_integer(sql, "room", room);
    sql_set_integer(sql, "safe", safe);
    sql_set(sql, "long", "FROM {rows} s WHERE {texts|{byte_count}| + } > {safe}");
    if (!sql_value(sql, "SELECT 1 {long} LIMIT 1"))
        return;
    sql_make(sql, "long_keys", "SELECT DISTINCT {texts} {long}");
    landed_reject(
        landed,
        sql_text(sql, "\nLEFT JOIN (SELECT *, 1 AS starload_is_long FROM {long_keys} WHERE {texts|{stored_size}| + } > "
                      "{room}) k\n"
                      "  ON {texts|k.@ = s.@| AND }"),
        "k.starload_is_long IS NOT NULL", parts,
        pool_printf(sql->pool,
                    "is too long for a key of %s, as an index of %s holds %d bytes; shorten it, or use a hash of it",
                    table->name, dialect->name, dialect->longest_key));
}
