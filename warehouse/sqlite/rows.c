/* The SQLite back end: statements, and rows going in and out. */
#include "core/stamp.h"
#include "warehouse/sqlite/sqlite.h"

#include <string.h>

enum { ROWS_PER_INSERT = 32, PARAMETERS_PER_INSERT = 2000 };

static gboolean check_unlocked(const Sqlite *sqlite, GError **error)
{
    FOR_EACH (const UnlockedFile, file, sqlite->unlocked)
        if (!stamp_holds(file->path, file->stamp))
            return FAIL_AS(error, ERROR_PASSING, "%s was written while it was being read; run the command again",
                           file->path);
    return TRUE;
}

gboolean sqlite_fail(const Sqlite *sqlite, GError **error)
{
    const char *message = sqlite3_errmsg(sqlite->db);
    if (!interrupt_check(error) || !check_unlocked(sqlite, error))
        return FALSE;
    switch (sqlite3_errcode(sqlite->db)) {
    case SQLITE_BUSY:
        return FAIL_AS(error, ERROR_PASSING, "%s: %s; end the other program's transaction, and run again",
                       sqlite->file.path, message);
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return FAIL(error, "%s: %s; check that its disk and that of TMPDIR are not full, and run again",
                    sqlite->file.path, message);
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return FAIL(error, "%s: %s; check that you may write the file and its folder", sqlite->file.path, message);
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
        return FAIL(error, "%s: %s; check the warehouse's url, or restore the file from a backup", sqlite->file.path,
                    message);
    default:
        return FAIL(error, "SQLite says: %s", message);
    }
}

