/* Brings a stored table into line with an edited job, or says why that cannot be done. */
#include "warehouse/sql/writing.h"
#include "warehouse/writes/images.h"
#include "warehouse/writes/links.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/retention.h"
#include "warehouse/writes/schema.h"
#include "warehouse/writes/sides.h"
#include "warehouse/writes/views.h"

typedef enum { EDIT_REFUSED, EDIT_MIGRATES } Edit;

static void refuse(const Sql *sql, const Table *stored, Edit edit, const char *what, const char *was, const char *now)
{
    if (edit == EDIT_MIGRATES && !stored->adopted)
        sql_fail(sql,
                 "the job changes %s of %s from %s to %s; change it back, or run the step %s with --migrate to rewrite "
                 "the loaded rows, which cannot be undone (--dry-run shows what it would do)",
                 what, stored->name, was, now, stored->name);
    sql_fail(sql,
             "the job changes %s of %s from %s to %s, which the loaded rows cannot follow; change it back, or give "
             "the step or column a new name, or start afresh with `starload drop JOB %s --force`",
             what, stored->name, was, now, stored->name);
}

static void require_same(const Sql *sql, const Table *stored, Edit edit, const char *what, const char *was,
                         const char *now)
{
    if (!name_equal(was, now))
        refuse(sql, stored, edit, what, was && *was ? was : "none", now && *now ? now : "none");
}

static const char *names_in_role(Pool *pool, const Table *table, Role role)
{
    return text_join(pool, column_names(pool, table_columns(pool, table, role)), ", ");
}

static const char *spelled_instant(Pool *pool, Instant instant)
{
    return instant == NO_INSTANT ? NULL : instant_text(pool, instant);
}

static const char *spelled_resolution(Pool *pool, const Table *table)
{
    return table->day_zone ? pool_printf(pool, "a day in %s", table->day_zone) : NULL;
}

gboolean edit_adds_versions(const Table *stored, const Table *wanted)
{
    return stored->kind == TABLE_TYPE1 && wanted->kind == TABLE_TYPE2;
}

gboolean edit_adds_keys(Pool *pool, const Table *stored, const Table *wanted)
{
    const GPtrArray *keys = table_columns(pool, wanted, ROLE_KEY);
    GPtrArray *known = pool_array(pool);
    FOR_EACH (const Column, key, keys)
        if (table_find(stored, key->name))
            array_add(known, key->name);
    return known->len > 0 && known->len < keys->len &&
           name_equal(text_join(pool, known, ", "), names_in_role(pool, stored, ROLE_KEY));
}

gboolean edit_converts(const Sql *sql, const Column *was, const Column *now)
{
    return column_converts(was, now) || (type_widens(was->type, now->type) && was->type.scale != now->type.scale &&
                                         warehouse_dialect(sql->warehouse)->fixes_scale);
}

static void check_type(const Sql *sql, const Table *stored, const Column *was, const Column *now)
{
    const gboolean converts = !stored->adopted && edit_converts(sql, was, now);
    if (converts || (!type_equal(was->type, now->type) && !type_widens(was->type, now->type)))
        refuse(sql, stored, converts ? EDIT_MIGRATES : EDIT_REFUSED,
               pool_printf(sql->pool, "the type of the column %s", was->name), column_type_name(sql->pool, was),
               column_type_name(sql->pool, now));
}

static void check_identity(const Sql *sql, const Table *stored, const Table *wanted)
{
    Pool *pool = sql->pool;
    const gboolean both_dimensions = table_is_dimension(stored) && table_is_dimension(wanted);
    require_same(sql, stored, edit_adds_versions(stored, wanted) ? EDIT_MIGRATES : EDIT_REFUSED,
                 both_dimensions ? "the kind (scd)" : "the kind", TABLE_KIND_NAMES[stored->kind],
                 TABLE_KIND_NAMES[wanted->kind]);
    require_same(sql, stored, edit_adds_keys(pool, stored, wanted) ? EDIT_MIGRATES : EDIT_REFUSED, "the key",
                 names_in_role(pool, stored, ROLE_KEY), names_in_role(pool, wanted, ROLE_KEY));
    const GPtrArray *keys = table_columns(pool, wanted, ROLE_KEY);
    FOR_EACH (const Column, key, keys)
        if (sql_ok(sql))
            check_type(sql, stored, table_find(stored, key->name), key);
}

