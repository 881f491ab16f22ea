/* The GPU's part of the bandwidth matrix, and its pointer chases. */
#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"

const struct axis axis_data = {"data", "in compressible memory: random, or uniform, which compresses",
                               .words = "random,uniform", .implied = "random"};

/* Well beyond L2, but quick to go through at that memory's speed. */
static const char *usual_size(const struct cell *cell)
{
    const struct memory_kind *memory = cell_memory(cell);

    if (memory->place == PLACE_CHIP)
        return *cell_value(cell, &axis_kernel) && kernel_arrays(cell_kernel(cell)) > 2 ? "12KiB" : "16KiB";
    if (memory->place != PLACE_DEVICE)
        return "64MiB";
    return memory->type == TYPE_MANAGED ? "256MiB" : "512MiB";
}

static bool shape_memory(struct cell *cell)
{
    if (cell_is(cell, &axis_size, "auto"))
        cell_set(cell, &axis_size, usual_size(cell));
    return cell_is(cell, &axis_agent, "gpu") &&
           (cell_memory(cell)->place != PLACE_CHIP || cell_is(cell, &axis_l1, "use"));
}

static bool shape_shared_memory(struct cell *cell)
{
    cell_set(cell, &axis_set_aside, "");
    return cell_has_tag(cell, &axis_kernel, "chip") && cell_is(cell, &axis_cache, "warm") &&
           !*cell_value(cell, &axis_on) &&
           (!*cell_value(cell, &axis_route) ||
            (cell_is(cell, &axis_hint, "shared") && cell_is(cell, &axis_memory, "shared") &&
             cell_has_tag(cell, &axis_route, "chip")));
}

/* Without `on` all arrays have the hint, so only a kernel that both reads and writes has that axis. */
static bool shape_hint(struct cell *cell)
{
    enum kernel kernel = cell_kernel(cell);
    bool only_loads =
        cell_has_tag(cell, &axis_route, "loads") || (cell_is(cell, &axis_route, "async") && !kernel_inputs(kernel));
    bool two_sided = kernel_inputs(kernel) && kernel_writes(kernel);

    if (only_loads && two_sided && !*cell_value(cell, &axis_on))
        cell_set(cell, &axis_on, "inputs");
    if (*cell_value(cell, &axis_on) &&
        !(two_sided && (cell_is(cell, &axis_on, "inputs") || (cell_is(cell, &axis_on, "output") && !only_loads))))
        return false;
    if ((only_loads && !kernel_inputs(kernel)) || !shape_route(cell))
        return false;
    if (cell_has_tag(cell, &axis_route, "staged"))
        return cell_has_tag(cell, &axis_kernel, "chip");
    return cell_has_tag(cell, &axis_route, "kernel") ||
           (cell_is(cell, &axis_route, "mark") && cell_is(cell, &axis_cache, "warm"));
}

/* Pageable memory may migrate to the GPU, and a library call on host memory may be the CPU's work. */
static void declare_traits(struct cell *cell)
{
    const struct memory_kind *memory = cell_memory(cell);
    const struct kernel_row *kernel = kernel_named(cell_value(cell, &axis_kernel));
    double each_way = kernel->reads > kernel->writes ? kernel->reads : kernel->writes;
    bool may_compress = memory->compressible && (cell_is(cell, &axis_data, "uniform") || !kernel->reads);

    if (memory->compressible && (cell_is(cell, &axis_data, "uniform") || cell_is(cell, &axis_kernel, "memset")))
        cell->traits.bound = BOUND_L2;
    if (memory->place == PLACE_DEVICE && !may_compress)
        cell->traits.limit = (struct limit){LIMIT_PINS, 1};
    if (memory->place == PLACE_HOST && memory->type != TYPE_PAGEABLE && cell_has_tag(cell, &axis_kernel, "own"))
        cell->traits.limit = (struct limit){LIMIT_LINK, (kernel->reads + kernel->writes) / each_way};
}

