#include "warehouse/sqlite/members.h"

#include "core/memory.h"
#include "warehouse/sqlite/sqlite.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SLOTS = 1024, CACHED_SLOTS = 65536, ROWS_PER_PROBE = 25 };
enum { ROWS_PER_FIND = 4, LONGEST_USUAL_ENTRY = 64 };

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
    GString *entries;
    Slot *slots;
    size_t slot_count, used, *budget;
    gint64 probes_left; /* before all are read */
    gint64 last_change; /* the start of the version that was last found, unless it is a first one */
    gboolean has_all, has_unknown;
    const Value *expected[MEMBERS_EXPECTED + 1]; /* the keys that members_expect() has hashed, and then NULL */
    guint32 hashes[MEMBERS_EXPECTED];
    size_t next_expected;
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

/* `number` is room for the bytes. */
static inline Slice bytes_of(const Value *part, gint64 *number)
{
    if (part->kind == VALUE_TEXT)
        return (Slice){part->text, part->length};
    *number = part->kind == VALUE_INTEGER ? part->integer : (Value){.real = part->real + 0.0}.integer; /* -0 is 0 */
    return (Slice){(const char *)number, sizeof *number};
}

static Head head_at(const Members *members, size_t entry)
{
    Head head;
    memcpy(&head, members->entries->str + entry, sizeof head);
    return head;
}

/* Each part is followed by a NUL. */
static inline gboolean has_key(const Members *members, size_t entry, const Value *parts)
{
    const char *key = members->entries->str + entry + sizeof(Head), *end = key + head_at(members, entry).key_length;
    gint64 number;
    for (int i = 0; i < members->key_count; i++) {
        const Slice bytes = bytes_of(&parts[i], &number);
        if ((size_t)(end - key) <= bytes.length || key[bytes.length] || memcmp(key, bytes.text, bytes.length) != 0)
            return FALSE;
        key += bytes.length + 1;
    }
    return key == end;
}

static guint32 hash_key(const Members *members, const Value *parts)
{
    guint64 hash = 0;
    gint64 number;
    for (int i = 0; i < members->key_count; i++) {
        const Slice bytes = bytes_of(&parts[i], &number);
        hash = XXH3_64bits_withSeed(bytes.text, bytes.length, hash);
    }
    return (guint32)hash;
}

static inline Slot *slot_at(const Members *members, size_t index)
{
    return &members->slots[index & (members->slot_count - 1)];
}

static const Slot *find_slot(const Members *members, guint32 hash, const Value *parts)
{
    for (size_t i = hash;; i++) {
        const Slot *slot = slot_at(members, i);
        if (!slot->entry || (slot->hash == hash && has_key(members, slot->entry - 1, parts)))
            return slot;
    }
}

static void place(const Members *members, Slot slot)
{
    size_t i = slot.hash;
    while (slot_at(members, i)->entry)
        i++;
    *slot_at(members, i) = slot;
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
    g_autofree Slot *old = members->slots;
    const size_t old_count = members->slot_count;
    members->slots = g_new0(Slot, members->slot_count = count);
    memory_expect_scattered_use(members->slots, count * sizeof(Slot));
    for (size_t i = 0; i < old_count; i++)
        if (old[i].entry)
            place(members, old[i]);
    return TRUE;
}

static size_t begin_entry(const Members *members, const Value *parts)
{
    const size_t entry = members->entries->len;
    Head head = {0};
    gint64 number;
    for (int i = 0; i < members->key_count; i++)
        head.key_length += (guint32)bytes_of(&parts[i], &number).length + 1;
    char *out = g_string_set_size(members->entries, entry + sizeof head + head.key_length)->str + entry;
    out = mempcpy(out, &head, sizeof head);
    for (int i = 0; i < members->key_count; i++) {
        const Slice bytes = bytes_of(&parts[i], &number);
        out = mempcpy(out, bytes.text, bytes.length);
        *out++ = '\0';
    }
    return entry;
}

