/* The cells of the persistence group. The size is the hot set's, and the memory is where the hot set lies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"

static bool parse_share(const char *text, char value[AXIS_VALUE_BYTES])
{
    char *end;
    double share = round(strtod(text, &end) * 1e4) / 1e4;

    snprintf(value, AXIS_VALUE_BYTES, "%g", share);
    return !*end && share > 0 && share <= 1;
}

/* In the order of enum property. */
const struct axis axis_property = {"property", .words = "interleaved,range,host-interleaved,range-streaming"};
const struct axis axis_share = {"share", "that property's share, or a window's hitRatio: 0.5, fit, 0.9fit",
                                .words = "fit,0.9fit", .parse = parse_share, .forms = "a number above 0 and up to 1"};

static bool shape_device_side(struct cell *cell)
{
    if (!cell_is(cell, &axis_set_aside, "default"))
        cell->needs |= NEEDS_SET_ASIDE;
    return cell_is(cell, &axis_agent, "gpu") && cell_memory(cell)->place != PLACE_CHIP &&
           cell_is(cell, &axis_cache, "warm");
}

/* A share without a property is a window's hitRatio; with one it belongs to a persisting hot set. */
static bool shape_share(struct cell *cell)
{
    if (cell_has_tag(cell, &axis_route, "window"))
        return !*cell_value(cell, &axis_property);
    if (*cell_value(cell, &axis_share) && !*cell_value(cell, &axis_property))
        cell_set(cell, &axis_property, "interleaved");
    return !*cell_value(cell, &axis_property) ||
           (cell_has_tag(cell, &axis_route, "property") && cell_is(cell, &axis_hint, "persisting") &&
            cell_is(cell, &axis_on, "hot") && *cell_value(cell, &axis_share) &&
            !cell_is(cell, &axis_property, cell_is(cell, &axis_route, "ptx") ? "host-interleaved" : "range-streaming"));
}

static bool route_reaches_arrays(const struct cell *cell)
{
    if (cell_is(cell, &axis_on, "both"))
        return cell_is(cell, &axis_hint, "persisting") &&
               (cell_has_tag(cell, &axis_route, "property") || cell_has_tag(cell, &axis_route, "staged"));
    return cell_is(cell, &axis_on, "hot") ||
           !(cell_has_tag(cell, &axis_route, "before") || cell_has_tag(cell, &axis_route, "loads"));
}

/* The control of a staged route takes that route, so there is no such cell without a hint. */
static bool shape_workload(struct cell *cell)
{
    static const struct axis *const of_a_hint[] = {&axis_route, &axis_on, &axis_property, &axis_share};

    if (!shape_device_side(cell))
        return false;
    if (!cell_is(cell, &axis_hint, "none"))
        return shape_route(cell) && route_reaches_arrays(cell) && shape_share(cell);
    for (size_t i = 0; i < COUNT_OF(of_a_hint); i++)
        cell_set(cell, of_a_hint[i], "");
    return true;
}

/* By side, only the hot set has a hint: persisting by the PTX route, as a whole or with a streaming rest. */
static bool shape_mixed(struct cell *cell)
{
    if (!shape_workload(cell))
        return false;

    bool persists = cell_is(cell, &axis_hint, "persisting") && cell_is(cell, &axis_route, "ptx") &&
                    cell_is(cell, &axis_on, "hot") &&
                    (!*cell_value(cell, &axis_property) || cell_is(cell, &axis_property, "range-streaming"));

    return !*cell_value(cell, &axis_side) || (shape_side(cell) && (persists || cell_is(cell, &axis_hint, "none")));
}

/* It has no output, and of the routes in a kernel only an access property reaches an atomic. */
static bool shape_histogram(struct cell *cell)
{
    return shape_workload(cell) && !cell_is(cell, &axis_on, "inputs") && !cell_is(cell, &axis_on, "output") &&
           cell_memory(cell)->place == PLACE_DEVICE && !cell_has_tag(cell, &axis_route, "staged") &&
           (cell_is(cell, &axis_on, "traffic") || cell_has_tag(cell, &axis_route, "property") ||
            !cell_has_tag(cell, &axis_route, "kernel"));
}

/* clang-format off */
#define WORKLOAD_DIMENSIONS                                                                                            \
    {&axis_agent, .defaults = "gpu"},       {&axis_memory, .defaults = "device,pinned"},                               \
    {&axis_hint, .defaults = "persisting"}, {&axis_route, .defaults = "associate,ptx"},                                \
    {&axis_size, .defaults = "0.3L2"},      {&axis_set_aside, .defaults = "0.5max"},                                   \
    {&axis_node, .defaults = "near"},       {&axis_cache, .defaults = "warm"},                                         \
    {&axis_on, .defaults = "hot"},          {&axis_property, .defaults = ""},                                          \
    {&axis_share, .defaults = ",0.5"}
