/* Repeats a timed step, and turns the samples into rows. */
#ifndef HARNESS_TIMING_MEASURE_H
#define HARNESS_TIMING_MEASURE_H

#include "harness/timing/sampler.h"

struct samples {
    size_t count;
    double values[SAMPLES_MOST];
    bool placed; /* each is from other pages, so the figure is their mean and not their median */
};

/*
 * Calls `sample` at least once to warm up, as repetition 0, and then `repetitions` times through Google Benchmark;
 * fewer times if that would pass the cell's wall-clock cap, and once or three times in a round. False after ending the
 * case. Where the CPU sets the pace, a repetition is the median of several calls.
 */
bool trial_time(struct trial *t, sample_function *sample, void *context, size_t repetitions, struct samples *seconds);

/* The same for a step on the host's clock: each sample is the median of a millisecond of them, or more. */
bool trial_time_calls(struct trial *t, sample_function *call, void *context, size_t repetitions,
                      struct samples *seconds);

/* A measurement row. Report only after the output has been verified. NULL if the case has ended. */
struct finding *report_samples(struct trial *t, enum metric_id id, const struct samples *samples);
struct finding *report_bandwidth(struct trial *t, double bytes_moved, const struct samples *seconds);
struct finding *report_latency(struct trial *t, const struct samples *seconds);

/* `control` holds a time for each of the repetitions in `seconds`, or for as many as its count if that is set. */
struct finding *report_speedup(struct trial *t, const struct samples *control, const struct samples *seconds);

#endif
