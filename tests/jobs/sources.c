/* The files and source tables of a night. */
#include "tests/jobs/files.h"
#include "tests/support/bytes.h"
#include "tests/support/harness.h"

enum { OWN_COLUMNS = 6 };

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
    return spell_time(local(source, hours), has_own_format(source->step, source->phase) ? "%d/%m/%Y %H:%M" : "%F %T");
}

static void add_cell(Cells *cells, const char *name, const char *value)
{
    cells->names[cells->count] = name;
    cells->values[cells->count++] = value;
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
    add_cell(&cells, "id", text(source->step->pads_keys && phase->source != CAPTURE ? " k%d " : "k%d", row->key));
    add_cell(&cells, "op", operations[row->operation][row->mark % 2]);
    add_cell(&cells, "stamp", written_time(source, row->at));
    add_cell(&cells, "last",
             row->until ? written_time(source, row->until - (phase->until_is_inclusive ? DAY : 0)) : NULL);
    add_cell(&cells, "seq",
             phase->source == CAPTURE || !phase->has_changes ? text("%d", row->order + source->number)
                                                             : orders[phase->order][row->order]);
    add_cell(&cells, "modified", phase->marks_times ? spell_time(row->mark, "%F %T") : text("%d", row->mark));
    for (FieldId field = 0; field < FIELDS; field++)
        if (step_has(source->id, field) && (field != EXTRA || !lacks_extra))
            add_cell(&cells, FIELD[field].name,
                     FIELD[field].kind == MOMENT && row->values[field] ? written_time(source, row->values[field])
                                                                       : spell_value(field, row->values[field]));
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
        g_string_append_printf(line, "%s\"%s\": %s", i ? ", " : "{", cells->names[i],
                               join(&cells->values[i], 1, "\"", "null", ""));
    g_string_replace(line, "\t", "\\t", 0);
    return case_own(g_string_free(g_string_append(line, "}"), FALSE), g_free);
}

static void write_part(const Source *source, const char *path, const Delivery *delivery, int from, int to)
{
    const bool is_json = source->phase->source == JSON;
    const char *separator = source->step->has_semicolons ? ";" : ",";
    const Cells header = spell_row(source, delivery->rows, delivery->lacks_extra);
    const StepDraw *step = source->step;
    const char *content = is_json               ? (step->has_root ? "{\"export\": {\"rows\": [" : "[")
                          : step->has_no_header ? ""
                                                : text("%s\n", join(header.names, header.count, "", "", separator));
    for (int i = from; i < to; i++) {
        Cells cells = spell_row(source, &delivery->rows[i], delivery->lacks_extra);
        for (int cell = 0; cell < cells.count && step->has_semicolons && !is_json; cell++)
            if (cells.values[cell])
                cells.values[cell] = g_strdelimit((char *)text("%s", cells.values[cell]), ".", ',');
        content = is_json ? text("%s%s\n%s", content, i > from ? "," : "", as_json(&cells))
                          : text("%s%s\n", content,
                                 join(cells.values, cells.count, "\"", step->has_null_marker ? "n/a" : "", separator));
    }
    const char *name = text("%s/%s.%s", source->name, path, is_json ? "json" : "csv");
    write_file(name, is_json ? text("%s]%s\n", content, step->has_root ? "}}" : "") : content);
    if (step->is_packed && source->phase->source != DATED) {
        write_gzip(text("%s.gz", name), read_file(name));
        remove_file(name);
    }
}

static void write_files(const Source *source, Form form, Share share)
{
    const StepNight *night = &source->draw->nights[source->number].steps[source->id];
    const bool is_dated = source->phase->source == DATED;
    for (int i = 0; i < night->count; i++) {
        const Delivery *delivery = &night->deliveries[i];
        const int cuts[] = {0, form.splits_files ? (delivery->count + 1) / 2 : delivery->count, delivery->count};
        for (int part = 0; part <= form.splits_files; part++) {
            const bool comes_first =
                !phase_has_ledger(source->step, source->phase) || (i == 0 && (part == 0 || is_dated));
            /* A later night's name sorts first, which must not matter. */
            const char *path = is_dated ? text("%d/%s", part, spell_time(local(source, delivery->time), "%F_%H"))
                                        : text("%d_%d_%d", MOST_NIGHTS - source->number, i, part);
            if (share & (comes_first ? FIRST_HALF : SECOND_HALF))
                write_part(source, path, delivery, cuts[part], cuts[part + 1]);
        }
    }
}

static void write_table(const Source *source)
{
    const Delivery *delivery = source->draw->nights[source->number].steps[source->id].deliveries;
    const Cells header = spell_row(source, delivery->rows, delivery->lacks_extra);
    g_autoptr(GArray) kept =
        source->phase->has_watermark ? watermarked_rows(source->draw, source->id, source->number) : NULL;
    const Row *rows = kept ? &g_array_index(kept, Row, 0) : delivery->rows;
    const char *script = text("DROP TABLE IF EXISTS %s; CREATE TABLE %s (%s TEXT);", source->name, source->name,
                              join(header.names, header.count, "", "", " TEXT, "));
    for (int i = 0; i < (kept ? (int)kept->len : delivery->count); i++) {
        const Cells cells = spell_row(source, &rows[i], delivery->lacks_extra);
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
                     ? text("%sDELETE FROM %s WHERE id = 'k%d';", script, source->name, row->key)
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
        if (source.phase->source <= DATED)
            write_files(&source, form, share);
        else if (share & FIRST_HALF)
            (source.phase->source == CAPTURE ? change_captured_table : write_table)(&source);
    }
}
