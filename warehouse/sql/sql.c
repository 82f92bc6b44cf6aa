/* Fragments, and filling in templates. */
#include "warehouse/sql/sql.h"

#include <string.h>

/* SQLite parses a chain of conditions as deep as it is long, and stops at a depth of 1,000. */
enum { LONGEST_CHAIN = 100 };

typedef struct {
    const Column *column;
    const char *expression;
    guint number;
} Item;

/* One of the three is set. A table is named as late as possible, since a trial may replace it by a copy. */
typedef struct {
    const char *text;
    const Table *table;
    GPtrArray *items;
} Fragment;

static void expand(const Sql *sql, Slice template, const Item *item, GString *out);

static Sql *scope_new(Pool *pool, Sql like)
{
    Sql *sql = POOL_NEW(pool, Sql, 1);
    *sql = like;
    sql->fragments = pool_hash_table(pool, g_str_hash, g_str_equal);
    return sql;
}

Sql *sql_new(Pool *pool, Warehouse *warehouse, GError **error)
{
    Sql *sql = scope_new(pool, (Sql){.pool = pool, .warehouse = warehouse, .error = error});
    sql->work_names = pool_hash_table(pool, g_str_hash, g_str_equal);
    return sql;
}

Sql *sql_scope(const Sql *outer)
{
    Sql *sql = scope_new(outer->pool, *outer);
    sql->outer = outer;
    return sql;
}

Sql *sql_round(const Sql *outer, Pool *pool, gboolean is_repeated)
{
    Sql *sql = scope_new(pool, *outer);
    g_hash_table_remove_all(sql->work_names);
    sql->pool = pool;
    sql->outer = outer;
    sql->is_repeated = is_repeated;
    return sql;
}

Sql *sql_about(const Sql *outer, const Table *table)
{
    static const char *const lists[] = {
        [ROLE_VALUE] = "values",      [ROLE_KEY] = "keys",         [ROLE_SURROGATE] = "surrogate",
        [ROLE_START] = "start",       [ROLE_END] = "end",          [ROLE_LATE] = "late",
        [ROLE_CURRENT] = "current",   [ROLE_DELETED] = "deleted",  [ROLE_DURABLE] = "durable",
        [ROLE_PREVIOUS] = "previous", [ROLE_THROUGH] = "throughs", [ROLE_RUN] = "run_id",
        [ROLE_FILE] = "file"};
    Sql *sql = sql_scope(outer);
    sql_set_table(sql, "table", table);
    sql_set_list(sql, "columns", table_columns_in_use(sql->pool, table));
    for (size_t role = 0; role < G_N_ELEMENTS(lists); role++)
        sql_set_list(sql, lists[role], table_columns(sql->pool, table, (Role)role));
    sql_set_instant(sql, "open_end", table->open_end);
    sql_set(sql, "open", table->open_end == NO_INSTANT ? "IS NULL" : "= {open_end}");
    return sql;
}

void sql_set_identity(Sql *sql, const GPtrArray *columns, gboolean may_be_null)
{
    sql_set_list(sql, "identity", columns);
    sql_set(sql, "match", may_be_null ? "{identity|{alike}| AND }" : "{identity|a.@ = b.@| AND }");
}

void sql_fail(const Sql *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (sql_ok(sql))
        *sql->error = g_error_new_valist(STARLOAD_ERROR, ERROR_FAILED, format, arguments);
    va_end(arguments);
}

static const Fragment *find_fragment(const Sql *sql, const char *name)
{
    const Fragment *fragment = NULL;
    for (; sql && !fragment; sql = sql->outer)
        fragment = g_hash_table_lookup(sql->fragments, name);
    return fragment;
}

static const char *item_fragment(const Sql *sql, const Item *item, const char *name)
{
    const Type type = item->column->type;
    if (strcmp(name, "n") == 0)
        return pool_printf(sql->pool, "%u", item->number);
    if (strcmp(name, "type") == 0)
        return warehouse_type_name(sql->warehouse, sql->pool, type);
    if (strcmp(name, "scale") == 0)
        return pool_printf(sql->pool, "%d", type.scale);
    if (strcmp(name, "null") == 0)
        return sql_literal(sql, type, NULL);
    if (strcmp(name, "zero") == 0)
        return sql_literal(sql, type, type_is_time(type) ? "1970-01-01" : "0");
    if (strcmp(name, "bytewise") == 0)
        return type.kind == TYPE_TEXT ? warehouse_word(sql->warehouse, "collation") : "";
    return NULL;
}

