/* Which events the sieve may take: the plain upserts that are their members' only events in a load. That shows only
 * with the next row, so each row waits for it. The rows come in the order of their keys. */
#ifndef STAGING_LANDING_LONE_EVENTS_H
#define STAGING_LANDING_LONE_EVENTS_H

#include "staging/landing/landed.h"
#include "warehouse/writes/sieve.h"

typedef struct LoneEvents LoneEvents;

gboolean lone_events_apply(const Landed *landed);
SieveEvents lone_events_plan(const Landed *landed, Table *log);

/* It lives in the load's pool. */
LoneEvents *lone_events_new(const Landed *landed, const Typer *typer);
/* Makes `row` wait, which is NULL at the end, and gives the one that has waited, or NULL. */
const Value *lone_events_shift(LoneEvents *events, const Value *row, gboolean *is_lone);
/* To be called before the batch of the waiting row goes, and once no earlier row is needed. */
void lone_events_keep(LoneEvents *events);

#endif
