/* The files and source tables of a night. */
#include "tests/jobs/files.h"
#include "tests/support/archives.h"
#include "tests/support/parquet.h"

#include <string.h>

enum { OWN_COLUMNS = 7, START_OF_2024 = 1704067200 };

#define UNCHANGED "same"

/* A row as a source spells it. */
typedef struct {
    const char *names[OWN_COLUMNS + FIELDS], *values[OWN_COLUMNS + FIELDS];
    int count;
} Cells;

typedef struct {
    const Draw *draw;
    StepId id;
    int number;
    const StepDraw *step;
    const Phase *phase;
    const char *name;
} Source;

const char *source_name(const Draw *draw, StepId id, int night)
{
    const Phase *phase = &draw->nights[night].steps[id].phase;
    const bool is_rewritten = phase->source <= JSON && !phase_has_ledger(&draw->steps[id], phase);
    return text("%s_%d", STEP_NAME[id], is_rewritten ? night : phase->number);
}

/* Two watermarks would read other late rows than one does. */
bool is_spread(const Phase *phase, Form form)
{
    return form.spreads_rows && phase->source != DATED && phase->source != CAPTURE && !phase->has_watermark &&
           !is_listed(phase, form);
}

bool is_listed(const Phase *phase, Form form)
{
    return form.lists_keys && phase->removes_missing && (phase->source == QUERY || phase->source == SQL);
}

bool reads_parquet(const StepDraw *step, const Phase *phase)
{
    return phase->source == JSON && step->is_parquet && has_duckdb();
}

const char *file_format(const StepDraw *step, const Phase *phase)
{
    if (phase->source == JSON)
        return reads_parquet(step, phase) ? "parquet" : step->is_xml ? "xml" : "json";
    return step->is_workbook ? "xlsx" : step->is_fixed && step->has_no_header ? "fixed" : "csv";
}

bool has_format(const StepDraw *step, const Phase *phase, const char *format)
{
    return g_str_equal(file_format(step, phase), format);
}

const char *extension_of(const StepDraw *step, const Phase *phase)
{
    static const char *const packings[PACKINGS] = {".gz", ".zst", ".bz2", ".zip"};
    return text("%s%s", step->names_format ? "dat" : file_format(step, phase),
                step->is_packed ? packings[step->packing] : "");
}

const char *type_of(FieldId field)
{
    static const char *const types[] = {
        [TEXT] = "text", [WHOLE] = "integer",    [REAL] = "float",         [FLAG] = "boolean",
        [DATE] = "date", [MOMENT] = "timestamp", [MONEY] = "decimal(6,2)", [LOOKUP] = "text"};
    return types[FIELD[field].kind];
}

bool is_untyped(const StepDraw *step, const Phase *phase)
{
    return phase->source != SQL && !reads_parquet(step, phase);
}

bool says_unchanged(const StepDraw *step, const Phase *phase)
{
    return step->says_unchanged && phase->keeps_nulls && is_untyped(step, phase);
}

const char *delimiter_of(const StepDraw *step)
{
    return step->has_long_delimiter ? "k~" : step->has_semicolons ? ";" : ",";
}

bool has_own_format(const StepDraw *step, const Phase *phase)
{
    return step->has_format && phase->source != SQL;
}

const char *spell_time(int hours, const char *format)
{
    g_autoptr(GDateTime) start = g_date_time_new_utc(2024, 1, 1, 0, 0, 0);
    g_autoptr(GDateTime) time = g_date_time_add_hours(start, hours);
    return case_own(g_date_time_format(time, format), g_free);
}

const char *spell_value(FieldId field, int value)
{
    if (value == 0)
        return NULL;
    if (FIELD[field].kind == MOMENT)
        return spell_time(value, "%F %T");
    if (FIELD[field].kind == DATE)
        return spell_time(value * DAY, "%F");
    if (FIELD[field].kind == REAL)
        return text("%d.5", value);
    if (FIELD[field].kind == FLAG)
        return text("%d", value % 2);
    if (FIELD[field].kind == WHOLE)
        return text("%d", -value);
    if (FIELD[field].kind == LOOKUP)
        return value == BLANK_KEY ? " " : text("k%d", value);
    return FIELD[field].kind == MONEY ? text("%d.25", value) : text("%s%d", FIELD[field].name, value);
}

static int local(const Source *source, int hours)
{
    return hours + (source->step->has_zone ? ZONE_HOURS : 0);
}

