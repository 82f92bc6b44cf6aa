/* Has the disk write a warehouse's log and file while SQLite still fills them, so that the syncs of a commit and its
 * checkpoint find little left to do. Nothing depends on it but speed. */
#ifndef WAREHOUSE_SQLITE_WRITEBACK_H
#define WAREHOUSE_SQLITE_WRITEBACK_H

typedef struct Writeback Writeback;

/* The log must be there. */
Writeback *writeback_start(const char *path);
/* Only once SQLite has closed the file: closing any descriptor of it ends the process's locks on it. */
void writeback_stop(Writeback *writeback);

#endif
