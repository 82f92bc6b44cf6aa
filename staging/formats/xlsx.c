/* Reads one sheet of an Excel workbook. */
#include "staging/formats/formats.h"
#include "staging/formats/workbook.h"

enum { MOST_SHEETS_TRIED = 1000, SHEETS_NAMED = 20 };

static const char *cite_all(Pool *pool, const GPtrArray *sheets)
{
    GPtrArray *names = pool_array(pool);
    FOR_EACH (const Worksheet, sheet, sheets)
        if (names->len <= SHEETS_NAMED)
            array_add(names, names->len < SHEETS_NAMED ? text_cite(pool, slice_of(sheet->name)) : "and more");
    return names->len ? text_join(pool, names, ", ") : "none";
}

static GPtrArray *visible_sheets(Pool *pool, const Workbook *book)
{
    GPtrArray *visible = pool_array(pool);
    FOR_EACH (const Worksheet, sheet, book->sheets)
        if (!sheet->is_hidden)
            array_add(visible, sheet);
    return visible;
}

/* Excel tells sheets apart by neither case nor, to the eye, a space at the end. */
static const Worksheet *find_named(Pool *pool, const Workbook *book, const char *name, GError **error)
{
    const char *wanted = pool_take(pool, text_fold(slice_trim(slice_of(name))));
    const Worksheet *alike = NULL;
    FOR_EACH (const Worksheet, sheet, book->sheets) {
        if (g_str_equal(sheet->name, name))
            return sheet;
        if (!alike && g_str_equal(pool_take(pool, text_fold(slice_trim(slice_of(sheet->name)))), wanted))
            alike = sheet;
    }
    if (!alike)
        error_set(error, ERROR_FAILED, "%s has no sheet \"%s\". It has: %s. Name the right one in sheet=\"...\".",
                  book->shown, name, cite_all(pool, book->sheets));
    return alike;
}

/* Takes over the pool. */
static Reader *open_sheet(const FileRequest *request, Pool *pool, const Workbook *book, const Worksheet *sheet,
                          GError **error)
{
    return csv_open_cells(request, pool, worksheet_content(pool, book, sheet, request->files),
                          request->stores_others ? "the row has a value under no name; name that column" : NULL, error);
}

static guint count_found(const Reader *reader, const GPtrArray *names)
{
    guint found = 0;
    for (guint i = 0; names && i < names->len; i++)
        found += heading_index(reader->headings, names->pdata[i]) >= 0;
    return found;
}

/* 0 for an empty sheet. Columns that may be absent only tell sheets with some from those with none. */
static gboolean rate(const FileRequest *request, const Workbook *book, const Worksheet *sheet, guint *rating,
                     GError **error)
{
    FileRequest probe = *request;
    probe.takes_others = probe.stores_others = FALSE;
    g_autoptr(Reader) reader = open_sheet(&probe, pool_new(), book, sheet, error);
    if (reader && request->files->columns)
        *rating = reader->next(reader, error) ? 1 : 0;
    else if (reader)
        *rating = (reader->headings->len > 0 ? 1U : 0U) + MIN(count_found(reader, request->sought), 1) +
                  count_found(reader, request->needed);
    return !*error;
}

static const Worksheet *find_by_columns(const FileRequest *request, Pool *pool, const Workbook *book, GError **error)
{
    GPtrArray *visible = visible_sheets(pool, book), *best = pool_array(pool);
    guint best_rating = 0, rating = 0;
    if (visible->len == 1)
        return visible->pdata[0];
    if (visible->len == 0 || visible->len > MOST_SHEETS_TRIED) {
        error_set(error, ERROR_FAILED, "%s has %u visible sheets; name the one to read in sheet=\"...\"", book->shown,
                  visible->len);
        return NULL;
    }
    FOR_EACH (const Worksheet, sheet, visible) {
        if (!rate(request, book, sheet, &rating, error)) {
            g_prefix_error(
                error, "without sheet=\"...\", the sheet %s is tried too: ", text_cite(pool, slice_of(sheet->name)));
            return NULL;
        }
        if (rating > best_rating)
            g_ptr_array_set_size(best, 0);
        best_rating = MAX(best_rating, rating);
        if (rating == best_rating)
            array_add(best, sheet);
    }
    if (best->len == 1 || best_rating == 0)
        return best->pdata[0];
    error_set(error, ERROR_FAILED, "%s: the sheets %s fit the step's columns equally; name one in sheet=\"...\"",
              book->shown, cite_all(pool, best));
    return NULL;
}

Reader *xlsx_open(const FileRequest *request, GError **error)
{
    g_autoptr(Pool) pool = pool_new();
    Workbook *book = workbook_open(pool, request->content, error);
    if (!book || !strings_read(book, pool, error))
        return NULL;
    const Worksheet *sheet = request->files->sheet ? find_named(pool, book, request->files->sheet, error)
                                                   : find_by_columns(request, pool, book, error);
    return sheet ? open_sheet(request, g_steal_pointer(&pool), book, sheet, error) : NULL;
}

GPtrArray *xlsx_sheets(Content *content, Pool *pool, GError **error)
{
    g_autoptr(Pool) brief = pool_new();
    const Workbook *book = workbook_open(brief, content, error);
    const GPtrArray *visible = book ? visible_sheets(brief, book) : pool_array(brief);
    GPtrArray *names = pool_array(pool);
    FOR_EACH (const Worksheet, sheet, visible)
        array_add(names, pool_copy(pool, sheet->name));
    return names;
}
