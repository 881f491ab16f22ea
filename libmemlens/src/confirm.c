/* What is measured of the race's winner: whether it really gains, what others pay for it, and whether it lasts. */
#include <math.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/l2.h"
#include "libmemlens/src/timer.h"
#include "libmemlens/src/tuner.h"

enum { ROUNDS_A_CAPTURE = 3, COPIES = 4, COPY_SAMPLES = 5, FADING_SAMPLES = 5 };

#define WATCHED_SECONDS 1

struct rounds {
    double mean[CONFIRMATION_ROUNDS][ARMS], each[MEMLENS_STEPS_MOST][CONFIRMATION_ROUNDS][ARMS];
    struct choice arms[ARMS];
    size_t count;
};

static bool time_round(struct tuner *tuner, const struct choice *winner, struct rounds *rounds)
{
    size_t round = rounds->count++;

    if (round % ROUNDS_A_CAPTURE == 0) {
        if (!applier_restore(tuner->applier) || !APPLIER_CALL(tuner->applier, capture, &tuner->baseline.setting))
            return false;
        for (size_t arm = 0; arm < ARMS; arm++)
            rounds->arms[arm] = tuner_renumber(tuner, arm == ARM_WINNER ? *winner : tuner->baseline);
    }
    for (size_t turn = 0; turn < ARMS; turn++) {
        size_t arm = (round + turn) % ARMS;
        struct timing timing;

        if (!tuner_time(tuner, rounds->arms[arm], round, LONG_SAMPLE_SECONDS, &timing))
            return false;
        rounds->mean[round][arm] = timing.mean;
        for (size_t i = 0; i < tuner->applier->step_count; i++)
            rounds->each[i][round][arm] = timing.each[i];
    }
    return true;
}

/* Sets the steps' speed-ups only if it does. */
static bool spares_every_step(struct rounds *rounds, size_t count, double *step_speedups)
{
    struct summary each[MEMLENS_STEPS_MOST];

    for (size_t i = 0; i < count; i++) {
        each[i] = confirmation_of(rounds->each[i], rounds->count).speedup;
        if (each[i].low * LEAST_SPEEDUP < 1)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        step_speedups[i] = each[i].median;
    return true;
}

/*
 * The race picks the luckiest of many, so its own figure is too good. These runs are new, longer, on fresh captures,
 * and switch as a user does, without emptying L2.
 */
bool confirm(struct tuner *tuner, const struct choice *winner, double *step_speedups)
{
    struct evidence *evidence = &tuner->evidence;
    struct rounds rounds = {.count = 0};

    for (double longest = 0;
         rounds.count < CONFIRMATION_ROUNDS && longest < tuner_seconds_left(tuner, CONFIRMATION_ENDS);) {
        double start = clock_seconds();

        if (!time_round(tuner, winner, &rounds))
            return false;
        longest = fmax(longest, clock_seconds() - start);
    }
    if (rounds.count < SAMPLES_FOR_INTERVAL) {
        evidence->out_of_time = true;
        return true;
    }

    struct confirmation whole = confirmation_of(rounds.mean, rounds.count);

    if (worth_applying(&whole) && !spares_every_step(&rounds, tuner->applier->step_count, step_speedups))
        evidence->slows_a_step = true;
    else
        evidence->confirmation = whole;
    return true;
}

static bool time_copy(struct tuner *tuner, const struct choice *choice, double *seconds)
{
    struct gpu_tools *tools = &tuner->applier->tools;
    CUstream stream = tuner->applier->found.stream;
    size_t half = tools->scratch_bytes / 2;
    bool fine = l2_empty(tools, stream) && applier_enforce(tuner->applier, choice) &&
                TOOLS_CALL(tools, cuStreamSynchronize, stream) && timer_start(tools, tools->stream);

    for (int i = 0; fine && i < COPIES; i++)
        fine = TOOLS_CALL(tools, cuMemcpyDtoDAsync, tools->scratch + half, tools->scratch, half, tools->stream);
    return fine && timer_stop(tools, tools->stream, seconds);
}

bool measure_copy_speed(struct tuner *tuner, const struct choice *choice, double *speed)
{
    double ratios[COPY_SAMPLES], before, after;

    for (size_t i = 0; i < COPY_SAMPLES; i++) {
        if (!time_copy(tuner, &tuner->baseline, &before) || !time_copy(tuner, choice, &after))
            return false;
        ratios[i] = before / after;
    }
    *speed = median_in_place(ratios, COPY_SAMPLES);
    return true;
}

static bool time_as_it_is(struct tuner *tuner, const struct choice *choice, struct summary *seconds)
{
    double samples[FADING_SAMPLES];
    struct timing timing;

    for (size_t i = 0; i < FADING_SAMPLES; i++) {
        if (!steps_time(&tuner->steps, &choice->setting, LONG_SAMPLE_SECONDS, false, &timing))
            return false;
        samples[i] = timing.mean;
    }
    *seconds = summarise(samples, FADING_SAMPLES);
    return true;
}

/* The steps are timed just before a renewal and just after it, so that a GPU that warms up shows in neither. */
bool watch_fading(struct tuner *tuner, const struct choice *choice, double *renew_seconds)
{
    struct applier *applier = tuner->applier;
    CUstream stream = applier->found.stream;
    double start = tuner->steps.gpu_seconds, watched, cost;
    struct summary faded, renewed;

    if (choice->method != MEMLENS_METHOD_MARKS)
        return true;
    if (!applier_enforce(applier, choice))
        return false;
    do {
        if (!time_as_it_is(tuner, choice, &faded))
            return false;
        watched = tuner->steps.gpu_seconds - start;
    } while (watched < WATCHED_SECONDS && tuner_seconds_left(tuner, WATCHING_ENDS) > 0);
    if (!timer_start(&applier->tools, stream) || !applier_mark(applier, choice, stream) ||
        !timer_stop(&applier->tools, stream, &cost) || !time_as_it_is(tuner, choice, &renewed))
        return false;
    *renew_seconds = renewal_interval(faded, renewed, watched, cost);
    return true;
}
