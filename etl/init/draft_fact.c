/* The <fact> of a drafted star. */
#include "etl/init/names.h"
#include "etl/init/selection.h"
#include "etl/init/star.h"

typedef struct {
    const Link *link;  /* NULL for a date that the fact has itself, or borrows */
    GPtrArray *fields; /* what it is looked up by */
    const char *name, *dimension;
} Lookup;

typedef struct {
    const Star *star;
    Draft *draft;
    Selection *selection;
    GPtrArray *lookups;
    const Field *at;
    GPtrArray *grain; /* of Field */
} Fact;

/* Whether the fact's column holds a key that only the old warehouse knows. */
static gboolean holds_old_key(const Link *link)
{
    return link && (link->old || link->day);
}

static Lookup *add_lookup(const Fact *fact, const Link *link, const char *dimension)
{
    Lookup *lookup = POOL_NEW(fact->draft->pool, Lookup, 1);
    *lookup = (Lookup){link, pool_array(fact->draft->pool), .dimension = dimension};
    g_ptr_array_add(fact->lookups, lookup);
    return lookup;
}

/* An everyday source has no surrogate keys, so the stand-in for it gets business keys from the old dimension. */
static void take_business_key(Fact *fact, const Lookup *lookup)
{
    Pool *pool = fact->draft->pool;
    Selection *selection = fact->selection;
    const Link *link = lookup->link;
    const GPtrArray *headings = link->key->target->headings;
    const char *alias = selection_join(selection, selection->alias, link->key);
    const char *role = name_without_id(pool, link->key->columns->pdata[0]);
    if (link->day) {
        const Field *day = selection_take(selection, alias, link->day, name_within(pool, role, "date"));
        array_add(lookup->fields, day);
        fact->at = link == fact->star->when.through ? day : fact->at;
        return;
    }
    if (link->old->unknown->len > 0)
        selection_narrow_join(selection,
                              pool_printf(pool, "%s > 0", selection_column(selection, alias, link->old->surrogate)));
    FOR_EACH (const char, key, link->old->keys) {
        const gboolean is_unclear = name_index(selection->names, key) >= 0 || name_means(key, MEANS_LITTLE) ||
                                    name_means(key, MEANS_ROW_NUMBER);
        array_add(lookup->fields, selection_take(selection, alias, headings->pdata[heading_index(headings, key)],
                                                 is_unclear ? name_within(pool, role, key) : key));
    }
}

static void take_link(Fact *fact, const Link *link)
{
    const Lookup *lookup = add_lookup(fact, link, link->dimension);
    if (holds_old_key(link)) {
        take_business_key(fact, lookup);
        return;
    }
    FOR_EACH (const char, column, link->key->columns)
        array_add(lookup->fields, selection_find(fact->selection, column));
}

static const Field *take_time(const Fact *fact)
{
    Selection *selection = fact->selection;
    const When *when = &fact->star->when;
    if (!when->heading)
        return selection_compute(selection, "'9999-01-01'", &(Heading){.name = "AsOf", .type = TYPE(TYPE_DATE)});
    if (!when->through)
        return selection_find(selection, when->heading->name);
    return selection_take(selection, selection_join(selection, selection->alias, when->through->key), when->heading,
                          when->heading->name);
}

/* The lookup of a foreign key that the field is a column of, or stands in for; or NULL. */
static const Lookup *lookup_of(const Fact *fact, const Field *field)
{
    FOR_EACH (const Lookup, lookup, fact->lookups)
        if (lookup->link &&
            (g_ptr_array_find(lookup->fields, field, NULL) ||
             (field->alias == fact->selection->alias && name_index(lookup->link->key->columns, field->column) >= 0)))
            return lookup;
    return NULL;
}

static void look_up_dates(const Fact *fact)
{
    FOR_EACH (const Field, field, fact->selection->fields) {
        const Lookup *other = lookup_of(fact, field);
        if (type_is_time(field->heading.type) && field->column && !heading_tracks_changes(&field->heading) &&
            !(other && holds_old_key(other->link)))
            array_add(add_lookup(fact, NULL, fact->star->calendar)->fields, field);
    }
}

