/* Short ways to write and read JSON documents with yajl. */
#ifndef CORE_JSON_H
#define CORE_JSON_H

#include "core/text.h"

#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

enum { MAX_JSON_DEPTH = 64, JSON_ESCAPE_BYTES = 6, JSON_PAIR_BYTES = 2 * JSON_ESCAPE_BYTES };

/* Whether this escape is the first half of a surrogate pair, alone. yajl would turn that into another character. */
gboolean json_is_half_pair(const char *escape, const char *end);

/* A generator that lives as long as the pool. */
yajl_gen json_writer(Pool *pool);
/* What has been written so far; valid until the next write. */
const char *json_written(yajl_gen writer);
/* Writes a string, or null for NULL. */
void json_write_text(yajl_gen writer, const char *text);
void json_put_text(yajl_gen writer, const char *key, const char *text);
void json_put_integer(yajl_gen writer, const char *key, gint64 integer);
/* Writes the key and opens its array. */
void json_put_array(yajl_gen writer, const char *key);

/* A document that lives as long as the pool, or NULL if the text is not JSON. */
yajl_val json_parse(Pool *pool, const char *text);
/* These give NULL or 0 where `object` is NULL or lacks the key. */
yajl_val json_member(yajl_val object, const char *key);
const char *json_text(yajl_val object, const char *key);
gint64 json_integer(yajl_val object, const char *key);
size_t json_length(yajl_val array);
/* Any value as JSON text. Numbers keep their digits. */
const char *json_spell(Pool *pool, yajl_val value);

#endif
