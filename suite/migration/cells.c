/* The cells of the migration group. */
#include "suite/migration/migration.h"

#define MOVES "gpu-faults,cpu-faults,prefetch-to-gpu,prefetch-to-cpu"
#define ADVICE "none,read-mostly,prefer-device,prefer-host,accessed-by"

const struct axis axis_move = {"move", "of a migration: gpu-faults, cpu-faults, prefetch-to-gpu, prefetch-to-cpu",
                               .words = MOVES, .bare = true};
const struct axis axis_advice = {
    "advice", "for a migration: none, read-mostly, prefer-device, prefer-host, accessed-by", .words = ADVICE};

/* managed-host is managed memory with advice of its own. */
static bool shape(struct cell *cell)
{
    cell->needs |= NEEDS_CONCURRENT_MANAGED;
    return cell_memory(cell)->type == TYPE_MANAGED && cell_memory(cell)->place == PLACE_DEVICE;
}

static const struct dimension dimensions[] = {
    {&axis_move, .defaults = "gpu-faults"},
    {&axis_memory, .defaults = "managed"},
    {&axis_advice, .defaults = "none"},
    {&axis_size, .defaults = "16MiB"},
};

static const struct slice slices[] = {
    {PRESET_QUICK, "move=" MOVES},
    {PRESET_DEFAULT, "move=" MOVES " advice=" ADVICE},
    {PRESET_FULL, "move=" MOVES " memory=managed,managed-pool size=2MiB,64MiB,256MiB"},
};

const struct benchmark migration = {
    .id = "migration",
    .claim = "Bytes a second at which one side first reads, or is sent, managed memory that the other side wrote last.",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_DRIVER,
    .exclusive = EXCLUSIVE_GPU | EXCLUSIVE_HOST_LINK,
    .shape = shape,
    .run = CUDA_ONLY(measure_migration),
};
