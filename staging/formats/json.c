/* Reads a JSON file: objects one after another, or an array of them. */
#include "staging/formats/formats.h"
#include "staging/formats/json_rows.h"

#include <string.h>

/* Escapes can make a value's text longer than the value. */
enum { LONGEST_TOKEN = 3 * MAX_FIELD_BYTES };
enum { CITED_BYTES = 20 };

typedef struct {
    Reader base;
    TextFile *file;
    yajl_handle parser;
    JsonRows *rows;
    gboolean has_ended, has_content, hides_text;
    const char *counted_to; /* `line` is that of this place in the window */
    gint64 line;
    size_t bytes_in_token;
} Json;

static gint64 count_lines_to(Json *json, const char *place)
{
    place = CLAMP(place, json->counted_to, json->file->end);
    json->line += count_line_ends(json->counted_to, place);
    json->counted_to = place;
    return json->line;
}

static gint64 line_here(Reader *reader)
{
    Json *json = (Json *)reader;
    return count_lines_to(json, json->file->start + yajl_get_bytes_consumed(json->parser));
}

static gboolean fail_here(Json *json, const char *cause, GError **error)
{
    return FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", json->file->shown, line_here(&json->base), cause);
}

/* The text around the parser's place, since a whole file may be one line. */
static const char *cite_surroundings(const Json *json)
{
    const TextFile *file = json->file;
    const char *from = MIN(file->start + yajl_get_bytes_consumed(json->parser), file->end), *const place = from;
    const char *to = place;
    while (from > file->start && place - from < CITED_BYTES && (from == place || !strchr("\r\n", from[-1])))
        from = g_utf8_prev_char(from);
    while (to - place < CITED_BYTES && !strchr("\r\n", *to))
        to = g_utf8_next_char(to);
    char *cited = g_strndup(from, (size_t)(to - from));
    if (json->hides_text)
        g_strcanon(cited, " \t{}[],:\"'\\/`<>", 'x');
    Pool *pool = json->base.pool;
    return pool_printf(pool, "%s%s", text_cite(pool, slice_trim(slice_of(pool_take(pool, cited)))),
                       json->hides_text ? ", with x for its text" : "");
}

static gboolean fail_parsing(Json *json, GError **error)
{
    if (json->rows->named->failure)
        return fail_here(json, json->rows->named->failure, error);
    unsigned char *said = yajl_get_error(json->parser, FALSE, NULL, 0);
    g_autofree char *cause =
        g_strdup_printf("this is not valid JSON %s%s (%s); correct it, or check that the file is whole",
                        json->has_ended ? "at its end" : "near ", json->has_ended ? "" : cite_surroundings(json),
                        g_strchomp((char *)said));
    yajl_free_error(json->parser, said);
    return fail_here(json, cause, error);
}

static gboolean finish(Json *json, GError **error)
{
    json->has_ended = TRUE;
    if (json->has_content && (yajl_complete_parse(json->parser) != yajl_status_ok || json->rows->depth > 0))
        return fail_parsing(json, error);
    return !json->rows->root || json->rows->has_root ||
           FAIL(error, "%s has no array at root=\"%s\"; correct that path", json->file->shown, json->rows->root);
}

/* Where the next piece of text ends. An escape or a CR that the window may have cut is held back. A piece also ends
 * inside any string that has half a surrogate pair. */
static const char *piece_end(const TextFile *file, gboolean *has_half_pair)
{
    const char *at = file->start;
    while (*(at += strcspn(at, *has_half_pair ? "\\\"" : "\\")) == '\\') {
        if (file->end - at < JSON_PAIR_BYTES && !file->is_last)
            return at;
        *has_half_pair |= json_is_half_pair(at, file->end);
        at += at[1] ? 2 : 1;
    }
    return at - (at == file->end && !file->is_last && at[-1] == '\r');
}

static gboolean is_blank(const TextFile *file)
{
    return file->start[strspn(file->start, " \t\r\n")] == '\0';
}

/* The parser scans an unfinished token again with each piece of text, so then the pieces are made to grow. */
static gboolean parse_more(Json *json, GError **error)
{
    TextFile *file = json->file;
    while (!file->is_last && (size_t)(file->end - file->start) <= json->bytes_in_token + JSON_PAIR_BYTES)
        if (!text_file_more(file, json->line, error))
            return FALSE;
    gboolean has_half_pair = FALSE;
    const size_t length = (size_t)(piece_end(file, &has_half_pair) - file->start);
    json->counted_to = file->start;
    json->has_content |= !is_blank(file);
    json->rows->has_token = FALSE;
    json->base.bytes_read = text_file_position(file);
    if (yajl_parse(json->parser, (const unsigned char *)file->start, length) != yajl_status_ok)
        return fail_parsing(json, error);
    if (has_half_pair)
        json->rows->named->row.fault = "a \\u escape is half of a surrogate pair; restore the other half, or remove it";
    json->bytes_in_token = json->rows->has_token ? 0 : json->bytes_in_token + length;
    if (json->bytes_in_token > LONGEST_TOKEN)
        return fail_here(json, "a value is over the limit of 16 MiB; shorten it, or check that its quote closes",
                         error);
    count_lines_to(json, file->start + length);
    file->start += length;
    return !file->is_last || file->start < file->end || finish(json, error);
}

static gboolean next_row(Reader *reader, GError **error)
{
    Json *json = (Json *)reader;
    while (!named_give_row(json->rows->named))
        if (json->has_ended || !parse_more(json, error))
            return FALSE;
    return TRUE;
}

Reader *json_open(const FileRequest *request, GError **error)
{
    g_autoptr(Reader) reader = reader_new(sizeof(Json));
    Json *json = (Json *)reader;
    json->file = text_file_open(reader->pool, request->content, &(Files){.encoding = request->files->encoding}, error);
    if (!json->file)
        return NULL;
    json->line = 1;
    json->hides_text = request->leaves_out;
    /* An empty file, as a failed export leaves, has no headings; [] has them, and no rows. */
    reader->grows = !json->file->is_last || !is_blank(json->file);
    json->rows = json_rows_new(reader, reader->grows ? request->sought : pool_array(reader->pool), request->files->root,
                               request->takes_others);
    json->rows->line_here = line_here;
    json->rows->tells_absence = request->tells_absence;
    json->parser = pool_own(reader->pool, yajl_alloc(&JSON_ROW_CALLBACKS, NULL, json->rows), (GDestroyNotify)yajl_free);
    yajl_config(json->parser, yajl_allow_multiple_values, TRUE);
    yajl_config(json->parser, yajl_dont_validate_strings, TRUE);
    reader->next = next_row;
    return g_steal_pointer(&reader);
}