/* clang-format on */

static const struct dimension workload_dimensions[] = {WORKLOAD_DIMENSIONS};
static const struct dimension mixed_dimensions[] = {WORKLOAD_DIMENSIONS, {&axis_side, .defaults = ""}};

#define WORKLOAD(name, dimensions_, shape_, what)                                                                      \
    {                                                                                                                  \
        .id = "persistence/" #name, .claim = what " The control has no hint and the default set-aside.",               \
        DIMENSIONS(dimensions_), SLICES(name##_slices), .bound = BOUND_REUSE, .exclusive = EXCLUSIVE_GPU,              \
        .shape = (shape_), .revision = 3, .run = CUDA_ONLY(measure_##name),                                            \
    }

#define HOT_SETS "size=0.05L2,0.1L2,0.2L2,0.3L2,0.4L2,0.5L2,0.7L2,1L2,2L2 "
#define FEW_HOT_SETS "size=0.1L2,0.3L2,0.5L2,1L2 "
#define SET_ASIDES "set-aside=0,0.1max,0.2max,0.3max,0.4max,0.5max,0.6max,0.7max,0.8max,0.9max,max "
#define UNHINTED "hint=none set-aside=default "
#define STREAMING_TRAFFIC "hint=streaming on=traffic set-aside=default "
#define EVERY_ROUTE "route=@kernel,@before,@window "
#define EVERY_HINT "hint=@global on=hot,traffic,both "
#define SHARES "share=0.25,0.5,0.75,1 "
#define LEADING_PART "route=ptx property=range-streaming share=0.9fit "
#define EVERY_KIND "memory=@device,@peer,@host "

static const struct slice alternate_slices[] = {
    {PRESET_QUICK, FEW_HOT_SETS UNHINTED},
    {PRESET_QUICK, FEW_HOT_SETS},
    {PRESET_DEFAULT, HOT_SETS UNHINTED},
    {PRESET_DEFAULT, HOT_SETS STREAMING_TRAFFIC},
    {PRESET_DEFAULT, HOT_SETS "set-aside=0.5max,max"},
    {PRESET_DEFAULT, "route=@property,apply,@window set-aside=0,default"},
    {PRESET_DEFAULT, EVERY_ROUTE "set-aside=max"},
    {PRESET_DEFAULT, EVERY_HINT "set-aside=max"},
    {PRESET_DEFAULT, SHARES "set-aside=max route=stream"},
    {PRESET_DEFAULT, SHARES "set-aside=max route=annotated,ptx property=interleaved,range,host-interleaved"},
    {PRESET_DEFAULT, EVERY_KIND "hint=none,persisting"},
    {PRESET_FULL, HOT_SETS SET_ASIDES "route=associate,stream"},
    {PRESET_FULL, EVERY_KIND "route=@property,apply,@window"},
    {PRESET_FULL, EVERY_ROUTE "set-aside=0,default,0.5max"},
    {PRESET_FULL, EVERY_HINT EVERY_ROUTE "set-aside=max"},
};

static const struct slice mixed_slices[] = {
    {PRESET_QUICK, FEW_HOT_SETS UNHINTED},
    {PRESET_QUICK, FEW_HOT_SETS STREAMING_TRAFFIC},
    {PRESET_QUICK, FEW_HOT_SETS "set-aside=0.5max,max"},
    {PRESET_DEFAULT, HOT_SETS UNHINTED},
    {PRESET_DEFAULT, HOT_SETS STREAMING_TRAFFIC},
    {PRESET_DEFAULT, HOT_SETS "on=both"},
    {PRESET_DEFAULT, HOT_SETS SET_ASIDES},
    {PRESET_DEFAULT, EVERY_ROUTE},
    {PRESET_DEFAULT, EVERY_HINT},
    {PRESET_DEFAULT, STREAMING_TRAFFIC "route=@kernel,stream"},
    {PRESET_DEFAULT, "hint=streaming on=inputs,output set-aside=default"},
    {PRESET_DEFAULT, "size=0.6L2 route=stream share=0.1,0.25,0.4,0.5,0.6,0.75,0.9,1,fit"},
    {PRESET_DEFAULT, "memory=@device,pinned"},
    {PRESET_DEFAULT, STREAMING_TRAFFIC "memory=@device"},
    {PRESET_DEFAULT, LEADING_PART "size=0.4L2,0.5L2,0.64L2,0.7L2,1L2,2L2 set-aside=0.6max"},
    {PRESET_DEFAULT, "side=near,far size=0.32L2 hint=none,persisting route=ptx set-aside=0.6max"},
    {PRESET_DEFAULT, LEADING_PART "side=near size=0.5L2,0.64L2,1L2 set-aside=0.8max"},
    {PRESET_FULL, HOT_SETS SET_ASIDES "route=stream share=fit"},
    {PRESET_FULL, HOT_SETS SET_ASIDES "hint=streaming on=traffic"},
    {PRESET_FULL, EVERY_HINT EVERY_ROUTE},
    {PRESET_FULL, EVERY_ROUTE "hint=streaming on=inputs,output set-aside=default"},
    {PRESET_FULL, "memory=@device,@peer,pinned hint=none,persisting"},
    {PRESET_FULL, "size=4L2 hint=none,persisting"},
};

static const struct slice gather_slices[] = {
    {PRESET_DEFAULT, HOT_SETS UNHINTED},
    {PRESET_DEFAULT, HOT_SETS STREAMING_TRAFFIC},
    {PRESET_DEFAULT, HOT_SETS "on=hot,both"},
    {PRESET_FULL, HOT_SETS SET_ASIDES},
    {PRESET_FULL, EVERY_ROUTE},
};

static const struct slice compete_slices[] = {
    {PRESET_DEFAULT, FEW_HOT_SETS UNHINTED},
    {PRESET_DEFAULT, FEW_HOT_SETS "route=stream share=1,fit"},
    {PRESET_FULL, FEW_HOT_SETS SET_ASIDES "route=stream share=fit"},
    {PRESET_FULL, EVERY_ROUTE},
};

static const struct slice histogram_slices[] = {
    {PRESET_DEFAULT, "size=0.3L2,0.5L2,1L2 " UNHINTED},
    {PRESET_DEFAULT, "size=0.3L2,0.5L2,1L2 " STREAMING_TRAFFIC},
    {PRESET_DEFAULT, "size=0.3L2,0.5L2,1L2 set-aside=max"},
    {PRESET_FULL, HOT_SETS UNHINTED},
    {PRESET_FULL, HOT_SETS STREAMING_TRAFFIC},
    {PRESET_FULL, HOT_SETS "set-aside=0.5max,max"},
    {PRESET_FULL, EVERY_ROUTE "size=0.5L2 set-aside=max"},
};

const struct benchmark alternate_workload = WORKLOAD(alternate, workload_dimensions, shape_workload,
                                                     "One kernel reads a hot set, and the next copies other data.");
const struct benchmark mixed_workload = WORKLOAD(
    mixed, mixed_dimensions, shape_mixed, "One kernel adds a hot set, over and over in order, to data that it copies.");
const struct benchmark gather_workload = WORKLOAD(gather, workload_dimensions, shape_workload,
                                                  "One kernel adds random rows of a hot table to data that it copies.");
const struct benchmark compete_workload =
    WORKLOAD(compete, workload_dimensions, shape_workload,
             "Two streams run the mixed kernel, each with its own half of the hot set.");
const struct benchmark histogram_workload =
    WORKLOAD(histogram, workload_dimensions, shape_histogram,
             "One kernel counts the values of its input in a hot table, with atomics.");

static bool shape_cost(struct cell *cell)
{
    cell->traits.limit = (struct limit){LIMIT_PINS, 1};
    add_kernel_needs(cell);
    return shape_device_side(cell) && cell_is(cell, &axis_hint, "none") && cell_is(cell, &axis_memory, "device") &&
           (!*cell_value(cell, &axis_side) || (shape_side(cell) && has_kernel_by_side(cell)));
}

static const struct dimension cost_dimensions[] = {
    {&axis_kernel, .defaults = "copy"}, {&axis_agent, .defaults = "gpu"},   {&axis_memory, .defaults = "device"},
    {&axis_hint, .defaults = "none"},   {&axis_size, .defaults = "512MiB"}, {&axis_set_aside, .defaults = "max"},
    {&axis_cache, .defaults = "warm"},  {&axis_side, .defaults = ""},
};

static const struct slice cost_slices[] = {
    {PRESET_QUICK, "set-aside=0,0.5max,max"},
    {PRESET_DEFAULT, SET_ASIDES "kernel=read,write,copy"},
    {PRESET_DEFAULT, "set-aside=0,0.3max,0.5max,0.7max,0.9max,max kernel=write,copy side=near,far"},
    {PRESET_FULL, SET_ASIDES "kernel=triad,@library"},
};

const struct benchmark set_aside_cost = {
    .id = "persistence/cost",
    .claim = "What a set-aside does to a kernel that has no hints. The control has the default set-aside.",
    DIMENSIONS(cost_dimensions),
    SLICES(cost_slices),
    .bound = BOUND_DRAM,
    .exclusive = EXCLUSIVE_GPU,
    .shape = shape_cost,
    .run = CUDA_ONLY(measure_set_aside_cost),
};
