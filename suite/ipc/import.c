/* This process exports memory by each sort of handle, and its partner imports it. */
#include <unistd.h>

#include "harness/memory/cuda/common.h"
#include "harness/worker/partner.h"
#include "memlens.h"
#include "suite/classify/pointer_answers.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

enum sort { SORT_LEGACY, SORT_POOL, SORT_VMM };

/* What travels to the importer, and what it found. */
struct parcel {
    enum sort sort;
    int ordinal;
    size_t bytes;
    cudaIpcMemHandle_t handle;
    struct cudaMemPoolPtrExportData in_pool;

    int status;
    struct error error;
    uint64_t wrong;
    bool one_address; /* for two imports */
    struct cudaPointerAttributes runtime;
    struct memlens_pointer_details memlens;
    bool range_is_right;
};

/* One side's hold on the memory. */
struct hold {
    void *addresses[2]; /* the importer's second import too */
    size_t bytes;
    cudaMemPool_t pool;
    enum sort sort;
    bool imported;
    int descriptor;
};

static int map_handle(struct hold *hold, size_t index, CUmemGenericAllocationHandle handle, int ordinal,
                      struct error *error)
{
    RETURN_IF_FAILED(vmm_map(handle, hold->bytes, 0, &hold->addresses[index], error));
    return vmm_grant(hold->addresses[index], hold->bytes, ordinal, error);
}

static int export_memory(struct hold *hold, struct parcel *parcel, struct error *error)
{
    const struct cudaMemPoolProps pool = {cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor,
                                          .location = {.type = cudaMemLocationTypeDevice, .id = parcel->ordinal}};
    const CUmemAllocationProp mapping = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                         .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = parcel->ordinal}};
    CUmemGenericAllocationHandle handle;

    if (hold->sort == SORT_LEGACY) {
        RUNTIME_STEP(cudaMalloc, hold->addresses, hold->bytes);
        RUNTIME_STEP(cudaIpcGetMemHandle, &parcel->handle, hold->addresses[0]);
    } else if (hold->sort == SORT_POOL) {
        RUNTIME_STEP(cudaMemPoolCreate, &hold->pool, &pool);
        RUNTIME_STEP(cudaMemPoolExportToShareableHandle, &hold->descriptor, hold->pool, pool.handleTypes, 0);
        RUNTIME_STEP(cudaMallocFromPoolAsync, hold->addresses, hold->bytes, hold->pool, cudaStreamPerThread);
        RUNTIME_STEP(cudaMemPoolExportPointer, &parcel->in_pool, hold->addresses[0]);
    } else {
        DRIVER_STEP(cuMemGetAllocationGranularity, &hold->bytes, &mapping, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
        DRIVER_STEP(cuMemCreate, &handle, hold->bytes, &mapping, 0);
        DRIVER_STEP(cuMemExportToShareableHandle, &hold->descriptor, handle, mapping.requestedHandleTypes, 0);
        RETURN_IF_FAILED(map_handle(hold, 0, handle, parcel->ordinal, error));
    }
    parcel->bytes = hold->bytes;
    return 0;
}

