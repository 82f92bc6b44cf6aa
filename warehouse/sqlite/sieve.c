/* The sieve: a merge of the incoming rows with the stored ones, both in key order. */
#include "warehouse/writes/sieve.h"
#include "core/moment.h"
#include "warehouse/sqlite/members.h"
#include "warehouse/sqlite/sqlite.h"

#include <string.h>

enum { STEPS_BEFORE_SEEK = 16, ROWS_HELD = 512 };
static const size_t MEMORY_FOR_MEMBERS = (size_t)600 * 1024 * 1024;

typedef enum { CURSOR_UNSTARTED, CURSOR_ON_ROW, CURSOR_ENDED } CursorState;

typedef enum { VERDICT_LANDS, VERDICT_STAYS, VERDICT_NEW_KEY, VERDICT_NEW_VERSION } Verdict;

struct Sieve {
    Sql *sql;
    const Sqlite *sqlite;
    SievePlan plan;
    size_t width, budget;
    Members **members; /* for each column */

    sqlite3_stmt *stored; /* the keys, the values, whether the row is current, and its surrogate key */
    CursorState state;
    sqlite3_stmt *note_passed, *note_superseded;

    Inserter *inserter;
    Value *held; /* rows to insert: the columns, the surrogate key, and whether it is a member's next version */
    size_t held_count, held_width;
    gint64 inserted;
    char latest[INSTANT_TEXT_SIZE];
};

gboolean sieve_is_available(const Sql *sql)
{
    return sql->warehouse->backend == &SQLITE_BACKEND;
}

static const SieveColumn *column_at(const Sieve *sieve, size_t index)
{
    return sieve->plan.columns->pdata[index];
}

static int compare_stored(const Sieve *sieve, size_t from, size_t to, const Value *values)
{
    for (size_t i = from; i < to; i++) {
        const Value stored = sqlite_column(sieve->stored, (int)i, column_at(sieve, i)->column->type);
        const Value sent =
            values[i].kind == VALUE_DECIMAL ? (Value){.kind = VALUE_REAL, .real = values[i].real} : values[i];
        const int order = value_compare(&stored, &sent);
        if (order != 0)
            return order;
    }
    return 0;
}

static void step(Sieve *sieve)
{
    sieve->state = sql_ok(sieve->sql) && sqlite_step(sieve->sqlite, sieve->stored, sieve->sql->error) ? CURSOR_ON_ROW
                                                                                                      : CURSOR_ENDED;
}

static gboolean is_on_current_row(const Sieve *sieve)
{
    return sqlite3_column_int(sieve->stored, (int)sieve->width);
}

static void note_stored_row(const Sieve *sieve, sqlite3_stmt *note)
{
    for (int i = 0; i < sqlite3_bind_parameter_count(note); i++)
        sqlite3_bind_value(
            note, i + 1,
            sqlite3_column_value(sieve->stored, i < (int)sieve->plan.key_count ? i : (int)sieve->width + 1));
    sqlite_step(sieve->sqlite, note, sieve->sql->error);
    sqlite3_reset(note);
}

static void pass_over(Sieve *sieve)
{
    if (sieve->note_passed && is_on_current_row(sieve))
        note_stored_row(sieve, sieve->note_passed);
    step(sieve);
}

/* The bound key must outlast its batch. */
static void seek(Sieve *sieve, const Value *keys)
{
    sqlite3_reset(sieve->stored);
    for (int i = 0; !sieve->note_passed && i < (int)sieve->plan.key_count; i++) {
        if (keys[i].kind == VALUE_TEXT)
            sqlite3_bind_text(sieve->stored, i + 1, keys[i].text, (int)keys[i].length, SQLITE_TRANSIENT);
        else
            sqlite_bind(sieve->stored, i + 1, &keys[i]);
    }
    step(sieve);
}

/* Moves to the first stored row with this key, if there is one. */
static gboolean find_stored(Sieve *sieve, const Value *keys)
{
    if (sieve->state == CURSOR_UNSTARTED)
        seek(sieve, keys);
    for (int steps = 1; sieve->state == CURSOR_ON_ROW; steps++) {
        const int order = compare_stored(sieve, 0, sieve->plan.key_count, keys);
        if (order >= 0)
            return order == 0;
        if (steps == STEPS_BEFORE_SEEK && !sieve->note_passed)
            seek(sieve, keys);
        else
            pass_over(sieve);
    }
    return FALSE;
}

