/* What the ledger keeps of a file besides its hash, and what makes two files the same one. */
#include "staging/sources/ledger.h"

#include <string.h>

/* A zip archive keeps times to two seconds, and from 1980 on. That first year stands for no time at all. */
enum { ZIP_TICK = 2, START_OF_1981 = 347155200, TAG_LENGTH = 16 };

const char *ledger_path(const Ledger *ledger, const SourceFile *file)
{
    const Sql *sql = ledger->load->sql;
    const char *path = warehouse_relative_path(sql->warehouse, file->path);
    return g_utf8_validate(path, -1, NULL) ? path : pool_take(sql->pool, g_strescape(path, NULL));
}

const char *ledger_stamp_part(Pool *pool, const char *stamp, StampPart part)
{
    stamp = stamp ? stamp : "";
    for (; part > 0 && *stamp; part--)
        stamp += strcspn(stamp, " ") + (strchr(stamp, ' ') != NULL);
    return pool_take(pool, g_strndup(stamp, strcspn(stamp, " ")));
}

/* Until a file has settled, a further write may leave its stamp as it is. */
const char *ledger_stored_stamp(Pool *pool, const SourceFile *file)
{
    return pool_printf(pool, "%s %s %s %s%s", ledger_stamp_part(pool, file->stamp, STAMP_SIZE),
                       ledger_stamp_part(pool, file->stamp, STAMP_WRITTEN),
                       file->is_settled ? ledger_stamp_part(pool, file->stamp, STAMP_CHANGED) : "-", file->inode,
                       file->archive ? file->packing : "");
}

static gboolean agree(Pool *pool, const char *stamp, const char *other, StampPart part)
{
    return g_str_equal(ledger_stamp_part(pool, stamp, part), ledger_stamp_part(pool, other, part));
}

gboolean ledger_is_untouched(const Entry *entry, const SourceFile *file)
{
    g_autoptr(Pool) pool = pool_new();
    return entry && agree(pool, entry->stamp, file->stamp, STAMP_SIZE) &&
           agree(pool, entry->stamp, file->stamp, STAMP_CHANGED) &&
           (file->is_remote || agree(pool, entry->stamp, file->stamp, STAMP_WRITTEN));
}

/* The archive's own, told apart by the member's name, and by which of its members the job asks for. */
static const char *member_stamp(Pool *pool, const SourceFile *archive, const char *name, const char *selection)
{
    return pool_printf(pool, "%s %s/%.*s %s/%.*s", ledger_stamp_part(pool, archive->stamp, STAMP_SIZE),
                       ledger_stamp_part(pool, archive->stamp, STAMP_WRITTEN), TAG_LENGTH, text_hash(pool, name),
                       ledger_stamp_part(pool, archive->stamp, STAMP_CHANGED), TAG_LENGTH, text_hash(pool, selection));
}

void ledger_stamp_member(Pool *pool, SourceFile *member, const char *selection, gint64 written, guint count)
{
    member->stamp = member_stamp(pool, member->archive, member->path + strlen(member->archive->path), selection);
    member->packing = pool_printf(pool, " %" G_GINT64_FORMAT " %u", written, count);
}

void ledger_note_member(const Ledger *ledger, const Entry *entry)
{
    Pool *pool = ledger->load->sql->pool;
    const char *version =
        entry->stamp && strchr(entry->stamp, '/') ? ledger_stamp_part(pool, entry->stamp, STAMP_CHANGED) : NULL;
    GPtrArray *entries = version ? g_hash_table_lookup(ledger->members, version) : NULL;
    if (version && !entries)
        g_hash_table_insert(ledger->members, (gpointer)version, entries = pool_array(pool));
    if (entries)
        array_add(entries, entry);
}

GPtrArray *ledger_members(const Ledger *ledger, const SourceFile *archive, const char *selection)
{
    Pool *pool = ledger->load->sql->pool;
    const char *folder = pool_printf(pool, "%s/", ledger_path(ledger, archive));
    const GPtrArray *entries = g_hash_table_lookup(
        ledger->members, ledger_stamp_part(pool, member_stamp(pool, archive, "", selection), STAMP_CHANGED));
    GPtrArray *members = pool_array(pool);
    gint64 count = -1;
    for (guint i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (!g_str_has_prefix(entry->path, folder) || g_hash_table_lookup(ledger->by_path, entry->path) != entry)
            continue;
        const SourceFile now = {.stamp = member_stamp(pool, archive, entry->path + strlen(folder) - 1, selection),
                                .is_remote = archive->is_remote};
        KnownMember *member = POOL_NEW(pool, KnownMember, 1);
        *member = (KnownMember){entry->path + strlen(folder),
                                text_integer(ledger_stamp_part(pool, entry->stamp, STAMP_PACKED))};
        count = text_integer(ledger_stamp_part(pool, entry->stamp, STAMP_MEMBERS));
        if (ledger_is_untouched(entry, &now))
            g_ptr_array_add(members, member);
    }
    return count == members->len ? members : NULL;
}