static void check_metadata(const Sql *sql, const Table *stored, const Table *wanted)
{
    Pool *pool = sql->pool;
    for (Role role = ROLE_SURROGATE; role <= ROLE_DURABLE; role++)
        require_same(sql, stored, EDIT_MIGRATES, pool_printf(pool, "the \"%s\" column", ROLE_NAMES[role]),
                     names_in_role(pool, stored, role), names_in_role(pool, wanted, role));
    require_same(sql, stored, EDIT_MIGRATES, "the open-end", spelled_instant(pool, stored->open_end),
                 spelled_instant(pool, wanted->open_end));
    if (table_was_loaded(stored))
        require_same(sql, stored, EDIT_MIGRATES, "the resolution", spelled_resolution(pool, stored),
                     spelled_resolution(pool, wanted));
    require_same(sql, stored, EDIT_REFUSED, "the first-start", spelled_instant(pool, stored->first_start),
                 spelled_instant(pool, wanted->first_start));
}

static void check_column(const Sql *sql, const Table *stored, const Column *was, const Column *now)
{
    Pool *pool = sql->pool;
    require_same(sql, stored, EDIT_REFUSED, pool_printf(pool, "the role of the column %s", was->name),
                 ROLE_NAMES[was->role], ROLE_NAMES[now->role]);
    require_same(sql, stored, EDIT_REFUSED, pool_printf(pool, "the dimension of the lookup %s", was->name),
                 was->dimension, now->dimension);
    require_same(sql, stored, EDIT_REFUSED, pool_printf(pool, "the \"at\" of the lookup %s", was->name), was->at,
                 now->at);
    require_same(sql, stored, EDIT_REFUSED, pool_printf(pool, "\"durable\" on the lookup %s", was->name),
                 was->is_durable ? "true" : "false", now->is_durable ? "true" : "false");
    /* Its past holds the other column's values, which an erasure has to find. */
    if (was->role == ROLE_PREVIOUS)
        require_same(sql, stored, EDIT_REFUSED, pool_printf(pool, "the \"previous\" of the column %s", was->name),
                     was->behind, now->behind);
    if (was->role == ROLE_VALUE)
        require_same(sql, stored, EDIT_MIGRATES, pool_printf(pool, "the history of the column %s", was->name),
                     HISTORY_NAMES[was->history], HISTORY_NAMES[now->history]);
    check_type(sql, stored, was, now);
    /* Such a lookup was not re-pointed while it was out of the job. */
    if (was->retired && (was->at || now->is_chained) && !was->is_undone)
        refuse(sql, stored, EDIT_REFUSED, pool_printf(pool, "the lookup %s", was->name), "removed", "in use");
    if (was->is_orphaned)
        sql_fail(sql, "%s of %s still holds keys of a %s that has been dropped since; give the lookup a new name",
                 was->name, stored->name, was->dimension);
}

void catalog_note_addition(const Sql *sql, const Catalog *catalog, const Table *table, Column *column)
{
    column->added_run = table_was_loaded(table) && column->role == ROLE_VALUE ? catalog->run : 0;
    column->filled_at = NO_INSTANT;
    column->was_absent = column->added_run && column->is_implied;
    sides_follow(sql, catalog, table);
}

static void fill_added(const Sql *sql, const Catalog *catalog, Table *stored, const Column *column)
{
    const Sql *about = sql_about(sql, stored);
    if (column->role == ROLE_DELETED)
        rows_update(sql, catalog, stored, sql_text(about, "{deleted} = {false}"), sql_text(about, "{surrogate} > 0"));
}

