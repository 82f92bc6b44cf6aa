/* The job file of a night. */
#include "tests/jobs/files.h"
#include "tests/support/harness.h"

#include <string.h>

static const char *when(bool condition, const char *words)
{
    return condition ? words : "";
}

static const char *replaced(const char *whole, const char *old, const char *new)
{
    GString *edited = g_string_new(whole);
    g_string_replace(edited, old, new, 0);
    return case_own(g_string_free(edited, FALSE), g_free);
}

static const char *time_format(const StepDraw *step, const Phase *phase)
{
    return when(has_own_format(step, phase), step->counts_seconds ? " format='epoch-s'" : " format='%d/%m/%Y %H:%M'");
}

OwnColumns own_columns(const StepDraw *step)
{
    return step->has_own_names ? (OwnColumns){"Number", "Since", "Before", "IsGuessed"}
                               : (OwnColumns){"CustomerKey", "StartDate", "EndDate", "IsLateArriving"};
}

const char *adopted_table(const StepDraw *step, StepId id)
{
    const char *columns =
        text("id text NOT NULL%s%s%s", when(step->kind == MERGE, " PRIMARY KEY"),
             when(step->has_optional_column, ", spare text"), when(step->has_copied_column, ", twin text"));
    for (FieldId field = 0; field < FIELDS; field++)
        if (step_has(id, field))
            columns = text("%s, %s %s", columns, FIELD[field].name,
                           FIELD[field].kind == MONEY ? "decimal(9,2)" : type_of(field));
    return text("CREATE TABLE %s (%s)", STEP_NAME[id], columns);
}

static const char *description(const StepDraw *step)
{
    return when(step->has_descriptions, " description=\"It's {this}; -- 100% @\"");
}

/* Cut in two, a night's file would be compared with its other half from the night before. */
static const char *on_changed(const StepDraw *step, const Phase *phase, Form form)
{
    return when(phase_changes_files(step, phase) &&
                    (step->kind == APPEND || step->adds_changed_files || form.splits_files),
                step->replaces_changed_files ? " changed='replace'" : " changed='add'");
}

static const char *attributes(const StepDraw *step, const StepNight *night)
{
    static const char *const kinds[] = {
        [TYPE_1] = "scd='1'",      [TYPE_2] = "scd='2'",         [FACT] = "at='sold'",
        [MERGE] = "mode='merge'",  [REPLACE] = "mode='replace'", [CREATE_IF_MISSING] = "mode='create-if-missing'",
        [APPEND] = "mode='append'"};
    const OwnColumns own = own_columns(step);
    return text("%s max-rejects='100%%'%s%s%s%s%s%s%s", kinds[step->kind],
                when(step->has_own_names, text(" surrogate='%s' start='%s' end='%s' late='%s'", own.surrogate,
                                               own.start, own.end, own.late)),
                when(step->is_adopted, " adopt='true'"), when(step->kind == REPLACE, " max-missing='100%'"),
                when(night->phase.removes_missing, step_is_dimension(step) ? " missing='close' max-missing='100%'"
                                                                           : " missing='delete' max-missing='100%'"),
                when(step->has_first_start, text(" first-start='%s'", spell_time(FIRST_START, "%F"))),
                when(step->has_open_end, text(" open-end='%s'", spell_time(OPEN_END, "%F"))),
                when(step->has_current_flag, " current='IsCurrent'"));
}

/* Its columns are typed, so that a server need not hand the rows of a <sql> source out. */
static const char *stage(const Draw *draw, StepId id, int number)
{
    const StepNight *night = &draw->nights[number].steps[id];
    const char *columns =
        text("<column name='id'/><column name='nothing_'/><column name='op'/><column name='stamp' type='timestamp'/>"
             "<column name='last' type='timestamp'/><column name='seq' type='%s'/><column name='modified' type='%s'/>",
             night->phase.order == BY_INTEGER ? "integer" : "text", night->phase.marks_times ? "timestamp" : "integer");
    for (FieldId field = 0; field < FIELDS; field++)
        if (step_has(id, field) && (field != EXTRA || !night->deliveries->lacks_extra))
            columns = text("%s<column name='%s' type='%s'/>", columns, FIELD[field].name, type_of(field));
    const char *name = source_name(draw, id, number);
    return text("<stage name='%s'><query connection='source'>SELECT * FROM %s</query>%s</stage>\n", name, name,
                columns);
}

