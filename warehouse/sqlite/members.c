#include "warehouse/sqlite/members.h"

#include "warehouse/sqlite/sqlite.h"

#include <string.h>
#include <xxhash.h>

enum { FIRST_SLOTS = 1024, CACHED_SLOTS = 65536, FEWEST_PROBES_BEFORE_ALL = 40000, ROWS_PER_PROBE = 25 };

/* The entries lie one after another, unaligned: a Head, the key's bytes, and the Versions by start. */
typedef struct {
    guint32 key_length, versions;
} Head;

typedef struct {
    gint64 start, surrogate;
} Version;

typedef struct {
    guint32 hash;
    guint32 entry; /* its offset plus one; 0 if the slot is free */
} Slot;

struct Members {
    const Sql *sql;
    const Table *dimension;
    int key_count;
    sqlite3_stmt *probe;
    GString *entries, *key;
    Slot *slots;
    size_t slot_count, used, *budget;
    gint64 probes_left; /* before all are read */
    gint64 last_change; /* the start of the version that was last found, unless it is a first one */
    gboolean has_all, has_unknown;
};

/* A number that orders as the stored text of a date or timestamp does. */
static gint64 time_rank(const char *text, size_t length)
{
    static const struct {
        guint8 at, digits;
        gint32 range;
    } parts[] = {{0, 4, 1}, {5, 2, 13}, {8, 2, 32}, {11, 2, 24}, {14, 2, 60}, {17, 2, 60}, {20, 6, G_USEC_PER_SEC}};
    gint64 rank = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        gint32 number = 0;
        for (size_t at = parts[i].at; at < (size_t)parts[i].at + parts[i].digits && at < length; at++)
            number = number * 10 + (text[at] & 0xF);
        rank = rank * parts[i].range + number;
    }
    return rank;
}

static void append_part(GString *key, const Value *part)
{
    if (part->kind == VALUE_TEXT) {
        g_string_append_c(g_string_append_len(key, part->text, part->length), '\0');
        return;
    }
    const Value number = part->kind == VALUE_INTEGER ? *part : (Value){.real = part->real + 0.0}; /* -0 is 0 */
    g_string_append_len(key, (const char *)&number.integer, sizeof number.integer);
}

static Head head_at(const Members *members, size_t entry)
{
    Head head;
    memcpy(&head, members->entries->str + entry, sizeof head);
    return head;
}

static gboolean has_key(const Members *members, size_t entry)
{
    return head_at(members, entry).key_length == members->key->len &&
           memcmp(members->entries->str + entry + sizeof(Head), members->key->str, members->key->len) == 0;
}

static guint32 hash_key(const Members *members)
{
    return (guint32)XXH3_64bits(members->key->str, members->key->len);
}

static Slot *find_slot(const Members *members, guint32 hash)
{
    for (size_t i = hash;; i++) {
        Slot *slot = &members->slots[i & (members->slot_count - 1)];
        if (!slot->entry || (slot->hash == hash && has_key(members, slot->entry - 1)))
            return slot;
    }
}

static gboolean spend(const Members *members, size_t bytes)
{
    if (*members->budget < bytes)
        return FALSE;
    *members->budget -= bytes;
    return TRUE;
}

static gboolean make_slots(Members *members, size_t entries)
{
    size_t count = members->slot_count;
    while (entries * 4 > count * 3)
        count *= 2;
    if (count == members->slot_count)
        return TRUE;
    if (!spend(members, (count - members->slot_count) * sizeof(Slot)))
        return FALSE;
    Slot *slots = g_new0(Slot, count);
    for (const Slot *old = members->slots; old < members->slots + members->slot_count; old++) {
        size_t i = old->hash;
        while (old->entry && slots[i & (count - 1)].entry)
            i++;
        if (old->entry)
            slots[i & (count - 1)] = *old;
    }
    g_free(members->slots);
    members->slots = slots;
    members->slot_count = count;
    return TRUE;
}

static size_t begin_entry(const Members *members)
{
    const size_t entry = members->entries->len;
    const Head head = {(guint32)members->key->len, 0};
    g_string_append_len(members->entries, (const char *)&head, sizeof head);
    g_string_append_len(members->entries, members->key->str, (gssize)members->key->len);
    return entry;
}

