/* The sieve: a merge of the incoming rows with the stored ones, both in key order. */
#include "warehouse/writes/sieve.h"
#include "core/moment.h"
#include "warehouse/sql/writing.h"
#include "warehouse/sqlite/cache.h"
#include "warehouse/sqlite/logger.h"
#include "warehouse/sqlite/members.h"
#include "warehouse/sqlite/sqlite.h"
#include "warehouse/writes/images.h"

#include <string.h>

enum { STEPS_BEFORE_SEEK = 16, ROWS_HELD = 512, FIRST_WEIGHING = 4096, ROWS_PER_IMAGE = 5 };
static const size_t MEMORY_FOR_MEMBERS = (size_t)600 * 1024 * 1024;

typedef enum { CURSOR_UNSTARTED, CURSOR_ON_ROW, CURSOR_ENDED } CursorState;

typedef enum { STORED_PAST, STORED_CURRENT, STORED_STAYING } Standing;
typedef enum { VERDICT_LANDS, VERDICT_STAYS, VERDICT_NEW_KEY, VERDICT_NEW_VERSION } Verdict;

typedef struct {
    Sieve base;
    Sql *sql;
    const Sqlite *sqlite;
    size_t width, budget;
    Members **members; /* for each column */

    sqlite3_stmt *stored; /* the keys, the values, its Standing, and its surrogate key */
    CursorState state;
    Value *stored_keys;
    sqlite3_stmt *note_passed;

    Logger *logger;
    Inserter *inserter, *imager;
    gint64 next_weighing;
    /* Rows to insert or list: the columns, any surrogate key, and in a list their number, or else any start
     * and durable key. */
    Value *held;
    size_t held_count, held_width;
    Value start; /* as in the plan */
    gboolean is_chained, has_durable;
    gboolean leaves_numbering; /* to SQLite, which then need not seek each new row's place */
    NarrowCache *cache;
    size_t whole_lookups; /* when the cache was last narrowed */
    guint64 rows;
    Sifted sifted;
    char latest[INSTANT_TEXT_SIZE];
} SqliteSieve;

static const SieveColumn *column_at(const SqliteSieve *sieve, size_t index)
{
    return sieve->base.plan.columns->pdata[index];
}

static inline int compare_sent(const Value *stored, const Value *sent)
{
    return sent->kind == VALUE_DECIMAL ? value_compare(stored, &(Value){.kind = VALUE_REAL, .real = sent->real})
                                       : value_compare(stored, sent);
}

static inline int compare_keys(const SqliteSieve *sieve, const Value *keys)
{
    int order = 0;
    for (size_t i = 0; i < sieve->base.plan.key_count && order == 0; i++)
        order = compare_sent(&sieve->stored_keys[i], &keys[i]);
    return order;
}

static void step(SqliteSieve *sieve)
{
    sieve->state = sql_ok(sieve->sql) && sqlite_step(sieve->sqlite, sieve->stored, sieve->sql->error) ? CURSOR_ON_ROW
                                                                                                      : CURSOR_ENDED;
    for (size_t i = 0; i < sieve->base.plan.key_count && sieve->state == CURSOR_ON_ROW; i++)
        sieve->stored_keys[i] = sqlite_column(sieve->stored, (int)i, column_at(sieve, i)->column->type);
}

static Standing standing(const SqliteSieve *sieve)
{
    return (Standing)sqlite3_column_int(sieve->stored, (int)sieve->width);
}

static void pass_over(SqliteSieve *sieve)
{
    sqlite3_stmt *note = sieve->note_passed;
    if (note && standing(sieve) != STORED_PAST) {
        for (int i = 0; i < sqlite3_bind_parameter_count(note); i++)
            sqlite3_bind_value(
                note, i + 1,
                sqlite3_column_value(sieve->stored, i < (int)sieve->base.plan.key_count ? i : (int)sieve->width + 1));
        sqlite_step(sieve->sqlite, note, sieve->sql->error);
        sqlite3_reset(note);
    }
    step(sieve);
}

