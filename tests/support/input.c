/* Job files and sources. */
#include "tests/support/harness.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <utime.h>

void write_file(const char *name, const char *content)
{
    const char *path = case_path(name);
    expect_that(g_mkdir_with_parents(case_own(g_path_get_dirname(path), g_free), 0700) == 0);
    expect_that(g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

void remove_file(const char *name)
{
    expect_that(remove(case_path(name)) == 0);
}

void rename_file(const char *name, const char *other)
{
    expect_that(rename(case_path(name), case_path(other)) == 0);
}

void write_file_on(int day, const char *name, const char *content)
{
    g_autoptr(GDateTime) midnight = g_date_time_new_utc(2024, 1, day, 0, 0, 0);
    const time_t time = g_date_time_to_unix(midnight);
    write_file(name, content);
    expect_that(utime(case_path(name), &(struct utimbuf){time, time}) == 0);
}

const char *read_file(const char *name)
{
    char *content = NULL;
    expect_that(g_file_get_contents(case_path(name), &content, NULL, NULL));
    return case_own(content, g_free);
}

bool file_exists(const char *name)
{
    return g_file_test(case_path(name), G_FILE_TEST_EXISTS);
}

static const char *warehouse_attributes(void)
{
    const char *server = g_getenv("STARLOAD_WAREHOUSE");
    if (!is_on_server())
        return text("url='%s'", file_url("warehouse.db"));
    const char *url = case_own(g_markup_escape_text(server, -1), g_free);
    if (g_str_has_prefix(url, "trino"))
        return text("url='%s/%s' staging='%s_staging'", url, case_id(), case_id());
    return text("url='%s' schema='%s' staging='%s_staging'", url, case_id(), case_id());
}

const char *copy_options(void)
{
    const char *server = g_getenv("STARLOAD_WAREHOUSE");
    if (!is_on_server())
        return text("--to %s --staging staging", file_url("warehouse.db"));
    return text("--to '%s%s%s --staging %s_staging", server, g_str_has_prefix(server, "trino") ? "'/" : "' --schema ",
                case_id(), case_id());
}

void edit_file(const char *name, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    write_file(name, case_own(g_regex_replace(regex, read_file(name), -1, 0, replacement, 0, NULL), g_free));
}

static void write_whole_job(const char *name, const char *warehouse, const char *steps)
{
    const char *file = case_own(g_path_get_basename(name), g_free);
    write_file(name, text("<job name='%.*s'>\n<warehouse %s/>\n%s\n</job>\n", (int)strcspn(file, "."), file, warehouse,
                          steps));
}

void write_job_for(const char *warehouse, const char *steps)
{
    write_whole_job("job.xml", warehouse, steps);
}

void write_job_as(const char *name, const char *steps)
{
    write_whole_job(name, warehouse_attributes(), steps);
}

void write_job(const char *steps)
{
    write_job_as("job.xml", steps);
}

static void close_source(void *source)
{
    sqlite3_close(source);
}

static void execute(sqlite3 *source, const char *script)
{
    if (sqlite3_exec(source, script, NULL, NULL, NULL) != SQLITE_OK)
        case_fail("in the source: %s", sqlite3_errmsg(source));
}

static sqlite3 *open_source(void)
{
    sqlite3 *source = NULL;
    expect_that(sqlite3_open(case_path("source.db"), &source) == SQLITE_OK);
    execute(case_own(source, close_source), "PRAGMA synchronous = OFF");
    return source;
}

void source_sql(const char *script)
{
    execute(open_source(), script);
}

SourceLock *source_lock(void)
{
    sqlite3 *source = open_source();
    execute(source, "BEGIN EXCLUSIVE");
    return source;
}

void source_unlock(SourceLock *lock)
{
    execute(lock, "ROLLBACK");
}
