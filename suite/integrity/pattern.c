/*
 * Writes and checks nine tenths of the free device memory. It has a process of its own, and so runs after every
 * measurement: the driver clears what it frees in the background, which would slow the cells that follow.
 */
#include "harness/machine/nvml.h"
#include "harness/trial/gpu.h"
#include "kernels/integrity.h"

/* Parts are allocations of their own, so that free memory need not be in one piece. */
#define PART_BYTES GIB
#define PAGE_BYTES (2 * MIB)
/* More than a context takes. In a container, this is the only sign of another process. */
#define OWN_BYTES_MOST (2 * GIB)

struct parts {
    struct integrity_part *items;
    size_t count;
    struct audit *audit; /* in device memory */
};

static void free_parts(void *resource)
{
    const struct parts *parts = resource;

    for (size_t i = 0; i < parts->count; i++)
        cudaFree(parts->items[i].words);
    cudaFree(parts->audit);
}

/* A test that could not get its memory has shown nothing, so that is an error and no skip. */
static bool take_parts(struct trial *t, struct parts *parts, size_t bytes)
{
    parts->items = trial_allocate(t, (bytes / PART_BYTES + 1) * sizeof *parts->items);
    if (!parts->items)
        return false;
    trial_defer(t, free_parts, parts);
    if (!RUNTIME_OK(t, cudaMalloc, (void **)&parts->audit, sizeof *parts->audit))
        return false;
    for (size_t taken = 0; taken < bytes; taken += PART_BYTES) {
        size_t size = bytes - taken < PART_BYTES ? bytes - taken : PART_BYTES;
        void *memory;

        if (!RUNTIME_OK(t, cudaMalloc, &memory, size))
            return false;
        parts->items[parts->count++] = (struct integrity_part){memory, size / 4, .first_index = taken / 4};
    }
    return true;
}

/* All is written before any is read, so that two addresses which reach one cell show, and L2 cannot answer. */
static bool try_pattern(struct trial *t, const struct parts *parts, uint32_t seed, uint32_t flip, cudaStream_t stream)
{
    struct audit audit;

    RUNTIME_OK(t, cudaMemsetAsync, parts->audit, 0, sizeof audit, stream);
    for (struct integrity_part *part = parts->items; part < parts->items + parts->count; part++) {
        part->seed = seed;
        part->flip = flip;
        RUNTIME_OK(t, integrity_fill, part, stream);
    }
    for (size_t i = 0; i < parts->count; i++)
        RUNTIME_OK(t, integrity_audit, &parts->items[i], parts->audit, stream);
    return !t->ended &&
           RUNTIME_OK(t, cudaMemcpyAsync, &audit, parts->audit, sizeof audit, cudaMemcpyDeviceToHost, stream) &&
           RUNTIME_OK(t, cudaStreamSynchronize, stream) &&
           expect_that(t, "result", !audit.wrong_words, "%llu words read back wrong, the last at byte %llu",
                       audit.wrong_words, audit.last_wrong_word * 4);
}

static bool is_shared(const struct gpu *gpu)
{
    struct nvml *nvml = nvml_open(gpu);
    bool shared = nvml_disturbance(nvml, false).shared_gpu;

    nvml_close(nvml);
    return shared;
}

static void test_memory(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    struct parts *parts = trial_allocate(t, sizeof *parts);
    cudaStream_t stream = RUNTIME_OK(t, cudaSetDevice, gpu->ordinal) ? trial_stream(t) : NULL;
    size_t free_bytes, total_bytes;

    if (t->ended || !RUNTIME_OK(t, cudaMemGetInfo, &free_bytes, &total_bytes))
        return;
    if (gpu->integrated)
        trial_skip(t, "this GPU's memory is the host's");
    else if (gpu->mps || is_shared(gpu) || total_bytes - free_bytes > OWN_BYTES_MOST)
        trial_deny(t, "another process is using the GPU");

    size_t bytes = (free_bytes / 10 * 9 / PAGE_BYTES + 1) * PAGE_BYTES;

    if (t->ended || !take_parts(t, parts, bytes))
        return;
    t->outcome->conditions.bytes = (double)bytes;
    /* With its complement, each pattern has every bit hold both values. */
    for (uint32_t seed = 1; seed <= 2; seed++)
        if (!try_pattern(t, parts, seed, 0, stream) || !try_pattern(t, parts, seed, ~0u, stream))
            return;
}

const struct check integrity_pattern = {
    .id = "integrity/pattern",
    .claim = "Nine tenths of the free device memory read back what was written.",
    .source = "cudaMalloc",
    .from = PRESET_FULL,
    .needs = NEEDS_GPU | NEEDS_FRESH_PROCESS,
    .run = test_memory,
};