/* The bound key must outlast its batch. */
static void seek(SqliteSieve *sieve, const Value *keys)
{
    sqlite3_reset(sieve->stored);
    for (int i = 0; !sieve->note_passed && i < (int)sieve->base.plan.key_count; i++) {
        if (keys[i].kind == VALUE_TEXT)
            sqlite3_bind_text(sieve->stored, i + 1, keys[i].text, (int)keys[i].length, SQLITE_TRANSIENT);
        else
            sqlite_bind(sieve->stored, i + 1, &keys[i]);
    }
    step(sieve);
}

/* Moves to the first stored row with this key, if there is one. */
static gboolean find_stored(SqliteSieve *sieve, const Value *keys)
{
    if (sieve->state == CURSOR_UNSTARTED)
        seek(sieve, keys);
    for (int steps = 1; sieve->state == CURSOR_ON_ROW; steps++) {
        const int order = compare_keys(sieve, keys);
        if (order >= 0)
            return order == 0;
        if (steps == STEPS_BEFORE_SEEK && !sieve->note_passed)
            seek(sieve, keys);
        else
            pass_over(sieve);
    }
    return FALSE;
}

static Verdict judge_by_current_row(const SqliteSieve *sieve, Value *values)
{
    Verdict verdict = VERDICT_STAYS;
    for (size_t i = sieve->base.plan.key_count; i < sieve->width; i++) {
        const Value stored = sqlite_column(sieve->stored, (int)i, column_at(sieve, i)->column->type);
        if (compare_sent(&stored, &values[i]) == 0)
            continue;
        if (!sieve->base.plan.successors || column_at(sieve, i)->column->history != HISTORY_VERSION)
            return VERDICT_LANDS;
        verdict = VERDICT_NEW_VERSION;
    }
    if (verdict == VERDICT_NEW_VERSION)
        values[sieve->width] = value_of_integer(sqlite3_column_int64(sieve->stored, (int)sieve->width + 1));
    return verdict;
}

/* Moves past the key's rows. */
static Verdict judge(SqliteSieve *sieve, Value *values, gboolean has_members)
{
    if (!find_stored(sieve, values))
        return has_members && sieve->inserter ? VERDICT_NEW_KEY : VERDICT_LANDS;
    const gboolean has_versions = sieve->base.plan.table->kind == TABLE_TYPE2;
    Verdict verdict = VERDICT_LANDS;
    do {
        if (has_members && standing(sieve) == STORED_STAYING)
            verdict = judge_by_current_row(sieve, values);
        step(sieve);
    } while (has_versions && sieve->state == CURSOR_ON_ROW && compare_keys(sieve, values) == 0);
    return verdict;
}

/* FALSE if a lookup needs a member that is not there. */
static gboolean resolve(const SqliteSieve *sieve, const Value *row, Value *values, gboolean *has_unknown)
{
    gboolean has_members = TRUE;
    for (size_t i = 0; i < sieve->width; i++) {
        const SieveColumn *column = column_at(sieve, i);
        values[i] = column->dimension ? value_of_integer(0) : row[column->position];
        if (!column->dimension)
            continue;
        has_members &= members_find(sieve->members[i], &row[column->position], column->at < 0 ? NULL : &row[column->at],
                                    &values[i].integer);
        /* The unknown member behind another may have yet to be added. */
        if (values[i].integer == UNKNOWN_MEMBER && column->column->role == ROLE_THROUGH)
            has_members = FALSE;
        *has_unknown |= values[i].integer == UNKNOWN_MEMBER;
    }
    return has_members;
}

/* Whether a new member's version would be cut by one that it looks up. */
static gboolean is_cut(const SqliteSieve *sieve, const Value *row)
{
    const SieveEvents *events = &sieve->base.plan.events;
    gboolean has_later = FALSE;
    for (size_t i = 0; i < sieve->width && !has_later; i++) {
        gint64 last = 0;
        has_later = column_at(sieve, i)->column->is_chained &&
                    members_find(sieve->members[i], &row[column_at(sieve, i)->position], NULL, &last) &&
                    (members_change_after(sieve->members[i], &sieve->start) ||
                     (events->log && members_change_after(sieve->members[i], &row[events->at])));
    }
    return has_later;
}

