/* `schedule`: the job's <schedule> as a crontab line, or as systemd units. */
#include "etl/commands/commands.h"
#include "etl/output/file.h"
#include "warehouse/open.h"

#include <stdio.h>
#include <string.h>

enum { MINUTES_PER_HOUR = 60, HOURS_PER_DAY = 24, DAYS_PER_WEEK = 7 };
/* Within this time a rule such as "the last Sunday in March" falls on each of its dates. */
enum { DAYS_FORESEEN = 12 * 366 };

static const char *absolute(Pool *pool, const char *path)
{
    return pool_take(pool, g_canonicalize_filename(path, NULL));
}

static GPtrArray *command_words(Call *call)
{
    Pool *pool = call->pool;
    GPtrArray *words = pool_array(pool);
    const char *url = call->options.warehouse;
    array_add(words, pool_take(pool, g_file_read_link("/proc/self/exe", &call->error)));
    array_add(words, "run");
    array_add(words, absolute(pool, call->job->path));
    for (char **setting = call->options.settings; setting && *setting; setting++) {
        array_add(words, "--set");
        array_add(words, *setting);
    }
    if (url) {
        array_add(words, "--warehouse");
        const char *file = warehouse_file_of(url);
        array_add(words, file ? pool_printf(pool, "%.*s%s", (int)(file - url), url, absolute(pool, file)) : url);
    }
    for (guint i = 0; i < words->len && !call->error; i++) {
        const char *word = words->pdata[i];
        if (i > 2 && strcmp(pool_take(pool, text_scrub(word)), word) != 0)
            error_set(&call->error, ERROR_USAGE,
                      "the scheduled command would show a password; leave it out here, and set its "
                      "variable in the crontab or the service's environment");
        else if (!g_utf8_validate(word, -1, NULL) || g_regex_match_simple("[[:cntrl:]]", word, 0, 0))
            error_set(&call->error, ERROR_USAGE, "%s holds a character that a schedule cannot; rename it",
                      text_cite(pool, slice_of(word)));
    }
    return words;
}

/* The values from `first` on, every `step`, below `limit`. */
static const char *list_times(Pool *pool, int first, int step, int limit, int digits)
{
    GPtrArray *times = pool_array(pool);
    for (int time = first % step; time < limit; time += step)
        array_add(times, pool_printf(pool, "%0*d", digits, time));
    return step == 1 ? "*" : text_join(pool, times, ",");
}

static const char *list_minutes(Pool *pool, const Schedule *schedule, int digits)
{
    return list_times(pool, schedule->minute, (int)MIN(schedule->every / G_TIME_SPAN_MINUTE, MINUTES_PER_HOUR),
                      MINUTES_PER_HOUR, digits);
}

static const char *list_hours(Pool *pool, const Schedule *schedule, int digits)
{
    return list_times(pool, schedule->hour, (int)CLAMP(schedule->every / G_TIME_SPAN_HOUR, 1, HOURS_PER_DAY),
                      HOURS_PER_DAY, digits);
}

static const char *replaced(Pool *pool, const char *text, const char *const *pairs)
{
    GString *result = g_string_new(text);
    for (; *pairs; pairs += 2)
        g_string_replace(result, pairs[0], pairs[1], 0);
    return pool_take(pool, g_string_free(result, FALSE));
}

static gboolean is_plain(const char *word)
{
    return g_regex_match_simple("^[A-Za-z0-9_/.:=@+,-]+$", word, 0, 0);
}

/* cron takes % for a line end, even inside quotes, and a backslash just before one for its escape. */
static const char *cron_line(Pool *pool, const Schedule *schedule, const GPtrArray *words)
{
    GPtrArray *quoted = pool_array(pool);
    FOR_EACH (const char, word, words)
        array_add(quoted, is_plain(word) ? word
                                         : replaced(pool, pool_take(pool, g_shell_quote(word)),
                                                    (const char *const[]){"\\%", "\\''%", "%", "\\%", NULL}));
    return pool_printf(pool, "%s %s * * %s %s\n", list_minutes(pool, schedule, 1), list_hours(pool, schedule, 1),
                       schedule->every > G_TIME_SPAN_DAY ? pool_printf(pool, "%d", schedule->weekday % DAYS_PER_WEEK)
                                                         : "*",
                       text_join(pool, quoted, " "));
}

static const char *service_unit(Pool *pool, const char *name, const GPtrArray *words)
{
    GPtrArray *quoted = pool_array(pool);
    /* No variable is read in the program's own path, so a $ there stays single. */
    FOR_EACH (const char, word, words)
        array_add(quoted, is_plain(word)
                              ? word
                              : pool_printf(pool, "\"%s\"",
                                            replaced(pool, word,
                                                     (const char *const[]){"\\", "\\\\", "\"", "\\\"", "%", "%%",
                                                                           quoted->len ? "$" : NULL, "$$", NULL})));
    return pool_printf(pool,
                       "[Unit]\nDescription=Run %s\nWants=network-online.target\nAfter=network-online.target\n\n"
                       "[Service]\nType=oneshot\nExecStart=%s\n",
                       name, text_join(pool, quoted, " "));
}

