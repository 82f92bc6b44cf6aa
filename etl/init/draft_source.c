/* The database that `init --odbc` drafts from. */
#include "etl/init/draft_source.h"

#include "config/variables.h"

#include <string.h>

static gboolean is_absolute_or_variable(const char *path)
{
    return *path == '/' || *path == '$' || *path == '{';
}

static const char *variable_for(const Draft *draft, const char *setting)
{
    const char *name = name_equal(setting, "pwd") ? "password" : setting;
    char *upper = g_strcanon(g_ascii_strup(name, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *variable = pool_printf(draft->pool, "SOURCE_%s", pool_take(draft->pool, upper));
    if (name_index(draft->variables, variable) < 0)
        array_add(draft->variables, variable);
    return variable;
}

/* The job is run from any folder, and is not to hold a password. */
static void draft_connection(const Draft *draft)
{
    Pool *pool = draft->pool;
    const char *address = draft->call->options.odbc;
    g_autoptr(GRegex) file =
        g_regex_new("^(?=.*driver\\s*=[^;]*sqlite).*?\\bdatabase\\s*=\\s*()", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (g_regex_match(file, address, 0, &match) && g_match_info_fetch_pos(match, 1, &start, NULL) &&
        !is_absolute_or_variable(address + start)) {
        const char *here = pool_take(pool, g_get_current_dir());
        address = pool_printf(pool, "%.*s%s/%s", start, address, strcmp(here, draft->folder) == 0 ? "${job_dir}" : here,
                              address + start);
    }
    g_autoptr(GRegex) secret =
        g_regex_new("(?:^|;)\\s*([-\\w ]*" SECRET_NAME ")\\s*=\\s*+(?!\\{?\\$\\{)(?|\\{((?:[^}]|\\}\\})*)\\}|([^;]+))",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) setting = NULL;
    g_autoptr(GString) safe = g_string_new(NULL);
    int done = 0;
    for (g_regex_match(secret, address, 0, &setting); g_match_info_matches(setting); g_match_info_next(setting, NULL)) {
        const int from = done;
        g_match_info_fetch_pos(setting, 2, &start, &done);
        g_string_append_printf(safe, "%.*s${%s}", start - from, address + from,
                               variable_for(draft, pool_take(pool, g_match_info_fetch(setting, 1))));
    }
    draft_line(draft, "  <connection name=\"source\" odbc=\"%s%s\"/>", safe->str, address + done);
}

const SourceTable *draft_connect(Draft *draft, const char *table)
{
    Call *call = draft->call;
    const JobOptions options = {.settings = (const char *const *)call->options.settings, .as_of = call->as_of};
    const Expansion address = variables_expand(draft->pool, call->options.odbc, &options, draft->folder, TRUE);
    if (address.unset) {
        error_set(&call->error, ERROR_USAGE, "--odbc: ${%s} is not set; give it with --set or in the environment",
                  address.unset);
        return NULL;
    }
    text_add_secrets_of(address.text);
    draft_connection(draft);
    draft->odbc = odbc_open(draft->pool, &(OdbcOptions){.name = "source", .address = address.text}, &call->error);
    return draft->odbc ? source_table_find(draft->odbc, draft->pool, table, &call->error) : NULL;
}

const GPtrArray *draft_foreign_keys(const Draft *draft, const SourceTable *table)
{
    GPtrArray *faults = pool_array(draft->pool);
    const GPtrArray *keys = source_foreign_keys(draft->odbc, draft->pool, table, faults, &draft->call->error);
    FOR_EACH (const char, fault, faults)
        console_warn("%s", fault);
    return keys;
}

const char *const *draft_ask(const Draft *draft, const char *query)
{
    GError **error = &draft->call->error;
    const GPtrArray *rows = *error ? NULL : odbc_rows(draft->odbc, draft->pool, query, error);
    return rows && rows->len > 0 ? rows->pdata[0] : NULL;
}

const char *draft_quote(const Draft *draft, const char *name)
{
    return odbc_quote(draft->odbc, draft->pool, name);
}

void draft_query(const Draft *draft, const char *indent, const char *watermark, const char *query)
{
    g_string_append_printf(draft->text, "%s<query connection=\"source\"%s>\n%s  %s\n%s</query>\n", indent,
                           draft_attribute(draft, "watermark", watermark), indent, draft_sql(draft, query), indent);
}
