/* Calls of SQLite. The source's ODBC driver uses the same library, so only the program's own calls count. */
#include "tests/faults/shim.h"

#include <sqlite3.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <unistd.h>

static _Thread_local bool has_failed;
static _Thread_local const sqlite3_stmt *failed_statement;

static bool is_in_program(const void *address)
{
    Dl_info caller, program;
    return dladdr(address, &caller) && dladdr((void *)getauxval(AT_ENTRY), &program) &&
           caller.dli_fbase == program.dli_fbase;
}

static bool fails(const void *caller, const char *sql)
{
    has_failed = shim_watches("sqlite") && is_in_program(caller) && shim_count("sqlite", sql) == ACTION_FAIL;
    return has_failed;
}

/* A statement is prepared just before it runs, so only an error tells this call from that one. */
int sqlite3_prepare_v2(sqlite3 *db, const char *zSql, int nByte, sqlite3_stmt **ppStmt, const char **pzTail)
{
    has_failed = shim_watches("prepare") && is_in_program(__builtin_return_address(0)) &&
                 shim_count("prepare", zSql) == ACTION_FAIL;
    if (!has_failed)
        return REAL(sqlite3_prepare_v2)(db, zSql, nByte, ppStmt, pzTail);
    *ppStmt = NULL;
    return SQLITE_IOERR;
}

int sqlite3_step(sqlite3_stmt *statement)
{
    if (!fails(__builtin_return_address(0), sqlite3_sql(statement)))
        return REAL(sqlite3_step)(statement);
    failed_statement = statement;
    return SQLITE_IOERR;
}

int sqlite3_reset(sqlite3_stmt *pStmt)
{
    const int result = REAL(sqlite3_reset)(pStmt);
    return has_failed && pStmt == failed_statement ? SQLITE_IOERR : result;
}

int sqlite3_errcode(sqlite3 *db)
{
    return has_failed ? SQLITE_IOERR : REAL(sqlite3_errcode)(db);
}

const char *sqlite3_errmsg(sqlite3 *db)
{
    return has_failed ? FAULT_MESSAGE : REAL(sqlite3_errmsg)(db);
}

int sqlite3_libversion_number(void)
{
    enum { OLD_VERSION = 3038005 };
    return access("old-sqlite", F_OK) == 0 ? OLD_VERSION : REAL(sqlite3_libversion_number)();
}
