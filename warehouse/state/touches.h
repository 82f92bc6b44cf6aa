/* Which tables each commit has loaded or changed, and what their definitions were before. */
#ifndef WAREHOUSE_STATE_TOUCHES_H
#define WAREHOUSE_STATE_TOUCHES_H

#include "warehouse/state/catalog.h"

typedef enum { EFFECT_NONE, EFFECT_STATE, EFFECT_ROWS, EFFECT_DROP } Effect;

enum { NOT_RESTORED = -1 };

typedef struct {
    const char *name; /* of the table, in lower case */
    gint64 run;
    Effect effect;
    gboolean is_loaded;
    gint64 restored_to; /* by an undo: the run at whose end the table was as it is afterwards */

    /* Only of the present commit. */
    const char *definition; /* before it; NULL if the table is new */
    gboolean has_dropped;
} Touch;

/* ---- The present commit. No effect is lowered. */

Touch *touches_note(const Catalog *catalog, const Table *table, Effect effect);
/* For rows of a table, or of its state. */
void touches_note_write(const Catalog *catalog, const Table *table);
/* NULL if it has not been touched. */
Touch *touches_find(const Catalog *catalog, const char *name);
/* Forgets the earlier ones. */
void touches_note_drop(const Sql *sql, const Catalog *catalog, const Table *table);
void touches_log(const Sql *sql, const Catalog *catalog);

/* ---- The log */

/* The Touches of all runs, oldest first. */
GPtrArray *touches_read(const Sql *sql);
/* The last run that has changed the table's rows; that has dropped a table of this name. 0 if there is none. */
gint64 touches_last_change(const Sql *sql, const Table *table);
gint64 touches_last_drop(const Sql *sql, const char *name);
/* The last run whose changes are older than the table's `keep`, if it still has them; else 0. */
gint64 touches_last_expired(const Sql *sql, const Catalog *catalog, const Table *table);
/* The table as it was defined at the end of that run; NULL if it was made later. */
const Table *touches_definition(const Sql *sql, const Catalog *catalog, const Table *table, gint64 run);
/* Whether a definition that is kept of an aggregate reads the other table. */
gboolean touches_has_read(const Sql *sql, const Table *aggregate, const Table *table);
/* It forgets a dropped table of the new name. */
void touches_rename(const Sql *sql, const char *was, const char *name);
/* Drops the definitions from before that run's end. */
void touches_trim(const Sql *sql, const Table *table, gint64 run);

#endif
