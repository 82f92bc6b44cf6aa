#include "staging/landed.h"

const char *in_place_landing(G_GNUC_UNUSED const Extract *extract, G_GNUC_UNUSED const Layout *raw)
{
    return NULL;
}

const char *in_place_rows(G_GNUC_UNUSED const Load *load, G_GNUC_UNUSED const Layout *raw,
                          G_GNUC_UNUSED const Layout *final, G_GNUC_UNUSED const char **is_bad)
{
    return NULL;
}
