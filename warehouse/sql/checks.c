#include "warehouse/sql/checks.h"
#include "warehouse/sql/writing.h"

enum { EXAMPLES = 5 };

void check_remark(const Sql *sql, GPtrArray *findings, const char *table, const char *remark)
{
    Finding *finding = POOL_NEW(sql->pool, Finding, 1);
    *finding = (Finding){.table = table, .rule = remark, .examples = pool_array(sql->pool)};
    g_ptr_array_add(findings, finding);
}

Finding *check_find(const Sql *sql, const char *query)
{
    Finding *finding = POOL_NEW(sql->pool, Finding, 1);
    finding->examples = pool_array(sql->pool);
    g_autoptr(Reader) reader = sql_query(sql, query);
    while (sql_next(sql, reader)) {
        if (++finding->count > EXAMPLES)
            continue;
        GPtrArray *parts = pool_array(sql->pool);
        for (guint i = 0; i < reader->headings->len; i++)
            array_add(parts, pool_printf(sql->pool, "%s=%s", ((const Heading *)reader->headings->pdata[i])->name,
                                         text_cite(sql->pool, reader->fields[i])));
        array_add(finding->examples, text_join(sql->pool, parts, ", "));
    }
    return finding;
}

/* The savepoint also keeps the transaction usable after a query that is wrong. */
Finding *check_find_as_written(const Sql *outer, const char *query)
{
    Sql *sql = sql_scope(outer);
    if (sql_has(sql, "forbid_writes"))
        sql_run(sql, "SAVEPOINT reading");
    sql_run(sql, "{forbid_writes}");
    sql_set_verbatim(sql, "query",
                     warehouse_redirect(sql->warehouse, sql->pool, sql_bare(sql->pool, query), sql->error));
    const gboolean has_savepoint = sql_ok(sql) && sql_has(sql, "forbid_writes");
    Finding *finding = check_find(sql, "{query}");
    GError **error = sql_ok(sql) ? sql->error : NULL;
    if (has_savepoint && warehouse_run(sql->warehouse, error, "ROLLBACK TO reading"))
        warehouse_run(sql->warehouse, error, "RELEASE reading");
    return finding;
}

const char *check_cite(Pool *pool, const Finding *finding)
{
    GString *cited = pool_string(pool);
    FOR_EACH (const char, example, finding->examples)
        g_string_append_printf(cited, "\n  %s", example);
    if (finding->count > finding->examples->len)
        g_string_append_printf(cited, "\n  and %" G_GINT64_FORMAT " more", finding->count - finding->examples->len);
    return cited->str;
}

void check_none(const Sql *sql, GPtrArray *findings, const Table *table, const char *rule, const char *query)
{
    Finding *finding = check_find(sql, query);
    finding->table = table->name;
    finding->rule = rule;
    finding->is_fault = TRUE;
    if (finding->count > 0)
        g_ptr_array_add(findings, finding);
}
