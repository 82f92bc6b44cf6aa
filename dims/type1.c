#include "dims/type1.h"

#include "dims/members/fill.h"
#include "dims/members/late.h"
#include "dims/members/lookups.h"
#include "dims/members/previous.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

static void fill_new_table(Load *load, const Sql *sql, Table *dimension)
{
    Pool *pool = sql->pool;
    GPtrArray *columns = table_columns(pool, dimension, ROLE_SURROGATE);
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_KEY));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_VALUE));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_PREVIOUS));
    columns = array_concat(pool, columns, table_columns(pool, dimension, ROLE_DELETED));
    load->counts.inserted += rows_insert(
        sql, load->catalog, dimension, columns,
        sql_text(sql, "SELECT {high_key} + row_number() OVER (ORDER BY {keys|s.@{bytewise}}) AS {surrogate},\n"
                      "  {keys|s.@}{values|, s.@|}{first_previous}{deleted|, {is_deleted} AS @|}\n"
                      "FROM {wanted} s"));
}

static const char IS_LATE[] = "(l.surrogate IS NOT NULL AND l.completed_at IS NULL)";

/* A correction has to start from the values before this snapshot, which the row no longer shows. */
static void keep_former_values(const Load *load, Sql *sql, Table *dimension, Instant now)
{
    Table *kept = side_provide(sql, load->catalog, dimension, SIDE_OVERWRITTEN);
    GPtrArray *columns = pool_array(sql->pool);
    FOR_EACH (const Column, column, dimension->columns) {
        gboolean is_needed = column->role == ROLE_PREVIOUS && !column->retired;
        FOR_EACH (const Column, other, dimension->columns)
            is_needed |= !other->retired && name_equal(other->behind, column->name);
        if (is_needed)
            array_add(columns, table_find(kept, column->name));
    }
    if (dimension->progress.undoable_at != now)
        rows_delete(sql, load->catalog, kept, NULL);
    dimension->progress.undoable_at = now;
    sql_set_table(sql, "kept", kept);
    sql_set_list(sql, "formers", columns);
    rows_insert(sql, load->catalog, kept, array_concat(sql->pool, table_columns(sql->pool, kept, ROLE_KEY), columns),
                sql_text(sql, "SELECT d.{surrogate}, {formers|d.@}\n"
                              "FROM {changes} c {join} {table} d ON d.{surrogate} = c.{surrogate}\n"
                              "LEFT JOIN {kept} k ON k.starload_key = d.{surrogate}\n"
                              "WHERE k.starload_key IS NULL AND ({formers|d.@ {differs} c.@| OR })"));
}

/* `sql` has {wanted}; the list {next} of the values and then the previous ones to store, and the {joins} that they
 * need; {first_previous}, those for an empty table; {is_deleted}; and {others}: further changes, or nothing. */
static void write_members(Load *load, Sql *sql, Table *dimension, Instant now, OnMoved on_moved)
{
    if (table_is_new(dimension)) {
        fill_new_table(load, sql, dimension);
        return;
    }
    if (sql_make(sql, "changes",
                 "SELECT CASE WHEN d.{surrogate} IS NULL THEN 'I'{deleted| WHEN {is_deleted} AND NOT d.@ THEN 'E'|}\n"
                 "    ELSE 'U' END AS starload_action,\n"
                 "  coalesce(d.{surrogate}, {high_key} +\n"
                 "    row_number() OVER (PARTITION BY d.{surrogate} IS NULL ORDER BY {keys|s.@{bytewise}})) AS "
                 "{surrogate},\n"
                 "  {keys|s.@}{next|, # AS @|}{deleted|, {is_deleted} AS @|}, {is_late} AS starload_completes\n"
                 "FROM {wanted} s\n"
                 "LEFT JOIN {table} d ON {keys|d.@ = s.@| AND }\n"
                 "LEFT JOIN {starload_late} l ON l.table_id = {id} AND l.surrogate = d.{surrogate}{joins}\n"
                 "WHERE d.{surrogate} IS NULL OR {is_late} OR {next|d.@ {differs} #| OR }"
                 "{deleted| OR d.@ {differs} {is_deleted}|}{others}") == 0)
        return;
    sql_set_verbatim(sql, "is_current", dimension_is_current(sql, dimension));
    changed_note(load, sql_text(sql, "(SELECT * FROM {changes} WHERE starload_action = 'U')"),
                 sql_text(sql, "(SELECT * FROM {table} d WHERE {is_current})"));
    if (table_role(dimension, ROLE_PREVIOUS) && !load->step->changes)
        keep_former_values(load, sql, dimension, now);
    const char *relinked = dimension_find_relinked(load, dimension, sql_text(sql, "{changes}"));
    const Counts counts = changes_apply(sql, load->catalog, dimension, sql_text(sql, "{changes}"));
    if (relinked)
        on_moved(load, &(Moved){dimension, .relinked = relinked});
    /* A completion is remembered until the next snapshot, in case this one is corrected. */
    if (counts.updated + counts.expired > 0 && late_has_any(load, dimension)) {
        late_expire(load, dimension, now);
        late_complete(load, dimension,
                      sql_text(sql, "SELECT c.{surrogate} FROM {changes} c WHERE c.starload_completes"), now);
    }
    counts_add(
        &load->counts,
        (Counts){.inserted = counts.inserted, .updated = counts.updated, .deleted = counts.expired + counts.deleted});
}

