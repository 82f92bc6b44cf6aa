/* Trino's HTTP protocol, against a mock. These cases need no cluster, and are part of `make test`. */
#include "tests/support/mock_trino.h"

#include <signal.h>
#include <string.h>

#define COLUMNS "'columns': [{'name': 'n', 'type': 'bigint', 'typeSignature': {'rawType': 'bigint', 'arguments': []}}]"
#define QUEUED(next) "{'id': 'q', 'nextUri': '{url}" next "', 'stats': {'state': 'QUEUED'}}"
#define PAGE(rows, next) "{'id': 'q', 'nextUri': '{url}" next "', " COLUMNS ", 'data': [" rows "]}"
#define LAST_PAGE(rows) "{'id': 'q', " COLUMNS ", 'data': [" rows "], 'stats': {'state': 'FINISHED'}}"
#define POSTED "POST /v1/statement"

static void write_mock_job(const MockTrino *mock, const char *attributes)
{
    write_job_for(text("url='%s' %s", mock_trino_url(mock), attributes),
                  "<calendar name='Days' from='2024-01-01' to='2024-01-01'/>");
}

static Process *start_query(const MockTrino *mock, const char *attributes)
{
    write_mock_job(mock, attributes);
    return process_start_line("query job.xml 'SELECT n FROM " SCRIPTED "' --json");
}

static const Process *query(MockTrino *mock, const char *attributes, int status)
{
    Process *process = start_query(mock, attributes);
    mock_trino_serve(mock, process, NULL);
    return finish(status, process);
}

static void expect_requests(const MockTrino *mock, const char *requests)
{
    if (!g_str_equal(mock_trino_requests(mock), requests))
        case_fail("the requests were: %s\n      and not: %s", mock_trino_requests(mock), requests);
}

static void expect_result(const Process *process, const char *rows)
{
    g_autoptr(GString) printed = g_string_new(process->out);
    g_string_replace(printed, " ", "", 0);
    g_string_replace(printed, "\n", "", 0);
    g_string_replace(printed, "\"", "", 0);
    if (!g_str_equal(printed->str, text("{columns:[n],rows:[%s]}", rows)))
        case_fail("expected the rows %s in:\n%s", rows, process->out);
}