static bool shape_bandwidth(struct cell *cell)
{
    bool own_kernel = cell_has_tag(cell, &axis_kernel, "own");

    if (cell_is(cell, &axis_hint, "none"))
        cell_set(cell, &axis_on, "");
    if (cell_is(cell, &axis_hint, "none") && !cell_has_tag(cell, &axis_route, "staged"))
        cell_set(cell, &axis_route, "");

    bool routed = *cell_value(cell, &axis_route);

    if (!shape_memory(cell))
        return false;
    declare_traits(cell);
    if (*cell_value(cell, &axis_side) && (routed || !shape_side(cell) || !has_kernel_by_side(cell)))
        return false;
    if (!cell_memory(cell)->compressible || !kernel_inputs(cell_kernel(cell))) {
        if (cell_is(cell, &axis_data, "uniform"))
            return false;
        cell_set(cell, &axis_data, "");
    }
    if (cell_memory(cell)->place == PLACE_CHIP)
        return shape_shared_memory(cell);
    if (!cell_is(cell, &axis_set_aside, "default"))
        cell->needs |= NEEDS_SET_ASIDE;
    add_kernel_needs(cell);
    if (cell_has_tag(cell, &axis_kernel, "phased"))
        return !routed && cell_is(cell, &axis_l1, "use") && cell_is(cell, &axis_memory, "device");
    if (!own_kernel && cell_is(cell, &axis_memory, "managed-host")) /* the driver heeds its preferred location */
        cell->revision++;
    if (cell_is(cell, &axis_l1, "bypass"))
        return own_kernel && !routed && kernel_inputs(cell_kernel(cell)) > 0;
    if (!routed) /* between host buffers, cudaMemcpy is the CPU's work */
        return !cell_is(cell, &axis_kernel, "memcpy") || cell_memory(cell)->place != PLACE_HOST;
    return own_kernel && shape_hint(cell);
}

static const struct dimension bandwidth_dimensions[] = {
    {&axis_kernel, .defaults = "copy,read"},
    {&axis_agent, .defaults = "gpu"},
    {&axis_memory, .defaults = "device,shared,pinned,compressible"},
    {&axis_hint, .defaults = "none,streaming,persisting,shared"},
    {&axis_route, .defaults = "associate"},
    {&axis_size, .defaults = "auto"},
    {&axis_set_aside, .defaults = "default", .implied = "default"},
    {&axis_node, .defaults = "near"},
    {&axis_cache, .defaults = "warm"},
    {&axis_l1, .defaults = "use"},
    {&axis_data, .defaults = "random"},
    {&axis_on, .defaults = ""},
    {&axis_side, .defaults = ""},
};

#define EVERY_KIND "memory=@device,@peer,@host,@chip "
#define EVERY_HINT "hint=@global,shared route=@property "
#define EVERY_ROUTE "hint=@global route=@kernel,mark "
#define BASIC_KERNELS "kernel=read,write,copy "
/* In a smaller array, loads of one line from several multiprocessors are served together, above the rate of L2. */
#define L2_SWEEP "0.16L2,0.24L2,0.32L2,0.48L2,0.64L2,0.8L2,0.9L2,1L2,1.5L2,2L2,4L2,512MiB"
#define SWEEP "1MiB,2MiB,4MiB," L2_SWEEP

