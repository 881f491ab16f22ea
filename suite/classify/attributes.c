/* Single pointer attributes, and the error state that queries leave. */
#include <string.h>

#include "memlens.h"
#include "suite/common/check_support.h"

enum { UNSTATED = 0, SLOT_BYTES = 64 };

#define ATTRIBUTE(name, bytes)                                                                                         \
    {                                                                                                                  \
#name, CU_POINTER_ATTRIBUTE_##name, bytes                                                                      \
    }

static const struct attribute {
    const char *name;
    CUpointer_attribute which;
    size_t bytes; /* of the documented type */
} attributes[] = {
    ATTRIBUTE(CONTEXT, sizeof(CUcontext)),
    ATTRIBUTE(MEMORY_TYPE, sizeof(unsigned)),
    ATTRIBUTE(DEVICE_POINTER, sizeof(CUdeviceptr)),
    ATTRIBUTE(HOST_POINTER, sizeof(void *)),
    ATTRIBUTE(SYNC_MEMOPS, UNSTATED),
    ATTRIBUTE(BUFFER_ID, sizeof(unsigned long long)),
    ATTRIBUTE(IS_MANAGED, UNSTATED),
    ATTRIBUTE(DEVICE_ORDINAL, sizeof(int)),
    ATTRIBUTE(IS_LEGACY_CUDA_IPC_CAPABLE, UNSTATED),
    ATTRIBUTE(RANGE_START_ADDR, UNSTATED),
    ATTRIBUTE(RANGE_SIZE, UNSTATED),
    ATTRIBUTE(MAPPED, UNSTATED),
    ATTRIBUTE(ALLOWED_HANDLE_TYPES, UNSTATED),
    ATTRIBUTE(IS_GPU_DIRECT_RDMA_CAPABLE, UNSTATED),
    ATTRIBUTE(ACCESS_FLAGS, UNSTATED),
    ATTRIBUTE(MEMPOOL_HANDLE, UNSTATED),
    ATTRIBUTE(MAPPING_SIZE, UNSTATED),
    ATTRIBUTE(MAPPING_BASE_ADDR, UNSTATED),
    ATTRIBUTE(MEMORY_BLOCK_ID, UNSTATED),
};

static const struct width_input {
    struct input input;
    const char *memory;
    bool plural;
} width_inputs[] = {
    {{"singular-device", 0}, "device", false},
    {{"singular-pinned", 0}, "pinned", false},
    {{"plural-device", 0}, "device", true},
    {{"plural-pageable", 0}, "pageable", true},
};

/* With two fillings, because an answer's byte may equal one of them. */
static CUresult bytes_written(CUpointer_attribute which, CUdeviceptr address, bool plural, size_t *written)
{
    static const unsigned char fillings[] = {0xA5, 0x5A};
    _Alignas(max_align_t) unsigned char slot[SLOT_BYTES];
    void *slots[] = {slot};
    CUresult result = CUDA_SUCCESS;

    *written = 0;
    for (size_t round = 0; round < COUNT_OF(fillings); round++) {
        memset(slot, fillings[round], sizeof slot);
        result = plural ? driver_open()->cuPointerGetAttributes(1, &which, slots, address)
                        : driver_open()->cuPointerGetAttribute(slot, which, address);
        for (size_t i = *written; i < sizeof slot; i++)
            if (slot[i] != fillings[round])
                *written = i + 1;
    }
    return result;
}

static void widths(struct trial *t)
{
    const struct width_input *input = trial_input(t);
    const struct buffer *buffer = trial_buffer(t, input->memory, 2 * MIB);
    size_t written;

    for (size_t i = 0; buffer && i < COUNT_OF(attributes); i++) {
        const struct attribute *attribute = &attributes[i];
        CUdeviceptr address = (CUdeviceptr)(buffer->host ? buffer->host : buffer->device);
        CUresult result = bytes_written(attribute->which, address, input->plural, &written);

        observe_text(t, attribute->name, "%s, %zu bytes", driver_word(result), written);
        if (attribute->bytes != UNSTATED)
            expect_that(t, "stays within its type", written <= attribute->bytes,
                        "expected at most %zu bytes for %s, got %zu", attribute->bytes, attribute->name, written);
    }
}

const struct check classify_widths = {
    .id = "classify/bytes-written",
    .claim = "No attribute is written beyond its documented type.",
    .source = "cuPointerGetAttribute",
    .needs = NEEDS_GPU,
    .run = widths,
    INPUTS(width_inputs),
};

