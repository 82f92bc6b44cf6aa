/* Landing through the warehouse's sieve, so that only the rows that need the rules land. */
#include "staging/landing/landed.h"
#include "staging/landing/lone_events.h"
#include "staging/landing/sorter.h"
#include "staging/landing/uuids.h"
#include "warehouse/writes/merge.h"

#include <string.h>

typedef struct {
    Landed *landed;
    const Typer *typer;
    SievePlan *plan; /* NULL until it is needed */
    Sieve *sieve;    /* NULL until the source has proved large */
    Batch *held_back;
    GArray *counted;    /* the positions at which a NULL gives an unknown member that max-unknown must see */
    LoneEvents *events; /* NULL unless the rows are events */
    gboolean has_twins;
    unsigned cases;     /* of the uuids among a dimension's keys */
    gboolean holds_all; /* as the sieve would take two spellings of one for two keys */
} RowStream;

static gboolean has_local_date(const Landed *landed)
{
    FOR_EACH (const Column, column, landed->table->columns)
        if (lookup_has_local_date(landed->load->catalog, landed->table, column))
            return TRUE;
    return FALSE;
}

/* SQL that is still being read must not see the rows that the sieve inserts. */
static gboolean may_see_own_rows(const Extract *extract)
{
    const Step *step = extract->load->step;
    FOR_EACH (const Step, read, step->reads)
        if (name_equal(read->name, step->name))
            return extract_is_in_warehouse(extract);
    return extract->origin && extract_is_in_warehouse(extract);
}

static EasyRows *easy_rows_of(const Landed *landed)
{
    EasyRows *easy = POOL_NEW(landed->load->sql->pool, EasyRows, 1);
    if (landed->sought)
        *easy = (EasyRows){.is_current = landed->sought, .stays = landed->sought};
    else
        landed->easy_rows(landed, easy);
    return easy;
}

/* Reading the stored rows pays if about as many come. Only files tell how many, and only they can be kept waiting. */
static gboolean digests_apply(const Landed *landed, Typer *typer)
{
    enum { READ_FOR_ONE_SENT = 3 };
    const Load *load = landed->load;
    const Table *table = landed->table;
    FOR_EACH (const Column, column, table->columns)
        if (column->dimension && !landed->sought)
            return FALSE;
    if (load->step->changes || table_is_new(table) || extract_is_in_warehouse(typer->extract))
        return FALSE;
    if (load->shortcuts == SHORTCUTS_ON)
        return TRUE;
    Sql *sql = sql_about(load->sql, table);
    if (typer->bytes_in_all == 0 || !typer_has_rows(typer, G_MAXSIZE, sql->error))
        return FALSE;
    const gint64 most = step_reads_whole_table(load->step)
                            ? MOST_DIGESTS
                            : MIN(READ_FOR_ONE_SENT * typer_guess_rows(typer), MOST_DIGESTS);
    sql_set_verbatim(sql, "is_current", easy_rows_of(landed)->is_current);
    return most > 0 && ((table_is_dimension(table) && table->progress.high_key < most) ||
                        !sql_has_rows(sql, sql_text(sql, "(SELECT 1 AS one FROM {table} d WHERE {is_current})"), most));
}

/* The typer reads the sources, or their rows once more. */
gboolean sifting_applies(const Landed *landed, Typer *typer)
{
    const Load *load = landed->load;
    const SieveKind kind = sieve_kind(load->sql);
    const gboolean is_plain =
        load->step->changes ? lone_events_apply(landed) : landed->as_of >= landed->table->progress.snapshot_at;
    return (landed->easy_rows || landed->sought) && load->shortcuts != SHORTCUTS_OFF && kind != SIEVE_NONE &&
           is_plain && !has_local_date(landed) && !load->step->landing_is_read_later && !landed->table->adopted &&
           landed->gaps->len == 0 && !may_see_own_rows(typer->extract) && !revisits_precede_lost(landed) &&
           !revisits_list_old(landed, sql_scope(load->sql), "old") &&
           (kind == SIEVE_IN_PROCESS || digests_apply(landed, typer));
}

static void list_counted(const RowStream *stream)
{
    const Landed *landed = stream->landed;
    const Load *load = landed->load;
    FOR_EACH (const Mapping, mapping, load->step->mappings) {
        if (!mapping->max_unknown)
            continue;
        const Column *lookup = table_find(landed->table, mapping->column->name);
        GPtrArray *inputs =
            column_names(load->sql->pool, input_columns(load->sql->pool, load->catalog, landed->table, lookup));
        if (lookup->at)
            array_add(inputs, lookup->at);
        FOR_EACH (const char, input, inputs)
            g_array_append_vals(stream->counted, &(int){layout_position(landed->layout, input)}, 1);
    }
}

static gboolean is_counted(const RowStream *stream, const Value *row)
{
    for (guint i = 0; i < stream->counted->len; i++)
        if (row[g_array_index(stream->counted, int, i)].kind == VALUE_NULL)
            return TRUE;
    return FALSE;
}

