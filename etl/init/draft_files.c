/* `init --files`: a table for each file, or for each series of files, with the types that its values have. An
 * export of a type 2 dimension is taken over. */
#include "core/address.h"
#include "etl/init/draft_initial.h"
#include "etl/init/study.h"
#include "staging/formats/formats.h"
#include "staging/typing/survey.h"

#include <string.h>

#define URL_VARIABLE "SOURCE_URL"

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
    Step *step = step_new(pool, table_new(pool, "draft", TABLE_PLAIN), (Place){0});
    Source *source = POOL_NEW(pool, Source, 1);
    *source = (Source){.kind = SOURCE_FILES, .files = DEFAULT_FILES};
    source->files.path = path;
    source->files.folder = pool_take(pool, g_get_current_dir());
    source->files.passes_over_others = TRUE;
    source->files.header = HEADER_GUESSED;
    g_ptr_array_add(step->sources, source);
    step->excepted = pool_array(pool);
    Load *load = POOL_NEW(pool, Load, 1);
    *load = (Load){.step = step, .sql = sql_new(pool, NULL, &draft->call->error), .warn = warn};
    return load;
}

typedef struct {
    const char *stem, *pattern;
} Numbering;

/* Files are of one series if their names differ only in a number or date at the end. */
static Numbering numbering_of(Pool *pool, const GRegex *parts, const char *path)
{
    const gboolean is_numbered =
        *pool_take(pool, g_regex_replace(parts, path, -1, 0, "\\4", 0, NULL)) && !strpbrk(path, "*?[\\,");
    return (Numbering){pool_take(pool, g_regex_replace(parts, path, -1, 0, "\\2", 0, NULL)),
                       is_numbered ? pool_take(pool, g_regex_replace(parts, path, -1, 0, "\\1\\2\\3[0-9]*\\5", 0, NULL))
                                   : path};
}

