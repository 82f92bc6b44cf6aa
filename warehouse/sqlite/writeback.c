#include "warehouse/sqlite/writeback.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAUSE_MILLISECONDS = 5, LEAST_BYTES = 4 * 1024 * 1024 };

struct Writeback {
    int file, log, stop;
    pthread_t thread;
};

/* Freeing the pages of a deleted log takes a twentieth of a large load, so each thread frees half. */
static void free_half_of_log(const Writeback *writeback, int half)
{
    struct stat log;
    if (fstat(writeback->log, &log) == 0 && log.st_nlink == 0 && log.st_size >= LEAST_BYTES)
        posix_fadvise(writeback->log, half * (log.st_size / 2), log.st_size / 2, POSIX_FADV_DONTNEED);
}

/* Only what is new at the log's end is written, as SQLite may come back to the pages before it. The file is written
 * in checkpoints alone, once for each page. */
static void *write_back(void *argument)
{
    const Writeback *writeback = argument;
    struct pollfd stop = {writeback->stop, POLLIN, 0};
    struct stat log;
    for (off_t written = 0; poll(&stop, 1, PAUSE_MILLISECONDS) <= 0 && fstat(writeback->log, &log) == 0;) {
        const off_t end = log.st_size / LEAST_BYTES * LEAST_BYTES;
        if (end > written)
            sync_file_range(writeback->log, written, end - written, SYNC_FILE_RANGE_WRITE);
        else if (end > 0)
            sync_file_range(writeback->file, 0, 0, SYNC_FILE_RANGE_WRITE);
        written = end;
    }
    free_half_of_log(writeback, 0);
    return NULL;
}

Writeback *writeback_start(const char *path)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    Writeback *writeback = g_new(Writeback, 1);
    *writeback = (Writeback){.file = open(path, O_RDONLY | O_CLOEXEC),
                             .log = open(log, O_RDONLY | O_CLOEXEC),
                             .stop = eventfd(0, EFD_CLOEXEC)};
    if (writeback->stop >= 0 && pthread_create(&writeback->thread, NULL, write_back, writeback) != 0) {
        close(writeback->stop);
        writeback->stop = -1;
    }
    return writeback;
}

void writeback_stop(Writeback *writeback)
{
    if (writeback->stop >= 0) {
        eventfd_write(writeback->stop, 1);
        free_half_of_log(writeback, 1);
        pthread_join(writeback->thread, NULL);
    }
    const int descriptors[] = {writeback->file, writeback->log, writeback->stop};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    g_free(writeback);
}