static const char *file_options(const StepDraw *step, StepId id, const Phase *phase)
{
    const char *columns = "id, op, stamp, last, seq, modified, nothing_";
    const char *widths = "";
    const bool is_text = !reads_parquet(step, phase) && !has_format(step, phase, "xlsx");
    const bool is_fixed = has_format(step, phase, "fixed");
    const char *common =
        text("%s%s", when(step->names_format || is_fixed, text(" format='%s'", file_format(step, phase))),
             when(step->is_latin_1 && is_text, " encoding='ISO-8859-1'"));
    if (phase->source == JSON)
        return text("%s%s", common,
                    when(step->has_root && is_text, step->is_xml ? " root='export/rows/row'" : " root='export.rows'"));
    for (FieldId field = 0; field < FIELDS; field++)
        columns = text("%s%s", columns, when(step_has(id, field), text(", %s", FIELD[field].name)));
    for (const char *at = columns; at; at = strchr(at + 1, ','))
        widths = text("%s%s%d", widths, when(*widths, ", "), FIXED_WIDTH);
    if (has_format(step, phase, "csv"))
        common = text(
            "%s%s%s%s", common, when(step->has_escapes, " escape='\\'"), when(step->has_apostrophes, " quote=\"'\""),
            when(step->has_no_header || step->has_long_delimiter, text(" delimiter='%s'", delimiter_of(step))));
    common = text("%s%s%s%s", common, when(step->has_footer, " footer='1'"),
                  when(step->lists_null_values, " null-values='none'"), when(is_fixed, text(" widths='%s'", widths)));
    return text("%s%s%s%s%s", common, when(step->has_title, " skip='1'"), when(step->has_semicolons, " decimal=','"),
                when(step->has_null_marker, " null='n/a'"),
                when(step->has_no_header, text(" header='false' columns='%s'", columns)));
}

static const char *query(const Phase *phase, const char *attributes, const char *table, const char *condition)
{
    return phase->source == SQL
               ? text("<sql%s>SELECT * FROM staging.%s WHERE %s</sql>", attributes, table, condition)
               : text("<query connection='source'%s>SELECT * FROM %s WHERE %s</query>", attributes, table, condition);
}

static const char *queries(const Phase *phase, Form form, const char *attributes, const char *table,
                           const char *condition)
{
    static const char is_odd[] = "(trim(id) LIKE '%1' OR trim(id) LIKE '%3')";
    if (is_listed(phase, form))
        return text(
            "%s<present>%s</present>",
            query(phase, text("%s watermark='modified' overlap='0'", attributes), table, condition),
            query(phase, "", table,
                  phase->filters ? text("coalesce(tier, '') != '%s'", spell_value(TIER, FILTERED_TIER)) : "1 = 1"));
    if (!is_spread(phase, form))
        return query(phase, attributes, table, condition);
    return text("%s%s",
                query(phase, text("%s name='even'", attributes), table, text("%s AND NOT %s", condition, is_odd)),
                query(phase, text("%s name='odd'", attributes), table, text("%s AND %s", condition, is_odd)));
}

static const char *source(const Draw *draw, StepId id, int number, Form form)
{
    const StepNight *night = &draw->nights[number].steps[id];
    const Phase *phase = &night->phase;
    const char *name = source_name(draw, id, number), *zone = when(draw->steps[id].has_zone, " timezone='+02:00'");
    const char *overlap = phase->overlap == NO_OVERLAP
                              ? " overlap='0'"
                              : when(phase->overlap == SHORT_OVERLAP,
                                     text(" overlap='%d%s'", OVERLAP, when(phase->marks_times, " hours")));
    const char *watermark = when(phase->has_watermark, text(" watermark='modified'%s", overlap));
    const char *files =
        text("%s%s%s", zone, file_options(&draw->steps[id], id, phase), on_changed(&draw->steps[id], phase, form));
    const char *bound =
        when(phase->has_watermark && draw->steps[id].binds_watermark,
             phase->marks_times || phase->source == SQL ? " AND (:watermark IS NULL OR modified >= :watermark)"
                                                        : " AND (:watermark IS NULL OR 0 + modified >= :watermark)");
    switch (phase->source) {
    case DATED:
        return text("<files path='%s/*/*' as-of='%%Y-%%m-%%d_%%H.%s'%s/>", name, extension_of(&draw->steps[id], phase),
                    files);
    case QUERY:
    case SQL:
        return queries(phase, form, text("%s%s", zone, watermark), name, text("%d >= 0%s", night->query, bound));
    case CAPTURE:
        return text("<feed connection='source' table='%s'%s/>", name, zone);
    default:
        return is_spread(phase, form)
                   ? text("<files name='even' path='%s/*_0.*'%s/><files name='odd' path='%s/*_1.*'%s/>", name, files,
                          name, files)
                   : text("<files path='%s'%s/>", name, files);
    }
}

