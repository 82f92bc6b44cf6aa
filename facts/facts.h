/* Facts, and the tables that are merged by key as facts are. */
#ifndef FACTS_FACTS_H
#define FACTS_FACTS_H

#include "dims/dims.h"
#include "staging/landing/landed.h"

void fact_load(Load *load);
/* Of these landed rows, at least those that differ from the stored ones (sifting.c). */
const char *facts_sift(const Landed *landed, const char *rows);
/* For a relation with the fact's times. A snapshot that is later than them all need not look for facts to re-point. */
void fact_note_latest_time(const Load *load, Table *fact, const char *rows);
/* For a dimension that has just become type 2: gives the lookups of it their times, from the job. */
void facts_take_times(Load *load, Table *dimension);
/* Brings the tables of every job into line with a dimension: first those of type 2 that look it up, at any depth, then
 * the facts on its versions, and last the keys that they hold from behind it. */
void facts_repoint(Load *load, const Moved *moved);
/* Puts those last right in all of a fact's rows. */
void facts_follow_all(Load *load, Table *fact);

/* Checks the grain of a fact or table, and the lookups of any table. */
void fact_verify(const Sql *sql, const Catalog *catalog, const Table *table, GPtrArray *findings);

/* A query of the fact's rows `f` whose lookups point at one of the `moved` rows: their keys and values, and the
 * business keys behind those lookups as inputs. */
const char *facts_pointing_at(const Sql *sql, const Catalog *catalog, const Table *fact, const Moved *moved);
/* The fact's keys and values, with each of those lookups as it should be, from a relation of such rows.
 * `starload_moves` says whether any is not so now. */
const char *facts_as_they_should_be(const Sql *sql, const Catalog *catalog, const Table *fact, const Moved *moved,
                                    const char *rows);

/* ---- through.c */

/* Fails unless the lookups on their paths are loaded. */
void throughs_check(const Sql *sql, const Catalog *catalog, const Table *fact);
/* Adds the columns with `through` to a relation of the fact's keys and values. */
const char *throughs_add(const Sql *sql, const Catalog *catalog, const Table *fact, const char *rows);
/* A relation of the fact's rows `f` that meet the condition and are wrong in one of them, as they should be. */
const char *throughs_astray(const Sql *sql, const Catalog *catalog, const Table *fact, const char *condition);
/* The condition that one of them passes through a relinked row, or NULL if none can. */
const char *throughs_behind(const Sql *sql, const Catalog *catalog, const Table *fact, const Moved *moved);
/* Adds the unknown members that such a relation needs. */
void throughs_add_unknown(Load *load, const Table *fact, const char *rows);

#endif