static const char *written_time(const Source *source, int hours)
{
    if (has_own_format(source->step, source->phase) && source->step->counts_seconds)
        return text("%d", START_OF_2024 + hours * 3600);
    return spell_time(local(source, hours), has_own_format(source->step, source->phase) ? "%d/%m/%Y %H:%M" : "%F %T");
}

static void add_cell(Cells *cells, const char *name, const char *value)
{
    cells->names[cells->count] = name;
    cells->values[cells->count++] = value;
}

/* A captured table's own key would take two spellings for two rows. */
static const char *spell_customer(const Source *source, const Row *row, int key)
{
    if (!source->draw->has_uuids || key == 0 || key == BLANK_KEY)
        return spell_value(BUYER, key);
    const bool is_upper = source->phase->source != CAPTURE && row->mark % 2 == 1;
    return text(is_upper ? "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A1%d" : "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1%d", key);
}

static const char *spell_key(const Source *source, const Row *row)
{
    return source->id == CUSTOMER ? spell_customer(source, row, row->key) : text("k%d", row->key);
}

static const char *spell_field(const Source *source, const Row *row, FieldId field)
{
    const StepDraw *step = source->step;
    const int value = row->values[field];
    const bool null_has_a_meaning = field == TIER || field == CHANNEL || (field == CITY && step->has_default);
    if (says_unchanged(step, source->phase) && !null_has_a_meaning &&
        (!value || (FIELD[field].kind == LOOKUP && value == BLANK_KEY)))
        return UNCHANGED;
    if (value && field == NAME && step->folds_names)
        return text("NAME%d", value);
    if (value && step->has_accounting_signs && is_untyped(step, source->phase) && (field == AMOUNT || field == PHONE))
        return field == PHONE ? text("(%d)", value) : text("%s EUR", spell_value(field, value));
    return field == BUYER || field == PAYEE       ? spell_customer(source, row, value)
           : FIELD[field].kind == MOMENT && value ? written_time(source, value)
                                                  : spell_value(field, value);
}

static Cells spell_row(const Source *source, const Row *row, bool lacks_extra)
{
    static const char *const operations[][2] = {[UPSERT] = {"ändra", "ÄNDRA"},
                                                [DELETE] = {"lösch", "\tLÖSCH "},
                                                [IGNORED] = {"skip", "Skip\u00a0"},
                                                [UNLISTED] = {"other", NULL}};
    /* As text, each of these would sort otherwise. */
    static const char *const orders[][4] = {[BY_INTEGER] = {"-10", "-9", "9", "10"},
                                            [BY_FRACTION] = {"-1.5", "-1.25", "9.5", "10.0"},
                                            [BY_LOG_POSITION] = {"0/9A", "0/10B", "9/0", "10/0"}};
    const Phase *phase = source->phase;
    Cells cells = {0};
    add_cell(&cells, "id",
             text(source->step->pads_keys && phase->source != CAPTURE ? " %s " : "%s", spell_key(source, row)));
    add_cell(&cells, "op", operations[row->operation][row->mark % 2]);
    add_cell(&cells, "stamp", written_time(source, row->at));
    add_cell(&cells, "last",
             row->until ? written_time(source, row->until - (phase->until_is_inclusive ? DAY : 0)) : NULL);
    add_cell(&cells, "seq",
             phase->source == CAPTURE || !phase->has_changes ? text("%d", row->order + source->number)
                                                             : orders[phase->order][row->order]);
    add_cell(&cells, "modified", phase->marks_times ? spell_time(row->mark, "%F %T") : text("%d", row->mark));
    add_cell(&cells, "nothing_", NULL);
    for (FieldId field = 0; field < FIELDS; field++)
        if (step_has(source->id, field) && (field != EXTRA || !lacks_extra))
            add_cell(&cells, FIELD[field].name, spell_field(source, row, field));
    return cells;
}

static const char *join(const char *const *items, int count, const char *mark, const char *null, const char *separator)
{
    const char *line = "";
    for (int i = 0; i < count; i++)
        line = text("%s%s%s", line, i ? separator : "", items[i] ? text("%s%s%s", mark, items[i], mark) : null);
    return line;
}

static const char *as_json(const Cells *cells)
{
    GString *line = g_string_new(NULL);
    for (int i = 0; i < cells->count; i++)
        if (g_strcmp0(cells->values[i], UNCHANGED) != 0)
            g_string_append_printf(line, "%s\"%s\": %s", i ? ", " : "{", cells->names[i],
                                   join(&cells->values[i], 1, "\"", "null", ""));
    g_string_replace(line, "\t", "\\t", 0);
    return case_own(g_string_free(g_string_append(line, "}"), FALSE), g_free);
}

