/* The cells of the transfer group, and the copies that each stands for. */
#include "harness/matrix/quantity.h"
#include "suite/transfer/transfer.h"

const struct axis axis_method = {"method", "of a transfer: memcpy, 2d, 3d, batch, kernel",
                                 .words = "memcpy,2d,3d,batch,kernel", .bare = true};
static const struct axis axis_way = {"way",
                                     "what runs beside a transfer: one (nothing), both (its reverse), all (GPUs)",
                                     .words = "one,both,all", .implied = "one", .bare = true};

static bool is_own_memory(struct end end)
{
    return end.kind->place == PLACE_DEVICE && !end.device_step;
}

static bool can_be_on_another_gpu(const struct memory_kind *kind)
{
    return kind->place == PLACE_DEVICE && kind->type == TYPE_DEVICE && !(kind->needs & NEEDS_IPC);
}

static bool can_be_an_end(struct end end)
{
    return end.kind->place != PLACE_CHIP && (!end.device_step || can_be_on_another_gpu(end.kind));
}

/* The CPU copies such memory through the driver's own pinned buffers. */
static bool is_staged(const struct cell *cell, struct end from, struct end to)
{
    const struct memory_kind *far = (far_end_of((struct end[]){from, to}) == END_TO ? to : from).kind;

    return !cell_is(cell, &axis_method, "kernel") && far->place == PLACE_HOST && far->type != TYPE_PINNED;
}

/* A small copy is mostly the call, and so is each piece of a batch. */
static bool is_the_drivers_work(const struct cell *cell, struct end from, struct end to)
{
    struct quantity size;

    if (quantity_parse(cell_value(cell, &axis_size), &size) && size.base == BASE_BYTES &&
        size.factor < (double)(4 * MIB))
        return true;
    return is_staged(cell, from, to) || cell_is(cell, &axis_method, "batch");
}

static void declare_traits(struct cell *cell, struct end from, struct end to)
{
    struct traits *traits = &cell->traits;

    if (from.kind->place == PLACE_HOST || to.kind->place == PLACE_HOST) {
        traits->bound = cell_is(cell, &axis_method, "kernel") ? BOUND_LINK : BOUND_ENGINE;
        traits->limit = (struct limit){LIMIT_LINK, 1};
        SET_STRING(traits->family, is_own_memory(from) ? "/to-host" : "/to-gpu");
    } else if (is_own_memory(from) && is_own_memory(to)) {
        traits->limit = (struct limit){LIMIT_PINS, 0.5}; /* each byte is read and written, and counts once */
        SET_STRING(traits->family, "/within");
    } else {
        SET_STRING(traits->family, is_own_memory(from) ? "/to-peer" : "/from-peer");
    }
    if (is_the_drivers_work(cell, from, to))
        traits->bound = BOUND_DRIVER;
}

static bool shape(struct cell *cell)
{
    struct end from = cell_end(cell, END_FROM), to = cell_end(cell, END_TO);
    bool over_host_link = from.kind->place == PLACE_HOST || to.kind->place == PLACE_HOST;

    if (cell_is(cell, &axis_size, "auto"))
        cell_set(cell, &axis_size, is_staged(cell, from, to) ? "16MiB" : over_host_link ? "64MiB" : "256MiB");
    cell->needs |= NEEDS_GPU | (cell_is(cell, &axis_method, "batch") ? NEEDS_BATCHES : 0);
    if (cell_is(cell, &axis_method, "kernel"))
        cell->needs |= from.kind->gpu_needs | to.kind->gpu_needs;
    declare_traits(cell, from, to);
    if (cell_is(cell, &axis_way, "both") && is_own_memory(from) && is_own_memory(to) &&
        !is_the_drivers_work(cell, from, to)) /* the reverse copies are queued many at a time */
        cell->revision++;
    if (!can_be_an_end(from) || !can_be_an_end(to) || !(is_own_memory(from) || is_own_memory(to)))
        return false;
    if (!cell_is(cell, &axis_way, "all"))
        return true;
    /* Of the kinds of host memory, every GPU is sure to reach only this one. */
    cell->exclusive |= EXCLUSIVE_PEER_LINK;
    return (cell_is(cell, &axis_from, "pinned") && can_be_on_another_gpu(to.kind)) ||
           (cell_is(cell, &axis_to, "pinned") && can_be_on_another_gpu(from.kind));
}

