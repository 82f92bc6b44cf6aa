/* Learning a source's columns, for steps that take more than they name. */
#ifndef STAGING_TYPING_SURVEY_H
#define STAGING_TYPING_SURVEY_H

#include "staging/sources/extract.h"

/* Sets the extract's headings, and gives the step with a column for each that it takes without naming it.
 * `known` is the table as it exists, or NULL. Types that neither it nor the source tells are inferred from all rows. */
const Step *survey_source(Extract *extract, const Table *known);

#endif
