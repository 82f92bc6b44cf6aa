#include "staging/formats/formats.h"

static gboolean next_with_nulls(Reader *reader, GError **error)
{
    if (!reader->next_as_written(reader, error))
        return FALSE;
    for (guint i = 0; !reader->fault && i < reader->headings->len; i++)
        if (slice_is_listed(reader->fields[i], reader->null_values))
            reader->fields[i] = (Slice){0};
    return TRUE;
}

Reader *file_open(const FileRequest *request, FileFormat format, GError **error)
{
    Reader *reader = (format == FORMAT_CSV    ? csv_open
                      : format == FORMAT_JSON ? json_open
                                              : parquet_open)(request, error);
    if (reader && request->files->null_values) {
        reader->null_values = request->files->null_values;
        reader->next_as_written = reader->next;
        reader->next = next_with_nulls;
    }
    return reader;
}
