/* What a chain's tables should hold, worked out hour by hour. */
#include "tests/jobs/chains.h"
#include "tests/support/harness.h"

typedef struct {
    Statement states[HOURS];
    bool starts[HOURS];
    int name; /* of its last upsert */
} Timeline;

typedef struct {
    Timeline of[LEVELS][MEMBERS];
} Timelines;

/* A row of a dimension: the unknown member has no member, and a late one no start. */
typedef struct {
    int member, start;
} Row;

int chain_cut(const Link *link, int hour)
{
    return link->is_by_day ? hour - (hour + link->offset) % 24 : hour;
}

static Row row_at(const Timelines *all, Level level, int member, int hour)
{
    Row row = {member, NONE};
    for (int start = 0; member != NONE && start < HOURS; start++)
        if (all->of[level][member].starts[start] && (start <= hour || row.start == NONE))
            row.start = start;
    return row;
}

static Row row_behind(const Chain *chain, const Timelines *all, Level level, Row row, int lookup)
{
    return row.start == NONE ? (Row){NONE, NONE}
                             : row_at(all, chain->links[level].lookups[lookup],
                                      all->of[level][row.member].states[row.start].parents[lookup], row.start);
}

/* A version that was taken over keeps its start, and no event after it shows before it. */
static void place_statements(const Chain *chain, Level level, int member, const Statement **shown)
{
    int latest = 0;
    for (int turn = 0; turn < 2 * HOURS; turn++) {
        for (guint i = 0; i < chain->statements->len; i++) {
            const Statement *said = &g_array_index(chain->statements, Statement, i);
            if (said->level != level || said->member != member || 2 * said->hour + !said->is_taken_over != turn)
                continue;
            latest = MAX(latest, said->is_taken_over ? said->hour : chain_cut(&chain->links[level], said->hour));
            shown[latest] = said;
        }
    }
}

static void find_states(const Chain *chain, Level level, int member, Timeline *line)
{
    const Statement *shown[HOURS] = {0};
    const int first_start = chain->links[level].first_start;
    Statement state = {0};
    int first = NONE;
    place_statements(chain, level, member, shown);
    for (int hour = 0; hour < HOURS; hour++) {
        state = shown[hour] ? *shown[hour] : state;
        state.value = chain->is_erased[level][member] ? 0 : state.value;
        line->states[hour] = state;
        line->name = state.is_there ? state.name : line->name;
        first = first == NONE && state.is_there ? hour : first;
    }
    for (int hour = first_start; first_start != NONE && hour < first; hour++)
        line->states[hour] = line->states[first];
}

static bool goes_on(const Chain *chain, const Timelines *all, Level level, const Timeline *line, int hour)
{
    const Link *link = &chain->links[level];
    const Statement *before = &line->states[hour - 1], *now = &line->states[hour];
    bool is_same = before->is_there && before->value == now->value;
    for (int i = 0; i < link->lookup_count; i++)
        is_same = is_same && before->parents[i] == now->parents[i] &&
                  row_at(all, link->lookups[i], now->parents[i], hour - 1).start ==
                      row_at(all, link->lookups[i], now->parents[i], hour).start;
    return is_same;
}

static Timelines *work_out(const Chain *chain)
{
    Timelines *all = g_new0(Timelines, 1);
    for (Level level = 0; level < LEVELS; level++) {
        for (int member = 0; member < MEMBERS; member++) {
            Timeline *line = &all->of[level][member];
            find_states(chain, level, member, line);
            for (int hour = 0; hour < HOURS; hour++)
                line->starts[hour] =
                    line->states[hour].is_there &&
                    (hour == 0 || chain->is_pinned[level][member][hour] || !goes_on(chain, all, level, line, hour));
        }
    }
    return all;
}

static int end_of(const Timeline *line, int start)
{
    for (int hour = start + 1; hour < HOURS; hour++)
        if (line->starts[hour] || !line->states[hour].is_there)
            return hour;
    return NONE;
}

static const char *value_text(int value)
{
    return value ? text("%d", value) : "NULL";
}

static const char *row_text(Row row)
{
    return text("%s | %s", row.member == NONE ? "NULL" : text("m%d", row.member),
                row.start == NONE ? "NULL" : hour_text(row.start));
}

/* The same of a row under that alias. */
static const char *row_sql(const char *alias)
{
    return text("%s.id, CASE WHEN NOT %s.IsLateArriving THEN %s.StartDate END", alias, alias, alias);
}

