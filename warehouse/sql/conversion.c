/* Gives a table with rows another shape. A new type is a cast, and where that might spell a value otherwise than
 * starload does, a table of the column's distinct values has their spellings. */
#include "warehouse/sql/writing.h"

typedef struct {
    Sql *sql; /* about `after` */
    const Table *before, *after;
    const Origin *origins;
    /* These have one for each column of `after`, or NULL. */
    const char **spellings;  /* a relation of starload_old and starload_new */
    const char **dependents; /* what may be in the way of its new type */
} Conversion;

static gboolean changes_values(const Column *was, const Column *now)
{
    return was && (!type_equal(was->type, now->type) || column_converts(was, now));
}

/* Its spelling as text. Fails if the value does not fit. */
static Slice convert_value(const Sql *sql, const Column *now, Slice text, GString *room)
{
    const Spelling spelling = {.type = now->type, .decimal_digits = warehouse_dialect(sql->warehouse)->decimal_digits};
    ValueSpace space;
    Value value;
    Slice converted = text;
    const ReadResult result = value_read(&spelling, text, &space, &value);
    if (result >= READ_MALFORMED)
        sql_fail(sql, "%s", value_explain(sql->pool, &spelling, text, result));
    else if (now->form >= TEXT_UUID &&
             (!text_form_apply(now->form, &converted, room) || (!converted.text && now->role == ROLE_KEY)))
        sql_fail(sql, "%s", text_form_explain(sql->pool, now->form, text));
    return converted;
}

/* Checks each of the column's values, and lists those that become text. */
static const char *find_spellings(const Conversion *conversion, const Column *was, const Column *now)
{
    const gboolean is_text = now->type.kind == TYPE_TEXT;
    const gboolean casts_plainly = was->type.kind == TYPE_DATE || (was->type.kind == TYPE_INTEGER && is_text);
    if ((casts_plainly && now->form < TEXT_UUID) || !sql_ok(conversion->sql))
        return NULL;
    Sql *sql = sql_about(conversion->sql, conversion->before);
    Spool *spool = spool_new(sql->pool, 2);
    GString *room = pool_string(sql->pool);
    sql_set_verbatim(sql, "column", sql_name(sql, was->name));
    g_autoptr(Reader) reader = sql_query(sql, "SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL");
    while (sql_next(sql, reader)) {
        ValueSpace space;
        Value row[] = {NULL_VALUE, value_of_slice(convert_value(sql, now, reader->fields[0], room))};
        value_read(&(Spelling){.type = was->type}, reader->fields[0], &space, &row[0]);
        if (is_text && sql_ok(sql) && (was->type.kind != TYPE_TEXT || value_compare(&row[0], &row[1]) != 0))
            spool_add(spool, row, sql->error);
    }
    g_clear_pointer(&reader, reader_free);
    if (spool_count(spool) == 0)
        return NULL;
    GPtrArray *columns = pool_array(sql->pool);
    array_add(columns, column_new(sql->pool, "starload_old", was->type, ROLE_VALUE));
    array_add(columns, column_new(sql->pool, "starload_new", now->type, ROLE_VALUE));
    sql_make_from_spool(sql, "spellings", columns, spool);
    return sql_text(sql, "{spellings}");
}

static const char *expression_of(const Conversion *conversion, guint index, GPtrArray *joins)
{
    const Column *now = conversion->after->columns->pdata[index], *was = conversion->origins[index].was;
    Sql *sql = sql_scope(conversion->sql);
    if (!was)
        return conversion->origins[index].fill ? conversion->origins[index].fill : sql_literal(sql, now->type, NULL);
    const char *old = sql_text_for(sql, "a.@", was, NULL);
    if (!changes_values(was, now))
        return old;
    const char *cast = now->type.kind == TYPE_TIMESTAMP ? sql_as_timestamp(sql, old, was->type)
                                                        : sql_text_for(sql, "CAST(# AS {type})", now, old);
    if (!conversion->spellings[index])
        return cast;
    sql_set_verbatim(sql, "spellings", conversion->spellings[index]);
    sql_set_verbatim(sql, "m", pool_printf(sql->pool, "m%u", index));
    array_add(joins, sql_text_for(sql, "\nLEFT JOIN {spellings} {m} ON {m}.starload_old = #", now, old));
    return sql_text_for(sql, "CASE WHEN {m}.starload_old IS NULL THEN # ELSE {m}.starload_new END", now, cast);
}

