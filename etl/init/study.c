#include "etl/init/study.h"

#include "core/moment.h"
#include "etl/init/names.h"
#include "etl/output/console.h"

/* The keys are guessed from the first rows, and from the likeliest columns. */
enum { SAMPLE_ROWS = 20000, MAX_CANDIDATES = 12, MAX_UNKNOWN_KEYS = 20 };
/* An end that is further ahead stands for none. */
enum { FAR_DAYS = 20 * 365 };

/* What can lie between a version's end and the start of the next. */
static const struct {
    GTimeSpan span;
    const char *duration;
} GAPS[] = {{0, NULL}, {G_TIME_SPAN_SECOND, "1 second"}, {G_TIME_SPAN_DAY, "1 day"}};

typedef struct {
    Instant start, end;
    gboolean has_ended;
    const char **values; /* one for each of the study's columns */
} Version;

/* How a choice of key fits the sample. */
typedef enum { FIT_NOT, FIT_ONE_ROW_EACH, FIT_WITH_HISTORY } Fit;

struct Study {
    Pool *pool;
    const SourceTable *table;
    Seek seek;
    Instant far;
    OldTable old;
    GPtrArray *candidates; /* names, likeliest first */
    GPtrArray *columns;
    GPtrArray *sample; /* of Version */
    gboolean has_other_times;
    Fit fit;
    GHashTable *ends; /* of the sample's versions, each with its key; NULL until that is chosen */
    guint successors[G_N_ELEMENTS(GAPS)];
};

static gboolean is_named_like_key(const char *name)
{
    return name_means(name, MEANS_NATURAL_KEY) || name_means(name, MEANS_IDENTIFIER);
}

static void list_candidates(const Study *study)
{
    const GPtrArray *content = old_table_content(study->pool, &study->old, study->table->headings);
    for (int rank = 2; rank >= 0; rank--)
        FOR_EACH (const Heading, heading, content)
            if (name_means(heading->name, MEANS_NATURAL_KEY) + is_named_like_key(heading->name) == rank &&
                study->candidates->len < MAX_CANDIDATES && !heading->is_binary && !heading_tracks_changes(heading) &&
                !name_means(heading->name, MEANS_PASSWORD))
                array_add(study->candidates, heading->name);
}

static void list_columns(const Study *study)
{
    const OldTable *old = &study->old;
    const char *const own[] = {old->surrogate, old->start, old->end};
    FOR_EACH (const Heading, heading, study->table->headings) {
        gboolean is_read =
            name_index(study->candidates, heading->name) >= 0 || name_index(old->keys, heading->name) >= 0;
        for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
            is_read |= name_equal(own[i], heading->name);
        if (is_read)
            array_add(study->columns, heading->name);
    }
}

Study *study_begin(Pool *pool, const SourceTable *table, Seek seek, Instant now)
{
    const OldTable old = old_table_from_names(pool, table, seek != SEEK_TYPE_1);
    if (seek == SEEK_TYPE_1 ? !old.surrogate || !name_means(old.surrogate, MEANS_SURROGATE) : !old.start || !old.end)
        return NULL;
    Study *study = POOL_NEW(pool, Study, 1);
    *study = (Study){pool,
                     table,
                     seek,
                     now + FAR_DAYS * G_TIME_SPAN_DAY,
                     old,
                     pool_array(pool),
                     pool_array(pool),
                     .sample = pool_array(pool)};
    list_candidates(study);
    list_columns(study);
    return study->candidates->len > 0 ? study : NULL;
}

const GPtrArray *study_columns(const Study *study)
{
    return study->columns;
}

static const char *value_in(const Study *study, const Version *version, const char *column)
{
    return column ? version->values[name_index(study->columns, column)] : NULL;
}

/* NULL if a part of the key is. */
static const char *key_at(Pool *pool, const Study *study, const GPtrArray *keys, const Version *version, Instant time)
{
    GString *text = pool_string(pool);
    g_string_printf(text, "%" G_GINT64_FORMAT, time);
    FOR_EACH (const char, key, keys) {
        const char *value = value_in(study, version, key);
        if (!value)
            return NULL;
        g_string_append_printf(text, "\x1f%s", value);
    }
    return text->str;
}

