/* Creating, altering and dropping tables. */
#include "warehouse/sql/writing.h"

#include <string.h>

gboolean table_is_scratch(const Table *table)
{
    return table->kind == TABLE_LANDING || table->kind == TABLE_WORK || table->kind == TABLE_STAGE;
}

const char *table_creation(const Table *table)
{
    return table->kind == TABLE_WORK ? "{create_work}" : table_is_scratch(table) ? "{create_scratch}" : "CREATE TABLE";
}

static gboolean has_primary_grain(const Table *table)
{
    return !table_is_dimension(table) && table->kind != TABLE_AGGREGATE;
}

gboolean sql_name_fits(const Sql *sql, const char *name)
{
    return strlen(name) <= warehouse_dialect(sql->warehouse)->longest_name;
}

gboolean sql_name_is_system(const Sql *sql, const char *name)
{
    const char *const *names = warehouse_dialect(sql->warehouse)->system_names;
    return names && word_index(names, name) >= 0;
}

static void check_name(const Sql *sql, const char *name)
{
    const Dialect *dialect = warehouse_dialect(sql->warehouse);
    if (!sql_name_fits(sql, name))
        sql_fail(sql, "the name %s is longer than the %zu bytes that %s keeps; choose a shorter one",
                 text_cite(sql->pool, slice_of(name)), dialect->longest_name, dialect->name);
}

static void check_column_name(const Sql *sql, const char *name)
{
    check_name(sql, name);
    if (sql_name_is_system(sql, name))
        sql_fail(sql,
                 "%s keeps the name %s for a column of its own; give it another with <column name=\"...\" "
                 "from=\"%s\"/>, or leave it out with <columns except=\"%s\"/>",
                 warehouse_dialect(sql->warehouse)->name, name, name, name);
}

/* NULL if the statement is to be left out. */
static Sql *admit(const Sql *sql, const Table *table, Write write)
{
    return sql_admit(sql, table, write) ? sql_about(sql, table) : NULL;
}

/* Lists {constraints} by name. The unknown member has NULL in its business key, and so has a group, so those are only
 * unique. */
static gboolean list_constraints(Sql *sql, const Table *table)
{
    static const Column surrogate = {.name = "surrogate"}, key = {.name = "key"};
    sql_set_list(sql, "constraints", NULL);
    if (!warehouse_dialect(sql->warehouse)->enforces_keys || table_is_scratch(table) || !table_role(table, ROLE_KEY))
        return FALSE;
    sql_set_integer(sql, "id", table->id);
    sql_set(sql, "named", table->kind == TABLE_STATE ? "" : "CONSTRAINT starload_{id}_key ");
    if (table_is_dimension(table))
        sql_add(sql, "constraints", &surrogate, "CONSTRAINT starload_{id}_surrogate PRIMARY KEY ({surrogate})");
    sql_set(sql, "key",
            has_primary_grain(table) ? "{named}PRIMARY KEY ({keys})" : "{named}UNIQUE ({keys}{start|, @|})");
    sql_add(sql, "constraints", &key, "{key}");
    return TRUE;
}

void sql_suspend_keys(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    if (sql_has(sql, "drop_keys") && list_constraints(sql, table))
        sql_run(sql, "{drop_keys}");
}

void sql_resume_keys(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    if (sql_has(sql, "drop_keys") && list_constraints(sql, table))
        sql_run(sql, "ALTER TABLE {table} {constraints|ADD #}");
}

void sql_drop_key(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    if (list_constraints(sql, table))
        sql_run(sql, "ALTER TABLE {table} DROP CONSTRAINT IF EXISTS starload_{id}_key");
}

void sql_add_key(const Sql *outer, const Table *table)
{
    Sql *sql = sql_about(outer, table);
    if (list_constraints(sql, table))
        sql_run(sql, "ALTER TABLE {table} ADD {key}");
}

