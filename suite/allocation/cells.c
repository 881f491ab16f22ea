/* The cells of the allocation group. */
#include "suite/allocation/allocation.h"

#define OF_A_BUFFER "allocate,free,register,unregister,map,set-access"
#define OF_A_POOL "reuse,growth"

const struct axis axis_call = {"call", .words = OF_A_BUFFER "," OF_A_POOL ",context,init,stream,launch,graph,set-aside",
                               .bare = true};

const struct axis axis_pool = {"pool", "for reuse and growth: own, a new pool; default, the device's default pool",
                               .words = "own,default", .implied = "own"};

static const struct axis axis_round = {"round", "a call without memory has three cells, apart in time: 1, 2, 3",
                                       .words = "1,2,3", .implied = "1"};

#define ANY_POOLS (NEEDS_POOLS | NEEDS_HOST_POOLS | NEEDS_MANAGED_POOLS)

/* How a kind is made shows in what it needs. */
static const unsigned kinds_with[CALL_CONTEXT] = {
    [CALL_REGISTER] = NEEDS_HOST_REGISTER,
    [CALL_UNREGISTER] = NEEDS_HOST_REGISTER,
    [CALL_MAP] = NEEDS_VMM | NEEDS_HOST_VMM,
    [CALL_SET_ACCESS] = NEEDS_VMM | NEEDS_HOST_VMM | NEEDS_HOST_POOLS,
    [CALL_REUSE] = ANY_POOLS,
    [CALL_GROWTH] = ANY_POOLS,
};

static bool shape(struct cell *cell)
{
    enum call call = cell_choice(cell, &axis_call);
    const struct memory_kind *kind = cell_memory(cell);

    cell->needs |= NEEDS_GPU | (call == CALL_CONTEXT     ? NEEDS_FRESH_PROCESS
                                : call == CALL_SET_ASIDE ? NEEDS_SET_ASIDE
                                                         : 0);
    if (call == CALL_INIT) /* it is timed in a second process */
        cell->revision++;
    if (call != CALL_REUSE && call != CALL_GROWTH)
        cell_set(cell, &axis_pool, "");
    if (call >= CALL_CONTEXT) {
        cell_set(cell, &axis_memory, "");
        cell_set(cell, &axis_size, "");
        return true;
    }
    cell_set(cell, &axis_round, "");
    if (kind->needs & NEEDS_IPC) /* both processes are on one core */
        cell->revision++;
    if (cell_is(cell, &axis_pool, "default") && kind->place != PLACE_DEVICE)
        return false;
    return kind->place != PLACE_CHIP && (!kinds_with[call] || (kind->needs & kinds_with[call]));
}

static const struct dimension dimensions[] = {
    {&axis_call, .defaults = "allocate"}, {&axis_memory, .defaults = "device,registered,vmm,pool"},
    {&axis_pool, .defaults = "own"},      {&axis_size, .defaults = "2MiB"},
    {&axis_round, .defaults = "1"},
};

#define EVERY_KIND " memory=@device,@peer,@host"
#define WITHOUT_MEMORY "call=stream,launch,graph,set-aside"
#define EVERY_POOL " memory=pool,managed-pool pool=own,default"

/*
 * A host can be slow for some tens of milliseconds. So each call has three cells on each kind, far apart in
 * time. Host memory takes a millisecond to pin for every few MiB, so `default` has less of it.
 */
static const struct slice slices[] = {
    {PRESET_QUICK, "call=allocate,free memory=device,pinned"},
    {PRESET_QUICK, WITHOUT_MEMORY},
    {PRESET_DEFAULT, "call=" OF_A_BUFFER EVERY_KIND},
    {PRESET_DEFAULT, "call=" OF_A_POOL EVERY_POOL},

    {PRESET_DEFAULT, WITHOUT_MEMORY " round=2"},
    {PRESET_DEFAULT, "call=" OF_A_BUFFER EVERY_KIND " size=64KiB"},
    {PRESET_DEFAULT, "call=" OF_A_POOL EVERY_POOL " size=64KiB"},

    {PRESET_DEFAULT, "call=" OF_A_BUFFER " memory=@device,@peer size=64MiB"},
    {PRESET_DEFAULT, "call=" OF_A_BUFFER " memory=@host size=8MiB"},
    {PRESET_DEFAULT, "call=" OF_A_POOL EVERY_POOL " size=64MiB"},
    {PRESET_DEFAULT, WITHOUT_MEMORY " round=3"},
    {PRESET_DEFAULT, "call=context,init"},

    {PRESET_FULL, "call=" OF_A_BUFFER "," OF_A_POOL EVERY_KIND " size=64KiB,2MiB,64MiB"},
    {PRESET_FULL, "call=" OF_A_BUFFER " memory=device,pool,vmm size=1GiB"},
};

const struct benchmark allocation = {
    .id = "allocation",
    .claim = "The wall time of one call, or of all that it takes to allocate or free a kind of memory.",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_DRIVER,
    .exclusive = EXCLUSIVE_GPU | EXCLUSIVE_CPU | EXCLUSIVE_PEER_LINK, /* all GPUs share the kernel driver's locks */
    .in_slice_order = true,
    .shape = shape,
    .run = CUDA_ONLY(measure_allocation),
};
