/* The old rows are written as they are, each start is pinned, and under <changes> the rows become events. */
#include "dims/takeover/takeover.h"

#include "core/moment.h"
#include "dims/members/late.h"
#include "dims/members/members.h"
#include "dims/members/old_keys.h"
#include "dims/takeover/flaws.h"
#include "staging/events/handover.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

/* Sets {kept}: the rows that stay, each with its surrogate key. */
static void keep_rows(const OldRows *old, Sql *sql, const char *changed)
{
    sql_set_verbatim(sql, "changed", changed);
    sql_set(sql, "new_key",
            old->load->step->initial->surrogate
                ? "s.starload_key"
                : "{high_key} + row_number() OVER (ORDER BY {keys|s.@{bytewise}}, s.starload_start)");
    sql_set(sql, "select",
            "SELECT {keys|s.@}{values|, s.@|}, {new_key} AS starload_key, s.starload_start, s.starload_late,\n"
            "  s.starload_deleted{further}");
    sql_set(sql, "kept",
            changed ? "({select}, coalesce(c.starload_end, s.starload_end) AS starload_end\n"
                      "FROM {rows} s LEFT JOIN {changed} c ON c.starload_place = s.starload_place\n"
                      "WHERE NOT coalesce(c.starload_goes, {false}))"
                    : "({select}, s.starload_end FROM {rows} s)");
}

static gint64 insert_rows(const OldRows *old, Sql *sql)
{
    static const char *const patterns[ROLE_FILE] = {
        [ROLE_VALUE] = "CASE WHEN d.starload_late THEN {label} ELSE # END",
        [ROLE_PREVIOUS] = "CASE WHEN d.starload_late THEN {label} ELSE # END",
        [ROLE_DURABLE] = "coalesce(d.starload_durable, min(d.starload_key) OVER (PARTITION BY {keys|d.@}))",
        [ROLE_KEY] = "d.@",
        [ROLE_SURROGATE] = "d.starload_key",
        [ROLE_START] = "coalesce(d.starload_start, {first_start})",
        [ROLE_END] = "coalesce(CASE WHEN NOT d.starload_late THEN d.starload_end END, {open_end})",
        [ROLE_LATE] = "d.starload_late",
        [ROLE_CURRENT] = "(d.starload_late OR d.starload_end IS NULL)",
        [ROLE_DELETED] = "(d.starload_deleted AND NOT d.starload_late)"};
    Table *dimension = old->table;
    const GPtrArray *columns = written_columns(sql->pool, dimension);
    sql_set_list(sql, "row", NULL);
    FOR_EACH (const Column, column, columns) {
        const char *value =
            dimension->kind == TABLE_TYPE2 && column->role == ROLE_VALUE && column_is_shared(column)
                ? dimension_shared_value(sql, dimension, column, "d.starload_start")
                : sql_text_for(sql, column->role == ROLE_PREVIOUS && dimension->kind == TABLE_TYPE2 ? "{null}" : "d.@",
                               column, NULL);
        sql_set_verbatim(sql, "label", member_label(sql, column));
        sql_add_verbatim(sql, "row", column, sql_text_for(sql, patterns[column->role], column, value));
    }
    return rows_insert(sql, old->load->catalog, dimension, columns,
                       sql_text(sql, "SELECT {row|# AS @}\nFROM {kept} d"));
}

/* The facts may come later, when some of these rows have gone. */
static void list_rows(const OldRows *old, Sql *sql)
{
    const Load *load = old->load;
    const Initial *initial = load->step->initial;
    Table *side = side_provide(sql, load->catalog, old->table, SIDE_INITIAL);
    sql_set(sql, "pinned", initial->start ? "CASE WHEN NOT {late} THEN {start} END" : "CAST(NULL AS {timestamp})");
    sql_set(sql, "removed",
            initial->surrogate && *sql_text(sql, "{changed}")
                ? "\nUNION ALL SELECT {keys}, starload_key, NULL FROM {changed} c WHERE starload_goes"
                : "");
    rows_insert(sql, load->catalog, side, written_columns(sql->pool, side),
                sql_text(sql, "SELECT {keys}, {surrogate}, {pinned} AS starload_at FROM {table}{removed}"));
}

/* New keys go on above every old one, also those of rows that are left out. */
static void keep_old_keys(const OldRows *old, Sql *sql, gint64 high_key)
{
    const Initial *initial = old->load->step->initial;
    Progress *progress = &old->table->progress;
    sql_set_verbatim(sql, "landed", old->landed->presence.landed);
    const gint64 landed = sql_integer(sql, "SELECT max(starload_key) FROM {landed} s");
    progress->takeover = (Takeover){TRUE, TRUE, FALSE, MAX(landed, old->landed->load->highest_bad_key),
                                    initial->unknown->len ? text_join(sql->pool, initial->unknown, ", ") : NULL};
    progress->high_key = MAX(high_key, progress->takeover.high_key);
    if (progress->high_key > G_MAXINT64 - G_MAXUINT32)
        sql_fail(sql,
                 "the old key %" G_GINT64_FORMAT " leaves no room for new ones; leave that row out, or remove "
                 "surrogate from <initial>",
                 progress->high_key);
}

