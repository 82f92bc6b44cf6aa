#include "tests/jobs/gates.h"
#include "tests/jobs/past.h"
#include "tests/jobs/runs.h"
#include "tests/support/harness.h"

#include <string.h>

/* Up to the rows that it cites. */
static const char *verdict(const Night *night, const char *shortcuts)
{
    g_setenv("STARLOAD_SHORTCUTS", shortcuts, TRUE);
    Process *process = process_start_line(run_line(night, "job.xml --dry-run --quiet"));
    process_wait(process);
    expect_that(process->status <= 1);
    const char *message = strstr(process->out, "\"message\":\"job.xml");
    message = message ? message : strstr(process->out, "\"message\":\"dimensions.xml");
    return message ? text("%.*s", (int)strcspn(message, "\\}"), message) : "none";
}

void compare_guards(const Draw *draw, int night, Form form)
{
    static const char *const guards[] = {"max-changed='0%'", "max-changed='50%'", "max-missing='0%'", "max-unknown='0'",
                                         "min-rows='999'"};
    const char *setting = text("%s", g_getenv("STARLOAD_SHORTCUTS"));
    for (size_t i = (size_t)night % 2; i < G_N_ELEMENTS(guards); i += 2) {
        Form guarded = form;
        guarded.gate = guards[i];
        guarded.gated_step = (StepId)((i + (size_t)(night + draw->fiscal_start)) % STEPS);
        if (draw->steps[guarded.gated_step].kind > REPLACE)
            continue;
        write_drawn_job(draw, night, guarded);
        expect_counts(verdict(&draw->nights[night], "on"), verdict(&draw->nights[night], "off"),
                      "the guard without shortcuts");
    }
    g_setenv("STARLOAD_SHORTCUTS", setting, TRUE);
    write_drawn_job(draw, night, form);
}

/* A dimension's check comes after the facts have moved. */
void stop_a_bad_night(const Draw *draw, int night, Form form)
{
    Form gated = form;
    gated.gate = "<check name='never'>SELECT 1</check>";
    gated.gated_step = night % 2 == 1 ? CUSTOMER : (StepId)((night + draw->fiscal_start) % STEPS);
    write_a_bad_night(draw, night, gated);
    run_night(1, &draw->nights[night], text("job.xml %s", STEP_NAME[gated.gated_step]));
    expect_step(STEP_NAME[gated.gated_step], "status=failed");
    mend_the_night(draw, night, form);
}