/* The first of the characters in `stops` that is outside any braces, or `end`. */
static const char *find_outside_braces(const char *at, const char *end, const char *stops)
{
    for (int depth = 0; at < end && (depth > 0 || !strchr(stops, *at)); at++)
        depth += (*at == '{') - (*at == '}');
    return at;
}

/* `rest` is what follows the list's name. */
static void expand_list(const Sql *sql, const GPtrArray *items, Slice rest, GString *out)
{
    const char *end = rest.text + rest.length;
    Slice pattern = slice_of("@"), separator = slice_of(", ");
    if (rest.length > 0) {
        const char *bar = find_outside_braces(rest.text + 1, end, "|");
        pattern = (Slice){rest.text + 1, (size_t)(bar - rest.text - 1)};
        if (bar < end)
            separator = (Slice){bar + 1, (size_t)(end - bar - 1)};
    }
    if (items->len == 0)
        g_string_append(out, slice_is(separator, " AND ") ? "1 = 1" : slice_is(separator, " OR ") ? "1 = 0" : "");
    const gboolean is_grouped =
        items->len > LONGEST_CHAIN && (slice_is(separator, " AND ") || slice_is(separator, " OR "));
    FOR_EACH (const Item, item, items) {
        if (item->number > 1)
            g_string_append_len(out, separator.text, (gssize)separator.length);
        if (is_grouped && item->number % LONGEST_CHAIN == 1)
            g_string_append_c(out, '(');
        expand(sql, pattern, item, out);
        if (is_grouped && (item->number % LONGEST_CHAIN == 0 || item->number == items->len))
            g_string_append_c(out, ')');
    }
}

static void expand_braces(const Sql *sql, Slice inside, const Item *item, GString *out)
{
    const size_t length = strcspn(inside.text, "|}");
    g_autofree char *name = g_strndup(inside.text, length);
    const char *text = item ? item_fragment(sql, item, name) : NULL;
    const Fragment *fragment = find_fragment(sql, name);
    const char *word = warehouse_word(sql->warehouse, name);
    const int type = word_index(TYPE_NAMES, name);
    if (text || (fragment && fragment->text))
        g_string_append(out, text ? text : fragment->text);
    else if (fragment && fragment->table)
        g_string_append(out, warehouse_table_name(sql->warehouse, sql->pool, fragment->table));
    else if (fragment)
        expand_list(sql, fragment->items, (Slice){inside.text + length, inside.length - length}, out);
    else if (word)
        expand(sql, slice_of(word), item, out);
    else if (type >= 0)
        g_string_append(out, warehouse_type_name(sql->warehouse, sql->pool, TYPE((TypeKind)type)));
    else
        sql_fail(sql, "a statement names {%s}, which is not set; this is a fault in starload", name);
}

static void expand(const Sql *sql, Slice template, const Item *item, GString *out)
{
    const char *end = template.text + template.length;
    for (const char *at = template.text; at < end; at++) {
        if (*at == '{') {
            const char *close = find_outside_braces(at + 1, end, "}");
            expand_braces(sql, (Slice){at + 1, (size_t)(close - at - 1)}, item, out);
            at = close;
        } else if (item && (*at == '@' || *at == '#')) {
            g_string_append(out, *at == '#' && item->expression ? item->expression : sql_name(sql, item->column->name));
        } else {
            g_string_append_c(out, *at);
        }
    }
}

const char *sql_text_for(const Sql *sql, const char *pattern, const Column *column, const char *expression)
{
    const Item item = {column, expression, 0};
    GString *out = g_string_new(NULL);
    expand(sql, slice_of(pattern), column ? &item : NULL, out);
    return pool_take(sql->pool, g_string_free(out, FALSE));
}

const char *sql_text(const Sql *sql, const char *template)
{
    return sql_text_for(sql, template, NULL, NULL);
}

const char *sql_name(const Sql *sql, const char *name)
{
    return warehouse_quote(sql->warehouse, sql->pool, name);
}

