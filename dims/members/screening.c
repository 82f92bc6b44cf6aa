#include "dims/members/screening.h"

#include "dims/members/lookups.h"
#include "staging/events/handover.h"
#include "staging/events/log.h"
#include "staging/landing/traits.h"
#include "staging/landing/uuids.h"

typedef struct {
    gint64 unknown, blank;
} Tally;

static GPtrArray *lookups_of(Pool *pool, const Table *table)
{
    GPtrArray *lookups = pool_array(pool);
    FOR_EACH (const Column, column, table->columns)
        if (column->dimension && !column->retired && column->role == ROLE_VALUE)
            array_add(lookups, column);
    return lookups;
}

/* lookup_scope(), and {is_blank}: that the row `s` has nothing but spaces in a part of the key. */
static Sql *screening_scope(const Landed *landed, const Column *lookup)
{
    const Catalog *catalog = landed->load->catalog;
    Sql *sql = lookup_scope(landed->load->sql, catalog, landed->table, lookup);
    const GPtrArray *parts = input_columns(sql->pool, catalog, landed->table, lookup);
    sql_set_list(sql, "texts", NULL);
    FOR_EACH (const Column, part, parts)
        if (part->type.kind == TYPE_TEXT && !catalog_find(catalog, lookup->dimension)->junk)
            sql_add(sql, "texts", part, "s.@ = '' OR (s.@ LIKE ' %' AND replace(s.@, ' ', '') = '')");
    sql_set(sql, "is_blank", "({texts|#| OR })");
    return sql;
}

static gboolean are_all_whole(const Landed *landed, const char *rows, const GPtrArray *lookups)
{
    const Load *load = landed->load;
    Traits traits;
    FOR_EACH (const Column, lookup, lookups) {
        GPtrArray *inputs = input_columns(load->sql->pool, load->catalog, landed->table, lookup);
        if (lookup->at)
            array_add(inputs, table_find(landed->table, lookup->at));
        if (!traits_of(landed, rows, inputs, &traits) || traits.has_null || traits.may_be_blank)
            return FALSE;
    }
    return TRUE;
}

static Tally tally(const Landed *landed, const char *rows)
{
    Sql *sql = sql_scope(landed->load->sql);
    const GPtrArray *lookups = lookups_of(sql->pool, landed->table);
    if (landed->count == 0 || are_all_whole(landed, rows, lookups))
        return (Tally){0};
    sql_set_list(sql, "known", NULL);
    sql_set_list(sql, "blank", NULL);
    FOR_EACH (const Column, lookup, lookups) {
        const Sql *about = screening_scope(landed, lookup);
        sql_add_verbatim(sql, "known", lookup, sql_text(about, "{is_known}"));
        sql_add_verbatim(sql, "blank", lookup, sql_text(about, "{is_blank}"));
    }
    sql_set_verbatim(sql, "rows", rows);
    sql_set(sql, "of_upserts", landed->load->step->changes ? " WHERE NOT s.starload_deleted" : "");
    const GPtrArray *counts = sql_rows(
        sql, "SELECT count(CASE WHEN NOT ({known|#| AND }) THEN 1 END), count(CASE WHEN {blank|#| OR } THEN 1 END)\n"
             "FROM {rows} s{of_upserts}");
    FOR_EACH (SqlRow, row, counts)
        return (Tally){text_integer(row[0]), text_integer(row[1])};
    return (Tally){0};
}

static void limit_unknown(const Landed *landed, const char *rows)
{
    Load *load = landed->load;
    if (!load->unknown_counts)
        load->unknown_counts = POOL_NEW(load->catalog->pool, gint64, load->step->mappings->len);
    for (guint i = 0; i < load->step->mappings->len && sql_ok(load->sql); i++) {
        const Mapping *mapping = load->step->mappings->pdata[i];
        if (!mapping->max_unknown)
            continue;
        Sql *sql =
            lookup_scope(load->sql, load->catalog, landed->table, table_find(landed->table, mapping->column->name));
        sql_set_verbatim(sql, "rows", rows);
        sql_set(sql, "of_upserts", load->step->changes ? " AND NOT s.starload_deleted" : "");
        const gint64 count = load->unknown_counts[i] +=
            sql_integer(sql, "SELECT count(*) FROM {rows} s WHERE NOT ({is_known}){of_upserts}");
        if (!allowance_exceeded(*mapping->max_unknown, count, load->counts.read))
            continue;
        load->blame = mapping->place;
        sql_fail(sql,
                 "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                 " rows would get the unknown member in %s, and max-unknown is %s; fill in %s at the source, or raise "
                 "max-unknown",
                 count, load->counts.read, mapping->column->name, allowance_text(sql->pool, *mapping->max_unknown),
                 text_join(sql->pool, mapping->from, ", "));
    }
}

