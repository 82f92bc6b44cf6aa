#include "dims/takeover/flaws.h"

enum { LISTED_ROWS = 10 };

typedef enum { FLAW_EMPTY, FLAW_INFERRED, FLAW_TWIN, FLAW_OVERLAP, FLAW_KINDS } Flaw;

static const struct {
    const char *fault, *repair;
} FLAWS[FLAW_KINDS] = {
    [FLAW_EMPTY] = {"with no length", "left out"},
    [FLAW_INFERRED] = {"marked as late beside another row of its member", "left out"},
    [FLAW_TWIN] = {"with the same business key and start as one of a higher key", "left out"},
    [FLAW_OVERLAP] = {"still valid when the next version starts", "ended there"},
};

static void reject(const OldRows *old, const char *input, const char *condition, const char *cause)
{
    GPtrArray *about = pool_array(old->load->sql->pool);
    array_add(about, table_find(old->landed->table, input));
    landed_reject(old->landed, "", condition, about, cause);
}

static void check_repeated_keys(const OldRows *old)
{
    const Sql *sql = landed_scope(old->landed);
    GString *listed = pool_string(sql->pool);
    g_autoptr(Reader) reader =
        sql_query(sql, "SELECT starload_key, min(starload_place), max(starload_place) FROM {rows} s\n"
                       "GROUP BY starload_key HAVING count(*) > 1 ORDER BY starload_key");
    gint64 count = 0;
    while (sql_next(sql, reader))
        if (++count <= LISTED_ROWS)
            g_string_append_printf(listed, "\n  %s: %s and %s", text_cite(sql->pool, reader->fields[0]),
                                   landed_place(old->landed, sql->pool, reader->fields[1]),
                                   landed_place(old->landed, sql->pool, reader->fields[2]));
    if (count > 0)
        sql_fail(sql,
                 "the old table has %s more than once in %s:%s\nGive each row a key of its own; no repair can "
                 "tell which of them the facts mean.",
                 text_count(sql->pool, count, "key"), old->load->step->initial->surrogate, listed->str);
}

/* The old table may have the open end by its own clock. */
static Instant first_open_end(const OldRows *old)
{
    const Instant stated = old->table->open_end;
    if (stated == NO_INSTANT)
        return YEAR_9999;
    return MIN(YEAR_9999, MIN(stated, instant_from_local(stated, old->load->step->initial->source.zone)));
}

void flaws_screen(const OldRows *old)
{
    const Initial *initial = old->load->step->initial;
    Landed *landed = old->landed;
    Sql *sql = sql_about(landed_scope(landed), old->table);
    const GPtrArray *inputs = layout_inputs(landed->load, landed->layout);
    sql_set_instant(sql, "never", first_open_end(old));
    sql_set_verbatim(sql, "unknown", initial->unknown->len ? text_join(sql->pool, initial->unknown, ", ") : "-1");
    sql_set_list(sql, "plain", NULL);
    FOR_EACH (const Column, input, inputs)
        sql_add(sql, "plain", input,
                name_equal(input->name, "starload_end")                             ? "CASE WHEN @ < {never} THEN @ END"
                : name_is_reserved(input->name) && input->type.kind == TYPE_BOOLEAN ? "coalesce(@, {false})"
                                                                                    : "@");
    landed->rows = sql_text(sql, "(SELECT {plain|# AS @}, starload_place FROM {rows} s\n"
                                 "WHERE starload_key IS NULL OR starload_key NOT IN ({unknown}))");
    if (initial->surrogate)
        reject(old, "starload_key", "coalesce(s.starload_key, 0) <= 0",
               "is no positive key; if it means unknown, list it in <initial unknown=\"...\">");
    if (initial->start)
        reject(old, "starload_start", sql_text(sql, "coalesce(s.starload_start >= {never}, NOT s.starload_late)"),
               "is no time at which a version can start; correct it");
    landed_check_rejects(landed);
    if (initial->surrogate)
        check_repeated_keys(old);
}