static void buffer_ids(struct trial *t)
{
    unsigned long long ids[32];
    intmax_t repeats = 0;

    /* Freeing each before the next is what makes the addresses repeat. */
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        void *memory;

        if (!RUNTIME_OK(t, cudaMalloc, &memory, 1))
            return;

        bool answered =
            DRIVER_OK(t, cuPointerGetAttribute, &ids[i], CU_POINTER_ATTRIBUTE_BUFFER_ID, (CUdeviceptr)memory);

        cudaFree(memory);
        if (!answered)
            return;
        for (size_t earlier = 0; earlier < i; earlier++)
            repeats += ids[earlier] == ids[i];
    }
    expect_equal(t, "repeated ids", repeats, 0);
}

const struct check classify_buffer_ids = {
    .id = "classify/buffer-ids",
    .claim = "A buffer's id does not come back after it is freed.",
    .source = "CU_POINTER_ATTRIBUTE_BUFFER_ID",
    .needs = NEEDS_GPU,
    .run = buffer_ids,
};

static void expect_sync_memops(struct trial *t, const char *what, CUdeviceptr address, bool set)
{
    uint64_t value = 0;

    if (DRIVER_OK(t, cuPointerGetAttribute, &value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, address))
        expect_text(t, what, yes_or_no(value), yes_or_no(set));
}

static void sync_memops(struct trial *t)
{
    static const unsigned settings[] = {1, 0};
    const struct buffer *buffer = trial_buffer(t, "device", 2 * MIB);
    CUDA_POINTER_ATTRIBUTE_P2P_TOKENS tokens;

    if (!buffer)
        return;

    CUdeviceptr address = (CUdeviceptr)buffer->device;

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (DRIVER_OK(t, cuPointerSetAttribute, &settings[i], CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, address))
            expect_sync_memops(t, settings[i] ? "after setting" : "after clearing", address, settings[i]);

    CUresult result = driver_open()->cuPointerGetAttribute(&tokens, CU_POINTER_ATTRIBUTE_P2P_TOKENS, address);

    if (result == CUDA_SUCCESS)
        expect_sync_memops(t, "after reading P2P_TOKENS", address, true);
    else
        trial_report(t, "after reading P2P_TOKENS", STATUS_SKIP, "the driver gives no tokens: %s", driver_word(result));
}

const struct check classify_sync_memops = {
    .id = "classify/sync-memops",
    .claim = "SYNC_MEMOPS can be set and cleared, and reading P2P_TOKENS sets it.",
    .source = "cuPointerSetAttribute; cuPointerGetAttribute",
    .needs = NEEDS_GPU,
    .run = sync_memops,
};

static void classify_a_few(struct trial *t)
{
    const void *pointers[] = {NULL, t, trial_scratch(t)};
    struct memlens_pointer_details details;

    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        memlens_classify(pointers[i], &details.pointer);
        memlens_inspect(pointers[i], &details);
    }
}

static void *peek_at_error(void *result)
{
    *(cudaError_t *)result = cudaPeekAtLastError();
    return NULL;
}

static void last_error(struct trial *t)
{
    struct cudaPointerAttributes attributes_of_stack = {0};
    cudaError_t elsewhere = cudaErrorUnknown;

    classify_a_few(t);
    expect_text(t, "clean after memlens", runtime_word(cudaPeekAtLastError()), "success");
    cudaPointerGetAttributes(&attributes_of_stack, &elsewhere);
    expect_text(t, "clean after the runtime's query", runtime_word(cudaPeekAtLastError()), "success");

    expect_text(t, "planted", runtime_word(cudaSetDevice(t->machine->gpu.count)), "invalid-device");
    classify_a_few(t);
    if (on_new_thread(t, peek_at_error, &elsewhere))
        expect_text(t, "on another thread", runtime_word(elsewhere), "success");
    expect_text(t, "still there after memlens", runtime_word(cudaGetLastError()), "invalid-device");
    expect_text(t, "cleared by reading", runtime_word(cudaGetLastError()), "success");
}

const struct check classify_last_error = {
    .id = "classify/last-error",
    .claim = "The last error belongs to a thread, is cleared by reading it, and is not touched by classifying.",
    .source = "cudaGetLastError; memlens.h",
    .needs = NEEDS_GPU,
    .run = last_error,
};
