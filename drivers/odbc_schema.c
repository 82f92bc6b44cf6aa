#include "drivers/odbc_schema.h"

#include "drivers/odbc_session.h"

/* Positions in the results of ODBC's catalog functions. Each starts with a table's catalog, schema and name. */
enum { AT_CATALOG, AT_SCHEMA, AT_TABLE, AT_COLUMN, AT_KEY_SEQUENCE };
enum { AT_OWN_COLUMN = 7, AT_FOREIGN_SEQUENCE, AT_FOREIGN_NAME = 11 };
enum { NAME_SIZE = 256 };

typedef const char *const Row;

/* Left empty for other engines. */
static void read_mariadb_database(const Odbc *odbc, SQLCHAR database[NAME_SIZE])
{
    if (odbc->engine == ENGINE_MARIADB)
        SQLGetInfo(odbc->link, SQL_DATABASE_NAME, database, NAME_SIZE, NULL);
}

static gboolean ask_tables(Odbc *odbc, GError **error)
{
    /* Without a name, MariaDB lists the tables of every database. */
    SQLCHAR database[NAME_SIZE] = "";
    read_mariadb_database(odbc, database);
    return odbc_check(odbc,
                      SQLTables(odbc->statement, *database ? database : NULL, SQL_NTS, NULL, 0, (SQLCHAR *)"%", SQL_NTS,
                                (SQLCHAR *)"TABLE,VIEW", SQL_NTS),
                      error);
}

static gboolean ask_primary_key(Odbc *odbc, GError **error)
{
    SQLCHAR *const *names = odbc->asked_about;
    return odbc_check(odbc,
                      SQLPrimaryKeys(odbc->statement, names[AT_CATALOG], SQL_NTS, names[AT_SCHEMA], SQL_NTS,
                                     names[AT_TABLE], SQL_NTS),
                      error);
}

static const char *as_bytes(Pool *pool, const SQLCHAR *name)
{
    GString *literal = g_string_append(pool_string(pool), "_utf8mb4 x'");
    for (; *name; name++)
        g_string_append_printf(literal, "%02x", *name);
    return g_string_append_c(literal, '\'')->str;
}

static gboolean ask_foreign_keys(Odbc *odbc, GError **error)
{
    SQLCHAR *const *names = odbc->asked_about;
    /* MariaDB's driver asks a view that a user who may only SELECT cannot see. Names go as bytes, whatever sql_mode. */
    if (odbc->engine == ENGINE_MARIADB)
        return odbc_send(
            odbc,
            pool_printf(odbc->pool,
                        "SELECT referenced_table_schema, NULL, referenced_table_name, referenced_column_name, NULL, "
                        "NULL, NULL,\n"
                        "  column_name, ordinal_position, NULL, NULL, constraint_name FROM "
                        "information_schema.key_column_usage\n"
                        "WHERE table_schema = %s AND table_name = %s AND referenced_table_name IS NOT NULL\n"
                        "ORDER BY referenced_table_name, ordinal_position, constraint_name",
                        names[AT_CATALOG] ? as_bytes(odbc->pool, names[AT_CATALOG]) : "database()",
                        as_bytes(odbc->pool, names[AT_TABLE])),
            error);
    return odbc_check(odbc,
                      SQLForeignKeys(odbc->statement, NULL, 0, NULL, 0, NULL, 0, names[AT_CATALOG], SQL_NTS,
                                     names[AT_SCHEMA], SQL_NTS, names[AT_TABLE], SQL_NTS),
                      error);
}

