/* Runs starload with a fault planted by the library that shim.h describes. */
#ifndef TESTS_FAULTS_FAULT_H
#define TESTS_FAULTS_FAULT_H

#include "tests/support/harness.h"

typedef struct {
    const char *calls, *action;
    unsigned at;
    const char *match;
} Fault;

/* The path of a library that is built from this folder. */
const char *fault_library(const char *name);

/* The kind of calls by which starload reaches the case's warehouse. */
const char *fault_warehouse_calls(void);

/* Loads the library into every later command of the case, which also spares them waiting for the disk. */
void fault_preload(void);

Process *fault_start(Fault fault, const char *line);

/* The labels of the calls that the latest such run has counted so far. */
char **fault_calls(void);

/* Whether that run needed fewer calls than its fault's number, as it may: DuckDB's writes vary by a few. */
bool fault_was_spared(void);

/* Each waits for its action to happen, and fails the case if the run ends in another way. */
void fault_await_kill(Process *process);
void fault_await_pause(Process *process);
void fault_await_call(Process *process, unsigned number);

void fault_resume(const Process *process);

#endif