/* Where a foreign key cannot be added later. */
static const char *reference_of(const Sql *sql, const Table *table, const Column *column)
{
    return column->references && table->id > 0 && sql_has(sql, "has_foreign_key") && !sql_has(sql, "add_foreign_key")
               ? pool_printf(sql->pool, " REFERENCES %s (%s)", sql_name(sql, column->dimension),
                             sql_name(sql, column->references))
               : "";
}

static gboolean can_refill(const Sql *sql, const Table *table, const char *template)
{
    Warehouse *warehouse = sql->warehouse;
    return sql->is_repeated && !table->needs_its_name && warehouse->backend->has_shape && sql_ok(sql) &&
           warehouse_flush(warehouse, sql->error) &&
           warehouse->backend->has_shape(warehouse, sql_text(sql, "{table}"), sql_text(sql, template), sql->error);
}

Vacancy sql_make_way(const Sql *sql, const Table *table, const char *template)
{
    const gboolean may_exist = table->kind != TABLE_WORK || warehouse_has_work(sql->warehouse, table);
    if (!sql_admit(sql, table, WRITE_CREATE))
        return VACANCY_REFUSED;
    if (!table_is_scratch(table) || !may_exist)
        return VACANCY_FREE;
    const gboolean refills = can_refill(sql, table, template);
    sql_run(sql, refills ? "TRUNCATE {table}" : "{drop_scratch}");
    return refills ? VACANCY_EMPTIED : VACANCY_FREE;
}

void sql_create(const Sql *outer, const Table *table)
{
    check_name(outer, table->name);
    FOR_EACH (const Column, column, table->columns)
        check_column_name(outer, column->name);
    Sql *sql = sql_about(outer, table);
    sql_set_list(sql, "columns", NULL);
    FOR_EACH (const Column, column, table->columns)
        sql_add_verbatim(sql, "columns", column, reference_of(sql, table, column));
    if (sql_make_way(sql, table, "SELECT {columns|{null} AS @}") != VACANCY_FREE)
        return;
    sql_set(sql, "create", table_creation(table));
    sql_set(sql, "storage", list_constraints(sql, table) && has_primary_grain(table) ? "{clustered}" : "");
    sql_run(sql, "{create} {table} (\n  {columns|@ {type}#|,\n  }{constraints|,\n  #|}){storage}");
    if (table->description)
        sql_comment(sql, table, NULL);
    FOR_EACH (const Column, column, table->columns)
        if (column->description)
            sql_comment(sql, table, column);
}

void sql_drop(const Sql *outer, const Table *table)
{
    const Sql *sql = admit(outer, table, WRITE_DROP);
    if (sql)
        sql_run(sql, "DROP TABLE IF EXISTS {table}");
}

static void alter(const Sql *outer, const Table *table, const Column *column, const char *pattern)
{
    Sql *sql = admit(outer, table, WRITE_COLUMNS);
    if (!sql)
        return;
    sql_set_verbatim(sql, "statement", sql_text_for(sql, pattern, column, NULL));
    sql_run(sql, "{statement}");
}

void sql_add_column(const Sql *sql, const Table *table, const Column *column)
{
    check_column_name(sql, column->name);
    alter(sql, table, column, "{add_column}");
}

void sql_widen_column(const Sql *sql, const Table *table, const Column *column)
{
    alter(sql, table, column, "{widen}");
}

void sql_rename(const Sql *outer, const Renaming *renaming)
{
    Sql *sql = sql_about(outer, renaming->table);
    (renaming->column ? check_column_name : check_name)(sql, renaming->name);
    if (!sql_ok(sql) || !warehouse_admit_renaming(sql->warehouse, renaming, sql->error))
        return;
    sql_set_verbatim(sql, "name", sql_name(sql, renaming->name));
    sql_set_verbatim(sql, "column", renaming->column ? sql_name(sql, renaming->column) : NULL);
    sql_run(sql, renaming->column ? "ALTER TABLE {table} RENAME COLUMN {column} TO {name}"
                                  : "ALTER TABLE {table} RENAME TO {name}");
}

