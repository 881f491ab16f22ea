#include "harness/timing/measure.h"

#include <math.h>
#include <string.h>

#include "harness/timing/fast_core.h"
#include "harness/timing/shim.h"
#include "libmemlens/src/clock.h"

#define CELL_SECONDS_MOST 3.0

/* So long does it take the driver to clear freed device memory, and a new process to reach its pace. */
#define SECONDS_TO_SETTLE 0.05

/* In the first 3 ms of a case, calls take up to three times as long. */
#define SECONDS_TO_WARM_CPU 0.004
#define SECONDS_OF_CALLS 0.001

/* Rounds differ by more than the samples within one. So a round takes few, and one of a step this long. */
#define SECONDS_OF_LONG_STEP 0.006
enum { SAMPLES_A_ROUND = 3, CALLS_A_SAMPLE_MOST = 255 };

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

/* A figure that depends on the host does not feel the clearing of device memory. */
static double warm_at(const struct trial *t, double least_seconds)
{
    const struct executor *executor = t->executor;
    double warm = clock_seconds() + (executor->warm ? least_seconds : SECONDS_TO_SETTLE);

    return depends_on_host(t->cell->traits.bound) ? warm : fmax(warm, executor->cache.last_change + SECONDS_TO_SETTLE);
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

/* Returns the pace of the core that the thread is then on, or 0 if the CPU does not set the cell's. */
static double choose_core(struct trial *t, double wanted_pace)
{
    if (!is_the_hosts_speed(t->cell->traits.bound))
        return 0;

    struct executor *executor = t->executor;
    int node = *cell_value(t->cell, &axis_node) ? trial_node(t) : t->machine->host.near_node;
    double pace = move_to_fast_core(executor->topology, node, wanted_pace);

    executor->best_pace = executor->best_pace > 0 ? fmin(pace, executor->best_pace) : pace;
    return pace;
}

static bool time_after(double warm_seconds, struct trial *t, sample_function *sample, void *context, size_t repetitions,
                       struct samples *seconds)
{
    struct sampler sampler = {t, sample, context, 0};
    double warm_until = warm_at(t, warm_seconds), start, ignored;
    double pace = choose_core(t, t->executor->best_pace);

    do {
        start = clock_seconds();
        if (!sample(context, 0, &ignored))
            return false;
    } while (clock_seconds() < warm_until);
    t->executor->warm = true;
    repetitions = affordable_repetitions(t, repetitions, clock_seconds() - start);
    choose_core(t, pace); /* not between samples, since each move slows the next millisecond */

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
    bool paced_by_cpu = is_the_hosts_speed(t->cell->traits.bound);

    return time_after(paced_by_cpu ? SECONDS_TO_WARM_CPU : 0, t, sample_calls, &(struct sampler){t, call, context, 0},
                      repetitions, seconds);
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
