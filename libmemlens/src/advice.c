#include "libmemlens/src/advice.h"

#include <math.h>

#define RESIDENT_SHARE 0.9
#define HOST_PACED_SHARE 0.9
/* The share of a displaced buffer that the probe may still find, and the least rise in a share that is no accident. */
#define STRAY_SHARE 0.05
#define LEAST_RISE 0.02

struct confirmation confirmation_of(double seconds[CONFIRMATION_ROUNDS][ARMS], size_t rounds)
{
    double ratios[CONFIRMATION_ROUNDS], differences[CONFIRMATION_ROUNDS];

    for (size_t i = 0; i < rounds; i++) {
        ratios[i] = seconds[i][ARM_BASELINE] / seconds[i][ARM_WINNER];
        differences[i] = fabs(seconds[i][ARM_BASELINE] / seconds[i][ARM_TWIN] - 1);
    }
    sort_numbers(differences, rounds);
    return (struct confirmation){summarise(ratios, rounds), differences[(rounds * 4 - 1) / 5]};
}

bool worth_applying(const struct confirmation *confirmation)
{
    return confirmation->speedup.low >= LEAST_SPEEDUP + confirmation->scatter;
}

/* With steady fading, the sum of what fades and what renewing costs is least where the two are equal. */
double renewal_interval(struct summary faded, struct summary renewed, double watched, double cost)
{
    double slowdown = faded.median / renewed.median;

    return slowdown > TIE && faded.low > renewed.median ? fmin(watched, sqrt(2 * cost * watched / (slowdown - 1))) : 0;
}

/* Lines that persist already, by the kernel's own hints, hide what a method does. */
enum memlens_access made_lines_persist(double with, double without)
{
    if (with >= without + LEAST_RISE)
        return MEMLENS_ACCESS_YES;
    return with <= STRAY_SHARE && without <= STRAY_SHARE ? MEMLENS_ACCESS_NO : MEMLENS_ACCESS_UNKNOWN;
}

static void say(struct memlens_tuning *tuning, enum memlens_advice advice, const char *reason)
{
    tuning->advice = advice;
    tuning->reason = reason;
}

void advise(const struct search_space *space, const struct evidence *evidence, struct memlens_tuning *tuning)
{
    bool persisted = evidence->window == MEMLENS_ACCESS_YES || evidence->marks == MEMLENS_ACCESS_YES;

    if (worth_applying(&evidence->confirmation))
        say(tuning, MEMLENS_ADVICE_APPLY, "the setting is faster");
    else if (!space->set_aside_step)
        say(tuning, MEMLENS_ADVICE_UNAVAILABLE,
            "the set-aside cannot be controlled here (MIG, MPS, or a GPU before sm_80)");
    else if (evidence->resident >= RESIDENT_SHARE)
        say(tuning, MEMLENS_ADVICE_ALREADY_RESIDENT, "the hot data already stays in L2");
    else if (evidence->host_share >= HOST_PACED_SHARE)
        say(tuning, MEMLENS_ADVICE_NO_GAIN,
            "the host sets the step's pace, by launching it no faster than the GPU runs it or by waiting for its "
            "results, and that can hide a gain; make it a CUDA graph (in Python, capture=True)");
    else if (evidence->out_of_time)
        say(tuning, MEMLENS_ADVICE_OUT_OF_TIME,
            "the search ran out of time; give it more `seconds`, enough for several hundred steps");
    else if (evidence->slows_a_step)
        say(tuning, MEMLENS_ADVICE_NO_GAIN, "what is faster on the whole may slow one of the steps by over 1%");
    else if (evidence->window == MEMLENS_ACCESS_NO && !space->marks)
        say(tuning, MEMLENS_ADVICE_NO_EFFECT,
            "a window does not reach the step's accesses to the hot data, as with bulk (TMA) loads, another stream, "
            "a graph captured earlier or a memcpy; the marks of memlens_plan_create may");
    else if (evidence->window == MEMLENS_ACCESS_NO && evidence->marks == MEMLENS_ACCESS_NO)
        say(tuning, MEMLENS_ADVICE_NO_EFFECT,
            "a window does not reach the step's accesses to the hot data, and marks do not outlast the step");
    else if (evidence->confirmation.speedup.median >= LEAST_SPEEDUP)
        say(tuning, MEMLENS_ADVICE_NO_GAIN,
            "the best setting seemed faster, but not by 1% more than timings of identical settings differ");
    else if (evidence->window == MEMLENS_ACCESS_NO && persisted)
        say(tuning, MEMLENS_ADVICE_NO_GAIN,
            "a window does not reach the step's accesses to the hot data; marks keep it in L2 as far as it fits, but "
            "the step is not 1% faster");
    else if (persisted && space->hot_bytes > space->set_aside_max)
        say(tuning, MEMLENS_ADVICE_TOO_LARGE,
            "the hot data is larger than what can be set aside, and keeping a part of it gains nothing");
    else if (persisted)
        say(tuning, MEMLENS_ADVICE_NO_GAIN, "the hot data can be kept in L2, but the step is not 1% faster for it");
    else
        say(tuning, MEMLENS_ADVICE_NO_GAIN, "no setting made the step at least 1% faster");
}