/* The row has the surrogate key, the start, and the business key. */
static void add_version(const Members *members, size_t entry, sqlite3_stmt *row)
{
    Head head = head_at(members, entry);
    Version version = {G_MININT64, sqlite3_column_int64(row, 0)};
    if (head.versions > 0) {
        const char *start = (const char *)sqlite3_column_text(row, 1);
        version.start = time_rank(start, (size_t)sqlite3_column_bytes(row, 1));
    }
    head.versions++;
    memcpy(members->entries->str + entry, &head, sizeof head);
    g_string_append_len(members->entries, (const char *)&version, sizeof version);
}

/* Whether there is memory to keep the last entry. */
static gboolean make_room(Members *members, size_t entry)
{
    const gboolean has_room =
        make_slots(members, members->used + 1) && spend(members, members->entries->len - entry + sizeof(Version) / 4);
    members->used += has_room ? 1 : 0;
    return has_room;
}

/* The first entry tells about how large the others are. */
static void reserve_entries(const Members *members, size_t count)
{
    GString *entries = members->entries;
    const size_t length = entries->len;
    g_string_truncate(
        g_string_set_size(entries, MAX(length, MIN(MIN(length, LONGEST_USUAL_ENTRY) * count, *members->budget / 4))),
        length);
    memory_expect_scattered_use(entries->str, entries->allocated_len);
}

/* Slots wait in a ring while their places are fetched. */
static gboolean read_entries(Members *members, sqlite3_stmt *row)
{
    const Sql *sql = members->sql;
    const GPtrArray *keys = table_columns(sql->pool, members->dimension, ROLE_KEY);
    Value *parts = POOL_NEW(sql->pool, Value, keys->len);
    Slot waiting[MEMBERS_EXPECTED] = {0};
    gboolean has_room = TRUE;
    for (size_t entry = 0; has_room && sqlite_step((Sqlite *)sql->warehouse, row, sql->error);) {
        for (guint i = 0; i < keys->len; i++)
            parts[i] = sqlite_column(row, (int)i + 2, ((const Column *)keys->pdata[i])->type);
        const gboolean is_new = members->entries->len == 0 || !has_key(members, entry, parts);
        entry = is_new ? begin_entry(members, parts) : entry;
        add_version(members, entry, row);
        if (!is_new || !(has_room = make_room(members, entry)))
            continue;
        if (entry == 0)
            reserve_entries(members, (size_t)members->dimension->progress.high_key);
        Slot *oldest = &waiting[members->used % MEMBERS_EXPECTED];
        if (oldest->entry)
            place(members, *oldest);
        *oldest = (Slot){hash_key(members, parts), (guint32)entry + 1};
        __builtin_prefetch(slot_at(members, oldest->hash), 1);
    }
    for (size_t i = 0; i < MEMBERS_EXPECTED; i++)
        if (waiting[i].entry)
            place(members, waiting[i]);
    return has_room;
}

static void read_all(Members *members)
{
    const Sql *sql = members->sql;
    const Sqlite *sqlite = (Sqlite *)sql->warehouse;
    g_autoptr(sqlite3_stmt) row = sqlite_prepare(
        sqlite,
        sql_text(sql,
                 "SELECT {target}, {began}, {keys} FROM {table} d WHERE {surrogate} <> -1 ORDER BY {keys}{start|, @|}"),
        sql->error);
    *members->budget += members->entries->len;
    memset(members->slots, 0, members->slot_count * sizeof(Slot));
    g_string_truncate(members->entries, members->used = 0);
    make_slots(members, (size_t)members->dimension->progress.high_key);
    members->has_all = row && read_entries(members, row) && sql_ok(sql);
}