static const struct slice bandwidth_slices[] = {
    {PRESET_QUICK, "kernel=@own,@phased,@library size=2GiB"},
    {PRESET_QUICK, BASIC_KERNELS "memory=device,managed,pinned,shared hint=@global,shared"},
    {PRESET_QUICK, "kernel=read size=" SWEEP},
    {PRESET_QUICK, "kernel=read l1=bypass size=" L2_SWEEP},

    {PRESET_DEFAULT, EVERY_HINT "kernel=@own,@library memory=device,shared"},
    {PRESET_DEFAULT, BASIC_KERNELS EVERY_KIND EVERY_HINT},
    {PRESET_DEFAULT, "kernel=memset memory=pinned"},
    {PRESET_DEFAULT, "kernel=read,copy memory=compressible hint=@global data=uniform"},
    {PRESET_DEFAULT, BASIC_KERNELS "hint=none,streaming,persisting size=" SWEEP},
    {PRESET_DEFAULT, "kernel=read cache=cold size=0.32L2,0.48L2,1L2,2L2,4L2,512MiB"},
    {PRESET_DEFAULT, "kernel=@own size=300000007B"},
    {PRESET_DEFAULT, BASIC_KERNELS "hint=none,streaming,persisting route=@kernel,mark"},
    {PRESET_DEFAULT, BASIC_KERNELS "route=@staged size=2GiB"},
    {PRESET_DEFAULT, "kernel=copy,triad hint=streaming,persisting on=inputs,output size=2GiB"},
    {PRESET_DEFAULT, "kernel=read l1=bypass side=near,far size=" L2_SWEEP},
    {PRESET_DEFAULT, "kernel=copy side=near size=" L2_SWEEP},
    /* From 0.24 to 0.32 L2 a far copy just fits or just does not, and moves by up to 22% with its pages. */
    {PRESET_DEFAULT, "kernel=copy side=far size=0.16L2,0.48L2,1L2,2L2,512MiB"},
    {PRESET_DEFAULT, "kernel=write side=near,far size=0.16L2,0.64L2,2L2,512MiB"},
    {PRESET_DEFAULT, "kernel=copy,@phased,triad side=near size=2GiB"},

    {PRESET_FULL, EVERY_KIND EVERY_HINT "kernel=@own,@library"},
    {PRESET_FULL, EVERY_HINT "kernel=@own,@library memory=compressible data=uniform"},
    {PRESET_FULL, EVERY_HINT "kernel=@own size=2GiB"},
    {PRESET_FULL, EVERY_ROUTE "kernel=@own"},
    {PRESET_FULL, EVERY_ROUTE "kernel=copy,triad on=inputs,output"},
    {PRESET_FULL, BASIC_KERNELS EVERY_KIND "route=@staged"},
    {PRESET_FULL, BASIC_KERNELS "route=@staged size=" SWEEP},
    {PRESET_FULL, "kernel=@own hint=@global size=" SWEEP},
    {PRESET_FULL, "kernel=@own l1=bypass size=" L2_SWEEP},
    {PRESET_FULL, "kernel=write side=near,far size=" L2_SWEEP},
    {PRESET_FULL, "kernel=@own,@phased size=1000003B,4500000007B"},
    {PRESET_FULL, BASIC_KERNELS "memory=pinned node=far"},
};

const struct benchmark gpu_bandwidth = {
    .id = "bandwidth",
    .claim = "Bytes that a kernel reads and writes in a second, with a hint on its arrays or without.",
    DIMENSIONS(bandwidth_dimensions),
    SLICES(bandwidth_slices),
    .bound = BOUND_DRAM,
    .exclusive = EXCLUSIVE_GPU,
    .shape = shape_bandwidth,
    .run = CUDA_ONLY(measure_gpu_bandwidth),
};

static bool shape_latency(struct cell *cell)
{
    return shape_memory(cell) && (cell_memory(cell)->place != PLACE_CHIP || cell_is(cell, &axis_cache, "warm")) &&
           (!*cell_value(cell, &axis_side) || shape_side(cell));
}

#define CHASE_SWEEP "16KiB,64KiB,128KiB,512KiB,2MiB,0.16L2,0.32L2,0.48L2,0.64L2,0.8L2,1L2,1.5L2,2L2,4L2,512MiB"

static const struct dimension latency_dimensions[] = {
    {&axis_agent, .defaults = "gpu"}, {&axis_memory, .defaults = "device,pinned"}, {&axis_size, .defaults = "auto"},
    {&axis_node, .defaults = "near"}, {&axis_cache, .defaults = "warm"},           {&axis_l1, .defaults = "use"},
    {&axis_side, .defaults = ""},
};

static const struct slice latency_slices[] = {
    {PRESET_QUICK, "size=" CHASE_SWEEP},
    {PRESET_QUICK, "memory=pinned,shared"},
    {PRESET_DEFAULT, EVERY_KIND "size=16KiB,auto"},
    {PRESET_DEFAULT, "memory=@device,@peer,@host size=2MiB"},
    {PRESET_DEFAULT, "size=2GiB"},
    {PRESET_DEFAULT, "size=0.32L2,512MiB side=near,far"},
    {PRESET_FULL, "l1=bypass size=" CHASE_SWEEP},
    {PRESET_FULL, "cache=cold size=" CHASE_SWEEP},
    {PRESET_FULL, "memory=pinned node=far"},
};

const struct benchmark gpu_latency = {
    .id = "latency/chase",
    .claim = "The time of one load that depends on the one before, in a scattered order over a buffer.",
    DIMENSIONS(latency_dimensions),
    SLICES(latency_slices),
    .bound = BOUND_DRAM,
    .exclusive = EXCLUSIVE_GPU,
    .shape = shape_latency,
    .run = CUDA_ONLY(measure_gpu_latency),
};
