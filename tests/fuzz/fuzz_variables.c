/* The expansion of ${NAME} against a regular expression that says the same. */
#include "config/variables.h"
#include "tests/fuzz/fuzz.h"

/* A's value looks like a variable, and must stay as it is. */
static const char *const SETTINGS[] = {"A=first", "AB=2", "A=${AB}$", "E=", NULL};
static const char *const VALUES[][2] = {
    {"A", "${AB}$"}, {"AB", "2"}, {"E", ""}, {"job_dir", "/jobs"}, {"as_of_date", "1970-01-01"}};

typedef struct {
    char *unset;
    gboolean malformed;
} Model;

static gboolean replace(const GMatchInfo *match, GString *out, gpointer state)
{
    Model *model = state;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *fallback = g_match_info_fetch(match, 2);
    const char *value = strcmp(whole, "$${") == 0 ? "${" : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(VALUES); i++)
        value = g_strcmp0(name, VALUES[i][0]) == 0 ? VALUES[i][1] : value;
    if (fallback && *fallback && (!value || !*value))
        value = fallback + strlen(":-");
    model->malformed = strcmp(whole, "${") == 0;
    if (!value && !model->malformed && !model->unset)
        model->unset = g_strdup(name);
    g_string_append(out, value ? value : whole);
    return model->malformed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const JobOptions options = {.settings = SETTINGS};
    static GRegex *variable;
    if (!variable) {
        clearenv();
        variable = g_regex_new("\\$\\$\\{|\\$\\{([A-Za-z0-9_]+)(:-[^}]*)?\\}|\\$\\{", G_REGEX_RAW, 0, NULL);
    }
    g_autoptr(Pool) pool = pool_new();
    const char *text = string_of(pool, (Slice){(const char *)data, size});

    Model model = {0};
    g_autofree char *expected = g_regex_replace_eval(variable, text, -1, 0, 0, replace, &model, NULL);
    const Expansion expansion = variables_expand(pool, text, &options, "/jobs", FALSE);
    REQUIRE(strcmp(expansion.text, expected) == 0);
    REQUIRE(expansion.malformed == model.malformed && g_strcmp0(expansion.unset, model.unset) == 0);
    g_free(model.unset);

    /* Any text can be written so that it stays as it is. */
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "${", "$${", 0);
    const Expansion literal = variables_expand(pool, escaped->str, &options, "/jobs", FALSE);
    REQUIRE(strcmp(literal.text, text) == 0 && !literal.malformed && !literal.unset);
    return 0;
}
