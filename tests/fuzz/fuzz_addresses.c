/* Any text as a path; and an address, whose password and query are in nothing that is shown. */
#include "core/address.h"
#include "tests/fuzz/fuzz.h"

static void check_any_path(Pool *pool, const char *list)
{
    const GPtrArray *items = address_split(pool, list);
    address_fault(pool, list);
    FOR_EACH (const char, item, items)
        REQUIRE(strstr(list, item) &&
                (address_kind(item) != ADDRESS_WEB || !strchr(address_of_web(pool, item).shown, '?')));
}

/* As users type them: with nothing escaped. */
static void check_secrets(Pool *pool, const char *secret)
{
    const char *item = pool_printf(pool, "https://ann:%s@example.com/a.csv?sig=%s", secret, secret);
    if (!strpbrk(secret, "/?#,"))
        REQUIRE(g_str_equal(address_of_web(pool, item).shown, "https://example.com/a.csv"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    const char *text = string_of(pool, (Slice){(const char *)data, size});
    check_any_path(pool, text);
    check_secrets(pool, text);
    return 0;
}
