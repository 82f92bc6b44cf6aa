/* The parts of a <dimension> that are the same whether it comes from a database or from files. */
#ifndef ETL_INIT_DRAFT_INITIAL_H
#define ETL_INIT_DRAFT_INITIAL_H

#include "etl/init/draft.h"
#include "etl/init/old_table.h"

/* Begins a <dimension> that takes over `old`, and its <initial>. The old table's source comes next. */
void draft_initial_begin(Draft *draft, const char *name, const OldTable *old);
/* The everyday source comes next. */
void draft_initial_end(const Draft *draft, const OldTable *old);
/* Adds the headings as <key> and <column> elements. Where `is_versioned`, those that only track changes make no
 * version. */
void draft_dimension_columns(const Draft *draft, const GPtrArray *keys, const GPtrArray *headings,
                             gboolean is_versioned);

#endif
