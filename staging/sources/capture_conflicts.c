/* Which stored rows of a SQLite table a new row can displace. */
#include "core/sql_reads.h"
#include "core/sql_tokens.h"
#include "staging/sources/capture.h"

enum { AT_COLUMN, AT_COLLATION };

typedef struct {
    GPtrArray *terms;
    const char *condition; /* of a partial index, or NULL */
} IndexText;

GPtrArray *sqlite_row_identity(const Capture *capture)
{
    const GPtrArray *rows = capture_rows(capture,
                                         "SELECT x.name FROM pragma_index_list(%s) i, pragma_index_xinfo(i.name) x\n"
                                         "WHERE i.origin = 'pk' AND x.key\n"
                                         "  AND NOT EXISTS (SELECT 1 FROM pragma_index_xinfo(i.name) WHERE cid = -1)",
                                         capture_literal(capture, capture->name));
    GPtrArray *names = sql_first_values(capture->pool, rows);
    if (names->len == 0)
        array_add(names, "_rowid_");
    return names;
}

static const char *text_between(Pool *pool, const Token *first, const Token *last)
{
    return pool_printf(pool, "%.*s", (int)(last->end - first->start), first->start);
}

/* SQLite tells an index's expressions and condition only as its CREATE INDEX. */
static IndexText read_index(Pool *pool, const char *statement)
{
    IndexText index = {pool_array(pool), NULL};
    const Token *token = sql_tokens(pool, statement), *first = NULL;
    for (int depth = 0; token_exists(token) && !(first && depth == 0); token++) {
        if (first && depth == 1 && token_is(token, ", )"))
            array_add(index.terms, text_between(pool, first, token - 1 - token_is(token - 1, "ASC DESC")));
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 1 && token_is(token, "( ,"))
            first = token + 1;
    }
    for (const Token *last = token; token_is(token, "WHERE") && token_exists(last + 1); last++)
        index.condition = text_between(pool, token + 1, last + 1);
    return index;
}

static const char *expression_of_new(const Capture *capture, const char *term)
{
    GPtrArray *columns = pool_array(capture->pool);
    const GPtrArray *names = sql_names(capture->pool, term);
    FOR_EACH (const char, column, capture->columns)
        if (name_index(names, column) >= 0)
            array_add(columns, column);
    return pool_printf(capture->pool, "(SELECT %s FROM (SELECT %s))", term,
                       columns->len ? capture_list(capture, columns, "NEW.@ AS @", ", ") : "1");
}

static const char *conflict_of(const Capture *capture, const char *name, const char *statement)
{
    Pool *pool = capture->pool;
    const IndexText index = read_index(pool, statement ? statement : "");
    const GPtrArray *parts =
        capture_rows(capture, "SELECT name, coll FROM pragma_index_xinfo(%s) WHERE key ORDER BY seqno",
                     capture_literal(capture, name));
    GPtrArray *tests = pool_array(pool);
    for (guint i = 0; i < parts->len; i++) {
        SqlRow *part = parts->pdata[i];
        const char *term = part[AT_COLUMN]        ? text_quote(pool, part[AT_COLUMN], '"')
                           : i < index.terms->len ? index.terms->pdata[i]
                                                  : "1";
        array_add(tests,
                  pool_printf(pool, "(%s) = %s COLLATE %s", term,
                              part[AT_COLUMN] ? pool_printf(pool, "NEW.%s", term) : expression_of_new(capture, term),
                              text_quote(pool, part[AT_COLLATION], '"')));
    }
    if (index.condition)
        array_add(tests, pool_printf(pool, "(%s)", index.condition));
    return text_join(pool, tests, " AND ");
}

GPtrArray *sqlite_conflicts(const Capture *capture)
{
    GPtrArray *conflicts = pool_array(capture->pool);
    const GPtrArray *indexes =
        capture_rows(capture,
                     "SELECT i.name, m.sql FROM pragma_index_list(%s) i\n"
                     "LEFT JOIN sqlite_master m ON m.type = 'index' AND m.name = i.name WHERE i.\"unique\"",
                     capture_literal(capture, capture->name));
    array_add(conflicts, capture_list(capture, sqlite_row_identity(capture), "@ = NEW.@", " AND "));
    FOR_EACH (SqlRow, row, indexes)
        array_add(conflicts, conflict_of(capture, row[0], row[1]));
    return conflicts;
}
