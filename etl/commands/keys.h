/* Business keys as a user gives them. */
#ifndef ETL_COMMANDS_KEYS_H
#define ETL_COMMANDS_KEYS_H

#include "etl/run/command.h"

/* Each gives an array of members, each an array of one text for each of the dimension's keys, in its stored spelling.
 * An error is the call's. */

/* The one member that follows the dimension's name on the command line. */
GPtrArray *keys_of_arguments(Call *call, const Table *dimension);
/* Those of a CSV file with the keys' names as its header. */
GPtrArray *keys_of_file(Call *call, const Table *dimension, const char *path);

#endif