/* The rows of a delivery that go into one file. */
typedef struct {
    const Delivery *delivery;
    int from, to;
} Part;

static const char *json_of(const Source *source, Part part)
{
    const char *rows = "";
    for (int i = part.from; i < part.to; i++) {
        const Cells cells = spell_row(source, &part.delivery->rows[i], part.delivery->lacks_extra);
        rows = text("%s%s\n%s", rows, i > part.from ? "," : "", as_json(&cells));
    }
    return text(source->step->has_root ? "{\"export\": {\"rows\": [%s]}}\n" : "[%s]\n", rows);
}

static const char *xml_of(const Source *source, Part part)
{
    const char *rows = "";
    for (int i = part.from; i < part.to; i++) {
        const Cells cells = spell_row(source, &part.delivery->rows[i], part.delivery->lacks_extra);
        const char *row = "";
        for (int cell = 0; cell < cells.count; cell++)
            if (g_strcmp0(cells.values[cell], UNCHANGED) != 0)
                row = text("%s<%s>%s</%s>", row, cells.names[cell], cells.values[cell] ? cells.values[cell] : "",
                           cells.names[cell]);
        rows = text("%s<row>%s</row>\n", rows, row);
    }
    return text(source->step->has_root ? "<export><rows>%s</rows></export>" : "<rows>%s</rows>", rows);
}

static Cells spell_text_row(const Source *source, Part part, int row)
{
    Cells cells = spell_row(source, &part.delivery->rows[row], part.delivery->lacks_extra);
    for (int cell = 0; cell < cells.count && source->step->has_semicolons; cell++)
        if (cells.values[cell])
            cells.values[cell] = g_strdelimit((char *)text("%s", cells.values[cell]), ".", ',');
    return cells;
}

/* The lines of a sheet, or of fixed width. */
static const char *cells_of(const Source *source, Part part)
{
    const StepDraw *step = source->step;
    const Cells header = spell_row(source, part.delivery->rows, part.delivery->lacks_extra);
    const char *null = step->lists_null_values ? "none" : step->has_null_marker ? "n/a" : "";
    const char *content = text("%s%s", step->has_title ? "Export\n" : "",
                               step->has_no_header ? "" : text("%s\n", join(header.names, header.count, "", "", "|")));
    for (int i = part.from; i < part.to; i++) {
        const Cells cells = spell_text_row(source, part, i);
        for (int cell = 0; cell < cells.count; cell++) {
            const char *value = cells.values[cell] ? cells.values[cell] : null;
            content = step->is_workbook
                          ? text("%s%s|", content, value)
                          : text("%s%s%*s", content, value, FIXED_WIDTH - (int)g_utf8_strlen(value, -1), "");
        }
        content = text("%s\n", content);
    }
    return text("%s%s", content, step->has_footer ? "\nEnd of export\n" : "");
}

static const char *csv_of(const Source *source, Part part)
{
    const StepDraw *step = source->step;
    const char *separator = delimiter_of(step), *content = step->has_title ? "Export\n" : "";
    const Cells header = spell_row(source, part.delivery->rows, part.delivery->lacks_extra);
    if (!step->has_no_header)
        content = text("%s%s\n", content, join(header.names, header.count, "", "", separator));
    for (int i = part.from; i < part.to; i++) {
        Cells cells = spell_text_row(source, part, i);
        for (int cell = 0; cell < cells.count; cell++)
            if (cells.values[cell] ? step->has_escapes : step->lists_null_values)
                cells.values[cell] = cells.values[cell] ? text("\\%s", cells.values[cell]) : "none";
        content = text("%s%s%s\n", content,
                       join(cells.values, cells.count, step->has_apostrophes ? "'" : "\"",
                            step->has_null_marker ? "n/a" : "", separator),
                       step->ends_rows_in_separators ? separator : "");
    }
    return text("%s%s", content, step->has_footer ? "\n\"End of export\n" : "");
}

