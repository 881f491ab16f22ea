/* Times one bandwidth kernel: by itself, with a hint against none, or with a set-aside against the default one. */
#include "harness/timing/measure.h"
#include "kernels/gpu_bandwidth.h"
#include "libmemlens/src/l2.h"
#include "libmemlens/src/timer.h"
#include "suite/bandwidth/launch_plan.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/gpu_support.h"
#include "suite/common/kernel_job.h"
#include "suite/common/sides.h"

enum { REPETITIONS = 9, DRAM_REPETITIONS = 7, COLD_REPETITIONS = 15, PAIRS = SAMPLES_FOR_INTERVAL };

struct gpu_timing {
    struct trial *t;
    struct kernel_job job;
    struct kernel_launch launch;
    bool cold;
    double overhead; /* seconds, taken off a cold pass, which cannot be repeated within a launch */
    uint64_t passes_done;
    struct samples control; /* seconds without the hint, or at the default set-aside */
};

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct gpu_timing *timing = context;
    struct trial *t = timing->t;
    struct gpu_tools *tools = trial_tools(t);
    struct kernel_launch launch = timing->launch;

    (void)repetition;
    if (launch.access.route == ROUTE_MARK)
        launch.access = (struct access){0};
    if (!trial_tools_ok(t, (!timing->cold || l2_empty(tools, launch.stream)) && timer_start(tools, launch.stream)) ||
        !launch_ok(t, "gpu_kernel_launch", gpu_kernel_launch(&timing->job, &launch)) ||
        !trial_tools_ok(t, timer_stop(tools, launch.stream, seconds)))
        return false;
    timing->passes_done += launch.passes;
    *seconds = (*seconds - timing->overhead) / (double)launch.passes;
    return true;
}

/* By this route the arrays have the hint, and the kernels that follow have none. */
static bool mark_arrays(struct gpu_timing *timing)
{
    const struct kernel_job *job = &timing->job;
    void *const arrays[] = {job->a, job->b, job->out};

    for (size_t i = 0; timing->launch.access.route == ROUTE_MARK && i < COUNT_OF(arrays); i++)
        if (arrays[i] && access_for(timing->launch.access, arrays[i] == job->out ? ONLY_STORES : ONLY_LOADS).hint &&
            !mark_array(timing->t, arrays[i], job->bytes, timing->launch.stream))
            return false;
    return true;
}

static bool keep_to_side(struct trial *t, struct kernel_job *job)
{
    job->sides = trial_side_plan(t, (struct span){job->a, job->bytes}, (struct span){job->b, job->bytes},
                                 (struct span){job->out, job->bytes});
    return job->sides;
}

static bool prepare(struct trial *t, struct gpu_timing *timing)
{
    const struct memory_kind *memory = cell_memory(t->cell);
    size_t bytes = trial_size_by_side(t);
    size_t room_on_chip = t->machine->gpu.shared_bytes - KIB; /* less the padding and the partial sums */

    *timing = (struct gpu_timing){
        .t = t,
        .launch = {cell_access(t->cell), .sums = &device_evidence(t)->sums, .stream = trial_stream(t),
                   .encode = driver_open()->cuTensorMapEncodeTiled},
        .cold = cell_is(t->cell, &axis_cache, "cold"),
    };
    if (memory->place == PLACE_CHIP && bytes * kernel_arrays(cell_kernel(t->cell)) > room_on_chip)
        return trial_skip(t, "a block has %zu bytes of shared memory for its arrays", room_on_chip);
    if (t->ended || !access_is_safe(t, timing->launch.access) ||
        !kernel_job_allocate(t, memory->place == PLACE_CHIP ? "device" : memory->term.name,
                             room_by_side(t->cell, bytes), &timing->job))
        return false;
    timing->job.bytes = bytes;
    if (*cell_value(t->cell, &axis_side) && !keep_to_side(t, &timing->job))
        return false;
    timing->job.uniform = cell_is(t->cell, &axis_data, "uniform");
    plan_launch(&t->machine->gpu, &timing->job, memory, timing->cold, &timing->launch);

    struct gpu_tools *tools = trial_tools(t);
    cudaStream_t stream = timing->launch.stream;

    return RUNTIME_OK(t, gpu_kernel_prepare, &timing->job, stream) && clear_evidence(t, stream) &&
           trial_tools_ok(t, l2_empty(tools, stream) &&
                                 (!timing->cold || timer_launch_overhead(tools, stream, &timing->overhead))) &&
           mark_arrays(timing);
}

