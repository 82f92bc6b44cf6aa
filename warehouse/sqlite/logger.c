#include "warehouse/sqlite/logger.h"

#include "warehouse/sqlite/sqlite.h"
#include "warehouse/state/inputs.h"
#include "warehouse/writes/merge.h"

struct Logger {
    const Sql *sql;
    const GPtrArray *columns;
    sqlite3_stmt *member; /* NULL if the log was empty */
    Inserter *inserter;
    Value *held;
    size_t held_count;
};

static const char *expression_of(const Sql *sql, const SievePlan *plan, const Column *column)
{
    GPtrArray *parts = pool_array(sql->pool);
    FOR_EACH (const SieveColumn, logged, plan->events.columns)
        if (logged->column == column)
            array_add(parts, "?");
    if (parts->len > 0)
        return text_join(sql->pool, parts, " || ");
    return column->role == ROLE_RUN                                      ? plan->literals[ROLE_RUN]
           : name_equal(column->name, EVENT_COLUMNS[EVENT_ORDER].name)   ? "''"
           : name_equal(column->name, EVENT_COLUMNS[EVENT_DELETED].name) ? "0"
                                                                         : "NULL";
}

Logger *logger_new(const Sql *outer, const SievePlan *plan, size_t most_held)
{
    Sql *sql = sql_about(outer, plan->table);
    const Sqlite *sqlite = (Sqlite *)sql->warehouse;
    const SieveEvents *events = &plan->events;
    Logger *logger = POOL_NEW(sql->pool, Logger, 1);
    sql_set_table(sql, "log", events->log);
    sql_set_list(sql, "logged", NULL);
    FOR_EACH (const Column, column, events->log->columns)
        sql_add_verbatim(sql, "logged", column, expression_of(sql, plan, column));
    *logger = (Logger){.sql = sql,
                       .columns = events->columns,
                       .inserter = inserter_new(sqlite, sql_text(sql, "{log} ({logged})"), sql_text(sql, "{logged|#}"),
                                                events->columns->len),
                       .held = POOL_NEW(sql->pool, Value, events->columns->len * most_held)};
    if (!table_is_new(events->log) && sql_ok(sql))
        logger->member =
            sqlite_prepare(sqlite, sql_text(sql, "SELECT 1 FROM {log} WHERE {keys|@ = ?| AND }"), sql->error);
    return logger;
}

void logger_free(Logger *logger)
{
    sqlite3_finalize(logger->member);
    inserter_free(logger->inserter);
}

gboolean logger_knows(const Logger *logger, const Value *keys)
{
    if (!logger->member || !sql_ok(logger->sql))
        return FALSE;
    for (int i = 0; i < sqlite3_bind_parameter_count(logger->member); i++)
        sqlite_bind(logger->member, i + 1, &keys[i]);
    const gboolean knows = sqlite_step((Sqlite *)logger->sql->warehouse, logger->member, logger->sql->error);
    sqlite3_reset(logger->member);
    return knows;
}

void logger_add(Logger *logger, const Value *row)
{
    Value *held = logger->held + logger->held_count++ * logger->columns->len;
    FOR_EACH (const SieveColumn, logged, logger->columns)
        *held++ = row[logged->position];
}

void logger_flush(Logger *logger)
{
    if (logger->held_count > 0 && sql_ok(logger->sql))
        inserter_write(logger->inserter, logger->held, logger->held_count, logger->sql->error);
    logger->held_count = 0;
}
