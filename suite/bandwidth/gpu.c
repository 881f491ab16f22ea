/* Times one bandwidth kernel: by itself, or with a set-aside against the default one. */
#include <math.h>

#include "harness/timing/measure.h"
#include "kernels/gpu_bandwidth.h"
#include "lib/l2.h"
#include "lib/timer.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/gpu_support.h"
#include "suite/common/kernel_job.h"

enum { REPETITIONS = 9, COLD_REPETITIONS = 15, BASELINE_CALLS_MOST = 64, PASSES_MOST = 200000 };

/* A sample lasts about this long, so that the few microseconds of a launch are 0.3% of it. */
#define SAMPLE_SECONDS 0.001

/* On Hopper, DRAM stays busy if the resident blocks move as many bytes as it does in this time. */
#define BLOCK_LIFE_NS 2200

struct gpu_timing {
    struct trial *t;
    struct kernel_job job;
    struct kernel_launch launch;
    bool cold;
    double overhead; /* seconds, taken off a cold pass, which cannot be repeated within a launch */
    uint64_t passes_done;
    struct samples control; /* seconds at the default set-aside */
};

static double bytes_moved(const struct gpu_timing *timing)
{
    return (double)timing->job.bytes * kernel_arrays(timing->job.kernel);
}

/*
 * Only a block that keeps its tiles can find them in L1. Wherever L2 sets the pace the GPU must deal the tiles out:
 * with fixed ones the figure is that of the slowest multiprocessor, and moves by 10% from run to run.
 */
static bool stays_in_l1(const struct gpu_timing *timing)
{
    const struct gpu *gpu = &timing->t->machine->gpu;

    return !timing->cold && !timing->launch.access.bypass_l1 && !kernel_writes(timing->job.kernel) &&
           bytes_moved(timing) <= (double)gpu->l1_bytes * gpu->multiprocessors;
}

/*
 * Mixed reads and writes get 1% more from DRAM if no more loads are in flight than its latency needs, since the
 * accesses then stay closer to their order. Too few cost far more, so the limit is kept to the GPUs it was tuned on.
 */
static unsigned block_limit(const struct gpu_timing *timing)
{
    const struct gpu *gpu = &timing->t->machine->gpu;
    if (gpu->major != 9 || !kernel_inputs(timing->job.kernel) || !kernel_writes(timing->job.kernel) ||
        bytes_moved(timing) < 2 * (double)gpu->l2_bytes)
        return 0;

    double in_flight = gpu_peak_bandwidth(gpu) * BLOCK_LIFE_NS / gpu->multiprocessors;
    double blocks = ceil(in_flight / (kernel_arrays(timing->job.kernel) * KERNEL_BLOCK_BYTES));

    return blocks >= 2 && blocks < 8 ? (unsigned)blocks : 0;
}

/* From the machine's description and not from a first attempt, so that every run of a cell does the same work. */
static void plan_launch(struct gpu_timing *timing)
{
    const struct gpu *gpu = &timing->t->machine->gpu;
    enum memory_place place = cell_memory(timing->t->cell)->place;
    double rate = fmax(gpu_peak_bandwidth(gpu), 100) * 1e9;
    double on_chip_rate = fmax(rate, 128e3 * gpu->sm_kilohertz * gpu->multiprocessors); /* 128 bytes a cycle */
    bool baseline = timing->job.kernel == KERNEL_MEMCPY || timing->job.kernel == KERNEL_MEMSET;

    if (place == PLACE_CHIP) {
        timing->launch.shape = SHAPE_SHARED;
        rate = on_chip_rate;
    } else if (place != PLACE_DEVICE) {
        rate = 50e9;
    } else if (stays_in_l1(timing)) {
        timing->launch.shape = SHAPE_RESIDENT;
        rate = on_chip_rate;
    } else if (bytes_moved(timing) <= (double)gpu->l2_bytes) {
        rate *= 2;
    } else {
        timing->launch.blocks_per_multiprocessor = block_limit(timing);
    }

    double passes = ceil(rate * SAMPLE_SECONDS / bytes_moved(timing));

    timing->launch.passes = timing->cold ? 1 : (uint64_t)fmin(passes, baseline ? BASELINE_CALLS_MOST : PASSES_MOST);
    timing->launch.multiprocessors = (unsigned)gpu->multiprocessors;
}

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct gpu_timing *timing = context;
    struct trial *t = timing->t;
    struct gpu_tools *tools = trial_tools(t);
    struct kernel_launch launch = timing->launch;

    (void)repetition;
    if (!trial_tools_ok(t, (!timing->cold || l2_empty(tools, launch.stream)) && timer_start(tools, launch.stream)) ||
        !RUNTIME_OK(t, gpu_kernel_launch, &timing->job, &launch) ||
        !trial_tools_ok(t, timer_stop(tools, launch.stream, seconds)))
        return false;
    timing->passes_done += launch.passes;
    *seconds = (*seconds - timing->overhead) / (double)launch.passes;
    return true;
}

