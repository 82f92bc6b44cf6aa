#include "warehouse/writes/blanks.h"

#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/sides.h"

void blanks_list(const Sql *outer, const Catalog *catalog, const Table *dimension, Column *column, const char *from)
{
    Sql *sql = sql_about(outer, dimension);
    sql_set_integer(sql, "position", table_position(dimension, column));
    sql_set_verbatim(sql, "from", sql_text_for(outer, from, column, NULL));
    if (sql_make(sql, "found",
                 "SELECT CAST({position} AS {integer}) AS starload_column, d.{surrogate} AS starload_key,\n"
                 "  CAST(NULL AS {timestamp}) AS starload_filled\nFROM {from}") == 0)
        return;
    catalog_note_absence(sql, catalog, dimension, column);
    rows_merge(sql, catalog, side_provide(sql, catalog, dimension, SIDE_BLANKS), sql_text(sql, "{found}"), NULL);
}
