#include "config/schema.h"

#include <string.h>

static const unsigned char SCHEMA_TEXT[] = {
#include "config/job.xsd.inc"
};

Slice job_schema(void)
{
    return (Slice){(const char *)SCHEMA_TEXT, sizeof SCHEMA_TEXT};
}

const Node *schema_load(Findings *findings)
{
    return node_parse(findings, job_schema(), "job.xsd");
}

static const Node *find_named(const GPtrArray *declarations, const char *kind, const char *name)
{
    FOR_EACH (const Node, declaration, declarations)
        if (node_is(declaration, kind) && g_strcmp0(node_get(declaration, "name"), name) == 0)
            return declaration;
    return NULL;
}

/* Gathers the declarations of one kind below `parent`, following references to groups. */
static GPtrArray *gather(const Node *schema, const Node *parent, const char *kind, GPtrArray *found)
{
    FOR_EACH (const Node, child, parent->children) {
        const char *reference = node_get(child, "ref");
        if (node_is(child, kind))
            array_add(found, child);
        else
            gather(schema, reference ? find_named(schema->children, child->name, reference) : child, kind, found);
    }
    return found;
}

static GPtrArray *values_of(Pool *pool, const GPtrArray *declarations, const char *attribute)
{
    GPtrArray *values = pool_array(pool);
    FOR_EACH (const Node, declaration, declarations)
        array_add(values, node_get(declaration, attribute));
    return values;
}

static const char *advise(Pool *pool, const char *wrong, const GPtrArray *allowed, const char *lead)
{
    const char *suggestion = text_suggest(pool, wrong, allowed);
    if (*suggestion || allowed->len == 0)
        return suggestion;
    return pool_printf(pool, " %s %s.", lead, text_join(pool, allowed, ", "));
}

static gboolean check_value(const Node *schema, const Node *declaration, const Node *node, const Attribute *attribute)
{
    Pool *pool = node->findings->pool;
    const Node *type = find_named(schema->children, "simpleType", node_get(declaration, "type"));
    Type parsed;
    if (!type || (strcmp(attribute->name, "type") == 0 && type_parse(attribute->value, &parsed)))
        return TRUE;
    const GPtrArray *allowed = values_of(pool, gather(schema, type, "enumeration", pool_array(pool)), "value");
    if (name_index(allowed, attribute->value) >= 0)
        return TRUE;
    const gboolean decimal = g_ascii_strncasecmp(attribute->value, "decimal", strlen("decimal")) == 0;
    COMPLAIN(node, "%s=\"%s\" is not allowed on <%s>.%s", attribute->name, attribute->value, node->name,
             decimal ? " Write decimal(p,s), with 1 to 38 digits in all, of which s follow the point."
                     : advise(pool, attribute->value, allowed, "Use one of:"));
    return FALSE;
}

/* FALSE if a required attribute is missing, which leaves the element unusable. */
static gboolean check_attributes(const Node *schema, const Node *type, Node *node)
{
    Pool *pool = node->findings->pool;
    const GPtrArray *declared = gather(schema, type, "attribute", pool_array(pool));
    gboolean usable = TRUE;
    FOR_EACH (const Node, declaration, declared) {
        const char *name = node_get(declaration, "name");
        if (node_get(declaration, "use") && !*node_get_or(node, name, "")) {
            COMPLAIN(node, "<%s> needs the attribute \"%s\"", node->name, name);
            usable &= strcmp(name, "scd") == 0;
        }
    }
    GPtrArray *kept = pool_array(pool);
    FOR_EACH (const Attribute, attribute, node->attributes) {
        const Node *declaration = find_named(declared, "attribute", attribute->name);
        if (!declaration)
            COMPLAIN(node, "unknown attribute \"%s\" on <%s>.%s", attribute->name, node->name,
                     advise(pool, attribute->name, values_of(pool, declared, "name"), "Here it takes:"));
        else if (check_value(schema, declaration, node, attribute))
            array_add(kept, attribute);
    }
    node->attributes = kept;
    return usable;
}

static gboolean check_element(const Node *schema, const char *type_name, Node *node)
{
    Pool *pool = node->findings->pool;
    const Node *type = find_named(schema->children, "complexType", type_name);
    const GPtrArray *declared = gather(schema, type, "element", pool_array(pool));
    const gboolean holds_sql = node_flag(type, "mixed", FALSE);
    if (*node->text && !holds_sql)
        COMPLAIN(node, "<%s> holds stray text; remove it or make it a <!-- comment -->", node->name);
    if (!*node->text && holds_sql)
        COMPLAIN(node, "<%s> is empty; write the SQL inside it", node->name);
    GPtrArray *kept = pool_array(pool);
    FOR_EACH (Node, child, node->children) {
        const Node *declaration = find_named(declared, "element", child->name);
        if (!declaration)
            COMPLAIN(child, "unknown element <%s> in <%s>.%s", child->name, node->name,
                     advise(pool, child->name, values_of(pool, declared, "name"), "It may hold:"));
        else if (check_element(schema, node_get(declaration, "type"), child))
            g_ptr_array_add(kept, child);
    }
    node->children = kept;
    return check_attributes(schema, type, node);
}

void schema_check(const Node *schema, Node *job)
{
    check_element(schema, "job", job);
}
