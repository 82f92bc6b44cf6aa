#include "staging/typing/survey.h"

#include "staging/typing/inference.h"

typedef struct {
    Extract *extract;
    const Step *step;
    const Sql *sql;
    const Table *known;
    GPtrArray *named;      /* source columns that the step names itself */
    Inference *inferences; /* one for each heading */
    gboolean has_typed_parts;
} Survey;

static gboolean is_wanted(const Survey *survey, const char *name)
{
    const Step *step = survey->step;
    return step->excepted && name_index(step->excepted, name) < 0 && name_index(survey->named, name) < 0 &&
           !step_mapping(step, name);
}

static gboolean is_taken(const Survey *survey, const char *name)
{
    return is_wanted(survey, name) && !name_is_reserved(name);
}

static const Column *known_column(const Survey *survey, const char *name)
{
    return survey->known ? table_find(survey->known, name) : NULL;
}

static gboolean adds_columns(const Survey *survey)
{
    return !survey->known || survey->step->table->kind != TABLE_PLAIN ||
           (survey->step->evolve && !survey->known->adopted);
}

static gboolean takes_shape(const Survey *survey)
{
    return survey->step->takes_shape && !(survey->known && survey->known->adopted);
}

static gboolean needs_values(const Survey *survey, const Heading *heading)
{
    return heading->typing == TYPING_NONE && is_taken(survey, heading->name) &&
           (takes_shape(survey) || !known_column(survey, heading->name)) && adds_columns(survey);
}

/* Gives the heading's position among the extract's. */
static guint note_heading(const Survey *survey, const Source *source, const Heading *heading)
{
    GPtrArray *headings = survey->extract->headings;
    const int index = heading_index(headings, heading->name);
    if (index >= 0)
        return (guint)index;
    if (headings->len == MAX_COLUMNS) {
        sql_fail(survey->sql, "the source has more than 1,000 columns; name those that the step needs");
        return 0;
    }
    /* In the warehouse, such a column is starload's own. */
    if (name_is_reserved(heading->name) && is_wanted(survey, heading->name) && source->kind != SOURCE_SQL)
        sql_fail(survey->sql,
                 "the source has a column \"%s\", but names that start with starload_ are reserved; leave it out with "
                 "<columns except=\"%s\"/>, or give it another name with <column name=\"...\" from=\"%s\"/>",
                 heading->name, heading->name, heading->name);
    Heading *copy = POOL_NEW(survey->sql->pool, Heading, 1);
    *copy = *heading;
    copy->name = pool_copy(survey->sql->pool, heading->name);
    g_ptr_array_add(headings, copy);
    return headings->len - 1;
}

/* Notes the reader's headings that are new since the last call, and for each the inference to feed, or NULL. */
static gboolean note_headings(const Survey *survey, guint part, const Reader *reader, GPtrArray *inferences)
{
    gboolean wants_rows = FALSE;
    while (inferences->len < reader->headings->len) {
        const Heading *heading = reader->headings->pdata[inferences->len];
        const guint index = note_heading(survey, extract_part(survey->extract, part)->tap->source, heading);
        if (is_taken(survey, heading->name) && heading_index(reader->headings, heading->name) != (int)inferences->len)
            sql_fail(survey->sql,
                     "%s has two columns named \"%s\"; rename one, or leave them out with <columns except=\"...\"/>",
                     extract_part_name(survey->extract, part), heading->name);
        wants_rows |= needs_values(survey, heading);
        g_ptr_array_add(inferences, needs_values(survey, heading) ? &survey->inferences[index] : NULL);
    }
    return wants_rows;
}

static void note_part_headings(const Survey *survey, Part *part, const Reader *reader)
{
    const GPtrArray *headings = survey->extract->headings;
    GArray *has = pool_items(survey->sql->pool, 1);
    gboolean has_any = FALSE;
    g_array_set_size(has, headings->len);
    FOR_EACH (const Heading, heading, reader->headings) {
        const int index = heading_index(headings, heading->name);
        if (index >= 0)
            g_array_index(has, guint8, index) = !heading->unseen;
        has_any |= !heading->unseen;
    }
    if (part->file)
        part->file->is_headless = reader->is_headless;
    /* A file without a row tells nothing of its columns. */
    part->has_heading = has_any ? has : NULL;
}

/* Text above text may be a header or a row, but a header would have some name that the table has. */
static void check_header(const Survey *survey, const SourceFile *file, const Reader *reader)
{
    if (!survey->known || (file->format != FORMAT_CSV && file->format != FORMAT_XLSX) ||
        file->source->files.header == HEADER_TRUSTED || file->source->files.columns || survey->named->len > 0 ||
        survey->step->table->kind == TABLE_STAGE)
        return;
    FOR_EACH (const Heading, heading, reader->headings)
        if (known_column(survey, heading->name))
            return;
    if (reader->headings->len > 0 && table_columns(survey->sql->pool, survey->known, ROLE_VALUE)->len > 1)
        sql_fail(survey->sql,
                 "the first row of %s has none of the table's columns; give the file its header, add header=\"false\" "
                 "and columns=\"a, b, c\" to <files>, or header=\"true\" if every column has a new name",
                 file->shown);
}

