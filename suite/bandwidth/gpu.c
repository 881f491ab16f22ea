/* Times one bandwidth kernel: by itself, or with a set-aside against the default one. */
#include <math.h>

#include "harness/timing/measure.h"
#include "kernels/gpu_stream.h"
#include "lib/l2.h"
#include "lib/timer.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/gpu_support.h"
#include "suite/common/streams.h"

enum { REPETITIONS = 9, COLD_REPETITIONS = 15, BASELINE_CALLS_MOST = 64, PASSES_MOST = 200000 };

/* A sample lasts about this long, so that the few microseconds of a launch are 0.3% of it. */
#define SAMPLE_SECONDS 0.001

/* On Hopper, DRAM stays busy if the resident blocks move as many bytes as it does in this time. */
#define BLOCK_LIFE_NS 2200

struct gpu_run {
    struct trial *t;
    struct stream_job job;
    struct stream_launch launch;
    bool cold;
    double overhead; /* seconds, taken off a cold pass, which cannot be repeated within a launch */
    uint64_t passes_done;
    struct samples control; /* seconds at the default set-aside */
};

static double bytes_moved(const struct gpu_run *run)
{
    return (double)run->job.bytes * stream_arrays(run->job.kernel);
}

/*
 * Only a block that keeps its tiles can find them in L1. Wherever L2 sets the pace the GPU must deal the tiles out:
 * with fixed ones the figure is that of the slowest multiprocessor, and moves by 10% from run to run.
 */
static bool stays_in_l1(const struct gpu_run *run)
{
    const struct gpu *gpu = &run->t->machine->gpu;

    return !run->cold && !run->launch.access.bypass_l1 && !stream_writes(run->job.kernel) &&
           bytes_moved(run) <= (double)gpu->l1_bytes * gpu->multiprocessors;
}

/*
 * Mixed reads and writes get 1% more from DRAM if no more loads are in flight than its latency needs, since the
 * accesses then stay closer to their order. Too few cost far more, so the limit is kept to the GPUs it was tuned on.
 */
static unsigned block_limit(const struct gpu_run *run)
{
    const struct gpu *gpu = &run->t->machine->gpu;
    if (gpu->major != 9 || !stream_inputs(run->job.kernel) || !stream_writes(run->job.kernel) ||
        bytes_moved(run) < 2 * (double)gpu->l2_bytes)
        return 0;

    double in_flight = gpu_peak_bandwidth(gpu) * BLOCK_LIFE_NS / gpu->multiprocessors;
    double blocks = ceil(in_flight / (stream_arrays(run->job.kernel) * STREAM_BLOCK_BYTES));

    return blocks >= 2 && blocks < 8 ? (unsigned)blocks : 0;
}

/* From the machine's description and not from a trial run, so that every run of a cell does the same work. */
static void plan_launch(struct gpu_run *run)
{
    const struct gpu *gpu = &run->t->machine->gpu;
    enum memory_place place = cell_memory(run->t->cell)->place;
    double rate = fmax(gpu_peak_bandwidth(gpu), 100) * 1e9;
    double on_chip_rate = fmax(rate, 128e3 * gpu->sm_kilohertz * gpu->multiprocessors); /* 128 bytes a cycle */
    bool baseline = run->job.kernel == STREAM_MEMCPY || run->job.kernel == STREAM_MEMSET;

    if (place == PLACE_CHIP) {
        run->launch.shape = SHAPE_SHARED;
        rate = on_chip_rate;
    } else if (place != PLACE_DEVICE) {
        rate = 50e9;
    } else if (stays_in_l1(run)) {
        run->launch.shape = SHAPE_RESIDENT;
        rate = on_chip_rate;
    } else if (bytes_moved(run) <= (double)gpu->l2_bytes) {
        rate *= 2;
    } else {
        run->launch.blocks_per_multiprocessor = block_limit(run);
    }

    double passes = ceil(rate * SAMPLE_SECONDS / bytes_moved(run));

    run->launch.passes = run->cold ? 1 : (uint64_t)fmin(passes, baseline ? BASELINE_CALLS_MOST : PASSES_MOST);
    run->launch.multiprocessors = (unsigned)gpu->multiprocessors;
}

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct gpu_run *run = context;
    struct trial *t = run->t;
    struct workbench *bench = trial_workbench(t);
    struct stream_launch launch = run->launch;

    (void)repetition;
    if (!trial_workbench_ok(t, (!run->cold || l2_empty(bench, launch.stream)) && timer_start(bench, launch.stream)) ||
        !RUNTIME_OK(t, gpu_stream_run, &run->job, &launch) ||
        !trial_workbench_ok(t, timer_stop(bench, launch.stream, seconds)))
        return false;
    run->passes_done += launch.passes;
    *seconds = (*seconds - run->overhead) / (double)launch.passes;
    return true;
}

