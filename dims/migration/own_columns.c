/* Migrates the columns that starload adds to a dimension. */
#include "core/moment.h"
#include "core/order.h"
#include "dims/members/members.h"
#include "dims/migration/migration.h"
#include "warehouse/sql/days.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/sides.h"

void migration_rename_own(Load *load, Table *dimension)
{
    for (Role role = ROLE_SURROGATE; role <= ROLE_DURABLE; role++) {
        const Column *stored = table_role(dimension, role), *wanted = table_role(load->step->table, role);
        if (!stored || !wanted || name_equal(stored->name, wanted->name))
            continue;
        LOAD_TELL(load, "Renames the column %s to %s.", stored->name, wanted->name);
        catalog_rename_column(load->sql, load->catalog, dimension, stored, wanted->name);
    }
}

/* One that was retired in that role comes back. */
static void add_own_column(const Load *load, Table *shape, Role role)
{
    const Column *wanted = table_role(load->step->table, role);
    Column *column = table_find(shape, wanted->name);
    if (column && column->role != role)
        sql_fail(load->sql, "the table has a column %s already; choose another name with %s=\"...\"", column->name,
                 ROLE_NAMES[role]);
    *(column ? column : table_add(load->sql->pool, shape, wanted->name, wanted->type, role)) = *wanted;
}

/* It stays, so that the others keep their positions, and is cleared, so that no report goes by stale values. */
static void retire(Load *load, Table *dimension, Column *column)
{
    const Sql *sql = load->sql;
    rows_update(sql, load->catalog, dimension, sql_text_for(sql, "@ = NULL", column, NULL),
                sql_text_for(sql, "@ IS NOT NULL", column, NULL));
    column->retired = TRUE;
    column->retired_run = load->catalog->run;
    LOAD_TELL(load, "Clears the column %s, which is no longer written.", column->name);
}

/* That of its first snapshot or event, and else the run's. Rows from before a feed are events at the dawn of time. */
static Instant first_time(const Load *load, const Table *dimension)
{
    const Instant snapshot = dimension->progress.first_snapshot;
    Sql *sql = sql_about(load->sql, side_table(load->sql->pool, load->catalog, dimension, SIDE_EVENTS));
    Instant event = load->as_of;
    sql_set_string(sql, "seeded", SEEDED_ORDER);
    const char *logged = dimension->progress.has_events
                             ? sql_value(sql, "SELECT min(starload_at) FROM {table} WHERE starload_order <> {seeded}")
                             : NULL;
    if (logged)
        instant_parse(logged, &event);
    return MIN(MIN(event, load->as_of), snapshot == NO_INSTANT ? LAST_INSTANT : snapshot);
}

/* The rows count as a snapshot of that time, so that one of the same time corrects them. */
static void note_first_time(Table *dimension, Instant time)
{
    Progress *progress = &dimension->progress;
    if (table_was_loaded(dimension) && progress->snapshot_at < time) {
        progress->snapshot_at = time;
        progress->key_before = progress->high_key;
    }
    progress->rewritable_at = progress->snapshot_at;
}

/* The rows of a feed are flagged as late for the moment, so that each first version takes its member's key. */
static void date_rows(Load *load, Table *dimension, const char *was_late)
{
    const gboolean is_replayed = dimension->progress.has_events && load->step->changes;
    const Instant first = first_time(load, dimension);
    const Instant start = dimension->first_start == NO_INSTANT ? first : MIN(first, dimension->first_start);
    note_first_time(dimension, first);
    Sql *sql = dimension_scope(load->sql, dimension, load->as_of);
    sql_set_verbatim(sql, "was_late", is_replayed ? "1 = 1" : was_late);
    sql_set_instant(sql, "began", start);
    sql_set(sql, "has_ended", is_replayed ? "1 = 0" : "{deleted|@| OR }");
    if (start == load->as_of && sql_value(sql, "SELECT 1 FROM {table} WHERE {has_ended} LIMIT 1"))
        sql_fail(sql, "a deleted member's version would end as it starts, at %s; give a later --as-of",
                 instant_text(sql->pool, start));
    rows_update(
        sql, load->catalog, dimension,
        sql_text(sql,
                 "{start} = {began}, {end} = CASE WHEN {has_ended} THEN {now} ELSE {open_end} END, {late} = {false}"),
        sql_text(sql, "{surrogate} > 0"));
    rows_update(sql, load->catalog, dimension, sql_text(sql, "{late} = ({surrogate} > 0)"),
                sql_text(sql, "{surrogate} = -1 OR {was_late}"));
    rows_delete(sql, load->catalog, state_of(sql->pool, dimension, STATE_LATE), sql_text(sql, "table_id = {id}"));
    dimension->progress.awaits_replay |= is_replayed;
    if (is_replayed)
        LOAD_TELL(load, "Becomes type 2, with the versions that its events give.");
    else
        LOAD_TELL(load, "Becomes type 2: each row is now a first version, from %s.", instant_text(sql->pool, start));
    FOR_EACH (const Column, column, dimension->columns)
        if (column->role == ROLE_PREVIOUS && !column->retired && !is_replayed)
            LOAD_TELL(load, "Clears %s, which now follows from the versions.", column->name);
}

