/* What the name of a file tells. */
#include "staging/content/packing.h"
#include "staging/sources/listing.h"

#include <string.h>

const char *path_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

FileFormat path_format(const char *path)
{
    static const struct {
        const char *extension;
        FileFormat format;
    } known[] = {{".csv", FORMAT_CSV},         {".tsv", FORMAT_CSV},    {".txt", FORMAT_CSV},
                 {".json", FORMAT_JSON},       {".jsonl", FORMAT_JSON}, {".ndjson", FORMAT_JSON},
                 {".parquet", FORMAT_PARQUET}, {".xlsx", FORMAT_XLSX},  {".xlsm", FORMAT_XLSX},
                 {".xml", FORMAT_XML}};
    g_autofree char *name = g_strndup(path_name(path), packing_stem_length(path_name(path)));
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (name_equal(strrchr(name, '.'), known[i].extension))
            return known[i].format;
    return FORMAT_BY_EXTENSION;
}

FileFormat path_format_under(const Files *files, const char *path)
{
    return files->format != FORMAT_BY_EXTENSION ? files->format : path_format(path);
}

gboolean format_has_lines(FileFormat format)
{
    return format == FORMAT_CSV || format == FORMAT_FIXED;
}

gboolean path_is_archive(const char *path)
{
    return name_equal(strrchr(path, '.'), ".zip");
}

gboolean path_is_marker(const char *path)
{
    return *path_name(path) == '_' &&
           g_regex_match_simple("^_(SUCCESS|(common_)?metadata|(started|committed)_(vacuum)?-?\\d+)$", path_name(path),
                                G_REGEX_RAW, 0);
}

gboolean path_is_litter(const char *path)
{
    const char *name = path_name(path);
    return *name == '.' || g_str_has_prefix(name, "~$") || g_str_has_suffix(name, "_$folder$") ||
           path_is_marker(name) || name_equal(name, "Thumbs.db") || name_equal(name, "desktop.ini");
}

gboolean path_is_matched_litter(const char *path)
{
    return *path_name(path) != '.' && path_is_litter(path);
}

int path_compare(const char *a, const char *b)
{
    while (*a && *b) {
        if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
            if (*a != *b)
                break;
            a++, b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        const size_t length = strspn(a, G_CSET_DIGITS), other = strspn(b, G_CSET_DIGITS);
        const int order = length != other ? (length < other ? -1 : 1) : strncmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return (guchar)*a - (guchar)*b;
}
