/* The part of DuckDB's C interface that reads Parquet. The library is loaded when it is first needed. */
#ifndef DRIVERS_DUCKDB_H
#define DRIVERS_DUCKDB_H

#include "core/text.h"

typedef struct DuckConfig DuckConfig;
typedef struct DuckDatabase DuckDatabase;
typedef struct DuckConnection DuckConnection;
typedef struct DuckStatement DuckStatement;
typedef struct DuckChunk DuckChunk;
typedef struct DuckVector DuckVector;

typedef struct {
    guint64 unused_counts[3];
    gpointer unused_pointers[2];
    gpointer internal;
} DuckResult;

enum { DUCK_SUCCESS = 0, DUCK_INLINED_BYTES = 12 };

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
    int (*create_config)(DuckConfig **config);
    int (*set_config)(DuckConfig *config, const char *name, const char *value);
    void (*destroy_config)(DuckConfig **config);
    int (*open_ext)(const char *path, DuckDatabase **database, DuckConfig *config, char **message);
    void (*close)(DuckDatabase **database);
    int (*connect)(DuckDatabase *database, DuckConnection **connection);
    void (*disconnect)(DuckConnection **connection);
    int (*prepare)(DuckConnection *connection, const char *sql, DuckStatement **statement);
    const char *(*prepare_error)(DuckStatement *statement);
    void (*destroy_prepare)(DuckStatement **statement);
    int (*execute_prepared_streaming)(DuckStatement *statement, DuckResult *result);
    const char *(*result_error)(DuckResult *result);
    void (*destroy_result)(DuckResult *result);
    DuckChunk *(*fetch_chunk)(DuckResult result);
    void (*destroy_data_chunk)(DuckChunk **chunk);
    guint64 (*data_chunk_get_size)(DuckChunk *chunk);
    DuckVector *(*data_chunk_get_vector)(DuckChunk *chunk, guint64 column);
    const DuckString *(*vector_get_data)(DuckVector *vector);
    const guint64 *(*vector_get_validity)(DuckVector *vector);
} Duck;

/* The C++ runtime beside STARLOAD_LIBDUCKDB, if the library needs it and the process has an older one; else NULL.
 * libxml2 brings in the system's at start, so the process must be started again with this one first. */
char *duck_missing_runtime(void);

/* One thread at a time may call this. */
const Duck *duck_load(GError **error);

#endif