void sqlite_set_language(sqlite3 *db)
{
    /* Otherwise a quoted name that matches no column is taken for a string. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite_add_sums(db);
    sqlite_add_windows(db);
    sqlite_add_key_filter(db);
}

sqlite3_stmt *sqlite_prepare(const Sqlite *sqlite, const char *sql, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(sqlite->db, sql, -1, &statement, &rest) != SQLITE_OK)
        sqlite_fail(sqlite, error);
    else if (!statement || (*rest && (sqlite3_prepare_v2(sqlite->db, rest, -1, &second, NULL) != SQLITE_OK || second)))
        error_set(error, ERROR_FAILED, "the SQL must be exactly one statement");
    else
        return g_steal_pointer(&statement);
    return NULL;
}

gboolean sqlite_step(const Sqlite *sqlite, sqlite3_stmt *statement, GError **error)
{
    const int result = sqlite3_step(statement);
    if (result == SQLITE_DONE)
        check_unlocked(sqlite, error);
    return result == SQLITE_ROW || (result != SQLITE_DONE && sqlite_fail(sqlite, error));
}

void sqlite_bind(sqlite3_stmt *statement, int position, const Value *value)
{
    if (value->kind == VALUE_TEXT)
        sqlite3_bind_text(statement, position, value->text, (int)value->length, SQLITE_STATIC);
    else if (value->kind == VALUE_INTEGER)
        sqlite3_bind_int64(statement, position, value->integer);
    else if (value->kind == VALUE_NULL)
        sqlite3_bind_null(statement, position);
    else
        sqlite3_bind_double(statement, position, value->real);
}

typedef struct {
    Reader base;
    const Sqlite *sqlite;
    sqlite3_stmt *statement;
    ValueSpace *spaces;
} Cursor;

static Slice decimal_text(const Type *type, const Value *stored, ValueSpace *space)
{
    ValueSpace shortest;
    const Slice scaled =
        stored->kind == VALUE_REAL ? number_format_scaled(stored->real, type->scale, space->text) : (Slice){0};
    if (scaled.text)
        return scaled;
    if (number_read_decimal(value_text(stored, &shortest), NUMBERS_PLAIN, *type, &space->decimal) == NUMBER_OK)
        return (Slice){space->decimal.text, space->decimal.length};
    return value_text(stored, space);
}

static Slice number_text(const Cursor *cursor, int column, sqlite3_value *stored)
{
    const Type *type = &((const Heading *)cursor->base.headings->pdata[column])->type;
    const Value value = sqlite_value(stored, TYPE(TYPE_TEXT));
    return type->kind == TYPE_DECIMAL ? decimal_text(type, &value, &cursor->spaces[column])
                                      : value_text(&value, &cursor->spaces[column]);
}

static gboolean next_row(Reader *reader, GError **error)
{
    const Cursor *cursor = (Cursor *)reader;
    if (!sqlite_step(cursor->sqlite, cursor->statement, error))
        return FALSE;
    reader->is_utf8 = TRUE;
    for (int i = 0; i < (int)reader->headings->len; i++) {
        sqlite3_value *stored = sqlite3_column_value(cursor->statement, i);
        const int storage = sqlite3_value_type(stored);
        reader->strings[i] = storage == SQLITE_TEXT;
        if (storage == SQLITE_INTEGER || storage == SQLITE_FLOAT) {
            reader->fields[i] = number_text(cursor, i, stored);
            continue;
        }
        const char *text = (const char *)sqlite3_value_text(stored);
        const size_t length = (size_t)sqlite3_value_bytes(stored);
        reader->fields[i] = (Slice){text, length};
        reader->is_utf8 &= !text || g_utf8_validate_len(text, length, NULL);
    }
    reader->line++;
    return TRUE;
}

static void close_cursor(Reader *reader)
{
    sqlite3_finalize(((Cursor *)reader)->statement);
}

Reader *sqlite_query(Warehouse *warehouse, const char *sql, GError **error)
{
    const Sqlite *sqlite = (Sqlite *)warehouse;
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite, sql, error);
    if (!statement)
        return NULL;
    const int count = sqlite3_column_count(statement);
    if (!sqlite3_stmt_readonly(statement) || count == 0) {
        warehouse_fail_not_a_query(error);
        return NULL;
    }
    Reader *reader = reader_new(sizeof(Cursor));
    for (int i = 0; i < count; i++) {
        Type type = TYPE(TYPE_TEXT);
        const gboolean is_known = type_from_declaration(sqlite3_column_decltype(statement, i), &type);
        reader_add_heading(reader, slice_of(sqlite3_column_name(statement, i)), type,
                           is_known ? TYPING_LOOSE : TYPING_NONE);
    }
    reader_allot_fields(reader);
    reader->strings = POOL_NEW(reader->pool, gboolean, (size_t)count);
    reader->next = next_row;
    reader->close = close_cursor;
    Cursor *cursor = (Cursor *)reader;
    cursor->sqlite = sqlite;
    cursor->spaces = POOL_NEW(reader->pool, ValueSpace, (size_t)count);
    cursor->statement = g_steal_pointer(&statement);
    return reader;
}

struct Inserter {
    const Sqlite *sqlite;
    char *into, *row;
    size_t width, rows_at_once;
    sqlite3_stmt *many, *one;
};

Inserter *inserter_new(const Sqlite *sqlite, const char *into, const char *row, size_t width)
{
    Inserter *inserter = g_new(Inserter, 1);
    *inserter = (Inserter){.sqlite = sqlite,
                           .into = g_strdup(into),
                           .row = g_strdup(row),
                           .width = width,
                           .rows_at_once = MAX(1, MIN(ROWS_PER_INSERT, PARAMETERS_PER_INSERT / width))};
    return inserter;
}

void inserter_free(Inserter *inserter)
{
    if (!inserter)
        return;
    sqlite3_finalize(inserter->many);
    sqlite3_finalize(inserter->one);
    g_free(inserter->into);
    g_free(inserter->row);
    g_free(inserter);
}

const char *sqlite_insert_verb(const Sqlite *sqlite)
{
    return sqlite->may_fail_halfway ? "INSERT OR FAIL" : "INSERT";
}

static sqlite3_stmt *prepare_insert(const Inserter *inserter, size_t rows, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "%s INTO %s VALUES ", sqlite_insert_verb(inserter->sqlite), inserter->into);
    for (size_t i = 0; i < rows; i++)
        g_string_append_printf(sql, "%s(%s)", i ? ", " : "", inserter->row);
    return sqlite_prepare(inserter->sqlite, sql->str, error);
}

gboolean inserter_write(Inserter *inserter, const Value *values, size_t rows, GError **error)
{
    while (rows > 0) {
        const size_t taken = rows >= inserter->rows_at_once ? inserter->rows_at_once : 1;
        sqlite3_stmt **statement = taken > 1 ? &inserter->many : &inserter->one;
        if (!*statement && !(*statement = prepare_insert(inserter, taken, error)))
            return FALSE;
        for (int position = 1; position <= (int)(taken * inserter->width); position++)
            sqlite_bind(*statement, position, values++);
        sqlite3_step(*statement);
        if (sqlite3_reset(*statement) != SQLITE_OK)
            return sqlite_fail(inserter->sqlite, error);
        rows -= taken;
    }
    return TRUE;
}
