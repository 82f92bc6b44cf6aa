/* The notes are in staging themselves, so whatever empties a stage, as a crash of PostgreSQL does, takes them too. */
#include "staging/stages.h"

#include "warehouse/state/runlog.h"

typedef enum { NEVER_FILLED, STALE, FRESH } Freshness;

typedef struct {
    const Load *load;
    Table *table;
    const GPtrArray *existing; /* the names of the tables in staging */
} Notes;

static Notes notes_open(const Load *load)
{
    Pool *pool = load->sql->pool;
    Table *table = table_new(pool, "starload_stages", TABLE_LANDING);
    table_add(pool, table, "name", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(pool, table, "warehouse", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(pool, table, "source", TYPE(TYPE_TEXT), ROLE_VALUE);
    table_add(pool, table, "as_of", TYPE(TYPE_TIMESTAMP), ROLE_VALUE);
    table_add(pool, table, "is_trial", TYPE(TYPE_BOOLEAN), ROLE_VALUE);
    return (Notes){load, table, state_staged_tables(load->sql)};
}

/* Trino lists every letter in lower case, not only those of ASCII. */
static gboolean exists(const Notes *notes, const char *name)
{
    g_autofree char *lowered = g_utf8_strdown(name, -1);
    return name_index(notes->existing, name) >= 0 || name_index(notes->existing, lowered) >= 0;
}

/* Other jobs, and other warehouses, may fill a table of the same name. `step` is NULL where its source is not known. */
static Sql *note_scope(const Notes *notes, const char *name, const Step *step)
{
    const Load *load = notes->load;
    Sql *sql = sql_about(load->sql, notes->table);
    GString *source = pool_string(sql->pool);
    for (guint i = 0; step && i < step->sources->len; i++) {
        const Source *one = step->sources->pdata[i];
        g_string_append_printf(source, "%s %s %s%s", one->identity, one->origin ? one->origin : "",
                               one->files.folder ? one->files.folder : "", one->name ? one->name : "");
    }
    sql_set_string(sql, "name", pool_take(sql->pool, g_ascii_strdown(name, -1)));
    sql_set_string(sql, "warehouse", warehouse_schema(sql->warehouse));
    sql_set_string(sql, "source", text_hash(sql->pool, source->str));
    sql_set_instant(sql, "as_of", load->as_of);
    sql_set(sql, "is_trial", warehouse_access(sql->warehouse) == ACCESS_TRIAL ? "{true}" : "{false}");
    sql_set(sql, "is_its_source", step ? "source = {source}" : "1 = 1");
    return sql;
}

/* On Trino a dry run fills the real stages. */
static Freshness freshness(const Notes *notes, const char *name, const Step *step)
{
    if (!exists(notes, notes->table->name) || !exists(notes, name))
        return NEVER_FILLED;
    const char *is_fresh =
        sql_value(note_scope(notes, name, step),
                  "SELECT CASE WHEN as_of = {as_of} AND warehouse = {warehouse} AND {is_its_source}\n"
                  "  AND ({is_trial} OR NOT is_trial) THEN 1 ELSE 0 END\n"
                  "FROM {table} WHERE name = {name}");
    return !is_fresh ? NEVER_FILLED : text_integer(is_fresh) ? FRESH : STALE;
}

static void fail_stale(const Load *load, const char *name, const Step *step)
{
    sql_fail(load->sql, "its SQL reads %s in staging, which does not hold the rows of this run's as-of; %s", name,
             step && step->table->kind == TABLE_STAGE ? "run its own job first, with the same --as-of"
             : step ? "run the two steps together, with --full if that one has nothing new, or read its table"
                    : "put its <stage> into this job or include it, or run its own job first with the same --as-of");
}

const Step *stages_find_stale(const Load *load)
{
    if (load->step->staged->len == 0)
        return NULL;
    const Notes notes = notes_open(load);
    FOR_EACH (const char, name, load->step->staged) {
        const Step *step = job_step(load->job, name, NULL), *loaded = step && step->load ? step : NULL;
        const Freshness found = freshness(&notes, name, loaded);
        if (found == FRESH || !sql_ok(load->sql))
            continue;
        if (loaded && loaded->table->kind == TABLE_STAGE)
            return loaded;
        /* Other programs may keep tables in the same schema. */
        if (step || found == STALE || runlog_last_inserted(load->sql, name) >= 0)
            fail_stale(load, name, step);
    }
    return NULL;
}

static gboolean is_read_later(const Load *load)
{
    FOR_EACH (const Step, other, load->job->steps)
        if (name_index(other->staged, load->step->name) >= 0)
            return TRUE;
    return load->step->table->kind == TABLE_STAGE;
}

/* The note goes first and comes back last, since Trino does not roll staging back. */
void stages_note_filling(Load *load, void (*rules)(Load *load))
{
    const Step *step = load->step;
    if (!is_read_later(load)) {
        rules(load);
        return;
    }
    const Notes notes = notes_open(load);
    const Sql *sql = note_scope(&notes, step->name, step);
    const Freshness before = step->table->kind == TABLE_STAGE ? NEVER_FILLED : freshness(&notes, step->name, step);
    if (exists(&notes, notes.table->name))
        scratch_delete(sql, notes.table, sql_text(sql, "name = {name}"));
    else
        scratch_create(sql, notes.table);
    rules(load);
    /* On a night with no new file, nothing has landed. */
    if (!load->has_landed && before == STALE)
        scratch_delete(sql, table_new(sql->pool, step->name, TABLE_LANDING), "1 = 1");
    if (load->has_landed || before != NEVER_FILLED)
        scratch_insert(sql, notes.table, notes.table->columns,
                       sql_text(sql, "VALUES ({name}, {warehouse}, {source}, {as_of}, {is_trial})"));
}
