/* A range of addresses that grows and shrinks in place, a granule at a time, as PyTorch's expandable segments do. */
#include "harness/memory/cuda/common.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

enum { GRANULES = 3 };

struct segment {
    struct trial *t;
    CUmemAllocationProp properties;
    CUdeviceptr start;
    size_t granule, made, mapped;
    CUmemGenericAllocationHandle handles[2 * GRANULES];
    struct contents contents[2 * GRANULES]; /* of each handle */
    size_t at[GRANULES];                    /* the handle that is mapped there */
};

static struct buffer part_of(const struct segment *segment, const void *start, size_t index)
{
    return (struct buffer){memory_kind_named("vmm"), segment->granule, .ordinal = segment->properties.location.id,
                           .device = (char *)start + index * segment->granule};
}

static int map_next(struct segment *segment, size_t handle, struct error *error)
{
    CUdeviceptr end = segment->start + segment->mapped * segment->granule;

    if (handle == segment->made) {
        DRIVER_STEP(cuMemCreate, &segment->handles[handle], segment->granule, &segment->properties, 0);
        segment->made++;
    }
    DRIVER_STEP(cuMemMap, end, segment->granule, 0, segment->handles[handle], 0);
    segment->at[segment->mapped++] = handle;
    return vmm_grant((void *)end, segment->granule, segment->properties.location.id, error);
}

/* Maps that handle at the end. If it is a new one, it is made and written first. */
static bool grow(struct segment *segment, size_t handle)
{
    const struct buffer part = part_of(segment, (void *)segment->start, segment->mapped);
    bool is_new = handle == segment->made;
    struct error error;

    segment->contents[handle].seed = (uint32_t)handle + 1;
    return trial_memory_ok(segment->t, map_next(segment, handle, &error), part.kind, part.bytes, &error) &&
           (!is_new || buffer_write(segment->t, &part, part.bytes, segment->contents[handle]));
}

static bool shrink_to(struct segment *segment, size_t granules)
{
    while (segment->mapped > granules)
        if (!DRIVER_OK(segment->t, cuMemUnmap, segment->start + --segment->mapped * segment->granule, segment->granule))
            return false;
    return true;
}

static void expect_granules(struct segment *segment, const char *what, const void *start)
{
    for (size_t i = 0; i < segment->mapped; i++) {
        const struct buffer part = part_of(segment, start, i);

        expect_contents(segment->t, what, &part, part.bytes, segment->contents[segment->at[i]]);
    }
}

static void exercise(struct segment *segment)
{
    struct trial *t = segment->t;
    const struct buffer *copy = trial_array(t, "device", GRANULES * segment->granule);
    const void *start = (void *)segment->start;

    if (!copy || !grow(segment, 0) || !grow(segment, 1) || !grow(segment, 2))
        return;
    expect_granules(segment, "growing keeps the data", start);
    if (!shrink_to(segment, 1))
        return;
    expect_granules(segment, "shrinking keeps the rest", start);
    /* A new handle takes the place of the second, which moves on. A stale translation would mix the two up. */
    if (!grow(segment, 3) || !grow(segment, 1))
        return;
    expect_granules(segment, "addresses lead to their new memory", start);
    if (RUNTIME_OK(t, cudaMemcpyAsync, copy->device, start, GRANULES * segment->granule, cudaMemcpyDeviceToDevice,
                   cudaStreamPerThread))
        expect_granules(segment, "one copy spans the mappings", copy->device);
}

static void expands(struct trial *t)
{
    struct segment segment = {
        t, .properties = {CU_MEM_ALLOCATION_TYPE_PINNED,
                          .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = t->machine->gpu.ordinal}}};

    if (!DRIVER_OK(t, cuMemGetAllocationGranularity, &segment.granule, &segment.properties,
                   CU_MEM_ALLOC_GRANULARITY_MINIMUM) ||
        !DRIVER_OK(t, cuMemAddressReserve, &segment.start, GRANULES * segment.granule, 0, 0, 0))
        return;
    exercise(&segment);
    RUNTIME_OK(t, cudaDeviceSynchronize, );
    shrink_to(&segment, 0);
    while (segment.made)
        DRIVER_OK(t, cuMemRelease, segment.handles[--segment.made]);
    DRIVER_OK(t, cuMemAddressFree, segment.start, GRANULES * segment.granule);
}

const struct check pool_expandable = {
    .id = "pool/expandable",
    .claim = "A reserved range grows and shrinks in place, and each address leads to the memory mapped there last.",
    .source = "cuMemMap; cuMemUnmap",
    .needs = NEEDS_VMM,
    .run = expands,
};