/* The row has the surrogate key, the start, and the business key. */
static void add_version(const Members *members, size_t entry, sqlite3_stmt *row)
{
    const char *start = (const char *)sqlite3_column_text(row, 1);
    const Version version = {time_rank(start, (size_t)sqlite3_column_bytes(row, 1)), sqlite3_column_int64(row, 0)};
    Head head = head_at(members, entry);
    head.versions++;
    memcpy(members->entries->str + entry, &head, sizeof head);
    g_string_append_len(members->entries, (const char *)&version, sizeof version);
}

/* Makes the last entry findable under the present key, if there is memory for it. */
static gboolean keep_entry(Members *members, size_t entry)
{
    if (!make_slots(members, members->used + 1) || !spend(members, members->entries->len - entry + sizeof(Version) / 4))
        return FALSE;
    const guint32 hash = hash_key(members);
    *find_slot(members, hash) = (Slot){hash, (guint32)entry + 1};
    members->used++;
    return TRUE;
}

static void read_key(const Members *members, const GPtrArray *keys, sqlite3_stmt *row)
{
    g_string_truncate(members->key, 0);
    for (guint i = 0; i < keys->len; i++) {
        const Value part = sqlite_column(row, (int)i + 2, ((const Column *)keys->pdata[i])->type);
        append_part(members->key, &part);
    }
}

static void read_all(Members *members)
{
    const Sql *sql = members->sql;
    const Sqlite *sqlite = (Sqlite *)sql->warehouse;
    const GPtrArray *keys = table_columns(sql->pool, members->dimension, ROLE_KEY);
    g_autoptr(sqlite3_stmt) row = sqlite_prepare(
        sqlite,
        sql_text(sql,
                 "SELECT {target}, {began}, {keys} FROM {table} d WHERE {surrogate} <> -1 ORDER BY {keys}{start|, @|}"),
        sql->error);
    *members->budget += members->entries->len;
    memset(members->slots, 0, members->slot_count * sizeof(Slot));
    g_string_truncate(members->entries, members->used = 0);
    make_slots(members, (size_t)members->dimension->progress.high_key);
    for (size_t entry = 0; row && sqlite_step(sqlite, row, sql->error);) {
        read_key(members, keys, row);
        if (members->entries->len == 0 || !has_key(members, entry)) {
            entry = begin_entry(members);
            add_version(members, entry, row);
            if (!keep_entry(members, entry))
                return;
        } else {
            add_version(members, entry, row);
        }
    }
    members->has_all = sql_ok(sql);
}

static size_t read_one(const Members *members, const Value *parts)
{
    const size_t entry = begin_entry(members);
    for (int i = 0; i < members->key_count; i++)
        sqlite_bind(members->probe, i + 1, &parts[i]);
    while (sql_ok(members->sql) && sqlite_step((Sqlite *)members->sql->warehouse, members->probe, members->sql->error))
        add_version(members, entry, members->probe);
    sqlite3_reset(members->probe);
    return entry;
}

/* The last version that starts at or before the time, or else the first. Without a time it is the last. */
static gboolean pick_version(Members *members, size_t entry, const Value *at, gint64 *surrogate)
{
    const Head head = head_at(members, entry);
    const char *versions = members->entries->str + entry + sizeof head + head.key_length;
    const gint64 time = head.versions > 1 && at ? time_rank(at->text, at->length) : G_MAXINT64;
    Version version;
    size_t low = 0;
    for (size_t high = head.versions; high > low + 1;) {
        const size_t middle = (low + high) / 2;
        memcpy(&version, versions + middle * sizeof version, sizeof version);
        *(version.start <= time ? &low : &high) = middle;
    }
    if (head.versions == 0)
        return FALSE;
    memcpy(&version, versions + low * sizeof version, sizeof version);
    *surrogate = version.surrogate;
    members->last_change = low > 0 ? version.start : G_MININT64;
    return TRUE;
}