static void note_times(SqliteSieve *sieve, const Value *row)
{
    for (size_t i = sieve->base.plan.key_count; i < sieve->width; i++) {
        const int at = column_at(sieve, i)->at;
        if (at >= 0)
            value_raise_time(&row[at], sieve->latest);
    }
}

static size_t expect(const Sieve *base, const Batch *batch, size_t first)
{
    const SqliteSieve *sieve = (const SqliteSieve *)base;
    const size_t rows = MIN(batch->rows - first, MEMBERS_EXPECTED);
    for (size_t i = 0; i < sieve->width; i++)
        if (sieve->members[i])
            members_expect(sieve->members[i], batch_row(batch, first) + column_at(sieve, i)->position, batch->width,
                           rows);
    return rows;
}

/* Reading an image costs an aggregate as much as several of the table's rows do. */
static void keep_images(SqliteSieve *sieve)
{
    if (sieve->sifted.inserted >= sieve->next_weighing) {
        sieve->sifted.has_images =
            sql_has_rows(sieve->sql, sql_text(sieve->sql, "{table}"), sieve->sifted.inserted * ROWS_PER_IMAGE);
        sieve->next_weighing = 4 * sieve->sifted.inserted;
    }
    if (sieve->sifted.has_images && sql_ok(sieve->sql))
        inserter_write(sieve->imager, sieve->held, sieve->held_count, sieve->sql->error);
}

static void flush(Sieve *base)
{
    SqliteSieve *sieve = (SqliteSieve *)base;
    if (sieve->held_count > 0 && sql_ok(sieve->sql))
        inserter_write(sieve->inserter, sieve->held, sieve->held_count, sieve->sql->error);
    if (sieve->held_count > 0 && sieve->sifted.has_images)
        keep_images(sieve);
    sieve->held_count = 0;
    if (sieve->logger)
        logger_flush(sieve->logger);
}

static void hold(SqliteSieve *sieve, const Value *row, Value *values, Verdict verdict)
{
    const SievePlan *plan = &sieve->base.plan;
    ++*(plan->successors ? &sieve->sifted.listed : &sieve->sifted.inserted);
    if (sieve->held_width > sieve->width && verdict == VERDICT_NEW_KEY)
        values[sieve->width] = plan->successors || sieve->leaves_numbering
                                   ? NULL_VALUE
                                   : value_of_integer(plan->table->progress.high_key + sieve->sifted.inserted);
    if (plan->successors)
        values[sieve->width + 1] = value_of_integer(sieve->sifted.listed);
    else if (plan->events.log && plan->table->kind == TABLE_TYPE2)
        values[sieve->width + 1] = row[plan->events.at];
    if (sieve->has_durable)
        values[sieve->held_width - 1] = values[sieve->width];
    if (sieve->logger)
        logger_add(sieve->logger, row);
    note_times(sieve, row);
    if (++sieve->held_count == ROWS_HELD)
        flush(&sieve->base);
}

/* It may be a dimension's probes that have widened it, and they end once it is in memory. */
static void look_at_cache(SqliteSieve *sieve)
{
    size_t whole = 0;
    for (size_t i = 0; i < sieve->width; i++)
        whole += sieve->members[i] && members_are_whole(sieve->members[i]);
    if (whole > sieve->whole_lookups)
        sieve->cache = cache_narrow(sieve->sql);
    else
        cache_look(sieve->cache);
    sieve->whole_lookups = whole;
}

static gboolean holds_back(Sieve *base, const Value *row)
{
    SqliteSieve *sieve = (SqliteSieve *)base;
    Value *values = sieve->held + sieve->held_count * sieve->held_width;
    gboolean has_unknown = FALSE;
    if (++sieve->rows % ROWS_PER_LOOK == 0)
        look_at_cache(sieve);
    const Verdict verdict = judge(sieve, values, resolve(sieve, row, values, &has_unknown));
    if (verdict == VERDICT_NEW_KEY && sieve->logger && (has_unknown || logger_knows(sieve->logger, values)))
        return TRUE;
    if (verdict == VERDICT_NEW_KEY && sieve->is_chained && is_cut(sieve, row))
        return TRUE;
    sieve->sifted.unknown += has_unknown && verdict != VERDICT_LANDS;
    if (verdict == VERDICT_STAYS)
        sieve->sifted.unchanged++;
    else if (verdict != VERDICT_LANDS)
        hold(sieve, row, values, verdict);
    return verdict == VERDICT_LANDS;
}