static void list_versions(const Chain *chain, const Timelines *all, Level level, int member, GString *rows)
{
    const Link *link = &chain->links[level];
    const Timeline *line = &all->of[level][member];
    int value = NONE, prior = 0;
    for (int start = 0; start < HOURS; start++) {
        if (!line->starts[start])
            continue;
        const Row row = {member, start};
        const int end = end_of(line, start);
        prior = value != NONE && value != line->states[start].value ? value : prior;
        value = line->states[start].value;
        g_string_append_printf(rows, "%s | %s | %s | %s | %d", row_text(row),
                               end != NONE          ? hour_text(end)
                               : link->has_open_end ? "9999-12-31"
                                                    : "NULL",
                               value_text(value), value_text(prior), link->is_feed ? line->name : 0);
        for (int i = 0; i < link->lookup_count; i++)
            g_string_append_printf(rows, " | %s", row_text(row_behind(chain, all, level, row, i)));
        g_string_append_c(rows, '\n');
    }
}

static void expect_versions(const Chain *chain, const Timelines *all, Level level)
{
    const Link *link = &chain->links[level];
    const char *columns = "", *joins = "";
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int member = 0; member < MEMBERS; member++)
        list_versions(chain, all, level, member, rows);
    for (int i = 0; i < link->lookup_count; i++) {
        const char *other = LEVEL_NAMES[link->lookups[i]];
        columns = text("%s, %s", columns, row_sql(other));
        joins = text("%s JOIN %s ON %s.%sKey = d.%sKey", joins, other, other, other, other);
    }
    expect_rows(
        text("SELECT %s, d.EndDate, d.value, d.prior, %s%s FROM %s d%s WHERE NOT d.IsLateArriving AND d.id IS NOT NULL",
             row_sql("d"), link->is_feed ? "d.name" : "0", columns, LEVEL_NAMES[level], joins),
        rows->str);
}

static void expect_trades(const Chain *chain, const Timelines *all)
{
    const Link *link = &chain->links[ACCOUNT];
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < chain->trades->len; i++) {
        const Trade *trade = &g_array_index(chain->trades, Trade, i);
        const int midnight = trade->hour / 24 * 24 - (link->is_by_day ? link->offset : 0);
        const Row account = row_at(all, ACCOUNT, trade->account, chain->trades_have_dates ? midnight : trade->hour),
                  client = row_behind(chain, all, ACCOUNT, account, 0),
                  country = row_behind(chain, all, REGION, row_behind(chain, all, CLIENT, client, 0), 0),
                  last = row_at(all, ACCOUNT, trade->account, HOURS);
        g_string_append_printf(
            rows, "%d | %s | %s | %s | %s\n", trade->number, row_text(account), row_text(client), row_text(country),
            last.start == NONE ? "none" : value_text(all->of[ACCOUNT][last.member].states[last.start].value));
    }
    expect_rows(text("SELECT t.n, %s, %s, %s, v.value FROM Trade t JOIN Account a ON a.AccountKey = t.AccountKey "
                     "JOIN Client c ON c.ClientKey = t.ClientKey JOIN Country k ON k.CountryKey = t.CountryKey JOIN "
                     "Traded v ON v.n = t.n",
                     row_sql("a"), row_sql("c"), row_sql("k")),
                rows->str);
}

void chain_expect(const Chain *chain)
{
    const Timelines *all = case_own(work_out(chain), g_free);
    for (Level level = 0; level < LEVELS; level++)
        expect_versions(chain, all, level);
    expect_trades(chain, all);
}

bool chain_erase(Chain *chain, Level level, int member)
{
    g_autofree const Timelines *all = work_out(chain);
    const Statement *states = all->of[level][member].states;
    if (row_at(all, level, member, 0).start == NONE)
        return false;
    for (int hour = 1; hour < HOURS; hour++)
        chain->is_pinned[level][member][hour] |=
            states[hour - 1].is_there && states[hour].is_there && states[hour - 1].value != states[hour].value;
    chain->is_erased[level][member] = true;
    return true;
}

static void take_member_over(Chain *chain, Level level, int member, const Timeline *line)
{
    for (int hour = 0; hour < HOURS; hour++) {
        Statement said = line->states[hour];
        if (!line->starts[hour] && (hour == 0 || said.is_there || !line->states[hour - 1].is_there))
            continue;
        said.hour = hour;
        said.name = line->name;
        said.is_taken_over = true;
        chain->is_pinned[level][member][hour] = said.is_there;
        g_array_append_val(chain->statements, said);
    }
}

void chain_take_over(Chain *chain)
{
    g_autofree const Timelines *all = work_out(chain);
    g_array_set_size(chain->statements, 0);
    for (Level level = 0; level < LEVELS; level++)
        for (int member = 0; member < MEMBERS; member++)
            take_member_over(chain, level, member, &all->of[level][member]);
}
