/* DuckDB's errors, with what to do about them. */
#include "warehouse/duckdb/duckdb.h"

#include <string.h>

static const char *found_in(Pool *pool, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? pool_take(pool, g_match_info_fetch(match, 0)) : NULL;
}

/* What follows is the statement again, or advice on settings that a job does not have. */
static const char *gist_of(Pool *pool, const char *said)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "\\n+(?:LINE \\d+:|Possible solutions|Stack Trace|Please try|Newer DuckDB version)", said, 0, 0);
    char *gist = g_strstrip(g_strdelimit(g_strdup(parts[0] ? parts[0] : ""), "\n\t", ' '));
    if (g_str_has_suffix(gist, "."))
        gist[strlen(gist) - 1] = '\0';
    return pool_take(pool, gist);
}

static void fail_held(Duckdb *duckdb, Pool *pool, const char *said, GError **error)
{
    const char *holder = found_in(pool, "(?<=lock is held in ).*?PID \\d+\\)?", said);
    const gboolean is_reader = duckdb->file.base.options.access == ACCESS_READ;
    if (is_reader && file_is_busy(&duckdb->file.base))
        error_set(error, ERROR_LOCKED,
                  "a run holds the warehouse; DuckDB lets no one read a file that is being written, so try again "
                  "later, or add --wait SECONDS");
    else
        error_set(error, ERROR_LOCKED,
                  "%s has the warehouse open; DuckDB lets only one process at a time have a file that is written, so "
                  "close %s there, or add --wait SECONDS",
                  holder ? holder : "another program", duckdb->file.path);
}

/* Other kinds of error may quote a user's own words. The appender does not tell the kind. */
#define OF_THE_FILE "^(?:(?:IO|FATAL|TransactionContext|Serialization|Out of Memory) Error|Failed to append): .*?"

static const char *remedy_for(const Duckdb *duckdb, Pool *pool, const char *gist)
{
    const char *path = duckdb->file.path;
    if (found_in(pool, OF_THE_FILE "(?:No space left|quota exceeded|File too large|max_temp_directory_size)", gist))
        return pool_printf(pool, "the disk is full, so make room for %s and %s, and run again", path,
                           duckdb->work_folder);
    if (found_in(pool, "^Out of Memory Error|" OF_THE_FILE "(?:could not allocate|failed to (?:pin|allocate))", gist))
        return "raise memory=\"...\" on <warehouse>, which is 1 GB unless it is given";
    if (found_in(pool, "^Serialization Error|" OF_THE_FILE "database file with version number", gist))
        return pool_printf(pool,
                           "a newer DuckDB than this libduckdb, %s, has written %s, so install the newer library and "
                           "set STARLOAD_LIBDUCKDB to it",
                           duckdb->session.duck->library_version(), path);
    if (found_in(pool, OF_THE_FILE "Corrupt database file", gist))
        return pool_printf(pool, "%s is damaged, so restore it from a backup", path);
    if (found_in(pool, OF_THE_FILE "(?:Permission denied|Read-only file system)", gist))
        return "check that you may use the file and its folder";
    if (found_in(pool, "^Catalog Error: .* exists in the \\w+ extension", gist))
        return "starload has DuckDB fetch and load no extension, so do without it, or use a source of the job";
    return found_in(pool, "^Dependency Error|^Catalog Error: .*main key table", gist)
               ? "a foreign key is in the way, so drop the table that has it, run, and create that again"
               : NULL;
}

gboolean duckdb_explain(Duckdb *duckdb, GError **error)
{
    if (!error)
        return FALSE;
    g_autoptr(Pool) pool = pool_new();
    const char *said = pool_copy(pool, (*error)->message), *gist = gist_of(pool, said);
    const char *remedy = remedy_for(duckdb, pool, gist);
    g_clear_error(error);
    duckdb->is_shaken |=
        duckdb->session.database &&
        found_in(pool,
                 "^(?:FATAL|INTERNAL|TransactionContext) Error|" OF_THE_FILE "Could not (?:write|f?sync|truncate)",
                 gist);
    if (found_in(pool, OF_THE_FILE "Could not set lock on file.*lock is", gist))
        fail_held(duckdb, pool, said, error);
    else if (found_in(pool, "^(?:[A-Za-z ]+ Error: )?Cannot prepare multiple statements", gist))
        error_set(error, ERROR_FAILED,
                  "the SQL is more than one statement; give one at a time, and list a PIVOT's values with IN (...)");
    else if (interrupt_check(error))
        error_set(error, ERROR_FAILED, "DuckDB says: %s%s%s", gist, remedy ? "; " : "", remedy ? remedy : "");
    return FALSE;
}
