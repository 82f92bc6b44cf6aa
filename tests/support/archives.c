#include "tests/support/archives.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/stat.h>

#define SPREADSHEET "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'"
#define KINDS "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

enum { MODE = 0644, MOST_PARTS = 20, LETTERS = 26 };

static void add_entry(struct archive *archive, const char *name, const char *bytes, size_t size, gint64 written)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, (g_str_has_suffix(name, "/") ? AE_IFDIR : AE_IFREG) | MODE);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, written, 0);
    const bool is_written = archive_write_header(archive, entry) >= ARCHIVE_WARN &&
                            (size == 0 || archive_write_data(archive, bytes, size) == (la_ssize_t)size);
    archive_entry_free(entry);
    expect_that(is_written);
}

static void open_for(struct archive *archive, const char *name)
{
    write_file(name, "");
    expect_that(archive_write_open_filename(archive, case_path(name)) == ARCHIVE_OK);
}

void write_zip_of(const char *name, const Packed *files)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_set_options(archive, "compression-level=1");
    open_for(archive, name);
    for (const Packed *file = files; file->name; file++) {
        struct stat status = {0};
        size_t size = file->content ? strlen(file->content) : 0;
        const char *bytes = file->content ? file->content : read_bytes(file->name, &size);
        expect_that(file->content || stat(case_path(file->name), &status) == 0);
        add_entry(archive, file->name, bytes, size, file->written ? file->written : status.st_mtime);
    }
    expect_that(archive_write_free(archive) == ARCHIVE_OK);
}

void pack_by_name(const char *name)
{
    if (g_str_has_suffix(name, ".gz")) {
        pack_file(name);
        return;
    }
    size_t size = 0;
    const char *bytes = read_bytes(name, &size), *start = strrchr(case_path(name), '/') + 1;
    struct archive *archive = archive_write_new();
    (g_str_has_suffix(name, ".zip") ? archive_write_set_format_zip : archive_write_set_format_raw)(archive);
    if (!g_str_has_suffix(name, ".zip"))
        (g_str_has_suffix(name, ".zst") ? archive_write_add_filter_zstd : archive_write_add_filter_bzip2)(archive);
    open_for(archive, name);
    add_entry(archive, text("%.*s", (int)(strrchr(start, '.') - start), start), bytes, size, 0);
    expect_that(archive_write_free(archive) == ARCHIVE_OK);
}

static const char *link_to(const char *id, const char *kind, const char *target)
{
    return text("<Relationship Id='%s' Type='" KINDS "/%s' Target='%s'/>", id, kind, target);
}

static const char *or_none(const char *xml)
{
    return xml ? xml : "";
}

void write_workbook(const char *name, WorkbookXml book)
{
    Packed parts[MOST_PARTS] = {0}, *part = parts;
    const char *links = text("%s%s", link_to("t", "sharedStrings", "/xl/texts.xml"), link_to("s", "styles", "s.xml"));
    const char *sheets = "";
    for (const SheetXml *sheet = book.sheets; sheet->name; sheet++) {
        const char *id = text("%d", (int)(sheet - book.sheets));
        links = text("%s%s", links, link_to(id, "worksheet", text("../xl/%s.xml", id)));
        sheets = text("%s<sheet name='%s' r:id='%s'%s/>", sheets, sheet->name, id,
                      sheet->state ? text(" state='%s'", sheet->state) : "");
        *part++ =
            (Packed){text("xl/%s.xml", id),
                     text("<worksheet " SPREADSHEET "><sheetData>%s</sheetData></worksheet>", or_none(sheet->rows)), 0};
    }
    const Packed others[] = {
        {"_rels/.rels", text("<Relationships>%s</Relationships>", link_to("b", "officeDocument", "xl/book.xml")), 0},
        {"xl/_rels/book.xml.rels", text("<Relationships>%s</Relationships>", links), 0},
        {"xl/book.xml",
         text("<workbook " SPREADSHEET " xmlns:r='" KINDS "'>%s<sheets>%s</sheets></workbook>",
              or_none(book.properties), sheets),
         0},
        {"xl/texts.xml", text("<sst " SPREADSHEET ">%s</sst>", or_none(book.strings)), 0},
        {"xl/s.xml",
         text("<styleSheet " SPREADSHEET
              "><numFmts>%s</numFmts><cellStyleXfs><xf numFmtId='22'/></cellStyleXfs><cellXfs>"
              "<xf numFmtId='0'/><xf numFmtId='14'/>%s</cellXfs></styleSheet>",
              or_none(book.formats), or_none(book.styles)),
         0}};
    memcpy(part, others, sizeof others);
    write_zip_of(name, parts);
}

const char *sheet_rows(const char *lines, const char *separator)
{
    g_auto(GStrv) rows = g_strsplit(lines, "\n", -1);
    GString *xml = g_string_new(NULL);
    for (int row = 0; rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], separator, LETTERS);
        if (*rows[row])
            g_string_append_printf(xml, "<row r='%d'>", row + 1);
        for (int column = 0; cells[column]; column++) {
            g_autofree char *escaped = g_markup_escape_text(cells[column], -1);
            if (*cells[column] == '<')
                g_string_append_printf(xml, "<c r='%c%d'%s", 'A' + column, row + 1, cells[column] + strlen("<c"));
            else if (*cells[column])
                g_string_append_printf(xml, "<c r='%c%d' t='inlineStr'><is><t>%s</t></is></c>", 'A' + column, row + 1,
                                       escaped);
        }
        g_string_append(xml, *rows[row] ? "</row>" : "");
    }
    return case_own(g_string_free(xml, FALSE), g_free);
}

void write_sheet(const char *name, const char *lines)
{
    write_workbook(name, (WorkbookXml){.sheets = SHEETS({.name = "Sheet1", .rows = sheet_rows(lines, ",")})});
}
