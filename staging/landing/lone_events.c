#include "staging/landing/lone_events.h"

#include "warehouse/writes/merge.h"

struct LoneEvents {
    const Typer *typer;
    int at, deleted, until; /* positions, or -1 */
    Value open_end;
    const Value *waiting;
    gboolean has_predecessor; /* the waiting row is not its member's first */
    Batch *kept;
};

/* Rows that the table has from snapshots become events first, and the sieve logs no more than the source tells. */
gboolean lone_events_apply(const Landed *landed)
{
    const Table *table = landed->table;
    FOR_EACH (const Column, column, table->columns)
        if (column->retired || log_has_told_flag(column))
            return FALSE;
    return (table->progress.has_events || table_is_new(table)) && !table->progress.awaits_replay &&
           !extract_is_recaptured(landed->extract);
}

SieveEvents lone_events_plan(const Landed *landed, Table *log)
{
    Pool *pool = landed->load->sql->pool;
    const GPtrArray *fields = landed->layout->fields;
    SieveEvents events = {log, pool_array(pool), (size_t)layout_position(landed->layout, EVENT_COLUMNS[EVENT_AT].name)};
    FOR_EACH (const Column, column, log->columns) {
        for (guint i = 0; i < fields->len; i++) {
            const Column *input = ((const Field *)fields->pdata[i])->input;
            if (!input || !name_equal(input->name, column->name))
                continue;
            SieveColumn *logged = POOL_NEW(pool, SieveColumn, 1);
            *logged = (SieveColumn){column, i, NULL, -1, NULL};
            g_ptr_array_add(events.columns, logged);
        }
    }
    return events;
}

LoneEvents *lone_events_new(const Landed *landed, const Typer *typer)
{
    Pool *pool = landed->load->sql->pool;
    const Instant open_end = landed->table->open_end;
    LoneEvents *events = POOL_NEW(pool, LoneEvents, 1);
    *events = (LoneEvents){.typer = typer,
                           .at = layout_position(landed->layout, EVENT_COLUMNS[EVENT_AT].name),
                           .deleted = layout_position(landed->layout, EVENT_COLUMNS[EVENT_DELETED].name),
                           .until = layout_position(landed->layout, EVENT_COLUMNS[EVENT_UNTIL].name),
                           .open_end = value_of_text(open_end == NO_INSTANT ? NULL : instant_text(pool, open_end)),
                           .kept = pool_own(pool, batch_new(typer->producer.width), (GDestroyNotify)batch_free)};
    return events;
}

static gboolean is_plain_upsert(const LoneEvents *events, const Value *row)
{
    return (events->deleted < 0 || !row[events->deleted].integer) &&
           (events->until < 0 || row[events->until].kind == VALUE_NULL) &&
           (events->open_end.kind == VALUE_NULL || value_compare(&row[events->at], &events->open_end) < 0);
}

const Value *lone_events_shift(LoneEvents *events, const Value *row, gboolean *is_lone)
{
    const Typer *typer = events->typer;
    const Value *waited = events->waiting;
    const gboolean has_successor =
        waited && row && row_compare(waited, row, typer->identity, typer->layout->key_count) == 0;
    *is_lone = waited && !events->has_predecessor && !has_successor && is_plain_upsert(events, waited);
    events->waiting = row;
    events->has_predecessor = has_successor;
    return waited;
}

void lone_events_keep(LoneEvents *events)
{
    if (!events->waiting || (events->kept->rows > 0 && events->waiting == batch_row(events->kept, 0)))
        return;
    batch_clear(events->kept);
    batch_add(events->kept, events->waiting);
    events->waiting = batch_row(events->kept, 0);
}
