#include "warehouse/writes/cuts.h"

#include "warehouse/writes/sides.h"

const char *cuts_take_back(const Sql *outer, const Catalog *catalog, const Table *dimension, const char *rows)
{
    if (!side_exists(catalog, dimension, SIDE_CUTS))
        return rows;
    Sql *sql = sql_about(outer, dimension);
    sql_set_verbatim(sql, "rows", rows);
    sql_set_table(sql, "cuts", side_table(sql->pool, catalog, dimension, SIDE_CUTS));
    sql_set_list(sql, "own", NULL);
    FOR_EACH (const Column, column, dimension->columns)
        sql_add(sql, "own", column,
                column->role == ROLE_END ? "CASE WHEN e.starload_own IS NULL THEN d.@ ELSE e.@ END" : "d.@");
    sql_make(sql, "parts",
             "SELECT {keys|d.@}, d.{start}, d.{end}, c.starload_at IS NOT NULL AS starload_cut\n"
             "FROM {rows} d LEFT JOIN {cuts} c ON {keys|c.@ = d.@| AND } AND c.starload_at = d.{start}");
    sql_make(sql, "last_parts",
             "SELECT {keys}, {end}, starload_own FROM (\n"
             "  SELECT p.*, max(CASE WHEN NOT starload_cut THEN {start} END) OVER member AS starload_own,\n"
             "    lead(starload_cut) OVER member AS starload_goes_on\n"
             "  FROM {parts} p WHERE ({keys}) IN (SELECT {keys|c.@} FROM {parts} c WHERE c.starload_cut)\n"
             "  WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY {start})) p\n"
             "WHERE starload_cut AND NOT coalesce(starload_goes_on, {false})");
    return sql_text(sql, "(SELECT {own|# AS @} FROM {rows} d\n"
                         "LEFT JOIN {cuts} c ON {keys|c.@ = d.@| AND } AND c.starload_at = d.{start}\n"
                         "LEFT JOIN {last_parts} e ON {keys|e.@ = d.@| AND } AND e.starload_own = d.{start}\n"
                         "WHERE c.starload_at IS NULL)");
}
