#include "warehouse/sql/checks.h"

enum { EXAMPLES = 5 };

static Finding *add_finding(Pool *pool, GPtrArray *findings, const char *table, const char *rule)
{
    Finding *finding = POOL_NEW(pool, Finding, 1);
    *finding = (Finding){.table = table, .rule = rule, .examples = pool_array(pool)};
    g_ptr_array_add(findings, finding);
    return finding;
}

void check_remark(const Sql *sql, GPtrArray *findings, const char *table, const char *remark)
{
    add_finding(sql->pool, findings, table, remark);
}

void check_none(const Sql *sql, GPtrArray *findings, const Table *table, const char *rule, const char *query)
{
    g_autoptr(Reader) reader = sql_query(sql, query);
    Finding *finding = NULL;
    while (sql_next(sql, reader)) {
        finding = finding ? finding : add_finding(sql->pool, findings, table->name, rule);
        finding->is_fault = TRUE;
        if (++finding->count > EXAMPLES)
            continue;
        GPtrArray *parts = pool_array(sql->pool);
        for (guint i = 0; i < reader->headings->len; i++)
            array_add(parts, pool_printf(sql->pool, "%s=%s", ((const Heading *)reader->headings->pdata[i])->name,
                                         text_cite(sql->pool, reader->fields[i])));
        array_add(finding->examples, text_join(sql->pool, parts, ", "));
    }
}
