/* `init --odbc --fact`: a star around one source table, from its keys. */
#include "config/variables.h"
#include "drivers/odbc_schema.h"
#include "etl/init/draft.h"

#include <string.h>

enum { FIRST_YEAR = 1900, YEARS_AHEAD = 5 };

/* A date that could say when a fact happened: its own, or that of a row that it refers to. */
typedef struct {
    const Heading *heading; /* NULL if there is none */
    const ForeignKey *through;
    gboolean has_nulls;
    gint64 first_year;
} When;

typedef struct {
    Draft *draft;
    Odbc *odbc;
    GError **error;
    const SourceTable *fact;
    const GPtrArray *foreign_keys;
    GPtrArray *dimensions; /* the name of each foreign key's */
    When when;
} Star;

static const char *substituted(Pool *pool, const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return pool_take(pool, g_regex_replace(regex, text, -1, 0, replacement, 0, NULL));
}

static gboolean is_absolute_or_variable(const char *path)
{
    return *path == '/' || *path == '$' || *path == '{';
}

static const char *variable_for(const Draft *draft, const char *setting)
{
    const char *name = name_equal(setting, "pwd") ? "password" : setting;
    char *upper = g_strcanon(g_ascii_strup(name, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *variable = pool_printf(draft->pool, "SOURCE_%s", pool_take(draft->pool, upper));
    if (name_index(draft->variables, variable) < 0)
        array_add(draft->variables, variable);
    return variable;
}

/* The job is run from any folder, and is not to hold a password. */
static void draft_connection(const Draft *draft)
{
    Pool *pool = draft->pool;
    const char *address = draft->call->options.odbc;
    g_autoptr(GRegex) file =
        g_regex_new("^(?=.*driver\\s*=[^;]*sqlite).*?\\bdatabase\\s*=\\s*()", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (g_regex_match(file, address, 0, &match) && g_match_info_fetch_pos(match, 1, &start, NULL) &&
        !is_absolute_or_variable(address + start)) {
        const char *here = pool_take(pool, g_get_current_dir());
        address = pool_printf(pool, "%.*s%s/%s", start, address, strcmp(here, draft->folder) == 0 ? "${job_dir}" : here,
                              address + start);
    }
    g_autoptr(GRegex) secret =
        g_regex_new("(?:^|;)\\s*([-\\w ]*" SECRET_NAME ")\\s*=\\s*+(?!\\{?\\$\\{)(?|\\{((?:[^}]|\\}\\})*)\\}|([^;]+))",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) setting = NULL;
    g_autoptr(GString) safe = g_string_new(NULL);
    int done = 0;
    for (g_regex_match(secret, address, 0, &setting); g_match_info_matches(setting); g_match_info_next(setting, NULL)) {
        const int from = done;
        g_match_info_fetch_pos(setting, 2, &start, &done);
        g_string_append_printf(safe, "%.*s${%s}", start - from, address + from,
                               variable_for(draft, pool_take(pool, g_match_info_fetch(setting, 1))));
    }
    draft_line(draft, "  <connection name=\"source\" odbc=\"%s%s\"/>", safe->str, address + done);
}

static const char *quoted(const Star *star, const char *name)
{
    return odbc_quote(star->odbc, star->draft->pool, name);
}

/* The fact's table as `f`, and as `r` the row that it refers to, if `through` is not NULL. */
static const char *joined_tables(const Star *star, const ForeignKey *through)
{
    Pool *pool = star->draft->pool;
    GPtrArray *pairs = pool_array(pool);
    if (!through)
        return pool_printf(pool, "%s f", star->fact->in_sql);
    for (guint i = 0; i < through->columns->len; i++)
        array_add(pairs, pool_printf(pool, "r.%s = f.%s", quoted(star, through->target_columns->pdata[i]),
                                     quoted(star, through->columns->pdata[i])));
    return pool_printf(pool, "%s f\n      LEFT JOIN %s r ON %s", star->fact->in_sql, through->target->in_sql,
                       text_join(pool, pairs, " AND "));
}

/* Takes the table's first date that every fact has, or else its first date. */
static void look_for_when(Star *star, const ForeignKey *through)
{
    Pool *pool = star->draft->pool;
    const GPtrArray *headings = (through ? through->target : star->fact)->headings;
    FOR_EACH (const Heading, heading, headings) {
        const gboolean is_settled = star->when.heading && (!star->when.has_nulls || star->when.through != through);
        if (is_settled || *star->error || !type_is_time(heading->type) ||
            g_regex_match_simple("birth|modif|updat", heading->name, G_REGEX_CASELESS, 0))
            continue;
        const char *column = pool_printf(pool, "%s.%s", through ? "r" : "f", quoted(star, heading->name));
        const GPtrArray *rows = odbc_rows(star->odbc, pool,
                                          pool_printf(pool, "SELECT count(*) - count(%s), min(%s) FROM %s", column,
                                                      column, joined_tables(star, through)),
                                          star->error);
        const char *const *row = rows && rows->len ? rows->pdata[0] : NULL;
        if (row && (!star->when.heading || text_integer(row[0]) == 0))
            star->when = (When){heading, through, text_integer(row[0]) > 0, text_integer(row[1])};
    }
}

static const char *draft_calendar(const Star *star)
{
    Draft *draft = star->draft;
    const GDate today = instant_date(draft->call->as_of);
    const int year = g_date_get_year(&today);
    const gboolean is_plausible = star->when.first_year >= FIRST_YEAR && star->when.first_year <= year;
    const char *name = draft_unique(draft, draft->steps, "DimDate");
    draft_begin_step(draft, "");
    draft_comment(draft, "  ", "A day outside this range is added when a fact has it.");
    draft_line(draft, "  <calendar name=\"%s\" from=\"%d-01-01\" to=\"%d-12-31\"/>", name,
               is_plausible ? (int)star->when.first_year : year, year + YEARS_AHEAD);
    return name;
}

static const char *draft_source_column(const Draft *draft, const char *element, const Heading *heading,
                                       const char *further)
{
    Heading typed = *heading;
    if (heading->typing == TYPING_NONE && heading->type.kind == TYPE_DECIMAL)
        typed.type = UNSTATED_DECIMAL;
    return draft_column(draft, element, &typed, further);
}

static const char *selected_columns(const Star *star, const SourceTable *table, const char *alias)
{
    GPtrArray *names = pool_array(star->draft->pool);
    FOR_EACH (const Heading, heading, table->headings)
        if (!heading->is_binary)
            array_add(names, pool_printf(star->draft->pool, "%s%s", alias, quoted(star, heading->name)));
    return names->len == table->headings->len ? pool_printf(star->draft->pool, "%s*", alias)
                                              : text_join(star->draft->pool, names, ", ");
}

static const char *titled(Pool *pool, const char *prefix, const char *name, const char *suffix)
{
    return pool_printf(pool, "%s%c%s%s", prefix, g_ascii_toupper(*name), name + 1, suffix);
}

static const char *draft_dimension(const Star *star, const ForeignKey *key)
{
    Draft *draft = star->draft;
    const SourceTable *table = key->target;
    const char *name = draft_unique(draft, draft->steps, titled(draft->pool, "Dim", table->name, ""));
    draft_begin_step(draft, "StartDate, EndDate, IsLateArriving, RunId");
    /* The source's own columns keep their names, where they can. */
    GPtrArray *taken = heading_names(draft->pool, table->headings);
    const char *surrogate = draft_unique(draft, taken, titled(draft->pool, "", table->name, "Key"));
    array_add(draft->columns, surrogate);
    if (star->dimensions->len == 0)
        draft_comment(
            draft, "  ",
            "In a type 2 dimension, a change in any column makes a new version. Add history=\"overwrite\" to\n"
            "those whose past does not matter. first-start lets the first version cover all earlier facts.");
    draft_line(draft, "  <dimension name=\"%s\" scd=\"2\" surrogate=\"%s\" first-start=\"%d-01-01\">", name, surrogate,
               FIRST_YEAR);
    /* Another unique column than the primary key may be NULL, and no fact refers to such a row. */
    GPtrArray *tests = pool_array(draft->pool);
    FOR_EACH (const char, column, key->target_columns)
        if (name_index(table->primary_key, column) < 0)
            array_add(tests, pool_printf(draft->pool, " %s %s IS NOT NULL", tests->len ? "AND" : "WHERE",
                                         quoted(star, column)));
    draft_line(draft, "    <query connection=\"source\">%s</query>",
               draft_literal(draft, pool_printf(draft->pool, "SELECT %s FROM %s%s", selected_columns(star, table, ""),
                                                table->in_sql, text_join(draft->pool, tests, ""))));
    FOR_EACH (const char, column, key->target_columns)
        if (heading_index(table->headings, column) >= 0)
            draft_source_column(draft, "key", table->headings->pdata[heading_index(table->headings, column)], NULL);
    FOR_EACH (const Heading, heading, table->headings)
        if (name_index(key->target_columns, heading->name) < 0 && !heading->is_binary)
            draft_source_column(draft, "column", heading, NULL);
    draft_line(draft, "  </dimension>");
    return name;
}

/* Foreign keys to the same columns are roles of one dimension. */
static void draft_dimensions(const Star *star)
{
    Pool *pool = star->draft->pool;
    FOR_EACH (const ForeignKey, key, star->foreign_keys) {
        const char *name = NULL;
        for (guint i = 0; i < star->dimensions->len; i++) {
            const ForeignKey *earlier = star->foreign_keys->pdata[i];
            if (earlier->target == key->target &&
                name_equal(text_join(pool, earlier->target_columns, ","), text_join(pool, key->target_columns, ",")))
                name = star->dimensions->pdata[i];
        }
        array_add(star->dimensions, name ? name : draft_dimension(star, key));
    }
}

static gboolean is_foreign(const Star *star, const char *column)
{
    FOR_EACH (const ForeignKey, key, star->foreign_keys)
        if (name_index(key->columns, column) >= 0)
            return TRUE;
    return FALSE;
}

static void draft_grain(const Star *star)
{
    const SourceTable *fact = star->fact;
    if (fact->primary_key->len > 0) {
        draft_comment(star->draft, "    ",
                      "The grain, from the primary key: a row that comes again corrects the loaded one.");
    } else {
        console_warn("%s has no primary key; check the draft's guess at its grain", fact->name);
        draft_comment(star->draft, "    ",
                      "The table has no primary key, so this grain is a guess. It must tell all rows apart.");
        FOR_EACH (const Heading, heading, fact->headings)
            if (heading == fact->headings->pdata[0] || heading == star->when.heading || is_foreign(star, heading->name))
                array_add(fact->primary_key, heading->name);
    }
    FOR_EACH (const char, column, fact->primary_key)
        if (heading_index(fact->headings, column) >= 0)
            draft_source_column(star->draft, "key", fact->headings->pdata[heading_index(fact->headings, column)], NULL);
}

static void draft_lookup(const Draft *draft, const char *role, const char *dimension, const char *from)
{
    const char *name =
        draft_unique(draft, draft->columns,
                     titled(draft->pool, "", substituted(draft->pool, "(?<=.)(?:_id|(?-i)I[dD])$", role, ""), "Key"));
    draft_line(draft, "    <lookup name=\"%s\" dimension=\"%s\" from=\"%s\"/>", name, dimension,
               draft_literal(draft, from));
}

/* Gives the column that the query adds to the fact's own, or NULL. */
static const Heading *draft_fact_query(const Star *star)
{
    Draft *draft = star->draft;
    const When *when = &star->when;
    Heading *added = NULL;
    const char *selection = selected_columns(star, star->fact, "f."),
               *at = when->heading ? when->heading->name : "AsOf";
    if (!when->heading || when->through) {
        added = POOL_NEW(draft->pool, Heading, 1);
        GPtrArray *taken = heading_names(draft->pool, star->fact->headings);
        *added = when->heading ? *when->heading : (Heading){.type = TYPE(TYPE_DATE)};
        draft_unique(draft, taken, at);
        at = added->name = taken->pdata[taken->len - 1];
        selection = pool_printf(draft->pool, "%s, %s AS %s", selection,
                                when->heading ? pool_printf(draft->pool, "r.%s", quoted(star, when->heading->name))
                                              : "'9999-01-01'",
                                quoted(star, added->name));
    }
    if (when->heading)
        draft_comment(draft, "  ", "Each row gets the versions that were valid at the time in %s%s%s.",
                      when->heading->name, when->through ? ", from " : "",
                      when->through ? when->through->target->name : "");
    else
        draft_comment(draft, "  ",
                      "No date says when these rows happened, so a distant one keeps them on the latest versions.");
    draft_line(draft, "  <fact name=\"%s\" at=\"%s\">",
               draft_unique(draft, draft->steps, titled(draft->pool, "Fact", star->fact->name, "")),
               draft_literal(draft, at));
    draft_comment(draft, "    ",
                  "To read only what is new, name a column that rises with each change in watermark=\"...\".");
    draft_line(draft, "    <query connection=\"source\">%s</query>",
               draft_literal(draft, pool_printf(draft->pool, "SELECT %s FROM %s", selection,
                                                joined_tables(star, when->through))));
    return added;
}

static void draft_fact(const Star *star, const char *calendar)
{
    Draft *draft = star->draft;
    draft_begin_step(draft, "RunId");
    GPtrArray *headings = array_concat(draft->pool, star->fact->headings, pool_array(draft->pool));
    const Heading *added = draft_fact_query(star), *at = added ? added : star->when.heading;
    if (added)
        array_add(headings, added);
    draft_grain(star);
    draft_comment(draft, "    ", "The measures, and the rest of the row.");
    FOR_EACH (const Heading, heading, headings)
        if (name_index(star->fact->primary_key, heading->name) < 0 && !heading->is_binary &&
            (heading == at || !is_foreign(star, heading->name)))
            draft_source_column(draft, "column", heading,
                                heading == at && star->when.has_nulls ? "default=\"1900-01-01\"" : NULL);
    for (guint i = 0; i < star->foreign_keys->len; i++) {
        const ForeignKey *key = star->foreign_keys->pdata[i];
        draft_lookup(draft, key->columns->len == 1 ? key->columns->pdata[0] : key->target->name,
                     star->dimensions->pdata[i], text_join(draft->pool, key->columns, ", "));
    }
    FOR_EACH (const Heading, heading, headings)
        if (type_is_time(heading->type) && (heading != added || star->when.heading))
            draft_lookup(draft, heading->name, calendar, heading->name);
    draft_line(draft, "  </fact>");
}

void draft_star(Draft *draft)
{
    Call *call = draft->call;
    const JobOptions options = {.settings = (const char *const *)call->options.settings, .as_of = call->as_of};
    const Expansion address = variables_expand(draft->pool, call->options.odbc, &options, draft->folder, TRUE);
    if (address.unset) {
        error_set(&call->error, ERROR_USAGE, "--odbc: ${%s} is not set; give it with --set or in the environment",
                  address.unset);
        return;
    }
    text_add_secrets_of(address.text);
    Star star = {draft, odbc_open(draft->pool, &(OdbcOptions){.name = "source", .address = address.text}, &call->error),
                 &call->error, .dimensions = pool_array(draft->pool)};
    if (!star.odbc || !(star.fact = source_table_find(star.odbc, draft->pool, call->options.fact, star.error)) ||
        !(star.foreign_keys = source_foreign_keys(star.odbc, draft->pool, star.fact, star.error)))
        return;
    if (star.foreign_keys->len == 0)
        console_warn("%s declares no foreign keys, so the draft has no dimensions but the calendar", star.fact->name);
    look_for_when(&star, NULL);
    FOR_EACH (const ForeignKey, key, star.foreign_keys)
        look_for_when(&star, key);
    draft_connection(draft);
    const char *calendar = draft_calendar(&star);
    draft_dimensions(&star);
    draft_fact(&star, calendar);
}