static const char *const DAYS[] = {"", "Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};

/* The days of one month and weekday on which the clocks may skip a run's time. */
typedef struct {
    GDateWeekday weekday;
    GDateMonth month;
    GTimeSpan time; /* of day, at which it runs instead */
    int first_day, last_day;
} Skip;

static void note_skip(Pool *pool, GPtrArray *skips, Instant instead)
{
    const GDate date = instant_date(instead);
    const int day = g_date_get_day(&date);
    const Skip skip = {g_date_get_weekday(&date), g_date_get_month(&date), instead - instant_midnight(instead), day,
                       day};
    FOR_EACH (Skip, known, skips) {
        if (known->weekday == skip.weekday && known->month == skip.month && known->time == skip.time) {
            known->first_day = MIN(known->first_day, day);
            known->last_day = MAX(known->last_day, day);
            return;
        }
    }
    g_ptr_array_add(skips, pool_own(pool, g_memdup2(&skip, sizeof skip), g_free));
}

/* systemd leaves out a run whose time the clocks skip, so those days get a line of their own. */
static const char *skipped_times(Pool *pool, const Schedule *schedule)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    GPtrArray *skips = pool_array(pool);
    GString *lines = pool_string(pool);
    const GTimeSpan step = MIN(schedule->every, G_TIME_SPAN_DAY);
    const Instant first =
        instant_midnight(g_get_real_time()) + schedule->hour * G_TIME_SPAN_HOUR + schedule->minute * G_TIME_SPAN_MINUTE;
    for (Instant time = first; step > G_TIME_SPAN_HOUR && time < first + DAYS_FORESEEN * G_TIME_SPAN_DAY;
         time += step) {
        const Instant instead = instant_to_local(instant_from_local(time, zone), zone);
        const GDate date = instant_date(time);
        if (instead != time && (schedule->every == step || (int)g_date_get_weekday(&date) == schedule->weekday))
            note_skip(pool, skips, instead);
    }
    FOR_EACH (const Skip, skip, skips)
        g_string_append_printf(lines, "OnCalendar=%s*-%02d-%02d..%02d %02d:%02d:00\n", DAYS[skip->weekday], skip->month,
                               skip->first_day, skip->last_day, (int)(skip->time / G_TIME_SPAN_HOUR),
                               (int)(skip->time / G_TIME_SPAN_MINUTE % MINUTES_PER_HOUR));
    return lines->str;
}

static const char *timer_unit(Pool *pool, const char *name, const Schedule *schedule)
{
    return pool_printf(
        pool,
        "[Unit]\nDescription=Schedule of %s\n\n[Timer]\nOnCalendar=%s*-*-* %s:%s:00\n%sPersistent=true\n\n"
        "[Install]\nWantedBy=timers.target\n",
        name, DAYS[schedule->every > G_TIME_SPAN_DAY ? schedule->weekday : 0], list_hours(pool, schedule, 2),
        list_minutes(pool, schedule, 2), skipped_times(pool, schedule));
}

static void give_units(Call *call, const GPtrArray *words, yajl_gen writer)
{
    Pool *pool = call->pool;
    const char *name = pool_take(pool, g_strcanon(g_strdup_printf("starload-%.200s", call->job->name),
                                                  G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_'));
    const char *const kinds[] = {"service", "timer"};
    const char *const units[] = {service_unit(pool, name, words), timer_unit(pool, name, &call->job->schedule)};
    json_put_text(writer, "name", name);
    for (size_t i = 0; i < G_N_ELEMENTS(units) && !call->error; i++) {
        const char *file = pool_printf(pool, "%s.%s", name, kinds[i]);
        json_put_text(writer, kinds[i], units[i]);
        if (call->options.output)
            file_write(pool_take(pool, g_build_filename(call->options.output, file, NULL)), units[i], &call->error);
        else if (!call->options.json)
            printf("%s# %s\n%s", i ? "\n" : "", file, units[i]);
    }
    if (call->options.output && !call->error && !call->options.json && !call->options.quiet)
        console_print("Wrote %s.service and %s.timer in %s.", name, name, call->options.output);
}

void command_schedule(Call *call)
{
    const Options *options = &call->options;
    if (options->cron == options->systemd || (options->cron && options->output))
        error_set(&call->error, ERROR_USAGE, "give either --cron or --systemd; -o is only for --systemd");
    else if (!call->job->schedule.every)
        error_set(&call->error, ERROR_USAGE, "%s has no schedule; add <schedule every=\"1 day\" at=\"02:00\"/>",
                  call->job->path);
    const GPtrArray *words = call->error ? NULL : command_words(call);
    if (!words || call->error)
        return;
    yajl_gen writer = json_writer(call->pool);
    yajl_gen_map_open(writer);
    if (options->systemd)
        give_units(call, words, writer);
    else if (options->json)
        json_put_text(writer, "cron", cron_line(call->pool, &call->job->schedule, words));
    else
        fputs(cron_line(call->pool, &call->job->schedule, words), stdout);
    yajl_gen_map_close(writer);
    if (options->json && !call->error)
        print_json(writer);
}
