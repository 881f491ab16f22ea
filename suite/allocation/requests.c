/* That an allocation is what was asked for, and that one which cannot be had is refused as documented. */
#include <math.h>

#include "harness/memory/cuda/common.h"
#include "kernels/checks/variable.h"
#include "kernels/checks/work.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

static const struct layout {
    struct input input;
    size_t slices;
} layouts[] = {{{"2d", 0}, 1}, {{"3d", 0}, 5}};

/* On both sides of the usual alignment of 512 bytes. */
static const size_t widths[] = {1, 511, 512, 513, 4099};
enum { ROWS = 37 };

static bool allocate_rows(struct trial *t, struct cudaExtent extent, struct cudaPitchedPtr *rows)
{
    return extent.depth > 1 ? RUNTIME_OK(t, cudaMalloc3D, rows, extent)
                            : RUNTIME_OK(t, cudaMallocPitch, &rows->ptr, &rows->pitch, extent.width, extent.height);
}

/* Nothing is written unless the driver says that it lies within the allocation. */
static bool is_large_enough(struct trial *t, struct cudaPitchedPtr rows, struct cudaExtent extent, size_t span)
{
    CUdeviceptr base;
    size_t bytes;

    return expect_that(t, "pitch", rows.pitch >= extent.width, "expected at least %zu, got %zu", extent.width,
                       rows.pitch) &&
           DRIVER_OK(t, cuMemGetAddressRange, &base, &bytes, (CUdeviceptr)rows.ptr) &&
           expect_that(t, "size", (CUdeviceptr)rows.ptr + span <= base + bytes,
                       "the rows take %zu bytes, and the allocation has %zu", span, bytes);
}

/* All are alive and written before any is checked, so one that reaches into the next shows. */
static void hold_their_rows(struct trial *t)
{
    struct buffer buffers[COUNT_OF(widths)] = {0};
    size_t count = 0;

    for (bool sound = true; sound && count < COUNT_OF(widths); count += sound) {
        const struct cudaExtent extent = {widths[count], ROWS, ((const struct layout *)trial_input(t))->slices};
        struct cudaPitchedPtr rows = {0};

        sound = allocate_rows(t, extent, &rows);
        buffers[count] =
            (struct buffer){memory_kind_named("device"), (extent.height * extent.depth - 1) * rows.pitch + extent.width,
                            .ordinal = t->machine->gpu.ordinal, .device = rows.ptr};
        sound = sound && is_large_enough(t, rows, extent, buffers[count].bytes) &&
                buffer_write(t, &buffers[count], buffers[count].bytes, (struct contents){.seed = (uint32_t)count});
    }
    for (size_t i = 0; i < count; i++)
        expect_contents(t, "holds the data", &buffers[i], buffers[i].bytes, (struct contents){.seed = (uint32_t)i});
    FOR_EACH (const struct buffer, buffer, buffers, COUNT_OF(buffers))
        RUNTIME_OK(t, cudaFree, buffer->device);
}

const struct check allocation_pitched = {
    .id = "allocation/pitched",
    .claim = "A pitched allocation has room for every row at the pitch that it reports.",
    .source = "cudaMallocPitch; cudaMalloc3D",
    .needs = NEEDS_GPU,
    .run = hold_their_rows,
    INPUTS(layouts),
};

static void refuses_too_much(struct trial *t)
{
    void *memory = NULL;
    cudaError_t result = cudaMalloc(&memory, 2 * t->machine->gpu.memory_bytes);

    expect_text(t, "cudaMalloc", runtime_word(result), runtime_word(cudaErrorMemoryAllocation));
    if (result == cudaSuccess)
        cudaFree(memory);
    cudaGetLastError();

    const struct buffer *buffer = trial_buffer(t, "device", FILL_WORDS * sizeof(uint32_t));

    if (buffer && RUNTIME_OK(t, work_fill, buffer->device, FILL_WORDS, SEED_B, cudaStreamPerThread, NULL))
        expect_filled(t, "the context works afterwards", cudaStreamPerThread, buffer->device, SEED_B);
}

