/*
 * A leak may show only in the first frees of a process, or only after thousands. A GPU that nobody else uses tells its
 * free memory exactly, so there every loss counts, whenever it comes.
 */
#include "harness/machine/nvml.h"
#include "harness/memory/cuda/common.h"
#include "harness/trial/gpu.h"

/* The driver may keep a buffer or two for the next request. */
enum { BYTES = 4 << 20, BATCHES = 512, CYCLES = 16, LOSSES_LEAST = 3 };

/* Each new low of the free memory is a loss. After a few of them there is no doubt left, and no reason to lose more. */
static int count_losses(int *losses, size_t *lost_bytes, int *cycles, struct error *error)
{
    size_t first, least, now, total;
    void *buffer;

    RUNTIME_STEP(cudaMemGetInfo, &first, &total);
    for (least = first; *cycles < BATCHES * CYCLES && *losses < LOSSES_LEAST;) {
        do {
            RUNTIME_STEP(cudaMalloc, &buffer, BYTES);
            RUNTIME_STEP(cudaFree, buffer);
        } while (++*cycles % CYCLES);
        RUNTIME_STEP(cudaMemGetInfo, &now, &total);
        if (now + BYTES <= least) {
            least = now;
            ++*losses;
        }
    }
    *lost_bytes = first - least;
    return 0;
}

static bool is_alone(const struct gpu *gpu)
{
    struct nvml *nvml = nvml_open(gpu);
    bool alone = nvml && nvml_is_alone(nvml, gpu);

    nvml_close(nvml);
    return alone;
}

static void loses_nothing(struct trial *t)
{
    const struct memory_kind *kind = memory_kind_named("device");
    const struct gpu *gpu = &t->machine->gpu;
    int losses = 0, cycles = 0;
    size_t lost_bytes = 0;
    void *neighbour = NULL; /* it keeps the page tables, which makes a cycle faster */
    struct error error;
    int status = memory_use_device(gpu->ordinal, &error);

    status = status ? status : memory_status(&error, "cudaMalloc", cudaMalloc(&neighbour, BYTES));
    status = status ? status : count_losses(&losses, &lost_bytes, &cycles, &error);
    cudaFree(neighbour);
    if (!trial_memory_ok(t, status, kind, BYTES, &error))
        return;
    if (losses >= LOSSES_LEAST && !is_alone(gpu))
        trial_deny(t, "free memory fell, but another process may have taken it");
    else
        expect_that(t, "device memory", losses < LOSSES_LEAST, "%zu bytes stay taken after the first %d cycles",
                    lost_bytes, cycles);
}

const struct check allocation_lifetime = {
    .id = "allocation/leak/new-process",
    .claim = "A process's first 8,192 allocations and frees leave the GPU's free memory as it was.",
    .source = "cudaFree; cudaMemGetInfo",
    .strength = CLASS_EXPECTATION,
    .from = PRESET_DEFAULT,
    .needs = NEEDS_GPU | NEEDS_FRESH_PROCESS,
    .run = loses_nothing,
};
