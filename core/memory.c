#include "core/memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void memory_exhausted(void)
{
    static const char message[] =
        "memory ran out; allow more, as with `ulimit -v`, and run again. Steps that have committed stay.\n";
    static atomic_flag is_said = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_said))
        pause();
    G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

/* GLib allocates in order to report that it cannot, and may then wait for its own lock; yajl does not check at all.
 * So glibc's functions are wrapped for the whole process, but for where a sanitizer has replaced them. */
#if defined(__GLIBC__) && !defined(SANITIZED) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *required(void *block, size_t size)
{
    if (!block && size > 0)
        memory_exhausted();
    return block;
}

void *malloc(size_t size)
{
    return required(__libc_malloc(size), size);
}

void *calloc(size_t count, size_t size)
{
    return required(__libc_calloc(count, size), MIN(count, size));
}

void *realloc(void *block, size_t size)
{
    return required(__libc_realloc(block, size), size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = required(__libc_memalign(alignment, size), size);
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

#endif

void memory_expect_scattered_use(void *block, size_t size)
{
    enum { HUGE_PAGE = 2 * 1024 * 1024 };
    const size_t offset = (uintptr_t)block % (size_t)getpagesize();
    if (size >= (size_t)2 * HUGE_PAGE)
        madvise((char *)block - offset, offset + size, MADV_HUGEPAGE);
}