static bool prepare(struct trial *t, struct gpu_timing *timing)
{
    const struct memory_kind *memory = cell_memory(t->cell);
    size_t bytes = trial_size(t);
    size_t room_on_chip = t->machine->gpu.shared_bytes - KIB; /* less the padding and the partial sums */

    *timing = (struct gpu_timing){
        .t = t,
        .launch = {cell_access(t->cell), .sums = &device_evidence(t)->sums, .stream = trial_stream(t)},
        .cold = cell_is(t->cell, AXIS_CACHE, "cold"),
    };
    if (memory->place == PLACE_CHIP && bytes * kernel_arrays(cell_kernel(t->cell)) > room_on_chip)
        return trial_skip(t, "a block has %zu bytes of shared memory for its arrays", room_on_chip);
    if (t->ended || !kernel_job_allocate(t, memory->place == PLACE_CHIP ? "device" : memory->name, bytes, &timing->job))
        return false;
    plan_launch(timing);

    struct gpu_tools *tools = trial_tools(t);
    cudaStream_t stream = timing->launch.stream;

    return RUNTIME_OK(t, gpu_kernel_prepare, &timing->job, stream) && clear_evidence(t, stream) &&
           trial_tools_ok(t, l2_empty(tools, stream) &&
                                 (!timing->cold || timer_launch_overhead(tools, stream, &timing->overhead)));
}

static bool verify(struct gpu_timing *timing)
{
    struct trial *t = timing->t;
    struct audit audit;
    uint32_t sum;

    return RUNTIME_OK(t, gpu_kernel_audit, &timing->job, &device_evidence(t)->audit, timing->launch.stream) &&
           fetch_evidence(t, timing->launch.stream, &audit, &sum) &&
           kernel_verified(t, &timing->job, audit, sum, timing->passes_done);
}

/* The caches can serve at most twice the size of L2 in each pass. Anything faster means that the timing is wrong. */
static void report(const struct gpu_timing *timing, const struct samples *seconds)
{
    const struct gpu *gpu = &timing->t->machine->gpu;
    double from_dram = bytes_moved(timing) - 2 * (double)gpu->l2_bytes, peak = gpu_peak_bandwidth(gpu);
    const struct finding *bandwidth = report_bandwidth(timing->t, bytes_moved(timing), seconds);

    if (bandwidth && peak > 0 && cell_memory(timing->t->cell)->place == PLACE_DEVICE &&
        bandwidth->value * from_dram / bytes_moved(timing) > 1.1 * peak)
        trial_error(timing->t, "%.0f GB/s is more than DRAM's peak of %.0f GB/s allows", bandwidth->value, peak);
}

void measure_gpu_bandwidth(struct trial *t)
{
    struct gpu_timing timing;
    struct samples seconds;

    if (prepare(t, &timing) && trial_time(t, sample, &timing, timing.cold ? COLD_REPETITIONS : REPETITIONS, &seconds) &&
        verify(&timing))
        report(&timing, &seconds);
}

/* Twice: the first sample would leave its last writes in the empty cache, and look faster for it. */
static bool sample_with_set_aside(struct gpu_timing *timing, size_t set_aside, double *seconds)
{
    struct gpu_tools *tools = trial_tools(timing->t);

    return trial_tools_ok(timing->t,
                          l2_set_set_aside(tools, set_aside, NULL) && l2_empty(tools, timing->launch.stream)) &&
           sample(timing, 0, seconds) && sample(timing, 0, seconds);
}

static bool sample_pair(void *context, size_t repetition, double *seconds)
{
    struct gpu_timing *timing = context;

    return sample_with_set_aside(timing, timing->t->machine->gpu.set_aside_default,
                                 &timing->control.values[repetition]) &&
           sample_with_set_aside(timing, (size_t)timing->t->outcome->conditions.set_aside, seconds);
}

void measure_set_aside_cost(struct trial *t)
{
    struct gpu_timing timing;
    struct samples seconds;

    if (prepare(t, &timing) && trial_time(t, sample_pair, &timing, REPETITIONS, &seconds) && verify(&timing)) {
        report(&timing, &seconds);
        report_speedup(t, &timing.control, &seconds);
    }
}
