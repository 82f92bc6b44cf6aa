/* A library for LD_PRELOAD that counts the calls of one kind, and causes a fault at one of them.
 *
 *   FAULT_CALLS   sqlite (its steps), prepare (its statements), duckdb, postgres, trino, odbc, write (to the
 *                 warehouse's files), read (of a source file) or temporary (the opening of such a file, or a write)
 *   FAULT_MATCH   counts only the calls whose label (the SQL, the function or the path) holds this text
 *   FAULT_AT      the number of the call, from 1
 *   FAULT_ACTION  one of the actions below, in lower case
 *   FAULT_LOG     a file that gets a line for each call counted
 *   FAULT_OBEY    if set, even root is bound by the permissions of files */
#ifndef TESTS_FAULTS_SHIM_H
#define TESTS_FAULTS_SHIM_H

#include <dlfcn.h>
#include <stdbool.h>

#define FAULT_MESSAGE "a planted fault"

typedef enum {
    ACTION_NONE,
    ACTION_FAIL,      /* the call is not made, and reports an error */
    ACTION_BREAK,     /* the same, for this call and all later ones */
    ACTION_LOSE,      /* the server carries the call out, but the connection breaks before the answer */
    ACTION_KILL,      /* SIGKILL before the call */
    ACTION_INTERRUPT, /* SIGTERM before the call */
    ACTION_PAUSE,     /* SIGSTOP before the call */
    ACTION_HANG,      /* the call never returns */
} Action;

bool shim_watches(const char *calls);

/* Counts a call. What is left for the caller to do is ACTION_NONE, ACTION_FAIL or ACTION_LOSE. */
Action shim_count(const char *calls, const char *label);

/* The function that this library stands in front of. */
#define REAL(function)                                                                                                 \
    __extension__({                                                                                                    \
        static __typeof__(function) *_Atomic real;                                                                     \
        if (!real)                                                                                                     \
            real = (__typeof__(function) *)dlsym(RTLD_NEXT, #function);                                                \
        (__typeof__(function) *)real;                                                                                  \
    })

#endif
