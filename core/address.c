#include "core/address.h"

#include <string.h>

static const char AFTER_SCHEME[] = "://";

static size_t scheme_length(const char *item)
{
    const size_t length = strspn(item, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
    return g_str_has_prefix(item + length, AFTER_SCHEME) ? length : 0;
}

AddressKind address_kind(const char *item)
{
    const Slice scheme = {item, scheme_length(item)};
    return scheme.length == 0                                      ? ADDRESS_LOCAL
           : slice_is(scheme, "s3")                                ? ADDRESS_S3
           : slice_is(scheme, "http") || slice_is(scheme, "https") ? ADDRESS_WEB
                                                                   : ADDRESS_OTHER;
}

GPtrArray *address_split(Pool *pool, const char *list)
{
    GPtrArray *items = pool_array(pool);
    for (const char *at = list, *end; *(at += strspn(at, ", \t\r\n")); at = end) {
        end = strchrnul(at, ',');
        while (scheme_length(at) && *end && end[1] && !g_ascii_isspace(end[1]) && !scheme_length(end + 1))
            end = strchrnul(end + 1, ',');
        array_add(items, pool_take(pool, g_strchomp(g_strndup(at, (size_t)(end - at)))));
    }
    return items;
}

static const char *between(Pool *pool, const char *start, const char *end)
{
    return pool_take(pool, g_strndup(start, (size_t)(end - start)));
}

WebAddress address_of_web(Pool *pool, const char *item)
{
    const char *authority = item + scheme_length(item) + strlen(AFTER_SCHEME), *end = strchrnul(item, '#');
    const char *at_sign = memrchr(authority, '@', strcspn(authority, "/?#"));
    const char *query = authority + strcspn(authority, "?#");
    return (WebAddress){.url = text_replace(pool, between(pool, item, end), " ", "%20"),
                        .shown = pool_printf(pool, "%s%s", between(pool, item, authority),
                                             between(pool, at_sign ? at_sign + 1 : authority, query)),
                        .members = *end && end[1] ? end + 1 : NULL,
                        .login = at_sign ? between(pool, authority, at_sign) : NULL,
                        .query = *query == '?' ? between(pool, query + 1, end) : NULL};
}

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

const char *address_fault(Pool *pool, const char *list)
{
    const GPtrArray *items = address_split(pool, list);
    gboolean follows_query = FALSE;
    FOR_EACH (const char, item, items) {
        const AddressKind kind = address_kind(item);
        /* Either would be shown as the name of a file, with its secrets. */
        if (kind == ADDRESS_LOCAL && matches("(?i)^[\"'<]?(https?|s3)(:|//)", item))
            return "an address must start with https://, http:// or s3://";
        if (kind == ADDRESS_LOCAL && follows_query)
            return "a comma and a space end the address; in its query write a space as %20, and list plain paths first";
        follows_query = kind == ADDRESS_WEB && strchr(item, '?');
        if (kind == ADDRESS_OTHER)
            return pool_printf(pool, "%.*s:// cannot be read; use s3://, https://, http:// or a plain path",
                               (int)scheme_length(item), item);
        if (strstr(item, "${")) /* in a job that is not run, a variable may be unset */
            continue;
        if (kind == ADDRESS_S3 && !matches("^\\w+://[\\w.-]+(/|$)", item))
            return "s3:// must be followed by the name of one bucket; credentials go in AWS_ACCESS_KEY_ID and "
                   "AWS_SECRET_ACCESS_KEY";
        if (kind == ADDRESS_WEB &&
            !matches("^\\w+://([^\\s/:]+|\\[[^]]+\\])(:\\d+)?(/|$)", address_of_web(pool, item).shown))
            return "the address has no valid host; in a password, write / as %2F, ? as %3F and # as %23";
        if (kind == ADDRESS_WEB && strchr(address_of_web(pool, item).shown, '@'))
            return "the address has an @ after a /; in a login write / as %2F, and after the host write @ as %40";
    }
    return NULL;
}

void address_hide_secrets(Pool *pool, const char *list)
{
    const GPtrArray *items = address_split(pool, list);
    FOR_EACH (const char, item, items) {
        if (address_kind(item) != ADDRESS_WEB)
            continue;
        const WebAddress address = address_of_web(pool, item);
        /* A login without a password is a token. */
        const char *colon = address.login ? strchr(address.login, ':') : NULL;
        text_add_secret(colon && colon[1] ? colon + 1 : address.login);
        text_add_secret(address.query);
    }
}
