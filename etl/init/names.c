#include "etl/init/names.h"

#include <string.h>

#define WHEN "(at|on|when|date|time|date time|timestamp|ts|dt|dttm)"
#define WRITTEN "(updated?|modified|modification|changed|edited)"
#define TOOL "(row|rec|record|scd|dw|dwh|etl|sys|version)"
#define VALID "(valid|validity|effective|eff)"

/* They are matched with a name's words, in lower case with _ between. A space stands for a _ that may be lacking. */
static const char *const PATTERNS[] = {
    [MEANS_PASSWORD] = "pass (word|wd|phrase|code|hash)|^(user )?pass$|(^|_)(pwd|pw)(_|$)|"
                       "(^|_)(secret|token|salt|(api|private|secret) key)( hash| digest)?$",
    [MEANS_CHANGE_TIME] = "^(" TOOL " )?(" WHEN " )?(last )?(" WRITTEN "|(?<=last|last_)change)( " WHEN ")?( utc)?$|"
                          "^(mtime|system modstamp|write date)$",
    [MEANS_CHANGE_NOTE] = "^(last )?" WRITTEN " (by|user)( id)?$|^(row|lock) version$",
    [MEANS_NO_EVENT] = "birth|modif|updat",
    [MEANS_LITTLE] = "^(name|title|label|description|code|type|kind|status|value|active|notes?|created( " WHEN ")?)$",
    [MEANS_START] = "^(dbt valid from|(" TOOL " )?(" VALID " (from|start|begin)( " WHEN ")?|"
                    "(start|begin|from|" VALID ") " WHEN "|date from)|" TOOL " (start|from))$",
    [MEANS_END] = "^(dbt valid to|(" TOOL " )?(" VALID " (to|end|until|thru|through)( " WHEN ")?|"
                  "(end|to|thru|expiry|expiration|expired?|exp) " WHEN "|date to)|" TOOL " (end|to))$",
    [MEANS_VALIDITY] = VALID,
    [MEANS_VERSIONING] = "^(dbt|row|scd|dw|dwh)",
    [MEANS_CURRENT] = "^(" TOOL " )?(is )?(current|latest)( row| record| version)?( flag| flg| ind| indicator| yn)?$",
    [MEANS_INFERRED] = "^(" TOOL " )?(is )?(inferred|late arriving)( member)?( flag| flg| ind| indicator)?$",
    [MEANS_DELETED] = "^dbt is deleted$",
    [MEANS_BOOKKEEPING] = "^dbt_|^(scd|etl|dw|dwh)_|^(row|record) (hash|checksum|change reason)$|^hash diff$|"
                          "^(run id|audit key|lineage key|version( number| no)?)$",
    [MEANS_SURROGATE] = "(^|_)(sk|wid)(_|$)|key$|surrogate",
    [MEANS_ROW_NUMBER] = "^((row|dim|version) )?id$",
    [MEANS_NATURAL_KEY] = "(natural|business|alternate|source|durable) (key|id)$|(^|_)(nk|bk)(_|$)",
    [MEANS_IDENTIFIER] = "(id|code|number|key)$|(^|_)(no|nr|num|sku|account|ref)$",
    [MEANS_DIMENSION] = "^dim(ension)?_|_dim(ension)?$|^dim(?!ension)",
    [MEANS_FACT] = "^(fact|fct)_|_facts?$|^fact(?!or|ur|ion)",
    [MEANS_ADDRESS] = "^(address|location)(e?s)?$",
    [MEANS_CALENDAR] = "^((dim|d) )?(dates?|calendar|day)( dim| dimension)?$",
};

static gboolean starts_word(const char *name, const char *at)
{
    if (at == name || !g_ascii_isalnum(at[-1]))
        return TRUE;
    return g_ascii_isupper(*at) && (!g_ascii_isupper(at[-1]) || g_ascii_islower(at[1]));
}

gboolean name_means(const char *name, Meaning meaning)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (g_ascii_isalnum(*at) && words->len > 0 && starts_word(name, at))
            g_string_append_c(words, '_');
        if (g_ascii_isalnum(*at))
            g_string_append_c(words, g_ascii_tolower(*at));
    }
    g_autoptr(GString) pattern = g_string_new(PATTERNS[meaning]);
    g_string_replace(pattern, " ", "_?", 0);
    return g_regex_match_simple(pattern->str, words->str, G_REGEX_RAW, 0);
}

static gboolean is_change_time(const Heading *heading)
{
    return heading->type.kind != TYPE_BOOLEAN && name_means(heading->name, MEANS_CHANGE_TIME);
}

gboolean heading_tracks_changes(const Heading *heading)
{
    return is_change_time(heading) || name_means(heading->name, MEANS_CHANGE_NOTE);
}

const Heading *headings_change_time(const GPtrArray *headings)
{
    const Heading *best = NULL;
    FOR_EACH (const Heading, heading, headings)
        if (is_change_time(heading) && (!best || (type_is_time(heading->type) && !type_is_time(best->type))))
            best = heading;
    return best;
}

const char *name_titled(Pool *pool, const char *prefix, const char *name, const char *suffix)
{
    return pool_printf(pool, "%s%c%s%s", prefix, g_ascii_toupper(*name), *name ? name + 1 : "", suffix);
}

const char *name_without_id(Pool *pool, const char *name)
{
    g_autoptr(GRegex) ending = g_regex_new("(?<=.)(?:(?i)[_ ](?:id|key|sk|code)|I[dD]|Key)$", G_REGEX_RAW, 0, NULL);
    return pool_take(pool, g_regex_replace_literal(ending, name, -1, 0, "", 0, NULL));
}

const char *name_within(Pool *pool, const char *owner, const char *name)
{
    for (const char *at = owner; *at; at++) {
        const size_t length = strlen(at);
        if (starts_word(owner, at) && g_ascii_strncasecmp(at, name, length) == 0 && !g_ascii_islower(name[length]))
            return pool_printf(pool, "%s%s", owner, name + length);
    }
    const gboolean is_camel = g_ascii_isupper(*owner) && g_ascii_isupper(*name) && g_ascii_islower(name[1]);
    return pool_printf(pool, "%s%s%s", owner, is_camel ? "" : "_", name);
}
