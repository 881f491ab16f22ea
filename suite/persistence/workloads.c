/* Times a workload with the cell's hints and without any, on other pages in each repetition. */
#include <math.h>

#include "harness/timing/measure.h"
#include "libmemlens/src/timer.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/sides.h"
#include "suite/persistence/experiment.h"

/* Only the first repetitions have a control, since a speed-up does not gate and needs less precision. */
enum {
    REPETITIONS_IN_ONE_PLACE = 7,
    PLACEMENTS = 18,
    CONTROLS = SAMPLES_FOR_INTERVAL,
    SHORT_STEPS_TIMED = 2,
    RECALIBRATIONS_MOST = 3
};

struct pairing {
    struct experiment *experiment;
    struct arm control, hinted;
    int recalibrations;
    struct samples control_seconds;
    struct memlens_reading readings[PLACEMENTS];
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

    experiment_place(experiment, repetition);
    for (;;) {
        bool was_clear = !experiment->unclear[0];

        if ((repetition < CONTROLS &&
             !run_arm(experiment, &pairing->control, &pairing->control_seconds.values[repetition], NULL)) ||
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
        double total = 0, sampled = 0;

        for (size_t i = 0; i < count; i++) {
            total += fmax(0, pairing->readings[i].map[part]); /* fmax drops a NAN */
            sampled += !isnan(pairing->readings[i].map[part]);
        }
        if (sampled == 0)
            return;
        digits[part] = (char)('0' + lround(9 * total / sampled));
    }
    FORMAT_STRING(finding->text, "map:%s", digits);
}

/* The probe's own error does not average out. Nor does that of sampling, if all repetitions sample the same lines. */
static void report_residency(struct trial *t, const struct pairing *pairing, const struct samples *seconds)
{
    struct samples shares = *seconds;
    double error = shares.placed ? pairing->experiment->probe.calibration.error : pairing->readings[0].error;

    if (pairing->experiment->unclear[0]) {
        trial_report(t, metrics[METRIC_RESIDENT].term.name, STATUS_SKIP, "%s", pairing->experiment->unclear);
        return;
    }
    for (size_t i = 0; i < shares.count; i++)
        shares.values[i] = round(pairing->readings[i].resident * 1e4) / 1e4;

    struct finding *finding = report_samples(t, METRIC_RESIDENT, &shares);

    if (finding) {
        finding->low = fmax(0, finding->low - error);
        finding->high = fmin(1, finding->high + error);
        write_map(pairing, shares.count, finding);
    }
}

/* With a staged route the arrays that have no hint take that route too. */
static struct arm unhinted_arm(size_t set_aside, struct access access)
{
    const struct access plain = {.route = access_is_staged(access) ? access.route : 0};

    return (struct arm){set_aside, plain, plain, NULL};
}

static struct arm cell_arm(const struct experiment *experiment)
{
    const struct cell *cell = experiment->t->cell;
    struct access access = cell_access(cell);
    struct arm arm = unhinted_arm((size_t)experiment->t->outcome->conditions.set_aside, access);

    if (cell_is(cell, &axis_share, "fit") || cell_is(cell, &axis_share, "0.9fit"))
        access.share =
            (float)fmax(0.001, fmin(1, access.share * (double)arm.set_aside / (double)experiment->hot_bytes));
    if (cell_is(cell, &axis_on, "hot") || cell_is(cell, &axis_on, "both"))
        arm.hot = access;
    if (cell_is(cell, &axis_on, "both"))
        access.hint = HINT_STREAMING;
    if (!cell_is(cell, &axis_on, "hot"))
        arm.traffic = access;
    return arm;
}

static void measure(struct trial *t, enum workload workload)
{
    if (!access_is_safe(t, cell_access(t->cell)))
        return;

    struct experiment *experiment =
        experiment_open(t, workload, cell_value(t->cell, &axis_memory), trial_size_by_side(t), 0, PLACEMENTS);
    struct conditions *conditions = &t->outcome->conditions;
    struct samples seconds;

    if (!experiment || !experiment_calibrate(experiment))
        return;

    struct pairing pairing = {experiment, unhinted_arm(t->machine->gpu.set_aside_default, cell_access(t->cell)),
                              cell_arm(experiment), .control_seconds.count = CONTROLS};

    if (*cell_value(t->cell, &axis_side) && !(pairing.hinted.sides = experiment_side_plan(experiment)))
        return;
    conditions_add_count(conditions, "traffic", experiment->traffic_bytes);
    if (!trial_time(t, sample, &pairing, experiment->placements > 1 ? PLACEMENTS : REPETITIONS_IN_ONE_PLACE, &seconds))
        return;
    seconds.placed = experiment->placements > 1 && seconds.count >= SAMPLES_FOR_INTERVAL;
    if (seconds.placed)
        conditions_add_count(conditions, "placements", seconds.count);
    else if (conditions->traits.bound == BOUND_REUSE) /* that bound promises a mean over placements */
        conditions->traits.bound = BOUND_DRAM;
    report_bandwidth(t, experiment_bytes_moved(experiment), &seconds);
    report_speedup(t, &pairing.control_seconds, &seconds);
    report_residency(t, &pairing, &seconds);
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

void measure_histogram(struct trial *t)
{
    measure(t, WORKLOAD_HISTOGRAM);
}