static void close_sieve(SqliteSieve *sieve)
{
    g_clear_pointer(&sieve->stored, sqlite3_finalize);
    g_clear_pointer(&sieve->note_passed, sqlite3_finalize);
    g_clear_pointer(&sieve->inserter, inserter_free);
    g_clear_pointer(&sieve->imager, inserter_free);
    g_clear_pointer(&sieve->logger, logger_free);
    for (size_t i = 0; i < sieve->width; i++)
        if (sieve->members[i])
            members_close(sieve->members[i]);
}

static void prepare_images(SqliteSieve *sieve)
{
    Sql *sql = sieve->sql;
    sql_set_table(sql, "images", sieve->base.plan.images);
    sql_set_integer(sql, "revision", sieve->base.plan.table->progress.revision + 1);
    sql_set_integer(sql, "sign", IMAGE_AFTER);
    sieve->imager =
        inserter_new(sieve->sqlite, sql_text(sql, "{images} ({inserted}, starload_revision, starload_sign)"),
                     sql_text(sql, "{row}, {revision}, {sign}"), sieve->held_width);
}

static void prepare_inserts(SqliteSieve *sieve)
{
    Sql *sql = sieve->sql;
    const SievePlan *plan = &sieve->base.plan;
    sql_set_table(sql, "target", plan->successors ? plan->successors : plan->table);
    sql_set_list(sql, "others", NULL);
    FOR_EACH (const Column, column, plan->table->columns)
        if (plan->inserts && plan->literals[column->role] && !column->retired)
            sql_add_verbatim(sql, "others", column, plan->literals[column->role]);
    if (sieve->has_durable)
        sql_add_verbatim(sql, "others", table_role(plan->table, ROLE_DURABLE), "?");
    if (plan->successors)
        sql_add_verbatim(sql, "others", plan->successors->columns->pdata[sieve->held_width - 1], "?");
    sql_set(sql, "inserted", "{sifted}{surrogate|, @|}{others|, @|}");
    sql_set(sql, "row", "{sifted|?}{surrogate|, ?|}{others|, #|}");
    sieve->inserter =
        inserter_new(sieve->sqlite, sql_text(sql, "{target} ({inserted})"), sql_text(sql, "{row}"), sieve->held_width);
    if (plan->images)
        prepare_images(sieve);
    if (sql->warehouse->options.show_sql)
        sql->warehouse->options.show_sql(
            sql_text(sql, "-- For each new row, as it is read:\nINSERT INTO {target} ({inserted})\nVALUES ({row})"));
}

static void prepare_lookups(SqliteSieve *sieve)
{
    for (size_t i = 0; i < sieve->width; i++) {
        const Table *dimension = column_at(sieve, i)->dimension;
        const char *target = column_at(sieve, i)->target;
        for (size_t earlier = 0; earlier < i && dimension; earlier++)
            if (column_at(sieve, earlier)->dimension == dimension &&
                g_str_equal(column_at(sieve, earlier)->target, target))
                sieve->members[i] = sieve->members[earlier];
        if (dimension && !sieve->members[i])
            sieve->members[i] =
                members_new(sieve->sql, dimension, target, sieve->base.plan.expected_rows, &sieve->budget);
    }
}

static sqlite3_stmt *prepare_note(const SqliteSieve *sieve, const Table *table)
{
    const Sql *sql = sieve->sql;
    return table && sql_ok(sql)
               ? sqlite_prepare(sieve->sqlite,
                                sql_text(sql_about(sql, table), "INSERT INTO {table} VALUES ({columns|?})"), sql->error)
               : NULL;
}

