#include "warehouse/state/definition.h"

#include "core/json.h"
#include "core/moment.h"

/* Absent members stand for NULL, 0 and NO_INSTANT. */
static void put_text(yajl_gen writer, const char *key, const char *text)
{
    if (text)
        json_put_text(writer, key, text);
}

static void put_integer(yajl_gen writer, const char *key, gint64 integer)
{
    if (integer)
        json_put_integer(writer, key, integer);
}

static void put_instant(Pool *pool, yajl_gen writer, const char *key, Instant instant)
{
    put_text(writer, key, instant == NO_INSTANT ? NULL : instant_text(pool, instant));
}

static Instant get_instant(yajl_val object, const char *key)
{
    Instant instant = NO_INSTANT;
    return json_text(object, key) && instant_parse(json_text(object, key), &instant) ? instant : NO_INSTANT;
}

static void write_path(yajl_gen writer, const GPtrArray *path)
{
    json_put_array(writer, "path");
    FOR_EACH (const Waypoint, waypoint, path) {
        yajl_gen_map_open(writer);
        put_text(writer, "table", waypoint->table);
        put_text(writer, "column", waypoint->column);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
}

static const GPtrArray *read_path(Pool *pool, yajl_val array)
{
    GPtrArray *path = pool_array(pool);
    for (size_t i = 0; i < json_length(array); i++) {
        Waypoint *waypoint = POOL_NEW(pool, Waypoint, 1);
        yajl_val item = array->u.array.values[i];
        *waypoint = (Waypoint){json_text(item, "table"), json_text(item, "column")};
        g_ptr_array_add(path, waypoint);
    }
    return path;
}

static void write_column(Pool *pool, yajl_gen writer, const Column *column)
{
    yajl_gen_map_open(writer);
    put_text(writer, "name", column->name);
    put_text(writer, "type", type_name(pool, column->type));
    put_text(writer, "form", column->form ? TEXT_FORM_NAMES[column->form] : NULL);
    put_text(writer, "role", ROLE_NAMES[column->role]);
    put_text(writer, "history", HISTORY_NAMES[column->history]);
    put_text(writer, "description", column->description);
    put_text(writer, "dimension", column->dimension);
    put_text(writer, "at", column->at);
    put_integer(writer, "is_chained", column->is_chained);
    put_integer(writer, "is_durable", column->is_durable);
    put_text(writer, "references", column->references);
    put_text(writer, "behind", column->behind);
    if (column->role == ROLE_THROUGH)
        write_path(writer, column->path);
    put_text(writer, "label", column->label);
    put_integer(writer, "added_run", column->added_run);
    put_integer(writer, "retired_run", column->retired_run);
    put_integer(writer, "is_implied", column->is_implied);
    put_integer(writer, "was_absent", column->was_absent);
    put_integer(writer, "is_absent", column->is_absent);
    put_integer(writer, "is_orphaned", column->is_orphaned);
    put_integer(writer, "is_undone", column->is_undone);
    put_integer(writer, "is_personal", column->is_personal);
    put_text(writer, "former", column->former);
    put_instant(pool, writer, "settled_at", column->settled_at);
    put_instant(pool, writer, "filled_at", column->filled_at);
    yajl_gen_map_close(writer);
}

static gboolean read_column(Pool *pool, yajl_val object, Table *table)
{
    const char *name = json_text(object, "name"), *spelled_type = json_text(object, "type");
    const int role = word_index(ROLE_NAMES, json_text(object, "role"));
    const int history = word_index(HISTORY_NAMES, json_text(object, "history"));
    Type type;
    if (!name || !spelled_type || !type_parse(spelled_type, &type) || role < 0 || history < 0)
        return FALSE;
    Column *column = table_add(pool, table, name, type, (Role)role);
    column->history = (History)history;
    column->form = (TextForm)MAX(word_index(TEXT_FORM_NAMES, json_text(object, "form")), TEXT_AS_IS);
    column->description = json_text(object, "description");
    column->dimension = json_text(object, "dimension");
    column->at = json_text(object, "at");
    column->is_chained = json_integer(object, "is_chained") != 0;
    column->is_durable = json_integer(object, "is_durable") != 0;
    column->references = json_text(object, "references");
    column->behind = json_text(object, "behind");
    column->path = column->role == ROLE_THROUGH ? read_path(pool, json_member(object, "path")) : NULL;
    column->label = json_text(object, "label");
    column->added_run = json_integer(object, "added_run");
    column->retired_run = json_integer(object, "retired_run");
    column->retired = column->retired_run != 0;
    column->is_implied = json_integer(object, "is_implied") != 0;
    column->is_undone = json_integer(object, "is_undone") != 0;
    column->is_personal = json_integer(object, "is_personal") != 0;
    column->was_absent = (column->retired && !column->is_undone && column->role == ROLE_VALUE) ||
                         json_integer(object, "was_absent") != 0;
    column->is_absent = json_integer(object, "is_absent") != 0;
    column->is_orphaned = json_integer(object, "is_orphaned") != 0;
    column->former = json_text(object, "former");
    column->settled_at = get_instant(object, "settled_at");
    column->filled_at = get_instant(object, "filled_at");
    return TRUE;
}

static void write_progress(Pool *pool, yajl_gen writer, const Progress *progress)
{
    put_integer(writer, "high_key", progress->high_key);
    put_instant(pool, writer, "snapshot_at", progress->snapshot_at);
    put_instant(pool, writer, "snapshot_taken", progress->snapshot_taken);
    put_instant(pool, writer, "first_snapshot", progress->first_snapshot);
    put_integer(writer, "key_before", progress->key_before);
    put_instant(pool, writer, "undoable_at", progress->undoable_at);
    put_instant(pool, writer, "rewritable_at", progress->rewritable_at);
    put_instant(pool, writer, "by_day_after", progress->by_day_after);
    put_integer(writer, "is_undone", progress->is_undone);
    put_integer(writer, "has_events", progress->has_events);
    put_integer(writer, "has_seeds", progress->has_seeds);
    put_integer(writer, "awaits_replay", progress->awaits_replay);
    put_integer(writer, "revision", progress->revision);
    put_integer(writer, "emptied", progress->emptied);
    put_integer(writer, "untracked", progress->untracked);
    put_integer(writer, "pruned", progress->pruned);
    put_instant(pool, writer, "latest_fact", progress->latest_fact);
    put_integer(writer, "is_taken_over", progress->takeover.is_done);
    put_integer(writer, "has_old_keys", progress->takeover.has_old_keys);
    put_integer(writer, "has_old_durables", progress->takeover.has_old_durables);
    put_integer(writer, "old_high_key", progress->takeover.high_key);
    put_text(writer, "old_unknown", progress->takeover.unknown);
}

static Progress read_progress(yajl_val object)
{
    return (Progress){.high_key = json_integer(object, "high_key"),
                      .snapshot_at = get_instant(object, "snapshot_at"),
                      .snapshot_taken = get_instant(object, "snapshot_taken"),
                      .first_snapshot = get_instant(object, "first_snapshot"),
                      .key_before = json_integer(object, "key_before"),
                      .undoable_at = get_instant(object, "undoable_at"),
                      .rewritable_at = get_instant(object, "rewritable_at"),
                      .by_day_after = get_instant(object, "by_day_after"),
                      .is_undone = json_integer(object, "is_undone") != 0,
                      .has_events = json_integer(object, "has_events") != 0,
                      .has_seeds = json_integer(object, "has_seeds") != 0,
                      .awaits_replay = json_integer(object, "awaits_replay") != 0,
                      .revision = json_integer(object, "revision"),
                      .emptied = json_integer(object, "emptied"),
                      .untracked = json_integer(object, "untracked"),
                      .pruned = json_integer(object, "pruned"),
                      .latest_fact = get_instant(object, "latest_fact"),
                      .takeover = {json_integer(object, "is_taken_over") != 0,
                                   json_integer(object, "has_old_keys") != 0,
                                   json_integer(object, "has_old_durables") != 0, json_integer(object, "old_high_key"),
                                   json_text(object, "old_unknown")}};
}

static void write_past(Pool *pool, yajl_gen writer, const Past *past)
{
    put_text(writer, "keep", past->keep.unit == KEEP_UNSTATED ? NULL : keep_text(pool, past->keep));
    put_integer(writer, "is_replaced", past->is_replaced);
    put_integer(writer, "oldest", past->oldest);
    put_integer(writer, "past_start", past->start);
    put_integer(writer, "shape", past->shape);
    put_integer(writer, "erased_run", past->erased_run);
    put_integer(writer, "holds_erased", past->holds_erased);
}

static Past read_past(yajl_val object)
{
    Past past = {.is_replaced = json_integer(object, "is_replaced") != 0,
                 .oldest = json_integer(object, "oldest"),
                 .start = (PastStart)json_integer(object, "past_start"),
                 .shape = json_integer(object, "shape"),
                 .erased_run = json_integer(object, "erased_run"),
                 .holds_erased = json_integer(object, "holds_erased") != 0};
    if (json_text(object, "keep"))
        keep_parse(json_text(object, "keep"), &past.keep);
    return past;
}

const char *definition_write(Pool *pool, const Table *table)
{
    yajl_gen writer = json_writer(pool);
    yajl_gen_map_open(writer);
    put_text(writer, "kind", TABLE_KIND_NAMES[table->kind]);
    put_text(writer, "description", table->description);
    put_text(writer, "former", table->former);
    put_instant(pool, writer, "open_end", table->open_end);
    put_instant(pool, writer, "first_start", table->first_start);
    put_text(writer, "day_zone", table->day_zone);
    put_integer(writer, "junk", table->junk);
    put_integer(writer, "adopted", table->adopted);
    put_integer(writer, "fiscal_start", table->fiscal_start);
    put_text(writer, "formula", table->formula);
    write_progress(pool, writer, &table->progress);
    write_past(pool, writer, &table->past);
    json_put_array(writer, "columns");
    FOR_EACH (const Column, column, table->columns)
        write_column(pool, writer, column);
    yajl_gen_array_close(writer);
    json_put_array(writer, "reads");
    FOR_EACH (const Reading, reading, table->reads) {
        yajl_gen_map_open(writer);
        put_text(writer, "table", reading->table);
        put_integer(writer, "revision", reading->revision);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
    yajl_gen_map_close(writer);
    return json_written(writer);
}

Table *definition_read(Pool *pool, gint64 id, const char *name, const char *text)
{
    yajl_val object = json_parse(pool, text ? text : "");
    const int kind = word_index(TABLE_KIND_NAMES, json_text(object, "kind"));
    if (kind < 0 || !name)
        return NULL;
    Table *table = table_new(pool, pool_copy(pool, name), (TableKind)kind);
    table->id = id;
    table->description = json_text(object, "description");
    table->former = json_text(object, "former");
    table->open_end = get_instant(object, "open_end");
    table->first_start = get_instant(object, "first_start");
    table->day_zone = json_text(object, "day_zone");
    table->junk = json_integer(object, "junk") != 0;
    table->adopted = json_integer(object, "adopted") != 0;
    table->fiscal_start = (int)json_integer(object, "fiscal_start");
    table->formula = json_text(object, "formula");
    table->progress = read_progress(object);
    table->past = read_past(object);
    yajl_val columns = json_member(object, "columns"), reads = json_member(object, "reads");
    for (size_t i = 0; i < json_length(columns); i++)
        if (!read_column(pool, columns->u.array.values[i], table))
            return NULL;
    for (size_t i = 0; i < json_length(reads); i++) {
        Reading *reading = POOL_NEW(pool, Reading, 1);
        yajl_val item = reads->u.array.values[i];
        *reading = (Reading){json_text(item, "table"), json_integer(item, "revision")};
        g_ptr_array_add(table->reads, reading);
    }
    return table;
}
