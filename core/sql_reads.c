#include "core/sql_reads.h"

#include "core/sql_text.h"
#include "core/sql_tokens.h"

#define STARTS_A_QUERY "SELECT VALUES UPDATE DELETE INSERT MERGE TABLE"
#define ENDS_A_FROM "SELECT VALUES SET WHERE GROUP HAVING WINDOW ORDER LIMIT UNION EXCEPT INTERSECT RETURNING ;"

/* What lies within one pair of brackets. */
typedef struct Level Level;
struct Level {
    Level *outer;
    gboolean is_odd_call; /* of a function that has FROM or IN among its arguments */
    gboolean is_in_from, is_in_with, is_recursive;
    GPtrArray *queries;   /* the names that its WITH has given so far */
    const char *defining; /* and the one that it is giving, which still means the table */
};

typedef struct {
    Pool *pool;
    Level *level;
    gboolean awaits_table;
    GPtrArray *tables;
} Walk;

static void enter(Walk *walk, gboolean is_odd_call)
{
    Level *level = POOL_NEW(walk->pool, Level, 1);
    *level = (Level){walk->level, is_odd_call, walk->awaits_table, .queries = pool_array(walk->pool)};
    walk->level = level;
}

static gboolean is_own_query(const Level *level, const char *name)
{
    for (; level; level = level->outer)
        if (name_index(level->queries, name) >= 0 || (level->is_recursive && name_equal(level->defining, name)))
            return TRUE;
    return FALSE;
}

/* These take a table as FROM does. After a table, they are part of its FROM or its alias. */
static gboolean starts_table_verb(const Token *token)
{
    return token_is(token, "PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER SUMMARIZE DESCRIBE") &&
           (!token_exists(token - 1) || token_is(token - 1, "(") ||
            (token_is(token - 1, ")") && token_is_name(token + 1)));
}

static void follow_with(Level *level, const Token *token)
{
    const gboolean starts = token_is(token, "WITH") && !token_is(token + 1, "ORDINALITY") &&
                            (token_is(token + 1, "RECURSIVE") || token_is(token + 2, "AS ("));
    if (level->is_in_with && (token_is(token, ", FROM " STARTS_A_QUERY) || starts_table_verb(token))) {
        array_add(level->queries, level->defining);
        level->is_in_with = token_is(token, ",");
        level->defining = token[1].text;
    }
    if (!starts)
        return;
    level->is_in_with = TRUE;
    level->is_recursive = token_is(token + 1, "RECURSIVE");
    level->defining = token[1 + level->is_recursive].text;
}

/* SQLite also takes a string for a name. */
static gboolean may_name_table(const Token *token)
{
    return token->kind != TOKEN_MARK;
}

static gboolean starts_alias(const Token *token)
{
    return token_is_name(token) &&
           !token_is(token,
                     ENDS_A_FROM " JOIN LEFT RIGHT FULL INNER CROSS NATURAL ON USING OFFSET FETCH FOR TABLESAMPLE");
}

static void add_table(const Walk *walk, const Token *token)
{
    const Token *first = token;
    TableName *table = POOL_NEW(walk->pool, TableName, 1);
    const gboolean is_written = token_is(token - 1, "INTO UPDATE") || token_is(token - 2, "DELETE OR");
    const gboolean may_list_columns = token_is(token - 1, "INTO TABLE");
    for (table->name = token->text; token_is(token + 1, ".") && may_name_table(token + 2); token += 2)
        *table = (TableName){.catalog = table->schema, .schema = table->name, .name = token[2].text};
    table->is_written = is_written;
    table->start = first->start;
    table->end = token->end;
    table->lacks_alias = !token_is(first - 1, "IN") && !starts_alias(token + 1);
    if ((may_list_columns || !token_is(token + 1, "(")) && (table->schema || !is_own_query(walk->level, table->name)))
        g_ptr_array_add(walk->tables, table);
}

static gboolean is_call(const Token *token)
{
    return token_is_name(token) && token_is(token + 1, "(");
}

/* DuckDB's functions that take a query, or names of tables, as text. */
static gboolean runs_text(const Token *token)
{
    return is_call(token) && (name_equal(token->text, "query") || name_equal(token->text, "query_table"));
}

