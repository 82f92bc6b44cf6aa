/* The sweep of a command that is one commit. */
#ifndef TESTS_FAULTS_UPKEEP_H
#define TESTS_FAULTS_UPKEEP_H

#include "tests/support/harness.h"

typedef struct {
    void (*prepare)(void);
    const char *command;
    bool is_once_only;
} Upkeep;

/* After the fault the warehouse is as before or as after, and then the same command ends as an undisturbed one does. */
void upkeep_sweep(Upkeep upkeep, const char *action);
/* The same at another kind of calls than the warehouse's. */
void upkeep_sweep_at(Upkeep upkeep, const char *calls, const char *action);
/* The action by which a call of the case's warehouse goes wrong. */
const char *upkeep_failure(void);

#endif