static size_t read_one(const Members *members, const Value *parts)
{
    const size_t entry = begin_entry(members, parts);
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

static gboolean is_whole(const Members *members, const Value *parts)
{
    for (int i = 0; i < members->key_count; i++)
        if (parts[i].kind == VALUE_NULL)
            return FALSE;
    return TRUE;
}

void members_expect(Members *members, const Value *parts, size_t width, size_t rows)
{
    rows = members->slot_count < CACHED_SLOTS ? 0 : rows;
    members->expected[rows] = NULL;
    members->next_expected = 0;
    for (size_t i = 0; i < rows; i++) {
        members->expected[i] = parts + i * width;
        members->hashes[i] = hash_key(members, members->expected[i]);
        __builtin_prefetch(slot_at(members, members->hashes[i]));
    }
    for (size_t i = 0; i < rows; i++) {
        size_t index = members->hashes[i];
        while (slot_at(members, index)->entry && slot_at(members, index)->hash != members->hashes[i])
            index++;
        const char *entry = members->entries->str + slot_at(members, index)->entry;
        __builtin_prefetch(entry);
        __builtin_prefetch(entry + 2 * sizeof(Version));
    }
}

static guint32 hash_to_find(Members *members, const Value *parts)
{
    for (size_t i = members->next_expected; members->expected[i]; i++) {
        if (members->expected[i] == parts) {
            members->next_expected = i + 1;
            return members->hashes[i];
        }
    }
    return hash_key(members, parts);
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
    const gboolean is_unknown = !is_whole(members, parts) || (at && at->kind == VALUE_NULL);
    *surrogate = UNKNOWN_MEMBER;
    members->last_change = G_MININT64;
    if (is_unknown || !members->probe)
        return members->has_unknown;
    if (may_be_blank(members, parts))
        return FALSE;
    const guint32 hash = hash_to_find(members, parts);
    const Slot *slot = find_slot(members, hash, parts);
    if (slot->entry || members->has_all)
        return slot->entry && pick_version(members, slot->entry - 1, at, surrogate);
    const size_t entry = read_one(members, parts);
    const gboolean is_found = pick_version(members, entry, at, surrogate);
    if (make_room(members, entry))
        place(members, (Slot){hash, (guint32)entry + 1});
    else
        g_string_truncate(members->entries, entry);
    if (--members->probes_left == 0 && sql_ok(members->sql))
        read_all(members);
    return is_found;
}

gboolean members_change_after(const Members *members, const Value *time)
{
    return members->last_change > time_rank(time->text, time->length);
}

gboolean members_are_whole(const Members *members)
{
    return members->has_all;
}

void members_close(Members *members)
{
    if (!members->entries)
        return;
    sqlite3_finalize(members->probe);
    g_string_free(members->entries, TRUE);
    g_free(members->slots);
    members->entries = NULL;
}

Members *members_new(const Sql *outer, const Table *dimension, const char *target, gint64 expected_finds,
                     size_t *budget)
{
    Sql *sql = sql_about(outer, dimension);
    Members *members = POOL_NEW(sql->pool, Members, 1);
    sql_set_verbatim(sql, "target", target);
    sql_set(sql, "began", dimension->kind == TABLE_TYPE2 ? "{start}" : "NULL");
    *members = (Members){.sql = sql,
                         .dimension = dimension,
                         .key_count = (int)table_columns(sql->pool, dimension, ROLE_KEY)->len,
                         .entries = g_string_new(NULL),
                         .slots = g_new0(Slot, FIRST_SLOTS),
                         .slot_count = FIRST_SLOTS,
                         .probes_left = dimension->progress.high_key / ROWS_PER_PROBE + 1,
                         .has_unknown = sql_value(sql, "SELECT 1 FROM {table} WHERE {surrogate} = -1") != NULL};
    members->budget = budget;
    if (expected_finds > dimension->progress.high_key / ROWS_PER_FIND)
        members->probes_left = 1;
    if (sql_ok(sql))
        members->probe = sqlite_prepare(
            (Sqlite *)sql->warehouse,
            sql_text(sql, "SELECT {target}, {began} FROM {table} d WHERE {keys|@ = ?| AND } ORDER BY 2"), sql->error);
    return pool_own(sql->pool, members, (GDestroyNotify)members_close);
}
