/* The triggers that record a PostgreSQL table's changes, and its pruning. They must never fail the application's write,
 * whatever is renamed and whatever a row holds. */
#include "staging/sources/capture_postgres.h"

/* With their owner's rights, so that writers need none on the tables that these fill. */
#define AS_OWNER "RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp"

/* How values are spelled must not be left to the writer's session. */
static const char *const SETTINGS[] = {"extra_float_digits = 3", "DateStyle = 'ISO, YMD'", "IntervalStyle = 'iso_8601'",
                                       "lc_monetary FROM CURRENT"};

/* PL/pgSQL that sets `as_text` to an expression for the row `r` of the table `rows`. A json column may hold what jsonb
 * cannot, such as a NUL, but any value has a text. */
#define SPELL_AS_TEXT                                                                                                  \
    "SELECT format('jsonb_object(%%L, ARRAY[%%s, ''''])', array_agg(attname::text) || text '" AS_TEXT_MARK "',\n"      \
    "        string_agg(format('r.%%I::text', attname), ', ')) INTO as_text\n"                                         \
    "      FROM pg_attribute WHERE attrelid = rows AND attnum > 0 AND NOT attisdropped;\n"

/* The table, its partitions and its heirs. */
static const char *family(const Capture *capture)
{
    return pool_printf(capture->pool,
                       "WITH RECURSIVE family (id) AS (\n"
                       "  SELECT %s UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)\n",
                       postgres_table(capture, capture->table));
}

/* PL/pgSQL that records each row that is in `rows` itself into `home`, as `column`. */
static const char *record_whole(const Capture *capture, const char *column)
{
    return pool_printf(
        capture->pool,
        "    BEGIN\n"
        "      EXECUTE format('INSERT INTO %%s (%s) SELECT to_jsonb(r.*) FROM ONLY %%s r', home, rows);\n"
        "    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN\n"
        "      " SPELL_AS_TEXT
        "      EXECUTE format('INSERT INTO %%s (%s) SELECT %%s FROM ONLY %%s r', home, as_text, rows);\n"
        "    END;\n",
        column, column);
}

void triggers_record_rows(const Capture *capture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        capture_run(capture, "SET LOCAL %s", SETTINGS[i]);
    const char *body =
        pool_printf(capture->pool,
                    "DECLARE home regclass := %s; rows regclass; as_text text;\n"
                    "BEGIN\n  FOR rows IN %sSELECT id FROM family LOOP\n%s  END LOOP;\nEND",
                    postgres_table(capture, capture->changes), family(capture), record_whole(capture, "new_row"));
    capture_run(capture, "DO %s", postgres_literal(capture, body));
}

/* The table of changes is named outright only while it is where it was, as that is quicker. */
static const char *recording_body(const Capture *capture)
{
    const char *schema = capture_value(capture, "SELECT nspname FROM pg_namespace WHERE oid = %s::regnamespace",
                                       postgres_literal(capture, capture->recording->schema));
    return pool_printf(capture->pool,
                       "DECLARE home regclass; rows regclass := TG_RELID; as_text text; was jsonb; becomes jsonb;\n"
                       "BEGIN\n"
                       "  IF TG_OP <> 'TRUNCATE' THEN\n"
                       "    BEGIN\n"
                       "      was := to_jsonb(OLD); becomes := to_jsonb(NEW);\n"
                       "    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN\n"
                       "      " SPELL_AS_TEXT "      as_text := format('SELECT %%s FROM (SELECT ($1).*) r', as_text);\n"
                       "      IF TG_OP <> 'INSERT' THEN EXECUTE as_text INTO was USING OLD; END IF;\n"
                       "      IF TG_OP <> 'DELETE' THEN EXECUTE as_text INTO becomes USING NEW; END IF;\n"
                       "    END;\n"
                       "    IF TG_TABLE_SCHEMA = %s AND to_regclass(%s) IS NOT NULL THEN\n"
                       "      INSERT INTO %s (table_id, old_row, new_row) VALUES (TG_RELID, was, becomes);\n"
                       "      RETURN NULL;\n"
                       "    END IF;\n"
                       "  END IF;\n"
                       "  SELECT c.oid INTO home FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid\n"
                       "    JOIN pg_class c ON c.relnamespace = p.pronamespace AND c.relname = p.proname\n"
                       "    WHERE t.tgrelid = TG_RELID AND t.tgname = TG_NAME;\n"
                       "  IF home IS NULL THEN\n"
                       "    RETURN NULL;\n"
                       "  ELSIF TG_OP = 'TRUNCATE' THEN\n"
                       "%s"
                       "  ELSE\n"
                       "    EXECUTE format('INSERT INTO %%s (table_id, old_row, new_row) VALUES ($1, $2, $3)', home) "
                       "USING TG_RELID, was, becomes;\n"
                       "  END IF;\n"
                       "  RETURN NULL;\n"
                       "END",
                       postgres_literal(capture, schema ? schema : ""), postgres_literal(capture, capture->changes),
                       capture->changes, record_whole(capture, "old_row"));
}