void migration_add_versions(Load *load, Table *dimension)
{
    const Table *wanted = load->step->table;
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    sql_make(sql, "awaited", "SELECT d.{surrogate} FROM {table} d WHERE {is_late}");
    Table *shape = table_copy(sql->pool, dimension);
    shape->kind = TABLE_TYPE2;
    for (Role role = ROLE_START; role <= ROLE_LATE; role++)
        add_own_column(load, shape, role);
    FOR_EACH (Column, column, shape->columns)
        column->history = migration_history_of(load->step, column);
    if (!sql_ok(sql))
        return;
    side_drop(sql, load->catalog, dimension, SIDE_OVERWRITTEN);
    dimension->progress.undoable_at = NO_INSTANT;
    catalog_convert(sql, load->catalog, dimension, shape, NULL);
    dimension->open_end = wanted->open_end;
    dimension->first_start = wanted->first_start;
    dimension->junk = FALSE;
    date_rows(load, dimension, sql_text(sql, "{surrogate} IN (SELECT a.{surrogate} FROM {awaited} a)"));
    if (table_role(dimension, ROLE_DELETED))
        retire(load, dimension, table_role(dimension, ROLE_DELETED));
}

static void move_open_end(Load *load, Table *dimension)
{
    const Instant open_end = load->step->table->open_end;
    Table *log = side_table(load->sql->pool, load->catalog, dimension, SIDE_EVENTS);
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_instant(sql, "new_end", open_end);
    const char *start = sql_value(sql, "SELECT max({start}) FROM {table} WHERE {start} >= {new_end}");
    if (start)
        sql_fail(sql, "a version starts at %s, which is not before the new open-end; give a later one", start);
    past_end_for_migration(sql, load->catalog, dimension);
    rows_update(sql, load->catalog, dimension, sql_text(sql, "{end} = {new_end}{current|, @ = {true}|}"),
                sql_text(sql, "{surrogate} > 0 AND ({end} {open} OR {end} >= {new_end})"));
    if (dimension->progress.has_events)
        rows_update(sql, load->catalog, log, "starload_until = NULL", sql_text(sql, "starload_until >= {open_end}"));
    dimension->open_end = open_end;
    LOAD_TELL(load, "Gives open versions the end %s.",
              open_end == NO_INSTANT ? "NULL" : instant_text(sql->pool, open_end));
}

static void fill_durable(const Load *load, Sql *sql, Table *dimension)
{
    const GPtrArray *written = written_columns(sql->pool, dimension);
    sql_set_list(sql, "row", NULL);
    FOR_EACH (const Column, column, written)
        sql_add(sql, "row", column, column->role == ROLE_DURABLE ? "min({surrogate}) OVER (PARTITION BY {keys})" : "@");
    sql_make(sql, "changes", "SELECT 'U' AS starload_action, {row|# AS @}, {false} AS starload_restarts FROM {table}");
    changes_apply(sql, load->catalog, dimension, sql_text(sql, "{changes}"));
}

