/* The commands, and the options that each takes. */
#ifndef ETL_COMMANDS_H
#define ETL_COMMANDS_H

#include "etl/run/command.h"

typedef enum {
    NEEDS_NO_JOB,
    NEEDS_TABLES, /* the sources' variables need not be set */
    NEEDS_SOURCES,
} Needs;

typedef struct {
    const char *name, *parameters;
    guint least, most; /* arguments after the job */
    Needs needs;
    gboolean reports_errors; /* it is run even if the job is wrong, to say so in its own JSON */
    void (*run)(Call *call);
    const char *options; /* beyond those of every command */
    const char *summary, *details;
} Command;

/* Ends in one without a name. */
extern const Command COMMANDS[];

/* The command's options, which fill in `options`. They live as long as the pool. */
const GOptionEntry *command_options(Pool *pool, const Command *command, Options *options);
void options_clear(Options *options);

#endif
