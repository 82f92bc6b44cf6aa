/* The one spelling of uuids, JSON and folded text, and the signs of amounts. */
#include "core/amount.h"
#include "core/json.h"
#include "core/value.h"
#include "tests/fuzz/fuzz.h"

/* yajl's tree finds the first of two members with one name, and the spelling keeps the last. */
static gboolean is_same(yajl_val written, yajl_val spelled)
{
    if (!spelled || written->type != spelled->type)
        return FALSE;
    if (YAJL_IS_STRING(written))
        return strcmp(written->u.string, spelled->u.string) == 0;
    if (YAJL_IS_NUMBER(written))
        return strtod(written->u.number.r, NULL) == strtod(spelled->u.number.r, NULL);
    gboolean same = json_length(written) == json_length(spelled);
    for (size_t i = 0; i < json_length(written) && same; i++)
        same = is_same(written->u.array.values[i], spelled->u.array.values[i]);
    for (size_t i = 0; YAJL_IS_OBJECT(written) && i < written->u.object.len && same; i++) {
        gboolean is_last = TRUE;
        for (size_t later = i + 1; later < written->u.object.len; later++)
            is_last &= strcmp(written->u.object.keys[i], written->u.object.keys[later]) != 0;
        same = !is_last || is_same(written->u.object.values[i], json_member(spelled, written->u.object.keys[i]));
    }
    return same;
}

static void check_form(Pool *pool, TextForm form, const char *text)
{
    const char *spelled = text_form_of(pool, form, text);
    if (!spelled)
        return;
    REQUIRE(g_utf8_validate(spelled, -1, NULL));
    REQUIRE(form < TEXT_UUID || g_strcmp0(text_form_of(pool, form, spelled), spelled) == 0);
    REQUIRE(form != TEXT_UUID || g_uuid_string_is_valid(spelled));
    yajl_val written = form == TEXT_JSON && !strstr(text, "\\u0000") ? json_parse(pool, text) : NULL;
    REQUIRE(!written || is_same(written, json_parse(pool, spelled)));
}

/* A sign or a currency changes nothing else of a number. */
static void check_amount(Pool *pool, const char *text)
{
    static const char *const negatives[][2] = {{"(", ")"}, {"", "-"}, {"-$", ""}, {"$ (", ")"}, {"", "- $"}};
    const Spelling spelling = {.type = TYPE(TYPE_FLOAT), .numbers = NUMBERS_POINT, .currency = "$"};
    ValueSpace space;
    Value value;
    double real;
    const ReadResult result = value_read(&spelling, slice_of(text), &space, &value);
    REQUIRE(result < READ_MALFORMED ||
            g_utf8_validate(value_explain(pool, &spelling, slice_of(text), result), -1, NULL));
    if (!g_ascii_isdigit(*text) || strlen(text) >= AMOUNT_SIZE ||
        number_read_float(slice_of(text), NUMBERS_POINT, &real) != NUMBER_OK)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(negatives); i++)
        REQUIRE(value_read(&spelling, slice_of(pool_printf(pool, "%s%s%s", negatives[i][0], text, negatives[i][1])),
                           &space, &value) == READ_OK &&
                value.real == -real);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Pool) pool = pool_new();
    Slice input = {(const char *)data, size};
    const TextForm form = choose(&input, TEXT_JSON + 1);
    if (form == TEXT_AS_IS)
        check_amount(pool, string_of(pool, input));
    else
        check_form(pool, form, string_of(pool, input));
    return 0;
}