static const char *changes(const StepDraw *step, const Phase *phase)
{
    const bool is_captured = phase->source == CAPTURE;
    return when(phase->has_changes,
                text("<changes at='stamp'%s%s%s%s%s%s%s/>", time_format(step, phase),
                     when(phase->order != NO_ORDER && !is_captured, " order='seq'"),
                     when(phase->has_operations && !is_captured, " op='op' delete='lösch' ignore='skip'"),
                     when(phase->lists_upserts, " upsert='ändra'"),
                     when(phase->keeps_nulls, !says_unchanged(step, phase) ? " nulls='keep'"
                                              : phase->source == JSON      ? " nulls='absent'"
                                                                           : " unchanged='same'"),
                     when(phase->has_until, " until='last'"),
                     when(phase->until_is_inclusive, " until-inclusive='true'")));
}

static const char *column(const Draw *draw, StepId id, int number, FieldId field)
{
    static const char *const histories[] = {"version", "overwrite", "update", "fixed"};
    const StepDraw *step = &draw->steps[id];
    const StepNight *night = &draw->nights[number].steps[id];
    const char *name = FIELD[field].name;
    const char *history = when(step_is_dimension(step), text(" history='%s'", histories[step->history[field]]));
    if (field == EXTRA && night->extra != NAMED)
        return when(night->extra == IMPLIED,
                    text("<columns except='op, stamp, last, seq, modified, nothing_%s'/>",
                         when(night->phase.source == CAPTURE, ", _change_type, _commit_version, _commit_timestamp")));
    if (FIELD[field].kind == LOOKUP)
        return text("<lookup name='%sKey' from='%s' dimension='%s'%s%s%s%s%s/>", name, name, dimension_of(field),
                    history, when(step->has_else, " else='nothing_'"),
                    when(step->limits_unknown, " max-unknown='100%'"), when(field == PAYEE, " at='shipped'"),
                    when(field == BUYER && step->rejects_late, " late='reject'"));
    if (FIELD[field].kind == MOMENT)
        return text("<column name='%s' type='timestamp'%s/>", name, time_format(step, &night->phase));
    if (FIELD[field].kind == MONEY)
        return text("<column name='%s' type='decimal(%s)'%s/>", name,
                    draw->nights[number].has_wide_decimals ? "9,2" : "6,2",
                    when(step->has_accounting_signs, " currency='EUR'"));
    const char *type = when(FIELD[field].kind != TEXT || step->names_text_type, text(" type='%s'", type_of(field)));
    return text("<column name='%s'%s%s%s%s%s%s%s/>", name, type, history, description(step),
                when(field == NAME && step->folds_names, " case='lower'"),
                when(field == TIER && step->has_else, " from='nothing_' else='tier'"),
                when(field == TIER, " required='true'"),
                when(field == CITY && step->has_default, text(" default='%s'", spell_value(CITY, USUAL_CITY))));
}

/* Events would differ: a delete needs no tier, and `value` does not go with `unchanged`. */
static const char *restated(const char *element, const StepDraw *step, const Phase *phase)
{
    element = replaced(element, "<key name='id'/>", "<key name='id' value=\"id || ''\"/>");
    element = replaced(element, " missing='delete'", " missing='delete' scope=\"id != ''\"");
    if (step->kind <= REPLACE && !strstr(element, "max-changed"))
        element = replaced(element, " max-rejects=", " max-changed='100%' max-rejects=");
    if (phase->has_changes)
        return element;
    element = replaced(element, "<column name='twin' from='tier'/>", "<column name='twin' value='lower(tier)'/>");
    return replaced(element, " required='true'/>", "/><reject cause='no tier'>tier IS NULL</reject>");
}

/* A limit takes the place of one that is drawn. */
static const char *gated(const char *element, const char *gate)
{
    if (*gate == '<')
        return replaced(element, "\n</", text("%s\n</", gate));
    const char *name = text("%.*s", (int)strcspn(gate, "="), gate);
    element = replaced(element, text(" %s='100%%'", name), "");
    return g_str_equal(name, "max-unknown") ? replaced(element, "<lookup ", text("<lookup %s ", gate))
                                            : replaced(element, " max-rejects=", text(" %s max-rejects=", gate));
}

