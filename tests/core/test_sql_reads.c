/* What is made of users' SQL. */
#include "core/sql_reads.h"
#include "tests/support/case.h"

static Pool *own_pool(void)
{
    return case_own(pool_new(), (GDestroyNotify)pool_free);
}

CASE(tables_are_told_from_columns_aliases_strings_and_queries)
{
    static const char *const samples[][2] = {
        {"SELECT Budget, b.Sales FROM a AS Stock, s.b Raw JOIN c.s.d ON x = y, e WHERE f IN (1, g) ORDER BY h, i",
         "a s.b c.s.d e"},
        {"select 'FROM a', E'\\' FROM b', $q$ FROM c $q$ -- FROM d\n/* FROM e */ from\n\"it's \"\"f\"\"\" . [g h], `i`",
         "it's \"f\".g h i"},
        {"SELECT extract(year FROM a), substring(b FROM 2), c IS NOT DISTINCT FROM d, position(e IN f) FROM g", "g"},
        {"SELECT trim((SELECT a FROM b)), ARRAY[(SELECT c FROM d)] FROM (e JOIN f USING (g, h)), (SELECT i, j FROM k) "
         "l, m",
         "b d e f k m"},
        {"WITH a AS (SELECT * FROM a), b (c, d) AS (SELECT * FROM a, e) SELECT f, g FROM b, s.a", "a e s.a"},
        {"WITH RECURSIVE a AS (SELECT 1 FROM b UNION SELECT 1 FROM a) SELECT * FROM a", "b"},
        {"SELECT * FROM (WITH a AS (SELECT 1) SELECT * FROM a) b, a", "a"},
        {"SELECT * FROM ONLY a, LATERAL f(b) WITH ORDINALITY AS c, d WHERE e IN g", "a d g"},
        {"SELECT 'a' FROM 'b', s.'c' WHERE d IS DISTINCT FROM 'e'", "b s.c"},
        {"UPDATE OR REPLACE s.a SET b = 1, c = 2 FROM d", "s.a d"},
        {"DELETE FROM s.a USING b, c", "s.a b c"},
        {"INSERT INTO s.a (b, c) TABLE d", "s.a d"},
        {"DO $$ BEGIN PERFORM 1 FROM a; END $$", "a"},
        {"FROM (FROM a) SELECT b, c UNION FROM d", "a d"},
        {"WITH a AS (FROM b) FROM a, c", "b c"},
        {"SELECT pivot FROM (UNPIVOT a ON b, c), (SUMMARIZE d), e PIVOT (sum(f) FOR g IN (1)), describe",
         "a d e describe"},
        {"FROM query_table(['a', 's.b']), query('SELECT ''c'' FROM d JOIN query_table(''e'')'), f('g') WHERE h = 'i'",
         "a s.b d e"},
        {"SELECT [(SELECT a FROM b)] FROM [(c)]", "b (c)"},
        {"SELECT 'open FROM ((", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        const GPtrArray *tables = sql_tables(own_pool(), samples[i][0]);
        const char *found = "";
        FOR_EACH (const TableName, table, tables)
            found = text("%s%s%s%s%s", found, *found ? " " : "", table->catalog ? text("%s.", table->catalog) : "",
                         table->schema ? text("%s.", table->schema) : "", table->name);
        if (!g_str_equal(found, samples[i][1]))
            case_fail("%s\nreads %s, not %s", samples[i][0], found, samples[i][1]);
    }
}

CASE(a_condition_is_steady_only_if_it_is_known_to_be)
{
    static const char *const steady[] = {
        "", "amount > 0 AND (lower(city) IN ('select', 'b'))", "date(sold) > '2024-01-01'",
        "CAST(a AS decimal(9, 2)) > extract(year FROM sold)", "\"current_date\" = now"};
    static const char *const others[] = {"a IN (SELECT b FROM c)",
                                         "a IN c",
                                         "sold > CURRENT_DATE - 7",
                                         "sold > now()",
                                         "sold > date('NOW', '-7 days')",
                                         "sold = date()",
                                         "sold > 'yesterday'",
                                         "age(sold) < x",
                                         "is_audited(sale)"};
    for (size_t i = 0; i < G_N_ELEMENTS(steady); i++)
        if (!sql_is_steady(own_pool(), steady[i]))
            case_fail("not steady: %s", steady[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (sql_is_steady(own_pool(), others[i]))
            case_fail("steady: %s", others[i]);
}

CASE(only_a_star_that_stands_for_columns_reads_them_all)
{
    Pool *pool = own_pool();
    expect_that(sql_reads_unnamed(pool, "SELECT s.* FROM s", "s") && sql_reads_unnamed(pool, "CALL tidy()", "s"));
    expect_that(sql_reads_unnamed(pool, "SELECT * FROM (SELECT 1) t, s", "s"));
    expect_that(!sql_reads_unnamed(pool, "SELECT a FROM t WHERE b IN (SELECT * FROM u) AND c IN s", "s"));
    expect_that(!sql_reads_unnamed(pool, "SELECT count(*), a * b FROM s WHERE EXISTS (SELECT * FROM s)", "s"));
}

CASE(a_table_is_moved_only_where_the_code_names_it)
{
    const char *moved = sql_move_table(own_pool(),
                                       "SELECT STAGING.raw.a, 'staging.Raw' FROM \"staging\" . \"Raw\", staging.Raw2, "
                                       "lake.staging.Raw, shop.staging.Raw",
                                       (TableName){.catalog = "lake", .schema = "staging", .name = "Raw"}, "dev");
    expect_that(g_str_equal(
        moved, "SELECT dev.raw.a, 'staging.Raw' FROM dev . \"Raw\", staging.Raw2, lake.dev.Raw, shop.staging.Raw"));
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
