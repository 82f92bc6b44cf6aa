#include "warehouse/state/snapshots.h"

/* Format 1 has them in the ledger, for dated files, and otherwise in the run log. That also tells of tables which had
 * the same name before. */
static const char *query_of_format_1(Sql *sql, const Table *dimension)
{
    sql_set_string(sql, "name", dimension->name);
    sql_set_instant(sql, "last", dimension->progress.has_events ? NO_INSTANT : dimension->progress.snapshot_at);
    sql_set(sql, "ledger", "SELECT as_of, hash, run FROM {starload_files} WHERE table_id = {id}");
    return sql_text(
        sql, "SELECT as_of, max(run) AS run FROM (\n"
             "  SELECT as_of, min(run) AS run FROM ({ledger}) f GROUP BY as_of, hash\n"
             "  UNION ALL SELECT r.as_of, r.run FROM {starload_steps} s JOIN {starload_runs} r ON r.run = s.run\n"
             "  WHERE lower(s.step) = lower({name}) AND s.status = 'ok'\n"
             "    AND r.run NOT IN (SELECT run FROM ({ledger}) f)\n"
             "    AND (s.rows_read > 0 OR (SELECT count(*) FROM ({ledger}) f) = 0)) u\n"
             "WHERE as_of <= {last} {start|AND as_of >= coalesce((SELECT min(@) FROM {table}), {last})}\n"
             "GROUP BY as_of");
}

const char *snapshots_query(const Sql *outer, const Catalog *catalog, const Table *dimension)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "id", dimension->id);
    return catalog->format == 1 ? query_of_format_1(sql, dimension)
                                : sql_text(sql, "SELECT as_of, run FROM {starload_snapshots} WHERE table_id = {id}");
}
