/* The checks on landed rows as a whole: the number of bad ones, and rows that share a key. */
#include "staging/landing/landed.h"

#include <string.h>

/* A dry run goes on to the last snapshot, to name the bad rows of them all. */
void landed_check_rejects(const Landed *landed)
{
    Load *load = landed->load;
    const gint64 count = rejects_count(load->rejects);
    load->has_too_many_rejects |= allowance_exceeded(load->step->max_rejects, count, load->counts.read);
    const gboolean is_trial = warehouse_access(load->sql->warehouse) == ACCESS_TRIAL;
    if (load->has_too_many_rejects && !(landed->more_follow && is_trial))
        sql_fail(load->sql,
                 "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " rows %s bad, and max-rejects is %s:%s\n"
                 "Correct them or raise max-rejects; %s lists them all.%s",
                 count, load->counts.read, count == 1 ? "is" : "are",
                 allowance_text(load->sql->pool, load->step->max_rejects), rejects_summary(load->rejects),
                 is_trial ? "this dry run" : "`starload rejects`",
                 load->initial ? " <initial> takes no \"format\": export its times as 2024-01-31 14:30:00, or read the "
                                 "file in a <stage> that has one, and that with <sql>."
                               : "");
}

static Slice *slices_of(Pool *pool, SqlRow *row, guint count)
{
    Slice *slices = POOL_NEW(pool, Slice, count);
    for (guint i = 0; i < count; i++)
        slices[i] = slice_of(row[i]);
    return slices;
}

static void report_clash(const Landed *landed, const GPtrArray *rows)
{
    const Load *load = landed->load;
    Pool *pool = load->sql->pool;
    const GPtrArray *inputs = layout_inputs(load, landed->layout);
    const Slice *first = slices_of(pool, rows->pdata[0], inputs->len + 1),
                *second = slices_of(pool, rows->pdata[1], inputs->len + 1);
    GPtrArray *differing = pool_array(pool);
    for (guint i = 0; i < inputs->len; i++)
        if (g_strcmp0(first[i].text, second[i].text) != 0)
            g_ptr_array_add(differing, inputs->pdata[i]);
    const Changes *changes = load->step->changes;
    const char *remedy =
        !changes ? "Correct the source, remove one with a <cleanse>, or add what tells them apart to the key."
        : changes->order->len == 0
            ? "Name the column that tells which came last in order=\"...\" on <changes>."
            : pool_printf(pool, "They tie on order=\"%s\" too; add a column that tells which came last.",
                          text_join(pool, changes->order, ", "));
    sql_fail(load->sql, "two rows have %s, and differ:\n  %s: %s\n  %s: %s\n%s",
             landed_cite(landed, pool, inputs, first, layout_identity(load, landed->layout)),
             landed_place(landed, pool, first[inputs->len]), landed_cite(landed, pool, inputs, first, differing),
             landed_place(landed, pool, second[inputs->len]), landed_cite(landed, pool, inputs, second, differing),
             remedy);
}

/* Sets {delivery}: a comma and the last part of a row's delivery. It is empty, and FALSE is given, if there is only
 * one. */
static gboolean describe_deliveries(const Extract *extract, Sql *sql)
{
    GString *spans = pool_string(sql->pool);
    guint deliveries = 0;
    for (guint part = 0, first = 0; part < extract_parts(extract); part++) {
        if (!extract_ends_delivery(extract, part))
            continue;
        if (first < part)
            g_string_append_printf(spans, "WHEN {place_part} BETWEEN %u AND %u THEN %u ", first, part, part);
        first = part + 1;
        deliveries++;
    }
    extract_define_part(sql);
    sql_set(sql, "spans", spans->str);
    sql_set(sql, "delivery",
            deliveries < 2   ? ""
            : spans->len > 0 ? ", CASE {spans}ELSE {place_part} END"
                             : ", {place_part}");
    return deliveries > 1;
}

static void remove_duplicates(Landed *landed)
{
    Sql *sql = landed_scope(landed);
    if (!sql_value(sql, "SELECT 1 FROM {rows} s GROUP BY {identity} HAVING count(*) > 1 LIMIT 1"))
        return;
    const gboolean has_several = describe_deliveries(landed->extract, sql);
    sql_set_list(sql, "flags", gaps_told_flags(landed));
    sql_make(sql, "distinct",
             "SELECT {inputs}{flags|, @|}, min(starload_place) AS starload_place FROM {rows} s\n"
             "GROUP BY {inputs}{flags|, @|}{delivery}");
    const GPtrArray *clash =
        sql_rows(sql, "SELECT {inputs}, starload_place FROM (\n"
                      "  SELECT s.*, count(*) OVER (PARTITION BY {identity}{delivery}) AS starload_count\n"
                      "  FROM {distinct} s) s\n"
                      "WHERE starload_count > 1 ORDER BY {identity}, starload_place LIMIT 2");
    if (clash->len > 1)
        report_clash(landed, clash);
    landed->rows = sql_text(sql, "{distinct}");
    if (!has_several)
        return;
    revisits_compare_files(landed, landed->rows);
    sql_make(sql, "latest",
             "SELECT {inputs}{flags|, @|}, starload_place FROM (\n"
             "  SELECT s.*, row_number() OVER (PARTITION BY {identity} ORDER BY starload_place DESC) AS starload_rank\n"
             "  FROM {distinct} s) s\n"
             "WHERE starload_rank = 1");
    landed->rows = sql_text(sql, "{latest}");
}

void landed_settle(Landed *landed)
{
    Load *load = landed->load;
    if (!landed->table->adopted && landed->table->kind != TABLE_STAGE)
        long_keys_reject(landed, landed->table, layout_identity(load, landed->layout));
    rounding_reject(landed);
    landed_check_rejects(landed);
    LOAD_PHASE(load, "comparing");
    marks_settle(landed);
    if (landed->gaps->len > 0)
        landed->rows = gaps_flag(landed);
    if (landed->layout->key_count > 0 && landed->count > 1 &&
        (!landed->is_ascending || load->shortcuts == SHORTCUTS_OFF))
        remove_duplicates(landed);
    revisits_compare_stored(landed);
}
