#include "suite/common/sides.h"

#include "suite/common/axes.h"
#include "suite/common/gpu_support.h"

_Static_assert((int)SIDE_CHUNK_BYTES == MEMLENS_CHUNK_BYTES && (int)SIDE_PAGE_BYTES == MEMLENS_PAGE_BYTES,
               "the kernels must read the library's map as it is meant");

bool sides_went(struct trial *t, int status, const char *cause)
{
    if (status == MEMLENS_ONE_SIDE || status == MEMLENS_UNCLEAR)
        return trial_skip(t, "%s", cause);
    return status == MEMLENS_OK || trial_error(t, "%s", cause);
}

static void destroy_sides(void *sides)
{
    memlens_sides_destroy(sides);
}

const struct memlens_sides *trial_sides(struct trial *t, void *buffer, size_t bytes)
{
    struct memlens_sides *sides;
    struct memlens_error error;

    if (t->machine->gpu.mig) /* the library knows a slice only by its name */
        trial_skip(t, "L2's sides cannot be told under MIG");
    if (t->ended ||
        !sides_went(t, memlens_sides_create(buffer, bytes, trial_tools(t)->stream, &sides, &error), error.message))
        return NULL;
    trial_defer(t, destroy_sides, sides);
    return sides;
}

size_t trial_size_by_side(struct trial *t)
{
    size_t bytes = trial_size(t);

    if (!bytes || !*cell_value(t->cell, &axis_side))
        return bytes;
    bytes -= bytes % SIDE_PAIR_BYTES;
    if (!bytes)
        trial_skip(t, "an array needs %d bytes to lie on both sides of L2", SIDE_PAIR_BYTES);
    else
        t->outcome->conditions.bytes = (double)bytes;
    return bytes;
}

size_t room_by_side(const struct cell *cell, size_t bytes)
{
    return *cell_value(cell, &axis_side) && bytes < SIDE_PAGE_BYTES ? SIDE_PAGE_BYTES : bytes;
}

const struct memlens_sides *array_sides(struct trial *t, struct span array, struct side_map *map)
{
    if ((uintptr_t)array.base % SIDE_PAIR_BYTES)
        trial_skip(t, "the driver gave an array that is not aligned to %d bytes", SIDE_PAIR_BYTES);

    const struct memlens_sides *sides = trial_sides(t, array.base, array.bytes);

    if (sides) {
        struct memlens_side_map found = memlens_sides_for_kernel(sides);

        *map = (struct side_map){found.pages, found.first_page, found.mask};
    }
    return sides;
}

const struct side_plan *trial_side_plan(struct trial *t, struct span a, struct span b, struct span out)
{
    struct side_plan *plan = trial_allocate(t, sizeof *plan);

    if (!plan)
        return NULL;

    const struct span arrays[] = {a, b, out};
    struct side_map *maps[] = {&plan->a, &plan->b, &plan->out};

    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const struct memlens_sides *sides = arrays[i].base ? array_sides(t, arrays[i], maps[i]) : NULL;

        if (sides)
            plan->multiprocessors = memlens_sides_for_kernel(sides).multiprocessors;
    }
    plan->multiprocessor_count = (unsigned)t->machine->gpu.multiprocessors;
    plan->far = cell_is(t->cell, &axis_side, "far");
    plan->tickets = &device_evidence(t)->tickets;
    return t->ended ? NULL : plan;
}
