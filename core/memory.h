/* The end of a process that has run out of memory. Like a kill, it loses nothing that was committed. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include <glib.h>

/* Says so, and exits with 1. */
G_NORETURN void memory_exhausted(void);

#endif