/* The part as a query with typed columns. The first row is there for its shape alone, as a part may be empty. */
static const char *select_of(const Source *source, Part part)
{
    const Cells header = spell_row(source, part.delivery->rows, part.delivery->lacks_extra);
    const char *rows = text("(false, %s)", join(header.names, header.count, "'", "", ", ")), *casts = "id AS id";
    for (int i = part.from; i < part.to; i++) {
        const Cells cells = spell_row(source, &part.delivery->rows[i], part.delivery->lacks_extra);
        rows = text("%s, (true, %s)", rows, join(cells.values, cells.count, "'", "NULL", ", "));
    }
    for (FieldId field = 0; field < EXTRA; field++)
        if (step_has(source->id, field) && (FIELD[field].kind != MOMENT || !source->step->has_format))
            casts = text("%s::%s AS %s, %s", FIELD[field].name, type_of(field), FIELD[field].name, casts);
    return text("SELECT * EXCLUDE (is_row) REPLACE (%s) FROM (VALUES %s) t(is_row, %s) WHERE is_row", casts, rows,
                join(header.names, header.count, "\"", "", ", "));
}

static const char *file_name(const Source *source, const char *stem)
{
    return text("%s/%s.%s", source->name, stem, extension_of(source->step, source->phase));
}

static void write_part(const Source *source, const char *name, Part part)
{
    if (reads_parquet(source->step, source->phase))
        write_parquet(name, select_of(source, part));
    else if (has_format(source->step, source->phase, "xlsx"))
        write_workbook(
            name, (WorkbookXml){.sheets = SHEETS({.name = "Rows", .rows = sheet_rows(cells_of(source, part), "|")})});
    else
        write_encoded(name, source->step->is_latin_1 ? "ISO-8859-1" : "UTF-8",
                      (has_format(source->step, source->phase, "xml")     ? xml_of
                       : has_format(source->step, source->phase, "fixed") ? cells_of
                       : source->phase->source == JSON                    ? json_of
                                                                          : csv_of)(source, part));
    if (source->step->is_packed)
        pack_by_name(name);
    if (file_size(name) == 0)
        write_file_on(1, name, ""); /* or it is waited for */
}

static int last_part(const Source *source, Form form)
{
    return form.splits_files || is_spread(source->phase, form);
}

/* The first row gives an empty part its shape. */
static Part rows_of_source(const Delivery *delivery, int number)
{
    Delivery *own = case_own(g_memdup2(delivery, sizeof *delivery), g_free);
    own->count = 0;
    for (const Row *row = delivery->rows; row < delivery->rows + delivery->count; row++)
        if (row->key % 2 == number)
            own->rows[own->count++] = *row;
    return (Part){own, 0, own->count};
}

static Part part_of(const Source *source, const Delivery *delivery, Form form, int part)
{
    if (is_spread(source->phase, form))
        return rows_of_source(delivery, part);
    const int cuts[] = {0, form.splits_files ? (delivery->count + 1) / 2 : delivery->count, delivery->count};
    return (Part){delivery, cuts[part], cuts[part + 1]};
}

/* A later night's name sorts first, which must not matter. */
static const char *stem_of(int night, int delivery, int part)
{
    return text("%d_%d_%d", MOST_NIGHTS - night, delivery, part);
}

static const char *renamed(const Source *source, const char *stem)
{
    return file_name(source, text("done_%s", stem));
}

static void rename_files(const Source *source, Form form)
{
    for (int i = 0; i < source->draw->nights[source->number - 1].steps[source->id].count; i++) {
        for (int part = 0; part <= last_part(source, form); part++) {
            const char *stem = stem_of(source->number - 1, i, part);
            rename_file(file_name(source, stem), renamed(source, stem));
        }
    }
}

static void edit_first_file(const Source *source, Form form)
{
    Source then = *source;
    then.number = source->phase->number;
    const Delivery edited =
        delivery_by_night(source->draw->nights[then.number].steps[source->id].deliveries, source->number);
    for (int part = 0; part <= last_part(source, form); part++) {
        const char *stem = stem_of(then.number, 0, part);
        write_part(&then, file_exists(renamed(source, stem)) ? renamed(source, stem) : file_name(source, stem),
                   part_of(source, &edited, form, part));
    }
}

static void write_files(const Source *source, Form form, Share share)
{
    const StepNight *night = &source->draw->nights[source->number].steps[source->id];
    const bool is_dated = source->phase->source == DATED, changes = phase_changes_files(source->step, source->phase);
    for (int i = 0; i < night->count; i++) {
        const Delivery *delivery = &night->deliveries[i];
        for (int part = 0; part <= last_part(source, form); part++) {
            const bool comes_first =
                !phase_has_ledger(source->step, source->phase) || (i == 0 && (part == 0 || is_dated));
            const char *name =
                file_name(source, is_dated ? text("%d/%s", part, spell_time(local(source, delivery->time), "%F_%H"))
                                           : stem_of(changes ? 0 : source->number, i, part));
            if (share & (comes_first ? FIRST_HALF : SECOND_HALF))
                write_part(source, name, part_of(source, delivery, form, part));
            else if (changes && !comes_first && file_exists(name))
                remove_file(name); /* or --full would read last night's rows between the two runs */
        }
    }
}

