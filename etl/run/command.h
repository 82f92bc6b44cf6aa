/* A call of starload. */
#ifndef ETL_RUN_COMMAND_H
#define ETL_RUN_COMMAND_H

#include "config/job.h"
#include "etl/output/console.h"
#include "etl/output/sheet.h"
#include "warehouse/state/catalog.h"

typedef enum { EXIT_DONE, EXIT_FAULT, EXIT_USAGE, EXIT_LOCKED } ExitStatus;

enum { NO_RUN = G_MININT32, USUAL_RUNS = 10 };

typedef struct {
    char **settings, **excluded;
    char *warehouse, *as_of, *output, *files, *odbc, *fact, *dimension, *keys, *to, *schema, *staging;
    gboolean json, csv, quiet, dry_run, full, force, show_sql, show, drop, cron, systemd, backfill, cascade, migrate;
    double wait;
    gint64 run, since; /* or NO_RUN */
    int runs;
} Options;

typedef struct {
    Pool *pool;
    Options options;
    Instant as_of;
    Job *job;
    gboolean reads_sources;
    gboolean is_elsewhere; /* the command has given the job another warehouse */
    GPtrArray *arguments;  /* those after the job */
    Form form;
    GError *error; /* a command sets this, or `status` */
    ExitStatus status;
} Call;

/* A warehouse opened for one command. It lives as long as the call's pool. */
typedef struct {
    Sql *sql; /* its errors are the call's */
    Catalog *catalog;
} Visit;

/* These two set the call's error, and then give FALSE. */
gboolean call_load_job(Call *call, const char *path);
/* Loads the job again if that changes its ${as_of_date}. */
gboolean call_set_time(Call *call, Instant as_of);

WarehouseOptions call_warehouse_options(const Call *call, Access access);
/* Waits for the lock as long as --wait says. */
Warehouse *call_open_warehouse(const Call *call, Access access, GError **error);
/* Of a warehouse that must have been loaded. 0 on an error. */
int call_stored_format(Call *call);
/* FALSE on an error. */
gboolean call_visit(Call *call, Access access, Visit *visit);

/* The same for reading the run log. A warehouse that was never loaded gives FALSE, but is no error. */
gboolean call_visit_log(Call *call, Visit *visit);
void call_print_query(Call *call, const Visit *visit, const char *query, Fit fit);

#endif
