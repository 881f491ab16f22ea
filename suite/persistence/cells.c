/* The cells of the persistence group. The size is the hot set's, and the memory is where the hot set lies. */
#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"

static bool shape_device_side(struct cell *cell)
{
    if (!cell_is(cell, AXIS_SET_ASIDE, "default"))
        cell->needs |= NEEDS_SET_ASIDE;
    return cell_is(cell, AXIS_AGENT, "gpu") && cell_memory(cell)->place != PLACE_CHIP &&
           cell_is(cell, AXIS_CACHE, "warm");
}

/* A share without a property is a window's hitRatio; with one it belongs to a persisting hot set. */
static bool shape_kernel_route(struct cell *cell)
{
    bool persisting_hot_set = cell_is(cell, AXIS_HINT, "persisting") && cell_is(cell, AXIS_ON, "hot");

    if (cell->axes[AXIS_SHARE][0] && !cell->axes[AXIS_PROPERTY][0])
        cell_set(cell, AXIS_PROPERTY, "interleaved");
    if (cell->axes[AXIS_PROPERTY][0])
        return persisting_hot_set && cell->axes[AXIS_SHARE][0] &&
               !(cell_is(cell, AXIS_PROPERTY, "host-interleaved") && cell_is(cell, AXIS_ROUTE, "ptx"));
    return !cell_is(cell, AXIS_ON, "both") || cell_is(cell, AXIS_HINT, "persisting");
}

static bool shape_workload(struct cell *cell)
{
    static const enum axis of_a_hint[] = {AXIS_ROUTE, AXIS_ON, AXIS_PROPERTY, AXIS_SHARE};

    if (!shape_device_side(cell) || !cell_is_one_of(cell, AXIS_HINT, GLOBAL_HINTS))
        return false;
    if (cell_is(cell, AXIS_HINT, "none")) {
        for (size_t i = 0; i < COUNT_OF(of_a_hint); i++)
            cell_set(cell, of_a_hint[i], "");
        return true;
    }
    cell->needs |= NEEDS_CACHE_HINTS;
    if (cell_is_one_of(cell, AXIS_ROUTE, KERNEL_ROUTES))
        return shape_kernel_route(cell);
    if (cell->axes[AXIS_PROPERTY][0])
        return false;
    if (cell_is(cell, AXIS_ROUTE, "apply"))
        return cell_is_one_of(cell, AXIS_HINT, "persisting,normal") && cell_is(cell, AXIS_ON, "hot") &&
               !cell->axes[AXIS_SHARE][0];
    cell->needs |= NEEDS_WINDOW;
    return !cell_is(cell, AXIS_HINT, "global") && !cell_is(cell, AXIS_ON, "both");
}