/* One content at one time. */
typedef struct {
    const char *key, *name;
    const char *archive_written; /* NULL for a plain file */
    gint64 written;
    gboolean has_twin, is_whole_second;
} Sighting;

typedef struct {
    GPtrArray *all, *members;
} Sightings;

/* A program that writes straight into an archive gives each file the time of packing, or always the same. */
static gboolean is_older_than_archive(const Sighting *member)
{
    return member->written >= START_OF_1981 && member->written + ZIP_TICK < text_integer(member->archive_written);
}

static gboolean are_twins(const Sighting *one, const Sighting *other)
{
    const gboolean are_packed = one->archive_written && other->archive_written;
    return ABS(one->written - other->written) <= ZIP_TICK &&
           (!are_packed ||
            (g_str_equal(one->name, other->name) && !g_str_equal(one->archive_written, other->archive_written) &&
             (is_older_than_archive(one) || is_older_than_archive(other))));
}

static Sightings *sightings_of(const Ledger *ledger, const char *content)
{
    Pool *pool = ledger->load->sql->pool;
    Sightings *sightings = g_hash_table_lookup(ledger->sightings, content);
    if (!sightings) {
        sightings = POOL_NEW(pool, Sightings, 1);
        *sightings = (Sightings){pool_array(pool), pool_array(pool)};
        g_hash_table_insert(ledger->sightings, (gpointer)content, sightings);
    }
    return sightings;
}

/* bzip2, tar and scp keep a file's time only to the second. */
static void pair_in_second(const Ledger *ledger, Sighting *own, const char *content, const char *written)
{
    const char *fraction = strchrnul(written, '.');
    const char *second = pool_printf(ledger->load->sql->pool, "%s in %" G_GINT64_FORMAT, content, own->written);
    const Sighting *first = g_hash_table_lookup(ledger->sighted, second);
    own->is_whole_second = !fraction[strspn(fraction, ".0")];
    if (!first)
        g_hash_table_insert(ledger->sighted, (gpointer)second, own);
    else if (own->is_whole_second || first->is_whole_second)
        own->key = first->key;
}

ContentKey ledger_content_key(const Ledger *ledger, const char *path, const char *hash, const char *stamp,
                              const char *as_of)
{
    Pool *pool = ledger->load->sql->pool;
    const char *content = pool_printf(pool, "%s %s", hash, ledger->source->files.dated ? as_of : "");
    const char *written = ledger_stamp_part(pool, stamp, STAMP_WRITTEN), *slash = strchr(written, '/');
    const char *exact = pool_printf(pool, "%s %s", content, written);
    Sighting *own = g_hash_table_lookup(ledger->sighted, exact);
    if (own)
        return (ContentKey){own->key, own->has_twin};
    own = POOL_NEW(pool, Sighting, 1);
    *own = (Sighting){exact,
                      pool_take(pool, g_path_get_basename(path)),
                      slash ? pool_take(pool, g_strndup(written, (size_t)(slash - written))) : NULL,
                      text_integer(slash ? ledger_stamp_part(pool, stamp, STAMP_PACKED) : written),
                      FALSE,
                      FALSE};
    if (!slash)
        pair_in_second(ledger, own, content, written);
    const Sightings *earlier = sightings_of(ledger, content);
    FOR_EACH (Sighting, other, slash ? earlier->all : earlier->members) {
        if (!own->has_twin && are_twins(own, other)) {
            own->key = other->key;
            own->has_twin = other->has_twin = TRUE;
        }
    }
    g_hash_table_insert(ledger->sighted, (gpointer)exact, own);
    g_ptr_array_add(earlier->all, own);
    if (slash)
        g_ptr_array_add(earlier->members, own);
    return (ContentKey){own->key, own->has_twin};
}