static void add_tables_in_text(const Walk *walk, const Token *call)
{
    int depth = 1;
    for (const Token *token = call + 2; token_exists(token) && depth > 0; token++) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (token->kind != TOKEN_STRING)
            continue;
        const GPtrArray *tables =
            sql_tables(walk->pool,
                       name_equal(call->text, "query") ? token->text : pool_printf(walk->pool, "FROM %s", token->text));
        FOR_EACH (TableName, table, tables) {
            table->start = table->end = NULL;
            g_ptr_array_add(walk->tables, table);
        }
    }
}

static gboolean precedes_table(Level *level, const Token *token)
{
    const gboolean is_from =
        token_is(token, "FROM") && !(token_is(token - 1, "DISTINCT") && token_is(token - 2, "IS NOT"));
    if (level->is_odd_call)
        return FALSE;
    if (starts_table_verb(token)) {
        level->is_in_from = FALSE;
        return TRUE;
    }
    if (is_from || token_is(token, "JOIN") || (token_is(token, "USING") && !token_is(token + 1, "(")))
        return level->is_in_from = TRUE;
    level->is_in_from &= !token_is(token, ENDS_A_FROM) && !level->is_in_with;
    return token_is(token, "INTO TABLE UPDATE") || (token_is(token, "IN") && !token_is(token + 1, "(")) ||
           (token_is(token, ",") && level->is_in_from);
}

static void take_token(Walk *walk, const Token *token)
{
    follow_with(walk->level, token);
    if (runs_text(token))
        add_tables_in_text(walk, token);
    if (token_is(token, "(")) {
        enter(walk, token_is(token - 1, "EXTRACT SUBSTRING TRIM OVERLAY POSITION") && !token_is(token + 1, "SELECT"));
    } else if (token_is(token, ")") && walk->level->outer) {
        walk->level = walk->level->outer;
        walk->awaits_table = FALSE;
    } else if (!walk->awaits_table || token_is(token, "WITH FROM " STARTS_A_QUERY) || starts_table_verb(token) ||
               !may_name_table(token)) {
        walk->awaits_table = precedes_table(walk->level, token);
    } else if (!token_is(token, "ONLY LATERAL OR") && !token_is(token - 1, "OR")) {
        add_table(walk, token);
        walk->awaits_table = FALSE;
    }
}

GPtrArray *sql_tables(Pool *pool, const char *statement)
{
    Walk walk = {.pool = pool, .tables = pool_array(pool)};
    enter(&walk, FALSE);
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++)
        take_token(&walk, token);
    return walk.tables;
}

gboolean sql_runs_text(Pool *pool, const char *statement)
{
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++)
        if (runs_text(token))
            return TRUE;
    return FALSE;
}

GPtrArray *sql_names(Pool *pool, const char *statement)
{
    GPtrArray *names = pool_array(pool);
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++)
        if (token_is_name(token))
            array_add(names, token->text);
    return names;
}

GPtrArray *sql_calls(Pool *pool, const char *statement)
{
    GPtrArray *names = pool_array(pool);
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++)
        if (is_call(token) && name_index(names, token->text) < 0)
            array_add(names, token->text);
    return names;
}

/* `token` is an INTO. */
static gboolean inserts_by_position(const Token *token)
{
    for (token += 2; token_is(token, "."); token += 2)
        continue;
    return token_is(token, "VALUES SELECT WITH");
}

static gboolean token_names(const Token *token, const char *name)
{
    return may_name_table(token) && name_equal(token->text, name);
}

/* Whether the token is among the targets of the SET before it: `a = ...`, or `(a, b) = ...`. */
static gboolean is_target(const Token *token)
{
    const Token *first = token, *last = token;
    while (token_is(first - 1, ",") && token_is_name(first - 2))
        first -= 2;
    while (token_is(last + 1, ",") && token_is_name(last + 2))
        last += 2;
    return (token_is(token - 1, "SET ,") && token_is(token + 1, "=")) ||
           (token_is(first - 1, "(") && token_is(first - 2, "SET ,") && token_is(last + 1, ")") &&
            token_is(last + 2, "="));
}

