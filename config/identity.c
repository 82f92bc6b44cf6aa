/* What makes a source the same one from night to night. It is stored, so it is part of the format. */
#include "config/build.h"
#include "core/sql_text.h"

#include <string.h>

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The settings of a connection string but its password, in one order and spelling. A token stays, as it may be all
 * that tells two accounts apart. */
static const char *settings_of(Pool *pool, const char *odbc)
{
    g_autoptr(GRegex) setting =
        g_regex_new("([^;=]*?)\\s*=\\s*(?|\\{((?:[^}]|\\}\\})*+)\\}|([^;]*))", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    GPtrArray *settings = pool_array(pool);
    for (g_regex_match(setting, odbc, 0, &found); g_match_info_matches(found); g_match_info_next(found, NULL)) {
        g_autofree char *name = g_match_info_fetch(found, 1);
        g_autofree char *value = g_match_info_fetch(found, 2);
        g_autofree char *lowered = g_ascii_strdown(g_strstrip(name), -1);
        if (!strstr(lowered, "pwd") && !strstr(lowered, "password"))
            array_add(settings, pool_printf(pool, "%s=%s", lowered, g_strstrip(value)));
    }
    g_ptr_array_sort(settings, by_text);
    return text_join(pool, settings, "\n");
}

void source_identify(const Node *node, Source *source)
{
    Pool *pool = node->findings->pool;
    const char *odbc = source->connection ? source->connection->steady : NULL;
    const char *name = source->watermark ? source->watermark : source->captured;
    const char *whole = pool_printf(pool, "%s\n\n%s\n\n%s", odbc ? settings_of(pool, odbc) : "",
                                    pool_take(pool, g_ascii_strdown(name ? name : "", -1)),
                                    node->steady ? sql_compact(pool, node->steady) : "");
    source->identity = text_hash(pool, whole);
    source->folder = strstr(whole, "${job_dir}") ? node->folder : NULL;
}

void source_identify_through(Pool *pool, Source *source, const Source *stage)
{
    source->identity = text_hash(pool, pool_printf(pool, "%s %s", source->identity, stage->identity));
    source->folder = source->folder ? source->folder : stage->folder;
}
