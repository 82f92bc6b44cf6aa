#include "tests/jobs/moves.h"

#include "tests/support/harness.h"

enum { LEAP = 30 * DAY };

const char *const OLD_STEP_NAME[STEPS] = {"Region", "Client", "Orders", "Stock"};

static const char *const STAR[] = {"Channel", "Region", "Customer", "Sales"};

static void put_off_rows(Delivery *delivery)
{
    delivery->time += LEAP;
    for (Row *row = delivery->rows; row < delivery->rows + delivery->count; row++) {
        row->at += row->at == OPEN_END ? 0 : LEAP;
        row->until += row->until ? LEAP : 0;
        row->values[SOLD] += row->values[SOLD] && row->mark % 2 ? LEAP : 0;
    }
}

/* All later input is later than the hand-over, and comes from sources of its own. An export has neither the NULLs that
 * no source has told, nor the events that gave no version. */
static void fit_takeover(Draw *draw, int turn)
{
    for (int number = 0; number < draw->night_count; number++) {
        Night *night = &draw->nights[number];
        night->time += number < turn ? 0 : LEAP;
        night->edited_step = STEPS;
        for (StepNight *step = night->steps; step < night->steps + STEPS; step++) {
            step->extra = NAMED;
            step->renames_files = false;
            step->phase.keeps_nulls &= !step->phase.has_until;
            step->phase.number = number < turn ? step->phase.number : MAX(step->phase.number, turn);
            for (Delivery *delivery = step->deliveries; delivery < step->deliveries + step->count; delivery++) {
                delivery->lacks_extra = false;
                delivery->edited_on = 0;
                if (number >= turn)
                    put_off_rows(delivery);
            }
        }
    }
}

void move_fit(Draw *draw, Move move, int turn)
{
    draw->has_constraints &= move == STAYS;
    if (move == TAKEN_OVER)
        fit_takeover(draw, turn);
    for (StepDraw *step = draw->steps; step < draw->steps + STEPS && move != STAYS && move != COPIED; step++) {
        step->is_adopted = false;
        if (move == WIDENED)
            step->has_accounting_signs = step->has_semicolons = step->is_parquet = false;
    }
    /* A fact that gains a key is read from the start, and so would find the rows that too short an overlap misses. */
    for (Night *night = draw->nights; night < draw->nights + draw->night_count && move == WIDENED; night++)
        night->steps[SALES].phase.overlap = USUAL_OVERLAP;
    for (Night *night = draw->nights; night < draw->nights + turn && move == REMODELLED; night++)
        night->steps[CUSTOMER].phase.has_until = night->steps[CUSTOMER].phase.until_is_inclusive = false;
}

static void edit(const char *pattern, const char *replacement)
{
    edit_file("job.xml", pattern, replacement);
    if (file_exists("dimensions.xml"))
        edit_file("dimensions.xml", pattern, replacement);
}

/* What follows must be in no <stage>, each of which is one line. */
#define IN_STEP "(?m)^(?!<stage).*?\\K"

static void use_old_names(void)
{
    edit("\\bCustomer\\b", "Client");
    edit("\\bSales\\b", "Orders");
    edit("\\bByCity\\b", "ByTown");
    edit("<key name='id'", "<key name='code' from='id'");
    edit(IN_STEP "<column name='city'", "<column name='town' from='city'");
    edit(IN_STEP "<column name='sold'", "<column name='placed' from='sold'");
    edit("at='sold'", "at='placed'");
    edit("Key\\.city'", "Key.town'");
    edit("of='city'", "of='town'");
    edit("buyerKey", "clientKey");
}

static void say_old_names(void)
{
    edit("name='Customer'", "\\0 was='Client'");
    edit("name='Sales'", "\\0 was='Orders'");
    edit("name='ByCity'", "\\0 was='ByTown'");
    edit("<key name='id'", "\\0 was='code'");
    edit(IN_STEP "<column name='city'", "\\0 was='town'");
    edit(IN_STEP "<column name='sold'", "\\0 was='placed'");
    edit("<lookup name='buyerKey'", "\\0 was='clientKey'");
}

static void use_other_own_columns(void)
{
    edit(" surrogate='Number' start='Since' end='Before' late='IsGuessed'| current='IsCurrent'", "");
}

static void widen(const Draw *draw)
{
    const StepDraw *customer = &draw->steps[CUSTOMER];
    edit(IN_STEP "(name='phone' type=)'integer'", customer->has_after ? "\\1'text'" : "\\1'decimal(12,2)'");
    edit(IN_STEP "(name='origin' type=)'date'",
         customer->has_zone || customer->pads_keys ? "\\1'text'" : "\\1'timestamp'");
    edit(IN_STEP "(name='weight' type=)'float'", "\\1'text'");
    edit(IN_STEP "(name='active' type=)'boolean'", "\\1'text'");
    edit("(?s)<fact .*?\\K<key name='id'/>", "<key name='site' default='eu' optional='true'/>\\0");
    if (draw->has_uuids)
        edit("(?s)<dimension name='Customer'.*?\\K<key name='id'", "\\0 type='uuid'");
}

static void remodel(const Draw *draw)
{
    if (draw->has_patient_connection || draw->steps[CUSTOMER].has_descriptions) {
        edit("history='overwrite'", "history='fixed'");
        edit("history='(update|version)'", "history='overwrite'");
    } else {
        use_other_own_columns();
        edit("scd='2'", "scd='1'");
        edit(" (first-start|open-end)='[^']*'| history='version'", "");
    }
}

static const char *surrogate_of(const Draw *draw, const char *dimension)
{
    return g_str_equal(dimension, "Customer") ? own_columns(&draw->steps[CUSTOMER]).surrogate
                                              : text("%sKey", dimension);
}