/* FALSE if a part is NULL. */
static gboolean set_key(const Members *members, const Value *parts)
{
    gboolean is_whole = TRUE;
    g_string_truncate(members->key, 0);
    for (int i = 0; i < members->key_count; i++) {
        is_whole &= parts[i].kind != VALUE_NULL;
        append_part(members->key, &parts[i]);
    }
    return is_whole;
}

void members_expect(const Members *members, const Value *parts, size_t width, size_t rows)
{
    const Slot *slots[MEMBERS_EXPECTED];
    if (members->slot_count < CACHED_SLOTS)
        return;
    for (size_t i = 0; i < rows; i++) {
        set_key(members, parts + i * width);
        slots[i] = &members->slots[hash_key(members) & (members->slot_count - 1)];
        __builtin_prefetch(slots[i]);
    }
    for (size_t i = 0; i < rows; i++) {
        __builtin_prefetch(members->entries->str + slots[i]->entry);
        __builtin_prefetch(members->entries->str + MIN(slots[i]->entry + 2 * sizeof(Version), members->entries->len));
    }
}

/* What a blank key means is left to the rules. */
static gboolean may_be_blank(const Members *members, const Value *parts)
{
    for (int i = 0; i < members->key_count; i++)
        if (parts[i].kind == VALUE_TEXT && (parts[i].length == 0 || parts[i].text[parts[i].length - 1] == ' '))
            return !members->dimension->junk;
    return FALSE;
}

gboolean members_find(Members *members, const Value *parts, const Value *at, gint64 *surrogate)
{
    const gboolean is_unknown = !set_key(members, parts) || (at && at->kind == VALUE_NULL);
    *surrogate = UNKNOWN_MEMBER;
    members->last_change = G_MININT64;
    if (is_unknown || !members->probe)
        return members->has_unknown;
    if (may_be_blank(members, parts))
        return FALSE;
    const Slot *slot = find_slot(members, hash_key(members));
    if (slot->entry || members->has_all)
        return slot->entry && pick_version(members, slot->entry - 1, at, surrogate);
    const size_t entry = read_one(members, parts);
    const gboolean is_found = pick_version(members, entry, at, surrogate);
    if (!keep_entry(members, entry))
        g_string_truncate(members->entries, entry);
    if (--members->probes_left == 0 && sql_ok(members->sql))
        read_all(members);
    return is_found;
}

gboolean members_change_after(const Members *members, const Value *time)
{
    return members->last_change > time_rank(time->text, time->length);
}

void members_close(Members *members)
{
    if (!members->entries)
        return;
    sqlite3_finalize(members->probe);
    g_string_free(members->entries, TRUE);
    g_string_free(members->key, TRUE);
    g_free(members->slots);
    members->entries = NULL;
}

Members *members_new(const Sql *outer, const Table *dimension, const char *target, size_t *budget)
{
    Sql *sql = sql_about(outer, dimension);
    Members *members = POOL_NEW(sql->pool, Members, 1);
    sql_set_verbatim(sql, "target", target);
    sql_set(sql, "began", dimension->kind == TABLE_TYPE2 ? "{start}" : "NULL");
    *members = (Members){.sql = sql,
                         .dimension = dimension,
                         .key_count = (int)table_columns(sql->pool, dimension, ROLE_KEY)->len,
                         .entries = g_string_new(NULL),
                         .key = g_string_new(NULL),
                         .slots = g_new0(Slot, FIRST_SLOTS),
                         .slot_count = FIRST_SLOTS,
                         .probes_left = MAX(FEWEST_PROBES_BEFORE_ALL, dimension->progress.high_key / ROWS_PER_PROBE),
                         .has_unknown = sql_value(sql, "SELECT 1 FROM {table} WHERE {surrogate} = -1") != NULL};
    members->budget = budget;
    if (sql_ok(sql))
        members->probe = sqlite_prepare(
            (Sqlite *)sql->warehouse,
            sql_text(sql, "SELECT {target}, {began} FROM {table} d WHERE {keys|@ = ?| AND } ORDER BY 2"), sql->error);
    return pool_own(sql->pool, members, (GDestroyNotify)members_close);
}
