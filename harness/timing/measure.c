#include "harness/timing/measure.h"

#include <math.h>
#include <string.h>

#include "harness/timing/shim.h"
#include "libmemlens/src/clock.h"

#define CELL_SECONDS_MOST 3.0

/* So long does it take the driver to clear freed device memory, and a new process to reach its pace. */
#define SECONDS_TO_SETTLE 0.05

/* In the first 3 ms of a case, calls take up to three times as long. */
#define SECONDS_TO_WARM_CPU 0.004
#define SECONDS_OF_CALLS 0.001

/* On a busy host a core keeps its speed for some tens of milliseconds. */
#define SECONDS_TO_RETAKE 0.03

/* Rounds differ by more than the samples within one. So a round takes few, and one of a step this long. */
#define SECONDS_OF_LONG_STEP 0.006
enum { SAMPLES_A_ROUND = 3, CALLS_A_SAMPLE_MOST = 255 };

struct sampler {
    struct trial *t;
    sample_function *sample;
    void *context;
    size_t next;
    double warm_seconds, retake_until;
    double step_seconds; /* of the last call in a warm-up */
};

/* A figure that depends on the host does not feel the clearing of device memory. */
static double warm_at(const struct trial *t, double least_seconds)
{
    const struct executor *executor = t->executor;
    double warm = clock_seconds() + (executor->warm ? least_seconds : SECONDS_TO_SETTLE);

    return depends_on_host(t->cell->traits.bound) ? warm : fmax(warm, executor->cache.last_change + SECONDS_TO_SETTLE);
}

static bool is_paced_by_cpu(const struct trial *t)
{
    return is_the_hosts_speed(t->cell->traits.bound);
}

/* The core is chosen first, since a move leaves the caches behind. */
static bool warm_up(struct sampler *sampler)
{
    struct trial *t = sampler->t;
    double ignored;

    if (is_paced_by_cpu(t))
        find_fast_core(t->executor->topology,
                       *cell_value(t->cell, &axis_node) ? trial_node(t) : t->machine->host.near_node,
                       &t->executor->paces);

    double warm_until = warm_at(t, sampler->warm_seconds);

    do {
        double start = clock_seconds();

        if (!sampler->sample(sampler->context, 0, &ignored))
            return false;
        sampler->step_seconds = clock_seconds() - start;
    } while (clock_seconds() < warm_until);
    t->executor->warm = true;
    return true;
}

/* A sample is taken again for the state of its core, and never for its value. */
static bool take_sample(struct sampler *sampler, double *seconds)
{
    while (sampler->sample(sampler->context, sampler->next, seconds)) {
        if (!is_paced_by_cpu(sampler->t) || clock_seconds() > sampler->retake_until ||
            core_is_still_fast(&sampler->t->executor->paces))
            return true;
        if (!warm_up(sampler))
            break;
    }
    return false;
}

static double repeat(void *context)
{
    struct sampler *sampler = context;
    double seconds;

    if (!take_sample(sampler, &seconds))
        return -1;
    sampler->next++;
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

static size_t affordable_repetitions(struct trial *t, size_t wanted, double step_seconds)
{
    if (t->cell->in_round)
        return step_seconds < SECONDS_OF_LONG_STEP ? SAMPLES_A_ROUND : 1;

    size_t repetitions = (size_t)fmin((double)wanted, fmax(2, CELL_SECONDS_MOST / step_seconds));

    if (repetitions < SAMPLES_FOR_INTERVAL)
        conditions_add_flag(&t->outcome->conditions, "capped");
    return repetitions;
}

static bool time_after(double warm_seconds, struct trial *t, sample_function *sample, void *context, size_t repetitions,
                       struct samples *seconds)
{
    struct sampler sampler = {t, sample, context, .warm_seconds = warm_seconds};

    if (!warm_up(&sampler))
        return false;
    sampler.retake_until = clock_seconds() + SECONDS_TO_RETAKE;
    repetitions = affordable_repetitions(t, repetitions, sampler.step_seconds);

    struct shim_job job = {t->cell->id, (int)repetitions, repeat,
                           t->executor->setup.wants_benchmark_json ? take_json : NULL, &sampler};

    *seconds = (struct samples){.count = repetitions};
    if (!shim_time(&job, seconds->values))
        return trial_error(t, "Google Benchmark did not run every repetition");
    return trial_arrays_stayed(t);
}

bool trial_time(struct trial *t, sample_function *sample, void *context, size_t repetitions, struct samples *seconds)
{
    return time_after(0, t, sample, context, repetitions, seconds);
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

bool trial_time_calls(struct trial *t, sample_function *call, void *context, size_t repetitions,
                      struct samples *seconds)
{
    return time_after(is_paced_by_cpu(t) ? SECONDS_TO_WARM_CPU : 0, t, sample_calls,
                      &(struct sampler){t, call, .context = context}, repetitions, seconds);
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
