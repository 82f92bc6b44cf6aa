#include "tests/support/json.h"

#include "tests/support/case.h"

yajl_val printed_json(const char *output)
{
    char problem[256];
    yajl_val tree = yajl_tree_parse(output, problem, sizeof problem);
    if (!tree)
        case_fail("the output is not one JSON value: %s\n%.2000s", problem, output);
    return case_own(tree, (GDestroyNotify)yajl_tree_free);
}

yajl_val printed_member(yajl_val object, const char *name, yajl_type type)
{
    yajl_val member = yajl_tree_get(object, (const char *[]){name, NULL}, type);
    if (!member)
        case_fail("the JSON output has no \"%s\" of the right type", name);
    return member;
}
