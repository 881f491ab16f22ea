#include "harness/timing/measure.h"

#include <math.h>
#include <string.h>

#include "harness/timing/shim.h"
#include "libmemlens/src/clock.h"

#define CELL_SECONDS_MOST 3.0

/* Newly allocated memory can be slower for its first milliseconds. */
#define SECONDS_TO_SETTLE 0.05

/* In the first 3 ms of a case, calls take up to three times as long. */
#define SECONDS_TO_WARM_CPU 0.004
#define SECONDS_OF_CALLS 0.001
/* A median so far above the fastest sample means that something else had the host for most of the time. */
#define STEADY_FACTOR 1.25
enum { CALLS_A_SAMPLE_MOST = 255, ATTEMPTS_MOST = 3 };

struct sampler {
    struct trial *t;
    sample_function *sample;
    void *context;
    size_t next;
};

static double repeat(void *context)
{
    struct sampler *sampler = context;
    double seconds;

    if (!sampler->sample(sampler->context, sampler->next++, &seconds))
        return -1;
    if (seconds > 0 && isfinite(seconds))
        return seconds;
    trial_skip(sampler->t, "the work is too short for the timer; use a larger size");
    return -1;
}

static void take_json(void *context, const char *json)
{
    const struct sampler *sampler = context;

    text_append(&sampler->t->outcome->benchmark_json, json);
}

static bool time_after(double warm_until, struct trial *t, sample_function *sample, void *context, size_t repetitions,
                       struct samples *seconds)
{
    struct sampler sampler = {t, sample, context, 0};
    double start, ignored;

    do {
        start = clock_seconds();
        if (!sample(context, 0, &ignored))
            return false;
    } while (clock_seconds() < warm_until);

    double affordable = CELL_SECONDS_MOST / (clock_seconds() - start);

    if (affordable < (double)repetitions)
        repetitions = affordable < 2 ? 2 : (size_t)affordable;
    if (repetitions < SAMPLES_FOR_INTERVAL)
        conditions_add_flag(&t->outcome->conditions, "capped");

    struct shim_job job = {t->cell->id, (int)repetitions, repeat,
                           t->executor->setup.wants_benchmark_json ? take_json : NULL, &sampler};

    *seconds = (struct samples){.count = repetitions};
    if (!shim_time(&job, seconds->values))
        return trial_error(t, "Google Benchmark did not run every repetition");
    return trial_arrays_stayed(t);
}

static double settled_at(const struct trial *t)
{
    return t->executor->cache.last_allocation + SECONDS_TO_SETTLE;
}

bool trial_time(struct trial *t, sample_function *sample, void *context, size_t repetitions, struct samples *seconds)
{
    return time_after(settled_at(t), t, sample, context, repetitions, seconds);
}

static bool sample_calls(void *context, size_t repetition, double *seconds)
{
    const struct sampler *calls = context;
    double times[CALLS_A_SAMPLE_MOST], end = clock_seconds() + SECONDS_OF_CALLS;
    size_t count = 0;

    do {
        if (!calls->sample(calls->context, repetition, &times[count++]))
            return false;
    } while (count < COUNT_OF(times) && clock_seconds() < end);
    *seconds = median_in_place(times, count);
    return true;
}

static bool is_steady(struct samples seconds)
{
    double median = median_in_place(seconds.values, seconds.count);

    return median <= STEADY_FACTOR * seconds.values[0];
}

bool trial_time_calls(struct trial *t, sample_function *call, void *context, size_t repetitions,
                      struct samples *seconds)
{
    bool paced_by_link = t->cell->exclusive & EXCLUSIVE_HOST_LINK;
    double warm_until = fmax(clock_seconds() + SECONDS_TO_WARM_CPU, paced_by_link ? 0 : settled_at(t));

    for (int attempt = 1;; attempt++) {
        text_clear(&t->outcome->benchmark_json);
        if (!time_after(warm_until, t, sample_calls, &(struct sampler){t, call, context, 0}, repetitions, seconds))
            return false;
        if (t->cell->noise != SOURCE_DRIVER || is_steady(*seconds) || attempt == ATTEMPTS_MOST)
            return true;
    }
}

struct finding *report_samples(struct trial *t, enum metric_id id, const struct samples *samples)
{
    const struct metric *metric = &metrics[id];
    struct finding *finding = trial_report(t, metric->term.name, STATUS_PASS, "%s", "");
    struct summary summary = (samples->placed ? summarise_by_mean : summarise)(samples->values, samples->count);

    if (finding) {
        SET_STRING(finding->metric.unit, metric->unit);
        finding->metric.better = metric->better;
        finding->row_class = CLASS_MEASUREMENT;
        finding->value = summary.median;
        finding->low = fmax(summary.low, fmin(summary.median, metric->least));
        finding->high = fmin(summary.high, fmax(summary.median, metric->most));
        finding->sample_count = samples->count;
        memcpy(finding->samples, samples->values, samples->count * sizeof *samples->values);
    }
    return finding;
}

struct finding *report_bandwidth(struct trial *t, double bytes_moved, const struct samples *seconds)
{
    struct samples rates = *seconds;

    for (size_t i = 0; i < rates.count; i++)
        rates.values[i] = bytes_moved / seconds->values[i] / 1e9;
    return report_samples(t, METRIC_BANDWIDTH, &rates);
}

struct finding *report_latency(struct trial *t, const struct samples *seconds)
{
    struct samples nanoseconds = *seconds;

    for (size_t i = 0; i < nanoseconds.count; i++)
        nanoseconds.values[i] *= 1e9;
    return report_samples(t, METRIC_LATENCY, &nanoseconds);
}

struct finding *report_speedup(struct trial *t, const struct samples *control, const struct samples *seconds)
{
    struct samples ratios = *seconds;

    if (control->count && control->count < ratios.count)
        ratios.count = control->count;
    for (size_t i = 0; i < ratios.count; i++)
        ratios.values[i] = control->values[i] / seconds->values[i];
    return report_samples(t, METRIC_SPEEDUP, &ratios);
}
