#include "tests/support/case.h"

typedef struct {
    const char *name, *value;
} Variable;

static void put(const Variable *variable)
{
    if (variable->value)
        g_setenv(variable->name, variable->value, TRUE);
    else
        g_unsetenv(variable->name);
}

void case_setenv(const char *name, const char *value)
{
    Variable *before = case_own(g_new(Variable, 1), g_free);
    *before = (Variable){name, case_own(g_strdup(g_getenv(name)), g_free)};
    case_own(before, (GDestroyNotify)put);
    put(&(Variable){name, value});
}