/* Some code tables do have a member with a blank key. */
static void clear_blank_keys(Landed *landed, const Column *lookup)
{
    const Load *load = landed->load;
    Sql *sql = screening_scope(landed, lookup);
    const Table *dimension = catalog_find(load->catalog, lookup->dimension);
    const GPtrArray *inputs = layout_inputs(load, landed->layout);
    const GPtrArray *parts = column_names(sql->pool, input_columns(sql->pool, load->catalog, landed->table, lookup));
    sql_set_verbatim(sql, "rows", landed->rows);
    if (!*sql_text(sql, "{texts}") || !sql_value(sql, "SELECT 1 FROM {rows} s WHERE {is_blank} LIMIT 1"))
        return;
    sql_set_verbatim(sql, "is_late", dimension_is_late(sql, dimension));
    sql_set_list(sql, "cleared", NULL);
    FOR_EACH (const Column, input, inputs)
        sql_add(sql, "cleared", input,
                name_index(parts, input->name) >= 0
                    ? "CASE WHEN {is_blank} AND {keys|d.@ IS NULL| AND } THEN NULL ELSE s.@ END"
                    : "s.@");
    sql_make(sql, "delivered",
             "SELECT DISTINCT {keys|d.@} FROM (SELECT DISTINCT {sought|s.# AS @} FROM {rows} s WHERE {is_blank}) b\n"
             "{join} {table} d ON {keys|d.@ = b.@| AND } WHERE NOT ({is_late})");
    sql_make(
        sql, "unblanked",
        "SELECT {cleared|# AS @}, s.starload_place\nFROM {rows} s LEFT JOIN {delivered} d ON {sought|d.@ = s.#| AND }");
    landed->rows = sql_text(sql, "{unblanked}");
}

/* Where a NULL means "as before", a row without a time may get one, and would then add the member. */
static void reject_late(Landed *landed, const Column *lookup)
{
    const Load *load = landed->load;
    const Sql *sql = lookup_scope(load->sql, load->catalog, landed->table, lookup);
    landed_reject(landed,
                  sql_text(sql, "\nLEFT JOIN (SELECT DISTINCT {keys} FROM {table}) d ON {sought|d.@ = s.#| AND }"),
                  sql_text(sql, step_carries_values(load->step) ? "{has_key} AND {keys|d.@ IS NULL| AND }"
                                                                : "{is_known} AND {keys|d.@ IS NULL| AND }"),
                  input_columns(sql->pool, load->catalog, landed->table, lookup),
                  pool_printf(sql->pool, "is not in %s; load the member and run with --full, or remove late=\"reject\"",
                              lookup->dimension));
}

static void reject_past_the_end(Landed *landed)
{
    const Sql *sql = sql_about(landed->load->sql, landed->table);
    GPtrArray *about = pool_array(sql->pool);
    array_add(about, &EVENT_COLUMNS[EVENT_AT]);
    landed_reject(landed, "", sql_text(sql, "s.starload_at >= {open_end}"), about,
                  pool_printf(sql->pool, "is not before the dimension's open-end, %s; correct the event's time",
                              instant_text(sql->pool, landed->table->open_end)));
}

void screen_rows(Landed *landed)
{
    Load *load = landed->load;
    const char *as_landed = landed->rows;
    const Tally first = tally(landed, as_landed);
    if (load->step->changes && landed->table->open_end != NO_INSTANT)
        reject_past_the_end(landed);
    FOR_EACH (const Mapping, mapping, load->step->mappings) {
        const Column *column = table_find(landed->table, mapping->column->name);
        if (mapping->dimension && first.blank > 0)
            clear_blank_keys(landed, column);
        /* These two compare business keys before the lookup is made. */
        if (mapping->reject_late || (mapping->dimension && load->step->changes && landed->table->kind == TABLE_TYPE2))
            uuids_align_lookup(landed, column);
        if (mapping->reject_late && landed->count > 0)
            reject_late(landed, column);
        else if (mapping->dimension)
            long_keys_reject(landed, catalog_find(load->catalog, column->dimension),
                             input_columns(load->sql->pool, load->catalog, landed->table, column));
    }
    const char *screened = landed->rows;
    if (!step_carries_values(load->step))
        load->counts.unknown += (screened == as_landed ? first : tally(landed, screened)).unknown;
    landed_settle(landed);
    if (!step_carries_values(load->step))
        limit_unknown(landed, screened);
}

static void describe_easy_events(const Landed *landed, EasyRows *easy)
{
    Sql *sql = sql_about(landed->load->sql, landed->table);
    sql_set_instant(sql, "earliest", landed->table->first_start);
    *easy = (EasyRows){
        .is_current = "1 = 1", .stays = "1 = 0", .log = events_provide_log(landed->load, landed->table, "1 = 0")};
    dimension_describe_new_row(sql, landed->table,
                               sql_text(sql, landed->table->first_start == NO_INSTANT ? "?" : "min(?, {earliest})"),
                               easy->literals);
}

const Replay *screen_events(Intake *intake, const char *is_loaded, const char *is_current)
{
    Load *load = intake->load;
    Landed *landed = intake_next(intake, describe_easy_events);
    if (landed) {
        screen_rows(landed);
        changed_watch(landed, landed->table, is_current);
    }
    const Replay *replay =
        events_replay(load, intake->table, landed ? events_log(landed, is_loaded, is_current) : NULL);
    if (!replay || !landed || !step_carries_values(load->step))
        return replay;
    /* Only now is it known what each NULL stands for. */
    Sql *sql = sql_scope(load->sql);
    sql_set_verbatim(sql, "events", replay->events);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_list(sql, "identity", layout_identity(load, landed->layout));
    const char *resolved = sql_text(sql, "(SELECT e.* FROM {events} e JOIN {rows} r ON {identity|r.@ = e.@| AND })");
    load->counts.unknown += tally(landed, resolved).unknown;
    limit_unknown(landed, resolved);
    return replay;
}