static bool verify(struct gpu_timing *timing)
{
    return gpu_kernel_verified(timing->t, &timing->job, timing->passes_done, timing->launch.stream);
}

/* Far beyond L2, samples of the GPU's own memory agree so well that fewer do. */
static size_t repetitions_for(const struct gpu_timing *timing)
{
    bool from_dram = cell_memory(timing->t->cell)->place == PLACE_DEVICE && timing->job.bytes >= 256 * MIB;

    return timing->cold ? COLD_REPETITIONS : from_dram ? DRAM_REPETITIONS : REPETITIONS;
}

/* Twice: the first sample would leave its last writes in the empty cache, and look faster for it. */
static bool sample_from_empty_l2(struct gpu_timing *timing, double *seconds)
{
    return trial_tools_ok(timing->t, l2_empty(trial_tools(timing->t), timing->launch.stream)) && mark_arrays(timing) &&
           sample(timing, 0, seconds) && sample(timing, 0, seconds);
}

/* Persisting lines would outlast their kernel and help the control. A staged route's control takes that route too. */
static bool sample_hint_and_control(void *context, size_t repetition, double *seconds)
{
    struct gpu_timing *timing = context;
    const struct access hinted = timing->launch.access;
    bool lasts = hinted.hint == HINT_PERSISTING;
    double *control = &timing->control.values[repetition];

    timing->launch.access = (struct access){.route = access_is_staged(hinted) ? hinted.route : 0, .share = 1};

    bool fine = lasts ? sample_from_empty_l2(timing, control) : sample(timing, 0, control);

    timing->launch.access = hinted;
    return fine && (lasts ? sample_from_empty_l2(timing, seconds) : sample(timing, 0, seconds));
}

/* The control writes the same output, and would fill in whatever the hinted kernel leaves out. */
static bool verify_alone(struct gpu_timing *timing)
{
    double ignored;

    return !kernel_writes(timing->job.kernel) ||
           (sample(timing, 0, &ignored) && verify(timing) && clear_evidence(timing->t, timing->launch.stream));
}

void measure_gpu_bandwidth(struct trial *t)
{
    struct gpu_timing timing;
    struct samples seconds;

    if (!prepare(t, &timing))
        return;
    if (!cell_is_hinted_on_host(t->cell)) {
        if (trial_time(t, sample, &timing, repetitions_for(&timing), &seconds) && verify(&timing))
            report_bandwidth(t, bytes_moved(&timing.job), &seconds);
    } else if (verify_alone(&timing) && trial_time(t, sample_hint_and_control, &timing, PAIRS, &seconds) &&
               verify(&timing)) {
        report_bandwidth(t, bytes_moved(&timing.job), &seconds);
        report_speedup(t, &timing.control, &seconds);
    }
}

static bool sample_with_set_aside(struct gpu_timing *timing, size_t set_aside, double *seconds)
{
    return trial_tools_ok(timing->t, l2_set_set_aside(trial_tools(timing->t), set_aside, NULL)) &&
           sample_from_empty_l2(timing, seconds);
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

    if (prepare(t, &timing) && trial_time(t, sample_pair, &timing, repetitions_for(&timing), &seconds) &&
        verify(&timing)) {
        report_bandwidth(t, bytes_moved(&timing.job), &seconds);
        report_speedup(t, &timing.control, &seconds);
    }
}