static const char *next_value(const Landed *landed, Sql *sql, const Column *column)
{
    const gboolean was_absent = fill_describe(landed, sql, column, sql_text(sql, "d.{surrogate}"));
    const gboolean is_fixed = column->history == HISTORY_FIXED && !column_is_new(landed, column);
    sql_set(sql, "takes", is_fixed ? "{is_first}" : "1 = 1");
    if (was_absent)
        sql_set(sql, "takes", "{is_told} AND ({takes} OR {is_blank})");
    sql_set(sql, "otherwise", column->label ? "WHEN NOT {is_late} THEN" : "ELSE");
    return sql_text_for(sql, is_fixed || was_absent ? "CASE WHEN {takes} THEN s.@ {otherwise} d.@ END" : "s.@", column,
                        NULL);
}

static void list_next_previous(const Landed *landed, Sql *sql)
{
    const Load *load = landed->load;
    const Table *dimension = landed->table;
    const GPtrArray *columns = table_columns(sql->pool, dimension, ROLE_PREVIOUS);
    const gboolean has_kept = columns->len > 0 && dimension->progress.undoable_at == landed->as_of;
    const char *former = has_kept ? "CASE WHEN k.starload_key IS NULL THEN d.@ ELSE k.@ END" : "d.@";
    sql_set_table(sql, "kept", side_table(sql->pool, load->catalog, dimension, SIDE_OVERWRITTEN));
    sql_set(sql, "joins", has_kept ? "\nLEFT JOIN {kept} k ON k.starload_key = d.{surrogate}" : "");
    sql_set(sql, "first_previous", "{previous|, {null} AS @|}");
    FOR_EACH (const Column, column, columns) {
        const Column *other = table_find(dimension, column->behind);
        sql_set_verbatim(sql, "was", sql_text_for(sql, former, other, NULL));
        sql_set_verbatim(sql, "becomes", next_value(landed, sql, other));
        sql_set_verbatim(sql, "earlier", sql_text_for(sql, former, column, NULL));
        sql_add(sql, "next", column,
                "CASE WHEN {is_first} THEN NULL WHEN {was} {differs} {becomes} THEN {was} ELSE {earlier} END");
    }
}

void type1_snapshot(Landed *landed, OnMoved on_moved)
{
    Load *load = landed->load;
    Table *dimension = landed->table;
    const char *missing = landed_missing(landed, dimension_is_current(load->sql, dimension));
    const char *wanted = lookups_resolve(load, dimension, landed->rows, fill_flags(landed));
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set_verbatim(sql, "missing", missing);
    sql_set(sql, "is_deleted", "{false}");
    sql_set(sql, "is_late", IS_LATE);
    sql_set(sql, "is_first",
            "d.{surrogate} IS NULL OR d.{surrogate} > {key_before} OR "
            "(l.surrogate IS NOT NULL AND coalesce(l.completed_at, {now}) = {now})");
    sql_set(sql, "others",
            missing
                ? "\nUNION ALL SELECT 'E', d.{surrogate}, {keys|d.@}{values|, d.@|}{previous|, d.@|}, {true}, {false}\n"
                  "FROM {missing} m {join} {table} d ON {keys|d.@ = m.@| AND }"
                : "");
    sql_set_list(sql, "next", NULL);
    const GPtrArray *values = table_columns(sql->pool, dimension, ROLE_VALUE);
    FOR_EACH (const Column, column, values)
        sql_add_verbatim(sql, "next", column, next_value(landed, sql, column));
    list_next_previous(landed, sql);
    write_members(load, sql, dimension, landed->as_of, on_moved);
}

