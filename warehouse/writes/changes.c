/* Change sets, in the order that keeps constraints true, and the keyed merge that is built on them. */
#include "warehouse/writes/write.h"

struct ChangeSet {
    Sql *sql;
    const Catalog *catalog;
    Table *table;
    Counts counts;
    gint64 restarts, relapses; /* versions whose start changes, and those among them that become late rows */
    gboolean has_images, is_merged, is_restoring;
    gboolean keeps_values; /* the updates change only the table's own columns, which is quicker */
};

static void count_actions(ChangeSet *changes)
{
    Counts *counts = &changes->counts;
    const GPtrArray *rows =
        sql_rows(changes->sql, "SELECT starload_action, count(*), count(CASE WHEN {restarts} THEN 1 END),\n"
                               "  count(CASE WHEN {restarts}{late| AND @|} THEN 1 END)\n"
                               "FROM {changes} GROUP BY starload_action");
    FOR_EACH (SqlRow, row, rows) {
        *(*row[0] == 'I'   ? &counts->inserted
          : *row[0] == 'U' ? &counts->updated
          : *row[0] == 'E' ? &counts->expired
                           : &counts->deleted) = text_integer(row[1]);
        changes->restarts += text_integer(row[2]);
        changes->relapses += text_integer(row[3]);
    }
}

static void list_assigned(Sql *sql, const ChangeSet *changes, const Column *left_out)
{
    sql_set_list(sql, "assigned", NULL);
    FOR_EACH (const Column, column, changes->table->columns)
        if (!column->retired && column->role != ROLE_KEY && column->role != ROLE_SURROGATE && column != left_out &&
            !(column->role == ROLE_VALUE && changes->keeps_values))
            sql_add(sql, "assigned", column, column->role == ROLE_RUN ? "{run}" : "b.@");
}

static void update_rows(const ChangeSet *changes, const char *action)
{
    Sql *sql = sql_scope(changes->sql);
    list_assigned(sql, changes, table_role(changes->table, ROLE_START));
    sql_set_string(sql, "action", action);
    sql_write(
        sql, changes->table,
        "UPDATE {table} AS a SET {assigned|@ = #}\nFROM {changes} b WHERE b.starload_action = {action} AND {match}");
}

/* A version's start is indexed, and assigning it rewrites the index even where it stays the same. */
static void move_starts(const ChangeSet *changes, const char *which)
{
    Sql *sql = sql_scope(changes->sql);
    sql_set(sql, "which", which);
    sql_write(sql, changes->table,
              "UPDATE {table} AS a SET {start} = b.{start}\nFROM {changes} b WHERE {restarts} AND {which} AND {match}");
}

/* An end just short of the open one comes after the version's start, and is no other version's. */
static void end_leaving_versions(const ChangeSet *changes)
{
    Sql *sql = sql_scope(changes->sql);
    const Instant open_end = changes->table->open_end;
    sql_set_instant(sql, "almost_open", open_end == NO_INSTANT ? LAST_INSTANT : open_end - 1);
    sql_write(sql, changes->table,
              "UPDATE {table} AS a SET {end} = {almost_open}{current|, @ = {false}|}\n"
              "FROM {changes} b WHERE b.starload_action = 'D' AND {match} AND a.{end} {open}");
}

/* A NULL keeps a row out of the way in the index of the business key, until it has moved or gone. */
static void make_room(const ChangeSet *changes)
{
    Sql *sql = sql_scope(changes->sql);
    sql_set(sql, "parked", changes->table->kind == TABLE_TYPE2 ? "{start} = NULL" : "{keys|@ = NULL}");
    sql_write(sql, changes->table,
              "UPDATE {table} AS a SET {parked}\n"
              "FROM {changes} b WHERE (b.starload_action = 'D' OR {restarts}) AND {match}");
}

static void insert_rows(const ChangeSet *changes, const char *actions)
{
    Sql *sql = sql_scope(changes->sql);
    sql_set(sql, "actions", actions);
    sql_write(sql, changes->table,
              "INSERT INTO {table} ({written}{run_id|, @|})\n"
              "SELECT {written}{run_id|, {run}|} FROM {changes} WHERE starload_action IN ({actions})");
}

/* Rows go back the way they came, so that they may trade the values of a user's unique index. */
static void write_anew(const ChangeSet *changes)
{
    sql_write(changes->sql, changes->table,
              "DELETE FROM {table} WHERE ({keys}) IN (SELECT {keys|c.@} FROM {changes} c)");
    insert_rows(changes, "'I', 'U'");
}

static void write_in_order(const ChangeSet *changes)
{
    const Sql *sql = changes->sql;
    const Table *table = changes->table;
    const Counts counts = changes->counts;
    if (counts.deleted > 0 && table->kind == TABLE_TYPE2)
        end_leaving_versions(changes);
    else if (counts.deleted > 0 && !table_is_dimension(table))
        sql_write(sql, table, table->kind == TABLE_AGGREGATE ? "{delete_group}" : "{delete}");
    if (changes->is_restoring && table_is_dimension(table) &&
        (changes->restarts > 0 || (counts.inserted > 0 && counts.deleted > 0)))
        make_room(changes);
    if (counts.expired > 0)
        update_rows(changes, "E");
    if (counts.updated > 0)
        update_rows(changes, "U");
    if (changes->restarts > changes->relapses)
        move_starts(changes, "NOT b.{late}");
    if (counts.inserted > 0)
        insert_rows(changes, "'I'");
}

