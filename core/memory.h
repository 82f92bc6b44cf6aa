/* What the process asks of its memory. Running out ends it, and like a kill loses nothing that was committed. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include <glib.h>

/* Says so, and exits with 1. */
G_NORETURN void memory_exhausted(void);

/* A hint for a large block from malloc that is used in no order: it is then mapped in fewer, larger pages. */
void memory_expect_scattered_use(void *block, size_t size);

#endif