const char *sql_literal(const Sql *sql, Type type, const char *text)
{
    const gboolean is_strict = warehouse_dialect(sql->warehouse)->enforces_types;
    if (text && type.kind == TYPE_BOOLEAN)
        return warehouse_word(sql->warehouse, *text == '1' ? "true" : "false");
    const char *quoted = text ? text_quote(sql->pool, text, '\'') : "NULL";
    if (text ? type.kind == TYPE_TEXT || (!is_strict && type_is_time(type)) : !is_strict)
        return quoted;
    return pool_printf(sql->pool, "CAST(%s AS %s)", quoted, warehouse_type_name(sql->warehouse, sql->pool, type));
}

const char *sql_as_timestamp(const Sql *sql, const char *expression, Type type)
{
    return type.kind == TYPE_DATE ? sql_text_for(sql, "{midnight}", &(Column){.type = type}, expression) : expression;
}

const char *sql_precedes(const Sql *outer, const char *earlier, const char *later)
{
    Sql *sql = sql_scope(outer);
    sql_set(sql, "earlier", earlier);
    sql_set(sql, "later", later);
    return sql_text(sql, "{precedes}");
}

static Sql *pointer_scope(const Sql *outer, const char *lookup, const char *query)
{
    Sql *sql = sql_scope(outer);
    sql_set_verbatim(sql, "pointer", lookup);
    sql_set_verbatim(sql, "listed", query);
    sql_set_string(sql, "listed_as_text", query);
    return sql;
}

const char *sql_points_into(const Sql *sql, const char *lookup, const char *query)
{
    return sql_text(pointer_scope(sql, lookup, query), "{points_into}");
}

const char *sql_plainly_points_into(const Sql *sql, const char *lookup, const char *query)
{
    return sql_text(pointer_scope(sql, lookup, query), "{plainly_points_into}");
}

gboolean sql_has(const Sql *sql, const char *word)
{
    return *warehouse_word(sql->warehouse, word) != '\0';
}

static void put(Sql *sql, const char *name, Fragment fragment)
{
    Fragment *kept = POOL_NEW(sql->pool, Fragment, 1);
    *kept = fragment;
    if (sql->warehouse && (warehouse_word(sql->warehouse, name) || word_index(TYPE_NAMES, name) >= 0))
        sql_fail(sql, "the fragment {%s} hides a word of the dialect; this is a fault in starload", name);
    g_hash_table_insert(sql->fragments, (gpointer)name, kept);
}

void sql_set_verbatim(Sql *sql, const char *name, const char *text)
{
    put(sql, name, (Fragment){.text = text ? text : ""});
}

void sql_set(Sql *sql, const char *name, const char *template)
{
    sql_set_verbatim(sql, name, sql_text(sql, template));
}

void sql_set_table(Sql *sql, const char *name, const Table *table)
{
    put(sql, name, (Fragment){.table = table});
}

void sql_set_string(Sql *sql, const char *name, const char *text)
{
    sql_set_verbatim(sql, name, sql_literal(sql, TYPE(TYPE_TEXT), text));
}

void sql_set_integer(Sql *sql, const char *name, gint64 integer)
{
    sql_set_verbatim(sql, name, pool_printf(sql->pool, "%" G_GINT64_FORMAT, integer));
}

void sql_set_instant(Sql *sql, const char *name, Instant instant)
{
    const char *text = instant == NO_INSTANT ? NULL : instant_text(sql->pool, instant);
    sql_set_verbatim(sql, name, sql_literal(sql, TYPE(TYPE_TIMESTAMP), text));
}

void sql_set_list(Sql *sql, const char *name, const GPtrArray *columns)
{
    put(sql, name, (Fragment){.items = pool_array(sql->pool)});
    for (guint i = 0; columns && i < columns->len; i++)
        sql_add_verbatim(sql, name, columns->pdata[i], NULL);
}

void sql_add_verbatim(Sql *sql, const char *list, const Column *column, const char *expression)
{
    const Fragment *fragment = g_hash_table_lookup(sql->fragments, list);
    Item *item = POOL_NEW(sql->pool, Item, 1);
    *item = (Item){column, expression, fragment->items->len + 1};
    g_ptr_array_add(fragment->items, item);
}

void sql_add(Sql *sql, const char *list, const Column *column, const char *pattern)
{
    sql_add_verbatim(sql, list, column, sql_text_for(sql, pattern, column, NULL));
}