static GPtrArray *find_series(Pool *pool, const GPtrArray *files)
{
    g_autoptr(GRegex) parts =
        g_regex_new("^(.*/)([^/.]*?)([-_ ]*)([0-9][-_0-9T]*)?(\\.[^/]*)?$", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    GPtrArray *all = pool_array(pool);
    FOR_EACH (SourceFile, file, files) {
        const char *archive = file->archive ? file->archive->path : "";
        const Numbering own = numbering_of(pool, parts, file->path + strlen(archive));
        const char *pattern = pool_printf(
            pool, "%s%s",
            *archive && address_kind(archive) != ADDRESS_WEB ? numbering_of(pool, parts, archive).pattern : archive,
            own.pattern);
        Series *series = NULL;
        FOR_EACH (Series, earlier, all)
            if (strcmp(earlier->pattern, pattern) == 0)
                series = earlier;
        if (!series) {
            series = POOL_NEW(pool, Series, 1);
            *series = (Series){own.stem, pattern, pool_array(pool)};
            g_ptr_array_add(all, series);
        }
        g_ptr_array_add(series->files, file);
    }
    return all;
}

/* A web address takes no pattern, and one with a secret comes from a variable. */
static const char *on_web(const Draft *draft, const SourceFile *file, const char *path)
{
    const WebAddress address = address_of_web(draft->pool, draft->call->options.files);
    const char *whole = file->archive ? file->archive->path : file->path;
    const char *member = file->archive ? path + strlen(whole) + 1 : NULL;
    const gboolean is_secret = address.login || address.query;
    if (is_secret && name_index(draft->variables, URL_VARIABLE) < 0)
        array_add(draft->variables, URL_VARIABLE);
    return pool_printf(draft->pool, "%s%s%s", is_secret ? "${" URL_VARIABLE "}" : draft_literal(draft, whole),
                       member ? "#" : "", member ? draft_literal(draft, member) : "");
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

static void draft_source(const Draft *draft, const char *indent, const Extract *extract)
{
    Pool *pool = draft->pool;
    const SourceFile *first = extract_part(extract, 0)->file;
    const Files *files = &first->source->files;
    const char *path =
        address_kind(first->path) == ADDRESS_WEB ? on_web(draft, first, files->path) : from_job(draft, files->path);
    const char *const attributes[][2] = {
        {"sheet", files->sheet},
        {"root", files->root},
        {"header", first->is_headless ? "false" : NULL},
        {"columns", first->is_headless ? text_join(pool, extract->surveyed, ", ") : NULL}};
    if (first->is_headless)
        draft_comment(draft, indent, "The first row looks like data. If it is a header, remove header and columns.");
    if (files->root)
        draft_comment(draft, indent,
                      "Only what is within root is read. Any other list in the file needs a step of its own.");
    g_string_append_printf(draft->text, "%s<files path=\"%s\"", indent,
                           pool_take(pool, g_markup_escape_text(path, -1)));
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        g_string_append(draft->text, draft_attribute(draft, attributes[i][0], attributes[i][1]));
    g_string_append(draft->text, "/>\n");
}

/* An XML path makes a poor name. */
static const char *name_for(Pool *pool, const Extract *extract, const char *heading)
{
    const SourceFile *first = extract_part(extract, 0)->file;
    if (first->format != FORMAT_XML)
        return heading;
    return g_str_equal(heading, ".") ? "value" : text_replace(pool, text_replace(pool, heading, "@", ""), "/", "_");
}

static void draft_table(Draft *draft, const char *name, const Extract *extract, const GPtrArray *headings)
{
    const gboolean is_one = extract_parts(extract) == 1;
    draft_begin_step(draft, "RunId");
    if (!is_one)
        draft_comment(draft, "  ",
                      "Each run adds the new files of this series. If each file is a whole list as of its date, "
                      "make this a <dimension> and give <files> the pattern of their names in as-of=\"...\".");
    draft_line(draft, "  <table name=\"%s\" mode=\"%s\">", draft_literal(draft, name), is_one ? "replace" : "append");
    draft_source(draft, "    ", extract);
    FOR_EACH (const Heading, heading, headings)
        draft_named_column(draft, "column", name_for(draft->pool, extract, heading->name), heading,
                           draft_attribute(draft, "optional", some_file_lacks(extract, heading->name) ? "true" : NULL));
}

/* A warehouse on a server has its names in lower case. */
static const char *in_cleanse(Pool *pool, const char *name)
{
    if (g_regex_match_simple("^[a-z_]\\w*$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return name;
    return text_quote(pool, pool_take(pool, g_ascii_strdown(name, -1)), '"');
}

/* Leaves the rows that say what is true now. Columns that the step does not map land as text. */
static void draft_cleanses(const Draft *draft, const char *name, const OldTable *old)
{
    Pool *pool = draft->pool;
    const char *end = in_cleanse(pool, old->end);
    GPtrArray *tests = pool_array(pool);
    array_add(tests, old->open_text ? pool_printf(pool, "NOT %s", old_table_is_far(pool, old, end))
                                    : pool_printf(pool, "%s IS NOT NULL", end));
    if (old->unknown->len > 0)
        array_add(tests, pool_printf(pool, "%s IN ('%s')", in_cleanse(pool, old->surrogate),
                                     text_join(pool, old->unknown, "', '")));
    if (old->late)
        array_add(tests, old_table_is_set(pool, in_cleanse(pool, old->late)));
    if (old->deleted)
        array_add(tests, old_table_is_set(pool, in_cleanse(pool, old->deleted)));
    FOR_EACH (const char, test, tests)
        g_string_append_printf(
            draft->text, "    <cleanse>%s</cleanse>\n",
            draft_sql(draft, pool_printf(pool, "DELETE FROM staging.%s WHERE %s", in_cleanse(pool, name), test)));
}

/* Rows that stand for deletions are no versions, and only SQL can leave them out of an <initial>. Gives that SQL. */
static const char *draft_sifting_stage(Draft *draft, const char *name, const Extract *extract, const OldTable *old)
{
    Pool *pool = draft->pool;
    const char *stage = draft_unique(draft, draft->steps, pool_printf(pool, "%s_export", name));
    const char *flag = in_cleanse(pool, old->deleted);
    draft_comment(draft, "  ", "Remove this stage, and the <initial> that reads it, after the first run.");
    draft_line(draft, "  <stage name=\"%s\">", draft_literal(draft, stage));
    draft_source(draft, "    ", extract);
    FOR_EACH (const Heading, heading, old->headings)
        draft_line(draft, "    <column name=\"%s\"/>", draft_literal(draft, heading->name));
    draft_line(draft, "  </stage>");
    return pool_printf(pool, "SELECT * FROM staging.%s WHERE %s IS NULL OR NOT %s", in_cleanse(pool, stage), flag,
                       old_table_is_set(pool, flag));
}

static void draft_old_dimension(Draft *draft, const char *name, const Extract *extract, const OldTable *old)
{
    const char *sql = old->deleted ? draft_sifting_stage(draft, name, extract, old) : NULL;
    draft_initial_begin(draft, name, old);
    if (sql)
        g_string_append_printf(draft->text, "      <sql>%s</sql>\n", draft_sql(draft, sql));
    else
        draft_source(draft, "      ", extract);
    draft_initial_end(draft, old);
    draft_source(draft, "    ", extract);
    draft_cleanses(draft, name, old);
    draft_dimension_columns(draft, old->keys, old_table_content(draft->pool, old, old->headings), TRUE);
}

static const OldTable *find_old_table(const Draft *draft, const char *name, Extract *extract, const GPtrArray *headings)
{
    GError **error = &draft->call->error;
    const SourceTable table = {.name = name, .headings = (GPtrArray *)headings, .primary_key = pool_array(draft->pool)};
    Study *study = study_begin(draft->pool, &table, extract_parts(extract) == 1 ? SEEK_EVIDENT : SEEK_EVIDENT_PARTS,
                               draft->call->as_of);
    for (guint part = 0; study && part < extract_parts(extract) && !*error; part++) {
        g_autoptr(Reader) reader = extract_open(extract, part, error);
        if (reader)
            study_read(study, reader, error);
    }
    return study && !*error ? study_finish(study) : NULL;
}

static const GPtrArray *wanted_headings(const Draft *draft, const Extract *extract, const Table *table,
                                        GPtrArray *omitted)
{
    GPtrArray *headings = pool_array(draft->pool);
    FOR_EACH (const Column, column, table->columns) {
        Heading *heading = POOL_NEW(draft->pool, Heading, 1);
        *heading = *(const Heading *)extract->headings->pdata[heading_index(extract->headings, column->name)];
        heading->type = column->type;
        heading->typing = TYPING_LOOSE;
        if (heading->is_list)
            array_add(omitted, pool_printf(draft->pool, "%s (holds several values)", heading->name));
        else if (!draft_omits(draft, heading, NULL, omitted))
            g_ptr_array_add(headings, heading);
    }
    return headings;
}

static void draft_step(Draft *draft, const char *stem, Extract *extract)
{
    const Files *files = &step_only_source(extract->load->step)->files;
    const Table *table = survey_source(extract, NULL)->table;
    if (draft->call->error)
        return;
    GPtrArray *omitted = pool_array(draft->pool);
    const GPtrArray *headings = wanted_headings(draft, extract, table, omitted);
    if (headings->len == 0) {
        console_warn("%s%s%s has no columns%s, and is left out", files->path, files->sheet ? ": " : "",
                     files->sheet ? files->sheet : "", omitted->len ? " but passwords or binary data" : "");
        return;
    }
    const char *name = draft_unique(draft, draft->steps, *stem ? stem : "files");
    const OldTable *old = find_old_table(draft, name, extract, headings);
    if (old)
        draft_old_dimension(draft, name, extract, old);
    else
        draft_table(draft, name, extract, headings);
    draft_list(draft, "Left out", omitted);
    draft_line(draft, "  </%s>", old ? "dimension" : "table");
}

/* The sheets of the series' first file. A step for one that came later would fail on that file. */
static const GPtrArray *sheets_of(const Draft *draft, const Series *series)
{
    GError **error = &draft->call->error;
    GPtrArray *first = NULL, *seen = pool_array(draft->pool);
    FOR_EACH (const SourceFile, file, series->files) {
        GPtrArray *sheets = file->format == FORMAT_XLSX && !*error ? xlsx_sheets(file->content, draft->pool, error)
                                                                   : pool_array(draft->pool);
        first = first ? first : sheets;
        FOR_EACH (const char, sheet, sheets) {
            if (name_index(seen, sheet) >= 0)
                continue;
            array_add(seen, sheet);
            if (sheets != first && MAX(first->len, sheets->len) > 1)
                console_warn("%s has a sheet \"%s\" that earlier files lack; no step is drafted for it", file->shown,
                             sheet);
        }
    }
    return first ? first : seen;
}

/* Each of a workbook's sheets makes a step. `all` has been started on every file. */
static void draft_series(Draft *draft, const Series *series, const Extract *all)
{
    Pool *pool = draft->pool;
    GError **error = &draft->call->error;
    const SourceFile *first = series->files->pdata[0];
    Files *files = &((Source *)all->load->step->sources->pdata[0])->files;
    Extract *extract = extract_of_parts(all, pool_array(pool));
    FOR_EACH (SourceFile, file, series->files)
        extract_add_part(extract, extract->taps->pdata[0], file);
    files->path = series->files->len == 1 ? first->path : series->pattern;
    files->sheet = NULL;
    files->root = first->format == FORMAT_XML
                      ? xml_find_root(&(FileRequest){.content = first->content, .files = files}, pool, error)
                      : NULL;
    if (files->root && g_regex_match_simple("^job(/|$)", files->root, G_REGEX_RAW, 0)) {
        console_warn("%s looks like a job file, and is left out", first->shown);
        return;
    }
    const GPtrArray *sheets = sheets_of(draft, series);
    for (guint i = 0; i < MAX(sheets->len, 1) && !*error; i++) {
        files->sheet = sheets->len > 1 ? sheets->pdata[i] : NULL;
        draft_step(draft, files->sheet ? pool_printf(pool, "%s_%s", series->name, files->sheet) : series->name,
                   extract_of_parts(extract, extract->parts));
    }
}

static gboolean check_path(const Draft *draft, const char *path)
{
    const char *fault = address_fault(draft->pool, path);
    const GPtrArray *items = address_split(draft->pool, path);
    address_hide_secrets(draft->pool, path);
    FOR_EACH (const char, item, items)
        if (!fault && items->len > 1 && address_kind(item) == ADDRESS_WEB)
            fault = "give a web address alone";
    return !fault || FAIL_AS(&draft->call->error, ERROR_USAGE, "--files: %s", fault);
}

void draft_files(Draft *draft)
{
    if (!check_path(draft, draft->call->options.files))
        return;
    const Extract *all = extract_start(reading(draft, draft->call->options.files), NULL);
    const GPtrArray *series = find_series(draft->pool, ((const Tap *)all->taps->pdata[0])->files);
    draft_line(draft, "%s", "");
    draft_comment(draft, "  ",
                  "The types were inferred from all rows; give money an exact one, such as decimal(12,2). "
                  "To keep a table's history, make it a <dimension scd=\"2\">, drop its mode, and turn the <column> "
                  "that identifies a row into a <key>. A <fact> likewise, with a <lookup> for each dimension.");
    FOR_EACH (const Series, one, series)
        if (!draft->call->error)
            draft_series(draft, one, all);
    if (draft->call->error && strstr(draft->call->error->message, "=\""))
        g_prefix_error(&draft->call->error,
                       "this file needs a step that is written by hand, so leave it out of --files: ");
    if (draft->steps->len == 0 && !draft->call->error)
        error_set(&draft->call->error, ERROR_FAILED, "no file in %s has columns; name files with a header row",
                  draft->call->options.files);
}