static void add_column(const Sql *sql, const Catalog *catalog, Table *stored, const Column *wanted)
{
    Column *column = table_add(sql->pool, stored, wanted->name, wanted->type, wanted->role);
    *column = *wanted;
    column->is_fresh = column->behind != NULL;
    column->is_relabelled = column->label != NULL;
    catalog_note_addition(sql, catalog, stored, column);
    if (stored->adopted)
        return;
    sql_add_column(sql, stored, column);
    if (column->description)
        sql_comment(sql, stored, column);
    fill_added(sql, catalog, stored, column);
}

static void add_again(const Sql *sql, const Catalog *catalog, Table *stored, Column *column, const Column *wanted)
{
    column->is_undone = FALSE;
    column->is_implied = wanted->is_implied;
    catalog_note_addition(sql, catalog, stored, column);
    fill_added(sql, catalog, stored, column);
}

static void widen(const Sql *sql, const Catalog *catalog, Table *stored, const Column *column)
{
    const Lift *lift = views_lift(sql, catalog, stored);
    sql_widen_column(sql, stored, column);
    views_put_back(lift);
}

static const char *derivation_of(Pool *pool, const Column *column)
{
    GPtrArray *names = pool_array(pool);
    array_add(names, column->behind);
    for (guint i = 0; column->path && i < column->path->len; i++)
        array_add(names, ((const Waypoint *)column->path->pdata[i])->column);
    return column->behind ? text_join(pool, names, ".") : NULL;
}

static void update_derivation(const Sql *sql, Column *column, const Column *wanted)
{
    column->is_fresh |= wanted->behind && (column->retired || !name_equal(derivation_of(sql->pool, column),
                                                                          derivation_of(sql->pool, wanted)));
    column->is_relabelled = g_strcmp0(column->label, wanted->label) != 0 || (column->retired && wanted->label);
    column->behind = wanted->behind;
    column->path = wanted->path;
    column->label = wanted->label;
    column->references = wanted->references;
}

static void update_column(const Sql *sql, const Catalog *catalog, Table *stored, Column *column, const Column *wanted)
{
    check_column(sql, stored, column, wanted);
    /* The versions that were cut while it was out of the job lack its value. */
    column->is_fresh |= column->retired && table_is_chained(stored);
    update_derivation(sql, column, wanted);
    column->retired = FALSE;
    column->retired_run = 0;
    column->is_absent = wanted->is_absent;
    column->form = wanted->form;
    column->is_personal = wanted->is_personal;
    if (column->is_undone)
        add_again(sql, catalog, stored, column, wanted);
    if (!type_equal(column->type, wanted->type) && sql_ok(sql)) {
        column->type = wanted->type;
        sides_follow(sql, catalog, stored);
        if (!stored->adopted)
            widen(sql, catalog, stored, column);
    }
    if (g_strcmp0(column->description, wanted->description) != 0 && !stored->adopted) {
        column->description = wanted->description;
        sql_comment(sql, stored, column);
    }
}

void catalog_note_absence(const Sql *sql, const Catalog *catalog, const Table *table, Column *column)
{
    if (column->was_absent)
        return;
    column->was_absent = TRUE;
    sides_follow(sql, catalog, table);
}

/* Gives an empty table just the columns of `wanted`. */
static void take_columns(const Sql *sql, const Catalog *catalog, Table *stored, const Table *wanted)
{
    const Lift *lift = views_lift(sql, catalog, stored);
    const Table *before = table_copy(sql->pool, stored);
    links_drop(sql, catalog, stored);
    images_drop(sql, catalog, stored);
    stored->progress.emptied = stored->progress.revision;
    stored->columns = table_copy(sql->pool, wanted)->columns;
    stored->past.shape++;
    sql_reshape(sql, before, stored);
    views_put_back(lift);
}

/* The state that the undone runs had kept is of no use beside other columns. */
static void begin_again(const Sql *sql, const Catalog *catalog, Table *stored, const Table *wanted)
{
    if (table_has_shape(stored, wanted)) {
        stored->columns = table_copy(sql->pool, wanted)->columns;
        return;
    }
    past_begin_again(sql, catalog, stored);
    sides_drop_kept(sql, catalog, stored);
    take_columns(sql, catalog, stored, wanted);
}