static void keep_images(const ChangeSet *changes, ImageSign sign)
{
    if (changes->has_images)
        images_keep(changes->sql, changes->catalog, changes->table, sign,
                    sql_text(changes->sql, "{changes} b {join} {table} a ON {match}"));
}

static void keep_past(const ChangeSet *changes)
{
    const Sql *sql = changes->sql;
    const Counts counts = changes->counts;
    if (counts.updated + counts.expired + counts.deleted > 0)
        past_keep(sql, changes->catalog, changes->table,
                  sql_text(sql, "{changes} b {join} {table} a ON {match} AND b.starload_action <> 'I'"));
    if (counts.inserted > 0)
        past_before_insert(sql, changes->catalog, changes->table, written_columns(sql->pool, changes->table),
                           sql_text(sql, "SELECT {written} FROM {changes} WHERE starload_action = 'I'"));
}

static ChangeSet *begin(const Sql *outer, const Catalog *catalog, Table *table, const char *rows, gboolean is_restoring)
{
    Sql *sql = write_scope(outer, catalog, table, written_columns(outer->pool, table));
    ChangeSet *changes = POOL_NEW(sql->pool, ChangeSet, 1);
    *changes = (ChangeSet){.sql = sql, .catalog = catalog, .table = table, .is_restoring = is_restoring};
    sql_set_verbatim(sql, "changes", rows);
    sql_set(sql, "restarts", table->kind == TABLE_TYPE2 ? "starload_restarts AND starload_action <> 'D'" : "1 = 0");
    count_actions(changes);
    const Counts counts = changes->counts;
    const gint64 updates = counts.updated + counts.expired;
    if (counts.inserted + updates + counts.deleted == 0)
        return changes;
    changes->keeps_values = is_restoring && table->kind == TABLE_TYPE2 &&
                            !sql_value(sql, "SELECT 1 FROM {changes} WHERE starload_revalues LIMIT 1");
    keep_past(changes);
    changes->has_images = write_revise(sql, catalog, table);
    if (updates + counts.deleted > 0)
        keep_images(changes, IMAGE_BEFORE);
    /* A warehouse that is given one MERGE has no constraints to keep. */
    changes->is_merged = sql_has(sql, "merge") && updates + counts.deleted > 0;
    list_assigned(sql, changes, NULL);
    if (changes->is_merged)
        sql_write(sql, table, updates > 0 ? "{merge}{merge_updates}" : "{merge}");
    else if (is_restoring && table->past.is_replaced && updates > 0)
        write_anew(changes);
    else
        write_in_order(changes);
    write_raise_key(table, counts.inserted);
    return changes;
}

ChangeSet *changes_begin(const Sql *sql, const Catalog *catalog, Table *table, const char *rows)
{
    return begin(sql, catalog, table, rows, FALSE);
}

ChangeSet *changes_begin_restoring(const Sql *sql, const Catalog *catalog, Table *table, const char *rows)
{
    return begin(sql, catalog, table, rows, TRUE);
}

const char *changes_leaving(const ChangeSet *changes)
{
    return table_is_dimension(changes->table) && changes->counts.deleted > 0 && !changes->is_merged
               ? sql_text(changes->sql, "SELECT c.{surrogate} FROM {changes} c WHERE c.starload_action = 'D'")
               : NULL;
}

Counts changes_finish(const ChangeSet *changes)
{
    if (changes_leaving(changes))
        sql_write(changes->sql, changes->table, "{delete}");
    /* A row that is late again may take the start of one that has just gone. */
    if (changes->relapses > 0 && !changes->is_merged)
        move_starts(changes, "b.{late}");
    keep_images(changes, IMAGE_AFTER);
    return changes->counts;
}

Counts changes_apply(const Sql *sql, const Catalog *catalog, Table *table, const char *rows)
{
    return changes_finish(changes_begin(sql, catalog, table, rows));
}

const char *rows_compare(const Sql *outer, const Catalog *catalog, const Table *table, const char *rows,
                         const char *gone)
{
    Sql *sql = write_scope(outer, catalog, table, written_columns(outer->pool, table));
    sql_set_verbatim(sql, "rows", rows);
    sql_set_verbatim(sql, "gone", gone);
    sql_set(sql, "deletions",
            gone ? "\nUNION ALL SELECT 'D', {written|a.@} FROM {gone} b {join} {table} a ON {match}" : "");
    const gint64 count = sql_make(sql, "changes",
                                  "SELECT CASE WHEN {absent} THEN 'I' ELSE 'U' END AS starload_action, {written|b.@}\n"
                                  "FROM {rows} b LEFT JOIN {table} a ON {match}\n"
                                  "WHERE {absent} OR {values|a.@ {differs} b.@| OR }{deletions}");
    return count > 0 ? sql_text(sql, "{changes}") : NULL;
}

Counts rows_merge(const Sql *outer, const Catalog *catalog, Table *table, const char *rows, const char *gone)
{
    const GPtrArray *written = written_columns(outer->pool, table);
    Sql *sql = write_scope(outer, catalog, table, written);
    sql_set_verbatim(sql, "rows", rows);
    if (table_is_new(table))
        return (Counts){.inserted =
                            rows_insert(sql, catalog, table, written, sql_text(sql, "SELECT {written} FROM {rows} b"))};
    const char *changes = rows_compare(sql, catalog, table, rows, gone);
    return changes ? changes_apply(sql, catalog, table, changes) : (Counts){0};
}
