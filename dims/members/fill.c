#include "dims/members/fill.h"

#include "dims/members/members.h"
#include "warehouse/writes/blanks.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

gboolean column_is_new(const Landed *landed, const Column *column)
{
    return column->added_run && !column->retired &&
           (column->filled_at == NO_INSTANT || column->filled_at == landed->as_of);
}

/* Type 1 writes every value in place anyway, but for a fixed one. */
static gboolean minds_blanks(const Landed *landed, const Column *column)
{
    return landed->table->kind == TABLE_TYPE2 || column->history == HISTORY_FIXED;
}

static gboolean can_be_blank(const Landed *landed, const Column *column)
{
    return column->was_absent && minds_blanks(landed, column);
}

static gboolean has_blanks(const Landed *landed)
{
    return side_exists(landed->load->catalog, landed->table, SIDE_BLANKS);
}

static Table *blanks_table(const Landed *landed)
{
    return side_table(landed->load->sql->pool, landed->load->catalog, landed->table, SIDE_BLANKS);
}

/* A blank that this snapshot's time has filled still counts, in case this is a correction. */
static Sql *blanks_scope_at(const Load *load, const Table *dimension, Instant now)
{
    Sql *sql = dimension_scope(load->sql, dimension, now);
    sql_set_table(sql, "blanks", side_table(sql->pool, load->catalog, dimension, SIDE_BLANKS));
    sql_set(sql, "blank_keys", "SELECT starload_key FROM {blanks} WHERE coalesce(starload_filled, {now}) = {now}");
    return sql;
}

static Sql *blanks_scope(const Landed *landed)
{
    return blanks_scope_at(landed->load, landed->table, landed->as_of);
}

const char *fill_flags(const Landed *landed)
{
    Sql *sql = sql_scope(landed->load->sql);
    sql_set_list(sql, "flags", gaps_told_flags(landed));
    return sql_text(sql, "{flags|, s.@|}");
}

const char *fill_is_blank(const Load *load, const Table *dimension, const Column *column, Instant now, const char *key)
{
    Sql *sql = blanks_scope_at(load, dimension, now);
    sql_set_verbatim(sql, "key", key);
    sql_set_integer(sql, "position", table_position(dimension, column));
    return sql_text(sql, column->was_absent && side_exists(load->catalog, dimension, SIDE_BLANKS)
                             ? "coalesce({key} IN ({blank_keys} AND starload_column = {position}), {false})"
                             : "1 = 0");
}

gboolean fill_describe(const Landed *landed, Sql *outer, const Column *column, const char *key)
{
    const Sql *sql = landed->load->sql;
    const gboolean may_be_blank = can_be_blank(landed, column) && has_blanks(landed);
    sql_set_verbatim(outer, "is_told",
                     sql_text_for(sql, gaps_include(landed, column) ? "s.@" : "1 = 1",
                                  told_flag(sql->pool, landed->table, column), NULL));
    sql_set_verbatim(outer, "is_blank",
                     may_be_blank ? fill_is_blank(landed->load, landed->table, column, landed->as_of, key) : "1 = 0");
    return may_be_blank || gaps_include(landed, column);
}

const char *fill_is_complete(const Landed *landed)
{
    Sql *sql = blanks_scope(landed);
    FOR_EACH (const Column, column, landed->table->columns)
        if (column_is_new(landed, column) && minds_blanks(landed, column))
            return "1 = 0";
    sql_set_list(sql, "positions", NULL);
    FOR_EACH (const Column, column, landed->table->columns)
        if (can_be_blank(landed, column) && !column->retired && has_blanks(landed))
            sql_add_verbatim(sql, "positions", column,
                             pool_printf(sql->pool, "%u", table_position(landed->table, column)));
    /* Of a version that has been cut, the first part is listed, and not the current one. */
    if (*sql_text(sql, "{positions}") && table_is_chained(landed->table))
        return "1 = 0";
    return sql_text(sql, *sql_text(sql, "{positions}")
                             ? "d.{surrogate} NOT IN ({blank_keys} AND starload_column IN ({positions|#}))"
                             : "1 = 1");
}

