/* `init`: writes a first job, and never over a file. */
#include "etl/init/init.h"

#include "etl/init/draft.h"
#include "warehouse/open.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static const unsigned char SAMPLE_STEPS[] = {
#include "etl/init/sample/steps.xml.inc"
    0};
static const unsigned char PRODUCTS[] = {
#include "etl/init/sample/data/products.csv.inc"
    0};
static const unsigned char FIRST_CUSTOMERS[] = {
#include "etl/init/sample/data/customers_2024-03-01.csv.inc"
    0};
static const unsigned char LATER_CUSTOMERS[] = {
#include "etl/init/sample/data/customers_2024-03-10.csv.inc"
    0};
static const unsigned char SALES[] = {
#include "etl/init/sample/data/sales_1.csv.inc"
    0};

enum { FOLDER_MODE = 0777 };

typedef struct {
    const char *path, *content;
} NewFile;

static void plan_file(Pool *pool, GPtrArray *files, const char *path, const char *content)
{
    NewFile *file = POOL_NEW(pool, NewFile, 1);
    *file = (NewFile){path, content};
    g_ptr_array_add(files, file);
}

static void draft_sample(const Draft *draft, GPtrArray *files)
{
    const NewFile data[] = {{"products.csv", (const char *)PRODUCTS},
                            {"customers_2024-03-01.csv", (const char *)FIRST_CUSTOMERS},
                            {"customers_2024-03-10.csv", (const char *)LATER_CUSTOMERS},
                            {"sales_1.csv", (const char *)SALES}};
    Pool *pool = draft->pool;
    const char *beside = pool_take(pool, g_path_get_dirname(draft->call->options.output));
    const char *folder = pool_printf(pool, "\"%s-data/", draft->stem);
    g_string_append(draft->text, text_replace(pool, (const char *)SAMPLE_STEPS, "\"data/", folder));
    for (size_t i = 0; i < G_N_ELEMENTS(data); i++)
        plan_file(pool, files,
                  pool_printf(pool, "%s%s%s-data/%s", strcmp(beside, ".") == 0 ? "" : beside,
                              strcmp(beside, ".") == 0 ? "" : "/", draft->stem, data[i].path),
                  data[i].content);
}

static gboolean check_free(const char *path, GError **error)
{
    GStatBuf status;
    return g_lstat(path, &status) != 0 ||
           FAIL_AS(error, ERROR_USAGE, "%s exists, and init overwrites nothing; give -o another name, or move it away",
                   path);
}

static gboolean write_new(const NewFile *file, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    FILE *stream = g_mkdir_with_parents(folder, FOLDER_MODE) == 0 ? fopen(file->path, "wx") : NULL;
    const gboolean is_written = stream && fputs(file->content, stream) >= 0;
    if (stream && fclose(stream) == 0 && is_written)
        return TRUE;
    error_set(error, ERROR_FAILED, "cannot write %s: %s; give -o a place that you may write in", file->path,
              g_strerror(errno));
    if (stream)
        g_unlink(file->path);
    return FALSE;
}

static void write_all(const GPtrArray *files, GError **error)
{
    FOR_EACH (const NewFile, file, files)
        if (!check_free(file->path, error))
            return;
    guint written = 0;
    while (written < files->len && write_new(files->pdata[written], error))
        written++;
    while (*error && written > 0)
        g_unlink(((const NewFile *)files->pdata[--written])->path);
}

static gboolean check_call(Call *call)
{
    const Options *options = &call->options;
    if (!options->output)
        return FAIL_AS(&call->error, ERROR_USAGE,
                       "init needs the name of the job to write, as in `starload init -o job.xml`");
    if (options->fact && options->dimension)
        return FAIL_AS(&call->error, ERROR_USAGE, "--fact and --dimension exclude each other; give one");
    if (!options->odbc != !(options->fact || options->dimension))
        return FAIL_AS(
            &call->error, ERROR_USAGE,
            "--odbc goes together with --fact or --dimension: a connection string, and the table to draft from");
    if (options->odbc && options->files)
        return FAIL_AS(&call->error, ERROR_USAGE, "--files and --odbc exclude each other; give one");
    return check_free(options->output, &call->error) &&
           (!options->warehouse || warehouse_check(&(WarehouseOptions){.url = options->warehouse}, &call->error));
}

/* A source can have names that no draft foresees, such as one with a control character. */
static void check_draft(const Call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job = job_load(call->options.output, &(JobOptions){.as_of = call->as_of}, &error);
    if (!job && !strstr(error->message, "WAREHOUSE_PASSWORD"))
        console_warn("the draft needs an edit before it runs:\n%s", error->message);
}

static void announce(const Draft *draft, const GPtrArray *files)
{
    const Options *options = &draft->call->options;
    if (options->json) {
        yajl_gen writer = json_writer(draft->pool);
        yajl_gen_map_open(writer);
        json_put_text(writer, "job", options->output);
        json_put_array(writer, "files");
        FOR_EACH (const NewFile, file, files)
            json_write_text(writer, file->path);
        yajl_gen_array_close(writer);
        json_put_array(writer, "variables");
        FOR_EACH (const char, name, draft->variables)
            json_write_text(writer, name);
        yajl_gen_array_close(writer);
        yajl_gen_map_close(writer);
        print_json(writer);
    } else if (!options->quiet) {
        FOR_EACH (const NewFile, file, files)
            console_print("Wrote %s", file->path);
        FOR_EACH (const char, name, draft->variables)
            console_print("The job holds no password: set %s in the environment.", name);
        const gboolean is_plain = g_regex_match_simple("^[\\w./-]+$", options->output, G_REGEX_RAW, 0);
        console_print("Next: starload run %s",
                      is_plain ? options->output : pool_take(draft->pool, g_shell_quote(options->output)));
    }
}

static const char *stem_of(Pool *pool, const char *path)
{
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    return pool_take(pool, g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_'));
}

void command_init(Call *call)
{
    if (!check_call(call))
        return;
    Pool *pool = call->pool;
    const char *output = call->options.output;
    g_autoptr(GString) text = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    Draft draft = {.call = call,
                   .pool = pool,
                   .folder =
                       pool_take(pool, g_path_get_dirname(pool_take(pool, g_canonicalize_filename(output, NULL)))),
                   .stem = stem_of(pool, output),
                   .text = text,
                   .variables = pool_array(pool),
                   .steps = pool_array(pool)};
    GPtrArray *files = pool_array(pool);
    draft_line(&draft, "<job name=\"%s\">", draft.stem);
    draft_warehouse(&draft);
    if (call->options.fact)
        draft_star(&draft);
    else if (call->options.dimension)
        draft_lone_dimension(&draft);
    else if (call->options.files)
        draft_files(&draft);
    else
        draft_sample(&draft, files);
    draft_line(&draft, "</job>");
    plan_file(pool, files, output, text->str);
    if (!call->error)
        write_all(files, &call->error);
    if (call->error)
        return;
    check_draft(call);
    announce(&draft, files);
}
