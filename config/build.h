/* Builds a job's parts from checked Nodes. Private to config/. */
#ifndef CONFIG_BUILD_H
#define CONFIG_BUILD_H

#include "config/node.h"

/* A step, and the element that describes it, while the job is being built. */
typedef struct {
    Step *step;
    const Node *node;
} Draft;

/* NULL if the element is not a step. Names of other steps are left to steps_link(). */
Step *step_build(const Job *job, const Node *node, gboolean load);
/* Reads the step's sources, its <present> and its <changes>. */
void sources_build(const Job *job, const Node *step_node, Step *step);
void changes_build(const Node *step_node, Step *step);
/* FALSE if the element is no source. Otherwise it reads what any command needs of it. */
gboolean source_begin(const Node *node, Source *source);
/* Reads the rest of it, for a step that is loaded. */
void source_read(const Node *node, const Connection *connection, Source *source);
void files_read(const Node *node, Files *files);
/* Reads the step's <initial>, if it has one, after its source. */
void initial_build(const Job *job, const Node *step_node, Step *step);
/* `node` is the element of the source. */
void source_identify(const Node *node, Source *source);
/* For a <sql> source that reads this stage. */
void source_identify_through(Pool *pool, Source *source, const Source *stage);
/* Fills in what each step's SQL reads, and makes `staging.<step>` in it the job's own. */
void steps_find_reads(const Job *job);
void steps_find_stored_reads(const Job *job, const StoredSql *stored);
/* Reads the step's <check> and <reject> elements and its limits, once its table is built. */
void gates_build(const Node *step_node, Step *step);
void notification_build(const Node *node, Job *job);

void schedule_build(const Node *node, Schedule *schedule);
/* Resolves the names that steps give each other, and puts the steps into the job in running order. */
void steps_link(Job *job, const GPtrArray *drafts);

Column *step_add_column(const Node *node, Table *table, const char *name, Type type, Role role);
/* Reads what any column's element may have: its description, former name, label and foreign key. */
void column_describe(const Node *node, Column *column);
/* Complains of a label that is not of the column's type, and else gives it its stored spelling. */
void column_check_label(Findings *findings, Place place, Column *column);
/* Adds the column of a <key>, <column> or <lookup>. */
void mapping_build(const Node *node, Step *step, Role role);
/* The same for a <column previous> or a <lookup through>. FALSE if it is neither. */
gboolean derivation_build(const Node *node, Step *step);
/* To be called when the lookups of all steps have their dimensions. */
void derivations_link(const Job *job, Findings *findings, const Step *step);
/* Makes the step's lookups and <changes> read the columns with a `value` that they name. */
void mappings_link_values(Step *step);
/* Complains of columns that the step's sources, or its <present>, could not give. */
void check_source_columns(Findings *findings, const Step *step);
/* Complains of a `was` that could mean two things. */
void check_former_columns(const Node *node, const Step *step);
/* Complains of a foreign key that the lookup cannot have, and else names what it refers to. */
void link_foreign_key(Findings *findings, Place place, Column *lookup, const Table *dimension);
/* Complains of a name that starload keeps for itself. */
void check_name(const Node *node, const char *name);

#endif
