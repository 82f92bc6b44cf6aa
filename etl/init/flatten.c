#include "etl/init/flatten.h"

#include "etl/init/names.h"

#include <string.h>

/* More than this, nobody would keep. */
enum { MAX_JOINS = 10, MAX_JOINED_COLUMNS = 50 };
/* PostgreSQL cuts names at 63 bytes, and a number may be added. */
enum { MAX_NAME_LENGTH = 60 };

typedef struct Branch Branch;
struct Branch {
    const SourceTable *table;
    Branch *parent;        /* NULL for the dimension's own table */
    const ForeignKey *key; /* of the parent */
    const GPtrArray *keys; /* its own */
    int depth;
    GPtrArray *headings; /* those to take */
    gboolean is_needed;  /* it, or a table behind it, has some */
    const char *role, *alias;
    const char *resident; /* the joined table whose address this is part of: a rental has `store_city`, not `city` */
};

typedef struct {
    Selection *selection;
    const GPtrArray *apart;
    GPtrArray *branches; /* nearest first */
    guint column_count;
    GPtrArray *passed;
} Tree;

/* A number that only links two tables says nothing once they are one. */
static gboolean is_link(const Branch *branch, const Heading *heading)
{
    FOR_EACH (const ForeignKey, key, branch->keys)
        if (heading->type.kind == TYPE_INTEGER && name_index(key->columns, heading->name) >= 0)
            return TRUE;
    return name_index(branch->key->target_columns, heading->name) >= 0;
}

/* SQLite and MariaDB let a foreign key refer to columns that are not unique. */
static gboolean finds_one_row(const Draft *draft, const ForeignKey *key)
{
    Pool *pool = draft->pool;
    gboolean has_primary_key = key->target->primary_key->len > 0;
    FOR_EACH (const char, column, key->target->primary_key)
        has_primary_key &= name_index(key->target_columns, column) >= 0;
    if (has_primary_key)
        return TRUE;
    GPtrArray *columns = pool_array(pool);
    FOR_EACH (const char, column, key->target_columns)
        array_add(columns, draft_quote(draft, column));
    const char *const *row =
        draft_ask(draft, pool_printf(pool,
                                     "SELECT count(*) FROM (SELECT 1 AS one FROM %s WHERE %s IS NOT NULL\n"
                                     "GROUP BY %s HAVING count(*) > 1) repeated",
                                     key->target->in_sql, text_join(pool, columns, " IS NOT NULL AND "),
                                     text_join(pool, columns, ", ")));
    return row && text_integer(row[0]) == 0;
}

/* A table is joined only by its shortest ways, which also ends every circle. */
static const char *why_not_joined(const Tree *tree, const Branch *parent, const ForeignKey *key)
{
    FOR_EACH (const Branch, branch, tree->branches)
        if (branch->depth <= parent->depth && source_table_equal(branch->table, key->target))
            return "already here";
    FOR_EACH (const SourceTable, table, tree->apart)
        if (source_table_equal(table, key->target))
            return "a step of its own";
    if (tree->branches->len > MAX_JOINS)
        return "too many joins";
    if (tree->column_count + key->target->headings->len > MAX_JOINED_COLUMNS)
        return "too many columns";
    return finds_one_row(tree->selection->draft, key) ? NULL : "several rows match";
}

static void grow(Tree *tree, Branch *parent, const ForeignKey *key)
{
    const Draft *draft = tree->selection->draft;
    Pool *pool = draft->pool;
    const char *reason = why_not_joined(tree, parent, key);
    if (reason) {
        const char *note = pool_printf(pool, "%s by %s.%s (%s)", key->target->name, parent->table->name,
                                       text_join(pool, key->columns, "+"), reason);
        if (name_index(tree->passed, note) < 0)
            array_add(tree->passed, note);
        return;
    }
    Branch *branch = POOL_NEW(pool, Branch, 1);
    *branch = (Branch){key->target,
                       parent,
                       key,
                       draft_foreign_keys(draft, key->target),
                       parent->depth + 1,
                       .headings = pool_array(pool)};
    FOR_EACH (const Heading, heading, key->target->headings)
        if (!is_link(branch, heading) && !heading_tracks_changes(heading) &&
            !draft_omits(draft, heading, key->target->name, tree->selection->omitted))
            array_add(branch->headings, heading);
    for (Branch *on_way = branch; on_way && branch->headings->len > 0; on_way = on_way->parent)
        on_way->is_needed = TRUE;
    tree->column_count += branch->headings->len;
    g_ptr_array_add(tree->branches, branch);
}

/* What the dimension calls a joined table: `billing_address`, and behind that `billing_address_city`. */
static const char *role_of(const Tree *tree, const Branch *branch)
{
    Pool *pool = tree->selection->draft->pool;
    const GPtrArray *columns = branch->key->columns;
    const char *last = columns->pdata[columns->len - 1], *role = name_without_id(pool, last);
    gboolean is_told_by_column = columns->len == 1 && strcmp(role, last) != 0;
    FOR_EACH (const Branch, other, tree->branches) {
        if (other == branch || !source_table_equal(other->table, branch->table))
            continue;
        if (other->parent != branch->parent)
            return name_within(pool, branch->parent->role, role);
        is_told_by_column = TRUE;
    }
    return is_told_by_column ? role : branch->table->name;
}

static gboolean is_ambiguous(const Tree *tree, const Branch *branch, const char *name)
{
    FOR_EACH (const Branch, other, tree->branches)
        if (other != branch && heading_index(other->headings, name) >= 0)
            return TRUE;
    return name_index(tree->selection->names, name) >= 0 || name_means(name, MEANS_LITTLE);
}

static const char *name_of(const Tree *tree, const Branch *branch, const char *column)
{
    Pool *pool = tree->selection->draft->pool;
    const char *name = is_ambiguous(tree, branch, column) ? name_within(pool, branch->role, column) : column;
    if (branch->resident && !g_str_has_prefix(name, branch->resident))
        name = name_within(pool, branch->resident, name);
    return strlen(name) <= MAX_NAME_LENGTH ? name : column;
}

static void join(const Tree *tree, Branch *branch)
{
    const Branch *parent = branch->parent;
    branch->role = role_of(tree, branch);
    branch->resident =
        !parent->resident && name_means(branch->table->name, MEANS_ADDRESS) ? parent->role : parent->resident;
    branch->alias = selection_join(tree->selection, parent->alias, branch->key);
    FOR_EACH (const Heading, heading, branch->headings)
        selection_take(tree->selection, branch->alias, heading, name_of(tree, branch, heading->name));
}

const GPtrArray *selection_flatten(Selection *selection, const GPtrArray *apart)
{
    Pool *pool = selection->draft->pool;
    Tree tree = {selection, apart, pool_array(pool), .passed = pool_array(pool)};
    Branch root = {.table = selection->table,
                   .keys = draft_foreign_keys(selection->draft, selection->table),
                   .headings = pool_array(pool),
                   .alias = selection->alias};
    g_ptr_array_add(tree.branches, &root);
    for (guint i = 0; i < tree.branches->len; i++) {
        Branch *branch = tree.branches->pdata[i];
        FOR_EACH (const ForeignKey, key, branch->keys)
            grow(&tree, branch, key);
    }
    FOR_EACH (Branch, branch, tree.branches)
        if (branch->parent && branch->is_needed)
            join(&tree, branch);
    return tree.passed;
}
