/* Reads the list of the keys that still exist, as a stage of its own that has just those. */
#include "staging/landing/landed.h"
#include "staging/typing/survey.h"

/* A computed key finds its columns typed as they are in the step's own rows. */
static gboolean is_read_by_key(Pool *pool, const Step *step, const Mapping *mapping)
{
    FOR_EACH (const Mapping, key, step->mappings)
        if (key->column->role == ROLE_KEY && key->value && !mapping->dimension && !mapping->column->is_implied &&
            name_index(mapping_inputs(pool, key), mapping->from->pdata[0]) >= 0)
            return TRUE;
    return FALSE;
}

static Step *stage_of(Pool *pool, const Step *step)
{
    Step *stage = step_new(pool, table_new(pool, step->name, TABLE_STAGE), step->place);
    stage->sources = step->present;
    stage->removes_missing = TRUE;
    FOR_EACH (Mapping, mapping, step->mappings) {
        if (mapping->column->role != ROLE_KEY && !is_read_by_key(pool, step, mapping))
            continue;
        g_ptr_array_add(stage->mappings, mapping);
        if (mapping->value)
            g_ptr_array_extend(stage->sql_names, mapping_inputs(pool, mapping), NULL, NULL);
    }
    stage->landing_is_read = stage->sql_names->len > 0;
    return stage;
}

/* Any stored row may be the one that a bad row stands for. */
static gboolean is_readable(const Load *load, const Load *own)
{
    const gint64 count = rejects_count(own->rejects);
    const char *rows = text_count(load->sql->pool, count, "bad row");
    if (allowance_exceeded(load->step->max_rejects, count, own->counts.read))
        sql_fail(load->sql, "<present> has %s, and max-rejects is %s:%s\nCorrect the list, or raise max-rejects.", rows,
                 allowance_text(load->sql->pool, load->step->max_rejects), rejects_summary(own->rejects));
    else if (count > 0)
        LOAD_WARN(load, "<present> has %s, so nothing counts as missing in this run:%s", rows,
                  rejects_summary(own->rejects));
    return count == 0;
}

const Landed *present_land(const Landed *landed, const char *is_current)
{
    Load *load = landed->load;
    const Sql *sql = load->sql;
    if (landed->presence.is_listed)
        return landed->presence.listed;
    Load *own = POOL_NEW(sql->pool, Load, 1);
    *own = *load;
    own->step = stage_of(sql->pool, load->step);
    own->counts = (Counts){0};
    own->masks = NULL;
    own->rejects = rejects_new(sql->pool, load->catalog->run, load->step->name, 0);
    Extract *extract = extract_start(own, NULL);
    if (sql_ok(sql))
        survey_source(extract, NULL);
    /* The sieve would list the rows outside a scope too. */
    const Landed *listed =
        sql_ok(sql) ? land_keys(extract, landed->table, load->step->scope ? NULL : is_current) : NULL;
    const gboolean is_whole = sql_ok(sql) && is_readable(load, own);
    if (!sql_ok(sql))
        load->blame = own->blame;
    return is_whole && sql_ok(sql) ? listed : NULL;
}

void present_filter_old_rows(Landed *landed)
{
    Load *load = landed->load;
    Sql *sql = sql_about(load->sql, landed->table);
    if (!sql_ok(sql) || !revisits_list_old(landed, sql, "old"))
        return;
    const Landed *listed = landed->presence.listed = present_land(landed, NULL);
    landed->presence.is_listed = TRUE;
    if (!listed)
        return;
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_verbatim(sql, "listed", listed->rows);
    extract_define_part(sql);
    const gint64 before = sql_integer(sql, "SELECT count(*) FROM {rows} s");
    landed->count = sql_make(
        sql, "vouched",
        "SELECT s.* FROM {rows} s LEFT JOIN (SELECT DISTINCT {keys} FROM {listed} l) l ON {keys|l.@ = s.@| AND }\n"
        "WHERE {keys|l.@ IS NOT NULL| AND } OR coalesce(s.{place_part}, -1) NOT IN ({old})");
    load->counts.filtered += before - landed->count;
    landed->rows = landed->presence.landed = sql_text(sql, "{vouched}");
}
