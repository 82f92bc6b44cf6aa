/* <notify>, against a listener on loopback. */
#include "tests/support/mock_trino.h"
#include "tests/support/star.h"

#include <string.h>

#define TOKEN "T0KEN"

static const Reply ACCEPTED[] = {{204, ""}, {0}};

static const char *notify(const MockTrino *hook, const char *attributes)
{
    return text("<notify url='%s/" TOKEN "' %s/>", mock_trino_address(hook), attributes);
}

/* The body that the run has posted, or NULL. */
static const char *posted(MockTrino *hook, int status, const char *arguments)
{
    mock_trino_answer_to(hook, TOKEN);
    Process *process = process_start_line(text("run job.xml %s", arguments));
    mock_trino_serve(hook, process, NULL);
    finish(status, process);
    expect_unsaid(TOKEN);
    const char *request = mock_trino_first_request(hook);
    return request ? strstr(request, "\r\n\r\n") : NULL;
}

static const char *posted_on(const char *occasion, const char *rows, int status, const char *arguments)
{
    MockTrino *hook = mock_trino_new(ACCEPTED);
    write_job(text(
        "%s" CUSTOMER("scd='1'", "<check name='c' severity='warn'>SELECT city FROM Customer WHERE id = 'odd'</check>")
            SALES("", ""),
        notify(hook, occasion)));
    customers(rows);
    return posted(hook, status, arguments);
}

CASE(each_occasion_includes_the_worse_ones)
{
    static const char *const occasions[] = {"", "on='warning'", "on='always'"};
    for (size_t i = 0; i < G_N_ELEMENTS(occasions); i++) {
        case_begin_again();
        expect_that((posted_on(occasions[i], "ann,Leeds\n", 0, "") != NULL) == (i >= 2));
        expect_that((posted_on(occasions[i], "odd,Leeds\n", 0, "") != NULL) == (i >= 1));
        expect_that(posted_on(occasions[i], ",Leeds\n", 1, "") != NULL);
    }
    expect_that(posted_on("on='always'", ",Leeds\n", 1, "--dry-run") == NULL);
}

CASE(the_post_names_the_steps_and_quotes_no_row)
{
    const char *body = posted_on("", "ann,Leeds\nann,York\n", 1, "");
    expect_that(strstr(body, "\"job\":\"") && strstr(body, "run 1 failed in Customer; skipped Sales\""));
    expect_that(strstr(body, "\"status\":\"failed\"") && !strstr(body, "Leeds") && !strstr(body, "message"));
    body = posted_on("on='warning'", "odd,Leeds\n", 0, "");
    expect_that(strstr(body, "warnings in Customer") && strstr(body, "and finds 1\"") && !strstr(body, "Leeds"));
}

CASE(a_warehouse_that_is_down_is_tried_again_and_then_posted)
{
    MockTrino *hook = mock_trino_new(ACCEPTED), *down = mock_trino_new(ACCEPTED);
    mock_trino_stop(down);
    write_job_for(text("url='postgresql://%s/star' retries='1'", mock_trino_address(down) + strlen("http://")),
                  text("%s" CUSTOMER("scd='1'", ""), notify(hook, "")));
    expect_that(strstr(posted(hook, 1, ""), "cannot be reached"));
    expect_message("Trying again in 1 s");
}

CASE(a_post_that_fails_is_a_warning_and_no_redirect_is_followed)
{
    static const Reply scripts[][2] = {{{500, TOKEN}}, {{MOVED, ""}}, {{HANG_UP, NULL}}};
    customers("ann,Leeds\n");
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        MockTrino *hook = mock_trino_new(scripts[i]);
        write_job(text("%s" CUSTOMER("scd='1'", ""), notify(hook, "on='always'")));
        posted(hook, 0, "--show-sql --json");
        expect_message("warning: | job.xml:3 | not delivered");
        expect_unsaid(mock_trino_address(hook) + strlen("http://"));
        expect_that(g_str_equal(mock_trino_requests(hook), "POST /" TOKEN));
    }
}

CASE(a_listener_that_never_answers_is_given_up)
{
    skip_unless_sqlite();
    MockTrino *hook = mock_trino_new((const Reply[]){{STAY_SILENT, NULL}, {0}});
    write_job(notify(hook, "on='always'"));
    posted(hook, 0, "");
    expect_message("not delivered | Timeout");
}

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
