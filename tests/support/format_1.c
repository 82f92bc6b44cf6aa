#include "tests/support/format_1.h"

#include "tests/support/by_hand.h"

#include <string.h>

#define FOLDER "tests/format-1"

static const char *content_of(const char *path)
{
    char *content = NULL;
    expect_that(g_file_get_contents(path, &content, NULL, NULL));
    return case_own(content, g_free);
}

static const char *first_release(void)
{
    skip_on_duckdb("the first release had no DuckDB warehouse");
    const char *program = g_getenv("STARLOAD_FORMAT_1");
    if (!program || !*program)
        case_skip("it needs the first release, which make test-servers builds from the git history");
    return program;
}

static void write_on_server(void)
{
    const char *job = content_of(FOLDER "/job.xml"), *steps = strstr(job, "<connection");
    const char *const command[] = {FOLDER "/make.sh", first_release(), case_path("."), NULL};
    char *said = NULL;
    int ended = 0;
    g_autoptr(GString) own = g_string_new_len(steps, strstr(steps, "</job>") - steps);
    g_string_replace(own, "staging.", text("%s_staging.", case_id()), 0); /* the first release takes it as written */
    write_job(own->str);
    expect_that(
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &said, &ended, NULL));
    case_note("%s", (char *)case_own(said, g_free));
    expect_that(ended == 0);
}

void restore_dump(const char *folder)
{
    skip_unless_sqlite();
    write_file("job.xml", content_of(text("%s/job.xml", folder)));
    GDir *files = case_own(g_dir_open(text("%s/in", folder), 0, NULL), (GDestroyNotify)g_dir_close);
    for (const char *name; (name = g_dir_read_name(files));)
        write_file(text("in/%s", name), content_of(text("%s/in/%s", folder, name)));
    source_sql(content_of(text("%s/source.sql", folder)));
    by_hand(content_of(text("%s/warehouse.sql", folder)));
}

void restore_format_1(void)
{
    if (warehouse_kind() == ON_SQLITE)
        restore_dump(FOLDER);
    else
        write_on_server();
}

void use_format_1(void)
{
    process_use_program(first_release());
}

void use_todays_format(void)
{
    process_use_program(NULL);
}