static Sieve *open_sieve(const Sql *outer, const SievePlan *plan)
{
    Sql *sql = sql_about(outer, plan->table);
    SqliteSieve *sieve = POOL_NEW(sql->pool, SqliteSieve, 1);
    const gboolean has_durable = table_role(plan->table, ROLE_DURABLE) != NULL;
    const size_t width = plan->columns->len,
                 held_width = width + (table_role(plan->table, ROLE_SURROGATE) != NULL) + (size_t)has_durable +
                              (plan->successors || (plan->events.log && plan->table->kind == TABLE_TYPE2));
    *sieve = (SqliteSieve){.base = {sql->warehouse->backend->sieve, *plan},
                           .sql = sql,
                           .sqlite = (Sqlite *)sql->warehouse,
                           .width = width,
                           .budget = MEMORY_FOR_MEMBERS,
                           .members = POOL_NEW(sql->pool, Members *, width),
                           .held = POOL_NEW(sql->pool, Value, held_width * ROWS_HELD),
                           .held_width = held_width,
                           .stored_keys = POOL_NEW(sql->pool, Value, plan->key_count),
                           .start = value_of_text(instant_text(sql->pool, plan->start)),
                           .is_chained = table_is_chained(plan->table),
                           .has_durable = has_durable,
                           .next_weighing = FIRST_WEIGHING,
                           .sifted = {.has_images = plan->images != NULL}};
    sql_set_list(sql, "sifted", NULL);
    FOR_EACH (const SieveColumn, column, plan->columns)
        sql_add(sql, "sifted", column->column, "@");
    sql_set_verbatim(sql, "is_current", plan->is_current);
    sql_set_verbatim(sql, "stays", plan->stays);
    sql_set(sql, "from_key", plan->passed_over ? "" : " WHERE ({keys}) >= ({keys|?})");
    sql_run(sql, "SAVEPOINT sieve");
    sieve->cache = cache_narrow(sql);
    sieve->leaves_numbering =
        table_is_dimension(plan->table) && plan->inserts && !has_durable && !plan->images &&
        sql_integer(sql, "SELECT max({surrogate}) FROM {table}") == plan->table->progress.high_key;
    prepare_lookups(sieve);
    if (plan->inserts || plan->successors)
        prepare_inserts(sieve);
    if (plan->inserts && plan->events.log)
        sieve->logger = logger_new(sql, plan, ROWS_HELD);
    if (sql_ok(sql))
        sieve->stored = sqlite_prepare(
            sieve->sqlite,
            sql_text(sql,
                     "SELECT {sifted}, CASE WHEN {stays} THEN 2 WHEN {is_current} THEN 1 ELSE 0 END{surrogate|, @|}\n"
                     "FROM {table} d{from_key} ORDER BY {keys}"),
            sql->error);
    sieve->note_passed = prepare_note(sieve, plan->passed_over);
    return pool_own(sql->pool, sieve, (GDestroyNotify)close_sieve);
}

static void restart(Sieve *base)
{
    SqliteSieve *sieve = (SqliteSieve *)base;
    sqlite3_reset(sieve->stored);
    sieve->state = CURSOR_UNSTARTED;
    sieve->sifted = (Sifted){.has_images = base->plan.images != NULL};
    sieve->next_weighing = FIRST_WEIGHING;
    sql_run(sieve->sql, "ROLLBACK TO sieve");
}

static Sifted finish(Sieve *base)
{
    SqliteSieve *sieve = (SqliteSieve *)base;
    Sifted sifted = sieve->sifted;
    sifted.latest = NO_INSTANT;
    if (sieve->note_passed && sieve->state == CURSOR_UNSTARTED)
        step(sieve);
    while (sieve->note_passed && sieve->state == CURSOR_ON_ROW)
        pass_over(sieve);
    close_sieve(sieve);
    cache_widen(sieve->cache);
    sql_run(sieve->sql, "RELEASE sieve");
    if (*sieve->latest)
        instant_parse(sieve->latest, &sifted.latest);
    return sifted;
}

const SieveCalls SQLITE_SIEVE = {open_sieve, expect, holds_back, flush, restart, finish};
