#include "staging/load/rejects.h"

#include "warehouse/state/runlog.h"

#include <string.h>

enum { SUMMARIZED = 5, CONTENT_BYTES = 64 * 1024 };
enum { AT_RUN, AT_STEP, AT_NUMBER, AT_PLACE, AT_CAUSE, AT_CONTENT, REJECT_WIDTH };

struct Rejects {
    gint64 run, earlier;
    const char *step;
    Spool *spool;
    GString *summary;
};

Rejects *rejects_new(Pool *pool, gint64 run, const char *step, gint64 earlier)
{
    Rejects *rejects = POOL_NEW(pool, Rejects, 1);
    *rejects = (Rejects){run, earlier, step, spool_new(pool, REJECT_WIDTH), pool_string(pool)};
    return rejects;
}

gboolean rejects_add(Rejects *rejects, Reject reject, GError **error)
{
    const gint64 number = rejects_count(rejects) + 1;
    g_autofree char *place = g_utf8_make_valid(reject.place, -1);
    g_autofree char *content = g_utf8_make_valid(reject.content, (gssize)strnlen(reject.content, CONTENT_BYTES));
    if (number <= SUMMARIZED)
        g_string_append_printf(rejects->summary, "\n  %s: %s", place, reject.cause);
    const Value row[REJECT_WIDTH] = {
        value_of_integer(rejects->run), value_of_text(rejects->step), value_of_integer(rejects->earlier + number),
        value_of_text(place),           value_of_text(reject.cause),  value_of_text(content)};
    return spool_add(rejects->spool, row, error);
}

gint64 rejects_count(const Rejects *rejects)
{
    return spool_count(rejects->spool);
}

const char *rejects_summary(const Rejects *rejects)
{
    return rejects->summary->str;
}

void rejects_save(const Sql *sql, Rejects *rejects)
{
    runlog_rejects(sql, rejects->spool);
}

void rejects_visit(Rejects *rejects, void (*visit)(Slice place, Slice cause))
{
    if (!spool_rewind(rejects->spool, NULL))
        return;
    for (const Value *row; (row = spool_next(rejects->spool, NULL));)
        visit((Slice){row[AT_PLACE].text, row[AT_PLACE].length}, (Slice){row[AT_CAUSE].text, row[AT_CAUSE].length});
}