/* Under a business key, no two versions start together or are open together. */
static Fit fit_of(const Study *study, const GPtrArray *keys)
{
    g_autoptr(Pool) pool = pool_new();
    GHashTable *seen = pool_hash_table(pool, g_str_hash, g_str_equal),
               *members = pool_hash_table(pool, g_str_hash, g_str_equal);
    FOR_EACH (const Version, version, study->sample) {
        const char *start = key_at(pool, study, keys, version, version->start);
        if (!start || !g_hash_table_add(seen, (gpointer)start) ||
            (!version->has_ended && !g_hash_table_add(seen, (gpointer)key_at(pool, study, keys, version, G_MAXINT64))))
            return FIT_NOT;
        g_hash_table_add(members, (gpointer)key_at(pool, study, keys, version, 0));
    }
    return g_hash_table_size(members) < study->sample->len ? FIT_WITH_HISTORY : FIT_ONE_ROW_EACH;
}

static GPtrArray *list_of(Pool *pool, const char *first, const char *second)
{
    GPtrArray *names = pool_array(pool);
    array_add(names, first);
    if (second)
        array_add(names, second);
    return names;
}

/* Takes these columns for the key if they fit better than the best so far. */
static void try_key(Study *study, const char *first, const char *second)
{
    GPtrArray *keys = list_of(study->pool, first, second);
    const Fit fit = fit_of(study, keys);
    if (fit > study->fit) {
        study->fit = fit;
        study->old.keys = keys;
    }
}

/* A column that only its name made the surrogate key is the business key if it repeats as one does. So is a bare `id`,
 * unless another column shows that it changes within a member. */
static gboolean takes_surrogate_for_key(Study *study)
{
    const char *surrogate = study->old.surrogate;
    if (!surrogate || name_index(study->table->primary_key, surrogate) >= 0)
        return FALSE;
    GPtrArray *keys = list_of(study->pool, surrogate, NULL);
    const Fit fit = fit_of(study, keys);
    if (fit == FIT_ONE_ROW_EACH && (study->fit == FIT_WITH_HISTORY || name_means(surrogate, MEANS_SURROGATE)))
        return FALSE;
    study->old.surrogate = NULL;
    if (fit == FIT_NOT) {
        g_ptr_array_insert(study->candidates, 0, (gpointer)surrogate);
        return FALSE;
    }
    study->old.keys = keys;
    study->fit = fit;
    return TRUE;
}

static void guess_key(Study *study)
{
    const GPtrArray *candidates = study->candidates;
    FOR_EACH (const char, candidate, candidates)
        if (is_named_like_key(candidate))
            try_key(study, candidate, NULL);
    if (takes_surrogate_for_key(study))
        return;
    guint likely = 0;
    while (likely < candidates->len && is_named_like_key(candidates->pdata[likely]))
        likely++;
    for (guint second = 1; second < likely; second++)
        for (guint first = 0; first < second && study->fit == FIT_NOT; first++)
            try_key(study, candidates->pdata[first], candidates->pdata[second]);
    /* Any column may happen to fit, so a likely one that does not is still the better guess. */
    for (guint i = 0; likely == 0 && study->old.start && i < candidates->len && study->fit == FIT_NOT; i++)
        try_key(study, candidates->pdata[i], NULL);
    if (study->fit == FIT_NOT)
        study->old.keys = list_of(study->pool, candidates->pdata[0], NULL);
}

static void count_successor(Study *study, const Version *version)
{
    g_autoptr(Pool) pool = pool_new();
    /* A version of one day with an inclusive end would follow itself. */
    for (size_t i = version->has_ended && version->end == version->start; i < G_N_ELEMENTS(GAPS); i++) {
        const char *end = key_at(pool, study, study->old.keys, version, version->start - GAPS[i].span);
        study->successors[i] += end && g_hash_table_contains(study->ends, end);
    }
}

static void close_sample(Study *study)
{
    if (study->old.is_key_declared)
        study->fit = fit_of(study, study->old.keys);
    else
        guess_key(study);
    study->ends = pool_hash_table(study->pool, g_str_hash, g_str_equal);
    FOR_EACH (const Version, version, study->sample) {
        const char *end = key_at(study->pool, study, study->old.keys, version, version->end);
        if (end && version->has_ended)
            g_hash_table_add(study->ends, (gpointer)end);
    }
    FOR_EACH (const Version, version, study->sample)
        count_successor(study, version);
}

