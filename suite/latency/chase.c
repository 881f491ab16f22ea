/* Times a pointer chase, inside the kernel. */
#include "kernels/chase.h"
#include "harness/timing/measure.h"
#include "lib/l2.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/gpu_support.h"

/* Enough for 100 ticks of the coarsest timer even in L1, and few enough that a large ring is never lapped. */
enum { REPETITIONS = 9, STEPS = 2048, SMALL_RING_STEPS = 8192, COLD_LINES_LEAST = 128 };

struct chase_run {
    struct trial *t;
    struct chase_job job;
    cudaStream_t stream;
    bool cold;
};

/* Each sample goes on where the last one ended, so a ring too large to warm is not in the cache by accident. */
static bool sample(void *context, size_t repetition, double *seconds)
{
    struct chase_run *run = context;
    struct trial *t = run->t;
    struct chase_result result;

    (void)repetition;
    if (!RUNTIME_OK(t, cudaMemsetAsync, trial_scratch(t), 0xFF, sizeof result, run->stream) ||
        (run->cold && !trial_workbench_ok(t, l2_empty(trial_workbench(t), run->stream))) ||
        !RUNTIME_OK(t, chase_run, &run->job, trial_scratch(t), run->stream) ||
        !RUNTIME_OK(t, cudaMemcpyAsync, &result, trial_scratch(t), sizeof result, cudaMemcpyDeviceToHost,
                    run->stream) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, run->stream))
        return false;
    for (uint32_t step = 0; step < run->job.steps; step++)
        run->job.first_line = chase_next(run->job.first_line, run->job.lines);
    if (result.last_line != run->job.first_line)
        return trial_wrong_output(t, "wrong output: the chase should end at line %llu, and ended at %llu",
                                  (unsigned long long)run->job.first_line, (unsigned long long)result.last_line);
    *seconds = (double)result.nanoseconds * 1e-9 / run->job.steps;
    return true;
}

/* One more than a power of two, or a chase of whole laps would end where one that never moved does. */
static uint32_t steps_for(const struct chase_run *run, size_t bytes)
{
    uint64_t steps = (bytes <= 256 * KIB ? SMALL_RING_STEPS : STEPS) + 1;

    return (uint32_t)(run->cold && steps >= run->job.lines ? run->job.lines - 1 : steps);
}

void measure_gpu_latency(struct trial *t)
{
    const struct memory_kind *memory = cell_memory(t->cell);
    const struct gpu *gpu = &t->machine->gpu;
    size_t bytes = trial_size(t);
    size_t warmable = memory->place == PLACE_DEVICE ? 4 * gpu->l2_bytes : gpu->l2_bytes / 2;
    struct chase_run run = {
        .t = t,
        .job = {.lines = bytes / CHASE_LINE_BYTES, .bypass_l1 = cell_is(t->cell, AXIS_L1, "bypass")},
        .stream = trial_stream(t),
        .cold = cell_is(t->cell, AXIS_CACHE, "cold"),
    };
    struct samples seconds;

    if (run.job.lines < (run.cold ? COLD_LINES_LEAST : 2))
        trial_skip(t, "too few lines of %d bytes to chase", CHASE_LINE_BYTES);
    if (memory->place == PLACE_CHIP && bytes > gpu->shared_bytes)
        trial_skip(t, "a block has %zu bytes of shared memory", gpu->shared_bytes);

    const struct buffer *ring = memory->place == PLACE_CHIP ? NULL : trial_array(t, memory->name, bytes);

    if (t->ended)
        return;
    run.job.ring = ring ? ring->device : NULL;
    run.job.warm = !run.cold && bytes <= warmable;
    run.job.steps = steps_for(&run, bytes);
    if (RUNTIME_OK(t, chase_build, &run.job, run.stream) &&
        trial_workbench_ok(t, l2_empty(trial_workbench(t), run.stream)) &&
        trial_time(t, sample, &run, REPETITIONS, &seconds))
        report_latency(t, &seconds);
}
