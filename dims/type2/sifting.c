/* A shortcut for the commonest changes in a type 2 snapshot: a current version that is followed by a new one, or
 * whose member has gone. They need no history worked out. */
#include "dims/writers.h"
#include "warehouse/writes/images.h"

enum { MANY_ROWS = 10000 };

gboolean versions_follow_plainly(const Landed *landed)
{
    FOR_EACH (const Column, column, landed->table->columns)
        if (column_fill(landed, column) != FILL_NONE)
            return FALSE;
    return landed->table->kind == TABLE_TYPE2 && !table_is_new(landed->table);
}

static gboolean join_applies(const Landed *landed)
{
    const Load *load = landed->load;
    FOR_EACH (const Column, column, landed->table->columns)
        if (column->dimension)
            return FALSE;
    return sql_has(load->sql, "hashed_full_join") && load->step->removes_missing && load->step->cleanses->len == 0 &&
           landed->rows == landed->present && versions_follow_plainly(landed) &&
           !table_keeps_images(load->sql, load->catalog, landed->table) &&
           (load->shortcuts == SHORTCUTS_WHEN_LARGE ? landed->count >= MANY_ROWS : load->shortcuts == SHORTCUTS_ON);
}

static const Table *note_versions(Sql *sql, const char *name, const char *verdict)
{
    sql_set_string(sql, "verdict", verdict);
    sql_make(sql, name, "SELECT {keys}, {surrogate} FROM {differences} WHERE starload_verdict = {verdict}");
    return sql_work_table(sql, name);
}

void sift_by_join(Landed *landed)
{
    if (!join_applies(landed))
        return;
    Load *load = landed->load;
    Table *dimension = landed->table;
    Sql *sql = dimension_scope(load->sql, dimension, landed->as_of);
    const GPtrArray *values = table_columns(sql->pool, dimension, ROLE_VALUE);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_verbatim(sql, "is_current", dimension_is_current(sql, dimension));
    sql_set_list(sql, "unversioned", NULL);
    FOR_EACH (const Column, column, values)
        if (column->history != HISTORY_VERSION)
            sql_add(sql, "unversioned", column, "@");
    sql_make(
        sql, "differences",
        "SELECT {keys|coalesce(s.@, d.@) AS @}{values|, s.@|}, d.{surrogate},\n"
        "  CASE WHEN s.starload_place IS NULL THEN 'gone'\n"
        "    WHEN d.{surrogate} IS NULL OR {unversioned|d.@ {differs} s.@| OR } THEN 'other'\n"
        "    ELSE 'next' END AS starload_verdict\n"
        "FROM {rows} s {hashed_full_join} (SELECT * FROM {table} d WHERE {is_current}) d ON {keys|d.@ = s.@| AND }\n"
        "WHERE s.starload_place IS NULL OR d.{surrogate} IS NULL OR {values|d.@ {differs} s.@| OR }");
    landed->passed_over = note_versions(sql, "passed_over", "gone");
    landed->superseded = note_versions(sql, "superseded", "next");
    landed->count =
        sql_make(sql, "others", "SELECT {keys}{values|, @|} FROM {differences} WHERE starload_verdict = 'other'");
    landed->rows = landed->present = sql_text(sql, "{others}");
    sql_set(sql, "next_versions",
            "(SELECT {keys}{values|, @|}, {now} AS starload_start, CAST(NULL AS {timestamp}) AS starload_end\n"
            "  FROM {differences} WHERE starload_verdict = 'next')");
    landed->sifted_in = versions_insert(load, sql, dimension, "{next_versions}");
}

void sifted_versions_end(const Landed *landed, const char *missing, OnMoved on_moved)
{
    Load *load = landed->load;
    Sql *sql = dimension_scope(load->sql, landed->table, landed->as_of);
    sql_set_table(sql, "superseded", landed->superseded);
    sql_set_integer(sql, "run", load->catalog->run);
    sql_set(sql, "gone", "");
    if (missing) {
        sql_set_verbatim(sql, "missing", missing);
        sql_set_table(sql, "passed_over", landed->passed_over);
        sql_set(sql, "gone",
                "\n  UNION ALL SELECT p.{surrogate} FROM {missing} m JOIN {passed_over} p ON {keys|p.@ = m.@| AND }");
    }
    const gint64 ended = sql_write(sql, landed->table,
                                   "UPDATE {table} SET {end} = {now}{current|, @ = {false}|}{run_id|, @ = {run}|}\n"
                                   "WHERE {surrogate} IN (SELECT s.{surrogate} FROM {superseded} s{gone})");
    load->counts.expired += ended;
    if (ended > 0)
        images_skip(landed->table);
    if (sql_value(sql, "SELECT 1 FROM {superseded} LIMIT 1"))
        on_moved(load, &(Moved){landed->table, sql_text(sql, "{superseded}"), landed->as_of});
}
