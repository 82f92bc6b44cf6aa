#include "config/variables.h"

#include <string.h>

static const char *value_of(Pool *pool, const char *name, const JobOptions *options, const char *job_folder)
{
    const char *value = NULL;
    const size_t length = strlen(name);
    for (const char *const *setting = options->settings; setting && *setting; setting++)
        if (strncmp(*setting, name, length) == 0 && (*setting)[length] == '=')
            value = *setting + length + 1;
    if (value)
        return value;
    if (strcmp(name, "job_dir") == 0)
        return job_folder;
    if (strcmp(name, "as_of_date") == 0)
        return pool_printf(pool, "%.*s", DATE_LENGTH, instant_text(pool, options->as_of));
    value = strcmp(name, "schema") == 0    ? options->home.schema
            : strcmp(name, "staging") == 0 ? options->home.staging
                                           : NULL;
    return value ? value : g_getenv(name);
}

/* The shell keeps the current folder in PWD. */
static gboolean is_secret(const char *name, const char *value)
{
    return name_is_secret(name) &&
           !(g_str_has_suffix(name, "PWD") && g_path_is_absolute(value) && g_file_test(value, G_FILE_TEST_IS_DIR));
}

static void hide_if_secret(const char *name, const char *value)
{
    if (is_secret(name, value))
        text_add_secret(value);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

/* What may change without making the source another one. Not all that is hidden may: ${PASSENGER_CLASS} picks rows. A
 * secret may also be a whole connection string, of which only the password is. */
static gboolean is_incidental(const char *name, const char *value)
{
    static const char *const built_in[] = {"job_dir", "as_of_date", "schema", "staging", NULL};
    const gboolean is_password = g_regex_match_simple("passw(or)?d|secret|_pwd|(^|_)pass$", name, G_REGEX_CASELESS, 0);
    return (is_password && !(value && (strcasestr(value, "driver=") || strcasestr(value, "dsn=")))) ||
           g_strv_contains(built_in, name);
}

/* In a connection string a bare password ends at a semicolon, and psqlodbc decodes + and % in it. */
static void append_value(GString *out, const char *value, const char *rest, gboolean is_odbc)
{
    const gboolean is_braced = is_odbc && *rest == '}' && g_str_has_suffix(out->str, "{");
    rest += is_braced;
    const gboolean is_password =
        is_odbc && strchr(";", rest[strspn(rest, " ")]) &&
        g_regex_match_simple(is_braced ? "(^|;)\\s*(pwd|password)\\s*=\\s*\\{$" : "(^|;)\\s*(pwd|password)\\s*=\\s*$",
                             out->str, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    const gboolean needs_braces = is_password && !is_braced && strpbrk(value, ";{}+%= ");
    if (is_password)
        text_add_secret(value);
    g_string_append(out, needs_braces ? "{" : "");
    for (; *value; value++)
        g_string_append_c(is_password && *value == '}' ? g_string_append_c(out, '}') : out, *value);
    g_string_append(out, needs_braces ? "}" : "");
}

typedef enum { FORM_WHOLE, FORM_STEADY, FORM_MASKED } Form;

static Expansion expand(Pool *pool, const char *text, const JobOptions *options, const char *job_folder,
                        gboolean is_odbc, Form form)
{
    Expansion expansion = {.text = text};
    if (!strstr(text, "${"))
        return expansion;
    GString *out = g_string_new(NULL);
    while (*text) {
        if (text[0] == '$' && text[1] == '$' && text[2] == '{') {
            g_string_append(out, "${");
            text += strlen("$${");
            continue;
        }
        if (text[0] != '$' || text[1] != '{') {
            g_string_append_c(out, *text++);
            continue;
        }
        const char *name_end = text + 2 + name_length(text + 2), *close = strchr(name_end, '}');
        const gboolean has_default = strncmp(name_end, ":-", 2) == 0;
        expansion.malformed = name_end == text + 2 || !close || (close != name_end && !has_default);
        if (expansion.malformed)
            break;
        const char *name = pool_take(pool, g_strndup(text + 2, (size_t)(name_end - text - 2)));
        const char *value = value_of(pool, name, options, job_folder);
        if (value)
            hide_if_secret(name, value);
        if (form == FORM_STEADY && is_incidental(name, value)) {
            g_string_append_printf(out, "${%s}", name);
        } else if (form == FORM_MASKED && is_secret(name, value ? value : "")) {
            g_string_append(out, "***");
        } else if (has_default && (!value || !*value)) {
            const char *fallback = pool_take(pool, g_strndup(name_end + 2, (size_t)(close - name_end - 2)));
            hide_if_secret(name, fallback);
            append_value(out, fallback, close + 1, is_odbc);
        } else if (value) {
            append_value(out, value, close + 1, is_odbc);
        } else {
            expansion.unset = expansion.unset ? expansion.unset : name;
            g_string_append_len(out, text, close + 1 - text);
        }
        text = close + 1;
    }
    expansion.text = pool_take(pool, g_string_free(g_string_append(out, text), FALSE));
    return expansion;
}

Expansion variables_expand(Pool *pool, const char *text, const JobOptions *options, const char *job_folder,
                           gboolean is_odbc)
{
    Expansion expansion = expand(pool, text, options, job_folder, is_odbc, FORM_WHOLE);
    expansion.steady = expand(pool, text, options, job_folder, is_odbc, FORM_STEADY).text;
    expansion.masked = expand(pool, text, options, job_folder, is_odbc, FORM_MASKED).text;
    return expansion;
}