/* Rollbacks leave gaps among the changes too, so only this shows what has been pruned. */
static void watch_pruning(const Capture *capture)
{
    const char *pruned = capture->recording->pruned;
    const char *body =
        pool_printf(capture->pool,
                    "DECLARE home regclass := to_regclass(format('%%I.%%I', TG_TABLE_SCHEMA,\n"
                    "  regexp_replace(TG_TABLE_NAME, '^starload_changes', 'starload_pruned')));\n"
                    "BEGIN\n"
                    "  EXECUTE format('INSERT INTO %%s SELECT DISTINCT transaction_id FROM %%s ORDER BY 1 DESC LIMIT "
                    "%d ON CONFLICT DO NOTHING',\n"
                    "    home, CASE TG_OP WHEN 'DELETE' THEN 'gone' ELSE TG_RELID::regclass::text END);\n"
                    "  EXECUTE format('DELETE FROM %%1$s WHERE transaction_id <= (SELECT transaction_id FROM %%1$s "
                    "ORDER BY 1 DESC OFFSET %d LIMIT 1)', home);\n"
                    "  RETURN NULL;\n"
                    "END",
                    PRUNED_KEPT, PRUNED_KEPT);
    capture_run(capture, "CREATE FUNCTION %s() " AS_OWNER " AS %s", pruned, postgres_literal(capture, body));
    capture_run(capture, "REVOKE ALL ON FUNCTION %s(), %s() FROM PUBLIC", capture->changes, pruned);
    capture_run(
        capture,
        "CREATE TRIGGER starload_pruning AFTER DELETE ON %s REFERENCING OLD TABLE AS gone EXECUTE FUNCTION %s()",
        capture->changes, pruned);
    capture_run(capture, "CREATE TRIGGER starload_emptying BEFORE TRUNCATE ON %s EXECUTE FUNCTION %s()",
                capture->changes, pruned);
    capture_run(capture,
                "ALTER TABLE %s ENABLE ALWAYS TRIGGER starload_pruning, ENABLE ALWAYS TRIGGER starload_emptying",
                capture->changes);
}

/* They fire in every session, a replica's too. */
static void add_trigger(const Capture *capture, const char *table, const char *name, const char *when, const char *each)
{
    capture_run(capture, "CREATE TRIGGER %s %s ON %s FOR EACH %s EXECUTE FUNCTION %s()", name, when, table, each,
                capture->changes);
    capture_run(capture, "ALTER TABLE %s ENABLE ALWAYS TRIGGER %s", table, name);
}

void triggers_drop(const Capture *capture)
{
    capture_run(capture, "DROP FUNCTION IF EXISTS %s(), %s() CASCADE", capture->changes, capture->recording->pruned);
}

