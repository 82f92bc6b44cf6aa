/* A dimension's step, and its rules as `verify` checks them. */
#ifndef DIMS_DIMS_H
#define DIMS_DIMS_H

#include "dims/members/members.h"
#include "warehouse/sql/checks.h"

void dimension_load(Load *load, OnMoved on_moved);
void dimension_verify(const Sql *sql, const Catalog *catalog, const Table *dimension, GPtrArray *findings);

#endif
