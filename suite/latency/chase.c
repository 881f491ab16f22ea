/* Times a pointer chase, inside the kernel. */
#include "kernels/chase.h"
#include "harness/timing/measure.h"
#include "libmemlens/src/l2.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/gpu_support.h"
#include "suite/common/sides.h"

/* Enough for 100 ticks of the coarsest timer even in L1, and few enough that a large ring is never lapped. */
enum { REPETITIONS = 9, STEPS = 2048, SMALL_RING_STEPS = 8192, COLD_LINES_LEAST = 128 };

struct chase_timing {
    struct trial *t;
    struct chase_job job;
    cudaStream_t stream;
    bool cold;
};

/* Each sample goes on where the last one ended, so a ring too large to warm is not in the cache by accident. */
static bool sample(void *context, size_t repetition, double *seconds)
{
    struct chase_timing *timing = context;
    struct trial *t = timing->t;
    struct chase_result result;

    (void)repetition;
    if (!RUNTIME_OK(t, cudaMemsetAsync, trial_scratch(t), 0xFF, sizeof result, timing->stream) ||
        (timing->cold && !trial_tools_ok(t, l2_empty(trial_tools(t), timing->stream))) ||
        !launch_ok(t, "chase_launch", chase_launch(&timing->job, trial_scratch(t), timing->stream)) ||
        !RUNTIME_OK(t, cudaMemcpyAsync, &result, trial_scratch(t), sizeof result, cudaMemcpyDeviceToHost,
                    timing->stream) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, timing->stream))
        return false;
    for (uint32_t step = 0; step < timing->job.steps; step++)
        timing->job.first_line = chase_next(timing->job.first_line, timing->job.lines);
    if (result.last_line != timing->job.first_line)
        return trial_wrong_output(t, "wrong output: the chase should end at line %llu, and ended at %llu",
                                  (unsigned long long)timing->job.first_line, (unsigned long long)result.last_line);
    *seconds = (double)result.nanoseconds * 1e-9 / timing->job.steps;
    return true;
}

/* One more than a power of two, or a chase of whole laps would end where one that never moved does. */
static uint32_t steps_for(const struct chase_timing *timing, size_t bytes)
{
    uint64_t steps = (bytes <= 256 * KIB ? SMALL_RING_STEPS : STEPS) + 1;

    return (uint32_t)(timing->cold && steps >= timing->job.lines ? timing->job.lines - 1 : steps);
}

/* Near and far are chased from one multiprocessor: the lowest, which is on side 0. */
static bool keep_to_side(struct trial *t, size_t bytes, struct chase_job *job)
{
    const struct memlens_sides *sides = array_sides(t, (struct span){job->ring, bytes}, &job->map);

    if (!sides)
        return false;
    while (memlens_sides_for_host(sides).multiprocessors[job->multiprocessor] != 0)
        job->multiprocessor++;
    job->multiprocessor_count = (unsigned)t->machine->gpu.multiprocessors;
    job->side = cell_is(t->cell, &axis_side, "far");
    return true;
}

void measure_gpu_latency(struct trial *t)
{
    const struct memory_kind *memory = cell_memory(t->cell);
    const struct gpu *gpu = &t->machine->gpu;
    bool by_side = *cell_value(t->cell, &axis_side);
    size_t bytes = trial_size_by_side(t);
    size_t warmable = memory->place == PLACE_DEVICE ? 4 * gpu->l2_bytes : gpu->l2_bytes / 2;
    struct chase_timing timing = {
        .t = t,
        .job = {.lines = bytes / CHASE_LINE_BYTES / (by_side ? 2 : 1),
                .bypass_l1 = cell_is(t->cell, &axis_l1, "bypass")},
        .stream = trial_stream(t),
        .cold = cell_is(t->cell, &axis_cache, "cold"),
    };
    struct samples seconds;

    if (timing.job.lines < (timing.cold ? COLD_LINES_LEAST : 2))
        trial_skip(t, "too few lines of %d bytes to chase", CHASE_LINE_BYTES);
    if (memory->place == PLACE_CHIP && bytes > gpu->shared_bytes)
        trial_skip(t, "a block has %zu bytes of shared memory", gpu->shared_bytes);

    const struct buffer *ring =
        memory->place == PLACE_CHIP ? NULL : trial_array(t, memory->term.name, room_by_side(t->cell, bytes));

    if (t->ended)
        return;
    timing.job.in_cluster = memory->needs & NEEDS_CLUSTERS;
    timing.job.ring = ring ? ring->device : NULL;
    timing.job.warm = !timing.cold && bytes <= warmable;
    timing.job.steps = steps_for(&timing, bytes);
    if ((!by_side || keep_to_side(t, bytes, &timing.job)) && RUNTIME_OK(t, chase_build, &timing.job, timing.stream) &&
        trial_tools_ok(t, l2_empty(trial_tools(t), timing.stream)) &&
        trial_time(t, sample, &timing, REPETITIONS, &seconds))
        report_latency(t, &seconds);
}