/* Sets the list {converted}, over {converting}. */
static void list_converted(const Conversion *conversion)
{
    Sql *sql = conversion->sql;
    GPtrArray *joins = pool_array(sql->pool);
    sql_set_list(sql, "converted", NULL);
    for (guint i = 0; i < conversion->after->columns->len; i++)
        sql_add_verbatim(sql, "converted", conversion->after->columns->pdata[i], expression_of(conversion, i, joins));
    sql_set_table(sql, "before", conversion->before);
    sql_set_verbatim(sql, "joins", text_join(sql->pool, joins, ""));
    sql_set(sql, "converting", "{before} a{joins}");
}

static void check_key_stays_apart(const Conversion *conversion, const Column *key)
{
    Sql *sql = sql_scope(conversion->sql);
    sql_set_verbatim(sql, "key", sql_name(sql, key->name));
    const GPtrArray *twins =
        sql_rows(sql, "SELECT min(starload_old), max(starload_old)\n"
                      "FROM (SELECT {converted|# AS @}, a.{key} AS starload_old FROM {converting}) c\n"
                      "GROUP BY {keys} HAVING min(starload_old) <> max(starload_old) LIMIT 1");
    FOR_EACH (SqlRow, row, twins)
        sql_fail(sql, "%s and %s would become one key; keep its type, or start afresh with `starload drop`",
                 text_cite(sql->pool, slice_of(row[0])), text_cite(sql->pool, slice_of(row[1])));
}

/* Names what users have built on the column, or gives "". A view is sure to be in the way of another type, which a
 * trial would not notice, as it works on a copy. */
static const char *check_dependents(const Conversion *conversion, const Column *column)
{
    Sql *sql = sql_scope(conversion->sql);
    GPtrArray *views = pool_array(sql->pool), *others = pool_array(sql->pool);
    sql_set_string(sql, "relation", warehouse_lasting_name(sql->warehouse, sql->pool, conversion->before->name));
    sql_set_string(sql, "column_name", pool_take(sql->pool, g_ascii_strdown(column->name, -1)));
    const GPtrArray *rows = sql_has(sql, "dependents") ? sql_rows(sql, "{dependents}") : pool_array(sql->pool);
    FOR_EACH (SqlRow, row, rows)
        if (name_index(conversion->before->lifted, row[1]) < 0)
            array_add(row[1] ? views : others, row[0]);
    if (views->len > 0)
        sql_fail(sql, "it is read by %s; drop what is in the way, run, and create it again",
                 text_join(sql->pool, views, " and "));
    return text_join(sql->pool, others, " or ");
}

static void prepare_column(const Conversion *conversion, guint index)
{
    const Column *now = conversion->after->columns->pdata[index], *was = conversion->origins[index].was;
    const Sql *sql = conversion->sql;
    if (!changes_values(was, now) || !sql_ok(sql))
        return;
    if (!type_equal(was->type, now->type))
        conversion->dependents[index] = check_dependents(conversion, was);
    conversion->spellings[index] = find_spellings(conversion, was, now);
    if (conversion->spellings[index] && now->role == ROLE_KEY && was->type.kind == TYPE_TEXT &&
        conversion->after->kind != TABLE_STATE) {
        list_converted(conversion);
        check_key_stays_apart(conversion, now);
    }
    g_prefix_error(sql->error, "%s cannot become %s: ", name_is_reserved(now->name) ? "a logged key" : now->name,
                   column_type_name(sql->pool, now));
}

static void alter_type(const Conversion *conversion, guint index)
{
    const Column *now = conversion->after->columns->pdata[index];
    Sql *sql = sql_scope(conversion->sql);
    sql_set_verbatim(sql, "statement", sql_text_for(sql, "{convert}", now, NULL));
    sql_run(sql, "{statement}");
    if (*conversion->dependents[index])
        g_prefix_error(sql->error, "%s may be in the way of the new type of %s; drop it, run, and add it again: ",
                       conversion->dependents[index], now->name);
}

