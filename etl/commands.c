#include "etl/commands.h"

#include "etl/commands/commands.h"
#include "etl/init/init.h"
#include "etl/report/report.h"
#include "etl/run/run.h"

#define RUN_OPTIONS "as-of, dry-run, full, force, show-sql, wait"

/* clang-format off */
const Command COMMANDS[] = {
    {"init", "-o JOB", 0, 0, NEEDS_NO_JOB, FALSE, command_init, "output, files, odbc, fact",
     "Write a first job: a sample, or a draft from your data",
     "Alone, it writes a sample with its data. With --files it drafts a table for each\nfile, and with --odbc and --fact a star. It overwrites nothing."},
    {"run", "JOB [STEP...]", 0, G_MAXUINT, NEEDS_SOURCES, TRUE, command_run, RUN_OPTIONS,
     "Run the job, or only the named steps",
     "Each step is one commit. When one fails, those that depend on it are skipped\nand the rest go on."},
    {"dim load", "JOB NAME", 1, 1, NEEDS_SOURCES, TRUE, command_dim_load, RUN_OPTIONS,
     "Load one dimension",
     "Facts that belong to another version afterwards are moved in the same commit."},
    {"dim show", "JOB NAME", 1, 1, NEEDS_TABLES, FALSE, command_dim_show, "as-of, csv",
     "Show a dimension's members at a time",
     "Without --as-of, they are its members now."},
    {"dim history", "JOB NAME KEY...", 2, G_MAXUINT, NEEDS_TABLES, FALSE, command_dim_history, "csv",
     "Show one member's versions, and what changed",
     "Give a value for each of the dimension's keys, in their order."},
    {"dim late", "JOB NAME", 1, 1, NEEDS_TABLES, FALSE, command_dim_late, "csv",
     "Show late members, and the facts that wait on each",
     "A member is late from when a fact names it until its own data comes."},
    {"check", "JOB", 0, 0, NEEDS_SOURCES, TRUE, command_check, "",
     "Report every error in a job file",
     "It connects to nothing. Each error is a line that starts with file:line."},
    {"verify", "JOB", 0, 0, NEEDS_TABLES, FALSE, command_verify, "",
     "Check the loaded tables against the rules",
     "It names the rows that break a rule, and then exits with 1."},
    {"query", "JOB SQL", 1, 1, NEEDS_TABLES, FALSE, command_query, "csv",
     "Run a read-only query in the warehouse",
     "Example: starload query job.xml 'SELECT count(*) FROM DimCustomer'"},
    {"status", "JOB", 0, 0, NEEDS_TABLES, FALSE, command_status, "csv",
     "Show the latest runs, with counts and watermarks",
     "The job's last ten runs are shown, newest first. Times are in UTC."},
    {"rejects", "JOB [STEP]", 0, 1, NEEDS_TABLES, FALSE, command_rejects, "csv, run",
     "Show the latest bad rows",
     "Each has its place, its cause and its content. Without --run, they are those\nof the latest run that had any."},
    {"report", "JOB -o FILE", 0, 0, NEEDS_TABLES, FALSE, command_report, "output",
     "Write the morning report, as one HTML page",
     "It shows the last run, the star, rejects, and the result of verify."},
    {"capture", "JOB CONNECTION TABLE", 2, 2, NEEDS_TABLES, FALSE, command_capture, "show, drop, csv",
     "Record a source table's changes, for a <feed>",
     "It adds triggers and a table of changes to a SQLite or PostgreSQL source.\nRows that are there already are recorded as inserts."},
    {"drop", "JOB STEP...", 1, G_MAXUINT, NEEDS_TABLES, FALSE, command_drop, "force, wait",
     "Remove steps' tables and their state",
     "It needs --force, and is refused while a remaining table points at one of them."},
    {"schedule", "JOB", 0, 0, NEEDS_TABLES, FALSE, command_schedule, "cron, systemd, output",
     "Print the job's <schedule> for cron or systemd",
     "--set and --warehouse are passed on to the scheduled run. With --systemd,\n-o names a folder to write the two units in."},
    {0},
};
/* clang-format on */

const GOptionEntry *command_options(Pool *pool, const Command *command, Options *options)
{
    /* Text is taken as a file name, which GLib passes on unconverted whatever the locale. */
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    const GOptionEntry all[] = {
        {"as-of", 0, 0, text, &options->as_of, "The time to work as of, in UTC (default: now)", "TIME"},
        {"dry-run", 0, 0, flag, &options->dry_run, "Read and compare everything, but publish nothing", NULL},
        {"full", 0, 0, flag, &options->full, "Ignore watermarks and the file ledger", NULL},
        {"force", 0, 0, flag, &options->force, "Go ahead although rows or tables will be removed", NULL},
        {"show-sql", 0, 0, flag, &options->show_sql, "Print each statement on standard error", NULL},
        {"wait", 0, 0, G_OPTION_ARG_DOUBLE, &options->wait, "Wait this long for another run to end", "SECONDS"},
        {"run", 0, 0, G_OPTION_ARG_INT64, &options->run, "Show the bad rows of this run", "N"},
        {"show", 0, 0, flag, &options->show, "List the recorded changes", NULL},
        {"drop", 0, 0, flag, &options->drop, "Stop recording, and remove what was recorded", NULL},
        {"cron", 0, 0, flag, &options->cron, "Print a crontab line", NULL},
        {"systemd", 0, 0, flag, &options->systemd, "Print a service and a timer", NULL},
        {"output", 'o', 0, text, &options->output, "Where to write", "PATH"},
        {"files", 0, 0, text, &options->files, "Draft from this file, folder or glob", "PATH"},
        {"odbc", 0, 0, text, &options->odbc, "Draft from the source with this connection string", "STRING"},
        {"fact", 0, 0, text, &options->fact, "The source's table to build the star around", "TABLE"},
        {"csv", 0, 0, flag, &options->csv, "Print CSV", NULL},
        {"json", 0, 0, flag, &options->json, "Print JSON", NULL},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings, "Give ${NAME} a value; may be repeated",
         "NAME=VALUE"},
        {"warehouse", 0, 0, text, &options->warehouse, "Use this warehouse in place of the job's", "URL"},
        {"quiet", 'q', 0, flag, &options->quiet, "Print no progress and no summary", NULL},
    };
    const GPtrArray *names = text_split(pool, pool_printf(pool, "%s, json, set, warehouse, quiet", command->options));
    GOptionEntry *entries = POOL_NEW(pool, GOptionEntry, G_N_ELEMENTS(all) + 1), *next = entries;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (name_index(names, all[i].long_name) >= 0)
            *next++ = all[i];
    return entries;
}

void options_clear(Options *options)
{
    char *const texts[] = {options->warehouse, options->as_of, options->output,
                           options->files,     options->odbc,  options->fact};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->settings);
}
