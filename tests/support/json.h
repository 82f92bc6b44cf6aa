/* Reads what starload prints with --json. Anything unexpected fails the case. */
#ifndef TESTS_SUPPORT_JSON_H
#define TESTS_SUPPORT_JSON_H

#include <yajl/yajl_tree.h>

/* The tree belongs to the case. */
yajl_val printed_json(const char *output);

/* `type` may be yajl_t_any. */
yajl_val printed_member(yajl_val object, const char *name, yajl_type type);

#endif
