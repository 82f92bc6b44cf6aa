#include "core/reader.h"

Reader *reader_new(size_t size)
{
    Pool *pool = pool_new();
    Reader *reader = pool_own(pool, g_malloc0(size), g_free);
    reader->pool = pool;
    reader->headings = pool_array(pool);
    return reader;
}

void reader_free(Reader *reader)
{
    if (!reader)
        return;
    if (reader->close)
        reader->close(reader);
    pool_free(reader->pool);
}

Heading *reader_add_heading(Reader *reader, Slice name, Type type, Typing typing)
{
    Heading *heading = POOL_NEW(reader->pool, Heading, 1);
    name = slice_trim(name);
    *heading = (Heading){.name = name.length ? pool_take(reader->pool, g_strndup(name.text, name.length))
                                             : pool_printf(reader->pool, "column%u", reader->headings->len + 1),
                         .type = type,
                         .typing = typing};
    g_ptr_array_add(reader->headings, heading);
    return heading;
}

void reader_allot_fields(Reader *reader)
{
    reader->fields = POOL_NEW(reader->pool, Slice, reader->headings->len + 1);
}

const char *reader_excess(const Reader *reader)
{
    size_t size = 0;
    for (guint i = 0; i < reader->headings->len; i++) {
        if (reader->fields[i].length > MAX_FIELD_BYTES)
            return FIELD_TOO_LONG;
        size += reader->fields[i].length;
    }
    return size > MAX_ROW_BYTES ? ROW_TOO_LONG : NULL;
}

GPtrArray *reader_rows(Reader *reader, Pool *pool, GError **error)
{
    GPtrArray *rows = pool_array(pool);
    GError *failure = NULL;
    while (reader->next(reader, &failure)) {
        const char **row = POOL_NEW(pool, const char *, reader->headings->len + 1);
        for (guint i = 0; i < reader->headings->len; i++)
            row[i] = pool_take(pool, g_strndup(reader->fields[i].text, reader->fields[i].length));
        g_ptr_array_add(rows, row);
    }
    if (!failure)
        return rows;
    g_propagate_error(error, failure);
    return NULL;
}

GPtrArray *headings_copy(Pool *pool, const GPtrArray *headings)
{
    GPtrArray *copies = pool_array(pool);
    FOR_EACH (const Heading, heading, headings) {
        Heading *copy = POOL_NEW(pool, Heading, 1);
        *copy = *heading;
        copy->name = pool_copy(pool, heading->name);
        g_ptr_array_add(copies, copy);
    }
    return copies;
}

int heading_index(const GPtrArray *headings, const char *name)
{
    for (guint i = 0; i < headings->len; i++)
        if (name_equal(((const Heading *)headings->pdata[i])->name, name))
            return (int)i;
    return -1;
}

GPtrArray *heading_names(Pool *pool, const GPtrArray *headings)
{
    GPtrArray *names = pool_array(pool);
    FOR_EACH (const Heading, heading, headings)
        array_add(names, heading->name);
    return names;
}