/* They are kept if the old table has that column, so new ones have to go on above them too. */
static void keep_old_durables(const OldRows *old, const Sql *sql)
{
    Progress *progress = &old->table->progress;
    const char *name = table_role(old->table, ROLE_DURABLE)->name;
    const gint64 highest = sql_integer(sql, "SELECT max(starload_durable) FROM {kept} k");
    const char *misfit = sql_value(
        sql, "SELECT coalesce(min(starload_durable), 0) FROM {kept} k GROUP BY {keys}\n"
             "HAVING count(starload_durable) < count(*) OR min(starload_durable) < max(starload_durable) OR "
             "min(starload_durable) <= 0\n"
             "UNION ALL SELECT starload_durable FROM (SELECT DISTINCT starload_durable, {keys} FROM {kept} k) k\n"
             "GROUP BY starload_durable HAVING count(*) > 1 LIMIT 1");
    if (highest != 0 && misfit)
        sql_fail(sql,
                 "%s of the old table is no durable key (see the rows with %s): all of a member's rows must have one "
                 "positive number, and no other member that one; correct it, or leave the column out of <initial>",
                 name, g_str_equal(misfit, "0") ? "NULL or 0" : misfit);
    progress->takeover.has_old_durables = highest > 0;
    progress->high_key = MAX(progress->high_key, highest);
}

/* The history so far counts as a snapshot of its last change. A later end is one that is yet to come. */
static void note_last_change(const OldRows *old, const Sql *sql)
{
    const Load *load = old->load;
    Progress *progress = &old->table->progress;
    const char *last = sql_value(sql, "SELECT max(CASE WHEN {end} <= {now} THEN {end} ELSE {start} END)\n"
                                      "FROM {table} WHERE NOT {late}");
    if (last && instant_parse(last, &progress->snapshot_at) && progress->snapshot_at > load->as_of &&
        !load->step->changes && !step_has_dated_snapshots(load->step))
        sql_fail(sql,
                 "the old history has a version that starts at %s, after this snapshot, of %s; check the timezone of "
                 "<initial>'s source, or give a later --as-of",
                 last, instant_text(sql->pool, load->as_of));
    progress->rewritable_at = progress->snapshot_at;
    dimension_spare_times(sql, old->table);
}

static void apply_first_start(const OldRows *old, Sql *sql)
{
    sql_set_instant(sql, "earliest", old->table->first_start);
    if (sql_make(sql, "firsts",
                 "SELECT {keys}, min({start}) AS starload_at FROM {table}\n"
                 "GROUP BY {keys} HAVING min({start}) > {earliest}") > 0)
        rows_update(sql, old->load->catalog, old->table, sql_text(sql, "{start} = {earliest}"),
                    sql_text(sql, "({keys}, {start}) IN (SELECT {keys|f.@}, f.starload_at FROM {firsts} f)"));
}

static const char *describe(const OldRows *old, const Sql *sql, gint64 count)
{
    const Takeover takeover = old->table->progress.takeover;
    return pool_printf(
        sql->pool, "%s, %s", text_count(sql->pool, count, old->table->kind == TABLE_TYPE2 ? "version" : "member"),
        takeover.has_old_keys ? pool_printf(sql->pool, "with the old keys; new ones go on above %" G_GINT64_FORMAT,
                                            old->table->progress.high_key)
                              : "under new keys");
}

void dimension_take_over(const OldRows *old)
{
    if (!old)
        return;
    Load *load = old->load;
    Table *dimension = old->table;
    const gint64 high_key = dimension->progress.high_key;
    LOAD_PHASE(load, "checking the old history");
    flaws_screen(old);
    const char *changed = flaws_find(old, old->landed->rows);
    Sql *sql = dimension_scope(load->sql, dimension, load->as_of);
    sql_set(sql, "further", dimension->kind == TABLE_TYPE2 ? "{durable|, s.starload_durable|}" : "{previous|, s.@|}");
    sql_set(sql, "passed",
            ", s.starload_key, s.starload_start, s.starload_end, s.starload_late, s.starload_deleted{further}");
    sql_set_verbatim(sql, "rows", old_keys_resolve(old, sql_text(sql, "{passed}")));
    keep_rows(old, sql, changed);
    LOAD_PHASE(load, "writing");
    const gint64 count = insert_rows(old, sql);
    load->counts.inserted += count;
    list_rows(old, sql);
    if (load->step->initial->surrogate)
        keep_old_keys(old, sql, high_key);
    if (table_role(dimension, ROLE_DURABLE))
        keep_old_durables(old, sql);
    dimension->progress.key_before = dimension->progress.high_key;
    if (dimension->kind == TABLE_TYPE2)
        note_last_change(old, sql);
    else if (!dimension->junk)
        late_list(load, dimension, sql_text(sql, "SELECT starload_key FROM {kept} k WHERE starload_late"), NO_INSTANT);
    /* Events have the true starts, so that a late one can come before the first. */
    if (load->step->changes)
        events_provide_log(load, dimension, dimension_is_delivered(sql, dimension));
    if (dimension->first_start != NO_INSTANT)
        apply_first_start(old, sql);
    initial_close(old, describe(old, sql, count));
}
