/* The GPU's part of the bandwidth matrix, and its pointer chases. */
#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"

#define ALL_KINDS DEVICE_KINDS "," HOST_KINDS ",shared"
#define OWN_KERNELS "read,write,copy,scale,add,triad,dot,gather,stage"

/* Well beyond L2, but quick to go through at that memory's speed. */
static const char *usual_size(const struct cell *cell)
{
    const struct memory_kind *memory = cell_memory(cell);

    if (memory->place == PLACE_CHIP)
        return kernel_arrays(cell_kernel(cell)) > 2 ? "12KiB" : "16KiB";
    if (memory->place != PLACE_DEVICE)
        return "64MiB";
    return memory->type == TYPE_MANAGED ? "256MiB" : "512MiB";
}

static bool shape_memory(struct cell *cell)
{
    if (cell_is(cell, AXIS_SIZE, "auto"))
        cell_set(cell, AXIS_SIZE, usual_size(cell));
    return cell_is(cell, AXIS_AGENT, "gpu") &&
           (cell_memory(cell)->place != PLACE_CHIP || cell_is(cell, AXIS_L1, "use"));
}

static bool shape_shared_memory(struct cell *cell)
{
    cell_set(cell, AXIS_SET_ASIDE, "");
    return cell_is_one_of(cell, AXIS_KERNEL, "read,write,copy,scale,add,triad,dot") &&
           cell_is(cell, AXIS_CACHE, "warm") &&
           (cell_is(cell, AXIS_HINT, "none") ||
            (cell_is(cell, AXIS_HINT, "shared") && cell_is_one_of(cell, AXIS_ROUTE, "associate,annotated")));
}

static bool shape_bandwidth(struct cell *cell)
{
    bool hinted = !cell_is(cell, AXIS_HINT, "none"), own_kernel = cell_is_one_of(cell, AXIS_KERNEL, OWN_KERNELS);

    if (!hinted)
        cell_set(cell, AXIS_ROUTE, "");
    if (!shape_memory(cell))
        return false;
    if (cell_memory(cell)->place == PLACE_CHIP)
        return shape_shared_memory(cell);
    if (!cell_is(cell, AXIS_SET_ASIDE, "default"))
        cell->needs |= NEEDS_SET_ASIDE;
    if (cell_is(cell, AXIS_L1, "bypass"))
        return own_kernel && !hinted && !cell_is(cell, AXIS_KERNEL, "write");
    if (!hinted) /* between host buffers, cudaMemcpy is the CPU's work */
        return !cell_is(cell, AXIS_KERNEL, "memcpy") || cell_memory(cell)->place != PLACE_HOST;
    cell->needs |= NEEDS_CACHE_HINTS;
    return own_kernel && cell_is_one_of(cell, AXIS_HINT, GLOBAL_HINTS) &&
           cell_is_one_of(cell, AXIS_ROUTE, KERNEL_ROUTES);
}

#define EVERY_HINT [AXIS_HINT] = GLOBAL_HINTS ",shared", [AXIS_ROUTE] = KERNEL_ROUTES
#define BASIC_KERNELS [AXIS_KERNEL] = "read,write,copy"
/* In a smaller array, loads of one line from several multiprocessors are served together, above the rate of L2. */
#define L2_SWEEP "0.16L2,0.24L2,0.32L2,0.48L2,0.64L2,0.8L2,1L2,1.5L2,2L2,4L2,512MiB"
#define SWEEP "1MiB,2MiB,4MiB," L2_SWEEP