/* A member whose events no longer give it a row loses that row, or is late again if anything points at it. */
static gboolean find_orphans(const Load *load, Sql *sql, const Table *dimension)
{
    sql_set_verbatim(sql, "was_late", dimension_is_late(sql, dimension));
    sql_set_verbatim(sql, "is_referenced", dimension_is_referenced(load, dimension));
    if (table_is_new(dimension) || load->step->changes->deletes->len == 0 ||
        sql_make(sql, "orphans",
                 "SELECT d.{surrogate}, {keys|d.@} FROM {touched} t {join} {table} d ON {keys|d.@ = t.@| AND }\n"
                 "LEFT JOIN {outcome} s ON {keys|s.@ = t.@| AND }\n"
                 "WHERE s.starload_deleted IS NULL AND NOT ({was_late})") == 0)
        return FALSE;
    const GPtrArray *columns = array_concat(sql->pool, table_columns(sql->pool, dimension, ROLE_VALUE),
                                            table_columns(sql->pool, dimension, ROLE_PREVIOUS));
    sql_set_list(sql, "labels", NULL);
    FOR_EACH (const Column, column, columns)
        sql_add_verbatim(sql, "labels", column, member_label(sql, column));
    sql_set(
        sql, "others",
        "\nUNION ALL SELECT CASE WHEN {is_referenced} THEN 'U' ELSE 'D' END, d.{surrogate}, {keys|d.@}{labels|, #|},\n"
        "  {false}, {false} FROM {orphans} d");
    return TRUE;
}

/* A row from before the events tells them its value, but not the one before that. */
static void list_replayed_previous(Sql *sql, const Table *dimension)
{
    const GPtrArray *columns = table_columns(sql->pool, dimension, ROLE_PREVIOUS);
    sql_set(sql, "first_previous", "{previous|, s.@|}");
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        sql_set_verbatim(sql, "other", sql_name(sql, column->behind));
        sql_set_integer(sql, "number", i + 1);
        sql_add(sql, "next", column,
                dimension->progress.has_seeds ? "CASE WHEN s.starload_changes_{number} = 0 AND d.{other} {same} "
                                                "s.{other} AND NOT {is_late} THEN d.@ ELSE s.@ END"
                                              : "s.@");
    }
}

void type1_feed(Load *load, Table *dimension, const Replay *replay, OnMoved on_moved)
{
    Sql *events = sql_about(load->sql, dimension);
    sql_set_verbatim(events, "shown", replay->shown);
    sql_set_verbatim(events, "upserts",
                     previous_derive(events, dimension,
                                     sql_text(events, "(SELECT * FROM {shown} e WHERE NOT e.starload_deleted)"),
                                     "starload_at"));
    sql_set(events, "derived", "{previous|, s.@, s.starload_changes_{n}|}");
    sql_set_verbatim(events, "touched", replay->touched);
    replay_list_outcomes(events, "outcomes", load, dimension);
    /* Only a delete can follow a member's last upsert. */
    sql_make(events, "outcome",
             "SELECT {keys}{outcomes|, @|}{derived}, starload_deleted FROM (\n"
             "  SELECT {keys}{outcomes|, # AS @|}{derived}, starload_next IS NOT NULL AS starload_deleted,\n"
             "    lead(starload_at) OVER member AS starload_later\n"
             "  FROM {upserts} s WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY starload_at)) s\n"
             "WHERE starload_later IS NULL");
    const char *wanted = lookups_resolve(load, dimension, sql_text(events, "{outcome}"),
                                         sql_text(events, "{derived}, s.starload_deleted"));
    Sql *sql = dimension_scope(events, dimension, load->as_of);
    sql_set_verbatim(sql, "wanted", wanted);
    sql_set(sql, "is_deleted", "s.starload_deleted");
    sql_set(sql, "is_late", IS_LATE);
    sql_set(sql, "others", "");
    sql_set(sql, "joins", "");
    sql_set_list(sql, "next", NULL);
    const GPtrArray *values = table_columns(sql->pool, dimension, ROLE_VALUE);
    FOR_EACH (const Column, column, values)
        sql_add(sql, "next", column, "s.@");
    list_replayed_previous(sql, dimension);
    const gboolean has_orphans = find_orphans(load, sql, dimension);
    write_members(load, sql, dimension, load->as_of, on_moved);
    if (has_orphans)
        late_list(
            load, dimension,
            sql_text(sql, "SELECT d.{surrogate} FROM {orphans} o {join} {table} d ON d.{surrogate} = o.{surrogate}"),
            NO_INSTANT);
}

void type1_start_previous(const Load *load, Table *dimension)
{
    const Sql *sql = load->sql;
    FOR_EACH (const Column, column, dimension->columns) {
        if (!column->is_fresh)
            continue;
        Sql *about = sql_about(sql, dimension);
        sql_set_verbatim(about, "is_delivered", dimension_is_delivered(sql, dimension));
        rows_update(
            sql, load->catalog, dimension, sql_text_for(sql, "@ = NULL", column, NULL),
            sql_text_for(about,
                         "@ IS NOT NULL AND {surrogate} IN (SELECT d.{surrogate} FROM {table} d WHERE {is_delivered})",
                         column, NULL));
        dimension->progress.undoable_at = NO_INSTANT;
        dimension->progress.awaits_replay |= dimension->progress.has_events;
    }
}
