/* Facts, and the tables that are merged by key as facts are. */
#ifndef FACTS_FACTS_H
#define FACTS_FACTS_H

#include "dims/dims.h"

void fact_load(Load *load);
/* For a relation with the fact's times. A snapshot that is later than them all need not look for facts to re-point. */
void fact_note_latest_time(const Load *load, Table *fact, const char *rows);
/* For a dimension that has just become type 2: gives the lookups of it their times, from the job. */
void facts_take_times(Load *load, Table *dimension);
/* Moves the facts of every job to the versions that are right for them now. */
void facts_repoint(Load *load, const Moved *moved);

/* Checks the grain of a fact or table, and the lookups of any table. */
void fact_verify(const Sql *sql, const Catalog *catalog, const Table *table, GPtrArray *findings);

/* A query of the fact's rows `f` whose lookups point at one of the `moved` rows: their keys and values, and the
 * business keys behind those lookups as inputs. */
const char *facts_pointing_at(const Sql *sql, const Catalog *catalog, const Table *fact, const Moved *moved);
/* The fact's keys and values, with each of those lookups as it should be, from a relation of such rows.
 * `starload_moves` says whether any is not so now. */
const char *facts_as_they_should_be(const Sql *sql, const Catalog *catalog, const Table *fact, const Moved *moved,
                                    const char *rows);

#endif
