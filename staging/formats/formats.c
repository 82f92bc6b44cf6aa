#include "staging/formats/formats.h"

static gboolean next_with_nulls(Reader *reader, GError **error)
{
    if (!reader->next_as_written(reader, error))
        return FALSE;
    for (guint i = 0; !reader->fault && i < reader->headings->len; i++) {
        if (!slice_is_listed(reader->fields[i], reader->null_values) || reader_mark(reader, (int)i) >= FIELD_REPEATED)
            continue;
        reader->fields[i] = (Slice){0};
        if (reader->marks)
            reader->marks[i] = FIELD_PLAIN;
    }
    return TRUE;
}

Reader *file_open(const FileRequest *request, FileFormat format, GError **error)
{
    static Reader *(*const openers[])(const FileRequest *, GError **) = {
        [FORMAT_CSV] = csv_open,     [FORMAT_JSON] = json_open, [FORMAT_PARQUET] = parquet_open,
        [FORMAT_FIXED] = fixed_open, [FORMAT_XLSX] = xlsx_open, [FORMAT_XML] = xml_open};
    Reader *reader = openers[format](request, error);
    if (reader && request->files->null_values) {
        reader->null_values = request->files->null_values;
        reader->next_as_written = reader->next;
        reader->next = next_with_nulls;
    }
    return reader;
}