static void add_to_grain(const Fact *fact, const Field *field)
{
    const Lookup *lookup = lookup_of(fact, field);
    GPtrArray *alone = pool_array(fact->draft->pool);
    array_add(alone, field);
    FOR_EACH (const Field, part, lookup && holds_old_key(lookup->link) ? lookup->fields : alone)
        if (!g_ptr_array_find(fact->grain, part, NULL))
            array_add(fact->grain, part);
}

static void choose_grain(const Fact *fact)
{
    const Selection *selection = fact->selection;
    const GPtrArray *primary_key = selection->table->primary_key;
    FOR_EACH (const char, column, primary_key)
        if (selection_find(selection, column))
            add_to_grain(fact, selection_find(selection, column));
    if (fact->grain->len > 0)
        return;
    console_warn("%s has no primary key; check the draft's guess at its grain", selection->table->name);
    FOR_EACH (const Field, field, selection->fields)
        if (field->alias == selection->alias &&
            (field == selection->fields->pdata[0] || field == fact->at || lookup_of(fact, field)))
            add_to_grain(fact, field);
}

/* A lookup takes the place, and the name, of a column with an old key. */
static void name_lookups(const Fact *fact)
{
    Pool *pool = fact->draft->pool;
    Selection *selection = fact->selection;
    FOR_EACH (Lookup, lookup, fact->lookups) {
        const Field *first = lookup->fields->pdata[0];
        const Field *replaced =
            holds_old_key(lookup->link) ? selection_find(selection, lookup->link->key->columns->pdata[0]) : NULL;
        const char *role = lookup->fields->len == 1 ? first->heading.name : lookup->link->key->target->name;
        lookup->name = replaced ? replaced->heading.name
                                : draft_unique(fact->draft, selection->names,
                                               name_titled(pool, "", name_without_id(pool, role), "Key"));
        g_ptr_array_remove(selection->fields, (gpointer)replaced);
    }
}

static gboolean is_column(const Fact *fact, const Field *field)
{
    return !g_ptr_array_find(fact->grain, field, NULL) && (field == fact->at || !lookup_of(fact, field));
}

/* The calendar's key of a date, such as 20240301. */
static const char *day_key(const Draft *draft, const char *date)
{
    const Engine engine = odbc_engine(draft->odbc);
    if (engine == ENGINE_SQLITE)
        return pool_printf(draft->pool, "CAST(strftime('%%Y%%m%%d', %s) AS integer)", date);
    if (engine == ENGINE_MARIADB || engine == ENGINE_SQL_SERVER)
        return pool_printf(draft->pool, "year(%s) * 10000 + month(%s) * 100 + day(%s)", date, date, date);
    return pool_printf(draft->pool, "CAST(to_char(%s, 'YYYYMMDD') AS integer)", date);
}

static void draft_old_facts(const Fact *fact)
{
    const Draft *draft = fact->draft;
    const Selection *selection = fact->selection;
    GPtrArray *fields = pool_array(draft->pool), *unfilled = pool_array(draft->pool);
    FOR_EACH (const Field, field, selection->fields)
        if (is_column(fact, field) || g_ptr_array_find(fact->grain, field, NULL))
            array_add(fields, field);
    FOR_EACH (const Lookup, lookup, fact->lookups) {
        Field *key = POOL_NEW(draft->pool, Field, 1);
        key->heading.name = lookup->name;
        if (lookup->dimension == fact->star->calendar) {
            key->sql = day_key(draft, ((const Field *)lookup->fields->pdata[0])->sql);
        } else if (lookup->link->old) {
            key->column = lookup->link->key->columns->pdata[0];
            key->sql = selection_column(selection, selection->alias, key->column);
        }
        array_add(key->sql ? fields : unfilled, key->sql ? (gconstpointer)key : lookup->name);
    }
    draft_comment(draft, "    ",
                  "The old facts are read once, by the first run, with the surrogate keys that they have.");
    draft_line(draft, "    <initial>");
    draft_query(draft, "      ", NULL, selection_sql(selection, "      ", fields, NULL));
    draft_line(draft, "    </initial>");
    draft_list(draft, "Filled only in the facts that the everyday source has", unfilled);
}

