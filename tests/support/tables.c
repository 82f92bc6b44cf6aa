/* Compares tables, in one spelling for all warehouses. */
#include "tests/support/harness.h"
#include "tests/support/json.h"

#include <string.h>

enum { MOST_DIFFERENCES_SHOWN = 40 };

static GPtrArray *new_strings(void)
{
    return case_own(g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
}

static char *joined(GPtrArray *strings, const char *separator)
{
    g_ptr_array_add(strings, NULL);
    return g_strjoinv(separator, (char **)strings->pdata);
}

static char *normal_cell(const char *cell)
{
    static GRegex *with_fraction;
    if (!with_fraction)
        with_fraction = g_regex_new("^(-?\\d+|[\\d-]{10} [\\d:]{8})\\.\\d+$", 0, 0, NULL);

    /* Only SQLite's booleans are 0 and 1 already, and there the text "true" can stay apart from them. */
    if (warehouse_kind() != ON_SQLITE) {
        if (g_str_equal(cell, "t") || g_str_equal(cell, "true"))
            return g_strdup("1");
        if (g_str_equal(cell, "f") || g_str_equal(cell, "false"))
            return g_strdup("0");
    }

    GString *normal = g_string_new(cell);
    if (g_regex_match(with_fraction, cell, 0, NULL)) {
        while (g_str_has_suffix(normal->str, "0"))
            g_string_truncate(normal, normal->len - 1);
        if (g_str_has_suffix(normal->str, "."))
            g_string_truncate(normal, normal->len - 1);
    }
    if (normal->len == strlen("YYYY-MM-DD 00:00:00") && g_str_has_suffix(normal->str, " 00:00:00"))
        g_string_truncate(normal, strlen("YYYY-MM-DD"));
    return g_string_free(normal, FALSE);
}

static char *cell_of(yajl_val value)
{
    if (YAJL_IS_NULL(value))
        return g_strdup("NULL");
    expect_that(YAJL_IS_STRING(value));

    const char *raw = value->u.string;
    const bool quoted = !*raw || g_str_equal(raw, "NULL") || g_ascii_isspace(raw[0]) || g_str_has_suffix(raw, " ");
    g_autoptr(GString) cell = g_string_new(raw);
    g_string_replace(cell, "\n", "\\n", 0);
    g_string_replace(cell, "|", "\\x7c", 0);
    return quoted ? g_strdup_printf("'%s'", cell->str) : normal_cell(cell->str);
}

static Process *start_query(const char *sql)
{
    return process_start((const char *[]){"query", "job.xml", sql, "--json", NULL});
}

static yajl_val query(const char *sql)
{
    Process *process = start_query(sql);
    process_expect(process, 0);
    return printed_member(printed_json(process->out), "rows", yajl_t_array);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* `shown` has a flag for each column, or is NULL for all. */
static GPtrArray *printed_rows(yajl_val found, const bool *shown)
{
    GPtrArray *rows = new_strings();
    for (size_t i = 0; i < found->u.array.len; i++) {
        yajl_val row = found->u.array.values[i];
        GPtrArray *cells = new_strings();
        expect_that(YAJL_IS_ARRAY(row));
        for (size_t j = 0; j < row->u.array.len; j++)
            if (!shown || shown[j])
                g_ptr_array_add(cells, cell_of(row->u.array.values[j]));
        g_ptr_array_add(rows, joined(cells, " | "));
    }
    g_ptr_array_sort(rows, by_text);
    return rows;
}

static GPtrArray *written_rows(const char *table)
{
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    GPtrArray *rows = new_strings();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) written = g_strsplit(*line, "|", -1);
        GPtrArray *cells = new_strings();
        for (char **cell = written; *cell; cell++)
            g_ptr_array_add(cells, normal_cell(g_strstrip(*cell)));
        if (cells->len)
            g_ptr_array_add(rows, joined(cells, " | "));
    }
    g_ptr_array_sort(rows, by_text);
    return rows;
}

static void compare_rows(const GPtrArray *found, const GPtrArray *expected)
{
    unsigned differences = 0;

    for (guint e = 0, f = 0; e < expected->len || f < found->len;) {
        const int order = e == expected->len ? 1 : f == found->len ? -1 : strcmp(expected->pdata[e], found->pdata[f]);
        const char *row = order < 0 ? expected->pdata[e] : found->pdata[f];
        if (order != 0 && ++differences <= MOST_DIFFERENCES_SHOWN)
            case_note("  %s %.300s", order < 0 ? "missing:   " : "unexpected:", row);
        e += order <= 0;
        f += order >= 0;
    }
    if (differences)
        case_fail("the table differs: %u rows expected, %u found", expected->len, found->len);
}

void expect_rows(const char *sql, const char *table)
{
    compare_rows(printed_rows(query(sql), NULL), written_rows(table));
}

void expect_same_rows(const char *found, const char *expected)
{
    compare_rows(written_rows(found), written_rows(expected));
}

const char *printed_table(void)
{
    yajl_val rows = printed_member(printed_json(latest_command()->out), "rows", yajl_t_array);
    return case_own(joined(printed_rows(rows, NULL), "\n"), g_free);
}

void expect_rows_at(int run, const char *sql, const char *table)
{
    finish(0, process_start((const char *[]){"query", "job.xml", sql, "--json", "--run", text("%d", run), NULL}));
    expect_same_rows(printed_table(), table);
}

const char *columns_of(const char *table, const char *left_out)
{
    Process *process = start_query(text("SELECT * FROM %s WHERE 1 = 0", table));
    process_expect(process, 0);
    yajl_val names = printed_member(printed_json(process->out), "columns", yajl_t_array);
    GPtrArray *quoted = new_strings();
    for (size_t i = 0; i < names->u.array.len; i++)
        if (!strcasestr(text(", %s,", left_out), text(", %s,", names->u.array.values[i]->u.string)))
            g_ptr_array_add(quoted, g_strdup_printf("\"%s\"", names->u.array.values[i]->u.string));
    return case_own(joined(quoted, ", "), g_free);
}

void expect_printed_rows(const char *columns, const char *table)
{
    yajl_val printed = printed_json(latest_command()->out), names = printed_member(printed, "columns", yajl_t_array);
    bool *shown = case_own(g_new0(bool, names->u.array.len), g_free);
    for (size_t i = 0; i < names->u.array.len; i++)
        shown[i] = strstr(text(", %s,", columns), text(", %s,", names->u.array.values[i]->u.string));
    compare_rows(printed_rows(printed_member(printed, "rows", yajl_t_array), shown), written_rows(table));
}

const char *rows_of(const char *sql)
{
    return case_own(joined(printed_rows(query(sql), NULL), "\n"), g_free);
}

const char *value_of(const char *sql)
{
    yajl_val rows = query(sql);
    expect_that(rows->u.array.len == 1);
    yajl_val row = rows->u.array.values[0];
    expect_that(YAJL_IS_ARRAY(row) && row->u.array.len == 1 && YAJL_IS_STRING(row->u.array.values[0]));
    return row->u.array.values[0]->u.string;
}

void expect_no_table(const char *name)
{
    Process *process = start_query(text("SELECT * FROM %s", name));
    process_wait(process);
    if (process->status == 0)
        case_fail("the table %s exists", name);
}
