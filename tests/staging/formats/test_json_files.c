/* Reading JSON. Documents are written with ' for ", to be legible. */
#include "tests/support/bytes.h"

#define COLUMNS "<column name='id' type='integer'/><column name='city'/>"
#define PLACES "SELECT id, city FROM T"

static void prepare(const char *attributes, const char *columns, const char *json)
{
    write_job(text("<table name='T'><files path='a.json' %s/>%s</table>", attributes, columns));
    write_file("a.json", g_strdelimit(case_own(g_strdup(json), g_free), "'", '"'));
    case_note("a.json holds: %.200s", json);
}

static void expect_form(const char *attributes, const char *json)
{
    prepare(attributes, COLUMNS, json);
    load(1);
    expect_rows(PLACES, "1 | Leeds\n2 | NULL");
}

static void expect_refusal(const char *attributes, const char *json, const char *words)
{
    prepare(attributes, COLUMNS, json);
    load_fails(1, words);
}

CASE(objects_may_follow_one_another_in_any_layout)
{
    expect_form("", "{'id': 1, 'city': 'Leeds'}\n\n{'city': null, 'id': 2}\n");
    expect_form("", "\uFEFF{\r\n  'ID': 1,\r\n  ' City ': 'Leeds'\r\n}\r\n{\r\n  'id': 2\r\n}");
    expect_form("", "{'id':1,'city':'Leeds'}{'id':'2'}");
}

CASE(one_array_may_hold_the_objects)
{
    expect_form("", " [\n{'id': 1, 'city': 'Leeds'},\n{'id': 2}\n]\n");
    prepare("", COLUMNS, "[]");
    load_with(2, "--force");
    expect_rows(PLACES, "");
}

CASE(root_names_an_array_within)
{
    expect_form("root='data.rows'", "{'rows': [{'id': 7}], 'other': {'data': {'rows': [{'id': 8}]}},"
                                    " 'data': {'n': 2, 'rows': [{'id': 1, 'city': 'Leeds'}, {'id': 2}], 'id': 9}}");
    expect_form("root='rows'", "{'rows': [{'id': 1, 'city': 'Leeds'}]}\n{'rows': []}\n{'rows': [{'id': 2}]}\n");
}

CASE(a_root_that_is_absent_or_no_array_is_an_error)
{
    expect_refusal("root='data.rows'", "{'data': {'items': [{'id': 1, 'city': 'Leeds'}]}}", "a.json | data.rows");
    expect_refusal("root='data'", "{'data': 7}", "a.json:1 | root | array");
}

CASE(a_path_reaches_into_objects)
{
    prepare("", "<column name='id'/><column name='city' from='home.address.city'/><column name='home'/>",
            "{'id': 1, 'home': {'city': 'wrong', 'address': {'city': 'Leeds'}}}\n"
            "{'id': 2, 'home': {'address': null}, 'work': {'address': {'city': 'wrong'}}}\n"
            "{'id': 3, 'home': [{'address': {'city': 'wrong'}}]}\n"
            "{'id': 4, 'home.address.city': 'York'}\n");
    load(1);
    expect_rows("SELECT id, city, home FROM T", "1 | Leeds | {\"city\":\"wrong\",\"address\":{\"city\":\"Leeds\"}}\n"
                                                "2 | NULL  | {\"address\":null}\n"
                                                "3 | NULL  | [{\"address\":{\"city\":\"wrong\"}}]\n"
                                                "4 | York  | NULL");
}

CASE(a_nested_value_lands_as_json_text)
{
    prepare("", COLUMNS, "{'id': 1, 'city': [1.10, 1e400, true, null, 'a\\'b\\\\', {}, []]}");
    load(1);
    expect_rows(PLACES, "1 | [1.10,1e400,true,null,\"a\\\"b\\\\\",{},[]]");
}

CASE(escapes_are_decoded_and_the_empty_text_is_not_null)
{
    prepare("", COLUMNS,
            "{'id': 1, 'city': '\\u0141\\ud83d\\ude00\\n\\/'} {'id': 2, 'city': ''} {'id': '', 'city': 7}");
    load(1);
    expect_rows(PLACES, "1 | Ł😀\\n/\n2 | ''\nNULL | 7");
}

CASE(numbers_keep_their_digits)
{
    prepare("", "<column name='n' type='integer'/><column name='price' type='decimal(15,3)'/><column name='word'/>",
            "{'n': 9223372036854775807, 'price': 1.005, 'word': 12345678901234567890.123456789012345678901}\n"
            "{'n': -9007199254740993, 'price': 123456789012.3445, 'word': 1E+2}");
    load(1);
    expect_rows("SELECT n, price, word FROM T",
                "9223372036854775807 | 1.005            | 12345678901234567890.123456789012345678901\n"
                "-9007199254740993   | 123456789012.345 | 1E+2");
}

CASE(a_bad_row_is_placed_at_the_line_where_it_starts)
{
    expect_refusal("", "[\n{'id': 1,\n 'city': 'Leeds'},\n\n{\n'id': 'two'},\n{'id': [3]},\n7,\n[8]]",
                   "a.json:5 | two");
    expect_step("T", "read=5 rejected=4");
    starload(0, "rejects job.xml");
    expect_output("a.json:5 | a.json:7 | a.json:8 | a.json:9");
}

