/* Times a workload with the cell's hints and without any, as a pair in each repetition. */
#include <math.h>

#include "harness/timing/measure.h"
#include "lib/timer.h"
#include "suite/common/gpu_cases.h"
#include "suite/persistence/experiment.h"

enum { REPETITIONS = 7, SHORT_STEPS_TIMED = 4, RECALIBRATIONS_MOST = 3 };

struct pairing {
    struct experiment *experiment;
    struct arm control, hinted;
    int recalibrations;
    struct samples control_seconds;
    struct memlens_reading readings[REPETITIONS];
};

/* The first step fills the cache as every later one finds it, and is not timed. */
static bool run_arm(struct experiment *experiment, const struct arm *arm, double *seconds,
                    struct memlens_reading *reading)
{
    struct trial *t = experiment->t;
    struct gpu_tools *tools = trial_tools(t);
    int steps = experiment->workload == WORKLOAD_ALTERNATE ? SHORT_STEPS_TIMED : 1;
    bool fine = experiment_begin(experiment, arm) && experiment_step(experiment) &&
                trial_tools_ok(t, timer_start(tools, experiment_stream(experiment)));

    for (int step = 0; fine && step < steps; step++)
        fine = experiment_step(experiment);
    if (!fine || !trial_tools_ok(t, timer_stop(tools, experiment_stream(experiment), seconds)))
        return false;
    *seconds /= steps;
    return (!reading || experiment_read_residency(experiment, reading)) && experiment_verify(experiment);
}

/* A change of the GPU's clock spoils the probe's calibration, and the repetition is then made again. */
static bool sample(void *context, size_t repetition, double *seconds)
{
    struct pairing *pairing = context;
    struct experiment *experiment = pairing->experiment;

    for (;;) {
        bool was_clear = !experiment->unclear[0];

        if (!run_arm(experiment, &pairing->control, &pairing->control_seconds.values[repetition], NULL) ||
            !run_arm(experiment, &pairing->hinted, seconds, &pairing->readings[repetition]))
            return false;
        if (!was_clear || !experiment->unclear[0] || pairing->recalibrations++ == RECALIBRATIONS_MOST)
            return true;
        if (!experiment_calibrate(experiment))
            return false;
    }
}

static void write_map(const struct pairing *pairing, size_t count, struct finding *finding)
{
    char digits[MEMLENS_MAP_PARTS + 1] = "";

    for (size_t part = 0; part < MEMLENS_MAP_PARTS; part++) {
        double total = 0;

        for (size_t i = 0; i < count; i++)
            total += pairing->readings[i].map[part];
        if (isnan(total))
            return;
        digits[part] = (char)('0' + lround(9 * total / (double)count));
    }
    FORMAT_STRING(finding->text, "map:%s", digits);
}

/* Every repetition samples the same lines, so the probe's own error does not average out. */
static void report_residency(struct trial *t, const struct pairing *pairing, size_t count)
{
    struct samples shares = {.count = count};
    double error = 0;

    if (pairing->experiment->unclear[0]) {
        trial_report(t, metrics[METRIC_RESIDENT].term.name, STATUS_SKIP, "%s", pairing->experiment->unclear);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        shares.values[i] = round(pairing->readings[i].resident * 1e4) / 1e4;
        error += pairing->readings[i].error / (double)count;
    }

    struct finding *finding = report_samples(t, METRIC_RESIDENT, &shares);

    if (finding) {
        finding->low = fmax(0, fmin(finding->low, finding->value - error));
        finding->high = fmin(1, fmax(finding->high, finding->value + error));
        write_map(pairing, count, finding);
    }
}

static struct arm cell_arm(const struct experiment *experiment)
{
    const struct cell *cell = experiment->t->cell;
    struct arm arm = {.set_aside = (size_t)experiment->t->outcome->conditions.set_aside};
    struct access access = cell_access(cell);

    if (cell_is(cell, &axis_share, "fit"))
        access.share = (float)fmax(0.001, fmin(1, (double)arm.set_aside / (double)experiment->hot_bytes));
    if (cell_is(cell, &axis_on, "hot") || cell_is(cell, &axis_on, "both"))
        arm.hot = access;
    if (cell_is(cell, &axis_on, "both"))
        access.hint = HINT_STREAMING;
    if (cell_is(cell, &axis_on, "traffic") || cell_is(cell, &axis_on, "both"))
        arm.traffic = access;
    return arm;
}

static void measure(struct trial *t, enum workload workload)
{
    if (!access_is_safe(t, cell_access(t->cell)))
        return;

    struct experiment *experiment = experiment_open(t, workload, cell_value(t->cell, &axis_memory), trial_size(t), 0);
    struct samples seconds;
    char traffic[32];

    if (!experiment || !experiment_calibrate(experiment))
        return;
    FORMAT_STRING(traffic, "%zu", (size_t)experiment->lanes[0].job.traffic_bytes * experiment->lane_count);
    conditions_add_param(&t->outcome->conditions, "traffic", traffic);

    struct pairing pairing = {
        experiment, {.set_aside = t->machine->gpu.set_aside_default}, .hinted = cell_arm(experiment)};

    if (trial_time(t, sample, &pairing, REPETITIONS, &seconds)) {
        report_bandwidth(t, experiment_bytes_moved(experiment), &seconds);
        report_speedup(t, &pairing.control_seconds, &seconds);
        report_residency(t, &pairing, seconds.count);
    }
}

void measure_alternate(struct trial *t)
{
    measure(t, WORKLOAD_ALTERNATE);
}

void measure_mixed(struct trial *t)
{
    measure(t, WORKLOAD_MIXED);
}

void measure_gather(struct trial *t)
{
    measure(t, WORKLOAD_GATHER);
}

void measure_compete(struct trial *t)
{
    measure(t, WORKLOAD_COMPETE);
}
