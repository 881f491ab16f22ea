#include "harness/timing/sampler.h"

#include <math.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/statistics.h"

#define SECONDS_TO_WARM_PROCESS 0.05

/* In its first 3 ms on a core, a call takes up to three times as long. */
#define SECONDS_TO_WARM_CORE 0.004

/* After the first step, so that a long one is retaken too. A longer wait for a steady core hardly helps. */
#define SECONDS_TO_RETAKE 0.012

/* Rounds differ by more than the steps within one. So a round takes few, and one of a step this long. */
#define SECONDS_OF_LONG_STEP 0.006
enum { STEPS_A_ROUND = 3 };

/* Copies within the card have a floor of 2%, and two at once differ by 4% from call to call, so they get longer. */
#define SECONDS_OF_CALLS 0.001
#define SECONDS_OF_CALLS_IN_CARD 0.005
enum { CALLS_MOST = 255 };

static bool is_paced_by_cpu(const struct trial *t)
{
    return is_the_hosts_speed(t->cell->traits.bound);
}

static size_t steps_in_round(const struct sampler *sampler)
{
    return sampler->step_seconds < SECONDS_OF_LONG_STEP ? STEPS_A_ROUND : 1;
}

/* `steady` is whether the step's core was warm before it and is fast after it. */
static bool take_step(struct sampler *sampler, double *seconds, bool *steady)
{
    struct trial *t = sampler->t;
    struct executor *executor = t->executor;

    if (is_paced_by_cpu(t) && !sampler->core_is_fast) {
        find_fast_core(executor->topology,
                       *cell_value(t->cell, &axis_node) ? trial_node(t) : t->machine->host.near_node, &executor->paces);
        sampler->core_warm_at = clock_seconds() + SECONDS_TO_WARM_CORE;
    }

    double start = clock_seconds();

    if (!sampler->step(sampler->context, sampler->taken, seconds))
        return false;
    sampler->step_seconds = clock_seconds() - start;
    sampler->core_is_fast = !is_paced_by_cpu(t) || core_is_still_fast(&executor->paces);
    *steady = sampler->core_is_fast && start >= sampler->core_warm_at;
    return true;
}

/* A figure that depends on the host does not feel the clearing of device memory. */
bool sampler_warm_up(struct sampler *sampler)
{
    struct executor *executor = sampler->t->executor;
    double ignored, until = fmax(executor->warm ? 0 : clock_seconds() + SECONDS_TO_WARM_PROCESS,
                                 depends_on_host(sampler->t->cell->traits.bound) ? 0 : executor->cache.cleared_at);
    bool steady;

    do {
        if (!take_step(sampler, &ignored, &steady))
            return false;
    } while (clock_seconds() < until);
    executor->warm = true;
    return true;
}

/*
 * A step is left out for the state of its core, and never for its value. If none was steady, all were slowed, and the
 * fastest comes nearest.
 */
bool sampler_take(struct sampler *sampler, double *seconds)
{
    size_t wanted = is_paced_by_cpu(sampler->t) ? steps_in_round(sampler) : 1, count = 0;
    double kept[STEPS_A_ROUND], fastest = INFINITY, until = INFINITY;
    bool steady;

    do {
        if (!take_step(sampler, &kept[count], &steady))
            return false;
        fastest = fmin(fastest, kept[count]);
        count += steady;
        until = fmin(until, clock_seconds() + SECONDS_TO_RETAKE);
    } while (count < wanted && clock_seconds() < until);
    *seconds = count ? median_in_place(kept, count) : fastest;
    sampler->taken++;
    return true;
}

/* Where the CPU sets the pace, one sample has all of a round's steps, since only some may be steady. */
size_t sampler_count_in_round(const struct sampler *sampler)
{
    return is_paced_by_cpu(sampler->t) ? 1 : steps_in_round(sampler);
}

bool median_of_calls(void *context, size_t repetition, double *seconds)
{
    const struct sampler *calls = context;
    double times[CALLS_MOST];
    double end =
        clock_seconds() + (depends_on_host(calls->t->cell->traits.bound) ? SECONDS_OF_CALLS : SECONDS_OF_CALLS_IN_CARD);
    size_t count = 0;

    do {
        if (!calls->step(calls->context, repetition, &times[count++]))
            return false;
    } while (count < CALLS_MOST && clock_seconds() < end);
    *seconds = median_in_place(times, count);
    return true;
}
