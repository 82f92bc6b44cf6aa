/* Finds a CSV file's separator and header row. */
#include "staging/formats/formats.h"

#include <string.h>

enum { LINES_SEARCHED = 50, ROWS_COMPARED = 20 };

static const char SEPARATORS[] = ",;\t|";

typedef struct {
    const FileRequest *request;
    TextFile *file;
    CsvScanner *scanner;
    gint64 *line;
    char separators[sizeof SEPARATORS]; /* those still possible */
} Search;

static const char *line_after(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + (*at != '\0') + (*at == '\r' && at[1] == '\n');
}

static void move_to(const Search *search, const char *at)
{
    *search->line += count_line_ends(search->file->start, at);
    search->file->start += at - search->file->start;
}

static gboolean skip_line(const Search *search, GError **error)
{
    TextFile *file = search->file;
    while (!file->is_last && line_after(file->start) == file->end) {
        file->start = file->end - MIN(file->end - file->start, 2); /* keeps a line end that may be there */
        if (!text_file_more(file, *search->line, error))
            return FALSE;
    }
    move_to(search, line_after(file->start));
    return TRUE;
}

static gboolean scan_at(const Search *search, const char *at, char separator)
{
    csv_set_delimiter(search->scanner, separator);
    return csv_scan(search->scanner, at, search->file->end, search->file->is_last) == SCAN_RECORD;
}

static guint count_sought(const Search *search)
{
    guint found = 0;
    FOR_EACH (const char, name, search->request->sought) {
        gboolean has_it = FALSE;
        for (size_t i = 0; i < search->scanner->count && !has_it; i++)
            has_it = slice_is(slice_trim(search->scanner->fields[i].text), name);
        found += has_it ? 1 : 0;
    }
    return found;
}

static size_t count_filled(const CsvScanner *scanner)
{
    size_t filled = 0;
    for (size_t i = 0; i < scanner->count; i++)
        filled += slice_trim(scanner->fields[i].text).length > 0;
    return filled;
}

static gboolean doubt(const Search *search, const char *what, GError **error)
{
    return FAIL(
        error, "%s:%" G_GINT64_FORMAT ": %s; say so on <files> with %sskip=\"N\" for the lines above the header",
        search->file->shown, *search->line, what, search->request->has_cells ? "" : "delimiter=\"...\", or with ");
}

/* Moves to the first row that has the most of the sought columns, and keeps the separators under which it has. */
static void search_by_names(Search *search)
{
    const char *best_at = NULL, *at = search->file->start;
    char best_separators[sizeof SEPARATORS] = "";
    guint best = 0;
    const int lines = search->request->files->skip >= 0 ? 1 : LINES_SEARCHED;
    for (int tried = 0; tried < lines && *at && best < search->request->sought->len; at = line_after(at)) {
        gboolean is_empty = FALSE;
        for (const char *separator = search->separators; *separator; separator++) {
            if (!scan_at(search, at, *separator))
                continue;
            const guint found = count_sought(search);
            is_empty |= csv_record_is_empty(search->scanner);
            if (found > best) {
                best = found;
                best_at = at;
                memset(best_separators, 0, sizeof best_separators);
            }
            if (found == best && at == best_at)
                best_separators[strlen(best_separators)] = *separator;
        }
        tried += !is_empty;
    }
    if (!best_at)
        return;
    move_to(search, best_at);
    memcpy(search->separators, best_separators, sizeof best_separators);
}

typedef struct {
    size_t width, filled, used; /* of the first row that is not empty */
    size_t second_used;
    size_t most_filled; /* of the rows after it */
    gboolean is_even;   /* they all have its width */
} Shape;

static Shape measure(const Search *search, char separator)
{
    Shape shape = {.is_even = TRUE};
    const char *at = search->file->start;
    for (int rows = 0; rows < ROWS_COMPARED && scan_at(search, at, separator); at = search->scanner->next) {
        if (csv_record_is_empty(search->scanner))
            continue;
        if (rows++ == 0) {
            shape.width = search->scanner->count;
            shape.filled = count_filled(search->scanner);
            shape.used = csv_count_used(search->scanner, 0);
            continue;
        }
        if (rows == 2)
            shape.second_used = csv_count_used(search->scanner, 0);
        shape.most_filled = MAX(shape.most_filled, count_filled(search->scanner));
        shape.is_even &= search->scanner->count == shape.width && !search->scanner->stray_quote;
    }
    return shape;
}