static const Table *create_list(const Sql *sql, const char *name, const GPtrArray *columns)
{
    Table *table = sql_work_table(sql, name);
    table->columns = (GPtrArray *)columns;
    scratch_create(sql, table);
    return table;
}

static const char *target_of(const Load *load, const Table *dimension, const Column *column)
{
    Sql *sql = sql_scope(load->sql);
    if (!column->path)
        return sql_text_for(sql, "d.@", lookup_target(dimension, column), NULL);
    const char *key = NULL;
    FOR_EACH (const Waypoint, waypoint, column->path) {
        const Table *table = catalog_find(load->catalog, waypoint->table);
        key = sql_text_for(sql_about(sql, table), key ? "(SELECT t.@ FROM {table} t WHERE t.{surrogate} = #)" : "d.@",
                           table_find(table, waypoint->column), key);
    }
    return pool_printf(sql->pool, "coalesce(%s, -1)", key);
}

static const SieveColumn *sieve_column(const Landed *landed, const Column *column)
{
    const Load *load = landed->load;
    const Column *read = column->path ? table_find(landed->table, column->behind) : column;
    const Column *first = input_columns(load->sql->pool, load->catalog, landed->table, read)->pdata[0];
    const Table *dimension = read->dimension ? catalog_find(load->catalog, read->dimension) : NULL;
    SieveColumn *sifted = POOL_NEW(load->sql->pool, SieveColumn, 1);
    *sifted =
        (SieveColumn){column, (size_t)layout_position(landed->layout, first->name), dimension,
                      layout_position(landed->layout, read->at), dimension ? target_of(load, dimension, column) : NULL};
    return sifted;
}

static SievePlan *plan_sieve(const Landed *landed)
{
    const Load *load = landed->load;
    Sql *sql = sql_scope(load->sql);
    Table *table = landed->table;
    const GPtrArray *keys = table_columns(sql->pool, table, ROLE_KEY);
    const GPtrArray *columns =
        landed->sought ? keys : array_concat(sql->pool, keys, table_columns(sql->pool, table, ROLE_VALUE));
    const EasyRows *easy = easy_rows_of(landed);
    const gboolean only_drops = sieve_kind(sql) == SIEVE_OF_DIGESTS;
    /* What is in scope is counted before any new row is there. The sieve does not cut an event's time to a day. */
    const gboolean may_insert = !only_drops && !landed->sought && !(table->day_zone && load->step->changes) &&
                                (!load->step->scope || landed->presence.is_first);
    SievePlan plan = {.table = table,
                      .landing = landed->layout->landing,
                      .columns = pool_array(sql->pool),
                      .key_count = keys->len,
                      .is_current = easy->is_current,
                      .stays = easy->stays,
                      .inserts = may_insert};
    plan.start = MIN(easy->log ? LAST_INSTANT : landed->as_of,
                     table->first_start == NO_INSTANT ? LAST_INSTANT : table->first_start);
    if (easy->log)
        plan.events = lone_events_plan(landed, easy->log);
    memcpy(plan.literals, easy->literals, sizeof plan.literals);
    const GPtrArray *sifted =
        landed->sought ? keys : array_concat(sql->pool, columns, table_columns(sql->pool, table, ROLE_THROUGH));
    FOR_EACH (const Column, column, sifted)
        array_add(plan.columns, sieve_column(landed, column));
    const GPtrArray *surrogate = table_columns(sql->pool, table, ROLE_SURROGATE);
    if (step_reads_whole_table(load->step))
        plan.passed_over = create_list(sql, "passed_over", array_concat(sql->pool, keys, surrogate));
    if (easy->lists_successors && !only_drops) {
        GPtrArray *listed = array_concat(sql->pool, columns, surrogate);
        array_add(listed, column_new(sql->pool, "starload_number", TYPE(TYPE_INTEGER), ROLE_VALUE));
        plan.successors = create_list(sql, "successors", listed);
    }
    return pool_own(sql->pool, g_memdup2(&plan, sizeof plan), g_free);
}

static const char *name_of(const Sql *sql, const Table *list)
{
    return list ? warehouse_table_name(sql->warehouse, sql->pool, list) : NULL;
}

static Sieve *open_sieve(const RowStream *stream)
{
    Landed *landed = stream->landed;
    SievePlan *plan = stream->plan ? stream->plan : plan_sieve(landed);
    plan->expected_rows = typer_guess_rows(stream->typer);
    const Load *load = landed->load;
    if (load->step->removes_missing && !step_reads_whole_table(load->step) && !landed->presence.is_first)
        landed->presence.sifted = spool_new(load->sql->pool, plan->key_count);
    landed->sifting.log = plan->events.log;
    landed->sifting.passed_over = name_of(load->sql, plan->passed_over);
    landed->sifting.successors = name_of(load->sql, plan->successors);
    return rows_sift(load->sql, load->catalog, *plan);
}

