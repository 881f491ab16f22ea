/* memlens_census: the share in L2 of each of many buffers, every one from steps of its own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/plan.h"
#include "libmemlens/src/steps.h"

enum { FILLING_STEPS = 3 };

struct census {
    struct keeper keeper;
    struct steps steps;
    struct memlens_plan *plan; /* the one that is applied, if any */
    struct memlens_setting setting;
};

/* Calibrating has released the plan's marks. */
static bool fill(struct steps *steps, const void *context)
{
    const struct census *census = context;
    struct memlens_error error;

    if (census->plan && memlens_plan_renew(census->plan, steps->keeper->program.stream, &error) != MEMLENS_OK)
        return gpu_tools_fail(&steps->keeper->tools, "%s", error.message);
    return steps_run(steps, &census->setting, FILLING_STEPS);
}

static int count(struct census *census, struct memlens_share *shares)
{
    const struct hot_set *hot = &census->keeper.hot;
    struct gpu_tools *tools = &census->keeper.tools;
    struct memlens_error unclear = {""};

    /* A new capture would lack an applied plan's node windows. The first step may compile or load something. */
    if ((!census->plan && !KEEPER_CALL(&census->keeper, capture, &census->setting)) ||
        !steps_run(&census->steps, &census->setting, 1))
        return keeper_failure(&census->keeper);
    for (size_t i = 0; i < hot->count; i++) {
        if (!steps_look(&census->steps, &hot->buffers[i], 1, fill, census, &shares[i]))
            return keeper_failure(&census->keeper);
        if (isnan(shares[i].resident) && !unclear.message[0])
            snprintf(unclear.message, sizeof unclear.message, "%s (buffer %zu)", tools->failure, i);
    }
    if (!unclear.message[0])
        return MEMLENS_OK;
    tools->failure[0] = '\0';
    gpu_tools_fail(tools, "%s", unclear.message);
    return MEMLENS_UNCLEAR;
}

int memlens_census(const struct memlens_program *program, struct memlens_share *shares, struct memlens_error *error)
{
    if (!shares)
        return refuse(MEMLENS_INVALID_ARGUMENT, "`shares` is NULL", error);

    struct census *census = calloc(1, sizeof *census);

    if (!census)
        return refuse(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);

    int status = keeper_open(&census->keeper, program);

    if (status == MEMLENS_OK) {
        census->steps.keeper = &census->keeper;
        census->plan = plan_applied_in(census->keeper.tools.context);
        if (census->plan)
            census->setting = census->plan->choice.setting;
        status = count(census, shares);
        if (census->plan) /* the last look may have ended before its steps */
            memlens_plan_renew(census->plan, program->stream, NULL);
    }
    conclude(status, &census->keeper.tools, error);
    probe_close(&census->steps.probe);
    keeper_close(&census->keeper);
    free(census);
    return status;
}