static const struct slice bandwidth_slices[] = {
    {PRESET_QUICK, {[AXIS_KERNEL] = OWN_KERNELS ",memcpy,memset", [AXIS_SIZE] = "2GiB"}},
    {PRESET_QUICK,
     {BASIC_KERNELS, [AXIS_MEMORY] = "device,managed,pinned,shared", [AXIS_HINT] = GLOBAL_HINTS ",shared"}},
    {PRESET_QUICK, {[AXIS_KERNEL] = "read", [AXIS_SIZE] = SWEEP}},
    {PRESET_QUICK, {[AXIS_KERNEL] = "read", [AXIS_SIZE] = L2_SWEEP, [AXIS_L1] = "bypass"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = OWN_KERNELS ",memcpy,memset", [AXIS_MEMORY] = "device,shared", EVERY_HINT}},
    {PRESET_DEFAULT, {BASIC_KERNELS, [AXIS_MEMORY] = ALL_KINDS, EVERY_HINT}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = "memset", [AXIS_MEMORY] = "pinned"}},
    {PRESET_DEFAULT, {BASIC_KERNELS, [AXIS_SIZE] = SWEEP, [AXIS_HINT] = "none,streaming,persisting"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = "read", [AXIS_SIZE] = "0.32L2,0.48L2,1L2,2L2,4L2,512MiB", [AXIS_CACHE] = "cold"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = OWN_KERNELS, [AXIS_SIZE] = "300000007B"}},
    {PRESET_FULL, {[AXIS_KERNEL] = OWN_KERNELS ",memcpy,memset", [AXIS_MEMORY] = ALL_KINDS, EVERY_HINT}},
    {PRESET_FULL, {[AXIS_KERNEL] = OWN_KERNELS, [AXIS_SIZE] = "2GiB", EVERY_HINT}},
    {PRESET_FULL, {[AXIS_KERNEL] = OWN_KERNELS, [AXIS_SIZE] = SWEEP, [AXIS_HINT] = GLOBAL_HINTS}},
    {PRESET_FULL, {[AXIS_KERNEL] = OWN_KERNELS, [AXIS_SIZE] = L2_SWEEP, [AXIS_L1] = "bypass"}},
    {PRESET_FULL, {[AXIS_KERNEL] = OWN_KERNELS, [AXIS_SIZE] = "1000003B,4500000007B"}},
    {PRESET_FULL, {BASIC_KERNELS, [AXIS_MEMORY] = "pinned", [AXIS_NODE] = "far"}},
};

const struct benchmark gpu_bandwidth = {
    .id = "bandwidth",
    .claim = "Bytes that a kernel reads and writes in a second, with the same hint on all of its arrays.",
    SLICES(bandwidth_slices),
    .defaults = {[AXIS_KERNEL] = "copy,read",
                 [AXIS_AGENT] = "gpu",
                 [AXIS_MEMORY] = "device,shared,pinned",
                 [AXIS_HINT] = "none,streaming,shared",
                 [AXIS_ROUTE] = "associate",
                 [AXIS_SIZE] = "auto",
                 [AXIS_SET_ASIDE] = "default",
                 [AXIS_NODE] = "near",
                 [AXIS_CACHE] = "warm",
                 [AXIS_L1] = "use"},
    .implies_default_set_aside = true,
    .shape = shape_bandwidth,
    .run = CUDA_ONLY(measure_gpu_bandwidth),
};

static bool shape_latency(struct cell *cell)
{
    return shape_memory(cell) && (cell_memory(cell)->place != PLACE_CHIP || cell_is(cell, AXIS_CACHE, "warm"));
}

#define CHASE_SWEEP "16KiB,64KiB,128KiB,512KiB,2MiB,0.16L2,0.32L2,0.48L2,0.64L2,0.8L2,1L2,1.5L2,2L2,4L2,512MiB"

static const struct slice latency_slices[] = {
    {PRESET_QUICK, {[AXIS_SIZE] = CHASE_SWEEP}},
    {PRESET_QUICK, {[AXIS_MEMORY] = "pinned,shared"}},
    {PRESET_DEFAULT, {[AXIS_MEMORY] = ALL_KINDS, [AXIS_SIZE] = "16KiB,auto"}},
    {PRESET_DEFAULT, {[AXIS_MEMORY] = DEVICE_KINDS "," HOST_KINDS, [AXIS_SIZE] = "2MiB"}},
    {PRESET_DEFAULT, {[AXIS_SIZE] = "2GiB"}},
    {PRESET_FULL, {[AXIS_SIZE] = CHASE_SWEEP, [AXIS_L1] = "bypass"}},
    {PRESET_FULL, {[AXIS_SIZE] = CHASE_SWEEP, [AXIS_CACHE] = "cold"}},
    {PRESET_FULL, {[AXIS_MEMORY] = "pinned", [AXIS_NODE] = "far"}},
};

const struct benchmark gpu_latency = {
    .id = "latency/chase",
    .claim = "The time of one load that depends on the one before, in a scattered order over a buffer.",
    SLICES(latency_slices),
    .defaults = {[AXIS_AGENT] = "gpu",
                 [AXIS_MEMORY] = "device,pinned",
                 [AXIS_SIZE] = "auto",
                 [AXIS_NODE] = "near",
                 [AXIS_CACHE] = "warm",
                 [AXIS_L1] = "use"},
    .shape = shape_latency,
    .run = CUDA_ONLY(measure_gpu_latency),
};
