/* The part of DuckDB's C interface that reads Parquet and keeps a warehouse. The library is loaded when it is first
 * needed. */
#ifndef DRIVERS_DUCKDB_H
#define DRIVERS_DUCKDB_H

#include "core/text.h"

typedef struct DuckConfig DuckConfig;
typedef struct DuckDatabase DuckDatabase;
typedef struct DuckConnection DuckConnection;
typedef struct DuckStatement DuckStatement;
typedef struct DuckAppender DuckAppender;
typedef struct DuckChunk DuckChunk;
typedef struct DuckVector DuckVector;
typedef struct DuckType DuckType;

typedef struct {
    guint64 unused_counts[3];
    gpointer unused_pointers[2];
    gpointer internal;
} DuckResult;

enum { DUCK_SUCCESS = 0, DUCK_INLINED_BYTES = 12, DUCK_ROWS_PER_WORD = 64 };

typedef enum { DUCK_SELECT = 1 } DuckStatementKind;

typedef enum {
    DUCK_BOOLEAN = 1,
    DUCK_TINYINT = 2,
    DUCK_BIGINT = 5,
    DUCK_UINTEGER = 8,
    DUCK_UBIGINT = 9,
    DUCK_FLOAT = 10,
    DUCK_DOUBLE = 11,
    DUCK_TIMESTAMP = 12,
    DUCK_DATE = 13,
    DUCK_HUGEINT = 16,
    DUCK_VARCHAR = 17,
    DUCK_DECIMAL = 19,
    DUCK_TIMESTAMP_S = 20,
    DUCK_TIMESTAMP_MS = 21,
    DUCK_TIMESTAMP_NS = 22,
    DUCK_TIMESTAMP_TZ = 31,
    DUCK_UHUGEINT = 32,
} DuckTypeKind;

typedef union {
    struct {
        guint32 length;
        char prefix[4];
        const char *text;
    } pointed;
    struct {
        guint32 length;
        char text[DUCK_INLINED_BYTES];
    } inlined;
} DuckString;

/* Each is the library's function of that name after duckdb_. */
typedef struct {
    const char *(*library_version)(void);
    void (*free)(gpointer memory);
    int (*create_config)(DuckConfig **config);
    int (*set_config)(DuckConfig *config, const char *name, const char *value);
    void (*destroy_config)(DuckConfig **config);
    int (*open_ext)(const char *path, DuckDatabase **database, DuckConfig *config, char **message);
    void (*close)(DuckDatabase **database);
    int (*connect)(DuckDatabase *database, DuckConnection **connection);
    void (*disconnect)(DuckConnection **connection);
    void (*interrupt)(DuckConnection *connection);

    int (*prepare)(DuckConnection *connection, const char *sql, DuckStatement **statement);
    const char *(*prepare_error)(DuckStatement *statement);
    void (*destroy_prepare)(DuckStatement **statement);
    DuckStatementKind (*prepared_statement_type)(DuckStatement *statement);
    guint64 (*prepared_statement_column_count)(DuckStatement *statement);
    char *(*prepared_statement_column_name)(DuckStatement *statement, guint64 column);
    DuckType *(*prepared_statement_column_logical_type)(DuckStatement *statement, guint64 column);
    int (*execute_prepared_streaming)(DuckStatement *statement, DuckResult *result);
    const char *(*result_error)(DuckResult *result);
    guint64 (*rows_changed)(DuckResult *result);
    void (*destroy_result)(DuckResult *result);
    DuckChunk *(*fetch_chunk)(DuckResult result);

    DuckType *(*create_logical_type)(DuckTypeKind kind);
    DuckType *(*create_decimal_type)(guint8 width, guint8 scale);
    DuckTypeKind (*get_type_id)(DuckType *type);
    guint8 (*decimal_width)(DuckType *type);
    guint8 (*decimal_scale)(DuckType *type);
    void (*destroy_logical_type)(DuckType **type);

    guint64 (*vector_size)(void);
    DuckChunk *(*create_data_chunk)(DuckType **types, guint64 count);
    void (*destroy_data_chunk)(DuckChunk **chunk);
    void (*data_chunk_reset)(DuckChunk *chunk);
    guint64 (*data_chunk_get_size)(DuckChunk *chunk);
    void (*data_chunk_set_size)(DuckChunk *chunk, guint64 rows);
    DuckVector *(*data_chunk_get_vector)(DuckChunk *chunk, guint64 column);
    gpointer (*vector_get_data)(DuckVector *vector);
    guint64 *(*vector_get_validity)(DuckVector *vector);
    void (*vector_ensure_validity_writable)(DuckVector *vector);

    int (*appender_create_ext)(DuckConnection *connection, const char *catalog, const char *schema, const char *table,
                               DuckAppender **appender);
    int (*append_data_chunk)(DuckAppender *appender, DuckChunk *chunk);
    int (*appender_flush)(DuckAppender *appender);
    const char *(*appender_error)(DuckAppender *appender);
    int (*appender_destroy)(DuckAppender **appender);
} Duck;

typedef enum { DUCK_FOR_PARQUET, DUCK_FOR_A_WAREHOUSE } DuckUse;

/* The library may need a newer C++ runtime than the system's, which libxml2 brings in at start. The process is then
 * started again with these words, and with the runtime beside the library first: at once if `is_now`, or else when the
 * library is loaded. */
void duck_prepare_process(char **words, gboolean is_now);

/* One thread at a time may call this. */
const Duck *duck_load(DuckUse use, GError **error);

/* ---- duckdb_rows.c. A failure gives DuckDB's own words. */

typedef struct {
    const Duck *duck;
    DuckDatabase *database;
    DuckConnection *connection;
} DuckSession;

/* `settings` are pairs of a name and a value, then NULL. A NULL `path` is a database in memory. It neither fetches nor
 * loads an extension, and its time zone is UTC. */
gboolean duck_open(DuckSession *session, const char *path, const char *const *settings, GError **error);
void duck_close(DuckSession *session);
/* Sets the error to what the library has said, which may be NULL. Returns FALSE. */
gboolean duck_fail(const char *said, GError **error);
/* Runs one statement that gives no rows. */
gboolean duck_run(const DuckSession *session, const char *sql, GError **error);

/* One statement and, if all its columns are text, its rows. A session streams only those of its latest statement. */
typedef struct {
    const DuckSession *session;
    DuckStatement *statement;
    DuckResult result;
    DuckChunk *chunk;
    guint64 next, size;
} DuckRows;

/* Ends the statement before. */
gboolean duck_prepare(DuckRows *rows, const char *sql, GError **error);
gboolean duck_execute(DuckRows *rows, GError **error);
/* FALSE at the end of the rows, and on an error. */
gboolean duck_advance(DuckRows *rows, GError **error);
Slice duck_field(const DuckRows *rows, guint column);
void duck_end(DuckRows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DuckRows, duck_end)

#endif
