#include "tests/support/case.h"

#include "drivers/duckdb.h"
#include "tests/support/warehouse_kind.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    const char *file;
    int line;
    const char *name;
    void (*body)(void);
} Case;

typedef struct {
    void *thing;
    GDestroyNotify release;
} Owned;

static GArray *cases;

static struct {
    const Case *test;
    const char *folder;
    const char *id;
    GString *notes;
    GArray *owned;
    bool keep_folder;
} current;

void case_register(const char *file, int line, const char *name, void (*body)(void))
{
    const Case test = {file, line, name, body};
    if (!cases)
        cases = g_array_new(FALSE, FALSE, sizeof(Case));
    g_array_append_val(cases, test);
}

void *case_own(void *thing, GDestroyNotify release)
{
    const Owned owned = {thing, release};
    if (thing)
        g_array_append_val(current.owned, owned);
    return thing;
}

const char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return case_own(result, g_free);
}

void case_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(current.notes, format, arguments);
    va_end(arguments);
    g_string_append_c(current.notes, '\n');
}

void case_forget_notes(void)
{
    g_string_truncate(current.notes, 0);
}

void case_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = case_own(g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "---- %s, in %s\n%s%s\n", current.test->name, current.folder, current.notes->str, message);
    _fail(current.test->file, current.test->line);
    abort();
}

void case_skip(const char *reason)
{
    printf("skipped: %s\n", reason);
    current.keep_folder = false;
    _skip(current.test->file, current.test->line);
    abort();
}

const char *case_path(const char *name)
{
    return text("%s/%s", current.folder, name);
}

const char *case_id(void)
{
    return current.id;
}

void case_renew_id(void)
{
    current.id = text("case_%08x%08x", g_random_int(), g_random_int());
}

static int set_up(void **state)
{
    current.test = *state;
    current.owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    current.notes = g_string_new(NULL);
    case_renew_id();
    current.folder = case_own(g_dir_make_tmp("starload-test-XXXXXX", NULL), g_free);
    return current.folder ? 0 : -1;
}

static void run_body(void **state)
{
    const Case *test = *state;
    current.keep_folder = true;
    test->body();
    current.keep_folder = false;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = g_strdup(current.folder);
    for (guint i = current.owned->len; i > 0; i--) {
        const Owned *owned = &g_array_index(current.owned, Owned, i - 1);
        owned->release(owned->thing);
    }
    g_array_unref(current.owned);
    g_string_free(current.notes, TRUE);
    return current.keep_folder ? 0 : nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void case_begin_again(void)
{
    void *test = (void *)current.test;
    current.keep_folder = false;
    tear_down(NULL);
    set_up(&test);
    current.keep_folder = true;
}

static bool is_chosen(const Case *test, char *const *globs)
{
    const char *file = g_str_has_prefix(test->file, "tests/") ? test->file + strlen("tests/") : test->file;
    g_autofree char *full_name = g_strdup_printf("%.*s/%s", (int)(strlen(file) - strlen(".c")), file, test->name);
    for (char *const *glob = globs; *glob; glob++)
        if (g_pattern_match_simple(*glob, test->name) || g_pattern_match_simple(*glob, full_name))
            return true;
    return !*globs;
}

static int by_line(const void *left, const void *right)
{
    return ((const Case *)left)->line - ((const Case *)right)->line;
}

int cases_run(int argc, char **argv)
{
    if (warehouse_kind() == ON_DUCKDB)
        duck_prepare_process(argv, TRUE);
    const char *listed = g_getenv("STARLOAD_CASES");
    g_auto(GStrv) globs = argc > 1 ? g_strdupv(argv + 1) : g_strsplit(listed ? listed : "", ",", -1);
    g_autofree struct CMUnitTest *chosen = g_new0(struct CMUnitTest, cases->len);
    size_t count = 0;

    g_array_sort(cases, by_line);
    for (guint i = 0; i < cases->len; i++) {
        Case *test = &g_array_index(cases, Case, i);
        if (is_chosen(test, globs))
            chosen[count++] = (struct CMUnitTest){test->name, run_body, set_up, tear_down, test};
    }
    return _cmocka_run_group_tests(argv[0], chosen, count, NULL, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
