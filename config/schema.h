/* Checks a job file's elements and attributes against job.xsd, in words that analysts can act on. */
#ifndef CONFIG_SCHEMA_H
#define CONFIG_SCHEMA_H

#include "config/node.h"

const Node *schema_load(Findings *findings);
/* Reports what the schema forbids and removes it from the tree, so that the rest can still be checked. */
void schema_check(const Node *schema, Node *job);

#endif
