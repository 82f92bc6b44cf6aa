/* Column types, and the limits that hold everywhere. */
#ifndef CORE_TYPE_H
#define CORE_TYPE_H

#include "core/pool.h"

enum { MAX_FIELD_BYTES = 16 * 1024 * 1024, MAX_ROW_BYTES = 64 * 1024 * 1024 };
enum { MAX_COLUMNS = 1000, MAX_DECIMAL_PRECISION = 38 };

#define FIELD_TOO_LONG "a value is over the limit of 16 MiB; shorten it, or leave it out at the source"
#define ROW_TOO_LONG "the row is over the limit of 64 MiB; shorten its longest values, or leave them out at the source"

typedef enum { TYPE_TEXT, TYPE_INTEGER, TYPE_DECIMAL, TYPE_FLOAT, TYPE_BOOLEAN, TYPE_DATE, TYPE_TIMESTAMP } TypeKind;

typedef struct {
    TypeKind kind;
    int precision, scale; /* of a decimal */
} Type;

#define TYPE(type_kind) ((Type){.kind = (type_kind)})

/* For a numeric column that states no scale. Further digits are rounded, with the usual warning. */
#define UNSTATED_DECIMAL ((Type){TYPE_DECIMAL, MAX_DECIMAL_PRECISION, 12})

/* The kinds' names as job files spell them, in order, then NULL. */
extern const char *const TYPE_NAMES[];

/* Reads `integer`, `decimal(9,2)` and so on. */
gboolean type_parse(const char *text, Type *type);
/* The nearest type to a column's declaration in SQL, such as `NUMERIC(9,2)`. FALSE if none is near. */
gboolean type_from_declaration(const char *declaration, Type *type);
const char *type_name(Pool *pool, Type type);
gboolean type_equal(Type a, Type b);
/* Whether every value of decimal `narrow` fits decimal `wide`. */
gboolean type_widens(Type narrow, Type wide);
gboolean type_is_time(Type type);
gboolean type_is_number(Type type);

#endif
