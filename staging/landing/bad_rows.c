/* Landed rows that turn out to be bad, and how a message cites one. */
#include "staging/landing/landed.h"

/* An input as the analyst knows it: by its source column. */
static const char *label_of(const Landed *landed, const char *input)
{
    FOR_EACH (const Field, field, landed->layout->fields)
        if (field->input && name_equal(field->input->name, input))
            return field->use == USE_ORDER || field->use == USE_FILE ? NULL
                   : field->use == USE_TOLD      ? pool_printf(landed->load->sql->pool, "gives %s", field->source)
                   : field->use == USE_OPERATION ? "is a delete"
                                                 : field->source;
    return NULL;
}

const char *landed_cite(const Landed *landed, Pool *pool, const GPtrArray *inputs, const Slice *row,
                        const GPtrArray *wanted)
{
    GPtrArray *parts = pool_array(pool);
    for (guint i = 0; i < inputs->len; i++) {
        const char *name = ((const Column *)inputs->pdata[i])->name, *label = label_of(landed, name);
        if (label && name_index(column_names(pool, wanted), name) >= 0)
            array_add(parts, pool_printf(pool, "%s=%s", label, text_cite(pool, row[i])));
    }
    return text_join(pool, parts, ", ");
}

const char *landed_place(const Landed *landed, Pool *pool, Slice place)
{
    gint64 number = 0;
    return extract_place(landed->extract, pool,
                         number_read_integer(place, NUMBERS_PLAIN, &number) == NUMBER_OK ? number : 0);
}

Sql *landed_scope(const Landed *landed)
{
    Sql *sql = sql_scope(landed->load->sql);
    sql_set_verbatim(sql, "rows", landed->rows);
    sql_set_list(sql, "inputs", layout_inputs(landed->load, landed->layout));
    sql_set_list(sql, "identity", layout_identity(landed->load, landed->layout));
    return sql;
}

void landed_reject(Landed *landed, const char *joins, const char *condition, const GPtrArray *about, const char *cause)
{
    Sql *sql = landed_scope(landed);
    const GPtrArray *inputs = layout_inputs(landed->load, landed->layout);
    sql_set_verbatim(sql, "joins", joins);
    sql_set_verbatim(sql, "condition", condition);
    g_autoptr(Reader) reader = sql_query(sql, "SELECT {inputs|s.@}, s.starload_place FROM {rows} s{joins}\n"
                                              "WHERE {condition} ORDER BY s.starload_place");
    while (sql_next(sql, reader)) {
        g_autoptr(Pool) pool = pool_new();
        const Reject reject = {
            landed_place(landed, pool, reader->fields[inputs->len]),
            pool_printf(pool, "%s %s", landed_cite(landed, pool, inputs, reader->fields, about), cause),
            landed_cite(landed, pool, inputs, reader->fields, inputs)};
        rejects_add(landed->load->rejects, reject, sql->error);
    }
    if (!reader || reader->line == 0)
        return;
    g_clear_pointer(&reader, reader_free);
    /* The condition may come out otherwise later, as when another lookup has added the member. */
    sql_make(sql, "good", "SELECT s.* FROM {rows} s{joins} WHERE NOT coalesce({condition}, {false})");
    landed->rows = sql_text(sql, "{good}");
}
