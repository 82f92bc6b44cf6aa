#include "warehouse/writes/images.h"

#include "warehouse/sql/writing.h"

void images_keep(const Sql *outer, const Catalog *catalog, const Table *table, ImageSign sign, const char *from)
{
    Sql *sql = sql_scope(outer);
    const Table *images = side_provide(sql, catalog, table, SIDE_IMAGES);
    sql_set_verbatim(sql, "from", from);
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

void images_drop(const Sql *sql, const Catalog *catalog, Table *table)
{
    side_drop(sql, catalog, table, SIDE_IMAGES);
    images_skip(table);
}

void images_prune(const Sql *outer, const Catalog *catalog, Table *table)
{
    gint64 read_by_all = table->progress.revision;
    const GPtrArray *watchers = catalog_watchers(outer->pool, catalog, table);
    FOR_EACH (const Table, aggregate, watchers)
        if (revision_seen(aggregate, table) >= table->progress.untracked)
            read_by_all = MIN(read_by_all, revision_seen(aggregate, table));
    if (watchers->len == 0) {
        side_drop(outer, catalog, table, SIDE_IMAGES);
        table->progress.untracked = table->progress.revision;
    } else if (read_by_all > table->progress.pruned) {
        const Table *images = side_table(outer->pool, catalog, table, SIDE_IMAGES);
        Sql *sql = sql_about(outer, images);
        sql_set_integer(sql, "revision", read_by_all);
        sql_write(sql, images, "DELETE FROM {table} WHERE starload_revision <= {revision}");
    }
    table->progress.pruned = read_by_all;
}
