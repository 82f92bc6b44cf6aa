#include "tests/support/duckdb.h"

#include "core/sql_tokens.h"
#include "tests/support/case.h"

static const Duck *load_duck(void)
{
    GError *error = NULL;
    const Duck *duck = duck_load(DUCK_FOR_A_WAREHOUSE, &error);
    if (case_own(error, (GDestroyNotify)g_error_free) && g_getenv("STARLOAD_LIBDUCKDB"))
        case_fail("%s", error->message);
    return duck;
}

bool has_duckdb(void)
{
    return load_duck() != NULL;
}

static void check(GError *error, const char *what)
{
    if (case_own(error, (GDestroyNotify)g_error_free))
        case_fail("%s: %s", what, error->message);
}

DuckSession *duckdb_hold(const char *name, bool may_write)
{
    const char *const settings[] = {"access_mode", may_write ? "READ_WRITE" : "READ_ONLY", NULL};
    DuckSession *session = case_own(case_own(g_new0(DuckSession, 1), g_free), (GDestroyNotify)duck_close);
    GError *error = NULL;
    if (!(session->duck = load_duck()))
        case_skip("it needs libduckdb: export STARLOAD_LIBDUCKDB=$(scripts/find-duckdb.sh)");
    duck_open(session, name ? case_path(name) : NULL, settings, &error);
    check(error, "opening DuckDB");
    return session;
}

void duckdb_run(const DuckSession *session, const char *script)
{
    Pool *pool = case_own(pool_new(), (GDestroyNotify)pool_free);
    for (const Token *first = sql_tokens(pool, script), *last = first; token_exists(first); first = last += 2) {
        while (token_exists(last + 1) && !token_is(last + 1, ";"))
            last++;
        const char *statement = text("%.*s", (int)(last->end - first->start), first->start);
        GError *error = NULL;
        duck_run(session, statement, &error);
        check(error, statement);
    }
}

void duckdb_list(const DuckSession *session, const char *query, OnRow on_row, void *context)
{
    const Duck *duck = session->duck;
    DuckRows rows = {.session = session};
    GError *error = NULL;
    if (duck_prepare(&rows, text("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (%s)", query), &error))
        duck_execute(&rows, &error);
    while (!error && duck_advance(&rows, &error)) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(duck->free);
        for (guint i = 0; i < duck->prepared_statement_column_count(rows.statement); i++) {
            g_ptr_array_add(values, g_strndup(duck_field(&rows, i).text, duck_field(&rows, i).length));
            g_ptr_array_add(names, duck->prepared_statement_column_name(rows.statement, i));
        }
        on_row(context, (int)values->len, (char **)values->pdata, (char **)names->pdata);
    }
    duck_end(&rows);
    check(error, query);
}
