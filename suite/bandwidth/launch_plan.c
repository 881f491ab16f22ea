#include "suite/bandwidth/launch_plan.h"

#include <math.h>

enum { CALLS_MOST = 64, PASSES_MOST = 200000 };

/* A sample lasts about this long, so that the few microseconds of a launch are 0.3% of it. */
#define SAMPLE_SECONDS 0.001
/* On Hopper, DRAM stays busy if the resident blocks move as many bytes as it does in this time. */
#define BLOCK_LIFE_NS 2200
/* With evict_last on the loads alone, a little less does best. */
#define BLOCK_LIFE_KEEPING_LOADS_NS 2000

double bytes_moved(const struct kernel_job *job)
{
    return (double)job->bytes * kernel_arrays(job->kernel);
}

/*
 * Only a block that keeps its tiles can find them in L1. Wherever L2 sets the pace the GPU must deal the tiles out:
 * with fixed ones the figure is that of the slowest multiprocessor, and moves by 10% from run to run.
 */
static bool stays_in_l1(const struct gpu *gpu, const struct kernel_job *job, struct access access)
{
    bool uses_l1 = term_has_tag(&all_routes, access.route, "property") || access.route == ROUTE_MARK;

    return uses_l1 && !job->sides && !access.bypass_l1 && !kernel_writes(job->kernel) &&
           bytes_moved(job) <= (double)gpu->l1_bytes * gpu->multiprocessors;
}

/*
 * Mixed reads and writes get 1% more from DRAM if no more loads are in flight than its latency needs, since the
 * accesses then stay closer to their order. Too few cost far more, so the limit is kept to the GPUs it was tuned on.
 */
static unsigned block_limit(const struct gpu *gpu, const struct kernel_job *job, struct access access)
{
    if (gpu->major != 9 || !kernel_inputs(job->kernel) || !kernel_writes(job->kernel) ||
        bytes_moved(job) < 2 * (double)gpu->l2_bytes)
        return 0;

    bool keeps_loads = access.hint == HINT_PERSISTING && access.on == ONLY_LOADS;
    double in_flight =
        gpu_peak_bandwidth(gpu) * (keeps_loads ? BLOCK_LIFE_KEEPING_LOADS_NS : BLOCK_LIFE_NS) / gpu->multiprocessors;
    double blocks = ceil(in_flight / (kernel_arrays(job->kernel) * KERNEL_BLOCK_BYTES));

    return blocks >= 2 && blocks < 8 ? (unsigned)blocks : 0;
}

void plan_launch(const struct gpu *gpu, const struct kernel_job *job, const struct memory_kind *memory, bool cold,
                 struct kernel_launch *launch)
{
    double rate = fmax(gpu_peak_bandwidth(gpu), 100) * 1e9;
    double on_chip_rate = fmax(rate, 128e3 * gpu->sm_kilohertz * gpu->multiprocessors); /* 128 bytes a cycle */
    bool call_a_pass = !term_has_tag(&all_kernels, job->kernel, "own");

    if (memory->needs & NEEDS_CLUSTERS) {
        launch->shape = SHAPE_CLUSTER;
    } else if (memory->place == PLACE_CHIP) {
        launch->shape = SHAPE_SHARED;
        rate = on_chip_rate;
    } else if (memory->place != PLACE_DEVICE) {
        rate = 50e9;
    } else if (!cold && stays_in_l1(gpu, job, launch->access)) {
        launch->shape = SHAPE_RESIDENT;
        rate = on_chip_rate;
    } else if (bytes_moved(job) <= (double)gpu->l2_bytes) {
        rate *= 2;
    } else {
        launch->blocks_per_multiprocessor = block_limit(gpu, job, launch->access);
    }

    double passes = ceil(rate * SAMPLE_SECONDS / bytes_moved(job));

    launch->passes = cold ? 1 : (uint64_t)fmin(passes, call_a_pass ? CALLS_MOST : PASSES_MOST);
    launch->pin_rate = gpu_peak_bandwidth(gpu);
    launch->multiprocessors = (unsigned)gpu->multiprocessors;
}
