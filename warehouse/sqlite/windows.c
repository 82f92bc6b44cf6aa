/* The window functions behind the words `lag` and `last_where`. SQLite's own lag() reads the earlier row anew for each
 * column. A frame must start with the partition, and its order have no ties. */
#include "warehouse/sqlite/sqlite.h"

typedef struct {
    sqlite3_value *result, *next;
} Window;

static void step_last_where(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    Window *window = sqlite3_aggregate_context(context, sizeof *window);
    if (window->result && !sqlite3_value_int(arguments[0]))
        return;
    sqlite3_value_free(window->result);
    window->result = sqlite3_value_dup(arguments[1]);
}

static void step_lag(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    Window *window = sqlite3_aggregate_context(context, sizeof *window);
    sqlite3_value_free(window->result);
    *window = (Window){window->next, sqlite3_value_dup(arguments[0])};
}

static void take_back(sqlite3_context *context, G_GNUC_UNUSED int count, G_GNUC_UNUSED sqlite3_value **arguments)
{
    sqlite3_result_error(context, "starload's window functions need a frame that starts with the partition", -1);
}

static void give(sqlite3_context *context)
{
    const Window *window = sqlite3_aggregate_context(context, 0);
    if (window && window->result)
        sqlite3_result_value(context, window->result);
}

static void finish(sqlite3_context *context)
{
    const Window *window = sqlite3_aggregate_context(context, 0);
    if (!window)
        return;
    give(context);
    sqlite3_value_free(window->result);
    sqlite3_value_free(window->next);
}

void sqlite_add_windows(sqlite3 *db)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_window_function(db, "starload_last_where", 2, flags, NULL, step_last_where, finish, give, take_back,
                                   NULL);
    sqlite3_create_window_function(db, "starload_lag", 1, flags, NULL, step_lag, finish, give, take_back, NULL);
}
