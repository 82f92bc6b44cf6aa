/* Compares the warehouse's tables with the model's, whole but for surrogate keys, RunId and late members. */
#include "tests/jobs/files.h"
#include "tests/support/harness.h"

static const char *cell(const char *row, const char *value)
{
    return text("%s | %s", row, value ? value : "NULL");
}

static const char *time_cell(const char *row, int hours)
{
    return cell(row, hours == NEVER ? NULL : spell_time(hours, "%F %T"));
}

/* The last version that starts at or before the time, or else the first; NULL for a late or unknown member. */
static const Version *customer_of(const Model *model, const int *sale, FieldId lookup)
{
    const Versions *versions = &model->steps[CUSTOMER].members[sale[lookup]].now;

    int found = 0;
    for (int i = 1; i < versions->count; i++)
        if (versions->versions[i].start <= sale[lookup == BUYER ? SOLD : SHIPPED])
            found = i;
    return versions->count > 0 && sale_customer(model, sale, lookup) ? &versions->versions[found] : NULL;
}

static bool shows_version(const Model *model, FieldId field)
{
    return (field == BUYER || field == PAYEE) && model->draw->steps[CUSTOMER].kind == TYPE_2;
}

/* As the model spells it, whether it is stored so or as a uuid that ends in the same digit. */
static const char *key_of(const char *table)
{
    return text("'k' || substr(%s.id, length(%s.id))", table, table);
}

static const char *query_of(const Model *model, StepId id)
{
    const StepModel *state = &model->steps[id];
    const StepDraw *step = &model->draw->steps[id];
    const char *columns = key_of("t"), *joins = "", *stale = "''";
    const OwnColumns own = own_columns(&model->draw->steps[CUSTOMER]);
    for (int key = 1; key <= KEYS; key++)
        if (state->members[key].is_stale)
            stale = text("%s, 'k%d'", stale, key);
    for (FieldId field = 0; field < EXTRA; field++) {
        const char *name = FIELD[field].name, *dimension = dimension_of(field);
        if (!step_has(id, field))
            continue;
        columns = text("%s, %s", columns, FIELD[field].kind == LOOKUP ? key_of(name) : text("t.%s", name));
        if (FIELD[field].kind == LOOKUP)
            joins = text("%s JOIN %s %s ON %s.%s = t.%sKey", joins, dimension, name, name,
                         shows_version(model, field) ? own.surrogate : text("%sKey", dimension), name);
        if (shows_version(model, field))
            columns = text("%s, CASE WHEN NOT %s.%s THEN %s.%s END", columns, name, own.late, name, own.start);
    }
    /* Only late and unknown members have no tier. */
    return text("SELECT %s%s%s%s%s FROM %s t%s WHERE t.tier IS NOT NULL%s", columns,
                state->has_extra ? text(", CASE WHEN %s NOT IN (%s) THEN t.extra END", key_of("t"), stale) : "",
                step->kind == TYPE_2 ? text(", t.%s, t.%s", own.start, own.end) : "",
                state->has_deleted_flag ? ", t.IsDeleted" : "", id == SALES ? ", t.DayKey" : "", STEP_NAME[id], joins,
                step->has_copied_column ? " AND t.twin = t.tier" : "");
}

static const char *row_of(const Model *model, StepId id, int key, const Version *version)
{
    const StepModel *state = &model->steps[id];
    const StepDraw *step = &model->draw->steps[id];
    const int *values = version->values;
    const char *row = text("k%d", key);
    for (FieldId field = 0; field < EXTRA; field++) {
        if (step_has(id, field))
            row = cell(row, spell_value(field, shows_version(model, field) ? sale_customer(model, values, field)
                                                                           : values[field]));
        if (step_has(id, field) && shows_version(model, field))
            row = time_cell(row, customer_of(model, values, field) ? customer_of(model, values, field)->start : NEVER);
    }
    if (state->has_extra)
        row = cell(row, state->members[key].is_stale ? NULL : spell_value(EXTRA, values[EXTRA]));
    if (step->kind == TYPE_2)
        row = time_cell(time_cell(row, version->start),
                        version->end == NEVER && step->has_open_end ? OPEN_END : version->end);
    if (state->has_deleted_flag)
        row = cell(row, state->members[key].now.is_deleted ? "1" : "0");
    return id == SALES ? cell(row, values[SOLD] ? spell_time(values[SOLD], "%Y%m%d") : "-1") : row;
}

static void expect_aggregate(const Model *model)
{
    const char *rows = "";
    for (int city = 0; city <= KEYS; city++) {
        int sales = 0, quarters = 0;
        for (const Member *member = model->steps[SALES].members; member <= model->steps[SALES].members + KEYS;
             member++) {
            const int *sale = member->now.versions->values;
            const Version *buyer = customer_of(model, sale, BUYER);
            if (member->now.count == 0 || (buyer ? buyer->values[CITY] : 0) != city)
                continue;
            sales++;
            quarters += sale[AMOUNT] ? 4 * sale[AMOUNT] + 1 : 0;
        }
        if (sales > 0)
            rows = text("%s%s\n", rows,
                        cell(cell(text("%d", sales), spell_value(CITY, city)),
                             quarters ? text("%d.%02d", quarters / 4, quarters % 4 * 25) : NULL));
    }
    expect_rows("SELECT sales, city, total FROM ByCity", rows);
}

void expect_model(const Model *model)
{
    for (StepId id = 0; id < STEPS; id++) {
        const char *rows = "";
        for (int key = 1; key <= KEYS; key++) {
            const Versions *versions = &model->steps[id].members[key].now;
            for (int i = 0; i < versions->count; i++)
                rows = text("%s%s\n", rows, row_of(model, id, key, &versions->versions[i]));
        }
        expect_rows(query_of(model, id), rows);
    }
    const int months_before_january = (13 - model->draw->fiscal_start) % 12;
    expect_rows("SELECT DISTINCT FiscalYear, FiscalQuarter FROM Days WHERE Year = 2024 AND Month = 1",
                text("2024 | %d", months_before_january / 3 + 1));
    if (model->draw->nights[model->night].has_aggregate)
        expect_aggregate(model);
}