static gboolean read_time(Study *study, const char *text, Instant *time)
{
    const gboolean is_read = text && instant_parse(text, time);
    study->has_other_times |= text && !is_read;
    return is_read;
}

static void see(Study *study, Version *version)
{
    OldTable *old = &study->old;
    const char *surrogate = value_in(study, version, old->surrogate), *end = value_in(study, version, old->end);
    if (surrogate && text_integer(surrogate) < 1) {
        const char *key = old->unknown->len < MAX_UNKNOWN_KEYS
                              ? pool_printf(study->pool, "%" G_GINT64_FORMAT, text_integer(surrogate))
                              : NULL;
        if (key && name_index(old->unknown, key) < 0)
            array_add(old->unknown, key);
        return;
    }
    read_time(study, value_in(study, version, old->start), &version->start);
    const gboolean has_end = read_time(study, end, &version->end);
    version->end = has_end && version->end < study->far ? instant_as_inclusive_end(version->end) : version->end;
    version->has_ended = has_end && version->end < study->far;
    if (has_end && !version->has_ended && (!old->open_text || version->end < old->open_end)) {
        old->open_end = version->end;
        old->open_text = pool_copy(study->pool, end);
    }
    if (study->ends)
        count_successor(study, version);
    else
        g_ptr_array_add(study->sample, version);
}

void study_read(Study *study, Reader *reader, GError **error)
{
    while (reader->next(reader, error)) {
        if (reader->fault)
            continue;
        g_autoptr(Pool) passing = pool_new();
        Pool *pool = study->ends ? passing : study->pool;
        Version *version = POOL_NEW(pool, Version, 1);
        version->values = POOL_NEW(pool, const char *, study->columns->len);
        for (guint i = 0; i < study->columns->len; i++) {
            const int index = heading_index(reader->headings, study->columns->pdata[i]);
            const Slice field = index < 0 ? (Slice){0} : reader->fields[index];
            version->values[i] =
                field.text && field.length > 0 ? pool_take(pool, g_strndup(field.text, field.length)) : NULL;
        }
        see(study, version);
        if (!study->ends && study->sample->len == SAMPLE_ROWS)
            close_sample(study);
    }
}

static gboolean is_evident(const Study *study, guint successors)
{
    const OldTable *old = &study->old;
    const guint ended = g_hash_table_size(study->ends);
    if (old_table_is_marked(old))
        return TRUE;
    if (name_means(study->table->name, MEANS_DIMENSION) ||
        (old->surrogate && name_means(old->surrogate, MEANS_SURROGATE)))
        return ended == 0 || successors > 0;
    /* Contracts that are renewed follow each other too, but all of them have an end. */
    return study->fit == FIT_WITH_HISTORY && 2 * successors > ended && ended < study->sample->len;
}

const OldTable *study_finish(Study *study)
{
    OldTable *old = &study->old;
    if (!study->ends)
        close_sample(study);
    size_t gap = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(GAPS); i++)
        if (study->successors[i] > study->successors[gap])
            gap = i;
    old->end_inclusive = GAPS[gap].duration;
    old->has_overlaps = study->fit == FIT_NOT;
    if (!old->surrogate)
        g_ptr_array_set_size(old->unknown, 0);
    if (study->has_other_times &&
        (old_table_is_marked(old) || study->seek == SEEK_TYPE_2 || name_means(study->table->name, MEANS_DIMENSION)))
        console_warn(
            "%s looks like a type 2 dimension, but its %s or %s holds more than times, so it is not drafted as one; "
            "export times as 2024-01-31 14:30:00, with an empty field for no end",
            study->table->name, old->start, old->end);
    if (study->has_other_times ||
        (old->has_overlaps && (study->seek == SEEK_TYPE_1 || study->seek == SEEK_EVIDENT_PARTS)))
        return NULL;
    if (study->seek == SEEK_TYPE_1)
        return old->surrogate ? old : NULL;
    return study->seek == SEEK_TYPE_2 || is_evident(study, study->successors[gap]) ? old : NULL;
}