static gboolean is_lacking(const Landed *landed, const Column *column)
{
    return can_be_blank(landed, column) && (column->retired || gaps_include(landed, column));
}

/* A late member that this snapshot completes is a new row under an old key. */
void fill_begin(const Landed *landed)
{
    Sql *sql = blanks_scope(landed);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, landed->table));
    if (has_blanks(landed))
        rows_delete(sql, landed->load->catalog, blanks_table(landed), sql_text(sql, "starload_filled <> {now}"));
    FOR_EACH (Column, column, landed->table->columns)
        if (is_lacking(landed, column))
            blanks_list(sql, landed->load->catalog, landed->table, column, "{table} d WHERE {is_late}");
}

static void note_told(const Landed *landed, Sql *sql, const Column *column)
{
    sql_set_integer(sql, "position", table_position(landed->table, column));
    rows_update(sql, landed->load->catalog, blanks_table(landed), sql_text(sql, "starload_filled = {now}"),
                sql_text(sql, "starload_column = {position} AND starload_filled IS NULL\n"
                              "  AND starload_key IN (SELECT d.{surrogate} FROM {sent} WHERE {is_told})"));
}

/* A member that a correction finds missing has lost what the snapshot before had filled in. */
static void list_taken_back(const Landed *landed, Sql *sql, Column *column)
{
    const gboolean is_new = column_is_new(landed, column);
    if (!fill_describe(landed, sql, column, sql_text(sql, "d.{surrogate}")) && !is_new)
        return;
    sql_set(sql, "was_awaited", is_new ? "d.{surrogate} > 0" : "{is_blank}");
    blanks_list(sql, landed->load->catalog, landed->table, column,
                "{table} d LEFT JOIN {table} c ON {keys|c.@ = d.@| AND } AND c.{end} {open}\n"
                "WHERE c.{surrogate} IS NULL AND d.@ IS NULL AND {was_awaited}");
}

void fill_end(const Landed *landed, gboolean is_correction)
{
    Sql *sql = blanks_scope(landed);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set(sql, "sent", "{rows} s {join} {table} d ON {keys|d.@ = s.@| AND }");
    FOR_EACH (Column, column, landed->table->columns) {
        const gboolean is_new = column_is_new(landed, column);
        if (can_be_blank(landed, column))
            fill_describe(landed, sql, column, sql_text(sql, "d.{surrogate}"));
        /* A version that overrules an event's has that one's key. */
        sql_set(sql, "is_new", is_new ? "1 = 1" : "(d.{surrogate} > {key_before}{start| OR d.@ = {now}|})");
        if (can_be_blank(landed, column) && !column->retired && has_blanks(landed))
            note_told(landed, sql, column);
        if (is_lacking(landed, column))
            blanks_list(sql, landed->load->catalog, landed->table, column,
                        column->retired ? "{table} d WHERE d.@ IS NULL AND {is_new}"
                                        : "{sent}\nWHERE NOT {is_told} AND d.@ IS NULL AND ({is_new} OR {is_blank})");
        /* A watermark, or a source that leaves members out, brings their first values later. */
        if (is_new && column->filled_at == NO_INSTANT && minds_blanks(landed, column))
            blanks_list(sql, landed->load->catalog, landed->table, column,
                        "{table} d LEFT JOIN {rows} s ON {keys|s.@ = d.@| AND }\n"
                        "WHERE d.@ IS NULL AND d.{surrogate} BETWEEN 1 AND {key_before} AND {keys|s.@ IS NULL| AND }");
        if (is_correction && landed->table->kind == TABLE_TYPE2 && landed->load->step->removes_missing)
            list_taken_back(landed, sql, column);
        if (is_new)
            column->filled_at = landed->as_of;
    }
}