static void alter_column(const Conversion *conversion, guint index)
{
    const Column *now = conversion->after->columns->pdata[index];
    const Origin origin = conversion->origins[index];
    Sql *sql = sql_scope(conversion->sql);
    sql_set_verbatim(sql, "column", sql_name(sql, now->name));
    sql_set_verbatim(sql, "fill", origin.fill);
    sql_set_verbatim(sql, "spellings", conversion->spellings[index]);
    if (!origin.was)
        sql_add_column(sql, conversion->after, now);
    else if (!type_equal(origin.was->type, now->type) && sql_ok(sql))
        alter_type(conversion, index);
    if (!origin.was && now->description)
        sql_comment(sql, conversion->after, now);
    if (origin.fill)
        sql_run(sql, "UPDATE {table} AS a SET {column} = {fill}");
    if (conversion->spellings[index])
        sql_run(sql, "UPDATE {table} AS a SET {column} = m.starload_new FROM {spellings} m\n"
                     "WHERE CAST(m.starload_old AS {text}) = a.{column} AND m.starload_new {differs} a.{column}");
}

/* So the table keeps its grants and indexes, and the foreign keys that point at it. */
static void alter_in_place(const Conversion *conversion)
{
    const Sql *sql = conversion->sql;
    const char *const key = "{keys}{start|, @|}";
    const gboolean has_new_key = !g_str_equal(sql_text(sql_about(sql, conversion->before), key), sql_text(sql, key));
    if (has_new_key)
        sql_drop_key(sql, conversion->before);
    for (guint i = 0; i < conversion->after->columns->len; i++)
        alter_column(conversion, i);
    if (has_new_key)
        sql_add_key(sql, conversion->after);
}

static void check_no_column_is_lost(const Sql *sql, const Table *table)
{
    const GPtrArray *stored = sql_headings(sql, sql_text(sql_about(sql, table), "SELECT * FROM {table}"));
    FOR_EACH (const Heading, heading, stored)
        if (stored->len > table->columns->len && !table_find(table, heading->name))
            sql_fail(sql,
                     "%s has to be made anew, and would lose its column %s, which starload did not add; move that to "
                     "a table of your own",
                     table->name, heading->name);
}

static void make_anew(const Conversion *conversion, gboolean is_rehearsal)
{
    Sql *sql = conversion->sql;
    const Table *before = conversion->before;
    if (before->kind != TABLE_STATE && !is_rehearsal)
        check_no_column_is_lost(sql, before);
    list_converted(conversion);
    sql_make(sql, "saved", "SELECT {converted|# AS @}\nFROM {converting}");
    sql_remake(sql, before, conversion->after, sql_text(sql, "SELECT {converted} FROM {saved}"));
}

void sql_make_anew(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    check_no_column_is_lost(sql, table);
    sql_set_list(sql, "all", table->columns);
    sql_make(sql, "saved", "SELECT {all} FROM {table}");
    sql_remake(sql, table, table, sql_text(sql, "SELECT {all} FROM {saved}"));
    sql_analyze(sql, table);
}

void sql_convert(const Sql *outer, const Table *before, const Table *after, const Origin *origins)
{
    const Conversion conversion = {sql_about(outer, after),
                                   before,
                                   after,
                                   origins,
                                   POOL_NEW(outer->pool, const char *, after->columns->len),
                                   POOL_NEW(outer->pool, const char *, after->columns->len)};
    const gboolean can_alter = sql_has(outer, "convert") && after->kind != TABLE_STATE;
    gboolean differs = FALSE;
    for (guint i = 0; i < after->columns->len; i++) {
        prepare_column(&conversion, i);
        differs |= !origins[i].was || changes_values(origins[i].was, after->columns->pdata[i]);
    }
    if (differs && can_alter && warehouse_access(outer->warehouse) != ACCESS_TRIAL)
        alter_in_place(&conversion);
    else if (differs)
        make_anew(&conversion, can_alter);
    if (differs && after->kind != TABLE_STATE)
        sql_analyze(outer, after);
}
