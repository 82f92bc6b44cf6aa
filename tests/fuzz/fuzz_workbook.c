/* Any XML as a part of a workbook; any format's code; and numbers against the C library's 15 digits. */
#include "staging/formats/workbook.h"
#include "tests/fuzz/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>

enum { ARCHIVE_BYTES = 32 * 1024, MODE = 0644 };

/* Each part has a hole, with a sound filling. */
static const struct {
    const char *name, *before, *filling, *after;
} PARTS[] = {
    {"1.xml", "<w><sheetData><row><c t='s'><v>0</v></c></row><row><c s='1'><v>", "1", "</v></c></row></sheetData></w>"},
    {"1.xml", "<w><sheetData><row><c t='s'><v>0</v></c></row><row>", "", "</row></sheetData></w>"},
    {"1.xml", "<w><sheetData>", "<row><c t='s'><v>0</v></c></row><row><c s='1'><v>1.5</v></c></row>",
     "</sheetData></w>"},
    {"t.xml", "<sst><si><t>", "id", "</t></si></sst>"},
    {"s.xml", "<s><numFmts><numFmt numFmtId='200' formatCode='", "yy",
     "'/></numFmts><cellXfs><xf/><xf numFmtId='200'/></cellXfs></s>"},
    {"b.xml", "<w><sheets><sheet name='S' id='1'/>", "", "</sheets></w>"},
    {"_rels/b.xml.rels",
     "<r><Relationship Id='1' Type='worksheet' Target='1.xml'/><Relationship Id='t' Type='sharedStrings' "
     "Target='t.xml'/><Relationship Id='s' Type='styles' Target='s.xml'/>",
     "", "</r>"},
    {"_rels/.rels", "<r><Relationship Id='b' Type='officeDocument' Target='", "b.xml", "'/></r>"}};
enum { WHOLE_SHEET = 2 };

static Slice write_workbook(Pool *pool, size_t chosen, const char *filling)
{
    struct archive *archive = archive_write_new();
    char *bytes = pool_own(pool, g_malloc(ARCHIVE_BYTES), g_free);
    size_t size = 0;
    archive_write_set_format_zip(archive);
    archive_write_zip_set_compression_store(archive);
    archive_write_open_memory(archive, bytes, ARCHIVE_BYTES, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        if (i <= WHOLE_SHEET && i != MIN(chosen, WHOLE_SHEET))
            continue;
        const char *xml =
            pool_printf(pool, "%s%s%s", PARTS[i].before, i == chosen ? filling : PARTS[i].filling, PARTS[i].after);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, PARTS[i].name);
        archive_entry_set_mode(entry, AE_IFREG | MODE);
        archive_write_header(archive, entry);
        archive_write_data(archive, xml, strlen(xml));
        archive_entry_free(entry);
    }
    REQUIRE(archive_write_free(archive) == ARCHIVE_OK);
    return (Slice){bytes, size};
}

static void check_any_part(Pool *pool, Slice input)
{
    static const Files files = {.format = FORMAT_XLSX, .skip = -1, .footer = -1};
    const size_t chosen = choose(&input, G_N_ELEMENTS(PARTS));
    const char *sought = choose(&input, 2) ? "id" : "";
    read_any(pool, write_workbook(pool, chosen, string_of(pool, input)), &files, sought);
}

static void check_number(Pool *pool, Slice input)
{
    const Epoch epoch = (Epoch)choose(&input, EPOCH_1904 + 1);
    char space[CELL_TEXT_SIZE];
    double real = 0;
    FieldMark mark;
    memcpy(&real, input.text, MIN(input.length, sizeof real));
    if (!isnormal(real))
        return;
    const Slice stored = slice_of(pool_printf(pool, "%.17g", real));
    const char *read = string_of(pool, cell_number(stored, SHOWS_NUMBER, epoch, space, &mark));
    REQUIRE(g_ascii_strtod(read, NULL) == g_ascii_strtod(pool_printf(pool, "%.15g", real), NULL));
    REQUIRE(cell_number(stored, showing_of_code(input), epoch, space, &mark).length < CELL_TEXT_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    (choose(&input, 2) ? check_any_part : check_number)(pool, input);
    return 0;
}
