/* `init --files`: a table for each file, or for each series of files, with the types that its values have. */
#include "etl/init/draft.h"
#include "staging/typing/survey.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *pattern; /* matches its files, and those that are yet to come */
    GPtrArray *files;
} Series;

static void warn(G_GNUC_UNUSED const Load *load, const char *message)
{
    console_warn("%s", message);
}

/* A step that takes every column of these files. Nothing that reads it needs a warehouse. */
static Load *reading(const Draft *draft, const char *path)
{
    Pool *pool = draft->pool;
    Step *step = POOL_NEW(pool, Step, 1);
    *step = (Step){.table = table_new(pool, "draft", TABLE_PLAIN),
                   .source = {.kind = SOURCE_FILES, .files = DEFAULT_FILES},
                   .mappings = pool_array(pool),
                   .cleanses = pool_array(pool),
                   .excepted = pool_array(pool)};
    step->source.files.path = path;
    step->source.files.folder = pool_take(pool, g_get_current_dir());
    step->source.files.passes_over_others = TRUE;
    step->source.files.header = HEADER_GUESSED;
    Load *load = POOL_NEW(pool, Load, 1);
    *load = (Load){.step = step, .sql = sql_new(pool, NULL, &draft->call->error), .warn = warn};
    return load;
}

/* Files are of one series if their names differ only in a number or date at the end. */
static GPtrArray *find_series(Pool *pool, const GPtrArray *files)
{
    g_autoptr(GRegex) parts =
        g_regex_new("^(.*/)([^/.]*?)([-_ ]*)([0-9][-_0-9T]*)?(\\.[^/]*)?$", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    GPtrArray *all = pool_array(pool);
    FOR_EACH (SourceFile, file, files) {
        const char *pattern = pool_take(pool, g_regex_replace(parts, file->path, -1, 0, "\\1\\2\\3[0-9]*\\5", 0, NULL));
        const gboolean is_numbered = *pool_take(pool, g_regex_replace(parts, file->path, -1, 0, "\\4", 0, NULL)) &&
                                     !strpbrk(file->path, "*?[\\,");
        Series *series = NULL;
        FOR_EACH (Series, earlier, all)
            if (is_numbered && strcmp(earlier->pattern, pattern) == 0)
                series = earlier;
        if (!series) {
            series = POOL_NEW(pool, Series, 1);
            *series = (Series){pool_take(pool, g_regex_replace(parts, file->path, -1, 0, "\\2", 0, NULL)),
                               is_numbered ? pattern : file->path, pool_array(pool)};
            g_ptr_array_add(all, series);
        }
        g_ptr_array_add(series->files, file);
    }
    return all;
}

static const char *from_job(const Draft *draft, const char *path)
{
    const size_t length = strlen(draft->folder);
    return draft_literal(draft,
                         g_str_has_prefix(path, draft->folder) && path[length] == '/' ? path + length + 1 : path);
}

static gboolean some_file_lacks(const Extract *extract, const char *column)
{
    for (guint part = 0; part < extract_parts(extract); part++)
        if (extract_lacks(extract, part, column))
            return TRUE;
    return FALSE;
}

static void draft_source(const Draft *draft, const Extract *extract, const char *path)
{
    if (!((const SourceFile *)extract->files->pdata[0])->is_headless) {
        draft_line(draft, "    <files path=\"%s\"/>", from_job(draft, path));
        return;
    }
    draft_comment(draft, "    ", "The first row looks like data. If it is a header, remove header and columns.");
    draft_line(draft, "    <files path=\"%s\" header=\"false\" columns=\"%s\"/>", from_job(draft, path),
               text_join(draft->pool, extract->surveyed, ", "));
}

static void draft_table(Draft *draft, const Series *series)
{
    const gboolean is_one = series->files->len == 1;
    const char *path = is_one ? ((const SourceFile *)series->files->pdata[0])->path : series->pattern;
    Extract *extract = extract_start(reading(draft, path), NULL);
    extract->files = series->files;
    const Table *table = survey_source(extract, NULL)->table;
    if (draft->call->error)
        return;
    if (table->columns->len == 0) {
        console_warn("%s has no columns, and is left out", path);
        return;
    }
    draft_begin_step(draft, "RunId");
    if (!is_one)
        draft_comment(draft, "  ",
                      "Each run adds the new files of this series. If each file is a whole list as of its date,\n"
                      "make this a <dimension> and give <files> the pattern of their names in as-of=\"...\".");
    draft_line(draft, "  <table name=\"%s\" mode=\"%s\">",
               draft_unique(draft, draft->steps, *series->name ? series->name : "files"),
               is_one ? "replace" : "append");
    draft_source(draft, extract, path);
    FOR_EACH (const Column, column, table->columns)
        draft_column(draft, "column", &(Heading){.name = column->name, .type = column->type},
                     some_file_lacks(extract, column->name) ? "optional=\"true\"" : NULL);
    draft_line(draft, "  </table>");
}

void draft_files(Draft *draft)
{
    const GPtrArray *series = find_series(draft->pool, files_list(reading(draft, draft->call->options.files)));
    draft_line(draft, "%s", "");
    draft_comment(draft, "  ",
                  "The types were inferred from all rows; give money an exact one, such as decimal(12,2).\n"
                  "To keep a table's history, make it a <dimension scd=\"2\">, drop its mode, and turn the <column>\n"
                  "that identifies a row into a <key>. A <fact> likewise, with a <lookup> for each dimension.");
    FOR_EACH (const Series, one, series)
        if (!draft->call->error)
            draft_table(draft, one);
    if (draft->steps->len == 0 && !draft->call->error)
        error_set(&draft->call->error, ERROR_FAILED, "no file in %s has columns; name files with a header row",
                  draft->call->options.files);
}
