/* The job file and the sources of a drawn chain. */
#include "tests/jobs/chains.h"
#include "tests/support/harness.h"

const char *const LEVEL_NAMES[LEVELS] = {"Country", "Region", "Client", "Account"};

const char *hour_text(int hour)
{
    return text("2024-01-%02d %02d:00:00", 1 + hour / 24, hour % 24);
}

static const char *dimension_text(const Chain *chain, Level level, bool takes_over)
{
    const Link *link = &chain->links[level];
    const char *name = LEVEL_NAMES[level], *lookups = "";
    for (int i = 0; i < link->lookup_count; i++)
        lookups = text("%s<lookup name='%sKey' dimension='%s' from='parent%d' foreign-key='%s'/>", lookups,
                       LEVEL_NAMES[link->lookups[i]], LEVEL_NAMES[link->lookups[i]], i,
                       chain->has_foreign_keys ? "true" : "false");
    return text(
        "<dimension name='%s' scd='2' current='IsCurrent' durable='%sId' current-view='Last%s'%s%s%s%s>%s"
        "<files path='%s_*.csv' timezone='%s'%s<key name='id'/>"
        "<column name='value' unknown='none' personal='true'/><column name='prior' previous='value'/>%s</dimension>\n",
        name, name, name, link->is_feed ? "" : " missing='close' max-missing='100%'",
        link->is_by_day ? " resolution='day'" : "", link->has_open_end ? " open-end='9999-12-31'" : "",
        link->first_start == NONE ? "" : text(" first-start='%s'", hour_text(link->first_start)),
        takes_over
            ? text("<initial surrogate='%sKey' start='StartDate' end='EndDate'><files path='old%s.csv'/></initial>",
                   name, name)
            : "",
        name, link->zone,
        link->is_feed ? "/><changes at='stamp' op='op' delete='D'/><column name='name' history='overwrite'/>"
                      : text(" as-of='%s_%%Y-%%m-%%d_%%H.csv'/>", name),
        lookups);
}

void chain_write_job(const Chain *chain, bool takes_over)
{
    const char *key = chain->has_foreign_keys ? "foreign-key='true'" : "";
    const char *steps =
        text("<view name='Traded'><sql>SELECT t.n, l.value FROM Trade t JOIN LastAccount l ON l.AccountId = "
             "t.AccountId</sql></view>\n"
             "<fact name='Trade' at='stamp'>%s<files path='Trade_*.csv'/><key name='n' type='integer'/>"
             "<column name='stamp' type='%s'/><lookup name='AccountKey' dimension='Account' from='id' %s/>"
             "<lookup name='AccountId' dimension='Account' from='id' durable='true'/>"
             "<lookup name='ClientKey' through='AccountKey.ClientKey' %s/>"
             "<lookup name='CountryKey' through='AccountKey.ClientKey.RegionKey.CountryKey' %s/></fact>\n",
             takes_over ? "<initial><files path='oldTrade.csv'/></initial>" : "",
             chain->trades_have_dates ? "date" : "timestamp", key, key, key);
    for (Level level = 0; level < LEVELS; level++)
        steps = text("%s%s", dimension_text(chain, level, takes_over), steps);
    write_job(steps);
}

static const char *member_text(int member)
{
    return member == NONE ? "" : text("m%d", member);
}

const char *chain_statements_text(const Link *link, const GArray *statements)
{
    const char *rows = "id,stamp,op,value,name,parent0,parent1\n";
    for (guint i = 0; i < statements->len; i++) {
        const Statement *said = &g_array_index(statements, Statement, i);
        if (said->is_there || link->is_feed)
            rows = text("%sm%d,%sZ,%s,%s,%d,%s,%s\n", rows, said->member, hour_text(said->hour),
                        said->is_there ? "U" : "D", said->value ? text("%d", said->value) : "", said->name,
                        member_text(said->parents[0]), member_text(said->parents[1]));
    }
    return rows;
}

const char *chain_trades_text(const Chain *chain, const GArray *trades)
{
    const char *rows = "n,stamp,id\n";
    for (guint i = 0; i < trades->len; i++) {
        const Trade *trade = &g_array_index(trades, Trade, i);
        rows = text("%s%d,%s,%s\n", rows, trade->number,
                    hour_text(chain->trades_have_dates ? trade->hour / 24 * 24 : trade->hour),
                    member_text(trade->account));
    }
    return rows;
}