#define WORKLOAD(name, slices, what)                                                                                   \
    {                                                                                                                  \
        .id = "persistence/" #name, .claim = what " The control has no hint and the default set-aside.",               \
        SLICES(slices), .shape = shape_workload, .run = CUDA_ONLY(measure_##name),                                     \
        .defaults = {[AXIS_AGENT] = "gpu",       [AXIS_MEMORY] = "device,pinned",                                      \
                     [AXIS_HINT] = "persisting", [AXIS_ROUTE] = "associate",                                           \
                     [AXIS_SIZE] = "0.3L2",      [AXIS_SET_ASIDE] = "0.5max",                                          \
                     [AXIS_NODE] = "near",       [AXIS_CACHE] = "warm",                                                \
                     [AXIS_ON] = "hot",          [AXIS_PROPERTY] = "",                                                 \
                     [AXIS_SHARE] = ",0.5"},                                                                           \
    }

#define HOT_SETS [AXIS_SIZE] = "0.05L2,0.1L2,0.2L2,0.3L2,0.4L2,0.5L2,0.7L2,1L2,2L2"
#define FEW_HOT_SETS [AXIS_SIZE] = "0.1L2,0.3L2,0.5L2,1L2"
#define SET_ASIDES [AXIS_SET_ASIDE] = "0,0.1max,0.2max,0.3max,0.4max,0.5max,0.6max,0.7max,0.8max,0.9max,max"
#define AS_FOUND [AXIS_SET_ASIDE] = "default"
#define AT_MOST [AXIS_SET_ASIDE] = "max"
#define UNHINTED [AXIS_HINT] = "none", AS_FOUND
#define STREAMING_TRAFFIC [AXIS_HINT] = "streaming", [AXIS_ON] = "traffic", AS_FOUND
#define EVERY_ROUTE [AXIS_ROUTE] = KERNEL_ROUTES ",apply," WINDOW_ROUTES
#define EVERY_HINT [AXIS_HINT] = GLOBAL_HINTS, [AXIS_ON] = "hot,traffic,both"
#define SHARES [AXIS_SHARE] = "0.25,0.5,0.75,1"
#define EVERY_KIND [AXIS_MEMORY] = DEVICE_KINDS "," HOST_KINDS

static const struct slice alternate_slices[] = {
    {PRESET_QUICK, {FEW_HOT_SETS, UNHINTED}},
    {PRESET_QUICK, {FEW_HOT_SETS}},
    {PRESET_DEFAULT, {HOT_SETS, UNHINTED}},
    {PRESET_DEFAULT, {HOT_SETS, STREAMING_TRAFFIC}},
    {PRESET_DEFAULT, {HOT_SETS, [AXIS_SET_ASIDE] = "0.5max,max"}},
    {PRESET_DEFAULT, {EVERY_ROUTE, [AXIS_SET_ASIDE] = "0,default,max"}},
    {PRESET_DEFAULT, {EVERY_HINT, AT_MOST}},
    {PRESET_DEFAULT, {SHARES, AT_MOST, [AXIS_ROUTE] = "stream"}},
    {PRESET_DEFAULT,
     {SHARES, AT_MOST, [AXIS_ROUTE] = "annotated,ptx", [AXIS_PROPERTY] = "interleaved,range,host-interleaved"}},
    {PRESET_DEFAULT, {EVERY_KIND, [AXIS_HINT] = "none,persisting"}},
    {PRESET_FULL, {HOT_SETS, SET_ASIDES, [AXIS_ROUTE] = "associate,stream"}},
    {PRESET_FULL, {EVERY_KIND, EVERY_ROUTE}},
    {PRESET_FULL, {EVERY_HINT, EVERY_ROUTE, AT_MOST}},
};

static const struct slice mixed_slices[] = {
    {PRESET_QUICK, {FEW_HOT_SETS, UNHINTED}},
    {PRESET_QUICK, {FEW_HOT_SETS, STREAMING_TRAFFIC}},
    {PRESET_QUICK, {FEW_HOT_SETS, [AXIS_SET_ASIDE] = "0.5max,max"}},
    {PRESET_DEFAULT, {HOT_SETS, UNHINTED}},
    {PRESET_DEFAULT, {HOT_SETS, STREAMING_TRAFFIC}},
    {PRESET_DEFAULT, {HOT_SETS, [AXIS_ON] = "both"}},
    {PRESET_DEFAULT, {HOT_SETS, SET_ASIDES}},
    {PRESET_DEFAULT, {EVERY_ROUTE}},
    {PRESET_DEFAULT, {EVERY_HINT}},
    {PRESET_DEFAULT, {STREAMING_TRAFFIC, [AXIS_ROUTE] = KERNEL_ROUTES ",stream"}},
    {PRESET_DEFAULT,
     {[AXIS_SIZE] = "0.6L2", [AXIS_ROUTE] = "stream", [AXIS_SHARE] = "0.1,0.25,0.4,0.5,0.6,0.75,0.9,1,fit"}},
    {PRESET_FULL, {HOT_SETS, SET_ASIDES, [AXIS_ROUTE] = "stream", [AXIS_SHARE] = "fit"}},
    {PRESET_FULL, {HOT_SETS, SET_ASIDES, [AXIS_HINT] = "streaming", [AXIS_ON] = "traffic"}},
    {PRESET_FULL, {EVERY_HINT, EVERY_ROUTE}},
    {PRESET_FULL, {[AXIS_MEMORY] = DEVICE_KINDS ",pinned", [AXIS_HINT] = "none,persisting"}},
    {PRESET_FULL, {[AXIS_SIZE] = "4L2", [AXIS_HINT] = "none,persisting"}},
};

static const struct slice gather_slices[] = {
    {PRESET_DEFAULT, {HOT_SETS, UNHINTED}},
    {PRESET_DEFAULT, {HOT_SETS, STREAMING_TRAFFIC}},
    {PRESET_DEFAULT, {HOT_SETS, [AXIS_ON] = "hot,both"}},
    {PRESET_FULL, {HOT_SETS, SET_ASIDES}},
    {PRESET_FULL, {EVERY_ROUTE}},
};

static const struct slice compete_slices[] = {
    {PRESET_DEFAULT, {FEW_HOT_SETS, UNHINTED}},
    {PRESET_DEFAULT, {FEW_HOT_SETS, [AXIS_ROUTE] = "stream", [AXIS_SHARE] = "1,fit"}},
    {PRESET_FULL, {FEW_HOT_SETS, SET_ASIDES, [AXIS_ROUTE] = "stream", [AXIS_SHARE] = "fit"}},
    {PRESET_FULL, {EVERY_ROUTE}},
};

const struct benchmark alternate_workload =
    WORKLOAD(alternate, alternate_slices, "One kernel reads a hot set, and the next copies other data.");
const struct benchmark mixed_workload =
    WORKLOAD(mixed, mixed_slices, "One kernel adds a hot set, over and over in order, to data that it copies.");
const struct benchmark gather_workload =
    WORKLOAD(gather, gather_slices, "One kernel adds random rows of a hot table to data that it copies.");
const struct benchmark compete_workload =
    WORKLOAD(compete, compete_slices, "Two streams run the mixed kernel, each with its own half of the hot set.");

static bool shape_cost(struct cell *cell)
{
    return shape_device_side(cell) && cell_is(cell, AXIS_HINT, "none") && cell_is(cell, AXIS_MEMORY, "device");
}

static const struct slice cost_slices[] = {
    {PRESET_QUICK, {[AXIS_SET_ASIDE] = "0,0.5max,max"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = "read,write,copy", SET_ASIDES}},
    {PRESET_FULL, {[AXIS_KERNEL] = "triad,memcpy,memset", SET_ASIDES}},
};

const struct benchmark set_aside_cost = {
    .id = "persistence/cost",
    .claim = "What a set-aside does to a kernel that has no hints. The control has the default set-aside.",
    SLICES(cost_slices),
    .defaults = {[AXIS_KERNEL] = "copy",
                 [AXIS_AGENT] = "gpu",
                 [AXIS_MEMORY] = "device",
                 [AXIS_HINT] = "none",
                 [AXIS_SIZE] = "512MiB",
                 [AXIS_SET_ASIDE] = "max",
                 [AXIS_CACHE] = "warm"},
    .shape = shape_cost,
    .run = CUDA_ONLY(measure_set_aside_cost),
};
