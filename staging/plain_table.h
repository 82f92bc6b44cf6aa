/* Stages, and tables in every mode but merge, which is loaded as a fact is. */
#ifndef STAGING_PLAIN_TABLE_H
#define STAGING_PLAIN_TABLE_H

#include "staging/load/load.h"

void plain_table_load(Load *load);

#endif