static int import_memory(struct hold *hold, size_t index, struct parcel *parcel, struct error *error)
{
    const struct cudaMemAccessDesc access = {{.type = cudaMemLocationTypeDevice, .id = parcel->ordinal},
                                             cudaMemAccessFlagsProtReadWrite};
    void *descriptor = (void *)(intptr_t)hold->descriptor;
    CUmemGenericAllocationHandle handle;

    if (hold->sort == SORT_LEGACY) {
        RUNTIME_STEP(cudaIpcOpenMemHandle, &hold->addresses[index], parcel->handle, cudaIpcMemLazyEnablePeerAccess);
    } else if (hold->sort == SORT_POOL) {
        if (!hold->pool) {
            RUNTIME_STEP(cudaMemPoolImportFromShareableHandle, &hold->pool, descriptor,
                         cudaMemHandleTypePosixFileDescriptor, 0);
            RUNTIME_STEP(cudaMemPoolSetAccess, hold->pool, &access, 1);
        }
        RUNTIME_STEP(cudaMemPoolImportPointer, &hold->addresses[index], hold->pool, &parcel->in_pool);
    } else {
        DRIVER_STEP(cuMemImportFromShareableHandle, &handle, descriptor, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
        RETURN_IF_FAILED(map_handle(hold, index, handle, parcel->ordinal, error));
    }
    return 0;
}

/* Legacy imports are counted. Two imports from a pool that got one address are ended by one free. */
static void let_go(struct hold *hold)
{
    cudaDeviceSynchronize();
    for (size_t i = 0; i < COUNT_OF(hold->addresses) && hold->addresses[i]; i++) {
        if (hold->sort == SORT_VMM) {
            vmm_unmap(hold->addresses[i], hold->bytes);
        } else if (hold->sort == SORT_LEGACY && hold->imported) {
            cudaIpcCloseMemHandle(hold->addresses[i]);
        } else if (i == 0 || hold->addresses[i] != hold->addresses[0]) {
            cudaFree(hold->addresses[i]);
        }
    }
    if (hold->pool)
        cudaMemPoolDestroy(hold->pool);
    cudaGetLastError();
}

/* It reads through the first import and answers through the second. */
static int visit(struct hold *hold, struct parcel *parcel, uint64_t **wrong, struct error *error)
{
    RUNTIME_STEP(cudaSetDevice, parcel->ordinal);
    RUNTIME_STEP(cudaMallocHost, (void **)wrong, sizeof **wrong);
    for (size_t i = 0; i < COUNT_OF(hold->addresses); i++)
        RETURN_IF_FAILED(import_memory(hold, i, parcel, error));
    parcel->one_address = hold->addresses[0] == hold->addresses[1];

    const char *last = (char *)hold->addresses[0] + hold->bytes - 1;

    RUNTIME_STEP(cudaPointerGetAttributes, &parcel->runtime, last);
    memlens_inspect(last, &parcel->memlens);
    parcel->range_is_right =
        parcel->memlens.pointer.base == hold->addresses[0] && parcel->memlens.pointer.size >= hold->bytes;
    **wrong = 0;
    RUNTIME_STEP(contents_check, (struct contents){.seed = SEED_A}, hold->addresses[0], hold->bytes, *wrong,
                 cudaStreamPerThread);
    RUNTIME_STEP(contents_write, (struct contents){.seed = SEED_B}, hold->addresses[1], hold->bytes,
                 cudaStreamPerThread);
    RUNTIME_STEP(cudaStreamSynchronize, cudaStreamPerThread);
    parcel->wrong = **wrong;
    return 0;
}

static void be_importer(void *data, int descriptor)
{
    struct parcel *parcel = data;
    struct hold hold = {.bytes = parcel->bytes, .sort = parcel->sort, .imported = true, .descriptor = descriptor};
    uint64_t *wrong = NULL;

    parcel->status = visit(&hold, parcel, &wrong, &parcel->error);
    let_go(&hold);
    cudaFreeHost(wrong);
}

static const struct handle {
    struct input input;
    enum sort sort;
    enum memlens_allocator allocator;
} handles[] = {
    {{"legacy", 0}, SORT_LEGACY, MEMLENS_ALLOCATOR_PLAIN},
    {{"pool", NEEDS_POOLS | NEEDS_POOL_IPC}, SORT_POOL, MEMLENS_ALLOCATOR_POOL},
    {{"vmm", NEEDS_VMM | NEEDS_VMM_IPC}, SORT_VMM, MEMLENS_ALLOCATOR_VMM},
};

static void judge(struct trial *t, const struct parcel *parcel, const struct buffer *buffer)
{
    const struct handle *handle = trial_input(t);

    if (!expect_that(t, "imports it", parcel->status == 0, "%s", parcel->error.message))
        return;
    expect_that(t, "importer sees the data", !parcel->wrong, "the word at byte %ju is wrong",
                (uintmax_t)(parcel->wrong - 1) * 4);
    expect_contents(t, "exporter sees the answer", buffer, buffer->bytes, (struct contents){.seed = SEED_B});
    expect_equal(t, "runtime", parcel->runtime.type, cudaMemoryTypeDevice);
    expect_equal(t, "runtime device", parcel->runtime.device, parcel->ordinal);
    expect_text(t, "memlens", kind_word(parcel->memlens.pointer.kind), kind_word(MEMLENS_KIND_DEVICE));
    expect_text(t, "memlens allocator", allocator_word(parcel->memlens.allocator), allocator_word(handle->allocator));
    expect_text(t, "memlens range is the allocation", yes_or_no(parcel->range_is_right), "yes");
    observe_text(t, "two imports share an address", "%s", yes_or_no(parcel->one_address));
}

static void share(struct trial *t)
{
    const struct handle *handle = trial_input(t);
    struct hold hold = {.bytes = 2 * MIB, .sort = handle->sort, .descriptor = -1};
    struct parcel parcel = {handle->sort, .ordinal = t->machine->gpu.ordinal};
    struct error error;
    int status = export_memory(&hold, &parcel, &error);
    const struct buffer buffer = {memory_kind_named("device"), hold.bytes, .ordinal = parcel.ordinal,
                                  .device = hold.addresses[0]};

    if (trial_memory_ok(t, status, buffer.kind, buffer.bytes, &error) &&
        buffer_write(t, &buffer, buffer.bytes, (struct contents){.seed = SEED_A}) &&
        trial_memory_ok(t, partner_run(be_importer, &parcel, sizeof parcel, hold.descriptor, &error), buffer.kind,
                        buffer.bytes, &error) &&
        (parcel.status == MEMORY_REFUSED ||
         trial_memory_ok(t, parcel.status, buffer.kind, buffer.bytes, &parcel.error)))
        judge(t, &parcel, &buffer);
    let_go(&hold);
    if (hold.descriptor >= 0)
        close(hold.descriptor);
}

const struct check ipc_import = {
    .id = "ipc",
    .claim = "Another process imports the handle, shares the data both ways, and is told that it is device memory.",
    .source = "cudaIpcOpenMemHandle; cudaMemPoolImportPointer; cuMemImportFromShareableHandle",
    .needs = NEEDS_IPC,
    .run = share,
    INPUTS(handles),
};
