/* `init --odbc --fact`: a star around one source table, from its keys. */
#include "etl/init/names.h"
#include "etl/init/selection.h"
#include "etl/init/star.h"

enum { YEARS_AHEAD = 5 };

/* An earlier link to the same columns, of which this one is another role; or NULL. */
static const Link *first_role(const Star *star, const Link *link)
{
    Pool *pool = star->draft->pool;
    FOR_EACH (const Link, other, star->links)
        if (source_table_equal(other->key->target, link->key->target) &&
            name_equal(text_join(pool, other->key->target_columns, ","),
                       text_join(pool, link->key->target_columns, ",")))
            return other == link ? NULL : other;
    return NULL;
}

static void look_for_old_table(const Star *star, Link *link, Seek seek)
{
    const Link *first = first_role(star, link);
    const GPtrArray *columns = link->key->target_columns;
    const OldTable *old = first               ? first->old
                          : columns->len == 1 ? draft_study(star->draft, link->key->target, seek)
                                              : NULL;
    link->old = old && name_equal(old->surrogate, columns->pdata[0]) ? old : NULL;
}

static const Heading *day_of_calendar(const ForeignKey *key)
{
    FOR_EACH (const Heading, heading, key->target->headings)
        if (key->columns->len == 1 && type_is_time(heading->type) && name_means(key->target->name, MEANS_CALENDAR))
            return heading;
    return NULL;
}

/* One type 2 dimension shows the source to be a warehouse, whose other dimensions are then taken over too. */
static void look_for_old_star(Star *star)
{
    FOR_EACH (Link, link, star->links) {
        look_for_old_table(star, link, SEEK_EVIDENT);
        star->is_old |= link->old != NULL;
    }
    FOR_EACH (Link, link, star->links) {
        if (!star->is_old || link->old)
            continue;
        link->day = day_of_calendar(link->key);
        if (!link->day)
            look_for_old_table(star, link, SEEK_TYPE_1);
    }
}

/* Takes the table's first date that every fact has, or else its first date. */
static void look_for_when(Star *star, const Link *through)
{
    const Draft *draft = star->draft;
    Selection *selection = selection_new(draft, star->fact, "");
    const char *alias = through ? selection_join(selection, selection->alias, through->key) : selection->alias;
    FOR_EACH (const Heading, heading, (through ? through->key->target : star->fact)->headings) {
        /* The roles of an old calendar are as good as dates of the fact's own. */
        const gboolean is_rival = star->when.through == through || (through && through->day);
        const gboolean is_settled = star->when.heading && (!star->when.has_nulls || !is_rival);
        if (is_settled || !type_is_time(heading->type) || name_means(heading->name, MEANS_NO_EVENT) ||
            heading_tracks_changes(heading) || (through && through->day && heading != through->day))
            continue;
        const char *column = selection_column(selection, alias, heading->name);
        const char *const *row = draft_ask(draft, pool_printf(draft->pool, "SELECT count(*) - count(%s), min(%s) %s",
                                                              column, column, selection_from(selection, "")));
        if (row && (!star->when.heading || text_integer(row[0]) == 0))
            star->when = (When){heading, through, text_integer(row[0]) > 0, text_integer(row[1])};
    }
}

/* An old fact's own dates often say when it was loaded, and those of its dimensions say nothing of it. */
static void choose_when(Star *star)
{
    FOR_EACH (const Link, link, star->links)
        if (link->day)
            look_for_when(star, link);
    look_for_when(star, NULL);
    FOR_EACH (const Link, link, star->links)
        if (!link->day && !link->old)
            look_for_when(star, link);
}

static const char *draft_calendar(const Star *star)
{
    Draft *draft = star->draft;
    const GDate today = instant_date(draft->call->as_of);
    const int year = g_date_get_year(&today);
    const gboolean is_plausible = star->when.first_year >= FIRST_YEAR && star->when.first_year <= year;
    const char *name = draft_unique(draft, draft->steps, "DimDate");
    draft_begin_step(draft, "");
    FOR_EACH (const Link, link, star->links)
        if (link->day && !first_role(star, link))
            draft_comment(draft, "  ", "This takes the place of the old %s, and has its own columns.",
                          link->key->target->name);
    draft_comment(draft, "  ", "A day outside this range is added when a fact has it.");
    draft_line(draft, "  <calendar name=\"%s\" from=\"%d-01-01\" to=\"%d-12-31\"/>", name,
               is_plausible ? (int)star->when.first_year : year, year + YEARS_AHEAD);
    return name;
}

static void draft_dimensions(const Star *star)
{
    GPtrArray *apart = pool_array(star->draft->pool);
    array_add(apart, star->fact);
    FOR_EACH (const Link, link, star->links)
        array_add(apart, link->key->target);
    FOR_EACH (Link, link, star->links) {
        const Link *first = first_role(star, link);
        const DimensionPlan plan = {link->key->target, link->key->target_columns, link->old, apart};
        link->dimension = link->day ? star->calendar : first ? first->dimension : draft_dimension(star->draft, &plan);
    }
}

void draft_star(Draft *draft)
{
    Star star = {draft, draft_connect(draft, draft->call->options.fact), .links = pool_array(draft->pool)};
    if (!star.fact)
        return;
    const GPtrArray *keys = draft_foreign_keys(draft, star.fact);
    FOR_EACH (const ForeignKey, key, keys) {
        Link *link = POOL_NEW(draft->pool, Link, 1);
        link->key = key;
        g_ptr_array_add(star.links, link);
    }
    look_for_old_star(&star);
    choose_when(&star);
    if (draft->call->error)
        return;
    if (keys->len == 0)
        console_warn("%s declares no foreign keys, so the draft has no dimensions but the calendar", star.fact->name);
    star.calendar = draft_calendar(&star);
    draft_dimensions(&star);
    draft_fact(&star);
}