/* Each row is compared with the next of its member. Late rows come first, so that any other row is their next. */
static gint64 make_flawed(const OldRows *old, Sql *sql)
{
    sql_set_integer(sql, "is_empty", FLAW_EMPTY);
    sql_set_integer(sql, "is_inferred", FLAW_INFERRED);
    sql_set_integer(sql, "is_twin", FLAW_TWIN);
    sql_set_integer(sql, "overlaps", FLAW_OVERLAP);
    sql_set_integer(sql, "only_ends", FLAW_KINDS); /* no flaw, where the old table has no ends */
    sql_set(sql, "has_no_length", "coalesce(starload_end <= starload_start AND NOT starload_late, {false})");
    sql_set(sql, "outlasts", old->load->step->initial->end ? "{overlaps}" : "{only_ends}");
    sql_set(sql, "may_be_flawed",
            "({keys}) IN (SELECT {keys} FROM {rows} s GROUP BY {keys}\n"
            "  HAVING count(*) > 1 OR count(CASE WHEN {has_no_length} THEN 1 END) > 0)");
    return sql_make(
        sql, "flawed",
        "SELECT * FROM (\n"
        "  SELECT s.*, CASE WHEN {has_no_length} THEN {is_empty} WHEN starload_other IS NULL THEN NULL\n"
        "    WHEN starload_late THEN {is_inferred} WHEN starload_next {same} starload_start THEN {is_twin}\n"
        "    WHEN starload_end IS NULL OR starload_next < starload_end THEN {outlasts} END AS starload_flaw\n"
        "  FROM (SELECT {keys}, starload_key, starload_start, starload_end, starload_late, starload_place,\n"
        "      lead(starload_start) OVER member AS starload_next, lead(starload_place) OVER member AS starload_other\n"
        "    FROM {rows} s WHERE {may_be_flawed}\n"
        "    WINDOW member AS (PARTITION BY {keys|@{bytewise}}, {has_no_length}\n"
        "      ORDER BY starload_late DESC, starload_start, starload_key, starload_place)) s) s\n"
        "WHERE starload_flaw IS NOT NULL");
}

static const char *fault_of(const OldRows *old, Flaw flaw)
{
    return flaw == FLAW_TWIN && old->table->kind == TABLE_TYPE1 ? "with the same business key as one of a higher key"
                                                                : FLAWS[flaw].fault;
}

/* Each is also a bad row, so that `starload rejects` has them all. */
static void list_rows(const OldRows *old, Sql *sql, Flaw flaw, GString *listed)
{
    const Initial *initial = old->load->step->initial;
    const Table *stage = old->landed->table;
    GPtrArray *cited = table_columns(sql->pool, stage, ROLE_KEY);
    const char *const named[] = {initial->surrogate, initial->start, initial->end};
    const char *const inputs[] = {"starload_key", "starload_start", "starload_end"};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i])
            array_add(cited, table_find(stage, inputs[i]));
    sql_set_list(sql, "cited", cited);
    sql_set_integer(sql, "flaw", flaw);
    g_autoptr(Reader) reader = sql_query(sql, "SELECT {cited}, starload_place, starload_other FROM {flawed}\n"
                                              "WHERE starload_flaw = {flaw} ORDER BY starload_place");
    for (int count = 1; sql_next(sql, reader); count++) {
        g_autoptr(Pool) pool = pool_new();
        const char *other =
            flaw == FLAW_EMPTY
                ? ""
                : pool_printf(pool, " (see %s)", landed_place(old->landed, pool, reader->fields[cited->len + 1]));
        const Reject row = {landed_place(old->landed, pool, reader->fields[cited->len]),
                            pool_printf(pool, "a row %s%s", fault_of(old, flaw), other),
                            landed_cite(old->landed, pool, cited, reader->fields, cited)};
        rejects_add(old->load->rejects, row, sql->error);
        if (count <= LISTED_ROWS)
            g_string_append_printf(listed, "\n    %s: %s%s", row.place, row.content, other);
    }
}

const char *flaws_find(const OldRows *old, const char *rows)
{
    Load *load = old->load;
    Sql *sql = sql_about(load->sql, old->table);
    GString *listed = pool_string(sql->pool);
    const gboolean repairs = load->step->initial->repairs;
    sql_set_verbatim(sql, "rows", rows);
    if (make_flawed(old, sql) == 0)
        return NULL;
    const GPtrArray *counts = sql_rows(sql, "SELECT starload_flaw, count(*) FROM {flawed}\n"
                                            "WHERE starload_flaw <> {only_ends} GROUP BY starload_flaw ORDER BY 1");
    FOR_EACH (SqlRow, row, counts) {
        const Flaw flaw = (Flaw)text_integer(row[0]);
        const char *many =
            pool_printf(sql->pool, "%s %s", text_count(sql->pool, text_integer(row[1]), "row"), fault_of(old, flaw));
        if (repairs) {
            LOAD_WARN(load, "repair of the old history: %s: %s", many, FLAWS[flaw].repair);
            continue;
        }
        g_string_append_printf(listed, "\n  %s:", many);
        list_rows(old, sql, flaw, listed);
    }
    if (listed->len > 0)
        sql_fail(sql,
                 "the old history contradicts itself, so nothing is taken over:%s\nCorrect those rows, or add "
                 "repair=\"true\" to <initial>; %s lists them all.",
                 listed->str, warehouse_access(sql->warehouse) == ACCESS_TRIAL ? "this dry run" : "`starload rejects`");
    return sql_text(sql, "(SELECT {keys}, starload_key, starload_place, starload_flaw < {overlaps} AS starload_goes,\n"
                         "  starload_next AS starload_end FROM {flawed})");
}
