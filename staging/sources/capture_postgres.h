/* What the parts of the capture in PostgreSQL share. */
#ifndef STAGING_SOURCES_CAPTURE_POSTGRES_H
#define STAGING_SOURCES_CAPTURE_POSTGRES_H

#include "staging/sources/capture.h"

/* The member that marks a recorded row whose values are all kept as their text. */
#define AS_TEXT_MARK "starload as text"

enum { PRUNED_KEPT = 10000 };

/* A name that the column with this number has, or has had. The number is 0 if that is not known. */
typedef struct {
    gint64 number;
    const char *name;
} ColumnName;

/* All but the first three are kept as the comment on the table of changes. Format 1 kept nothing there. */
struct Recording {
    const char *schema, *pruned; /* the latter is the table with the latest pruned transactions, ready for SQL */
    GPtrArray *columns;          /* ColumnNames, as they are now */
    gboolean is_noted;
    const char *home;          /* the cluster and the table of changes, by their numbers */
    gint64 recorded, equipped; /* the transactions that last recorded all rows, and last made the triggers */
    gint64 tables;             /* that then got triggers: it, its partitions, and its heirs */
    gint64 last_column;        /* its number then */
    GPtrArray *names;          /* ColumnNames */
};

/* ---- capture_postgres_state.c */

const char *postgres_literal(const Capture *capture, const char *text);
/* The number of the table with this name, as SQL. */
const char *postgres_table(const Capture *capture, const char *name);
void column_name_add(Pool *pool, GPtrArray *names, gint64 number, const char *name);
void recording_find(Capture *capture, const char *table);
void recording_save(const Capture *capture);
const char *recording_home(const Capture *capture);
/* Whether it has been restored from a dump, and so holds the transaction ids of another cluster. */
gboolean recording_has_moved(const Capture *capture);

/* ---- capture_postgres_names.c */

void names_learn(Capture *capture, const char *condition);
/* Makes the present names those that are noted, beside the former ones. */
void names_renew(const Capture *capture, gboolean has_moved);
/* The recorded row `image`, with each renamed column under its present name too. */
const char *names_applied(const Capture *capture, const char *image);

/* ---- capture_postgres_triggers.c */

typedef enum { TRIGGERS_SOUND, TRIGGERS_OUTDATED, TRIGGERS_BROKEN, TRIGGERS_BYPASSED } Triggers;

Triggers triggers_inspect(const Capture *capture);
void triggers_make(const Capture *capture);
void triggers_drop(const Capture *capture);
/* Records every row as an insert. */
void triggers_record_rows(const Capture *capture);

#endif
