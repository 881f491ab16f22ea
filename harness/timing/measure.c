#include "harness/timing/measure.h"

#include <math.h>
#include <string.h>

#include "harness/timing/shim.h"

#define CELL_SECONDS_MOST 3.0

static double repeat(void *context)
{
    struct sampler *sampler = context;
    double seconds;

    if (!sampler_take(sampler, &seconds))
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

static size_t affordable_repetitions(struct trial *t, size_t wanted, double step_seconds)
{
    size_t repetitions = (size_t)fmin((double)wanted, fmax(2, CELL_SECONDS_MOST / step_seconds));

    if (repetitions < SAMPLES_FOR_INTERVAL)
        conditions_add_flag(&t->outcome->conditions, "capped");
    return repetitions;
}

bool trial_time(struct trial *t, sample_function *sample, void *context, size_t repetitions, struct samples *seconds)
{
    struct sampler sampler = {t, sample, .context = context};

    if (!sampler_warm_up(&sampler))
        return false;
    repetitions = t->cell->in_round ? sampler_count_in_round(&sampler)
                                    : affordable_repetitions(t, repetitions, sampler.step_seconds);

    struct shim_job job = {t->cell->id, (int)repetitions, repeat,
                           t->executor->setup.wants_benchmark_json ? take_json : NULL, &sampler};

    *seconds = (struct samples){.count = repetitions};
    if (!shim_time(&job, seconds->values))
        return trial_error(t, "Google Benchmark did not run every repetition");
    return trial_arrays_stayed(t);
}

bool trial_time_calls(struct trial *t, sample_function *call, void *context, size_t repetitions,
                      struct samples *seconds)
{
    return trial_time(t, median_of_calls, &(struct sampler){t, call, .context = context}, repetitions, seconds);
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
