#include "drivers/s3.h"

#include "core/error.h"
#include "drivers/download.h"

#include <libxml/parser.h>
#include <string.h>

struct S3 {
    Http *http;
    const char *endpoint; /* NULL for Amazon's */
    const char *region;
    gboolean is_signed;
};

static const char *first_setting(const char *name, const char *other)
{
    return http_setting(name) ? http_setting(name) : http_setting(other);
}

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

static gboolean check_settings(const S3 *s3, const HttpOptions *options, const char *token, GError **error)
{
    const char *const credentials[] = {options->user, options->password, token};
    for (size_t i = 0; i < G_N_ELEMENTS(credentials); i++)
        if (matches("[\\r\\n]", credentials[i]))
            return FAIL(error, "one of the AWS_ variables with the credentials holds a line end; remove that");
    if (!options->user != !options->password)
        return FAIL(error, "only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both");
    if (!matches("^[\\w-]+$", s3->region))
        return FAIL(error, "AWS_REGION is no region; set it to a name such as eu-west-1");
    return !s3->endpoint || matches("^https?://[^\\s@?#/]+(/[^\\s?#]*)?$", s3->endpoint) ||
           FAIL(error, "AWS_ENDPOINT_URL must be an address such as https://store.example.com:9000, without a login");
}

S3 *s3_new(Pool *pool, GError **error)
{
    const char *token = http_setting("AWS_SESSION_TOKEN"), *region = first_setting("AWS_REGION", "AWS_DEFAULT_REGION");
    const char *key = http_setting("AWS_ACCESS_KEY_ID");
    S3 *s3 = POOL_NEW(pool, S3, 1);
    *s3 = (S3){.endpoint = first_setting("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
               .region = region ? region : "us-east-1",
               .is_signed = key != NULL};
    /* S3 wants the hash of the request's empty body, which libcurl sends by itself only from version 8 on. */
    const char *const headers[] = {pool_printf(pool, "x-amz-content-sha256: %s", text_hash(pool, "")),
                                   key && token ? pool_printf(pool, "x-amz-security-token: %s", token) : NULL, NULL};
    const HttpOptions options = {.headers = headers,
                                 .certificate = http_setting("AWS_CA_BUNDLE"),
                                 .user = key,
                                 .password = http_setting("AWS_SECRET_ACCESS_KEY"),
                                 .signing = key ? pool_printf(pool, "aws:amz:%s:s3", s3->region) : NULL,
                                 .is_for_files = TRUE};
    if (!check_settings(s3, &options, token, error))
        return NULL;
    s3->http = http_new(pool, &options);
    return s3;
}

static const char *key_of(const char *address)
{
    const char *slash = strchrnul(address + strlen("s3://"), '/');
    return slash + (*slash == '/');
}

static const char *bucket_of(Pool *pool, const char *address)
{
    return pool_take(pool, g_strndup(address + strlen("s3://"), strcspn(address + strlen("s3://"), "/")));
}

/* libcurl signs an address as it is written, so that has to be the one spelling that S3 signs. */
static const char *escaped(Pool *pool, const char *text, const char *kept)
{
    return pool_take(pool, g_uri_escape_string(text, kept, FALSE));
}

/* Amazon's certificate covers no host with a further dot. */
static const char *url_of(const S3 *s3, Pool *pool, const char *bucket, const char *rest)
{
    const char *host =
        pool_printf(pool, "s3.%s.amazonaws.com%s", s3->region, g_str_has_prefix(s3->region, "cn-") ? ".cn" : "");
    if (s3->endpoint)
        return pool_printf(pool, "%s%s%s/%s", s3->endpoint, g_str_has_suffix(s3->endpoint, "/") ? "" : "/", bucket,
                           rest);
    return matches("^[a-z0-9-]+$", bucket) ? pool_printf(pool, "https://%s.%s/%s", bucket, host, rest)
                                           : pool_printf(pool, "https://%s/%s/%s", host, bucket, rest);
}

static const xmlNode *parse(Pool *pool, const HttpReply *reply)
{
    xmlDoc *document = xmlReadMemory(reply->body->str, (int)reply->body->len, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    return document ? xmlDocGetRootElement(pool_own(pool, document, (GDestroyNotify)xmlFreeDoc)) : NULL;
}

static gboolean is_named(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

static const char *text_in(const xmlNode *parent, const char *name)
{
    for (const xmlNode *node = parent ? parent->children : NULL; node; node = node->next)
        if (is_named(node, name) && node->children && node->children->type == XML_TEXT_NODE)
            return (const char *)node->children->content;
    return "";
}

static const char *remedy_for(const S3 *s3, Pool *pool, const HttpReply *reply, const char *code)
{
    if (matches("^[a-z]+(-[a-z0-9]+)+$", reply->region) && !g_str_equal(reply->region, s3->region))
        return pool_printf(pool, "set AWS_REGION=%s, where the bucket is", reply->region);
    if (g_str_equal(code, "NoSuchBucket"))
        return "correct the bucket's name, or AWS_ENDPOINT_URL";
    if (g_str_equal(code, "RequestTimeTooSkewed"))
        return "set this machine's clock";
    if (g_str_equal(code, "InvalidObjectState"))
        return "restore the object from its archive, or narrow the path";
    if (!s3->is_signed)
        return "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, as credentials are taken from nowhere else";
    return g_str_equal(code, "AccessDenied")
               ? "allow these credentials s3:ListBucket and s3:GetObject there"
               : "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_REGION and AWS_ENDPOINT_URL";
}

/* Of the reply only its code is told, since the rest may repeat the credentials. */
static gboolean refuse(const S3 *s3, const HttpReply *reply, const char *deed, const char *address, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const char *code = text_in(parse(pool, reply), "Code");
    code = matches("^([A-Z]+[a-z]+)+$", code) ? code : "";
    return FAIL(error, "cannot %s %s: the server answered HTTP %ld%s%s; %s", deed, address, reply->status,
                *code ? " " : "", code, remedy_for(s3, pool, reply, code));
}

static gboolean add_listed(Pool *pool, const char *bucket, const xmlNode *page, GPtrArray *objects)
{
    const gboolean is_escaped = g_str_equal(text_in(page, "EncodingType"), "url");
    for (const xmlNode *node = page->children; node; node = node->next) {
        const gboolean is_object = is_named(node, "Contents");
        if (!is_object && !is_named(node, "CommonPrefixes"))
            continue;
        g_autofree char *written = g_strdup(text_in(node, is_object ? "Key" : "Prefix"));
        g_autofree char *key =
            is_escaped ? g_uri_unescape_string(g_strdelimit(written, "+", ' '), NULL) : g_strdup(written);
        if (!key || !*key)
            return FALSE;
        S3Object *object = POOL_NEW(pool, S3Object, 1);
        *object = (S3Object){pool_printf(pool, "s3://%s/%s", bucket, key), pool_copy(pool, text_in(node, "ETag")),
                             text_integer(text_in(node, "Size"))};
        g_ptr_array_add(objects, object);
    }
    return TRUE;
}

GPtrArray *s3_list(S3 *s3, Pool *pool, const char *prefix, gboolean is_deep, GError **error)
{
    const char *bucket = bucket_of(pool, prefix);
    GPtrArray *objects = pool_array(pool);
    for (const char *token = ""; token;) {
        g_autoptr(Pool) brief = pool_new();
        /* In the order of their names, as they are signed. */
        const char *query =
            pool_printf(brief, "?%s%sencoding-type=url&list-type=2&prefix=%s",
                        *token ? pool_printf(brief, "continuation-token=%s&", escaped(brief, token, NULL)) : "",
                        is_deep ? "" : "delimiter=%2F&", escaped(brief, key_of(prefix), NULL));
        HttpReply reply;
        if (!download_ask(s3->http, (HttpRequest){.url = url_of(s3, brief, bucket, query)}, prefix, &reply, error) ||
            (reply.status != HTTP_OK && !refuse(s3, &reply, "list", prefix, error)))
            return NULL;
        const xmlNode *page = parse(brief, &reply);
        const char *next =
            g_str_equal(text_in(page, "IsTruncated"), "true") ? text_in(page, "NextContinuationToken") : NULL;
        if (!is_named(page, "ListBucketResult") || (next && (!*next || g_str_equal(next, token))) ||
            !add_listed(pool, bucket, page, objects)) {
            error_set(error, ERROR_FAILED, "cannot list %s: the answer is not S3's; check AWS_ENDPOINT_URL", prefix);
            return NULL;
        }
        token = pool_copy(pool, next);
    }
    return objects;
}

static const char *url_of_object(const S3 *s3, Pool *pool, const char *address)
{
    return url_of(s3, pool, bucket_of(pool, address), escaped(pool, key_of(address), "/"));
}

const S3Object *s3_describe(S3 *s3, Pool *pool, const char *address)
{
    const HttpReply reply = http_send(
        s3->http, &(HttpRequest){.method = "HEAD", .url = url_of_object(s3, pool, address), .heeds_interrupts = TRUE});
    if (reply.result != HTTP_ANSWERED || reply.status != HTTP_OK || !*reply.tag)
        return NULL;
    S3Object *object = POOL_NEW(pool, S3Object, 1);
    *object = (S3Object){address, pool_copy(pool, reply.tag), reply.size};
    return object;
}

gboolean s3_download(S3 *s3, const S3Object *object, Stash *stash, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    const gint64 start = stash->size;
    const HttpRequest request = {
        .url = url_of_object(s3, pool, object->address),
        .header = matches("^[!-~]+$", object->tag) ? pool_printf(pool, "If-Match: %s", object->tag) : NULL,
        .stash = stash};
    HttpReply reply;
    if (!download_ask(s3->http, request, object->address, &reply, error))
        return FALSE;
    if (reply.status == HTTP_NOT_AS_EXPECTED || reply.status == HTTP_NOT_FOUND ||
        (reply.status == HTTP_OK && stash->size - start != object->size))
        return FAIL_AS(error, ERROR_PASSING, "%s changed while it was being read; run again", object->address);
    return reply.status == HTTP_OK || refuse(s3, &reply, "download", object->address, error);
}