/* TRUE if only its rows can tell the types of some of its columns. */
static gboolean describe_query(const Survey *survey, guint part, GPtrArray *inferences)
{
    Tap *tap = extract_part(survey->extract, part)->tap;
    const Reader described = {.headings = tap->opened ? tap->opened->headings : sql_headings(survey->sql, tap->query)};
    const gboolean needs_rows = note_headings(survey, part, &described, inferences);
    const int mark = tap->source->watermark ? heading_index(described.headings, tap->source->watermark) : -1;
    if (mark >= 0)
        tap->position.measure = pool_copy(survey->sql->pool, ((const Heading *)described.headings->pdata[mark])->name);
    note_part_headings(survey, extract_part(survey->extract, part), &described);
    return needs_rows;
}

static void see_row(const Survey *survey, const Reader *reader, const GPtrArray *inferences)
{
    const Changes *changes = survey->step->changes;
    for (guint i = 0; i < inferences->len; i++) {
        Inference *inference = inferences->pdata[i];
        const FieldMark mark = reader_mark(reader, (int)i);
        if (inference && mark >= FIELD_REPEATED)
            ((Heading *)survey->extract->headings->pdata[inference - survey->inferences])->is_list = TRUE;
        if (inference && mark < FIELD_ERROR && !(changes && slice_says(reader->fields[i], changes->unchanged)))
            inference_see(inference, reader->fields[i], reader->numbers, field_syntax(reader, i));
    }
}

static void survey_part(const Survey *survey, guint part)
{
    Extract *extract = survey->extract;
    const Sql *sql = survey->sql;
    const SourceFile *file = extract_part(extract, part)->file;
    g_autoptr(GPtrArray) inferences = g_ptr_array_new();
    extract->load->blame = extract_part(extract, part)->tap->source->place;
    if (!file && !describe_query(survey, part, inferences))
        return;
    g_autoptr(Reader) reader = sql_ok(sql) ? extract_open(extract, part, sql->error) : NULL;
    if (!reader)
        return;
    const gboolean needs_rows =
        note_headings(survey, part, reader, inferences) || !file || (reader->grows && extract->takes_others);
    while (needs_rows && sql_next(sql, reader)) {
        note_headings(survey, part, reader, inferences);
        if (!reader->fault)
            see_row(survey, reader, inferences);
    }
    if (file && (survey->step->excepted || extract->load->initial))
        note_part_headings(survey, extract_part(extract, part), reader);
    if (file && survey->step->excepted)
        check_header(survey, file, reader);
}

static Column *take_column(const Survey *survey, Step *step, const char *name, Type type, Exactness exactness)
{
    Pool *pool = survey->sql->pool;
    const Column *twin = table_find(step->table, name);
    if (twin)
        sql_fail(survey->sql,
                 "the source has a column \"%s\", which starload adds itself; leave it out with <columns "
                 "except=\"%s\"/>, or give it another name with <column name=\"...\" from=\"%s\"/>",
                 name, name, name);
    Column *column = column_new(pool, name, type, ROLE_VALUE);
    column->history = table_usual_history(step->table);
    column->is_implied = TRUE;
    guint place = step->table->columns->len;
    while (place > 0 && ((const Column *)step->table->columns->pdata[place - 1])->role > ROLE_SURROGATE)
        place--;
    g_ptr_array_insert(step->table->columns, (gint)place, column);
    Mapping *mapping = POOL_NEW(pool, Mapping, 1);
    *mapping = (Mapping){.column = column,
                         .from = pool_array(pool),
                         .optional = TRUE,
                         .exactness = exactness,
                         .place = ((const Source *)step->sources->pdata[0])->place};
    array_add(mapping->from, name);
    g_ptr_array_add(step->mappings, mapping);
    return column;
}

/* Warns when the column has just gone. */
static gboolean is_absent(const Survey *survey, const Column *known)
{
    const Extract *extract = survey->extract;
    if (extract->headings->len == 0)
        return known->is_absent;
    for (guint part = 0; part < extract_parts(extract); part++)
        if (!extract_lacks(extract, part, known->name))
            return FALSE;
    if (!known->is_absent && !survey->known->adopted)
        LOAD_WARN(extract->load, "the source no longer has the column \"%s\"; it stays, and is not written",
                  known->name);
    return TRUE;
}

static gboolean come_together(const Extract *extract, const char *one, const char *other)
{
    for (guint part = 0; part < extract_parts(extract); part++)
        if (!extract_lacks(extract, part, one) && !extract_lacks(extract, part, other))
            return TRUE;
    return FALSE;
}

