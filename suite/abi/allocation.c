/* The addresses that allocators give. */
#include "kernels/checks/work.h"
#include "suite/common/check_support.h"

/* That of CUDA's widest types, such as double4_32a. */
enum { ANY_TYPE_ALIGNMENT = 32 };

static void round_trip(struct trial *t)
{
    const unsigned char mark = 0x5B;
    CUdeviceptr address;
    struct peek peek;

    if (!DRIVER_OK(t, cuMemAlloc, &address, 1))
        return;

    void *pointer = (void *)address;

    if (RUNTIME_OK(t, cudaMemset, pointer, mark, 1) &&
        RUNTIME_OK(t, work_peek, trial_scratch(t), (uintptr_t)pointer, &peek)) {
        expect_equal(t, "byte read through the integer", (intmax_t)peek.byte, mark);
        expect_text(t, "address back from the kernel", address_word((void *)peek.address, pointer), "same");
    }
    expect_text(t, "driver frees it", driver_word(driver_open()->cuMemFree((CUdeviceptr)pointer)), "success");
}

const struct check abi_device_round_trip = {
    .id = "abi/round-trip/device",
    .claim = "A CUdeviceptr that becomes a pointer, then a uintptr_t in a kernel, and comes back is the same address.",
    .source = "CUdeviceptr",
    .needs = NEEDS_GPU,
    .run = round_trip,
};

static cudaError_t allocate_managed(void **pointer, size_t bytes)
{
    return cudaMallocManaged(pointer, bytes, cudaMemAttachGlobal);
}

static const struct allocator {
    struct input input;
    cudaError_t (*allocate)(void **pointer, size_t bytes);
    cudaError_t (*release)(void *pointer);
    bool promises_alignment;
} allocators[] = {
    {{"cudaMalloc", 0}, cudaMalloc, cudaFree, true},
    {{"cudaMallocManaged", NEEDS_MANAGED}, allocate_managed, cudaFree, true},
    {{"cudaMallocHost", 0}, cudaMallocHost, cudaFreeHost, false},
};

/* The least of several live allocations, and capped, because a single address may be better aligned by chance. */
static uintptr_t least_alignment(struct trial *t, const struct allocator *allocator, size_t bytes)
{
    void *pointers[8];
    uintptr_t bits = 64 * KIB;
    size_t count = 0;

    while (count < COUNT_OF(pointers) &&
           trial_runtime_ok(t, allocator->input.name, allocator->allocate(&pointers[count], bytes)))
        bits |= (uintptr_t)pointers[count++];
    while (count)
        allocator->release(pointers[--count]);
    return bits & -bits;
}

static void alignment(struct trial *t)
{
    static const size_t sizes[] = {1, 64 * KIB + 1, 2 * MIB};
    const struct allocator *allocator = trial_input(t);
    char what[64];

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uintptr_t least = least_alignment(t, allocator, sizes[i]);

        FORMAT_STRING(what, "alignment at size %zu", sizes[i]);
        observe_number(t, what, (double)least, "bytes");
        if (allocator->promises_alignment)
            expect_that(t, "suits any type", least >= ANY_TYPE_ALIGNMENT,
                        "expected a multiple of %d, got an alignment of %ju at size %zu", ANY_TYPE_ALIGNMENT,
                        (uintmax_t)least, sizes[i]);
    }
}

const struct check abi_alignment = {
    .id = "abi/alignment",
    .claim = "Allocations are aligned for any kind of variable.",
    .source = "cudaMalloc; cudaMallocManaged",
    .needs = NEEDS_GPU,
    .run = alignment,
    INPUTS(allocators),
};

/* cudaMallocManaged is documented to refuse too, but released runtimes do not, so it is only recorded. */
static void zero_bytes(struct trial *t)
{
    CUdeviceptr address = 0;

    expect_text(t, "cuMemAlloc", driver_word(driver_open()->cuMemAlloc(&address, 0)), "invalid-value");
    for (size_t i = 0; i < COUNT_OF(allocators); i++) {
        void *pointer = NULL;

        if (machine_lacks(t->machine, allocators[i].input.needs))
            continue;

        cudaError_t result = allocators[i].allocate(&pointer, 0);

        observe_text(t, allocators[i].input.name, "%s, %s", runtime_word(result), address_word(pointer, NULL));
        if (result == cudaSuccess)
            allocators[i].release(pointer);
    }
}

const struct check abi_zero_bytes = {
    .id = "abi/zero-bytes",
    .claim = "The driver refuses to allocate zero bytes.",
    .source = "cuMemAlloc",
    .needs = NEEDS_GPU,
    .run = zero_bytes,
};

static void beyond_32_bits(struct trial *t)
{
    const struct buffer *buffer = trial_buffer(t, "device", 4 * GIB + 2 * MIB);
    uint64_t wrong;

    if (buffer && RUNTIME_OK(t, work_mark_pages, trial_scratch(t), buffer->device, buffer->bytes, 4 * KIB, &wrong))
        expect_equal(t, "wrong words", (intmax_t)wrong, 0);
}

const struct check abi_large_buffer = {
    .id = "abi/beyond-4GiB",
    .claim = "Every page of a buffer that crosses a 4 GiB boundary keeps what a kernel wrote.",
    .source = "cudaMalloc",
    .needs = NEEDS_GPU,
    .run = beyond_32_bits,
};
