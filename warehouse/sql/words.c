/* The fragments and statement shapes that differ between warehouses, as standard SQL has them.
 * A back end lists only those that it spells otherwise. An empty statement is left out. */
#include "warehouse/sql/backend.h"

/* clang-format off */
const char *const STANDARD_WORDS[] = {
    "true", "TRUE",
    "false", "FALSE",
    "same", "IS NOT DISTINCT FROM",
    "differs", "IS DISTINCT FROM",
    "divided_by", "/", /* of integers, dropping the remainder */
    "join", "JOIN",   /* an inner join whose left side is the small one */
    "hashed_full_join", "", /* where it is as quick as any other join */
    "is_among", "IN ({listed})", /* a query of many keys, which are best visited in their order */
    "points_into", "{pointer} IN ({listed})",
    "plainly_points_into", "{false}",
    "fence", "",      /* ends a subquery whose columns are costly to work out twice */
    "in_key_order", "ORDER BY {keys|@{bytewise}}", /* for numbering rows that landed in that order */
    "precedes", "coalesce({earlier} < {later}, {true})",
    "collation", "",  /* makes text sort by its bytes */

    /* Over one item of a list. `alike` is NULL-safe equality that can still be a hash join. */
    "alike", "coalesce(a.@, {zero}) = coalesce(b.@, {zero}) AND (a.@ IS NULL) = (b.@ IS NULL)",
    "midnight", "CAST(# AS {timestamp})",
    "day_of", "date_trunc('day', #)", /* a timestamp's midnight */
    "shifted", "(# + INTERVAL '1' SECOND * {seconds})", /* may drop the fraction */
    "trimmed", "CAST(trim(BOTH ' ' FROM #) AS {text})",
    "uncollated", "#", /* a text, without any collation by which other texts would equal it */
    "as_text", "CAST(# AS {text})", /* of a type that starload does not know */
    "decimal_operand", "@", /* a decimal column, for a user's expression */
    "computed_value", "#", /* the result of a user's expression */
    "computed_decimal", "#", /* the same, without the noise of binary fractions */
    "byte_count", "octet_length(@)",
    "stored_size", "", /* of the text @, where an index holds only keys of up to the dialect's longest_key */
    "is_uuid", "(# LIKE '________-____-____-____-____________' AND translate(#, '0123456789abcdefABCDEF', '') = '----')",
    "exact_sum", "CAST(sum(#) AS {type})",
    "exact_average", "CAST(sum(#) AS {float}) / nullif(count(#), 0)",
    "lag", "lag", /* for each of many columns, in an order without ties */
    "last_where", "", /* a window function of a condition and a value: the last that meets it, or else the first */
    "least_boolean", "bool_and(#)",
    "greatest_boolean", "bool_or(#)",
    "from_time", "(CAST(@ AS {timestamp}) >= {bound} OR @ IS NULL)",
    "from_number", "(CAST(@ AS {integer}) >= {bound} OR @ IS NULL)",

    "table_names", "SELECT table_name FROM information_schema.tables WHERE table_schema = {schema_name}",
    "view_statement", /* {is_bare} says that {name} was written without {schema_name} */
        "SELECT view_definition FROM information_schema.views\n"
        "WHERE table_schema = lower({schema_name}) AND table_name = lower({name})",
    "function_bodies", "", /* of users' functions and procedures whose lower-case names are among {names} */
    "foreign_types", "", /* the name and type of each column of {relation} that text is not assigned to uncast */
    "begin", "BEGIN",
    "savepoint", "SAVEPOINT", /* without it, a statement that is tried and fails must leave nothing to take back */
    "forbid_writes", "", /* within a savepoint, where a query could write through a function */
    "count_up_to", "SELECT count(*) FROM (SELECT 1 AS one FROM {relation} r LIMIT {least}) t",
    "describe", "SELECT * FROM (\n{query}\n) q LIMIT 0",
    "create_scratch", "CREATE TABLE",
    "create_work", "{create_scratch}",
    "drop_scratch", "DROP TABLE IF EXISTS {table}",
    "analyze", "",
    "wipe_deleted", "", /* makes {schema} write over what is deleted */
    "add_column", "ALTER TABLE {table} ADD COLUMN IF NOT EXISTS @ {type}",
    "widen", "ALTER TABLE {table} ALTER COLUMN @ SET DATA TYPE {type}",
    "retype", "", /* for a column of an empty table; without it, the table is made anew */
    "convert", "", /* the same where it has rows */
    "dependents", "", /* what users have built on {column_name} of {relation}, and its name if it is a view */
    "attachments", "", /* the statements that put back what users had on {table_name}, for the columns {kept} */
    "drop_keys", "", /* where it pays to index a table after filling it */
    "narrow_cache", "", /* for work that goes straight through a table: the processor then still has what is written */
    "widen_cache", "",
    "other_indexes", "", /* with those two: a row for each index of {table_name} that is not one of its keys */
    "clustered", "", /* ends the definition of a table that is best stored in the order of its key */

    /* The index and foreign key named {link}, of a lookup @. Without `add_foreign_key` it is part of CREATE TABLE. */
    "index_names", "", /* of {relation}, which is also {table_name} */
    "has_foreign_key", "", /* a row, if the column {column_name} has one */
    "add_index", "CREATE INDEX {link} ON {table} (@)",
    "add_foreign_key", "",

    /* The view {table}, whose bare name is {name}, of {query}. */
    "replace_view", "CREATE OR REPLACE VIEW {table} AS\n{query}", /* without it, a view is dropped first */
    "view_attachments", "", /* the statements that put back what users have on {relation}, such as grants */
    "view_revocations", "", /* those that take away the grants that it has got by default */

    /* Applying a change set: in one statement where there is `merge`, else in three. */
    "merge", "",
    "delete",
        "DELETE FROM {table} AS a USING {changes} b\n"
        "WHERE b.starload_action = 'D' AND {match}",
    "delete_group", "{delete}",

    /* The row of {table} that the row `s` of {rows} seeks: a value, and the join that it needs. */
    "only_row", "{alias}.{surrogate}",
    "only_row_join", "\nLEFT JOIN {table} {alias} ON {sought|{alias}.@ = s.#| AND }",
    /* The same for the one of {versions} at {time}; {only_sought} may leave out other members' versions. */
    "version", "{alias}.{surrogate}",
    "version_join", "\nLEFT JOIN {version_spans} {alias} ON {is_in_span}",
    "long_version_join", "", /* slower, but for members with very many versions */
    "version_spans",
        "(SELECT {surrogate}, {keys},\n"
        "    CASE WHEN lag({start}) OVER member IS NOT NULL THEN {start} END AS starload_from,\n"
        "    lead({start}) OVER member AS starload_until{more_of_span}\n"
        "  FROM {versions} d{only_sought}\n"
        "  WINDOW member AS (PARTITION BY {keys|@{bytewise}} ORDER BY {start}))",
    "more_of_span", "",
    "is_in_span",
        "{sought|{alias}.@ = s.#| AND }\n"
        "  AND ({alias}.starload_from IS NULL OR {alias}.starload_from <= {time})\n"
        "  AND ({alias}.starload_until IS NULL OR {time} < {alias}.starload_until)",
    "version_by_index", /* the arguments of a coalesce() that needs no join */
        "(SELECT d.{surrogate} FROM {versions} d WHERE {sought|d.@ = s.#| AND } AND d.{start} <= {time}\n"
        "   ORDER BY d.{start} DESC LIMIT 1),\n"
        "  (SELECT d.{surrogate} FROM {versions} d WHERE {sought|d.@ = s.#| AND } ORDER BY d.{start} LIMIT 1)",
    NULL,
};
/* clang-format on */