/* No rows on an error. */
static GPtrArray *ask(Odbc *odbc, Pool *pool, OdbcCall question, const SourceTable *table, GError **error)
{
    if (*error)
        return pool_array(pool);
    const char *const names[] = {table->catalog, table->schema, table->name};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        odbc->asked_about[i] = (SQLCHAR *)pool_copy(odbc->pool, names[i]);
    g_autoptr(Reader) reader = odbc_ask(odbc, question, error);
    GPtrArray *rows = reader ? reader_rows(reader, pool, error) : NULL;
    return rows ? rows : pool_array(pool);
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static GPtrArray *read_primary_key(Odbc *odbc, Pool *pool, const SourceTable *table, GError **error)
{
    const GPtrArray *rows = ask(odbc, pool, ask_primary_key, table, error);
    GPtrArray *names = pool_array(pool);
    for (gint64 sequence = 1; sequence <= rows->len; sequence++)
        FOR_EACH (Row, row, rows)
            if (text_integer(row[AT_KEY_SEQUENCE]) == sequence)
                array_add(names, row[AT_COLUMN]);
    return names;
}

/* The SQLite driver drops the digits of a decimal's declaration, and what stands before a dot in a name. */
static void read_declared_types(Odbc *odbc, Pool *pool, const SourceTable *table, GError **error)
{
    const GPtrArray *rows =
        odbc_rows(odbc, pool,
                  pool_printf(pool, "SELECT name, type FROM pragma_table_xinfo(%s) WHERE hidden <> 1",
                              text_quote(pool, table->name, '\'')),
                  error);
    for (guint i = 0; rows && i < MIN(rows->len, table->headings->len); i++) {
        const char *const *row = rows->pdata[i];
        Heading *heading = table->headings->pdata[i];
        heading->name = pool_take(pool, g_utf8_make_valid(row[0], -1));
        if (row[1] && type_from_declaration(row[1], &heading->type))
            heading->typing = TYPING_LOOSE;
        else if (row[1] && g_regex_match_simple("^(decimal|numeric|money)", row[1], G_REGEX_CASELESS | G_REGEX_RAW, 0))
            *heading = (Heading){.name = heading->name, .type = TYPE(TYPE_FLOAT), .typing = TYPING_LOOSE};
    }
}

static const SourceTable *describe(Odbc *odbc, Pool *pool, Row *row, GError **error)
{
    SourceTable *table = POOL_NEW(pool, SourceTable, 1);
    *table = (SourceTable){
        .schema = unless_empty(row[AT_SCHEMA]), .name = row[AT_TABLE], .in_sql = odbc_quote(odbc, pool, row[AT_TABLE])};
    if (odbc->engine != ENGINE_SQLITE)
        table->catalog = unless_empty(row[AT_CATALOG]);
    /* In MariaDB, a foreign key can lead to another database. */
    SQLCHAR database[NAME_SIZE] = "";
    read_mariadb_database(odbc, database);
    const char *holder = *database && !name_equal(table->catalog, (char *)database) ? table->catalog : table->schema;
    if (holder)
        table->in_sql = pool_printf(pool, "%s.%s", odbc_quote(odbc, pool, holder), table->in_sql);
    table->primary_key = read_primary_key(odbc, pool, table, error);
    g_autoptr(Reader) reader =
        *error ? NULL : odbc_query(odbc, pool_printf(pool, "SELECT * FROM %s WHERE 1 = 0", table->in_sql), error);
    if (!reader)
        return NULL;
    table->headings = headings_copy(pool, reader->headings);
    g_clear_pointer(&reader, reader_free);
    if (odbc->engine == ENGINE_SQLITE)
        read_declared_types(odbc, pool, table, error);
    return *error ? NULL : table;
}

const SourceTable *source_table_find(Odbc *odbc, Pool *pool, const char *name, GError **error)
{
    const GPtrArray *rows = ask(odbc, pool, ask_tables, &(SourceTable){0}, error);
    GPtrArray *all = pool_array(pool), *matches = pool_array(pool);
    Row *found = NULL;
    FOR_EACH (Row, row, rows) {
        const char *whole =
            unless_empty(row[AT_SCHEMA]) ? pool_printf(pool, "%s.%s", row[AT_SCHEMA], row[AT_TABLE]) : row[AT_TABLE];
        array_add(all, row[AT_TABLE]);
        if (name_equal(name, row[AT_TABLE]) || name_equal(name, whole)) {
            array_add(matches, whole);
            found = row;
        }
    }
    if (matches->len > 1)
        error_set(error, ERROR_FAILED, "\"%s\" could be any of %s; name one of those", name,
                  text_join(pool, matches, ", "));
    else if (!found && !*error)
        error_set(error, ERROR_FAILED, "the source has no table \"%s\"; check its name.%s", name,
                  text_suggest(pool, name, all));
    return found && !*error ? describe(odbc, pool, found, error) : NULL;
}

gboolean source_table_equal(const SourceTable *one, const SourceTable *other)
{
    return name_equal(one->in_sql, other->in_sql);
}

/* A foreign key as the catalog lists it: a row for each column. */
static gboolean continues(const GPtrArray *key, Row *row)
{
    Row *first = key->pdata[0];
    return name_equal(first[AT_CATALOG], row[AT_CATALOG]) && name_equal(first[AT_SCHEMA], row[AT_SCHEMA]) &&
           name_equal(first[AT_TABLE], row[AT_TABLE]) && name_equal(first[AT_FOREIGN_NAME], row[AT_FOREIGN_NAME]) &&
           key->len + 1 == text_integer(row[AT_FOREIGN_SEQUENCE]);
}

/* The rows of two keys to one table may come mixed, and need not have names. */
static GPtrArray *group_by_key(Pool *pool, const GPtrArray *rows)
{
    GPtrArray *keys = pool_array(pool);
    FOR_EACH (Row, row, rows) {
        guint at = 0;
        while (at < keys->len && !continues(keys->pdata[at], row))
            at++;
        if (at == keys->len)
            g_ptr_array_add(keys, pool_array(pool));
        array_add(keys->pdata[at], row);
    }
    return keys;
}

static ForeignKey *read_key(Odbc *odbc, Pool *pool, const SourceTable *table, const GPtrArray *rows, GError **error)
{
    const SourceTable *target = describe(odbc, pool, rows->pdata[0], error);
    if (!target)
        return NULL;
    ForeignKey *key = POOL_NEW(pool, ForeignKey, 1);
    *key = (ForeignKey){target, pool_array(pool), pool_array(pool)};
    FOR_EACH (Row, row, rows) {
        /* In SQLite, a reference that names no columns means the primary key. */
        const gboolean is_implied =
            heading_index(target->headings, row[AT_COLUMN]) < 0 && key->columns->len < target->primary_key->len;
        const char *column = is_implied ? target->primary_key->pdata[key->columns->len] : row[AT_COLUMN];
        if (heading_index(target->headings, column) < 0 || heading_index(table->headings, row[AT_OWN_COLUMN]) < 0) {
            error_set(error, ERROR_FAILED, "%s has no key that %s could refer to", target->name, row[AT_OWN_COLUMN]);
            return NULL;
        }
        array_add(key->target_columns, column);
        array_add(key->columns, row[AT_OWN_COLUMN]);
    }
    return key;
}

static gint compare_places(gconstpointer one, gconstpointer other, gpointer headings)
{
    const ForeignKey *const *first = one, *const *second = other;
    return heading_index(headings, (*first)->columns->pdata[(*first)->columns->len - 1]) -
           heading_index(headings, (*second)->columns->pdata[(*second)->columns->len - 1]);
}

GPtrArray *source_foreign_keys(Odbc *odbc, Pool *pool, const SourceTable *table, GPtrArray *faults, GError **error)
{
    const GPtrArray *listed = group_by_key(pool, ask(odbc, pool, ask_foreign_keys, table, error));
    GPtrArray *keys = pool_array(pool);
    FOR_EACH (const GPtrArray, rows, listed) {
        g_autoptr(GError) fault = NULL;
        Row *first = rows->pdata[0];
        ForeignKey *key = read_key(odbc, pool, table, rows, &fault);
        if (key)
            g_ptr_array_add(keys, key);
        else
            array_add(faults, pool_printf(pool, "the foreign key from %s to %s is not followed: %s", table->name,
                                          first[AT_TABLE], fault->message));
    }
    g_ptr_array_sort_with_data(keys, compare_places, table->headings);
    return keys;
}
