#include "etl/commands.h"

#include "etl/commands/commands.h"
#include "etl/init/init.h"
#include "etl/report/report.h"
#include "etl/run/run.h"

#define RUN_OPTIONS "as-of, dry-run, full, force, backfill, migrate, show-sql, wait"

/* clang-format off */
const Command COMMANDS[] = {
    {"init", "-o JOB", 0, 0, NEEDS_NO_JOB, FALSE, command_init, "output, files, odbc, fact, dimension",
     "Write a first job: a sample, or a draft from your data",
     "Alone, it writes a sample with its data. With --files it drafts a table for each\nfile, with --odbc and --fact a star, and with --odbc and --dimension a\ndimension that takes over the table's history. It overwrites nothing."},
    {"run", "JOB [STEP...]", 0, G_MAXUINT, NEEDS_SOURCES, TRUE, command_run, RUN_OPTIONS ", exclude",
     "Run the job, or only the named steps",
     "Each step is one commit. When one fails, those that depend on it are skipped\nand the rest go on. STEP+ also runs all that depends on the step, and +STEP all\nthat it depends on."},
    {"dim load", "JOB NAME", 1, 1, NEEDS_SOURCES, TRUE, command_dim_load, RUN_OPTIONS,
     "Load one dimension",
     "Facts that belong to another version afterwards are moved in the same commit."},
    {"dim show", "JOB NAME", 1, 1, NEEDS_TABLES, FALSE, command_dim_show, "as-of, csv, wait",
     "Show a dimension's members at a time",
     "Without --as-of, they are its members now."},
    {"dim history", "JOB NAME KEY...", 2, G_MAXUINT, NEEDS_TABLES, FALSE, command_dim_history, "csv, wait",
     "Show one member's versions, and what changed",
     "Give a value for each of the dimension's keys, in their order."},
    {"dim late", "JOB NAME", 1, 1, NEEDS_TABLES, FALSE, command_dim_late, "csv, wait",
     "Show late members, and the facts that wait on each",
     "A member is late from when a fact names it until its own data comes."},
    {"dim snapshots", "JOB NAME", 1, 1, NEEDS_TABLES, FALSE, command_dim_snapshots, "csv, wait",
     "List the snapshots that a history was built from",
     "Each has its time, and the run that loaded it."},
    {"dim retract", "JOB NAME TIME", 2, 2, NEEDS_TABLES, TRUE, command_dim_retract, "dry-run, show-sql, wait",
     "Remove one snapshot from a history",
     "Later snapshots stay loaded, and facts are re-pointed in the same commit."},
    {"check", "JOB", 0, 0, NEEDS_SOURCES, TRUE, command_check, "",
     "Report every error in a job file",
     "It connects to nothing. Each error is a line that starts with file:line.\nWith --json it also lists the steps, and what each depends on."},
    {"verify", "JOB", 0, 0, NEEDS_TABLES, FALSE, command_verify, "wait",
     "Check the loaded tables against the rules and checks",
     "It names the rows that break a rule, and then exits with 1."},
    {"query", "JOB SQL", 1, 1, NEEDS_TABLES, FALSE, command_query, "csv, run, wait",
     "Run a read-only query in the warehouse",
     "With --run it reads the tables as they were when that run ended.\nExample: starload query job.xml 'SELECT count(*) FROM DimCustomer'"},
    {"diff", "JOB STEP", 1, 1, NEEDS_TABLES, FALSE, command_diff, "csv, run, since, wait",
     "Show the rows that a run changed",
     "Without --run, it is the last run that changed the table. With --since, it is\nthe net change from the end of that run on."},
    {"undo", "JOB [RUN]", 0, 1, NEEDS_TABLES, TRUE, command_undo, "cascade, dry-run, show-sql, wait",
     "Take a run back, with its watermarks and files",
     "Without RUN, it is the job's latest that changed anything. An undo is a run too,\nand can be taken back by its number."},
    {"erase", "JOB DIMENSION KEY...", 1, G_MAXUINT, NEEDS_TABLES, TRUE, command_erase, "keys, force, show-sql, wait",
     "Clear a member's personal columns, for good",
     "Give a value for each of the dimension's keys, or many members with --keys.\nIt needs --force, and cannot be undone."},
    {"status", "JOB", 0, 0, NEEDS_TABLES, FALSE, command_status, "csv, runs, wait",
     "Show the latest runs, with counts and watermarks",
     "The job's last ten runs are shown, or as many as --runs says, newest first.\nTimes are in UTC."},
    {"rejects", "JOB [STEP]", 0, 1, NEEDS_TABLES, FALSE, command_rejects, "csv, run, wait",
     "Show the latest bad rows",
     "Each has its place, its cause and its content. Without --run, they are those\nof the latest run that had any."},
    {"report", "JOB -o FILE", 0, 0, NEEDS_TABLES, FALSE, command_report, "output, wait",
     "Write the morning report, as one HTML page",
     "It shows the last run, the star, rejects, and the result of verify."},
    {"capture", "JOB CONNECTION TABLE", 2, 2, NEEDS_TABLES, FALSE, command_capture, "show, drop, csv",
     "Record a source table's changes, for a <feed>",
     "It adds triggers and a table of changes to a SQLite or PostgreSQL source.\nRows that are there already are recorded as inserts."},
    {"drop", "JOB STEP...", 1, G_MAXUINT, NEEDS_TABLES, FALSE, command_drop, "force, wait",
     "Remove steps' tables and their state",
     "It needs --force, and is refused while a remaining table points at one of them."},
    {"copy", "JOB --to URL", 0, 0, NEEDS_TABLES, TRUE, command_copy, "to, schema, staging, show-sql, wait",
     "Copy the job's tables and state to another warehouse",
     "The job then goes on there as it would have here. The original is only read."},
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
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->excluded, "Leave this step out; may be repeated",
         "STEP"},
        {"dry-run", 0, 0, flag, &options->dry_run, "Read and compare everything, but publish nothing", NULL},
        {"full", 0, 0, flag, &options->full, "Ignore watermarks and the file ledger", NULL},
        {"force", 0, 0, flag, &options->force, "Go ahead although a guard would stop it", NULL},
        {"backfill", 0, 0, flag, &options->backfill, "Take a snapshot that is older than the last one", NULL},
        {"migrate", 0, 0, flag, &options->migrate, "Rewrite loaded rows to follow an edit of the job", NULL},
        {"to", 0, 0, text, &options->to, "The warehouse to copy to", "URL"},
        {"schema", 0, 0, text, &options->schema, "Its schema, on PostgreSQL (default: public)", "NAME"},
        {"staging", 0, 0, text, &options->staging, "Its staging schema (default: the job's)", "NAME"},
        {"cascade", 0, 0, flag, &options->cascade, "Take back the later runs that stand on it too", NULL},
        {"keys", 0, 0, text, &options->keys, "A CSV file of members, with the keys' names as header", "FILE"},
        {"show-sql", 0, 0, flag, &options->show_sql, "Print each statement on standard error", NULL},
        {"wait", 0, 0, G_OPTION_ARG_DOUBLE, &options->wait, "Wait this long for the warehouse to be free", "SECONDS"},
        {"run", 0, 0, G_OPTION_ARG_INT64, &options->run, "The number of the run to show", "N"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &options->runs, "How many runs to show (default: 10)", "N"},
        {"since", 0, 0, G_OPTION_ARG_INT64, &options->since, "Compare with the end of this run", "M"},
        {"show", 0, 0, flag, &options->show, "List the recorded changes", NULL},
        {"drop", 0, 0, flag, &options->drop, "Stop recording, and remove what was recorded", NULL},
        {"cron", 0, 0, flag, &options->cron, "Print a crontab line", NULL},
        {"systemd", 0, 0, flag, &options->systemd, "Print a service and a timer", NULL},
        {"output", 'o', 0, text, &options->output, "Where to write", "PATH"},
        {"files", 0, 0, text, &options->files, "Draft from this file, folder, glob or address", "PATH"},
        {"odbc", 0, 0, text, &options->odbc, "Draft from the source with this connection string", "STRING"},
        {"fact", 0, 0, text, &options->fact, "The source's table to build the star around", "TABLE"},
        {"dimension", 0, 0, text, &options->dimension, "The source's table to draft one dimension from", "TABLE"},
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
    char *const texts[] = {options->warehouse, options->as_of,  options->output,    options->files,
                           options->odbc,      options->fact,   options->dimension, options->keys,
                           options->to,        options->schema, options->staging};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->settings);
    g_strfreev(options->excluded);
}