static Verdict judge_by_current_row(Sieve *sieve, const Value *values)
{
    Verdict verdict = VERDICT_STAYS;
    for (size_t i = sieve->plan.key_count; i < sieve->width; i++) {
        if (compare_stored(sieve, i, i + 1, values) == 0)
            continue;
        if (!sieve->note_superseded || column_at(sieve, i)->column->history != HISTORY_VERSION)
            return VERDICT_LANDS;
        verdict = VERDICT_NEW_VERSION;
    }
    if (verdict == VERDICT_NEW_VERSION)
        note_stored_row(sieve, sieve->note_superseded);
    return verdict;
}

/* Moves past the key's rows. */
static Verdict judge(Sieve *sieve, const Value *values, gboolean has_members)
{
    if (!find_stored(sieve, values))
        return has_members && sieve->inserter ? VERDICT_NEW_KEY : VERDICT_LANDS;
    const gboolean has_versions = sieve->plan.table->kind == TABLE_TYPE2;
    Verdict verdict = VERDICT_LANDS;
    do {
        if (has_members && is_on_current_row(sieve))
            verdict = judge_by_current_row(sieve, values);
        step(sieve);
    } while (has_versions && sieve->state == CURSOR_ON_ROW &&
             compare_stored(sieve, 0, sieve->plan.key_count, values) == 0);
    return verdict;
}

/* FALSE if a lookup needs a member that is not there. */
static gboolean resolve(const Sieve *sieve, const Value *row, Value *values)
{
    gboolean has_members = TRUE;
    for (size_t i = 0; i < sieve->width; i++) {
        const SieveColumn *column = column_at(sieve, i);
        values[i] = column->dimension ? value_of_integer(0) : row[column->position];
        if (column->dimension)
            has_members &= members_find(sieve->members[i], &row[column->position],
                                        column->at < 0 ? NULL : &row[column->at], &values[i].integer);
    }
    return has_members;
}

static void note_times(Sieve *sieve, const Value *row)
{
    for (size_t i = sieve->plan.key_count; i < sieve->width; i++) {
        const int at = column_at(sieve, i)->at;
        if (at >= 0 && row[at].kind == VALUE_TEXT && memcmp(row[at].text, sieve->latest, row[at].length) > 0)
            *(char *)mempcpy(sieve->latest, row[at].text, row[at].length) = '\0';
    }
}

size_t sieve_expect(const Sieve *sieve, const Batch *batch, size_t first)
{
    const size_t rows = MIN(batch->rows - first, MEMBERS_EXPECTED);
    for (size_t i = 0; i < sieve->width; i++)
        if (sieve->members[i])
            members_expect(sieve->members[i], batch_row(batch, first) + column_at(sieve, i)->position, batch->width,
                           rows);
    return rows;
}

gboolean sieve_holds_back(Sieve *sieve, const Value *row)
{
    Value *values = sieve->held + sieve->held_count * sieve->held_width;
    const Verdict verdict = judge(sieve, values, resolve(sieve, row, values));
    if (verdict == VERDICT_LANDS || verdict == VERDICT_STAYS)
        return verdict == VERDICT_LANDS;
    sieve->inserted++;

    if (sieve->plan.superseded)
        values[sieve->width + 1] = value_of_integer(verdict == VERDICT_NEW_VERSION);
    if (sieve->held_width > sieve->width)
        values[sieve->width] = value_of_integer(sieve->plan.table->progress.high_key + sieve->inserted);
    note_times(sieve, row);
    if (++sieve->held_count == ROWS_HELD)
        sieve_flush(sieve);
    return FALSE;
}

void sieve_flush(Sieve *sieve)
{
    if (sieve->held_count > 0 && sql_ok(sieve->sql))
        inserter_write(sieve->inserter, sieve->held, sieve->held_count, sieve->sql->error);
    sieve->held_count = 0;
}

static void close_sieve(Sieve *sieve)
{
    g_clear_pointer(&sieve->stored, sqlite3_finalize);
    g_clear_pointer(&sieve->note_passed, sqlite3_finalize);
    g_clear_pointer(&sieve->note_superseded, sqlite3_finalize);
    g_clear_pointer(&sieve->inserter, inserter_free);
    for (size_t i = 0; i < sieve->width; i++)
        if (sieve->members[i])
            members_close(sieve->members[i]);
}