/* Of the separators still possible, takes the one that splits the header, and then the one that splits the rows alike.
 */
static gboolean choose_by_shape(const Search *search, gboolean header_is_known, GError **error)
{
    char splitting[sizeof SEPARATORS] = "", even[sizeof SEPARATORS] = "";
    gboolean may_be_title = FALSE;
    for (const char *separator = search->separators; *separator; separator++) {
        const Shape shape = measure(search, *separator);
        may_be_title |= shape.filled == 1 && shape.most_filled > 1;
        if (shape.filled > 1)
            splitting[strlen(splitting)] = *separator;
        if (shape.width > 1 && shape.is_even)
            even[strlen(even)] = *separator;
    }
    const char *chosen = strlen(splitting) == 1 ? splitting : *even ? even : splitting;
    const gboolean is_told = search->request->files->skip >= 0 || search->request->files->columns;
    if (!header_is_known && !is_told && may_be_title && !(*splitting && *even))
        return doubt(search, "this line may be a title or the header", error);
    if (strlen(chosen) > 1)
        return doubt(search, "more than one separator fits this file", error);
    const char separator = *(*chosen ? chosen : search->separators);
    const Shape shape = measure(search, separator);
    if (!header_is_known && !is_told && shape.second_used > shape.used)
        return doubt(search, "the next row has more fields, so this line may be a title", error);
    csv_set_delimiter(search->scanner, separator);
    return TRUE;
}

/* For a draft, which goes on to name the columns. A sheet's cells leave no doubt about a title's width. */
static void pass_titles(const Search *search)
{
    for (int lines = 0; lines < LINES_SEARCHED; lines++) {
        const Shape shape = measure(search, *search->separators);
        if (shape.filled == 0 || 2 * shape.filled > shape.most_filled)
            return;
        move_to(search, line_after(search->file->start));
    }
}

/* Excel's way to name the separator. */
static void read_separator_line(Search *search)
{
    const char *at = search->file->start + (*search->file->start == '"');
    const size_t length = strlen("sep=");
    if (g_ascii_strncasecmp(at, "sep=", length) != 0 || !at[length] || !strchr("\"\r\n", at[length + 1]))
        return;
    if (!search->request->files->delimiter)
        g_snprintf(search->separators, sizeof search->separators, "%c", at[length]);
    move_to(search, line_after(at));
}

gboolean csv_find_header(const FileRequest *request, TextFile *file, CsvScanner *scanner, gint64 *line,
                         gboolean *has_names, GError **error)
{
    const Files *files = request->files;
    Search search = {request, file, scanner, .separators = {*(files->delimiter ? files->delimiter : "")}};
    search.line = line;
    if (!files->delimiter)
        memcpy(search.separators, SEPARATORS, sizeof SEPARATORS);
    for (int skipped = 0; skipped < files->skip && (*file->start || !file->is_last); skipped++)
        if (!skip_line(&search, error))
            return FALSE;
    if (!file->is_last && !file->is_cut && !text_file_more(file, *line, error))
        return FALSE;
    if (!request->has_cells)
        read_separator_line(&search);
    else if (files->header == HEADER_GUESSED)
        pass_titles(&search);
    if (!files->columns)
        search_by_names(&search);
    const gboolean header_is_known = scan_at(&search, file->start, *search.separators) && count_sought(&search) > 0;
    *has_names = header_is_known;
    /* Bytes in another encoding are the likelier cause of a header that cannot be found. */
    if (!header_is_known && file->is_cut)
        return text_file_more(file, *line, error);
    if (header_is_known && strlen(search.separators) == 1)
        return TRUE;
    return choose_by_shape(&search, header_is_known || !request->takes_others, error);
}
