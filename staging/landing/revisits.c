/* A file that is read again must not take back what later files have said. */
#include "staging/landing/landed.h"
#include "warehouse/writes/sides.h"

typedef gboolean (*FileTest)(const SourceFile *file);

static gboolean has_changed(const SourceFile *file)
{
    return file->has_changed;
}

static gboolean was_loaded(const SourceFile *file)
{
    return file->was_loaded;
}

static gboolean is_old(const SourceFile *file)
{
    return file->was_loaded && !file->has_changed && !file->came_tonight;
}

static gboolean precedes_lost(const SourceFile *file)
{
    return file->lost_successor != NULL;
}

static gboolean precedes_gone(const SourceFile *file)
{
    return file->precedes_gone;
}

/* Sets the fragment to the numbers of the parts that pass the test. FALSE if there is none. */
static gboolean list_parts(Sql *sql, const char *name, const Landed *landed, FileTest test)
{
    GPtrArray *parts = pool_array(sql->pool);
    for (guint i = 0; i < extract_parts(landed->extract); i++) {
        const SourceFile *file = extract_part(landed->extract, i)->file;
        if (file && test(file))
            array_add(parts, pool_printf(sql->pool, "%u", i));
    }
    sql_set_verbatim(sql, name, parts->len ? text_join(sql->pool, parts, ", ") : "-1");
    return parts->len > 0;
}

static Sql *revisit_scope(const Landed *landed, const char *rows)
{
    Sql *sql = sql_scope(landed->load->sql);
    sql_set_verbatim(sql, "rows", rows);
    sql_set_list(sql, "identity", layout_identity(landed->load, landed->layout));
    extract_define_part(sql);
    return sql;
}

static const char *place_of(const Landed *landed, const char *place)
{
    return extract_place(landed->extract, landed->load->sql->pool, text_integer(place));
}

void revisits_compare_files(const Landed *landed, const char *rows)
{
    Sql *sql = revisit_scope(landed, rows);
    if (landed->load->extent == EXTENT_FULL || !list_parts(sql, "changed", landed, has_changed))
        return;
    list_parts(sql, "known", landed, was_loaded);
    sql_set_list(sql, "inputs", layout_inputs(landed->load, landed->layout));
    const GPtrArray *found = sql_rows(
        sql, "SELECT a.starload_place, b.starload_place FROM {rows} a JOIN {rows} b ON {identity|a.@ = b.@| AND }\n"
             "WHERE a.{place_part} IN ({changed}) AND b.{place_part} IN ({known})\n"
             "  AND a.starload_place < b.starload_place AND ({inputs|a.@ {differs} b.@| OR })\n"
             "ORDER BY 1, 2 LIMIT 1");
    FOR_EACH (SqlRow, row, found)
        sql_fail(sql,
                 "%s is in a file that has changed, and disagrees with %s, which was loaded later; run with --full if "
                 "the later file is right, or add changed=\"add\" to <files> if a changed file is a new delivery",
                 place_of(landed, row[0]), place_of(landed, row[1]));
}

/* An event that is read again has been logged before its delete. */
gboolean revisits_list_old(const Landed *landed, Sql *sql, const char *name)
{
    return landed->load->step->present && !landed->load->step->changes && list_parts(sql, name, landed, is_old);
}

gboolean revisits_precede_lost(const Landed *landed)
{
    return list_parts(sql_scope(landed->load->sql), "parts", landed, precedes_lost);
}

static gboolean is_landed(const Landed *landed, const Column *input)
{
    FOR_EACH (const Field, field, landed->layout->fields)
        if (field->input == input)
            return TRUE;
    return FALSE;
}

/* Sets {compared}, the inputs that both the stored rows and the landed ones have, and {filled}, the new ones. */
static void sort_inputs(const Landed *landed, Sql *sql)
{
    const GPtrArray *inputs = layout_inputs(landed->load, landed->layout);
    sql_set_list(sql, "compared", NULL);
    sql_set_list(sql, "filled", NULL);
    FOR_EACH (const Column, input, inputs) {
        if (!is_landed(landed, input))
            continue;
        if (input->added_run == landed->load->catalog->run)
            sql_add(sql, "filled", input, "s.@");
        else if (!input->was_absent)
            sql_add(sql, "compared", input, input->type.kind == TYPE_TEXT ? "CAST(d.@ AS {text})" : "d.@");
    }
}

/* Sets {stored}: a relation of what the table was last told, with the run that wrote it if that is known. */
static void describe_stored(const Landed *landed, Sql *outer)
{
    const Load *load = landed->load;
    const Table *table = landed->table;
    Sql *sql =
        sql_about(load->sql, load->step->changes ? side_table(outer->pool, load->catalog, table, SIDE_EVENTS) : table);
    sql_set_list(sql, "inputs", NULL);
    sql_set_verbatim(sql, "joins", inputs_list_stored(sql, "inputs", load->catalog, table));
    sql_set_verbatim(outer, "stored",
                     sql_text(sql, load->step->changes
                                       ? "{table}"
                                       : "(SELECT {keys|d.@}{inputs|, # AS @|}{run_id|, d.@ AS starload_run|}\n"
                                         "  FROM {table} d{joins})"));
}

static const char *list_lost_runs(Pool *pool, const Extract *extract)
{
    GPtrArray *runs = pool_array(pool);
    FOR_EACH (const Tap, tap, extract->taps)
        runs = tap->ledger ? array_concat(pool, runs, ledger_lost_runs(tap->ledger)) : runs;
    return runs->len > 0 ? text_join(pool, runs, ", ") : "-1";
}

void revisits_compare_stored(const Landed *landed)
{
    const Load *load = landed->load;
    Sql *sql = revisit_scope(landed, landed->rows);
    if (!list_parts(sql, "doubtful", landed, precedes_lost) ||
        (load->step->changes && !landed->table->progress.has_events))
        return;
    sort_inputs(landed, sql);
    list_parts(sql, "before_gone", landed, precedes_gone);
    describe_stored(landed, sql);
    list_parts(sql, "changed", landed, has_changed);
    sql_set_verbatim(sql, "runs", list_lost_runs(sql->pool, landed->extract));
    sql_set(sql, "may_be_theirs",
            load->step->changes || table_role(landed->table, ROLE_RUN)
                ? "(d.starload_run IN ({runs}) OR d.starload_run IN (SELECT undo FROM {starload_undone}))"
                : "1 = 1");
    const char *place = sql_value(
        sql,
        "SELECT min(s.starload_place) FROM {rows} s {join} {stored} d ON {identity|d.@ = s.@| AND }\n"
        "WHERE s.{place_part} IN ({doubtful}) \n"
        "  AND ({compared|s.@ {differs} #| OR }{filled| OR # IS NOT NULL AND s.{place_part} IN ({before_gone})|})\n"
        "  AND (s.{place_part} NOT IN ({changed}) OR {may_be_theirs})");
    if (!place)
        return;
    const SourceFile *file = extract_part_at(landed->extract, text_integer(place))->file;
    sql_fail(sql,
             "%s would change a row that the later file %s may have corrected, and that is no longer there as it was "
             "loaded; put it back, or run with --full if the files that are there are right%s",
             place_of(landed, place), file->lost_successor,
             file->has_changed ? ", or add changed=\"add\" to <files> if a changed file is a new delivery" : "");
}