static void prepare_inserts(Sieve *sieve)
{
    Sql *sql = sieve->sql;
    sql_set_list(sql, "others", NULL);
    FOR_EACH (const Column, column, sieve->plan.table->columns) {
        const char *literal = sieve->plan.literals[column->role];
        if (column->role == ROLE_START && sieve->plan.superseded)
            literal = pool_printf(sql->pool, "CASE WHEN ? THEN %s ELSE %s END", sieve->plan.next_start, literal);
        if (literal && !column->retired)
            sql_add_verbatim(sql, "others", column, literal);
    }
    const char *into = sql_text(sql, "{table} ({sifted}{surrogate|, @|}{others|, @|})"),
               *row = sql_text(sql, "{sifted|?}{surrogate|, ?|}{others|, #|}");
    sieve->inserter = inserter_new(sieve->sqlite, into, row, sieve->held_width);
    if (sql->warehouse->options.show_sql)
        sql->warehouse->options.show_sql(
            pool_printf(sql->pool, "-- For each new row, as it is read:\nINSERT INTO %s\nVALUES (%s)", into, row));
}

static void prepare_lookups(Sieve *sieve)
{
    for (size_t i = 0; i < sieve->width; i++) {
        const Table *dimension = column_at(sieve, i)->dimension;
        for (size_t earlier = 0; earlier < i && dimension; earlier++)
            if (column_at(sieve, earlier)->dimension == dimension)
                sieve->members[i] = sieve->members[earlier];
        if (dimension && !sieve->members[i])
            sieve->members[i] = members_new(sieve->sql, dimension, &sieve->budget);
    }
}

static sqlite3_stmt *prepare_note(const Sieve *sieve, const Table *table)
{
    const Sql *sql = sieve->sql;
    return table && sql_ok(sql)
               ? sqlite_prepare(sieve->sqlite,
                                sql_text(sql_about(sql, table), "INSERT INTO {table} VALUES ({columns|?})"), sql->error)
               : NULL;
}

Sieve *sieve_open(const Sql *outer, const SievePlan *plan)
{
    Sql *sql = sql_about(outer, plan->table);
    Sieve *sieve = POOL_NEW(sql->pool, Sieve, 1);
    const size_t width = plan->columns->len,
                 held_width = width + (table_role(plan->table, ROLE_SURROGATE) != NULL) + (plan->superseded != NULL);
    *sieve = (Sieve){.sql = sql,
                     .sqlite = (Sqlite *)sql->warehouse,
                     .plan = *plan,
                     .width = width,
                     .budget = MEMORY_FOR_MEMBERS,
                     .members = POOL_NEW(sql->pool, Members *, width),
                     .held = POOL_NEW(sql->pool, Value, held_width * ROWS_HELD),
                     .held_width = held_width};
    sql_set_list(sql, "sifted", NULL);
    FOR_EACH (const SieveColumn, column, plan->columns)
        sql_add(sql, "sifted", column->column, "@");
    sql_set_verbatim(sql, "is_current", plan->is_current);
    sql_set(sql, "from_key", plan->passed_over ? "" : " WHERE ({keys}) >= ({keys|?})");
    sql_run(sql, "SAVEPOINT sieve");
    prepare_lookups(sieve);
    if (plan->literals)
        prepare_inserts(sieve);
    if (sql_ok(sql))
        sieve->stored = sqlite_prepare(
            sieve->sqlite,
            sql_text(sql, "SELECT {sifted}, {is_current}{surrogate|, @|} FROM {table} d{from_key} ORDER BY {keys}"),
            sql->error);
    sieve->note_passed = prepare_note(sieve, plan->passed_over);
    sieve->note_superseded = prepare_note(sieve, plan->superseded);
    return pool_own(sql->pool, sieve, (GDestroyNotify)close_sieve);
}

void sieve_restart(Sieve *sieve)
{
    sqlite3_reset(sieve->stored);
    sieve->state = CURSOR_UNSTARTED;
    sieve->inserted = 0;
    sql_run(sieve->sql, "ROLLBACK TO sieve");
}

Sifted sieve_finish(Sieve *sieve)
{
    Sifted sifted = {sieve->inserted, FIRST_INSTANT};
    if (sieve->note_passed && sieve->state == CURSOR_UNSTARTED)
        step(sieve);
    while (sieve->note_passed && sieve->state == CURSOR_ON_ROW)
        pass_over(sieve);
    close_sieve(sieve);
    sql_run(sieve->sql, "RELEASE sieve");
    if (*sieve->latest)
        instant_parse(sieve->latest, &sifted.latest);
    return sifted;
}
