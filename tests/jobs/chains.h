/* A drawn chain of type 2 dimensions under a fact, and a plain model of it. Times are hours from 1 January 2024. */
#ifndef TESTS_JOBS_CHAINS_H
#define TESTS_JOBS_CHAINS_H

#include <glib.h>
#include <stdbool.h>

/* Each looks up the one before. */
typedef enum { COUNTRY, REGION, CLIENT, ACCOUNT, LEVELS } Level;
extern const char *const LEVEL_NAMES[LEVELS];

/* The last member is looked up, and never delivered. */
enum { CHAIN_DAYS = 8, HOURS = CHAIN_DAYS * 24, MEMBERS = 4, NONE = -1, MOST_LOOKUPS = 2 };

typedef struct {
    bool is_feed, is_by_day, has_open_end;
    int first_start;  /* or NONE */
    const char *zone; /* of its source */
    int offset;       /* of that zone, in hours */
    int lookup_count;
    Level lookups[MOST_LOOKUPS];
} Link;

/* What an event or a snapshot says of one member. */
typedef struct {
    Level level;
    int member, hour;
    bool is_there;
    bool is_taken_over;
    int value, name; /* 0 is NULL */
    int parents[MOST_LOOKUPS];
} Statement;

typedef struct {
    int number, hour, account;
} Trade;

typedef struct {
    Link links[LEVELS];
    bool trades_have_dates, has_foreign_keys;
    GArray *statements, *trades; /* those that are loaded */
    bool is_erased[LEVELS][MEMBERS];
    bool is_pinned[LEVELS][MEMBERS][HOURS];
} Chain;

/* ---- chain_job.c */

const char *hour_text(int hour);
void chain_write_job(const Chain *chain, bool takes_over);
/* The rows of a file of that step. */
const char *chain_statements_text(const Link *link, const GArray *statements);
const char *chain_trades_text(const Chain *chain, const GArray *trades);

/* ---- chain_model.c */

/* The hour at which a source's statement shows. */
int chain_cut(const Link *link, int hour);
/* Compares all tables with what the loaded statements and trades give. */
void chain_expect(const Chain *chain);
/* These two do to the model what the commands do to the warehouse. The first is false if the member has no version. */
bool chain_erase(Chain *chain, Level level, int member);
void chain_take_over(Chain *chain);

#endif
