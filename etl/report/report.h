/* `report`. */
#ifndef ETL_REPORT_REPORT_H
#define ETL_REPORT_REPORT_H

#include "etl/run/command.h"

void command_report(Call *call);

#endif