static void retire(const Sql *sql, const Catalog *catalog, const Table *stored, Column *column)
{
    if (column->is_chained && side_exists(catalog, stored, SIDE_CUTS))
        refuse(sql, stored, EDIT_MIGRATES,
               pool_printf(sql->pool, "the lookup %s, which has cut versions,", column->name), "in use", "removed");
    column->retired = TRUE;
    column->retired_run = catalog->run;
    column->is_relabelled = column->label != NULL;
    column->label = NULL;
    if (!column->behind)
        catalog_note_absence(sql, catalog, stored, column);
}

static gboolean reaches(const Catalog *catalog, const Table *table, const Table *sought)
{
    FOR_EACH (const Column, column, table->columns) {
        const Table *next = column->dimension && !column->retired ? catalog_find(catalog, column->dimension) : NULL;
        if (next && (next == sought || reaches(catalog, next, sought)))
            return TRUE;
    }
    return FALSE;
}

/* No one job has a cycle, but it may make one with the lookups that are loaded. */
static void check_no_cycle(const Sql *sql, const Catalog *catalog, const Table *stored, const Table *wanted)
{
    FOR_EACH (const Column, column, wanted->columns) {
        const Table *other = column->dimension ? catalog_find(catalog, column->dimension) : NULL;
        if (other && table_is_dimension(stored) && reaches(catalog, other, stored))
            sql_fail(sql, "%s and %s would look each other up, in a cycle; load %s without its lookup first",
                     stored->name, other->name, other->name);
    }
}

Table *catalog_declare(const Sql *sql, Catalog *catalog, const Table *wanted)
{
    Table *stored = catalog_find(catalog, wanted->name);
    if (!stored)
        return catalog_create(sql, catalog, wanted);
    check_identity(sql, stored, wanted);
    check_metadata(sql, stored, wanted);
    check_no_cycle(sql, catalog, stored, wanted);
    if (table_is_unloaded(stored) && sql_ok(sql))
        begin_again(sql, catalog, stored, wanted);
    stored->progress.is_undone = FALSE;
    stored->is_declared = TRUE;
    /* Its shape is the user's business. */
    if (stored->adopted && !stored->progress.has_events) {
        stored->columns = table_copy(sql->pool, wanted)->columns;
        return sql_ok(sql) ? stored : NULL;
    }
    FOR_EACH (const Column, column, wanted->columns) {
        Column *existing = table_find(stored, column->name);
        if (existing)
            update_column(sql, catalog, stored, existing, column);
        else
            add_column(sql, catalog, stored, column);
    }
    FOR_EACH (Column, column, stored->columns)
        if (!column->retired && (column->role == ROLE_VALUE || column->role == ROLE_FILE || column->behind) &&
            !table_find(wanted, column->name))
            retire(sql, catalog, stored, column);
    if (g_strcmp0(stored->description, wanted->description) != 0 && !stored->adopted) {
        stored->description = wanted->description;
        sql_comment(sql, stored, NULL);
    }
    stored->junk = wanted->junk;
    stored->day_zone = wanted->day_zone;
    return sql_ok(sql) ? stored : NULL;
}

gint64 catalog_reshape(const Sql *sql, const Catalog *catalog, Table *stored, const Table *wanted)
{
    if (stored->kind != TABLE_AGGREGATE)
        check_identity(sql, stored, wanted);
    const gint64 deleted = rows_delete(sql, catalog, stored, NULL);
    take_columns(sql, catalog, stored, wanted);
    return deleted;
}

Table *catalog_require(const Sql *sql, Catalog *catalog, const Table *wanted)
{
    Table *stored = catalog_find(catalog, wanted->name);
    /* No step of its own need ever run for a junk dimension. */
    if (!stored || (wanted->junk && stored->junk))
        return catalog_declare(sql, catalog, wanted);
    check_identity(sql, stored, wanted);
    return sql_ok(sql) ? stored : NULL;
}