CASE(every_page_is_read_in_order_and_numbers_keep_their_digits)
{
    const Reply script[] = {{200, QUEUED("/1")}, {200, PAGE("[1], [null]", "/2")},          {200, PAGE("", "/3")},
                            {200, QUEUED("/4")}, {200, LAST_PAGE("[9223372036854775807]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    expect_result(query(mock, "", 0), "[1],[null],[9223372036854775807]");
    expect_requests(mock, POSTED ", GET /1, GET /2, GET /3, GET /4");
}

CASE(the_session_is_put_in_a_known_state)
{
    const char *const headers[] = {"X-Trino-User: tester", "X-Trino-Catalog: lake", "X-Trino-Schema: star",
                                   "X-Trino-Time-Zone: UTC", "PARAMETRIC_DATETIME"};
    const Reply script[] = {{200, LAST_PAGE("[1]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    query(mock, "", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        if (!strcasestr(mock_trino_first_request(mock), headers[i]))
            case_fail("%s is missing from:\n%s", headers[i], mock_trino_first_request(mock));
}

CASE(a_busy_server_is_asked_again_and_no_row_comes_twice)
{
    const Reply script[] = {{503, ""}, {200, PAGE("[1]", "/1")}, {502, ""}, {504, ""}, {200, LAST_PAGE("[2]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    expect_result(query(mock, "", 0), "[1],[2]");
    expect_requests(mock, POSTED ", " POSTED ", GET /1, GET /1, GET /1");
}

CASE(a_server_is_left_alone_for_as_long_as_it_asks_within_the_timeout)
{
    const Reply script[] = {{COME_BACK_IN_A_MINUTE, ""}, {200, LAST_PAGE("[1]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    query(mock, "timeout='1 second'", 1);
    expect_message("timeout");
    expect_requests(mock, POSTED);
}

CASE(a_page_is_asked_for_again_when_the_connection_breaks)
{
    const Reply script[] = {{200, PAGE("[1]", "/1")}, {HANG_UP, NULL}, {200, LAST_PAGE("[2]")}, {0}};
    expect_result(query(mock_trino_new(script), "", 0), "[1],[2]");
}

/* The server may have taken it, and a write must not run twice. */
CASE(a_statement_is_not_sent_again_when_the_connection_breaks)
{
    const Reply script[] = {{HANG_UP, NULL}, {200, LAST_PAGE("[1]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    query(mock, "", 1);
    expect_requests(mock, POSTED);
}

CASE(an_error_after_some_rows_is_not_the_end_of_the_data)
{
    const Reply script[] = {{200, PAGE("[1]", "/1")},
                            {200, "{'id': 'q', 'error': {'message': 'Division by zero', 'errorName': "
                                  "'DIVISION_BY_ZERO', 'errorType': 'USER_ERROR'}}"},
                            {0}};
    query(mock_trino_new(script), "", 1);
    expect_message("Division by zero");
}

CASE(a_reply_that_is_not_trinos_is_an_error)
{
    const Reply replies[] = {{200, "<html>Sign in</html>"}, {200, "{'id': 'q', 'data': [[1"}, {200, "{}"},
                             {200, LAST_PAGE("[1, 2]")},    {200, LAST_PAGE("[]")},           {404, "Not found"}};
    for (size_t i = 0; i < G_N_ELEMENTS(replies); i++) {
        const Reply script[] = {{200, PAGE("[1]", "/1")}, replies[i], {0}};
        case_note("with the reply %s", replies[i].body);
        query(mock_trino_new(script), "", 1);
        expect_message("Trino");
    }
}

CASE(an_interrupt_cancels_the_query)
{
    const Reply script[] = {{200, QUEUED("/1")}, {STAY_SILENT, NULL}, {0}};
    MockTrino *mock = mock_trino_new(script);
    Process *process = start_query(mock, "");
    mock_trino_serve(mock, process, "GET /1");
    expect_that(!process_has_ended(process));
    kill(process->pid, SIGINT);
    mock_trino_serve(mock, process, NULL);
    finish(1, process);
    expect_message("interrupt");
    expect_requests(mock, POSTED ", GET /1, DELETE /1");
}

CASE(a_query_that_never_ends_is_cancelled_at_the_timeout)
{
    const Reply waits[] = {{200, QUEUED("/1")}, {STAY_SILENT, NULL}, {503, ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(waits); i++) {
        const Reply script[] = {{200, QUEUED("/1")}, waits[i], {0}};
        MockTrino *mock = mock_trino_new(script);
        query(mock, "timeout='1 second'", 1);
        expect_message("timeout");
        expect_that(g_str_has_suffix(mock_trino_requests(mock), "DELETE /1"));
    }
}

CASE(a_server_that_goes_away_is_named)
{
    const Reply script[] = {{200, PAGE("[1]", "/1")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    Process *process = start_query(mock, "timeout='2 seconds'");
    mock_trino_serve(mock, process, POSTED);
    mock_trino_stop(mock);
    finish(1, process);
    expect_message("127.0.0.1");
}

CASE(a_password_is_never_sent_without_tls)
{
    const Reply script[] = {{200, LAST_PAGE("[1]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    query(mock, "password='l4ke-secret'", 2);
    expect_message("trinos://");
    expect_unsaid("l4ke-secret");
    expect_requests(mock, "");
}

CASE(an_answer_with_no_body_is_asked_for_again)
{
    const Reply script[] = {{200, ""}, {200, PAGE("[1]", "/1")}, {200, ""}, {200, LAST_PAGE("[2]")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    expect_result(query(mock, "", 0), "[1],[2]");
    expect_requests(mock, POSTED ", " POSTED ", GET /1, GET /1");
}

CASE(a_cluster_that_is_too_old_is_refused)
{
    const Reply script[] = {{200, LAST_PAGE("['399']")}, {0}};
    MockTrino *mock = mock_trino_new(script);
    mock_trino_answer_to(mock, "version()");
    write_mock_job(mock, "");
    Process *run = process_start_line("run job.xml");
    mock_trino_serve(mock, run, NULL);
    finish(1, run);
    expect_message("Trino 399 | 400 or later");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
