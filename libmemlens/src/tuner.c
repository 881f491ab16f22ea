#include "libmemlens/src/tuner.h"

#include "libmemlens/src/clock.h"
#include "libmemlens/src/l2.h"

double tuner_seconds_left(const struct tuner *tuner, double share)
{
    return tuner->started + share * tuner->seconds - clock_seconds();
}

double tuner_timing_seconds(const struct tuner *tuner)
{
    double cost = tuner->timings ? tuner->spent / (double)tuner->timings : 0;

    for (size_t i = 0; !tuner->timings && i < tuner->applier->step_count; i++)
        cost += (UNTIMED_STEPS + 1) * tuner->steps.pace.each[i];
    return cost;
}

double tuner_timings_left(const struct tuner *tuner, double share)
{
    return tuner_seconds_left(tuner, share) / tuner_timing_seconds(tuner);
}

struct choice tuner_renumber(struct tuner *tuner, struct choice choice)
{
    choice.setting.index = ++tuner->last_index;
    return choice;
}

bool tuner_time(struct tuner *tuner, struct choice choice, size_t repetition, double sample_seconds,
                struct timing *timing)
{
    if (tuner->task->move)
        choice.setting.window_base = tuner->task->move(tuner->task->program->user, repetition);
    return applier_enforce(tuner->applier, &choice) &&
           steps_time(&tuner->steps, &choice.setting, sample_seconds, true, timing);
}

bool tuner_time_afresh(struct tuner *tuner, const struct choice *choice, size_t repetition, struct timing *timing)
{
    double start = clock_seconds();

    if (!l2_empty(&tuner->applier->tools, tuner->applier->found.stream) ||
        !tuner_time(tuner, *choice, repetition, SHORT_SAMPLE_SECONDS, timing))
        return false;
    tuner->spent += clock_seconds() - start;
    tuner->timings++;
    return steps_guard(&tuner->steps, &choice->setting);
}
