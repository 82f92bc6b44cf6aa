#include "core/spool.h"

#include "core/error.h"
#include "core/stash.h"

#include <stdio.h>
#include <string.h>

enum { FILE_BUFFER_BYTES = 256 * 1024 };

struct Spool {
    FILE *file;
    char *file_buffer;
    size_t width;
    gint64 count, unread;
    GString *record;
    Value *row;
};

static gboolean has_number(const Value *value)
{
    return value->kind != VALUE_NULL && value->kind != VALUE_TEXT;
}

size_t row_encoded_size(const Value *row, size_t width)
{
    size_t size = width;
    for (size_t i = 0; i < width; i++)
        size += (has_number(&row[i]) ? sizeof(gint64) : 0) +
                (row[i].kind >= VALUE_DECIMAL ? sizeof(guint32) + row[i].length : 0);
    return size;
}

void row_encode(const Value *row, size_t width, char *bytes)
{
    for (const Value *value = row; value < row + width; value++) {
        *bytes++ = (char)value->kind;
        if (has_number(value))
            bytes = mempcpy(bytes, &value->integer, sizeof value->integer);
        if (value->kind >= VALUE_DECIMAL)
            bytes = mempcpy(mempcpy(bytes, &value->length, sizeof value->length), value->text, value->length);
    }
}

void row_decode(const char *bytes, size_t width, Value *row)
{
    for (Value *value = row; value < row + width; value++) {
        *value = (Value){.kind = (ValueKind)*bytes++};
        if (has_number(value)) {
            memcpy(&value->integer, bytes, sizeof value->integer);
            bytes += sizeof value->integer;
        }
        if (value->kind >= VALUE_DECIMAL) {
            memcpy(&value->length, bytes, sizeof value->length);
            value->text = bytes + sizeof value->length;
            bytes = value->text + value->length;
        }
    }
}

static void spool_free(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    g_string_free(spool->record, TRUE);
    g_free(spool->file_buffer);
    g_free(spool->row);
    g_free(spool);
}

Spool *spool_new(Pool *pool, size_t width)
{
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){.width = width, .record = g_string_new(NULL), .row = g_new(Value, width)};
    return pool_own(pool, spool, (GDestroyNotify)spool_free);
}

static gboolean open_file(Spool *spool)
{
    const int descriptor = temporary_open();
    if (descriptor < 0 || !(spool->file = fdopen(descriptor, "w+")))
        return FALSE;
    spool->file_buffer = g_malloc(FILE_BUFFER_BYTES);
    return setvbuf(spool->file, spool->file_buffer, _IOFBF, FILE_BUFFER_BYTES) == 0;
}

gboolean spool_add(Spool *spool, const Value *row, GError **error)
{
    const size_t size = row_encoded_size(row, spool->width);
    if (spool->record->len < sizeof size + size)
        g_string_set_size(spool->record, sizeof size + size);
    row_encode(row, spool->width, mempcpy(spool->record->str, &size, sizeof size));
    if ((!spool->file && !open_file(spool)) ||
        fwrite_unlocked(spool->record->str, sizeof size + size, 1, spool->file) != 1)
        return temporary_fail(error);
    spool->count++;
    return TRUE;
}

gint64 spool_count(const Spool *spool)
{
    return spool->count;
}

gboolean spool_rewind(Spool *spool, GError **error)
{
    spool->unread = spool->count;
    return !spool->file || fseek(spool->file, 0, SEEK_SET) == 0 || temporary_fail(error);
}

const Value *spool_next(Spool *spool, GError **error)
{
    size_t size = 0;
    if (spool->unread == 0)
        return NULL;
    if (fread(&size, sizeof size, 1, spool->file) != 1 || size > spool->record->len ||
        fread(spool->record->str, size, 1, spool->file) != 1) {
        temporary_fail(error);
        return NULL;
    }
    spool->unread--;
    row_decode(spool->record->str, spool->width, spool->row);
    return spool->row;
}
