/* A shortcut for the commonest changes in a type 2 snapshot: a current version that is followed by a new one or
 * whose member has gone, and a key that is new. They need no history worked out. */
#include "dims/members/fill.h"
#include "dims/type2/type2.h"
#include "dims/type2/versions.h"
#include "warehouse/writes/merge.h"

/* The one list of what the shortcuts can handle. A role or a history that it does not name turns them off. */
static gboolean is_plain(const Landed *landed, const Column *column)
{
    const unsigned roles = 1U << ROLE_VALUE | 1U << ROLE_KEY | 1U << ROLE_SURROGATE | 1U << ROLE_START |
                           1U << ROLE_END | 1U << ROLE_LATE | 1U << ROLE_CURRENT | 1U << ROLE_RUN;
    const unsigned histories =
        1U << HISTORY_VERSION | 1U << HISTORY_OVERWRITE | 1U << HISTORY_UPDATE | 1U << HISTORY_FIXED;
    return roles & 1U << column->role && histories & 1U << column->history && !column->is_chained &&
           !column_is_new(landed, column);
}

gboolean versions_follow_plainly(const Landed *landed)
{
    FOR_EACH (const Column, column, landed->table->columns)
        if (!column->retired && !is_plain(landed, column))
            return FALSE;
    return landed->table->kind == TABLE_TYPE2 && !table_is_new(landed->table) && landed->gaps->len == 0;
}

static gboolean join_applies(const Landed *landed)
{
    const Load *load = landed->load;
    FOR_EACH (const Column, column, landed->table->columns)
        if (column->dimension)
            return FALSE;
    return sql_has(load->sql, "hashed_full_join") && step_reads_whole_table(load->step) &&
           load->step->cleanses->len == 0 && landed->rows == landed->presence.landed &&
           versions_follow_plainly(landed) && load_takes_shortcut(load, landed->count >= MANY_ROWS);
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
    sql_set_verbatim(sql, "is_standing", dimension_is_standing(sql, dimension, landed->as_of));
    sql_set_verbatim(sql, "is_complete", fill_is_complete(landed));
    sql_set(sql, "is_hard", "d.{surrogate} IS NULL OR d.{end} {differs} {open_end} OR NOT ({is_complete})");
    sql_set_verbatim(sql, "undropped", landed->sifting.passed_over);
    sql_set(sql, "listed", "SELECT p.{surrogate} FROM {undropped} p");
    sql_set(sql, "is_left", landed->sifting.passed_over ? "d.{surrogate} {is_among}" : "{is_standing}");
    sql_set_list(sql, "unversioned", NULL);
    FOR_EACH (const Column, column, values)
        if (column->history != HISTORY_VERSION)
            sql_add(sql, "unversioned", column, "@");
    const gint64 differing = sql_make(
        sql, "differences",
        "SELECT {keys|coalesce(s.@, d.@) AS @}{values|, s.@|}, d.{surrogate},\n"
        "  CASE WHEN s.starload_place IS NULL THEN 'gone'\n"
        "    WHEN {is_hard} OR {unversioned|d.@ {differs} s.@| OR } THEN 'other'\n"
        "    ELSE 'next' END AS starload_verdict\n"
        "FROM {rows} s {hashed_full_join} (SELECT * FROM {table} d WHERE {is_left}) d ON {keys|d.@ = s.@| AND }\n"
        "WHERE s.starload_place IS NULL OR {is_hard} OR {values|d.@ {differs} s.@| OR }");
    const gint64 gone =
        sql_make(sql, "passed_over", "SELECT {keys}, {surrogate} FROM {differences} WHERE starload_verdict = 'gone'");
    /* Rows that SQL has typed are not known to be ascending, and their number is only a bound. */
    const gint64 unchanged = landed->is_ascending ? landed->count - (differing - gone) : 0;
    sql_make(sql, "known",
             "SELECT DISTINCT {keys|d.@} FROM {differences} s {join} {table} d ON {keys|d.@ = s.@| AND }\n"
             "WHERE s.{surrogate} IS NULL");
    sql_set(sql, "judged",
            "(SELECT s.*, s.{surrogate} IS NULL AND {keys|k.@ IS NULL| AND } AS starload_new\n"
            "  FROM {differences} s LEFT JOIN {known} k ON {keys|k.@ = s.@| AND }) j");
    sql_make(
        sql, "successors",
        "SELECT {keys}{values|, @|}, {surrogate}, row_number() OVER (ORDER BY {keys|@{bytewise}}) AS starload_number\n"
        "FROM {judged} WHERE starload_verdict = 'next' OR starload_new");
    landed->count =
        sql_make(sql, "others",
                 "SELECT {keys}{values|, @|} FROM {judged} WHERE starload_verdict = 'other' AND NOT starload_new");
    landed->rows = landed->presence.landed = sql_text(sql, "{others}");
    landed->sifting = (Sifting){.passed_over = sql_text(sql, "{passed_over}"),
                                .successors = sql_text(sql, "{successors}"),
                                .unchanged = landed->sifting.unchanged + unchanged};
}