CASE(a_column_that_no_object_has_is_an_error_unless_optional)
{
    expect_refusal("", "{'id': 1, 'town': 'Leeds'}", "job.xml:3 | city | optional=");
    prepare("", "<column name='id'/><column name='city' optional='true'/>", "{'id': 1, 'town': 'Leeds'}");
    load(1);
    expect_rows(PLACES, "1 | NULL");
}

CASE(a_name_that_comes_twice_is_not_settled_by_a_guess)
{
    expect_refusal("", "{'id': 1, 'city': 'Leeds', 'City': 'York'}", "a.json:1 | city");
}

CASE(malformed_json_fails_the_step_at_its_line)
{
    static const char *const endings[] = {
        "{'id': 2, 'city': 'Yo", "{'id': 2", "{'id': 2,}", "{id: 2}", "{'id': NaN}", "{'id': 02}", "]", "// note",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        prepare("", COLUMNS, text("{'id': 1, 'city': 'Leeds'}\n%s", endings[i]));
        write_job("<table name='T' max-rejects='100%'><files path='a.json'/>" COLUMNS "</table>");
        load_fails(1, "a.json:2");
    }
    expect_refusal("", "[{'id': 1, 'city': 'Leeds'}", "a.json:1");
    expect_no_table("T");
}

CASE(malformed_json_is_cited_since_a_file_may_be_one_line)
{
    expect_refusal("", "[{'id': 1, 'city': 'Tromsø'}, {'city': 'ÅÅÅÅÅÅÅÅÅÅÅÅ', 'id': NaN}]", "a.json:1 | near | xxx}]");
    expect_unsaid("NaN");
    write_job("<table name='All'><files path='a.json'/></table>");
    load_fails(1, "a.json:1 | near | NaN}]");
    expect_unsaid("Tromsø");
    expect_refusal("", "```json\n[]\n```\n", "a.json:1 | ```");
    expect_refusal("", "[{'id': 1}", "a.json:1 | at its end");
}

CASE(an_empty_file_replaces_nothing_but_an_empty_array_does)
{
    expect_form("", "{'id': 1, 'city': 'Leeds'} {'id': 2}");
    expect_refusal("", "", "a.json is empty");
    expect_refusal("", "\uFEFF\r\n", "a.json is empty");
    expect_rows(PLACES, "1 | Leeds\n2 | NULL");
    prepare("", COLUMNS, "[]");
    load_with(1, "--force");
    expect_rows(PLACES, "");
}

CASE(an_empty_file_adds_nothing_to_an_append_table)
{
    write_job("<table name='T' mode='append'><files path='in'/></table>");
    write_file("in/a.jsonl", "");
    write_file("in/b.jsonl", "{\"id\": 1, \"city\": \"Leeds\"}");
    write_file("in/c.jsonl", "\n");
    load(1);
    expect_rows(PLACES, "1 | Leeds");
}

CASE(half_a_surrogate_pair_is_not_read_as_another_character)
{
    static const char *const halves[] = {"\\ud83d", "\\ud83dab", "\\ude00", "\\ud83d\\u0041", "a\\u0000b"};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        expect_refusal("", text("{'id': 1, 'city': '%s'}", halves[i]), "a.json:1");
}

CASE(json_is_decoded_from_its_declared_encoding)
{
    prepare("", COLUMNS, "");
    write_encoded("a.json", "UTF-16", "{\"id\": 1, \"city\": \"Tromsø\"}");
    load_fails(1, "a.json:1 | encoding=");
    write_job("<table name='T'><files path='a.json' encoding='UTF-16'/>" COLUMNS "</table>");
    load(1);
    expect_rows(PLACES, "1 | Tromsø");
}

static const char *nested(size_t depth)
{
    return text("{'id': 1, 'city': %s%s}", repeated("[", depth - 1), repeated("]", depth - 1));
}

CASE(nesting_may_be_64_deep)
{
    enum { DEEPEST = 64, ABSURD = 1000000 };
    prepare("", COLUMNS, nested(DEEPEST));
    load(1);
    expect_rows("SELECT length(city) FROM T", "126");
    expect_refusal("", nested(DEEPEST + 1), "a.json:1 | 64");
    expect_refusal("", nested(ABSURD), "a.json:1 | 64");
}

CASE(a_value_may_not_pass_16_mib)
{
    enum { KIB = 1024, LIMIT_KIB = 16 * KIB };
    const char *kib = repeated("x", KIB);
    expect_refusal("", text("{'id': 1, 'city': '%sx'}", repeated(kib, LIMIT_KIB)), "a.json:1 | 16 MiB");
    expect_refusal("", text("{'id': 1, 'city': [%s 0]}", repeated(text("'%s',", kib), LIMIT_KIB)), "a.json:1 | 16 MiB");
}

CASE(objects_may_not_bring_over_a_thousand_columns)
{
    enum { NAMES = 1001 };
    g_autoptr(GString) objects = g_string_new(NULL);
    for (int i = 0; i < NAMES; i++)
        g_string_append_printf(objects, "{'c%d': 1}\n", i);
    prepare("", "", objects->str);
    load_fails(1, "a.json | 1,000");
}

CASE(cleanse_sees_the_members_that_no_column_names)
{
    prepare("", COLUMNS "<cleanse>DELETE FROM staging.T WHERE kind = 'test'</cleanse>",
            "{'id': 1, 'city': 'Leeds'}\n{'id': 2, 'city': 'York', 'kind': 'test'}");
    load(1);
    expect_rows(PLACES, "1 | Leeds");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
