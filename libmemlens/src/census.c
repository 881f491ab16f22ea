/* memlens_census: how much of each buffer is in L2. The steps run anew for each buffer, because reading disturbs L2. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/plan.h"
#include "libmemlens/src/steps.h"

struct census {
    struct applier applier;
    struct steps steps;
    struct memlens_plan *plan; /* the one that is applied, if any */
    struct memlens_setting setting;
};

/* Calibrating the probe demotes the plan's marked lines, so they are marked again before the steps. */
static bool fill(struct steps *steps, const void *context)
{
    const struct census *census = context;
    struct memlens_error error;

    if (census->plan && memlens_plan_renew(census->plan, steps->applier->program.stream, &error) != MEMLENS_OK)
        return gpu_tools_fail(&steps->applier->tools, "%s", error.message);
    return steps_run(steps, &census->setting, FILLING_STEPS);
}

static int count(struct census *census, struct memlens_share *shares)
{
    const struct hot_set *hot = &census->applier.hot;
    struct gpu_tools *tools = &census->applier.tools;
    struct memlens_error unclear = {""};

    if (census->plan) /* a new capture would lack its node windows */
        census->applier.program.capture = NULL;
    if (!steps_begin(&census->steps, &census->setting))
        return applier_failure(&census->applier);
    for (size_t i = 0; i < hot->count; i++) {
        tools->failure[0] = '\0';
        if (!steps_guard(&census->steps, &census->setting) ||
            !steps_read_residency(&census->steps, &hot->buffers[i], 1, fill, census, &shares[i]))
            return applier_failure(&census->applier);
        if (isnan(shares[i].resident) && !unclear.message[0])
            snprintf(unclear.message, sizeof unclear.message, "%s (buffer %zu)", tools->failure, i);
    }
    tools->failure[0] = '\0';
    if (!steps_guard_now(&census->steps, &census->setting))
        return applier_failure(&census->applier);
    if (!unclear.message[0])
        return MEMLENS_OK;
    gpu_tools_fail(tools, "%s", unclear.message);
    return MEMLENS_UNCLEAR;
}

int memlens_census(const struct memlens_program *program, struct memlens_share *shares, struct memlens_error *error)
{
    if (!shares)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`shares` is NULL", error);

    struct census *census = calloc(1, sizeof *census);

    if (!census)
        return pass_on_cause(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);

    int status = applier_open(&census->applier, program);

    if (status == MEMLENS_OK) {
        census->steps.applier = &census->applier;
        census->plan = plan_applied_in(census->applier.tools.context);
        if (census->plan)
            census->setting = census->plan->choice.setting;
        status = count(census, shares);
        if (census->plan) /* the last reading may have failed before it marked the lines again */
            memlens_plan_renew(census->plan, program->stream, NULL);
    }
    pass_on_failure(status, &census->applier.tools, error);
    steps_close(&census->steps);
    applier_close(&census->applier);
    free(census);
    return status;
}
