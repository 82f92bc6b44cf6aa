#include "warehouse/state/check_results.h"

const char *const CHECK_STATUS_NAMES[] = {"ok", "warned", "failed", "skipped", NULL};

void check_results_put(yajl_gen writer, const GPtrArray *results)
{
    json_put_array(writer, "checks");
    FOR_EACH (const CheckResult, result, results) {
        yajl_gen_map_open(writer);
        json_put_text(writer, "name", result->name);
        json_put_text(writer, "status", CHECK_STATUS_NAMES[result->status]);
        json_put_integer(writer, "rows", result->rows);
        yajl_gen_map_close(writer);
    }
    yajl_gen_array_close(writer);
}

const char *check_results_store(Pool *pool, const GPtrArray *results)
{
    yajl_gen writer = json_writer(pool);
    yajl_gen_map_open(writer);
    check_results_put(writer, results);
    yajl_gen_map_close(writer);
    return results->len > 0 ? json_written(writer) : NULL;
}

GPtrArray *check_results_read(Pool *pool, const char *stored)
{
    GPtrArray *results = pool_array(pool);
    yajl_val listed = json_member(stored ? json_parse(pool, stored) : NULL, "checks");
    for (size_t i = 0; i < json_length(listed); i++) {
        yajl_val item = listed->u.array.values[i];
        const int status = word_index(CHECK_STATUS_NAMES, json_text(item, "status"));
        CheckResult *result = POOL_NEW(pool, CheckResult, 1);
        *result = (CheckResult){json_text(item, "name"), status < 0 ? CHECK_SKIPPED : (CheckStatus)status,
                                json_integer(item, "rows")};
        g_ptr_array_add(results, result);
    }
    return results;
}