gboolean sql_assigns(Pool *pool, const char *statement, const char *column)
{
    gboolean is_in_set = FALSE;
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++) {
        if (is_in_set && token_names(token, column) && is_target(token))
            return TRUE;
        is_in_set |= token_is(token, "SET");
    }
    return FALSE;
}

/* `token` is a `*`. One that follows an alias may stand for any table. */
static gboolean may_stand_for(const Token *token, const char *table)
{
    if (token_is(token - 1, "."))
        return TRUE;
    for (int depth = 0; token_exists(token) && depth >= 0; token++) {
        if (token_names(token, table))
            return TRUE;
        depth += token_is(token, "(") - token_is(token, ")");
    }
    return FALSE;
}

/* A FROM there has all columns, unless a SELECT follows. */
static gboolean starts_query(const Token *token)
{
    return !token_exists(token - 1) || token_is(token - 1, "( UNION EXCEPT INTERSECT ALL");
}

gboolean sql_reads_unnamed(Pool *pool, const char *statement, const char *table)
{
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++) {
        const gboolean only_has_to_exist = token_is(token - 3, "EXISTS");
        if ((token_is(token, "*") && token_is(token - 1, "SELECT DISTINCT ALL , .") && !only_has_to_exist &&
             may_stand_for(token, table)) ||
            token_is(token, "NATURAL TABLE row_to_json to_json to_jsonb") || starts_table_verb(token) ||
            (token_is(token, "COLUMNS") && token_is(token + 1, "(")) || runs_text(token) ||
            (token_is(token, "FROM") && starts_query(token)) || (token_is(token, "INTO") && inserts_by_position(token)))
            return TRUE;
    }
    return sql_starts_with(statement, "CALL|DO");
}

/* A call without arguments has nothing else to go by. */
static gboolean reads_clock_or_query(const Token *token)
{
    static const char *const clock_texts[] = {"now", "today", "yesterday", "tomorrow", NULL};
    return token_is(token, "SELECT TABLE current_date current_time current_timestamp localtime localtimestamp") ||
           (token->kind == TOKEN_STRING && word_index(clock_texts, token->text) >= 0) ||
           (is_call(token) && token_is(token + 2, ")"));
}

gboolean sql_is_row_by_row(Pool *pool, const char *statement)
{
    static const char *const row_numbers[] = {"rowid", "oid", "_rowid_", NULL};
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++)
        if (reads_clock_or_query(token) || token_is(token, "OVER LIMIT RETURNING") ||
            word_index(row_numbers, token->text) >= 0)
            return FALSE;
    const GPtrArray *tables = sql_tables(pool, statement);
    return sql_starts_with(statement, "UPDATE|DELETE")
               ? tables->len == 1 && ((const TableName *)tables->pdata[0])->schema
               : tables->len == 0;
}

gboolean sql_is_steady(Pool *pool, const char *condition)
{
    /* Any other function may read the clock, or a table. */
    static const char steady_calls[] =
        "AND OR NOT IN BETWEEN CASE WHEN THEN ELSE LIKE ANY ALL CAST EXTRACT decimal numeric varchar coalesce nullif "
        "abs round floor ceil mod greatest least length lower upper trim ltrim rtrim replace substr substring date "
        "date_trunc year month day";
    for (const Token *token = sql_tokens(pool, condition); token_exists(token); token++) {
        if (reads_clock_or_query(token) || (is_call(token) && !token_is(token, steady_calls)))
            return FALSE;
    }
    return sql_tables(pool, condition)->len == 0;
}

const char *sql_move_table(Pool *pool, const char *statement, TableName table, const char *other)
{
    GString *moved = g_string_new(NULL);
    const char *rest = statement;
    for (const Token *token = sql_tokens(pool, statement); token_exists(token); token++) {
        const gboolean is_elsewhere =
            token_is(token - 1, ".") && table.catalog && !token_names(token - 2, table.catalog);
        if (is_elsewhere || !token_names(token, table.schema) || !token_is(token + 1, ".") ||
            !token_names(token + 2, table.name))
            continue;
        g_string_append(g_string_append_len(moved, rest, token->start - rest), other);
        rest = token->end;
    }
    return pool_take(pool, g_string_free(g_string_append(moved, rest), FALSE));
}