/* A new column may be one that is to be left out, under another spelling. */
static void check_exceptions(const Survey *survey)
{
    Pool *pool = survey->sql->pool;
    const Extract *extract = survey->extract;
    FOR_EACH (const char, excepted, survey->step->excepted) {
        GPtrArray *doubtful = pool_array(pool);
        FOR_EACH (const Heading, heading, extract->headings)
            if (is_taken(survey, heading->name) && !known_column(survey, heading->name) && adds_columns(survey) &&
                !come_together(extract, excepted, heading->name))
                array_add(doubtful, heading->name);
        if (doubtful->len > 0)
            sql_fail(survey->sql,
                     "\"except\" names \"%s\", which the source does not have, so the step does not take the new "
                     "column%s %s.%s Correct that name in <columns>, or remove it.",
                     excepted, text_plural(doubtful->len), text_join(pool, doubtful, ", "),
                     text_suggest(pool, excepted, doubtful));
    }
}

static void take_as_it_comes(const Survey *survey, Step *step, guint index)
{
    const Heading *heading = survey->extract->headings->pdata[index];
    const Inference *inference = &survey->inferences[index];
    const Column *known = known_column(survey, heading->name);
    const Warehouse *warehouse = survey->sql->warehouse;
    Type type = heading->type;
    if (heading->typing == TYPING_NONE && (inference->has_values || type.kind != TYPE_INTEGER))
        type = inference_type(inference, type_is_number(type),
                              warehouse ? warehouse_dialect(warehouse)->decimal_digits : 0);
    if (heading->typing == TYPING_NONE && known && inference_keeps(inference, type, known->type))
        type = known->type;
    /* An inferred type fits all the values that it was inferred from, but not those of a file with types of its own. */
    const gboolean is_proved = heading->typing == TYPING_NONE && !survey->has_typed_parts;
    take_column(survey, step, heading->name, type, is_proved ? EXACT_NO : EXACT_FORM);
}

static void take_columns(const Survey *survey, Step *step)
{
    const Load *load = survey->extract->load;
    const GPtrArray *headings = survey->extract->headings;
    for (guint i = 0; i < headings->len; i++) {
        const Heading *heading = headings->pdata[i];
        const Column *known = takes_shape(survey) ? NULL : known_column(survey, heading->name);
        if (!is_taken(survey, heading->name))
            continue;
        if (known)
            take_column(survey, step, known->name, known->type, EXACT_FORM)->is_absent = is_absent(survey, known);
        else if (adds_columns(survey))
            take_as_it_comes(survey, step, i);
        else
            LOAD_WARN(load, "the source's column \"%s\" is not in the table, and is passed over; %s", heading->name,
                      survey->known->adopted ? "add it to the table to load it"
                                             : "remove evolve=\"false\" to take it in");
    }
    if (!survey->known || (takes_shape(survey) && headings->len > 0))
        return;
    FOR_EACH (const Column, column, survey->known->columns) {
        /* One that was set aside under snapshots comes back for events, whose deletes clear it. */
        const gboolean is_out = column->retired && !step->changes;
        if (column->role != ROLE_VALUE || is_out || column->dimension || !is_taken(survey, column->name) ||
            table_find(step->table, column->name))
            continue;
        const gboolean has_gone = is_absent(survey, column);
        /* Rows with a history must be told from those that come with the column, so there it stays in use. */
        if (headings->len == 0 || step->changes || table_is_dimension(step->table))
            take_column(survey, step, column->name, column->type, EXACT_FORM)->is_absent = has_gone;
    }
}

static gboolean has_typed_parts(const Extract *extract)
{
    FOR_EACH (const Part, part, extract->parts)
        if (part->file ? part->file->format == FORMAT_PARQUET : extract->taps->len > 1)
            return TRUE;
    return FALSE;
}

const Step *survey_source(Extract *extract, const Table *known)
{
    const Load *load = extract->load;
    Pool *pool = load->sql->pool;
    const Survey survey = {extract,
                           load->step,
                           load->sql,
                           known,
                           step_source_columns(pool, load->step),
                           POOL_NEW(pool, Inference, MAX_COLUMNS),
                           has_typed_parts(extract)};
    extract->headings = pool_array(pool);
    for (guint part = 0; part < extract_parts(extract) && sql_ok(load->sql); part++)
        if (part == 0 || extract->takes_others || !extract_part(extract, part)->file)
            survey_part(&survey, part);
    extract->surveyed = heading_names(pool, extract->headings);
    if (!load->step->excepted || !sql_ok(load->sql))
        return load->step;
    check_exceptions(&survey);
    Step *step = POOL_NEW(pool, Step, 1);
    *step = *load->step;
    step->table = table_copy(pool, step->table);
    step->mappings = array_concat(pool, step->mappings, pool_array(pool));
    take_columns(&survey, step);
    return step;
}