static const Row *find_row(const Delivery *delivery, int key)
{
    for (const Row *row = delivery->rows; row < delivery->rows + delivery->count; row++)
        if (row->key == key)
            return row;
    return NULL;
}

/* The night since which the row has been as it is. One that a missing member may make bad has to be read each night. */
static int unchanged_since(const Source *source, const Row *row)
{
    int night = source->number;
    for (; night > source->phase->number && !source->step->rejects_late; night--) {
        const StepNight *before = &source->draw->nights[night - 1].steps[source->id];
        const Row *earlier = find_row(before->deliveries, row->key);
        if (!earlier || memcmp(earlier->values, row->values, sizeof row->values) != 0 ||
            before->deliveries->lacks_extra != source->draw->nights[night].steps[source->id].deliveries->lacks_extra)
            break;
    }
    return night;
}

static void write_table(const Source *source, Form form)
{
    const Delivery *delivery = source->draw->nights[source->number].steps[source->id].deliveries;
    const Cells header = spell_row(source, delivery->rows, delivery->lacks_extra);
    g_autoptr(GArray) kept =
        source->phase->has_watermark ? watermarked_rows(source->draw, source->id, source->number) : NULL;
    const Row *rows = kept ? &g_array_index(kept, Row, 0) : delivery->rows;
    const char *script = text("DROP TABLE IF EXISTS %s; CREATE TABLE %s (%s TEXT);", source->name, source->name,
                              join(header.names, header.count, "", "", " TEXT, "));
    for (int i = 0; i < (kept ? (int)kept->len : delivery->count); i++) {
        Row row = rows[i];
        /* A mark's last bit picks a spelling. */
        if (is_listed(source->phase, form))
            row.mark = 2 * unchanged_since(source, &row) + row.mark % 2;
        const Cells cells = spell_row(source, &row, delivery->lacks_extra);
        script = text("%sINSERT INTO %s VALUES (%s);", script, source->name,
                      join(cells.values, cells.count, "'", "NULL", ", "));
    }
    source_sql(script);
}

static void change_captured_table(const Source *source)
{
    const Delivery *delivery = source->draw->nights[source->number].steps[source->id].deliveries;
    const Cells header = spell_row(source, delivery->rows, false);
    const char *script = "";
    if (source->number == source->phase->number) {
        source_sql(text("CREATE TABLE %s (%s TEXT, PRIMARY KEY (id))", source->name,
                        join(header.names, header.count, "", "", " TEXT, ")));
        starload(0, text("capture job.xml source %s", source->name));
    }
    for (const Row *row = delivery->rows; row < delivery->rows + delivery->count; row++) {
        const Cells cells = spell_row(source, row, false);
        const char *values = join(cells.values, cells.count, "'", "NULL", ", ");
        script = row->operation == DELETE
                     ? text("%sDELETE FROM %s WHERE id = '%s';", script, source->name, spell_key(source, row))
                     : text("%sINSERT INTO %s VALUES (%s) ON CONFLICT (id) DO UPDATE SET (%s) = (%s);", script,
                            source->name, values, join(cells.names, cells.count, "", "", ", "), values);
    }
    source_sql(script);
}

void write_sources(const Draw *draw, int night, Form form, Share share)
{
    for (StepId id = 0; id < STEPS; id++) {
        const Source source = {
            draw, id, night, &draw->steps[id], &draw->nights[night].steps[id].phase, source_name(draw, id, night)};
        if ((share & FIRST_HALF) && draw->nights[night].steps[id].renames_files)
            rename_files(&source, form);
        if ((share & FIRST_HALF) && draw->nights[night].edited_step == id)
            edit_first_file(&source, form);
        if (source.phase->source <= DATED)
            write_files(&source, form, share);
        else if ((share & FIRST_HALF) && source.phase->source != CAPTURE)
            write_table(&source, form);
        else if ((share & FIRST_HALF) && !form.leaves_captures)
            change_captured_table(&source);
    }
}
