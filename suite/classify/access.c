/* Memory whose extent or access changes after it is made: mappings, host pools and another device's. */
#include "suite/classify/pointer_answers.h"
#include "suite/classify/reservation.h"
#include "suite/common/check_support.h"

static void expect_range(struct trial *t, const char *what, CUdeviceptr inside, CUdeviceptr base, size_t bytes)
{
    CUdeviceptr got_base = 0;
    size_t got_bytes = 0;
    CUresult result = driver_open()->cuMemGetAddressRange(&got_base, &got_bytes, inside);

    expect_that(t, what, result == CUDA_SUCCESS && got_base == base && got_bytes == bytes,
                "expected %zu bytes from its start, got %s and %zu bytes from an offset of %jd", bytes,
                driver_word(result), got_bytes, (intmax_t)(got_base - base));
}

static void address_range(struct trial *t)
{
    const struct buffer *buffer = trial_buffer(t, "device", 2 * MIB);

    if (buffer) {
        CUdeviceptr base = (CUdeviceptr)buffer->device;

        expect_range(t, "first byte", base, base, buffer->bytes);
        expect_range(t, "middle byte", base + buffer->bytes / 2, base, buffer->bytes);
        expect_range(t, "last byte", base + buffer->bytes - 1, base, buffer->bytes);
    }
}

const struct check classify_address_range = {
    .id = "classify/address-range",
    .claim = "Any pointer into an allocation gives its base and size.",
    .source = "cuMemGetAddressRange",
    .needs = NEEDS_GPU,
    .run = address_range,
};

static const char *handle_word(CUdeviceptr address, CUmemGenericAllocationHandle mapped)
{
    CUmemGenericAllocationHandle handle;

    if (driver_open()->cuMemRetainAllocationHandle(&handle, (void *)address) != CUDA_SUCCESS)
        return "refused";
    if (driver_open()->cuMemRelease(handle) != CUDA_SUCCESS)
        return "not-releasable";
    return handle == mapped ? "same" : "other";
}

static void expect_flags(struct trial *t, const char *what, const struct reservation *reservation, unsigned expected)
{
    unsigned long long flags;

    if (DRIVER_OK(t, cuMemGetAccess, &flags, &reservation->properties.location, reservation->address))
        expect_equal(t, what, (intmax_t)flags, expected);
}

