/* The one spelling of a uuid, of JSON, and of an amount. */
#include "core/amount.h"
#include "core/text_form.h"
#include "tests/support/case.h"

static void expect_forms(TextForm form, const char *const (*pairs)[2])
{
    Pool *pool = case_own(pool_new(), (GDestroyNotify)pool_free);
    for (; (*pairs)[0]; pairs++) {
        const char *spelled = text_form_of(pool, form, (*pairs)[0]);
        if (g_strcmp0(spelled, (*pairs)[1]) != 0)
            case_fail("%s is spelled %s", (*pairs)[0], spelled ? spelled : "not at all");
    }
}

CASE(a_uuid_has_all_its_hyphens_or_none)
{
    static const char *const pairs[][2] = {
        {" {A0EEBC999C0B4EF8BB6D6BB9BD380A11} ", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
        {"a0eebc99-9c0b4ef8bb6d6bb9bd380a11", NULL},
        {"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a111", NULL},
        {"{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", NULL},
        {0}};
    expect_forms(TEXT_UUID, pairs);
}

CASE(equal_json_is_spelled_alike_and_loses_nothing)
{
    static const char *const pairs[][2] = {
        {"{ \"b\": {\"z\": 1, \"y\": []}, \"a b\": 1, \"a\": {}, \"a b\": \",\" }",
         "{\"a\":{},\"a b\":\",\",\"b\":{\"y\":[],\"z\":1}}"},
        {"[1.50, 1e2, -0.0, 0.0012E1, 12345678901234567890.5, 1e400, -25e-100]",
         "[1.5,100,0,0.012,12345678901234567890.5,1e400,-2.5e-99]"},
        {"[\"\\u0041\\/\\u0000\\u000a\", \"\\ud83d\\ude00\", null, true]", "[\"A/\\u0000\\n\",\"😀\",null,true]"},
        {"\"\\ud83d\"", NULL},
        {"\"\\ude00\"", NULL},
        {"1 2", NULL},
        {"{\"a\": }", NULL},
        {0}};
    expect_forms(TEXT_JSON, pairs);
}

CASE(an_amount_has_one_sign_and_its_currency_on_either_side)
{
    static const char *const pairs[][2] = {
        {"(12.50)", "-12.50"},   {"12.50-", "-12.50"}, {"-kr 12", "-12"},  {"kr -12", "-12"},    {"KR (12)", "-12"},
        {"12,50- kr", "-12,50"}, {"12\u00a0kr", "12"}, {"(-12)", "(-12)"}, {"-kr-12", "-kr-12"}, {"kr", "kr"}};
    char space[AMOUNT_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (!slice_is(amount_unwrap(slice_of(pairs[i][0]), "kr", space), pairs[i][1]))
            case_fail("%s is not read as %s", pairs[i][0], pairs[i][1]);
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