static bool prepare(struct trial *t, struct gpu_run *run)
{
    const struct memory_kind *memory = cell_memory(t->cell);
    size_t bytes = trial_size(t);
    size_t room_on_chip = t->machine->gpu.shared_bytes - KIB; /* less the padding and the partial sums */

    *run = (struct gpu_run){
        .t = t,
        .launch = {cell_access(t->cell), .sums = &device_evidence(t)->sums, .stream = trial_stream(t)},
        .cold = cell_is(t->cell, AXIS_CACHE, "cold"),
    };
    if (memory->place == PLACE_CHIP && bytes * stream_arrays(cell_kernel(t->cell)) > room_on_chip)
        return trial_skip(t, "a block has %zu bytes of shared memory for its arrays", room_on_chip);
    if (t->ended || !stream_job_allocate(t, memory->place == PLACE_CHIP ? "device" : memory->name, bytes, &run->job))
        return false;
    plan_launch(run);

    struct workbench *bench = trial_workbench(t);
    cudaStream_t stream = run->launch.stream;

    return RUNTIME_OK(t, gpu_stream_prepare, &run->job, stream) && clear_evidence(t, stream) &&
           trial_workbench_ok(t, l2_empty(bench, stream) &&
                                     (!run->cold || timer_launch_overhead(bench, stream, &run->overhead)));
}

static bool verify(struct gpu_run *run)
{
    struct trial *t = run->t;
    struct audit audit;
    uint32_t sum;

    return RUNTIME_OK(t, gpu_stream_audit, &run->job, &device_evidence(t)->audit, run->launch.stream) &&
           fetch_evidence(t, run->launch.stream, &audit, &sum) &&
           stream_verified(t, &run->job, audit, sum, run->passes_done);
}

/* The caches can serve at most twice the size of L2 in each pass. Anything faster means that the timing is wrong. */
static void report(const struct gpu_run *run, const struct samples *seconds)
{
    const struct gpu *gpu = &run->t->machine->gpu;
    double from_dram = bytes_moved(run) - 2 * (double)gpu->l2_bytes, peak = gpu_peak_bandwidth(gpu);
    const struct finding *bandwidth = report_bandwidth(run->t, bytes_moved(run), seconds);

    if (bandwidth && peak > 0 && cell_memory(run->t->cell)->place == PLACE_DEVICE &&
        bandwidth->value * from_dram / bytes_moved(run) > 1.1 * peak)
        trial_error(run->t, "%.0f GB/s is more than DRAM's peak of %.0f GB/s allows", bandwidth->value, peak);
}

void measure_gpu_bandwidth(struct trial *t)
{
    struct gpu_run run;
    struct samples seconds;

    if (prepare(t, &run) && trial_time(t, sample, &run, run.cold ? COLD_REPETITIONS : REPETITIONS, &seconds) &&
        verify(&run))
        report(&run, &seconds);
}

/* Twice: the first sample would leave its last writes in the empty cache, and look faster for it. */
static bool sample_with_set_aside(struct gpu_run *run, size_t set_aside, double *seconds)
{
    struct workbench *bench = trial_workbench(run->t);

    return trial_workbench_ok(run->t,
                              l2_set_set_aside(bench, set_aside, NULL) && l2_empty(bench, run->launch.stream)) &&
           sample(run, 0, seconds) && sample(run, 0, seconds);
}

static bool sample_pair(void *context, size_t repetition, double *seconds)
{
    struct gpu_run *run = context;

    return sample_with_set_aside(run, run->t->machine->gpu.set_aside_default, &run->control.values[repetition]) &&
           sample_with_set_aside(run, (size_t)run->t->outcome->conditions.set_aside, seconds);
}

void measure_set_aside_cost(struct trial *t)
{
    struct gpu_run run;
    struct samples seconds;

    if (prepare(t, &run) && trial_time(t, sample_pair, &run, REPETITIONS, &seconds) && verify(&run)) {
        report(&run, &seconds);
        report_speedup(t, &run.control, &seconds);
    }
}
