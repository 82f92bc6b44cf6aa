/* An adopted table may keep floats or times with fewer digits than starload's own types have. */
#include "staging/landing/landed.h"
#include "warehouse/writes/schema.h"

static void reject_rounded(Landed *landed, Sql *sql, const Column *column, const char *own_type)
{
    GPtrArray *about = pool_array(sql->pool);
    array_add(about, column);
    sql_set_verbatim(sql, "own_type", own_type);
    landed_reject(landed, "",
                  sql_text_for(sql, "CAST(CAST(CAST(s.@ AS {own_type}) AS {text}) AS {type}) <> s.@", column, NULL),
                  about,
                  pool_printf(sql->pool,
                              "would be rounded in a column of the type %s; correct it, or give the <column> a "
                              "type to have it rounded",
                              own_type));
}

void rounding_reject(Landed *landed)
{
    const Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    if (landed->count == 0)
        return;
    const GPtrArray *types = catalog_foreign_types(sql, landed->table);
    FOR_EACH (SqlRow, row, types) {
        const Mapping *mapping = step_mapping(load->step, row[0]);
        const Column *column = mapping && !mapping->states_type ? table_find(landed->table, row[0]) : NULL;
        if (column && (column->type.kind == TYPE_FLOAT || column->type.kind == TYPE_TIMESTAMP))
            reject_rounded(landed, sql, column, row[1]);
    }
}