static void two_mappings(struct trial *t)
{
    const struct reservation *reservation = trial_reservation(t, false, 2);

    if (!reservation)
        return;

    size_t granule = reservation->granule;
    CUdeviceptr second = reservation->address + granule;
    const struct subject subject = {
        .address = (char *)second,
        .bytes = granule,
        .range_offset = granule,
        .range_bytes_most = reservation->bytes,
        .kind = MEMLENS_KIND_DEVICE,
        .allocator = MEMLENS_ALLOCATOR_VMM,
        .ordinal = t->machine->gpu.ordinal,
        .device = (char *)second,
    };
    size_t range_bytes = 0;

    expect_flags(t, "access after mapping", reservation, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    if (!reservation_grant(t, reservation) ||
        !DRIVER_OK(t, cuPointerGetAttribute, &range_bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, second))
        return;
    expect_flags(t, "access after granting", reservation, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    examine_subject(t, &subject);
    expect_equal(t, "RANGE_SIZE", (intmax_t)range_bytes, (intmax_t)reservation->bytes);
    expect_range(t, "cuMemGetAddressRange", second + granule / 2, second, granule);
    expect_text(t, "handle of the first mapping", handle_word(second - 1, reservation->handles[0]), "same");
    expect_text(t, "handle of the second mapping", handle_word(second + 1, reservation->handles[1]), "same");
    expect_text(t, "handle in the hole", handle_word(second + granule, 0), "refused");
}

const struct check classify_two_mappings = {
    .id = "classify/two-mappings",
    .claim = "In a partly mapped reservation the range is the reservation, and handle and extent are the mapping's.",
    .source = "CU_POINTER_ATTRIBUTE_RANGE_SIZE; cuMemRetainAllocationHandle; cuMemMap",
    .needs = NEEDS_VMM,
    .run = two_mappings,
};

static void expect_host_access(struct trial *t, const char *when, void *address, bool granted)
{
    const struct subject subject = {.address = address, .host = address};
    struct answers got;
    unsigned char byte;
    char what[64];

    ask_runtime(&subject, 0, &got);
    ask_memlens(&subject, 0, &got);
    FORMAT_STRING(what, "%s: host reads it", when);
    expect_text(t, what, yes_or_no(host_can_read(address, &byte)), yes_or_no(granted));
    FORMAT_STRING(what, "%s: memlens host access", when);
    expect_text(t, what, got.to[ASK_MEMLENS_HOST_ACCESS], yes_or_no(granted));
    FORMAT_STRING(what, "%s: memlens device access", when);
    observe_text(t, what, "%s", got.to[ASK_MEMLENS_DEVICE_ACCESS]);
    FORMAT_STRING(what, "%s: runtime", when);
    observe_text(t, what, "%s, host pointer %s", got.to[ASK_RUNTIME], got.to[ASK_RUNTIME_HOST_POINTER]);
}

/* The buffer shows whether this process may have such memory at all. */
static void host_mapping(struct trial *t)
{
    const struct reservation *reservation = trial_buffer(t, "host-vmm", 1) ? trial_reservation(t, true, 1) : NULL;

    if (!reservation)
        return;
    expect_host_access(t, "mapped", (void *)reservation->address, false);
    if (reservation_grant(t, reservation))
        expect_host_access(t, "granted", (void *)reservation->address, true);
}

const struct check classify_host_mapping = {
    .id = "classify/host-mapping",
    .claim = "The CPU reaches mapped host memory only once it has been granted access, and the classifier knows.",
    .source = "cuMemMap; memlens.h",
    .needs = NEEDS_HOST_VMM,
    .run = host_mapping,
};

static cudaError_t create_pool(enum cudaMemLocationType type, int id, cudaMemPool_t *pool)
{
    struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                          .location = {.type = type, .id = id}};

    return cudaMemPoolCreate(pool, &properties);
}

static void destroy_pool(void *pool)
{
    cudaMemPoolDestroy(pool);
}

static void free_to_pool(void *memory)
{
    cudaFreeAsync(memory, cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
}

/* Some drivers had these pools before the attribute that announces them, so the two are recorded apart. */
static void host_pool(struct trial *t)
{
    int announced = 0, node = trial_node(t);
    cudaMemPool_t pool;
    CUdevice device;
    void *memory;

    if (node < 0 || !DRIVER_OK(t, cuDeviceGet, &device, t->machine->gpu.ordinal))
        return;

    CUresult asked =
        driver_open()->cuDeviceGetAttribute(&announced, (CUdevice_attribute)ATTRIBUTE_HOST_NUMA_POOLS, device);
    cudaError_t result = create_pool(cudaMemLocationTypeHostNuma, node, &pool);

    if (result == cudaSuccess) {
        trial_defer(t, destroy_pool, pool);
        result = cudaMallocFromPoolAsync(&memory, 1, pool, cudaStreamPerThread);
    }
    observe_text(t, "attribute", "%s, %s", driver_word(asked), yes_or_no(announced));
    observe_text(t, "allocation", "%s", runtime_word(result));
    if (result != cudaSuccess)
        return;
    trial_defer(t, free_to_pool, memory);
    if (!RUNTIME_OK(t, cudaStreamSynchronize, cudaStreamPerThread))
        return;
    expect_host_access(t, "new pool", memory, true);
    result = create_pool(cudaMemLocationTypeHostNumaCurrent, 0, &pool);
    if (result == cudaSuccess)
        destroy_pool(pool);
    expect_text(t, "pool on the current node", runtime_word(result), "invalid-value");
}

const struct check classify_host_pool = {
    .id = "classify/host-pool",
    .claim = "The CPU reaches a new host pool's memory, and a pool must name its NUMA node.",
    .source = "cudaMemPoolCreate",
    .needs = NEEDS_POOLS,
    .run = host_pool,
};

static void free_memory(void *memory)
{
    cudaFree(memory);
}

static void expect_peer_alias(struct trial *t, const char *what, const struct subject *subject, const char *expected)
{
    struct answers got;

    ask_runtime(subject, 0, &got);
    expect_text(t, what, got.to[ASK_RUNTIME_DEVICE_POINTER], expected);
}

/* Ends with peer access on, which buffers that earlier cases left may rely on. */
static void other_device(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    struct subject subject = {.bytes = MIB, .ordinal = gpu->peer >= 0 ? gpu->peer : (gpu->ordinal + 1) % gpu->count};
    cudaError_t result = cudaSetDevice(subject.ordinal);
    struct answers got;
    void *memory = NULL;

    if (result == cudaSuccess)
        result = cudaMalloc(&memory, subject.bytes);
    if (result != cudaSuccess) {
        trial_deny(t, "the other GPU cannot be used: %s", cudaGetErrorName(result));
        return;
    }
    trial_defer(t, free_memory, memory);
    subject.address = memory;
    if (!RUNTIME_OK(t, cudaSetDevice, gpu->ordinal))
        return;
    ask_runtime(&subject, 0, &got);
    ask_driver(&subject, 0, &got);
    ask_memlens(&subject, 0, &got);
    expect_text(t, "runtime device", got.to[ASK_RUNTIME_DEVICE], "same");
    expect_text(t, "singular device", got.to[ASK_SINGULAR + DRIVER_DEVICE], "same");
    expect_text(t, "plural device", got.to[ASK_PLURAL + DRIVER_DEVICE], "same");
    expect_text(t, "memlens device", got.to[ASK_MEMLENS_DEVICE], "same");
    if (gpu->peer < 0)
        return;
    cudaDeviceDisablePeerAccess(gpu->peer); /* fails if it was not on */
    expect_peer_alias(t, "device pointer without peer access", &subject, "zero");
    if (RUNTIME_OK(t, cudaDeviceEnablePeerAccess, gpu->peer, 0))
        expect_peer_alias(t, "device pointer with peer access", &subject, "same");
}

const struct check classify_other_device = {
    .id = "classify/other-device",
    .claim = "Another GPU's memory names that GPU, and has a device pointer only while peer access is on.",
    .source = "cudaPointerGetAttributes; CUDA Driver API, unified addressing",
    .needs = NEEDS_SECOND_GPU,
    .run = other_device,
};
