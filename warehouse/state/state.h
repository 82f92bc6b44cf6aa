/* starload's own tables in a warehouse, and the version of their format. */
#ifndef WAREHOUSE_STATE_STATE_H
#define WAREHOUSE_STATE_STATE_H

#include "warehouse/sql/sql.h"

enum { FORMAT_VERSION = 2 };

typedef enum {
    STATE_FORMAT,
    STATE_TABLES, /* each table's definition and progress */
    STATE_RUNS,   /* this and the next are the run log */
    STATE_STEPS,
    STATE_FILES, /* the ledger */
    STATE_LATE,  /* late members that their own rows do not flag */
    STATE_REJECTS,
    STATE_SOURCES,   /* how far each source of a table has been read */
    STATE_SNAPSHOTS, /* of each type 2 dimension */
    STATE_TOUCHED,   /* the tables that each commit has loaded or changed */
    STATE_UNDONE,    /* the runs that each undo has taken back */
    STATE_COUNT,
} State;

/* In place of a source's identity, format 1 could tell only the job that has read it, or not even that. */
#define SOURCE_OF_JOB "job "
#define SOURCE_OF_ANY_JOB "any job"

Table *state_table(Pool *pool, State state);
/* Whether each of its rows belongs to a table, by table_id. */
gboolean state_is_owned(State state);
/* Such a one, for writing that table's rows. */
Table *state_of(Pool *pool, const Table *owner, State state);
/* A scope in which each state table is a fragment of its own name, such as {starload_runs}. */
Sql *state_scope(Pool *pool, Warehouse *warehouse, GError **error);

/* The names of all tables in the warehouse's schema, the user's too; and of those in staging. */
GPtrArray *state_existing_tables(const Sql *sql);
GPtrArray *state_staged_tables(const Sql *sql);
/* 0 if nothing was ever loaded here. A newer one than FORMAT_VERSION is refused. */
int state_format(const Sql *sql, const GPtrArray *existing);

#endif
