#include "staging/initial.h"

#include "staging/landing/uuids.h"
#include "staging/typing/masks.h"
#include "staging/typing/survey.h"
#include "warehouse/writes/merge.h"
#include "warehouse/writes/schema.h"

gboolean initial_is_due(const Table *table)
{
    return table_is_new(table) && !table_was_loaded(table);
}

static Mapping *add_mapping(Pool *pool, Step *stage, Mapping like, const char *from)
{
    Mapping *mapping = POOL_NEW(pool, Mapping, 1);
    *mapping = like;
    mapping->from = pool_array(pool);
    array_add(mapping->from, from);
    g_ptr_array_add(stage->mappings, mapping);
    return mapping;
}

/* It keeps what gives a value its spelling, so that the everyday source does not seem to change it. */
static void add_own_column(Pool *pool, Step *stage, const Mapping *own)
{
    const Column *like = own->column;
    Column *column = table_add(pool, stage->table, like->name, like->type, like->role);
    column->form = like->form;
    add_mapping(pool, stage,
                (Mapping){.column = column,
                          .fallback = own->fallback,
                          .currency = own->currency,
                          .null_values = own->null_values,
                          .trim = own->trim,
                          .optional = like->role == ROLE_KEY && own->optional,
                          .exactness = like->is_implied ? EXACT_VALUE : EXACT_NO,
                          .place = stage->place},
                like->name);
}

/* Where <initial> names no column, one that the step adds itself may be there, as in an export of its own table. */
static Mapping *add_further_column(Pool *pool, Step *stage, Column column, const char *named, const Column *own)
{
    const Column *added = table_add(pool, stage->table, column.name, column.type, ROLE_VALUE);
    return add_mapping(pool, stage, (Mapping){.column = added, .optional = !named, .place = stage->place},
                       named ? named
                       : own ? own->name
                             : column.name);
}

static Step *stage_of(Pool *pool, const Step *step, const Table *table)
{
    const Initial *initial = step->initial;
    const Type time = TYPE(TYPE_TIMESTAMP), flag = TYPE(TYPE_BOOLEAN);
    Step *stage = step_new(pool, table_new(pool, step->name, TABLE_STAGE), initial->place);
    array_add(stage->sources, &initial->source);
    stage->landing_is_read = TRUE; /* so all its columns are surveyed */
    stage->at = step_needed_time(step);
    stage->max_rejects = step->max_rejects;
    FOR_EACH (const Mapping, mapping, step->mappings)
        add_own_column(pool, stage, mapping);
    if (!table_is_dimension(table))
        return stage;
    add_further_column(pool, stage, (Column){"starload_key", .type = TYPE(TYPE_INTEGER)}, initial->surrogate, NULL);
    add_further_column(pool, stage, (Column){"starload_start", .type = time}, initial->start, NULL);
    add_further_column(pool, stage, (Column){"starload_end", .type = time}, initial->end, NULL)->lag = initial->end_lag;
    add_further_column(pool, stage, (Column){"starload_late", .type = flag}, initial->late,
                       table_role(table, ROLE_LATE));
    add_further_column(pool, stage, (Column){"starload_deleted", .type = flag}, NULL, table_role(table, ROLE_DELETED));
    if (table_role(table, ROLE_DURABLE))
        add_further_column(pool, stage, (Column){"starload_durable", .type = TYPE(TYPE_INTEGER)}, NULL,
                           table_role(table, ROLE_DURABLE));
    /* Type 2 has the previous values in its versions. */
    FOR_EACH (const Column, column, table->columns)
        if (column->role == ROLE_PREVIOUS && !column->retired && table->kind == TABLE_TYPE1)
            add_further_column(pool, stage, *column, NULL, column);
    return stage;
}

static gboolean is_lacking(const Extract *extract, const char *name)
{
    for (guint part = 0; part < extract_parts(extract); part++)
        if (!extract_lacks(extract, part, name))
            return FALSE;
    return TRUE;
}

static gboolean is_needed(const OldRows *old, const Extract *extract, const Column *column)
{
    FOR_EACH (const Column, lookup, old->told->columns)
        if (name_equal(lookup->at, column->name) && !is_lacking(extract, lookup->name))
            return TRUE;
    return column->role == ROLE_KEY || name_is_reserved(column->name) || name_equal(old->load->step->at, column->name);
}