static void land_held_back(const RowStream *stream)
{
    scratch_land(stream->landed->load->sql, stream->landed->layout->landing, stream->held_back);
    stream->landed->count += (gint64)stream->held_back->rows;
    batch_clear(stream->held_back);
}

/* A row that does not land still raises its watermark, and is not missing. */
static inline void note_sifted(const RowStream *stream, const Value *row)
{
    const Landed *landed = stream->landed;
    const Typer *typer = stream->typer;
    if (typer->mark)
        marks_see(&extract_part_at(landed->extract, row[stream->held_back->width - 1].integer)->tap->marks,
                  &row[typer->mark - typer->bindings]);
    if (landed->presence.sifted && sql_ok(landed->load->sql))
        spool_add(landed->presence.sifted, row, landed->load->sql->error);
}

/* `row` is NULL after the last. */
static inline void sift_row(RowStream *stream, const Value *row)
{
    Batch *held_back = stream->held_back;
    gboolean is_easy = TRUE;
    row = stream->events ? lone_events_shift(stream->events, row, &is_easy) : row;
    if (!row)
        return;
    const gboolean has_twin = row_has_twin(row, held_back->width);
    if (is_easy && !has_twin && !stream->holds_all && stream->sieve && !is_counted(stream, row) &&
        !stream->sieve->calls->holds_back(stream->sieve, row)) {
        note_sifted(stream, row);
        return;
    }
    batch_add(held_back, row);
    if (has_twin)
        batch_row(held_back, held_back->rows - 1)[held_back->width - 1].integer *= -1;
    stream->has_twins |= has_twin;
    if (batch_is_full(held_back))
        land_held_back(stream);
}

static void flush(const RowStream *stream)
{
    if (stream->sieve)
        stream->sieve->calls->flush(stream->sieve);
    if (stream->events)
        lone_events_keep(stream->events);
}

static void sift(RowStream *stream, const Batch *batch)
{
    const Sql *sql = stream->landed->load->sql;
    for (size_t i = 0, expected = 0; i < batch->rows && sql_ok(sql); i++) {
        if (i == expected && stream->sieve)
            expected += stream->sieve->calls->expect(stream->sieve, batch, i);
        batch_prefetch(batch, i);
        sift_row(stream, batch_row(batch, i));
    }
    flush(stream);
}

/* A source that fits one batch lands whole, where an analyst can look at it. */
static void sift_stream(RowStream *stream, Sorter *sorter)
{
    const Load *load = stream->landed->load;
    g_autoptr(Pipeline) pipeline =
        pipeline_new(sorter_producer(sorter), !extract_is_in_warehouse(stream->typer->extract));
    for (const Batch *batch; sql_ok(load->sql) && (batch = pipeline_next(pipeline, load->sql->error));) {
        typer_report_progress(stream->typer);
        if (table_is_dimension(stream->landed->table))
            stream->cases |= uuids_cases_in(batch, stream->landed->layout->key_count);
        if (sorter_takes(sorter, batch, load->sql->error))
            continue;
        if (!stream->sieve && load_takes_shortcut(load, batch_is_full(batch)))
            stream->sieve = open_sieve(stream);
        sift(stream, batch);
    }
    sift_row(stream, NULL);
    flush(stream);
}

void sift_rows(Landed *landed, Typer *typer)
{
    Load *load = landed->load;
    g_autoptr(Batch) held_back = batch_new(typer->producer.width);
    g_autoptr(GArray) counted = g_array_new(FALSE, FALSE, sizeof(int));
    RowStream stream = {.landed = landed,
                        .typer = typer,
                        .held_back = held_back,
                        .counted = counted,
                        .events = load->step->changes ? lone_events_new(landed, typer) : NULL};
    scratch_create(load->sql, typer->layout->landing);
    /* Making a work table would end a query that is being read. */
    if (extract_is_in_warehouse(typer->extract))
        stream.plan = plan_sieve(landed);
    list_counted(&stream);
    Sorter *sorter = sorter_new(typer);
    sift_stream(&stream, sorter);
    stream.holds_all = uuids_may_differ(load, landed->table, stream.cases);
    if (sql_ok(load->sql) && (!typer->is_ascending || (stream.holds_all && stream.sieve))) {
        if (stream.sieve)
            stream.sieve->calls->restart(stream.sieve);
        batch_clear(held_back);
        landed->count = 0;
        FOR_EACH (Tap, tap, landed->extract->taps)
            tap->marks.highest = tap->marks.due = NULL_VALUE;
        LOAD_PHASE(load, "sorting");
        sorter_begin_again(sorter, load->sql->error);
        sift_stream(&stream, sorter);
    }
    sorter_close(sorter);
    land_held_back(&stream);
    landed->is_ascending = !stream.has_twins;
    if (!stream.sieve)
        return;
    const Sifted sifted = rows_sifted(load->catalog, stream.sieve);
    landed->sifting.inserted = sifted.inserted;
    landed->sifting.listed = sifted.listed;
    landed->sifting.unchanged = sifted.unchanged;
    load->counts.inserted += sifted.inserted;
    load->counts.unknown += sifted.unknown;
}
