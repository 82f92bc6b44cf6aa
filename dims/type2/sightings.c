/* The list of a dimension's snapshots, and which of them first held each member. Under first-start no version shows
 * that. Mostly the surrogate key tells, as each snapshot notes the keys that it gave; other members are listed. */
#include "core/moment.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/sql/days.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/sides.h"

static Table *list_of(const Load *load, const Table *dimension)
{
    return state_of(load->sql->pool, dimension, STATE_SNAPSHOTS);
}

static Instant time_of(const Sql *sql, const char *query)
{
    const char *text = sql_value(sql, query);
    Instant time;
    return text && instant_parse(text, &time) ? time : NO_INSTANT;
}

gboolean snapshots_include(const Load *load, const Table *dimension, Instant time)
{
    return sql_value(dimension_scope(load->sql, dimension, time),
                     "SELECT 1 FROM {starload_snapshots} WHERE table_id = {id} AND as_of = {now}") != NULL;
}

Instant type2_snapshot_at(const Load *load, const Table *dimension, Instant time)
{
    return snapshots_include(load, dimension, time) ? time : days_cut(load->sql, dimension, time);
}

Instant snapshots_after(const Load *load, const Table *dimension, Instant time)
{
    if (time >= dimension->progress.snapshot_at)
        return NO_INSTANT;
    const Instant next = time_of(dimension_scope(load->sql, dimension, time),
                                 "SELECT min(as_of) FROM {starload_snapshots} WHERE table_id = {id} AND as_of > {now}");
    return next == NO_INSTANT ? dimension->progress.snapshot_at : next;
}

void snapshots_add(const Load *load, const Table *dimension, Instant time, gint64 key_before)
{
    Sql *sql = dimension_scope(load->sql, dimension, time);
    Table *list = list_of(load, dimension);
    sql_set_integer(sql, "run", load->catalog->run);
    sql_set_integer(sql, "before", key_before);
    rows_insert(sql, load->catalog, list, written_columns(sql->pool, list),
                sql_text(sql, "SELECT {id} AS table_id, {now} AS as_of, {run} AS run, {before} AS key_before,\n"
                              "  {high_key} AS key_after"));
}

void snapshots_note_correction(const Load *load, const Table *dimension, Instant time)
{
    Sql *sql = dimension_scope(load->sql, dimension, time);
    sql_set_integer(sql, "run", load->catalog->run);
    rows_update(sql, load->catalog, list_of(load, dimension), sql_text(sql, "run = {run}"),
                sql_text(sql, "table_id = {id} AND as_of = {now}"));
}

void snapshots_remove(const Load *load, Table *dimension, Instant time)
{
    const Sql *sql = dimension_scope(load->sql, dimension, time);
    Progress *progress = &dimension->progress;
    rows_delete(sql, load->catalog, list_of(load, dimension), sql_text(sql, "table_id = {id} AND as_of = {now}"));
    if (time < progress->snapshot_at)
        return;
    progress->snapshot_at =
        MAX(progress->rewritable_at, time_of(sql, "SELECT max(as_of) FROM {starload_snapshots} WHERE table_id = {id}"));
    progress->key_before = progress->high_key;
    progress->snapshot_taken = NO_INSTANT;
    progress->undoable_at = NO_INSTANT;
}

const char *sightings_date(const Load *load, const Table *dimension, const char *versions)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "versions", versions);
    if (dimension->first_start == NO_INSTANT)
        return sql_text(sql, "(SELECT v.*, v.{start} AS starload_start FROM {versions} v)");
    const gboolean has_listed = side_exists(load->catalog, dimension, SIDE_SIGHTINGS);
    sql_set_integer(sql, "id", dimension->id);
    sql_set_instant(sql, "earliest", dimension->first_start);
    sql_set_table(sql, "sightings", side_table(sql->pool, load->catalog, dimension, SIDE_SIGHTINGS));
    sql_make(sql, "by_key",
             "SELECT starload_key, CASE WHEN starload_key > starload_floor THEN starload_at END AS starload_at FROM (\n"
             "  SELECT starload_key, as_of, min(as_of) OVER higher AS starload_at, min(key_before) OVER higher AS "
             "starload_floor\n"
             "  FROM (SELECT key_after AS starload_key, as_of, key_before FROM {starload_snapshots}\n"
             "    WHERE table_id = {id} AND key_after > key_before\n"
             "    UNION ALL SELECT v.{surrogate}, NULL, NULL FROM {versions} v WHERE v.{start} = {earliest}) u\n"
             "  WINDOW higher AS (ORDER BY starload_key DESC)) u\n"
             "WHERE as_of IS NULL");
    sql_set(sql, "sighted", has_listed ? "coalesce(x.starload_at, k.starload_at)" : "k.starload_at");
    sql_set(sql, "listed", has_listed ? " LEFT JOIN {sightings} x ON {keys|x.@ = v.@| AND }" : "");
    return sql_text(sql, "(SELECT v.*, CASE WHEN v.{start} = {earliest} AND {sighted} > {earliest} THEN {sighted}\n"
                         "  ELSE v.{start} END AS starload_start\n"
                         "FROM {versions} v LEFT JOIN {by_key} k ON k.starload_key = v.{surrogate}{listed})");
}

void sightings_list(const Load *load, const Table *dimension, const char *members)
{
    Sql *sql = sql_about(load->sql, dimension);
    sql_set_verbatim(sql, "members", members);
    if (dimension->first_start == NO_INSTANT || sql_make(sql, "sighted", "{members}") == 0)
        return;
    rows_merge(sql, load->catalog, side_provide(sql, load->catalog, dimension, SIDE_SIGHTINGS),
               sql_text(sql, "(SELECT * FROM {sighted} WHERE starload_at IS NOT NULL)"),
               sql_text(sql, "(SELECT {keys} FROM {sighted} WHERE starload_at IS NULL)"));
}
