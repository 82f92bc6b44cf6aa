/* Writes to a warehouse's files and to temporary ones, and reads of source files. */
#undef _FORTIFY_SOURCE /* it would define read() here */
#include "tests/faults/shim.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void give_up_capabilities(void)
{
    struct __user_cap_header_struct self = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (getenv("FAULT_OBEY") && syscall(SYS_capset, &self, none) != 0)
        abort();
}

static bool fails(const char *calls, const char *pattern, int file, int cause)
{
    char link[PATH_MAX], path[PATH_MAX] = "";
    if (!shim_watches(calls))
        return false;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0 || !strchr(path, '/'))
        return false;
    const char *name = strrchr(path, '/') + 1;
    if (fnmatch(pattern, name, FNM_EXTMATCH) != 0 || shim_count(calls, name) != ACTION_FAIL)
        return false;
    errno = cause;
    return true;
}

static bool write_fails(int file)
{
    return fails("write", "warehouse.db*", file, ENOSPC);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset)
{
    return write_fails(file) ? -1 : REAL(pwrite64)(file, bytes, count, offset);
}

ssize_t write(int file, const void *bytes, size_t count)
{
    return write_fails(file) ? -1 : REAL(write)(file, bytes, count);
}

/* What was written outlives a killed process, so the tests need not wait for the disk. */
int fsync(int file)
{
    return write_fails(file) ? -1 : 0;
}

int fdatasync(int file)
{
    return fsync(file);
}

/* The C library's own writes cannot be caught, so the stream is given a device that is always full. */
FILE *fdopen(int file, const char *mode)
{
    if (!fails("temporary", "starload-*", file, ENOSPC))
        return REAL(fdopen)(file, mode);
    close(file);
    return REAL(fdopen)(open("/dev/full", O_RDWR | O_CLOEXEC), mode);
}

ssize_t read(int file, void *bytes, size_t count)
{
    return fails("read", "*.@(csv|jsonl|xml|xlsx)", file, EIO) ? -1 : REAL(read)(file, bytes, count);
}

ssize_t pread(int file, void *bytes, size_t count, off_t offset)
{
    return fails("read", "@(*.zip|*.xlsx|starload-*)", file, EIO) ? -1 : REAL(pread)(file, bytes, count, offset);
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset)
{
    return write_fails(file) || fails("temporary", "starload-*", file, ENOSPC)
               ? -1
               : REAL(pwrite)(file, bytes, count, offset);
}