/* A partition gets its parent's row trigger by itself. An heir may be captured on its own too, so names differ. */
void triggers_make(const Capture *capture)
{
    Pool *pool = capture->pool;
    GString *settings = pool_string(pool);
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        g_string_append_printf(settings, " SET %s", SETTINGS[i]);
    capture_run(capture, "CREATE FUNCTION %s() " AS_OWNER "%s AS %s", capture->changes, settings->str,
                postgres_literal(capture, recording_body(capture)));
    watch_pruning(capture);
    const GPtrArray *tables =
        capture_rows(capture,
                     "%sSELECT id::regclass, relispartition::int FROM family JOIN pg_class ON oid = id\n"
                     "ORDER BY id <> %s",
                     family(capture), postgres_table(capture, capture->table));
    FOR_EACH (SqlRow, row, tables) {
        const gboolean is_root = row == tables->pdata[0];
        const char *name = is_root
                               ? "starload_capture"
                               : pool_printf(pool, "starload_capture_%" G_GINT64_FORMAT, capture->recording->equipped);
        if (is_root || !text_integer(row[1]))
            add_trigger(capture, row[0], name, "AFTER INSERT OR UPDATE OR DELETE", "ROW");
        add_trigger(capture, row[0], pool_printf(pool, "%s_truncate", name), "BEFORE TRUNCATE", "STATEMENT");
    }
    capture->recording->tables = tables->len;
}

/* A table that has joined since must hold just what was recorded of it, and none may have come and gone. */
static Triggers inspect_newcomers(const Capture *capture, const GPtrArray *newcomers)
{
    const char *since = pool_printf(capture->pool, "FROM %s WHERE transaction_id > %" G_GINT64_FORMAT, capture->changes,
                                    capture->recording->equipped);
    if (capture_value(capture, "%sSELECT 1 %s AND table_id NOT IN (SELECT id FROM family) LIMIT 1", family(capture),
                      since))
        return TRIGGERS_BYPASSED;
    FOR_EACH (const char, table, newcomers)
        if (capture_value(capture,
                          "SELECT 1 WHERE (SELECT count(*) FROM ONLY %s) <> (SELECT count(new_row) - count(old_row) %s "
                          "AND table_id = %s)",
                          table, since, postgres_table(capture, table)))
            return TRIGGERS_BYPASSED;
    return newcomers->len > 0 ? TRIGGERS_OUTDATED : TRIGGERS_SOUND;
}

/* ENABLE TRIGGER puts a trigger back as an ordinary one, which shows that it has been off; format 1 made ordinary ones.
 * A partition that is attached again gets a row trigger that is newer than its own other one. */
Triggers triggers_inspect(const Capture *capture)
{
    const Recording *recording = capture->recording;
    const char *own =
        pool_printf(capture->pool,
                    "%s, own AS (SELECT oid, tgrelid, tgenabled, tgtype & 1 = 1 AS is_of_rows FROM pg_trigger\n"
                    "  WHERE tgfoid = to_regproc(%s))\n",
                    family(capture), postgres_literal(capture, capture->changes));
    if (capture_value(
            capture,
            "%sSELECT 1 FROM own HAVING count(*) FILTER (WHERE tgrelid = %s) < 2 OR NOT bool_and(tgenabled IN (%s))",
            own, postgres_table(capture, capture->table), recording->is_noted ? "'A'" : "'A', 'O'"))
        return TRIGGERS_BROKEN;
    if (!recording->is_noted)
        return TRIGGERS_OUTDATED;
    if (capture_value(capture,
                      "%sSELECT 1 FROM own t WHERE NOT is_of_rows HAVING count(*) <> %" G_GINT64_FORMAT
                      " OR NOT bool_and(\n"
                      "  tgrelid IN (SELECT id FROM family) AND\n"
                      "  EXISTS (SELECT FROM own r WHERE r.tgrelid = t.tgrelid AND r.is_of_rows AND r.oid < t.oid))",
                      own, recording->tables))
        return TRIGGERS_BYPASSED;
    if (!capture_value(capture, "SELECT 1 FROM pg_class WHERE oid = %s AND (relhassubclass OR relkind = 'p')",
                       postgres_table(capture, capture->table)))
        return TRIGGERS_SOUND;
    return inspect_newcomers(
        capture,
        sql_first_values(
            capture->pool,
            capture_rows(
                capture,
                "%sSELECT id::regclass FROM family WHERE id NOT IN (SELECT tgrelid FROM own WHERE NOT is_of_rows)",
                own)));
}
