/* `init`. */
#ifndef ETL_INIT_INIT_H
#define ETL_INIT_INIT_H

#include "etl/run/command.h"

void command_init(Call *call);

#endif