/* The current flag or the durable key. */
static void add_optional(Load *load, Table *dimension, Role role)
{
    Table *shape = table_copy(load->sql->pool, dimension);
    add_own_column(load, shape, role);
    if (!sql_ok(load->sql))
        return;
    catalog_convert(load->sql, load->catalog, dimension, shape, NULL);
    Sql *sql = sql_about(load->sql, dimension);
    if (role == ROLE_DURABLE)
        fill_durable(load, sql, dimension);
    else
        rows_update(sql, load->catalog, dimension, sql_text(sql, "{current} = ({end} {open})"),
                    sql_text(sql, "{surrogate} > 0"));
    LOAD_TELL(load, "Adds the column %s.", table_role(dimension, role)->name);
}

static void check_durable_is_unused(const Load *load, const Table *dimension)
{
    FOR_EACH (const Table, table, load->catalog->tables) {
        const GPtrArray *holders = catalog_key_holders(load->sql->pool, load->catalog, table, dimension);
        FOR_EACH (const Column, column, holders)
            if (column->is_durable)
                sql_fail(load->sql,
                         "%s of %s holds the durable keys, which would lose their meaning; keep durable=\"%s\"",
                         column->name, table->name, table_role(dimension, ROLE_DURABLE)->name);
    }
}

/* A pinned start moves with its event. */
static void pin_days(const Load *load, const Table *dimension)
{
    Table *pins = side_table(load->sql->pool, load->catalog, dimension, SIDE_PINS);
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_table(sql, "pins", pins);
    sql_set_verbatim(sql, "day",
                     days_cut_sql(sql, dimension, "starload_at",
                                  sql_text(sql, "SELECT min(starload_at), max(starload_at) FROM {pins}")));
    sql_make(sql, "days", "SELECT DISTINCT {keys}, {day} AS starload_at FROM {pins}");
    rows_merge(sql, load->catalog, pins, sql_text(sql, "{days}"), NULL);
}

static void change_resolution(Load *load, Table *dimension)
{
    Progress *progress = &dimension->progress;
    const gboolean is_replayed = progress->has_events && load->step->changes;
    past_end_for_migration(load->sql, load->catalog, dimension);
    dimension->day_zone = load->step->table->day_zone;
    progress->by_day_after = NO_INSTANT;
    progress->awaits_replay |= is_replayed;
    if (!is_replayed || progress->has_seeds)
        dimension_spare_times(load->sql, dimension);
    if (is_replayed && dimension->day_zone && side_exists(load->catalog, dimension, SIDE_PINS))
        pin_days(load, dimension);
    LOAD_TELL(load, "%s, %s.",
              dimension->day_zone ? pool_printf(load->sql->pool, "Cuts times to midnight in %s", dimension->day_zone)
                                  : "Takes times as they are",
              is_replayed ? "and rebuilds the versions from their events" : "from now on");
}

void migration_rewrite_own(Load *load, Table *dimension)
{
    const Table *wanted = load->step->table;
    if (table_role(dimension, ROLE_DURABLE) && !table_role(wanted, ROLE_DURABLE))
        check_durable_is_unused(load, dimension);
    for (Role role = ROLE_CURRENT; role <= ROLE_DURABLE; role++) {
        if (table_role(dimension, role) && !table_role(wanted, role)) {
            past_end_for_migration(load->sql, load->catalog, dimension);
            retire(load, dimension, table_role(dimension, role));
        }
    }
    if (dimension->open_end != wanted->open_end)
        move_open_end(load, dimension);
    for (Role role = ROLE_CURRENT; role <= ROLE_DURABLE; role++)
        if (!table_role(dimension, role) && table_role(wanted, role))
            add_optional(load, dimension, role);
    if (table_was_loaded(dimension) && g_strcmp0(dimension->day_zone, wanted->day_zone) != 0)
        change_resolution(load, dimension);
}

void migration_unchain(Load *load, Table *dimension)
{
    FOR_EACH (Column, column, dimension->columns) {
        if (!column->is_chained || column->retired || table_find(load->step->table, column->name))
            continue;
        past_end_for_migration(load->sql, load->catalog, dimension);
        column->is_chained = FALSE;
        column->is_fresh = TRUE;
        LOAD_TELL(load, "No longer follows %s through %s.", column->dimension, column->name);
    }
}
