/* One store that reaches two GPUs through the NVSwitch, as NCCL's collectives make it. */
#include "harness/memory/cuda/common.h"
#include "kernels/checks/multicast.h"
#include "kernels/toolkit.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

enum { MEMBERS = 2, BYTES = 64 << 10 };

struct team {
    CUmulticastObjectProp properties;
    size_t granule;
    CUmemGenericAllocationHandle object;
    bool created;
    void *address; /* that reaches every member */
    struct member {
        struct buffer buffer;
        bool bound;
    } members[MEMBERS];
};

static int bind_member(struct team *team, struct member *member, struct error *error)
{
    struct buffer *buffer = &member->buffer;
    const CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                            .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = buffer->ordinal}};
    CUmemGenericAllocationHandle handle;

    RUNTIME_STEP(cudaSetDevice, buffer->ordinal);
    DRIVER_STEP(cuMemCreate, &handle, team->granule, &properties, 0);
    RETURN_IF_FAILED(vmm_map(handle, team->granule, team->granule, &buffer->device, error));
    RETURN_IF_FAILED(vmm_grant(buffer->device, team->granule, buffer->ordinal, error));
    DRIVER_STEP(cuMulticastBindAddr, team->object, 0, (CUdeviceptr)buffer->device, team->granule, 0);
    member->bound = true;
    return 0;
}

/* Binding and mapping block until every member is added, so a refusal of one must end this before them. */
static int form_team(struct team *team, struct error *error)
{
    int own = team->members[0].buffer.ordinal;
    CUdeviceptr address;

    DRIVER_STEP(cuMulticastGetGranularity, &team->granule, &team->properties, CU_MULTICAST_GRANULARITY_MINIMUM);
    team->properties.size = team->granule;
    DRIVER_STEP(cuMulticastCreate, &team->object, &team->properties);
    team->created = true;
    FOR_EACH (const struct member, member, team->members, MEMBERS)
        DRIVER_STEP(cuMulticastAddDevice, team->object, member->buffer.ordinal);
    FOR_EACH (struct member, member, team->members, MEMBERS)
        RETURN_IF_FAILED(bind_member(team, member, error));
    RUNTIME_STEP(cudaSetDevice, own);
    DRIVER_STEP(cuMemAddressReserve, &address, team->granule, team->granule, 0, 0);
    team->address = (void *)address;
    DRIVER_STEP(cuMemMap, address, team->granule, 0, team->object, 0);
    return vmm_grant(team->address, team->granule, own, error);
}

static int unbind(const struct team *team, const struct member *member, struct error *error)
{
    DRIVER_STEP(cuMulticastUnbind, team->object, member->buffer.ordinal, 0, team->granule);
    return 0;
}

static void disband(struct trial *t, const struct team *team)
{
    struct error error;

    RUNTIME_OK(t, cudaSetDevice, t->machine->gpu.ordinal);
    RUNTIME_OK(t, cudaDeviceSynchronize, );
    if (team->address)
        vmm_unmap(team->address, team->granule);
    FOR_EACH (const struct member, member, team->members, MEMBERS) {
        if (member->bound)
            trial_memory_ok(t, unbind(team, member, &error), member->buffer.kind, team->granule, &error);
        if (member->buffer.device)
            vmm_unmap(member->buffer.device, team->granule);
    }
    if (team->created)
        DRIVER_OK(t, cuMemRelease, team->object);
}

static bool is_offered(struct trial *t, const struct team *team)
{
    int offered = 0, built = 0;

    FOR_EACH (const struct member, member, team->members, MEMBERS) {
        driver_open()->cuDeviceGetAttribute(&offered, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED, member->buffer.ordinal);
        if (!offered)
            return trial_skip(t, "the driver announces no multicast for these GPUs");
    }
    return RUNTIME_OK(t, toolkit_code_capability, &built) &&
           (built >= 90 || trial_skip(t, "this build has no code for compute capability 9.0 or later"));
}

static void store_and_verify(struct trial *t, const struct team *team)
{
    const struct contents contents = {.seed = SEED_A};

    FOR_EACH (const struct member, member, team->members, MEMBERS)
        buffer_write(t, &member->buffer, BYTES, (struct contents){SEED_A, .poison = true});
    if (t->ended ||
        !RUNTIME_OK(t, multicast_write, contents, team->address, BYTES / sizeof(uint32_t), cudaStreamPerThread) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, cudaStreamPerThread))
        return;
    expect_contents(t, "reaches this GPU", &team->members[0].buffer, BYTES, contents);
    expect_contents(t, "reaches its peer", &team->members[1].buffer, BYTES, contents);
}

static void reaches_both(struct trial *t)
{
    const struct memory_kind *kind = memory_kind_named("vmm");
    struct team team = {{MEMBERS, BYTES, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0},
                        .members = {{.buffer = {kind, BYTES, .ordinal = t->machine->gpu.ordinal}},
                                    {.buffer = {kind, BYTES, .ordinal = t->machine->gpu.peer}}}};
    struct error error;

    if (!is_offered(t, &team))
        return;
    if (trial_memory_ok(t, form_team(&team, &error), kind, BYTES, &error))
        store_and_verify(t, &team);
    disband(t, &team);
}

const struct check multicast_store = {
    .id = "multicast/store",
    .claim = "Where two GPUs announce multicast, an object can be made and bound, and one store reaches both.",
    .source = "cuMulticastCreate; cuMulticastBindAddr; PTX multimem.st",
    .needs = NEEDS_VMM | NEEDS_VMM_IPC | NEEDS_PEER,
    .run = reaches_both,
};
