#include "etl/init/selection.h"

#include "etl/init/names.h"

#include <string.h>

static const char *new_alias(const Selection *selection, const SourceTable *table)
{
    const char *name = table->name;
    if (name_means(name, MEANS_DIMENSION) && g_ascii_strncasecmp(name, "dim", strlen("dim")) == 0)
        name += strlen("dim") + (name[strlen("dim")] == '_');
    const char letter = g_ascii_isalpha(*name) ? g_ascii_tolower(*name) : 't';
    return draft_unique(selection->draft, selection->aliases, pool_printf(selection->draft->pool, "%c", letter));
}

Selection *selection_new(const Draft *draft, const SourceTable *table, const char *own_columns)
{
    Pool *pool = draft->pool;
    Selection *selection = POOL_NEW(pool, Selection, 1);
    *selection = (Selection){.draft = draft,
                             .table = table,
                             .fields = pool_array(pool),
                             .joins = pool_array(pool),
                             .joined = pool_array(pool),
                             .names = text_split(pool, own_columns),
                             .aliases = pool_array(pool),
                             .omitted = pool_array(pool)};
    selection->alias = new_alias(selection, table);
    return selection;
}

const char *selection_column(const Selection *selection, const char *alias, const char *column)
{
    return pool_printf(selection->draft->pool, "%s.%s", alias, draft_quote(selection->draft, column));
}

static const Field *add_field(const Selection *selection, const Field *model, const char *name)
{
    Field *field = POOL_NEW(selection->draft->pool, Field, 1);
    *field = *model;
    /* The SQLite driver would cut the name at a dot. */
    if (odbc_engine(selection->draft->odbc) == ENGINE_SQLITE)
        name = text_replace(selection->draft->pool, name, ".", "_");
    field->heading.name = draft_unique(selection->draft, selection->names, name);
    g_ptr_array_add(selection->fields, field);
    return field;
}

const Field *selection_take(Selection *selection, const char *alias, const Heading *heading, const char *name)
{
    return add_field(selection,
                     &(Field){*heading, selection_column(selection, alias, heading->name), heading->name, alias}, name);
}

const Field *selection_compute(Selection *selection, const char *sql, const Heading *heading)
{
    return add_field(selection, &(Field){.heading = *heading, .sql = sql}, heading->name);
}

void selection_take_table(Selection *selection, const GPtrArray *keys)
{
    FOR_EACH (const Heading, heading, selection->table->headings) {
        /* A lookup lists its columns with commas. */
        if (name_index(keys, heading->name) >= 0)
            selection_take(selection, selection->alias, heading,
                           text_replace(selection->draft->pool, heading->name, ",", "_"));
        else if (!draft_omits(selection->draft, heading, NULL, selection->omitted))
            selection_take(selection, selection->alias, heading, heading->name);
    }
}

const Field *selection_find(const Selection *selection, const char *column)
{
    FOR_EACH (const Field, field, selection->fields)
        if (field->alias == selection->alias && name_equal(field->column, column))
            return field;
    return NULL;
}

const char *selection_join(Selection *selection, const char *alias, const ForeignKey *key)
{
    Pool *pool = selection->draft->pool;
    const char *target = new_alias(selection, key->target);
    GPtrArray *pairs = pool_array(pool);
    for (guint i = 0; i < key->columns->len; i++)
        array_add(pairs,
                  pool_printf(pool, "%s = %s", selection_column(selection, target, key->target_columns->pdata[i]),
                              selection_column(selection, alias, key->columns->pdata[i])));
    array_add(selection->joins,
              pool_printf(pool, "LEFT JOIN %s %s ON %s", key->target->in_sql, target, text_join(pool, pairs, " AND ")));
    if (name_index(selection->joined, key->target->name) < 0)
        array_add(selection->joined, key->target->name);
    return target;
}

void selection_narrow_join(const Selection *selection, const char *test)
{
    const char *join = g_ptr_array_steal_index(selection->joins, selection->joins->len - 1);
    array_add(selection->joins, pool_printf(selection->draft->pool, "%s AND %s", join, test));
}

const char *selection_from(const Selection *selection, const char *indent)
{
    GString *sql = pool_string(selection->draft->pool);
    g_string_printf(sql, "FROM %s %s", selection->table->in_sql, selection->alias);
    FOR_EACH (const char, join, selection->joins)
        g_string_append_printf(sql, "\n%s  %s", indent, join);
    return sql->str;
}

const char *selection_sql(const Selection *selection, const char *indent, const GPtrArray *fields,
                          const GPtrArray *tests)
{
    const Draft *draft = selection->draft;
    Pool *pool = draft->pool;
    GPtrArray *items = pool_array(pool);
    array_add(items, "SELECT");
    FOR_EACH (const Field, field, fields) {
        const gboolean is_renamed = g_strcmp0(field->column, field->heading.name) != 0;
        array_add(items, pool_printf(pool, "%s%s%s%s", field->sql, is_renamed ? " AS " : "",
                                     is_renamed ? draft_quote(draft, field->heading.name) : "",
                                     items->len < fields->len ? "," : ""));
    }
    GString *sql = pool_string(pool);
    g_string_printf(sql, "%s\n%s  %s", draft_wrapped(draft, items, pool_printf(pool, "%s    ", indent)), indent,
                    selection_from(selection, indent));
    for (guint i = 0; tests && i < tests->len; i++)
        g_string_append_printf(sql, "\n%s  %s %s", indent, i == 0 ? "WHERE" : "  AND", (const char *)tests->pdata[i]);
    return sql->str;
}

/* Gives the column that can be the watermark as the query stands, or NULL. */
static const char *offer_watermark(const Selection *selection)
{
    const Draft *draft = selection->draft;
    const Heading *changed = headings_change_time(selection->table->headings);
    const Field *field = changed ? selection_find(selection, changed->name) : NULL;
    if (!field)
        return NULL;
    const char *name = field->heading.name;
    if (selection->joins->len > 0) {
        draft_comment(draft, "    ",
                      "With watermark=\"%s\", a run would read only the rows of %s that have changed, but would miss "
                      "changes in %s.",
                      name, selection->table->name, text_join(draft->pool, selection->joined, ", "));
        return NULL;
    }
    if (!type_is_time(changed->type)) {
        draft_comment(draft, "    ",
                      "If %s holds a time or a number that rises with each change, add watermark=\"%s\".", name, name);
        return NULL;
    }
    draft_comment(draft, "    ", "A run reads only what is new. Remove the watermark unless every change sets %s.",
                  name);
    return name;
}

void selection_draft(const Selection *selection, const GPtrArray *tests)
{
    const char *watermark = offer_watermark(selection);
    draft_query(selection->draft, "    ", watermark, selection_sql(selection, "    ", selection->fields, tests));
}