/* Takes the columns that the old table lacks out of the stage, and tells how the two differ. */
static void match_columns(const OldRows *old, Step *stage, const Extract *extract)
{
    Load *load = old->load;
    Pool *pool = load->sql->pool;
    const GPtrArray *mappings = g_steal_pointer(&stage->mappings), *names = heading_names(pool, extract->headings);
    GPtrArray *lacking = pool_array(pool), *others = pool_array(pool);
    stage->mappings = pool_array(pool);
    FOR_EACH (Mapping, mapping, mappings) {
        const char *name = mapping->from->pdata[0];
        if (mapping->optional || !is_lacking(extract, name)) {
            g_ptr_array_add(stage->mappings, mapping);
        } else if (is_needed(old, extract, mapping->column)) {
            sql_fail(load->sql,
                     "the old table has no column \"%s\".%s It has: %s. <initial> goes by the step's own column "
                     "names, and not by \"from\"; give the column that name in a query, or in the file's header.",
                     name, text_suggest(pool, name, names), text_join(pool, names, ", "));
        } else {
            table_find(old->told, name)->retired = TRUE;
            catalog_note_addition(load->sql, load->catalog, old->table, table_find(old->table, name));
            array_add(lacking, name);
        }
    }
    const GPtrArray *read = step_source_columns(pool, stage);
    FOR_EACH (const char, name, names)
        if (name_index(read, name) < 0 && !table_find(old->table, name) && !is_lacking(extract, name))
            array_add(others, name);
    if (lacking->len > 0 && sql_ok(load->sql))
        LOAD_WARN(load, "the old table has no %s, so %s new, with no history%s%s", text_join(pool, lacking, ", "),
                  lacking->len == 1 ? "that column is" : "those columns are",
                  others->len ? "; <initial> goes by the step's own column names, and has not read " : "",
                  text_join(pool, others, ", "));
    else if (others->len > 0)
        LOAD_TELL(load, "Leaves out the old table's %s.", text_join(pool, others, ", "));
}

static void explain_not_due(const Load *load, const Table *table)
{
    if (table->progress.takeover.is_done)
        return;
    if (table_was_loaded(table) || table->junk)
        LOAD_WARN(load, "<initial> is passed over, as the table was loaded without it; remove it, or `starload drop` "
                        "the step to take the old table over");
    else
        sql_fail(load->sql, "lookups have added members before <initial> could bring the old ones; `starload drop` "
                            "the step and those that look it up, and run again");
}

OldRows *initial_open(Load *load, Table *table, Extract *everyday)
{
    const Initial *initial = load->step->initial;
    const Sql *sql = load->sql;
    if (!initial || !table || !sql_ok(sql))
        return NULL;
    if (!initial_is_due(table)) {
        explain_not_due(load, table);
        return NULL;
    }
    load->blame = initial->place;
    if (initial->obstacle)
        sql_fail(sql, "<initial> cannot be read: %s", initial->obstacle);
    if (everyday && load->step->excepted && everyday->headings->len == 0)
        sql_fail(sql, "<columns> has no source yet to tell which of the old table's columns to take; name them with "
                      "<column>, or run when the first file has come");
    if (!sql_ok(sql))
        return NULL;
    if (everyday)
        extract_put_off(everyday, initial->watermark);
    table->progress.takeover.is_done = TRUE;
    OldRows *old = POOL_NEW(sql->pool, OldRows, 1);
    Load *own = POOL_NEW(sql->pool, Load, 1);
    Step *stage = stage_of(sql->pool, load->step, table);
    *old = (OldRows){load, table, table_copy(sql->pool, table), NULL};
    *own = *load;
    own->step = stage;
    own->initial = initial;
    Extract *extract = extract_start(own, NULL);
    if (sql_ok(sql))
        survey_source(extract, NULL);
    if (sql_ok(sql))
        match_columns(old, stage, extract);
    if (!sql_ok(sql))
        return NULL;
    own->masks = masks_read(own, table);
    old->landed = land_extract(extract, stage->table, load->as_of, NULL);
    uuids_align_keys(old->landed, table);
    long_keys_reject(old->landed, table, layout_identity(own, old->landed->layout));
    load->counts.read += load->initial_rows = own->counts.read;
    return sql_ok(sql) ? old : NULL;
}

void initial_close(const OldRows *old, const char *what)
{
    Load *load = old->load;
    LOAD_TELL(load, "Takes over %s.", what);
    if (sql_ok(load->sql) && rejects_count(load->rejects) > 0)
        LOAD_WARN(load,
                  "<initial> is read once, so its bad rows are left out for good, unless you `starload undo` this run");
    if (load->step->initial->watermark)
        LOAD_TELL(load, "Reads its source from %s on, less the overlap.", load->step->initial->watermark);
}
