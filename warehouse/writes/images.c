#include "warehouse/writes/images.h"

Table *images_table(Pool *pool, const Table *table)
{
    Table *images = catalog_side_table(pool, table, "images");
    table_add(pool, images, "starload_revision", TYPE(TYPE_INTEGER), ROLE_VALUE);
    table_add(pool, images, "starload_sign", TYPE(TYPE_INTEGER), ROLE_VALUE);
    FOR_EACH (const Column, column, table->columns)
        table_add(pool, images, column->name, column->type, ROLE_VALUE);
    return images;
}

void images_keep(const Sql *outer, Table *table, ImageSign sign, const char *from)
{
    Sql *sql = sql_scope(outer);
    const Table *images = images_table(sql->pool, table);
    if (!table->progress.has_images) {
        sql_drop(sql, images);
        sql_create(sql, images);
    }
    table->progress.has_images = TRUE;
    sql_set(sql, "from", from);
    sql_set_table(sql, "images", images);
    sql_set_list(sql, "all", table->columns);
    sql_set_integer(sql, "revision", table->progress.revision);
    sql_set_integer(sql, "sign", sign);
    sql_write(sql, images,
              "INSERT INTO {images} (starload_revision, starload_sign, {all})\n"
              "SELECT {revision}, {sign}, {all|a.@} FROM {from}");
}

void images_skip(Table *table)
{
    table->progress.untracked = ++table->progress.revision;
}

void images_discard(const Sql *sql, Table *table)
{
    if (table->progress.has_images)
        sql_drop(sql, images_table(sql->pool, table));
    table->progress.has_images = FALSE;
    if (table->progress.revision > 0)
        images_skip(table);
}

void images_prune(const Sql *outer, const Catalog *catalog, const Table *table)
{
    if (!table->progress.has_images)
        return;
    gint64 read_by_all = table->progress.revision;
    const GPtrArray *watchers = catalog_watchers(outer->pool, catalog, table);
    FOR_EACH (const Table, aggregate, watchers)
        FOR_EACH (const Reading, reading, aggregate->reads)
            if (name_equal(reading->table, table->name))
                read_by_all = MIN(read_by_all, reading->revision);
    const Table *images = images_table(outer->pool, table);
    Sql *sql = sql_about(outer, images);
    sql_set_integer(sql, "revision", read_by_all);
    sql_write(sql, images, "DELETE FROM {table} WHERE starload_revision <= {revision}");
}
