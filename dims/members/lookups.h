/* From business keys to surrogate keys. */
#ifndef DIMS_MEMBERS_LOOKUPS_H
#define DIMS_MEMBERS_LOOKUPS_H

#include "dims/members/members.h"
#include "staging/landing/landed.h"

/* sql_about() the dimension, and for a row `s` of inputs: {sought}, the dimension's keys with the inputs for them,
 * {time}, {has_key}, {is_known}, which needs the time too, and an {alias} of the lookup's own. A lookup without a time
 * takes the member's last version, and for a durable one {surrogate} is the durable key. */
Sql *lookup_scope(const Sql *outer, const Catalog *catalog, const Table *table, const Column *column);
/* Makes {time} of that scope the dimension's own midnight, where it is a date. */
void lookup_place_date(Sql *sql, const Catalog *catalog, const Table *table, const Column *column);
/* Adds the late and unknown members that a relation of inputs needs, and gives it with the table's keys and values in
 * their place. `passed` is "", or further columns such as ", s.x". */
const char *lookups_resolve(Load *load, const Table *table, const char *rows, const char *passed);

/* One of a table's lookups, for the row `s` of a relation of inputs. */
typedef struct {
    const Table *table;
    const Column *column;
    const char *rows;
    const char *leaving; /* as in Moved */
    gboolean seeks_most; /* of the dimension's members, so that picking those out does not pay */
} Lookup;

/* The surrogate key that it should hold. Appends to `joins` what that needs. NULL in an input gives the unknown member,
 * and an absent member NULL. */
const char *lookup_expression(const Sql *sql, const Catalog *catalog, const Lookup *lookup, GPtrArray *joins);

#endif