static bool has_versions(const Draw *draw, const char *table)
{
    return g_str_equal(table, "Customer") && draw->steps[CUSTOMER].kind == TYPE_2;
}

static void add_initials(const Draw *draw)
{
    const OwnColumns own = own_columns(&draw->steps[CUSTOMER]);
    for (size_t i = 0; i < G_N_ELEMENTS(STAR); i++) {
        const char *attributes = g_str_equal(STAR[i], "Sales") ? ""
                                 : has_versions(draw, STAR[i])
                                     ? text(" surrogate='%s' start='%s' end='%s'", own.surrogate, own.start, own.end)
                                     : text(" surrogate='%s' late='awaited'", surrogate_of(draw, STAR[i]));
        edit(text("<(dimension|fact) name='%s'[^>]*>", STAR[i]),
             text("\\0<initial%s><files path='old_%s.csv'/></initial>", attributes, STAR[i]));
    }
}

void move_edit_job(const Draw *draw, Move move, int night, int turn)
{
    if (move == RENAMED)
        (night < turn ? use_old_names : say_old_names)();
    else if (move == WIDENED && night < turn)
        use_other_own_columns();
    else if (move == WIDENED)
        widen(draw);
    else if (move == REMODELLED && night < turn)
        remodel(draw);
    else if (move == TAKEN_OVER && night >= turn)
        add_initials(draw);
}

void move_use_server(const char *server)
{
    if (server)
        g_setenv("STARLOAD_WAREHOUSE", server, TRUE);
    else
        g_unsetenv("STARLOAD_WAREHOUSE");
}

static void start_another_warehouse(void)
{
    case_renew_id();
    if (!file_exists("warehouse.db"))
        return;
    rename_file("warehouse.db", "former.db");
    if (file_exists("warehouse.db.staging"))
        remove_file("warehouse.db.staging");
    edit_file("job.xml", "warehouse\\.db", "former.db");
}

void move_copy_to(const char *server)
{
    start_another_warehouse();
    move_use_server(server);
    starload(0, text("copy job.xml %s", copy_options()));
}

static const char *awaited(const Draw *draw, const char *table)
{
    return has_versions(draw, table) || g_str_equal(table, "Sales")
               ? ""
               : text(", t.%s IN (SELECT surrogate FROM starload_late l JOIN starload_tables d ON d.id = l.table_id "
                      "WHERE d.name = '%s' AND completed_at IS NULL) AS awaited",
                      surrogate_of(draw, table), table);
}

void move_export(const Draw *draw)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STAR); i++)
        write_file(
            text("old_%s.csv", STAR[i]),
            starload(0, text("query job.xml \"SELECT t.*%s FROM %s t\" --csv", awaited(draw, STAR[i]), STAR[i]))->out);
    start_another_warehouse();
}

void move_note_keys(const Draw *draw)
{
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(STAR); i++)
        write_file(text("%s.highest", STAR[i]),
                   value_of(text("SELECT coalesce(max(%s), 0) FROM %s", surrogate_of(draw, STAR[i]), STAR[i])));
}

/* A new key may differ, as an export does not tell which ones were given and have gone. */
static const char *member(const Draw *draw, const char *dimension, const char *alias)
{
    const char *key = text("%s.%s", alias, surrogate_of(draw, dimension));
    return text("CASE WHEN %s <= %s THEN %s END, %s.id%s", key, read_file(text("%s.highest", dimension)), key, alias,
                has_versions(draw, dimension) ? text(", %s.%s", alias, own_columns(&draw->steps[CUSTOMER]).start) : "");
}

/* A step that has no such flag at the hand-over takes none over. */
static bool flags_deletes(const Draw *draw, StepId id, int turn)
{
    const Phase *phase = id == STEPS ? NULL : &draw->nights[turn].steps[id].phase;
    return phase && draw->steps[id].kind == TYPE_1 && (phase->removes_missing || phase->has_operations);
}

static const char *dump_table(const Draw *draw, int turn, const char *table, StepId id)
{
    const bool is_fact = id == SALES;
    const char *left_out = text("RunId, IsDeleted, SpareKey, %s", is_fact ? "" : surrogate_of(draw, table));
    const char *members = is_fact ? "1" : member(draw, table, "m"), *joins = "";
    for (FieldId field = 0; field < FIELDS && id != STEPS; field++) {
        const char *name = FIELD[field].name, *dimension = dimension_of(field);
        if (!step_has(id, field) || FIELD[field].kind != LOOKUP)
            continue;
        left_out = text("%s, %sKey", left_out, name);
        members = text("%s, %s", members, member(draw, dimension, name));
        joins = text("%s LEFT JOIN %s %s ON %s.%s = m.%sKey", joins, dimension, name, name,
                     surrogate_of(draw, dimension), name);
    }
    g_autoptr(GString) columns = g_string_new(text(", %s", columns_of(table, left_out)));
    g_string_replace(columns, ", ", ", m.", 0);
    return text("%s\n", rows_of(text("SELECT '%s', %s%s%s FROM %s m%s%s", table, members, columns->str,
                                     flags_deletes(draw, id, turn) ? ", m.IsDeleted" : "", table, joins,
                                     is_fact ? "" : text(" WHERE m.%s > 0", surrogate_of(draw, table)))));
}

const char *move_dump(const Draw *draw, int turn)
{
    return text("%s%s%s%s", dump_table(draw, turn, "Channel", STEPS), dump_table(draw, turn, "Region", REGION),
                dump_table(draw, turn, "Customer", CUSTOMER), dump_table(draw, turn, "Sales", SALES));
}