const struct check allocation_too_large = {
    .id = "allocation/out-of-memory",
    .claim = "A request for twice the card's memory gives the out-of-memory error, and the context works afterwards.",
    .source = "cudaMalloc",
    .needs = NEEDS_GPU,
    .run = refuses_too_much,
};

static bool free_bytes(struct trial *t, double *bytes)
{
    size_t left = 0, total;
    bool told = RUNTIME_OK(t, cudaMemGetInfo, &left, &total);

    *bytes = (double)left;
    return told;
}

/* Frameworks size their caches by this figure, and the checks of leaks rest on it. Other processes move it too. */
static void tells_free_memory(struct trial *t)
{
    enum { BYTES = 64 << 20, ATTEMPTS = 8 };
    double before, during = 0, after = 0;
    bool follows = false;
    struct error error;

    if (t->machine->gpu.integrated) {
        trial_skip(t, "an integrated GPU's free memory is the host's");
        return;
    }
    for (int attempt = 0; attempt < ATTEMPTS && !follows; attempt++) {
        void *memory;

        if (!free_bytes(t, &before) ||
            !trial_memory_ok(t, memory_status(&error, "cudaMalloc", cudaMalloc(&memory, BYTES)),
                             memory_kind_named("device"), BYTES, &error))
            return;
        free_bytes(t, &during);
        if (!RUNTIME_OK(t, cudaFree, memory) || !free_bytes(t, &after))
            return;
        follows = fabs(before - during - BYTES) < BYTES / 4.0 && fabs(after - during - BYTES) < BYTES / 4.0;
    }
    expect_that(t, "follows an allocation", follows, "for %d bytes it fell by %.0f, and then rose by %.0f", BYTES,
                before - during, after - during);
}

const struct check allocation_free_memory = {
    .id = "allocation/free-memory",
    .claim = "The GPU's free memory falls by the size of an allocation, and rises by as much at its free.",
    .source = "cudaMemGetInfo",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_GPU,
    .run = tells_free_memory,
};

static void unload(void *module)
{
    driver_open()->cuModuleUnload(module);
}

static void finds_variable(struct trial *t)
{
    char text[sizeof VARIABLE_TEXT + 1] = "";
    CUmodule module;
    CUdeviceptr address;
    size_t bytes;

    if (!DRIVER_OK(t, cuModuleLoadData, &module, variable_machine_code))
        return;
    trial_defer(t, unload, module);
    if (DRIVER_OK(t, cuModuleGetGlobal, &address, &bytes, module, VARIABLE_NAME) &&
        expect_equal(t, "size", (intmax_t)bytes, sizeof VARIABLE_TEXT) &&
        RUNTIME_OK(t, cudaMemcpy, text, (void *)address, bytes, cudaMemcpyDeviceToHost))
        expect_that(t, "contents", same_string(text, VARIABLE_TEXT), "they are not those that the module declares");
}

const struct check allocation_module_variable = {
    .id = "allocation/module-variable",
    .claim = "A loaded module's variable has the size and the first contents that the module declares.",
    .source = "cuModuleGetGlobal",
    .needs = NEEDS_GPU,
    .run = finds_variable,
};

static void compresses(struct trial *t)
{
    struct buffer buffer;
    struct error error = {0};

    if (!trial_describe_buffer(t, memory_kind_named("compressible"), 2 * MIB, &buffer))
        return;

    const struct memory_operations *operations = operations_of(buffer.kind);

    if (trial_memory_ok(t, operations->allocate(&buffer, &t->machine->gpu, &error), buffer.kind, buffer.bytes, &error))
        expect_that(t, "is granted", operations->confirm(&buffer, &error) == 0, "%s", error.message);
    buffer_release(&buffer);
}

const struct check allocation_compression = {
    .id = "allocation/compression",
    .claim = "A GPU that announces compression grants it for 2 MiB. The driver may refuse only when it has run out.",
    .source = "cuMemCreate; cuMemGetAllocationPropertiesFromHandle",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_VMM | NEEDS_COMPRESSION,
    .run = compresses,
};