/* The run's own GPU makes the timed copy, so it writes to a `to-device` and reads from a `from-device`. */
size_t transfer_flows(const struct cell *cell, int gpu_count, struct flow flows[FLOWS_MOST])
{
    struct end from = cell_end(cell, END_FROM), to = cell_end(cell, END_TO);

    flows[0] = (struct flow){{from, to}, 0};
    if (cell_is(cell, &axis_way, "one"))
        return 1;
    if (cell_is(cell, &axis_way, "both")) {
        flows[1] = (struct flow){{to, from}, from.device_step + to.device_step};
        return 2;
    }
    for (int step = 1; step < gpu_count && step < FLOWS_MOST; step++) {
        flows[step] = (struct flow){{from, to}, step};
        flows[step].ends[is_own_memory(from) ? END_FROM : END_TO].device_step = step;
    }
    return (size_t)gpu_count;
}

static const struct dimension dimensions[] = {
    {&axis_method, .defaults = "memcpy"},      {&axis_way, .defaults = "one"},
    {&axis_from, .defaults = "pinned,device"}, {&axis_to, .defaults = "device,pinned"},
    {&axis_from_device, .defaults = "0"},      {&axis_to_device, .defaults = "0"},
    {&axis_size, .defaults = "auto"},          {&axis_from_node, .defaults = "near"},
    {&axis_to_node, .defaults = "near"},
};

/* A slice each way. */
/* clang-format off */
#define BETWEEN(preset, host, device, terms) \
    {preset, "from=" host " to=" device " " terms}, {preset, "from=" device " to=" host " " terms}
/* clang-format on */

#define OTHER_GPUS "1,2,3,4,5,6,7"
#define MORE_GPUS "8,9,10,11,12,13,14,15"
#define EITHER_ENGINE "method=memcpy,kernel "
#define GPU_WRITES EITHER_ENGINE "way=one,both from=device to=device,pool,vmm to-device="
#define GPU_READS EITHER_ENGINE "from=device to=device from-device="

/* Sizes go down, so that one buffer serves them all. */
static const struct slice slices[] = {
    BETWEEN(PRESET_QUICK, "pinned", "device", "way=both,one"),
    BETWEEN(PRESET_QUICK, "pinned,pageable", "device", "size=16MiB,8B"),

    BETWEEN(PRESET_DEFAULT, "pinned", "device", "size=256MiB"),
    BETWEEN(PRESET_DEFAULT, "@host", "device", "way=both,one"),
    BETWEEN(PRESET_DEFAULT, "@host", "device", "method=kernel"),
    BETWEEN(PRESET_DEFAULT, "@host", "device", "size=8B"),
    BETWEEN(PRESET_DEFAULT, "pinned,pageable", "device", "size=4MiB,1MiB,256KiB,64KiB,4KiB"),
    BETWEEN(PRESET_DEFAULT, "pinned", "device", "method=2d,3d,batch"),
    BETWEEN(PRESET_DEFAULT, "pinned", "device", "method=kernel way=both"),
    BETWEEN(PRESET_DEFAULT, "pinned", "@device", ""),
    BETWEEN(PRESET_DEFAULT, "pinned", "device", "way=all"),
    {PRESET_DEFAULT, GPU_WRITES "0," OTHER_GPUS},
    {PRESET_DEFAULT, GPU_READS OTHER_GPUS},

    BETWEEN(PRESET_FULL, "pinned", "device", EITHER_ENGINE "size=10GiB,1GiB"),
    BETWEEN(PRESET_FULL, "pinned", "device", "way=both,one size=512MiB"),
    BETWEEN(PRESET_FULL, "pageable", "device", "size=256MiB,64MiB"),
    BETWEEN(PRESET_FULL, "@host", "@device", EITHER_ENGINE "way=both,one"),
    BETWEEN(PRESET_FULL, "@host", "device", "size=16MiB,4MiB,1MiB,256KiB,64KiB,4KiB"),
    BETWEEN(PRESET_FULL, "@host", "device", "method=2d,3d,batch size=16MiB"),
    BETWEEN(PRESET_FULL, "pinned", "device", "method=kernel way=all"),
    {PRESET_FULL, "from=pinned to=device from-node=far"},
    {PRESET_FULL, "from=device to=pinned to-node=far"},
    {PRESET_FULL, GPU_WRITES MORE_GPUS},
    {PRESET_FULL, GPU_READS MORE_GPUS},
};

const struct benchmark transfer = {
    .id = "transfer",
    .claim = "One copy between two memories and the wait for it: its time, or from 64 KiB on the bytes moved a second.",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_COPY,
    .exclusive = EXCLUSIVE_GPU,
    .shape = shape,
    .run = CUDA_ONLY(measure_transfer),
};
