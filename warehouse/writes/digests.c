/* The sieve of a warehouse on a server, where sending a row and comparing it costs more than reading one. It keeps a
 * digest of each stored row, and drops the rows that have the same. It writes nothing lasting. */
#include "warehouse/sql/writing.h"
#include "warehouse/writes/sieve.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BLOCK_ROWS = 1 << 16 };

typedef struct {
    guint64 low;
    guint64 high : 62;
    guint64 stays : 1;
    guint64 was_sent : 1;
} Digest;

typedef struct {
    Sieve base;
    const Sql *sql;
    guint64 seed;
    GString *spelled;  /* the row at hand */
    GPtrArray *blocks; /* of a Digest for each current row, in the order of `identities`; each ends in a blank one */
    GHashTable *staying;
    Digest *next;      /* after the one that matched last, as rows mostly come in the order in which they are stored */
    Spool *identities; /* what `passed_over` would get for each; NULL without it */
    gint64 stored, dropped;
} Digests;

static guint hash_digest(gconstpointer digest)
{
    return (guint)((const Digest *)digest)->low;
}

static gboolean digests_equal(gconstpointer one, gconstpointer other)
{
    const Digest *a = one, *b = other;
    return a->low == b->low && a->high == b->high;
}

/* Values that are spelled alike are equal. One that the warehouse spells otherwise merely lands. */
static inline void spell(GString *spelled, Slice text)
{
    const guint32 length = text.text ? (guint32)text.length : G_MAXUINT32;
    const size_t size = sizeof length + (text.text ? text.length : 0);
    if (spelled->len + size >= spelled->allocated_len)
        g_string_set_size(spelled, spelled->len + size)->len -= size;
    memcpy(spelled->str + spelled->len, &length, sizeof length);
    if (text.text)
        memcpy(spelled->str + spelled->len + sizeof length, text.text, text.length);
    spelled->len += size;
}

static Digest take_digest(const Digests *digests)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(digests->spelled->str, digests->spelled->len, digests->seed);
    g_string_truncate(digests->spelled, 0);
    return (Digest){.low = hash.low64, .high = hash.high64 & G_MAXUINT64 >> 2};
}

static Digest *digest_at(const Digests *digests, gint64 row)
{
    return (Digest *)digests->blocks->pdata[row / BLOCK_ROWS] + row % BLOCK_ROWS;
}

/* The fields are the plan's columns, whether the row stays, and its surrogate key if it has one. */
static void note_stored(Digests *digests, const Slice *fields, Value *identity)
{
    const SievePlan *plan = &digests->base.plan;
    const size_t width = plan->columns->len;
    if (digests->stored % BLOCK_ROWS == 0)
        g_ptr_array_add(digests->blocks, g_new0(Digest, BLOCK_ROWS + 1));
    for (size_t i = 0; i < width; i++)
        spell(digests->spelled, fields[i]);
    Digest *digest = digest_at(digests, digests->stored++);
    *digest = take_digest(digests);
    digest->stays = *fields[width].text == '1';
    if (digest->stays)
        g_hash_table_add(digests->staying, digest);
    if (!plan->passed_over)
        return;
    for (size_t i = 0; i < plan->passed_over->columns->len; i++)
        identity[i] = value_of_slice(fields[i < plan->key_count ? i : width + 1]);
    spool_add(digests->identities, identity, digests->sql->error);
}

static void read_stored(Digests *digests)
{
    const SievePlan *plan = &digests->base.plan;
    Sql *sql = sql_about(digests->sql, plan->table);
    sql_set_list(sql, "compared", NULL);
    FOR_EACH (const SieveColumn, sifted, plan->columns)
        sql_add(sql, "compared", sifted->column, "d.@");
    sql_set_verbatim(sql, "is_current", plan->is_current);
    sql_set_verbatim(sql, "stays", plan->stays);
    Value *identity = POOL_NEW(sql->pool, Value, plan->key_count + 1);
    g_autoptr(Reader) reader =
        sql_query(sql, "SELECT {compared|#}, CASE WHEN {stays} THEN 1 ELSE 0 END{surrogate|, d.@|}\n"
                       "FROM {table} d WHERE {is_current}");
    if (!reader)
        return;
    reader->may_read_ahead = TRUE;
    while (sql_next(sql, reader))
        note_stored(digests, reader->fields, identity);
}

static void release(Digests *digests)
{
    g_clear_pointer(&digests->staying, g_hash_table_unref);
    g_clear_pointer(&digests->blocks, g_ptr_array_unref);
}

static Sieve *open_sieve(const Sql *sql, const SievePlan *plan)
{
    Digests *digests = POOL_NEW(sql->pool, Digests, 1);
    *digests =
        (Digests){.base = {&DIGEST_SIEVE, *plan},
                  .sql = sql,
                  .seed = (guint64)g_random_int() << 32 | g_random_int(),
                  .spelled = pool_string(sql->pool),
                  .blocks = g_ptr_array_new_with_free_func(g_free),
                  .staying = g_hash_table_new(hash_digest, digests_equal),
                  .identities = plan->passed_over ? spool_new(sql->pool, plan->passed_over->columns->len) : NULL};
    pool_own(sql->pool, digests, (GDestroyNotify)release);
    read_stored(digests);
    return &digests->base;
}

static size_t expect(G_GNUC_UNUSED const Sieve *sieve, const Batch *batch, size_t first)
{
    return batch->rows - first;
}

static gboolean holds_back(Sieve *sieve, const Value *row)
{
    Digests *digests = (Digests *)sieve;
    ValueSpace space;
    FOR_EACH (const SieveColumn, sifted, sieve->plan.columns)
        spell(digests->spelled, value_text(&row[sifted->position], &space));
    const Digest digest = take_digest(digests);
    Digest *stored = digests->next;
    if (!stored || !stored->stays || !digests_equal(stored, &digest))
        stored = g_hash_table_lookup(digests->staying, &digest);
    if (!stored)
        return TRUE;
    stored->was_sent = TRUE;
    digests->next = stored + 1;
    digests->dropped++;
    return FALSE;
}

static void flush(G_GNUC_UNUSED Sieve *sieve)
{
}

static void restart(Sieve *sieve)
{
    Digests *digests = (Digests *)sieve;
    for (gint64 row = 0; row < digests->stored; row++)
        digest_at(digests, row)->was_sent = FALSE;
    digests->dropped = 0;
    scratch_create(digests->sql, sieve->plan.landing);
}

static void list_passed_over(const Digests *digests, const Table *list)
{
    const Sql *sql = digests->sql;
    Spool *unsent = spool_new(sql->pool, list->columns->len);
    spool_rewind(digests->identities, sql->error);
    for (gint64 row = 0; row < digests->stored && sql_ok(sql); row++) {
        const Value *identity = spool_next(digests->identities, sql->error);
        if (identity && !digest_at(digests, row)->was_sent)
            spool_add(unsent, identity, sql->error);
    }
    sql_land_spool(sql, list, unsent);
    scratch_analyze(sql, list, spool_count(unsent));
}

static Sifted finish(Sieve *sieve)
{
    Digests *digests = (Digests *)sieve;
    if (sieve->plan.passed_over && sql_ok(digests->sql))
        list_passed_over(digests, sieve->plan.passed_over);
    release(digests);
    return (Sifted){.unchanged = digests->dropped, .latest = NO_INSTANT};
}

const SieveCalls DIGEST_SIEVE = {open_sieve, expect, holds_back, flush, restart, finish};