static const char *whole_step(const Draw *draw, StepId id, int number, Form form)
{
    const StepDraw *step = &draw->steps[id];
    const StepNight *night = &draw->nights[number].steps[id];
    const char *element = step_is_dimension(step) ? "dimension"
                          : step->kind == FACT    ? "fact"
                                                  : "table",
               *name = STEP_NAME[id];
    const char *children = step->kind == APPEND ? "<column name='id' trim='true'/>" : "<key name='id'/>";
    children = text("%s%s%s", children,
                    when(step->has_optional_column,
                         id == SALES ? "<lookup name='SpareKey' from='spare' dimension='Region' optional='true'/>"
                                     : "<column name='spare' optional='true'/>"),
                    when(step->has_copied_column, "<column name='twin' from='tier'/>"));
    for (FieldId field = 0; field < FIELDS; field++)
        if (step_has(id, field))
            children = text("%s%s", children, column(draw, id, number, field));
    const char *day = text("<lookup name='DayKey' dimension='Days' from='sold'%s/>",
                           when(step->has_lookup_format, time_format(step, &night->phase)));
    return text("<%s name='%s' %s%s%s%s>\n  %s%s%s%s%s\n  %s%s\n</%s>\n", element, name, attributes(step, night),
                form.keep && !step->is_adopted ? text(" keep='%s'", form.keep) : "", description(step),
                step->has_after ? text(" after='%s'", STEP_NAME[id - 1]) : "", source(draw, id, number, form),
                changes(step, &night->phase),
                when(night->phase.filters, text("<cleanse>DELETE FROM staging.%s WHERE tier = '%s'</cleanse>", name,
                                                spell_value(TIER, FILTERED_TIER))),
                when(form.has_idle_cleanse, text("<cleanse>UPDATE staging.%s SET tier = tier</cleanse>", name)),
                when(form.fails && draw->nights[number].failing_step == id, "<cleanse>DELETE FROM nowhere</cleanse>"),
                children, when(id == SALES, day), element);
}

static const char *connection(const Draw *draw)
{
    return draw->has_patient_connection ? replaced(SOURCE, "/>", " retries='1' timeout='5 minutes'/>") : SOURCE;
}

/* Empties the list. */
static const char *in_drawn_order(GPtrArray *elements, guint32 shuffle)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(shuffle);
    const char *job = "";
    while (elements->len > 0) {
        const guint next = shuffle ? (guint)g_rand_int_range(random, 0, (gint32)elements->len) : 0;
        job = text("%s%s", job, (const char *)g_ptr_array_remove_index(elements, next));
    }
    return job;
}

static void add(GPtrArray *elements, const char *element)
{
    g_ptr_array_add(elements, (gpointer)element);
}

void write_drawn_job(const Draw *draw, int night, Form form)
{
    const Night *whole = &draw->nights[night];
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    add(elements, connection(draw));
    add(elements, text("<calendar name='Days' from='2024-01-01' to='2024-01-%02d'%s/>\n", night + 2,
                       when(draw->fiscal_start > 1, text(" fiscal-start='%d'", draw->fiscal_start))));
    add(elements, text("<dimension name='Channel' scd='1'><key name='id' default='%s'/></dimension>\n",
                       spell_value(CHANNEL, USUAL_CHANNEL)));
    for (StepId id = 0; id < STEPS; id++) {
        if (id == SALES && whole->has_include) {
            write_job_as("dimensions.xml", in_drawn_order(elements, whole->shuffle));
            add(elements, text("<include href='dimensions.xml'%s/>\n", when(form.leaves_dimensions, " load='false'")));
        }
        if (whole->steps[id].phase.source == SQL)
            add(elements, stage(draw, id, night));
        const char *element = whole_step(draw, id, night, form);
        if (form.gate && form.gated_step == id)
            element = gated(element, form.gate);
        add(elements, form.computes ? restated(element, &draw->steps[id], &whole->steps[id].phase) : element);
    }
    add(elements,
        when(
            whole->has_aggregate,
            "<aggregate name='ByCity' from='Sales'><group name='city' from='buyerKey.city'/>"
            "<measure name='sales' function='count'/><measure name='total' function='sum' of='amount'/>"
            "<measure name='mean' function='avg' of='amount'/><measure name='latest' function='max' "
            "of='shipped'/></aggregate>\n"
            "<aggregate name='ByArea' from='Customer' where=\"tier = 'tier1'\"><group name='area' from='areaKey.city'/>"
            "<measure name='first' function='min' of='name'/><measure name='cities' function='count-distinct' "
            "of='city'/></aggregate>\n"));
    write_job(in_drawn_order(elements, whole->shuffle));
}