static void draft_sources(const Fact *fact)
{
    const Draft *draft = fact->draft;
    const Star *star = fact->star;
    if (star->is_old && star->when.heading)
        draft_old_facts(fact);
    else if (star->is_old)
        draft_comment(draft, "    ",
                      "There is no <initial>, as the old facts would not stay on their versions. To keep them there, "
                      "select each one's date, and name it in at=\"...\".");
    if (star->is_old)
        draft_comment(draft, "    ",
                      "Replace this everyday source with what fed the old table. It is a stand-in that gives the old "
                      "facts with their business keys.");
    if (!star->is_old && !headings_change_time(star->fact->headings))
        draft_comment(draft, "    ",
                      "To read only what is new, name a column that rises with each change in watermark=\"...\".");
    selection_draft(fact->selection, NULL);
}

static void draft_columns(const Fact *fact)
{
    const Draft *draft = fact->draft;
    const char *for_no_time = draft_attribute(draft, "default", fact->star->when.has_nulls ? "1900-01-01" : NULL);
    draft_comment(draft, "    ", "%s",
                  fact->star->fact->primary_key->len > 0
                      ? "The grain, from the primary key: a row that comes again corrects the loaded one."
                      : "The table has no primary key, so this grain is a guess. It must tell all rows apart.");
    FOR_EACH (const Field, field, fact->grain)
        draft_column(draft, "key", &field->heading, field == fact->at ? for_no_time : "");
    draft_comment(draft, "    ", "The measures, and the rest of the row.");
    FOR_EACH (const Field, field, fact->selection->fields)
        if (is_column(fact, field))
            draft_column(draft, "column", &field->heading, field == fact->at ? for_no_time : "");
    draft_list(draft, "Left out", fact->selection->omitted);
    FOR_EACH (const Lookup, lookup, fact->lookups)
        draft_line(draft, "    <lookup name=\"%s\" dimension=\"%s\" from=\"%s\"/>", draft_literal(draft, lookup->name),
                   draft_literal(draft, lookup->dimension),
                   draft_literal(draft, text_join(draft->pool, heading_names(draft->pool, lookup->fields), ", ")));
}

static void draft_start_tag(const Fact *fact)
{
    Draft *draft = fact->draft;
    const When *when = &fact->star->when;
    const char *table = fact->star->fact->name;
    draft_begin_step(draft, "");
    if (when->heading)
        draft_comment(draft, "  ", "Each row gets the versions that were valid at the time in %s%s%s.",
                      fact->at->heading.name, when->through ? ", from " : "",
                      when->through ? when->through->key->target->name : "");
    else
        draft_comment(draft, "  ",
                      "No date says when these rows happened, so a distant one keeps them on the latest versions.");
    const char *name =
        fact->star->is_old || name_means(table, MEANS_FACT) ? table : name_titled(draft->pool, "Fact", table, "");
    draft_line(draft, "  <fact name=\"%s\" at=\"%s\">", draft_literal(draft, draft_unique(draft, draft->steps, name)),
               draft_literal(draft, fact->at->heading.name));
}

void draft_fact(const Star *star)
{
    Draft *draft = star->draft;
    Fact fact = {star, draft, selection_new(draft, star->fact, "RunId"), pool_array(draft->pool),
                 .grain = pool_array(draft->pool)};
    const GPtrArray *keys = star->fact->primary_key;
    FOR_EACH (const Link, link, star->links)
        keys = array_concat(draft->pool, keys, link->key->columns);
    selection_take_table(fact.selection, keys);
    FOR_EACH (const Link, link, star->links)
        take_link(&fact, link);
    if (!fact.at)
        fact.at = take_time(&fact);
    look_up_dates(&fact);
    choose_grain(&fact);
    name_lookups(&fact);
    draft_start_tag(&fact);
    draft_sources(&fact);
    draft_columns(&fact);
    draft_line(draft, "  </fact>");
}