/* A user's trigger comes back after the rows, which are not new. */
void sql_remake(const Sql *outer, const Table *before, const Table *after, const char *query)
{
    Sql *sql = sql_about(outer, after);
    sql_set_verbatim(sql, "query", query);
    sql_set_string(sql, "table_name", before->name);
    sql_set_list(sql, "kept", NULL);
    FOR_EACH (const Column, column, after->columns)
        sql_add_verbatim(sql, "kept", column, sql_literal(sql, TYPE(TYPE_TEXT), column->name));
    const GPtrArray *attachments = sql_has(sql, "attachments") ? sql_rows(sql, "{attachments}") : pool_array(sql->pool);
    sql_drop(sql, before);
    sql_create(sql, after);
    if (query)
        sql_write(sql, after, "INSERT INTO {table} ({kept})\n{query}");
    FOR_EACH (SqlRow, row, attachments) {
        sql_set_verbatim(sql, "statement", row[0]);
        sql_run(sql, "{statement}");
    }
}

/* A trial works on a table that stands in, which is as well made anew. */
void sql_reshape(const Sql *sql, const Table *before, const Table *after)
{
    if (!sql_has(sql, "retype") || warehouse_access(sql->warehouse) == ACCESS_TRIAL) {
        sql_remake(sql, before, after, NULL);
        return;
    }
    if (before->kind == TABLE_AGGREGATE)
        sql_suspend_keys(sql, before);
    FOR_EACH (const Column, was, before->columns)
        if (!table_find(after, was->name))
            alter(sql, before, was, "ALTER TABLE {table} DROP COLUMN @");
    FOR_EACH (const Column, now, after->columns) {
        const Column *was = table_find(before, now->name);
        if (!was)
            sql_add_column(sql, after, now);
        else if (!type_equal(was->type, now->type))
            alter(sql, after, now, "{retype}");
        if (g_strcmp0(was ? was->description : NULL, now->description) != 0)
            sql_comment(sql, after, now);
    }
    if (after->kind == TABLE_AGGREGATE)
        sql_resume_keys(sql, after);
}

void sql_conform(const Sql *sql, const Table *table)
{
    const GPtrArray *stored = sql_headings(sql, sql_text(sql_about(sql, table), "SELECT * FROM {table}"));
    FOR_EACH (const Column, column, table->columns) {
        const int index = heading_index(stored, column->name);
        if (index < 0)
            sql_add_column(sql, table, column);
        else if (column->type.kind == TYPE_DECIMAL &&
                 !type_equal(((const Heading *)stored->pdata[index])->type, column->type))
            sql_widen_column(sql, table, column);
    }
}

void sql_comment(const Sql *outer, const Table *table, const Column *column)
{
    if (!warehouse_dialect(outer->warehouse)->keeps_comments || warehouse_access(outer->warehouse) == ACCESS_TRIAL)
        return;
    Sql *sql = sql_scope(outer);
    const char *comment = column ? column->description : table->description;
    sql_set_verbatim(sql, "comment", comment ? sql_literal(sql, TYPE(TYPE_TEXT), comment) : "NULL");
    sql_set(sql, "kind", table->kind == TABLE_VIEW ? "VIEW" : "TABLE");
    alter(sql, table, column,
          column ? "COMMENT ON COLUMN {table}.@ IS {comment}" : "COMMENT ON {kind} {table} IS {comment}");
}

void sql_analyze(const Sql *outer, const Table *table)
{
    /* Of a lasting table only what the rules join on; the warehouse sees to the rest in its own time. */
    Sql *sql = sql_about(outer, table);
    sql_set(sql, "analyzed", table_role(table, ROLE_KEY) ? " ({keys}{surrogate|, @|}{end|, @|}{late|, @|})" : "");
    sql_run(sql, "{analyze}");
}
